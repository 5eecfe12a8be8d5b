"""The one way to change the tracker and hidden cells: exactly once, and never over a hand edit."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import partial

from bot.engine.audience import PUBLIC
from bot.engine.hidden import is_hidden
from bot.engine.ruling import Change, Ruling, folded, tracker_edits
from bot.errors import log
from bot.game.cells import has_value
from bot.game.holds import depends_on
from bot.game.tracker_view import shared
from bot.ledger.entry import Entry
from bot.ledger.reader import AT_ONCE
from bot.ledger.records import Item
from bot.polling.poll import Poll
from bot.polling.stop import check_stop_page
from bot.reports import wording
from bot.reports.diffs import text_diff
from bot.reports.ruling_view import RulingView, shown_to
from bot.rulings.account.ownership import Edited, carries_out, cells_of, note_revision
from bot.rulings.restored import (
    adopt_notice,
    adopt_passed_save,
    adopt_save,
    correcting_the_blog,
    note_if_reopened,
    passed_save,
)
from bot.rulings.telling import answer, deliver
from bot.sites.protocols import Conflict, Revision, SaveRefused, SiteError, UnknownOutcome
from parsers.tracker import Tracker, Unreadable
from parsers.wiki.text import escape_summary

MAX_SAVE_TRIES = 8  # in one poll, each on a newer revision


def apply(poll: Poll, entry: Entry) -> None:
    """Write the ruling's tracker changes, unless that has been done or hand edits are in the way.

    Its hidden changes are made and its notice is queued once, whichever of those happens.
    """
    if passed := passed_save(poll, entry.ref):
        adopt_passed_save(poll, entry, passed)
        return conclude(poll, entry, passed.revision)
    tracker, changes = poll.tracker, entry.ruling.visible
    if not changes:
        return conclude(poll, entry)
    head = None
    for _ in range(MAX_SAVE_TRIES):
        saved = tracker.saved_as(entry.ref)
        touching = _touching(poll, entry)
        # With a hand edit before it, a forgotten save came from an approval, which the timeline has yet to reach.
        if saved and not (tracker.under_forgotten(saved) and touching and touching[0].id < saved.id):
            adopt_save(poll, entry, saved)
            return conclude(poll, entry, saved.id, replaced=head)
        touching = [each for each in touching if each is not saved]
        head, to_write = tracker.at_head(changes)
        edits = (Edited.between(poll, tracker.parent_of(each), each) for each in touching)
        if done := next((edit for edit in edits if carries_out(poll, entry, edit)), None):
            return conclude(poll, entry, done.revision, by_hand=True)
        if poll.config.game.mode == "advise":
            return advise(poll, entry)
        if touching or not (entry.forced or all(has_value(head, change.address, change.before) for change in to_write)):
            return dispute(poll, entry, head, retry=not touching)
        try:
            text = shared(head.edit(tracker_edits(to_write))).text
        except Unreadable:
            return dispute(poll, entry, head, retry=True)
        if text == head.text:
            return conclude(poll, entry, tracker.head.id, by_hand=True)
        if not entry.forced and adopt_notice(poll, entry):
            return dispute(poll, entry, head, why=wording.ANSWERED_BEFORE)
        try:
            _save(poll, entry, text)
        except SaveRefused as refusal:
            return _hold_refused(poll, entry, head, str(refusal))
    if saved := tracker.saved_as(entry.ref):
        return conclude(poll, entry, saved.id)
    raise SiteError(f"The tracker changed under {MAX_SAVE_TRIES} saves in a row. The next poll tries again.")


def apply_hidden(poll: Poll, ruling: Ruling, cause: Item | None = None) -> None:
    """Make a ruling's hidden changes. For bookkeeping, which has no reference and no notice, that is all there is."""
    poll.ledger.cells.apply(ruling.changes)
    poll.forget_derived()
    wake_holds(poll, [change for change in ruling.changes if is_hidden(change.address)])
    deliver(poll, ruling, cause)
    for warning in ruling.warnings:
        poll.report(warning)


