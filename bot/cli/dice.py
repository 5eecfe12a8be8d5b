"""`nomicbot dice verify` and `dice skip-beacon`."""

from pathlib import Path
from typing import Annotated

import typer

from bot.cli.app import ConfigFile, app
from bot.cli.emperor import give_command
from bot.cli.refereeing import DEFAULT_CONFIG
from bot.cli.terminal import say
from bot.errors import UsageError

dice = typer.Typer(help="Check the bot's dice, or let them go on without the beacon.", no_args_is_help=True)
app.add_typer(dice, name="dice")


@dice.command()
def verify(
    config: Annotated[Path | None, typer.Option("--config", help="The game's config. Default: config.toml.")] = None,
    api: Annotated[str | None, typer.Option(help="The wiki's api.php, in place of a config. Needs --page.")] = None,
    page: Annotated[str | None, typer.Option(help="The title of the dice log.")] = None,
    file: Annotated[Path | None, typer.Option(help="A copy of the log's wikitext, in place of the wiki.")] = None,
) -> None:
    """Work every roll in the public dice log out again. It needs no ledger or password."""
    from bot.service.dice import verify_log

    if sum(source is not None for source in (config, api, file)) > 1 or (file and page):
        raise UsageError("Say where the log is in just one way: --config, or --api with --page, or --file.")
    report = verify_log(config or DEFAULT_CONFIG, api, page, file)
    say(report.summary())
    raise typer.Exit(1 if report.problems else 0)


@dice.command()
def skip_beacon(config: ConfigFile = DEFAULT_CONFIG) -> None:
    """Roll for the moves that are waiting for the beacon without it. The dice log will say so."""
    give_command(config, "skip", "beacon")
