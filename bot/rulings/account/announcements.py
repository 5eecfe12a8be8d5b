"""Whether a move that is announced has been made by hand already."""

from dataclasses import dataclass, replace
from datetime import datetime
from functools import cache
from typing import Literal

from bot.engine.dice import high_dice, low_dice
from bot.engine.ruling import Ruling, folded
from bot.game.cells import has_result, shows
from bot.ledger.entry import Entry
from bot.polling.poll import Poll
from bot.rulings.account.ownership import (
    WINDOW,
    Edited,
    cells_of,
    is_whole_moves,
    moves_behind,
    owners_of,
    recent_edits,
)
from bot.rulings.apply import advise, apply_hidden, conclude, dispute
from bot.rulings.decide import Cause, Posted, Undo, try_out
from bot.rulings.happenings import note_announced
from bot.rulings.restored import is_passed_save
from parsers.names import fold
from parsers.tracker import Address, Tracker


@dataclass(frozen=True)
class _Match:
    """`extent` is how much of the move the edit has. With "maybe", it has changed each cell that dice would."""

    extent: Literal["whole", "part", "maybe"]
    edit: Edited
    ruling: Ruling
    found_as: Entry | None = None  # if the move was found when the edit was made
    begun_in: int | None = None  # the revision before, if it took two edits


def settle_by_hand_edit(poll: Poll, entry: Entry, cause: Cause, made: datetime) -> Ruling | None:
    """If an edit answers for the move, give its ruling. One that is an acceptance has been acted on.

    One that was held or late looks back from when it was `made`, since its author may have done it by hand meanwhile.
    """
    editors = (fold(edit.player) for edit in poll.ledger.edits(made - WINDOW))
    if not entry.queue and fold(entry.who) not in editors:  # then no edit need be parsed
        return None
    best, newer = None, None
    stays_held = cache(lambda: poll.ledger.entry(entry.ref) is not None and try_out(cause, poll).verdict == "held")
    for edit, overtaken in recent_edits(poll, made - WINDOW, made):
        is_overruled = edit.revision == entry.revision  # the Emperor has said that this edit was not the move
        if is_overruled or not (edit.is_by(entry) or entry.queue) or is_passed_save(poll, edit.revision):
            continue
        if undone := _undone_since(poll, entry, edit, overtaken):
            return Ruling("rejected", [f"It was made by hand, as {undone.ref}, and that has been undone."])
        if edit.time < poll.now and stays_held():
            break  # the rest are looked at when it is released: a search of each at every retry would be slow
        if edit.time > made and edit.is_by(entry):
            _free_if_mistaken(poll, entry, cause, edit)
        match = _found_already(poll, entry, edit, overtaken) or _match(poll, entry, cause, edit, overtaken)
        if match and match.extent == "part" and newer:
            match = _finished_by(poll, entry, cause, edit, newer) or match
        if match and match.extent == "whole":
            return _settle(poll, entry, match)
        best, newer = best or match, None if overtaken else edit
    return _settle(poll, entry, best) if best else None


def _undone_since(poll: Poll, entry: Entry, edit: Edited, overtaken: set[Address]) -> Entry | None:
    """The move in the edit, if it was undone between the writing of a late announcement and now."""
    written = entry.item.written if entry.item else None
    if written is None or overtaken or entry.waived or not edit.is_by(entry):
        return None
    for found in poll.ledger.entries_in(edit.revision):
        if (found.kind, found.stage, found.signature) == ("hand", "undone", entry.signature):
            undo = poll.ledger.entry(poll.ledger.ref_for(found.undo_key))
            return found if undo and undo.time > written else None
    return None


def _finished_by(poll: Poll, entry: Entry, cause: Cause, edit: Edited, newer: Edited) -> _Match | None:
    """A move may be made in two edits running, if neither is anything else."""
    is_owned = owners_of(poll, edit.revision) or owners_of(poll, newer.revision)
    if is_owned or edit.after.changed(newer.before) or is_whole_moves(moves_behind(poll, newer)):
        return None
    match = _compare(poll, entry, cause, replace(newer, before=edit.before))
    return replace(match, begun_in=edit.revision) if match and match.extent == "whole" else None


def _found_already(poll: Poll, entry: Entry, edit: Edited, overtaken: set[Address]) -> _Match | None:
    if not edit.is_by(entry) or poll.ledger.entry(entry.ref):
        return None
    for found in poll.ledger.entries_in(edit.revision):
        is_unannounced = (found.kind, found.stage, found.signature) == ("hand", "done", entry.signature)
        if is_unannounced and not overtaken & (cells_of(found.ruling.visible) or edit.cells):
            verdict = poll.ledger.edit_verdict(edit.revision)
            is_wrong = verdict and verdict.verdict == "unexplained" and not shows(edit.after, found.ruling.visible)
            return _Match("part" if is_wrong else "whole", edit, found.ruling, found)
    return None


