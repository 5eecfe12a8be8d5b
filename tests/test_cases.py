"""Every case of every case file, through real polls."""

from pathlib import Path

import pytest

from bot.demo.samples import GAMES
from bot.replay.case import read_cases
from bot.replay.runner import run_case

FILES = sorted([*(Path(__file__).parent / "cases").glob("*.toml"), *GAMES.glob("*.toml")])
CASES = [loaded for path in FILES for loaded in read_cases(path)]


def name_of(loaded):
    return f"{loaded.path.parent.name}/{loaded.path.stem}: {loaded.case.title}"


@pytest.mark.parametrize("loaded", CASES, ids=name_of)
def test_case(loaded):
    failures = run_case(loaded).failures
    assert not failures, "\n".join(failures)
