"""The packs, `private` and `dice verify`, as installed, against a real MediaWiki."""

import re

import pytest
from bs4 import BeautifulSoup

from tests.live import LiveGame, nomicbot
from tests.play import page


def test_an_attempt_is_logged_and_anyone_can_catch_a_changed_digit(mediawiki, tmp_path):
    souls = page("souls.wiki").replace("Rowan I || Lost", "Rowan I || Cole", 1)  # a Sword with Heritage
    with LiveGame(mediawiki, tmp_path, souls, packs=["challenges"]) as game:
        history, log = f"History of {game.tracker}", f"User:RefBot/Dice/{game.tracker}"
        mediawiki.edit(history, page("dynasties.wiki"), "Admin")
        game.configure(packs={"challenges": {"history_page": history}})
        game.run()
        story = game.post("Dusk", "Story Post: The Pit", "I create a Challenge in Rowan I with Orb as the Prize")
        game.say("Cole", "I attempt the Challenge for Orb")
        game.run()
        game.wait(days=1)
        game.run()

        assert (
            game.text
            == souls.replace("Myke I || Dusk", "Myke I || Cole")
            .replace("Dark || 9", "Dark || 7")
            .replace("Cole || Mortal || 0 || 0", "Cole || Mortal || 0 || 1")
            .rstrip()
        )
        assert "is closed" in game.notices(story)[-1]
        face = int(re.search(r"DICE9 gives (\d)", game.notices()[-1])[1])
        rendered = BeautifulSoup(mediawiki.ask("parse", page=log)["parse"]["text"], "lxml")
        roll, key = (item.get_text() for item in rendered.select("li"))
        assert f"roll 1: DICE9 = {face} (by Cole)" in roll and "(rolls that day: 1)" in key

        (tmp_path / "nomicbot.sqlite").unlink()
        game.env = {}
        (tmp_path / "log.wiki").write_text(text := mediawiki.text(log))
        for source in ([], ["--api", mediawiki.api, "--page", log], ["--file", "log.wiki"]):
            passed = game.command("dice", "verify", *source).stdout
            assert passed == "The dice log passes the check. Rolls checked: 1. Waiting for their day's key: 0.\n"
        mediawiki.edit(log, text.replace(f"= '''{face}'''", f"= '''{face % 9 + 1}'''"))
        assert f"gives {face}" in game.command("dice", "verify", status=1).stdout
        assert not (tmp_path / "nomicbot.sqlite").exists()


def test_a_corsair_raid_takes_the_bribes_that_were_given_in_private(mediawiki, tmp_path):
    island = page("island.wiki").replace("Amber King", "Corsair")
    with LiveGame(mediawiki, tmp_path, island, packs=["raids"]) as game:

        def private(*words, status=0):
            result = nomicbot("private", *words, folder=tmp_path)  # with no password
            assert result.returncode == status, result.stderr
            return result.stdout + result.stderr

        assert "has not run" in private("Ana", "Bribe", "1 Wood", status=2)
        game.run()
        assert private("eli", "bribe", "1 Wood, 2 Iron") == "Eli: Bribe 1 Wood, 2 Iron\n"
        private("Ana", "Bribe=2 Stone")
        private("Bo", "Bribe", "1", "Rye")
        assert private("Bo", "--clear") == "Bo has no private values.\n"
        assert "Did you mean Dara?" in private("Darra", status=2)
        assert "positive" in private("Dara", "Bribe", "-2 Stone", status=2)
        game.configure(wiki={"api": f"{game.server.url}/no-wiki-here/api.php"})
        assert private() == "Ana: Bribe 2 Stone\nEli: Bribe 1 Wood, 2 Iron\n"
        game.configure(wiki={"api": mediawiki.api})
        game.say("Admin", "I produce Resources")
        game.run()

        (edit,) = game.bot_edits()
        assert "! Injured\n| Cy\n" in edit.text and "|| 4 Wood, 2 Stone ||" in edit.text
        assert re.search(r"\| Eli .*\|\| 5 Stone \|\| - \|\| (Farm|Mill) \|\|", edit.text)
        assert "2 Iron" not in game.notices()[-1] and " roll " not in mediawiki.text(f"User:RefBot/Dice/{game.tracker}")
        assert private() == "Nobody has any private values.\n"


@pytest.mark.parametrize(
    ("command", "cause"),
    [
        ("dice verify", "no config"),
        ("dice verify --file absent.wiki", "Cannot read absent.wiki"),
        ("dice verify --file log.wiki --config config.toml", "just one way"),
        ("dice verify --api nonsense", "--page"),
        ("dice verify --api nonsense --page Log", "--api must be a web address"),
        ("private --clear", "takes a player"),
        ("private Ana --claer", "no option --claer"),
    ],
)
def test_bad_usage_is_explained(tmp_path, command, cause):
    result = nomicbot(*command.split(), folder=tmp_path)
    assert result.returncode == 2 and cause in result.stderr
