"""What an audit found, as data and as plain words."""

from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass, field
from datetime import datetime
from decimal import Decimal
from typing import Any, NamedTuple, get_args

from bot.engine.state import when
from bot.ledger.hand_edit import EditVerdictName

VERDICTS: tuple[EditVerdictName, ...] = get_args(EditVerdictName)
MAX_CELLS_SHOWN = 12  # of one edit


class CellChange(NamedTuple):
    cell: str
    before: str
    after: str


@dataclass(frozen=True, slots=True)
class AuditedEdit:
    revision: int
    time: datetime
    user: str
    summary: str
    url: str
    verdict: EditVerdictName
    moves: list[str]
    reason: str
    changes: list[CellChange]

    @property
    def is_flagged(self) -> bool:
        return self.verdict in ("illegal", "unexplained")


class ChartPoint(NamedTuple):
    """A player's number from one revision on. None while they have no row, or it cannot be read."""

    time: datetime
    revision: int
    value: Decimal | None


@dataclass
class Report:
    tracker: str
    url: str
    rules: str = ""  # what it was checked against, in words
    edits: list[AuditedEdit] = field(default_factory=list)  # oldest first
    notes: list[str] = field(default_factory=list)  # what got in the way
    numbers: dict[str, dict[str, list[ChartPoint]]] = field(default_factory=dict)  # by column and player

    @property
    def flagged(self) -> list[AuditedEdit]:
        return [edit for edit in self.edits if edit.is_flagged]

    @property
    def counts(self) -> dict[EditVerdictName, int]:
        tally = Counter(edit.verdict for edit in self.edits)
        return {verdict: tally[verdict] for verdict in VERDICTS}

    @property
    def period(self) -> str:
        return f"{when(self.edits[0].time)} to {when(self.edits[-1].time)}" if self.edits else ""

    @property
    def headline(self) -> str:
        counts = self.counts
        checked = len(self.edits) - counts["unchecked"]
        if not checked:
            return "No edit could be checked." if self.edits else "There are no edits to check."
        return f"Legal moves explain {counts['legal']:,} of the {counted(checked, 'edit')} checked."

    @property
    def unchecked_reasons(self) -> list[tuple[str, int]]:
        return Counter(edit.reason for edit in self.edits if edit.verdict == "unchecked").most_common()

    def lines(self) -> Iterator[str]:
        yield f'Audit of "{self.tracker}" against {self.rules}' + (f", {self.period}." if self.edits else ".")
        yield from (f"\nNote: {note}" for note in self.notes)
        for edit in self.flagged:
            cells = [f"{cell} {before} → {after}" for cell, before, after in edit.changes[:MAX_CELLS_SHOWN]]
            if more := len(edit.changes) - len(cells):
                cells.append(f"and {more:,} more")
            summary = f', saying "{edit.summary}"' if edit.summary else ""
            yield f"\n{edit.verdict.capitalize()}: {edit.user}, {when(edit.time)}{summary}"
            yield from (f"  {' '.join(line.split())}" for line in ("; ".join(cells), edit.reason, edit.url))
        tally = ", ".join(f"{count:,} {verdict}" for verdict, count in self.counts.items())
        yield f"\n{self.headline}"
        if self.edits:
            yield f"{counted(len(self.edits), 'edit')} in all: {tally}."
        yield from (f"  {count:,} unchecked: {reason}" for reason, count in self.unchecked_reasons)

    def as_json(self) -> dict[str, Any]:
        edits = [
            {
                "revision": edit.revision,
                "time": f"{edit.time:%Y-%m-%dT%H:%M:%SZ}",
                "user": edit.user,
                "verdict": edit.verdict,
                "moves": edit.moves,
                "reason": edit.reason,
                "url": edit.url,
            }
            for edit in self.edits
        ]
        return {"tracker": self.tracker, "edits": edits, "counts": self.counts, "notes": self.notes}


def counted(count: int, noun: str) -> str:
    return f"{count:,} {noun}{'' if count == 1 else 's'}"
