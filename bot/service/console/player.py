"""What is one player's own: the moves that they can make, and their secrets."""

from dataclasses import dataclass
from pathlib import Path

from bot.engine.audience import Audience
from bot.game.secrets import private_values, secret_columns
from bot.game.view import GameView
from bot.ledger.notice import Notice
from bot.service.console.background import Background
from bot.service.console.visitors import Visitor
from bot.service.examples import Example, examples_of
from bot.service.orders import given_commands
from bot.service.private_orders import GivenOrder, messages_of
from bot.service.startup import open_view
from parsers.blog.messages import Post

Moves = list[tuple[Example, Post | None]]  # each with the post to make it on, if there is one
_TRIES = 20  # wordings of one phrase, so that the page stays quick


@dataclass(frozen=True)
class Secrets:
    columns: list[str]
    values: dict[str, dict[str, str]]  # by player and column
    players: list[str]


def moves_of(config: Path, view: GameView, visitor: Visitor, kept: Background[Moves]) -> Moves | None:
    """None until they are worked out for the game as it stands, which takes seconds if it has a hundred rules."""
    latest = [(entry.ref, entry.stage) for entry in view.ledger.recent_entries(1, visitor.audience)]
    revisions = [page.current and page.current.id for page in view.pages.values()]
    commands = len(given_commands(view))
    key = (view.origin, view.now.replace(second=0, microsecond=0), visitor, latest, revisions, commands)

    def work() -> Moves:
        with open_view(config) as own_view:
            return _moves(own_view, visitor.name)

    return kept.value if kept.refresh(key, work) else None


def _moves(view: GameView, player: str) -> Moves:
    examples = examples_of(view, player, next(iter(view.standing_posts), "any"), tries=_TRIES)
    records = {post: view.ledger.thread(post) for post in {example.post for example in examples} if post}
    return [(example, record.post if (record := records.get(example.post or "")) else None) for example in examples]


def why_no_moves(view: GameView) -> str:
    if view.retired:
        return "The dynasty is over, so no move counts."
    return "The game is in Hiatus, so no move counts until that ends." if view.in_hiatus(view.now) else ""


def private_phrases(view: GameView, visitor: Visitor) -> list[str]:
    rules = view.rulebook.rules
    may = {"emperor": visitor.has_power, "anyone": True}
    actions = [action for action in rules.actions if action.private and may.get(action.who, visitor.is_player)]
    return [rules.phrase(action, action.phrase).display for action in actions]


def messages_for(view: GameView, audience: Audience, orders: list[GivenOrder]) -> list[Notice]:
    """Those that are not shown already, as answers to `orders`."""
    answered = {order.key for order in orders}
    return [notice for notice in messages_of(view, audience) if notice.cause not in answered]


def secrets_for(view: GameView, audience: Audience) -> Secrets:
    return Secrets(list(secret_columns(view)), private_values(view, audience), view.state().players())
