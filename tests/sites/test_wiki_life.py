"""What admins and hosts do to a real MediaWiki on ordinary days, and a second copy of the bot."""

import json
import shutil

import pytest

from bot.sites.protocols import SaveRefused
from tests.live import LiveGame, nomicbot
from tests.play import PICK, page

CAPTCHA = """wfLoadExtension('ConfirmEdit'); $wgCaptchaTriggers['addurl'] = true;
$wgGroupPermissions['bot']['skipcaptcha'] = false;"""


@pytest.fixture
def game(mediawiki, tmp_path):
    with LiveGame(mediawiki, tmp_path, page("village.wiki")) as game:
        game.run()
        yield game


def warnings(game):
    return " ".join(note["text"] for note in json.loads(game.command("status", "--json").stdout)["warnings"])


def test_a_tracker_that_is_restored_without_its_last_revision(game, mediawiki):
    kept = mediawiki.adapter().read(game.tracker)
    game.say("Alder", "I travel to Forest.")
    game.run()
    lost = game.bot_edits()[0].summary[:6]
    mediawiki.act("Admin", "delete", title=game.tracker)
    game.run(status=1)
    mediawiki.act("Admin", "undelete", title=game.tracker, timestamps=f"{kept.time:%Y-%m-%dT%H:%M:%SZ}")
    game.say("Birch", "I travel to Forest.")
    game.run()
    game.run()
    assert [edit.summary[8:13] for edit in game.bot_edits()] == ["Birch"]
    assert game.notices()[-1].startswith("Accepted: Birch")
    assert f"must be made by hand: {lost}." in warnings(game)


def test_a_moved_tracker_is_the_same_game_once_the_config_follows(game, mediawiki):
    fight = game.post("Alder", "Out!", PICK)
    game.run()
    moved = f"{game.tracker} (archive)"
    mediawiki.act("Admin", "move", **{"from": game.tracker, "to": moved})
    assert "correct `tracker` in the config" in game.run(status=1).stderr
    game.tracker = moved
    game.configure(game={"tracker": moved})
    assert "has been moved" in nomicbot("doctor", folder=game.folder, env=game.env).stdout
    game.wait(hours=25)
    game.run()
    assert "wins the Fight" in game.notices(fight)[-1]
    assert len(game.bot_edits()) == 1


def test_a_copy_of_the_tracker_is_another_game(game, mediawiki):
    mediawiki.edit(f"{game.tracker} again", game.text)
    game.configure(game={"tracker": f"{game.tracker} again"})
    assert "takes a new ledger" in game.run(status=2).stderr


def test_clocks_that_are_a_month_ahead_for_one_poll(game, mediawiki):
    fight = game.post("Alder", "Out!", PICK)
    game.run()
    game.wait(days=30)
    assert "clock has leapt 30 days ahead" in game.run(status=1).stderr
    assert "clock has leapt" in mediawiki.text("User:RefBot/Status")
    game.wait(days=-30)
    game.say("Birch", "I spend 11 Time fighting", fight)
    game.run()
    assert [notice.split(":")[0] for notice in game.notices(fight)] == ["Accepted", "Accepted"]


@pytest.mark.parametrize("has_copied_ledger", [False, True])
def test_a_second_copy_notices_and_stops(game, mediawiki, tmp_path, has_copied_ledger):
    other = tmp_path / "other"
    other.mkdir()
    for name in ["config.toml", "nomicbot.sqlite"][: 1 + has_copied_ledger]:
        shutil.copy(tmp_path / name, other)

    def run_second():
        game.wait(minutes=1)
        return nomicbot("run", "--once", folder=other, env=game.env)

    assert run_second().returncode == 0
    game.run()
    game.say("Alder", "I travel to Forest.")
    second = run_second()
    assert (second.returncode, game.notices()) == (2, [])
    assert "Another copy of nomicbot" in second.stderr
    game.run()
    assert len(game.notices()) == 1
    assert "A second copy" in warnings(game)

    mediawiki.edit("User:RefBot/Status", "", "Admin")  # the first is shut down for good
    assert run_second().returncode == 0


@pytest.mark.parametrize("php", ["$wgSpamRegex = ['/forbidden/'];", "$wgMaxArticleSize = 1;", CAPTCHA])
def test_a_refusal_of_one_text_is_told_apart_from_other_failures(mediawiki, php):
    wiki, text = mediawiki.adapter(), "A forbidden link to http://example.org/ " * 40
    with mediawiki.settings(php), pytest.raises(SaveRefused):
        wiki.save("Refused text", text, None, "Test")


def test_a_move_that_the_spam_filter_stops_is_held_alone_and_can_be_dismissed(game, mediawiki):
    game.say("Alder", "I travel to Miller's Pond.")
    game.say("Birch", "I travel to Forest.")
    with mediawiki.settings("$wgSpamRegex = ['/Alder[ |]+Miller/'];"):
        game.run()
        held, accepted = game.notices()
        (entry,) = json.loads(game.command("status", "--json").stdout)["held"]
        assert "is dismissed" in game.command("dismiss", entry["ref"]).stdout
    assert (held.split(",")[0], accepted.split(",")[0]) == ("Held: Alder", "Accepted: Birch")
    assert [edit.summary[8:13] for edit in game.bot_edits()] == ["Birch"]


def test_the_write_test_finds_a_captcha_on_links(game, mediawiki):
    def doctor():
        return nomicbot("doctor", "--write-test", folder=game.folder, env=game.env).stdout

    assert "ok    The wiki takes links" in doctor()
    with mediawiki.settings(CAPTCHA):
        assert "FAIL  The wiki refuses links" in doctor()
