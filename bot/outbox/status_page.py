"""Keeping the status page on the wiki, and remembering why a poll failed. Neither ever stops the refereeing."""

import hashlib
from contextlib import suppress
from dataclasses import dataclass, replace
from datetime import datetime, timedelta
from typing import TYPE_CHECKING

from bot.engine.state import when
from bot.errors import Trouble, log
from bot.game.history import FAILURE, NOW, ORIGIN, Failure
from bot.game.holds import HOLDS_JUDGED_IN
from bot.game.services import Services
from bot.game.view import WATCH_VOTES
from bot.inbox.messages import SURVEYED
from bot.ledger.facts import Fact
from bot.ledger.reader import AT_ONCE
from bot.outbox.claims import check_claim, signature
from bot.outbox.own_pages import may_keep_pages, overwrite
from bot.polling.poll import Poll
from bot.polling.stop import Stopped
from bot.sites.protocols import LoginFailed, Missing, SiteError

if TYPE_CHECKING:
    from bot.reports.status import Status

HEARTBEAT = timedelta(hours=6)
_RETRY_MINUTES = (0, 2, 5, 15)  # after each save in a row that failed


@dataclass(frozen=True, slots=True)
class _Published:
    inputs: str = ""  # a digest of what the status was last worked out from
    good_until: datetime = AT_ONCE  # when time alone may change it
    content: str = ""  # a digest of the page, but for its time
    revision: int | None = None
    saved: datetime = AT_ONCE
    failures: int = 0
    retry_at: datetime = AT_ONCE


PUBLISHED = Fact("status page", _Published)


def check_for_another_copy(poll: Poll) -> None:
    """Raise UsageError if the status page shows that another copy of the bot has this game."""
    last = poll.facts.get(PUBLISHED)
    is_signing = poll.services.copy_id and may_keep_pages(poll.services)
    if last and is_signing and _is_tampered(poll, last):
        with suppress(Missing):
            check_claim(poll, poll.services.wiki.read(poll.services.status_page))


def _is_tampered(poll: Poll, last: _Published) -> bool:
    return poll.latest is not None and poll.latest.ids.get(poll.services.status_page) != last.revision


def publish_status(poll: Poll) -> None:
    """End a poll that went well."""
    failure = poll.facts.get(FAILURE)
    if failure and not failure.ended:
        poll.facts.put(FAILURE, replace(failure, ended=poll.now))
        poll.commit()
    try:
        _keep_page(poll)
    except SiteError as error:
        if isinstance(error, LoginFailed) and poll.config.game.mode == "referee":
            raise  # no move could be saved either
        log.warning("The status page was not saved. %s", error)
        _put_off(poll)


def publish_failure(services: Services, trouble: Trouble) -> None:
    """End a poll that failed. The page says why, if the wiki will take that."""
    ledger = services.ledger
    ledger.roll_back()
    if ledger.get(ORIGIN) is None:
        return
    poll, last = Poll(services), ledger.get(FAILURE)
    poll.facts.put(FAILURE, Failure(str(trouble), last.time if last and not last.ended else poll.now))
    poll.commit()
    if not isinstance(trouble, LoginFailed):
        with suppress(SiteError):
            _keep_page(poll)


def _put_off(poll: Poll) -> None:
    last = poll.facts.get(PUBLISHED) or _Published()
    retry_at = poll.now + timedelta(minutes=_RETRY_MINUTES[min(last.failures, len(_RETRY_MINUTES) - 1)])
    poll.facts.put(PUBLISHED, replace(last, failures=last.failures + 1, retry_at=retry_at))
    poll.commit()


def _keep_page(poll: Poll) -> None:
    services, now = poll.services, poll.now
    if not may_keep_pages(services):
        return
    last = poll.facts.get(PUBLISHED) or _Published()
    must_save = _is_tampered(poll, last) or now - last.saved >= HEARTBEAT - poll.config.bot.usual_pause
    inputs = _inputs(poll)
    if now < last.retry_at or (inputs == last.inputs and now < last.good_until and not must_save):
        return
    from bot.reports.status import status_of  # noqa: PLC0415 - an idle poll does not come this far
    from bot.reports.status_layout import status_wikitext  # noqa: PLC0415

    status = status_of(poll.committed_view())
    rules_page = services.rules_page if poll.rulebook.house and poll.rulebook.house.rows else ""
    text = status_wikitext(status, poll.bot_name, services.stop_page, rules_page) + signature(poll)
    content = _digest(text.replace(when(status.as_of), "", 1))
    if must_save or content != last.content:
        try:
            saved = overwrite(services, services.status_page, text, "Status")
        except Stopped:
            return
        last = replace(last, revision=saved.id, saved=now)
    poll.facts.put(PUBLISHED, _Published(inputs, _good_until(status), content, last.revision, last.saved))
    poll.commit()


def _inputs(poll: Poll) -> str:
    """Far cheaper than the status itself, which an idle poll therefore never works out."""
    revisions = [(page.current and page.current.id, page.missing) for page in poll.pages.values()]
    ledger = poll.ledger.fingerprint(poll.now - WATCH_VOTES, ignoring=(NOW, SURVEYED, PUBLISHED, HOLDS_JUDGED_IN))
    return _digest(f"{poll.config!r}{revisions}{ledger}")


def _good_until(status: "Status") -> datetime:
    """The next hour, at which a Hiatus may begin or end and old warnings lapse; or a proposal's next threshold."""
    hour = status.as_of.replace(minute=0, second=0, microsecond=0) + timedelta(hours=1)
    thresholds = [time for tally in status.tallies for time in (tally.enactable_from, tally.times_out)]
    return min([hour, *(time for time in thresholds if time and time > status.as_of)])


def _digest(text: str) -> str:
    return hashlib.blake2s(text.encode(errors="replace")).hexdigest()
