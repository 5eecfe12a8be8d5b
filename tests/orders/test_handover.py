"""Passing the game to a new dynasty, with no command typed."""

import pytest

from bot.config.dynasties import GameFiles
from bot.errors import log
from bot.reports.status import status_of
from bot.service import questions
from bot.service.dice import verify_page
from bot.service.private_orders import give_private
from parsers.blog.messages import Author
from tests.live import LiveGame, wait_until
from tests.on_disk import OnDisk
from tests.play import page

SEAS = '{| class="wikitable"\n! Sailor !! Gold !! Rum\n|-\n| Ann || 1 || 0\n|-\n| Bob || 2 || 0\n|}'
NAME_TRACKER = "RefBot: tracker High Seas"


def retire(game, winner="Cy"):
    game.wait(minutes=1)
    declaration = game.blog.add_post(winner, "Declaration of Victory: Mine", "I win.")
    game.run()
    game.wait(minutes=1)
    game.blog.set_status(declaration, "enacted")
    game.run()


def hand_over(game, tracker=SEAS):
    retire(game)
    game.wiki.edit("High Seas", tracker, "Cy")
    game.say("Fern", "RefBot: emperor Cy")
    return game.say("Cy", NAME_TRACKER)


def test_a_new_dynasty_begins_with_no_secrets_and_no_old_mistakes(game):
    give_private(game.path, "Bob", "I offer 0", "a")
    give_private(game.path, "Ann", "I offer 7", "a")
    ref = game.say("Bob", "I work")[-7:-1]
    written, said = game.path.read_text(), hand_over(game)
    assert "The dynasty of Cy has begun" in said
    assert "until they are edited: 3" in said
    assert (game.game.emperor, game.game.tracker, game.game.mode) == ("Cy", "High Seas", "advise")
    assert game.path.read_text() == written
    assert questions.secrets(game.path, None, None) == ["Nobody has any private values."]
    assert 'Bob, "I work"' in questions.explanation(game.path, ref, with_secrets=False)[0]

    game.blog.add_post("Cy", "Ascension Address: Ahoy", "All aboard.")
    game.wiki.edit("House Rules", game.wiki.text("House Rules").replace("1 Energy", "1 Rum"), "Cy")
    assert "Only the Emperor" in game.say("Fern", "RefBot: mode referee")
    game.say("Cy", "RefBot: mode referee")
    game.say("Bob", "I rest")
    assert "| Bob || 2 || 1" in game.wiki.text("High Seas")
    with game.view() as view:
        assert not status_of(view).changed_rules
    assert "first ruling" in game.say("Cy", "RefBot: undo handover")

    game.wait(days=1)
    game.run()
    report = verify_page(game.wiki, "User:RefBot/Dice/Gamestate")
    assert (report.checked, report.waiting, report.problems) == (1, 0, [])


def test_each_step_needs_the_right_person_and_the_step_before(game):
    assert "only once the dynasty is over" in game.say("Fern", "RefBot: emperor Cy")
    retire(game)
    assert "first name its next Emperor" in game.say("Cy", NAME_TRACKER)
    assert "Only the Emperor or an admin" in game.say("Cy", "RefBot: emperor Cy")
    assert "no account" in game.say("Ann", "RefBot: emperor Zed")
    assert "Cy is to be" in game.say("Ann", "RefBot: emperor cy.")
    for other in ("Bob", "Fern", Author("99", "Cy"), Author(None, "Cy")):
        assert "Only the next Emperor" in game.say(other, NAME_TRACKER)
    assert "a page of its own" in game.say("Cy", "RefBot: tracker Gamestate")
    assert "not its address" in game.say("Cy", "RefBot: tracker https://localhost/High_Seas")
    assert "no page" in game.say("Cy", NAME_TRACKER)
    game.wiki.edit("High Seas", "Soon.", "Cy")
    assert "no table" in game.say("Cy", NAME_TRACKER)
    assert game.game.emperor == "Fern"
    game.wiki.edit("High Seas", SEAS, "Cy")
    assert "has begun, with" in game.say("Cy", 'RefBot: tracker "High Seas".')


def test_a_handover_is_undone_and_made_again(game):
    hand_over(game)
    assert "Only the Emperor" in game.say("Bob", "RefBot: undo handover")
    game.say("Ann", "RefBot: mode advise")
    assert game.say("Ann", "RefBot: undo the handover").count("[ref") == 1
    assert (game.game.emperor, game.game.tracker, game.game.mode) == ("Fern", "Gamestate", "referee")
    assert "first name" in game.say("Cy", NAME_TRACKER)
    game.say("Fern", "RefBot: emperor Bob")
    assert "The dynasty of Bob" in game.say("Bob", NAME_TRACKER)
    report = verify_page(game.wiki, "User:RefBot/Dice/High Seas")
    assert not report.problems + report.warnings


