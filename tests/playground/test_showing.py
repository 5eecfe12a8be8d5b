"""The page shows what the bot does, when it does it, and only to those who may see it."""

import re

import pytest

from bot.demo.samples import SAMPLES
from tests.live import nomicbot
from tests.playground.user import User

FIGHT = "I pick a fight to move Birch to Forest"


def last_ref(user):
    return re.findall(r"\[ref\s(\w+)", user.texts(".notice")[-1])[-1]


def test_only_its_player_and_the_emperor_see_a_bribe():
    user = User("raids")
    user.press("Eli")
    user.press("Tell", secret="4711 Iron")
    for actor, sees in {"Eli": True, "Cy": False, "Fern": True, "Stranger": False}.items():
        user.press(actor)
        assert ("4711 Iron" in str(user.page)) == sees
    user.press("Take back")
    assert "4711 Iron" not in str(user.page)


def test_a_private_order_and_its_answer_are_seen_by_its_player_and_the_emperor_alone():
    user = User("raids")
    user.press("Eli")
    user.press("I offer a Bribe", text="Unsent")
    assert (user.typed("order"), user.typed("text")) == ("I offer a Bribe of 2 Wood", "Unsent")
    user.press("Send in private", order="I offer a Bribe of 4711 Iron")
    assert "Your Bribe is now 4711 Iron" in " ".join(user.texts(".private.notice"))
    assert user.texts(".last-step") == ["Last step: Eli's private order"] and user.typed("order") == ""
    for actor, sees in {"Cy": False, "Fern": True, "Stranger": False}.items():
        user.press(actor)
        assert ("4711 Iron" in str(user.page)) == bool(user.texts(".private")) == sees
    assert user.save_and_replay()["steps"] == [
        {"by": "Eli", "privately": "I offer a Bribe of 4711 Iron", "is": "accepted"}
    ]


@pytest.mark.parametrize("jump", ["To the deadline", "+ 1 day", "+ 1 week"])
def test_a_wait_has_the_reminder_and_the_ending_each_at_its_own_time(jump):
    user = User()
    user.post("Alder", "One bed", FIGHT)
    user.press(jump)
    assert user.texts(".notice time")[1:] == ["Tue 5 Mar 2024 06:01 UTC", "Tue 5 Mar 2024 10:01 UTC"]
    assert "Reminder" in user.texts(".notice")[1] and "wins the Fight" in user.texts(".notice")[2]
    saved = user.save_and_replay()
    user.press("Take back")
    assert len(user.steps) == 1
    user.press("Put it back")
    assert user.save_and_replay() == saved


def test_timed_rules_are_announced_and_each_runs_at_its_own_time():
    user = User("dynasty")
    assert "5 Mar 2024 06:00" in user.texts(".automatic")[0]
    user.press("To the next timed rule")
    assert user.texts(".changed") == ["Edit Tide: High changed from Low", "Edit Eel's Air: 3 changed from 1"]
    user.press("Wait", span="2d 5h")
    assert user.texts(".notice time") == [f"{day} Mar 2024 06:00 UTC" for day in ("Tue 5", "Wed 6", "Thu 7")]
    user.save_and_replay()


def test_the_house_rules_are_read_back_as_they_are_saved():
    user = User("house")
    assert user.texts(".read-back h4")[0] == "I forage" and "2" in user.texts(".read-back ul")[0]
    user.edit("House Rules", lambda text: text.replace("spend 2 Energy", "spend 77 Energy"))
    assert "77" in user.texts(".read-back ul")[0]


def test_hand_edits_are_explained_and_saved_with_their_verdicts():
    user = User("house")
    user.edit("Gamestate", lambda text: text.replace("4 || 3", "4 || 1").replace("1 || 9", "1 || 11"))
    user.set_cell("Oak's Berries", "99")
    odd, gift = user.texts(".hand-edit")
    assert "Legal" in gift and "I give 2 Berries to Nettle" in gift and "Legal" not in odd
    first = user.save_and_replay()["steps"][0]
    assert (first["is"], first["moves"]) == ("legal", ["I give 2 Berries to Nettle"])
    user.press("Turn it off")
    assert not user.texts(".hand-edit") and "is" not in user.save_and_replay()["steps"][0]


