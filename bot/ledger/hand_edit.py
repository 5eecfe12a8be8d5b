"""An edit of the tracker that the bot did not make. It is stored, so a new field needs a default."""

from dataclasses import dataclass
from datetime import datetime
from typing import Literal

EditVerdictName = Literal["legal", "illegal", "unexplained", "unchecked"]


@dataclass(frozen=True, slots=True)
class HandEdit:
    """A recent edit of the tracker, as the referee saw the page before and after it."""

    revision: int
    time: datetime
    player: str
    before: str
    after: str


@dataclass(frozen=True, slots=True)
class EditVerdict:
    """What the bot made of an edit."""

    revision: int
    time: datetime
    player: str
    verdict: EditVerdictName
    moves: tuple[str, ...] = ()  # as phrases
    reason: str = ""
