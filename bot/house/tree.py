"""A house rule with every name resolved: whose cell, of which table, of what type.

`resolve` builds this tree, `evaluate` plays it and `readback` says it in English. A `key` is where a part keeps a
value, such as a loop's row, for the Variables beneath it.
"""

from collections.abc import Iterator
from dataclasses import KW_ONLY, dataclass, fields
from typing import Any, Literal, dataclass_transform

from bot.house.layout import Field, Table
from bot.house.values import Value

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


# Values


class Constant(Expr):
    value: Value


class Me(Expr):
    """The author of a move, or the row that set off a rule."""


class Variable(Expr):
    key: str


class Once(Expr):
    """Worked out only the first time, until it is forgotten, since it may hold a die."""

    inner: Expr
    key: str


class Known(Expr):
    """Something that the bot knows of the game."""

    what: str  # "now", "emperor", or when the rule was last "done" or the author last "did" it


class Template(Expr):
    pieces: tuple[Expr, ...]


class Single(Expr):
    """The single value that is its `field`."""


class Cell(Expr):
    """A column of a row, or else the row's amount of a thing. A slot may give the name."""

    owner: Expr
    name: str | Expr


class AmountIn(Expr):
    thing: Expr
    holder: Expr


class AsNumber(Expr):
    inner: Expr


class Square(Expr):
    """The square of a grid that lists something."""

    piece: Expr


class Rows(Expr):
    """All of its `table`; or only those with a cell that is `naming` something."""

    naming: Expr | None = None


class Others(Expr):
    rows: Expr
    than: Expr


class Where(Expr):
    rows: Expr
    key: str
    condition: Condition


class Measure(Part):
    value: Expr
    is_descending: bool


class Ranked(Expr):
    """The first `count` in order, with any that tie for the last place."""

    rows: Expr
    key: str
    measures: tuple[Measure, ...]
    count: Expr


class Together(Expr):
    """The rows of several groups, each once."""

    groups: tuple[Expr, ...]


class TermValue(Expr):
    name: str
    owner: Expr | None  # None if the term is about nobody
    key: str
    inner: Expr


class One(Expr):
    among: Expr
    is_last: bool = False


class Options(Expr):
    items: tuple[Expr, ...]


class Random(Expr):
    among: Expr
    is_secret: bool


class Choice(Expr):
    condition: Condition
    then: Expr
    otherwise: Expr


class Truth(Expr):
    condition: Condition


class Arithmetic(Expr):
    left: Expr
    sign: str
    right: Expr
    is_exact: bool = False  # a division keeps its fraction


class Function(Expr):
    name: str  # in `evaluate.functions`
    arguments: tuple[Expr, ...]
    is_exact: bool = False


class Dice(Expr):
    """Their total; or each one's face, if it is `many`."""

    count: Expr
    sides: Expr
    is_secret: bool


class Span(Expr):
    count: Expr
    unit: str


class Since(Expr):
    start: Expr
    unit: str
    counts_begun: bool
    is_exact: bool


class Distance(Expr):
    start: Expr
    end: Expr


class Moved(Expr):
    start: Expr
    steps: Expr
    way: Expr


# Conditions


class AllOf(Condition):
    parts: tuple[Condition, ...]


class AnyOf(Condition):
    parts: tuple[Condition, ...]


class Test(Condition):
    """One clause, which is false if it needs a row that is not there."""

    check: Condition
    wanted: bool
    subject: Once | None = None


class Unless(Condition):
    """For a condition that cannot have its "not" worked in."""

    inner: Condition
    whom: str  # it shuts out, as typed


class About(Condition):
    """A condition on one row; with a `term`, what that term means."""

    owner: Expr | None
    key: str
    inner: Condition
    term: str = ""
    wanted: bool = True


class Excused(Condition):
    """With the rule's own words for its failure."""

    inner: Condition
    excuse: Expr


class Quantified(Condition):
    word: str  # "every", "any" or "no", which is already worked into the check
    group: Expr
    key: str
    check: Condition
    wanted: bool
    text: str


class IsTrue(Condition):
    value: Expr
    wanted: bool


class Parity(Condition):
    value: Expr
    is_odd: bool


class Equals(Condition):
    left: Expr
    options: tuple[Expr, ...]
    wanted: bool


