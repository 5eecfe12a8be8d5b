"""From the functions in a Python pack to its triggers."""

import inspect
import typing
from collections.abc import Callable, Mapping
from datetime import datetime
from typing import Any

from bot.engine.columns import Column, NameList
from bot.engine.game import Game
from bot.engine.news import NewsKind
from bot.engine.rows import Row
from bot.engine.triggers import Firing, Heard, Moments, Occasion, Watch
from parsers.house.schedules import read_schedule
from parsers.names import did_you_mean

_NEWS: dict[str, NewsKind] = {
    "a proposal is enacted": "enacted",
    "a proposal fails": "failed",
    "a player joins": "joined",
    "a player goes idle": "idle",
    "a player returns": "returned",
}


class RuleFunction:
    """It takes the game; then a row, a player's name or a Proposal; then a cell's old value. It may take fewer."""

    def __init__(self, function: Callable[..., None]) -> None:
        self._function = function
        self._parameters = list(inspect.signature(function).parameters)
        hint = typing.get_type_hints(function).get(self._parameters[1]) if len(self._parameters) > 1 else None
        self.table = hint if isinstance(hint, type) and issubclass(hint, Row) else None

    def __call__(self, game: Game, firing: Firing) -> None:
        subject: object = (firing.news and firing.news.proposal) or firing.row
        if self.table and (subject := game.find(self.table, firing.row)) is None:
            return
        arguments = [game, subject, firing.old] if subject else [game, firing.old]
        self._function(*arguments[: len(self._parameters)])

    def _ask(self, question: Callable[..., Any], game: Game, row: str) -> Any:
        return question(game, self.table(game._draft, row)) if self.table else question(game)

    def when(self, what: str | Column[Any] | Callable[..., object]) -> Occasion:
        if isinstance(what, str):
            if what not in _NEWS:
                hint = did_you_mean(what, _NEWS) or " For a time, use pack.at."
                raise ValueError(f'"{what}" is not something that sets a rule off.{hint}')
            return Heard((_NEWS[what],))
        if not isinstance(what, Column):
            return Watch(self.table, lambda game, row: bool(self._ask(what, game, row)))
        table = what._owner if issubclass(what._owner, Row) else None
        return Watch(table, lambda game, row: _plain(what._load(table(game._draft, row) if table else game)), _differ)

    def at(self, time: str | Callable[..., datetime | None]) -> Occasion:
        if isinstance(time, str):
            if schedule := read_schedule(time):
                return schedule
            raise ValueError(f'"{time}" is not a schedule, such as "every day at 18:00" or "on 2024-03-06 12:00".')

        def read(game: Game) -> dict[str, datetime | None]:
            rows = [row.name for row in game.all(self.table)] if self.table else [""]
            return {row: self._ask(time, game, row) for row in rows}

        return Moments(read)


def _plain(value: object) -> object:
    """A value that is no longer tied to its cell."""
    if isinstance(value, NameList):
        return list(value)
    return dict(value) if isinstance(value, Mapping) else value


def _differ(old: object, new: object) -> bool:
    return sorted(old) != sorted(new) if isinstance(old, list) and isinstance(new, list) else old != new
