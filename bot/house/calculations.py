"""Arithmetic, dice, times and distances."""

import math
import re
from collections.abc import Callable
from dataclasses import replace
from datetime import datetime, timedelta
from fractions import Fraction

from bot.engine.draft import MAX_SIDES
from bot.engine.game import MAX_DICE
from bot.engine.ruling import Rejected
from bot.house.expressions import Expressions
from bot.house.play import Play
from bot.house.scope import Term, constant
from bot.house.values import NEVER, Amount, NoRow, Value, as_list, as_number, as_time, shown
from parsers.house.syntax import NOTHING, Mistake, Node
from parsers.names import fold
from parsers.phrases.slots import excerpt

MAX_POWER = 60
_SECONDS = {"minute": 60, "hour": 3600, "day": 86_400, "week": 604_800}
_A_MONDAY = NEVER + timedelta(days=4)
_STEPS = {"north": (0, -1), "south": (0, 1), "east": (1, 0), "west": (-1, 0)}
_STEPS |= {"up": (0, -1), "down": (0, 1), "right": (1, 0), "left": (-1, 0)}
_STEPS |= {f"{ns}{ew}": (_STEPS[ew][0], _STEPS[ns][1]) for ns in ("north", "south") for ew in ("east", "west")}
_ROUNDINGS: dict[str, Callable[[Amount], int]] = {
    "up": math.ceil,
    "down": math.floor,
    "nearest": lambda number: math.trunc(number + Fraction(1 if number > 0 else -1, 2)),
}


def calculate(left: Amount, sign: str, right: Amount, *, exact: bool = False) -> Amount:
    """Division of whole numbers rounds toward zero, unless it is `exact`."""
    if sign in ("+", "-", "*"):
        return as_number(left + right if sign == "+" else left - right if sign == "-" else left * right)
    if sign == "^":
        if right != int(right) or not 0 <= right <= MAX_POWER:
            raise Rejected(f"A power must be a whole number from 0 to {MAX_POWER}, not {shown(right)}.")
        return as_number(left ** int(right))
    if not right:
        raise Rejected(f"The rule would divide {shown(left)} by 0.")
    quotient = Fraction(left) / right
    if sign == "mod":
        return left % right
    return as_number(quotient if exact or Fraction in (type(left), type(right)) else math.trunc(quotient))


def distance(play: Play, one: Value, other: Value) -> int:
    """In steps across and down."""
    start, end = play.square(one), play.square(other)
    return abs(ord(start[0].upper()) - ord(end[0].upper())) + abs(int(start[1:]) - int(end[1:]))


def in_points(node: Node) -> Node:
    """Beside a column of percentages, 10% is 10 of them and not a tenth."""
    return node.parts[0] if node.kind == "percent" and not node.parts[1] else node


