"""Keeping the status page on the wiki, and remembering why a poll failed. Neither ever stops the refereeing."""

import hashlib
from contextlib import suppress
from dataclasses import dataclass, replace
from datetime import datetime, timedelta
from typing import TYPE_CHECKING

from bot.cycle.context import Cycle, Origin, log
from bot.cycle.gather import WATCH_VOTES
from bot.cycle.referee import Referee
from bot.cycle.stop import Stopped, check_stop_page
from bot.engine.state import when
from bot.errors import Trouble
from bot.ledger.ledger import AT_ONCE
from bot.ledger.records import Failure
from bot.sites.protocols import LoginFailed, Missing, SiteError

if TYPE_CHECKING:
    from bot.desk.status import Status

HEARTBEAT = timedelta(hours=6)
_RETRY_MINUTES = (0, 2, 5, 15)  # after each save in a row that failed
_FACT = "status page"


@dataclass(frozen=True, slots=True)
class _Published:
    inputs: str = ""  # a digest of what the status was last worked out from
    good_until: datetime = AT_ONCE  # when time alone may change it
    content: str = ""  # a digest of the page, but for its time
    revision: int | None = None
    saved: datetime = AT_ONCE
    failures: int = 0
    retry_at: datetime = AT_ONCE


def publish_status(cycle: Cycle) -> None:
    """End a poll that went well."""
    failure = cycle.ledger.fact("failure", Failure)
    if failure and not failure.ended:
        cycle.ledger.set_fact("failure", Failure, replace(failure, ended=cycle.now))
        cycle.commit()
    try:
        _keep_page(cycle)
    except SiteError as error:
        if isinstance(error, LoginFailed) and cycle.config.game.mode == "referee":
            raise  # no move could be saved either
        log.warning("The status page was not saved. %s", error)
        _put_off(cycle)


def publish_failure(referee: Referee, trouble: Trouble) -> None:
    """End a poll that failed. The page says why, if the wiki will take that."""
    ledger = referee.ledger
    ledger.roll_back()
    if ledger.fact("origin", Origin) is None:
        return
    cycle, last = Cycle(referee), ledger.fact("failure", Failure)
    ledger.set_fact("failure", Failure, Failure(str(trouble), last.time if last and not last.ended else cycle.now))
    ledger.commit()
    if not isinstance(trouble, LoginFailed):
        with suppress(SiteError):
            _keep_page(cycle)


def _put_off(cycle: Cycle) -> None:
    last = cycle.ledger.fact(_FACT, _Published) or _Published()
    retry_at = cycle.now + timedelta(minutes=_RETRY_MINUTES[min(last.failures, len(_RETRY_MINUTES) - 1)])
    cycle.ledger.set_fact(_FACT, _Published, replace(last, failures=last.failures + 1, retry_at=retry_at))
    cycle.commit()


def _keep_page(cycle: Cycle) -> None:
    referee, ledger, now = cycle.referee, cycle.ledger, cycle.now
    if referee.preview or not cycle.config.bot.status_page or not referee.wiki.user or referee.is_stopping():
        return
    last = ledger.fact(_FACT, _Published) or _Published()
    is_tampered = cycle.latest is not None and cycle.latest.ids.get(referee.status_page) != last.revision
    must_save = is_tampered or now - last.saved >= HEARTBEAT - cycle.config.bot.every
    inputs = _inputs(cycle)
    if now < last.retry_at or (inputs == last.inputs and now < last.good_until and not must_save):
        return
    from bot.desk.layout import status_wikitext  # an idle poll does not come this far
    from bot.desk.status import status_of

    status = status_of(cycle)
    ledger.roll_back()  # looking at a game must not change it, as by binding an account sooner
    text = status_wikitext(status, cycle.bot_name, referee.stop_page)
    content = _digest(text.replace(when(status.as_of), "", 1))
    if must_save or content != last.content:
        try:
            check_stop_page(referee)
        except Stopped:
            return
        try:
            base = referee.wiki.read(referee.status_page)
        except Missing:
            base = None
        last = replace(last, revision=referee.wiki.save(referee.status_page, text, base, "Status").id, saved=now)
    ledger.set_fact(_FACT, _Published, _Published(inputs, _good_until(status), content, last.revision, last.saved))
    cycle.commit()


def _inputs(cycle: Cycle) -> str:
    """Far cheaper than the status itself, which an idle poll therefore never works out."""
    revisions = [(page.current and page.current.id, page.missing) for page in cycle.pages.values()]
    ledger = cycle.ledger.fingerprint(cycle.now - WATCH_VOTES, ignoring=("now", "surveyed", _FACT))
    return _digest(f"{cycle.config!r}{revisions}{ledger}")


def _good_until(status: "Status") -> datetime:
    """The next hour, at which a Hiatus may begin or end and old warnings lapse; or a proposal's next threshold."""
    hour = status.as_of.replace(minute=0, second=0, microsecond=0) + timedelta(hours=1)
    thresholds = [time for tally in status.tallies for time in (tally.enactable_from, tally.times_out)]
    return min([hour, *(time for time in thresholds if time and time > status.as_of)])


def _digest(text: str) -> str:
    return hashlib.blake2s(text.encode(errors="replace")).hexdigest()
