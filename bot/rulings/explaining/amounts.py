"""Any cell as amounts, so that edits and moves can be added and compared.

A number is one amount. A list has one for each thing in it, and a text is a list of one thing.
"""

import re
from collections import Counter
from collections.abc import Mapping
from contextlib import suppress
from functools import lru_cache
from typing import NamedTuple

from bot.engine.ruling import folded
from parsers.names import fold
from parsers.tracker import Address, values
from parsers.tracker.marks import unmarked

ONE = 10**6  # amounts are whole millionths, which add without rounding


class Amount(NamedTuple):
    cell: Address  # folded
    thing: str = ""  # none for a number


Shift = Mapping[Amount, int]  # by how much each amount changes; never 0


def shift_of(address: Address, before: str | None, after: str | None) -> dict[Amount, int]:
    cell = folded(address)
    if not cell.column:
        came = (after is not None) - (before is not None)
        return {Amount(cell, "row"): came * ONE} if came else {}
    old, new = amounts_in(before or ""), amounts_in(after or "")
    differences = {thing: new.get(thing, 0) - old.get(thing, 0) for thing in (*old, *new)}
    return {Amount(cell, thing): by for thing, by in differences.items() if by}


def less(whole: Shift, part: Shift) -> Shift:
    rest = dict(whole)
    for amount, by in part.items():
        if left := rest.get(amount, 0) - by:
            rest[amount] = left
        else:
            del rest[amount]
    return rest


def cells_in(shift: Shift) -> set[Address]:
    return {amount.cell for amount in shift}


@lru_cache(maxsize=4096)
def amounts_in(text: str) -> Mapping[str, int]:
    with suppress(ValueError):
        return {"": int((values.read_number(unmarked(text)[0]) or 0) * ONE)}
    with suppress(ValueError):
        return {"yes": ONE} if values.read_flag(text) else {}
    amounts = Counter[str]()
    for name, count in things_in(text).items():
        amounts[stem(name)] += count * ONE
    return amounts


def things_in(text: str) -> Mapping[str, int]:
    """As they are spelt."""
    try:
        return values.read_counts(text)
    except ValueError:
        return Counter(values.read_list(text))


@lru_cache(maxsize=4096)
def stem(name: str) -> str:
    """The same for "the Farms" and "Farm", and for "Berries" and "Berry"."""
    return re.sub(r"(?<=\w\w)(?:ies|ie|y|s?es|s?e|s+)$", "", fold(name).removeprefix("the "))
