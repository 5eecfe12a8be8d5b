"""Taking back a ruling's changes, on a state that may have moved on."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import replace
from decimal import Decimal

from bot.engine.dice import low_dice
from bot.engine.draft import Draft
from bot.engine.hidden import IDLE, LAST_DONE, OPEN, POST_COLUMN, is_hidden, is_own_table
from bot.engine.rows import Event
from bot.engine.ruling import Change, Ruling, cell_name, folded
from bot.engine.specs import TableSpec
from bot.engine.state import State
from parsers.names import fold
from parsers.tracker import Unreadable, values
from parsers.tracker.marks import marked, top_of, unmarked

_CHANGED_IN_MEMORY = "Something that the bot remembers of it has changed again"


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
        if change.address.table == IDLE and change.before is None:
            continue  # the row stays kept, since the save that puts it back may be held or dropped
        try:
            current = draft.read(change.address)
            restored = None if folded(change.address)[:2] in opened else undone_value(change, current)
        except (Unreadable, ValueError) as error:
            if change.secret and change.after is not None:
                continue  # the newer secret stands, since a refusal would show that there is one
            hidden = change.secret or is_hidden(change.address)
            what = _CHANGED_IN_MEMORY if change.secret else str(error)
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
    if change.kind == "log":
        added = set((change.after or "").split()) - set((change.before or "").split())
        return " ".join(entry for entry in (current or "").split() if entry not in added) or None
    stays = is_hidden(change.address) or None not in (change.before, change.after)
    if change.kind in _BY_DIFFERENCE and stays and current is not None:
        return _BY_DIFFERENCE[change.kind](change, current)
    if is_hidden(change.address) and (_same(current, change.before) or change.address.table == LAST_DONE):
        return current
    raise _changed_again(change, current)


def _name(change: Change) -> str:
    return change.address.column if is_hidden(change.address) else cell_name(change.address)


def _changed_again(change: Change, current: str | None) -> ValueError:
    table, _, column = change.address
    if is_hidden(change.address) and (is_own_table(table) or column in ("", POST_COLUMN)):
        return ValueError(_CHANGED_IN_MEMORY)
    return ValueError(f"{_name(change)} has changed again, from {change.after or 'nothing'} to {current or 'nothing'}")


def _number_back(change: Change, current: str) -> str:
    now, before, after = (
        values.read_number(unmarked(text or "")[0]) or Decimal(0) for text in (current, change.before, change.after)
    )
    amount = now - after + before
    number, marks = unmarked(current)
    high = top_of(marks) or change.high
    if (change.low is not None and amount < change.low) or (high is not None and amount > high):
        raise ValueError(f"{_name(change)} would be {amount}, which is out of its range")
    return marked(values.write_number(amount, like=number), marks)


def _counts_back(change: Change, current: str) -> str:
    counts = values.read_counts(current)
    for text, sign in ((change.after, -1), (change.before, 1)):
        for item, count in values.read_counts(text or "").items():
            spelling = next((other for other in counts if fold(other) == fold(item)), item)
            counts[spelling] = counts.get(spelling, 0) + sign * count
    if short := [f"{count} {item}" for item, count in counts.items() if count < 0]:
        raise ValueError(f"{_name(change)} would have {', '.join(short)}")
    return values.write_counts(counts, like=current)


def _list_back(change: Change, current: str) -> str:
    """Take out the items that came, and put back those that went. A list that was only reordered counts as set."""
    before, after, items = (values.read_list(text or "") for text in (change.before, change.after, current))
    came, went = _items_not_in(after, before), _items_not_in(before, after)
    if _items_not_in(came, items) or not (came or went):
        raise _changed_again(change, current)
    return values.write_list(_items_not_in(items, came) + went, like=current)


def _items_not_in(items: list[str], others: list[str]) -> list[str]:
    """Each of `others` cancels one copy."""
    to_cancel, kept = Counter(map(fold, others)), []
    for item in items:
        to_cancel[fold(item)] -= 1
        if to_cancel[fold(item)] < 0:
            kept.append(item)
    return kept


_BY_DIFFERENCE = {"number": _number_back, "counts": _counts_back, "list": _list_back}
