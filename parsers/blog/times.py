"""The times on an ExpressionEngine blog's pages, which a logged-out reader sees in UTC."""

import re
from collections.abc import Sequence
from datetime import UTC, datetime, timedelta
from itertools import pairwise

from parsers.names import MONTHS

_PART = rf"(?:[0-9]{{1,2}}|(?:{'|'.join(MONTHS)})[a-z]{{0,6}})"
STAMP = re.compile(
    rf"\b(?P<first>{_PART})[-/. ]{{1,2}}(?P<second>{_PART})[-/., ]{{1,2}}(?P<year>[12][0-9]{{3}}),? (?:at )?"
    r"(?P<hour>[0-9]{1,2}):(?P<minute>[0-9]{2})(?::(?P<seconds>[0-9]{2}))?(?: ?(?P<half>[ap])m\b)?",
    re.IGNORECASE | re.ASCII,
)
_CLOCK_SLACK = timedelta(minutes=5)
_PROMPT_REPLY = timedelta(days=3)


def read_times(texts: Sequence[str], order: str, earliest: datetime | None, now: datetime) -> list[datetime] | None:
    """The last time in each text, or None unless all have one. `order` is "day-first", "month-first" or "auto".

    One page writes all its dates the same way, so "auto" takes whichever way puts the fewest of them out of
    sequence between `earliest` and `now`; then whichever puts the first soon after `earliest`; then day first.
    """
    found = [list(STAMP.finditer(" ".join(text.split()))) for text in texts]
    if not all(found):
        return None

    def oddness(times: list[datetime]) -> tuple[int, bool]:
        sequence = [earliest, *times, now + _CLOCK_SLACK] if earliest else [*times, now + _CLOCK_SLACK]
        prompt = bool(earliest and times and times[0] - earliest < _PROMPT_REPLY)
        return sum(later < sooner for sooner, later in pairwise(sequence)), not prompt

    readings = []
    for month_first in (False, True) if order == "auto" else (order == "month-first",):
        try:
            readings.append([_time(stamps[-1], month_first) for stamps in found])
        except ValueError:
            continue
    return min(readings, key=oddness, default=None)


def _time(stamp: re.Match[str], month_first: bool) -> datetime:
    day, month = stamp["first"], stamp["second"]
    if day.isalpha() or (month_first and month.isdigit()):
        day, month = month, day
    number = int(month) if month.isdigit() else MONTHS.index(month[:3].lower()) + 1
    hour = int(stamp["hour"])
    if stamp["half"]:
        hour = hour % 12 + (12 if stamp["half"] in "pP" else 0)
    minute, second = int(stamp["minute"]), int(stamp["seconds"] or 0)
    return datetime(int(stamp["year"]), number, int(day), hour, minute, second, tzinfo=UTC)