class Compares(Condition):
    left: Expr
    sign: str
    right: Expr


class Between(Condition):
    value: Expr
    low: Expr
    high: Expr
    wanted: bool


class IsIn(Condition):
    value: Expr
    places: tuple[Expr, ...]
    wanted: bool = True


class NextTo(Condition):
    left: Expr
    right: Expr
    wanted: bool


class Holding(Part):
    """How much of something a holder has: an `amount` that the rule works out, or else that of a thing."""

    holder: Expr | None  # None for "there is"
    what: Expr
    label: str
    is_amount: bool
    key: str = ""


class Has(Condition):
    holding: Holding
    sign: str
    needed: Expr


class Outdoes(Condition):
    """Compares what one row has with what each of the `rivals` has."""

    own: Holding
    sign: str
    rivals: Expr
    key: str
    theirs: Holding
    wanted: bool


# Effects


class InTurn(Effect):
    steps: tuple[Effect, ...] = ()


class Require(Effect):
    condition: Condition
    text: str


class Branch(Effect):
    condition: Condition
    then: Effect
    otherwise: Effect


class Stop(Effect):
    pass


class Forget(Effect):
    key: str  # of a Once


class ForAll(Effect):
    """For each of the rows, as if at once."""

    rows: Expr
    key: str
    body: Effect


class Loop(Effect):
    """One turn after another: for each of a list, or with no `key` so many times."""

    source: Expr
    key: str
    body: Effect
    forgets: tuple[str, ...]


class Let(Effect):
    keys: tuple[str, ...]
    value: Expr


class Say(Effect):
    text: Expr


class Tell(Effect):
    whom: Expr
    text: Expr


class Refuse(Effect):
    text: Expr


class Bound(Part):
    is_top: bool
    value: Expr
    is_on_change: bool = False  # and not on the cell's total


class Set(Effect):
    target: Expr
    value: Expr


class Change(Effect):
    target: Expr
    sign: str
    by: Expr
    bound: Bound | None
    is_share: bool = False  # `by` is a fraction of what the cell has
    is_strict: bool = False  # as for a Transfer


class Clear(Effect):
    targets: tuple[Expr, ...]
    to_default: bool


class Swap(Effect):
    one: Expr
    other: Expr


class MoveTo(Effect):
    """On a grid, or else by setting a `column`."""

    who: Expr
    place: Expr
    column: Field | None


class Goods(Part):
    count: Expr | None  # None for all that there is
    thing: Expr | None = None  # None if it goes straight into a cell of numbers
    column: str = ""  # the list in which each party keeps it
    place: Expr | None = None  # where it is, if the rule says so and names no party
    is_counted: bool = False  # the rule gives a number, so a blank list becomes "3 Wood"


class Transfer(Effect):
    verb: str
    goods: Goods
    giver: Expr | None
    taker: Expr | None
    bound: Bound | None
    is_strict: bool  # a giver with too little rejects the move, and does not just lose what there is

    @property
    def is_on_lists(self) -> bool:
        """Whether a party that is a cell of text is a list, and not the name of a row."""
        return self.verb in ("add", "remove", "move")

    def is_a_cell(self, party: Expr) -> bool:
        """Whether the goods are in the party itself, such as a Pot, and not with the row that it names."""
        is_store = party.kind in ("number", "list", "counts") or party is self.goods.place or self.is_on_lists
        return party.is_place and (is_store or not (self.goods.thing or self.goods.column))


class Times(Effect):
    """The amounts that are gained or lost in it are multiplied."""

    count: Expr
    body: Effect


class Remove(Effect):
    rows: Expr
    table: Table | None


class Filled(Part):
    field: Field
    value: Expr


class NewRow(Effect):
    table: Table
    name: Expr
    key: str
    cells: tuple[Filled, ...]


class OpenEvent(Effect):
    table: Table
    span: Expr
    key: str
    cells: tuple[Filled, ...]


class EndEvent(Effect):
    events: Expr


class Win(Effect):
    who: Expr


class TermEffect(Effect):
    name: str
    owner: Expr | None
    key: str
    body: Effect


def constant(kind: Kind, value: Value, text: str = "") -> Constant:
    return Constant(value, kind=kind, text=text, is_plain=True)
