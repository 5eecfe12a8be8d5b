"""What players tell the Emperor in private."""

from collections.abc import Mapping
from datetime import datetime
from typing import Any

from bot.cycle.context import Cycle
from bot.desk.players import player_named
from bot.engine.columns import Column, Counts
from bot.engine.draft import Draft
from bot.engine.rows import Player, columns_of
from bot.engine.ruling import HIDDEN
from bot.errors import UsageError
from bot.ledger.records import Item
from parsers.blog.messages import Author
from parsers.names import fold
from parsers.tracker import Address, values


def secret_columns(cycle: Cycle) -> dict[str, tuple[type[Player], Column[Any]]]:
    """The players' secret columns, by their names in this game."""
    rules = cycle.rulebook.rules
    return {
        table._header_of(column, rules.glossary): (table, column)
        for table in rules.tables
        if issubclass(table, Player)
        for column in columns_of(table).values()
        if column._secret
    }


def column_named(cycle: Cycle, typed: str) -> str:
    columns = secret_columns(cycle)
    header = next((header for header in columns if fold(header) == fold(typed)), None)
    if header is None:
        known = f"The private values are: {', '.join(columns)}." if columns else "This game's packs have none."
        raise UsageError(f'"{typed}" is not a private value. {known}')
    return header


def queue_private(cycle: Cycle, player: str, given: Mapping[str, str], at: datetime) -> None:
    """Put private values on the timeline, so that they count for no move made before `at`. A blank clears one."""
    state, columns = cycle.state(), secret_columns(cycle)
    name, checked = player_named(player, state.players()), {}
    for typed, text in given.items():
        header = column_named(cycle, typed)
        table, column = columns[header]
        try:
            column._parse(text, table(Draft(state), name))
            if isinstance(column, Counts):
                _require_amounts(text)
        except ValueError as error:
            raise UsageError(f"That is no value for {header}: {str(error).rstrip('.')}.") from None
        checked[header] = text.strip()
    due = max(at, cycle.now)
    order = sum(item.time == due for item in cycle.ledger.pending_items(""))
    item = Item(f"private|{due.isoformat()}|{order}", "private", "", Author(None, name), due, values=checked)
    cycle.ledger.put_item(item, due, due, order)
    cycle.ledger.commit()


def _require_amounts(text: str) -> None:
    items = values.read_list(text)
    if any(
        not counts or min(counts.values()) < 1 or item.lstrip()[:1] in "-−"
        for item in items
        for counts in [values.read_counts(item)]
    ):
        raise ValueError('each amount must be a positive whole number, as in "2 Wood, 1 Stone"')


def _address(table: type[Player], column: Column[Any], player: str) -> Address:
    return Address(HIDDEN + table._key, player, column._header)


def apply_private(cycle: Cycle, item: Item) -> None:
    columns = secret_columns(cycle)
    for header, text in item.values.items():
        if header in columns:
            cycle.ledger.cells.put(
                _address(*columns[header], item.author.name), None if values.is_blank(text) else text
            )


def private_values(cycle: Cycle) -> dict[str, dict[str, str]]:
    """By player and column, with those that the timeline has yet to reach."""
    columns = secret_columns(cycle)
    found = {
        player: {header: cycle.ledger.cells.get(_address(*column, player)) or "" for header, column in columns.items()}
        for player in cycle.state().players()
    }
    for item in cycle.ledger.pending_items(""):
        found.setdefault(item.author.name, {}).update(item.values)
    kept = {
        player: {key: text for key, text in cells.items() if not values.is_blank(text)}
        for player, cells in found.items()
    }
    return {player: cells for player, cells in kept.items() if cells}
