"""What all commands share. They import what they need when called, since cron starts the process every minute."""

import logging
import re
import sys
import time
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager
from functools import cache
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

import typer
from typer.core import TyperGroup

if TYPE_CHECKING:
    from rich.progress import Progress, TaskID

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
DEFAULT_CONFIG = Path("config.toml")
_WORTH_A_BAR = 200  # steps
_TERMINAL_CODES = re.compile("[\x00-\x08\x0b-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069]")


def printable(text: str) -> str:
    """Players' words are shown on the terminal, and must not be able to steer it."""
    return _TERMINAL_CODES.sub("", text)


def say(*lines: str) -> None:
    print(printable("\n".join(lines)), flush=True)


class _PrintableFormatter(logging.Formatter):
    def format(self, record: logging.LogRecord) -> str:
        return printable(super().format(record))


def start_logging() -> None:
    formatter = _PrintableFormatter("%(asctime)s %(message)s", "%Y-%m-%d %H:%M:%SZ")
    formatter.converter = time.gmtime
    handler = logging.StreamHandler()
    handler.setFormatter(formatter)
    log = logging.getLogger("nomicbot")
    log.handlers, log.propagate = [handler], False
    log.setLevel(logging.INFO)


@contextmanager
def progress_bars(least: int = _WORTH_A_BAR) -> Iterator[Callable[[str, int, int], None]]:
    """A callback that draws a bar for each task of at `least` that many steps, on a terminal."""
    with ExitStack() as stack:
        rows: dict[str, TaskID] = {}

        @cache
        def display() -> "Progress":
            from rich.console import Console
            from rich.progress import Progress

            return stack.enter_context(Progress(console=Console(stderr=True), refresh_per_second=4))

        def show(task: str, done: int, total: int) -> None:
            if total < least or not sys.stderr.isatty():
                return
            if task not in rows:
                rows[task] = display().add_task(task)
            if done == total or not done % max(total // _WORTH_A_BAR, 1):
                display().update(rows[task], completed=done, total=total)

        yield show
