"""The contracts in pyproject.toml catch what they are for, and looking at a game never writes."""

import shutil
import sqlite3
import subprocess
import sys
from pathlib import Path

import pytest

from bot.game.view import GameView
from bot.ledger.ledger import Ledger
from bot.reports.explain import explain
from bot.reports.rules import describe_rules
from bot.reports.status import status_of
from tests.ledgers.keeping import HERE, resume

ROOT = Path(__file__).parents[1]


@pytest.mark.parametrize(
    ("module", "planted", "complaint"),
    [
        ("bot/game/hiatus.py", "import bot.rulings.apply", "bot.game is not allowed to import bot.rulings"),
        ("bot/sites/http.py", "import bot.engine.ruling", "bot.sites is not allowed to import bot.engine"),
        ("bot/votes/count.py", "import sqlite3", "bot.votes is not allowed to import sqlite3"),
        ("bot/stray.py", "", "bot.stray"),
    ],
)
def test_a_planted_import_is_caught(tmp_path, module, planted, complaint):
    for package in ("bot", "parsers"):
        shutil.copytree(ROOT / package, tmp_path / package, ignore=shutil.ignore_patterns("__pycache__"))
    shutil.copy(ROOT / "pyproject.toml", tmp_path)
    with (tmp_path / module).open("a") as file:
        file.write(f"\n{planted}\n")
    linter = Path(sys.executable).with_name("lint-imports")
    result = subprocess.run([linter, "--no-cache"], cwd=tmp_path, capture_output=True, text=True)
    assert result.returncode == 1
    assert complaint in result.stdout


def test_reports_need_no_right_to_write(tmp_path):
    play = resume(HERE / "v1", "fights", tmp_path)
    play.configure(names={"#99": "Alder"})  # a binding that the ledger does not have yet
    ledger = play.services.ledger = Ledger(play.services.ledger.path, "read")
    view = GameView(play.services, offline=True)
    assert status_of(view).held and describe_rules(view)
    assert all(explain(view, entry) for entry in ledger.recent_entries())
    with pytest.raises(sqlite3.OperationalError, match="readonly"):
        ledger.bind("99", "Alder")
