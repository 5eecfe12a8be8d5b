"""Whether a move was carried out by hand just before it was made."""

from collections.abc import Callable
from dataclasses import replace
from datetime import datetime, timedelta

from bot.cycle.board import has_result, shows
from bot.cycle.context import Cycle
from bot.cycle.writing import advise, conclude, dispute
from bot.engine.dice import Dice, high_dice, low_dice
from bot.engine.ruling import Ruling, folded
from bot.engine.state import State
from bot.ledger.records import Entry, HandEdit
from parsers.names import fold

WINDOW = timedelta(minutes=15)
Judge = Callable[[State, Dice], Ruling]


def settle_by_earlier_edit(cycle: Cycle, entry: Entry, judge: Judge, made: datetime) -> Ruling | None:
    """Deal with a move that a recent hand edit answers for, giving its ruling; else None.

    A move that was held looks back from when it was `made`, since its author may have done it by hand meanwhile.
    """
    for edit in cycle.ledger.edits(made - WINDOW):
        is_authors = fold(edit.player) == fold(entry.who)
        if not is_authors and not entry.queue:
            continue
        if answered := cycle.ledger.entries_in(edit.revision):
            if is_authors and (ruling := _announces_checked_edit(cycle, entry, edit, answered)):
                return ruling
        elif ruling := _try_before(cycle, entry, judge, edit, is_authors):
            return ruling
    return None


def _announces_checked_edit(cycle: Cycle, entry: Entry, edit: HandEdit, answered: list[Entry]) -> Ruling | None:
    """The edit's summary named this very move, so it has been judged and counted already."""
    same = [other for other in answered if other.signature == entry.signature]
    checked = [other for other in same if other.kind == "hand" and other.ruling.verdict == "accepted"]
    announced = sum(other.kind == "move" for other in same)
    if announced >= len(checked):
        return None
    ruling = checked[announced].ruling
    entry.ruling = replace(ruling, changes=ruling.visible, rolls=[])
    _settle(cycle, entry, edit)
    return entry.ruling


def _try_before(cycle: Cycle, entry: Entry, judge: Judge, edit: HandEdit, is_authors: bool) -> Ruling | None:
    before, after = cycle.board.tracker(edit.before), cycle.board.tracker(edit.after)
    state = replace(cycle.state(), tracker=before)
    for dice in (low_dice, high_dice):
        ruling = judge(state, dice)
        changes = ruling.visible
        if ruling.verdict != "accepted" or not (is_authors or ruling.ends_event):
            return None
        if not any(roll.die.secret or not ruling.reported for roll in ruling.rolls):
            if not any(has_result(after, change) for change in changes):
                return None
            entry.ruling = ruling
            _settle(cycle, entry, edit)
            return ruling
        changed = set(map(folded, before.changed(after)))
        if changes and all(folded(change.address) in changed for change in changes):
            entry.retry, entry.revision = False, edit.revision
            return Ruling(
                "held",
                [
                    f"{edit.player} has just edited every cell that this changes, so it may have been done by hand.",
                    "Nothing was rolled.",
                ],
            )
    return None


def _settle(cycle: Cycle, entry: Entry, edit: HandEdit) -> None:
    after = cycle.board.tracker(edit.after)
    entry.revision = edit.revision  # an edit answers for one move only
    if shows(after, entry.ruling.visible):
        conclude(cycle, entry, edit.revision, by_hand=True)
    elif cycle.config.game.mode == "advise":
        advise(cycle, entry, after)
    else:
        dispute(cycle, entry, after)
