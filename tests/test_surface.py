"""All that a release has offered is still offered. Lines are only ever added to released-surface.txt."""

import subprocess
from importlib.metadata import version
from pathlib import Path

from tests.live import NOMICBOT
from tests.surface import surface


def test_nothing_that_was_released_is_gone():
    released = (Path(__file__).parent / "released-surface.txt").read_text().splitlines()
    assert sorted(set(released) - set(surface())) == []


def test_version():
    printed = subprocess.run([NOMICBOT, "--version"], capture_output=True, text=True, check=True).stdout
    assert printed == f"nomicbot {version('nomicbot')}\n"
