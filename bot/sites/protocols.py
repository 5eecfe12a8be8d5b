"""What the bot needs from a blog and from a wiki.

A *horizon* is the time up to which a read is complete: the site's own clock when the read began,
less a margin for writes still in flight.
"""

from collections.abc import Collection, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from datetime import datetime
from typing import Protocol

from bot.errors import Trouble
from parsers.blog.messages import Author, Comment, Post

TRY_LATER = "the next run will try again"  # the fix for a failure that passes by itself


class SiteError(Trouble):
    """A read failed, or a write certainly did not happen. The text names the site, the cause and a fix."""


class LoginFailed(SiteError):
    """The password is missing, wrong or may not be sent, and will be until the bot is started again."""


class Missing(SiteError):
    """There is no such page or post, or the page is now a redirect."""


class Conflict(SiteError):
    """The page changed after the revision that a save was computed from."""


class UnknownOutcome(SiteError):
    """A write may or may not have happened: look before trying again."""


class SaveRefused(SiteError):
    """The wiki will not take this text, as by a spam filter or for its size, though it may take others."""


class TooBig(SaveRefused):
    """The wiki will not take a page of that size."""


class Refused(SiteError):
    """The blog will not take this comment on this post, though it may take others."""


class TextRefused(Refused):
    """The blog or its firewall will not take these words, though it may take others."""


class Moderated(SiteError):
    """The blog took the comment, and hides it until someone approves it."""


@dataclass(frozen=True, slots=True)
class Survey:
    horizon: datetime
    # Every post since the time asked for that is not watched, and any others that came at no extra cost.
    posts: Sequence[Post]
    # By post id, a number that rises with each new comment. It covers `posts`, and whichever
    # watched posts the blog can vouch for at no extra cost.
    activity: Mapping[str, int]
    roster: Sequence[Author] | None = None  # if it came at no extra cost
    # By post id, when it was last published or changed, for those since the time asked for. Not every blog tells.
    edited: Mapping[str, datetime] = field(default_factory=dict)


@dataclass(frozen=True, slots=True)
class Thread:
    horizon: datetime
    post: Post
    comments: Sequence[Comment]  # oldest first
    activity: int  # as in a Survey
    complete: bool = True  # False if the blog has more comments than it shows
    version: str = ""  # for `Blog.reread`, if the blog can tell that a thread is unchanged


@dataclass(frozen=True, slots=True)
class Unchanged:
    horizon: datetime


class Memory(Protocol):
    """What an adapter has learnt and would rather not learn again. A poll gives it one that is kept in the ledger."""

    def get(self, key: str, /) -> str | None: ...

    def __setitem__(self, key: str, value: str, /) -> None: ...


class Blog(Protocol):
    memory: Memory

    def survey(self, since: datetime, watched: Mapping[str, int]) -> Survey:
        """What is new, read cheaply. `watched` gives the activity last seen on each watched post."""

    def thread(self, post: str) -> Thread: ...

    def reread(self, post: str, version: str) -> Thread | Unchanged:
        """As `thread`, but it may save the work if the thread is still at that version."""

    def roster(self) -> Sequence[Author] | None:
        """The active players, or None if the blog does not list them."""

    def members(self, name: str) -> Sequence[Author]:
        """Where there is no roster: the accounts whose names are like that one, if the blog will tell."""

    def comment(self, post: str, text: str) -> bool:
        """Send plain text once, logging in if need be.

        Return True if the answer proves that it is public. Otherwise only reading the thread does.
        """

    def log_in(self) -> None: ...


@dataclass(frozen=True, slots=True)
class Revision:
    id: int
    parent: int  # 0 for a page's first
    time: datetime
    user: str  # empty if hidden
    summary: str
    text: str | None  # None if hidden

    def with_text(self, text: str | None) -> "Revision":
        return Revision(self.id, self.parent, self.time, self.user, self.summary, text)


@dataclass(frozen=True, slots=True)
class Latest:
    horizon: datetime
    # The newest revision's id by title as asked, without missing pages.
    ids: Mapping[str, int]


class Wiki(Protocol):
    @property
    def user(self) -> str:
        """The bot's name as page histories show it."""

    def latest(self, titles: Collection[str]) -> Latest:
        """One cheap request, without logging in where the wiki allows that."""

    def read(self, title: str, at: datetime | None = None) -> Revision:
        """The newest revision; or the newest with text as of `at`, else the oldest with text."""

    def history(self, title: str, after: int) -> Iterator[Revision]:
        """Revisions with an id above `after`, oldest first."""

    def save(self, title: str, text: str, base: Revision | None, summary: str) -> Revision:
        """Send one edit on top of `base`, or create the page if that is None, logging in if need be.

        The result's `parent` is as the wiki recorded it. A save that changes nothing returns `base`.
        """

    def redirect(self, title: str) -> Revision | None:
        """The page's newest revision if it is a redirect, which `read` takes for missing."""

    def log_in(self) -> None: ...

    def page_url(self, title: str) -> str: ...

    def diff_url(self, revision: int) -> str: ...
