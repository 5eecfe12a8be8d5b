"""A place in the ledger for what a blog's adapter has learnt, since each run may be a new process."""

from bot.ledger.facts import Fact
from bot.ledger.ledger import Ledger


class BlogMemory:
    def __init__(self, ledger: Ledger) -> None:
        self._ledger = ledger

    def get(self, key: str) -> str | None:
        return self._ledger.get(_fact(key))

    def __setitem__(self, key: str, value: str) -> None:
        self._ledger.put(_fact(key), value)


def _fact(key: str) -> Fact[str]:
    return Fact(f"blog memory:{key}", str)
