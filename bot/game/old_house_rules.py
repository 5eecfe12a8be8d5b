"""House Rules that an earlier dynasty left on the page, and that do not fit this one's tracker."""

import hashlib

from bot.ledger.facts import Fact, WorkingFacts
from parsers.house.page import HouseRow

LEFT_BEHIND = Fact("house rules left behind", list[str])  # their digests, so that a row which is edited counts again


def digest_of(row: HouseRow) -> str:
    return hashlib.sha256(repr(sorted(row.cells.items())).encode()).hexdigest()[:16]


def without_old_rules(rows: list[HouseRow], facts: WorkingFacts) -> list[HouseRow]:
    left = set(facts.get(LEFT_BEHIND) or ())
    return [row for row in rows if digest_of(row) not in left] if left else rows
