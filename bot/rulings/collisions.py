"""Whether a move was carried out by hand just before it was made."""

from dataclasses import replace
from datetime import datetime, timedelta

from bot.engine.dice import high_dice, low_dice
from bot.engine.ruling import Ruling, folded
from bot.game.cells import has_result, shows
from bot.ledger.entry import Entry
from bot.ledger.hand_edit import HandEdit
from bot.polling.poll import Poll
from bot.rulings.apply import advise, conclude, dispute
from bot.rulings.decide import Cause, try_out
from parsers.names import fold

WINDOW = timedelta(minutes=15)


def settle_by_earlier_edit(poll: Poll, entry: Entry, cause: Cause, made: datetime) -> Ruling | None:
    """Detect a move that the player already made by hand. If so, settle it and return its ruling.

    A move that was held looks back from when it was `made`, since its author may have done it by hand meanwhile.
    """
    for edit in poll.ledger.edits(made - WINDOW):
        is_authors = fold(edit.player) == fold(entry.who)
        if not is_authors and not entry.queue:
            continue
        if answered := poll.ledger.entries_in(edit.revision):
            if is_authors and (ruling := _announces_checked_edit(poll, entry, edit, answered)):
                return ruling
        elif ruling := _try_before(poll, entry, cause, edit, is_authors):
            return ruling
    return None


def _announces_checked_edit(poll: Poll, entry: Entry, edit: HandEdit, answered: list[Entry]) -> Ruling | None:
    """The edit's summary named this very move, so it has been judged and counted already."""
    same = [other for other in answered if other.signature == entry.signature]
    checked = [other for other in same if other.kind == "hand" and other.ruling.verdict == "accepted"]
    announced = sum(other.kind == "move" for other in same)
    if announced >= len(checked):
        return None
    ruling = checked[announced].ruling
    entry.ruling = replace(ruling, changes=ruling.visible, rolls=[])
    _settle(poll, entry, edit)
    return entry.ruling


def _try_before(poll: Poll, entry: Entry, cause: Cause, edit: HandEdit, is_authors: bool) -> Ruling | None:
    before, after = poll.tracker.parse(edit.before), poll.tracker.parse(edit.after)
    state = replace(poll.state(), tracker=before)
    for dice in (low_dice, high_dice):
        ruling = try_out(cause, poll, dice, on=state)
        changes = ruling.visible
        if ruling.verdict != "accepted" or not (is_authors or ruling.ends_event):
            return None
        if not any(roll.die.secret or not ruling.reported for roll in ruling.rolls):
            if not any(has_result(after, change) for change in changes):
                return None
            entry.ruling = ruling
            _settle(poll, entry, edit)
            return ruling
        changed = set(map(folded, before.changed(after)))
        if changes and all(folded(change.address) in changed for change in changes):
            entry.await_emperor(edit.revision)
            return Ruling(
                "held",
                [
                    f"{edit.player} has just edited every cell that this changes, so it may have been done by hand.",
                    "Nothing was rolled.",
                ],
            )
    return None


def _settle(poll: Poll, entry: Entry, edit: HandEdit) -> None:
    after = poll.tracker.parse(edit.after)
    entry.claim(edit.revision)
    if shows(after, entry.ruling.visible):
        conclude(poll, entry, edit.revision, by_hand=True)
    elif poll.config.game.mode == "advise":
        advise(poll, entry, after)
    else:
        dispute(poll, entry, after)
