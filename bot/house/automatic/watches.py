"""Cues that look at cells: a condition that becomes true, a value that changes, a time that a cell holds."""

import re
from collections import Counter
from collections.abc import Callable
from contextlib import suppress
from datetime import datetime, timedelta
from typing import TypeVar

from bot.engine.game import Game
from bot.engine.rows import Row
from bot.engine.triggers import Firing, Moments, Watch
from bot.house import tree
from bot.house.automatic.cue import Cue, play_for, table_called, table_in
from bot.house.evaluate import is_met, value_of
from bot.house.layout import Table
from bot.house.play import Play
from bot.house.resolve import Context, Given, resolve_body, resolve_condition, resolve_value
from bot.house.values import Amount, NoRow, Value, as_list, as_number, as_time, shown
from bot.house.world import World
from parsers.house.page import HouseRow
from parsers.house.schedules import write_span
from parsers.house.syntax import Mistake
from parsers.house.when import Way
from parsers.names import did_you_mean, excerpt, fold
from parsers.tracker import Unreadable

P = TypeVar("P", tree.Expr, tree.Condition)
_CHANCE = 'What sets a rule off cannot be left to chance. Put the dice in Requires, or under "if" in Effects.'
_CLOCK = (
    'Time passing changes no cell, so this would not be noticed. Write a time, as in "2 days after Round Started" '
    'or "every Monday", or move the part about the time to Requires.'
)


def _resolved(
    resolve: Callable[[str, World, Context], P], text: str, world: World, spelling: bool
) -> tuple[P, Table | None]:
    """With the table of the row that it is about. A bare column is any player's."""
    table = table_in(world, text)
    if table is None or not re.match(r"(?i)(?:an?|any) ", text):
        try:
            return _checked_watchable(resolve(text, world, Context(None, checks_spelling=spelling))), None
        except Mistake:
            if table is None and any(world.noun(word) is world.players for word in text.split()):
                raise  # it is about players together, and not about any one
    table = table or world.players
    of_one_row = resolve(re.sub(r"(?i)^any ", "a ", text), world, Context(table, checks_spelling=spelling))
    return _checked_watchable(of_one_row), table


def _checked_watchable(whole: P) -> P:
    for part in whole.walk():
        if isinstance(part, tree.Dice | tree.Random):
            raise Mistake(_CHANCE)
        if isinstance(part, tree.Since) or (isinstance(part, tree.Known) and part.what == "now"):
            raise Mistake(_CLOCK)
    return whole


def _kind_of(world: World, table: Table | None) -> type[Row] | None:
    if table and table.name not in world.classes:
        raise Mistake("The tracker has no table of players.")
    return world.classes[table.name] if table else None


def _for_each(table: Table | None) -> str:
    return f", for any one {table.name}" if table else ""


def becomes(world: World, text: str, spelling: bool) -> Cue:
    condition, table = _resolved(resolve_condition, text, world, spelling)
    if not any(
        isinstance(part, tree.Cell | tree.Single | tree.Rows | tree.Square | tree.Me) for part in condition.walk()
    ):
        raise Mistake(f"{excerpt(text)} is about nothing on the tracker, so it could never become true.")
    watch = Watch(_kind_of(world, table), lambda game, row: is_met(condition, play_for(game, world, table, row)))
    return Cue(
        watch,
        f"each time that this goes from false to true{_for_each(table)}: {{}}",
        table,
        condition,
        warnings=_warnings(world, text, table),
    )


def _warnings(world: World, condition: str, table: Table | None) -> tuple[str, ...]:
    row = HouseRow("when", (("Requires", re.sub(r"(?i)^any ", "a ", condition)),))
    return resolve_body(row, world, Context(table)).warnings


def added(world: World, noun: str) -> Cue:
    table = table_called(world, noun)
    if table is world.players:
        raise Mistake('Write "a player joins".')
    kind = world.classes[table.name]
    return Cue(
        Watch(kind, lambda game, row: bool(game.find(kind, row))), f"each time that any {table.name} is added", table
    )


