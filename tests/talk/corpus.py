"""Model-labelled comments, and what the bot makes of them. Run as a module, it prints the figures."""

import re
import sys
from dataclasses import dataclass
from functools import cache
from pathlib import Path

from bot.engine.moves import moves_in, next_move
from bot.engine.state import Message
from tests.play import Play, page

FILES = sorted(Path(__file__).parent.glob("*.txt"))
MORE_RULES = """|-
| I launch a Ship called {name: text} || || gain 1 Gems
|-
| I swim to the {where: Wreck, Reef} || || gain 1 Gems
|-
| I end the turn || || gain 1 Gems
|}"""
HOUSE = {"Gamestate": page("camp.wiki"), "House Rules": page("moves.wiki").rstrip().removesuffix("|}") + MORE_RULES}


@dataclass(frozen=True)
class Sample:
    pack: str
    label: str
    moves: tuple[str, ...]
    html: str


def samples(files=FILES):
    for line in (line for file in files for line in file.read_text(encoding="utf-8").splitlines()):
        if heading := re.fullmatch(r"\[(\w+)\] (play|ask|unsure|chat)(?:: (.*))?", line):
            pack, label, moves = heading[1], heading[2], tuple(heading[3].split("; ")) if heading[3] else ()
        elif line and not line.startswith("# "):
            yield Sample(pack, label, moves, line)


@cache
def _state(pack):
    return Play(pack, pages=HOUSE if pack == "house" else None).view.state()


def outcome(sample):
    """One of "played", "wrong", "answered" and "silent"."""
    state = _state(sample.pack)

    def message(html):
        return Message("Fern", "Fern", state.now, html, "1")

    first = next_move(state, message(sample.html))
    if first is None or first.found.problem:
        return "answered" if first else "silent"
    meant = [next_move(state, message(move)).signature for move in sample.moves]
    return "played" if [move.signature for move in moves_in(state, message(sample.html))] == meant else "wrong"


def figures(results):
    """The four measures, each as a count and a total."""

    def share(wanted, *labels):
        outcomes = [result for sample, result in results if sample.label in labels]
        return outcomes.count(wanted), len(outcomes)

    return {
        "played wrongly": share("wrong", "play", "ask", "unsure", "chat"),
        "plain moves played": share("played", "play"),
        "moves met with silence": share("silent", "play", "ask"),
        "chat answered": share("answered", "chat"),
    }


if __name__ == "__main__":
    IDEAL = {"play": ["played"], "ask": ["answered"], "unsure": ["answered", "silent"], "chat": ["silent"]}
    results = [(sample, outcome(sample)) for sample in samples(list(map(Path, sys.argv[1:])) or FILES)]
    for sample, result in results:
        if result not in IDEAL[sample.label]:
            print(f"{sample.label}, but {result}: {sample.html}")
    for name, (count, total) in figures(results).items():
        print(f"{name}: {count} of {total}")
