"""Rows of tables. A subclass's name is its table's key header, and its columns are class attributes."""

import re
from datetime import datetime
from functools import lru_cache
from typing import Any, ClassVar, Self, TypeVar

from bot.engine.columns import Column, Owner
from bot.engine.draft import Draft
from bot.engine.glossary import Glossary
from bot.engine.hidden import OPEN, hidden_table
from parsers.names import fold
from parsers.tracker import Address, Shape, values


def columns_of(owner: type) -> dict[str, Column[Any]]:
    found = {name: member for base in reversed(owner.__mro__) for name, member in vars(base).items()}
    return {name: member for name, member in found.items() if isinstance(member, Column)}


def shown_columns(owner: type) -> list[Column[Any]]:
    """Those that the tracker holds."""
    return [column for column in columns_of(owner).values() if not column._hidden]


class Row:
    """A row of a tracker table. It is equal to its name, in any letter case."""

    __slots__ = ("_draft", "name")
    _draft: Draft
    name: str
    _key: ClassVar[str]
    _verbatim: ClassVar[bool] = False  # its headers are the game's own already, as in house rules

    def __init_subclass__(cls, key: str = "") -> None:
        cls._key = key or re.sub(r"(?<=[a-z])(?=[A-Z])", " ", cls.__name__)

    def __init__(self, draft: Draft, name: str) -> None:
        object.__setattr__(self, "_draft", draft)  # a move makes many rows, and these two need no check
        object.__setattr__(self, "name", name)

    def __setattr__(self, attribute: str, value: object) -> None:
        if not hasattr(type(self), attribute):  # a misspelt column would otherwise change nothing, silently
            raise AttributeError(f"{type(self).__name__} has no column {attribute!r}")
        super().__setattr__(attribute, value)

    @classmethod
    def _table(cls, glossary: Glossary) -> str:
        return cls._key if cls._verbatim else glossary.header(cls._key)

    @classmethod
    def _header_of(cls, column: Column[Any], glossary: Glossary) -> str:
        return column._header if cls._verbatim else glossary.header(column._header)

    @classmethod
    def _shape(cls, glossary: Glossary) -> Shape:
        headers = tuple(cls._header_of(column, glossary) for column in shown_columns(cls))
        return Shape(cls._table(glossary), headers, grid=issubclass(cls, GridCell))

    @classmethod
    def _find(cls, draft: Draft, name: str) -> Self | None:
        spelt = draft.read(Address(cls._table(draft.state.rules.glossary), name, "")) if name else None
        return None if spelt is None else cls(draft, spelt)

    def _address(self, column: Column[Any]) -> Address:
        glossary = self._draft.state.rules.glossary
        return _address_of(type(self), self.name, column, glossary)  # type: ignore[arg-type]

    def __eq__(self, other: object) -> bool:
        return fold(self.name) == fold(str(other)) if isinstance(other, Row | str) else NotImplemented

    def __hash__(self) -> int:
        return hash(fold(self.name))

    def __bool__(self) -> bool:
        return bool(self.name)

    def __str__(self) -> str:
        return self.name or "nothing"

    __repr__ = __str__


@lru_cache(maxsize=2048, typed=True)
def _address_of(kind: type[Row], name: str, column: Column[Any], glossary: Glossary) -> Address:
    if column._hidden or issubclass(kind, Record):
        return Address(hidden_table(kind._key), name, column._header)
    return Address(kind._table(glossary), name, kind._header_of(column, glossary))


class Player(Row):
    """A row of the players' table."""


class GridCell(Row):
    """A cell of a lettered and numbered grid, named like D4."""

    @property
    def letter(self) -> str:
        return self.name[0]

    @property
    def number(self) -> int:
        return int(self.name[1:])

    def offset(self, letters: int, numbers: int) -> Self | None:
        """The cell that many letters and numbers further on, if the grid has it."""
        return self._find(self._draft, f"{chr(max(ord(self.letter) + letters, 0))}{self.number + numbers}")


class Record(Row):
    """A row that the bot remembers, and the tracker does not show."""

    @classmethod
    def _table(cls, glossary: Glossary) -> str:
        return hidden_table(cls._key)


class Event(Record):
    """A post that stays open for Responses until it is ended, or its time is up. Its name is the post's id."""

    @property
    def deadline(self) -> datetime | None:
        """None once it is over."""
        text = self._draft.read(Address(OPEN, self.name, "deadline"))
        return datetime.fromisoformat(text) if text else None

    @property
    def parties(self) -> list[Player]:
        """The players whom its columns link to."""
        links = (column for column in columns_of(type(self)).values() if isinstance(column, Link))
        return [link._load(self) for link in links if issubclass(link._target, Player)]


R = TypeVar("R", bound=Row)


class Link(Column[R]):
    """The name of a row of another table. If there is no such row, only using its columns holds a move."""

    def __init__(self, target: type[R], header: str = "", *, hidden: bool = False) -> None:
        super().__init__(header, hidden=hidden)
        self._target = target

    def _parse(self, text: str, owner: Owner) -> R:
        name = " ".join(text.split())
        row = self._target._find(owner._draft, name) or self._target._find(owner._draft, _without_the(name))
        return row or self._target(owner._draft, "" if values.is_blank(name) else name)

    def _format(self, value: Any, old: str, owner: Owner) -> str:
        return str(value) if value else "-"


def _without_the(name: str) -> str:
    return name[4:] if fold(name).startswith("the ") else ""
