"""What the ledger keeps, as JSON. Released ledgers must go on opening, so a new field needs a default."""

from dataclasses import dataclass, field
from datetime import date, datetime
from typing import Literal

from bot.engine.ruling import Roll, Ruling, Verdict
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


Stage = Literal[
    "done",  # accepted and written, or rejected
    "saving",  # accepted; the save has been sent, or is about to be
    "held",  # not judged yet
    "disputed",  # accepted, but hand edits are in the way of the write
    "advised",  # accepted, and left for someone to write
    "dismissed",
    "undone",
]


@dataclass(slots=True)
class Entry:
    """A ruling, and what has become of it."""

    ref: str
    key: str  # what the ref derives from
    kind: Literal["move", "deadline", "hand", "upkeep", "undo", "retirement"]
    time: datetime  # when it was last judged
    title: str  # the move's words, or what happened
    who: str = ""
    post: str = ""  # where its notices go
    item: Item | None = None
    end: int = 0  # where the move ends in the item's words
    followers: int = 0
    signature: str = ""  # the action and its slots' values
    queue: str | None = None  # the post of the Event whose queue it is in
    ruling: Ruling = field(default_factory=lambda: Ruling("held"))
    stage: Stage = "held"
    retry: bool = True  # a hold that can end by itself
    approved: bool = False
    awaits_answer: bool = False  # the Emperor has just approved it, and is owed a notice whatever comes of that
    waived: bool = False
    forced: bool = False  # to be written whatever the cells hold
    remembered: bool = False  # its hidden changes have been made
    revision: int | None = None  # where its values were written
    by_hand: bool = False

    @property
    def label(self) -> str:
        """Who did what."""
        words = " ".join(self.title.replace('"', "'").split())[:200]
        return f'{self.who}, "{words}"' if self.kind in ("move", "hand") else self.title

    @property
    def verdict(self) -> Verdict:
        if self.stage in ("disputed", "saving"):
            return "held"
        return "rejected" if self.stage == "dismissed" and self.ruling.verdict == "held" else self.ruling.verdict


NoticeStage = Literal[
    "waiting",
    "seen",
    "unseen",  # sent, but never seen on the blog
    "dropped",  # never sent: a reminder that came too late, or one notice too many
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
