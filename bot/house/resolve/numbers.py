"""Arithmetic, functions, dice, times and distances."""

import re
from dataclasses import replace

from bot.engine.draft import MAX_SIDES
from bot.engine.game import MAX_DICE
from bot.house import tree
from bot.house.layout import Field
from bot.house.resolve.names import all_rows, as_amount, group_named, number, one_of, owned
from bot.house.resolve.rows import amount_among
from bot.house.resolve.scope import VALUES, Scope, reads
from bot.house.resolve.spelling import unknown
from bot.house.resolve.terms import first_that_fits
from bot.house.resolve.typechecks import check_is_time
from bot.house.tree import Expr, constant
from bot.house.values import STEPS, as_number
from parsers.house.syntax import Mistake, Node
from parsers.names import excerpt, fold


def in_points(node: Node) -> Node:
    """Beside a column of percentages, 10% is 10 of them and not a tenth."""
    return node.parts[0] if node.kind == "percent" and not node.parts[1] else node


def with_points(scope: Scope, amount: Node) -> Node:
    """Read "10% Shields" as an amount of Shields, if that is a column of percentages."""
    first, *rest = amount.parts
    if first.kind != "percent" or rest or re.search(r"(?:%|cent) ?of\b", first.text):
        return amount
    found = scope.world.field_anywhere(first.parts[1].value)
    return replace(amount, parts=first.parts) if found and found[1].is_percentage else amount


def value_into(scope: Scope, field: Field | None, node: Node) -> Expr:
    """Division is exact on its way into a column that has decimals."""
    with scope.having(is_exact=scope.is_exact or bool(field and field.places)):
        return scope.value(in_points(node) if field and field.is_percentage else node)


def _calculated(scope: Scope, left: Expr, sign: str, right: Expr) -> Expr:
    return tree.Arithmetic(left, sign, right, scope.is_exact)


def _is_fraction(first: Node, operator: Node, second: Node) -> bool:
    return operator.value == "/" and first.kind == second.kind == "NUMBER" and "." not in first.value + second.value


@reads(VALUES, "arithmetic")
def _arithmetic(scope: Scope, first: Node, operator: Node, second: Node) -> Expr:
    sign = operator.value
    if sign == "*" and first.kind == "arithmetic" and _is_fraction(*first.parts):  # "1/2 * Gold"
        return _share(scope, number(scope, first.parts[0]), number(scope, first.parts[2]), second)
    left, right = scope.value(first), scope.value(second)
    if right.kind == "span" and sign in "+-":
        if left.kind != "span":
            check_is_time(left)
        kind: tree.Kind = "span" if left.kind == "span" else "time"
        return tree.Function(kind + sign, (left, right), kind=kind)
    if sign in "+-" and in_points(second) is not second:  # "Gold + 10%"
        percent = number(scope, in_points(second))
        if left.field and left.field.is_percentage:
            return _calculated(scope, left, sign, percent)
        return tree.Function(f"percent{sign}", (as_amount(scope, left), percent), scope.is_exact)
    is_inexact = _is_fraction(first, operator, second) and not scope.is_exact
    if is_inexact and 0 < as_number(first.value) < as_number(second.value):
        typed = f"{first.text}/{second.text}"
        raise Mistake(f'{typed} alone rounds to 0. For a share, write "{typed} of" and what it is of.')
    return _calculated(scope, as_amount(scope, left), sign, as_amount(scope, right))


@reads(VALUES, "sign")
def _sign(scope: Scope, sign: Node, node: Node) -> Expr:
    amount = number(scope, node)
    if isinstance(amount, tree.Constant):
        return constant("number", -amount.value if sign.value == "-" else amount.value)
    return tree.Arithmetic(constant("number", 0), sign.value, amount, is_plain=amount.is_plain)


@reads(VALUES, "fraction")
def _fraction(scope: Scope, fraction: Node, node: Node) -> Expr:
    times, parts = (constant("number", int(each)) for each in fraction.value.split("/"))
    return _share(scope, times, parts, node)


def _share(scope: Scope, times: Expr, parts: Expr, whole: Node) -> Expr:
    share = number(scope, whole)
    for sign, by in (("*", times), ("/", parts)):
        if not (isinstance(by, tree.Constant) and by.value == 1):
            share = _calculated(scope, share, sign, by)
    return replace(share, is_place=False, is_plain=False)


@reads(VALUES, "percent")
def _percent(scope: Scope, percent: Node, whole: Node) -> Expr:
    share = number(scope, percent)
    return _share(scope, share, constant("number", 100), whole) if whole else tree.Function("percent", (share,))


@reads(VALUES, "rounded")
def _rounded(scope: Scope, node: Node, way: Node) -> Expr:
    if in_points(node) is not node:
        raise Mistake(f'{node.text} of what? Name it before "{way.text}".')
    with scope.having(is_exact=True):
        return tree.Function(way.value, (number(scope, node),))


@reads(VALUES, "pair")
def _pair(scope: Scope, function: Node, first: Node, second: Node) -> Expr:
    return tree.Function(function.value, (number(scope, first), number(scope, second)))


