"""The tracker as a web page shows it."""

import hashlib
from collections.abc import Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, field

from bot.engine.ruling import cell_name, folded
from bot.game.cells import value_in
from bot.game.view import GameView
from parsers.names import fold, grid_axes
from parsers.tracker import Address, Tracker, Unreadable


@dataclass
class ShownCell:
    address: Address
    name: str
    text: str | None  # None if it cannot be read
    was: str | None  # if it has just changed
    stops: list[int] = field(default_factory=list)  # its places on the Path, from 1

    @property
    def id(self) -> str:
        return "cell-" + hashlib.sha256(repr(self.address).encode()).hexdigest()[:12]


@dataclass
class ShownTable:
    caption: str
    headers: list[str]  # the first is over the rows' names
    rows: dict[str, list[ShownCell | None]]
    is_grid: bool = False

    @property
    def cells(self) -> list[ShownCell]:
        return [cell for row in self.rows.values() for cell in row if cell]


def shown_tables(
    view: GameView, tracker: Tracker, before: Mapping[Address, str | None], path: Sequence[str] = ()
) -> list[ShownTable]:
    """The single values, then each table that can be read. `before` has what each cell to be marked used to hold."""
    changed = {folded(address): text or "-" for address, text in before.items()}
    shapes = {fold(shape.name): shape for shape in view.tracker.shapes}
    labels = {fold(label): label for label in tracker.labels}
    players_table = fold(view.rulebook.rules.players_table or "")

    def cell(address: Address, name: str = "") -> ShownCell:
        was = changed.get(folded(address))
        stops = [place for place, stop in enumerate(path, 1) if fold(stop) == fold(name)]
        return ShownCell(address, name or cell_name(address), value_in(tracker, address), was, stops)

    def grid(table: str, names: list[str], column: str) -> ShownTable:
        letters, numbers = grid_axes(names)
        cells = {name: cell(Address(table, name, column), name) for name in names}
        rows = {number: [cells.get(letter + number) for letter in letters] for number in numbers}
        return ShownTable(next(iter(tracker.titles(table)), table), ["", *letters], rows, is_grid=True)

    tables = []
    for table in tracker.tables:
        with suppress(Unreadable):
            names, columns, shape = tracker.rows(table), tracker.columns(table), shapes.get(fold(table))
            headers = {fold(header) for header in (table, *columns)}
            # A table with one row also reads as single values, and is shown in just one of the two ways.
            if len(names) == 1 and headers <= labels.keys():
                if not shape and fold(table) != players_table:
                    continue
                labels = {key: label for key, label in labels.items() if key not in headers}
            if shape and shape.grid and columns:
                tables.append(grid(table, names, columns[0]))
            else:
                rows = {name: [cell(Address(table, name, column)) for column in columns] for name in names}
                tables.append(ShownTable("", [table, *columns], {name: [*cells] for name, cells in rows.items()}))
    singles = ShownTable("", [], {label: [cell(Address("", "", label))] for label in labels.values()})
    return [singles, *tables] if labels else tables
