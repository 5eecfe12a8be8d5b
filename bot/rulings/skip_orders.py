"""A timeline that waits for the beacon never reaches a later comment, so the order to skip it is looked for ahead."""

from bot.polling.poll import Poll
from bot.rulings.beacon import go_on_without, is_waiting, names_the_beacon
from bot.rulings.comment_commands import commands_in


def heed_skip_order(poll: Poll) -> bool:
    """Whether the timeline was waiting for the beacon, and a comment now lets it go on."""
    for item in poll.ledger.items_due(poll.horizon) if is_waiting(poll) else ():
        for command in commands_in(poll, item):
            is_order = command.verb == "skip" and names_the_beacon(command.argument)
            if is_order and command.actor.has_power and item.time >= poll.now:
                go_on_without(poll, command.actor.name, item.time)
                return True
    return False
