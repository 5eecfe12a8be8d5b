"""The tracker as a web page shows it."""

import hashlib
import re
from collections.abc import Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, field

from bot.engine.ruling import cell_name, folded
from bot.game.view import GameView
from parsers.names import fold, grid_axes
from parsers.tracker import Address, Tracker, Unreadable

_SQUARE = re.compile(r"[A-Za-z]\d+")


@dataclass
class ShownCell:
    address: Address
    name: str
    text: str | None  # None if it cannot be read
    was: str | None  # if it has just changed
    stops: list[int] = field(default_factory=list)  # its places on the Path, from 1
    problem: str = ""  # why it cannot be read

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


def is_grid(tracker: Tracker, table: str) -> bool:
    """Whether its rows are the squares of a map, such as D4, each with one cell."""
    try:
        names, columns = tracker.rows(table), tracker.columns(table)
    except Unreadable:
        return False
    letters, numbers = grid_axes(names)
    return len(columns) == 1 and len(letters) > 1 and len(numbers) > 1 and all(map(_SQUARE.fullmatch, names))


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
        shown = ShownCell(address, name or cell_name(address), None, was, stops)
        try:
            shown.text = tracker.get(address)
        except Unreadable as error:
            shown.problem = str(error)
        return shown

    def grid(table: str, names: list[str], column: str) -> ShownTable:
        letters, numbers = grid_axes(names)
        cells = {name: cell(Address(table, name, column), name) for name in names}
        rows = {number: [cells.get(letter + number) for letter in letters] for number in numbers}
        return ShownTable(next(iter(tracker.titles(table)), table), ["", *letters], rows, is_grid=True)

    def values_in_a_row(headers: list[str]) -> ShownTable:
        return ShownTable("", ["", *headers], {"": [cell(Address("", "", header)) for header in headers]})

    tables, in_tables = [], set[str]()
    for table in tracker.tables:
        with suppress(Unreadable):
            names, columns, shape = tracker.rows(table), tracker.columns(table), shapes.get(fold(table))
            headers = {fold(header) for header in (table, *columns)}
            # A table with one row also reads as single values. If it is not of things, its first cell is one too.
            if len(names) == 1 and headers <= labels.keys():
                in_tables |= headers
                are_readable = not any(cell(Address("", "", header)).problem for header in headers)
                if are_readable and not shape and fold(table) != players_table:
                    tables.append(values_in_a_row([table, *columns]))
                    continue
            if (shape and shape.grid and columns) or is_grid(tracker, table):
                tables.append(grid(table, names, columns[0]))
            else:
                rows = {name: [cell(Address(table, name, column)) for column in columns] for name in names}
                tables.append(ShownTable("", [table, *columns], {name: [*cells] for name, cells in rows.items()}))
    singles = [label for key, label in labels.items() if key not in in_tables]
    first = ShownTable("", [], {label: [cell(Address("", "", label))] for label in singles})
    return [first, *tables] if singles else tables
