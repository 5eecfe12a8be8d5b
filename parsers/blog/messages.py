"""Posts and comments as values, whichever blog they came from. Times are in UTC."""

from dataclasses import dataclass
from datetime import datetime
from typing import Literal

Status = Literal["open", "enacted", "failed", "vetoed", "illegal"]

PROPOSAL = "proposal"
CALL_FOR_JUDGMENT = "call for judgment"
DECLARATION = "declaration of victory"
ASCENSION = "ascension address"
VOTABLE = (PROPOSAL, CALL_FOR_JUDGMENT, DECLARATION)
MAX_THREAD = 8_000_000  # characters of HTML; past that, a thread counts as cut short


@dataclass(frozen=True, slots=True)
class Author:
    id: str | None  # None for a guest
    name: str
    is_bot: bool = False  # the bot's own account, which a name alone does not prove


@dataclass(frozen=True, slots=True)
class Post:
    id: str
    title: str  # with its category prefix, such as "Proposal: "
    author: Author
    time: datetime  # never after its first comment
    html: str
    url: str = ""
    status: Status | None = None  # of a votable matter
    resolved: datetime | None = None  # when that status was set, if the blog tells

    @property
    def category(self) -> str:
        """The title's prefix in lower case, or nothing."""
        prefix, colon, _ = self.title.partition(":")
        return " ".join(prefix.lower().replace("judgement", "judgment").split()) if colon else ""


@dataclass(frozen=True, slots=True)
class Comment:
    author: Author
    time: datetime
    html: str
    url: str = ""
    id: int | None = None  # the site's own, which rises with each comment to arrive
