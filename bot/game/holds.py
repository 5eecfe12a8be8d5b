"""When a hold is worth judging again. A rule may take seconds, so it is not judged at every poll."""

import hashlib
from collections.abc import Sequence
from datetime import date

from bot.config.model import Config
from bot.engine.draft import MAX_SEEN
from bot.engine.hidden import is_hidden
from bot.engine.ruling import Change, Ruling, folded
from bot.engine.state import State
from bot.game.memo import keeping_last
from bot.game.view import GameView
from bot.ledger.entry import Entry
from bot.ledger.facts import Fact
from parsers.tracker import Address

HOLDS_JUDGED_IN = Fact("holds judged in", str)  # the circumstances; empty while some hold is still to be judged


def circumstances_of(view: GameView) -> str:
    """A digest of what a ruling depends on, other than what changes by a step of the timeline.

    The date is in it for a rule that looks at the clock, or that was slow only because the machine was busy.
    """
    missing = [title for title, page in view.pages.items() if page.missing]
    return _digest(view.config, view.services.packs.sources, missing, view.in_hiatus(view.now), view.now.date())


@keeping_last
def _digest(config: Config, sources: Sequence[str], missing: list[str], in_hiatus: bool, day: date) -> str:
    return hashlib.sha256(repr((config.model_dump_json(), sources, missing, in_hiatus, day)).encode()).hexdigest()


def cells_behind(hold: Ruling, state: State) -> list[Address] | None:
    """The cells on which a hold depends, if all are known. Those in dispute, or that a rule watches, are not."""
    cells = [address for address, _ in hold.seen + hold.seen_secrets]
    return cells if 0 < len(cells) < MAX_SEEN and not (state.disputed or state.rules.triggers) else None


def depends_on(entry: Entry, changes: Sequence[Change]) -> bool:
    """Whether these changes could end a hold."""
    if entry.reads is None or not all(map(_is_only_a_value, changes)):
        return True
    return not set(map(folded, entry.reads)).isdisjoint(folded(change.address) for change in changes)


def _is_only_a_value(change: Change) -> bool:
    """Otherwise it may change a table's rows, what can be read, or the type that a column is taken to have."""
    if not change.address.column or is_hidden(change.address):
        return bool(change.address.column)
    if change.before is None or change.after is None:
        return False
    return _has_digit(change.before) == _has_digit(change.after)


def _has_digit(text: str) -> bool:
    return any(map(str.isdigit, text))
