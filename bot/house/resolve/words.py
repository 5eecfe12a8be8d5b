"""Values of one word: numbers, text, pronouns and constants."""

import re
from dataclasses import replace
from decimal import Decimal

from bot.house import tree
from bot.house.resolve.names import as_amount, number
from bot.house.resolve.scope import VALUES, Scope, reads
from bot.house.tree import Expr, constant
from bot.house.values import as_number, read_date
from parsers.house.syntax import Mistake, Node
from parsers.names import excerpt, fold

OF_A_COLUMN = ("highest", "lowest", "average")  # alone, as in "Gold is above average"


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
    last, clause = scope.last_subject, scope.clause
    if node.value in ("doer", "same-doer"):  # of "become", and of "becomes"
        return clause.subject if clause and (clause.is_singular == (node.value == "same-doer")) else scope.me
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
    if scope.is_third_person and not is_it and all(focus.is_person for focus in scope.focus):
        return _in_third_person(scope, pronoun)
    if focus := [each.row for each in scope.focus if not isinstance(each.row, tree.Me)]:
        return focus[-1]
    if scope.antecedent:
        return scope.antecedent
    others = [each.text for each in scope.bound.values() if each.table is players]
    if others and scope.context.is_move and not is_it:
        advice = f'Write "I" or "my", or else name the {others[0]}.'
        raise Mistake(f"{excerpt(pronoun.text)} could be the author or the {others[0]}. {advice}")
    return scope.me


def _in_third_person(scope: Scope, pronoun: Node) -> Expr:
    """Where the author is "they" too, the word means the last subject, and that is said if another could be meant."""
    meant = scope.focus[-1].row if scope.focus and not pronoun.text.endswith(" own") else scope.topic or scope.me
    last_named = scope.antecedent
    if last_named and fold(pronoun.text) == "them":  # an object is not the subject again
        return last_named
    is_in_doubt = scope.is_optional and meant is not scope.me and scope.focus
    if last_named and (is_in_doubt or last_named.text != (scope.topic or scope.me).text):
        who = "the author" if meant.text == scope.me.text else meant.text or last_named.text
        scope.warn(
            f'{excerpt(pronoun.text)} is taken to mean {who}. To be plain, write "my" or "{last_named.text}\'s".'
        )
    return meant


@reads(VALUES, "DATE")
def _date(scope: Scope, node: Node) -> Expr:
    if not (time := read_date(node.value)):
        raise Mistake(f"There is no such date as {node.value}. The day comes before the month, as in 25/12/30.")
    return constant("time", time)


@reads(VALUES, "CLOCK")
def _clock(scope: Scope, node: Node) -> Expr:
    raise Mistake(f'{node.value} needs a date before it; or compare it with the time, as in "now is before 18:00".')


@reads(VALUES, "CONSTANT")
def _constant(scope: Scope, node: Node) -> Expr:
    if node.value == "emperor":
        return tree.Known("emperor", kind="row", table=scope.world.players)
    if node.value in OF_A_COLUMN:
        raise Mistake(f'The {node.text} what? Name a column of numbers, as in "the {node.text} Gold".')
    if node.value == "hour":
        return tree.Function("hour", (tree.Known("now", kind="time"),))
    if node.value in ("chosen", "positive"):
        return chosen_number(scope, node)
    if node.value == "same":
        if not scope.last_amount or not scope.last_amount.is_plain:
            raise Mistake(f'{excerpt(node.text)}: as what? Name the amount first, as in "let X be ...", and use X.')
        return scope.last_amount
    if node.value in ("now", "done", "did"):
        return tree.Known(node.value, kind="time")
    return constant("any", "") if node.value == "blank" else constant("flag", node.value == "yes")


@reads(VALUES, "chosen_up_to")
def _chosen_up_to(scope: Scope, most: Node) -> Expr:
    slot = chosen_number(scope, replace(most, kind="", text=f"up to {most.text}", value=""))
    with scope.having(focus=[], doer=None, me=scope.author, viewpoint=scope.author):
        limit = tree.Compares(slot, "<=", number(scope, most))
    scope.presumed.append(tree.Require(limit, f"{slot.text} is at most {most.text}"))
    return slot


def chosen_number(scope: Scope, node: Node, name: str = "") -> Expr:
    """The slot that "any amount of" stands for."""
    slots = [each.name for each in scope.context.given if each.kind == "number" and scope.context.is_move]
    slots = [each for each in slots if not name or fold(each) == fold(name)]
    if len(slots) != 1:
        raise Mistake(f"{excerpt(node.text)}: the player must say how many. Put one {{{name or 'n'}}} in the phrase.")
    slot = scope.bound[fold(slots[0])]
    if node.value == "positive":
        scope.presumed.append(tree.Require(tree.Compares(slot, ">", constant("number", 0)), f"{slot.text} is positive"))
    return slot


def says_they(node: Node) -> bool:
    """Outside any filter, which has a "they" of its own."""
    return (node.kind, node.value) == ("PRONOUN", "it") or (node.kind != "whose" and any(map(says_they, node.parts)))
