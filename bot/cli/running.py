"""`nomicbot run`."""

from contextlib import AbstractContextManager
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

import typer

from bot.cli.app import DEFAULT_CONFIG, ConfigFile, app, progress_bars, say, start_logging

if TYPE_CHECKING:
    from bot.service.dynasties import NextDynasty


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
        running.run(config, progress_bars, _check_next_dynasty, _console, once=once)


def _check_next_dynasty(*arguments: Any) -> "NextDynasty":
    from bot.setup.next_dynasty import check_next_dynasty

    return check_next_dynasty(*arguments)


def _console(config: Path) -> AbstractContextManager[object]:
    from bot.web.console.server import serving

    return serving(config, start_logging)
