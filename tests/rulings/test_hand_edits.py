"""Moves made by hand, advise mode, and hand edits that get in the way."""

import pytest

from tests.play import Play, page

TRAVEL = "I travel to Forest"
ARRIVED = {"Alder": {"Time": "46", "Location": "Forest"}}
FORAGING = (
    page("house-rules.wiki")
    .replace("Effects", "Effects !! Aliases")
    .replace("DICE6 Berries", "DICE6 Berries || Foraging")
)


def test_a_reverted_move_is_not_done_again():
    play = Play()
    play.do("Alder", TRAVEL)
    play.do("Birch", set={"Alder": {"Time": "50", "Location": "Cabin"}})
    play.do(wait="1h")
    assert (play.cell("Alder", "Time"), len(play.bot_edits())) == ("50", 1)


def test_a_page_blanked_and_restored_during_downtime_is_no_collision():
    play = Play()
    play.do("Alder", TRAVEL, down=True)
    play.do("Vandal", replace=[play.tracker.text, "lol"], down=True)
    play.do("Birch", replace=["lol", play.start.text])
    assert (play.verdict(1), play.cell("Alder", "Time")) == ("accepted", "46")


def test_a_write_onto_a_broken_page_waits_for_it_to_be_mended():
    play = Play()
    play.do("Alder", TRAVEL, down=True)
    play.do("Vandal", replace=[play.tracker.text, "lol"])
    assert play.verdict(1) == "held"
    play.do("Birch", replace=["lol", play.start.text])
    assert (play.verdict(1), play.cell("Alder", "Time")) == ("accepted", "46")


def test_a_held_move_is_judged_when_its_cell_is_mended():
    play = Play(start={"Alder": {"Time": "lots"}})
    step = play.do("Alder", f"{TRAVEL}. I travel to Village Square.")
    play.do("Fern", set={"Alder": {"Time": "20"}}, wait="2h")
    assert [entry.verdict for entry in play.entries(step)] == ["accepted", "accepted"]
    assert play.cell("Alder", "Time") == "11"


def test_a_held_move_done_by_hand_meanwhile_is_not_done_again():
    play = Play(pages={"Ruleset": page("ruleset.wiki")})
    play.do("Fern", page="Ruleset", replace=["may follow", "may always follow"])
    step = play.do("Alder", TRAVEL)
    play.do("Alder", set=ARRIVED, wait="2h")
    play.do("Fern", "RefBot: accept Location", wait="2h")
    assert (play.verdict(step), play.bot_edits()) == ("accepted", [])


def test_an_ending_done_by_anyone_just_before_the_deadline_is_not_done_again():
    play = Play()
    play.fight()
    ending = {"Alder": {"Time": "30", "Heat": "96.6"}, "Birch": {"Time": "15", "Location": "Forest"}}
    play.do("Fern", set=ending, wait="1435m")
    play.do(wait="10m")
    assert play.bot_edits() == []
    assert "Already done by hand" in play.said()


def test_an_edit_answers_for_one_move_only():
    play = Play("house")
    play.do("Moss", set={"Moss": {"Berries": "2"}, "Nettle": {"Berries": "10"}})
    for _ in range(2):
        play.do("Moss", "I give 1 Berry to Nettle")
    assert (play.cell("Moss", "Berries"), len(play.bot_edits())) == ("1", 1)


def test_a_move_with_dice_done_by_hand_is_held_unrolled_until_approved():
    play = Play("house", dice=[])
    play.do("Moss", set={"Moss": {"Energy": "2", "Berries": "7"}})
    step = play.do("Moss", "I forage")
    play.do(wait="1h")
    assert play.verdict(step) == "held"
    play.services.fixed_dice.left.append("1")
    play.do("Fern", f"RefBot: approve {play.ref(step)}")
    assert (play.cell("Moss", "Energy"), play.cell("Moss", "Berries")) == ("0", "8")


