"""Any cell as amounts, so that edits and moves can be added and compared.

A number is one amount. A list has one for each thing in it, and a text is a list of one thing.
A number's amount has the name "".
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
from parsers.tracker.marks import is_run, unmarked

ONE = 10**6  # amounts are whole millionths, which add without rounding
YES = {"yes": ONE}  # the amounts in a flag that is set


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
    if _is_other_sign(before or "", after or ""):
        old, new = {fold(before or ""): ONE}, {fold(after or ""): ONE}
    differences = {thing: new.get(thing, 0) - old.get(thing, 0) for thing in (*old, *new)}
    return {Amount(cell, thing): by for thing, by in differences.items() if by}


def _is_other_sign(before: str, after: str) -> bool:
    """Three stars are a number, but a sword in place of a shield is a change, though each is one."""
    signs = {fold(marks) for text in (before, after) if "" in amounts_in(text) and is_run(marks := unmarked(text)[1])}
    return len(signs) > 1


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
    if not values.is_blank(text) and not text.isdecimal():  # a tick is no run of one sign
        with suppress(ValueError):
            return YES if values.read_flag(text) else {}
    with suppress(ValueError):
        return {"": int((values.read_number(unmarked(text)[0]) or 0) * ONE)}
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