def wake_holds(poll: Poll, changes: Sequence[Change]) -> None:
    """Have the holds that these changes could end judged again."""
    if changes and poll.ledger.entries("held", "disputed"):
        poll.retry_holds(lambda entry: depends_on(entry, changes))


def _touching(poll: Poll, entry: Entry) -> list[Revision]:
    """The hand edits since the move that change its cells, other than by carrying out an earlier move."""
    found: dict[int, Revision] = {}
    for change in entry.ruling.visible:
        for revision in poll.tracker.touches(change.address):
            earlier = (each for other in poll.ledger.entries_in(revision.id) for each in other.ruling.visible)
            if not any(folded(each.address) == folded(change.address) for each in earlier):
                found[revision.id] = revision
    return [found[key] for key in sorted(found)]


def _save(poll: Poll, entry: Entry, text: str) -> None:
    """Send one save. Afterwards the page's history says whether it landed."""
    services, page, base = poll.services, poll.tracker.page, poll.tracker.head
    summary = f"{entry.ref}: {escape_summary(shown_to(PUBLIC, entry, poll).label)}"
    note_revision(poll, base)
    entry.begin_saving()
    poll.record(entry)
    if services.preview:
        services.preview(f"Would save {page.title} ({summary}):\n{text_diff(base.text or '', text)}")
        page.add(Revision(base.id + 1, base.id, poll.now, poll.tracker.bot_user, summary, text))
        return
    poll.commit()
    check_stop_page(services)
    try:
        saved = services.wiki.save(page.title, text, base, summary)
    except Conflict:
        if not page.fetch():
            raise
        return
    except (UnknownOutcome, SaveRefused):  # a refusal is of this try alone, and an earlier one may have landed late
        page.fetch()
        if not poll.tracker.saved_as(entry.ref):
            raise  # one in doubt may land yet; a later try on the same base would then conflict, not repeat it
        return
    if saved.parent == base.id:
        poll.tracker.add_save(saved, entry.ref)
    else:
        page.fetch()
        if saved.id != base.id:
            finding = f"The wiki merged the save of {entry.ref} with an edit that the bot had not seen. Check both."
            poll.report(finding, saved.id)


def _hold_refused(poll: Poll, entry: Entry, head: Tracker, refusal: str) -> None:
    """The wiki will not take this one save. If none of the ruling has taken effect, it is in no other move's way."""
    if entry.kind == "upkeep":
        poll.report(f"{entry.title}, but the bot could not save that. {refusal}")
    if entry.remembered or entry.kind not in ("move", "deadline"):
        dispute(poll, entry, head, why=f"the wiki refused the edit ({refusal.rstrip('.')})")
        return
    entry.hold_unsaved(f"It is legal, but it could not be saved, so nothing has changed. {refusal}")
    poll.record(entry)
    ruling = shown_to(PUBLIC, entry, poll)
    log.warning("%s held: %s (%s)", ruling.ref, ruling.label, refusal)
    text = correcting_the_blog(poll, entry, wording.held(ruling, poll.bot_name))
    poll.notify(entry.ref, entry.post, text, entry.item, verdict="held")


def conclude(
    poll: Poll, entry: Entry, revision: int | None = None, *, by_hand: bool = False, replaced: Tracker | None = None
) -> None:
    """Finish with a ruling whose values are in `revision`, or that has none. Its save `replaced` a tracker."""
    was_announced = entry.remembered
    entry.conclude(revision, by_hand=by_hand)
    if revision is not None:
        poll.tracker.record(entry.ruling.visible, revision)
    _announce(poll, entry, partial(wording.settled, replaced=replaced) if was_announced else wording.accepted)
    if revision is not None and not by_hand:
        _lapse_overtaken_advice(poll, entry, revision)
    continue_message(poll, entry)
    if was_announced or entry.kind in ("upkeep", "undo"):
        poll.retry_holds()
    else:
        wake_holds(poll, entry.ruling.visible)


def advise(poll: Poll, entry: Entry, beside: Tracker | None = None) -> None:
    """Leave the ruling for someone to write. `beside` is a tracker that has only some of its values."""
    entry.advise()
    _announce(poll, entry, lambda ruling: wording.advised(ruling, beside))
    continue_message(poll, entry)


