"""Times on the calendar, such as "every Monday at 18:00". All are UTC."""

import re
from dataclasses import dataclass
from datetime import UTC, date, datetime, time, timedelta
from itertools import count, pairwise

from parsers.house.pieces import MONTH
from parsers.names import MONTHS, SMALL_NUMBERS, fold

SHORTEST = timedelta(minutes=10)
_LONGEST = timedelta(days=3660)
_DAY = timedelta(days=1)
_WEEKDAYS = ["monday", "tuesday", "wednesday", "thursday", "friday", "saturday", "sunday"]
_ORDINALS = {"first": 1, "second": 2, "third": 3, "fourth": 4, "last": -1}
_COUNTS = SMALL_NUMBERS | {"a": 1, "an": 1, "other": 2}
_ADVERBS = {"hourly": "every hour", "daily": "every day", "weekly": "every week", "monthly": "every month"}

# In ASCII, since a pattern that ignores case would otherwise take ſ for s, and ı for i.
SPAN = rf"(?a:(?:(?:\d{{1,6}}|{'|'.join(_COUNTS)}) )?(?:second|minute|hour|day|week)s?)"
_AND = r"(?:,? and |, ?)"
_TIME = r"(?:\d\d?(?::\d\d)? ?[ap]m|\d\d?:\d\d|noon|midday|midnight)"
_MONTH = f"(?P<month>{MONTH})"
_DATES = [
    r"(?P<year>\d{4})-(?P<month>\d\d?)-(?P<day>\d\d?)",
    r"(?P<day>\d\d?)/(?P<month>\d\d?)/(?P<year>\d\d|\d{4})",
    rf"(?:the )?(?P<day>\d\d?)(?:st|nd|rd|th)? (?:of )?{_MONTH}(?:,? (?P<year>\d{{4}}))?",
    rf"{_MONTH} (?P<day>\d\d?)(?:st|nd|rd|th)?(?:,? (?P<year>\d{{4}}))?",
]
_TOO_OFTEN = "A schedule cannot run more often than every 10 minutes."


@dataclass(frozen=True)
class OneTime:
    at: datetime

    def next_after(self, after: datetime, since: datetime) -> datetime | None:
        return self.at if self.at > after else None

    def __str__(self) -> str:
        return f"once, on {self.at.day} {self.at:%B %Y at %H:%M} UTC"


