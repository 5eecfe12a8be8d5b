"""Going through a tracker's revisions, and giving each edit the verdict that it would have had in play."""

from collections import deque
from collections.abc import Mapping, Sequence
from dataclasses import replace
from datetime import datetime

from bot.audit.automatic import AutomaticRules
from bot.audit.notes import Notes
from bot.audit.numbers import Numbers
from bot.audit.report import AuditedEdit, CellChange
from bot.audit.request import Request
from bot.engine.ruling import cell_name
from bot.game.cells import value_in
from bot.polling.poll import Poll
from bot.rulings.apply import apply_hidden
from bot.rulings.decide import PageEdited, try_out
from bot.rulings.explaining import Edit, Explanation, Habits, explain_edit, fingerprint
from bot.sites.protocols import Revision
from parsers.tracker import Address, Tracker

_MAX_SHOWN = 200  # characters of a cell


class Auditor:
    def __init__(
        self, poll: Poll, request: Request, rule_pages: Mapping[str, Sequence[Revision]], first: Revision
    ) -> None:
        """`rule_pages` has the revisions of the House Rules and the Ruleset, by title. `first` is the tracker's."""
        self._poll, self._request = poll, request
        pairs = [
            (title, each) for title, revisions in rule_pages.items() for each in revisions if each.text is not None
        ]
        self._rule_edits = deque(sorted(pairs, key=lambda pair: _order(pair[1])))
        self._habits = Habits()
        self._automatic = AutomaticRules(poll, starts_midway=bool(first.parent))
        self.edits: list[AuditedEdit] = []
        self.notes, self.numbers = Notes(), Numbers()

        self._take_in_rules(first)
        changed = self._advance(first)
        self._fingerprints = {fingerprint(poll.tracker.current)}
        apply_hidden(poll, try_out(PageEdited(), poll))
        self._automatic.begin()
        self._take_notes(first, changed)
        self._previous = first

    def reach(self, revision: Revision) -> None:
        """Judge the next revision."""
        poll, previous = self._poll, self._previous
        self._take_in_rules(revision)
        self._automatic.wait_until(revision.time)
        before, is_reported = poll.tracker.current, self._is_in_period(revision.time)
        if is_reported and not self.edits:  # the charts begin with the numbers as they stood
            start = max(previous.time, self._request.since or previous.time)
            self.numbers.read(before, self._players, start, previous.id, ())
        changed = self._advance(revision)
        explanation = self._explain(revision, before)
        if explanation.is_flagged and (doubt := self._automatic.doubt_about(changed, explanation)):
            explanation = Explanation("unchecked", reason=doubt)
            self.notes.in_doubt += [revision.id] if is_reported else []
        self._count_limits(explanation, changed)
        self._automatic.follow_edit(before, explanation)
        self._take_notes(revision, changed)
        if is_reported:
            self.edits.append(self._audited(revision, explanation, before, changed))
        self._previous = revision

    def _take_notes(self, revision: Revision, changed: Sequence[Address]) -> None:
        poll = self._poll
        if self._is_in_period(revision.time):
            self.notes.look_at(revision, poll.tracker.current, poll.rulebook.house_problems())
            self.numbers.read(poll.tracker.current, self._players, revision.time, revision.id, changed)

    def _is_in_period(self, time: datetime) -> bool:
        return (self._request.since or time) <= time <= (self._request.until or time)

    @property
    def _players(self) -> str:
        return self._poll.rulebook.rules.players_table or ""

    def _advance(self, revision: Revision) -> list[Address]:
        """Reach a revision, and give the cells that it changes."""
        poll = self._poll
        assert poll.rulebook.house
        poll.move_to(revision.time)
        if revision.text is None:
            return []
        before = poll.tracker.current
        poll.tracker.page.ahead.append(revision)
        poll.tracker.advance()
        after = poll.tracker.current
        changed = sorted(before.changed(after))
        # One count in place of another says nothing new of what a column holds.
        texts = (value_in(tracker, address) or "" for address in changed for tracker in (before, after))
        if not changed or not all(text.isdecimal() for text in texts):
            poll.rulebook.house.look_again()
            poll.rulebook.invalidate()
        return changed

    def _take_in_rules(self, revision: Revision) -> None:
        """Reach their edits before this revision. Who accepted what is on the blog, so all is trusted."""
        poll, rulebook = self._poll, self._poll.rulebook
        assert rulebook.house
        while self._rule_edits and _order(self._rule_edits[0][1]) < _order(revision):
            title, edit = self._rule_edits.popleft()
            if poll.tracker.page.current:
                self._automatic.wait_until(edit.time)
            poll.move_to(edit.time)
            poll.pages[title].reach(edit)
            if title == poll.config.game.ruleset:
                rulebook.amendments.revise(poll.pages[title].text, by_admin=True, trusted=True)
            else:
                rulebook.house.revise(poll.pages[title].text, edit.user, by_admin=True, wholly=True)
            rulebook.invalidate()
            self._habits = Habits()

    def _explain(self, revision: Revision, before: Tracker) -> Explanation:
        poll = self._poll
        after, player = poll.tracker.current, poll.accounts.wiki_player(revision.user)
        is_revert = (digest := fingerprint(after)) in self._fingerprints
        self._fingerprints.add(digest)
        by_admin = poll.accounts.has_power(player)
        if revision.text is None:
            return Explanation("unchecked", reason="The wiki hides its text.")
        if self._previous.text is None:
            return Explanation("unchecked", reason="The wiki hides the text before it.")
        if not revision.user:
            return Explanation("unchecked", reason="The wiki hides who made it.")
        if not by_admin and poll.row_named(player) is None:
            if self._is_in_period(revision.time):
                self.notes.strangers[revision.user] = None
            return Explanation("unchecked", reason="Its editor has no row, and may be the Emperor, an admin or a bot.")
        edit = Edit(player, revision.summary, after, by_admin, is_revert, is_latest=False)
        return explain_edit(poll, replace(poll.state(), tracker=before), edit, self._habits)

    def _count_limits(self, explanation: Explanation, changed: Sequence[Address]) -> None:
        """Count limits, and start the periods of those that run from the setting of a single value."""
        poll = self._poll
        for move in explanation.certain:
            apply_hidden(poll, move.ruling)
        # Whoever sets one unflagged may be an admin, or be writing for a rule or for a move that was announced.
        is_by_hand = not explanation.is_flagged and not explanation.certain
        labels = tuple(address.column for address in changed if not address.table and is_by_hand)
        apply_hidden(poll, try_out(PageEdited(labels), poll))

    def _audited(
        self, revision: Revision, explanation: Explanation, before: Tracker, changed: Sequence[Address]
    ) -> AuditedEdit:
        after = self._poll.tracker.current
        cells = [CellChange(cell_name(each), _shown(before, each), _shown(after, each)) for each in changed]
        return AuditedEdit(
            revision=revision.id,
            time=revision.time,
            user=revision.user,
            summary=revision.summary,
            url=self._poll.services.wiki.diff_url(revision.id),
            verdict=explanation.verdict,
            moves=explanation.phrases,
            reason=explanation.reason,
            changes=cells if explanation.verdict != "unchecked" else [],
        )


def _order(revision: Revision) -> tuple[datetime, int]:
    return revision.time, revision.id


def _shown(tracker: Tracker, address: Address) -> str:
    text = value_in(tracker, address)
    if not text:
        return "(none)" if text is None else "(blank)"
    return text if len(text) <= _MAX_SHOWN else f"{text[:_MAX_SHOWN]}…"
