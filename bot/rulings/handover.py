"""The commands that pass the game to a new dynasty. They only ask: the running bot changes ledgers between polls."""

from dataclasses import replace

from bot.config.model import wiki_title
from bot.engine.hidden import RETIRED
from bot.engine.ruling import Change, Ruling
from bot.errors import Declined
from bot.game.handover import handover_of
from bot.game.orders import HANDED_OVER, HANDING_OVER, Handover
from bot.polling.poll import Poll
from bot.rulings.actors import Command, member_named
from bot.rulings.apply import apply_hidden
from parsers.names import fold


def name_emperor(poll: Poll, command: Command) -> str:
    handover = handover_of(poll)
    if handover.step not in ("retired", "named", "checking"):
        raise Declined(
            "The next Emperor can be named only once the dynasty is over: "
            "when a Declaration of Victory is enacted, or an Ascension Address is posted."
        )
    name = member_named(poll, command.subject)
    poll.facts.put(HANDING_OVER, Handover("named", name, post=command.post, retirement=handover.retirement))
    return (
        f"{name} is to be the next Emperor. To begin the dynasty, {name} makes its tracker on the wiki and comments "
        f'"{poll.bot_name}: tracker TITLE".'
    )


def name_tracker(poll: Poll, command: Command) -> str:
    handover = handover_of(poll)
    if handover.step not in ("named", "checking"):
        when = "The dynasty is over, but" if poll.retired else "Once the dynasty is over,"
        raise Declined(f'{when} first name its next Emperor: "{poll.bot_name}: emperor NAME".')
    if not _is_from_next_emperor(command, handover):
        raise Declined(f"Only the next Emperor, {handover.emperor}, may name the tracker.")
    try:
        title = wiki_title(command.subject)
    except ValueError as error:
        raise Declined(f"The tracker's name {error}.") from None
    if fold(title) == fold(poll.config.game.tracker):
        raise Declined(f'"{title}" is the last dynasty\'s tracker. A new dynasty takes a page of its own.')
    post = command.post or handover.post or poll.first_standing_post
    poll.facts.put(HANDING_OVER, replace(handover, step="checking", tracker=title, problems=[], post=post))
    return f'The bot will check "{title}", and begin the dynasty if all is well.'


def undo_handover(poll: Poll, command: Command) -> str:
    handover = handover_of(poll)
    if fold(command.ref) not in ("undo", "cancel"):
        raise Declined(f'To take a handover back, write "{poll.bot_name}: undo handover".')
    if not (command.actor.has_power or _is_from_next_emperor(command, handover)):
        raise Declined("Only the Emperor, the next Emperor or an admin may undo a handover.")
    if handover.step in ("named", "checking"):
        poll.facts.put(HANDING_OVER, Handover("retired", retirement=handover.retirement))
        return f"{handover.emperor} is no longer named as the next Emperor."
    if handover.step != "begun":
        raise Declined("There is no handover to undo. One can be undone only until the new dynasty's first ruling.")
    poll.facts.put(HANDED_OVER, replace(handover, step="undone"))
    # Or a move later in this poll would be ruled on in a ledger that is about to be left.
    apply_hidden(poll, Ruling("accepted", changes=[Change(RETIRED, None, "handover")]))
    return "The handover is undone. The last dynasty is back, still retired, and no next Emperor is named."


def _is_from_next_emperor(command: Command, handover: Handover) -> bool:
    return command.actor.player is not None and fold(command.actor.player) == fold(handover.emperor)
