"""Where sign-in codes count, and where a game keeps its sign-ins."""

from contextlib import AbstractContextManager
from datetime import UTC, datetime

from bot.errors import Declined
from bot.game.view import GameView
from bot.ledger.sign_ins import SignIns, open_sign_ins
from parsers.blog.messages import Post
from parsers.names import fold


def sign_ins_of(view: GameView) -> AbstractContextManager[SignIns]:
    """Codes are given out by this machine, so they age by its clock and not the blog's."""
    assert view.services.home, "a game with a console has a config file"
    return open_sign_ins(view.services.home, datetime.now(UTC))


def sign_in_post(view: GameView) -> Post:
    """A post's author may be able to rewrite the comments on it, so only the bot's or the Emperor's will do."""
    if view.config.console is None:
        raise Declined("This game has no console to sign in to.")
    named, mend = view.config.console.post, "The bot's operator can name another as `post` under [console]."
    record = view.ledger.thread(named)
    if record is None or record.gone:
        raise Declined(f"Nobody can sign in, since the bot cannot find the post for it, {named}. {mend}")
    author = record.post.author
    if not author.is_bot and fold(view.accounts.player_of(author) or "") != fold(view.config.game.emperor):
        raise Declined(f"Nobody can sign in, since the post for it is neither the bot's nor the Emperor's. {mend}")
    return record.post
