"""A wiki page on the timeline: the revision that the referee has reached, and those still ahead."""

from collections import deque

from bot.ledger.ledger import Ledger
from bot.sites.protocols import Revision, Wiki


class Page:
    def __init__(self, title: str, ledger: Ledger, wiki: Wiki) -> None:
        self.title, self._ledger, self._wiki = title, ledger, wiki
        self.current = ledger.fact(f"page:{title}", Revision)
        self.ahead: deque[Revision] = deque()
        self.missing = False

    @property
    def text(self) -> str:
        return (self.current and self.current.text) or ""

    @property
    def head(self) -> Revision | None:
        """The newest revision known."""
        return self.ahead[-1] if self.ahead else self.current

    def reach(self, revision: Revision) -> None:
        self.current = revision
        self._ledger.set_fact(f"page:{self.title}", Revision, revision)

    def fetch(self) -> bool:
        """Read any newer revisions, and say whether there were some."""
        history = self._wiki.history(self.title, self.head.id if self.head else 0)
        newer = [revision for revision in history if revision.text is not None]
        self.ahead.extend(newer)
        return bool(newer)
