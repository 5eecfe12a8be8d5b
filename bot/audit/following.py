"""A live game's past, for the console. It is on the wiki, so it is read in the background and no page waits for it."""

import time
from collections.abc import Callable
from dataclasses import dataclass
from datetime import datetime, timedelta
from functools import partial
from itertools import chain, pairwise, takewhile
from threading import Lock, Thread
from typing import Generic, TypeVar

from bot.audit.charts import Chart, charts_until
from bot.audit.numbers import Numbers
from bot.errors import Trouble, log
from bot.game.view import GameView
from bot.sites.protocols import Revision, Wiki
from parsers.tracker import Tracker

T = TypeVar("T")
RECENT = timedelta(days=1)
_STEPS = 300  # across a chart. Of the edits within one, only the last is parsed.
_PATIENCE_SECONDS = 0.05
_RETRY_SECONDS = 60


class Fetched(Generic[T]):
    """The latest result of some slow work."""

    def __init__(self) -> None:
        self.value: T | None = None
        self.has_failed = False
        self._key: object = None
        self._retry_at = 0.0
        self._worker: Thread | None = None
        self._lock = Lock()

    @property
    def is_busy(self) -> bool:
        return self._worker is not None and self._worker.is_alive()

    def refresh(self, key: object, work: Callable[[], T]) -> None:
        """Do the work again unless its `key` is as it was. Only a quick result is waited for."""
        with self._lock:
            if key == self._key or self.is_busy or time.monotonic() < self._retry_at:
                return
            worker = self._worker = Thread(target=self._do, args=(key, work), daemon=True)
            worker.start()
        worker.join(_PATIENCE_SECONDS)

    def _do(self, key: object, work: Callable[[], T]) -> None:
        self.has_failed, self._retry_at = True, time.monotonic() + _RETRY_SECONDS
        try:
            self.value = work()
        except Trouble as trouble:
            log.warning("The console cannot read the tracker's history. %s", trouble)
        else:
            self.has_failed, self._retry_at, self._key = False, 0.0, key


@dataclass(frozen=True)
class _Source:
    """What a reading needs of a game, whose ledger is closed once its page is sent."""

    wiki: Wiki
    title: str
    since: datetime
    now: datetime
    reached: int  # a revision's id
    players: str
    parse: Callable[[str], Tracker]

    @classmethod
    def of(cls, view: GameView) -> "_Source":
        tracker = view.tracker
        parse = partial(Tracker, shapes=tracker.shapes, hints=tracker.current.hints)
        players, since = view.rulebook.rules.players_table or "", min(view.origin.since, view.now)
        return cls(view.services.wiki, tracker.page.title, since, view.now, tracker.head.id, players, parse)


class Past:
    """Of one dynasty."""

    def __init__(self) -> None:
        self._earlier: Fetched[tuple[datetime, Tracker]] = Fetched()
        self._charts: Fetched[list[Chart]] = Fetched()
        self._numbers = Numbers()
        self._last: tuple[int, Tracker] | None = None  # the revision that the numbers have reached

    def earlier(self, view: GameView) -> tuple[datetime, Tracker] | None:
        """The tracker about a day ago, and when exactly."""
        source = _Source.of(view)
        then = max((source.now - RECENT).replace(minute=0, second=0, microsecond=0), source.since)
        self._earlier.refresh(then, lambda: (then, source.parse(source.wiki.read(source.title, then).text or "")))
        return self._earlier.value

    def charts(self, view: GameView) -> Fetched[list[Chart]]:
        source = _Source.of(view)
        self._charts.refresh((source.reached, source.now.date()), partial(self._draw, source))
        return self._charts

    def _draw(self, source: _Source) -> list[Chart]:
        if self._last is None:
            first = source.wiki.read(source.title, source.since)
            self._note(source, first, source.since)
        assert self._last
        step = max((source.now - source.since) / _STEPS, timedelta(seconds=1))
        history = source.wiki.history(source.title, self._last[0])
        reached = takewhile(lambda revision: revision.id <= source.reached, history)
        for revision, following in pairwise(chain((each for each in reached if each.text is not None), [None])):
            assert revision
            if not following or (following.time - source.since) // step > (revision.time - source.since) // step:
                self._note(source, revision, revision.time)
        return list(charts_until(source.now, self._numbers.by_column()))

    def _note(self, source: _Source, revision: Revision, at: datetime) -> None:
        tracker = source.parse(revision.text or "")
        changed = self._last[1].changed(tracker) if self._last else ()
        self._numbers.read(tracker, source.players, at, revision.id, changed)
        self._last = revision.id, tracker
