"""A live game's past, for the console. It is on the wiki, so it is read in the background and no page waits for it."""

from collections.abc import Callable
from dataclasses import dataclass
from datetime import datetime, timedelta
from functools import partial
from itertools import chain, pairwise, takewhile

from bot.audit.charts import Chart, charts_until
from bot.audit.numbers import Numbers
from bot.game.view import GameView
from bot.service.console.background import Background
from bot.sites.protocols import Revision, Wiki
from parsers.tracker import Tracker

RECENT = timedelta(days=1)
_STEPS = 300  # across a chart. Of the edits within one, only the last is parsed.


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
        self._earlier: Background[tuple[datetime, Tracker]] = Background()
        self._charts: Background[list[Chart]] = Background()
        self._numbers = Numbers()
        self._last: tuple[int, Tracker] | None = None  # the revision that the numbers have reached

    def earlier(self, view: GameView) -> tuple[datetime, Tracker] | None:
        """The tracker about a day ago, and when exactly."""
        source = _Source.of(view)
        then = max((source.now - RECENT).replace(minute=0, second=0, microsecond=0), source.since)
        self._earlier.refresh(then, lambda: (then, source.parse(source.wiki.read(source.title, then).text or "")))
        return self._earlier.value

    def charts(self, view: GameView) -> tuple[Background[list[Chart]], bool]:
        """And whether they are up to date."""
        source = _Source.of(view)
        return self._charts, self._charts.refresh((source.reached, source.now.date()), partial(self._draw, source))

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