class Calculations(Expressions):
    def _calculated(self, left: Term, sign: str, right: Term) -> Term:
        exact = self.exact
        return self._apply("number", lambda one, other: calculate(one, sign, other, exact=exact), left, right)

    def _arithmetic_term(self, first: Node, operator: Node, second: Node) -> Term:
        if operator.value == "*" and first.kind == "arithmetic" and _is_fraction(*first.parts):  # "1/2 * Gold"
            return self._share(self.number(first.parts[0]), self.number(first.parts[2]), second)
        left, right, sign = self.term(first), self.term(second), operator.value
        if right.kind == "span" and sign in "+-":
            forward = 1 if sign == "+" else -1
            if left.kind == "span":
                return self._apply("span", lambda one, other: one + forward * other, left, right)
            return self._apply("time", lambda time, span: as_time(time) + forward * span, left, right)
        if sign in "+-" and in_points(second) is not second:  # "Gold + 10%"
            percent, exact = self.number(in_points(second)), self.exact
            if left.field and left.field.is_percentage:
                return self._calculated(left, sign, percent)

            def with_share(whole: Amount, share: Amount) -> Amount:
                return calculate(whole, sign, calculate(whole * share, "/", 100, exact=exact))

            return self._apply("number", with_share, self.as_amount(left), percent)
        if (
            _is_fraction(first, operator, second)
            and not self.exact
            and 0 < as_number(first.value) < as_number(second.value)
        ):
            typed = f"{first.text}/{second.text}"
            raise Mistake(f'{typed} alone rounds to 0. For a share, write "{typed} of" and what it is of.')
        return self._calculated(self.as_amount(left), sign, self.as_amount(right))

    def _sign_term(self, sign: Node, node: Node) -> Term:
        amount = self.number(node)
        return replace(self._calculated(constant("number", 0), sign.value, amount), is_plain=amount.is_plain)

    def _fraction_term(self, fraction: Node, node: Node) -> Term:
        times, parts = (constant("number", int(number)) for number in fraction.value.split("/"))
        return self._share(times, parts, node)

    def _share(self, times: Term, parts: Term, whole: Node) -> Term:
        return self._calculated(self._calculated(self.number(whole), "*", times), "/", parts)

    def with_points(self, amount: Node) -> Node:
        """ "10% Shields" is an amount of Shields, if that is a column of percentages."""
        first, *rest = amount.parts
        if first.kind != "percent" or rest or re.search(r"(?:%|cent) ?of\b", first.text):
            return amount
        found = self.world.field_anywhere(first.parts[1].value)
        return replace(amount, parts=first.parts) if found and found[1].is_percentage else amount

    def _percent_term(self, percent: Node, whole: Node) -> Term:
        share = self.number(percent)
        if not whole:
            return self._apply("number", lambda number: Fraction(number, 100), share)
        return self._share(share, constant("number", 100), whole)

    def _rounded_term(self, node: Node, way: Node) -> Term:
        with self.in_mode("exact"):
            return self._apply("number", _ROUNDINGS[way.value], self.number(node))

    def _pair_term(self, function: Node, *nodes: Node) -> Term:
        pick = {"highest": max, "lowest": min}.get(function.value, lambda one, other: abs(one - other))
        return self._apply("number", pick, *map(self.number, nodes))

    def _function_term(self, function: Node, node: Node) -> Term:
        name = function.value
        if name in _ROUNDINGS:
            return self._rounded_term(node, function)
        if name == "absolute":
            return self._apply("number", abs, self.number(node))
        if name == "root":
            digits = 10**6 if self.exact else 1
            return self._apply("number", lambda number: _root(number, digits), self.number(node))
        if name in ("letter", "row"):
            piece = self.term(node)
            if name == "letter":
                return Term("text", lambda play: play.square(piece.run(play))[0])
            return Term("number", lambda play: int(play.square(piece.run(play))[1:]))
        if name == "length":
            return self._apply("number", _length, self.term(node))
        if name in ("count", "different", "first", "last"):
            return self._of_list(name, replace(self.collection(node), text=node.text))
        is_of_dice = node.kind == "dice" and name != "total"  # "the highest of 2DICE6"
        numbers, exact = self._dice_term(*node.parts, apart=True) if is_of_dice else self._numbers(node), self.exact
        if name == "average":
            return self._apply(
                "number", lambda found: calculate(sum(found), "/", len(found) or 1, exact=exact), numbers
            )
        if name == "total":
            return self._apply("number", lambda found: as_number(sum(found)), numbers)
        return self._apply("number", lambda found: (max if name == "highest" else min)(found, default=0), numbers)

    def _of_list(self, name: str, source: Term) -> Term:
        if name == "count" and (source.literal is not None or source.kind == "number") and not source.many:
            return self.as_amount(source)
        if source.literal is not None:
            self.unknown(source.literal, "a table or a list")
        if name == "count":
            return self._apply("number", lambda value: len(_flat(value)), source)
        if name == "different":
            unique = self._apply(
                "any", lambda value: [*{fold(shown(item)): item for item in _flat(value)}.values()], source
            )
            return replace(unique, kind=source.kind if source.many else "text", many=True, table=source.table)
        order = 1 if name == "first" else -1
        return self.one(replace(source, run=lambda play: as_list(source.run(play))[::order]))

    def _numbers(self, node: Node) -> Term:
        """What "total" or "highest" is of. A bare column of numbers is the whole column."""
        found = self.world.field_anywhere(node.value) if node.kind == "NAME" else None
        if found and found[1].holds in ("number", "any") and fold(node.value) not in self.bound:
            source = self.owned(self.all_rows(found[0], node.text), node.value)
        elif node.kind == "options":
            terms = [self.number(part) for part in node.parts]
            return Term("number", lambda play: [term.run(play) for term in terms], many=True)
        else:
            source = self.term(node)
        if not source.many and source.kind != "counts":
            source = self.as_amount(source)
        elif source.kind not in ("number", "counts", "list", "any"):
            raise Mistake(f'{excerpt(node.text)} are not numbers. Name a column, as in "total Gold of all players".')
        if source.kind == "counts" and not source.many:
            return self._apply("number", lambda counts: list(dict(counts).values()), source)
        return Term("number", lambda play: [as_number(value) for value in source.each(play)], many=True)

    def _dice_term(self, dice: Node, faces: Node, *, apart: bool = False) -> Term:
        count, sides, secret = self.number(dice) if dice else constant("number", 1), self.number(faces), self.secret
        for node, least, most, what in ((dice, 0, MAX_DICE, "dice in a roll"), (faces, 1, MAX_SIDES, "sides to a die")):
            if node.kind == "NUMBER" and not least <= as_number(node.value) <= most:
                raise Mistake(f"There may be {least} to {most:,} {what}, not {node.text}.")

        def roll(play: Play) -> Value:
            many, size = max(int(count.run(play)), 0), int(sides.run(play))
            if apart and size > 0 and many <= MAX_DICE:
                return [play.game.roll(size, secret=secret) for _ in range(many)]
            total = play.game.roll(size, many, secret=secret) if size > 0 else 0
            return [total] if apart else total

        return Term("number", roll)

    def _span_term(self, node: Node, unit: Node) -> Term:
        def span(count: Amount) -> timedelta:
            if abs(seconds := int(count * _SECONDS[unit.value])) > 10**9:
                raise Rejected("A length of time may be 30 years at most.")
            return timedelta(seconds=seconds)

        return self._apply("span", span, self.number(node))

    def _since_term(self, since: Node, node: Node = NOTHING) -> Term:
        unit, _, begun = since.value.partition("-")
        start, seconds, exact = self.term(node), _SECONDS[unit], self.exact
        if start.literal is not None and not re.search(r"\d", start.literal):
            self.unknown(start.literal, "a column or single value")
        if start.kind in ("number", "flag", "row") or start.many:
            raise Mistake(f"{excerpt(start.text)} is not a time.")

        def clock(time: datetime) -> int:
            return int((time - _A_MONDAY).total_seconds())

        def run(play: Play) -> Amount:
            then, now = clock(as_time(start.run(play))), clock(play.game.now)
            return max(
                now // seconds - then // seconds if begun else calculate(now - then, "/", seconds, exact=exact), 0
            )

        return Term("number", run)

    def _distance_term(self, first: Node, second: Node) -> Term:
        one, other = self.term(first), self.term(second)
        return Term("number", lambda play: distance(play, one.run(play), other.run(play)))

    def _moved_term(self, place: Node, first: Node, second: Node) -> Term:
        start, way = self.term(place), self.term(second or first)
        count = self.number(first) if second else constant("number", 1)
        if way.literal and fold(way.literal).replace("-", "") not in _STEPS:
            raise Mistake(f"{excerpt(way.literal)} is not a direction, such as north or southeast.")

        def run(play: Play) -> str:
            square, steps, direction = play.square(start.run(play)), int(count.run(play)), shown(way.run(play))
            if not (step := _STEPS.get(re.sub("[- ]", "", fold(direction)))):
                raise Rejected(f"{excerpt(direction)} is not a direction.")
            letter, number = ord(square[0].upper()) + steps * step[0], int(square[1:]) + steps * step[1]
            if ord("A") <= letter <= ord("Z") and 0 < number < 10_000:
                end = play.square(f"{chr(letter)}{number}")
                if type(end) is type(square):  # both on the grid, or the game draws none
                    return end
            raise NoRow(f"There is no square {steps} {direction} of {square}.")

        return Term("text", run)


def _is_fraction(first: Node, operator: Node, second: Node) -> bool:
    return operator.value == "/" and first.kind == second.kind == "NUMBER" and "." not in first.value + second.value


def _flat(value: Value) -> list[Value]:
    return [item for each in as_list(value) for item in (as_list(each) if isinstance(each, list | dict) else [each])]


def _length(value: Value) -> int:
    return len(value) if isinstance(value, str) else len(as_list(value))


def _root(number: Amount, digits: int) -> Amount:
    return calculate(math.isqrt(max(int(number * digits**2), 0)), "/", digits, exact=digits > 1)
