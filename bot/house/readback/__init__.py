"""Saying the typed tree back in explicit English."""

from bot.house.readback.effects import Line
from bot.house.readback.phrasing import Phrasing
from bot.house.readback.rule import ReadBack, describe, describe_term

__all__ = ["Line", "Phrasing", "ReadBack", "describe", "describe_term"]
