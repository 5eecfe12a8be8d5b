"""Keeping the page that says the House Rules back in plain English. It never stops the refereeing."""

from dataclasses import dataclass, replace
from datetime import datetime, timedelta

from bot.errors import log
from bot.ledger.facts import Fact
from bot.ledger.reader import AT_ONCE
from bot.outbox.own_pages import may_keep_pages, overwrite
from bot.polling.poll import Poll
from bot.polling.stop import Stopped
from bot.sites.protocols import SiteError

_RETRY = timedelta(minutes=15)


@dataclass(frozen=True, slots=True)
class _Published:
    stamp: str = ""  # of the rules that it was made from
    revision: int | None = None
    retry_at: datetime = AT_ONCE


_PUBLISHED = Fact("rules page", _Published)


def publish_rules(poll: Poll) -> None:
    services, house = poll.services, poll.rulebook.house
    last = poll.facts.get(_PUBLISHED) or _Published()
    if not house or not (house.rows or last.revision) or not may_keep_pages(services) or poll.now < last.retry_at:
        return
    is_untouched = poll.latest is not None and poll.latest.ids.get(services.rules_page) == last.revision
    if is_untouched and house.stamp == last.stamp:
        return
    from bot.reports.read_back import rules_page  # noqa: PLC0415 - an idle poll does not come this far

    try:
        saved = overwrite(services, services.rules_page, rules_page(poll.committed_view()), "Rules")
        poll.facts.put(_PUBLISHED, _Published(house.stamp, saved.id))
    except Stopped:
        return
    except SiteError as error:
        log.warning("The page %s was not saved. %s", services.rules_page, error)
        poll.facts.put(_PUBLISHED, replace(last, retry_at=poll.now + _RETRY))
    poll.commit()
