"""Commands written as comments, such as "RefBot: undo K7F2QD"."""

import re
from dataclasses import replace
from functools import lru_cache

from bot.errors import Declined
from bot.ledger.reader import AT_ONCE
from bot.ledger.records import Item
from bot.polling.poll import Poll
from bot.reports.explain import entry_for
from bot.rulings.commands import FOR_ANYONE, OVERRIDES, VERBS, Actor, Command, obey
from parsers.blog.speech import read_speech
from parsers.names import nearest

MAX_COMMANDS = 10  # in one comment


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
    return verb.lower() in FOR_ANYONE or (not is_question and nearest(verb, VERBS, 75) is not None)


def obey_comment(poll: Poll, item: Item) -> bool:
    """Carry out the item's next command, and say whether it has any. A comment with commands holds no moves."""
    first_word = re.match(r"[0-9A-Za-z]*", poll.bot_name)  # markup and typography may come between the others
    if item.kind != "comment" or (first_word and first_word[0].lower() not in item.html.lower()):
        return False
    text = read_speech(item.html).text
    commands = [match for match in _pattern(poll.bot_name).finditer(text) if _is_meant(match[1], match[2])]
    if item.index >= min(len(commands), MAX_COMMANDS):
        return bool(commands)
    verb, argument = commands[item.index][1].lower(), commands[item.index][2].strip()
    poll.ledger.put_item(replace(item, index=item.index + 1), AT_ONCE, item.time)
    if verb == "accept":
        argument = re.sub(r"(?i)^(?:the )?rule ", "", argument)
    actor = Actor(item.author.name, poll.accounts.has_power(poll.accounts.player_of(item.author)))
    if reply := _reply_to(poll, Command(actor, verb, argument, item.post)):
        poll.notify(poll.ledger.ref_for(f"{item.key}#{item.index}"), item.post, reply, item, rationed=True)
    return True


def _reply_to(poll: Poll, command: Command) -> str:
    try:
        outcome = obey(poll, command)
    except Declined as refusal:
        return str(refusal)
    # The ruling's own post gets a notice of what comes of an override, which is answer enough there.
    is_answered = command.verb in OVERRIDES and entry_for(poll, command.ref).post == command.post
    return "" if is_answered else outcome
