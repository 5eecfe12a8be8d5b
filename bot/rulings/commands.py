"""What the bot can be told to do, and by whom. It is the same by comment and from the command line."""

import re
from collections.abc import Callable
from dataclasses import dataclass

from bot.engine.hidden import STANDING
from bot.engine.moves import shown_phrases
from bot.engine.ruling import Change, Ruling
from bot.errors import Declined, log
from bot.polling.poll import Poll
from bot.reports.explain import entry_for, explain
from bot.rulings import overrides
from bot.rulings.accepting import accept_rule
from bot.rulings.apply import apply_hidden
from bot.rulings.beacon import skip_beacon
from parsers.names import did_you_mean
from parsers.tracker import Address


@dataclass(frozen=True)
class Actor:
    name: str
    has_power: bool


OPERATOR = Actor("The operator", has_power=True)  # whoever has the bot's terminal


@dataclass(frozen=True)
class Command:
    actor: Actor
    verb: str
    argument: str = ""
    post: str = ""  # where it was given, if on the blog

    @property
    def ref(self) -> str:
        """The argument's first word, other than "ref"."""
        words = [word for word in re.findall(r"[\w/]+", self.argument) if word.lower() != "ref"]
        return words[0] if words else ""


def obey(poll: Poll, command: Command) -> str:
    """Carry out a command, and say what came of it. Raises Declined."""
    verb = command.verb
    log.info("%s gave the command %s.", command.actor.name, verb)
    if verb not in VERBS:
        raise Declined(f'The bot has no command "{verb}".{did_you_mean(verb, VERBS)}')
    if verb not in FOR_ANYONE and not command.actor.has_power:
        raise Declined(f'Only the Emperor or an admin may give the command "{verb}".')
    return VERBS[verb](poll, command)


def _help(poll: Poll, command: Command) -> str:
    bot = poll.bot_name
    phrases = "; ".join(f'"{phrase}"' for phrase in shown_phrases(poll.state())) or "none"
    status = poll.services.wiki.page_url(poll.services.status_page)
    return (
        f"The moves that the bot understands: {phrases}.\n"
        f'Anyone may write "{bot}: explain REF". The Emperor and admins may also write "{bot}: undo REF", '
        f'"approve REF", "dismiss REF", "accept RULE", or "standing" to have this post watched for good.'
        + (f"\nThe state of play: {status}" if poll.config.bot.status_page else "")
    )


def _explain(poll: Poll, command: Command) -> str:
    return "\n".join(explain(poll, entry_for(poll, command.ref)))


def _standing(poll: Poll, command: Command) -> str:
    change = Change(Address(STANDING, command.post, ""), None, command.post)
    apply_hidden(poll, Ruling("accepted", changes=[change]))
    return "This is now a standing post: the bot reads it for as long as the dynasty lasts."


_Verbs = dict[str, Callable[[Poll, Command], str]]
FOR_ANYONE: _Verbs = {"help": _help, "explain": _explain}
OVERRIDES: _Verbs = {
    "undo": lambda poll, command: overrides.undo(poll, command.ref),
    "approve": lambda poll, command: overrides.approve(poll, command.ref),
    "dismiss": lambda poll, command: overrides.dismiss(poll, command.ref),
}
VERBS: _Verbs = {
    **FOR_ANYONE,
    **OVERRIDES,
    "accept": lambda poll, command: accept_rule(poll, command.argument),
    "standing": _standing,
    "skip": lambda poll, command: skip_beacon(poll, command.actor.name, command.argument),
}
