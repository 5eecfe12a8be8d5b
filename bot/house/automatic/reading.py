"""From the words of a When cell to its cue."""

import re
from collections.abc import Mapping
from contextlib import suppress

from bot.house.automatic import news, watches
from bot.house.automatic.cue import Cue
from bot.house.world import World
from parsers.house import when
from parsers.house.page import HouseRow
from parsers.house.syntax import Mistake
from parsers.names import excerpt

_LIKE_A_SCHEDULE = re.compile(
    r"(?i)^(?:on |twice |every \d|(?:hour|dai|night|week|month|year)ly\b)"
    r"|\b(?:every|each)(?: \w+)? (?:minute|hour|\w*day|night|week|month|year)"
)
_SCHEDULES = 'A schedule is like "every day at 18:00", "every 6 hours" or "on 2024-03-06 12:00", always in UTC.'


def cue_of(text: str, world: World, moves: Mapping[str, HouseRow], *, spelling: bool) -> Cue:
    """Raises Mistake."""
    shape = when.read_when(text)
    try:
        return _resolve(shape, world, moves, spelling)
    except Mistake:
        if not isinstance(shape, when.Becomes):
            with suppress(Mistake):  # what looked like a verb may be a name, as in "a player has no Moves"
                return watches.becomes(world, when.as_condition(text), spelling)
        elif cue := news.makes_phrase(world, shape.condition, moves):
            return cue
        elif _LIKE_A_SCHEDULE.search(text):
            raise Mistake(f"{excerpt(text)} is not a schedule that the bot knows. {_SCHEDULES}") from None
        raise


def _resolve(shape: when.When, world: World, moves: Mapping[str, HouseRow], spelling: bool) -> Cue:
    match shape:
        case when.Becomes(condition):
            return watches.becomes(world, condition, spelling)
        case when.Changes(value, way):
            return watches.changes(world, value, way, spelling)
        case when.Gains(noun, thing, way):
            return watches.gains(world, noun, thing, way, spelling)
        case when.Added(noun):
            return watches.added(world, noun)
        case when.AtTime(value, offset):
            return watches.at_time(world, value, offset, spelling)
        case when.Makes():
            return news.makes(world, shape, moves)
        case when.Does():
            return news.does(world, shape)
        case when.Resolved():
            return news.resolved(world, shape)
        case _:
            return Cue(shape, str(shape))
