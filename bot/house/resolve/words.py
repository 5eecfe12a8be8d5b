"""Values of one word: numbers, text, pronouns and constants."""

import re
from dataclasses import replace
from decimal import Decimal

from bot.house import tree
from bot.house.resolve.names import as_amount
from bot.house.resolve.scope import VALUES, Scope, reads
from bot.house.tree import Expr, constant
from bot.house.values import as_number
from parsers.house.syntax import Mistake, Node
from parsers.names import fold
from parsers.phrases.slots import excerpt


@reads(VALUES, "NUMBER")
def _number(scope: Scope, node: Node) -> Expr:
    if len(node.value) > 15:
        raise Mistake(f"{excerpt(node.value)} has too many digits.")
    return constant("number", as_number(Decimal(node.value.replace(",", ""))))


@reads(VALUES, "STRING")
def _text(scope: Scope, node: Node) -> Expr:
    pieces = re.split(r"\{([^{}]+)\}", node.value)
    if len(pieces) == 1:
        return replace(constant("text", node.value), literal=node.value)
    parts = (_in_braces(scope, text) if at % 2 else constant("text", text) for at, text in enumerate(pieces) if text)
    return tree.Template(tuple(parts), kind="any")


@reads(VALUES, "SLOT")
def _slot(scope: Scope, node: Node) -> Expr:
    return scope.bound.get(fold(node.value)) or _in_braces(scope, node.value)


def _in_braces(scope: Scope, text: str) -> Expr:
    expr = scope.value(scope.parse(text, "value"))
    return as_amount(scope, expr) if expr.literal else expr


@reads(VALUES, "PRONOUN")
def _pronoun(scope: Scope, node: Node) -> Expr:
    """ "again" and "holder" stand for the subject that a condition has left out."""
    last = scope.last_subject
    if last and (node.value == "again" or (node.value == "holder" and last.kind in ("row", "list", "counts"))):
        return last
    if node.value in ("again", "holder"):
        return scope.subject
    return _referent(scope, node) if node.value == "it" else scope.me


def _referent(scope: Scope, pronoun: Node) -> Expr:
    players, is_it = scope.world.players, fold(pronoun.text).removesuffix(" own") in ("it", "its", "itself")
    things = [focus.row for focus in reversed(scope.focus) if not focus.is_person]
    rows = filter(None, [scope.antecedent, scope.me, *reversed(scope.bound.values())])
    things += [row for row in rows if row.table and row.table is not players]
    if is_it and things:
        return things[0]
    if scope.focus:
        return scope.focus[-1].row
    if scope.antecedent:
        return scope.antecedent
    others = [each.text for each in scope.bound.values() if each.table is players]
    if others and scope.context.is_move and not is_it:
        advice = f'Write "I" or "my", or else name the {others[0]}.'
        raise Mistake(f"{excerpt(pronoun.text)} could be the author or the {others[0]}. {advice}")
    return scope.me


@reads(VALUES, "CONSTANT")
def _constant(scope: Scope, node: Node) -> Expr:
    if node.value == "emperor":
        return tree.Known("emperor", kind="row", table=scope.world.players)
    if node.value in ("now", "done", "did"):
        return tree.Known(node.value, kind="time")
    return constant("any", "") if node.value == "blank" else constant("flag", node.value == "yes")


def says_they(node: Node) -> bool:
    """Outside any filter, which has a "they" of its own."""
    return (node.kind, node.value) == ("PRONOUN", "it") or (node.kind != "whose" and any(map(says_they, node.parts)))
