"""Failures that the user is told about in one message, never with a traceback."""


class Trouble(Exception):
    """Something outside the bot went wrong. Nothing is lost, and the next run carries on."""

    exit_status = 1


class UsageError(Trouble):
    """A bad command line, config or case file."""

    exit_status = 2
