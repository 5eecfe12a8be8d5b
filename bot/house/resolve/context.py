"""What a rule is given before its first word."""

from dataclasses import dataclass

from bot.house.layout import Table
from bot.house.tree import Kind


@dataclass(frozen=True)
class Given:
    """A slot of a move, or something that comes with what set a rule off. Its value is named by `fold(name)`."""

    name: str
    kind: Kind
    table: Table | None = None
    many: bool = False
    of: str = ""  # with "proposal", the name "author" is also "its author" and "the proposal's author"
    among: str = ""  # a term for a group, of which it must be one


@dataclass(frozen=True)
class Context:
    subject: Table | None  # of the author's row, or of the row that set the rule off; None if there is no such row
    given: tuple[Given, ...] = ()
    is_move: bool = False
    checks_spelling: bool = False  # the text is new, so a name that is very like a known one is a slip
    called: tuple[str, ...] = ()  # the move's own names, such as "forage"
