"""The secrets that a game's rolls come from."""

import secrets
from dataclasses import dataclass
from datetime import date
from functools import lru_cache

from bot.dice.chain import KeyChain
from bot.ledger.facts import Fact, WorkingFacts


@dataclass(slots=True)
class DiceKeys:
    seed: str  # of the chain of daily keys
    secret_seed: str  # for secret rolls; never revealed
    first_day: date
    committed: bool = False
    unrevealed: date | None = None  # the earliest day whose rolls are logged and whose key is not

    @property
    def chain(self) -> KeyChain:
        return _chain(self.seed, self.first_day)


DICE_KEYS = Fact("dice", DiceKeys)


def new_keys(first_day: date) -> DiceKeys:
    return DiceKeys(secrets.token_hex(32), secrets.token_hex(32), first_day)


@lru_cache(maxsize=1)
def _chain(seed: str, first_day: date) -> KeyChain:
    return KeyChain(bytes.fromhex(seed), first_day)


def dice_keys(facts: WorkingFacts) -> DiceKeys:
    keys = facts.get(DICE_KEYS)
    assert keys, "they are made with the ledger"
    return keys
