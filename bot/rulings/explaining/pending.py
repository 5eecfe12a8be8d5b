"""A game with some changes that were never made. Rewriting the page for each trial would be a hundred times slower."""

from collections.abc import Mapping, Sequence
from dataclasses import replace

from bot.engine.audience import PUBLIC
from bot.engine.hidden import is_hidden, is_own_table
from bot.engine.ruling import folded
from bot.engine.state import HiddenCells, State
from parsers.names import fold
from parsers.tracker import Address, Shape, Tracker

Texts = Mapping[Address, str | None]  # by folded address


def with_texts(state: State, texts: Texts, shapes: tuple[Shape, ...]) -> State:
    hidden = {address: text for address, text in texts.items() if is_hidden(address)}
    # What a Watch reads is known for as long as none of that changes.
    has_same_rows = all(address.column for address in texts)
    watched = state.watched.items() if state.watched and has_same_rows else ()
    return replace(
        state,
        watched={watch: cells for watch, cells in watched if cells.isdisjoint(texts)},
        tracker=_PendingTracker(state.tracker, texts, shapes),
        hidden=_PendingCells(state.hidden, hidden) if hidden else state.hidden,
    )


def without_secrets(state: State, stand_in: str | None = None) -> State:
    """Every secret reads as `stand_in`, so that nothing found out can depend on one."""
    return replace(state, hidden=_Censored(state, stand_in))


def is_secret(state: State, address: Address) -> bool:
    is_declared = bool(address.column) and not is_own_table(address.table)
    return is_declared and state.rules.audience_of(address) != PUBLIC


def _rows_with(rows: Sequence[str], table: str, texts: Texts) -> list[str]:
    changed = {address.row: text for address, text in texts.items() if not address.column and address.table == table}
    if not changed:
        return list(rows)
    return [name for name in ({fold(name): name for name in rows} | changed).values() if name is not None]


class _PendingTracker(Tracker):
    def __init__(self, base: Tracker, texts: Texts, shapes: tuple[Shape, ...]) -> None:
        super().__init__(base.text, shapes)
        self._base, self._texts = base, texts

    def get(self, address: Address) -> str | None:
        key = folded(address)
        if key in self._texts:
            return self._texts[key]
        text = self._base.get(address)
        is_in_new_row = text is None and self._texts.get(key._replace(column="")) is not None
        return "" if is_in_new_row else text

    def rows(self, table: str) -> list[str]:
        return _rows_with(self._base.rows(table), fold(table), self._texts)

    def columns(self, table: str) -> list[str]:
        return self._base.columns(table)

    def source(self, address: Address) -> str | None:
        return self._base.source(address)

    def edit(self, changes: Mapping[Address, str | None]) -> Tracker:
        """There is room for anything, since a person has done the writing."""
        return self


class _PendingCells:
    def __init__(self, base: HiddenCells, texts: Texts) -> None:
        self._base, self._texts = base, texts

    def get(self, address: Address) -> str | None:
        key = folded(address)
        return self._texts[key] if key in self._texts else self._base.get(address)

    def rows(self, table: str) -> Sequence[str]:
        return _rows_with(self._base.rows(table), fold(table), self._texts)

    def cells(self, table: str, row: str) -> Mapping[str, str]:
        changed = {key.column: text for key, text in self._texts.items() if key[:2] == (fold(table), fold(row))}
        return {
            column: text for column, text in {**self._base.cells(table, row), **changed}.items() if text is not None
        }


class _Censored:
    def __init__(self, state: State, stand_in: str | None) -> None:
        self._state, self._stand_in = state, stand_in
        self.rows = state.hidden.rows

    def get(self, address: Address) -> str | None:
        return self._stand_in if is_secret(self._state, address) else self._state.hidden.get(address)

    def cells(self, table: str, row: str) -> Mapping[str, str]:
        cells = self._state.hidden.cells(table, row).items()
        return {column: text for column, text in cells if not is_secret(self._state, Address(table, row, column))}
