"""The Emperor's desk: `status`, `explain`, `undo`, `approve`, `dismiss` and `tally`."""

from pathlib import Path
from typing import Annotated

import typer

from bot.cli.app import AsJson, ConfigFile, app
from bot.cli.refereeing import DEFAULT_CONFIG
from bot.cli.terminal import progress_bars, say

Ref = Annotated[str, typer.Argument(help="A ruling's reference, such as K7F2QD.")]


@app.command()
def status(config: ConfigFile = DEFAULT_CONFIG, as_json: AsJson = False) -> None:
    """Show the state of play as of the bot's last poll, and what needs the Emperor."""
    from bot.service import questions

    say(questions.status(config, as_json=as_json))


@app.command()
def explain(
    ref: Ref,
    config: ConfigFile = DEFAULT_CONFIG,
    secrets: Annotated[bool, typer.Option("--secrets", help="Show secret values and rolls too.")] = False,
) -> None:
    """Show a ruling's working: the message, what it saw, each check, the rolls and the changes."""
    from bot.service import questions

    say(*questions.explanation(config, ref, with_secrets=secrets))


@app.command()
def undo(ref: Ref, config: ConfigFile = DEFAULT_CONFIG) -> None:
    """Take back an accepted ruling. Later rulings stand."""
    give_command(config, "undo", ref)


@app.command()
def approve(ref: Ref, config: ConfigFile = DEFAULT_CONFIG) -> None:
    """Release a held move, or uphold a rejected one."""
    give_command(config, "approve", ref)


@app.command()
def dismiss(ref: Ref, config: ConfigFile = DEFAULT_CONFIG) -> None:
    """Drop a held move, and leave the tracker as it is."""
    give_command(config, "dismiss", ref)


@app.command()
def tally(config: ConfigFile = DEFAULT_CONFIG, as_json: AsJson = False) -> None:
    """Count the votes on each open proposal, Call for Judgment and Declaration of Victory."""
    from bot.service import questions

    with progress_bars() as progress:
        counts = questions.tallies(config, progress, as_json=as_json)
    say(counts)


def give_command(config: Path, verb: str, argument: str) -> None:
    from bot.service.orders import give_order

    with progress_bars() as progress:
        give_order(config, verb, argument, say, progress)
