"""All that the game's page shows, as the template's variables."""

from typing import Any, NamedTuple

from bot.engine.hooks import ask_packs
from bot.game.secrets import private_values, secret_columns
from bot.game.view import GameView
from bot.ledger.hand_edit import EditVerdict
from bot.reports.automatic import automatic_reports
from bot.reports.read_back import rules_read_back
from bot.reports.status import status_of
from bot.web.playground.clock import destinations
from bot.web.playground.examples import examples_for
from bot.web.playground.new_games import needs_players, players_tables
from bot.web.playground.playthrough import Playthrough
from bot.web.playground.private_messages import private_messages
from bot.web.playground.step_names import step_name
from bot.web.playground.threads import shown_threads
from bot.web.playground.visit import Visit
from bot.web.playground.votes import VOTES

_MAX_EDITS = 5  # that are listed with their verdicts


class ShownEdit(NamedTuple):
    name: str
    found: EditVerdict
    expected: str | None  # by the case


def game_page(visit: Visit) -> dict[str, Any]:
    game, view = visit.game, visit.game.view
    return {
        "visit": visit,
        "game": game,
        "typed": visit.drafts.boxes,
        "cast": game.cast,
        "last_step": game.last_step and step_name(game.last_step),
        "pause": _pause(view),
        "needs_players": needs_players(game),
        "players_tables": players_tables(game),
        "threads": shown_threads(game),
        "examples": examples_for(game, visit.actor, visit.thread),
        "votes": VOTES,
        "destinations": destinations(view),
        "automatic": [] if view.retired else automatic_reports(view),
        "tables": game.tables,
        "problems": game.sandbox.tracker.problems + ask_packs(view.state(), lambda pack: pack.checks),
        "hand_edits": _hand_edits(game),
        "house_problems": view.rulebook.house_problems(),
        "house_warnings": view.rulebook.house.page_warnings if view.rulebook.house else [],
        "read_back": rules_read_back(view),
        "takes_orders": any(action.private for action in view.rulebook.rules.actions),
        "private_messages": private_messages(game.sandbox, visit.audience),
        "secret_columns": list(secret_columns(view)),
        "secrets": private_values(view, visit.audience),
    }


def _pause(view: GameView) -> str:
    """Why no move can be made, in the status page's words."""
    if not (view.retired or view.in_hiatus(view.now)):
        return ""
    status = status_of(view)
    notes = {"Retired": status.retired, "Hiatus": status.hiatus}
    return " ".join(f"{name}. {note.text}" for name, note in notes.items() if note)


def _hand_edits(game: Playthrough) -> list[ShownEdit]:
    """The latest that the bot has judged, newest first."""
    sandbox = game.sandbox
    judged = [(sandbox.steps[number - 1], sandbox.edit_verdict(number)) for number in reversed(sandbox.revisions)]
    return [ShownEdit(step_name(step), found, step.verdict) for step, found in judged if found][:_MAX_EDITS]
