"""`nomicbot private`."""

from pathlib import Path
from typing import Annotated

import typer

from bot.cli.app import DEFAULT_CONFIG, ConfigFile, app, say
from bot.errors import UsageError


# A value such as "-2 Wood" is refused for what it is, not as an unknown option.
@app.command(context_settings={"ignore_unknown_options": True})
def private(
    player: Annotated[str | None, typer.Argument(help="Whose values. Default: list everyone's.")] = None,
    words: Annotated[
        list[str] | None, typer.Argument(metavar="[NAME] [VALUE]", help='What to set, such as: Bribe "2 Wood"')
    ] = None,
    clear: Annotated[bool, typer.Option("--clear", help="Clear that value, or all of the player's.")] = False,
    config: ConfigFile = DEFAULT_CONFIG,
) -> None:
    """List, set or clear what players have told the Emperor in private, such as a Bribe."""
    if option := next((word for word in [player or "", *(words or [])] if word.startswith("--")), None):
        raise UsageError(f"`private` has no option {option}. Its options are --clear and --config.")
    name, value = _name_and_value(words or [])
    if clear and (player is None or value is not None):
        raise UsageError("--clear takes a player and no value, as in `nomicbot private Ana Bribe --clear`.")
    if player is not None and (clear or value is not None):
        _change(config, player, name, value or "")
    _show(config, player, name)


def _name_and_value(words: list[str]) -> tuple[str | None, str | None]:
    """From `Bribe "2 Wood"`, `Bribe 2 Wood` or `Bribe=2 Wood`."""
    if not words:
        return None, None
    name, equals, start = words[0].partition("=")
    value = " ".join([start, *words[1:]]).strip().removeprefix("=").strip()
    return name.strip(), value if equals or words[1:] else None


def _change(config: Path, player: str, name: str | None, value: str) -> None:
    from bot.cycle.context import Cycle
    from bot.desk.secrets import queue_private, secret_columns
    from bot.startup import open_for_orders

    with open_for_orders(config) as referee:
        cycle = Cycle(referee)
        given = dict.fromkeys(secret_columns(cycle) if name is None else [name], value)
        queue_private(cycle, player, given, referee.wiki.latest([referee.config.game.tracker]).horizon)


def _show(config: Path, player: str | None, name: str | None) -> None:
    from bot.cycle.context import Cycle
    from bot.desk.players import player_named
    from bot.desk.secrets import column_named, private_values
    from bot.startup import open_referee

    with open_referee(config, copy=True) as referee:
        cycle = Cycle(referee)
        whose = None if player is None else player_named(player, cycle.state().players())
        which = None if name is None else column_named(cycle, name)
        lines = [
            f"{owner}: {header} {text}"
            for owner, cells in private_values(cycle).items()
            for header, text in cells.items()
            if whose in (None, owner) and which in (None, header)
        ]
    nothing = f"{whose} has no {which or 'private values'}." if whose else "Nobody has any private values."
    say(*lines or [nothing])
