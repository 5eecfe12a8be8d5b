"""What all commands share. They import what they need when called, since cron starts the process every minute."""

from pathlib import Path
from typing import Annotated, Any

import typer
from typer.core import TyperGroup

_GROUPS = {
    "Trying it": ("demo", "audit", "playground"),
    "Running it": ("init", "doctor", "run"),
    "The Emperor's desk": ("status", "explain", "undo", "approve", "dismiss", "private", "tally", "dice"),
    "Rules": ("rules", "rename", "replay"),
}


class _Grouped(TyperGroup):
    """Lists the commands in `--help` in the order that a user meets them."""

    def list_commands(self, ctx: Any) -> list[str]:
        for heading, names in _GROUPS.items():
            for name in names:
                self.commands[name].rich_help_panel = heading  # type: ignore[attr-defined]
        return [name for names in _GROUPS.values() for name in names]


app = typer.Typer(
    cls=_Grouped,
    help="A referee for games played on a blog and tracked on a wiki. Start with `nomicbot demo`.",
    no_args_is_help=True,
    add_completion=False,
    pretty_exceptions_enable=False,  # they would print local variables, passwords among them
)


def _show_version(is_asked: bool) -> None:
    if is_asked:
        from importlib.metadata import version

        print(f"nomicbot {version('nomicbot')}")
        raise typer.Exit


@app.callback()
def _options(
    version: Annotated[
        bool, typer.Option("--version", callback=_show_version, is_eager=True, help="Show the version and exit.")
    ] = False,
) -> None:
    """The options that come before a command."""


ConfigFile = Annotated[Path, typer.Option("--config", help="The game's config file.")]
AsJson = Annotated[bool, typer.Option("--json", help="Print JSON, for programs.")]
