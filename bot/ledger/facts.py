"""Single facts that the ledger keeps by name. Each is declared once, beside the code that owns it."""

from dataclasses import dataclass
from typing import Any, Generic, Protocol, TypeVar

from bot.ledger.database import load

T = TypeVar("T")


@dataclass(frozen=True)
class Fact(Generic[T]):
    """Released ledgers have the JSON of `kind` under `name`, so a change to either needs a migration."""

    name: str
    kind: type[T]


class _Source(Protocol):
    def fact_as_json(self, name: str) -> str | None: ...


class WorkingFacts:
    """The ledger's facts, with changes that are only in memory until a poll commits them."""

    def __init__(self, ledger: _Source) -> None:
        self._ledger = ledger
        self._known: dict[str, Any] = {}  # by name: each that has been read or changed
        self._read_from: dict[str, str | None] = {}  # the JSON of each that has only been read
        self._changed: dict[Fact[Any], Any] = {}

    def get(self, fact: Fact[T]) -> T | None:
        """The same object each time, so whoever changes it must `put` it."""
        if fact.name not in self._known:
            data = self._read_from[fact.name] = self._ledger.fact_as_json(fact.name)
            self._known[fact.name] = None if data is None else load(fact.kind, data)
        value: T | None = self._known[fact.name]
        return value

    def put(self, fact: Fact[T], value: T) -> None:
        self._known[fact.name] = self._changed[fact] = value
        self._read_from.pop(fact.name, None)

    def take_changes(self) -> dict[Fact[Any], Any]:
        changed, self._changed = self._changed, {}
        return changed

    def renewed(self, ledger: _Source) -> "WorkingFacts":
        """Facts for another poll, which need not read again those that the ledger still has as they were read."""
        renewed = WorkingFacts(ledger)
        renewed._read_from = {name: data for name, data in self._read_from.items() if ledger.fact_as_json(name) == data}
        renewed._known = {name: self._known[name] for name in renewed._read_from}
        return renewed
