"""The verdict on an edit, which is the same in play and in an audit."""

from collections import Counter
from collections.abc import Sequence

from bot.engine.ruling import cell_name
from bot.engine.state import State
from bot.game.view import GameView
from bot.reports.wording import quoted
from bot.rulings.explaining.amounts import cells_in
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
    describe_miss,
    describe_refusal,
    joined,
    spoken,
    without_guessed_secrets,
)

MAX_CELLS = 2000  # changed by one edit
_MAX_NEAR = 20  # moves that are looked at closely, for the nearest
_PREFERRED = ("legal", "unchecked", "illegal", "unexplained")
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
        if explanation.verdict == "legal" or not any(trial.ruling.set_off for trial in search.trials.history):
            return explanation
        # The editor may have left out what the rules that run by themselves add to a move.
        alone = _verdict(Search(Trials(view, state, edit, difference, alone=True), named, search.wanted), Habits())
        return min(explanation, alone, key=lambda each: _PREFERRED.index(each.verdict))
    except TooLong:
        return _unchecked("It is the Emperor's or an admin's correction." if edit.by_admin else _TOO_LONG)


def _verdict(search: Search, habits: Habits) -> Explanation:
    trials = search.trials
    if found := search.legal(habits):
        explanation = _judged(trials, *found)
        if explanation.verdict == "legal" or not trials.edit.by_admin:
            return explanation
    if excuse := _excuse(search):
        return _unchecked(excuse)
    if steps := search.illegal():
        return _judged(trials, steps, Counter())
    return _nearest(search)


def _unchecked(reason: str) -> Explanation:
    return Explanation("unchecked", reason=reason)


def _excuse(search: Search) -> str | None:
    """Why an edit that no legal moves give is not held against its editor."""
    if search.trials.edit.by_admin:
        return "It is the Emperor's or an admin's correction."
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
    reasons = [f"{quoted(move.found.text)} was not legal. {describe_refusal(ruling)}" for move, ruling in refused]
    return Explanation("illegal", tuple(found), joined(list(dict.fromkeys(reasons))))


def _nearest(search: Search) -> Explanation:
    trials, wanted = search.trials, cells_in(search.wanted)

    def mismatch(reach: Reach) -> int:
        return min(len(cells_in(trial.shift) ^ wanted) for trial in reach.samples)

    near = sorted((reach for reach in search.reaches if reach.writes & wanted), key=mismatch)
    attempts = []
    for reach in [each for each in near if mismatch(each) == mismatch(near[0])][:_MAX_NEAR]:
        attempt = search.closest(reach.choice, trials.start)
        if attempt.failures or reach.choice.open_slots:
            # With enough to spend, it may give the edit.
            afforded = search.closest(reach.choice, search.surveyor.plenty)
            refusal = trials.judge(afforded.steps[0], trials.start)
            if refusal.verdict == "rejected" and _is_overdrawn(trials, afforded):
                move = spoken(afforded.steps[0])
                reason = f"{quoted(move.found.text)} was not legal. {describe_refusal(refusal)}"
                return Explanation("illegal", (Explained(move, refusal),), reason)
        if not attempt.failures and cells_in(attempt.steps[0].shift) & wanted:
            attempts.append(attempt)
    opening = "No moves give this edit."
    if not attempts:
        cell = trials.difference.cells[min(wanted)]
        return Explanation(
            "unexplained", reason=f"{opening} No move of {trials.edit.player}'s changes {cell_name(cell)}."
        )
    best = min(attempts, key=lambda attempt: attempt.distance)
    (trial,) = best.steps
    nearest = f"The nearest is {quoted(spoken(trial).found.text)}, by which {describe_miss(trials, [trial], best.miss)}"
    return Explanation("unexplained", reason=joined([opening, nearest, describe_dice(trials, trial, best.miss)]))


def _is_overdrawn(trials: Trials, afforded: Attempt) -> bool:
    """Whether the edit is that move, with what could not be paid either owed or left out."""
    if afforded.failures:
        return False
    spent = {amount for amount, by in afforded.steps[0].shift.items() if by < 0}
    return all(
        amount in spent and by > 0 and not trials.difference.left_of(amount) for amount, by in afforded.miss.items()
    )
