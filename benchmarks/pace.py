"""How soon a move is answered, and how often the sites are asked, in a day of play on a simulated clock."""

from collections import deque
from collections.abc import Iterator
from datetime import timedelta
from itertools import accumulate, pairwise
from pathlib import Path
from random import Random
from statistics import median
from threading import Event

from benchmarks.measuring import Figure
from benchmarks.playing import Table
from benchmarks.village import Village
from bot.config.model import BotConfig
from bot.service.poll import run_poll
from bot.service.running import is_lively
from bot.service.schedule import poller_for

DAY = 86_400  # seconds
BURSTS, MOVES_IN_A_BURST = 10, 4
_SOON = 300  # seconds


def measure(folder: Path) -> Iterator[Figure]:
    wait, polls = _play_a_day(folder / "default", BotConfig())
    fixed_wait, fixed_polls = _play_a_day(folder / "fixed", BotConfig(every="60s"))
    measured = f"{wait:.0f} s, {wait / fixed_wait:.2f} of the {fixed_wait:.0f} s at a fixed 60 s"
    yield Figure("Median wait for a reply to a move that follows another", measured, "20 s", wait <= 20)
    measured = f"{polls / fixed_polls:.2f} times as many, {polls:,} to {fixed_polls:,}"
    yield Figure("Polls in that day", measured, "1.5 times", polls <= 1.5 * fixed_polls)


def _times_of_moves() -> list[float]:
    random, times = Random(7), []
    for hour in random.sample(range(23), BURSTS):
        gaps = (random.uniform(20, _SOON) for _ in range(MOVES_IN_A_BURST - 1))
        times += accumulate(gaps, initial=3600 * hour + random.uniform(0, 1800))
    return sorted(times)


def _play_a_day(folder: Path, config: BotConfig) -> tuple[float, int]:
    """The median wait in seconds, and the number of polls."""
    folder.mkdir()
    table, times = Table(Village(), folder), _times_of_moves()
    began, coming, polls = table.clock.now, deque(times), 0

    def poll() -> bool:
        nonlocal polls
        polls += 1
        return is_lively(run_poll(table.services))

    poller = poller_for(config, poll, Event())
    for turn in range(0, DAY, int(poller.every.total_seconds())):
        while coming and coming[0] <= turn:
            table.clock.now = began + timedelta(seconds=coming.popleft())
            table.take(table.village.move() | {"wait": "0s"})
        table.clock.now = began + timedelta(seconds=turn)
        poller()
    table.finish()
    replies = [each.time for each in table.blog.thread(table.standing).comments if each.author.is_bot]
    # The real sites' adapters see only what is older than the margin. Those in this process have none.
    waits = [(reply - began + config.margin).total_seconds() - time for time, reply in zip(times, replies, strict=True)]
    following = [wait for wait, (last, time) in zip(waits[1:], pairwise(times), strict=True) if time - last <= _SOON]
    return median(following), polls
