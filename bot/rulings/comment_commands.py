"""Commands written as comments, such as "RefBot: undo K7F2QD"."""

import re
from dataclasses import replace
from functools import lru_cache

from bot.engine.audience import EMPEROR
from bot.errors import Declined, UnknownName
from bot.game.orders import HEARD_ELSEWHERE
from bot.ledger.notice import marker_of
from bot.ledger.reader import REF_PATTERN
from bot.ledger.records import Item
from bot.polling.poll import Poll
from bot.reports.explain import entry_for
from bot.reports.wording import quoted
from bot.rulings.actors import Actor, Command, actor_for
from bot.rulings.commands import FOR_ANYONE, OVERRIDES, SPELT_EXACTLY, VERBS, obey
from parsers.blog.speech import read_speech
from parsers.names import nearest

MAX_COMMANDS = 10  # in one comment
_UNDO_HANDOVER = re.compile(r"\bundo (?:the )?hand-?over\b", re.IGNORECASE)
_NOT_A_LETTER = re.compile(r"[^0-9A-Za-z]")
_LIST_OF_REFS = re.compile(rf"{REF_PATTERN}\b(?:,? ?(?:AND |& )?{REF_PATTERN}\b)+")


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
    is_verb = verb.lower() in VERBS or nearest(verb, sorted(VERBS.keys() - SPELT_EXACTLY.keys()), 75) is not None
    return verb.lower() in FOR_ANYONE or (is_verb and not is_question)


def calling_word(poll: Poll) -> str:
    """What any command has, in lower case. Markup and typography may come between the other words of the bot's name."""
    return _NOT_A_LETTER.split(poll.bot_name)[0].lower()


def commands_in(poll: Poll, item: Item) -> list[Command]:
    """The commands in a comment, each with who gave it."""
    if item.kind != "comment" or calling_word(poll) not in item.html.lower():
        return []
    if (heard := poll.facts.get(HEARD_ELSEWHERE)) and item.time <= heard:
        return []
    player = poll.accounts.player_of(item.author)
    actor = actor_for(poll, player) if player else Actor(item.author.name, has_power=False)
    text = _UNDO_HANDOVER.sub("handover undo", read_speech(item.html).text)
    commands = [
        Command(actor, verb.lower(), argument, item.post, item.author, item.time)
        for verb, rest in _pattern(poll.bot_name).findall(text)
        if _is_meant(verb, rest)
        for argument in _arguments(poll, verb.lower(), rest.strip())
    ]
    return commands[:MAX_COMMANDS]


def _arguments(poll: Poll, verb: str, rest: str) -> list[str]:
    """What a verb applies to. "undo K7F2QD and 9XW3PA" is two commands."""
    if verb == "accept":
        return [re.sub(r"(?i)^(?:the )?rule ", "", rest)]
    listed = _LIST_OF_REFS.match(rest.upper()) if verb in OVERRIDES else None
    first, *others = re.findall(REF_PATTERN, listed[0]) if listed else [rest]
    # A word such as "thanks" has the shape of a reference, but for a digit.
    return [first, *(ref for ref in others if not ref.isalpha() or poll.ledger.entry(ref))]


def obey_comment(poll: Poll, item: Item) -> bool:
    """Carry out the item's next command, and say whether it has any. A comment with commands holds no moves."""
    commands = commands_in(poll, item)
    if item.index >= len(commands):
        return bool(commands)
    # The next one is due now but not at once, so that it finds the tracker as this one leaves it.
    poll.ledger.put_item(replace(item, index=item.index + 1), poll.now, item.time)
    ref = poll.ledger.ref_for(item.move_key)
    if reply := _reply_to(poll, commands[item.index], ref):
        poll.notify(ref, item.post, reply, item, rationed=True)
    return True


def _reply_to(poll: Poll, command: Command, ref: str) -> str:
    try:
        if command.verb in OVERRIDES and command.actor.has_power and not command.actor.is_emperor:
            entry_for(poll, command.ref)  # admins play, so for them a ruling that only its player sees is not there
        outcome = obey(poll, command)
    except Declined as refusal:
        if command.actor.has_power and poll.ledger.has_marker(command.post, marker_of(ref)):
            # The reply on the blog will be taken for this one.
            words = quoted(f"{command.verb} {command.argument}")
            poll.report(f"The command {words} was answered before the ledger was restored. Now it fails: {refusal}")
        if not command.ref and isinstance(refusal, UnknownName) and command.verb in (*OVERRIDES, "explain"):
            return f'Write "{poll.bot_name}: {command.verb}" and then a reference. {refusal}'
        return str(refusal)
    # The ruling's own post gets a notice of what comes of an override, which is answer enough there.
    is_answered = command.verb in OVERRIDES and entry_for(poll, command.ref, EMPEROR).post == command.post
    return "" if is_answered else outcome
