"""Things that happen because a time has come."""

from dataclasses import dataclass
from datetime import datetime

from bot.engine.hidden import OPEN
from bot.engine.state import HiddenCells


@dataclass(frozen=True, slots=True)
class Timer:
    """It stays due until a ruling's hidden changes take it away, so downtime and undo need nothing special."""

    key: str  # its identity, from which the reference of its ruling derives
    due: datetime
    title: str  # what happens, as in "the end of the Fight"
    post: str = ""  # the Event whose deadline it is
    rule: str = ""  # or else the name of the trigger that is due,
    row: str = ""  # and the row for which
    repeats: bool = False


def timers_in(hidden: HiddenCells) -> list[Timer]:
    """Every timer that is running, the soonest first."""
    timers = [_deadline(hidden, post) for post in hidden.rows(OPEN)]
    return sorted(timers, key=lambda timer: (timer.due, timer.post))


def _deadline(hidden: HiddenCells, post: str) -> Timer:
    cells = hidden.cells(OPEN, post)
    due = datetime.fromisoformat(cells["deadline"])
    return Timer(f"{post}|deadline|{due.isoformat()}", due, f"the end of the {cells['kind']}", post)
