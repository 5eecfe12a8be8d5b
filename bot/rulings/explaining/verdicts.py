"""The verdict on an edit, which is the same in play and in an audit."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import replace

from bot.engine.ruling import cell_name
from bot.engine.state import State
from bot.game.view import GameView
from bot.reports.wording import quoted
from bot.rulings.explaining.amounts import Shift, cells_in, less
from bot.rulings.explaining.edit import Difference, Edit
from bot.rulings.explaining.explanation import Explained, Explanation
from bot.rulings.explaining.fitting import Attempt
from bot.rulings.explaining.habits import Habits
from bot.rulings.explaining.reach import Reach
from bot.rulings.explaining.search import Search
from bot.rulings.explaining.summaries import named_moves
from bot.rulings.explaining.trials import TooLong, Trial, Trials
from bot.rulings.explaining.wording import (
    describe_dice,
    describe_illegal,
    describe_miss,
    describe_refusal,
    joined,
    spoken,
    without_guessed_secrets,
)
from parsers.names import fold
from parsers.tracker import Address

MAX_CELLS = 2000  # changed by one edit
_MAX_NEAR = 6  # moves that are looked at closely, for the nearest
_PREFERRED = ("legal", "illegal", "unexplained", "unchecked")
_CORRECTION = "It is the Emperor's or an admin's correction."
_TOO_LONG = "The search for its moves went past its limit."


def explain_edit(view: GameView, state: State, edit: Edit, habits: Habits | None = None) -> Explanation:
    """`state` has the tracker before the edit. Sharing `habits` makes a run of edits under the same rules quicker."""
    difference = Difference(state.tracker, edit.after)
    if not difference.shift:
        is_broken = state.tracker.problems or edit.after.problems
        return _unchecked("It changes no cell that can be read." if is_broken else "It changes only the layout.")
    if edit.is_revert:
        return _unchecked("It puts back an earlier revision.")
    if len(difference.cells) > MAX_CELLS:
        return _unchecked(_TOO_LONG)
    named = named_moves(state, edit)
    try:
        search = Search(Trials(view, state, edit, difference), named)
        explanation = _verdict(search, habits or Habits())
        if explanation.verdict != "legal" and state.rules.has_automatic:
            # The editor may have left out what the rules that run by themselves add to a move.
            alone = Search(Trials(view, state, edit, difference, alone=True), named, cells_in(search.wanted))
            explanation = min(explanation, _verdict(alone, Habits()), key=lambda each: _PREFERRED.index(each.verdict))
    except TooLong:
        return _unchecked(_CORRECTION if edit.by_admin else _TOO_LONG)
    return replace(explanation, cells_read=_cells_read(search.trials)) if explanation.is_flagged else explanation


def _cells_read(trials: Trials) -> frozenset[Address]:
    """By the editor's moves, but for those that change none of the edit's cells, or a row that it leaves alone."""
    own, edited = [trial for trial in trials.history if not trial.choice.by], trials.difference.cells.keys()
    rows = {"", fold(trials.edit.player), *(cell.row for cell in edited)}
    shifts = [(trial.choice, cells_in(trial.shift)) for trial in own if trial.shift]
    near = {choice for choice, cells in shifts if cells & edited and all(cell.row in rows for cell in cells)}
    left_out = {choice for choice, _ in shifts} - near
    return frozenset(cell for trial in own if trial.choice not in left_out for cell in trial.cells_read)


def _verdict(search: Search, habits: Habits) -> Explanation:
    trials = search.trials
    if found := search.legal(habits):
        explanation = _judged(trials, *found)
        if explanation.verdict == "legal" or not trials.edit.by_admin:
            return explanation
    if excuse := _excuse(search):
        return _unchecked(excuse)
    steps = search.illegal()
    if found := search.in_stages(steps):
        return _judged(trials, *found)
    return _judged(trials, steps, Counter()) if steps else _without_moves(search)


def _unchecked(reason: str) -> Explanation:
    return Explanation("unchecked", reason=reason)


def _excuse(search: Search) -> str | None:
    """Why an edit that no legal moves give is not held against its editor."""
    if search.trials.edit.by_admin:
        return _CORRECTION
    if not search.wanted:
        return "No rule writes the cells that it changes."
    if search.trials.difference.shift in search.trials.scheduled():
        return "It carries out a rule that runs on a schedule."
    if search.trials.difference.reshapes:
        return "It changes the shape of a table."
    if any(_may_hide_in(reach, search) for reach in search.reaches):
        return "It may be a move that depends on a secret."
    return None


def _may_hide_in(reach: Reach, search: Search) -> bool:
    """A move that reads a secret may do anything, unless it is barred or the edit lacks what it always does."""
    if not reach.needs_secret or not reach.may_begin:
        return False
    always = [cells_in(trial.shift) for trial in reach.samples if trial.went_through]
    return set.intersection(*always or [set()]) <= cells_in(search.trials.difference.shift)


def _judged(trials: Trials, steps: Sequence[Trial], agreed: Counter[str]) -> Explanation:
    """The verdict on moves that give the edit."""
    rulings = [without_guessed_secrets(trials.judge(trial)) for trial in steps]
    moves = [spoken(trial) for trial in steps]
    refused = [(move, ruling) for move, ruling in zip(moves, rulings, strict=True) if ruling.verdict != "accepted"]
    found = []
    for move, ruling in zip(moves, rulings, strict=True):
        found.append(Explained(move, ruling, is_certain=not refused and agreed[move.signature] > 0))
        agreed[move.signature] -= 1
    if not refused:
        return Explanation("legal", tuple(found))
    if any(trials.start.state.rules.doubts(move.action) for move, _ in refused):
        return _unchecked("The rule that it seems to break has changed.")
    if any(trial.choice.has_list and not trial.is_legal for trial in steps):
        return _unchecked("It may be a move with a list that the cells do not show.")
    return Explanation("illegal", tuple(found), describe_illegal(found))


def _without_moves(search: Search) -> Explanation:
    """No moves give the edit, unless it is one that its editor could not pay for."""
    trials, wanted = search.trials, cells_in(search.wanted)

    def mismatch(reach: Reach) -> tuple[int, int]:
        """In which cells it changes, and then in their amounts."""
        misses = [len(less(search.wanted, trial.shift)) for trial in reach.samples]
        return min(len(cells_in(trial.shift) ^ wanted) for trial in reach.samples), min(misses)

    near = sorted((reach for reach in search.reaches if reach.writes & wanted), key=mismatch)[:_MAX_NEAR]
    attempts = [search.closest(reach.choice, trials.start) for reach in near]
    for reach, attempt in zip(near, attempts, strict=True):
        if (attempt.failures or reach.choice.open_slots) and (overdrawn := _overdrawn(search, reach)):
            return overdrawn
    return Explanation("unexplained", reason=f"No moves give this edit. {_nearest(search, near, attempts)}")


def _nearest(search: Search, near: Sequence[Reach], attempts: Sequence[Attempt]) -> str:
    """Sentences on the move that comes closest. One that changes nothing in the edit's direction is no help."""
    trials = search.trials
    # The closest attempt may be one that does nothing, such as selling 0.
    firsts = (trial for reach in near for trial in reach.samples if trial.start is trials.start and trial.went_through)
    attempts = [*attempts, *(Attempt((each.unknowns,), [each], 0, less(search.wanted, each.shift)) for each in firsts)]
    if made := [each for each in attempts if not each.failures and _goes_toward(each.steps[0].shift, search.wanted)]:
        best = min(made, key=lambda each: (len(cells_in(each.miss)), each.steps[0].faults, each.distance))
        (trial,) = best.steps
        phrase, miss = quoted(spoken(trial).found.text), describe_miss(trials, [trial], best.miss)
        return joined([f"The nearest is {phrase}, by which {miss}", describe_dice(trials, trial, best.miss)])
    for reach in near:
        if any(_goes_toward(trial.shift, search.wanted) for trial in reach.samples):
            first = reach.samples[0]
            return joined(
                [f"The nearest is {quoted(spoken(first).found.text)}.", describe_refusal(trials.judge(first))]
            )
    cell = cell_name(trials.difference.cells[min(cells_in(search.wanted))])
    return f"No move of {trials.edit.player}'s changes {cell}{' in that way' if near else ''}."


def _goes_toward(shift: Shift, wanted: Shift) -> bool:
    """Whether a move raises or lowers something as the edit does, or puts some thing where the edit puts another."""
    ways = {(amount.cell, bool(amount.thing), by > 0) for amount, by in wanted.items()}
    return any((amount.cell, bool(amount.thing), by > 0) in ways for amount, by in shift.items())


def _overdrawn(search: Search, reach: Reach) -> Explanation | None:
    """If the edit is that move, with what could not be paid either owed or left out."""
    trials = search.trials
    afforded = search.closest(reach.choice, search.surveyor.plenty)
    (trial,) = afforded.steps
    unpaid = (
        by > 0 > trial.shift.get(amount, 0) and not trials.difference.left_of(amount)
        for amount, by in afforded.miss.items()
    )
    if afforded.failures or not all(unpaid) or (refusal := trials.judge(trial, trials.start)).verdict != "rejected":
        return None
    found = (Explained(spoken(trial), refusal),)
    return Explanation("illegal", found, describe_illegal(found))
