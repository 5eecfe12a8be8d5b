"""The application with all its commands. Each of these modules registers its own."""

from bot.cli import audit, cases, dice, emperor, playground, private, renaming, rules, running, setup  # noqa: F401
from bot.cli.app import app

__all__ = ["app"]
