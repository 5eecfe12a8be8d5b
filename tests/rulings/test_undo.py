"""Undo gives back what a ruling took, once."""

import pytest

from tests.play import Play
from tests.rulings.camp import camp, cells, edit, with_rules

LEAPING = with_rules(("I leap to {n}", "", "set Gold to n"), ("I wave", "", 'say "Hello."'))


def undo(play, *steps, **keys):
    """Give all that the bot says in answer."""
    known = len(play.notices())
    play.do("Fern", "RefBot: undo " + " and ".join(map(play.ref, steps)) + ", thanks.", **keys)
    return "\n".join(notice.text for notice in play.notices()[known:])


def test_several_references_in_one_command():
    play = camp()
    said = undo(play, *[play.do("Ann", "I work") for _ in range(3)][1:])
    assert (said.count("is undone"), "No ruling" in said, cells(play)) == (2, False, ["16", "1"])


def test_a_rollback_of_several_rulings_is_given_back_by_none_of_them():
    play = camp()
    steps = play.do("Ann", "I work"), play.do("Ann", "I feast")
    edit(play, "Fern", "Ann", Gold=10, Gems=0, Energy=1)
    said = undo(play, *reversed(steps))
    assert (said.count("already reverted by hand"), "is undone" in said) == (2, False)
    assert cells(play, "Gold", "Gems", "Energy") == ["10", "0", "1"]


def test_only_the_part_that_was_not_reverted_is_given_back():
    play = camp()
    step = play.do("Ann", "I feast")
    edit(play, "Fern", "Ann", Gold=10)
    assert "left alone: Ann's Gold" in undo(play, step)
    assert cells(play, "Gold", "Energy") == ["10", "1"]


def test_a_revert_by_difference_counts_after_later_moves():
    play = camp()
    step = play.do("Ann", "I feast")
    play.do("Ann", "I work")
    edit(play, "Fern", "Ann", Gold=16, Energy=1)
    play.do("Ann", "I work")
    undo(play, step)
    assert cells(play, "Gold", "Energy") == ["22", "1"]


def test_a_revert_that_is_reverted_leaves_the_ruling_to_undo():
    play = camp()
    step = play.do("Ann", "I work")
    edit(play, "Bob", "Ann", Gold=10, Gems=0)
    edit(play, Gold=16, Gems=1)
    assert "is undone" in undo(play, step)
    assert cells(play) == ["10", "0"]


def test_a_move_by_hand_that_happens_to_restore_a_value_is_no_revert():
    play = camp()
    step = play.do("Ann", "I feast")
    play.do("Cy", set={"Cy": {"Gold": 22}, "Ann": {"Gold": 10}})
    undo(play, step)
    assert cells(play, "Gold", "Energy") == ["13", "1"]


def test_a_reverted_move_gives_back_its_limit_when_it_is_undone():
    play = camp()
    step = play.do("Bob", "I pray")
    edit(play, "Fern", "Bob", Energy=5)
    undo(play, step)
    assert (play.verdict(play.do("Bob", "I pray")), play.cell("Bob", "Energy")) == ("accepted", "25")


def test_a_value_that_a_later_move_set_again_is_restored_only_once_that_is_undone():
    play = camp(LEAPING)
    steps = [play.do("Ann", f"I leap to {gold}") for gold in (9, 14, 9)]
    assert f"{play.ref(steps[2])} has set Ann's Gold since" in undo(play, steps[0])
    undo(play, *reversed(steps))
    assert play.cell("Ann", "Gold") == "10"


def test_a_ruling_that_changed_nothing_is_not_said_to_be_undone():
    play = camp(LEAPING)
    said = undo(play, play.do("Ann", "I wave"))
    assert ("nothing to undo" in said, "is undone" in said) == (True, False)


def test_an_undo_that_cannot_be_written_is_not_said_to_be_done():
    play = camp()
    undo(play, play.do("Ann", "I work"), down=True)
    edit(play, Gold=50)
    assert ("Held: undoing" in play.said(), "is undone" in play.said()) == (True, False)


@pytest.mark.parametrize("which", [0, 1], ids=["the post", "a bid"])
def test_a_finished_fight_is_undone_only_by_its_ending(which):
    play = Play()
    steps = [play.fight(), play.do("Birch", "I spend 12 Time fighting", on=1)]
    ending = play.ref(play.do("Birch", "I yield", on=1))
    said = undo(play, steps[which])
    assert (ending in said, "is undone" in said) == (True, False)


def test_the_post_of_an_open_fight_is_undone_whatever_has_been_bid():
    play = Play()
    fight = play.fight()
    play.do("Alder", "I spend 30 Time fighting", on=fight)
    assert "is undone" in undo(play, fight)
    play.do(wait="30h")
    assert play.bot_edits() == []


def test_a_revert_of_the_latest_of_two_like_moves_is_no_revert_of_the_first():
    play = camp()
    first, _ = play.do("Ann", "I work"), play.do("Ann", "I work")
    edit(play, "Fern", "Ann", Gold=16, Gems=1)
    undo(play, first)
    assert cells(play) == ["10", "0"]


def test_one_revert_by_difference_answers_for_one_undo():
    play = camp()
    steps = play.do("Ann", "I work"), play.do("Ann", "I work")
    play.do("Ann", "I feast")
    edit(play, "Fern", "Ann", Gold=13, Gems=1)
    undo(play, *steps)
    assert cells(play) == ["7", "0"]


def test_an_item_that_was_gained_is_taken_out_of_a_list_that_has_changed_since():
    play = camp()
    step = play.do("Ann", "I buy a Lamp")
    second = play.do("Ann", "I buy a Tonic")
    undo(play, step)
    assert cells(play, "Gold", "Items") == ["8", "Mug, Tonic"]
    edit(play, Items="Rope")
    assert "Ann's Items has changed again" in undo(play, second)


def test_a_list_that_was_set_is_not_undone_by_its_difference():
    play = camp(with_rules(("I start afresh", "", "set Items to Tonic")))
    step = play.do("Ann", "I start afresh")
    play.do("Ann", "I buy a Lamp")
    assert "has changed again" in undo(play, step)
