"""Polling on a schedule until told to stop."""

from collections.abc import Callable
from datetime import UTC, datetime, timedelta
from threading import Event

from apscheduler.schedulers.background import BackgroundScheduler

from bot.config.model import BotConfig
from bot.errors import Trouble, UsageError, log
from bot.sites.protocols import LoginFailed

_LONGEST_PAUSE = timedelta(minutes=15)
_LIVELY_PAUSE = timedelta(seconds=12)


class Poller:
    """Polls when called, but lets turns go by while nobody is playing, and more and more while polls fail."""

    def __init__(self, poll: Callable[[], object], every: timedelta, stopping: Event, quiet_turns: int = 1) -> None:
        """Unless `poll` returns something true, to say that play is lively, the next is `quiet_turns` later."""
        self._poll, self._stopping, self._quiet_turns = poll, stopping, quiet_turns
        self.every = every
        self._most_skips = _LONGEST_PAUSE // every
        self._failures = self._skips = 0
        self._last_trouble = ""
        self.is_awaited: Callable[[], bool] = lambda: False  # then a quiet turn is not let go by
        self.fatal: Exception | None = None  # what no later poll could put right

    def __call__(self) -> None:
        try:
            if self._skips and (self._failures or not self.is_awaited()):
                self._skips -= 1
                return
            is_lively = self._poll()
        except Exception as error:
            if not isinstance(error, Trouble) or isinstance(error, UsageError | LoginFailed):
                self.fatal = error
                self._stopping.set()
            elif str(error) != self._last_trouble:
                log.error("%s", error)
            self._last_trouble = str(error)
            quiet_pauses = 1 + 2 ** min(self._failures, 20) // 2
            self._skips = min(quiet_pauses * self._quiet_turns - 1, self._most_skips)
            self._failures += 1
        else:
            if self._failures:
                log.info("The trouble is over, and the bot has caught up.")
            self._failures, self._last_trouble = 0, ""
            self._skips = 0 if is_lively else self._quiet_turns - 1


def poller_for(config: BotConfig, poll: Callable[[], bool], stopping: Event) -> Poller:
    every = config.every or _LIVELY_PAUSE
    return Poller(poll, every, stopping, quiet_turns=config.usual_pause // every)


def poll_until_stopped(
    config: BotConfig, poll: Callable[[], bool], stopping: Event, is_awaited: Callable[[], bool]
) -> None:
    poller, scheduler = poller_for(config, poll, stopping), BackgroundScheduler(timezone=UTC)
    poller.is_awaited = is_awaited
    # Deadlines come from the timeline, never from firings, so one late or lost makes no difference.
    scheduler.add_job(
        poller,
        "interval",
        seconds=poller.every.total_seconds(),
        next_run_time=datetime.now(UTC),
        misfire_grace_time=None,
    )
    scheduler.start()
    try:
        while not stopping.wait(1):  # with no timeout, Windows would never deliver Ctrl-C
            pass
    finally:
        scheduler.shutdown(wait=True)
    if poller.fatal:
        raise poller.fatal
