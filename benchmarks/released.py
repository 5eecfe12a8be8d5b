"""A long replay and a catch-up, beside the same work done by the first release."""

import io
import subprocess
import sys
import tarfile
from collections.abc import Iterator, Sequence
from pathlib import Path
from statistics import median

from benchmarks.measuring import Figure, Run, compiled, run_process, succeeded
from benchmarks.scaling import write_case

RELEASED = "5fe5cf5"
MOVES, ROUNDS = 3000, 3
_TODAY = Path(__file__).parent.parent
_NOMICBOT = "from bot.cli import main; main()"
# Each commit plays it with its own harness, since that reaches into the bot. Inventing the game is not timed.
_CATCH_UP = """
import pathlib, tempfile
from benchmarks.measuring import cpu_seconds
from benchmarks.playing import YEAR, Table
from benchmarks.village import Village
from benchmarks.volume import COMMENTS, POSTS, YEARS
with tempfile.TemporaryDirectory() as folder:
    table = Table(Village(), pathlib.Path(folder))
    for step in table.village.history(POSTS, COMMENTS, YEARS * YEAR):
        table.take(step)
    print(cpu_seconds(table.poll))
    table.finish()
"""


def measure(folder: Path) -> Iterator[Figure]:
    archive = subprocess.run(["git", "archive", RELEASED], cwd=_TODAY, stdout=subprocess.PIPE, check=True).stdout
    with tarfile.open(fileobj=io.BytesIO(archive)) as files:
        files.extractall(folder / "released")
    _run_both([_NOMICBOT, "replay", str(write_case(folder, 10))], folder)  # compiles them
    replay = [_NOMICBOT, "replay", str(write_case(folder, MOVES))]
    rounds = [[run.cpu for run in _run_both(replay, folder)] for _ in range(ROUNDS)]
    yield _figure(f"A replay of {MOVES:,} moves", *map(median, zip(*rounds, strict=True)))
    catch_ups = _run_both([_CATCH_UP], folder)
    yield _figure("The twenty-year catch-up", *(float(run.output.split()[-1]) for run in catch_ups))


def _run_both(program: Sequence[str], folder: Path) -> list[Run]:
    """Today's and then the released. `python -c` imports from the folder that it is run in, before any other copy."""
    checkouts = (_TODAY, folder / "released")
    return [succeeded(run_process([sys.executable, "-c", *program], each, compiled(folder))) for each in checkouts]


def _figure(work: str, ours: float, theirs: float) -> Figure:
    measured = f"{ours / theirs:.2f} of the released commit's CPU time, {ours:.1f} s to {theirs:.1f} s"
    return Figure(work, measured, "0.6", ours <= 0.6 * theirs)
