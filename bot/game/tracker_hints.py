"""What the House Rules and the roster say about how the tracker is read."""

from dataclasses import replace

from bot.game.accounts import ROSTER
from bot.ledger.facts import Fact, WorkingFacts
from parsers.tracker.hints import NO_HINTS, Hints
from parsers.tracker.symbols import bare

HOUSE_HINTS = Fact("tracker hints", Hints)


def tracker_hints(facts: WorkingFacts) -> Hints:
    hints = facts.get(HOUSE_HINTS) or NO_HINTS
    # The die of a player called "Zed 🎲" is no mark.
    marked = tuple(account.name for account in facts.get(ROSTER) or () if bare(account.name) != account.name)
    return replace(hints, names=hints.names + marked) if marked else hints
