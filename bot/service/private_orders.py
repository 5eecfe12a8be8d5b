"""Giving a private order, and reading private messages. None of this takes a lock or asks a site."""

from dataclasses import dataclass
from datetime import UTC, datetime
from pathlib import Path

from bot.engine.audience import Audience, only
from bot.errors import Declined
from bot.game.players import is_playing
from bot.game.view import GameView
from bot.ledger.notice import Notice
from bot.ledger.order_box import OrderBox
from bot.service.startup import open_view
from parsers.names import fold

MAX_ORDER = 1000  # characters
MAX_LISTED = 50


@dataclass(frozen=True)
class GivenOrder:
    key: str  # the `cause` of its answers
    time: datetime
    words: str
    answers: list[str]  # none until the timeline has reached it


def give_private(config: Path, player: str, words: str, token: str) -> None:
    """Once this returns, the order survives a kill. Given again with the same `token`, it still counts once."""
    words = words.strip().encode(errors="replace").decode()
    if not words:
        raise Declined("The order is blank.")
    if len(words) > MAX_ORDER:
        raise Declined(f"An order may have {MAX_ORDER:,} characters at most, and this has {len(words):,}.")
    with open_view(config) as view:
        if not is_playing(view, player) and fold(player) != fold(view.config.game.emperor):
            raise Declined(f"{player} is idle, or has no row in the tracker, and so is not a player.")
        if view.retired:
            raise Declined("The dynasty is over, so the bot takes no more orders.")
        assert view.ledger.path
        OrderBox(view.ledger.path).add(view.row_named(player) or player, words, token, datetime.now(UTC))


def orders_of(view: GameView, player: str) -> list[GivenOrder]:
    """A player's latest orders, newest first."""
    found = []
    for order in OrderBox(view.ledger.path).latest_of(player, MAX_LISTED) if view.ledger.path else ():
        answers = view.ledger.notices_about(order.key)
        # The name may have been another's, whose answers went with them when they were renamed.
        if all(only(player).may_see(answer.audience) for answer in answers):
            found.append(GivenOrder(order.key, order.time, order.words, [answer.text for answer in answers]))
    return found


def messages_of(view: GameView, audience: Audience) -> list[Notice]:
    """The latest private messages that an audience may see, newest first."""
    return view.ledger.private_notices(audience, MAX_LISTED)
