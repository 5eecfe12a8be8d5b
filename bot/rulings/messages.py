"""Finding the moves in a post or a comment."""

from dataclasses import replace

from bot.engine.moves import Move, next_move
from bot.engine.state import Message
from bot.game.term_renames import RENAMED
from bot.ledger.records import Item
from bot.polling.poll import Poll
from bot.rulings.restored import was_saved
from parsers.blog.messages import VOTABLE
from parsers.blog.speech import read_speech
from parsers.phrases.finding import possible_phrases
from parsers.terms import Renaming


def find_move(poll: Poll, item: Item) -> Move | None:
    """The next move of a message that has not been ruled on."""
    if (message := message_of(poll, item)) is None:
        return None
    move = next_move(poll.state(), message, item.offset, item.repeats)
    if move and move.found.problem and was_saved(poll, poll.ledger.ref_for(item.move_key)):
        # It is too late to refuse the whole message: this move was played before the ledger was restored.
        return next_move(poll.state(), message, item.offset, item.repeats, in_order=True)
    return move


def in_todays_terms(poll: Poll, item: Item) -> Item:
    html = item.html
    for old, new in poll.facts.get(RENAMED) or ():
        html = Renaming(old, new).in_wikitext(html)
    return replace(item, html=html)


def message_of(poll: Poll, item: Item) -> Message | None:
    """The item as the engine takes it, if it may hold moves and is in a place where they count."""
    if poll.retired or poll.ledger.category(item.post) in VOTABLE:
        return None
    if not possible_phrases(read_speech(item.html).to_search, poll.rulebook.rules.phrases):
        return None
    if item.kind == "order":
        player = item.author.name
        return Message(player, player, item.time, item.html, in_hiatus=poll.in_hiatus(item.time), is_private=True)
    if (record := poll.ledger.thread(item.post)) is None:
        return None
    return Message(
        author=item.author.name,
        player=poll.accounts.player_of(item.author),
        time=item.time,
        html=item.html,
        post=item.post,
        is_post=item.kind == "post",
        post_title=record.post.title,
        post_html=record.post.html,
        in_hiatus=poll.in_hiatus(item.time),
    )
