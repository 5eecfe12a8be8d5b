"""From the syntax of a cell to the typed tree: whose cell each name is, and of what type."""

from bot.house.resolve import conditions, happenings, order, sharing  # noqa: F401 - they enter their readers in `scope`
from bot.house.resolve.body import Body, in_cell, resolve_body, resolve_condition, resolve_term, resolve_value
from bot.house.resolve.context import Context, Given
from bot.house.resolve.terms import TermMistake

__all__ = [
    "Body",
    "Context",
    "Given",
    "TermMistake",
    "in_cell",
    "resolve_body",
    "resolve_condition",
    "resolve_term",
    "resolve_value",
]
