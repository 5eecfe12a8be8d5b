"""A sample of the simulation, and proof that it can fail. docs/simulation.md has the method."""

import subprocess
import sys
from functools import cache
from pathlib import Path

import pytest

from tests.simulation import acts, planted
from tests.simulation.model.checks import CHECKS
from tests.simulation.story import lay_a_fault, play, run_the_bot, shrink, story_of


@pytest.mark.parametrize("seed", [1, 5, 7])  # one of each pack
def test_a_dynasty_ends_as_it_should(seed):
    outcome = play(seed)
    assert outcome.faults.total() > 0
    assert outcome.failures == [], f"To shrink it: python -m benchmarks.simulation --replay {seed}"


def test_a_seed_replays_exactly():
    story = story_of(1, scenes=5)
    assert play(1, story).diary == play(1, story).diary


def failed_checks(seed):
    return {failure.check for failure in play(seed, story_of(seed, scenes=6)).failures}


failed_checks_with_none_planted = cache(failed_checks)


@pytest.mark.parametrize("plant", planted.PLANTED)
def test_a_planted_fault_is_caught(monkeypatch, plant):
    check, first = planted.PLANTED[plant]
    plant(monkeypatch.setattr)
    seed = next(seed for seed in range(first, first + 40) if check in failed_checks(seed))
    monkeypatch.undo()
    assert not failed_checks_with_none_planted(seed)


def test_every_check_has_two_planted_faults():
    assert sorted(check for check, _ in planted.PLANTED.values()) == sorted(CHECKS * 2)


def test_a_failure_shrinks_to_the_step_that_shows_it(monkeypatch):
    planted.a_save_is_made_from_an_old_revision(monkeypatch.setattr)
    needed = [(acts.announce, 0), (acts.add_a_remark, 0)]
    story = [(acts.chat, 1), (lay_a_fault, 2), (run_the_bot, 3), needed[0], (acts.chat, 4), needed[1]]
    assert shrink(1, story, play(1, story).failures[0]) == needed


def test_the_model_imports_nothing_of_the_bot():
    script = "import sys, tests.simulation.model.checks; print(*(name.partition('.')[0] for name in sys.modules))"
    root = Path(__file__).parents[2]
    imported = subprocess.run([sys.executable, "-c", script], cwd=root, capture_output=True, text=True, check=True)
    assert "tests" in imported.stdout.split()
    assert not {"bot", "parsers"} & set(imported.stdout.split())
