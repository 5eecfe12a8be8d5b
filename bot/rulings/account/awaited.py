"""What an edit means for the rulings that were left for someone to write: advice, and writes in dispute."""

from datetime import timedelta

from bot.engine.ruling import folded
from bot.game.cells import has_result, has_value, shows
from bot.ledger.entry import Entry
from bot.polling.poll import Poll
from bot.rulings.account.ownership import Edited, carries_out, cells_of, is_whole_moves, moves_behind, owners_of
from bot.rulings.apply import conclude, lapse
from bot.rulings.restored import is_passed_save

ADVICE_LASTS = timedelta(days=2)  # after which the next edit that leaves it undone drops it


def settle_awaited(poll: Poll, edit: Edited) -> Edited:
    """Finish with each ruling that the edit carries out or overtakes. The result is what is left of the edit."""
    rest = edit
    for entry in poll.ledger.entries("disputed", "advised"):
        if entry.stage == "advised":
            rest = _follow_advice(poll, entry, edit, rest)
        elif entry.kind == "deadline" and is_passed_save(poll, edit.revision):
            continue
        elif carries_out(poll, entry, rest) or _is_one_of_several(poll, entry, rest):
            conclude(poll, entry, edit.revision, by_hand=True)
            rest = rest.without([entry])
    return rest


def settle_undos(poll: Poll, upkeep: Entry) -> None:
    """Finish with a held undo of a coming or going, if the player has now gone or come back anyway."""
    for entry in poll.ledger.entries("disputed"):
        if entry.kind == "undo" and upkeep.revision and shows(poll.tracker.current, entry.ruling.visible):
            conclude(poll, entry, upkeep.revision, by_hand=True)


def _is_one_of_several(poll: Poll, entry: Entry, edit: Edited) -> bool:
    """Whether the edit makes this move and then others, which leave its cells at other values."""
    changes = entry.ruling.visible
    if entry.ruling.rolls or not edit.is_by(entry) or not cells_of(changes) & edit.cells:
        return False
    if not all(has_value(edit.before, change.address, change.before) for change in changes):
        return False
    found = moves_behind(poll, edit, entry.title).moves
    others = [each for each in found if each.move.signature != entry.signature]
    # The move itself may be found illegal, since its limit is used already.
    return len(found) > max(1, len(others)) and all(each.ruling.verdict == "accepted" for each in others)


def _follow_advice(poll: Poll, entry: Entry, edit: Edited, rest: Edited) -> Edited:
    changes = entry.ruling.visible
    touched = [change for change in changes if folded(change.address) in edit.cells]
    if not touched:
        if poll.now - entry.time > ADVICE_LASTS:
            entry.dismiss()
            poll.record(entry)
        return rest
    is_free = cells_of(touched) <= rest.cells
    if is_free and (carries_out(poll, entry, rest) or _is_one_of_several(poll, entry, rest)):
        entry.conclude(edit.revision, by_hand=True)
        poll.record(entry)
        return rest.without([entry])
    is_on_the_way = all(has_result(edit.after, change) for change in touched)
    if is_free and is_on_the_way and not is_whole_moves(moves_behind(poll, rest)):
        return rest.without([entry])
    owned = cells_of(change for owner in owners_of(poll, edit.revision) for change in owner.ruling.visible)
    is_anothers = bool(owned & cells_of(touched))
    lapse(poll, entry, edit.player, edit.revision, None if is_anothers else edit.after)
    return rest
