"""Where the reading of one rule has got to: which names are bound, and whom its pronouns mean."""

import re
from collections.abc import Callable, Iterator
from contextlib import AbstractContextManager, contextmanager, nullcontext
from dataclasses import replace
from itertools import count
from typing import Any, NamedTuple, TypeVar

from bot.house import tree
from bot.house.resolve.context import Context
from bot.house.terms import Term
from bot.house.tree import Expr
from bot.house.world import World
from parsers.house.syntax import Mistake, Node, Start, parse
from parsers.names import excerpt, fold

Reader = TypeVar("Reader", bound=Callable[..., Any])

# The other modules enter their readers here, by the grammar's name for a node. Each takes the scope, and then:
VALUES: dict[str, Callable[..., Expr]] = {}  # the node's parts
PATHS: dict[str, Callable[..., Expr]] = {}  # the node, and whether a table's noun in it means all its rows
CONDITIONS: dict[str, Callable[..., tree.Condition]] = {}  # the node, and whether it is wanted to hold
EFFECTS: dict[str, Callable[..., tree.Effect]] = {}  # the node's parts

# Effects that can take their subject from the one before.
_DEEDS = ("transfer", "gift", "move", "adjust", "scale", "clear", "swap", "settings", "share_out", "win", "term_deed")
# Those that do nothing yet, so that "may" can still follow.
_PREAMBLE = (
    "sentences",
    "block",
    "requires",
    "require",
    "requirement",
    "precondition",
    "chosen",
    "let",
    "may",
    "choose",
)


def reads(readers: dict[str, Any], *kinds: str) -> Callable[[Reader], Reader]:
    def enter(reader: Reader) -> Reader:
        readers.update(dict.fromkeys(kinds, reader))
        return reader

    return enter


class Focus(NamedTuple):
    """The row that "it" and "their" refer to."""

    row: Expr
    owns_names: bool  # a bare column is its own, not the author's
    is_doubtful: bool = False  # a bare column could be meant as either's
    is_person: bool = False  # it is one player, for whom "it" is an unlikely word


class Clause(NamedTuple):
    """The last effect that named its subject."""

    subject: Expr
    is_singular: bool  # its verb is as in "gains"
    names: frozenset[str]  # folded
    is_open: bool = True  # its sentence has not ended


