"""Who is playing."""

from collections.abc import Sequence

from bot.errors import UsageError
from bot.game.view import GameView
from parsers.names import did_you_mean, fold


def player_named(typed: str, players: Sequence[str]) -> str:
    name = next((player for player in players if fold(player) == fold(typed)), None)
    if name is None:
        raise UsageError(f'The tracker has no player called "{typed}".{did_you_mean(typed, players)}')
    return name


def is_playing(view: GameView, name: str) -> bool:
    """Whether they have a row that nobody has been asked to take out, and are on the roster if there is one."""
    row, roster = view.row_named(name), roster_names(view)
    if row is None or (roster and fold(row) not in map(fold, roster)):
        return False
    awaited = (entry for entry in view.ledger.entries("advised", "disputed") if entry.kind == "upkeep")
    gone = (change.address for entry in awaited for change in entry.ruling.visible if change.after is None)
    return not any(fold(address.row) == fold(row) for address in gone)


def roster_names(view: GameView) -> list[str]:
    """The players on the blog's roster, if it has one. The bot's account may be listed there, but is no player."""
    return [view.accounts.player_of(each) or each.name for each in view.accounts.roster or () if not each.is_bot]


def voters(view: GameView) -> list[str]:
    """The active players, with the Emperor: from the blog if it lists them, else from the tracker."""
    names = [*(roster_names(view) or view.state().players()), view.config.game.emperor]
    spellings: dict[str, str] = {}
    for name in names:
        spellings.setdefault(fold(name), name)
    return list(spellings.values())
