"""Everything that a ruling may depend on."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from datetime import datetime
from typing import TYPE_CHECKING, Protocol

from bot.engine.ruling import Change
from parsers.names import fold
from parsers.tracker import Address, Tracker, Unreadable

if TYPE_CHECKING:
    from bot.engine.rules import Rules
    from bot.engine.triggers import Trigger


class HiddenCells(Protocol):
    def get(self, address: Address) -> str | None: ...

    def rows(self, table: str) -> Sequence[str]:
        """The rows that were added to `table`, oldest first."""

    def cells(self, table: str, row: str) -> Mapping[str, str]:
        """One row's values by column."""


def row_removal(hidden: HiddenCells, table: str, row: str) -> list[Change]:
    """The changes that take out all of a hidden row."""
    return [Change(Address(table, row, column), value, None) for column, value in hidden.cells(table, row).items()]


@dataclass(frozen=True)
class State:
    now: datetime
    rules: "Rules"
    tracker: Tracker
    hidden: HiddenCells
    emperor: str
    # A wiki page's text as of a time (None: as of `now`). Raises Unreadable if there is no such page.
    page: Callable[[str, datetime | None], str]
    elsewhere: Mapping[str, Tracker] = field(default_factory=dict)  # read-only tables, by folded name
    disputed: Mapping[Address, str] = field(default_factory=dict)  # the held move's ref, by folded address
    reported_dice: bool = False
    # For whoever tries many moves on this one state: the cells that each Watch reads of it, by trigger and row.
    watched: dict[tuple["Trigger", str], set[Address]] | None = None

    def holder_of(self, table: str) -> Tracker:
        return self.elsewhere.get(fold(table), self.tracker)

    def players(self) -> list[str]:
        """The names in the players' table; none if that cannot be read."""
        try:
            return list(self.tracker.rows(self.rules.players_table)) if self.rules.players_table else []
        except Unreadable:
            return []


@dataclass(frozen=True, slots=True)
class Message:
    author: str  # as the site shows it
    player: str | None  # whose account it is; None for a guest or a namesake
    time: datetime
    html: str
    post: str = ""
    is_post: bool = False
    post_html: str = ""  # for a comment, the text of its post
    in_hiatus: bool = False
    post_title: str = ""
    is_private: bool = False  # an order that only its player and the Emperor see


def when(time: datetime) -> str:
    """A time as notices write it. Seconds are kept, since a move made one too early is rejected."""
    return f"{time.day} {time:%b %Y %H:%M}{f':{time:%S}' if time.second else ''} UTC"
