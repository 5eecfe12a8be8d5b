"""Which of a ruling's changes a person has taken back by hand. It is read from the wiki's history, when undo asks."""

from collections.abc import Iterator
from itertools import pairwise, takewhile

from bot.engine.ruling import Change, folded
from bot.engine.undo import undone_value
from bot.game.cells import has_result, has_value, value_in
from bot.game.view import GameView
from bot.ledger.entry import Entry
from bot.rulings.account.ownership import Edited, cells_of, moves_behind, owners_of
from parsers.tracker import Unreadable

_MAX_OTHERS = 500  # recent rulings that are looked through, for those that changed the same cells


class Aftermath:
    """What has become of one ruling's changes."""

    def __init__(self, view: GameView, entry: Entry) -> None:
        self.reverted: dict[Change, int] = {}  # each with the revision that put it back, unless that was reverted
        self.set_again: dict[Change, str] = {}  # each with who last gave its cell that very value by hand
        self._view, self._changes = view, set(entry.ruling.visible)
        others = [other for other in view.ledger.recent_entries(_MAX_OTHERS) if other.ref != entry.ref]
        self._earlier = _earlier_values(entry, others)
        self._later = [other for other in others if (other.revision or 0) > (entry.revision or 0)]
        self._spent = {revision for other in others for revision in other.reverted_in}
        self._last_edits: dict[Change, Edited] = {}  # of each one's cell
        for edit in _edits_since(view, entry):
            self._follow(edit)

    def _follow(self, edit: Edited) -> None:
        touched = {change for change in self._changes if folded(change.address) in edit.cells}
        is_by_hand = bool(touched) and not owners_of(self._view, edit.revision)
        taken_back = self._taken_back(edit, touched - set(self.reverted)) if is_by_hand else set()
        for change in touched:
            self.set_again.pop(change, None)
            if is_by_hand and (last := self._last_edits.get(change)):
                self._note_return(change, last, edit)
        self.reverted |= dict.fromkeys(taken_back, edit.revision)
        self._last_edits |= dict.fromkeys(touched, edit)

    def _note_return(self, change: Change, last: Edited, edit: Edited) -> None:
        """A cell may come back because its `last` edit is reverted, or because someone makes a move of their own."""
        address = change.address
        if self.reverted.get(change) == last.revision:
            if has_value(edit.after, address, value_in(last.before, address)):
                del self.reverted[change]
        elif has_result(edit.after, change) and not has_result(edit.before, change) and not _puts_back(edit, last):
            self.set_again[change] = edit.player

    def _taken_back(self, edit: Edited, touched: set[Change]) -> set[Change]:
        """Less than the whole ruling counts only in cells that nothing else has changed. A move is no revert."""
        back = {change for change in touched if self._is_rolled_back(edit, change)}
        if back != self._changes and self._reverts_another(edit):
            return set()
        back |= {change for change in touched if _gives_what_undo_would(edit, change)}
        if back | set(self.reverted) != self._changes:
            first_touched = back - self._last_edits.keys()
            back = {change for change in first_touched if has_value(edit.after, change.address, change.before)}
        is_plain_revert = not self._last_edits and back == self._changes and edit.cells == cells_of(back)
        if back and not is_plain_revert and moves_behind(self._view, edit).verdict == "legal":
            return set()
        return back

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


def _puts_back(edit: Edited, earlier: Edited) -> bool:
    return all(has_value(edit.after, change.address, change.before) for change in earlier.changes)


def _edits_since(view: GameView, entry: Entry) -> Iterator[Edited]:
    """Each revision after a ruling's, the bot's too, as far as the timeline has got."""
    page = view.tracker.page
    reached = page.current.id if page.current else 0
    if entry.stage != "done" or not entry.ruling.visible or entry.revision is None or entry.revision >= reached:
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
