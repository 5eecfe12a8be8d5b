"""Doubting a site whose clock has leapt ahead. Time on the timeline cannot be taken back, nor can a dice key."""

from dataclasses import dataclass
from datetime import datetime, timedelta
from itertools import pairwise

from bot.engine.state import when
from bot.errors import Trouble
from bot.game.view import WATCH
from bot.ledger.facts import Fact
from bot.polling.poll import Poll

MAX_LEAP = timedelta(days=14)  # a smaller one is likelier this machine's fault, as when it has been asleep
_DOUBT_LASTS = timedelta(days=1)
_WORTH_NOTING = timedelta(days=1)
_SET_BACK = timedelta(hours=1)  # less may be only a cache


@dataclass(frozen=True)
class _SiteClock:
    lead: timedelta  # how far it was ahead of this machine's, when it was last believed
    doubted_since: datetime | None = None  # by this machine's clock


_CLOCKS = Fact("clocks", _SiteClock)  # of whichever site is further ahead


def check_clocks(poll: Poll, times: dict[str, datetime]) -> None:
    """Raise Trouble, and forget all that this poll has read, if either site's time cannot be believed yet."""
    services = poll.services
    site, its_time = max(times.items(), key=lambda pair: pair[1])
    _report_if_set_back(poll, its_time)
    if services.machine_clock is None:
        return
    ledger, now = services.ledger, services.machine_clock()
    lead, known = its_time - now, ledger.get(_CLOCKS)
    if known and _is_in_doubt(known, lead, now) and _longest_silence(poll, its_time) > MAX_LEAP:
        ledger.roll_back()
        ledger.put(_CLOCKS, _SiteClock(known.lead, known.doubted_since or now))
        ledger.commit()
        raise Trouble(
            f"The {site}'s clock has leapt {(lead - known.lead).days} days ahead, to {when(its_time)}, so the bot "
            f"waits. Have the clock of the {site}, or of the bot's machine, put right. If the {site} keeps to its "
            "new time for a day, the bot believes it."
        )
    if known is None or known.doubted_since or abs(lead - known.lead) > _WORTH_NOTING:
        ledger.put(_CLOCKS, _SiteClock(lead))


def _report_if_set_back(poll: Poll, now: datetime) -> None:
    """A leap too small to doubt shows itself when it is put right."""
    if poll.now - now >= _SET_BACK:
        poll.report(
            f"The sites' clocks ran ahead to {when(poll.now)}, and have been set back. An Event or a timed rule that "
            "was due before then may have been ruled on early: see the recent rulings. Until then, each move counts as "
            "made at that time."
        )
    if poll.now - now > WATCH:
        poll.report(f"Until {when(poll.now - WATCH)}, even a new post looks too old to watch. Move on a standing post.")


def _is_in_doubt(known: _SiteClock, lead: timedelta, now: datetime) -> bool:
    if lead <= MAX_LEAP or lead - known.lead <= MAX_LEAP:
        return False
    if known.doubted_since is None:
        return True
    # A machine that never agreed with the site is no witness against it, so there a second look has to do.
    is_witness = abs(known.lead) <= MAX_LEAP
    return is_witness and now - known.doubted_since < _DOUBT_LASTS


def _longest_silence(poll: Poll, until: datetime) -> timedelta:
    """Play that has gone on all the while vouches for the time, whatever this machine makes of it."""
    edits = [revision.time for page in poll.pages.values() for revision in page.ahead]
    messages = [item.time for item in poll.ledger.items_due(until)]
    return max(later - earlier for earlier, later in pairwise(sorted([poll.now, *edits, *messages, until])))
