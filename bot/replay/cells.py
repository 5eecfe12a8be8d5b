"""Cells as a case file addresses them."""

from collections.abc import Collection, Iterator, Mapping
from typing import Any

from bot.engine.ruling import cell_name, folded
from bot.errors import UsageError
from bot.game.cells import has_value, value_in
from bot.reports.wording import quoted
from parsers.names import did_you_mean, fold
from parsers.tracker import Address, Markup, Tracker, Unreadable
from parsers.tracker.values import is_blank
from parsers.wiki.text import escape


def _columns(tracker: Tracker) -> Iterator[tuple[str, str]]:
    for table in tracker.tables:
        try:
            yield from ((table, column) for column in tracker.columns(table))
        except Unreadable:
            continue


def _address(trackers: list[Tracker], name: str, column: str | None) -> Address:
    """A row's cell in whichever table has the column; with no column, a single value or a grid cell."""
    labels = [label for tracker in trackers for label in tracker.labels]
    if column is None and fold(name) in map(fold, labels):
        return Address("", "", name)
    columns = [pair for tracker in trackers for pair in _columns(tracker)]
    fitting = [
        Address(table, name, header) for table, header in columns if column is None or fold(header) == fold(column)
    ]
    present = [
        cell for cell in fitting if any(not has_value(each, cell._replace(column=""), None) for each in trackers)
    ]
    if column is None and len({folded(cell) for cell in present}) != 1:
        raise UsageError(f'The tracker has no single value or grid cell "{name}".{did_you_mean(name, labels)}')
    if not fitting:
        hint = did_you_mean(column or "", [header for _, header in columns])
        raise UsageError(f'No table in the tracker has a column "{column}".{hint}')
    return (present or fitting)[0]


def resolve(trackers: list[Tracker], cells: Mapping[str, Any]) -> dict[Address, str | None]:
    """Values by address. A row that is gone is None at its column ""."""
    found: dict[Address, str | None] = {}
    for name, value in cells.items():
        for column, text in value.items() if isinstance(value, dict) else [(None, value)]:
            address = _address(trackers, name, column)
            found[address._replace(column="") if text is False else address] = None if text is False else text
    return found


def with_cells(tracker: Tracker, cells: Mapping[str, Any]) -> Tracker:
    """`tracker` after a hand edit, in which each value is typed as wikitext if it can be."""
    for address, text in resolve([tracker], cells).items():
        row = address._replace(column="")
        added = {row: row.row} if text is not None and address.table and has_value(tracker, row, None) else {}
        try:
            try:
                # Plain words leave the bold or link round the old value in place, as a player would.
                tracker = tracker.edit({**added, address: Markup(text) if text and escape(text) != text else text})
            except Unreadable:
                tracker = tracker.edit({**added, address: text})
        except Unreadable as error:
            raise UsageError(str(error)) from None
    return tracker


def changed_cells(start: Tracker, final: Tracker, labels: Collection[str] = ()) -> list[Address]:
    """The cells whose values differ, and the rows that came or went.

    A table with one row also reads as single values. It is taken as those if it has one of the folded `labels`.
    """
    columns = {(table, fold(column)) for tracker in (start, final) for table, column in _columns(tracker)}
    columns |= {(table, fold(table)) for tracker in (start, final) for table in tracker.tables}
    of_values = {
        table for table, header in columns if header in labels and table in start.tables and len(start.rows(table)) == 1
    }
    headers = {header for table, header in columns if table not in of_values}

    def differs(address: Address) -> bool:
        before, after = value_in(start, address), value_in(final, address)
        if address.table in of_values or (not address.table and fold(address.column) in headers):
            return False
        if address.column and has_value(final, address._replace(column=""), None) and address.table:
            return False  # it went with its row
        if address.column and before is None and after is not None:
            return not is_blank(after)  # it came with its row or column
        return not has_value(final, address, before)

    return sorted(filter(differs, start.changed(final)))


def differences(start: Tracker, final: Tracker, end: Mapping[str, Any]) -> list[str]:
    """How `final` departs from `start` with the cells of `end` changed."""
    expected = resolve([final, start], end)
    allowed = {folded(each) for address in expected for each in (address, address._replace(column=""))}

    def shown(tracker: Tracker, address: Address) -> str:
        value = value_in(tracker, address)
        return "absent" if value is None else quoted(value) if address.column else "there"

    wrong = [
        f"{cell_name(address)} should be {'gone' if text is None else quoted(text)}, but is {shown(final, address)}"
        for address, text in expected.items()
        if not has_value(final, address, text)
    ]
    return wrong + [
        f"{cell_name(address)} should still be {shown(start, address)}, but is {shown(final, address)}"
        for address in changed_cells(start, final, {fold(each.column) for each in expected if not each.table})
        if folded(address) not in allowed
    ]
