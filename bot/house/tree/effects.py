"""The parts that do something."""

from bot.house.layout import Field, Table
from bot.house.tree.parts import Condition, Effect, Expr, Part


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


class Adjust(Effect):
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
