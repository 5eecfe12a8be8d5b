"""A hand edit, and what it changed."""

import hashlib
import re
from dataclasses import dataclass
from functools import cached_property

from bot.engine.ruling import folded
from bot.game.cells import value_in
from bot.rulings.explaining.amounts import ONE, Amount, amounts_in, shift_of, stem, things_in
from parsers.names import fold
from parsers.tracker import Address, Tracker, Unreadable


@dataclass(frozen=True)
class Edit:
    player: str
    summary: str
    after: Tracker
    by_admin: bool = False  # or by the Emperor
    is_revert: bool = False  # an earlier revision has the same fingerprint
    in_hiatus: bool = False
    is_latest: bool = True  # the page has not changed since


def fingerprint(tracker: Tracker) -> str:
    """The same for two revisions that differ only in spacing."""
    return hashlib.blake2b("".join(tracker.text.split()).encode(), digest_size=8).hexdigest()


class Difference:
    """The cells whose meaning an edit changed, by folded address."""

    def __init__(self, before: Tracker, after: Tracker) -> None:
        self.before, self.after = before, after
        self.cells: dict[Address, Address] = {}  # each as it is spelt
        self.shift: dict[Amount, int] = {}
        self.reshapes = False  # some cell can be read on one side only, as when a column comes or a table breaks
        for address in sorted(before.changed(after)):
            try:
                shift = shift_of(address, before.get(address), after.get(address))
            except Unreadable:
                self.reshapes = True
                continue
            if shift:
                self.cells[folded(address)] = address
                self.shift |= shift

    def texts(self, cell: Address) -> tuple[str, str]:
        """Before and after."""
        return value_in(self.before, self.cells[cell]) or "", value_in(self.after, self.cells[cell]) or ""

    def left_of(self, amount: Amount) -> int:
        """After the edit."""
        return amounts_in(value_in(self.after, amount.cell) or "").get(amount.thing, 0)

    @cached_property
    def words(self) -> list[str]:
        """What a move may have been given as free text: the new texts first, then the things that came or went."""
        pairs = {cell: self.texts(cell) for cell in self.cells}
        wholes = [new for cell, (_, new) in pairs.items() if "" not in amounts_in(new) or not cell.column]
        things = [
            thing
            for cell, (old, new) in pairs.items()
            for thing in (*things_in(new), *things_in(old))
            if Amount(cell, stem(thing)) in self.shift
        ]
        return list(dict.fromkeys(filter(None, wholes + things)))

    def mentions(self, name: str) -> bool:
        """Whether a changed cell has this name as its row or column, or gained or lost it."""
        return stem(name) in self._stems or bool(re.search(rf"(?<!\w){re.escape(fold(name))}(?!\w)", self._new_things))

    @cached_property
    def _stems(self) -> set[str]:
        names = {stem(name) for cell in self.cells for name in (cell.row, cell.column)}
        return names | {amount.thing for amount in self.shift}

    @cached_property
    def _new_things(self) -> str:
        return "\n".join(amount.thing for amount, by in self.shift.items() if by > 0)

    @cached_property
    def numbers(self) -> list[int]:
        """What a move may have been given as a number, in millionths: each change's size, then each new value."""
        sizes = [abs(by) for by in self.shift.values()]
        values = [abs(amounts_in(self.texts(cell)[1]).get("", ONE)) for cell in self.cells]
        return list(dict.fromkeys(sizes + values))
