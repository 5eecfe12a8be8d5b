"""A quick sample of what `python -m benchmarks.speed explaining` measures."""

import pytest

from bot.audit.request import Request
from bot.audit.run import audit
from bot.rulings.explaining import habits
from tests.audit.games import GeneratedGame


@pytest.fixture(scope="module")
def game():
    return GeneratedGame(7, players=6, rules=14).make_edits(115, slips=0.1)


@pytest.fixture(scope="module")
def edits(game):
    return audit(game.wiki, "Gamestate", Request()).edits


def test_legal_edits_are_explained_and_every_slip_is_flagged(game, edits):
    counts = game.tally(edits)
    legal = sum(count for (kind, _), count in counts.items() if kind == "legal")
    assert counts["legal", "legal"] >= 0.99 * legal > 90
    assert {verdict for kind, verdict in counts if kind == "slip"} == {"flagged"}


def test_what_an_audit_remembers_changes_no_verdict(game, edits, monkeypatch):
    """In play, each edit is searched afresh."""
    monkeypatch.setattr(habits.Habits, "are_known", False)
    assert audit(game.wiki, "Gamestate", Request(until=edits[39].time)).edits == edits[:40]
