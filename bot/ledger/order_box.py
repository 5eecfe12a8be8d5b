"""Private orders as they were given, in a file beside the ledger, so that giving one never waits for a poll."""

import sqlite3
from collections.abc import Iterator
from contextlib import closing, contextmanager
from dataclasses import dataclass
from datetime import UTC, datetime, timedelta
from pathlib import Path

from bot.errors import Declined, Trouble
from parsers.names import fold

MAX_ORDERS_AN_HOUR = 30  # from one player
_EPOCH = datetime.fromtimestamp(0, UTC)
_TICK = timedelta(microseconds=1)
_SCHEMA = """CREATE TABLE IF NOT EXISTS orders (
    number INTEGER PRIMARY KEY, whose TEXT NOT NULL, token TEXT NOT NULL, player TEXT NOT NULL, words TEXT NOT NULL,
    UNIQUE (whose, token)
)"""


@dataclass(frozen=True, slots=True)
class BoxedOrder:
    number: int  # its time in microseconds, or else one more than the last order's
    player: str
    words: str

    @property
    def time(self) -> datetime:
        return _EPOCH + self.number * _TICK

    @property
    def key(self) -> str:
        """A public reference derives from this, so it says nothing of who gave the order, or of how many others."""
        return f"order|{self.number}"


def _number_at(time: datetime) -> int:
    return (time - _EPOCH) // _TICK


class OrderBox:
    def __init__(self, ledger: Path) -> None:
        self._path = ledger.with_name(f"{ledger.name}.orders")

    def add(self, player: str, words: str, token: str, now: datetime) -> None:
        """The order is on the disk when this returns. One with a `token` that the player has used is not added."""
        whose = fold(player)
        with self._open() as box, box:
            box.execute("BEGIN IMMEDIATE")
            if box.execute("SELECT 1 FROM orders WHERE whose = ? AND token = ?", (whose, token)).fetchone():
                return
            query = "SELECT count(*) FROM orders WHERE whose = ? AND number > ?"
            if box.execute(query, (whose, _number_at(now - timedelta(hours=1)))).fetchone()[0] >= MAX_ORDERS_AN_HOUR:
                raise Declined(f"A player may give {MAX_ORDERS_AN_HOUR} private orders in an hour. Try again later.")
            last = box.execute("SELECT max(number) FROM orders").fetchone()[0] or 0
            number = max(_number_at(now), last + 1)
            box.execute("INSERT INTO orders VALUES (?, ?, ?, ?, ?)", (number, whose, token, player, words))

    def after(self, number: int) -> list[BoxedOrder]:
        """Oldest first."""
        return self._select("WHERE number > ? ORDER BY number", number)

    def latest_of(self, player: str, count: int) -> list[BoxedOrder]:
        """Newest first."""
        return self._select("WHERE whose = ? ORDER BY number DESC LIMIT ?", fold(player), count)

    def _select(self, which: str, *values: object) -> list[BoxedOrder]:
        if not self._path.exists():
            return []
        with self._open() as box:
            return [
                BoxedOrder(*row) for row in box.execute(f"SELECT number, player, words FROM orders {which}", values)
            ]

    @contextmanager
    def _open(self) -> Iterator[sqlite3.Connection]:
        try:
            if not self._path.exists():
                self._path.touch(0o600)
            with closing(sqlite3.connect(self._path, timeout=10)) as box:
                box.execute("PRAGMA synchronous = EXTRA")
                box.execute(_SCHEMA)
                yield box
        except (OSError, sqlite3.Error) as error:
            raise Trouble(
                f"The file of private orders, {self._path.name}, cannot be used: {error}. "
                "See that the disk has room and the file can be written. If it is damaged, move it away."
            ) from None
