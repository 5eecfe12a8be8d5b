"""Undoing a house rule's move, after the words or the cells have changed."""

import pytest

from tests.house.dynasties import DUNGEON, SPACE
from tests.house.realm import changes, game, rules
from tests.rulings.test_rename import needs_nothing, rename


def undo(play, step):
    play.do("Fern", f"RefBot: undo {play.ref(step)}")


@pytest.mark.parametrize(("old", "new"), [("Streak", "Run"), ("Knight", "Squire"), ("Gold", "Silver")])
def test_hidden_values_follow_a_rename_and_are_still_undone(old, new):
    play = game(
        rules(
            ("I act", "", "gain 1 Streak; add 2 to Gold Streak; gain Streak Gold"),
            ("I look", "", 'say "Seen {Streak} and {Gold Streak}."'),
            declare=[("Streak", "hidden number"), ("Gold Streak", "hidden single number", "", "5")],
        )
    )
    _, second = play.do("Ash", "I act"), play.do("Ash", "I act")
    rename(play, old, new)
    assert "Seen 2 and 9." in play.said(play.do("Ash", "I look"))
    undo(play, second)
    assert "Seen 1 and 7." in play.said(play.do("Ash", "I look"))
    assert play.cell("Ash", "Gold".replace(old, new)) == "26"
    assert needs_nothing(play)


def test_an_undo_after_a_rename_gives_back_a_shared_limit():
    play = game(rules(("I dig", "", "gain 1 Gold", "daily, shared as Work")))
    first = play.do("Ash", "I dig")
    rename(play, "Work", "Toil")
    assert play.verdict(play.do("Ash", "I dig")) == "rejected"
    undo(play, first)
    assert play.verdict(play.do("Ash", "I dig")) == "accepted"


@pytest.mark.parametrize(
    ("tracker", "author", "effects", "expected"),
    [
        (SPACE, "Vex", "spend 5 Credits; gain 5 Shields", "Vex Credits=$7; Vex Shields=55%"),
        (DUNGEON, "Ash", "spend 1 Mana", "Ash Mana=2/10"),
    ],
    ids=["money and percentages", "a gauge"],
)
def test_numbers_with_marks_go_back_by_their_difference(tracker, author, effects, expected):
    play = game(rules(("I act", "", effects)), tracker)
    move = play.do(author, "I act")
    assert changes(play) == expected
    play.do(author, "I act")
    undo(play, move)
    assert changes(play) == expected
