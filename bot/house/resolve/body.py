"""A row's Requires and Effects as a whole."""

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from functools import cached_property

from bot.house import tree
from bot.house.access import cells_written
from bot.house.resolve.context import Context, Given
from bot.house.resolve.names import any_rows
from bot.house.resolve.scope import Scope
from bot.house.resolve.terms import first_that_fits, term_effect, term_value
from bot.house.terms import Term
from bot.house.world import World
from parsers.house.page import HouseRow
from parsers.house.preamble import split_limits
from parsers.house.syntax import Mistake, Node, Start, Unparsed
from parsers.names import excerpt, fold


@dataclass(frozen=True)
class Body:
    requires: tree.Effect  # complains of each condition that fails
    effects: tree.Effect
    warnings: tuple[str, ...]

    @cached_property
    def parts(self) -> list[tree.Part]:
        return [*self.requires.walk(), *self.effects.walk()]

    @cached_property
    def asks_last_use(self) -> bool:
        return any(isinstance(part, tree.Known) and part.what in ("done", "did") for part in self.parts)

    @property
    def condition(self) -> tree.Condition:
        """All that Requires asks, for a rule that does nothing if it fails."""
        return tree.AllOf(tuple(part.condition for part in self.requires.walk() if isinstance(part, tree.Require)))


@contextmanager
def in_cell(header: str) -> Iterator[None]:
    try:
        yield
    except Mistake as mistake:
        raise Mistake(f"In {header}: {mistake}") from None


def resolve_body(row: HouseRow, world: World, context: Context) -> Body:
    """Raises Mistake."""
    scope = Scope(world, context)
    with in_cell("Phrase"):
        kinds = [
            scope.effect(scope.parse(f"{each.name} is {each.among}", "requires"))
            for each in context.given
            if each.among
        ]
    requires, effects = _cell(scope, row, "Requires", "requires"), _cell(scope, row, "Effects", "effects")
    for slot in context.given if context.is_move else ():
        if _is_sold_unchecked(slot, [*requires.walk(), *effects.walk()]):
            scope.warn(f'A player who lacks {{{slot.name}}} loses nothing, and gains all the same. Write "spend".')
    return Body(tree.InTurn((*kinds, requires)), effects, tuple(scope.warnings))


def _is_sold_unchecked(slot: Given, parts: list[tree.Part]) -> bool:
    """As in "lose n Honey and gain n Coins", where no condition tests n."""

    def is_slot(part: tree.Part | None) -> bool:
        return isinstance(part, tree.Variable) and part.key == fold(slot.name)

    def is_given_up(loss: tree.Transfer) -> bool:
        if not loss.giver or loss.taker or loss.is_strict:
            return False
        is_own = any(isinstance(part, tree.Me) for part in loss.giver.walk())
        is_amount = slot.kind == "number" and any(map(is_slot, loss.goods.walk()))
        return is_own and (is_amount or is_slot(loss.goods.thing))

    using = [
        part for part in parts if isinstance(part, tree.Condition | tree.Transfer) and any(map(is_slot, part.walk()))
    ]
    moved = [part for part in using if isinstance(part, tree.Transfer)]
    is_tested = len(moved) < len(using)
    return not is_tested and any(map(is_given_up, moved)) and any(not each.giver for each in moved)


def resolve_condition(text: str, world: World, context: Context) -> tree.Condition:
    scope = Scope(world, context)
    requires = scope.effect(scope.parse(text, "requires"))
    requires = tree.InTurn((*scope.presumed, requires))
    _check_has_subject(scope, requires)
    return Body(requires, tree.InTurn(), ()).condition


def resolve_value(text: str, world: World, context: Context) -> tree.Expr:
    scope = Scope(world, context)
    value = scope.value(scope.parse(text, "value"))
    _check_has_subject(scope, value)
    return value


def resolve_term(term: Term, world: World, context: Context) -> tuple[tree.Part, list[str]]:
    """What a term means of the first kind of row that it can be about, and its warnings. Raises TermMistake."""
    scope = Scope(world, context)

    def read(row: tree.Expr) -> tree.Part:
        return term_effect(scope, term, row) if term.name in world.deeds else term_value(scope, term, row)

    own = [scope.variable(tree.Expr(kind="row", table=table)) for table in world.tables if table.field(term.name)]
    return first_that_fits(own or any_rows(scope), read), scope.term_warnings


def _cell(scope: Scope, row: HouseRow, header: str, start: Start) -> tree.Effect:
    text = split_limits(row[header])[1] if scope.context.is_move else row[header]
    if not text:
        return tree.InTurn()
    with in_cell(header):
        scope.antecedent, scope.topic, scope.presumed = None, None, []
        effect = scope.effect(_parsed(scope, row, text, start))
        if scope.presumed:
            effect = tree.InTurn((*scope.presumed, effect))
        if start == "requires" and scope.context.is_move:
            _check_is_open(effect)
        _check_has_subject(scope, effect)
        for access in cells_written(scope.world, effect):
            if scope.world.term(access.column):
                raise Mistake(f"{access.column} is kept up by its term. Change what it is worked out from.")
    return effect


def _parsed(scope: Scope, row: HouseRow, text: str, start: Start) -> Node:
    """Words that belong in the other cell are said to."""
    try:
        return scope.parse(text, start)
    except Unparsed as mistake:
        other: Start = "effects" if start == "requires" else "requires"
        try:
            scope.parse(text, other)
        except Mistake:
            raise mistake from None
        if start == "effects":
            raise Mistake(f"{mistake} If it is a condition, it belongs in Requires.") from None
        advice = "Move it there." if "Effects" in dict(row.sources) else "A || may be missing before it."
        raise Mistake(f"{excerpt(text)} is no condition, but belongs in Effects. {advice}") from None


def _check_is_open(requires: tree.Part) -> None:
    """A refusal must give away no secret, and no second chance with the dice."""
    for part in (part for part in requires.walk() if isinstance(part, tree.Expr)):
        is_secret = bool(part.field and part.field.secret) or bool(part.table and part.table.kept == "secret")
        if is_secret or isinstance(part, tree.Dice | tree.Random):
            what = f"{excerpt(part.text or 'A roll')} {'is secret' if is_secret else 'is left to chance'}"
            raise Mistake(f'{what}, so no refusal may depend on it. Use "if" in Effects.')


def _check_has_subject(scope: Scope, whole: tree.Part) -> None:
    if scope.context.subject:
        return
    for part in whole.walk():
        if any(isinstance(child, tree.Me) for child in part.children()) or isinstance(part, tree.Me):
            question = f"Whose {part.text}?" if isinstance(part, tree.Cell) else "Who?"
            raise Mistake(f'{question} No player sets this rule off, so name one, or write "every player".')
