"""What ten times the moves, or ten times the players, costs."""

import tempfile
from collections.abc import Callable, Iterator
from functools import partial
from pathlib import Path
from statistics import mean

import tomli_w

from benchmarks.measuring import Figure, cpu_seconds
from benchmarks.playing import YEAR, Table
from benchmarks.village import EMPEROR, PACKS, Village
from bot.replay.case import read_cases
from bot.replay.runner import run_case

Game = Callable[[Path, int], object]  # plays at a size, in an empty folder


def moves(folder: Path) -> Iterator[Figure]:
    yield _tenfold("moves, in one catch-up", _catch_up, 300)
    yield _tenfold("moves, on one post with a poll after each", _on_one_post, 300)
    yield _tenfold("moves, on one post in `replay`", _replay, 300)


def players(folder: Path) -> Iterator[Figure]:
    yield _tenfold("players, in one catch-up", lambda folder, size: _catch_up(folder, 200, size), 100)
    yield _tenfold("players, with a poll after each move", lambda folder, size: _on_one_post(folder, 50, size), 100)


def _tenfold(what: str, game: Game, size: int) -> Figure:
    def seconds(size: int) -> float:
        with tempfile.TemporaryDirectory() as folder:
            return cpu_seconds(partial(game, Path(folder), size))

    seconds(size // 10)  # loads the code, whose cost would flatter the ratio
    # On a shared machine the same work can take half as long again, so the sizes take turns.
    rounds = [(seconds(size), seconds(10 * size), seconds(size)) for _ in range(3)]
    small = mean(each for before, _, after in rounds for each in (before, after))
    large = mean(each for _, each, _ in rounds)
    measured = f"{large / small:.1f} times the CPU time, {small:.2f} s for {size:,} and {large:.2f} s for {10 * size:,}"
    return Figure(f"Ten times the {what}", measured, "12 times", large <= 12 * small)


def _catch_up(folder: Path, moves: int, players: int = 20) -> None:
    table = Table(Village(players), folder)
    for step in table.village.history(moves, 10 * moves, YEAR * moves / 725):
        table.take(step)
    table.finish()


def _on_one_post(folder: Path, moves: int, players: int = 20) -> None:
    table = Table(Village(players), folder)
    for _ in range(moves):
        table.take(table.village.move())
        table.poll()
    table.finish()


def write_case(folder: Path, moves: int) -> Path:
    village = Village(dice=False)
    steps = [village.move() for _ in range(moves)]
    steps = [step | {"says": step["by"]} for step in steps]
    path = folder / "case.toml"
    path.write_text(tomli_w.dumps({"packs": PACKS, "emperor": EMPEROR, "pages": village.pages, "steps": steps}))
    return path


def _replay(folder: Path, moves: int) -> None:
    (case,) = read_cases(write_case(folder, moves))
    failures = run_case(case).failures
    assert not failures, failures[0]
