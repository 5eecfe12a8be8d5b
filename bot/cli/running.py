"""`nomicbot run`."""

from typing import Annotated

import typer

from bot.cli.app import ConfigFile, app
from bot.cli.refereeing import DEFAULT_CONFIG, referee


@app.command()
def run(
    config: ConfigFile = DEFAULT_CONFIG,
    once: Annotated[bool, typer.Option("--once", help="Poll once and exit, as from cron.")] = False,
    dry_run: Annotated[
        bool, typer.Option("--dry-run", help="Print what one poll would do, and change nothing.")
    ] = False,
) -> None:
    """Referee the game: read the blog, rule on moves, keep the tracker and reply."""
    referee(config, once=once, dry_run=dry_run)
