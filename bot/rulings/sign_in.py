"""The commands "sign in CODE" and "sign out", by which a blog account vouches for a browser."""

import re
from datetime import datetime

from bot.errors import Declined, Trouble, log
from bot.game.sign_ins import sign_in_post, sign_ins_of
from bot.ledger.sign_ins import SignIns
from bot.polling.poll import Poll
from bot.rulings.actors import Command
from parsers.blog.messages import Author
from parsers.names import fold


def sign(poll: Poll, command: Command) -> str:
    author, time = command.author, command.time
    direction, code, *_ = [*re.findall(r"\w+", command.argument.upper()), "", ""]
    if poll.config.console is None or poll.services.home is None:
        raise Declined("This game has no console to sign in to.")
    if direction not in ("IN", "OUT") or (direction == "IN" and not code):
        raise Declined(
            f'Write "{poll.bot_name}: sign in" and the code from {poll.config.console.address}, '
            f'or "{poll.bot_name}: sign out".'
        )
    if author is None or author.id is None or time is None:
        raise Declined("Only a comment from an account of the blog can sign in or out. Log in to the blog first.")
    if poll.services.preview:
        return "A dry run signs nobody in or out."
    player = _player_signing_in(poll, author, command.post) if direction == "IN" else None
    try:
        with sign_ins_of(poll) as sign_ins:
            if player is None:
                sign_ins.end_all(author, time)
                return f"Every browser that {author.name} had signed in to the console is now signed out."
            _use_code(sign_ins, code, player, author, time)
    except Declined:
        raise
    except Trouble as trouble:  # the game goes on without its console
        log.error("%s", trouble)
        raise Declined("The bot cannot open its list of sign-ins, so nothing has changed. Tell its operator.") from None
    return (
        f"A browser has signed in to the console as {player}. If someone else gave you that code, "
        f'they can now act as you: comment "{poll.bot_name}: sign out" at once.'
    )


def _player_signing_in(poll: Poll, author: Author, post: str) -> str:
    place = sign_in_post(poll)
    if post != place.id:
        raise Declined(f'Nobody is signed in: codes count only on the post "{place.title}". {place.url}'.strip())
    accounts = poll.accounts
    player = accounts.player_of(author)
    if player is None:
        raise Declined(f"Nobody is signed in: the bot knows {author.name} by another account.")
    is_certain = accounts.has_power(player) or f"#{author.id}" in poll.config.names
    if not is_certain:
        # Using a name first is enough for a move, which can be undone. A secret cannot be taken back.
        members = accounts.roster or poll.services.blog.members(author.name)
        if any(each.id != author.id and fold(each.name) == fold(author.name) for each in members):
            raise Declined(
                f"Nobody is signed in: more than one account goes by the name {author.name}. "
                "The bot's operator can say which is the player's, under [names]."
            )
    accounts.claim(author)
    return player


def _use_code(sign_ins: SignIns, code: str, player: str, author: Author, time: datetime) -> None:
    browser = sign_ins.with_code(code)
    if browser is None:
        raise Declined("Nobody is signed in: that code is wrong, or over ten minutes old. The console gives new ones.")
    if browser.account:
        is_heard_again = (browser.account.id, browser.commented) == (author.id, time)  # after a poll was killed
        if not is_heard_again:
            raise Declined("That code has been used already, and signs in no other browser.")
    elif fold(browser.name) != fold(player):
        raise Declined(
            f"Nobody is signed in: that code was not asked for in {player}'s name. "
            "Never post a code that someone else gave you."
        )
    else:
        sign_ins.confirm(code, author, time)
