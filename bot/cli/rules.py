"""`nomicbot rules`, and its commands `show`, `accept`, `try` and `new`."""

from pathlib import Path
from typing import Annotated

import typer

from bot.cli.app import ConfigFile, app
from bot.cli.emperor import give_command
from bot.cli.refereeing import DEFAULT_CONFIG
from bot.cli.terminal import say

rules = typer.Typer()
app.add_typer(rules, name="rules")

LaterConfig = Annotated[Path | None, typer.Option("--config", help="The game's config file.", show_default=False)]


@rules.callback(invoke_without_command=True)
def list_all(context: typer.Context, config: ConfigFile = DEFAULT_CONFIG) -> None:
    """List the actions and their state, with any changes that await acceptance. Or work on one rule."""
    context.obj = config
    if context.invoked_subcommand is None:
        from bot.service import questions

        say(*questions.rules(config))


@rules.command()
def show(
    context: typer.Context,
    name: Annotated[list[str] | None, typer.Argument(help="A house rule or a term, or a part of its name.")] = None,
    config: LaterConfig = None,
) -> None:
    """Say the house rules back in explicit English, as the bot has understood them."""
    from bot.service import questions

    say(*questions.rules_shown(config or context.obj, " ".join(name or ())))


@rules.command()
def accept(
    context: typer.Context,
    name: Annotated[list[str], typer.Argument(help='A Ruleset section, a house rule, or "House Rules" for all those.')],
    config: LaterConfig = None,
) -> None:
    """Trust a Ruleset section or a house rule as it now reads."""
    give_command(config or context.obj, "accept", " ".join(name))


@rules.command("try")
def try_phrase(
    context: typer.Context,
    player: Annotated[str, typer.Argument(help="Who would make the move.")],
    phrase: Annotated[list[str], typer.Argument(help='The move, such as "I forage".')],
    config: LaterConfig = None,
) -> None:
    """Show the ruling that a move would get now, with dummy dice. Nothing is changed."""
    from bot.service import questions

    say(*questions.trial(config or context.obj, player, " ".join(phrase)))


@rules.command()
def new(
    name: Annotated[str, typer.Argument(help="The pack's name, such as orchard.")],
    config: Annotated[Path | None, typer.Option("--config", hidden=True)] = None,
) -> None:
    """Write a Python pack to start from, with a tracker and a case file."""
    from bot.setup.starter import write_starter

    pack, tracker, case = write_starter(name)
    print(f"Wrote {pack}, {tracker} and {case}.\nTest it: nomicbot replay {case}")
    print(f'Use it: add "{pack}" to `packs` in the config.')
