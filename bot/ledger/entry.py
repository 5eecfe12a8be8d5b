"""A ruling in the ledger, and the steps by which its state changes. It is stored, so a new field needs a default."""

from collections.abc import Iterable
from dataclasses import dataclass, field, replace
from datetime import datetime
from typing import Literal

from bot.engine.audience import Audience, only
from bot.engine.ruling import Ruling, Verdict
from bot.ledger.records import Item
from parsers.tracker import Address

Stage = Literal[
    "done",  # accepted and written, or rejected
    "saving",  # accepted; the save has been sent, or is about to be
    "held",  # not judged yet
    "disputed",  # accepted, but hand edits are in the way of the write
    "advised",  # accepted, and left for someone to write
    "dismissed",
    "undone",
]
_UNWRITTEN: tuple[Stage, ...] = ("held", "saving", "disputed")


@dataclass(frozen=True, slots=True)
class PrivateOrder:
    player: str
    words: str


@dataclass(slots=True)
class Entry:
    """A ruling, and what has become of it. Only its own methods change `stage` and the fields below that."""

    ref: str
    key: str  # what the ref derives from
    kind: Literal["move", "deadline", "hand", "upkeep", "undo", "retirement", "rule", "order"]
    time: datetime  # when it was judged; a hold that is only confirmed keeps its time
    title: str  # the move's words, or what happened
    who: str = ""
    post: str = ""  # where its notices go
    item: Item | None = None
    end: int = 0  # where the move ends in the item's words
    followers: int = 0
    signature: str = ""  # the action and its slots' values
    queue: str | None = None  # the post of the Event whose queue it is in
    order: PrivateOrder | None = None  # that it rules on or undoes
    is_unquotable: bool = False  # its message has a private order, said in public
    ruling: Ruling = field(default_factory=lambda: Ruling("held"))
    stage: Stage = "held"
    retry: bool = True  # a hold that can end by itself
    approved: bool = False
    awaits_answer: bool = False  # the Emperor has just approved it, and is owed a notice whatever comes of that
    waived: bool = False
    forced: bool = False  # to be written whatever the cells hold
    remembered: bool = False  # its hidden changes have been made
    revision: int | None = None  # where its values were written
    by_hand: bool = False
    counted: bool = False  # its hidden changes were made with its hand edit, before it was announced
    hand_rolled: bool = False  # made by hand, with dice that the bot did not roll
    reverted_in: tuple[int, ...] = ()  # the hand edits that had taken it back, when it was undone
    reads: list[Address] | None = None  # the cells on which a hold depends; None if it may be any
    reads_elsewhere: bool = False  # a hold depends on a page or a thread whose changes are not on the timeline

    @property
    def label(self) -> str:
        """Who did what."""
        words = " ".join(self.title.replace('"', "'").split())[:200]
        return f'{self.who}, "{words}"' if self.kind in ("move", "hand") else self.title

    @property
    def undo_key(self) -> str:
        """The key of the ruling that takes this one back."""
        return f"undo|{self.ref}"

    def is_known_to(self, audience: Audience) -> bool:
        """Others learn of a ruling on a private order only if it changes the tracker."""
        return self.order is None or bool(self.ruling.visible) or audience.may_see(only(self.order.player))

    @property
    def verdict(self) -> Verdict:
        if self.stage in ("disputed", "saving"):
            return "held"
        return "rejected" if self.stage == "dismissed" and self.ruling.verdict == "held" else self.ruling.verdict

    def refuse(self, ruling: Ruling) -> None:
        """Take a rejection, which is final, or a hold."""
        self._go("held" if ruling.verdict == "held" else "done", since=("held",))
        self.ruling, self.awaits_answer = ruling, False

    def note_reads(self, cells: list[Address] | None, *, elsewhere: bool) -> None:
        """What must change before a hold is worth judging again."""
        self.reads, self.reads_elsewhere = cells, elsewhere

    def hold_unsaved(self, reason: str) -> None:
        """Take back an acceptance that the wiki would not save. Only the Emperor has it judged again."""
        self._go("held", since=("saving",))
        self.ruling, self.retry, self.awaits_answer = Ruling("held", [reason]), False, False

    def await_emperor(self, revision: int) -> None:
        """Stop judging a held move again, since `revision` may have carried it out."""
        self.retry, self.revision = False, revision

    def claim(self, revision: int) -> None:
        """Take a hand edit as this move's, so that it answers for no other."""
        self.revision = revision

    def take_hand_made(self, ruling: Ruling) -> None:
        """Take the ruling that fits a hand edit. Its dice are only some that would give the edit, so none is kept."""
        self.ruling, self.hand_rolled = replace(ruling, rolls=[]), bool(ruling.rolls)

    def take_over(self, found: "Entry") -> None:
        """Become the announcement of a move that was found in a hand edit, and keep its reference."""
        self.ref, self.key, self.ruling, self.revision = found.ref, found.key, found.ruling, found.revision
        self.hand_rolled, self.counted = found.hand_rolled, True
        self.by_hand = found.verdict == "rejected"  # an acceptance has yet to be compared with the page

    def begin_saving(self) -> None:
        self._go("saving", since=_UNWRITTEN)

    def conclude(self, revision: int | None, *, by_hand: bool) -> None:
        """The ruling's values are in `revision`, or it has none."""
        self._go("done", since=(*_UNWRITTEN, "advised"))
        self.revision, self.by_hand = revision, by_hand

    def advise(self) -> None:
        self._go("advised", since=_UNWRITTEN)

    def dispute(self, *, retry: bool) -> None:
        """Hold only the write. With `retry`, it goes ahead once the cells are back as the move found them."""
        self._go("disputed", since=_UNWRITTEN)
        self.retry, self.forced = retry, False

    def mark_announced(self) -> None:
        """Its hidden changes are made, and it is owed no notice."""
        self.remembered, self.awaits_answer = True, False

    def approve(self) -> None:
        """Have a held write forced, a held move judged, or a rejected one judged without its conditions."""
        if self.stage == "disputed":
            self.forced = True
        else:
            self.waived = self.waived or self.stage == "done"
            self._go("held", since=("held", "done"))
        self.approved = self.awaits_answer = self.retry = True

    def dismiss(self) -> None:
        self._go("dismissed", since=(*_UNWRITTEN, "advised"))

    def disown(self) -> None:
        """Give up a move that was found in a hand edit, which turns out to have been another."""
        self._go("dismissed", since=("done",))
        self.revision = None

    def undo(self, reverted_in: Iterable[int]) -> None:
        self.reverted_in = tuple(sorted(set(reverted_in)))
        self._go("undone", since=("done", "saving", "disputed", "advised", "dismissed"))

    def _go(self, stage: Stage, *, since: tuple[Stage, ...]) -> None:
        assert self.stage in since, f"{self.ref} cannot go from {self.stage} to {stage}"
        self.stage = stage
