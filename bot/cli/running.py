"""`nomicbot run`."""

from typing import Annotated

import typer

from bot.cli.app import DEFAULT_CONFIG, ConfigFile, app, progress_bars, say, start_logging


@app.command()
def run(
    config: ConfigFile = DEFAULT_CONFIG,
    once: Annotated[bool, typer.Option("--once", help="Poll once and exit, as from cron.")] = False,
    dry_run: Annotated[
        bool, typer.Option("--dry-run", help="Print what one poll would do, and change nothing.")
    ] = False,
) -> None:
    """Referee the game: read the blog, rule on moves, keep the tracker and reply."""
    from bot.cycle.context import log
    from bot.cycle.poll import poll
    from bot.engine.dice import low_dice
    from bot.engine.state import when
    from bot.schedule import poll_until_stopped, stop_on_signals
    from bot.startup import open_referee, sole_runner, turn

    start_logging()
    with open_referee(config, copy=dry_run) as referee:
        stopping = stop_on_signals()
        referee.is_stopping = stopping.is_set
        if dry_run:
            print(
                "Dry run: nothing is saved, sent or remembered, and the dice are dummies that show their lowest face."
            )
            referee.fixed_dice, referee.preview = low_dice, lambda text: say("", text)
            cycle = poll(referee)
            print(f"\nThat is all from {when(cycle.origin.since)}, when the bot's game begins, to {when(cycle.now)}.")
            if cycle.origin.since >= cycle.now and not referee.config.game.since:
                print("The bot ignores what was posted before its first run. To try it on that, set `since` in [game].")
            return

        def take_turn() -> None:
            with turn(referee), progress_bars() as referee.progress:
                poll(referee)

        with sole_runner(referee):
            if once:
                take_turn()
                return
            game, every = referee.config.game, referee.config.bot.every
            log.info(
                'Watching "%s" in %s mode, every %d s. Ctrl-C stops.', game.tracker, game.mode, every.total_seconds()
            )
            poll_until_stopped(take_turn, every, stopping)
            log.info("Stopped.")
