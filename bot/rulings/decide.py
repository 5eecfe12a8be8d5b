"""The one way to judge anything, for real or as a trial. It changes nothing."""

from dataclasses import dataclass

from bot.engine.chain import with_upkeep
from bot.engine.dice import Dice, NotYet, low_dice
from bot.engine.hooks import after_hand_edit
from bot.engine.judge import judge, judge_happening, judge_timer
from bot.engine.moves import Move
from bot.engine.ruling import Ruling, tracker_edits
from bot.engine.state import State
from bot.engine.timers import Timer
from bot.engine.triggers import Happening
from bot.engine.undo import reverse
from bot.game.view import GameView
from bot.ledger.entry import Entry
from bot.rulings.roster_rows import row_upkeep
from parsers.tracker import Unreadable


@dataclass(frozen=True)
class Posted:
    """A move, in a post, a comment or an edit summary."""

    move: Move
    approved: bool = False  # it is not held for a changed rule
    waived: bool = False  # its failed conditions are set aside
    alone: bool = False  # without the rules that it sets off
    rehearsed: bool = True  # with dummy dice first, which a search with dice of its own can do without


@dataclass(frozen=True)
class TimerDue:
    timer: Timer
    approved: bool = False


@dataclass(frozen=True)
class Happened:
    happening: Happening
    approved: bool = False


@dataclass(frozen=True)
class PageEdited:
    """The tracker has just been edited by hand."""

    labels_set: tuple[str, ...] = ()  # the single values that the Emperor or an admin set


@dataclass(frozen=True)
class RosterChanged:
    player: str
    has_left: bool


@dataclass(frozen=True)
class Undo:
    """The one command whose outcome depends on the state of the game."""

    entry: Entry


Cause = Posted | TimerDue | Happened | PageEdited | RosterChanged | Undo


@dataclass(frozen=True)
class Wait:
    """Nothing can be decided yet, so the timeline stays where it is."""

    reason: str


def decide(cause: Cause, view: GameView, dice: Dice, on: State | None = None) -> Ruling | Wait:
    """Judge on the game as it stands, or `on` another state of it."""
    state = on or view.state()
    try:
        ruling = _ruling_on(cause, view, state, dice)
    except NotYet as reason:
        return Wait(str(reason))
    # An undo that cannot be written yet is disputed when it is applied, which the Emperor can settle.
    must_fit = bool(ruling.visible) and not isinstance(cause, Undo)
    return _unless_unwritable(ruling, state) if must_fit else ruling


def try_out(cause: Cause, view: GameView, dice: Dice = low_dice, on: State | None = None) -> Ruling:
    """`decide` with dummy dice, which never have to wait."""
    ruling = decide(cause, view, dice, on)
    assert isinstance(ruling, Ruling)
    return ruling


def _ruling_on(cause: Cause, view: GameView, state: State, dice: Dice) -> Ruling:
    match cause:
        case Posted(move, approved, waived, alone, rehearsed):
            return judge(move, state, dice, approved=approved, waive=waived, alone=alone, rehearsed=rehearsed)
        case Happened(happening, approved):
            return judge_happening(happening, state, dice, approved=approved)
        case TimerDue(timer, approved):
            return judge_timer(timer, state, dice, approved=approved)
        case PageEdited(labels_set):
            return after_hand_edit(state, labels_set)
        case RosterChanged(player, has_left):
            return row_upkeep(state, view.config.upkeep, player, has_left=has_left)
        case Undo(entry):
            # Values that never reached the tracker are not taken out of it.
            unwritten = [] if entry.stage == "done" else entry.ruling.visible
            changes = [change for change in entry.ruling.changes if change not in unwritten and not change.is_kept_up]
            return with_upkeep(reverse(changes, state), state)


def _unless_unwritable(ruling: Ruling, state: State) -> Ruling:
    """A ruling is held if the tracker has no room for its changes."""
    try:
        state.tracker.edit(tracker_edits(ruling.changes))
    except Unreadable as error:
        return Ruling("held", [str(error)], secret=ruling.secret)
    return ruling
