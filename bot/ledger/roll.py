"""A die that has been rolled for a ruling. It is stored, so a new field needs a default."""

from dataclasses import dataclass
from datetime import date, datetime

from bot.dice.beacon import ChainInfo, Round, Terms
from bot.dice.log import LoggedRoll
from bot.engine.ruling import Roll


@dataclass(frozen=True, slots=True)
class StoredRoll:
    ref: str
    roll: Roll
    day: date
    who: str
    posted: datetime
    # With beacon dice: the terms, and either the chain and its round or who said to go on without them.
    terms: Terms | None = None
    info: ChainInfo | None = None
    round: Round | None = None
    skipped_by: str = ""

    @property
    def logged(self) -> LoggedRoll:
        die = self.roll.die
        return LoggedRoll(
            self.day,
            self.ref,
            die.position,
            die.sides,
            self.roll.face,
            die.options,
            self.who,
            self.posted,
            self.round,
            self.skipped_by,
        )
