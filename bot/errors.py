"""How the user hears of trouble: in one message or a line of the log, never with a traceback."""

import logging

log = logging.getLogger("nomicbot")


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
