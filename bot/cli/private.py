"""`nomicbot private`."""

from typing import Annotated

import typer

from bot.cli.app import ConfigFile, app
from bot.cli.refereeing import DEFAULT_CONFIG
from bot.cli.terminal import say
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
    from bot.service import orders, questions

    if option := next((word for word in [player or "", *(words or [])] if word.startswith("--")), None):
        raise UsageError(f"`private` has no option {option}. Its options are --clear and --config.")
    name, value = _name_and_value(words or [])
    if clear and (player is None or value is not None):
        raise UsageError("--clear takes a player and no value, as in `nomicbot private Ana Bribe --clear`.")
    if player is not None and (clear or value is not None):
        orders.set_private(config, player, name, value or "")
    say(*questions.secrets(config, player, name))


def _name_and_value(words: list[str]) -> tuple[str | None, str | None]:
    """From `Bribe "2 Wood"`, `Bribe 2 Wood` or `Bribe=2 Wood`."""
    if not words:
        return None, None
    name, equals, start = words[0].partition("=")
    value = " ".join([start, *words[1:]]).strip().removeprefix("=").strip()
    return name.strip(), value if equals or words[1:] else None
