"""A die that has been rolled for a ruling. It is stored, so a new field needs a default."""

from dataclasses import dataclass
from datetime import date, datetime

from bot.engine.ruling import Roll


@dataclass(frozen=True, slots=True)
class StoredRoll:
    ref: str
    roll: Roll
    day: date
    who: str
    posted: datetime
