"""Keeping hidden cells in step with rows that were renamed, taken out or put in by hand."""

from collections.abc import Iterator

from bot.engine.rows import Record
from bot.engine.ruling import Change, Ruling
from bot.engine.specs import TableSpec
from bot.engine.state import row_removal
from bot.game.cells import has_value, value_in
from bot.polling.poll import Poll
from bot.rulings.account.ownership import WINDOW, Edited
from bot.rulings.apply import apply_hidden
from bot.rulings.player_renames import is_renamed_row, rename_player
from bot.rulings.roster_rows import set_aside
from parsers.names import fold
from parsers.tracker import Address


def follow_rows(poll: Poll, edit: Edited) -> None:
    before, after = edit.before, edit.after
    rows = [edit.change_to(cell) for cell in edit.changed if not cell.column]
    added = [row.address for row in rows if has_value(before, row.address, None) and row.after is not None]
    removed = [row.address for row in rows if has_value(after, row.address, None) and row.before is not None]
    players = fold(poll.rulebook.rules.players_table or "")
    came, went = ([row for row in each if fold(row.table) == players] for each in (added, removed))
    changes: list[Change] = []
    if len(came) == len(went) == 1 and is_renamed_row(before, went[0], after, came[0]):
        rename_player(poll, went[0].row, came[0].row)
    else:
        changes += [change for row in went for change in set_aside(before, row)]
    if not poll.ledger.entries_in(edit.revision):  # a move that adds a row has seen to its hidden cells
        new = [row for row in added if row not in came and not _is_put_back(poll, row)]
        changes += [change for row in new for change in _forgetting(poll, row)]
    apply_hidden(poll, Ruling("accepted", changes=changes))


def _is_put_back(poll: Poll, row: Address) -> bool:
    recent = (poll.tracker.parse(edit.before) for edit in poll.ledger.edits(poll.now - WINDOW))
    return any(value_in(tracker, row) is not None for tracker in recent)


def _forgetting(poll: Poll, row: Address) -> Iterator[Change]:
    """A new row that has an old one's name knows nothing of it."""
    rules = poll.rulebook.rules
    for table in map(TableSpec, rules.tables):
        if not issubclass(table.kind, Record) and fold(table.name(rules.glossary)) == fold(row.table):
            yield from row_removal(poll.ledger.cells, table.hidden_table, row.row)