def _match(poll: Poll, entry: Entry, cause: Cause, edit: Edited, overtaken: set[Address]) -> _Match | None:
    """Compare the move with what is left of the edit. Unless that is exactly it, ask which moves the edit was."""
    owners = owners_of(poll, edit.revision)
    rest = edit.without(owners)
    if not edit.cells - overtaken or not rest.cells:
        return None
    match = _compare(poll, entry, cause, rest)
    if not _is_exactly(match, rest) and (match or edit.is_by(entry)):
        explanation = moves_behind(poll, edit, entry.title if edit.is_by(entry) else "")
        if is_whole_moves(explanation):
            found = [each.ruling for each in explanation.moves if each.move.signature == entry.signature]
            unclaimed = found[sum(owner.signature == entry.signature for owner in owners) :]
            if not unclaimed or not edit.is_by(entry):
                return None
            if unclaimed[0].verdict == "accepted" and not unclaimed[0].secret:
                is_sure = poll.config.upkeep.explain_edits or not unclaimed[0].rolls
                match = _Match("whole" if is_sure else "maybe", edit, unclaimed[0])
    return None if match is None or overtaken & cells_of(match.ruling.visible) else match


def _is_exactly(match: _Match | None, edit: Edited) -> bool:
    return match is not None and match.extent == "whole" and cells_of(match.ruling.visible) == edit.cells


def _free_if_mistaken(poll: Poll, entry: Entry, cause: Cause, edit: Edited) -> None:
    """While a move was held, an edit that made it may have been taken for other moves that come to the same."""
    owners = owners_of(poll, edit.revision)
    guesses = [each for each in owners if (each.kind, each.stage) == ("hand", "done")]
    if not guesses or guesses != owners or any(each.signature == entry.signature for each in guesses):
        return
    if not _is_exactly(_compare(poll, entry, cause, edit), edit):
        return
    for owner in reversed(owners):
        owner.disown()
        apply_hidden(poll, try_out(Undo(owner), poll))
        poll.record(owner)


def _compare(poll: Poll, entry: Entry, cause: Cause, edit: Edited) -> _Match | None:
    """Try the move on the tracker as the edit found it, and then with all that has happened since."""
    if isinstance(cause, Posted) and poll.rulebook.rules.has_automatic:
        alone = _compare_on(poll, entry, replace(cause, alone=True), edit, edit.before)
        if alone and alone.extent == "whole":
            return alone  # what it sets off followed from the edit
    then = _compare_on(poll, entry, cause, edit, edit.before)
    if then and then.extent == "whole":
        return then
    # What is still to be written is worked out from the other cells as they are now.
    now = edit.taken_out_of(poll.tracker.current)
    return _compare_on(poll, entry, cause, edit, now) if now.changed(edit.before) else then


def _compare_on(poll: Poll, entry: Entry, cause: Cause, edit: Edited, tracker: Tracker) -> _Match | None:
    state, cells = replace(poll.state(), tracker=tracker), edit.cells
    for dice in (low_dice, high_dice):
        ruling = try_out(cause, poll, dice, on=state)
        changes = ruling.visible
        if ruling.verdict != "accepted" or not (edit.is_by(entry) or ruling.ends_event):
            return None
        if any(roll.die.secret or not ruling.reported for roll in ruling.rolls):
            if changes and cells_of(changes) <= cells:
                return _Match("maybe", edit, ruling)
            continue
        made = [change for change in changes if folded(change.address) in cells and has_result(edit.after, change)]
        return _Match("whole" if made == changes else "part", edit, ruling) if made else None
    return None


def _settle(poll: Poll, entry: Entry, match: _Match) -> Ruling:
    edit = match.edit
    if match.extent == "maybe":
        entry.await_emperor(edit.revision)
        doubt = f"{edit.player} has just edited every cell that this changes, so it may have been done by hand."
        return Ruling("held", [doubt, "Nothing was rolled: what the edit shows is not the bot's roll."])
    if match.found_as:
        entry.take_over(match.found_as)
    elif match.ruling.reported:
        entry.ruling = match.ruling
    else:
        entry.take_hand_made(match.ruling)
    if entry.ruling.verdict != "accepted":
        return entry.ruling
    entry.claim(edit.revision)
    head, _ = poll.tracker.at_head([])
    if match.extent == "whole":
        conclude(poll, entry, edit.revision, by_hand=True)
        _clear_flags(poll, entry, match)
        if not match.found_as:
            note_announced(poll, entry)
    elif poll.config.game.mode == "advise":
        advise(poll, entry, head)
    else:
        dispute(poll, entry, head)
    return entry.ruling


def _clear_flags(poll: Poll, entry: Entry, match: _Match) -> None:
    """An edit that the search could not explain, such as a Fight's ending, is explained by its announcement."""
    for revision in filter(None, (match.begun_in, match.edit.revision)):
        verdict = poll.ledger.edit_verdict(revision)
        if verdict and verdict.verdict == "unexplained" and _is_exactly(match, match.edit):
            poll.ledger.put_edit_verdict(replace(verdict, verdict="legal", moves=(entry.title,), reason=""))
