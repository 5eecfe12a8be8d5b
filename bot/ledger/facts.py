"""Single facts that the ledger keeps by name. Each is declared once, beside the code that owns it."""

from dataclasses import dataclass
from typing import Any, Generic, Protocol, TypeVar

T = TypeVar("T")


@dataclass(frozen=True)
class Fact(Generic[T]):
    """Released ledgers have the JSON of `kind` under `name`, so a change to either needs a migration."""

    name: str
    kind: type[T]


class _Source(Protocol):
    def get(self, fact: Fact[T]) -> T | None: ...


class WorkingFacts:
    """The ledger's facts, with changes that are only in memory until a poll commits them."""

    def __init__(self, ledger: _Source) -> None:
        self._ledger = ledger
        self._known: dict[str, Any] = {}  # by name: each that has been read or changed
        self._changed: dict[Fact[Any], Any] = {}

    def get(self, fact: Fact[T]) -> T | None:
        """The same object each time, so whoever changes it must `put` it."""
        if fact.name not in self._known:
            self._known[fact.name] = self._ledger.get(fact)
        value: T | None = self._known[fact.name]
        return value

    def put(self, fact: Fact[T], value: T) -> None:
        self._known[fact.name] = self._changed[fact] = value

    def take_changes(self) -> dict[Fact[Any], Any]:
        changed, self._changed = self._changed, {}
        return changed
