"""A long replay and a catch-up, beside the same work done by the first release."""

import io
import subprocess
import sys
import tarfile
from collections.abc import Iterator, Sequence
from pathlib import Path
from statistics import median

from benchmarks.measuring import Figure, compiled, run_process, succeeded
from benchmarks.scaling import write_case

RELEASED = "5fe5cf5"
MOVES, ROUNDS = 1000, 3
_TODAY = Path(__file__).parent.parent
_NOMICBOT = "from bot.cli import main; main()"
# Each commit plays it with its own harness, since that reaches into the bot.
_CATCH_UP = f"""
import pathlib, tempfile
from benchmarks.scaling import _catch_up
with tempfile.TemporaryDirectory() as folder:
    _catch_up(pathlib.Path(folder), {MOVES})
"""


def measure(folder: Path) -> Iterator[Figure]:
    archive = subprocess.run(["git", "archive", RELEASED], cwd=_TODAY, stdout=subprocess.PIPE, check=True).stdout
    with tarfile.open(fileobj=io.BytesIO(archive)) as files:
        files.extractall(folder / "released")
    yield _compare(f"A replay of {MOVES:,} moves", [_NOMICBOT, "replay", str(write_case(folder, MOVES))], folder)
    yield _compare(f"A catch-up of {10 * MOVES:,} comments", [_CATCH_UP], folder)


def _compare(work: str, program: Sequence[str], folder: Path) -> Figure:
    def seconds(checkout: Path) -> float:
        """`python -c` imports from the folder that it is run in, before any installed copy."""
        return succeeded(run_process([sys.executable, "-c", *program], checkout, compiled(folder))).cpu

    rounds = [(seconds(_TODAY), seconds(folder / "released")) for _ in range(ROUNDS)]
    ours, theirs = map(median, zip(*rounds, strict=True))  # which passes over the round that compiles
    measured = f"{ours / theirs:.2f} of the released commit's CPU time, {ours:.1f} s to {theirs:.1f} s"
    return Figure(work, measured, "0.6", ours <= 0.6 * theirs)
