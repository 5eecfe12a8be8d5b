"""A table as named rows and columns, whether it is ordinary, transposed or a grid."""

import re
from collections import Counter
from dataclasses import dataclass, field
from functools import cached_property
from typing import NamedTuple

from parsers.names import fold
from parsers.tracker.cells import cell_name
from parsers.tracker.frames import Frame, Header
from parsers.tracker.hints import Hints
from parsers.tracker.symbols import bare, split_marks
from parsers.tracker.totals import is_totals, may_be_totals, stands_out
from parsers.tracker.values import is_blank
from parsers.wiki.mask import COMMENT, TEMPLATE
from parsers.wiki.tables import WikiCell, WikiRow, is_mistaken_break

_LETTERS = re.compile(r"[A-Za-z]{1,2}")
_DIGITS = re.compile(r"[0-9]{1,4}")
_WRAPPED_CELLS = re.compile(rf"\n[ \t{COMMENT}]*+[^|!\n][^\n]*?\|\|")


class NamedRow(NamedTuple):
    """A named row of a sheet. `column` is where it lies in `row` if the sheet is transposed or a grid."""

    name: str
    row: WikiRow
    column: int
    has_key_cell: bool = True  # a grid's square has none

    @property
    def key_cell(self) -> WikiCell | None:
        return self.row.at(self.column) if self.has_key_cell else None


class Place(NamedTuple):
    """Where a value belongs. A short row may have no cell there."""

    row: WikiRow
    column: int
    width: int


@dataclass(eq=False)
class Sheet:
    name: str
    frame: Frame
    key: int
    hints: Hints
    columns: dict[int, Header] = field(init=False)

    def __post_init__(self) -> None:
        headers = enumerate(self.frame.headers)
        self.columns = {column: header for column, header in headers if header.name and column != self.key}

    @cached_property
    def entries(self) -> dict[str, list[NamedRow]]:
        """The rows by folded name, in order; more than one under a name is a duplicate."""
        entries: dict[str, list[NamedRow]] = {}
        for entry in self._read_entries():
            entries.setdefault(fold(entry.name), []).append(entry)
        return entries

    @cached_property
    def aliases(self) -> dict[str, str]:
        """The other spelling of each name that has marks, with them or without, folded."""
        typed = ((cell_name(self.frame.page, same[0].key_cell), name) for name, same in self.entries.items())
        pairs = [(fold(each), name) for text, name in typed if bare(text) != text for each in (text, bare(text))]
        uses = Counter(spelling for spelling, _ in pairs)
        return {spelling: name for spelling, name in pairs if uses[spelling] == 1}

    @property
    def has_own_rows(self) -> bool:
        """Whether each entry is a row of the wikitext, which can be added or removed."""
        return not self.frame.transposed

    def is_mere_value(self, entry: NamedRow, column: int) -> bool:
        """The first column and any numbering decide what kind of table it is, and a row's cells whether it sums up."""
        is_plain_column = column not in (0, self.key) and not self.columns[column].may_be_numbering
        return self.has_own_rows and is_plain_column and not entry.row.spread and not may_be_totals(entry.name)

    def find_columns(self, name: str) -> list[int]:
        return self._columns_by_spelling.get(fold(name), [])

    @cached_property
    def _columns_by_spelling(self) -> dict[str, list[int]]:
        found: dict[str, list[int]] = {}
        for column, header in self.columns.items():
            for spelling in header.spellings:
                found.setdefault(spelling, []).append(column)
        return found

    def sole_place(self, row: str, column: str) -> Place | None:
        """The usual case, found quickly: one sound row and one column have these very names."""
        entries, columns = self.entries.get(fold(row), ()), self.find_columns(column)
        if len(entries) != 1 or len(columns) != 1:
            return None
        place = self.place(entries[0], columns[0])
        return None if self.flaw(place.row) else place

    def place(self, entry: NamedRow, column: int) -> Place:
        if self.frame.transposed:
            return Place(self.frame.lines[column], entry.column, self.frame.width)
        return Place(entry.row, column, self.frame.width)

    @cached_property
    def doubtful_rows(self) -> list[tuple[WikiRow, str]]:
        """Rows in which a name may be hiding, with the cause."""
        page, doubts = self.frame.page, []
        for row in self.frame.body:
            key = row.at(self.key) if self.has_own_rows else None
            if key and not cell_name(page, key) and TEMPLATE in page.masked[key.start : key.end]:
                doubts.append((row, "its name is made by a template"))
            elif cause := self.flaw(row):
                doubts.append((row, cause))
        return doubts

    def flaw(self, row: WikiRow) -> str:
        """Why the row's cells may not be under their own headers; or nothing."""
        page, width = self.frame.page, self.frame.width
        if len(row.slots) > width and any(not is_blank(cell_name(page, cell)) for cell in row.slots[width:]):
            return row.problem or "the row has more cells than the table has headers"
        if len(row.slots) < width and _WRAPPED_CELLS.search(row.masked):
            return row.problem or "it has || on a line that does not start with |"
        return row.problem

    def _read_entries(self) -> list[NamedRow]:
        page, key = self.frame.page, self.key
        if self.frame.transposed:
            line = self.frame.lines[key]
            found = [NamedRow(cell_name(page, cell), line, column) for column, cell in enumerate(line.slots)][1:]
        else:
            rows = (row for row in self.frame.body if not (row.problem and is_mistaken_break(row.attributes)))
            found = [NamedRow(cell_name(page, row.at(key)), row, key) for row in rows]
        repeated_header = self.frame.headers[key].name
        named = [
            entry
            for entry in found
            if entry.name not in ("", "-", "–", "—")
            and not (entry.name == repeated_header and entry.key_cell and entry.key_cell.is_header)
        ]
        return self._without_marks(self._without_totals(named))

    def _without_totals(self, entries: list[NamedRow]) -> list[NamedRow]:
        doubtful = [entry for entry in entries if may_be_totals(entry.name)]
        if not doubtful:
            return entries
        other_keys = [entry.key_cell for entry in entries if entry.key_cell and not may_be_totals(entry.name)]
        others_stand_out = bool(other_keys) and all(stands_out(self.frame.page, key) for key in other_keys)

        def sums_up(entry: NamedRow) -> bool:
            cells = [place.row.at(place.column) for place in (self.place(entry, n) for n in self.columns)]
            return entry.key_cell is not None and is_totals(self.frame.page, entry.key_cell, cells, others_stand_out)

        totals = set(filter(sums_up, doubtful))
        return [entry for entry in entries if entry not in totals]

    def _without_marks(self, entries: list[NamedRow]) -> list[NamedRow]:
        """A mark stays in a name if the game spells it so, or if it is all that tells two rows apart."""
        parts = [split_marks(entry.name) for entry in entries]
        if not any(before or after for before, _, after in parts):
            return entries
        # Where every thing has an icon, cells elsewhere have it too. The first table is that of the players.
        are_icons = all(before for before, _, _ in parts) and self.frame.table is not self.frame.page.tables[0]
        uses = Counter(fold(name) for _, name, _ in parts)
        return [
            entry if are_icons or uses[fold(name)] > 1 or self.hints.knows(entry.name) else entry._replace(name=name)
            for entry, (_, name, _) in zip(entries, parts, strict=True)
        ]


