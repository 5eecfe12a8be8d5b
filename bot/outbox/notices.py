"""Sending notices in order, each exactly once. Only reading the thread proves that one arrived."""

from datetime import timedelta

from bot.engine.hooks import describe_event
from bot.engine.state import when
from bot.errors import log
from bot.inbox.threads import marker_in, store_thread
from bot.ledger.notice import Notice, NoticeStage
from bot.polling.poll import Poll
from bot.polling.stop import check_stop_page
from bot.sites.protocols import Missing, Moderated, Refused, SiteError, UnknownOutcome

MAX_SENDS = 3  # that the blog answers
# A send that a crash or the network cuts off says nothing about the notice. Those get about four hours.
MAX_TRIES = 12
_PROMPT_TRIES = 5  # after which the pause doubles, from two minutes
_TOO_LATE = timedelta(minutes=10)  # before a deadline, for a reminder to be of use


def queue_reminders(poll: Poll) -> None:
    lead = poll.config.game.reminder
    waiting = {entry.queue for entry in poll.held_entries}
    for post, deadline in poll.deadlines.items():
        if not deadline - lead <= poll.now < deadline - _TOO_LATE or post in waiting or poll.retired:
            continue
        ref, item = poll.ledger.ref_for(f"{post}|reminder"), poll.ledger.item(post)
        is_brief = item is not None and item.time >= deadline - lead
        if not is_brief and not poll.in_hiatus(poll.now) and not poll.ledger.count_notices(ref):
            kind, cells = describe_event(poll.state(), post)
            standing = ", ".join(f"{column} {value}" for column, value in cells.items())
            text = f"Reminder: this {kind} ends at {when(poll.play_resumes(deadline))}. As it stands: {standing}."
            poll.ledger.add_notice(Notice(ref, 0, post, text, poll.now, expires=deadline - _TOO_LATE))


def send_notices(poll: Poll) -> None:
    for notice in poll.ledger.notices("unseen"):
        if poll.ledger.has_marker(notice.post, notice.marker):  # a moderator has let it through
            _finish(poll, notice, "seen")
    waiting = poll.ledger.notices("waiting")
    for done, notice in enumerate(waiting, 1):
        if poll.services.is_stopping() or not _deliver(poll, notice):
            break
        poll.services.progress("Sending notices", done, len(waiting))
    # Otherwise the bot's own comments would make the next poll read these threads again.
    for post, thread in poll.read_back.items():
        if (record := poll.ledger.thread(post)) and thread.activity > record.activity and not record.stale_since:
            store_thread(poll, thread, thread.horizon, 0)
    poll.commit()


def _deliver(poll: Poll, notice: Notice) -> bool:
    """Send one notice. Return False if later ones must wait."""
    ledger, services = poll.ledger, poll.services
    record = ledger.thread(notice.post)
    if ledger.has_marker(notice.post, notice.marker):
        return _finish(poll, notice, "seen")
    if notice.expires and (poll.horizon >= notice.expires or notice.post not in poll.deadlines):
        return _finish(poll, notice, "dropped")
    if services.preview:
        services.preview(f"Would comment on {record.post.title if record else notice.post}:\n{notice.full_text}")
        return _finish(poll, notice, "seen")
    if notice.sends:
        if notice.post in poll.stale_threads or (notice.retry_at and poll.horizon < notice.retry_at):
            return False
        if _look_for(poll, notice):
            return True
        if notice.answers >= MAX_SENDS or notice.sends >= MAX_TRIES:
            return _finish(poll, notice, "unseen")
    check_stop_page(services)
    doubt = _send(poll, notice)
    if notice.stage != "waiting" or _look_for(poll, notice):
        return True
    if doubt:
        raise doubt
    # The thread may be a stale copy, so only a later poll sends it again.
    log.warning("The notice %s cannot be seen on the blog yet.", notice.marker)
    return False


def _send(poll: Poll, notice: Notice) -> UnknownOutcome | None:
    """Send a notice once. The result is the failure that leaves this in doubt, if there is one."""
    notice.sends += 1
    pauses = notice.sends - _PROMPT_TRIES + 1
    notice.retry_at = poll.horizon + timedelta(minutes=2**pauses) if pauses > 0 and notice.sends < MAX_TRIES else None
    poll.ledger.update_notice(notice)
    poll.commit()
    try:
        poll.services.blog.comment(notice.post, notice.full_text)
    except Moderated as error:  # sending it again could only make a second copy
        log.warning("%s", error)
        notice.stage = "unseen"
    except (Refused, Missing) as error:
        log.warning("%s", error)
    except UnknownOutcome as doubt:
        return doubt
    except SiteError:
        notice.sends, notice.retry_at = notice.sends - 1, None  # it certainly was not sent
        poll.ledger.update_notice(notice)
        poll.commit()
        raise
    notice.answers += 1
    poll.ledger.update_notice(notice)
    return None


def _look_for(poll: Poll, notice: Notice) -> bool:
    """Read the thread, and settle the notice if it is there or never could be seen."""
    try:
        thread = poll.read_back[notice.post] = poll.services.blog.thread(notice.post)
    except Missing:  # once, that may be a hiccup
        record = poll.ledger.thread(notice.post)
        return (record is None or record.gone) and _finish(poll, notice, "unseen")
    if any(marker_in(comment) == notice.marker for comment in reversed(thread.comments)):
        return _finish(poll, notice, "seen")
    # A thread that is cut short proves nothing, so there the blog's answer has to do.
    return not thread.complete and notice.answers > 0 and _finish(poll, notice, "unseen")


def _finish(poll: Poll, notice: Notice, stage: NoticeStage) -> bool:
    notice.stage = stage
    poll.ledger.update_notice(notice)
    return True
