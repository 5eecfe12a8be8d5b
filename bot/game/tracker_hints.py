"""What the House Rules and the roster say about how the tracker is read."""

from dataclasses import replace

from bot.game.accounts import ROSTER
from bot.game.memo import keeping_last
from bot.ledger.facts import Fact, WorkingFacts
from parsers.blog.messages import Author
from parsers.tracker.hints import NO_HINTS, Hints
from parsers.tracker.symbols import bare

HOUSE_HINTS = Fact("tracker hints", Hints)


def tracker_hints(facts: WorkingFacts) -> Hints:
    return _with_marked_names(facts.get(HOUSE_HINTS) or NO_HINTS, facts.get(ROSTER))


@keeping_last
def _with_marked_names(hints: Hints, roster: list[Author] | None) -> Hints:
    """The die of a player called "Zed 🎲" is no mark."""
    marked = tuple(account.name for account in roster or () if bare(account.name) != account.name)
    return replace(hints, names=hints.names + marked) if marked else hints
