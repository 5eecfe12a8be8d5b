"""The parts that hold or fail."""

from bot.house.tree.expressions import Once
from bot.house.tree.parts import Condition, Expr, Part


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
