"""The wiki pages that a game depends on."""

from collections import deque
from datetime import datetime
from functools import lru_cache

from bot.errors import Trouble
from bot.game.revision_spool import RevisionSpool
from bot.ledger.facts import Fact, WorkingFacts
from bot.sites.protocols import Missing, Revision, Wiki
from parsers.tracker import Unreadable

_MAX_IN_MEMORY = 10_000_000  # characters, in the revisions ahead


@lru_cache(maxsize=64)
def reached_revision(title: str) -> Fact[Revision]:
    return Fact(f"page:{title}", Revision)


class FollowedPage:
    """A page on the timeline: the revision that the timeline has reached, and those still ahead."""

    def __init__(self, title: str, facts: WorkingFacts, wiki: Wiki) -> None:
        self.title, self._facts, self._wiki = title, facts, wiki
        self._reached = reached_revision(title)
        self.current = facts.get(self._reached)
        self.ahead: deque[Revision] = deque()
        self.missing = False
        self._characters = 0  # added since nothing was ahead
        self._spool: RevisionSpool | None = None

    @property
    def text(self) -> str:
        return (self.current and self.current.text) or ""

    @property
    def head(self) -> Revision | None:
        """The newest revision known."""
        return self.ahead[-1] if self.ahead else self.current

    def reach(self, revision: Revision) -> None:
        self.current = revision.with_text(revision.text)  # in memory again
        self._facts.put(self._reached, self.current)

    def add(self, revision: Revision) -> None:
        """Put a newer revision ahead."""
        self._characters = len(revision.text or "") + (self._characters if self.ahead else 0)
        if self._characters > _MAX_IN_MEMORY:
            try:
                self._spool = self._spool or RevisionSpool()
                revision = self._spool.put(revision)
            except OSError as error:
                cause = f'The history of "{self.title}" cannot be kept in a temporary file: {error.strerror}.'
                raise Trouble(f"{cause} See that the disk has room; the next run carries on.") from None
        self.ahead.append(revision)

    def fetch(self) -> bool:
        """Read any newer revisions, and say whether there were some."""
        known = len(self.ahead)
        for revision in self._wiki.history(self.title, self.head.id if self.head else 0):
            if revision.text is not None:
                self.add(revision)
        return len(self.ahead) > known


class OtherPages:
    """The pages that rules ask for by title, whose edits are not on the timeline."""

    def __init__(self, facts: WorkingFacts, wiki: Wiki | None) -> None:
        """With no `wiki`, there is only what the ledger has."""
        self._facts, self._wiki = facts, wiki
        self._read: dict[tuple[str, datetime | None], Revision] = {}

    def text(self, title: str, at: datetime | None, now: datetime) -> str:
        """A page as of `at`, or else as of `now`, which after downtime may not be its newest revision."""
        if at is None or at >= now:
            newest = self._revision(title, None)
            return (newest if newest.time <= now else self._revision(title, now)).text or ""
        kept = Fact(f"page:{title}@{at.isoformat()}", str)  # the past does not change
        if (text := self._facts.get(kept)) is None:
            self._facts.put(kept, text := self._revision(title, at).text or "")
        return text

    def _revision(self, title: str, at: datetime | None) -> Revision:
        if self._wiki is None:
            raise Unreadable(f'The bot has no copy of the page "{title}".')
        if (title, at) not in self._read:
            # One earlier revision is enough to keep, since the timeline never goes back.
            self._read = {key: each for key, each in self._read.items() if key[0] != title or key[1] is None}
            try:
                self._read[title, at] = self._wiki.read(title, at)
            except Missing:
                raise Unreadable(f'The wiki has no page "{title}".') from None
        return self._read[title, at]
