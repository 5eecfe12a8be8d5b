"""Changing one cell of a 1,000-row tracker, from the page's text to the new text."""

from collections.abc import Iterator
from functools import partial
from pathlib import Path
from statistics import median

import mwparserfromhell

from benchmarks.measuring import Figure, cpu_seconds
from benchmarks.village import player_names, tracker_text
from parsers.tracker import Address, Tracker

RUNS = 11


def _ours(text: str, name: str) -> str:
    return Tracker(text).edit({Address("Villager", name, "Time"): "7"}).text


def _theirs(text: str, name: str) -> str:
    page = mwparserfromhell.parse(text)
    for row in page.nodes[0].contents.ifilter_tags(recursive=False):
        cells = row.contents.filter_tags(recursive=False)
        if cells and cells[0].contents.strip() == name:
            cells[2].contents = " 7 "
            break
    return str(page)


def measure(folder: Path) -> Iterator[Figure]:
    names = player_names(1000)
    text, name = tracker_text(names), names[500]
    assert _ours(text, name) == _theirs(text, name) != text
    times = [[cpu_seconds(partial(edit, text, name)) for edit in (_ours, _theirs)] for _ in range(RUNS)]
    ours, theirs = map(median, zip(*times, strict=True))
    measured = f"{theirs / ours:.0f} times as fast as mwparserfromhell, {ours * 1000:.1f} ms to {theirs * 1000:.0f} ms"
    yield Figure("One cell of 1,000 rows", measured, "20 times", theirs >= 20 * ours)
