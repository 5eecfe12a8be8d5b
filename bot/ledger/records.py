"""What has been read of the blog. These types are stored, so a new field needs a default."""

from dataclasses import dataclass, field
from datetime import datetime
from typing import Literal

from parsers.blog.messages import Author, Post


@dataclass(frozen=True, slots=True)
class ThreadRecord:
    post: Post
    activity: int
    read_to: datetime  # the horizon of the last good read
    complete: bool = True
    gone: bool = False  # deleted or unpublished, though it may come back
    stale_since: datetime | None = None  # since when the thread has shown fewer comments than it should
    version: str = ""  # as in a Thread


ItemKind = Literal["post", "comment", "edited", "enacted", "resolved", "joined", "left", "private", "order"]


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
    repeats: int = 0  # how often the move at `offset` has been played, if it is one such as "I crawl twice"
    was: str = ""  # "edited": the text that was ruled on
    values: dict[str, str] = field(default_factory=dict)  # "private": by column; else the "status" or "player"
    not_before: datetime | None = None  # the earliest that it can really have been written, whatever its date says
    written: datetime | None = None  # if it was seen late, and so counts from then

    @property
    def move_key(self) -> str:
        """The identity of its next move or command."""
        return f"{self.key}#{self.index}"
