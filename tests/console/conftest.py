import pytest

from tests.console.game import Game


@pytest.fixture
def game(tmp_path, monkeypatch):
    return Game(tmp_path, monkeypatch)
