"""`idle`, `unidle` and `enrol`, which do by command what a blog's roster does by itself."""

from bot.engine.hidden import IDLE
from bot.errors import Declined
from bot.game.orders import GIVEN
from bot.ledger.records import Item, ItemKind
from bot.polling.poll import Poll
from bot.reports.wording import describe_changes
from bot.rulings.actors import Command, member_named
from bot.rulings.decide import RosterChanged, try_out
from parsers.blog.messages import Author
from parsers.names import did_you_mean


def idle(poll: Poll, command: Command) -> str:
    player = poll.row_named(command.subject) if command.subject else None
    if player is None:
        hint = did_you_mean(command.subject, poll.state().players())
        raise Declined(f'The tracker has no player called "{command.subject[:100]}".{hint}')
    return _queue(poll, player, "left")


def unidle(poll: Poll, command: Command) -> str:
    if not poll.row_named(command.subject) and not poll.ledger.cells.cells(IDLE, command.subject):
        raise Declined(
            f'The bot has kept no row for "{command.subject[:100]}". For a new one: "{poll.bot_name}: enrol NAME".'
        )
    return enrol(poll, command)


def enrol(poll: Poll, command: Command) -> str:
    if command.subject and (player := poll.row_named(command.subject)):
        raise Declined(f"{player} has a row in the tracker already.")
    is_returning = bool(poll.ledger.cells.cells(IDLE, command.subject))
    return _queue(poll, command.subject if is_returning else member_named(poll, command.subject), "joined")


def _queue(poll: Poll, player: str, kind: ItemKind) -> str:
    """Put the coming or going next on the timeline, where the rules hear of it."""
    if poll.retired:
        raise Declined("The dynasty is over, so the bot keeps no rows.")
    trial = try_out(RosterChanged(player, has_left=kind == "left"), poll)
    if trial.verdict != "accepted":
        raise Declined(f"The bot cannot see to {player}'s row. {' '.join(trial.lines)}")
    if not trial.changes:
        raise Declined(
            f"The bot does not keep {player}'s row: it gives the Emperor none, needs a table of players, "
            "and follows `add_rows` and `idle_rows` in its config."
        )
    earlier_commands = len(poll.facts.get(GIVEN) or ())  # one comment may idle a player twice
    key = f"{kind}|{player}|{poll.now.isoformat()}|{earlier_commands}"
    item = Item(key, kind, "", Author(None, player), poll.now, values={"player": player})
    poll.ledger.put_item(item, poll.now, poll.origin.since)
    asking = "Please change the tracker. " if poll.config.game.mode == "advise" else ""
    ref = poll.ledger.ref_for(key)  # the reply's own reference is another
    return f"{' '.join(trial.lines)} {asking}{describe_changes(trial.visible)} This is the ruling {ref}."
