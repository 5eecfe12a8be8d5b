"""What start-up, `init` and `doctor` ask of each kind of blog."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import TYPE_CHECKING, Protocol, TypeVar

from bot.sites.protocols import Blog, Survey
from parsers.blog.messages import Comment

if TYPE_CHECKING:
    from requests import Response  # a replay has no use for it

Adapter = TypeVar("Adapter", bound=Blog)


@dataclass(frozen=True)
class BlogSettings:
    url: str
    user: str = ""
    password: str | None = field(default=None, repr=False)
    selectors: Mapping[str, str] = field(default_factory=dict)
    allow_http: bool = False
    timeout: float = 30.0  # seconds, like the margin
    margin: float = 10.0
    contact: str = ""

    def make(self, adapter: Callable[..., Adapter], **own_options: object) -> Adapter:
        """An adapter, with the settings that every kind takes."""
        options = {"allow_http": self.allow_http, "timeout": self.timeout, "margin": self.margin}
        return adapter(self.url, self.user, self.password, contact=self.contact, **options, **own_options)


class Findings(Protocol):
    """Where the doctor's checks go."""

    def ok(self, text: str) -> None: ...

    def warn(self, text: str, fix: str = "") -> None: ...

    def fail(self, text: str, fix: str = "") -> None: ...


class BlogKind(ABC):
    """One blog, with what is particular to setting up its kind."""

    adapter: Blog
    # What to tell the operator to do when:
    fix_no_comments: str  # no recent post has a comment
    fix_unread_comments: str  # posts count their comments, but none is found
    fix_cut_thread: str  # a thread shows only some of its comments
    fix_closed_post: str  # the bot cannot comment

    def __init__(self, settings: BlogSettings) -> None:
        self.settings = settings

    @classmethod
    @abstractmethod
    def root_of(cls, page: "Response") -> str | None:
        """The blog's own address, if this is a page of one of this kind."""

    @abstractmethod
    def describe(self) -> str:
        """A sentence for `init` on what has been found."""

    @abstractmethod
    def takes_comments(self, post: str) -> bool:
        """Whether the bot, once logged in, may comment there."""

    @abstractmethod
    def check_reading(self, out: Findings, survey: Survey, comments: Sequence[Comment]) -> None:
        """Check what was read: a survey, and the comments on a few of its posts."""

    def check_account(self, out: Findings) -> None:  # noqa: B027 - most kinds have nothing to add
        """Check the account that the bot has logged in to."""

    def id_of(self, name: str) -> str | None:
        """A post's id, if the blog has a post that goes by this other name."""
        return None
