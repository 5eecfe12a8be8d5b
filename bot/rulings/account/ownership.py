"""Whose a hand edit's cells are."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass, replace
from datetime import datetime, timedelta
from functools import cached_property

from bot.engine.ruling import Change, folded
from bot.engine.state import State
from bot.game.cells import shows, value_in
from bot.game.tracker_view import overlaid
from bot.game.view import GameView
from bot.ledger.entry import Entry
from bot.ledger.hand_edit import HandEdit
from bot.polling.poll import Poll
from bot.rulings.explaining import Edit, Explanation, explain_edit, fingerprint
from bot.sites.protocols import Revision
from parsers.names import fold
from parsers.tracker import Address, Tracker

WINDOW = timedelta(minutes=15)  # for which an edit can answer for a later announcement


@dataclass(frozen=True)
class Edited:
    """A hand edit, read."""

    revision: int
    time: datetime
    player: str
    before: Tracker
    after: Tracker

    @classmethod
    def of(cls, view: GameView, edit: HandEdit) -> "Edited":
        parse = view.tracker.parse
        return cls(edit.revision, edit.time, edit.player, parse(edit.before), parse(edit.after))

    @classmethod
    def between(cls, view: GameView, old: Revision, new: Revision) -> "Edited":
        parse = view.tracker.parse
        return cls(new.id, new.time, view.accounts.wiki_player(new.user), parse(old.text), parse(new.text))

    @cached_property
    def changed(self) -> list[Address]:
        """As they are spelt."""
        return sorted(self.before.changed(self.after))

    @cached_property
    def cells(self) -> set[Address]:
        """Folded."""
        return set(map(folded, self.changed))

    @property
    def changes(self) -> list[Change]:
        return list(map(self.change_to, self.changed))

    def change_to(self, cell: Address) -> Change:
        return Change(cell, value_in(self.before, cell), value_in(self.after, cell))

    def is_by(self, entry: Entry) -> bool:
        return fold(self.player) == fold(entry.who)

    def without(self, owners: Iterable[Entry]) -> "Edited":
        """What is left of it once these rulings' changes are made."""
        owned = [change for entry in owners for change in entry.ruling.visible if folded(change.address) in self.cells]
        return replace(self, before=overlaid(self.before, owned)) if owned else self

    def taken_out_of(self, tracker: Tracker) -> Tracker:
        """A later tracker, with this edit's cells as it found them."""
        return overlaid(tracker, [each.backwards for each in self.changes])


def cells_of(changes: Iterable[Change]) -> set[Address]:
    return {folded(change.address) for change in changes}


def owners_of(view: GameView, revision: int) -> list[Entry]:
    """The accepted rulings whose values are in a revision."""
    return [entry for entry in view.ledger.entries_in(revision) if entry.ruling.verdict == "accepted"]


def recent_edits(view: GameView, since: datetime, made: datetime) -> Iterator[tuple[Edited, set[Address]]]:
    """Newest first, each with those of its cells that a person changed again before a move was `made`."""
    edited_since: set[Address] = set()
    for stored in view.ledger.edits(since):
        edit = Edited.of(view, stored)
        later = [each for each in view.ledger.entries_after(edit.revision) if _comes_between(each, edit.time, made)]
        ruled_since = cells_of(change for entry in later for change in entry.ruling.visible)
        if edit.time <= made:
            yield edit, edit.cells & (edited_since | ruled_since)
            edited_since |= edit.cells
        else:
            yield edit, set()


def _comes_between(entry: Entry, edited: datetime, announced: datetime) -> bool:
    """Only if someone acted then. What rules do by themselves, or a hold that ends, does not make a second move."""
    if entry.kind in ("rule", "deadline"):
        return False
    acted = (entry.item.written or entry.item.time) if entry.item else entry.time
    return acted >= edited and entry.time <= announced


def note_revision(poll: Poll, revision: Revision) -> None:
    """Remember a revision that is about to be replaced, if anything will ask whether an edit puts it back."""
    if _minds_reverts(poll):
        poll.ledger.add_fingerprint(fingerprint(poll.tracker.parse(revision.text)), revision.id)


def is_revert(view: GameView, revision: Revision) -> bool:
    """Whether the whole tracker is as in an earlier revision."""
    return _was_seen_before(view, view.tracker.parse(revision.text), revision.id)


def _was_seen_before(view: GameView, tracker: Tracker, revision: int) -> bool:
    return _minds_reverts(view) and view.ledger.was_tracker(fingerprint(tracker), revision)


def _minds_reverts(view: GameView) -> bool:
    return view.config.upkeep.explain_edits or view.rulebook.rules.has_automatic


def state_before(view: GameView, edit: Edited) -> State:
    """A person may rely on a cell that is in dispute, since they can see it."""
    return replace(view.state(), tracker=edit.before, disputed={})


def moves_behind(view: GameView, edit: Edited, hint: str = "") -> Explanation:
    """The editor's moves that give an edit, if any do. `hint` is words that may name one."""
    asked = Edit(edit.player, hint, edit.after, in_hiatus=view.in_hiatus(edit.time))
    return explain_edit(view, state_before(view, edit), asked)


def is_whole_moves(explanation: Explanation) -> bool:
    """Whether legal moves give the edit, or one illegal one. Several illegal ones can give almost anything."""
    return explanation.verdict == "legal" or (explanation.verdict == "illegal" and len(explanation.moves) == 1)


def carries_out(view: GameView, entry: Entry, edit: Edited) -> bool:
    """Whether an edit writes a ruling that has been made. Another move may happen to give the same values."""
    changes = entry.ruling.visible
    if not shows(edit.after, changes):
        return False
    is_authors = edit.is_by(entry)
    if entry.kind not in ("move", "order"):
        return True
    if not is_authors and _was_seen_before(view, edit.after, edit.revision):  # it brings back an earlier move's values
        return False
    if edit.cells <= cells_of(changes) and (is_authors or view.accounts.has_power(edit.player)):
        return True
    explanation = moves_behind(view, edit, entry.title if is_authors else "")
    is_among_them = is_authors and any(each.move.signature == entry.signature for each in explanation.moves)
    touches_it = not cells_of(changes).isdisjoint(edit.cells)
    return is_among_them or not (touches_it and is_whole_moves(explanation))
