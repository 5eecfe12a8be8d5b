"""How a game began, how far it has got, and what has gone wrong on the way."""

from dataclasses import dataclass
from datetime import datetime

from bot.ledger.facts import Fact


@dataclass(frozen=True)
class Origin:
    """The game that a ledger belongs to."""

    tracker: str
    since: datetime
    first_run: datetime
    first_title: str = ""  # of the tracker, if it has been moved


@dataclass(frozen=True, slots=True)
class Finding:
    """Something that went wrong once, for the status page."""

    text: str
    time: datetime
    revision: int | None = None  # of the tracker


@dataclass(frozen=True, slots=True)
class Failure:
    """The last trouble that made a poll fail."""

    text: str
    time: datetime  # how far the bot had got
    ended: datetime | None = None


ORIGIN = Fact("origin", Origin)
NOW = Fact("now", datetime)  # the instant that the timeline has reached
FINDINGS = Fact("findings", list[Finding])
FAILURE = Fact("failure", Failure)
STOP_PAGE = Fact("stop", tuple[int | None, str])  # the revision last read, and its text
WAITING = Fact("waiting", str)  # why the timeline cannot go on for now; empty if it can