class Scope:
    def __init__(self, world: World, context: Context) -> None:
        self.world, self.context = world, context
        self.warnings: list[str] = []
        self.bound: dict[str, Expr] = {}  # by folded name
        self.focus: list[Focus] = []
        table = context.subject or world.players
        called = "the player" if table is world.players else f"the {table.name}"
        self.me: Expr = tree.Me(kind="row", text=called, table=table, is_plain=True)
        self.author = self.me  # who stays so within a term, where `me` may be the row that it is about
        self.protagonist = self.me  # whom "a player" means
        self.viewpoint = self.me  # whom "other" and "the same" are measured from
        self.antecedent: Expr | None = None  # who was last named, for "they"
        self.is_third_person = False  # the rule has called its author "a player"
        self.topic: Expr | None = None  # the last subject, which in such a rule is whom "they" means
        self.doer: Expr | None = None  # the subject of the effect in hand, if it names one
        self.clause: Clause | None = None
        self.last_subject: Expr | None = None  # of the condition before, in the same sentence
        self.in_doubt: frozenset[str] = frozenset()  # folded columns that someone else's effect has just named
        self.roll_names: list[str] = []  # that a roll with no name of its own has taken
        self.last_cell: Expr | None = None  # that a condition was about, for "set it to 0"
        self.is_testing = False  # within a condition, where "any player" is not one to be chosen
        self.is_exact = False  # within a rounding, where division keeps its fraction
        self.is_secret = False  # within "secret", where dice are
        self.is_repeated = False  # within an effect that is done "for each"
        self.is_optional = False  # within "may", where what the author gives up is a price that must be paid
        self.has_acted = False  # the rule has got past saying who may make the move
        self.last_amount: Expr | None = None  # for "that many"
        self.presumed: list[tree.Effect] = []  # requirements that the cell's words imply, to be tested before it
        self.terms: tuple[Term, ...] = ()  # within which the reading is, outermost first
        self.term_uses = 0
        self.term_warnings: list[str] = []  # of the last term that was used
        self.once_keys: list[str] = []
        self._keys = count(1)
        for given in context.given:
            self.bound[fold(given.name)] = tree.Variable(
                fold(given.name), kind=given.kind, text=given.name, many=given.many, table=given.table, is_plain=True
            )

    def parse(self, text: str, start: Start) -> Node:
        rolled = ("result", "roll") if start == "effects" and re.search(r"(?i)(?<!\d )\broll", text) else ()
        given = (*(each.text for each in self.bound.values()), *rolled)
        return parse(text, start, self.world.vocabulary, given, self.context.called)

    def value(self, node: Node, *, every: bool = False) -> Expr:
        """With `every`, a table's noun at the start of the expression means all its rows."""
        if node.kind in PATHS:
            found = PATHS[node.kind](self, node, every)
        elif node.kind in VALUES:
            found = VALUES[node.kind](self, *(node.parts or [node]))
        elif node.kind in CONDITIONS:
            found = tree.Truth(self.condition(node), kind="flag")
        else:
            advice = 'Write it with no "may" and no "where X is".'
            raise Mistake(f"{excerpt(node.text)} is neither a value nor a condition, as it is put. {advice}")
        return found if node.kind == "PRONOUN" else replace(found, text=node.text)

    def collection(self, node: Node) -> Expr:
        """A value in a place where a table's noun means all its rows."""
        return self.value(node, every=node.kind in ("NAME", "rows", "within"))

    def condition(self, node: Node, *, wanted: bool = True) -> tree.Condition:
        with self.having(is_testing=True):
            return CONDITIONS.get(node.kind, CONDITIONS["value"])(self, node, wanted)

    def whole_condition(self, node: Node, *, wanted: bool = True) -> tree.Condition:
        """One that borrows no subject from an earlier one."""
        with self.having(last_subject=None):
            return self.condition(node, wanted=wanted)

    def effect(self, node: Node) -> tree.Effect:
        if not node:
            return tree.InTurn()
        self.has_acted |= node.kind not in _PREAMBLE
        deed = node.parts[0] if node.kind == "for_each" else node
        if deed.kind in _DEEDS and self.clause and not self.doer:
            return EFFECTS["implied"](self, node, deed)
        return EFFECTS[node.kind](self, *node.parts)

    def is_price(self, payer: Expr | None, amount: Expr | None) -> bool:
        """Whether a loss is one that the author must be able to afford."""
        is_certain = amount is not None and not any(isinstance(part, tree.Dice) for part in amount.walk())
        return self.is_optional and isinstance(payer, tree.Me) and is_certain

    def outside(self, row: Expr) -> AbstractContextManager[None]:
        """No row is compared with itself: in "who is in their Location", "their" is not the filtered row's."""
        row = row.inner if isinstance(row, tree.Once) else row
        inner = self.focus[-1].row if self.focus else None
        is_inner = isinstance(row, tree.Variable) and isinstance(inner, tree.Variable) and row.key == inner.key
        return self.having(focus=self.focus[:-1]) if is_inner else nullcontext()

    def warn(self, warning: str) -> None:
        if warning not in self.warnings:
            self.warnings.append(warning)

    @property
    def subject(self) -> Expr:
        """Whose a bare column is."""
        return next((focus.row for focus in reversed(self.focus) if focus.owns_names), self.me)

    @property
    def rows_in_hand(self) -> list[Expr]:
        return [*(focus.row for focus in reversed(self.focus)), *(row for row in self.bound.values() if not row.many)]

    def given_by(self, owner: Node, name: Node) -> Expr | None:
        """What "its author" or "the proposal's title" names, if the rule was given that."""
        word = fold(owner.text).removesuffix("'s")
        given = next((each for each in self.context.given if each.of and fold(each.name) == fold(name.value)), None)
        return self.bound[fold(given.name)] if given and word in ("its", "it", given.of) else None

    def slot(self, node: Node) -> Expr | None:
        """What the rule has bound a word to. If a column has the very same name, letter case tells them apart."""
        bound = self.bound.get(fold(node.value)) if node.kind in ("NAME", "NOUN") else None
        return bound if bound and (node.value == bound.text or not self.world.is_header(node.value)) else None

    def variable(self, like: Expr, name: str = "") -> tree.Variable:
        """A new named value."""
        key = fold(name) + "#" * len(self.terms) if name else f"#{next(self._keys)}"
        variable = tree.Variable(key, kind=like.kind, text=name, many=like.many, table=like.table, field=like.field)
        if name:
            self.bound[fold(name)] = variable
        return variable

    def once(self, inner: Expr) -> tree.Once:
        self.once_keys.append(key := f"#{next(self._keys)}")
        return tree.Once(inner, key, **inner.traits)

    @contextmanager
    def having(self, **state: object) -> Iterator[None]:
        """Within this, some attributes have other values."""
        before = {name: getattr(self, name) for name in state}
        vars(self).update(state)
        try:
            yield
        finally:
            vars(self).update(before)

    @contextmanager
    def focused(
        self, rows: Expr, *, owns_names: bool = False, name: str = "", **traits: bool
    ) -> Iterator[tree.Variable]:
        """Within this, "it" is the variable that is yielded, which stands for each of the rows; so is `name`."""
        before = self.bound.get(fold(name))
        kind = "text" if rows.kind in ("list", "counts") else rows.kind
        one = replace(self.variable(rows), many=False, kind=kind, is_plain=True, text=name)
        self.bound |= {fold(name): one} if name else {}
        with self.having(focus=[*self.focus, Focus(one, owns_names, **traits)]):
            yield one
        if name:
            del self.bound[fold(name)]
            self.bound |= {fold(name): before} if before else {}

    def from_subject(self) -> AbstractContextManager[None]:
        """Within this, bare columns are those of the effect's subject."""
        row = self.doer
        if not row or row.is_place:
            return nullcontext()
        is_player = row.table is self.world.players
        focus = Focus(row, owns_names=True, is_person=is_player)
        return self.having(viewpoint=row if is_player else self.viewpoint, focus=[*self.focus, focus])
