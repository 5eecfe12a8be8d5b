"""Sending notices in order, each exactly once. Only reading the thread proves that one arrived."""

from datetime import timedelta

from bot.cycle.context import Cycle, log
from bot.cycle.stop import check_stop_page
from bot.cycle.threads import marker_in, take_in
from bot.engine.hooks import describe_event
from bot.engine.state import when
from bot.ledger.records import Notice, NoticeStage
from bot.sites.protocols import Missing, Moderated, Refused, SiteError, UnknownOutcome

MAX_SENDS = 3  # that the blog answers
# A send that a crash or the network cuts off says nothing about the notice. Those get about four hours.
MAX_TRIES = 12
_PROMPT_TRIES = 5  # after which the pause doubles, from two minutes
_TOO_LATE = timedelta(minutes=10)  # before a deadline, for a reminder to be of use


def queue_reminders(cycle: Cycle) -> None:
    lead = cycle.config.game.reminder
    waiting = {entry.queue for entry in cycle.holds}
    for post, deadline in cycle.deadlines.items():
        if not deadline - lead <= cycle.now < deadline - _TOO_LATE or post in waiting or cycle.retired:
            continue
        ref, item = cycle.ledger.ref_for(f"{post}|reminder"), cycle.ledger.item(post)
        is_brief = item is not None and item.time >= deadline - lead
        if not is_brief and not cycle.in_hiatus(cycle.now) and not cycle.ledger.count_notices(ref):
            kind, cells = describe_event(cycle.state(), post)
            standing = ", ".join(f"{column} {value}" for column, value in cells.items())
            text = f"Reminder: this {kind} ends at {when(cycle.play_resumes(deadline))}. As it stands: {standing}."
            cycle.ledger.add_notice(Notice(ref, 0, post, text, cycle.now, expires=deadline - _TOO_LATE))


def send_notices(cycle: Cycle) -> None:
    for notice in cycle.ledger.notices("unseen"):
        if cycle.ledger.has_marker(notice.post, notice.marker):  # a moderator has let it through
            _finish(cycle, notice, "seen")
    waiting = cycle.ledger.notices("waiting")
    for done, notice in enumerate(waiting, 1):
        if cycle.referee.is_stopping() or not _deliver(cycle, notice):
            break
        cycle.referee.progress("Sending notices", done, len(waiting))
    # Otherwise the bot's own comments would make the next poll read these threads again.
    for post, thread in cycle.read_back.items():
        if (record := cycle.ledger.thread(post)) and thread.activity > record.activity and not record.stale_since:
            take_in(cycle, thread, thread.horizon, 0)
    cycle.commit()


def _deliver(cycle: Cycle, notice: Notice) -> bool:
    """Whether the notice is out of the way of later ones."""
    ledger, referee = cycle.ledger, cycle.referee
    record = ledger.thread(notice.post)
    if ledger.has_marker(notice.post, notice.marker):
        return _finish(cycle, notice, "seen")
    if notice.expires and (cycle.horizon >= notice.expires or notice.post not in cycle.deadlines):
        return _finish(cycle, notice, "dropped")
    if referee.preview:
        referee.preview(f"Would comment on {record.post.title if record else notice.post}:\n{notice.full_text}")
        return _finish(cycle, notice, "seen")
    if notice.sends:
        if notice.post in cycle.stale_threads or (notice.retry_at and cycle.horizon < notice.retry_at):
            return False
        if _look_for(cycle, notice):
            return True
        if notice.answers >= MAX_SENDS or notice.sends >= MAX_TRIES:
            return _finish(cycle, notice, "unseen")
    check_stop_page(referee)
    doubt = _send(cycle, notice)
    if notice.stage != "waiting" or _look_for(cycle, notice):
        return True
    if doubt:
        raise doubt
    # The thread may be a stale copy, so only a later poll sends it again.
    log.warning("The notice %s cannot be seen on the blog yet.", notice.marker)
    return False


def _send(cycle: Cycle, notice: Notice) -> UnknownOutcome | None:
    """Send a notice once. The result is the failure that leaves this in doubt, if there is one."""
    notice.sends += 1
    pauses = notice.sends - _PROMPT_TRIES + 1
    notice.retry_at = cycle.horizon + timedelta(minutes=2**pauses) if pauses > 0 and notice.sends < MAX_TRIES else None
    cycle.ledger.update_notice(notice)
    cycle.commit()
    try:
        cycle.referee.blog.comment(notice.post, notice.full_text)
    except Moderated as error:  # sending it again could only make a second copy
        log.warning("%s", error)
        notice.stage = "unseen"
    except (Refused, Missing) as error:
        log.warning("%s", error)
    except UnknownOutcome as doubt:
        return doubt
    except SiteError:
        notice.sends, notice.retry_at = notice.sends - 1, None  # it certainly was not sent
        cycle.ledger.update_notice(notice)
        cycle.commit()
        raise
    notice.answers += 1
    cycle.ledger.update_notice(notice)
    return None


def _look_for(cycle: Cycle, notice: Notice) -> bool:
    """Read the thread, and settle the notice if it is there or never could be seen."""
    try:
        thread = cycle.read_back[notice.post] = cycle.referee.blog.thread(notice.post)
    except Missing:  # once, that may be a hiccup
        record = cycle.ledger.thread(notice.post)
        return (record is None or record.gone) and _finish(cycle, notice, "unseen")
    if any(marker_in(comment) == notice.marker for comment in reversed(thread.comments)):
        return _finish(cycle, notice, "seen")
    # A thread that is cut short proves nothing, so there the blog's answer has to do.
    return not thread.complete and notice.answers > 0 and _finish(cycle, notice, "unseen")


def _finish(cycle: Cycle, notice: Notice, stage: NoticeStage) -> bool:
    notice.stage = stage
    cycle.ledger.update_notice(notice)
    return True
