"""Finding the row or cell that an address names, or saying why it cannot be relied on."""

import re
from collections.abc import Iterator

from parsers.names import did_you_mean, fold
from parsers.tracker.addresses import Address, refusal
from parsers.tracker.sheets import NamedRow, Place, Sheet, row_key
from parsers.tracker.survey import PageSurvey
from parsers.wiki.tables import Unreadable, WikiCell


class Locator:
    def __init__(self, survey: PageSurvey, past_limit: str = "") -> None:
        """A page that is `past_limit` has an empty survey, and that sentence as the reason for everything."""
        self.survey, self._past_limit = survey, past_limit
        self._sound_sheets: dict[str, list[Sheet]] = {}
        self._rows: dict[str, list[str]] = {}
        self._columns: dict[str, list[str]] = {}

    def tables(self) -> list[str]:
        return [same[0].name for same in self.survey.sheets.values()]

    def labels(self) -> list[str]:
        return [same[0].name for same in self.survey.labels.values()]

    def columns(self, table: str) -> list[str]:
        if table not in self._columns:
            names = (header.name for sheet in self.sheets(table) for header in sheet.columns.values())
            self._columns[table] = list({fold(name): name for name in names}.values())
        return self._columns[table].copy()

    def rows(self, table: str) -> list[str]:
        if table not in self._rows:
            names: dict[str, str] = {}
            for sheet in self.sheets(table):
                for key, same in sheet.entries.items():
                    names.setdefault(key, same[0].name)
            self._rows[table] = list(names.values())
        return self._rows[table].copy()

    def problems(self) -> Iterator[str]:
        if self._past_limit:
            yield self._past_limit
        for table in self.tables():
            try:
                sheets = self.sheets(table)
            except Unreadable as error:
                yield str(error)
                continue
            for row in self.rows(table):
                try:
                    self.entry(table, row)
                except Unreadable as error:
                    yield str(error)
            for broken, cause in (doubt for sheet in sheets for doubt in sheet.doubtful_rows):
                line = self.survey.page.text.count("\n", 0, broken.body) + 1
                yield f"The row at line {line}, in the {table} table, cannot be read: {cause}."

    def sheets(self, table: str) -> list[Sheet]:
        if table in self._sound_sheets:
            return self._sound_sheets[table]
        sheets = self.survey.sheets.get(fold(table))
        if not sheets:
            raise Unreadable(self._past_limit or f"There is no {table} table.{did_you_mean(table, self.tables())}")
        for sheet in sheets:
            if cause := sheet.frame.table.problem or next((row.problem for row in sheet.frame.head if row.problem), ""):
                raise Unreadable(f"The {sheet.name} table cannot be read: {cause}.")
        self._sound_sheets[table] = sheets
        return sheets

    def entry(self, table: str, row: str) -> NamedRow | None:
        sheets = self.sheets(table)
        key = row_key(sheets, row)
        having = [sheet for sheet in sheets if key in sheet.entries]
        if not having:
            self._check_absent(sheets, row)
            return None
        first = having[0].entries[key][0]
        is_repeated = len(having) > 1 and len({frozenset(sheet.columns.values()) for sheet in having}) < len(having)
        if is_repeated or any(len(sheet.entries[key]) > 1 for sheet in having):
            raise Unreadable(f"{first.name} has more than one row in the {having[0].name} table.")
        return first

    def _check_absent(self, sheets: list[Sheet], row: str) -> None:
        text = self.survey.page.text
        for sheet in sheets:
            for broken, cause in sheet.doubtful_rows:
                if re.search(rf"(?<!\w){re.escape(fold(row))}(?!\w)", text[broken.body : broken.end].lower()):
                    raise Unreadable(f"{row}'s row in the {sheet.name} table cannot be read: {cause}.")

    def locate(self, address: Address) -> WikiCell | Place | None:
        """None if the row is absent."""
        if not address.table:
            return self._locate_label(address)
        sheets = self.sheets(address.table)
        if len(sheets) == 1 and (place := sheets[0].sole_place(address.row, address.column)):
            return place
        columns = [(sheet, column) for sheet in sheets for column in sheet.find_columns(address.column)]
        if not columns:
            hint = did_you_mean(address.column, self.columns(address.table))
            raise Unreadable(f"The {sheets[0].name} table has no {address.column} column.{hint}")
        if not self.entry(address.table, address.row):
            return None
        row = row_key(sheets, address.row)
        found = [(sheet, sheet.place(entry, n)) for sheet, n in columns for entry in sheet.entries.get(row, ())]
        if not found:
            raise refusal(address, "read", "the table that has this column lacks the row")
        sheet, place = found[0]
        if any(other.row is not place.row or cell_at(other) is not cell_at(place) for _, other in found[1:]):
            raise refusal(address, "read", "more than one column has that name")
        if cause := sheet.flaw(place.row):
            raise refusal(address, "read", cause)
        return place

    def _locate_label(self, address: Address) -> WikiCell | Place:
        same = self.survey.labels.get(fold(address.column))
        if not same:
            hint = did_you_mean(address.column, self.labels())
            raise Unreadable(self._past_limit or f"The page has no value labelled {address.column}.{hint}")
        where = same[0].where
        if len(same) > 1:
            raise refusal(address, "read", "it is on the page more than once")
        if isinstance(where, Place) and where.row.problem:
            raise refusal(address, "read", where.row.problem)
        return where

    def is_mere_value(self, address: Address) -> bool:
        """Whether a cell's words have no say in how the page's tables, rows and columns are told apart."""
        row = row_key(self.sheets(address.table), address.row)
        for sheet in self.sheets(address.table):
            for column in sheet.find_columns(address.column):
                if not all(sheet.is_mere_value(entry, column) for entry in sheet.entries.get(row, ())):
                    return False
        return True


def cell_at(where: WikiCell | Place | None) -> WikiCell | None:
    return where.row.at(where.column) if isinstance(where, Place) else where
