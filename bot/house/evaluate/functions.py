"""Arithmetic, and the functions that a rule can apply to values."""

import math
from collections.abc import Callable
from fractions import Fraction

from bot.house.values import NEVER, Amount, RuleFault, Value, as_list, as_number, as_time, is_true, same, shown
from parsers.names import fold

MAX_POWER = 60


def calculate(left: Amount, sign: str, right: Amount, exact: bool = False) -> Amount:
    """Division of whole numbers rounds toward zero, unless it is `exact`."""
    if sign in ("+", "-", "*"):
        return as_number(left + right if sign == "+" else left - right if sign == "-" else left * right)
    if sign == "^":
        if right != int(right) or not 0 <= right <= MAX_POWER:
            raise RuleFault(f"A power must be a whole number from 0 to {MAX_POWER}, not {shown(right)}.")
        return as_number(left ** int(right))
    if not right:
        raise RuleFault(f"The rule would divide {shown(left)} by 0.")
    if sign == "mod":
        return left % right
    quotient = Fraction(left) / right
    return as_number(quotient if exact or Fraction in (type(left), type(right)) else math.trunc(quotient))


def flat(value: Value) -> list[Value]:
    return [item for each in as_list(value) for item in (as_list(each) if isinstance(each, list | dict) else [each])]


def _numbers(value: Value) -> list[Amount]:
    if isinstance(value, dict):
        return list(value.values())
    return [as_number(each) for each in (value if isinstance(value, list) else [value])]


def _root(number: Amount, exact: bool) -> Amount:
    digits = 10**6 if exact else 1
    return calculate(math.isqrt(max(int(number * digits**2), 0)), "/", digits, exact)


def _average(values: Value, exact: bool) -> Amount:
    numbers = _numbers(values)
    return calculate(sum(numbers), "/", len(numbers) or 1, exact)


def _median(values: Value, exact: bool) -> Amount:
    numbers = sorted(_numbers(values))
    return _average(numbers[(len(numbers) - 1) // 2 : len(numbers) // 2 + 1], exact)


def _next(current: Value, order: Value) -> Value:
    """After the last comes the first, as it does after anything that is not in the order."""
    turns = flat(order) or [current]
    place = next((place for place, turn in enumerate(turns) if same(turn, current)), -1)
    return turns[(place + 1) % len(turns)]


def _with_percent(sign: str) -> Callable[[Amount, Amount, bool], Amount]:
    return lambda whole, percent, exact: calculate(whole, sign, calculate(whole * percent, "/", 100, exact))


FUNCTIONS: dict[str, Callable[..., Value]] = {
    "up": math.ceil,
    "down": math.floor,
    "nearest": lambda number: math.trunc(number + Fraction(1 if number > 0 else -1, 2)),
    "absolute": abs,
    "percent": lambda number: Fraction(number, 100),
    "higher": max,
    "lower": min,
    "sum": lambda one, other: as_number(one + other),
    "difference": lambda one, other: abs(one - other),
    "highest": lambda values: max(_numbers(values), default=0),
    "lowest": lambda values: min(_numbers(values), default=0),
    "total": lambda values: as_number(sum(_numbers(values))),
    "count": lambda values: len(flat(values)),
    "different": lambda values: [*{fold(shown(item)): item for item in flat(values)}.values()],
    "length": lambda value: len(value) if isinstance(value, str) else len(as_list(value)),
    "size": lambda value: int(is_true(value)) if isinstance(value, str) else as_number(value),
    "a-z": lambda values: sorted(flat(values), key=lambda value: fold(shown(value))),
    "next": _next,
    "filled": lambda values: [value for value in flat(values) if value != ""],
    "instant": lambda time: int(as_time(time).timestamp()),
    "hour": lambda time: as_time(time).hour,
    "clock": lambda time: NEVER.replace(hour=as_time(time).hour, minute=as_time(time).minute),
    "date": lambda time: as_time(time).replace(hour=0, minute=0, second=0, microsecond=0),
    "letter": lambda square: square[0],
    "row": lambda square: int(square[1:]),
    "time+": lambda time, span: as_time(time) + span,
    "time-": lambda time, span: as_time(time) - span,
    "span+": lambda one, other: one + other,
    "span-": lambda one, other: one - other,
}
# These divide, so they are also told whether to keep the fraction.
DIVIDING: dict[str, Callable[..., Value]] = {
    "root": _root,
    "average": _average,
    "median": _median,
    "percent+": _with_percent("+"),
    "percent-": _with_percent("-"),
}
