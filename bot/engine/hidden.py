"""The tables that are kept in the ledger and not on the wiki: the bot's own, and those of packs."""

from parsers.names import fold
from parsers.tracker import Address

HIDDEN = "@"  # starts the name of each of them; alone, it is the table of hidden single values
POST_COLUMN = "@post"  # hidden cells in a column of this name keep their post watched

# The bot's own tables. Give any new one a name that starts with `_OWN`, which no released pack can be using.
_OWN = "@#"
OPEN = "@open"  # a row for each open Event, named by its post, with the columns "kind" and "deadline"
STANDING = "@standing"  # a row for each post that a command made a standing one
IDLE = "@idle"  # by player, in the column "cells": the wikitext of their row's cells, as a JSON object by column
RETIRED = Address("@game", "", "retired")  # the ref of the ruling that ended the dynasty
LAST_DONE = "@house done"  # by player and house rule; the row "" is for everybody
VICTORS = _OWN + "victors"  # a row for each player whose victory has been announced
PRESENCE = _OWN + "presence"  # by player, in the column "is": "playing" or "idle", as the rules were last told
# Each cell of these two is a log: entries parted by spaces, oldest first.
USES = "@limit"  # by player and action: "time/period", and then "/private" for a private order
PERIODS = "@period"  # by single value: "time#number" for each time that it was set

_OWN_TABLES = frozenset({OPEN, STANDING, IDLE, RETIRED.table, LAST_DONE, USES, PERIODS})


def is_hidden(address: Address) -> bool:
    return address.table.startswith(HIDDEN)


def is_own_table(table: str) -> bool:
    return fold(table) in _OWN_TABLES or table.startswith(_OWN)


def hidden_table(key: str) -> str:
    """Where the hidden cells of a pack's table are kept. A second mark keeps it apart from one of the bot's own."""
    return HIDDEN * 2 + key if is_own_table(HIDDEN + key) else HIDDEN + key


def key_of(table: str) -> str:
    """The reverse of `hidden_table`."""
    return table.lstrip(HIDDEN)
