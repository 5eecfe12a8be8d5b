"""Private messages: what rules tell players, and the answers to private orders."""

from collections.abc import Callable

from bot.engine.audience import only
from bot.engine.ruling import Ruling
from bot.ledger.entry import Entry
from bot.ledger.records import Item
from bot.polling.poll import Poll
from bot.reports.ruling_view import RulingView, shown_to
from parsers.names import fold

# Under a ruling's own reference, a private message would leave a gap in the numbers of its public notices.
_REF = "private"


def tell(poll: Poll, player: str, text: str, cause: Item | None = None) -> None:
    """Only its own author learns which message was the `cause`."""
    is_authors = cause is not None and fold(cause.author.name) == fold(player)
    poll.notify(_REF, "", text, cause if is_authors else None, audience=only(player))


def deliver(poll: Poll, ruling: Ruling, cause: Item | None) -> None:
    for player, text in ruling.told:
        tell(poll, player, text, cause)


def answer(poll: Poll, entry: Entry, words_for: Callable[[RulingView], str]) -> None:
    """If the ruling is on a private order, tell its player what has come of it."""
    if entry.order:
        player = entry.order.player
        tell(poll, player, words_for(shown_to(only(player), entry, poll)), entry.item)
