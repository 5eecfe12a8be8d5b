"""What the ledger remembers of commands: who gave each, the mode that was chosen, and a handover."""

from dataclasses import dataclass, field
from datetime import datetime
from typing import Literal

from bot.config.model import Config
from bot.ledger.facts import Fact, WorkingFacts
from bot.ledger.reader import LedgerReader


@dataclass(frozen=True)
class GivenCommand:
    time: datetime
    by: str
    verb: str
    argument: str


@dataclass(frozen=True)
class ChosenMode:
    mode: str = ""  # none, once the config has overruled it
    replaced: str = ""  # the config's, at the time


@dataclass(frozen=True)
class Handover:
    """How far the passing of the game to a new dynasty has come."""

    step: Literal["playing", "retired", "named", "checking", "begun", "undone"] = "playing"
    emperor: str = ""
    tracker: str = ""
    problems: list[str] = field(default_factory=list)  # why the tracker that was last named would not do
    post: str = ""  # on which the outcome is announced
    retirement: str = ""  # the reference of the one that it follows


GIVEN = Fact("commands given", list[GivenCommand])
MODE = Fact("mode", ChosenMode)
HANDING_OVER = Fact("handing over", Handover)  # to the next dynasty
HANDED_OVER = Fact("handed over", Handover)  # from the last
HEARD_ELSEWHERE = Fact("heard elsewhere", datetime)  # until when another ledger obeyed the blog's commands


def with_chosen_mode(config: Config, facts: WorkingFacts | LedgerReader) -> Config:
    """A later edit of the config's mode wins over the choice."""
    chosen = facts.get(MODE)
    if chosen is None or chosen.replaced != config.game.mode:
        return config
    return config.model_copy(update={"game": config.game.model_copy(update={"mode": chosen.mode})})
