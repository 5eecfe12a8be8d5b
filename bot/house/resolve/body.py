"""A row's Requires and Effects as a whole."""

import re
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass

from bot.house import tree
from bot.house.resolve.context import Context
from bot.house.resolve.scope import Scope
from bot.house.world import World
from parsers.house.page import HouseRow
from parsers.house.syntax import Mistake, Node, Start
from parsers.names import fold
from parsers.phrases.slots import excerpt


@dataclass(frozen=True)
class Body:
    requires: tree.Effect  # complains of each condition that fails
    effects: tree.Effect
    warnings: tuple[str, ...]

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
    requires, effects = _cell(scope, row, "Requires", "requires"), _cell(scope, row, "Effects", "effects")
    return Body(requires, effects, tuple(scope.warnings))


def resolve_condition(text: str, world: World, context: Context) -> tree.Condition:
    scope = Scope(world, context)
    requires = scope.effect(scope.parse(text, "requires"))
    _check_has_subject(scope, requires)
    return Body(requires, tree.InTurn(), ()).condition


def resolve_value(text: str, world: World, context: Context) -> tree.Expr:
    scope = Scope(world, context)
    value = scope.value(scope.parse(text, "value"))
    _check_has_subject(scope, value)
    return value


def _cell(scope: Scope, row: HouseRow, header: str, start: Start) -> tree.Effect:
    if not row[header]:
        return tree.InTurn()
    with in_cell(header):
        node = scope.parse(row[header], start, *(["result", "roll"] if re.search(r"(?i)\broll", row[header]) else []))
        if start == "requires" and scope.context.is_move:
            _check_is_open(scope, node)
        scope.antecedent = None
        effect = scope.effect(node)
        _check_has_subject(scope, effect)
    return effect


def _check_is_open(scope: Scope, requires: Node) -> None:
    """A refusal must give away no secret, and no second chance with the dice."""
    secrets = {fold(field.name) for field in scope.world.fields if field.secret}
    slots = {given.name for given in scope.context.given}
    for node in requires.walk():
        is_secret = node.kind == "NAME" and fold(node.value) in secrets and node.value not in slots
        if is_secret or node.kind in ("dice", "random"):
            what = "is secret" if is_secret else "is left to chance"
            raise Mistake(f'{excerpt(node.text)} {what}, so no refusal may depend on it. Use "if" in Effects.')


def _check_has_subject(scope: Scope, whole: tree.Part) -> None:
    if scope.context.subject:
        return
    for part in whole.walk():
        if any(isinstance(child, tree.Me) for child in part.children()) or isinstance(part, tree.Me):
            question = f"Whose {part.text}?" if isinstance(part, tree.Cell) else "Who?"
            raise Mistake(f'{question} No player sets this rule off, so name one, or write "every player".')
