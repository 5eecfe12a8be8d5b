"""Refereeing a game: once, on a schedule, or as a dry run."""

import signal
from collections.abc import Callable
from contextlib import AbstractContextManager, ExitStack
from datetime import timedelta
from pathlib import Path
from threading import Event
from typing import TYPE_CHECKING

from bot.config.dynasties import GameFiles
from bot.engine.dice import low_dice
from bot.engine.state import when
from bot.errors import log
from bot.game.handover import handover_of
from bot.game.orders import HANDED_OVER, HANDING_OVER, MODE, ChosenMode, with_chosen_mode
from bot.game.services import Progress, Services
from bot.game.view import GameView
from bot.inbox.private_orders import untaken_orders
from bot.polling.poll import Poll
from bot.polling.stop import Stopped, check_stop_page
from bot.service.poll import run_poll
from bot.service.startup import open_services, sole_runner, turn

if TYPE_CHECKING:
    from bot.service.dynasties import Check

_LIVELY = timedelta(minutes=5)
ProgressOfPoll = Callable[[], AbstractContextManager[Progress]]
Beside = Callable[[Path], AbstractContextManager[object]]


def run(config: Path, progress_of_poll: ProgressOfPoll, check: "Check", beside: Beside, *, once: bool) -> None:
    """`check` examines a next dynasty. `beside` serves the console, for as long as its context lasts."""
    with ExitStack() as opened, ExitStack() as stack:
        runner = _Runner(config, progress_of_poll, check, opened)
        stack.enter_context(sole_runner(runner.services))
        runner.forget_overruled_choices()
        if once:
            runner.take_turn()
            return
        from bot.service.schedule import poll_until_stopped  # noqa: PLC0415 - cron needs no scheduler

        settings = with_chosen_mode(runner.services.config, runner.services.ledger)
        if settings.console:
            stack.enter_context(beside(config))
        game, every = settings.game, settings.bot.usual_pause
        log.info('Watching "%s" in %s mode, every %d s. Ctrl-C stops.', game.tracker, game.mode, every.total_seconds())
        poll_until_stopped(settings.bot, runner.take_turn, runner.stopping, runner.is_awaited)
        log.info("Stopped.")


class _Runner:
    """Polls whichever ledger is the present dynasty's."""

    def __init__(self, config: Path, progress_of_poll: ProgressOfPoll, check: "Check", opened: ExitStack) -> None:
        """`opened` holds the ledger that is in use."""
        self._config, self._progress_of_poll, self._check = config, progress_of_poll, check
        self._opened = opened
        self.stopping = _stop_on_signals()
        self.services = self._open()

    def _open(self) -> Services:
        self._opened.close()
        services = self._opened.enter_context(open_services(self._config))
        services.is_stopping = self.stopping.is_set
        return services

    def forget_overruled_choices(self) -> None:
        """So that a choice does not come back when the config's key is edited back."""
        GameFiles(self._config).forget_overruled()
        ledger = self.services.ledger
        if (chosen := ledger.get(MODE)) and chosen.replaced not in ("", self.services.config.game.mode):
            with turn(self.services):
                ledger.put(MODE, ChosenMode())
                ledger.commit()

    def take_turn(self) -> bool:
        """Poll, and return whether play is lively."""
        with turn(self.services), self._progress_of_poll() as self.services.progress:
            poll = run_poll(self.services)
            if not self._changes_dynasty(poll):
                return is_lively(poll)
        self.services = self._open()
        return self.take_turn()

    def _changes_dynasty(self, poll: Poll) -> bool:
        if handover_of(poll).step not in ("checking", "undone") or self.stopping.is_set():
            return False
        from bot.service.dynasties import see_to_handover  # noqa: PLC0415 - once a dynasty

        try:
            check_stop_page(self.services)
            return see_to_handover(self._config, poll, self._check)
        except Stopped:
            return False

    def is_awaited(self) -> bool:
        """Whether someone at the console is waiting for the next poll."""
        ledger = self.services.ledger
        handovers = filter(None, [ledger.get(HANDING_OVER), ledger.get(HANDED_OVER)])
        has_orders = untaken_orders(ledger) or any(item.kind == "order" for item in ledger.pending_items(""))
        return bool(has_orders) or any(each.step in ("checking", "undone") for each in handovers)


def is_lively(view: GameView) -> bool:
    """Whether someone has just made a move, so that another may soon follow."""
    return any(view.now - time < _LIVELY for time in view.ledger.recent_move_times(5))


def dry_run(config: Path, say: Callable[[str], None]) -> None:
    """Say what one poll would do."""
    with open_services(config, "copy") as services:
        services.is_stopping = _stop_on_signals().is_set
        services.fixed_dice, services.preview = low_dice, lambda text: say(f"\n{text}")
        say("Dry run: nothing is saved, sent or remembered, and the dice are dummies that show their lowest face.")
        poll = run_poll(services)
        say(f"\nThat is all from {when(poll.origin.since)}, when the bot's game begins, to {when(poll.now)}.")
        if poll.origin.since >= poll.now and not services.config.game.since:
            say("The bot ignores what was posted before its first run. To try it on that, set `since` in [game].")


def _stop_on_signals() -> Event:
    """An event that SIGTERM and Ctrl-C set. The step in hand is finished first; a second Ctrl-C does not wait."""
    stopping = Event()

    def stop(number: int, frame: object) -> None:
        signal.signal(signal.SIGINT, signal.SIG_DFL)
        stopping.set()

    for number in (signal.SIGINT, signal.SIGTERM):
        signal.signal(number, stop)
    return stopping
