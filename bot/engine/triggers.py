"""Rules that run by themselves, and what sets each off."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass
from datetime import datetime
from typing import TYPE_CHECKING, Any

from bot.engine.game import Game
from bot.engine.news import News, NewsKind
from bot.engine.rows import Row
from bot.engine.ruling import Change
from parsers.house.schedules import Schedule
from parsers.names import fold

if TYPE_CHECKING:
    from bot.engine.pack import PackSpec


@dataclass(frozen=True)
class Watch:
    """A value of each row of a table; with no table, of the game, whose row is ""."""

    table: type[Row] | None
    read: Callable[[Game, str], Any]
    fires: Callable[[Any, Any], bool] | None = None  # given the old value and the new; None for "becomes true"

    def is_set_off(self, old: Any, new: Any) -> bool:
        return self.fires(old, new) if self.fires else bool(new and not old)


@dataclass(frozen=True)
class Heard:
    kinds: tuple[NewsKind, ...]
    names: tuple[str, ...] = ()  # the news must have one of them, if any are given


@dataclass(frozen=True)
class Moments:
    """Times that the game itself holds: one for each row of a table, or one under ""."""

    read: Callable[[Game], Mapping[str, datetime | None]]


Occasion = Watch | Heard | Schedule | Moments


@dataclass(frozen=True)
class Firing:
    row: str
    news: News | None = None
    old: Any = None  # of a Watch
    new: Any = None


@dataclass(frozen=True, eq=False)
class Trigger:
    pack: "PackSpec"
    name: str  # what its timers are kept under
    title: str
    occasion: Occasion
    run: Callable[[Game, Firing], None]
    rules: tuple[str, ...] = ()  # titles of Ruleset sections

    @property
    def is_timed(self) -> bool:
        return not isinstance(self.occasion, Watch | Heard)

    def hears(self, news: News) -> bool:
        if not isinstance(self.occasion, Heard):
            return news.kind == "due" and self.name in news.names
        wanted = set(map(fold, self.occasion.names))
        return news.kind in self.occasion.kinds and (not wanted or not wanted.isdisjoint(map(fold, news.names)))


@dataclass(frozen=True)
class Happening:
    """Something other than a move that may set rules off. It is stored, so a new field needs a default."""

    news: tuple[News, ...] = ()
    changes: tuple[Change, ...] = ()  # made already, by hand
    only_upkeep: bool = False  # it is a correction, after which columns are kept up and nothing fires


class Impossible(Exception):
    """A rule that was set off cannot be carried out. That is reported, and is no fault of the move."""
