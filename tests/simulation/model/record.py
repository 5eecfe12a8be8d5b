"""All that the model is told about a dynasty."""

from dataclasses import dataclass, field
from datetime import datetime

from tests.simulation.model.pages import TRACKER

BOT = "RefBot"


@dataclass
class Deed:
    """A move that someone made, or something else that calls for one ruling."""

    labels: list[str]  # as a notice or an edit summary would name it; another for each time that its message is edited
    time: datetime
    post: str = ""
    is_optional: bool = False  # the bot may never have seen it
    is_by_hand: bool = False  # its player has written it, so the bot must not
    is_slip: bool = False  # it must be rejected
    is_private: bool = False  # it is an order
    author: str = ""  # of a proposal
    follows: "Deed | None" = None  # the move before it in its message, whose fate it may share


@dataclass(frozen=True, eq=False)
class Edit:
    time: datetime
    user: str
    summary: str
    text: str


@dataclass
class Record:
    began: datetime
    ended: datetime | None = None
    # What people did. The last deed is a move that is made once all is well.
    deeds: list[Deed] = field(default_factory=list)
    commands: list[tuple[str, str]] = field(default_factory=list)  # the Emperor's: a verb and a reference
    restores: list[datetime] = field(default_factory=list)  # of the ledger, from a backup
    berries: list[tuple[datetime, int]] = field(default_factory=list)  # what foraging has yielded, and from when
    # What they can see.
    pages: dict[str, list[Edit]] = field(default_factory=dict)
    notices: list[tuple[str, str]] = field(default_factory=list)  # a post and a text
    told: list[tuple[str, str]] = field(default_factory=list)  # a player and a private message
    status: dict = field(default_factory=dict)  # as `nomicbot status --json` ends up
    explained: dict[str, str] = field(default_factory=dict)  # by reference, the first line of `nomicbot explain`
    log: list[str] = field(default_factory=list)
    # How the bot fared once the faults had stopped.
    holds: list[list[dict]] = field(default_factory=list)  # at each look, with every cell and rule put right
    dice_problems: list[str] = field(default_factory=list)  # by `nomicbot dice verify`
    hitches: list[str] = field(default_factory=list)  # a crash at any time, or a poll that was not as it should be

    @property
    def dice_log(self):
        return self.pages[f"User:{BOT}/Dice/{TRACKER}"]
