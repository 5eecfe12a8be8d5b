"""Single facts that the ledger keeps by name. Each is declared once, beside the code that owns it."""

from dataclasses import dataclass
from typing import Any, Generic, Protocol, TypeVar

from bot.ledger.database import dump, load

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
        self._stored_as: dict[str, str | None] = {}  # the JSON of each that is unchanged since it was read or written
        self._changed: dict[str, Fact[Any]] = {}

    def get(self, fact: Fact[T]) -> T | None:
        """The same object each time, so whoever changes it must `put` it."""
        if fact.name not in self._known:
            data = self._stored_as[fact.name] = self._ledger.fact_as_json(fact.name)
            self._known[fact.name] = None if data is None else load(fact.kind, data)
        value: T | None = self._known[fact.name]
        return value

    def put(self, fact: Fact[T], value: T) -> None:
        self._known[fact.name], self._changed[fact.name] = value, fact
        self._stored_as.pop(fact.name, None)

    def take_changes(self) -> dict[str, str]:
        """The JSON of each that has changed, by name, for the caller to write."""
        changes = {name: dump(fact.kind, self._known[name]) for name, fact in self._changed.items()}
        self._changed = {}
        self._stored_as |= changes
        return changes

    def renewed(self, ledger: _Source) -> "WorkingFacts":
        """Facts for another poll, which need not read again those that the ledger still has as they are here."""
        renewed = WorkingFacts(ledger)
        renewed._stored_as = {name: data for name, data in self._stored_as.items() if ledger.fact_as_json(name) == data}
        renewed._known = {name: self._known[name] for name in renewed._stored_as}
        return renewed
