"""The Emperor's last word: approve, dismiss and undo.

Each only changes the ledger. What has to be judged or saved as a result is the timeline's next step.
"""

from dataclasses import replace

from bot.engine.audience import EMPEROR, PUBLIC
from bot.engine.hidden import OPEN
from bot.engine.ruling import Change, Ruling, cell_name, folded
from bot.engine.state import row_removal
from bot.errors import Declined
from bot.ledger.entry import Entry
from bot.polling.poll import Poll
from bot.reports import wording
from bot.reports.explain import entry_for
from bot.reports.ruling_view import shown_to
from bot.rulings.account.reverts import Aftermath
from bot.rulings.apply import apply_hidden
from bot.rulings.decide import Posted, Undo, try_out
from bot.rulings.restored import adopt_notice, correcting_the_blog, may_have_been_told_otherwise
from bot.rulings.resuming import own_move
from bot.rulings.telling import answer


def approve(poll: Poll, ref: str) -> str:
    """Have a held ruling written, a held move judged, or a rejected one upheld."""
    entry = entry_for(poll, ref, EMPEROR)
    if entry.verdict == "rejected" and entry.by_hand:
        raise Declined(f"{entry.ref} was made by hand, and its edit stands, so there is nothing to approve.")
    if entry.stage == "advised":
        raise Declined(
            f"{entry.ref} is accepted already, so there is nothing to approve. The bot never writes advice that it "
            f'has given: edit the tracker as it says, or drop it with "{poll.bot_name}: dismiss {entry.ref}".'
        )
    if entry.stage == "done" and entry.verdict == "rejected" and entry.kind == "move":
        _require_possible(poll, entry)
    elif entry.stage not in ("held", "disputed"):
        raise Declined(f"{entry.ref} is not a held or rejected move, so there is nothing to approve.")
    overwritten = wording.written_over(entry.ruling.visible, poll.tracker.current) if entry.stage == "disputed" else ""
    if overwritten and may_have_been_told_otherwise(poll, entry):
        warning = f"{entry.ref} is not approved yet, since the ledger has been restored. "
        warning += f"{overwritten} If that is meant, approve it again."
        adopt_notice(poll, entry)
        poll.notify(entry.ref, entry.post, warning, entry.item)
        return warning
    entry.approve()
    poll.record(entry)
    poll.retry_holds()
    return f"{entry.ref} is approved ({shown_to(PUBLIC, entry, poll).label}). {overwritten}".rstrip()


def _require_possible(poll: Poll, entry: Entry) -> None:
    move = own_move(poll, entry)
    trial = try_out(Posted(move, approved=True, waived=True), poll) if move else None
    if trial is None or trial.verdict == "rejected":
        reasons = " ".join(trial.lines) if trial else "It is no longer a move under the rules."
        raise Declined(f"{entry.ref} cannot be carried out even so. {reasons}")


def dismiss(poll: Poll, ref: str) -> str:
    """Drop a held move, or keep the tracker's values in place of a held write's."""
    entry = entry_for(poll, ref, EMPEROR)
    if entry.stage not in ("held", "disputed", "advised"):
        raise Declined(f"{entry.ref} is not held, so there is nothing to dismiss.")
    outcome = "it is dropped, and nothing changes" if entry.stage == "held" else "the tracker stays as it is"
    if entry.kind == "deadline" and entry.stage == "held":
        apply_hidden(poll, Ruling("accepted", changes=row_removal(poll.ledger.cells, OPEN, entry.post)))
        outcome = "the Event is cancelled, and nothing changes"
    rest = " The later moves in its message are dropped." if entry.followers and entry.stage != "advised" else ""
    entry.dismiss()
    poll.record(entry)
    text = f"{entry.ref} is dismissed: {outcome}.{rest}"
    poll.notify(entry.ref, entry.post, correcting_the_blog(poll, entry, text), entry.item)
    answer(poll, entry, lambda ruling: f"Dismissed: {ruling.label}. {text}")
    poll.retry_holds()
    return text


