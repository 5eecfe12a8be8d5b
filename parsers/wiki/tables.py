"""Finding the tables, rows and cells of a page as MediaWiki does, with their offsets.

A row is split into cells only when someone asks, which is what makes a large table cheap.
"""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from itertools import islice

from parsers.wiki.mask import COMMENT, NESTED, TEMPLATE, Hidden, cover, mask

MAX_PAGE_CHARACTERS = 2_100_000
MAX_TABLES = 500
MAX_CELLS = 100_000  # on a page, counting row breaks and every place that a span covers
MAX_NESTING = 10
MAX_SPAN = 1000

BLANKS = " \t\r\n" + COMMENT
_MADE_BY_TEMPLATE = "a template may be making some of its rows"
_INDENT = rf"[ \t\r{COMMENT}]*+"
_STRUCTURE = re.compile(rf"\n{_INDENT}(?:\|([-+}}])|:*+{_INDENT}\{{\|)([^\n]*+)")
_CELL_LINE = re.compile(rf"^{_INDENT}(\|(?!\+)|!)([^\n]*+)(?s:.*?)(?=\n{_INDENT}[|!]|\Z)", re.M)
_CELL_MARK = re.compile(rf"\|\||!!|\n{_INDENT}[|!]")
_SPAN = re.compile(r"""(?<![\w-])(row|col)span\s*+=\s*+["']?\s*+\+?0*([0-9]{1,9})""", re.I)
_TEMPLATE_LINE = re.compile(rf"^{_INDENT}{TEMPLATE}", re.M)
_TEMPLATE_RUN = re.compile(f"{TEMPLATE}+")
_TEMPLATE_PIPE = re.compile(r"\{\{\s*+!!?\s*+\}\}")
_SPLIT_MARK = re.compile(rf"^{_INDENT}\|{COMMENT}++[-+}}]|[^|\n]\|{COMMENT}++\||[^!\n]!{COMMENT}++!", re.M)


class Unreadable(Exception):
    """Something cannot be read or changed safely. The text is a sentence for players."""


@dataclass(slots=True)
class WikiCell:
    """`opens:start` holds the attributes and their pipe, if any; `start:end` is the content with its padding."""

    opens: int
    start: int
    end: int
    is_header: bool = False
    starts_line: bool = False
    rowspan: int = 1
    colspan: int = 1


@dataclass(slots=True, eq=False)
class WikiRow:
    """`start:end` is whole lines from the row's `|-` on. `masked` is the part after that line, from `body`."""

    start: int
    body: int
    end: int
    attributes: str
    masked: str
    problem: str = ""
    # One cell a column, where spans are involved; None marks a hole.
    spread: list[WikiCell | None] | None = None
    _cells: list[WikiCell] | None = None

    @property
    def cells(self) -> list[WikiCell]:
        """The cells typed in this row."""
        if self._cells is None:
            self._cells = list(self._split())
        return self._cells

    @property
    def slots(self) -> list[WikiCell] | list[WikiCell | None]:
        """The cell that shows in each column."""
        return self.spread or self.cells

    def at(self, column: int) -> WikiCell | None:
        if self._cells is None:
            return next(islice(self._split(), column, None), None)
        slots = self.slots
        return slots[column] if column < len(slots) else None

    def _split(self) -> Iterator[WikiCell]:
        for line in _CELL_LINE.finditer(self.masked):
            is_header = line[1] == "!"
            first = opens = self.body + line.start(2)
            line_end = self.body + line.end(2)
            for piece in (line[2].replace("!!", "||") if is_header else line[2]).split("||"):
                end = opens + len(piece)
                start = opens + _attributes_length(piece) if "|" in piece else opens
                cell_end = self.body + line.end() if end == line_end else end
                yield WikiCell(opens, start, cell_end, is_header, opens == first)
                opens = end + 2


@dataclass(slots=True, eq=False)
class WikiTable:
    """A table with a `problem` cannot be trusted at all; a row with one spoils only itself."""

    start: int
    end: int = 0
    captions: list[str] = field(default_factory=list)
    rows: list[WikiRow] = field(default_factory=list)
    problem: str = ""


@dataclass(slots=True)
class ScannedPage:
    text: str
    masked: str
    tables: list[WikiTable]


@dataclass(slots=True)
class _OpenTable:
    """A table being scanned, and the row that it has reached."""

    table: WikiTable
    start: int
    body: int
    attributes: str = ""
    problem: str = ""
    nested: list[Hidden] = field(default_factory=list)

    def end_row(self, masked: str, end: int) -> None:
        body = masked[self.body : end]
        if self.nested:
            body = cover(body, self.nested)
            self.nested = []
        if body[:2] == "| " or _CELL_LINE.search(body):
            self.table.rows.append(WikiRow(self.start, self.body, end, self.attributes, body, self.problem))
        elif TEMPLATE in body:
            self.table.problem = _MADE_BY_TEMPLATE
        self.problem = ""

    def close(self, masked: str, row_end: int, end: int, outer: "list[_OpenTable]") -> None:
        self.end_row(masked, row_end)
        self.table.end = end
        if outer:
            outer[-1].nested.append(Hidden(self.table.start - outer[-1].body, end - outer[-1].body, NESTED))


