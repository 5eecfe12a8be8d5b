"""Every case file, through the real cycle."""

from pathlib import Path

import pytest

from bot.demo.samples import GAMES
from bot.replay.case import read_cases
from bot.replay.runner import run_case

FILES = sorted([*(Path(__file__).parent / "cases").glob("*.toml"), *GAMES.glob("*.toml")])


@pytest.mark.parametrize("path", FILES, ids=lambda path: f"{path.parent.name}/{path.name}")
def test_cases_pass(path):
    outcomes = [run_case(case) for case in read_cases(path)]
    failures = [f"{outcome.title}: {failure}" for outcome in outcomes for failure in outcome.failures]
    assert not failures, "\n".join(failures)