@dataclass(eq=False)
class Grid(Sheet):
    """Letters one way and numbers the other. Each square is a row, and what is in it the only column."""

    contents: str = "Contents"

    def __post_init__(self) -> None:
        self.columns = {1: Header(self.contents, frozenset((fold(self.contents),)))}

    @property
    def has_own_rows(self) -> bool:
        return False

    def place(self, entry: NamedRow, column: int) -> Place:
        return Place(entry.row, entry.column, self.frame.width)

    def _read_entries(self) -> list[NamedRow]:
        tops = [(column, header.name) for column, header in enumerate(self.frame.headers) if column and header.name]
        sides = ((row, cell_name(self.frame.page, row.at(0))) for row in self.frame.body)
        return [
            NamedRow(side + top if top.isdigit() else top + side, row, column, has_key_cell=False)
            for row, side in sides
            if side
            for column, top in tops
        ]


def row_key(sheets: list[Sheet], row: str) -> str:
    """The folded name under which the sheets have a row, which may be asked for as typed, with its marks."""
    folded = fold(row)
    for sheet in sheets:
        if folded in sheet.entries:
            return folded
    return next((sheet.aliases[folded] for sheet in sheets if folded in sheet.aliases), folded)


def is_grid(frame: Frame) -> bool:
    tops = [header.name for header in frame.headers[1:] if header.name]
    for across, down in ((_LETTERS, _DIGITS), (_DIGITS, _LETTERS)):
        if len(tops) > 1 and all(map(across.fullmatch, tops)):
            sides = list(filter(None, (cell_name(frame.page, row.at(0)) for row in frame.body)))
            letters = tops if across is _LETTERS else sides
            # Short headers such as HP and XP are no grid: its letters run in order.
            in_order = len(letters) > 1 and abs(ord(letters[0][-1]) - ord(letters[1][-1])) == 1
            return in_order and all(map(down.fullmatch, sides)) and bool(sides)
    return False
