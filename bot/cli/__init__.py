"""The `nomicbot` command."""

import atexit
import gc
import io
import logging
import os
import sys

from bot.cli.refereeing import config_to_run_once, referee
from bot.cli.terminal import printable
from bot.errors import Trouble

_INTERRUPTED = 130  # as a shell, and Typer, report Ctrl-C


def _put_off_collecting() -> None:
    """Starting up makes many objects and no garbage. Searching them, then and at exit, would slow every short run."""
    gc.set_threshold(300_000)
    # A poll's objects are gone by its end. At Python's own pace, many would be searched while they are in use.
    gc.callbacks.append(lambda phase, details: gc.set_threshold(10_000))
    atexit.register(gc.freeze)


def _obey() -> None:
    if config := config_to_run_once(sys.argv[1:]):
        referee(config, once=True)
    else:
        from bot.cli.commands import app

        app(prog_name="nomicbot")


def main() -> None:
    _put_off_collecting()
    os.environ.setdefault("PYDANTIC_DISABLE_PLUGINS", "__all__")  # to look for them it reads every installed package
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(errors="replace")  # cron's locale may have no arrows
    logging.getLogger().addHandler(logging.NullHandler())  # libraries' logs are not for the user
    try:
        _obey()
    except KeyboardInterrupt:
        sys.exit(_INTERRUPTED)
    except Trouble as trouble:
        print(printable(f"nomicbot: {trouble}"), file=sys.stderr)
        sys.exit(trouble.exit_status)
    except Exception as error:
        if os.environ.get("NOMICBOT_DEBUG"):
            raise
        advice = "Nothing is lost. To see where it happened, set NOMICBOT_DEBUG=1 and run it again."
        print(f"nomicbot: an unexpected {type(error).__name__} stopped the bot: {error}. {advice}", file=sys.stderr)
        sys.exit(1)
