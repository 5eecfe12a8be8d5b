"""What follows from an edit of a wiki page, when the timeline reaches it."""

from bot.engine.rows import Record
from bot.engine.ruling import Change, Ruling
from bot.engine.specs import TableSpec
from bot.engine.state import row_removal
from bot.game.cells import has_value, value_in
from bot.game.pages import FollowedPage
from bot.ledger.hand_edit import HandEdit
from bot.polling.poll import Poll
from bot.rulings.account.awaited import settle_awaited
from bot.rulings.account.ownership import WINDOW, Edited, is_revert, note_revision
from bot.rulings.account.verdicts import judge_edit
from bot.rulings.apply import apply_hidden, wake_holds
from bot.rulings.decide import PageEdited, try_out
from bot.rulings.edit_checks import check_hand_edit
from bot.rulings.happenings import note_edit
from bot.rulings.player_renames import is_renamed_row, rename_player
from bot.rulings.roster_rows import set_aside
from bot.rulings.term_renames import follow_renames
from bot.sites.protocols import Revision
from parsers.names import fold
from parsers.tracker import Address, Tracker


def reach_revision(poll: Poll, page: FollowedPage) -> None:
    if follow_renames(poll, page):
        return
    game, rulebook = poll.config.game, poll.rulebook
    if page is poll.tracker.page and poll.tracker.is_own(page.ahead[0]):
        poll.tracker.advance()
        return
    rulebook.bring_up_to_date()  # a section is first trusted as it stands before this edit
    before = poll.tracker.current
    if page is poll.tracker.page:
        if page.current:
            note_revision(poll, page.current)
        revision = poll.tracker.advance()
    else:
        page.reach(revision := page.ahead.popleft())
    player = poll.accounts.wiki_player(revision.user)
    by_admin = poll.accounts.has_power(player)
    if page.title == game.ruleset:
        rulebook.amendments.revise(page.text, by_admin=by_admin, trusted=revision.time < poll.origin.first_run)
    if rulebook.house and page.title == game.house_rules:
        is_early = revision.time < poll.origin.first_run
        rulebook.house.revise(page.text, player, by_admin=by_admin, wholly=by_admin and is_early)
    if rulebook.house:
        rulebook.house.look_again()
    rulebook.invalidate()
    if page is poll.tracker.page:
        _hand_edit(poll, revision, Edited(revision.id, poll.now, player, before, poll.tracker.current))
    else:
        poll.retry_holds()


def _hand_edit(poll: Poll, revision: Revision, edit: Edited) -> None:
    ledger, player, before, after = poll.ledger, edit.player, edit.before, edit.after
    changed = before.changed(after)
    unowned = settle_awaited(poll, edit)
    answers_a_move = bool(ledger.entries_in(revision.id))
    _follow_rows(poll, before, after, [address for address in changed if not address.column], answers_a_move)
    if changed:
        ledger.add_edit(HandEdit(revision.id, poll.now, player, before.text, after.text))
    oldest_hold = min((entry.item.time for entry in ledger.entries("held", "disputed") if entry.item), default=poll.now)
    ledger.forget_edits(min([oldest_hold, *poll.deadlines.values(), poll.now]) - WINDOW)
    verdict = judge_edit(poll, revision, unowned)
    labels = [
        address.column
        for address in changed
        if not address.table and None not in (value_in(before, address), value_in(after, address))
    ]
    by_admin = poll.accounts.has_power(player) and not ledger.entries_in(revision.id)
    apply_hidden(poll, try_out(PageEdited(tuple(labels if by_admin else ())), poll))
    check_hand_edit(poll, revision.id, player, before, changed)
    is_void = (verdict is not None and verdict.verdict == "illegal") or is_revert(poll, revision)
    note_edit(poll, revision, player, before, after, is_illegal=is_void)
    if changed:
        wake_holds(poll, edit.changes)
    else:  # the layout may have been what was in the way
        poll.retry_holds()


def _follow_rows(poll: Poll, before: Tracker, after: Tracker, rows: list[Address], answers_a_move: bool) -> None:
    """Keep hidden cells in step with rows that were renamed, taken out or put in by hand."""
    rules = poll.rulebook.rules
    players = fold(rules.players_table or "")
    added = [row for row in rows if has_value(before, row, None) and value_in(after, row) is not None]
    removed = [row for row in rows if has_value(after, row, None) and value_in(before, row) is not None]
    came, went = ([row for row in each if fold(row.table) == players] for each in (added, removed))
    changes: list[Change] = []
    if len(came) == len(went) == 1 and is_renamed_row(before, went[0], after, came[0]):
        rename_player(poll, went[0].row, came[0].row)
    else:
        changes += [change for row in went for change in set_aside(before, row)]
    new = [row for row in added if fold(row.table) != players and not answers_a_move]
    for edit in poll.ledger.edits(poll.now - WINDOW) if new else ():
        recent = poll.tracker.parse(edit.before)
        new = [row for row in new if value_in(recent, row) is None]  # the others were only put back
    for row in new:
        # A new row that has an old one's name knows nothing of it.
        for table in map(TableSpec, rules.tables):
            if not issubclass(table.kind, Record) and fold(table.name(rules.glossary)) == fold(row.table):
                changes += row_removal(poll.ledger.cells, table.hidden_table, row.row)
    apply_hidden(poll, Ruling("accepted", changes=changes))
