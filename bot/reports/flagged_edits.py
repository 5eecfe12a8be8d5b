"""Hand edits that no legal moves explain."""

from bot.engine.state import when
from bot.game.view import WATCH, GameView
from bot.ledger.hand_edit import EditVerdict


def describe_flag(verdict: EditVerdict) -> str:
    fault = "breaks a rule" if verdict.verdict == "illegal" else "is not explained by the rules that the bot knows"
    return f"An edit of the tracker by {verdict.player} {fault}. {verdict.reason}"


def flagged_edits(view: GameView) -> list[tuple[str, int]]:
    """Those of the past week, newest first, each with its revision."""
    verdicts = view.ledger.flagged_edits(view.now - WATCH) if view.config.upkeep.explain_edits else []
    return [(f"{when(each.time)}: {describe_flag(each)}", each.revision) for each in verdicts]
