"""When a hold is worth judging again. A rule may take seconds, so it is not judged at every poll."""

import hashlib
from collections.abc import Collection

from bot.engine.ruling import folded
from bot.game.view import GameView
from bot.ledger.entry import Entry
from bot.ledger.facts import Fact
from parsers.tracker import Address

HOLDS_JUDGED_IN = Fact("holds judged in", str)  # the circumstances; empty while some hold is still to be judged


def circumstances_of(view: GameView) -> str:
    """A digest of what a ruling depends on, other than what changes by a step of the timeline.

    The date is in it for a rule that looks at the clock, or that was slow only because the machine was busy.
    """
    if not view.ledger.entries("held", "disputed"):
        return ""
    missing = [title for title, page in view.pages.items() if page.missing]
    parts = (view.config.model_dump_json(), missing, view.in_hiatus(view.now), view.now.date())
    return hashlib.sha256(repr(parts).encode()).hexdigest()


def depends_on(entry: Entry, cells: Collection[Address]) -> bool:
    """Whether a new value in one of these cells could end a hold."""
    return entry.reads is None or not set(map(folded, cells)).isdisjoint(map(folded, entry.reads))
