"""Telling a table's titles and headers from its body."""

import re
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

from parsers.names import fold
from parsers.tracker.cells import cell_name, is_heading
from parsers.wiki.tables import MAX_CELLS, ScannedPage, WikiCell, WikiRow, WikiTable, check_limit
from parsers.wiki.text import UNSEEN_STYLE, visible

_SMALL_PRINT = re.compile(r"<(sup|small)>[^<]*+</\1>", re.I)
_UNITS = re.compile(r"\([^()]*+\)|\[[^\[\]]*+\]")
_IDLE = re.compile(r"(?<!non-)(?<!not )\b(?:idle[ds]?|inactive)\b", re.I)
_ACTIVE = re.compile(r"\bactive\b", re.I)
_NUMBERING = frozenset(("", "#", "no", "no.", "nr", "№", "row", "rank"))


class Header(NamedTuple):
    """A column's name, and the other spellings, folded, that lead to it."""

    name: str
    spellings: frozenset[str]

    @property
    def may_be_numbering(self) -> bool:
        return fold(self.name) in _NUMBERING


@dataclass(eq=False)
class Frame:
    """A table cut into header rows and body. Its lines run across, or down if it is `transposed`."""

    page: ScannedPage
    table: WikiTable
    titles: list[str]
    head: list[WikiRow]
    body: list[WikiRow]
    transposed: bool = False

    @cached_property
    def width(self) -> int:
        return max(len(row.slots) for row in self.head)

    @cached_property
    def lines(self) -> list[WikiRow]:
        """In a transposed table, the rows that are its columns."""
        return [self.head[-1], *self.body]

    @cached_property
    def headers(self) -> list[Header]:
        if self.transposed:
            return _name_columns(self.page, [[row.at(0)] for row in self.lines])
        return _name_columns(self.page, [[row.at(column) for row in self.head] for column in range(self.width)])

    @cached_property
    def spellings(self) -> frozenset[str]:
        return frozenset().union(*(header.spellings for header in self.headers))

    @cached_property
    def first_column(self) -> int:
        """The first column that is not blank or mere numbering."""
        for column, header in enumerate(() if self.transposed else self.headers[:3]):
            names = (cell_name(self.page, row.at(column)).strip("#.") for row in self.body)
            if not header.may_be_numbering or any(name and not name.isdigit() for name in names):
                return column
        return 0

    @cached_property
    def is_sideways(self) -> bool:
        """Whether the headers are down the side and not along the top."""
        top = self.head[0].cells
        # `! Label || value` makes both cells headers.
        if len(top) == 2 and self.page.masked[top[1].opens - 2 : top[1].opens] == "||" and top[0].is_header:
            return all(row.cells[-1].is_header for row in self.body)
        return not _is_header_row(self.page, self.head[0]) and is_heading(self.page, top[0]) and self.has_side_headers

    @property
    def has_side_headers(self) -> bool:
        return all(is_heading(self.page, row.at(0)) for row in self.body)

    def turned(self) -> "Frame":
        return Frame(self.page, self.table, self.titles, self.head, self.body, transposed=True)


def frame_of(page: ScannedPage, table: WikiTable, headings: list[str]) -> Frame | None:
    """None for a table that has no cells, only serves to arrange other tables, or is of idle players."""
    titles = [visible(caption, inline=True) for caption in table.captions]
    rows = [row for row in table.rows if not (row.attributes and _is_left_out(row))]
    top = 0
    while top < len(rows) - 1 and (_is_divider(rows[top]) or _is_empty(page, rows[top])):
        titles.append(cell_name(page, rows[top].cells[0]))
        top += 1
    if not rows or any("{|" in page.masked[cell.start : cell.end] for cell in rows[top].cells):
        return None
    below = top + 1
    while below < min(len(rows), top + 4) and _continues_header(page, rows[below - 1], rows[below]):
        below += 1
    if any(map(_says_idle, titles + headings)):
        return None
    body = list(_rows_in_play(page, rows[below:]))
    frame = Frame(page, table, list(filter(None, titles + headings)), rows[top:below], body)
    check_limit(frame.width * len(body), MAX_CELLS, "table cells")  # short rows read as full ones
    return frame


def _rows_in_play(page: ScannedPage, rows: list[WikiRow]) -> Iterator[WikiRow]:
    """Without dividers, and without the rows from one that says "idle" to the next."""
    is_idle = False
    for row in rows:
        first = row.cells[0]
        is_lone_header = len(row.slots) == 1 and first.is_header
        if (row.spread and _is_divider(row)) or (is_lone_header and _says_idle(cell_name(page, first))):
            is_idle = _says_idle(cell_name(page, first))
        elif not is_idle:
            yield row


def _says_idle(title: str) -> bool:
    return bool(_IDLE.search(title)) and not _ACTIVE.search(title)


def _is_left_out(row: WikiRow) -> bool:
    return "sortbottom" in row.attributes or bool(UNSEEN_STYLE.search(row.attributes))


def _is_divider(row: WikiRow) -> bool:
    return len(row.cells) == 1 and row.cells[0].colspan == len(row.slots) > 1


def _is_empty(page: ScannedPage, row: WikiRow) -> bool:
    return not any(page.masked[cell.start : cell.end].strip() for cell in row.cells)


def _is_header_row(page: ScannedPage, row: WikiRow) -> bool:
    """Whether every cell is a header, but for a blank corner."""
    corner, *others = row.cells
    return all(is_heading(page, cell) for cell in others) and (is_heading(page, corner) or not cell_name(page, corner))


def _continues_header(page: ScannedPage, upper: WikiRow, lower: WikiRow) -> bool:
    if not upper.spread or not _is_header_row(page, upper):
        return False
    if any(cell.rowspan > 1 for cell in upper.cells):
        return True
    return any(cell.colspan > 1 for cell in upper.cells) and _is_header_row(page, lower) and not _is_divider(lower)


def _name_columns(page: ScannedPage, stacks: list[list[WikiCell | None]]) -> list[Header]:
    """Give each column the shortest of its names that no other column has."""
    choices = [_names(page, stack) for stack in stacks]
    uses = Counter(spelling for names in choices for spelling in names)
    headers = []
    for names in choices:
        *_, fullest = names
        own = [spelling for spelling in names if uses[spelling] == 1] or [fullest]
        headers.append(Header(names[own[0]], frozenset((*own, fullest))))
    return headers


def _names(page: ScannedPage, stack: list[WikiCell | None]) -> dict[str, str]:
    """The names of a column by their folded form: without units, as typed, and with its upper headers."""
    named = {name: cell for cell in stack if cell and (name := cell_name(page, cell))}
    if not named:
        return {"": ""}
    *uppers, lower = named
    bare = lower
    if not lower.isalpha() or "<" in page.text[named[lower].start : named[lower].end]:
        source = page.text[named[lower].start : named[lower].end]
        bare = visible(_SMALL_PRINT.sub("", source), inline=True) if _SMALL_PRINT.search(source) else lower
        bare = " ".join(_UNITS.sub(" ", bare).split()).rstrip(" *†‡¹²³:") or lower
    return {fold(name): name for name in (bare, lower, " ".join((*uppers, bare)), " ".join((*uppers, lower)))}
