"""A When cell with its names resolved."""

import re
from collections.abc import Callable
from dataclasses import dataclass, field

from bot.engine.game import Game
from bot.engine.triggers import Firing, Occasion
from bot.house import tree
from bot.house.layout import Table
from bot.house.play import Play
from bot.house.resolve import Given
from bot.house.values import Ref, Value
from bot.house.world import World
from parsers.house.syntax import Mistake
from parsers.names import did_you_mean, excerpt


@dataclass(frozen=True)
class Cue:
    occasion: Occasion
    says: str  # in English; a {} stands for the `part`
    subject: Table | None = None  # of the row that sets the rule off
    part: tree.Expr | tree.Condition | None = None
    given: tuple[Given, ...] = ()
    values: Callable[[Play, Firing], list[Value]] = field(default=lambda play, firing: [])  # of the given names
    warnings: tuple[str, ...] = ()


def play_for(game: Game, world: World, subject: Table | None, row: str, name: str = "") -> Play:
    play = Play(game, world, row, name)
    play.me = Ref(row, (subject or world.players).name)
    return play


def table_called(world: World, noun: str) -> Table:
    if table := world.noun(noun):
        return table
    raise Mistake(f"{excerpt(noun)} is not what the rows of any table are called.{did_you_mean(noun, world.nouns)}")


def table_in(world: World, text: str) -> Table | None:
    """The table of the first "a player" or "a Ship" in the text."""
    for article in re.finditer(r"(?i)\b(?:an?|any) ", text):
        words = re.split(r"'s\b", text[article.end() :])[0].split()[:4]
        nouns = (" ".join(words[:count]) for count in range(len(words), 0, -1))
        if table := next(filter(None, map(world.noun, nouns)), None):
            return table
    return None
