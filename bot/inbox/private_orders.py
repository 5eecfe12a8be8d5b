"""Putting private orders on the timeline."""

import html
from datetime import datetime

from bot.ledger.facts import Fact
from bot.ledger.order_box import BoxedOrder, OrderBox
from bot.ledger.reader import LedgerReader
from bot.ledger.records import Item
from bot.polling.poll import Poll
from parsers.blog.messages import Author

_LAST_TAKEN = Fact("last private order", int)  # its number


def untaken_orders(ledger: LedgerReader) -> list[BoxedOrder]:
    return OrderBox(ledger.path).after(ledger.get(_LAST_TAKEN) or 0) if ledger.path else []


def collect_orders(poll: Poll, wiki_time: datetime) -> None:
    """Each counts from when it was given. However wrong the bot's clock, that is between the last poll and this."""
    for order in untaken_orders(poll.ledger):
        queue_order(poll, order.key, order.player, order.words, min(order.time, wiki_time).replace(microsecond=0))
        poll.facts.put(_LAST_TAKEN, order.number)


def queue_order(poll: Poll, key: str, player: str, words: str, at: datetime) -> None:
    due = max(at, poll.now)
    text = html.escape(words).replace("\n", "<br>")
    place = len(poll.ledger.pending_items(""))
    poll.ledger.put_item(Item(key, "order", "", Author(None, player), due, text), due, due, place)
