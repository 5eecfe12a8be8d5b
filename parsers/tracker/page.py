"""The Tracker: reading and changing a page's cells by their addresses."""

from collections.abc import Callable, Iterator, Mapping
from contextlib import suppress
from functools import cached_property
from itertools import islice

from parsers.names import fold
from parsers.tracker import splices
from parsers.tracker.addresses import Address, folded, refusal
from parsers.tracker.cells import cell_value
from parsers.tracker.hints import NO_HINTS, Hints
from parsers.tracker.locating import Locator, cell_at
from parsers.tracker.pieces import Reader
from parsers.tracker.relisting import Writer
from parsers.tracker.retyping import PlainCells, Retyped, is_plain
from parsers.tracker.shapes import Shape
from parsers.tracker.sheets import Place, Sheet, row_key
from parsers.tracker.sort_keys import key_in, with_key_for
from parsers.tracker.splices import Markup, Splice
from parsers.tracker.survey import Survey
from parsers.tracker.symbols import bare
from parsers.wiki.tables import MAX_PAGE_CHARACTERS, Cell, Unreadable, scan
from parsers.wiki.text import tidy

MAX_PROBLEMS = 100


class Tracker:
    """One revision of a page. It never changes, and nothing is parsed until it is asked for."""

    def __init__(
        self, text: str, shapes: tuple[Shape, ...] = (), hints: Hints = NO_HINTS, like: "Tracker | None" = None
    ) -> None:
        """If this page is `like` another but for plain words, it shares all that has been read of that one."""
        self._text = text
        self._shapes = shapes
        self.hints = hints
        self._values: dict[Address, str | None] = {}  # those read so far
        self._names: dict[tuple[str, str], list[str]] = {}  # likewise
        is_worth_comparing = like and "_retyping" in vars(like) and (like._shapes, like.hints) == (shapes, hints)
        self._like = like if is_worth_comparing else None

    def __eq__(self, other: object) -> bool:
        if not isinstance(other, Tracker):
            return NotImplemented
        return (self._text, self._shapes, self.hints) == (other._text, other._shapes, other.hints)

    def __hash__(self) -> int:
        return hash(self._text)

    @property
    def text(self) -> str:
        return self._text

    @property
    def tables(self) -> list[str]:
        return self._names_of("tables", "", Locator.tables)

    @property
    def labels(self) -> list[str]:
        return self._names_of("labels", "", Locator.labels)

    @property
    def problems(self) -> list[str]:
        """What a player should mend: broken tables and rows, duplicate rows, a page past the limits."""
        return list(islice(self._original._locator.problems(), MAX_PROBLEMS))

    def titles(self, table: str) -> list[str]:
        """The table's captions and nearest headings."""
        sheets = self._original._survey.sheets.get(fold(table), ())
        return list(dict.fromkeys(title for sheet in sheets for title in sheet.frame.titles))

    def columns(self, table: str) -> list[str]:
        return self._names_of("columns", table, lambda locator: locator.columns(table))

    def rows(self, table: str) -> list[str]:
        return self._names_of("rows", table, lambda locator: locator.rows(table))

    def _names_of(self, things: str, table: str, read: Callable[[Locator], list[str]]) -> list[str]:
        original = self._original
        if (things, table) not in original._names:
            original._names[things, table] = read(original._locator)
        return original._names[things, table].copy()

    def get(self, address: Address) -> str | None:
        """The visible text, or None if the row is absent."""
        if address not in self._values:
            self._values[address] = self._look_up(address)
        return self._values[address]

    def texts(self, address: Address) -> Iterator[str]:
        """What each cell that can be read says, in the address's column."""
        for each in self._column_of(address):
            with suppress(Unreadable):
                yield self.get(each) or ""

    def _column_of(self, address: Address) -> list[Address]:
        with suppress(Unreadable):
            return [Address(address.table, row, address.column) for row in self.rows(address.table)]
        return [] if address.table else [address]

    def _look_up(self, address: Address) -> str | None:
        if self._retyping:
            original, retyped = self._retyping
            span = original._plain_cells.span(address)
            return retyped[span] if span in retyped else original.get(address)
        if address.table and not address.column:
            entry = self._locator.entry(address.table, address.row)
            return entry.name if entry else None
        where = self._locator.locate(address)
        return None if where is None else self._read(address, cell_at(where))

    def source(self, address: Address) -> str | None:
        """The cell's wikitext, or None if the row is absent."""
        if address.table and not address.column:
            if not (entry := self._locator.entry(address.table, address.row)):
                return None
            return self._text[entry.key_cell.start : entry.key_cell.end].strip() if entry.key_cell else entry.name
        if (where := self._locator.locate(address)) is None:
            return None
        return self._text[cell.start : cell.end].strip() if (cell := cell_at(where)) else ""

    def edit(self, changes: Mapping[Address, str | None]) -> "Tracker":
        """The page with these cells changed, and these rows added (a string) or removed (None)."""
        if retyped := self._with_plain_words(changes):
            return retyped
        tracker, removed = self, set()
        rows = {address: value for address, value in changes.items() if address.table and not address.column}
        # Adding first leaves the old rows as a model of the table's style.
        for address, value in sorted(rows.items(), key=lambda change: change[1] is None):
            tracker = tracker._without_row(address) if value is None else tracker._with_row(address, value)
            if value is None:
                removed.add(folded(address)[:2])
        return tracker._with_cells(
            {
                address: value
                for address, value in changes.items()
                if address not in rows and folded(address)[:2] not in removed
            }
        )

    def changed(self, other: "Tracker") -> set[Address]:
        """The cells and rows that read differently in `other`, or can be read in only one of the two."""
        if self == other:
            return set()
        original = self._original
        if original is other._original and not any(map(original._is_in_table, original.labels)):
            spans = {span for span, _ in self._retyped.items() ^ other._retyped.items()}
            cells = filter(None, map(original._plain_cells.address_at, spans))
            return {address for address in cells if self.get(address) != other.get(address)}
        untouched = {
            row for row, typed in self._survey.typed_rows.items() if other._survey.typed_rows.get(row) == typed
        }
        mine, theirs = self._snapshot(untouched), other._snapshot(untouched)
        return {
            address
            for key, (address, _) in (theirs | mine).items()
            if key not in mine or key not in theirs or mine[key][1] != theirs[key][1]
        }

    @cached_property
    def _locator(self) -> Locator:
        try:
            return Locator(Survey(scan(self._text), self._shapes, self.hints))
        except Unreadable as error:
            return Locator(Survey(scan(""), (), self.hints), str(error))

    @property
    def _survey(self) -> Survey:
        return self._locator.survey

    def _snapshot(self, skipped: set[tuple[str, str]]) -> dict[Address, tuple[Address, str | None]]:
        """Every address outside the skipped rows by its folded form, with its value, or None if it is unreadable."""
        addresses = [Address("", "", label) for label in self.labels]
        for table in self.tables:
            with suppress(Unreadable):
                columns = ["", *self.columns(table)]
                rows = (row for row in self.rows(table) if (fold(table), fold(row)) not in skipped)
                addresses += (Address(table, row, column) for row in rows for column in columns)
        snapshot: dict[Address, tuple[Address, str | None]] = {}
        for address in addresses:
            try:
                snapshot[folded(address)] = address, self._look_up(address)
            except Unreadable:
                snapshot[folded(address)] = address, None
        return snapshot

    def _read(self, address: Address, cell: Cell | None) -> str:
        text, cause = cell_value(self._survey.page, cell, Reader(self.hints, address.column)) if cell else ("", "")
        if cause:
            raise refusal(address, "read", cause)
        return text

    def _typed_column(self, address: Address) -> Iterator[tuple[str, Cell]]:
        """The cells of the address's column that can be read, each with its text."""
        for each in self._column_of(address):
            with suppress(Unreadable):
                if cell := cell_at(self._locator.locate(each)):
                    yield self._read(each, cell), cell

    def _splice_for(self, address: Address, cell: Cell, value: str) -> Splice:
        """The edit of one cell, and of its sort key."""
        text = self._text
        sources = (text[each.start : each.end].strip(" ").rstrip() for _, each in self._typed_column(address))
        writer = Writer(Reader(self.hints, address.column), text, sources, is_single_value=not address.table)
        if not (edit := splices.set_cell(self._survey.page, cell, value, writer)):
            raise refusal(address, "changed", "some of its markup would be lost")
        typed = text[cell.opens : edit.start] + edit.text
        if key_in(typed) is None:
            return edit
        shown = _shown(value, writer.reader)
        others = ((said, text[each.opens : each.end]) for said, each in self._typed_column(address))
        return Splice(cell.opens, edit.end, with_key_for(typed, self._read(address, cell), shown, others))

    def _spliced(self, edits: list[Splice]) -> "Tracker":
        return Tracker(splices.apply(self._text, edits), self._shapes, self.hints)

    @cached_property
    def _retyping(self) -> "tuple[Tracker, Retyped] | None":
        """The page through which this one is read, and the plain words that this one has otherwise."""
        like, self._like = self._like, None
        if like is None or len(self._text) > MAX_PAGE_CHARACTERS:
            return None
        cells = like._original._plain_cells
        guess = like._retyped | cells.guess_retyping(like.text, self._text)
        return (like._original, guess) if cells.text_with(guess) == self._text else None

    @property
    def _original(self) -> "Tracker":
        return self._retyping[0] if self._retyping else self

    @property
    def _retyped(self) -> Retyped:
        return self._retyping[1] if self._retyping else {}

    @cached_property
    def _plain_cells(self) -> PlainCells:
        return PlainCells(self._locator)

    def _is_in_table(self, label: str) -> bool:
        return any(isinstance(each.where, Place) for each in self._survey.labels[fold(label)])

    def _with_plain_words(self, changes: Mapping[Address, str | None]) -> "Tracker | None":
        """The usual edit, made quickly. None if this one needs more care."""
        cells, words = self._original._plain_cells, Retyped()
        for address, value in changes.items():
            span = cells.retypable(address)
            if not (span and value and is_plain(value) and is_plain(self.get(address))) or span in words:
                return None
            words[span] = value
        retyped = self._retyped | words
        edited = Tracker(cells.text_with(retyped), self._shapes, self.hints)
        edited._retyping = self._original, retyped
        return edited if words and len(edited.text) <= MAX_PAGE_CHARACTERS else None

    def _with_cells(self, changes: Mapping[Address, str | None]) -> "Tracker":
        page = self._survey.page
        edits: dict[int, Splice] = {}
        to_check: dict[Address, str] = {}
        for address, value in changes.items():
            where = self._locator.locate(address)
            if where is None:
                if value is None:
                    continue
                raise refusal(address, "changed", "there is no such row")
            cell = cell_at(where)
            value = "-" if value is None else value
            shown = _shown(value, Reader(self.hints, address.column))
            if self.get(address) == shown and (not isinstance(value, Markup) or value == self.source(address)):
                continue
            if cell is None:
                assert isinstance(where, Place)
                longer = self._spliced([splices.lengthen_row(page, where)])
                if not cell_at(longer._locator.locate(address)):
                    raise refusal(address, "changed", "its row is too short")
                return longer._with_cells(changes)
            if cell.rowspan > 1 or cell.colspan > 1:
                raise refusal(address, "changed", "its cell spans several rows or columns")
            edit = self._splice_for(address, cell, value)
            if edits.setdefault(cell.start, edit) != edit:
                raise refusal(address, "changed", "it was given two values at once")
            to_check[address] = value
        edited = self._spliced(list(edits.values())) if edits else self
        for address, value in to_check.items():
            _check_reads_back(edited, address, _shown(value, Reader(self.hints, address.column)))
            if isinstance(value, Markup) and edited._outline != self._outline:
                raise refusal(address, "changed", "its markup would add or hide other cells")
            # Single values may share a line, where only their bold keeps them apart.
            if not address.table and not self._survey.labels.keys() <= edited._survey.labels.keys():
                raise refusal(address, "changed", "that would hide another value on its line")
        return edited

    @cached_property
    def _outline(self) -> list[list[int]]:
        return [[len(row.cells) for row in table.rows] for table in self._survey.page.tables]

    def _with_row(self, address: Address, name: str) -> "Tracker":
        sheets = self._locator.sheets(address.table)
        if self._locator.entry(address.table, address.row):
            return self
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
        edited = self._spliced(edits)
        _check_reads_back(edited, address, shown)
        self._check_other_rows(edited, address)
        return edited

    def _without_row(self, address: Address) -> "Tracker":
        sheets = self._locator.sheets(address.table)
        if not self._locator.entry(address.table, address.row):
            return self
        edits = []
        for sheet in sheets:
            for entry in sheet.entries.get(row_key(sheets, address.row), ()):
                _require_own_rows(sheet, address)
                if cause := sheet.flaw(entry.row):
                    raise refusal(address, "removed", cause)
                edits.append(splices.remove_row(self._survey.page, entry.row))
        edited = self._spliced(edits)
        self._check_other_rows(edited, address)
        return edited

    def _check_other_rows(self, edited: "Tracker", address: Address) -> None:
        """Spans can make other rows shift when one comes or goes."""
        is_plain = not any(row.spread for sheet in self._locator.sheets(address.table) for row in sheet.frame.body)
        table, row, _ = folded(address)
        if is_plain and len(self.rows(table)) - len(edited.rows(table)) in (-1, 1):
            return
        if any(fold(other.table) == table and fold(other.row) != row for other in self.changed(edited)):
            raise refusal(address, "changed", "that would shift the cells of other rows")


def _shown(value: str, reader: Reader) -> str:
    return reader.text(value) if isinstance(value, Markup) else tidy(value)


def _check_reads_back(edited: Tracker, address: Address, shown: str) -> None:
    with suppress(Unreadable):
        if edited.get(address) in (shown, shown if address.column else bare(shown)):
            return
    raise refusal(address, "changed", "the page would not read back as it should")


def _require_own_rows(sheet: Sheet, address: Address) -> None:
    if not sheet.has_own_rows:
        raise refusal(address, "added or removed", "the table is a grid, or has its names across the top")
