"""What the referee decides. These types are stored in the ledger, so a new field needs a default."""

from collections.abc import Iterable
from dataclasses import dataclass, field, replace
from decimal import Decimal
from functools import lru_cache
from typing import Literal

from bot.engine.audience import EMPEROR, PUBLIC, Audience
from bot.engine.hidden import HIDDEN, VICTORS, is_hidden
from bot.engine.news import News
from parsers.tracker import Address, Markup
from parsers.tracker.addresses import folded as folded

Verdict = Literal["accepted", "rejected", "held", "ignored"]
# How a change is undone: text is restored, amounts and lists go back by their difference, a log loses what it gained.
Kind = Literal["text", "number", "counts", "list", "log"]


@lru_cache(maxsize=4096)
def cell_name(address: Address) -> str:
    if not address.column:
        return f"the row for {address.row}"
    return f"{address.row}'s {address.column}" if address.row else address.column


@dataclass(frozen=True, slots=True)
class Change:
    """One cell, before and after. None means that its row is absent; the column "" is the row itself."""

    address: Address
    before: str | None
    after: str | None
    kind: Kind = "text"
    low: Decimal | None = None
    high: Decimal | None = None
    secret: bool = False
    # Wikitext, where a whole row goes or comes back and its markup should too.
    source_before: str | None = None
    source_after: str | None = None
    is_kept_up: bool = False  # it follows from other cells, so an undo works it out again

    @property
    def backwards(self) -> "Change":
        return replace(self, before=self.after, after=self.before)


def tracker_edits(changes: Iterable[Change]) -> dict[Address, str | None]:
    """The visible changes, as `Tracker.edit` takes them."""
    return {
        change.address: change.after if change.source_after is None else Markup(change.source_after)
        for change in changes
        if not is_hidden(change.address) and (change.after is not None or not change.address.column)
    }


@dataclass(frozen=True, slots=True)
class Die:
    position: int  # from 1; secret dice are counted apart, so that they leave no gap
    sides: int
    options: tuple[str, ...] = ()  # the faces, if they are not numbers
    secret: bool = False
    again: bool = False  # the face before it was thrown away

    def __str__(self) -> str:
        return "{" + ", ".join(self.options) + "}" if self.options else f"DICE{self.sides}"


@dataclass(frozen=True, slots=True)
class Roll:
    die: Die
    face: int
    whose: str = ""  # the row for which it was rolled, where that is not plain

    def __str__(self) -> str:
        again = "rolled again, " if self.die.again else ""
        face = self.die.options[self.face - 1] if self.die.options else self.face
        return f"{again}{self.die} gives {face}" + (f" for {self.whose}" if self.whose else "")


@dataclass(slots=True)
class Ruling:
    verdict: Verdict
    lines: list[str] = field(default_factory=list)  # the working, or else each reason
    changes: list[Change] = field(default_factory=list)
    rolls: list[Roll] = field(default_factory=list)
    reported: bool = False  # the public rolls are the player's word
    checks: list[tuple[bool, str]] = field(default_factory=list)  # whether each passed, and its complaint
    seen: list[tuple[Address, str | None]] = field(default_factory=list)
    secret: bool = False  # it read a secret, so only its tracker changes may be shown
    announcements: list[tuple[str, str]] = field(default_factory=list)  # a post, and what to say there
    suggestions: list[str] = field(default_factory=list)  # phrases to copy
    path: list[str] = field(default_factory=list)  # grid cells travelled through
    ends_event: bool = False
    seen_secrets: list[tuple[Address, str | None]] = field(default_factory=list)  # kept apart from `seen`
    public_lines: list[str] = field(default_factory=list)  # shown in place of `lines` that are secret
    warnings: list[str] = field(default_factory=list)  # for the status page: what went wrong on the side
    set_off: list[str] = field(default_factory=list)  # the titles of the rules that fired
    told: list[tuple[str, str]] = field(default_factory=list)  # a player, and what to say to them in private
    unheard: list[News] = field(default_factory=list)  # of a move judged alone: what the rules have yet to hear

    @property
    def audience(self) -> Audience:
        """Who may see its working: its lines, checks, suggestions, path and the cells that it saw."""
        return EMPEROR if self.secret else PUBLIC

    @property
    def visible(self) -> list[Change]:
        return [change for change in self.changes if not change.address.table.startswith(HIDDEN)]

    @property
    def victors(self) -> list[str]:
        return [change.after for change in self.changes if change.address.table == VICTORS and change.after]


class Rejected(Exception):
    """Stops a move that is illegal. Its text, if any, is one more reason."""
