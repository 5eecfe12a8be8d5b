"""Who is playing."""

from collections.abc import Sequence

from bot.cycle.context import Cycle
from bot.errors import UsageError
from parsers.names import did_you_mean, fold


def player_named(typed: str, players: Sequence[str]) -> str:
    name = next((player for player in players if fold(player) == fold(typed)), None)
    if name is None:
        raise UsageError(f'The tracker has no player called "{typed}".{did_you_mean(typed, players)}')
    return name


def roster_names(cycle: Cycle) -> list[str]:
    """The players on the blog's roster, if it has one. The bot's account may be listed there, but is no player."""
    return [cycle.accounts.player_of(each) or each.name for each in cycle.accounts.roster or () if not each.is_bot]


def voters(cycle: Cycle) -> list[str]:
    """The active players, with the Emperor: from the blog if it lists them, else from the tracker."""
    names = [*(roster_names(cycle) or cycle.state().players()), cycle.config.game.emperor]
    return list({fold(name): name for name in names}.values())
