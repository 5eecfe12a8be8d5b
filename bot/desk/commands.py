"""Commands written as comments, such as "RefBot: undo K7F2QD"."""

import re
from collections.abc import Callable
from dataclasses import replace
from functools import lru_cache

from bot.cycle.context import STANDING, Cycle, log
from bot.desk import overrides
from bot.desk.explain import explain
from bot.desk.overrides import Declined
from bot.ledger.ledger import AT_ONCE
from bot.ledger.records import Item
from parsers.blog.speech import read_speech
from parsers.names import did_you_mean, nearest
from parsers.tracker import Address

MAX_COMMANDS = 10  # in one comment


def _help(cycle: Cycle, item: Item, argument: str) -> str:
    bot = cycle.bot_name
    phrases = "; ".join(f'"{phrase.display}"' for phrase in cycle.rulebook.rules.phrases) or "none"
    status = cycle.referee.wiki.page_url(cycle.referee.status_page)
    return (
        f"The moves that the bot understands: {phrases}.\n"
        f'Anyone may write "{bot}: explain REF". The Emperor and admins may also write "{bot}: undo REF", '
        f'"approve REF", "dismiss REF", "accept RULE", or "standing" to have this post watched for good.'
        + (f"\nThe state of play: {status}" if cycle.config.bot.status_page else "")
    )


def _explain(cycle: Cycle, item: Item, argument: str) -> str:
    return "\n".join(explain(cycle, overrides.entry_for(cycle, _ref(argument))))


def _standing(cycle: Cycle, item: Item, argument: str) -> str:
    cycle.ledger.cells.put(Address(STANDING, item.post, ""), item.post)
    return "This is now a standing post: the bot reads it for as long as the dynasty lasts."


def _accept(cycle: Cycle, item: Item, argument: str) -> str:
    return overrides.accept_rule(cycle, re.sub(r"(?i)^(?:the )?rule ", "", argument))


def _ref(argument: str) -> str:
    words = [word for word in re.findall(r"[\w/]+", argument) if word.lower() != "ref"]
    return words[0] if words else ""


def _override(act: Callable[[Cycle, str], str]) -> Callable[[Cycle, Item, str], str]:
    def obey(cycle: Cycle, item: Item, argument: str) -> str:
        outcome = act(cycle, _ref(argument))
        # The ruling's own post gets a notice of what comes of it, which is answer enough there.
        return "" if overrides.entry_for(cycle, _ref(argument)).post == item.post else outcome

    return obey


_FOR_ANYONE = {"help": _help, "explain": _explain}
_COMMANDS = _FOR_ANYONE | {
    "undo": _override(overrides.undo),
    "approve": _override(overrides.approve),
    "dismiss": _override(overrides.dismiss),
    "accept": _accept,
    "standing": _standing,
}


@lru_cache(maxsize=4)
def _pattern(bot: str) -> re.Pattern[str]:
    """The bot's name at the start of a line or sentence, then a verb and the rest of the line."""
    name = re.escape(bot)
    return re.compile(
        rf"(?:^|(?<=[.!?] ))(?:@?{name} ?[:,] ?|@{name} )(?:please )?(?:rules )?(\w+) ?((?:(?!{name} ?:).)*)",
        re.IGNORECASE | re.MULTILINE,
    )


def _is_meant(verb: str, argument: str) -> bool:
    """Whether these words are a command or a slip for one, rather than chat or a question about one."""
    is_question = re.match(r"[^.!]*\?", argument) is not None
    return verb.lower() in _FOR_ANYONE or (not is_question and nearest(verb, _COMMANDS, 75) is not None)


def obey_comment(cycle: Cycle, item: Item) -> bool:
    """Carry out the item's next command, and say whether it has any. A comment with commands holds no moves."""
    first_word = re.match(r"[0-9A-Za-z]*", cycle.bot_name)  # markup and typography may come between the others
    if item.kind != "comment" or (first_word and first_word[0].lower() not in item.html.lower()):
        return False
    text = read_speech(item.html).text
    commands = [match for match in _pattern(cycle.bot_name).finditer(text) if _is_meant(match[1], match[2])]
    if item.index >= min(len(commands), MAX_COMMANDS):
        return bool(commands)
    verb, argument = commands[item.index][1].lower(), commands[item.index][2].strip()
    cycle.ledger.put_item(replace(item, index=item.index + 1), AT_ONCE, item.time)
    player = cycle.accounts.player_of(item.author)
    try:
        if verb not in _COMMANDS:
            raise Declined(f'The bot has no command "{verb}".{did_you_mean(verb, _COMMANDS)}')
        if verb not in _FOR_ANYONE and not cycle.accounts.has_power(player):
            raise Declined(f'Only the Emperor or an admin may give the command "{verb}".')
        reply = _COMMANDS[verb](cycle, item, argument)
    except Declined as refusal:
        reply = str(refusal)
    log.info("%s gave the command %s.", item.author.name, verb)
    if reply:
        cycle.notify(cycle.ledger.ref_for(f"{item.key}#{item.index}"), item.post, reply, item, rationed=True)
    return True
