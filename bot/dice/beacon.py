"""A drand beacon: which round a move takes, and whether a round is genuine. These types are stored in the ledger."""

import hashlib
import math
from dataclasses import dataclass
from datetime import UTC, datetime
from functools import lru_cache

QUICKNET = "52db9ba70e0cc0f6eaf7803dd07447a1f5477735fd3f661792ba94600c84e971"
SCHEME = "bls-unchained-g1-rfc9380"
SIGNING_TAG = b"BLS_SIG_BLS12381G1_XMD:SHA-256_SSWU_RO_NUL_"


@dataclass(frozen=True, slots=True)
class Terms:
    """What a log's commitment fixes about the beacon."""

    chain: str  # its hash
    margin: int  # seconds


@dataclass(frozen=True, slots=True)
class Round:
    time: datetime  # of the move that takes it
    number: int
    signature: str

    @property
    def randomness(self) -> str:
        return hashlib.sha256(bytes.fromhex(self.signature)).hexdigest()


@dataclass(frozen=True, slots=True)
class ChainInfo:
    """What a beacon says of itself. Its hash vouches for all of it."""

    name: str
    genesis: int  # the Unix time of round 1
    period: int  # seconds
    public_key: str
    group_hash: str

    def __post_init__(self) -> None:
        if not (0 < self.period < 2**32 and 0 <= self.genesis < 2**32):
            raise ValueError("A beacon cannot have that period or genesis.")

    @property
    def hash(self) -> str:
        timing = self.period.to_bytes(4, "big") + self.genesis.to_bytes(8, "big")
        name = b"" if self.name == "default" else self.name.encode()
        return hashlib.sha256(timing + bytes.fromhex(self.public_key + self.group_hash) + name).hexdigest()

    def round_for(self, move: datetime, margin: int) -> int:
        """The first round that falls at least `margin` seconds after a move."""
        return max(0, math.ceil((move.timestamp() + margin - self.genesis) / self.period)) + 1

    def time_of(self, number: int) -> datetime:
        return datetime.fromtimestamp(self.genesis + (number - 1) * self.period, UTC)

    def has_signed(self, number: int, signature: str) -> bool:
        return _is_signed(self.public_key, number, signature)


@lru_cache(maxsize=16)  # a move's rolls all take one round
def _is_signed(public_key: str, number: int, signature: str) -> bool:
    from py_arkworks_bls12381 import GT, G1Point, G2Point  # noqa: PLC0415 - an idle poll checks no round

    try:
        key = G2Point.from_compressed_bytes(bytes.fromhex(public_key))
        point = G1Point.from_compressed_bytes(bytes.fromhex(signature))
        message = hashlib.sha256(number.to_bytes(8, "big")).digest()
    except (ValueError, OverflowError):
        return False
    # A second spelling of one signature would be a second randomness.
    if key == G2Point.identity() or point.to_compressed_bytes().hex() != signature:
        return False
    return bool(GT.pairing_check([point, -G1Point.hash_to_curve(message, SIGNING_TAG)], [G2Point(), key]))
