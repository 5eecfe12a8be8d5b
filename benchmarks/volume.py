"""A very long game: BlogNomic's twenty years in volume, and a bot that is never restarted."""

import gc
import time
from collections.abc import Iterator
from datetime import timedelta
from pathlib import Path

from benchmarks.measuring import Figure, memory_mb
from benchmarks.playing import YEAR, Table
from benchmarks.village import Village
from bot.cli.terminal import progress_bars

POSTS, COMMENTS, YEARS = 16_000, 145_000, 20
POLLS = 10_000


def catch_up(folder: Path) -> Iterator[Figure]:
    return _history("Twenty years in one catch-up", folder, timedelta.max)


def daily(folder: Path) -> Iterator[Figure]:
    return _history("Twenty years, polled daily", folder, timedelta(days=1))


def _history(work: str, folder: Path, every: timedelta) -> Iterator[Figure]:
    began, village = time.perf_counter(), Village()
    table = Table(village, folder)
    polled = table.clock.now
    with progress_bars() as progress:
        table.services.progress = progress
        for done, step in enumerate(village.history(POSTS, COMMENTS, YEARS * YEAR), 1):
            table.take(step)
            progress("Playing", done, POSTS + COMMENTS + COMMENTS // 100)
            if table.clock.now - polled >= every:
                polled += every
                table.poll()
        table.poll()
    wall, cpu, peak = time.perf_counter() - began, time.process_time(), memory_mb(peak=True)
    measured = f"{wall:.0f} s, {cpu:.0f} s of it CPU time; {table.finish()}"
    # The target is for the volume. Daily polls add 7,300 status pages to it.
    yield Figure(work, measured, "120 s", wall < 120) if every == timedelta.max else Figure(work, measured)
    yield Figure(f"{work}, memory", f"{peak:.0f} MB", "500 MB", peak < 500)


def many_polls(folder: Path) -> Iterator[Figure]:
    """A week of polls a minute apart, with a post or comment every half hour."""
    village = Village()
    table, steps, sizes = Table(village, folder), village.history(POSTS, COMMENTS, YEARS * YEAR), {}
    for number in range(1, POLLS + 1):
        if number % 30:
            table.clock.advance(timedelta(minutes=1))
        else:
            table.take(next(steps) | {"wait": "1m"})
        table.poll()
        if not number % 2000:
            gc.collect()
            sizes[number] = memory_mb(peak=False)
    measured = ", ".join(f"{size:.1f} MB at {number:,}" for number, size in sizes.items())
    is_flat = sizes[POLLS] < 1.1 * sizes[2000]
    yield Figure(f"Memory over {POLLS:,} polls", f"{measured}; {table.finish()}", "within 10%", is_flat)
