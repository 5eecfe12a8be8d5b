"""Moves that wait on one thread of a real WordPress: what catching up costs it and a real MediaWiki."""

from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

from benchmarks.measuring import Figure
from tests.faults.game import BEGINS
from tests.faults.rig import MINUTE
from tests.faults.wordpress import WordPressRig
from tests.play import TRACKER
from tests.servers.mediawiki import MediaWikiServer
from tests.servers.wordpress import WordPressServer

FEW, MANY = 20, 200


@dataclass(frozen=True)
class Cost:
    requests: dict[str, int]  # by site
    size: int  # of addresses and bodies, both ways
    ahead_of_other_thread: int  # notices sent before that of a later move on another thread


def measure(folder: Path) -> Iterator[Figure]:
    (folder / "wiki").mkdir()
    with MediaWikiServer(folder / "wiki") as mediawiki, WordPressServer(folder / "blog") as wordpress:
        few, many = (_catch_up(WordPressRig(mediawiki, wordpress, "fights"), moves) for moves in (FEW, MANY))
    each, growth = sum(many.requests.values()) / MANY, many.size / few.size
    shares = ", ".join(f"{site} {count / MANY:.1f}" for site, count in many.requests.items())
    yield Figure(f"{MANY} moves waiting on WordPress, requests a move", f"{each:.1f} ({shares})", "5", each <= 5)
    yield Figure(f"Their bytes, against those of {FEW} moves", f"{growth:.1f} times", "12 times", growth <= 12)
    ahead = many.ahead_of_other_thread
    yield Figure("Their notices sent before another thread's", str(ahead), "1", ahead <= 1)


def _catch_up(rig: WordPressRig, moves: int) -> Cost:
    """Counts the poll that rules and the next, which reads the bot's own comments."""
    rig.timeout = 60
    rig.pages[TRACKER] = rig.pages[TRACKER].replace("|| 60 || 95.2", "|| 9000 || 9000")  # Cedar's Time and Heat
    with rig:
        rig.wait(BEGINS - rig.clock.now)
        rig.post("Birch", "Elsewhere", "Or move here.")
        rig.next_poll()
        for number in range(moves):
            rig.wait(MINUTE / 10)
            rig.say("Cedar", f"I travel to {('Forest', 'Village Square')[number % 2]}. That is walk {number}.")
        rig.say("Alder", "I travel to Forest", on="Elsewhere")
        for proxy in rig.proxies.values():
            proxy.answered.clear()
        for _ in range(2):
            rig.next_poll()
        traffic = {site: proxy.answered for site, proxy in rig.proxies.items()}
        notices = [request.form["comment"] for request, _ in traffic["blog"] if request.is_write]
        assert len(notices) == len(rig.bot_edits()) == moves + 1, rig.trouble
    return Cost(
        {site: len(exchanges) for site, exchanges in traffic.items()},
        sum(len(ask.path) + len(ask.body) + len(reply.body) for each in traffic.values() for ask, reply in each),
        next(place for place, text in enumerate(notices) if "Alder" in text),
    )
