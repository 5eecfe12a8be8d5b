"""How the user hears of trouble: in one message or a line of the log, never with a traceback."""

import logging
from collections.abc import Iterator
from contextlib import contextmanager
from threading import get_ident

log = logging.getLogger("nomicbot")


@contextmanager
def unlogged() -> Iterator[None]:
    """For a rehearsal: the log must not say that any of it happened. Other threads still log."""
    thread = get_ident()

    def is_anothers(record: logging.LogRecord) -> bool:
        return record.thread != thread

    log.addFilter(is_anothers)
    try:
        yield
    finally:
        log.removeFilter(is_anothers)


class Trouble(Exception):
    """Something outside the bot went wrong. Nothing is lost, and the next run carries on."""

    exit_status = 1


class UsageError(Trouble):
    """A bad command line, config or case file."""

    exit_status = 2


class Declined(Trouble):
    """A command cannot be carried out, and has changed nothing."""


class UnknownName(Declined):
    """A command names a ruling or a rule that there is none of."""

    exit_status = 2
