"""The values of house rules, and how one kind is read as another."""

import math
import re
from collections import Counter
from collections.abc import Iterable
from contextlib import suppress
from datetime import UTC, datetime, timedelta
from decimal import Decimal
from fractions import Fraction
from typing import Any, Self

from bot.engine.ruling import Rejected
from bot.engine.state import when
from parsers.names import excerpt, fold, inflections
from parsers.tracker import Unreadable, values
from parsers.tracker.symbols import bare

# A whole number is an int, and one with decimals a Fraction, even 2.0. Counts are a dict, and a blank is "".
Value = Any
Amount = int | Fraction
MAX_NUMBER = 10**15
MAX_ITEMS = 1000  # in a list, or turns of a loop
NEVER = datetime(1970, 1, 1, tzinfo=UTC)  # what a blank time counts as
SECONDS = {"minute": 60, "hour": 3600, "day": 86_400, "week": 604_800}
STEPS = {"north": (0, -1), "south": (0, 1), "east": (1, 0), "west": (-1, 0)}  # on a grid: across, and down
STEPS |= {"up": (0, -1), "down": (0, 1), "right": (1, 0), "left": (-1, 0)}
STEPS |= {f"{ns}{ew}": (STEPS[ew][0], STEPS[ns][1]) for ns in ("north", "south") for ew in ("east", "west")}
_DATES = ("%d/%m/%y", "%d/%m/%Y", "%Y-%m-%d", "%d %b %Y", "%d %B %Y", "%b %d, %Y", "%B %d, %Y")
_TIME_STYLES = [
    *(f"{date}{time}" for date in _DATES for time in (" %H:%M", " %H:%M:%S", "")),
    "%H:%M, %d %B %Y",  # as the wiki signs
    "%Y-%m-%dT%H:%M:%S%z",
]
_ZONE = re.compile(r" \(?(?:UTC|GMT)\)?$")


class Ref(str):
    """The name of a row, with its table."""

    table: str

    def __new__(cls, name: str, table: str) -> Self:
        ref = super().__new__(cls, name)
        ref.table = table
        return ref


class FreeText(str):
    """Whatever a player typed. It never names a column."""


class NoRow(Rejected):
    """A rule needs a row that is not there. In a condition, that only makes the condition false."""


class RuleFault(Rejected):
    """The rule itself asks for the impossible, such as a division by 0."""


def spellings(names: Iterable[str]) -> dict[str, str]:
    """Each name by its folded form, singular and plural."""
    exact = {fold(name): name for name in reversed(list(names))}
    return {form: name for spelling, name in exact.items() for form in inflections(spelling)} | exact


def is_plural(noun: str) -> bool:
    return bool(re.search(r"(?:[^sui]s|men|people)$", fold(noun)))


def _time_style(text: str) -> tuple[datetime, str] | None:
    text = _ZONE.sub("", text.strip())
    may_be_a_time = 7 < len(text) < 40 and text[-1] in "0123456789Z" and re.search(r"\d.*\d.*\d", text)
    if not may_be_a_time:  # trying every style is slow
        return None
    for style in _TIME_STYLES:
        with suppress(ValueError):
            time = datetime.strptime(text, style)  # noqa: DTZ007 - a game's times are UTC
            return time if time.tzinfo else time.replace(tzinfo=UTC), style
    return None


def read_time(text: str) -> datetime | None:
    return found[0] if (found := _time_style(text)) else None


def read_date(text: str) -> datetime | None:
    """As a rule may write it, which is in more ways than a cell may: "12:00 on the 5th of March, 2024"."""
    clock = re.search(r"\d+:\d+(?::\d+)?", text)
    date = re.sub(r"\d+:[\d:]+|(?<=\d)(?:st|nd|rd|th)\b|\b(?:of|on|at|UTC|GMT)\b|,|(?<=Sep)t\b", "", text)
    date = re.sub(r"^([A-Za-z]+) (\d+)", r"\2 \1", " ".join(date.split()))
    date = re.sub(r"[-./]", "-" if re.match(r"\d{4}", date) else "/", date)
    return read_time(f"{date} {clock[0]}" if clock else date)


def write_time(time: datetime, like: str) -> str:
    zone = _ZONE.search(like.strip())
    return time.strftime(found[1] if (found := _time_style(like)) else "%Y-%m-%d %H:%M") + (zone[0] if zone else "")


def as_time(value: Value) -> datetime:
    time = value if isinstance(value, datetime) else read_time(shown(value)) if value else NEVER
    if time is None:
        raise Unreadable(f"{excerpt(shown(value))} is not a time that the bot can read, such as 2024-03-04 09:00.")
    return time


