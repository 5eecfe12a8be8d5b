"""Playing in the playground, and saving what was played."""

import pytest
from hypothesis import given
from hypothesis import strategies as st

from bot.config.files import read_duration
from bot.demo.samples import GAMES, SAMPLES
from bot.web.playground.clock import spelt_duration
from bot.web.playground.edits import replacement
from bot.web.playground.examples import examples_for
from tests.playground.user import CASES, User, words

FIGHT = "I pick a fight to move Birch to Forest"


def load(name, title):
    user = User(CASES / name)
    user.open("/games")
    user.press(
        "Play this case", case=str(next(n for n, each in enumerate(user.visit.cases) if title in each.case.title))
    )
    return user


@pytest.mark.parametrize("pack", SAMPLES)
def test_each_packs_examples_do_as_they_say_and_the_game_replays(pack):
    user = User()
    user.open("/games")
    user.press(pack)
    assert not user.visit.game.sandbox.steps
    for actor in list(user.visit.game.cast)[-4:]:
        user.press(actor)
        examples = examples_for(user.visit.game, actor, user.visit.thread)
        for example in [each for each in examples if not each.is_private][:1]:
            user.press(example.title if pack == "votes" else example.text)
            assert user.typed("text") == example.text
            numbers = {post: str(number) for number, post in user.visit.game.threads.items()}
            user.press("Post" if example.post is None else "Comment", thread=numbers.get(example.post, "new"))
            sandbox = user.visit.game.sandbox
            expected = "ignored" if pack == "votes" else "accepted" if example.is_legal else "rejected"
            assert sandbox.verdict(len(sandbox.steps)) == expected, example
    user.press("+ 1 week")
    saved = user.save_and_replay()
    assert "end" in saved
    assert pack == "votes" or "accepted" in [step.get("is") for step in saved["steps"]]


@pytest.mark.parametrize("pack", SAMPLES)
def test_a_loaded_case_is_played_and_can_go_on(pack):
    user = User(GAMES / f"{pack}.toml")
    case = user.visit.game.loaded.case
    assert "The case expects" not in user.page.text
    user.say("Stranger", "Hello")
    saved = user.save_and_replay()
    assert len(saved["steps"]) == len(case.steps) + 1
    assert [str(face).lower() for face in saved["dice"]] == [face.lower() for face in case.dice]


def test_the_notice_has_its_verdict_and_the_focus_and_changed_cells_say_what_they_were():
    user = User()
    user.post("Alder", "One bed", FIGHT)
    user.say("Birch", "I spend 45 Time fighting", 1)
    assert user.texts(".notice .badge") == ["✓ Accepted", "✗ Rejected"]
    assert "cannot bid 45" in words(user.focused)
    assert not user.texts(".changed")
    user.press("To the deadline")
    assert "Accepted" in words(user.focused) and "Alder wins the Fight" in words(user.focused)
    assert "Edit Birch's Location: Forest changed from Cabin" in user.texts(".changed")
    assert user.save_and_replay()["steps"][2:] == [{"wait": "19h 59m"}, {"wait": "4h"}]
    user.say("Cedar", "Well fought")
    assert not user.texts(".changed")
    assert "no move here" in words(user.focused)


def test_examples_follow_the_tracker():
    user = User()
    user.edit(
        "Gamestate", lambda text: text.replace("Birch", "O'Neil & Co").replace("Village Square (3), Forest", "Marsh")
    )
    user.edit("Gamestate", lambda text: text.replace("Forest", "Marsh"))
    assert "I pick a fight to move O'Neil & Co to Marsh" in user.texts(".example:not(.illegal)")
    assert not [text for text in user.texts(".example") if "Birch" in text or "yield" in text]


def test_examples_avoid_a_post_that_is_no_longer_watched():
    user = User()
    user.post("Alder", "Chat", "Cold, is it not?")
    user.press("+ 1 week")
    assert "no longer count" in user.texts(".standing")[0]
    user.press("I travel to")
    user.press("Comment")
    assert "Accepted" in words(user.focused)


def test_a_grid_is_drawn_with_the_path_taken():
    user = load("mines.toml", "With no Path given")
    user.say("Ide", "I sail to E7 via D7")
    assert user.texts(".grid thead th") == list("ABCDEFG")
    assert user.texts(".grid tbody th") == list("12345678")
    assert user.texts(".route")[0].endswith("D7 → E7")
    assert {text[5:7] for text in user.texts(".path")} - {"D8"} == {"D7", "E7"}
    user.press("Edit A1", text="unsent")
    user.press("Save", value="Mine")
    assert user.typed("text") == "unsent"
    assert words(user.focused).startswith("Edit A1: Mine")
    assert user.save_and_replay()["end"]["A1"] == "Mine"


