"""Printing, logging and progress bars."""

import logging
import re
import sys
import time
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager
from functools import cache
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from rich.progress import Progress, TaskID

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
