"""Tables, columns and settings as the rest of the bot sees them.

The classes in `bot.api` hide their workings behind a leading `_`, since every other member is a promise to the
authors of packs. Only the engine uses those members. Other packages ask here.
"""

from dataclasses import dataclass
from typing import Any

from bot.engine.columns import Column, Owner
from bot.engine.draft import Draft
from bot.engine.glossary import Glossary
from bot.engine.hidden import hidden_table
from bot.engine.rows import Link, Row, columns_of
from bot.engine.settings import settings_of
from parsers.tracker import Address, Shape


def draft_of(owner: Owner) -> Draft:
    """The move in progress that a row or a Game belongs to."""
    return owner._draft


class ColumnSpec:
    """A column or a single value. An `owner` is the row, or the Game, whose cell is meant."""

    def __init__(self, column: Column[Any]) -> None:
        self.column = column
        self.header, self.default_text = column._header, column._default_text
        self.is_hidden, self.is_secret = column._hidden, column._secret
        self.low, self.high = column._low, column._high
        self.places, self.default = column._places, column._default
        self.links_to = TableSpec(column._target) if isinstance(column, Link) else None

    def address(self, owner: Owner) -> Address:
        return owner._address(self.column)

    def text(self, owner: Owner) -> str:
        return self.column._text(owner)

    def read(self, owner: Owner) -> Any:
        """The cell's typed value. Raises Unreadable."""
        return self.column._load(owner)

    def write(self, owner: Owner, value: object) -> None:
        self.column.__set__(owner, value)

    def parse(self, text: str, owner: Owner) -> Any:
        """The value that `text` would be in this cell. Raises ValueError."""
        return self.column._parse(text, owner)


def columns_in(owner: type) -> list[ColumnSpec]:
    """The columns of a Row class, or the single values of a Game class."""
    return [ColumnSpec(column) for column in columns_of(owner).values()]


def tracker_columns_in(owner: type) -> list[ColumnSpec]:
    """The same, but for the hidden ones."""
    return [column for column in columns_in(owner) if not column.is_hidden]


def with_default_text(column: Column[Any], text: str) -> Column[Any]:
    """Set what a new row has in this column."""
    column._default_text = text or column._default_text
    return column


@dataclass(frozen=True)
class TableSpec:
    kind: type[Row]

    @property
    def key(self) -> str:
        """The pack's own word for the table."""
        return self.kind._key

    @property
    def hidden_table(self) -> str:
        return hidden_table(self.key)

    def name(self, glossary: Glossary) -> str:
        """The table's name in this game."""
        return self.kind._table(glossary)

    def header(self, column: ColumnSpec, glossary: Glossary) -> str:
        """A column's name in this game."""
        return self.kind._header_of(column.column, glossary)

    def shape(self, glossary: Glossary) -> Shape:
        return self.kind._shape(glossary)

    def find(self, draft: Draft, name: str) -> Row | None:
        return self.kind._find(draft, name)


@dataclass(frozen=True)
class SettingSpec:
    name: str
    default: Any
    like: Any  # a sample of its type, or the set of words allowed
    rule: str  # the title of the Ruleset section that it follows
    wordings: tuple[str, ...]


def settings_in(game: type) -> list[SettingSpec]:
    return [
        SettingSpec(name, each._default, each._like, each._rule, each._wordings)
        for name, each in settings_of(game).items()
    ]
