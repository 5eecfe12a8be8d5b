"""Taking back a ruling's changes, on a state that may have moved on."""

from collections.abc import Sequence
from dataclasses import replace
from decimal import Decimal

from bot.engine.dice import low_dice
from bot.engine.draft import Draft
from bot.engine.hidden import OPEN, is_hidden
from bot.engine.rows import Event
from bot.engine.ruling import Change, Ruling, cell_name, folded
from bot.engine.specs import TableSpec
from bot.engine.state import State
from parsers.names import fold
from parsers.tracker import Unreadable, values
from parsers.tracker.marks import marked, top_of, unmarked


def reverse(changes: Sequence[Change], state: State) -> Ruling:
    """Gains and costs go back by their difference, and values that were set are restored.

    It is rejected if anything is in the way.
    """
    draft = Draft(replace(state, disputed={}), low_dice)
    reversed_changes, obstacles = [], []
    opened = _rows_of_opened_event(changes)
    for change in _with_events_as_set(changes, state):
        if change.address.table == OPEN and change.after is None:
            continue  # an Event whose ending is undone is cancelled, not opened again
        try:
            current = draft.read(change.address)
            restored = None if folded(change.address)[:2] in opened else undone_value(change, current)
        except (Unreadable, ValueError) as error:
            if change.secret and change.after is not None:
                continue  # the newer secret stands, since a refusal would show that there is one
            hidden = change.secret or is_hidden(change.address)
            what = "Something that the bot remembers of it has changed again" if change.secret else str(error)
            obstacles.append(what.rstrip(".") + (": undo the later ruling first." if hidden else "."))
            continue
        if restored != current:
            source = change.source_before if current is None else None
            reversed_changes.append(
                replace(change, before=current, after=restored, source_before=None, source_after=source)
            )
    if obstacles:
        return Ruling("rejected", list(dict.fromkeys(obstacles)))
    return Ruling("accepted", changes=reversed_changes)


def _with_events_as_set(changes: Sequence[Change], state: State) -> list[Change]:
    """A Python pack cannot say whether it set a value or added to it. In an Event, such as a bid, it counts as set."""
    kinds = [kind for pack in state.rules.packs if pack.name != "house" for kind in pack.tables]
    events = {fold(TableSpec(kind).hidden_table) for kind in kinds if issubclass(kind, Event)}
    return [replace(change, kind="text") if fold(change.address.table) in events else change for change in changes]


def _rows_of_opened_event(changes: Sequence[Change]) -> set[tuple[str, str]]:
    """By folded table and row. They go with the move that opened the Event, whatever has been bid since."""
    posts = {change.address.row for change in changes if change.address.table == OPEN and change.before is None}
    new = [change.address for change in changes if change.before is None and not change.address.column]
    return {(fold(row.table), fold(row.row)) for row in new if row.row in posts}


def _same(one: str | None, other: str | None) -> bool:
    return one == other or (one is not None and other is not None and values.same_value(one, other))


def undone_value(change: Change, current: str | None) -> str | None:
    """What a cell that holds `current` would hold without the change. Raises ValueError if there is no such value."""
    if _same(current, change.after):
        return change.before
    name = cell_name(change.address) if not is_hidden(change.address) else change.address.column or "Its record"
    if change.kind == "log":
        added = set((change.after or "").split()) - set((change.before or "").split())
        return " ".join(entry for entry in (current or "").split() if entry not in added) or None
    stays = is_hidden(change.address) or None not in (current, change.before, change.after)
    if change.kind == "number" and stays and current is not None:
        now, before, after = (
            values.read_number(unmarked(text or "")[0]) or Decimal(0) for text in (current, change.before, change.after)
        )
        amount = now - after + before
        number, marks = unmarked(current)
        high = top_of(marks) or change.high
        if (change.low is not None and amount < change.low) or (high is not None and amount > high):
            raise ValueError(f"{name} would be {amount}, which is out of its range")
        return marked(values.write_number(amount, like=number), marks)
    if change.kind == "counts" and stays and current is not None:
        counts = values.read_counts(current)
        for text, sign in ((change.after, -1), (change.before, 1)):
            for item, count in values.read_counts(text or "").items():
                spelling = next((other for other in counts if fold(other) == fold(item)), item)
                counts[spelling] = counts.get(spelling, 0) + sign * count
        if short := [f"{count} {item}" for item, count in counts.items() if count < 0]:
            raise ValueError(f"{name} would have {', '.join(short)}")
        return values.write_counts(counts, like=current)
    if is_hidden(change.address) and _same(current, change.before):
        return current
    raise ValueError(f"{name} has changed again, from {change.after or 'nothing'} to {current or 'nothing'}")