@reads(VALUES, "function")
def _function(scope: Scope, function: Node, node: Node) -> Expr:
    match name := function.value:
        case "up" | "down" | "nearest":
            return _rounded(scope, node, function)
        case "absolute" | "root":
            return tree.Function(name, (number(scope, node),), scope.is_exact)
        case "letter" | "row":
            square = tree.Square(scope.value(node), kind="text")
            return tree.Function(name, (square,), kind="text" if name == "letter" else "number")
        case "hour":
            check_is_time(time := scope.value(node))
            return tree.Function(name, (time,))
        case "a-z" | "z-a":
            names = scope.collection(node)
            if not names.many and names.kind not in ("list", "counts", "any"):
                raise Mistake(f"{excerpt(node.text)} is not a table or a list, so it has no order.")
            in_order = tree.Function("a-z", (names,), kind=names.kind, text=node.text, table=names.table)
            return one_of(in_order, is_last=name == "z-a")
        case "length":
            return tree.Function(name, (scope.value(node),))
        case "count" | "different" | "first" | "last":
            return _of_list(scope, name, replace(counted_group(scope, node) or scope.collection(node), text=node.text))
    if node.kind == "dice" and name != "total":  # "the highest of 2DICE6"
        return tree.Function(name, (replace(_dice(scope, *node.parts), many=True),), scope.is_exact)
    return tree.Function(name, (_numbers(scope, node),), scope.is_exact)


def counted_group(scope: Scope, node: Node) -> Expr | None:
    """The rows that "the number of Wizards" or "for each Wizard" counts."""
    group = group_named(scope, node)
    if group and group.kind == "text":
        return amount_among(group, scope.subject)
    if group and group.table and not scope.world.term(node.value) and (sort := scope.world.sorted_by(node.value)):
        counts = f"{excerpt(node.text)} counts every {sort[0].name} whose {sort[1].name} is that"
        scope.warn(f"{counts}. To count what one row holds, declare {sort[1].name} a list.")
    return group


def _of_list(scope: Scope, name: str, source: Expr) -> Expr:
    if name == "count" and (source.literal is not None or source.kind == "number") and not source.many:
        return as_amount(scope, source)
    if source.literal is not None:
        unknown(scope, source.literal, "a table or a list")
    if name == "count":
        return tree.Function(name, (source,))
    if name == "different":
        return tree.Function(
            name, (source,), kind=source.kind if source.many else "text", many=True, table=source.table
        )
    return one_of(source, is_last=name == "last")


def _numbers(scope: Scope, node: Node) -> Expr:
    """What "total" or "highest" is of. A bare column of numbers is the whole column."""
    if node.kind == "options":
        return tree.Options(tuple(number(scope, part) for part in node.parts), many=True)
    found = scope.world.field_anywhere(node.value) if node.kind == "NAME" else None
    if node.kind == "NAME" and scope.world.term(node.value) and not scope.slot(node):
        tables = (all_rows(table, "") for table in (scope.world.players, *scope.world.tables))
        return first_that_fits(tables, lambda rows: owned(scope, rows, node.value))
    if found and found[1].holds in ("number", "any") and fold(node.value) not in scope.bound:
        return owned(scope, all_rows(found[0], node.text), node.value)
    source = scope.value(node)
    if not source.many and source.kind != "counts":
        return as_amount(scope, source)
    if source.kind not in ("number", "counts", "list", "any"):
        raise Mistake(f'{excerpt(node.text)} are not numbers. Name a column, as in "total Gold of all players".')
    return source


@reads(VALUES, "dice")
def _dice(scope: Scope, dice: Node, faces: Node) -> Expr:
    count, sides = number(scope, dice) if dice else constant("number", 1), number(scope, faces)
    for node, least, most, what in ((dice, 0, MAX_DICE, "dice in a roll"), (faces, 1, MAX_SIDES, "sides to a die")):
        if node.kind == "NUMBER" and not least <= as_number(node.value) <= most:
            raise Mistake(f"There may be {least} to {most:,} {what}, not {node.text}.")
    return tree.Dice(count, sides, scope.is_secret)


@reads(VALUES, "random_number")
def _random_number(scope: Scope, first: Node, second: Node) -> Expr:
    low, high, one = number(scope, first), number(scope, second), constant("number", 1)
    if any(isinstance(part, tree.Dice | tree.Random) for part in low.walk()):
        raise Mistake(f'{excerpt(first.text)} would be rolled twice. Name it first, with "let".')
    if isinstance(low, tree.Constant) and isinstance(high, tree.Constant):
        if low.value > high.value:
            raise Mistake(f"The range from {first.text} to {second.text} must give its lower end first.")
        die = tree.Dice(one, constant("number", high.value - low.value + 1), scope.is_secret)
        return die if low.value == 1 else tree.Arithmetic(die, "+", constant("number", low.value - 1))
    below = tree.Arithmetic(low, "-", one)
    return tree.Arithmetic(tree.Dice(one, tree.Arithmetic(high, "-", below), scope.is_secret), "+", below)


@reads(VALUES, "span")
def _span(scope: Scope, node: Node, unit: Node) -> Expr:
    return tree.Span(number(scope, node), unit.value, kind="span")


@reads(VALUES, "since")
def _since(scope: Scope, since: Node, node: Node) -> Expr:
    unit, _, begun = since.value.partition("-")
    start = scope.value(node)
    if start.literal is not None and not re.search(r"\d", start.literal):
        unknown(scope, start.literal, "a column or single value")
    if start.kind in ("number", "flag", "row") or start.many:
        raise Mistake(f"{excerpt(start.text)} is not a time.")
    return tree.Since(start, unit, bool(begun), scope.is_exact)


@reads(VALUES, "distance")
def _distance(scope: Scope, first: Node, second: Node) -> Expr:
    return tree.Distance(scope.value(first), scope.value(second))


@reads(VALUES, "moved")
def _moved(scope: Scope, place: Node, first: Node, second: Node) -> Expr:
    start, way = scope.value(place), scope.value(second or first)
    steps = number(scope, first) if second else constant("number", 1)
    if way.literal and fold(way.literal).replace("-", "") not in STEPS:
        raise Mistake(f"{excerpt(way.literal)} is not a direction, such as north or southeast.")
    return tree.Moved(start, steps, way, kind="text")
