"""An edit of the tracker that the bot did not make. It is stored, so a new field needs a default."""

from dataclasses import dataclass
from datetime import datetime


@dataclass(frozen=True, slots=True)
class HandEdit:
    """A recent edit of the tracker, as the referee saw the page before and after it."""

    revision: int
    time: datetime
    player: str
    before: str
    after: str
