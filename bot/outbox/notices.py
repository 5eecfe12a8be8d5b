"""Sending notices, each exactly once, and in order on each post. One post's trouble never holds up another's."""

import re
from collections import deque
from contextlib import suppress
from datetime import timedelta

from bot.errors import log
from bot.inbox.threads import marker_in, store_thread
from bot.ledger.notice import Notice, NoticeStage
from bot.outbox.replies import ready_replies
from bot.polling.poll import Poll
from bot.polling.stop import check_stop_page
from bot.sites.protocols import Missing, Moderated, Refused, SiteError, TextRefused, UnknownOutcome

MAX_SENDS = 3  # that the blog answers
# A send that a crash or the network cuts off says nothing about the notice. Those get about four hours.
MAX_TRIES = 12
_PROMPT_TRIES = 5  # after which the pause doubles, from two minutes
_QUOTED = re.compile(r'"[^"\n]*"')
_SENDS_BETWEEN_LOOKS = 10  # at the stop page


def send_notices(poll: Poll) -> None:
    for notice in poll.ledger.notices("unseen"):
        if poll.ledger.has_marker(notice.post, notice.marker):  # a moderator has let it through
            _finish(poll, notice, "seen")
    replies = ready_replies(poll)
    _send_in_turns(poll, replies)
    for post in dict.fromkeys(notice.post for notice in replies if notice.sends):
        _take_in_own_comments(poll, post)
    poll.commit()


def _take_in_own_comments(poll: Poll, post: str) -> None:
    """Otherwise they would make the next poll, which may have nothing else to do, read the thread again."""
    record = poll.ledger.thread(post)
    if record is None or record.stale_since:
        return
    with suppress(SiteError):  # then the next poll does
        thread = poll.read_back.get(post) or poll.services.blog.thread(post)
        if thread.activity > record.activity:
            store_thread(poll, thread, thread.horizon, 0)


def _send_in_turns(poll: Poll, notices: list[Notice]) -> None:
    """Each post sends one notice in its turn, so that none waits behind another's backlog."""
    by_post: dict[str, deque[Notice]] = {}
    for notice in notices:
        by_post.setdefault(notice.post, deque()).append(notice)
    turns, done, sends = deque(by_post.values()), 0, 0
    while turns and not poll.services.is_stopping():
        queue = turns.popleft()
        notice = queue.popleft()
        if _needs_sending(poll, notice):
            if sends % _SENDS_BETWEEN_LOOKS == 0:
                check_stop_page(poll.services)
            sends += 1
            _deliver(poll, notice)
        if queue and notice.stage != "waiting":
            turns.append(queue)
        done += 1
        poll.services.progress("Sending notices", done, len(notices))


def _needs_sending(poll: Poll, notice: Notice) -> bool:
    """Settle a notice that has arrived or never will. One that must wait for a later poll is left waiting."""
    if poll.ledger.has_marker(notice.post, notice.marker):
        _finish(poll, notice, "seen")
    elif notice.expires and (poll.horizon >= notice.expires or notice.post not in poll.deadlines):
        _finish(poll, notice, "dropped")
    elif preview := poll.services.preview:
        record = poll.ledger.thread(notice.post)
        preview(f"Would comment on {record.post.title if record else notice.post}:\n{notice.full_text}")
        _finish(poll, notice, "seen")
    elif notice.post in poll.missing_threads:  # a restored ledger cannot tell whether the notice is there
        return False
    elif notice.sends or _is_gone(poll, notice.post):
        if notice.post in poll.stale_threads or (notice.retry_at and poll.horizon < notice.retry_at):
            return False
        was_read = _look_for(poll, notice)
        if was_read and notice.stage == "waiting" and (notice.answers >= MAX_SENDS or notice.sends >= MAX_TRIES):
            notice.stage = "unseen"
        if notice.stage != "waiting":
            poll.ledger.update_notice(notice)
        return was_read and notice.stage == "waiting"
    return notice.stage == "waiting"


def _is_gone(poll: Poll, post: str) -> bool:
    record = poll.ledger.thread(post)
    return record is not None and record.gone


def _deliver(poll: Poll, notice: Notice) -> None:
    """Send one notice, and see that it arrived. If it is still waiting afterwards, a later poll sends it again."""
    doubt = _send(poll, notice)
    try:
        if notice.stage == "waiting":
            _look_for(poll, notice)
    finally:
        poll.ledger.update_notice(notice)
    if notice.stage != "waiting":
        return
    if doubt:
        raise doubt
    log.warning("The notice %s cannot be seen on the blog yet.", notice.marker)  # the thread may be a stale copy


def _send(poll: Poll, notice: Notice) -> UnknownOutcome | None:
    """Send a notice once. The result is the failure that leaves this in doubt, if there is one."""
    notice.sends += 1
    notice.retry_at = None
    if _PROMPT_TRIES <= notice.sends < MAX_TRIES:
        notice.retry_at = poll.horizon + timedelta(minutes=2) * 2 ** (notice.sends - _PROMPT_TRIES)
    poll.ledger.update_notice(notice)
    poll.commit()
    try:
        if _comment(poll, notice):
            notice.stage = "seen"
    except (Moderated, TextRefused) as error:  # sending it again would make a second copy, or be refused again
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
    return None


def _comment(poll: Poll, notice: Notice) -> bool:
    """Whether the blog's answer proves that it is public. A firewall that objects gets it without players' words."""
    try:
        return poll.services.blog.comment(notice.post, notice.full_text)
    except TextRefused as refusal:
        unquoted = _QUOTED.sub("[...]", notice.text)
        if unquoted == notice.text:
            raise
        log.warning("%s The notice %s is sent again without its quoted words.", refusal, notice.marker)
        return poll.services.blog.comment(notice.post, f"{unquoted} {notice.marker}")


def _look_for(poll: Poll, notice: Notice) -> bool:
    """Change its stage if it is in its thread or never could be seen. Return whether the thread could be read."""
    try:
        thread = poll.read_back[notice.post] = poll.services.blog.thread(notice.post)
    except Missing:
        record = poll.ledger.thread(notice.post)
        if record is None or record.gone:  # until then, it may be a hiccup
            notice.stage = "unseen"
        return False
    if any(marker_in(comment) == notice.marker for comment in reversed(thread.comments)):
        notice.stage = "seen"
    elif not thread.complete and notice.answers:  # a thread that is cut short proves nothing, so the answer has to do
        notice.stage = "unseen"
    return True


def _finish(poll: Poll, notice: Notice, stage: NoticeStage) -> None:
    notice.stage = stage
    poll.ledger.update_notice(notice)