def scan(text: str) -> ScannedPage:
    """Every table of a page, nested ones too, in order of opening. Raises Unreadable only past a limit."""
    check_limit(len(text), MAX_PAGE_CHARACTERS, "characters")
    masked = mask(text)
    marks = sum(1 for _ in islice(_CELL_MARK.finditer(masked), MAX_CELLS + 1)) if len(text) > MAX_CELLS else 0
    check_limit(marks, MAX_CELLS, "table cells")
    page = ScannedPage(text, masked, _find_tables(text, masked))
    for table in page.tables:
        region = masked[table.start : table.end]
        if TEMPLATE in region or COMMENT in region:
            for row in table.rows:
                _check_hidden_markup(text, table, row)
        if "span" in region.lower():
            marks = _spread_spans(table, marks)
    return page


def _find_tables(text: str, masked: str) -> list[WikiTable]:
    tables: list[WikiTable] = []
    stack: list[_OpenTable] = []
    # With a line break in front, a match starts at its line's offset and ends at the next line's.
    for line in _STRUCTURE.finditer("\n" + masked):
        (start, end), (mark, rest) = line.span(), line.groups()
        if mark is None:
            tables.append(WikiTable(start))
            stack.append(_OpenTable(tables[-1], end, end))
            check_limit(len(tables), MAX_TABLES, "tables")
            check_limit(len(stack), MAX_NESTING, "tables within one another")
        elif not stack:
            continue
        elif mark == "-":
            current = stack[-1]
            slip = rest and is_mistaken_break(rest)
            problem = "a line starts with |- and so breaks the row; put a space after the |" if slip else ""
            current.problem = current.problem or problem
            current.end_row(masked, start)
            current.start, current.body, current.attributes, current.problem = start, end, rest, problem
        elif mark == "+":
            current = stack[-1]
            current.table.captions.append(text[line.start(2) - 1 + _attributes_length(rest) : end - 1])
            if current.table.rows and rest[:1].isdigit():
                current.problem = "a line starts with |+ and so is a caption; put a space after the |"
        else:
            stack.pop().close(masked, start, line.start(2) - 1, stack)
    while stack:
        current = stack.pop()
        current.close(masked, len(text), len(text), stack)
        for row in current.table.rows[-1:]:
            if NESTED in row.masked:
                current.table.problem = "it is never closed with |}, or a table within it is not"
            elif "\n" in masked[row.cells[-1].start :].strip(BLANKS):
                row.problem = "the table is never closed with |}"
    return tables


def is_mistaken_break(attributes: str) -> bool:
    """`|-5` or `|- || 5` is a cell that MediaWiki takes for a row break, which leaves both halves in doubt."""
    return attributes[:1].isdigit() or "||" in attributes


def _attributes_length(piece: str) -> int:
    """How much of a cell is attributes: all up to a single pipe, unless that is a link's."""
    before, pipe, _ = piece.partition("|")
    return len(before) + 1 if pipe and "[[" not in before and "-{" not in before else 0


def _check_hidden_markup(text: str, table: WikiTable, row: WikiRow) -> None:
    if COMMENT in row.masked and _SPLIT_MARK.search(row.masked):
        row.problem = "a comment splits the marks between its cells"
    if TEMPLATE not in row.masked:
        return
    # A template that starts a line can start a row, unless it is the whole of a cell.
    contents = {cell.end - len(row.masked[cell.start - row.body : cell.end - row.body].lstrip()) for cell in row.cells}
    if any(row.body + line.end() - 1 not in contents for line in _TEMPLATE_LINE.finditer(row.masked)):
        table.problem = _MADE_BY_TEMPLATE
    for run in _TEMPLATE_RUN.finditer(row.masked):
        template = text[row.body + run.start() : row.body + run.end()]
        if "\n|-" in template or "{{!}}-" in template:
            table.problem = _MADE_BY_TEMPLATE
        elif _TEMPLATE_PIPE.search(template):
            row.problem = "a template makes some of its pipes"


def _spread_spans(table: WikiTable, places: int) -> int:
    """Put each spanning cell in every column and row that it covers. Returns the page's new count of places."""
    hanging: dict[int, tuple[WikiCell, int]] = {}
    for number, row in enumerate(table.rows):
        if not hanging and "span" not in row.masked.lower():
            continue
        placed = {column: cell for column, (cell, _) in hanging.items()}
        column = 0
        for cell in row.cells:
            for direction, digits in _SPAN.findall(row.masked, cell.opens - row.body, cell.start - row.body):
                if direction.lower() == "col":
                    cell.colspan = min(int(digits), MAX_SPAN) or 1
                else:
                    cell.rowspan = min(int(digits) or MAX_CELLS, len(table.rows) - number)
            while column in placed:
                column += 1
            # A long cell is read again in each place that it covers, so it counts as many.
            places += (cell.end - cell.start) * (cell.rowspan * cell.colspan - 1) // 100
            check_limit(places + column + cell.colspan, MAX_CELLS, "table cells")
            for covered in range(column, column + cell.colspan):
                placed[covered] = cell
                hanging[covered] = cell, number + cell.rowspan - 1
        row.spread = [placed.get(column) for column in range(max(placed) + 1)]
        hanging = {column: span for column, span in hanging.items() if span[1] > number}
        places += len(row.spread)
    return places


def check_limit(count: int, most: int, things: str) -> None:
    if count > most:
        raise Unreadable(f"The page cannot be read: it has more than {most:,} {things}.")
