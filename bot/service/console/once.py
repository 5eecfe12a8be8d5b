"""Carrying out a form once, however often it is sent."""

from collections.abc import Callable

from bot.errors import Trouble
from bot.game.sign_ins import sign_ins_of
from bot.game.view import GameView
from bot.ledger.sign_ins import FormOutcome


def spend(view: GameView, form: str) -> bool:
    """Return False if the form has been sent before."""
    with sign_ins_of(view) as sign_ins:
        return sign_ins.spend(form)


def carry_out(view: GameView, form: str, work: Callable[[], list[str]]) -> None:
    """Keep what the work says, so that a second click is told the same as the first."""
    if not spend(view, form):
        return
    try:
        outcome = FormOutcome(work() or ["Done."])
    except Trouble as trouble:
        outcome = FormOutcome([str(trouble)], is_refusal=True)
    with sign_ins_of(view) as sign_ins:
        sign_ins.settle(form, outcome)


def outcome_of(view: GameView, form: str) -> FormOutcome | None:
    with sign_ins_of(view) as sign_ins:
        return sign_ins.outcome(form)