def test_commands_are_not_called_ignored_and_get_helpful_replies():
    user = User()
    user.post("Alder", "One bed", FIGHT)
    user.press("Wait", span="23h")
    user.say("Birch", f"RefBot: explain {last_ref(user)}", 1)
    assert "a reminder of the deadline" in user.texts(".notice")[-1]
    user.say("Birch", "I spend 11 Time fighting", 1)
    bid = last_ref(user)
    user.say("Fern", "RefBot: undo", 1)
    assert "and then a reference" in user.texts(".notice")[-1] and bid in user.texts(".notice")[-1]
    user.say("Fern", f"RefBot: undo {bid}", 1)
    assert user.visit.game.view.ledger.entry(bid).stage == "undone"
    assert "Ignored" not in user.page.text


def test_a_challenges_post_offers_an_attempt_on_that_challenge():
    user = User("challenges")
    user.post("Dusk", "Stair", "I create a Challenge in Myke II with Lantern as the Prize")
    assert "added to the Challenges table" in user.texts(".notice")[0]
    user.press("Bree")
    assert "I attempt the Challenge" in user.texts(".example:not(.illegal)")
    user.press("I attempt")
    user.press("Comment")
    assert "Dusk's Power" in user.texts(".notice.accepted")[-1]


def test_a_hiatus_shows_until_the_declaration_fails():
    user = User()
    user.post("Alder", "One bed", FIGHT)
    user.post("Birch", "Declaration of Victory: Warm", "I win.")
    assert user.texts(".pause")[0].startswith("Hiatus") and not user.texts(".example")
    assert "Hiatus" in user.texts(".standing")[0] and "To the deadline" not in user.texts("button")
    user.press("+ 1 week")
    user.press("Mark failed")
    assert "wins the Fight" in user.texts(".notice")[-1]
    assert not user.texts(".pause") and user.texts(".example")
    user.save_and_replay()


def test_retirement_shows_and_the_emperor_is_offered_its_undoing():
    user = User()
    user.post("Birch", "Ascension Address: Spring", "A new age.")
    assert user.texts(".pause")[0].startswith("Retired") and not user.texts(".example")
    user.press("Fern")
    user.press("RefBot: undo")
    user.press("Comment")
    assert not user.texts(".pause")


def test_only_votes_that_count_have_a_badge_and_an_old_proposal_says_that_none_do():
    user = User("votes")
    user.post("Alder", "Proposal: Hats", "Hats for all.")
    for voter, vote, text in [
        ("Birch", "AGAINST", ""),
        ("Birch", "FOR", ":AGAINST: no, wait"),
        ("Stranger", "FOR", ""),
        ("Cedar", "VETO", ""),
    ]:
        user.press(f"Comment and vote {vote}", by=voter, text=text)
    assert user.texts(".byline .badge") == ["✓ FOR"] and len(user.texts(".void")) == 4
    assert user.texts(".standing")[0].startswith("2 FOR, 0 AGAINST")
    user.press("Wait", span="29d")
    user.press("Comment and vote FOR", by="Cedar")
    assert "no longer counts its votes" in user.texts(".standing")[0] and not user.texts(".byline .badge")
    assert user.texts("time")[-1] == "Tue 2 Apr 2024 10:06 UTC"


def test_quoted_and_struck_words_look_it():
    user = User()
    user.say("Alder", "[quote]I yield[/quote] I travel to [s]Cabin[/s] Forest\nBye")
    assert user.texts(".words blockquote") == ["I yield"] and user.texts(".words del") == ["Cabin"]
    assert user.page.select_one("#step-1 .words").get_text().endswith("Cabin Forest\nBye")


def test_the_help_and_the_list_of_games_offer_every_sample():
    user, said = User(), nomicbot("playground", "--help").stdout
    user.press("Choose a game")
    assert user.texts(".packs strong") == list(SAMPLES) and all(name in said for name in SAMPLES)