def lapse(poll: Poll, advice: Entry, editor: str, revision: int, edited: Tracker | None) -> None:
    """Drop advice whose cells have moved on. The move's limit stays used, or an edit could buy a second roll.

    `edited` is the tracker after the edit, unless that carried out another move.
    """
    advice.dismiss()
    poll.record(advice)
    text = wording.lapsed(shown_to(PUBLIC, advice, poll), editor, edited)
    poll.report(text, revision)
    poll.notify(advice.ref, advice.post, text, advice.item)


def _lapse_overtaken_advice(poll: Poll, saved: Entry, revision: int) -> None:
    """Advice from before the bot became referee would now write over this ruling."""
    for advice in poll.ledger.entries("advised"):
        if cells_of(advice.ruling.visible) & cells_of(saved.ruling.visible):
            lapse(poll, advice, poll.bot_name, revision, None)


def dispute(poll: Poll, entry: Entry, tracker: Tracker, *, retry: bool = False, why: str = wording.CLASH) -> None:
    """Hold only the write. With `retry`, it goes ahead once the cells are back as the move found them."""
    if entry.kind == "upkeep":  # someone has done the chore in their own way
        entry.dismiss()
        poll.record(entry)
        return
    if entry.kind == "undo" and not (entry.post or entry.order):  # or the blog would say only that it is undone
        entry.post = poll.first_standing_post
    entry.dispute(retry=retry)
    if entry.remembered and not entry.awaits_answer:
        poll.record(entry)
    else:
        _announce(poll, entry, lambda ruling: wording.disputed(ruling, tracker, poll.bot_name, why))


def _announce(poll: Poll, entry: Entry, notice_of: Callable[[RulingView], str]) -> None:
    """Record an accepted ruling and queue its notice. The first time, make its hidden changes too."""
    is_first, is_needed = not entry.remembered, _needs_reply(poll, entry)
    entry.mark_announced()
    poll.record(entry)
    answer(poll, entry, notice_of)
    if is_first and not entry.counted:
        note_if_reopened(poll, entry)
        apply_hidden(poll, entry.ruling, entry.item)
    if not entry.is_known_to(PUBLIC):
        return
    ruling = shown_to(PUBLIC, entry, poll)
    log.info("%s %s: %s", ruling.ref, "held" if ruling.stage == "disputed" else "accepted", ruling.label)
    gives_verdict = ruling.stage == "disputed" or (is_first and entry.kind in ("move", "deadline"))
    if is_needed:
        notice = correcting_the_blog(poll, entry, notice_of(ruling))
        poll.notify(entry.ref, entry.post, notice, entry.item, verdict=ruling.verdict if gives_verdict else "")
    for post, text in ruling.announcements if is_first else ():
        poll.notify(entry.ref, post, text, entry.item)


def _needs_reply(poll: Poll, entry: Entry) -> bool:
    """Whether there is to be a notice. The config may leave out those that say no more than the tracker's history."""
    if poll.config.game.replies != "needed" or entry.kind != "move" or entry.stage != "done" or entry.by_hand:
        return True
    ruling = entry.ruling
    # A Python pack's lines are its working; a house rule has only those that it was told to say.
    has_news = ruling.ends_event or ruling.set_off or (ruling.lines and entry.signature.startswith("house."))
    was_held = poll.ledger.count_notices(entry.ref) > 0
    return bool(ruling.rolls or has_news or was_held or not ruling.visible)


def continue_message(poll: Poll, entry: Entry) -> None:
    """Put the rest of a move's message next on the timeline."""
    if entry.followers and entry.item:
        # A move such as "I crawl twice" keeps its message at the same offset until its last time.
        repeats = entry.item.repeats + 1 if entry.end == entry.item.offset else 0
        rest = replace(entry.item, offset=entry.end, index=entry.item.index + 1, repeats=repeats)
        poll.ledger.put_item(rest, AT_ONCE, entry.item.written or entry.time)
