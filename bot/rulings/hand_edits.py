"""What follows from an edit of a wiki page, when the timeline reaches it."""

from bot.game.pages import FollowedPage
from bot.game.view import WATCH
from bot.ledger.hand_edit import EditVerdict, HandEdit
from bot.polling.poll import Poll
from bot.rulings.account.awaited import settle_awaited
from bot.rulings.account.ownership import WINDOW, Edited, is_revert, note_revision
from bot.rulings.account.verdicts import judge_edit
from bot.rulings.apply import apply_hidden, wake_holds
from bot.rulings.decide import PageEdited, try_out
from bot.rulings.edit_checks import check_hand_edit
from bot.rulings.edited_rows import follow_rows
from bot.rulings.happenings import note_edit
from bot.rulings.restored import note_passed_save
from bot.rulings.term_renames import follow_renames
from bot.sites.protocols import Revision


def reach_revision(poll: Poll, page: FollowedPage) -> None:
    if follow_renames(poll, page):
        return
    if page is not poll.tracker.page:
        _reach_other_page(poll, page)
    elif poll.tracker.is_own(page.ahead[0]):
        poll.tracker.advance()
    else:
        _reach_hand_edit(poll)


def _reach_other_page(poll: Poll, page: FollowedPage) -> None:
    poll.rulebook.bring_up_to_date()  # a section is first trusted as it stands before this edit
    revision = page.ahead.popleft()
    page.reach(revision)
    _reread_rules(poll, page, revision)
    poll.retry_holds()


def _reread_rules(poll: Poll, page: FollowedPage, revision: Revision) -> None:
    """Any page may have tables that the rules depend on, and one page may be both the tracker and the rules."""
    game, rulebook = poll.config.game, poll.rulebook
    player = poll.accounts.wiki_player(revision.user)
    by_admin, is_early = poll.accounts.has_power(player), revision.time < poll.origin.first_run
    if page.title == game.ruleset:
        rulebook.amendments.revise(page.text, by_admin=by_admin, trusted=is_early)
    if rulebook.house and page.title == game.house_rules:
        rulebook.house.revise(page.text, player, by_admin=by_admin, wholly=by_admin and is_early)
    if rulebook.house:
        rulebook.house.look_again()
    rulebook.invalidate()


def _reach_hand_edit(poll: Poll) -> None:
    tracker = poll.tracker
    poll.rulebook.bring_up_to_date()
    before = tracker.current
    if tracker.page.current:
        note_revision(poll, tracker.page.current)
    revision = tracker.advance()
    player = poll.accounts.wiki_player(revision.user)
    _reread_rules(poll, tracker.page, revision)
    _account_for(poll, revision, Edited(revision.id, poll.now, player, before, tracker.current))


def _account_for(poll: Poll, revision: Revision, edit: Edited) -> None:
    if ref := poll.tracker.ref_in(revision):
        note_passed_save(poll, ref, revision, edit)
    unowned = settle_awaited(poll, edit)
    _keep_for_announcements(poll, edit)  # first, so that an edit which only renames a row is kept as changing nothing
    follow_rows(poll, edit)
    verdict = judge_edit(poll, revision, unowned)
    apply_hidden(poll, try_out(PageEdited(_labels_set(poll, edit, verdict)), poll))
    check_hand_edit(poll, revision.id, edit.player, edit.before, edit.changed)
    is_void = (verdict is not None and verdict.verdict == "illegal") or is_revert(poll, revision)
    note_edit(poll, revision, edit.player, edit.before, edit.after, is_void=is_void)
    if not edit.changed:  # the layout may have been what was in the way
        poll.retry_holds()
    elif poll.ledger.entries("held", "disputed"):
        wake_holds(poll, edit.changes)


def _keep_for_announcements(poll: Poll, edit: Edited) -> None:
    """Remember the edit, and forget those that can no longer answer for any move or deadline."""
    ledger = poll.ledger
    if edit.changed:
        ledger.add_edit(HandEdit(edit.revision, poll.now, edit.player, edit.before.text, edit.after.text))
    held = [entry.item for entry in ledger.entries("held", "disputed") if entry.item]
    held_since = [item.written or item.time for item in held]
    oldest_news = poll.now - WATCH  # a message that the blog has hidden may be this late
    ledger.forget_edits(min([*held_since, *poll.deadlines.values(), oldest_news]) - WINDOW)


def _labels_set(poll: Poll, edit: Edited, verdict: EditVerdict | None) -> tuple[str, ...]:
    """The single values that an admin set, or legal moves of which none is certain. A ruling sees to its own."""
    is_rightful = poll.accounts.has_power(edit.player) or (verdict is not None and verdict.verdict == "legal")
    if not is_rightful or poll.ledger.entries_in(edit.revision):
        return ()
    singles = (change for change in edit.changes if not change.address.table)
    return tuple(change.address.column for change in singles if None not in (change.before, change.after))