def gains(world: World, noun: str, thing: str, way: Way, spelling: bool) -> Cue:
    table_called(world, noun)
    if " or " in thing and not world.is_header(thing):
        raise Mistake(f"{excerpt(thing)} is more than one thing. Write a row for each.")
    return changes(world, f"a {noun}'s {thing}", way, spelling)


def changes(world: World, text: str, way: Way, spelling: bool) -> Cue:
    value, table = _resolved(resolve_value, text, world, spelling)
    if value.literal is not None or isinstance(value, tree.Constant | tree.Me):
        raise Mistake(f"{excerpt(text)} is not a column or a single value.{did_you_mean(text, world.headers)}")
    is_list = value.many or value.kind in ("list", "counts")
    if way != "changes" and not is_list and value.kind not in ("number", "any"):
        raise Mistake(f'{excerpt(text)} is not a number or a list, so it cannot go up or down. Write "changes".')

    def read(game: Game, row: str) -> Value:
        try:
            return value_of(value, play_for(game, world, table, row))
        except NoRow:
            return ""

    def amount(old: Value, new: Value) -> Value:
        if not is_list and way == "changes" and value.kind != "number":
            return int(fold(shown(old)) != fold(shown(new)))
        more, fewer = _excess(new, old), _excess(old, new)
        return {"rises": more, "falls": fewer, "changes": more + fewer}[way]

    def values(play: Play, firing: Firing) -> list[Value]:
        return [amount(firing.old, firing.new), *[firing.old] * len(old_names), *[firing.new] * len(new_names)]

    names = ["value", *([value.field.name] if value.field else [])]
    old_names = [f"{word} {name}" for word in ("old", "previous") for name in names]
    new_names = [f"new {name}" for name in names]
    given = [
        Given("amount", "number"),
        *(Given(name, value.kind, value.table, value.many) for name in old_names + new_names),
    ]
    verb = {"changes": "changes", "rises": "goes up", "falls": "goes down"}[way]
    watch = Watch(_kind_of(world, table), read, lambda old, new: bool(amount(old, new)))
    return Cue(watch, f"each time that {{}} {verb}{_for_each(table)}", table, value, tuple(given), values)


def _excess(one: Value, other: Value) -> Amount:
    """By how much a number is the higher; or how many things a list has that the other lacks."""
    if isinstance(one, list | dict) or isinstance(other, list | dict):
        return (_tally(one) - _tally(other)).total()
    return max(as_number(one) - as_number(other), 0)


def _tally(things: Value) -> Counter[str]:
    if isinstance(things, dict):
        return Counter({fold(name): count for name, count in things.items()})
    return Counter(fold(shown(thing)) for thing in as_list(things))


def at_time(world: World, text: str, offset: timedelta, spelling: bool) -> Cue:
    value, table = _resolved(resolve_value, text, world, spelling)
    if value.many or value.kind not in ("time", "any"):
        advice = " If it should be, declare its type." if value.field else did_you_mean(text, world.headers)
        raise Mistake(f"{excerpt(text)} is not a time that the tracker holds.{advice}")
    kind = _kind_of(world, table)

    def time_for(game: Game, row: str) -> datetime | None:
        time = value_of(value, play_for(game, world, table, row))
        return as_time(time) + offset if time else None

    def read(game: Game) -> dict[str, datetime | None]:
        if kind is None:
            return {"": time_for(game, "")}
        times: dict[str, datetime | None] = dict.fromkeys(row.name for row in game.all(kind))
        for row in times:
            with suppress(Unreadable, NoRow):  # one row's typo stops no other's clock, and is reported anyway
                times[row] = time_for(game, row)
        return times

    span = f"{write_span(abs(offset))} {'after' if offset > timedelta() else 'before'}" if offset else "at"
    return Cue(Moments(read), f"{span} {{}}, once for each time that it holds{_for_each(table)}", table, value)
