"""A wiki page on the timeline: the revision that the referee has reached, and those still ahead."""

from collections import deque

from bot.cycle.shelf import Shelf
from bot.errors import Trouble
from bot.ledger.ledger import Ledger
from bot.sites.protocols import Revision, Wiki

_MAX_IN_MEMORY = 10_000_000  # characters, in the revisions ahead


class Page:
    def __init__(self, title: str, ledger: Ledger, wiki: Wiki) -> None:
        self.title, self._ledger, self._wiki = title, ledger, wiki
        self.current = ledger.fact(f"page:{title}", Revision)
        self.ahead: deque[Revision] = deque()
        self.missing = False
        self._characters = 0  # added since nothing was ahead
        self._shelf: Shelf | None = None

    @property
    def text(self) -> str:
        return (self.current and self.current.text) or ""

    @property
    def head(self) -> Revision | None:
        """The newest revision known."""
        return self.ahead[-1] if self.ahead else self.current

    def reach(self, revision: Revision) -> None:
        self.current = revision.with_text(revision.text)  # off the shelf
        self._ledger.set_fact(f"page:{self.title}", Revision, self.current)

    def add(self, revision: Revision) -> None:
        """Put a newer revision ahead."""
        self._characters = len(revision.text or "") + (self._characters if self.ahead else 0)
        if self._characters > _MAX_IN_MEMORY:
            try:
                self._shelf = self._shelf or Shelf()
                revision = self._shelf.put(revision)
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
