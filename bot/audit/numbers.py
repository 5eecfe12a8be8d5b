"""Each player's numbers over time, for the charts."""

from collections.abc import Iterable
from contextlib import suppress
from datetime import datetime
from decimal import Decimal

from bot.audit.report import ChartPoint
from bot.game.cells import value_in
from parsers.names import fold
from parsers.tracker import Address, Tracker, Unreadable, values
from parsers.tracker.marks import unmarked


class Numbers:
    def __init__(self) -> None:
        self._readings: dict[Address, list[ChartPoint]] = {}  # by each cell's first spelling
        self._spellings: dict[str, str] = {}
        self._table = ""

    def read(self, tracker: Tracker, players: str, time: datetime, revision: int, changed: Iterable[Address]) -> None:
        """`players` names their table. While that is broken, the numbers stand."""
        with suppress(Unreadable):
            rows, columns = tracker.rows(players), tracker.columns(players)
            if fold(players) != self._table:
                changed = [Address(players, row, column) for row in rows for column in columns]
            self._table = fold(players)
            for address in changed:
                if address.column and fold(address.table) == self._table:
                    self._note(address, ChartPoint(time, revision, _number_in(value_in(tracker, address))))

    def _note(self, address: Address, reading: ChartPoint) -> None:
        row, column = (self._spellings.setdefault(fold(name), name) for name in address[1:])
        readings = self._readings.setdefault(Address("", row, column), [])
        if reading.value != (readings[-1].value if readings else None):
            readings.append(reading)

    def by_column(self) -> dict[str, dict[str, list[ChartPoint]]]:
        columns: dict[str, dict[str, list[ChartPoint]]] = {}
        for address, readings in self._readings.items():
            if readings:
                columns.setdefault(address.column, {})[address.row] = readings
        return columns


def _number_in(text: str | None) -> Decimal | None:
    try:
        return None if text is None else values.read_number(unmarked(text)[0])
    except ValueError:
        return None
