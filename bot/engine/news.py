"""What can set a rule off, other than a change of cells. These types are stored, so a new field needs a default."""

from dataclasses import dataclass
from typing import Literal

NewsKind = Literal["move", "due", "ended", "enacted", "failed", "joined", "idle", "returned"]


@dataclass(frozen=True, slots=True)
class Proposal:
    """A proposal that has been resolved. Players are given by name."""

    title: str  # without "Proposal:"
    author: str
    tags: tuple[str, ...]  # the "Core" of "[Core]"
    votes: dict[str, str]  # by player: "for", "against", "deferential" or "veto"


@dataclass(frozen=True, slots=True)
class News:
    kind: NewsKind
    row: str = ""  # the player, the Event's post, or the row whose time has come
    names: tuple[str, ...] = ()  # of the action, the kind of Event, or the rule that is due
    proposal: Proposal | None = None
