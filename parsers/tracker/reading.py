"""A page that has been parsed, and what its cells say."""

from collections.abc import Iterator
from contextlib import suppress
from functools import cached_property

from parsers.names import fold
from parsers.tracker.addresses import Address, folded, refusal
from parsers.tracker.cells import cell_value
from parsers.tracker.hints import Hints
from parsers.tracker.locating import Locator, cell_at
from parsers.tracker.pieces import Reader
from parsers.tracker.retyping import PlainCells
from parsers.tracker.shapes import Shape
from parsers.tracker.sheets import Place
from parsers.tracker.survey import PageSurvey
from parsers.wiki.tables import Unreadable, WikiCell, scan


class ParsedPage:
    def __init__(self, text: str, shapes: tuple[Shape, ...], hints: Hints) -> None:
        self.text, self.shapes, self.hints = text, shapes, hints
        try:
            self.locator = Locator(PageSurvey(scan(text), shapes, hints))
        except Unreadable as error:
            self.locator = Locator(PageSurvey(scan(""), (), hints), str(error))
        self.survey = self.locator.survey
        self.plain_cells = PlainCells(self.locator)
        self._values: dict[Address, str | None] = {}  # those read so far

    def get(self, address: Address) -> str | None:
        if address not in self._values:
            self._values[address] = self._look_up(address)
        return self._values[address]

    def _look_up(self, address: Address) -> str | None:
        if address.table and not address.column:
            entry = self.locator.entry(address.table, address.row)
            return entry.name if entry else None
        where = self.locator.locate(address)
        return None if where is None else self.read(address, cell_at(where))

    def read(self, address: Address, cell: WikiCell | None) -> str:
        text, cause = cell_value(self.survey.page, cell, Reader(self.hints, address.column)) if cell else ("", "")
        if cause:
            raise refusal(address, "read", cause)
        return text

    def source(self, address: Address) -> str | None:
        if address.table and not address.column:
            if not (entry := self.locator.entry(address.table, address.row)):
                return None
            return self.text[entry.key_cell.start : entry.key_cell.end].strip() if entry.key_cell else entry.name
        if (where := self.locator.locate(address)) is None:
            return None
        return self.text[cell.start : cell.end].strip() if (cell := cell_at(where)) else ""

    def column_of(self, address: Address) -> list[Address]:
        with suppress(Unreadable):
            return [Address(address.table, row, address.column) for row in self.locator.rows(address.table)]
        return [] if address.table else [address]

    def typed_column(self, address: Address) -> Iterator[tuple[str, WikiCell]]:
        """The cells of the address's column that can be read, each with its text."""
        for each in self.column_of(address):
            with suppress(Unreadable):
                if cell := cell_at(self.locator.locate(each)):
                    yield self.read(each, cell), cell

    @cached_property
    def has_labels_in_tables(self) -> bool:
        """If so, a cell may have two addresses."""
        return any(isinstance(label.where, Place) for same in self.survey.labels.values() for label in same)

    def changed(self, other: "ParsedPage") -> set[Address]:
        untouched = {row for row, typed in self.survey.typed_rows.items() if other.survey.typed_rows.get(row) == typed}
        mine, theirs = self._snapshot(untouched), other._snapshot(untouched)
        return {
            address
            for key, (address, _) in (theirs | mine).items()
            if key not in mine or key not in theirs or mine[key][1] != theirs[key][1]
        }

    def _snapshot(self, skipped: set[tuple[str, str]]) -> dict[Address, tuple[Address, str | None]]:
        """Every address outside the skipped rows by its folded form, with its value, or None if it is unreadable."""
        addresses = [Address("", "", label) for label in self.locator.labels()]
        for table in self.locator.tables():
            with suppress(Unreadable):
                columns = ["", *self.locator.columns(table)]
                rows = (row for row in self.locator.rows(table) if (fold(table), fold(row)) not in skipped)
                addresses += (Address(table, row, column) for row in rows for column in columns)
        snapshot: dict[Address, tuple[Address, str | None]] = {}
        for address in addresses:
            try:
                snapshot[folded(address)] = address, self._look_up(address)
            except Unreadable:
                snapshot[folded(address)] = address, None
        return snapshot
