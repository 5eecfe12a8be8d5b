"""The players' secret values."""

from bot.engine.audience import Audience, only
from bot.engine.rows import Player
from bot.engine.specs import ColumnSpec, TableSpec, columns_in
from bot.errors import UsageError
from bot.game.view import GameView
from parsers.names import fold
from parsers.tracker import Address, values


def secret_columns(view: GameView) -> dict[str, tuple[type[Player], ColumnSpec]]:
    """The players' secret columns, by their names in this game."""
    rules = view.rulebook.rules
    return {
        TableSpec(table).header(column, rules.glossary): (table, column)
        for table in rules.tables
        if issubclass(table, Player)
        for column in columns_in(table)
        if column.is_secret
    }


def column_named(view: GameView, typed: str) -> str:
    columns = secret_columns(view)
    header = next((header for header in columns if fold(header) == fold(typed)), None)
    if header is None:
        known = f"The private values are: {', '.join(columns)}." if columns else "This game's packs have none."
        raise UsageError(f'"{typed}" is not a private value. {known}')
    return header


def secret_address(table: type[Player], column: ColumnSpec, player: str) -> Address:
    return Address(TableSpec(table).hidden_table, player, column.header)


def private_values(view: GameView, audience: Audience) -> dict[str, dict[str, str]]:
    """Those that an audience may see, by player and column, with those that the timeline has yet to reach."""
    columns = secret_columns(view)
    found = {
        player: {
            header: view.ledger.cells.get(secret_address(*column, player)) or "" for header, column in columns.items()
        }
        for player in view.state().players()
    }
    for item in view.ledger.pending_items(""):
        found.setdefault(item.author.name, {}).update(item.values)
    kept = {
        player: {key: text for key, text in cells.items() if not values.is_blank(text)}
        for player, cells in found.items()
    }
    return {player: cells for player, cells in kept.items() if cells and audience.may_see(only(player))}
