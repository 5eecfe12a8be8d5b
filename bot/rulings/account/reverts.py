"""Which of a ruling's changes a person has taken back by hand. It is read from the wiki's history, when undo asks."""

from collections.abc import Iterator
from itertools import pairwise, takewhile

from bot.engine.ruling import Change, folded
from bot.engine.undo import undone_value
from bot.game.cells import has_value, value_in
from bot.game.view import GameView
from bot.ledger.entry import Entry
from bot.rulings.account.ownership import Edited, cells_of, moves_behind, owners_of
from parsers.tracker import Unreadable

_MAX_OTHERS = 500  # recent rulings that are looked through, for those that changed the same cells


def reverts_of(view: GameView, entry: Entry) -> dict[Change, int]:
    """Its changes that are put back, each with the revision that did so. A revert that was reverted is none."""
    history = _History(view, entry)
    for edit in _edits_since(view, entry):
        history.follow(edit)
    return history.reverted


class _History:
    """What has become of one ruling's changes."""

    def __init__(self, view: GameView, entry: Entry) -> None:
        self._view, self._changes = view, set(entry.ruling.visible)
        others = [other for other in view.ledger.recent_entries(_MAX_OTHERS) if other.ref != entry.ref]
        self._earlier = _earlier_values(entry, others)
        self._later = [other for other in others if (other.revision or 0) > (entry.revision or 0)]
        self._spent = {revision for other in others for revision in other.reverted_in}
        self._untouched = set(self._changes)
        self._replaced: dict[Change, str | None] = {}  # by a revert that is still its cell's latest change
        self.reverted: dict[Change, int] = {}

    def follow(self, edit: Edited) -> None:
        touched = {change for change in self._changes if folded(change.address) in edit.cells}
        replaced = {change: self._replaced.pop(change) for change in touched if change in self._replaced}
        if touched and not owners_of(self._view, edit.revision):
            taken_back = self._taken_back(edit, touched - set(self.reverted))
            for change, value in replaced.items():
                if has_value(edit.after, change.address, value):
                    del self.reverted[change]
            self.reverted |= dict.fromkeys(taken_back, edit.revision)
            self._replaced |= {change: value_in(edit.before, change.address) for change in taken_back}
        self._untouched -= touched

    def _taken_back(self, edit: Edited, touched: set[Change]) -> set[Change]:
        """Less than the whole ruling counts only in cells that nothing else has changed. A move is no revert."""
        back = {change for change in touched if self._is_rolled_back(edit, change)}
        if back != self._changes and self._reverts_another(edit):
            return set()
        back |= {change for change in touched if _gives_what_undo_would(edit, change)}
        if back | set(self.reverted) != self._changes:
            back = {each for each in back & self._untouched if has_value(edit.after, each.address, each.before)}
        is_exact = back == self._untouched == self._changes and edit.cells == cells_of(back)
        return set() if back and not is_exact and moves_behind(self._view, edit).verdict == "legal" else back

    def _is_rolled_back(self, edit: Edited, change: Change) -> bool:
        return any(has_value(edit.after, change.address, value) for value in self._earlier[change])

    def _reverts_another(self, edit: Edited) -> bool:
        """Two rulings may have made the same difference, and an edit gives it back for only one."""
        cells = cells_of(self._changes)
        later = (other.ruling.visible for other in self._later if (other.revision or 0) < edit.revision)
        rivals = (changes for changes in later if cells_of(changes) & cells and cells_of(changes) <= edit.cells)
        is_exactly_theirs = any(
            all(has_value(edit.after, each.address, each.before) for each in changes) for changes in rivals
        )
        return is_exactly_theirs or edit.revision in self._spent


def _edits_since(view: GameView, entry: Entry) -> Iterator[Edited]:
    """Each revision after a ruling's, the bot's too, as far as the timeline has got."""
    page = view.tracker.page
    reached = page.current.id if page.current else 0
    if not entry.ruling.visible or entry.revision is None or entry.revision >= reached:
        return
    history = takewhile(lambda each: each.id <= reached, view.services.wiki.history(page.title, entry.revision - 1))
    for old, new in pairwise(each for each in history if each.text is not None):
        yield Edited.between(view, old, new)


def _earlier_values(entry: Entry, newest_first: list[Entry]) -> dict[Change, list[str | None]]:
    """For each change, what its cell held before it, and before each ruling of the unbroken run that led up to it."""
    values = {change: [change.before] for change in entry.ruling.visible}
    by_cell = {folded(change.address): run for change, run in values.items()}
    for other in newest_first:
        if other.stage == "done" and (other.revision or 0) < (entry.revision or 0):
            for change in other.ruling.visible:
                if (run := by_cell.get(folded(change.address))) and run[-1] == change.after:
                    run.append(change.before)
    return values


def _gives_what_undo_would(edit: Edited, change: Change) -> bool:
    try:
        return has_value(edit.after, change.address, undone_value(change, value_in(edit.before, change.address)))
    except (Unreadable, ValueError):
        return False
