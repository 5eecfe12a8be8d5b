"""Reading the revisions that an audit needs."""

from datetime import datetime, timedelta
from functools import cached_property

from bot.errors import Trouble
from bot.game.revision_spool import RevisionSpool
from bot.game.services import Progress
from bot.sites.protocols import Revision, Wiki

LEAD_IN = timedelta(days=7)  # before --since: its moves count against daily and weekly limits


class HistoryReader:
    """The texts wait in a temporary file, since a dynasty's may not fit in memory."""

    def __init__(self, wiki: Wiki, since: datetime | None, until: datetime | None, progress: Progress) -> None:
        self._wiki, self._until, self._progress = wiki, until, progress
        self._start = since and since - LEAD_IN

    @cached_property
    def _spool(self) -> RevisionSpool:
        return RevisionSpool()

    def read(self, title: str, newest: int, start: datetime | None = None) -> list[Revision]:
        """The page as it stood at the start, and each later revision. `newest` is the id of its last."""
        start = start or self._start
        first = self._wiki.read(title, start) if start else None
        revisions = [first] if first else []
        for revision in self._wiki.history(title, first.id if first else 0):
            if revisions and self._until and revision.time > self._until:
                break
            revisions.append(revision if revision.text is None else self._kept(revision))
            self._progress(f"Reading {title}", revision.id - revisions[0].id, newest - revisions[0].id)
        self._progress(f"Reading {title}", newest - revisions[0].id, newest - revisions[0].id)
        return revisions

    def _kept(self, revision: Revision) -> Revision:
        try:
            return self._spool.put(revision)
        except OSError as error:
            raise Trouble(f"The history cannot be kept in a temporary file: {error.strerror}.") from None