def undo(poll: Poll, ref: str) -> str:
    """Take back an accepted ruling. Later ones stand."""
    entry = entry_for(poll, ref, EMPEROR)
    if entry.stage == "undone":
        raise Declined(f"{entry.ref} has been undone already.")
    if entry.ruling.verdict != "accepted" or entry.kind == "undo":
        raise Declined(f"{entry.ref} is not an accepted move, so there is nothing to undo.")
    _require_event_unfinished(poll, entry)
    aftermath = Aftermath(poll, entry)
    reverted = [change for change in entry.ruling.visible if change in aftermath.reverted]
    standing = [change for change in entry.ruling.changes if change not in reverted]
    _require_not_set_again(poll, entry, standing, aftermath)
    ruling = try_out(Undo(replace(entry, ruling=replace(entry.ruling, changes=standing))), poll)
    if ruling.verdict != "accepted":
        raise Declined(f"{entry.ref} cannot be undone. {' '.join(ruling.lines)}")
    if not reverted and _does_nothing(entry, ruling):
        raise Declined(f"{entry.ref} has left nothing to take back, so there is nothing to undo.")
    ruling.lines = [_outcome(poll, entry, reverted)]
    entry.undo(aftermath.reverted.values())
    poll.record(entry)
    key = entry.undo_key
    reversal = Entry(poll.ledger.ref_for(key), key, "undo", poll.now, f"undoing {entry.ref}", post=entry.post)
    reversal.ruling = ruling
    if entry.order:  # its undoing is as private as it was
        reversal.order, reversal.item = entry.order, entry.item
    reversal.begin_saving()
    poll.record(reversal)
    poll.retry_holds()
    return ruling.lines[0]


def _require_event_unfinished(poll: Poll, entry: Entry) -> None:
    """Once an Event has ended, what its post and Responses came to is in the ending's changes."""
    if not entry.queue or entry.ruling.ends_event or entry.queue in poll.deadlines:
        return
    for other in poll.ledger.recent_entries():
        if other.queue == entry.queue and other.ruling.ends_event and other.stage != "undone":
            raise Declined(
                f"{entry.ref} cannot be undone, since its Event has ended. "
                f"To take back the result and cancel the Event, undo its ending, {other.ref}."
            )


def _require_not_set_again(poll: Poll, entry: Entry, changes: list[Change], aftermath: Aftermath) -> None:
    """A cell may show the value that this ruling set only because a later ruling or a person set it too."""
    if entry.stage != "done" or entry.revision is None:
        return
    later = poll.ledger.entries_after(entry.revision)
    latest = {folded(change.address): (other, change) for other in later for change in other.ruling.visible}
    for change in changes:
        other, again = latest.get(folded(change.address), (entry, change))
        is_later_move = other is not entry and other.stage == "done" and other.kind != "undo"
        setter = other.ref if is_later_move and again.after == change.after else aftermath.set_again.get(change)
        if change.kind == "text" and setter:
            raise Declined(f"{entry.ref} cannot be undone. {setter} has set {cell_name(change.address)} since.")


def _does_nothing(entry: Entry, reversal: Ruling) -> bool:
    """Whether a secret was changed is itself a secret, so a ruling that had to do with one is always undone."""
    ruling = entry.ruling
    has_secrets = ruling.secret or ruling.seen_secrets or any(change.secret for change in ruling.changes)
    is_awaited = entry.stage in ("saving", "disputed", "advised")
    return not (reversal.changes or has_secrets or is_awaited or ruling.ends_event)


def _outcome(poll: Poll, entry: Entry, reverted: list[Change]) -> str:
    label = shown_to(PUBLIC, entry, poll).label
    cancelled = " The Event is cancelled." if entry.ruling.ends_event else ""
    if reverted and reverted == entry.ruling.visible:
        return (
            f"{entry.ref} ({label}) was already reverted by hand, so the tracker stays as it is. "
            f"The move no longer counts.{cancelled}"
        )
    left = ", ".join(cell_name(change.address) for change in reverted)
    by_hand = f" Already reverted by hand, and left alone: {left}." if reverted else ""
    return f"{entry.ref} is undone ({label}).{cancelled}{by_hand}"
