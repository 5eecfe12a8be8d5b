"""Moves that wait on one thread of a real WordPress: what catching up costs the sites."""

from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

from benchmarks.measuring import Figure
from tests.play import page
from tests.servers.wordpress import WordPressServer
from tests.wordpress_play import WordPressPlay

FEW, MANY = 20, 200


@dataclass(frozen=True)
class Cost:
    blog_requests: int
    blog_bytes: int
    ahead_of_other_thread: int  # notices sent before that of a later move on another thread


def measure(folder: Path) -> Iterator[Figure]:
    with WordPressServer(folder) as site:
        few, many = _catch_up(site, FEW), _catch_up(site, MANY)
    each, growth = many.blog_requests / MANY, many.blog_bytes / few.blog_bytes
    yield Figure(f"{MANY} moves waiting on WordPress, requests to it a move", f"{each:.2f}", "5", each <= 5)
    yield Figure(f"Their bytes against those of {FEW} moves", f"{growth:.1f} times", "12 times", growth <= 12)
    ahead = many.ahead_of_other_thread
    yield Figure("Notices sent before another thread's", str(ahead), "1", ahead <= 1)


def _catch_up(site: WordPressServer, moves: int) -> Cost:
    """Counts the poll that rules and the next, which reads the bot's own comments."""
    with WordPressPlay(site, page("village.wiki").replace("|| 60 || 95.2", "|| 9000 || 9000")) as game:
        other = game.post("Birch", "Elsewhere", "Or move here.")
        game.poll()
        for number in range(moves):
            game.say("Cedar", f"I travel to {('Forest', 'Village Square')[number % 2]}. That is walk {number}.")
        game.say("Alder", "I travel to Forest", other)
        game.proxy.answered.clear()
        game.poll()
        game.poll()
        assert [verdict for _, verdict in game.verdicts()] == ["accepted"] * (moves + 1), game.verdicts()
        traffic = game.proxy.answered
        notices = [request.form["comment"] for request, _ in traffic if request.is_write]
        assert len(notices) == moves + 1
        size = sum(len(request.path) + len(request.body) + len(reply.body) for request, reply in traffic)
        return Cost(len(traffic), size, next(place for place, text in enumerate(notices) if "Alder" in text))
