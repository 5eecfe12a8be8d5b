"""Carrying out an accepted ruling: exactly once, and never over a hand edit."""

import difflib
from dataclasses import replace

from bot.cycle import wording
from bot.cycle.board import holds, shows
from bot.cycle.context import Cycle, log
from bot.cycle.restored import adopt_notice, adopt_save
from bot.cycle.stop import check_stop_page
from bot.engine.ruling import folded, tracker_edits
from bot.ledger.ledger import AT_ONCE
from bot.ledger.records import Entry
from bot.sites.protocols import Conflict, Revision, SiteError, UnknownOutcome
from parsers.tracker import Tracker, Unreadable
from parsers.wiki.text import escape_summary

MAX_SAVE_TRIES = 8  # in one poll, each on a newer revision


def carry_out(cycle: Cycle, entry: Entry) -> None:
    """Write the ruling's tracker changes, unless that has been done or hand edits are in the way."""
    board, changes = cycle.board, entry.ruling.visible
    if not changes:
        return conclude(cycle, entry)
    for _ in range(MAX_SAVE_TRIES):
        saved = board.saved_as(entry.ref)
        touching = [] if entry.forced else _touching(cycle, entry)
        # With a hand edit before it, a forgotten save came from an approval, which the timeline has yet to reach.
        if saved and not (board.under_forgotten(saved) and touching and touching[0].id < saved.id):
            adopt_save(cycle, entry, saved)
            return conclude(cycle, entry, saved.id)
        touching = [each for each in touching if each is not saved]
        head, to_write = board.at_head(changes)
        if done := next((each for each in touching if shows(board.tracker(each.text), changes)), None):
            return conclude(cycle, entry, done.id, by_hand=True)
        if cycle.config.game.mode == "advise":
            return advise(cycle, entry)
        if touching or not (entry.forced or all(holds(head, change.address, change.before) for change in to_write)):
            return dispute(cycle, entry, head, retry=not touching)
        try:
            text = head.edit(tracker_edits(to_write)).text
        except Unreadable:
            return dispute(cycle, entry, head, retry=True)
        if text == head.text:
            return conclude(cycle, entry, board.head.id, by_hand=True)
        if not entry.forced and adopt_notice(cycle, entry):
            return dispute(cycle, entry, head, why=wording.ANSWERED_BEFORE)
        _save(cycle, entry, text)
    if saved := board.saved_as(entry.ref):
        return conclude(cycle, entry, saved.id)
    raise SiteError(f"The tracker changed under {MAX_SAVE_TRIES} saves in a row. The next poll tries again.")


def _touching(cycle: Cycle, entry: Entry) -> list[Revision]:
    """The hand edits since the move that change its cells, other than by carrying out an earlier move."""
    found: dict[int, Revision] = {}
    for change in entry.ruling.visible:
        for revision in cycle.board.touches(change.address):
            earlier = (each for other in cycle.ledger.entries_in(revision.id) for each in other.ruling.visible)
            if not any(folded(each.address) == folded(change.address) for each in earlier):
                found[revision.id] = revision
    return [found[key] for key in sorted(found)]


def _save(cycle: Cycle, entry: Entry, text: str) -> None:
    """Send one save. Afterwards the page's history says whether it landed."""
    referee, page, base = cycle.referee, cycle.board.page, cycle.board.head
    summary = f"{entry.ref}: {escape_summary(entry.label)}"
    entry.stage = "saving"
    cycle.record(entry)
    if referee.preview:
        referee.preview(f"Would save {page.title} ({summary}):\n{text_diff(base.text or '', text)}")
        page.add(Revision(base.id + 1, base.id, cycle.now, cycle.board.bot_user, summary, text))
        return
    cycle.commit()
    check_stop_page(referee)
    try:
        saved = referee.wiki.save(page.title, text, base, summary)
    except Conflict:
        if not page.fetch():
            raise
        return
    except UnknownOutcome:
        page.fetch()
        if not cycle.board.saved_as(entry.ref):
            raise  # it may land yet; a later try on the same base would then conflict, not repeat it
        return
    if saved.parent == base.id:
        page.add(saved)
    else:
        page.fetch()
        if saved.id != base.id:
            finding = f"The wiki merged the save of {entry.ref} with an edit that the bot had not seen. Check both."
            cycle.report(finding, saved.id)


def text_diff(old: str, new: str) -> str:
    lines = difflib.unified_diff(old.splitlines(), new.splitlines(), lineterm="", n=0)
    return "\n".join(line for line in list(lines)[2:] if not line.startswith("@@"))


def conclude(cycle: Cycle, entry: Entry, revision: int | None = None, *, by_hand: bool = False) -> None:
    """The ruling's values are in `revision`, or it has none."""
    was_announced = entry.remembered
    entry.stage, entry.revision, entry.by_hand = "done", revision, by_hand
    if revision is not None:
        cycle.board.record(entry.ruling.visible, revision)
    _remember(cycle, entry, wording.settled(entry) if was_announced else wording.accepted(entry))
    continue_message(cycle, entry)
    if was_announced or entry.kind in ("upkeep", "undo"):
        cycle.retry_holds()


def advise(cycle: Cycle, entry: Entry, beside: Tracker | None = None) -> None:
    """Leave the ruling for someone to write. `beside` is a tracker that has only some of its values."""
    entry.stage = "advised"
    differences = f"\nSo far, {wording.describe_differences(entry.ruling.visible, beside)}" if beside else ""
    _remember(cycle, entry, wording.accepted(entry) + differences)
    continue_message(cycle, entry)


def dispute(cycle: Cycle, entry: Entry, tracker: Tracker, *, retry: bool = False, why: str = wording.CLASH) -> None:
    """Hold only the write. With `retry`, it goes ahead once the cells are back as the move found them."""
    if entry.kind == "upkeep":  # someone has done the chore in their own way
        entry.stage = "dismissed"
        cycle.record(entry)
        return
    entry.stage, entry.retry, entry.forced = "disputed", retry, False
    if entry.remembered and not entry.awaits_answer:
        cycle.record(entry)
    else:
        _remember(cycle, entry, wording.disputed(entry, tracker, cycle.bot_name, why))


def _remember(cycle: Cycle, entry: Entry, notice: str) -> None:
    first = not entry.remembered
    if first:
        cycle.ledger.cells.apply(entry.ruling.changes)
    entry.remembered, entry.awaits_answer = True, False
    cycle.record(entry)
    log.info("%s %s: %s", entry.ref, "held" if entry.stage == "disputed" else "accepted", entry.label)
    cycle.notify(entry.ref, entry.post, notice, entry.item)
    for post, text in entry.ruling.announcements if first else ():
        cycle.notify(entry.ref, post, text, entry.item)


def continue_message(cycle: Cycle, entry: Entry) -> None:
    """Put the rest of a move's message next on the timeline."""
    if entry.followers and entry.item:
        rest = replace(entry.item, offset=entry.end, index=entry.item.index + 1)
        cycle.ledger.put_item(rest, AT_ONCE, entry.time)
