"""Auditing generated games that are played only by editing: how fast, and how often rightly."""

from collections import Counter
from collections.abc import Iterator
from pathlib import Path

from benchmarks.measuring import Figure, cpu_seconds
from bot.audit.request import Request
from bot.audit.run import audit
from tests.audit.games import GeneratedGame

_PLAYERS, _RULES, _EDITS = 20, 40, 1000
_GAMES = [(4, 8), (6, 14), (10, 14), (12, 26), (20, 40)] * 2  # players and rules


def speed(folder: Path) -> Iterator[Figure]:
    short = _seconds(_EDITS)
    work = f"edits of a {_PLAYERS}-player game with {_RULES} house rules"
    yield Figure(f"Auditing {_EDITS:,} {work}", f"{short:.0f} s of CPU", "a minute", short <= 60)
    ratio = _seconds(10 * _EDITS) / short
    yield Figure("Auditing ten times the edits", f"{ratio:.1f} times as long", "12 times", ratio <= 12)


def _seconds(edits: int) -> float:
    wiki = GeneratedGame(1, _PLAYERS, _RULES).make_edits(edits).wiki
    return cpu_seconds(lambda: audit(wiki, "Gamestate", Request()))


def accuracy(folder: Path) -> Iterator[Figure]:
    counts = Counter[tuple[str, str]]()
    for seed, (players, rules) in enumerate(_GAMES, 100):
        game = GeneratedGame(seed, players, rules).make_edits(200, slips=0.1)
        counts += game.tally(audit(game.wiki, "Gamestate", Request()).edits)
    legal, slips = (sum(count for (kind, _), count in counts.items() if kind == each) for each in ("legal", "slip"))
    explained, flagged = counts["legal", "legal"], counts["slip", "flagged"]
    yield Figure("Legal edits explained", f"{explained:,} of {legal:,}", "99 in 100", explained >= 0.99 * legal)
    yield Figure("Planted slips flagged", f"{flagged} of {slips}", "all", flagged == slips)
    yield Figure("Other slips, which legal moves happen to give", str(counts["no slip after all", "legal"]))
