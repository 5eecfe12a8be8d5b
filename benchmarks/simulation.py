"""Plays seeded dynasties until enough faults have happened, or replays one. docs/simulation.md has the method."""

import argparse
import sys
import time
from collections import Counter
from itertools import count

from rich.console import Console
from rich.progress import Progress
from rich.table import Table

from tests.simulation.model.checks import STUCK, Failure
from tests.simulation.sites import KINDS
from tests.simulation.story import Outcome, play, shrink, story_of


def play_many(first_seed: int, wanted: int) -> bool:
    """Say whether every dynasty ended as it should."""
    faults: Counter[str] = Counter()
    done: Counter[str] = Counter()
    failed, console = [], Console()
    with Progress(console=console, transient=True) as progress:
        bar = progress.add_task("Faults", total=wanted)
        for seed in count(first_seed):
            outcome = _play_despite_errors(seed)
            faults += outcome.faults
            done += outcome.done
            progress.update(bar, completed=faults.total())
            if outcome.failures:
                failed.append(seed)
                print(f"Seed {seed}: {'; '.join(dict.fromkeys(each.rule for each in outcome.failures))}", flush=True)
            if faults.total() >= wanted:
                break
    console.print(_table("Fault", Counter(dict.fromkeys(KINDS, 0) | faults)), _table("In play", done))
    print(f"{faults.total():,} faults in seeds {first_seed} to {seed}, in {time.process_time():.0f} s of CPU time.")
    print(f"These seeds failed: {failed}" if failed else "Every dynasty ended as it should.")
    return not failed


def _play_despite_errors(seed: int) -> Outcome:
    try:
        return play(seed)
    except Exception as error:  # the bot has left something that the people or the model cannot make sense of
        return Outcome([Failure(STUCK, f"the simulation stops with {error!r}", "")], Counter(), Counter(), [])


def _table(heading: str, counts: Counter[str]) -> Table:
    table = Table(heading, "Happened")
    for name, number in counts.most_common():
        table.add_row(name, f"{number:,}")
    return table


def replay(seed: int, *, shrinks: bool) -> bool:
    story = story_of(seed)
    outcome = play(seed, story)
    if outcome.failures and shrinks:
        outcome = play(seed, shrink(seed, story, outcome.failures[0]))
    print(*outcome.diary, *(f"FAILED, {each.check}: {each.rule}. {each.detail}" for each in outcome.failures), sep="\n")
    return not outcome.failures


def main() -> None:
    parser = argparse.ArgumentParser(prog="python -m benchmarks.simulation", description=__doc__)
    parser.add_argument("--count", type=int, default=100_000, help="play until this many faults have happened")
    parser.add_argument("--seed", type=int, default=1, help="of the first dynasty; each later one takes the next")
    parser.add_argument("--replay", type=int, metavar="SEED", help="print one dynasty's story, shrunk if it fails")
    parser.add_argument("--whole", action="store_true", help="do not shrink the story")
    options = parser.parse_args()
    if options.replay is None:
        sys.exit(not play_many(options.seed, options.count))
    sys.exit(not replay(options.replay, shrinks=not options.whole))


if __name__ == "__main__":
    main()