@dataclass(frozen=True)
class Every:
    """Counted from a time of the day on which its rule came into force, so that hours fall on the hour."""

    span: timedelta
    start: time = time()

    def next_after(self, after: datetime, since: datetime) -> datetime | None:
        origin = datetime.combine(since.date(), self.start, UTC)
        return origin + ((after - origin) // self.span + 1) * self.span

    def __str__(self) -> str:
        return f"every {write_span(self.span)}, counted from {self.start:%H:%M} UTC on the day that the rule began"


@dataclass(frozen=True)
class OnDays:
    times: tuple[time, ...]
    weekdays: tuple[int, ...] = ()  # from Monday, which is 0; any, if none is given
    nth: int = 0  # of such days in the month, -1 being the last; 0 for all of them

    def next_after(self, after: datetime, since: datetime) -> datetime | None:
        days = filter(self._includes, (after.date() + _DAY * ahead for ahead in count()))
        instants = (datetime.combine(day, each, UTC) for day in days for each in self.times)
        return next(instant for instant in instants if instant > after)

    def _includes(self, day: date) -> bool:
        if self.weekdays and day.weekday() not in self.weekdays:
            return False
        apart = 7 if self.weekdays else 1
        if self.nth == -1:
            return (day + _DAY * apart).month != day.month
        return self.nth in (0, (day.day - 1) // apart + 1)

    def __str__(self) -> str:
        days = " and ".join(_WEEKDAYS[day].title() for day in self.weekdays) or "day"
        ordinal = next((word for word, nth in _ORDINALS.items() if nth == self.nth), "")
        monthly = f"the {ordinal} {days}" if ordinal else f"day {self.nth}"
        which = f"on {monthly} of each month" if self.nth else f"every {days}"
        return f"{which} at {' and '.join(f'{each:%H:%M}' for each in self.times)} UTC"


Schedule = OneTime | Every | OnDays


def read_span(text: str) -> timedelta:
    """Text that matches SPAN."""
    number, _, unit = fold(text).rpartition(" ")
    amount = int(number) if number.isdecimal() else _COUNTS.get(number, 1)
    span = timedelta(**{unit.removesuffix("s") + "s": amount})
    if span > _LONGEST:
        raise ValueError(f'"{text}" is more than ten years.')
    return span


def write_span(span: timedelta) -> str:
    units = {"day": _DAY, "hour": timedelta(hours=1), "minute": timedelta(minutes=1), "second": timedelta(seconds=1)}
    name = next(name for name, unit in units.items() if not span % unit)
    amount = span // units[name]
    return f"{amount} {name}{'' if amount == 1 else 's'}"


def read_schedule(text: str) -> Schedule | None:
    """None if the words are no schedule. Raises ValueError if they are one that cannot be kept."""
    words = re.sub(r" ?\(?\b(?:utc|gmt)\b\)?", "", fold(text)).strip(" .")
    found = re.search(rf"(?:\bat |(?<= )|^)({_TIME}(?:{_AND}{_TIME})*)(?![\w:])", words)
    if not found:
        return _on(words, ())
    rest = " ".join(f"{words[: found.start()]} {words[found.end() :]}".split()).strip(" ,")
    times = tuple(sorted({_time(each) for each in re.split(_AND, found[1])}))
    if not rest:
        raise ValueError(f'On which days? Write "every day at {times[0]:%H:%M}", or give a date.')
    instants = [datetime.combine(date.min, each) for each in times]
    if any(later - earlier < SHORTEST for earlier, later in pairwise([*instants, instants[0] + _DAY])):
        raise ValueError(_TOO_OFTEN)
    return _on(rest, times)


def _time(text: str) -> time:
    if text in ("noon", "midday", "midnight"):
        return time(0 if text == "midnight" else 12)
    hour, minute = [*map(int, re.findall(r"\d+", text)), 0][:2]
    half = text[-2:] if text.endswith("m") else ""
    if minute > 59 or hour not in (range(1, 13) if half else range(24)):
        raise ValueError(f'There is no such time as "{text}". Times run from 00:00 to 23:59.')
    return time(hour % 12 + 12 * (half == "pm") if half else hour, minute)


def _on(words: str, times: tuple[time, ...]) -> Schedule | None:
    words = re.sub(r"^on |^at ", "", words)
    # One period ends at the instant when the next begins.
    edge = "start|beginning" if times else "start|beginning|end"
    words = re.sub(rf"^the (?:{edge}) of (?:each|every|the) (?=(?:hour|day|week|month)$)", "every ", words)
    words = re.sub(r"\b(?:each|once an?|once per|once every)\b", "every", _ADVERBS.get(words, words))
    words = re.sub(r"^every half(?: an)?[ -]hour$", "every 30 minutes", words)
    words = re.sub(r"^every(?: morning| evening| night)?$", "every day", words) if times else words
    at = times or (time(),)
    if words in ("every day", "every week", "every month"):
        return OnDays(at, (0,) if words == "every week" else (), int(words == "every month"))
    if found := re.fullmatch(f"every ({SPAN})", words):
        return _every(read_span(found[1]), times)
    if weekdays := _weekdays(words):
        return OnDays(at, weekdays)
    if found := re.fullmatch(r"(?:the |every )?(\w+)(?: (\w+))? of (?:every|the) month", words):
        return _monthly(found[1], found[2] or "day", at)
    return _once(words, at)


def _every(span: timedelta, times: tuple[time, ...]) -> Every:
    if span < SHORTEST:
        raise ValueError(_TOO_OFTEN)
    if len(times) > 1:
        raise ValueError(f"Give one time from which to count every {write_span(span)}.")
    return Every(span, *times)


def _weekdays(words: str) -> tuple[int, ...]:
    """Of "every Monday and Friday", or "Mondays"."""
    if not words.startswith("every ") and not words.endswith("s"):
        return ()
    names = [name.removesuffix("s") for name in re.split(_AND, re.sub(r"every (?:week on )?", "", words))]
    if names == ["weekday"]:
        return tuple(range(5))
    return tuple(sorted(map(_WEEKDAYS.index, set(names)))) if set(names) <= set(_WEEKDAYS) else ()


def _monthly(ordinal: str, day: str, times: tuple[time, ...]) -> OnDays | None:
    number = re.fullmatch(r"([1-9]\d?)(?:st|nd|rd|th)", ordinal)
    nth = int(number[1]) if number else (_ORDINALS | {"fifth": 5}).get(ordinal)
    if nth is None or day not in ("day", *_WEEKDAYS):
        return None
    if nth > (28 if day == "day" else 4):
        name = day if day == "day" else day.title()
        raise ValueError(f'Not every month has a {ordinal} {name}. Write "the last {name} of each month".')
    return OnDays(times, () if day == "day" else (_WEEKDAYS.index(day),), nth)


def _once(words: str, times: tuple[time, ...]) -> OneTime | None:
    weekday, _, rest = words.partition(" ")
    weekday, words = (weekday.rstrip(","), rest) if weekday.rstrip(",") in _WEEKDAYS else ("", words)
    found = next(filter(None, (re.fullmatch(pattern, words) for pattern in _DATES)), None)
    if found is None:
        return None
    if not found["year"] or len(times) > 1:
        raise ValueError('A date takes its year and one time, as in "on 2024-03-06 12:00".')
    month = int(found["month"]) if found["month"].isdecimal() else MONTHS.index(found["month"][:3]) + 1
    try:
        day = date(int(found["year"]) + 2000 * (len(found["year"]) == 2), month, int(found["day"]))
    except ValueError:
        raise ValueError(f'There is no such date as "{words}".') from None
    if weekday and weekday != _WEEKDAYS[day.weekday()]:
        raise ValueError(f"{day} is a {day:%A}, not a {weekday.title()}.")
    return OneTime(datetime.combine(day, times[0], UTC))