def test_a_third_dynasty_follows_the_second(game):
    hand_over(game)
    retire(game, "Bob")
    game.wiki.edit("Dry Land", SEAS, "Bob")
    game.say("Cy", "RefBot: emperor Bob")
    assert "The dynasty of Bob" in game.say("Bob", "RefBot: tracker Dry Land")
    game.say("Bob", "RefBot: undo handover")
    assert (game.game.emperor, game.game.tracker) == ("Cy", "High Seas")


def test_a_later_edit_of_the_config_wins_for_that_key_alone(game):
    hand_over(game)
    for emperor in ("Bob", "Fern"):
        game.configure(game={"emperor": emperor})
        game.run()
        assert (game.game.emperor, game.game.tracker) == (emperor, "High Seas")


def test_a_crash_during_the_change_loses_and_repeats_nothing(game, monkeypatch):
    with monkeypatch.context() as patch, pytest.raises(ZeroDivisionError):
        patch.setattr(GameFiles, "begin", lambda *_: 1 / 0)
        hand_over(game)
    assert game.say("Bob", "Well?").count("has begun") == 1
    assert game.game.emperor == "Cy"


@pytest.mark.parametrize(
    ("tracker", "said"),
    [
        (SEAS, "Its packs: house."),
        (page("village.wiki"), "Its packs: fights."),
        (page("village.wiki").replace("Heat", "Mood"), "needs a column"),
    ],
)
def test_a_pack_goes_on_only_with_a_tracker_that_suits_it(tmp_path, monkeypatch, tracker, said):
    game = OnDisk(tmp_path, monkeypatch, {"Gamestate": page("village.wiki").replace("Cedar", "Cy")}, ["fights"])
    game.configure(packs={"fights": {"penalty": 20}})
    assert said in hand_over(game, tracker)


def test_the_running_bot_hands_over_on_a_real_wiki(mediawiki, tmp_path):
    with LiveGame(mediawiki, tmp_path, page("village.wiki")) as game:
        game.run()
        seas = f"{game.tracker} at sea"
        mediawiki.edit(seas, SEAS, "Alice")
        game.post("Alder", "Ascension Address: Ahoy", "All aboard.")
        game.say("Admin", "RefBot: emperor Alder")
        game.say("Alder", f"RefBot: tracker {seas}")
        game.wait(minutes=1)
        with game.start() as bot:
            try:
                wait_until(lambda: any("has begun, with" in notice for notice in game.notices()))
                game.say("Alder", "RefBot: mode referee")
                game.wait(minutes=1)
                wait_until(lambda: "referee mode" in game.notices()[-1])
            finally:
                bot.terminate()
        assert bot.returncode == 0
        assert seas in game.command("status").stdout
        assert "FAIL" not in game.command("doctor").stdout


@pytest.mark.parametrize("kept_by", ["RefBot: standing", "Chat."])
def test_an_old_post_that_was_in_use_is_still_heard_in_the_new_dynasty(game, kept_by):
    game.configure(game={"standing": []})
    for _ in range(3):
        game.say("Fern", kept_by)
        game.wait(days=4)
    assert "no standing post" in hand_over_to_automatic_rules(game)
    assert "now in referee mode" in game.say("Cy", "RefBot: mode referee")
    assert "Accepted" in game.say("Bob", "I work")


def hand_over_to_automatic_rules(game):
    daily = "\n{|\n! When !! Effects\n|-\n| every day || every player gains 1 Gold\n|}"
    game.wiki.edit("House Rules", game.wiki.text("House Rules") + daily, "Fern")
    return hand_over(game)


def test_the_old_rules_that_stay_are_named_and_those_left_behind_are_not_logged(game, caplog, monkeypatch):
    monkeypatch.setattr(log, "propagate", True)
    with caplog.at_level("INFO", log.name):
        said = hand_over(game)
    assert 'are in force: "I work", "I offer {n}", "I tip {target}"' in said
    assert "has begun" in caplog.text and "has a mistake" not in caplog.text


def test_help_in_a_retired_game_says_how_to_hand_over(game):
    retire(game)
    said = game.say("Bob", "RefBot: help")
    assert "emperor NAME" in said and "I work" not in said
