"""Hand edits of the wiki, as steps."""

from contextlib import suppress

from bot.errors import UsageError
from bot.replay.case import TRACKER, Step
from bot.replay.cells import resolve, with_cells
from bot.web.playground.drafts import as_saved
from parsers.tracker import Address, Markup, Tracker, Unreadable


def replacement(old: str, new: str) -> tuple[str, str]:
    """The lines that differ, with as many around them as it takes for replacing every occurrence to give `new`."""
    before, after = old.splitlines(keepends=True), new.splitlines(keepends=True)
    head = _alike(before, after)
    tail = _alike(before[head:][::-1], after[head:][::-1])
    margin = 0
    while margin < max(head, tail):
        start, kept = max(head - margin, 0), max(tail - margin, 0)
        gone, put = ("".join(lines[start : len(lines) - kept]) for lines in (before, after))
        if gone and old.replace(gone, put) == new:
            return gone, put
        margin = 2 * margin or 1
    return old, new


def _alike(these: list[str], those: list[str]) -> int:
    """How many lines both begin with."""
    pairs = enumerate(zip(these, those, strict=False))
    return next((index for index, (this, that) in pairs if this != that), min(len(these), len(those)))


def page_edit(by: str, title: str, old: str, typed: str) -> Step | None:
    """None if the wiki would save nothing new."""
    new = as_saved(typed)
    return None if new == old else Step(by=by, page=title, replace=replacement(old, new))


def cell_edit(by: str, tracker: Tracker, address: Address, typed: str) -> Step | None:
    """A `set` step, unless a case could not tell that cell from another. None if it changes nothing."""
    text = typed.strip() or "-"
    try:
        if text == (tracker.source(address) or "-"):
            return None
        cells = {address.row: {address.column: text}} if address.table else {address.column: text}
        with suppress(UsageError):
            if list(resolve([tracker], cells)) == [address]:
                return None if with_cells(tracker, cells).text == tracker.text else Step(by=by, set=cells)
        return page_edit(by, TRACKER, tracker.text, tracker.edit({address: Markup(text)}).text)
    except Unreadable as error:
        raise UsageError(str(error)) from None
