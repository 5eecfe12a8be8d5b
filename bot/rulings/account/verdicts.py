"""Refereeing moves that are made only by editing the tracker. No edit is ever rewritten."""

from dataclasses import replace

from bot.ledger.entry import Entry
from bot.ledger.hand_edit import EditVerdict
from bot.polling.poll import Poll
from bot.reports import wording
from bot.reports.flagged_edits import describe_flag
from bot.rulings.account.ownership import Edited, is_revert, owners_of, state_before
from bot.rulings.apply import apply_hidden, conclude
from bot.rulings.explaining import Edit, Explained, Explanation, check_named, explain_edit, named_moves
from bot.sites.protocols import Revision


def judge_edit(poll: Poll, revision: Revision, edit: Edited) -> EditVerdict | None:
    """Rule on the part of an edit that no ruling owns. With `explain_edits` off, most edits get no verdict."""
    if poll.retired or poll.tracker.ref_in(revision):  # a forgotten save is no player's move
        return None
    announced = owners_of(poll, revision.id)
    asked = Edit(
        edit.player,
        revision.summary,
        edit.after,
        by_admin=poll.accounts.has_power(edit.player),
        is_revert=is_revert(poll, revision),
        in_hiatus=poll.in_hiatus(poll.now),
        is_latest=not poll.tracker.page.ahead,
    )
    if (explanation := _explain(poll, edit, asked, announced)) is None:
        return None
    if _is_in_dispute(poll, edit, explanation):
        explanation = Explanation("unchecked", reason="It makes a move that was announced too, and is held.")
    phrases = [entry.title for entry in announced if entry.kind == "move"]
    name = "legal" if phrases and explanation.verdict == "unchecked" else explanation.verdict
    phrases += explanation.phrases
    verdict = EditVerdict(revision.id, poll.now, edit.player, name, tuple(phrases), explanation.reason)
    poll.ledger.put_edit_verdict(verdict)
    entries = [
        _record(poll, edit, found, index)
        for index, found in enumerate(explanation.moves)
        if found.is_certain or found.ruling.verdict == "rejected"
    ]
    _tell(poll, verdict, entries)
    return verdict


def mark_illegal(poll: Poll, revision: int, reason: str) -> None:
    """An edit that has been judged turns out to break a standing ban."""
    if verdict := poll.ledger.edit_verdict(revision):
        poll.ledger.put_edit_verdict(replace(verdict, verdict="illegal", reason=reason))


def _explain(poll: Poll, edit: Edited, asked: Edit, announced: list[Entry]) -> Explanation | None:
    state = state_before(poll, edit)
    if poll.config.upkeep.explain_edits:
        return explain_edit(poll, state, asked)
    moves = named_moves(state, asked) if edit.cells else []
    for entry in announced:
        if same := next((move for move in moves if move.signature == entry.signature), None):
            moves.remove(same)
    if moves:
        return check_named(poll, state, asked, moves)
    if not (state.rules.triggers and edit.cells):
        return None
    # Only the move can tell whether the edit has a rule's result already, which must then not be added again.
    explanation = explain_edit(poll, state, asked)
    if len(explanation.moves) != 1 or not explanation.certain:
        return None  # several moves can be made to fit almost any edit, and so can dice
    ruling = explanation.moves[0].ruling
    return explanation if ruling.set_off and not ruling.rolls else None


def _is_in_dispute(poll: Poll, edit: Edited, explanation: Explanation) -> bool:
    """Whether the edit is its author's own try at a move that the bot has accepted, but could not write."""
    signatures = {found.move.signature for found in explanation.moves}
    return any(edit.is_by(entry) and entry.signature in signatures for entry in poll.ledger.entries("disputed"))


def _record(poll: Poll, edit: Edited, found: Explained, index: int) -> Entry:
    """Give a move its reference, and count its limits. One that was announced and is held has a reference already."""
    signature = found.move.signature
    held = next((each for each in poll.held_entries if edit.is_by(each) and each.signature == signature), None)
    if held and found.is_certain:
        held.take_hand_made(found.ruling)
        conclude(poll, held, edit.revision, by_hand=True)
        return held
    key = f"edit|{edit.revision}#{index}"
    entry = Entry(poll.ledger.ref_for(key), key, "hand", poll.now, found.phrase, edit.player, signature=signature)
    entry.take_hand_made(found.ruling)
    entry.conclude(edit.revision, by_hand=True)
    entry.mark_announced()
    poll.record(entry)
    if found.is_certain:
        apply_hidden(poll, found.ruling)
    return entry


def _tell(poll: Poll, verdict: EditVerdict, entries: list[Entry]) -> None:
    """A flagged edit is on the status page. It draws a notice too if it was taken for some move."""
    if verdict.verdict not in ("illegal", "unexplained") or not entries:
        return
    entry = next((entry for entry in entries if entry.verdict == "rejected"), entries[-1])
    if poll.config.upkeep.explain_edits:
        finding = describe_flag(verdict)
    else:
        finding = f"{verdict.player} edited the tracker saying {wording.quoted(entry.title)}. {verdict.reason}"
        poll.report(finding, verdict.revision)
    link = poll.services.wiki.diff_url(verdict.revision)
    for post in poll.standing_posts[:1]:
        poll.notify(entry.ref, post, f"{finding} The edit is left as it is: {link}", by=verdict.player)
