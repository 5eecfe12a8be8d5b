"""Slips in a table's markup that would hide a row, or mix it up with its neighbour."""

import re
from collections.abc import Iterator

from parsers.names import excerpt
from parsers.wiki.tables import ScannedPage, WikiRow, WikiTable
from parsers.wiki.text import visible

LINE_WITHOUT_PIPE = re.compile(r"^(?![ \t]*[|!]).*\|\|.*", re.M)
_CELL_LINE = re.compile(r"^[ \t]*(?:!|\|(?![-+}])).*", re.M)
_FIRST_HEADERS = re.compile(r"(?i)^\W*(?:phrase|when|term|column|name|limit|requires|effects?)\b")


def _first_cell(line: str) -> str:
    return excerpt(visible(line.strip().lstrip("|! ").partition("||")[0], inline=True))


def outside_tables(page: ScannedPage) -> Iterator[str]:
    """One sentence for each run of cells that no table holds."""
    start = 0
    for end, resume in [*((table.start, table.end) for table in page.tables), (len(page.text), 0)]:
        line = _CELL_LINE.search(page.masked, start, end) if start < end else None
        typed = page.text[line.start() : line.end()] if line else ""
        if typed.lstrip().startswith("!") and _FIRST_HEADERS.match(typed):
            yield f"The table headed {excerpt(typed.strip('! '))} is not read: its first line must be {{|."
        elif line and ("||" in typed or "|-" in page.masked[start:end]):
            yield f"The row {_first_cell(typed)} is not read, as no table holds it. Move it above the |}}."
        start = max(start, resume)


def within(page: ScannedPage, table: WikiTable, head: WikiRow) -> Iterator[str]:
    for line in LINE_WITHOUT_PIPE.finditer(page.masked, table.start, table.end):
        if not line[0].lstrip(": ").startswith("{|"):
            yield f"The row {_first_cell(page.text[line.start() : line.end()])} is not read: it must begin with |."
    for cell in head.cells if head.cells[0].is_header else ():
        if not cell.is_header:
            row = _first_cell(page.text[cell.start : cell.end])
            yield f"The row {row} is not read: a line with |- must come between it and the headers."
            break


def run_together(row: WikiRow, width: int) -> list[WikiRow]:
    """The rows that were meant, where a |- between them is missing. Only the later ones are at fault."""
    cells = row.cells
    starts = [at for at, cell in enumerate(cells) if cell.starts_line]
    if len(starts) == len(cells):  # a line for each cell
        starts = [] if len(cells) % width else list(range(0, len(cells), width))
    if row.spread or len(cells) <= width or starts[1:2] != [width]:
        return [row]
    problem = "a line with |- must come before it"
    return [
        WikiRow(row.start, row.body, row.end, "", row.masked, problem if start else row.problem, None, cells[start:end])
        for start, end in zip(starts, [*starts[1:], len(cells)], strict=True)
    ]
