"""A command, who gives it, and whom it names."""

import re
from dataclasses import dataclass
from datetime import datetime

from bot.errors import Declined
from bot.game.view import GameView
from bot.polling.poll import Poll
from parsers.blog.messages import Author
from parsers.names import did_you_mean, fold


@dataclass(frozen=True)
class Actor:
    name: str
    has_power: bool
    player: str | None = None  # None for the operator, a guest or a namesake
    is_emperor: bool = False


OPERATOR = Actor("The operator", has_power=True)  # whoever has the bot's terminal


def actor_for(view: GameView, player: str) -> Actor:
    return Actor(player, view.accounts.has_power(player), player, fold(player) == fold(view.config.game.emperor))


@dataclass(frozen=True)
class Command:
    actor: Actor
    verb: str
    argument: str = ""
    # Where, from which account and when it was given, if on the blog.
    post: str = ""
    author: Author | None = None
    time: datetime | None = None

    @property
    def ref(self) -> str:
        """The argument's first word, other than "ref"."""
        words = [word for word in re.findall(r"[\w/]+", self.argument) if word.lower() != "ref"]
        return words[0] if words else ""

    @property
    def subject(self) -> str:
        """The argument as one name or title, without the punctuation round it."""
        return re.sub(r"(?i),? (?:please|thanks)$", "", self.argument.strip(" .!")).strip(' .!@[]"“”')


def member_named(poll: Poll, typed: str) -> str:
    """The player behind the one blog account of that name, which is theirs from now on. Raises Declined."""
    accounts = poll.accounts
    if not typed:
        raise Declined("That command needs a name after it.")
    if accounts.is_pinned(typed):
        return next((name for name in poll.ledger.bindings().values() if fold(name) == fold(typed)), typed)
    seen = [Author(account, name) for account, name in poll.ledger.account_names().items()]
    members = [*seen, *(accounts.roster or poll.services.blog.members(typed))]
    name = poll.row_named(typed) or next((each.name for each in members if fold(each.name) == fold(typed)), typed)
    ids = accounts.pin(name, members)
    if len(ids) > 1:
        raise Declined(f"Several of the blog's accounts go by the name {name}. One of them must change it first.")
    if not ids:
        hint = did_you_mean(typed, [each.name for each in members]) or " If they are new, have them comment first."
        raise Declined(f'The bot knows of no account on the blog called "{typed[:100]}".{hint}')
    return name
