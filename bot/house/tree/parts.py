"""The three sorts of part, and the type that each value has."""

from collections.abc import Iterator
from dataclasses import KW_ONLY, dataclass, fields
from typing import Any, Literal, dataclass_transform

from bot.house.layout import Field, Table

Kind = Literal["number", "text", "flag", "list", "counts", "time", "span", "row", "any"]


@dataclass_transform(frozen_default=True, eq_default=False)
class _Frozen:
    def __init_subclass__(cls) -> None:
        dataclass(frozen=True, eq=False)(cls)


class Part(_Frozen):
    def children(self) -> Iterator["Part"]:
        for value in (getattr(self, each.name) for each in fields(self)):
            yield from (each for each in (value if isinstance(value, tuple) else [value]) if isinstance(each, Part))

    def walk(self) -> Iterator["Part"]:
        yield self
        for child in self.children():
            yield from child.walk()


class Expr(Part):
    _: KW_ONLY
    kind: Kind = "number"
    text: str = ""  # as typed
    many: bool = False  # it gives a list of values of its kind
    table: Table | None = None  # of its rows
    field: Field | None = None
    is_place: bool = False  # it is kept in cells, so it can be changed
    literal: str | None = None  # the name, if it is only a name
    is_plain: bool = False  # its value says all there is to say about it, as for a number or a slot

    @property
    def traits(self) -> dict[str, Any]:
        """For making another part of the same type."""
        return {each.name: getattr(self, each.name) for each in fields(Expr)}


class Condition(Part):
    """A "not" is worked into the parts that it covers, each of which says whether it is `wanted` to hold."""


class Effect(Part):
    pass
