import pytest

from bot.service.console import background
from tests.console.game import Game
from tests.playground.conftest import browser  # noqa: F401 - a fixture


@pytest.fixture
def game(tmp_path, monkeypatch):
    monkeypatch.setattr(background, "_PATIENCE_SECONDS", 60)  # so that a page is whole, however busy the machine
    return Game(tmp_path, monkeypatch)
