"""The daily keys, and how a roll comes from one. Published logs depend on every detail: see docs/dice.md."""

import hashlib
import hmac
from dataclasses import dataclass, field
from datetime import date, timedelta
from functools import cached_property
from itertools import count

CHAIN_DAYS = 18_300  # a little over 50 years
_DIGESTS = 2**256


def previous_key(key: bytes) -> bytes:
    """The key of the day before; from the first day's key, the commitment."""
    return hashlib.sha256(key).digest()


@dataclass(frozen=True)
class KeyChain:
    """One key for each UTC day. A key gives away every earlier one, and nothing about later ones."""

    seed: bytes = field(repr=False)
    first_day: date

    @cached_property
    def _keys(self) -> list[bytes]:
        keys = [previous_key(self.seed)]
        while len(keys) < CHAIN_DAYS:
            keys.append(previous_key(keys[-1]))
        return keys[::-1]

    @property
    def commitment(self) -> str:
        return previous_key(self._keys[0]).hex()

    def has_key(self, day: date) -> bool:
        return 0 <= (day - self.first_day).days < CHAIN_DAYS

    def key(self, day: date) -> bytes:
        if not self.has_key(day):
            last_day = self.first_day + timedelta(days=CHAIN_DAYS - 1)
            raise ValueError(f"The dice have no key for {day}: their chain runs from {self.first_day} to {last_day}.")
        return self._keys[(day - self.first_day).days]


def face(key: bytes, ref: str, position: int, sides: int, randomness: str = "") -> int:
    """The face, from 1 to `sides`, of a move's public roll number `position`. A beacon's round gives `randomness`."""
    if not 1 <= sides <= _DIGESTS:
        raise ValueError(f"A die cannot have {sides} sides.")
    # Numbers past the last whole multiple of `sides` would favour the low faces, so they are drawn again.
    limit = _DIGESTS - _DIGESTS % sides
    ending = f":{randomness}" if randomness else ""
    messages = (f"{ref}:{position}:{sides}:{attempt}{ending}".encode() for attempt in count())
    numbers = (int.from_bytes(hmac.digest(key, message, "sha256"), "big") for message in messages)
    return next(number for number in numbers if number < limit) % sides + 1