def test_dice_are_random_once_the_listed_ones_run_out_and_house_rules_can_be_amended():
    user = load("house.toml", "Actions written on the wiki")
    user.edit("House Rules", lambda text: text.replace("|}", "|-\n| I dig || || || gain DICE1000 Berries\n|}"))
    user.press("Nettle")
    assert "I dig" in user.texts(".example")
    assert any(text.endswith("Berries to Moss") for text in user.texts(".example"))
    for _ in range(4):
        user.say("Oak", "I dig")
    first, *later = user.save_and_replay()["dice"]
    assert first == 5 and len(later) == 4 and len(set(later)) > 1
    user.press("Take back")
    assert user.save_and_replay()["dice"] == [5, *later[:3]]
    user.edit("House Rules", lambda text: text.replace("DICE1000 Berries", "DICE1000 Beries"))
    assert "Beries" in user.texts("details .problem")[0]


def test_private_values_and_secret_rolls_are_saved():
    user = User()
    user.upload(
        {
            "island.wiki": (CASES / "island.wiki").read_bytes(),
            "case.toml": b'packs = "raids"\nemperor = "Fern"\npages.Gamestate = "island.wiki"\nsteps = []',
        }
    )
    user.press("Edit Visitor")
    user.press("Save", value="Corsair")
    user.press("Tell", secret="-2 Wood")
    assert "no value for Bribe" in user.error and user.typed("secret") == "-2 Wood"
    for player in user.visit.game.view.state().players():
        user.press("Tell", teller=player, secret="999 Gold")
    user.say("Fern", "I produce Resources")
    saved = user.save_and_replay()
    rolls = user.visit.game.view.ledger.rolls()
    assert saved["steps"][1]["private"] == {"Bribe": "999 Gold"}
    assert any(each.roll.die.secret for each in rolls) and len(saved["dice"]) == len(rolls)


def test_vote_icons_are_counted_and_the_tally_is_saved():
    user = User("votes")
    author, voter, *_ = user.visit.game.cast
    user.post(author, "Proposal: Hats", "Hats for all.")
    user.press(voter)
    user.press("Comment and vote AGAINST", text="Too warm")
    assert user.texts(".standing")[0].startswith("1 FOR, 1 AGAINST")
    assert user.save_and_replay()["tallies"]["1"] == {"for": 1, "against": 1, "state": "pending"}


@pytest.mark.parametrize(
    ("old", "new", "end"),
    [
        ("40 || 97.0", "50 || 97.0", {"Birch": {"Time": "50"}}),
        ("|-\n| Cedar || Village Square || 60 || 95.2 || Thermos\n", "", {"Cedar": {"Location": False}}),
        ("| Cedar", "| Dunn || || || ||\n|-\n| Cedar", {"Dunn": {"Location": ""}}),
        ("Cudgel", "", {"Birch": {"Items": ""}}),
        ("{|", "Notes \\ \"\"\" ''' \x7f é\n{|", {}),
        ("!! Items", "!! Things", None),
    ],
)
def test_free_edits_of_the_tracker_replay(old, new, end):
    user = User()
    user.edit("Gamestate", lambda text: text.replace(old, new, 1))
    user.say("Alder", "I travel to Forest")
    user.press("Take back")
    assert user.save_and_replay().get("end") == end


def test_a_blanked_tracker_can_be_put_back():
    user = User()
    text = user.visit.game.page_text("Gamestate")
    user.edit("Gamestate", lambda _: "")
    assert "no table" in user.texts(".problem")[-1]
    user.say("Alder", "I travel to Forest")
    user.edit("Gamestate", lambda _: text)
    assert user.save_and_replay()["end"]["Alder"]["Location"] == "Forest"


def test_a_cell_that_a_case_cannot_address_is_edited_through_the_wikitext():
    user = User()
    table = "\n{|\n! Sleeper !! Time\n|-\n| Alder || 7\n|-\n| Birch || 8\n|}"
    user.edit("Gamestate", lambda text: text + table)
    user.press("Edit Alder's Time: 7")
    user.press("Save", value="9")
    assert user.texts(".changed") == ["Edit Alder's Time: 9 changed from 7"]
    user.save_and_replay()


def test_a_case_that_fails_shows_where_and_is_saved_as_it_really_went():
    user = User()
    case = (GAMES / "fights.toml").read_text().replace('is = "rejected"', 'is = "accepted", says = ["Hooray"]')
    user.upload({"fight.toml": ("dice = [3]\n" + case.replace('I yield.",', 'I yield.", down = true,')).encode()})
    assert "The case expects this to be accepted, but it is rejected." in user.page.text
    user.say("Cedar", "I travel to Cabin")
    assert user.save_and_replay()["steps"][1]["is"] == "rejected"


@given(*[st.text("ab\n", max_size=14)] * 2)
def test_a_replacement_of_every_occurrence_gives_just_the_edit(old, new):
    gone, put = replacement(old, new)
    assert (old.replace(gone, put) if gone else old + put) == new


def test_a_replacement_leaves_out_distant_lines():
    assert replacement("a\nb\nx\nc\nx\nd\ne", "a\nb\nx\nc\ny\nd\ne") == ("c\nx\nd\n", "c\ny\nd\n")


@pytest.mark.parametrize("span", ["0s", "90m", "1.5s", "36500d", "2d 3h 4m 5s", "2 weeks"])
def test_a_wait_reads_back(span):
    assert read_duration(spelt_duration(read_duration(span))) == read_duration(span)
