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
        self._changed: dict[Fact[Any], Any] = {}

    def get(self, fact: Fact[T]) -> T | None:
        changed: T | None = self._changed.get(fact)
        return self._ledger.get(fact) if changed is None else changed

    def put(self, fact: Fact[T], value: T) -> None:
        self._changed[fact] = value

    def take_changes(self) -> dict[Fact[Any], Any]:
        changed, self._changed = self._changed, {}
        return changed