def as_number(value: Value) -> Amount:
    if type(value) is int and -MAX_NUMBER < value < MAX_NUMBER:  # nearly all, and asking about a Fraction is slow
        return value
    if isinstance(value, int | Fraction):
        if not -MAX_NUMBER < value < MAX_NUMBER:
            raise Rejected("A number in this move has more than 15 digits.")
        return int(value) if isinstance(value, int) else value.limit_denominator(MAX_NUMBER)
    if isinstance(value, list | dict):
        items = as_list(value)
        return as_number(items[0]) if items and isinstance(items[0], int | Fraction) else len(items)
    try:
        number = value if isinstance(value, Decimal) else values.read_number(value and shown(value)) or Decimal(0)
    except ValueError as error:
        raise Unreadable(f"The house rule needs a number, but {error}.") from None
    return as_number(Fraction(number) if "." in str(number) else int(number))


def as_decimal(number: Amount, places: int) -> Decimal:
    """Rounded toward zero."""
    return Decimal(math.trunc(number * 10**places)).scaleb(-places)


def as_counts(value: Value) -> dict[str, int]:
    if isinstance(value, dict):
        return {name: count for name, count in value.items() if count}
    if type(value) is str:
        with suppress(ValueError):
            return values.read_counts(value)
    return dict(Counter(item if isinstance(item, str) else shown(item) for item in as_list(value)))


def as_list(value: Value) -> list[Value]:
    """A counted thing comes once for each copy."""
    if isinstance(value, dict):
        if sum(map(abs, value.values())) > 100 * MAX_ITEMS:
            raise Rejected(f"A list may have {100 * MAX_ITEMS:,} things at most.")
        return [name for name, count in value.items() for _ in range(count)]
    if type(value) is str:
        return values.read_list(value)
    return value if isinstance(value, list) else [value]


def count_in(collection: Value, thing: Value) -> int:
    if isinstance(collection, list):
        return sum(same(item, thing) for item in collection)
    return sum(count for name, count in as_counts(collection).items() if same(name, thing))


def is_true(value: Value) -> bool:
    if isinstance(value, str) and not isinstance(value, Ref):
        return not values.is_blank(value) and fold(value) not in ("no", "false", "0")
    return bool(value)


def same(one: Value, other: Value) -> bool:
    if isinstance(one, list | dict) or isinstance(other, list | dict):
        first, second = (sorted(fold(shown(item)) for item in as_list(each)) for each in (one, other))
        return len(first) == len(second) and all(map(same, first, second))
    if isinstance(one, str) and isinstance(other, str):
        return _same_name(one, other)
    if isinstance(one, bool) or isinstance(other, bool):
        return is_true(one) == is_true(other)
    if isinstance(one, datetime) or isinstance(other, datetime):
        time, text = (one, other) if isinstance(one, datetime) else (other, one)
        return bool(time == text) or fold(shown(text)) == fold(f"{time:%A}") or read_time(shown(text)) == time
    try:
        return as_number(one) == as_number(other)
    except Unreadable:
        return False


def _same_name(one: str, other: str) -> bool:
    first, second = ("" if values.is_blank(name) else fold(name).removeprefix("the ") for name in (one, other))
    # Two players may well be called Sam and Sams.
    is_row = isinstance(one, Ref) or isinstance(other, Ref)
    return second in (first, bare(first)) or (not is_row and len(first) > 2 and second in inflections(first))


def shown(value: Value) -> str:
    if isinstance(value, bool):
        return "yes" if value else "no"
    if isinstance(value, Fraction):
        return values.write_number(as_decimal(value, 6))
    if isinstance(value, datetime):
        is_time_of_day = value.date() == NEVER.date() and value != NEVER
        return f"{value:%H:%M} UTC" if is_time_of_day else when(value)
    if isinstance(value, timedelta):
        return f"{shown(Fraction(int(value.total_seconds()), 3600))} hours"
    if isinstance(value, dict):
        return values.write_counts(value) if any(value.values()) else "nothing"
    if isinstance(value, list):
        return ", ".join(map(shown, value)) or "nothing"
    return str(value) or "nothing"


def thing_name(value: Value) -> str:
    return value if isinstance(value, Ref | FreeText) else shown(value)


def listed(names: list[str], word: str) -> str:
    """Such as "Sun, Fog or Snow"."""
    return f" {word} ".join(filter(None, [", ".join(names[:-1]), *names[-1:]]))
