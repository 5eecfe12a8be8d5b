"""A ledger restored from a backup judges again what the bot has already ruled on. The sites have the last word.

Mostly the same ruling comes out. It need not, if a secret told since is lost, a comment has been edited, or a message
or a save was delayed the first time. So a ruling may come before the timeline reaches its forgotten save, or after.
"""

from contextlib import suppress
from dataclasses import dataclass, replace
from datetime import datetime

from bot.engine.hidden import OPEN, is_hidden
from bot.engine.ruling import Change, Ruling, folded, tracker_edits
from bot.engine.state import State, row_removal
from bot.engine.timers import Timer
from bot.game.tracker_view import overlaid
from bot.inbox.gather import ABSENT_POSTS
from bot.ledger.entry import Entry
from bot.ledger.facts import Fact
from bot.ledger.notice import Notice, marker_of
from bot.polling.poll import Poll
from bot.rulings.account.ownership import Edited
from bot.sites.protocols import Revision
from parsers.tracker import Address, Unreadable
from parsers.wiki.text import escape_summary


@dataclass(frozen=True)
class PassedSave:
    """A forgotten save that the timeline reached before its ruling was accepted again."""

    revision: int
    time: datetime
    summary: str
    changes: list[Change]


_CORRECTION = "It was ruled on otherwise before the bot's ledger was restored. Any result that was saved then stands."
_PASSED_SAVES = Fact("passed saves", dict[str, PassedSave])  # by ref
_OPENED_AGAIN = Fact("opened after a restore", dict[str, datetime])  # by post, the earliest deadline it can have had
_ENDED_BEFORE = Fact("ended before a restore", list[str])  # the posts of Events whose results were saved already


def _passed_saves(poll: Poll) -> dict[str, PassedSave]:
    return poll.facts.get(_PASSED_SAVES) or {}


def note_passed_save(poll: Poll, ref: str, revision: Revision, edit: Edited) -> None:
    """Remember it, lest it be saved again. It shows that a move which is now refused was let through."""
    save = PassedSave(revision.id, revision.time, revision.summary, edit.changes)
    poll.facts.put(_PASSED_SAVES, _passed_saves(poll) | {ref: save})
    entry = poll.ledger.entry(ref)
    if entry and (entry.stage in ("held", "disputed") or _is_newly_rejected(poll, entry)):
        entry.approve()
        poll.record(entry)
        poll.retry_holds(lambda held: held.ref == ref)


def _is_newly_rejected(poll: Poll, entry: Entry) -> bool:
    """Not if the blog has an acceptance in that notice's place, and no later move in the message falls with it."""
    if entry.item is None or entry.ruling.verdict != "rejected":
        return False
    told = [poll.ledger.verdict_on_blog(each.post, each.marker) for each in poll.ledger.notices_of(entry.ref)[-1:]]
    return told != ["accepted"] or bool(entry.followers)


def passed_save(poll: Poll, ref: str) -> PassedSave | None:
    return _passed_saves(poll).get(ref)


def was_saved(poll: Poll, ref: str) -> bool:
    return bool(passed_save(poll, ref) or poll.tracker.saved_as(ref))


def is_passed_save(poll: Poll, revision: int) -> bool:
    """Such a revision is its own ruling's, though another Event's ending may come to the same values."""
    return any(save.revision == revision for save in _passed_saves(poll).values())


def note_if_reopened(poll: Poll, entry: Entry) -> None:
    """An Event's time runs from when its post is judged, which may have been sooner before the restore."""
    cell = Address(OPEN, entry.post, "deadline")
    deadline = next((each.after for each in entry.ruling.changes if each.address == cell and not each.before), None)
    record = poll.ledger.thread(entry.post) if deadline else None
    if deadline and record and (_passed_saves(poll) or poll.tracker.forgotten_saves()):
        earliest = record.post.time + (datetime.fromisoformat(deadline) - entry.time)
        poll.facts.put(_OPENED_AGAIN, (poll.facts.get(_OPENED_AGAIN) or {}) | {entry.post: earliest})


def forgotten_ending(poll: Poll, timer: Timer) -> str | None:
    """The ref under which an Event's ending was saved. It has another now if its post was late only once."""
    ledger, times = poll.ledger, _times_of_forgotten(poll, timer.title)
    if not times:
        return None
    posts = [record.post.id for record in ledger.threads()]
    told_on = {ref: post for ref in times for post in posts if ledger.has_marker(post, marker_of(ref))}
    own = ledger.ref_for(timer.key)
    if found := next((ref for ref in times if ref == own or told_on.get(ref) == timer.post), None):
        return found
    was_held = ledger.has_marker(timer.post, marker_of(own))
    earliest = (poll.facts.get(_OPENED_AGAIN) or {}).get(timer.post)
    if was_held or earliest is None:
        return None
    if any(ledger.thread(post) is None for post in poll.facts.get(ABSENT_POSTS) or ()):  # the notice may be there
        return None
    # Its notice was never sent, so it is the first since it could have been due that no other Event can claim.
    claimed = {*told_on, *(ledger.ref_for(other.key) for other in poll.timers)}
    return next((ref for ref, time in times.items() if time >= earliest and ref not in claimed), None)


def _times_of_forgotten(poll: Poll, title: str) -> dict[str, datetime]:
    """By ref, when each ruling was saved that has this title and that the ledger lacks."""
    saves: list[PassedSave | Revision] = [*_passed_saves(poll).values(), *poll.tracker.forgotten_saves()]
    times = {}
    for save in saves:
        ref, _, its_title = save.summary.partition(": ")
        if its_title == escape_summary(title) and not poll.ledger.entry(ref):
            times[ref] = save.time
    return times


