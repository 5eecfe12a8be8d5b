"""The parts that have a value."""

from bot.house.tree.parts import Condition, Expr, Kind, Part
from bot.house.values import Value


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


class IfElse(Expr):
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


def constant(kind: Kind, value: Value, text: str = "") -> Constant:
    return Constant(value, kind=kind, text=text, is_plain=True)
