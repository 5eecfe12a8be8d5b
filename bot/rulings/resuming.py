"""Going on with a message that has been begun. Since then, the rules or an upgrade may have changed how it reads."""

from dataclasses import replace

from bot.engine.moves import Move, moves_in
from bot.ledger.entry import Entry
from bot.ledger.facts import Fact
from bot.ledger.records import Item
from bot.polling.poll import Poll
from bot.rulings.messages import find_move, message_of

# By key, the messages that were unfinished when the ledger left format 1, with how many moves had been found in each.
_FIRST_COUNTS = Fact("moves counted in format 1", dict[str, int])
_READ_OTHERWISE = (
    "The bot has been upgraded since it began this message, and now finds other moves in the rest of it. "
    "None of those is played: write again any that you still mean."
)


def own_move(poll: Poll, entry: Entry) -> Move | None:
    """The move that was held or rejected, if it still is one. Its reference never passes to the next."""
    if (item := entry.item) is None:
        return None
    if (followers := _promised_followers(poll, item)) is not None:
        return _as_first_counted(poll, item, entry.end, followers)
    move = find_move(poll, item)
    if move is None or move.found.problem or not entry.end:
        return move
    is_later = move.found.start > item.offset and move.found.start >= entry.end
    return None if is_later else move


def move_in_turn(poll: Poll, item: Item) -> Move | None:
    """A message's next move. Words that an earlier release passed over may have been said again since."""
    move = find_move(poll, item)
    if move and item.index and _promised_followers(poll, item) not in (None, move.followers):
        return replace(move, found=replace(move.found, problem=_READ_OTHERWISE, correction=None), obstacle=None)
    return move


def _promised_followers(poll: Poll, item: Item) -> int | None:
    count = (poll.facts.get(_FIRST_COUNTS) or {}).get(item.key)
    return None if count is None else max(count - item.index - 1, 0)


def _as_first_counted(poll: Poll, item: Item, end: int, followers: int) -> Move | None:
    """The move that lies between the item's offset and `end`, to be played once."""
    message = message_of(poll, item)
    moves = moves_in(poll.state(), message) if message else ()
    move = next((move for move in moves if item.offset <= move.found.start < end), None)
    return move and replace(move, followers=followers, resume=move.found.end)
