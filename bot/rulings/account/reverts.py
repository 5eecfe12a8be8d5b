"""Which of a ruling's changes a person has taken back by hand. It is read from the wiki's history, when undo asks."""

from collections.abc import Iterator
from itertools import pairwise, takewhile

from bot.engine.ruling import Change, folded
from bot.engine.undo import undone_value
from bot.game.cells import has_value, value_in
from bot.game.view import GameView
from bot.ledger.entry import Entry
from bot.rulings.account.ownership import Edited, cells_of, is_whole_moves, moves_behind, owners_of
from parsers.tracker import Unreadable

_MAX_EARLIER = 500  # rulings that are looked through, for a cell's earlier values


def reverted_changes(view: GameView, entry: Entry) -> list[Change]:
    """A cell counts if it was put back before anything else changed it, or together with the ruling's other cells."""
    changes = entry.ruling.visible
    untouched, earlier = set(changes), _earlier_values(view, entry)
    reverted: set[Change] = set()
    last_revert: dict[Change, str | None] = {}  # what a cell held before its latest change, if that was a revert
    for edit in _edits_since(view, entry):
        cells = edit.cells
        touched = {change for change in changes if folded(change.address) in cells}
        is_move = bool(touched and owners_of(view, edit.revision))
        redone = {
            each for each in touched & set(last_revert) if has_value(edit.after, each.address, last_revert.pop(each))
        }
        back = set() if is_move else {each for each in touched - reverted if _puts_back(edit, each, earlier[each])}
        if back | reverted != set(changes):
            back = {each for each in back & untouched if has_value(edit.after, each.address, each.before)}
        is_plain_revert = back <= untouched and cells == cells_of(back) == cells_of(changes)
        if (back or redone) and not is_plain_revert and not redone and is_whole_moves(moves_behind(view, edit)):
            back = set()
        reverted = (reverted | back) - (set() if is_move else redone)
        last_revert |= {each: value_in(edit.before, each.address) for each in back}
        untouched -= touched
    return [change for change in changes if change in reverted]


def _edits_since(view: GameView, entry: Entry) -> Iterator[Edited]:
    """Each revision after a ruling's, the bot's too, as far as the timeline has got."""
    page, parse = view.tracker.page, view.tracker.parse
    reached = page.current.id if page.current else 0
    if not entry.ruling.visible or entry.revision is None or entry.revision >= reached:
        return
    history = takewhile(lambda each: each.id <= reached, view.services.wiki.history(page.title, entry.revision - 1))
    for old, new in pairwise(each for each in history if each.text is not None):
        yield Edited(new.id, new.time, view.accounts.wiki_player(new.user), parse(old.text), parse(new.text))


def _earlier_values(view: GameView, entry: Entry) -> dict[Change, list[str | None]]:
    """For each change, what its cell held before it, and before each ruling of the unbroken run that led up to it."""
    values = {change: [change.before] for change in entry.ruling.visible}
    by_cell = {folded(change.address): run for change, run in values.items()}
    for other in view.ledger.recent_entries(_MAX_EARLIER):
        if other.stage == "done" and (other.revision or 0) < (entry.revision or 0):
            for change in other.ruling.visible:
                if (run := by_cell.get(folded(change.address))) and run[-1] == change.after:
                    run.append(change.before)
    return values


def _puts_back(edit: Edited, change: Change, earlier: list[str | None]) -> bool:
    """Whether the edit rolls a cell back to an earlier value, or gives what undo would have."""
    if any(has_value(edit.after, change.address, value) for value in earlier):
        return True
    try:
        return has_value(edit.after, change.address, undone_value(change, value_in(edit.before, change.address)))
    except (Unreadable, ValueError):
        return False
