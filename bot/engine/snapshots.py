"""Looking at the game as it was partway through a ruling, without leaving a trace in that ruling."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass, field
from typing import Any, Self

from bot.engine.draft import Draft
from bot.engine.game import Game
from bot.engine.pack import PackSpec
from bot.engine.ruling import Change, Rejected, folded
from bot.engine.state import Message, State
from bot.engine.watchdog import watched
from parsers.tracker import Address, Unreadable


@dataclass(frozen=True)
class Observation:
    value: Any
    cells: set[Address] = field(default_factory=set)  # all that it depends on, folded
    is_secret: bool = False
    fault: str = ""  # why there is no value


def _list_of_rows(table: str) -> Address:
    return folded(Address(table, "", ""))


class _Probe(Draft):
    def __init__(self, state: State, message: Message | None) -> None:
        super().__init__(state, message=message)
        self.cells: set[Address] = set()

    def read(self, address: Address) -> str | None:
        self.cells.add(folded(address))
        return super().read(address)

    def rows(self, table: str) -> list[str]:
        self.cells.add(_list_of_rows(table))
        return super().rows(table)


@dataclass(frozen=True)
class Snapshot:
    state: State
    message: Message | None = None
    changes: dict[Address, Change] = field(default_factory=dict)  # from the state, by folded address

    @classmethod
    def of(cls, draft: Draft) -> Self:
        return cls(draft.state, draft.message, draft.changes)

    @classmethod
    def before(cls, draft: Draft, made_already: Iterable[Change]) -> Self:
        """As it was before the draft, and before changes that its state has in it."""
        undone = {folded(each.address): each.backwards for each in made_already}
        return cls(draft.state, draft.message, undone)

    def differences(self, other: "Snapshot") -> set[Address]:
        cells = {key for key in {*self.changes, *other.changes} if self.changes.get(key) != other.changes.get(key)}
        return cells | {_list_of_rows(key.table) for key in cells if not key.column}

    def read(self, pack: PackSpec, question: Callable[[Game], Any]) -> Observation:
        probe = _Probe(self.state, self.message)
        probe.assume(self.changes)
        try:
            with watched(pack):
                value = question(self.state.rules.game(probe, pack))
        except (Unreadable, Rejected) as error:
            fault = "It depends on a secret." if probe.ruling.secret else str(error)
            return Observation(None, probe.cells, probe.ruling.secret, fault)
        if probe.ruling.rolls:
            raise ValueError("what sets a rule off cannot be left to dice")
        return Observation(value, probe.cells, probe.ruling.secret)
