"""Questions about a tracker's cells, which have an answer even where a cell cannot be read."""

from collections.abc import Iterable

from bot.engine.ruling import Change
from parsers.tracker import Address, Tracker, Unreadable
from parsers.tracker.values import same_value


def value_in(tracker: Tracker, address: Address) -> str | None:
    """A cell's text, or None if it is absent or unreadable."""
    try:
        return tracker.get(address)
    except Unreadable:
        return None


def has_value(tracker: Tracker, address: Address, value: str | None) -> bool:
    """Whether a cell means `value`, however it is spelt. None is for a cell that is absent."""
    try:
        found = tracker.get(address)
    except Unreadable:
        return False
    return found is value if found is None or value is None else same_value(found, value)


def has_result(tracker: Tracker, change: Change) -> bool:
    is_zero = change.kind == "number" and change.after is not None and same_value(change.after, "0")
    return has_value(tracker, change.address, change.after) or (is_zero and has_value(tracker, change.address, ""))


def shows(tracker: Tracker, changes: Iterable[Change]) -> bool:
    return all(has_result(tracker, change) for change in changes)