def test_advice_is_never_written_even_after_a_change_of_mode():
    play = Play(mode="advise")
    step = play.do("Alder", TRAVEL)
    assert "Please change the tracker. Alder: Time 50 → 46" in play.said(step)
    play.configure(game={"mode": "referee"})
    play.do(wait="1h")
    assert (play.verdict(step), play.bot_edits()) == ("accepted", [])


@pytest.mark.parametrize("down", [False, True])
def test_advice_that_is_followed_answers_for_no_later_move(down):
    play = Play(mode="advise")
    play.do("Alder", TRAVEL, down=down)
    play.do("Alder", set=ARRIVED, summary=TRAVEL, down=down)
    assert "Time 46 → 42" in play.said(play.do("Alder", "I travel to Cabin"))
    assert play.verdict(play.do("Alder", TRAVEL)) == "rejected"
    assert "edited the tracker" not in play.said()


@pytest.mark.parametrize("summary", ["I forage", "/* Gnomes */ Foraging", "foraging, yum"])
@pytest.mark.parametrize("berries", ["4", "9"])
def test_a_hand_made_move_that_any_roll_explains_is_met_with_silence(summary, berries):
    play = Play("house", dice=[], pages={"House Rules": FORAGING})
    play.do("Moss", set={"Moss": {"Energy": "2", "Berries": berries}}, summary=summary)
    assert (play.notices(), play.bot_edits()) == ([], [])
    assert play.verdict(play.do("Moss", "I forage", wait="1h")) == "rejected"  # its limit was counted


@pytest.mark.parametrize(
    ("by", "cells", "complaint"),
    [
        ("Moss", {"Energy": "2", "Berries": "10"}, "Moss's Berries should be"),
        ("Moss", {"Energy": "3", "Berries": "5"}, "Moss's Energy should be 2, and the tracker has 3"),
        ("Oak", {"Energy": "4", "Berries": "1"}, "not legal"),
    ],
)
def test_a_wrong_hand_made_move_is_reported_and_left_as_it_is(by, cells, complaint):
    play = Play("house", dice=[])
    play.do(by, set={by: cells}, summary="I forage")
    (notice,) = play.notices()
    assert complaint in notice.text
    assert (notice.post, play.bot_edits()) == (play.standing_post, [])


def test_a_hand_made_move_that_is_then_announced_counts_once():
    play = Play("house", dice=[])
    play.do("Moss", set={"Moss": {"Energy": "2", "Berries": "5"}}, summary="I forage")
    assert [play.verdict(play.do("Moss", "I forage")) for _ in range(2)] == ["accepted", "rejected"]
    assert play.bot_edits() == []


def test_several_hand_made_moves_in_one_edit_are_checked_together():
    play = Play()
    play.do(
        "Alder",
        set={"Alder": {"Time": "41", "Heat": "98.1", "Location": "Village Square"}},
        summary=f"{TRAVEL}. I travel to Village Square",
    )
    assert play.notices() == []


def test_many_dice_are_no_obstacle_to_checking():
    rules = page("house-rules.wiki").replace("DICE6", "10DICE6")
    for berries, reports in (("62", 0), ("13", 0), ("64", 1), ("12", 1)):
        play = Play("house", dice=[], pages={"House Rules": rules})
        play.do("Moss", set={"Moss": {"Energy": "2", "Berries": berries}}, summary="I forage")
        assert len(play.notices()) == reports


def test_only_the_emperors_hand_starts_a_season():
    play = Play("raids", dice=[1])
    play.do("Ana", "I raid Cy for Wood")
    play.do("Ana", set={"Most recent Production of Resources": "04/03/24 10:02"})
    assert play.verdict(play.do("Ana", "I raid Cy for Wood")) == "rejected"


def test_a_roll_that_changes_nothing_does_not_excuse_any_value():
    rules = page("house-rules.wiki").replace("DICE6", "DICE6 - 1")
    for berries, reports in (("3", 0), ("8", 0), ("99", 1)):
        play = Play("house", dice=[], pages={"House Rules": rules})
        play.do("Moss", set={"Moss": {"Energy": "2", "Berries": berries}}, summary="I forage")
        assert len(play.notices()) == reports
