"""Checking moves that players make by editing the tracker, with a phrase in the edit's summary."""

import html
import re
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import replace
from itertools import islice

from bot.engine.moves import Move, moves_in
from bot.engine.ruling import Change, Die, Ruling, folded, tracker_edits
from bot.engine.state import Message, State
from bot.game.cells import has_result, value_in
from bot.ledger.entry import Entry
from bot.polling.poll import Poll
from bot.reports import wording
from bot.rulings.apply import apply_hidden
from bot.rulings.decide import Posted, try_out
from bot.sites.protocols import Revision
from parsers.names import fold
from parsers.tracker import Address, Tracker

MAX_OUTCOMES = 1500  # ways for the dice to fall that are tried; past that, the bot gives the benefit of the doubt
# The wiki's own summaries quote other people's words.
_NOT_A_MOVE = re.compile(r"(?i)\s*(?:undo|undid|revert|rv\b|created page|replaced content|restored?\b)")


def check_summary(poll: Poll, revision: Revision, player: str, before: Tracker, after: Tracker) -> None:
    """Judge each move that the summary names on the tracker before the edit, and report any that does not agree."""
    summary = re.sub(r"/\*.*?\*/", "", revision.summary)
    if poll.retired or _NOT_A_MOVE.match(summary):
        return
    message = Message(revision.user, player, poll.now, html.escape(summary), in_hiatus=poll.in_hiatus(poll.now))
    state = replace(poll.state(), tracker=before, reported_dice=False)
    # One that is a post is ruled on there; and a summary is a note, so one that is malformed is no move.
    named = moves_in(state, message, in_summary=True)
    moves = [move for move in named if not move.action.starts and not move.found.problem]
    awaited = [entry for entry in poll.ledger.entries("advised", "disputed", "held") if fold(entry.who) == fold(player)]
    if not moves or any(entry.signature == move.signature for entry in awaited for move in moves):
        return  # it was announced too, and is ruled on there
    search = _Search(poll, moves, state, after)
    rulings = search.closest()
    for index, (move, ruling) in enumerate(zip(moves, rulings, strict=False)):
        if ruling.verdict == "held":
            return
        key = f"edit|{revision.id}#{index}"
        entry = Entry(
            poll.ledger.ref_for(key), key, "hand", poll.now, move.found.text, player, ruling=replace(ruling, rolls=[])
        )
        entry.signature = move.signature
        entry.conclude(revision.id, by_hand=True)
        entry.mark_announced()
        apply_hidden(poll, ruling)
        poll.record(entry)
        if complaint := search.complaint(ruling, is_last=index == len(rulings) - 1):
            finding = f"{player} edited the tracker saying {wording.quoted(move.found.text)}. {complaint}"
            poll.report(finding, revision.id)
            link = poll.services.wiki.diff_url(revision.id)
            for post in poll.standing_posts[:1]:
                poll.notify(entry.ref, post, f"{finding} The edit is left as it is: {link}", by=player)


class _Pending:
    """Hidden cells with some changes that are not in the ledger yet."""

    def __init__(self, state: State, changes: list[Change]) -> None:
        self._cells = state.hidden
        self._changed = {folded(change.address): change.after for change in changes}
        self.rows, self.cells = self._cells.rows, self._cells.cells

    def get(self, address: Address) -> str | None:
        return self._changed[folded(address)] if folded(address) in self._changed else self._cells.get(address)


class _RolledAgain(BaseException):
    """Ends an outcome that can only repeat another. Not an Exception, which would count as the rule's own error."""


class _Search:
    """Looks for a fall of the dice under which the moves give the values in the edit."""

    def __init__(self, poll: Poll, moves: list[Move], state: State, after: Tracker) -> None:
        self._poll, self._moves, self._state, self._after = poll, moves, state, after
        self._wrong: list[Change] = []
        self._rolled = False

    def closest(self) -> list[Ruling]:
        """The rulings whose result is most like the edit. Only cells that some fall of the dice changes count."""
        results: dict[str, tuple[list[Ruling], Tracker]] = {}
        # The first pass reaches every total of like dice in few tries; the second, every order of faces.
        for totals_only in (True, False):
            known, tried = len(results), 0
            for rulings, result in islice(self._outcomes(totals_only=totals_only), MAX_OUTCOMES):
                tried += 1
                if result.text not in results:
                    if any(ruling.secret for ruling in rulings) or not result.changed(self._after):
                        return rulings
                    results[result.text] = rulings, result
            if tried == MAX_OUTCOMES and len(results) > known:
                return rulings  # new results were still turning up
            if not self._rolled:
                break
        changes = (change for rulings, _ in results.values() for ruling in rulings for change in ruling.visible)
        cells = {folded(change.address): change for change in changes}.values()

        def wrong_in(result: Tracker) -> list[Change]:
            expected = (replace(change, after=value_in(result, change.address)) for change in cells)
            return [change for change in expected if not has_result(self._after, change)]

        rulings, result = min(results.values(), key=lambda outcome: len(wrong_in(outcome[1])))
        self._wrong = wrong_in(result)
        return rulings

    def complaint(self, ruling: Ruling, *, is_last: bool) -> str | None:
        if ruling.verdict == "rejected":
            return f"That move was not legal. {' '.join(ruling.lines)}"
        if not is_last or not self._wrong:
            return None
        differences = wording.describe_differences(self._wrong, self._after)
        return (
            f"No roll gives those values. With the closest, {differences}"
            if self._rolled
            else f"By the rules, {differences}"
        )

    def _outcomes(self, *, totals_only: bool) -> Iterator[tuple[list[Ruling], Tracker]]:
        faces: list[int] = []
        while True:
            dice: list[Die] = []
            with suppress(_RolledAgain):
                yield self._play(faces, dice)
            faces = (faces + [1] * len(dice))[: len(dice)]
            while faces and not _can_rise(faces, dice, totals_only):
                faces.pop()
            if not faces:
                return
            faces[-1] += 1

    def _play(self, faces: list[int], dice: list[Die]) -> tuple[list[Ruling], Tracker]:
        """The moves in order, with these faces and then ones. `dice` gains each die rolled."""

        def roll(die: Die) -> int:
            if die.again:
                raise _RolledAgain
            self._rolled = True
            dice.append(die)
            return faces[len(dice) - 1] if len(dice) <= len(faces) else 1

        state, rulings = self._state, []
        for move in self._moves:
            ruling = try_out(Posted(move), self._poll, roll, on=state)
            rulings.append(ruling)
            if ruling.verdict != "accepted":
                break
            tracker = state.tracker.edit(tracker_edits(ruling.changes))
            state = replace(state, tracker=tracker, hidden=_Pending(state, ruling.changes))
        return rulings, state.tracker


def _can_rise(faces: list[int], dice: list[Die], totals_only: bool) -> bool:
    """Whether the last face may go up. For totals, only once a like die before it is at its highest."""
    last = len(faces) - 1
    die = dice[last]
    follows_like = last > 0 and not die.options and (dice[last - 1].sides, dice[last - 1].options) == (die.sides, ())
    return faces[last] < die.sides and not (totals_only and follows_like and faces[last - 1] < die.sides)
