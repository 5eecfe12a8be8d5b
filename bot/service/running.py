"""Refereeing a game: once, on a schedule, or as a dry run."""

import signal
from collections.abc import Callable
from contextlib import AbstractContextManager
from datetime import timedelta
from pathlib import Path
from threading import Event

from bot.engine.dice import low_dice
from bot.engine.state import when
from bot.errors import log
from bot.game.services import Progress
from bot.game.view import GameView
from bot.service.poll import run_poll
from bot.service.startup import open_services, sole_runner, turn

_LIVELY = timedelta(minutes=5)


def run(config: Path, progress_of_poll: Callable[[], AbstractContextManager[Progress]], *, once: bool) -> None:
    with open_services(config) as services, sole_runner(services):
        stopping = _stop_on_signals()
        services.is_stopping = stopping.is_set

        def take_turn() -> bool:
            with turn(services), progress_of_poll() as services.progress:
                return is_lively(run_poll(services))

        if once:
            take_turn()
            return
        from bot.service.schedule import poll_until_stopped  # noqa: PLC0415 - cron needs no scheduler

        game, every = services.config.game, services.config.bot.usual_pause
        log.info('Watching "%s" in %s mode, every %d s. Ctrl-C stops.', game.tracker, game.mode, every.total_seconds())
        poll_until_stopped(services.config.bot, take_turn, stopping)
        log.info("Stopped.")


def is_lively(view: GameView) -> bool:
    """Whether someone has just made a move, so that another may soon follow."""
    recent = view.ledger.recent_entries(5)
    return any(entry.kind == "move" and entry.item and view.now - entry.item.time < _LIVELY for entry in recent)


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
