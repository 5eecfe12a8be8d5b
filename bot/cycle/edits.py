"""What follows from an edit of a wiki page, when the timeline reaches it."""

from datetime import timedelta

from bot.cycle.board import holds, shows, value_in
from bot.cycle.collisions import WINDOW
from bot.cycle.context import Cycle
from bot.cycle.handmade import check_summary
from bot.cycle.pages import Page
from bot.cycle.upkeep import set_aside
from bot.cycle.writing import conclude
from bot.desk.newwords import follow_renames
from bot.desk.problems import check_hand_edit
from bot.engine.hooks import after_hand_edit
from bot.engine.rows import Record
from bot.engine.ruling import HIDDEN, folded
from bot.ledger.records import HandEdit
from bot.sites.protocols import Revision
from parsers.names import fold
from parsers.tracker import Address, Tracker, Unreadable

ADVICE_LASTS = timedelta(days=2)  # after which an edit is no longer taken as following it


def reach_revision(cycle: Cycle, page: Page) -> None:
    if follow_renames(cycle, page):
        return
    game, rulebook = cycle.config.game, cycle.rulebook
    if page is cycle.board.page and cycle.board.is_own(page.ahead[0]):
        cycle.board.advance()
        return
    rulebook.bring_up_to_date()  # a section is first trusted as it stands before this edit
    before = cycle.board.view
    if page is cycle.board.page:
        revision = cycle.board.advance()
    else:
        page.reach(revision := page.ahead.popleft())
    player = cycle.accounts.wiki_player(revision.user)
    by_admin = cycle.accounts.has_power(player)
    if page.title == game.ruleset:
        rulebook.amendments.revise(page.text, by_admin=by_admin, trusted=revision.time < cycle.origin.first_run)
    if rulebook.house and page.title == game.house_rules:
        is_early = revision.time < cycle.origin.first_run
        rulebook.house.revise(page.text, player, by_admin=by_admin, wholly=by_admin and is_early)
    if rulebook.house:
        rulebook.house.look_again()
    rulebook.invalidate()
    if page is cycle.board.page:
        _hand_edit(cycle, revision, player, before, cycle.board.view)
    cycle.retry_holds()


def _hand_edit(cycle: Cycle, revision: Revision, player: str, before: Tracker, after: Tracker) -> None:
    ledger = cycle.ledger
    changed = before.changed(after)
    _settle_awaited(cycle, revision, after, set(map(folded, changed)))
    answers_a_move = bool(ledger.entries_in(revision.id))
    _follow_rows(cycle, before, after, [address for address in changed if not address.column], answers_a_move)
    if changed:
        ledger.add_edit(HandEdit(revision.id, cycle.now, player, before.text, after.text))
    oldest_hold = min((entry.item.time for entry in cycle.holds if entry.item), default=cycle.now)
    ledger.forget_edits(min([oldest_hold, *cycle.deadlines.values(), cycle.now]) - WINDOW)
    if changed and not answers_a_move:
        check_summary(cycle, revision, player, before, after)
    labels = [
        address.column
        for address in changed
        if not address.table and None not in (value_in(before, address), value_in(after, address))
    ]
    by_admin = cycle.accounts.has_power(player) and not ledger.entries_in(revision.id)
    ledger.cells.apply(after_hand_edit(cycle.state(), labels if by_admin else ()))
    cycle.forget_derived()
    check_hand_edit(cycle, revision.id, player, before, changed)


def _settle_awaited(cycle: Cycle, revision: Revision, after: Tracker, changed: set[Address]) -> None:
    """Rulings that were left for someone to write are done once the tracker shows their values."""
    answered: set[Address] = set()
    for entry in cycle.ledger.entries("disputed", "advised"):
        cells = {folded(change.address) for change in entry.ruling.visible}
        is_done = shows(after, entry.ruling.visible)
        if entry.stage == "disputed":
            if is_done:
                conclude(cycle, entry, revision.id, by_hand=True)
        elif is_done and cells & changed and not cells & answered:
            answered |= cells
            entry.stage, entry.revision, entry.by_hand = "done", revision.id, True
            cycle.record(entry)
        elif cycle.now - entry.time > ADVICE_LASTS:
            entry.stage = "dismissed"
            cycle.record(entry)


def _follow_rows(cycle: Cycle, before: Tracker, after: Tracker, rows: list[Address], answers_a_move: bool) -> None:
    """Keep hidden cells in step with rows that were renamed, taken out or put in by hand."""
    rules = cycle.rulebook.rules
    players = fold(rules.players_table or "")
    added = [row for row in rows if holds(before, row, None) and value_in(after, row) is not None]
    removed = [row for row in rows if holds(after, row, None) and value_in(before, row) is not None]
    came, went = ([row for row in each if fold(row.table) == players] for each in (added, removed))
    if len(came) == len(went) == 1 and _same_cells(before, went[0], after, came[0]):
        cycle.accounts.rename(went[0].row, came[0].row)
    else:
        for row in went:
            cycle.ledger.cells.apply(set_aside(before, row))
    new = [row for row in added if fold(row.table) != players and not answers_a_move]
    for edit in cycle.ledger.edits(cycle.now - WINDOW) if new else ():
        recent = cycle.board.tracker(edit.before)
        new = [row for row in new if value_in(recent, row) is None]  # the others were only put back
    for row in new:
        # A new row that has an old one's name knows nothing of it.
        for table in rules.tables:
            if not issubclass(table, Record) and fold(table._table(rules.glossary)) == fold(row.table):
                cycle.ledger.cells.forget_row(HIDDEN + table._key, row.row)


def _same_cells(before: Tracker, old: Address, after: Tracker, new: Address) -> bool:
    try:
        columns = before.columns(old.table)
        return all(holds(after, new._replace(column=name), before.get(old._replace(column=name))) for name in columns)
    except Unreadable:
        return False
