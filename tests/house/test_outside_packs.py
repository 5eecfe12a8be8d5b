"""Python packs from outside the project."""

import re
from pathlib import Path

import pytest

from bot import api
from tests.live import nomicbot
from tests.play import Play

MANUAL = (Path(__file__).parents[2] / "docs" / "python-packs.md").read_text()
EXAMPLE = re.search(r"```python\n(.*?)```", MANUAL, re.DOTALL)[1]
TRACKER = "Champion: '''None'''\n{|\n! Gnome !! Coins\n|-\n| Moss || 0\n|-\n| Nettle || 1\n|}"


def game(folder, source, dice=()):
    (folder / "dares.py").write_text(source)
    return Play("dares.py", folder=folder, pages={"Gamestate": TRACKER}, dice=dice)


def test_the_manuals_example(tmp_path):
    play = game(tmp_path, EXAMPLE, [3, "Nettle"])
    play.do("Moss", "I work")
    dare = play.do("Moss", "I dare Nettle", post="A dare")
    assert play.verdict(play.do("Moss", "I take the dare", on=dare)) == "rejected"
    play.do("Nettle", "I take the dare", on=dare)
    assert (play.cell("Moss", "Coins"), play.cell("Champion")) == ("4", "Nettle")
    play.do("Moss", "I dare Nettle", post="Again")
    play.do(wait="25h")
    assert play.cell("Champion") == "Moss"


def test_the_manual_names_all_of_the_api():
    members = [name for kind in (api.Game, api.Pack, api.Event, api.GridCell) for name in vars(kind) if name[0] != "_"]
    assert not [name for name in [*api.__all__, *members] if not re.search(rf"[`.=]{name}\b", MANUAL)]


@pytest.mark.parametrize(
    ("body", "reason"), [("gnome.coins = 1 // 0", "ZeroDivisionError"), ("while True: pass", "was stopped")]
)
def test_a_pack_that_raises_or_loops_holds_that_one_move(tmp_path, monkeypatch, body, reason):
    monkeypatch.setattr("bot.engine.watchdog.MAX_LINES", 100_000)
    broken = f'@pack.action("I break")\ndef smash(game: Rules, gnome: Gnome):\n    gnome.coins += 9\n    {body}\n'
    play = game(tmp_path, EXAMPLE + broken, [1])
    other, held = play.do("Moss", "I work", down=True), play.do("Nettle", "I break", down=True)
    later = play.do("Nettle", "I dare Moss", post="A dare")
    assert list(map(play.verdict, (other, held, later))) == ["accepted", "held", "accepted"]
    assert reason in play.said(held)
    assert play.cell("Nettle", "Coins") == "0"


def test_a_new_pack_passes_its_cases_until_an_example_is_wrong_and_is_never_overwritten(tmp_path):
    assert nomicbot("rules", "new", "orchard", folder=tmp_path).returncode == 0
    assert "2 passed" in nomicbot("replay", "orchard.toml", folder=tmp_path).stdout
    pack = tmp_path / "orchard.py"
    edited = pack.read_text().replace('["I forage"]', '["I scavenge"]').replace("Berries to Nettle", "Berries to Netle")
    pack.write_text(edited)
    failed = nomicbot("replay", "orchard.toml", folder=tmp_path)
    assert failed.returncode == 1
    assert '"I scavenge" is not read as "I forage"' in failed.stdout
    assert "Did you mean Nettle?" in failed.stdout
    assert nomicbot("rules", "new", "orchard", folder=tmp_path).returncode == 2
    assert pack.read_text() == edited
