"""What the bot can be told to do, and by whom. It is the same by comment and from the command line."""

from collections.abc import Callable

from bot.engine.audience import EMPEROR
from bot.engine.hidden import STANDING
from bot.engine.moves import shown_phrases
from bot.engine.ruling import Change, Ruling
from bot.errors import Declined, log
from bot.game.orders import GIVEN, MODE, ChosenMode, GivenCommand, with_chosen_mode
from bot.polling.poll import Poll
from bot.reports.explain import entry_for, explain
from bot.reports.wording import how_to_start_again
from bot.rulings import enrolling, handover, overrides
from bot.rulings.accepting import accept_rule
from bot.rulings.actors import Command
from bot.rulings.apply import apply_hidden
from bot.rulings.beacon import skip_beacon
from bot.rulings.sign_in import sign
from parsers.names import did_you_mean
from parsers.tracker import Address


def obey(poll: Poll, command: Command) -> str:
    """Carry out a command, and say what came of it. Raises Declined."""
    verb = command.verb
    log.info("%s gave the command %s.", command.actor.name, verb)
    if verb not in VERBS:
        raise Declined(f'The bot has no command "{verb}".{did_you_mean(verb, VERBS)}')
    if verb not in (*FOR_ANYONE, *_WITH_OWN_RIGHTS) and not command.actor.has_power:
        raise Declined(f'Only the Emperor or an admin may give the command "{verb}".')
    outcome = VERBS[verb](poll, command)
    if verb not in FOR_ANYONE:
        about = entry_for(poll, command.ref, EMPEROR).ref if verb in OVERRIDES else command.argument[:200]
        poll.facts.put(GIVEN, [*(poll.facts.get(GIVEN) or []), GivenCommand(poll.now, command.actor.name, verb, about)])
    return outcome


def _help(poll: Poll, command: Command) -> str:
    bot, console = poll.bot_name, poll.config.console
    phrases = "; ".join(f'"{phrase}"' for phrase in shown_phrases(poll.state())) or "none"
    status = poll.services.wiki.page_url(poll.services.status_page)
    moves = f"The moves that the bot understands: {phrases}."
    if poll.retired:
        moves = f"The dynasty is over, so no move counts. {how_to_start_again(bot)}"
    return (
        f"{moves}\n"
        f'Anyone may write "{bot}: explain REF". The Emperor and admins may also write "{bot}: undo REF", '
        f'"approve REF", "dismiss REF", "accept RULE", "mode referee", "mode advise", "idle NAME", '
        f'"unidle NAME", "enrol NAME", or "standing" to have this post watched for good.'
        + (f"\nThe state of play: {status}" if poll.config.bot.status_page else "")
        + (f'\nThe console: {console.address} ("{bot}: sign out" ends all your sign-ins there).' if console else "")
    )


def _explain(poll: Poll, command: Command) -> str:
    return "\n".join(explain(poll, entry_for(poll, command.ref)))


def _standing(poll: Poll, command: Command) -> str:
    if not command.post:
        raise Declined("That command is given on the post that is to be watched.")
    change = Change(Address(STANDING, command.post, ""), None, command.post)
    apply_hidden(poll, Ruling("accepted", changes=[change]))
    return "This is now a standing post: the bot reads it for as long as the dynasty lasts."


def _mode(poll: Poll, command: Command) -> str:
    mode, bot = command.subject.lower().removeprefix("to ").strip(), poll.bot_name
    if mode not in _MODES:
        raise Declined(f'The mode is {poll.config.game.mode}. Write "{bot}: mode referee" or "{bot}: mode advise".')
    poll.facts.put(MODE, ChosenMode(mode, poll.services.config.game.mode))
    poll.config = with_chosen_mode(poll.services.config, poll.facts)
    return f"The bot is now in {mode} mode: {_MODES[mode]}."


_MODES = {
    "referee": "it edits the tracker itself, though not for advice that it has given already",
    "advise": "it replies to moves, and leaves the tracker to the players",
}
_Verbs = dict[str, Callable[[Poll, Command], str]]
FOR_ANYONE: _Verbs = {"help": _help, "explain": _explain, "sign": sign}
OVERRIDES: _Verbs = {
    "undo": lambda poll, command: overrides.undo(poll, command.ref),
    "approve": lambda poll, command: overrides.approve(poll, command.ref),
    "dismiss": lambda poll, command: overrides.dismiss(poll, command.ref),
}
_WITH_OWN_RIGHTS: _Verbs = {"tracker": handover.name_tracker, "handover": handover.undo_handover}
# Everyday words, so one that is merely like them is taken for talk.
SPELT_EXACTLY: _Verbs = {
    **_WITH_OWN_RIGHTS,
    "emperor": handover.name_emperor,
    "mode": _mode,
    "sign": sign,
    "idle": enrolling.idle,
    "unidle": enrolling.unidle,
    "enrol": enrolling.enrol,
    "enroll": enrolling.enrol,
}
VERBS: _Verbs = {
    **FOR_ANYONE,
    **SPELT_EXACTLY,
    **OVERRIDES,
    "accept": lambda poll, command: accept_rule(poll, command.argument),
    "standing": _standing,
    "skip": lambda poll, command: skip_beacon(poll, command.actor.name, command.argument),
}
