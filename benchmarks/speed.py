"""`python -m benchmarks.speed [NAME...]` prints each figure beside its target. docs/speed.md has the methods."""

import argparse
import sys
import tempfile
from concurrent.futures import ProcessPoolExecutor
from importlib import import_module
from multiprocessing import get_context
from pathlib import Path

from benchmarks.measuring import Figure

MEASUREMENTS = {
    "idle": "idle:measure",
    "holds": "holds:measure",
    "pace": "pace:measure",
    "released": "released:measure",
    "cell": "cell:measure",
    "history": "volume:catch_up",
    "daily": "volume:daily",
    "moves": "scaling:moves",
    "players": "scaling:players",
    "polls": "volume:many_polls",
    "backlog": "backlog:measure",
    "audit": "audit:speed",
    "explaining": "audit:accuracy",
    "console": "console:measure",
    "limits": "limits:measure",
}


def _measure(name: str) -> bool:
    module, function = MEASUREMENTS[name].split(":")
    holds = True
    with tempfile.TemporaryDirectory() as folder:
        for figure in getattr(import_module(f"benchmarks.{module}"), function)(Path(folder)):
            print(_line(figure), flush=True)
            holds &= figure.holds
    return holds


def _line(figure: Figure) -> str:
    mark = "MISSED" if not figure.holds else "ok" if figure.target else ""
    return f"{mark:7}{figure.work}: {figure.measured}" + (f" (target: {figure.target})" if figure.target else "")


def main() -> None:
    parser = argparse.ArgumentParser(prog="python -m benchmarks.speed", description="Measure nomicbot.")
    parser.add_argument("names", nargs="*", metavar="NAME", help=f"any of {', '.join(MEASUREMENTS)}; default: all")
    names = parser.parse_args().names or list(MEASUREMENTS)
    if unknown := [name for name in names if name not in MEASUREMENTS]:
        parser.error(f"there is no measurement {unknown[0]}; the names are {', '.join(MEASUREMENTS)}")
    # A new process for each, so that none inherits another's caches or memory.
    with ProcessPoolExecutor(1, get_context("spawn"), max_tasks_per_child=1) as pool:
        sys.exit(0 if all(list(pool.map(_measure, names))) else 1)


if __name__ == "__main__":
    main()
