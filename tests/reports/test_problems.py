"""Hand edits are checked, and what they break is listed with its diff until it is mended."""

import pytest

from bot.reports.problems import tracker_problems
from tests.play import Play

DUNN = "| Dunn     || Forest         || 30 || 91.4 || Branches"
PACK = """
from bot.api import Game, Number, Pack, Player

class Villager(Player):
    time = Number(high=60)

class Village(Game):
    day = Number()

pack = Pack("limits", Village, [Villager])

@pack.check
def too_tired(game):
    return [f"{each} is worn out." for each in game.all(Villager) if each.time == 1]
"""


def edit(game, old, new, by="Cedar"):
    game.do(by, replace=[old, new])
    return game.wiki.read("Gamestate").id


@pytest.mark.parametrize(
    ("old", "new", "words"),
    [
        ("|| 30 ||", "|| lots ||", '"lots": that is not a number'),
        ("|| 30 ||", "|| -3 ||", "cannot be below 0"),
        ("|| 30 ||", "|| 2.5 ||", "whole number"),
        ("|| Branches", "|| -2 Branches", "cannot be below 0"),
        ("Dunn     || Forest", "Dunn     || Forrest", "not in the Location table. Did you mean Forest?"),
        ("| Cabin || no", "| Hut || no", '"Cabin", which is not in the Location table'),
        (DUNN, f"{DUNN}\n|-\n{DUNN}", "more than one row"),
        ("!! Heat", "!! Warmth", "no Heat column"),
        ("! Location !! Outside !! Capacity !! Routes", "! Place !! A !! B !! C", "no Location table"),
        ("|| Branches", "|| Branches || 7 || 8", "more cells than the table has headers"),
        (f"|-\n{DUNN}\n", "", "Dunn is on the blog's roster, but has no row"),
        (DUNN, f"{DUNN}\n|-\n| Elm || Forest || 1 || 1 || -", "Elm has a row in the tracker, but is not on"),
    ],
)
def test_a_problem_is_traced_to_its_edit_left_alone_and_forgotten_once_mended(old, new, words):
    game = Play()
    start = game.wiki.text("Gamestate")
    assert tracker_problems(game.view) == []
    culprit = edit(game, old, new)
    edit(game, "Time last passed", "A new first line.\n\nTime last passed")
    edit(game, "|| 60 ||", "|| 59 ||")
    problems = tracker_problems(game.view)
    assert words in problems[0][0]
    assert {revision for _, revision in problems} == {culprit}
    assert game.bot_edits() == []
    edit(game, game.wiki.text("Gamestate"), start)
    assert tracker_problems(game.view) == []


def test_a_problem_that_comes_back_has_the_newer_edit_and_an_old_one_has_none():
    game = Play(start={"Alder": {"Time": "?"}})
    for _ in range(2):
        culprit = edit(game, "|| 30 ||", "|| x ||")
        assert [revision for _, revision in tracker_problems(game.view)] == [None, culprit]
        edit(game, "|| x ||", "|| 30 ||")


def test_a_packs_own_ranges_single_values_and_checks_count(tmp_path):
    (tmp_path / "limits.py").write_text(PACK)
    game = Play(packs=["limits.py"], folder=tmp_path)
    first, second = edit(game, "|| 30 ||", "|| 61 ||"), edit(game, "|| 50 ||", "|| 1 ||")
    assert tracker_problems(game.view) == [
        ("The page has no value labelled Day.", None),
        ("Dunn's Time is 61, and it cannot be above 60.", first),
        ("Alder is worn out.", second),
    ]


@pytest.mark.parametrize("pack", ["challenges", "raids", "mines"])
def test_a_sound_tracker_has_no_problems(pack):
    assert tracker_problems(Play(pack).view) == []


def test_a_pirate_with_a_fort_is_reported():
    game = Play("raids")
    culprit = edit(game, "Farm, Mill", "Farm, Fort", by="Eli")
    ((text, revision),) = tracker_problems(game.view)
    assert ("Eli" in text, "Fort" in text, revision) == (True, True, culprit)


def test_a_locked_cell_is_reported_until_it_is_put_back():
    game = Play()
    game.fight()
    game.do("Birch", set={"Birch": {"Location": "Forest"}})
    culprit = edit(game, "Birch    || Forest", "Birch    || Cellar", by="Birch")
    ((text, revision),) = tracker_problems(game.view)
    assert text.endswith("Birch's Location cannot change during their Fight.")
    assert revision == culprit
    game.do("Fern", set={"Birch": {"Location": "Cabin"}})
    assert tracker_problems(game.view) == []


def test_an_ending_action_made_by_hand_just_ahead_is_no_breach():
    game = Play()
    fight = game.fight()
    game.do("Birch", set={"Alder": {"Time": "30", "Heat": "96.6"}, "Birch": {"Time": "15", "Location": "Forest"}})
    game.do("Birch", "I yield", on=fight)
    assert "Already done by hand" in game.said()
    assert tracker_problems(game.view) == []


def test_checking_can_be_switched_off():
    game = Play(config={"upkeep": {"check_edits": False}})
    edit(game, "|| 30 ||", "|| lots ||")
    assert tracker_problems(game.view) == []
