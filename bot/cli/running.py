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
    from bot.service import running

    start_logging()
    if dry_run:
        running.dry_run(config, say)
    else:
        running.run(config, progress_bars, once=once)
