"""Hidden cells: what packs remember. Addresses are stored folded."""

from collections.abc import Callable, Iterable

from bot.engine.hidden import POST_COLUMN, is_hidden
from bot.engine.ruling import Change, folded
from bot.ledger.statements import Statements
from parsers.names import fold
from parsers.tracker import Address


class CellReader:
    def __init__(self, statements: Statements) -> None:
        self._sql = statements

    def get(self, address: Address) -> str | None:
        query = "SELECT value FROM cells WHERE tab = ? AND row = ? AND col = ?"
        found = self._sql.recall("cells", query, *folded(address))
        return found[0][0] if found else None

    def rows(self, table: str) -> list[str]:
        query = "SELECT value FROM cells WHERE col = '' AND tab = ? ORDER BY rowid"
        return [name for (name,) in self._sql.recall("cells", query, fold(table))]

    def cells(self, table: str, row: str) -> dict[str, str]:
        query = "SELECT col, value FROM cells WHERE tab = ? AND row = ?"
        return dict(self._sql.recall("cells", query, fold(table), fold(row)))

    def linked_posts(self) -> set[str]:
        query = "SELECT value FROM cells WHERE col = ? AND value != '-'"
        return {post for (post,) in self._sql.recall("cells", query, POST_COLUMN)}


class Cells(CellReader):
    def apply(self, changes: Iterable[Change]) -> None:
        for change in changes:
            if is_hidden(change.address):
                self._put(folded(change.address), change.after)

    def _put(self, address: Address, value: str | None) -> None:
        if value is None:
            self._sql.run("DELETE FROM cells WHERE tab = ? AND row = ? AND col = ?", *address)
        else:
            query = "INSERT INTO cells VALUES (?, ?, ?, ?) ON CONFLICT DO UPDATE SET value = excluded.value"
            self._sql.run(query, *address, value)

    def rewrite(self, change: Callable[[Address, str], tuple[Address, str]]) -> None:
        """Pass every cell through `change`, to follow a new name."""
        for rowid, *place, value in self._sql.run("SELECT rowid, * FROM cells"):
            address, text = change(Address(*place), value)
            if (list(folded(address)), text) != (place, value):
                query = "UPDATE OR REPLACE cells SET tab = ?, row = ?, col = ?, value = ? WHERE rowid = ?"
                self._sql.run(query, *folded(address), text, rowid)
