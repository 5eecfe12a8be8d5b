"""Everything that a rule pack needs. These names, and their members that lack a leading `_`, are stable."""

from bot.engine.columns import UNLIMITED, Counts, Decimals, Flag, Moment, Names, Number, PostId, Text
from bot.engine.game import Game
from bot.engine.limits import daily, once_per, weekly
from bot.engine.news import Proposal
from bot.engine.pack import OneOf, Pack
from bot.engine.rows import Event, GridCell, Link, Player, Record, Row
from bot.engine.settings import Setting
from bot.engine.state import when

__all__ = [
    "UNLIMITED",
    "Counts",
    "Decimals",
    "Event",
    "Flag",
    "Game",
    "GridCell",
    "Link",
    "Moment",
    "Names",
    "Number",
    "OneOf",
    "Pack",
    "Player",
    "PostId",
    "Proposal",
    "Record",
    "Row",
    "Setting",
    "Text",
    "daily",
    "once_per",
    "weekly",
    "when",
]
