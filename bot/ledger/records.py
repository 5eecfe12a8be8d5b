"""What the ledger keeps, as JSON. Released ledgers must go on opening, so a new field needs a default."""

from dataclasses import dataclass, field
from datetime import date, datetime
from typing import Literal

from bot.engine.audience import PUBLIC, Audience
from bot.engine.ruling import Roll
from parsers.blog.messages import Author, Post


@dataclass(slots=True)
class ThreadRecord:
    post: Post
    activity: int
    read_to: datetime  # the horizon of the last good read
    complete: bool = True
    gone: bool = False  # deleted from the blog
    stale_since: datetime | None = None  # since when the thread has shown fewer comments than it should


ItemKind = Literal["post", "comment", "edited", "enacted", "joined", "left", "private"]


@dataclass(frozen=True, slots=True)
class Item:
    """Something on the blog's side of the timeline."""

    key: str  # its identity
    kind: ItemKind
    post: str
    author: Author
    time: datetime  # from when it counts: when it was written, or when it was seen if that was late
    html: str = ""
    url: str = ""
    # How far a message has been dealt with: a place in its author's own words, and the moves before that.
    offset: int = 0
    index: int = 0
    was: str = ""  # "edited": the text that was ruled on
    values: dict[str, str] = field(default_factory=dict)  # "private": by column


NoticeStage = Literal[
    "waiting",
    "seen",
    "unseen",  # sent, but never seen on the blog
    "dropped",  # never sent: a reminder that came too late, or one notice too many
    "private",  # kept for its audience, and never sent to the blog
]


@dataclass(slots=True)
class Notice:
    ref: str
    number: int  # among the notices with this ref, from 1
    post: str
    text: str
    time: datetime
    cause: str = ""  # the key of the item that led to it
    stage: NoticeStage = "waiting"
    sends: int = 0  # begun, whether or not they reached the blog
    answers: int = 0  # sends that the blog took or refused
    retry_at: datetime | None = None
    expires: datetime | None = None  # for a reminder
    audience: Audience = PUBLIC
    verdict: str = ""  # if it announces one

    @property
    def marker(self) -> str:
        return f"[ref {self.ref}]" if self.number == 1 else f"[ref {self.ref}/{self.number}]"

    @property
    def full_text(self) -> str:
        return f"{self.text} {self.marker}"


@dataclass(frozen=True, slots=True)
class StoredRoll:
    ref: str
    roll: Roll
    day: date
    who: str
    posted: datetime


@dataclass(frozen=True, slots=True)
class HandEdit:
    """A recent edit of the tracker, as the referee saw the page before and after it."""

    revision: int
    time: datetime
    player: str
    before: str
    after: str
