"""What a pack needs of a tracker, and which of the tracker's own names might stand for what is missing."""

from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass, replace
from typing import Any, Literal

from bot.engine.columns import Counts, Decimals, Flag, Number
from bot.engine.draft import Draft
from bot.engine.glossary import Glossary
from bot.engine.pack import PackSpec
from bot.engine.rows import GridCell, Row
from bot.engine.rules import shapes_of, tracker_tables
from bot.engine.specs import ColumnSpec, TableSpec, tracker_columns_in
from bot.engine.state import State
from parsers.names import fold, nearest
from parsers.tracker import Address, Tracker, Unreadable, values
from parsers.tracker.shapes import stem

_SAME_WORD = 80  # out of 100: as alike as a misspelling is


@dataclass(frozen=True)
class Need:
    kind: Literal["table", "column", "value"]
    ours: str  # the pack's own word, which a mapping starts from
    name: str  # what the bot looks for, once the config's mappings are applied
    table: str = ""
    is_met: bool = False
    spare: tuple[str, ...] = ()  # the tracker's names of this kind that no pack uses
    likely: str = ""  # the one of those to map it to, if one stands out
    is_grid: bool = False
    is_guess: bool = False  # it stands out by its contents, not by its spelling

    @property
    def label(self) -> str:
        if self.is_grid:
            return "grid, with letters across the top and numbers down the side"
        if self.kind == "column":
            return f'column "{self.name}" in the {self.table} table'
        return f'table with a "{self.name}" header' if self.kind == "table" else f'value labelled "{self.name}"'


def needs_of(pack: PackSpec, state: State) -> Iterator[Need]:
    """Each table, followed by its columns; then the single values."""
    words = state.rules.words(pack)
    for table in tracker_tables(pack):
        name = TableSpec(table).name(words)
        tracker = state.holder_of(name)
        is_there = fold(name) in map(fold, tracker.tables)
        need = Need("table", TableSpec(table).key, name, is_met=is_there, is_grid=issubclass(table, GridCell))
        yield need if is_there or need.is_grid else _with_likely_table(need, table, words, state)
        yield from _columns(table, words, state)
    wanted = {column.header: words.header(column.header) for column in tracker_columns_in(pack.game)}
    spare = _without(state.tracker.labels, list(wanted.values()))
    for ours, name in wanted.items():
        need = Need("value", ours, name, is_met=fold(name) in map(fold, state.tracker.labels))
        yield need if need.is_met else replace(need, spare=spare, likely=_spelt_alike(name, spare))


def unreadable_cells(pack: PackSpec, state: State) -> Iterator[str]:
    """Why each cell that the pack would read, and that is there, cannot be read."""
    needs = list(needs_of(pack, state))
    met = {(need.table, need.ours) for need in needs if need.is_met and need.kind != "table"}
    absent = {need.ours for need in needs if need.kind == "table" and not need.is_met}
    owners: list[tuple[Any, str]] = [(state.rules.game(Draft(state), pack), "")]
    for table in tracker_tables(pack):
        name = TableSpec(table).name(state.rules.words(pack))
        owners += [(table(Draft(state), row), name) for row in rows_in(state.holder_of(name), name)]
    for owner, name in owners:
        for column in tracker_columns_in(type(owner)):
            try:
                if (name, column.header) in met and not (column.links_to and column.links_to.key in absent):
                    column.read(owner)
            except Unreadable as error:
                yield str(error)


def rows_in(tracker: Tracker, table: str) -> list[str]:
    with suppress(Unreadable):
        return tracker.rows(table)
    return []


def key_header(tracker: Tracker, table: str) -> str:
    """What the page itself calls the rows of a table that was recognised by its other columns, if it says."""
    plain, rows = Tracker(tracker.text), rows_in(tracker, table)
    return next((name for name in plain.tables if rows and rows_in(plain, name) == rows), "")


def _columns_in(tracker: Tracker, table: str) -> list[str]:
    with suppress(Unreadable):
        return tracker.columns(table)
    return []


