"""Edits to a page's text that set a cell, add a row or remove one."""

import re
from collections import Counter
from collections.abc import Iterable
from itertools import pairwise
from typing import NamedTuple

from parsers.names import fold
from parsers.tracker.addresses import Markup
from parsers.tracker.cells import cell_mask, cell_text
from parsers.tracker.relisting import Writer
from parsers.tracker.rewriting import restyle_name
from parsers.tracker.sheets import Place, Sheet
from parsers.tracker.values import is_blank
from parsers.wiki.mask import COMMENT, mask
from parsers.wiki.tables import BLANKS, ScannedPage, WikiCell, WikiRow
from parsers.wiki.text import escape, tidy

_COMMENTS = re.compile(f"{COMMENT}+")
_SAMPLE_ROWS = 30


class Splice(NamedTuple):
    start: int
    end: int
    text: str


def apply(text: str, splices: Iterable[Splice]) -> str:
    pieces: list[str] = []
    at = 0
    for start, end, new in sorted(splices):
        pieces += text[at:start], new
        at = end
    return "".join((*pieces, text[at:]))


def set_cell(page: ScannedPage, cell: WikiCell, value: str, writer: Writer) -> Splice | None:
    """None if the change would lose some of the cell's markup."""
    masked = cell_mask(page, cell)
    # Comments on the lines below, such as a row commented out, are no part of the value.
    line_end = masked.find("\n", len(masked.rstrip(BLANKS)))
    masked = (masked[:line_end] if line_end >= 0 else masked).rstrip("\r")
    if masked.strip():
        start, end = cell.start + len(masked) - len(masked.lstrip()), cell.start + len(masked.rstrip())
    else:
        start = end = cell.start + min(len(masked), 1)
    if page.masked[start - 1] == "\n" and page.masked[start] in "*#:":
        start -= 2 if page.masked[start - 2] == "\r" else 1
    new = value if isinstance(value, Markup) else writer.rewrite(page.text[start:end], tidy(value))
    if new is None:
        return None
    before, after = page.masked[max(start - 3, 0) : start], page.masked[end : end + 1]
    if start == cell.start:
        # Touching the pipe before it, `-5` would break the row, and nothing at all would join two marks.
        opening = mask(new).lstrip(COMMENT)[:1]
        is_usually_spaced = start == end and (before == " ||" or before.endswith(":"))
        if not opening or (cell.starts_line and opening in "-+}") or is_usually_spaced:
            new = " " + new
    elif start == end and after in ("|", "!"):
        new += " "
    return Splice(start, end, new)


def lengthen_row(page: ScannedPage, place: Place) -> Splice:
    """Add empty cells to a short row, as far as `place`."""
    row, last = place.row, place.row.cells[-1]
    masked = page.masked[last.start : last.end]
    end = last.start + len(masked.rstrip(BLANKS))
    missing = sum(row.at(column) is None for column in range(place.column + 1))
    needs_own_line = last.is_header or (last.starts_line and len(row.cells) > 1) or "\n" in masked.rstrip(BLANKS)
    return Splice(end, end, (_newline(page) + "| " if needs_own_line else " ||") * missing)


def remove_row(page: ScannedPage, row: WikiRow) -> Splice:
    """Comments within the row's lines go with it. Those on lines of their own, or holding other rows, stay."""
    kept = []
    for run in _COMMENTS.finditer(page.masked, row.start, row.end):
        comment = page.text[run.start() : run.end()]
        is_alone = page.masked[run.start() - 1] == "\n" and page.masked[run.end() : run.end() + 1] in "\r\n"
        if is_alone or "|-" in comment:
            kept.append(comment + _newline(page))
    return Splice(row.start, row.end, "".join(kept))


def add_row(sheet: Sheet, name: str, shown: str) -> Splice:
    """A blank row whose key is `name` and reads as `shown`, typed like the rows round it."""
    frame, page = sheet.frame, sheet.frame.page
    entries = [entry for same in sheet.entries.values() for entry in same]
    names = [fold(entry.name) for entry in entries]
    is_sorted = len(names) > 1 and all(a <= b for a, b in pairwise(names))
    following = next((entry.row for entry in entries if is_sorted and fold(entry.name) > fold(shown)), None)
    last = max((entry.row for entry in entries), key=lambda row: row.start, default=frame.head[-1])
    # A broken row may go on past its end, so nothing is put straight after one.
    at = following.start if following else last.start if last.problem else last.end

    models = [row for entry in entries[-_SAMPLE_ROWS:] if _is_regular(row := entry.row, frame.width)]
    sources = [_usual_blank(sheet)] * frame.width
    if isinstance(name, Markup) or not models:
        sources[sheet.key] = name if isinstance(name, Markup) else escape(name)
    else:
        key = models[-1].cells[sheet.key]
        sources[sheet.key] = restyle_name(page.text[key.start : key.end], name)
    if models:
        cells = "".join(_cell_like(page, models, column, source) for column, source in enumerate(sources))
    else:
        one_a_line = frame.width > 1 and all(cell.starts_line for cell in frame.head[0].cells)
        cells = "\n| " + ("\n| " if one_a_line else " || ").join(sources)
    lines = f"|-{cells}\n" if page.masked[at - 1] == "\n" else f"\n|-{cells}"
    return Splice(at, at, lines.replace("\n", _newline(page)))


def _usual_blank(sheet: Sheet) -> str:
    """How the table usually writes a blank."""
    cells = (cell for row in sheet.frame.body[:_SAMPLE_ROWS] for cell in row.cells[: sheet.frame.width])
    blanks = Counter(filter(is_blank, (cell_text(sheet.frame.page, cell) for cell in cells)))
    return escape(blanks.most_common(1)[0][0]) if blanks else "-"


def _is_regular(row: WikiRow, width: int) -> bool:
    return len(row.cells) == len(row.slots) == width and not row.problem


def _cell_like(page: ScannedPage, models: list[WikiRow], column: int, source: str) -> str:
    """A cell with the marks and padding of its column, and with the attributes that the whole column has."""
    cells = [row.cells[column] for row in models]
    cell = cells[-1]
    mark = "\n" + page.masked[cell.opens - 1] if cell.starts_line else page.masked[cell.opens - 2 : cell.opens]
    attributes = {page.text[other.opens : other.start] for other in cells}
    shared = attributes.pop() if len(attributes) == 1 else ""
    typed = page.masked[cell.start : cell.end]
    is_tight = typed[:1].strip() and source[:1] not in "-+}"
    content = source if is_tight else " " + source
    if column + 1 < len(models[-1].cells) and not models[-1].cells[column + 1].starts_line:
        is_aligned = any(page.masked[other.start : other.end].lstrip().endswith("  ") for other in cells)
        content = (content + " " * bool(source and typed.endswith(" "))).ljust(len(typed) if is_aligned else 0)
    return mark + ("" if "span" in shared.lower() else shared) + content


def _newline(page: ScannedPage) -> str:
    return "\r\n" if "\r\n" in page.text else "\n"
