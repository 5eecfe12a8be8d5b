"""Rows for players who join the roster, and for those who leave it."""

import json

from bot.cycle.board import value_in
from bot.cycle.context import Cycle
from bot.cycle.writing import carry_out
from bot.engine.rows import Player, shown_columns
from bot.engine.ruling import Change, Ruling, tracker_edits
from bot.ledger.records import Entry, Item
from parsers.names import fold
from parsers.tracker import Address, Tracker, Unreadable
from parsers.tracker.values import is_blank, read_number
from parsers.wiki.text import visible

IDLE = "@idle"  # by player: the wikitext of their row's cells, as a JSON object by column


def set_aside(tracker: Tracker, row: Address) -> list[Change]:
    """The hidden change that keeps a player's row for their return."""
    try:
        sources = {name: tracker.source(row._replace(column=name)) for name in ["", *tracker.columns(row.table)]}
    except Unreadable:
        return []
    return [Change(Address(IDLE, row.row, "cells"), None, json.dumps(sources))]


def keep_roster(cycle: Cycle, item: Item) -> None:
    """Add, take out or restore the row of a player who has joined or left."""
    player, table = cycle.accounts.player_of(item.author), cycle.rulebook.rules.players_table
    if not player or not table or cycle.retired:
        return
    row, view = Address(table, player, ""), cycle.board.view
    try:
        title, changes = _leave(cycle, view, row) if item.kind == "left" else _join(cycle, view, row)
        view.edit(tracker_edits(changes))
    except Unreadable as error:
        cycle.report(f"{player} has {item.kind} the roster, but the bot could not see to their row. {error}")
        return
    if changes:
        entry = Entry(cycle.ledger.ref_for(item.key), item.key, "upkeep", cycle.now, title, player)
        entry.ruling = Ruling("accepted", [f"{title}."], changes)
        carry_out(cycle, entry)


def _leave(cycle: Cycle, view: Tracker, row: Address) -> tuple[str, list[Change]]:
    if view.get(row) is None or not cycle.config.upkeep.idle_rows:
        return "", []
    cells = [row._replace(column=name) for name in ["", *view.columns(row.table)]]
    readable = [cell for cell in cells if value_in(view, cell) is not None]
    changes = [Change(cell, view.get(cell), None, source_before=view.source(cell)) for cell in readable]
    return f"{row.row} is idle", changes + set_aside(view, row)


def _join(cycle: Cycle, view: Tracker, row: Address) -> tuple[str, list[Change]]:
    upkeep, kept = cycle.config.upkeep, Address(IDLE, row.row, "cells")
    stored = cycle.ledger.cells.get(kept) if upkeep.idle_rows else None
    is_wanted = stored or (upkeep.add_rows and fold(row.row) != fold(cycle.config.game.emperor))
    if view.get(row) is not None or not is_wanted:
        return "", []
    sources = {fold(column): source for column, source in json.loads(stored or "{}").items()}
    changes = [Change(row, None, row.row, source_after=sources.get(""))]
    for column in view.columns(row.table):
        source = sources.get(fold(column))
        text = _default(cycle, view, row.table, column) if source is None else visible(source, inline=True).strip()
        changes.append(Change(row._replace(column=column), None, text, source_after=source))
    if stored:
        return f"{row.row} is no longer idle", [*changes, Change(kept, stored, None)]
    return f"{row.row} has joined", changes


def _default(cycle: Cycle, view: Tracker, table: str, column: str) -> str:
    """From the config, else from a pack, else 0 in a column of numbers."""
    rules = cycle.rulebook.rules
    defaults = rules.glossary.since_config.value(cycle.config.upkeep.defaults)
    given: dict[str, str] = {fold(name): value for name, value in defaults.items()}
    declared = {
        fold(kind._header_of(each, rules.glossary)): each._default_text
        for kind in rules.tables
        if issubclass(kind, Player)
        for each in shown_columns(kind)
    }
    if (text := (declared | given).get(fold(column))) is not None:
        return text
    cells = [value_in(view, Address(table, name, column)) or "" for name in view.rows(table)]
    try:
        return "0" if [read_number(cell) for cell in cells if not is_blank(cell)] else "-"
    except ValueError:
        return "-"
