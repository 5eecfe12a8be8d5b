"""Changing a page's cells and rows with care for its markup, and checking that it then reads as it should."""

from collections.abc import Mapping
from contextlib import suppress

from parsers.names import fold
from parsers.tracker import splices
from parsers.tracker.addresses import Address, Markup, folded, refusal
from parsers.tracker.locating import cell_at
from parsers.tracker.pieces import Reader
from parsers.tracker.reading import ParsedPage
from parsers.tracker.relisting import Writer
from parsers.tracker.sheets import Place, Sheet, row_key
from parsers.tracker.sort_keys import key_in, with_key_for
from parsers.tracker.splices import Splice
from parsers.tracker.symbols import bare
from parsers.wiki.tables import Unreadable, WikiCell
from parsers.wiki.text import tidy


def with_changes(page: ParsedPage, changes: Mapping[Address, str | None]) -> ParsedPage:
    rows = {address: value for address, value in changes.items() if address.table and not address.column}
    # Adding first leaves the old rows as a model of the table's style.
    for address, value in sorted(rows.items(), key=lambda change: change[1] is None):
        page = _without_row(page, address) if value is None else _with_row(page, address, value)
    removed = {folded(address)[:2] for address, value in rows.items() if value is None}
    cells = [address for address in changes if address not in rows and folded(address)[:2] not in removed]
    return _with_cells(page, {address: changes[address] for address in cells})


def _spliced(page: ParsedPage, edits: list[Splice]) -> ParsedPage:
    return ParsedPage(splices.apply(page.text, edits), page.shapes, page.hints)


def _outline(page: ParsedPage) -> list[list[int]]:
    return [[len(row.cells) for row in table.rows] for table in page.survey.page.tables]


def _with_cells(page: ParsedPage, changes: Mapping[Address, str | None]) -> ParsedPage:
    edits: dict[int, Splice] = {}
    to_check: dict[Address, str] = {}
    for address, value in changes.items():
        where = page.locator.locate(address)
        if where is None:
            if value is None:
                continue
            raise refusal(address, "changed", "there is no such row")
        cell = cell_at(where)
        value = "-" if value is None else value
        shown = _shown(value, Reader(page.hints, address.column))
        if page.get(address) == shown and (not isinstance(value, Markup) or value == page.source(address)):
            continue
        if cell is None:
            assert isinstance(where, Place)
            longer = _spliced(page, [splices.lengthen_row(page.survey.page, where)])
            if not cell_at(longer.locator.locate(address)):
                raise refusal(address, "changed", "its row is too short")
            return _with_cells(longer, changes)
        if cell.rowspan > 1 or cell.colspan > 1:
            raise refusal(address, "changed", "its cell spans several rows or columns")
        edit = _splice_for(page, address, cell, value)
        if edits.setdefault(cell.start, edit) != edit:
            raise refusal(address, "changed", "it was given two values at once")
        to_check[address] = value
    edited = _spliced(page, list(edits.values())) if edits else page
    for address, value in to_check.items():
        _check_reads_back(edited, address, _shown(value, Reader(page.hints, address.column)))
        # Single values may share a line, where only their bold keeps them apart.
        if not address.table and not page.survey.labels.keys() <= edited.survey.labels.keys():
            raise refusal(address, "changed", "that would hide another value on its line")
    marked_up = next((address for address, value in to_check.items() if isinstance(value, Markup)), None)
    if marked_up and _outline(edited) != _outline(page):
        raise refusal(marked_up, "changed", "its markup would add or hide other cells")
    return edited


def _splice_for(page: ParsedPage, address: Address, cell: WikiCell, value: str) -> Splice:
    """The edit of one cell, and of its sort key."""
    text = page.text
    sources = (text[each.start : each.end].strip(" ").rstrip() for _, each in page.typed_column(address))
    writer = Writer(Reader(page.hints, address.column), text, sources, is_single_value=not address.table)
    if not (edit := splices.set_cell(page.survey.page, cell, value, writer)):
        raise refusal(address, "changed", "some of its markup would be lost")
    typed = text[cell.opens : edit.start] + edit.text
    if key_in(typed) is None:
        return edit
    shown = _shown(value, writer.reader)
    others = ((said, text[each.opens : each.end]) for said, each in page.typed_column(address))
    return Splice(cell.opens, edit.end, with_key_for(typed, page.read(address, cell), shown, others))


def _with_row(page: ParsedPage, address: Address, name: str) -> ParsedPage:
    sheets = page.locator.sheets(address.table)
    if page.locator.entry(address.table, address.row):
        return page
    if not isinstance(name, Markup) and fold(name) != fold(address.row):
        name = address.row
    shown = _shown(name, Reader()).replace("\n", " ")
    # Of joined tables, each that has columns of its own needs the row; one that only has more rows does not.
    edits: list[Splice] = []
    covered: set[str] = set()
    for sheet in reversed(sheets):
        columns = {fold(header.name) for header in sheet.columns.values()}
        if not edits or len(columns - covered) > len(columns & covered):
            _require_own_rows(sheet, address)
            edits.append(splices.add_row(sheet, name, shown))
            covered |= columns
    edited = _spliced(page, edits)
    _check_reads_back(edited, address, shown)
    _check_other_rows(page, edited, address)
    return edited


def _without_row(page: ParsedPage, address: Address) -> ParsedPage:
    sheets = page.locator.sheets(address.table)
    if not page.locator.entry(address.table, address.row):
        return page
    edits = []
    for sheet in sheets:
        for entry in sheet.entries.get(row_key(sheets, address.row), ()):
            _require_own_rows(sheet, address)
            if cause := sheet.flaw(entry.row):
                raise refusal(address, "removed", cause)
            edits.append(splices.remove_row(page.survey.page, entry.row))
    edited = _spliced(page, edits)
    _check_other_rows(page, edited, address)
    return edited


def _check_other_rows(page: ParsedPage, edited: ParsedPage, address: Address) -> None:
    """Spans can make other rows shift when one comes or goes."""
    is_plain = not any(row.spread for sheet in page.locator.sheets(address.table) for row in sheet.frame.body)
    table, row, _ = folded(address)
    if is_plain and len(page.locator.rows(table)) - len(edited.locator.rows(table)) in (-1, 1):
        return
    if any(fold(other.table) == table and fold(other.row) != row for other in page.changed(edited)):
        raise refusal(address, "changed", "that would shift the cells of other rows")


def _shown(value: str, reader: Reader) -> str:
    return reader.text(value) if isinstance(value, Markup) else tidy(value)


def _check_reads_back(edited: ParsedPage, address: Address, shown: str) -> None:
    with suppress(Unreadable):
        if edited.get(address) in (shown, shown if address.column else bare(shown)):
            return
    raise refusal(address, "changed", "the page would not read back as it should")


def _require_own_rows(sheet: Sheet, address: Address) -> None:
    if not sheet.has_own_rows:
        raise refusal(address, "added or removed", "the table is a grid, or has its names across the top")
