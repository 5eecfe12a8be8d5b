"""The four questions that can be put to a part of the tree. The other modules register the answers."""

from collections.abc import Iterable, Iterator
from functools import singledispatch

from bot.house import tree
from bot.house.play import Play, PlayedCell
from bot.house.values import Value


@singledispatch
def value_of(expr: tree.Expr, play: Play) -> Value:
    raise NotImplementedError(expr)


@singledispatch
def cells_of(expr: tree.Expr, play: Play) -> list[PlayedCell]:
    """Where a value is kept, if it is a place."""
    return []


@singledispatch
def failures(condition: tree.Condition, play: Play) -> list[str]:
    """A sentence for each way in which it fails, with the value found and the value needed."""
    raise NotImplementedError(condition)


@singledispatch
def perform(effect: tree.Effect, play: Play) -> None:
    raise NotImplementedError(effect)


def is_met(condition: tree.Condition, play: Play) -> bool:
    return not failures(condition, play)


def each_of(expr: tree.Expr, play: Play) -> list[Value]:
    return list(value_of(expr, play)) if expr.many else [value_of(expr, play)]


def each_as(play: Play, key: str, values: Iterable[Value]) -> Iterator[Value]:
    """Each value in turn, which is also what the Variables with this key stand for."""
    for value in values:
        play.named[key] = value
        yield value
