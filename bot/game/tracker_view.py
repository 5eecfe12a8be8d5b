"""The tracker at the referee's instant, which the wiki may never have shown.

After downtime the bot saves old moves on top of newer hand edits. So the view is the revision that
the timeline has reached, with an overlay of the changes that were ruled earlier but written later.
"""

import re
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from functools import lru_cache

from bot.engine.ruling import Change, folded, tracker_edits
from bot.game.cells import value_in
from bot.game.pages import FollowedPage
from bot.game.term_renames import RENAMES
from bot.game.tracker_hints import tracker_hints
from bot.ledger.facts import Fact, WorkingFacts
from bot.ledger.reader import REF_PATTERN, LedgerReader
from bot.sites.protocols import Revision
from parsers.names import fold
from parsers.tracker import Address, Shape, Tracker, Unreadable

_LONG_PAGE = 100_000  # characters; once read, a page takes up to a hundred bytes for each
_SUMMARY_REF = re.compile(rf"({REF_PATTERN}): ")


@dataclass(frozen=True, slots=True)
class _NewValue:
    """As much of a Change as the overlay needs, since it is stored whole at each save of a catch-up."""

    address: Address
    after: str | None
    source_after: str | None = None

    @classmethod
    def of(cls, change: Change) -> "_NewValue":
        return cls(change.address, change.after, change.source_after)

    @property
    def change(self) -> Change:
        return Change(self.address, None, self.after, source_after=self.source_after)


OVERLAY = Fact("overlay", list[tuple[_NewValue, int]])  # each with the revision that has it


def _itself(tracker: Tracker) -> Tracker:
    return tracker


_short_pages, _long_pages = lru_cache(maxsize=16)(_itself), lru_cache(maxsize=2)(_itself)


def shared(tracker: Tracker) -> Tracker:
    """The first recent Tracker of the same page, with all that has been read of it. That may be this one."""
    return (_long_pages if len(tracker.text) > _LONG_PAGE else _short_pages)(tracker)