def state_before(poll: Poll, save: PassedSave) -> State:
    """As near as can be to what its ruling was made on."""
    taken_back = [change.backwards for change in save.changes]
    return replace(poll.state(), tracker=overlaid(poll.tracker.current, taken_back), disputed={})


def adopt_passed_save(poll: Poll, entry: Entry, save: PassedSave) -> None:
    """Make the ruling, whatever its verdict now, say what the save did."""
    poll.facts.put(_PASSED_SAVES, {ref: each for ref, each in _passed_saves(poll).items() if ref != entry.ref})
    if entry.ruling.verdict != "accepted":
        closing = row_removal(poll.ledger.cells, OPEN, entry.post) if entry.kind == "deadline" else []
        entry.ruling = Ruling("accepted", changes=closing, ends_event=bool(closing))
    if _values(entry.ruling.visible) != _values(save.changes):
        _overrule(poll, entry, save.changes, save.revision)
    _note_if_ending(poll, entry)


def _note_if_ending(poll: Poll, entry: Entry) -> None:
    if entry.ruling.ends_event:
        poll.facts.put(_ENDED_BEFORE, [*(poll.facts.get(_ENDED_BEFORE) or []), entry.post])


def _values(changes: list[Change]) -> set[tuple[object, ...]]:
    return {(folded(change.address), change.before, change.after) for change in changes}


def adopt_save(poll: Poll, entry: Entry, saved: Revision) -> None:
    """If the ledger had forgotten this save, which is still ahead, make the ruling say what the save did."""
    parent = poll.tracker.under_forgotten(saved)
    if parent is None:
        return
    _note_if_ending(poll, entry)
    edit = Edited.between(poll, parent, saved)
    with suppress(Unreadable):
        if not edit.before.edit(tracker_edits(entry.ruling.visible)).changed(edit.after):
            return
    _overrule(poll, entry, edit.changes, saved.id)


def _overrule(poll: Poll, entry: Entry, made: list[Change], revision: int) -> None:
    hidden = [change for change in entry.ruling.changes if is_hidden(change.address)]
    lines = ["This was ruled on before the ledger was restored, and its working is lost."]
    entry.ruling = replace(entry.ruling, changes=made + hidden, lines=lines, announcements=[])
    poll.report(f"The restored ledger would have ruled otherwise on {entry.ref}. The first ruling stands.", revision)


def was_overtaken(poll: Poll, entry: Entry) -> bool:
    """Whether the next change to the ruling's cells is the forgotten save of a later one, so that it had to wait."""
    cells = (change.address for change in entry.ruling.visible)
    ahead = [each for cell in cells for each in poll.tracker.touches(cell) if not poll.ledger.entries_in(each.id)]
    first = min(ahead, key=lambda revision: revision.id, default=None)
    return first is not None and poll.tracker.ref_in(first) not in (None, entry.ref)


def may_have_been_told_otherwise(poll: Poll, entry: Entry) -> bool:
    """Whether the last notice of a ruling that was never saved is one from before a restore, in this one's place."""
    last = next(reversed(poll.ledger.notices_of(entry.ref)), None)
    if last is None or last.sends or last.stage == "joined":
        return False
    return poll.ledger.has_marker(last.post, last.marker) and not poll.tracker.saved_as(entry.ref)


def adopt_notice(poll: Poll, entry: Entry) -> bool:
    """Whether the blog has a notice about this ruling that the ledger lacks. If so, the ledger now has it."""
    ledger = poll.ledger
    lost = "(A notice from before the ledger was restored.)"
    notice = Notice(entry.ref, ledger.count_notices(entry.ref) + 1, entry.post, lost, poll.now, stage="seen")
    if poll.services.preview or not ledger.has_marker(notice.post, notice.marker):
        return False
    ledger.add_notice(notice)
    return True


def correcting_the_blog(poll: Poll, entry: Entry, notice: str) -> str:
    """The text to send for a verdict. If the blog has another in that notice's place, this one follows it."""
    ledger, is_corrected = poll.ledger, False
    verdict = "dismissed" if entry.stage == "dismissed" else entry.verdict
    while told := ledger.verdict_on_blog(entry.post, marker_of(entry.ref, ledger.count_notices(entry.ref) + 1)):
        if told == verdict or _first_ruling_stands(poll, entry) or not adopt_notice(poll, entry):
            return notice
        is_corrected = is_corrected or told != "held"
    if not is_corrected:
        return notice
    poll.report(f"{entry.ref} is now {verdict}. It was ruled on otherwise before the ledger was restored.")
    return f"{notice}\n{_CORRECTION}"


def _first_ruling_stands(poll: Poll, entry: Entry) -> bool:
    """Whether a move that is refused now has been saved, by itself or in the result of its Event."""
    return entry.verdict != "accepted" and (_has_ended_before(poll, entry) or bool(poll.tracker.saved_as(entry.ref)))


def _has_ended_before(poll: Poll, entry: Entry) -> bool:
    """Whether the result of its Event was saved before the restore."""
    if entry.queue is None:
        return False
    passed_here = (poll.ledger.has_marker(entry.queue, marker_of(ref)) for ref in _passed_saves(poll))
    return entry.queue in (poll.facts.get(_ENDED_BEFORE) or []) or any(passed_here)


def doubts_about_rejecting(poll: Poll, entry: Entry) -> list[str]:
    """A Response that is late now may have been in time the first time, though its notice was never sent."""
    is_late = entry.item is not None and entry.item.written is not None
    doubt = "Its result was saved before the bot's ledger was restored, and may have counted this."
    return [doubt] if is_late and _has_ended_before(poll, entry) else []