def _without(names: list[str], used: list[str]) -> tuple[str, ...]:
    taken = set(map(fold, used))
    return tuple(name for name in names if fold(name) not in taken)


def _spelt_alike(name: str, spare: tuple[str, ...]) -> str:
    """Its plural, a misspelling, or the only name with the same words and more, or fewer."""
    ours = set(map(stem, name.split()))
    theirs = {other: set(map(stem, other.split())) for other in spare}
    overlapping = [other for other, words in theirs.items() if ours <= words or words <= ours]
    return nearest(name, spare, _SAME_WORD) or (overlapping[0] if len(overlapping) == 1 else "")


def _with_likely_table(need: Need, table: type[Row], words: Glossary, state: State) -> Need:
    tracker = state.holder_of(need.name)
    spare = _without(tracker.tables, [shape.name for shape in shapes_of(state.rules.packs, state.rules.glossary)])
    wanted = TableSpec(table).shape(words).columns

    def columns_alike(other: str) -> int:
        return sum(bool(_spelt_alike(name, tuple(_columns_in(tracker, other)))) for name in wanted)

    best = max(spare, key=columns_alike, default="")
    by_columns = best if best and 2 * columns_alike(best) >= max(len(wanted), 3) else ""
    return replace(need, spare=spare, likely=_spelt_alike(need.name, spare) or by_columns)


def _columns(table: type[Row], words: Glossary, state: State) -> list[Need]:
    name = TableSpec(table).name(words)
    tracker = state.holder_of(name)
    shapes = shapes_of(state.rules.packs, state.rules.glossary)
    used = [header for shape in shapes if shape.name == name for header in shape.columns]
    spare = _without(_columns_in(tracker, name), used)
    needs: dict[ColumnSpec, Need] = {}
    for column in tracker_columns_in(table):
        header = words.header(column.header)
        need = Need("column", column.header, header, name, _has_column(tracker, name, header), spare)
        if not need.is_met and (likely := _spelt_alike(header, spare)):
            need, spare = replace(need, likely=likely), _without(list(spare), [likely])
        needs[column] = need
    # Each guess may leave another column with only one candidate.
    for column in list(needs) * 2:
        if not (needs[column].is_met or needs[column].likely):
            fitting = [other for other in spare if _fits(column, Address(name, "", other), state)]
            if len(fitting) == 1:
                needs[column] = replace(needs[column], likely=fitting[0], is_guess=True)
                spare = _without(list(spare), fitting)
    return list(needs.values())


def _has_column(tracker: Tracker, table: str, header: str) -> bool:
    """A column under a two-row header has several spellings, so only asking for it tells."""
    if fold(header) in map(fold, _columns_in(tracker, table)):
        return True
    with suppress(Unreadable):
        tracker.get(Address(table, "\0", header))
        return True
    return False


def _fits(spec: ColumnSpec, place: Address, state: State) -> bool:
    """Whether the cells in a column of the tracker look like values of the pack's column."""
    tracker, column = state.holder_of(place.table), spec.column
    try:
        cells = [tracker.get(place._replace(row=row)) or "" for row in tracker.rows(place.table)]
        filled = [cell for cell in cells if not values.is_blank(cell)]
        if isinstance(column, Number | Decimals):
            amounts = [values.read_number(cell) or 0 for cell in filled]
            return bool(filled) and (isinstance(column, Decimals) or all(each == int(each) for each in amounts))
        if spec.links_to:
            return any(spec.links_to.find(Draft(state), cell) for cell in filled)
        if isinstance(column, Flag | Counts) and not all(cell[0].isdigit() and cell[-1].isdigit() for cell in filled):
            read = values.read_flag if isinstance(column, Flag) else values.read_counts
            for cell in filled:
                read(cell)  # raises for one of another kind
            return bool(filled)
    except (Unreadable, ValueError):
        return False
    return not isinstance(column, Flag | Counts) and any(map(str.isalpha, "".join(filled)))