class TrackerView:
    def __init__(
        self, page: FollowedPage, shapes: tuple[Shape, ...], ledger: LedgerReader, facts: WorkingFacts, bot_user: str
    ) -> None:
        self.page, self.shapes, self.bot_user = page, shapes, bot_user
        self._ledger, self._facts = ledger, facts
        self._overlay = {folded(each.address): (each, at) for each, at in facts.get(OVERLAY) or []}
        self._view: Tracker | None = None
        self._parsed: Tracker | None = None  # the last, which the next is likely to resemble
        self._renames = [rename for rename in facts.get(RENAMES) or [] if not rename.owed]  # not reached yet
        # Of the revisions ahead, up to the one with the id `_indexed`:
        self._indexed = 0
        self._touches: dict[Address, list[Revision]] = {}  # the hand edits that change each cell
        self._own: dict[str, Revision] = {}  # the bot's saves, by ref
        self._forgotten: dict[int, tuple[Revision, Revision | None]] = {}  # saves unknown to the ledger, and parents

    def parse(self, text: str | None) -> Tracker:
        self._parsed = shared(Tracker(text or "", self.shapes, tracker_hints(self._facts), like=self._parsed))
        return self._parsed

    @property
    def current(self) -> Tracker:
        """The tracker as of the timeline's instant."""
        if self._view is None or self._view.hints != tracker_hints(self._facts):
            self._view = overlaid(self.parse(self.page.text), [each.change for each, _ in self._overlay.values()])
        return self._view

    @property
    def head(self) -> Revision:
        assert self.page.head, "the tracker is read before anything is judged"
        return self.page.head

    def ref_in(self, revision: Revision) -> str | None:
        """The ref of one of the bot's saves. Anyone can type a ref, so the user must match too."""
        match = _SUMMARY_REF.match(revision.summary)
        return match[1] if match and self.bot_user and fold(revision.user) == fold(self.bot_user) else None

    def add_save(self, saved: Revision, ref: str) -> None:
        """Put ahead a save that the bot has just made on the newest revision."""
        self._index()
        self.page.add(saved)
        self._own.setdefault(ref, saved)
        self._indexed = saved.id

    def is_own(self, revision: Revision) -> bool:
        """Whether the ledger accounts for this save. One that it has forgotten is like any hand edit."""
        ref = self.ref_in(revision)
        if progress := self._ledger.progress_of(ref) if ref else None:
            stage, saved_in = progress
            return stage == "saving" or saved_in == revision.id
        return ref in [each.ref for each in self._renames]

    def at_head(self, changes: list[Change]) -> tuple[Tracker, list[Change]]:
        """The newest revision, and the changes in its words: it may be past a rename that the timeline is not."""
        shapes = self.shapes
        for rename in self._renames:
            if self.saved_as(rename.ref):
                shapes, changes = tuple(map(rename.shape, shapes)), list(map(rename.change, changes))
        return shared(Tracker(self.head.text or "", shapes, tracker_hints(self._facts))), changes

    def rewrite_overlay(self, renamed: Callable[[Change], Change]) -> None:
        kept = [(renamed(each.change), revision) for each, revision in self._overlay.values()]
        self._store({folded(change.address): (_NewValue.of(change), revision) for change, revision in kept})

    def saved_as(self, ref: str) -> Revision | None:
        self._index()
        return self._own.get(ref)

    def under_forgotten(self, saved: Revision) -> Revision | None:
        """The revision before a save, if the ledger had no record of that save when the poll found it."""
        return self._forgotten[saved.id][1] if saved.id in self._forgotten else None

    def forgotten_saves(self) -> list[Revision]:
        """The saves ahead that the ledger did not know when the poll found them, oldest first."""
        self._index()
        reached = self.page.current.id if self.page.current else 0
        return [save for save, _ in self._forgotten.values() if save.id > reached]

    def parent_of(self, revision: Revision) -> Revision:
        """The revision before one that is ahead."""
        earlier = (each for each in (*reversed(self.page.ahead), self.page.current) if each and each.id < revision.id)
        return next(earlier)

    def touches(self, address: Address) -> Iterator[Revision]:
        """The hand edits ahead that change a cell, oldest first."""
        self._index()
        reached = self.page.current.id if self.page.current else 0
        revisions = self._touches.get(folded(address), [])
        while revisions and revisions[0].id <= reached:
            revisions.pop(0)
        return iter(revisions)

    def _index(self) -> None:
        fresh, previous = [], self.page.current
        for revision in reversed(self.page.ahead):
            if revision.id <= self._indexed:
                previous = revision
                break
            fresh.append(revision)
        for revision in reversed(fresh):
            if ref := self.ref_in(revision):
                self._own.setdefault(ref, revision)
            if not self.is_own(revision):
                if ref:
                    self._forgotten[revision.id] = revision, previous
                old, new = self.parse(previous.text if previous else ""), self.parse(revision.text)
                for address in old.changed(new):
                    # A page that was blanked or broken and then mended has touched nothing.
                    if not address.column or None not in (value_in(old, address), value_in(new, address)):
                        self._touches.setdefault(folded(address), []).append(revision)
            previous, self._indexed = revision, revision.id

    def advance(self) -> Revision:
        """Reach the next revision."""
        revision = self.page.ahead.popleft()
        self.page.reach(revision)
        self._store({key: kept for key, kept in self._overlay.items() if kept[1] > revision.id})
        return revision

    def record(self, changes: Sequence[Change], revision: int) -> None:
        """Show changes in the view from now on. `revision` is the one that has them."""
        if len(self.page.ahead) == 1 and self.head.id == revision and self.ref_in(self.head):
            self.advance()  # nothing is between the view and the bot's save, so the save is the view
        elif self.page.current and revision > self.page.current.id:
            view = overlaid(self.current, changes)
            newer = {folded(change.address): (_NewValue.of(change), revision) for change in changes}
            self._store(self._overlay | newer)
            self._view = view

    def _store(self, overlay: dict[Address, tuple[_NewValue, int]]) -> None:
        if overlay or self._overlay:
            self._facts.put(OVERLAY, list(overlay.values()))
        self._overlay, self._view = overlay, None


def overlaid(tracker: Tracker, changes: Sequence[Change]) -> Tracker:
    """`tracker` with as many of the changes as it has room for."""
    edits = tracker_edits(changes)
    try:
        return tracker.edit(edits) if edits else tracker
    except Unreadable:
        for address, value in sorted(edits.items(), key=lambda edit: bool(edit[0].column)):
            try:
                tracker = tracker.edit({address: value})
            except Unreadable:
                continue
        return tracker
