"""Polling on a schedule until told to stop."""

from collections.abc import Callable
from datetime import UTC, datetime, timedelta
from threading import Event

from apscheduler.schedulers.background import BackgroundScheduler

from bot.errors import Trouble, UsageError, log
from bot.sites.protocols import LoginFailed

_LONGEST_PAUSE = timedelta(minutes=15)


class Poller:
    """Polls when called, but lets more and more turns go by while polls fail."""

    def __init__(self, poll: Callable[[], object], every: timedelta, stopping: Event) -> None:
        self._poll, self._stopping = poll, stopping
        self._most_skips = _LONGEST_PAUSE // every
        self._failures = self._skips = 0
        self._last_trouble = ""
        self.fatal: Exception | None = None  # what no later poll could put right

    def __call__(self) -> None:
        if self._skips:
            self._skips -= 1
            return
        try:
            self._poll()
        except Exception as error:
            if not isinstance(error, Trouble) or isinstance(error, UsageError | LoginFailed):
                self.fatal = error
                self._stopping.set()
            elif str(error) != self._last_trouble:
                log.error("%s", error)
            self._last_trouble = str(error)
            self._skips = min(2 ** min(self._failures, 20) // 2, self._most_skips)
            self._failures += 1
        else:
            if self._failures:
                log.info("The trouble is over, and the bot has caught up.")
            self._failures, self._last_trouble = 0, ""


def poll_until_stopped(poll: Callable[[], object], every: timedelta, stopping: Event) -> None:
    poller, scheduler = Poller(poll, every, stopping), BackgroundScheduler(timezone=UTC)
    # Deadlines come from the timeline, never from firings, so one late or lost makes no difference.
    scheduler.add_job(
        poller, "interval", seconds=every.total_seconds(), next_run_time=datetime.now(UTC), misfire_grace_time=None
    )
    scheduler.start()
    try:
        while not stopping.wait(1):  # with no timeout, Windows would never deliver Ctrl-C
            pass
    finally:
        scheduler.shutdown(wait=True)
    if poller.fatal:
        raise poller.fatal
