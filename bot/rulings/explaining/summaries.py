"""Moves that an edit's summary names."""

import html
import re
from collections.abc import Sequence
from dataclasses import replace

from bot.engine.moves import Move, moves_in
from bot.engine.state import Message, State
from bot.game.view import GameView
from bot.rulings.explaining.amounts import Shift, cells_in
from bot.rulings.explaining.edit import Difference, Edit
from bot.rulings.explaining.explanation import Explained, Explanation
from bot.rulings.explaining.fitting import Attempt, Fitter
from bot.rulings.explaining.pending import without_secrets
from bot.rulings.explaining.trials import Choice, TooLong, Trials
from bot.rulings.explaining.wording import (
    describe_dice,
    describe_miss,
    describe_refusal,
    joined,
    without_guessed_secrets,
)

_PATIENCE = 1000  # attempts
# The wiki's own summaries quote other people's words.
_NOT_A_MOVE = re.compile(r"(?i)\s*(?:undo|undid|revert|rv\b|created page|replaced content|restored?\b)")


def named_moves(state: State, edit: Edit) -> list[Move]:
    """One that is a post is ruled on there; and a summary is a note, so one that is malformed is no move."""
    summary = re.sub(r"/\*.*?\*/", "", edit.summary)
    if not summary.strip() or _NOT_A_MOVE.match(summary):
        return []
    message = Message(edit.player, edit.player, state.now, html.escape(summary), in_hiatus=edit.in_hiatus)
    named = moves_in(without_secrets(state), message, in_summary=True)
    return [move for move in named if not move.action.starts and not move.found.problem]


def check_named(view: GameView, state: State, edit: Edit, moves: Sequence[Move]) -> Explanation:
    """Whether these very moves give the edit. It may have done more: only the cells that they can change count."""
    if any(state.rules.doubts(move.action) for move in moves):
        return Explanation("unchecked", reason="The rule of a move that it names has changed.")
    difference = Difference(state.tracker, edit.after)
    explanation = _checked(Trials(view, state, edit, difference), moves)
    if explanation.verdict == "unexplained" and state.rules.triggers:
        alone = _checked(Trials(view, state, edit, difference, alone=True), moves)
        return alone if alone.verdict == "legal" else explanation
    return explanation


def _checked(trials: Trials, moves: Sequence[Move]) -> Explanation:
    try:
        attempt = _closest(trials, [Choice(move.action, move.found.values, named=move) for move in moves])
    except TooLong:
        return Explanation("unchecked", reason="Its dice can fall in too many ways.")
    found: list[Explained] = []
    for trial in attempt.steps:
        ruling = without_guessed_secrets(trials.judge(trial))
        if ruling.verdict == "held":
            return Explanation("unchecked", tuple(found), describe_refusal(ruling))
        found.append(Explained(trial.move, ruling, is_certain=ruling.verdict == "accepted"))
        if ruling.verdict == "rejected":
            return Explanation("illegal", tuple(found), f"That move was not legal. {describe_refusal(ruling)}")
    if attempt.fits or any(trial.ruling.secret for trial in attempt.steps):
        return Explanation("legal", tuple(found))
    rolled = any(trial.dice for trial in attempt.steps)
    opening = "No roll gives those values. With the closest," if rolled else "By the rules,"
    dice = [describe_dice(trials, trial, attempt.miss) for trial in attempt.steps]
    reason = joined([opening, describe_miss(trials, attempt.steps, attempt.miss), *dice])
    return Explanation("unexplained", tuple(found), reason)


def _closest(trials: Trials, choices: Sequence[Choice]) -> Attempt:
    fitter = Fitter(trials, choices, trials.difference.shift, trials.start, legal=True)
    if (attempt := fitter.closest(_PATIENCE)).fits:
        return attempt
    written = {cell for trial in trials.history for cell in cells_in(trial.shift)}
    wanted: Shift = {amount: by for amount, by in fitter.wanted.items() if amount.cell in written}
    return replace(fitter, wanted=wanted).closest(_PATIENCE)
