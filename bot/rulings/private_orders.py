"""Ruling on private orders."""

from bot.engine.moves import shown_phrases
from bot.ledger.entry import Entry, PrivateOrder
from bot.ledger.records import Item
from bot.polling.poll import Poll
from bot.reports.wording import quoted
from bot.rulings.decide import Wait
from bot.rulings.messages import find_move
from bot.rulings.moves import rule_on_move
from bot.rulings.telling import tell
from parsers.blog.speech import read_speech

_PUBLIC_TITLE = "a change to the tracker"


def hear_order(poll: Poll, item: Item) -> Wait | None:
    """The entry has no post, no `who` and no words of its own, so whatever lists it can give none away."""
    move, player = find_move(poll, item), item.author.name
    if move is None:
        if not item.index:
            tell(poll, player, _no_order(poll, item), item)
        return None
    key = item.move_key
    order = PrivateOrder(player, move.found.text)
    entry = Entry(poll.ledger.ref_for(key), key, "order", poll.now, _PUBLIC_TITLE, item=item, order=order)
    return rule_on_move(poll, entry, move)


def _no_order(poll: Poll, item: Item) -> str:
    phrases = "; ".join(map(quoted, shown_phrases(poll.state(), private=True)))
    if poll.retired:
        advice = "The dynasty is over."
    else:
        advice = f"The private orders are: {phrases}." if phrases else "This game has no private orders."
    return f"Ignored: {quoted(read_speech(item.html).everything)} is not an order, and nothing has changed. {advice}"
