import pytest

from tests.live import LiveGame
from tests.play import page

PLAYERS = ["Admin", "Alder", "Birch", "Birch Jr", "Cedar", "Dunn", "There"]


@pytest.fixture
def game(mediawiki, tmp_path, monkeypatch):
    """A game with nothing wrong, whose passwords are in this process's environment too."""
    with LiveGame(mediawiki, tmp_path, page("village.wiki")) as game:
        mediawiki.edit(game.ruleset, page("ruleset.wiki"), "Admin")
        game.blog.players = list(PLAYERS)
        game.say("Alder", "Good <b>morning</b>")
        game.share_passwords(monkeypatch)
        yield game
