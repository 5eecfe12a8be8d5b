"""Rows for players who join the roster, and for those who leave it."""

import json

from bot.config.model import UpkeepConfig
from bot.engine.hidden import IDLE
from bot.engine.rows import Player
from bot.engine.ruling import Change, Ruling
from bot.engine.specs import TableSpec, tracker_columns_in
from bot.engine.state import State
from bot.game.cells import value_in
from parsers.names import fold
from parsers.tracker import Address, Tracker, Unreadable
from parsers.tracker.values import is_blank, read_number
from parsers.wiki.text import visible


def set_aside(tracker: Tracker, row: Address) -> list[Change]:
    """The hidden change that keeps a player's row for their return."""
    try:
        sources = {name: tracker.source(row._replace(column=name)) for name in ["", *tracker.columns(row.table)]}
    except Unreadable:
        return []
    return [Change(Address(IDLE, row.row, "cells"), None, json.dumps(sources))]


def row_upkeep(state: State, upkeep: UpkeepConfig, player: str, *, has_left: bool) -> Ruling:
    """Add, take out or restore a player's row. The ruling has no changes if there is nothing to do."""
    if not state.rules.players_table:
        return Ruling("accepted")
    row = Address(state.rules.players_table, player, "")
    try:
        title, changes = _leave(state.tracker, upkeep, row) if has_left else _join(state, upkeep, row)
    except Unreadable as error:
        return Ruling("held", [str(error)])
    return Ruling("accepted", [f"{title}."], changes)


def _leave(tracker: Tracker, upkeep: UpkeepConfig, row: Address) -> tuple[str, list[Change]]:
    if tracker.get(row) is None or not upkeep.idle_rows:
        return "", []
    cells = [row._replace(column=name) for name in ["", *tracker.columns(row.table)]]
    readable = [cell for cell in cells if value_in(tracker, cell) is not None]
    changes = [Change(cell, tracker.get(cell), None, source_before=tracker.source(cell)) for cell in readable]
    return f"{row.row} is idle", changes + set_aside(tracker, row)


def _join(state: State, upkeep: UpkeepConfig, row: Address) -> tuple[str, list[Change]]:
    tracker, kept = state.tracker, Address(IDLE, row.row, "cells")
    stored = state.hidden.get(kept) if upkeep.idle_rows else None
    is_wanted = stored or (upkeep.add_rows and fold(row.row) != fold(state.emperor))
    if tracker.get(row) is not None or not is_wanted:
        return "", []
    sources = {fold(column): source for column, source in json.loads(stored or "{}").items()}
    changes = [Change(row, None, row.row, source_after=sources.get(""))]
    for column in tracker.columns(row.table):
        source = sources.get(fold(column))
        text = _default(state, upkeep, row.table, column) if source is None else visible(source, inline=True).strip()
        changes.append(Change(row._replace(column=column), None, text, source_after=source))
    if stored:
        return f"{row.row} is no longer idle", [*changes, Change(kept, stored, None)]
    return f"{row.row} has joined", changes


def _default(state: State, upkeep: UpkeepConfig, table: str, column: str) -> str:
    """From the config, else from a pack, else 0 in a column of numbers."""
    rules, tracker = state.rules, state.tracker
    defaults = rules.glossary.since_config.value(upkeep.defaults)
    given: dict[str, str] = {fold(name): value for name, value in defaults.items()}
    declared = {
        fold(TableSpec(kind).header(each, rules.glossary)): each.default_text
        for kind in rules.tables
        if issubclass(kind, Player)
        for each in tracker_columns_in(kind)
    }
    if (text := (declared | given).get(fold(column))) is not None:
        return text
    cells = [value_in(tracker, Address(table, name, column)) or "" for name in tracker.rows(table)]
    try:
        return "0" if [read_number(cell) for cell in cells if not is_blank(cell)] else "-"
    except ValueError:
        return "-"
