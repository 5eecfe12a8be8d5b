"""Naming a cell of a tracker."""

from functools import lru_cache
from typing import NamedTuple

from parsers.names import fold
from parsers.wiki.tables import Unreadable


class Address(NamedTuple):
    """A cell. With no column it is the row itself; with no table and row, a single value."""

    table: str
    row: str
    column: str


class Markup(str):
    """Wikitext to be written as it is."""


@lru_cache(maxsize=4096)
def folded(address: Address) -> Address:
    """The form in which two spellings of one address are equal."""
    return Address(fold(address.table), fold(address.row), fold(address.column))


def refusal(address: Address, verb: str, cause: str) -> Unreadable:
    cell = f"{address.row}'s {address.column or 'row'} in the {address.table} table"
    return Unreadable(f"{cell if address.table else address.column} cannot be {verb}: {cause}.")
