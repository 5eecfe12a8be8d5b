"""What a hand edit sets off."""

import pytest

from tests.house.automatic.camp import camp, column, table, warnings

RICH = ("a player's Gold is at least 16", "", "gain 1 Gem")
BONUS = ("a player gains Gold", "", "gain 1 Gold")
TIRING = ("a player makes a Labour", "", "lose 1 Energy")


def edit(play, summary="", **cells):
    return play.do("Ann", set={"Ann": {name: str(value) for name, value in cells.items()}}, summary=summary)


def ann(play):
    return [int(play.cell("Ann", name)) for name in ("Gold", "Gems", "Energy")]


@pytest.mark.parametrize(
    ("rows", "cells", "expected", "edits"),
    [
        ([RICH], {"Gold": 16}, [16, 1, 1], 1),
        ([RICH], {"Gold": 16, "Gems": 1}, [16, 1, 1], 0),
        ([RICH, RICH], {"Gold": 16, "Gems": 2}, [16, 2, 1], 0),
        ([RICH, BONUS], {"Gold": 16, "Gems": 1}, [17, 1, 1], 1),
        ([BONUS], {"Gold": 11}, [12, 0, 1], 1),
        ([RICH, ("a player gains Gems", "", "gain 2 Energy")], {"Gold": 16, "Gems": 1}, [16, 1, 3], 1),
        ([RICH, ("a player gains Gems", "", "gain 2 Energy")], {"Gold": 16, "Gems": 1, "Energy": 3}, [16, 1, 3], 0),
        ([(RICH[0], "", "gain DICE6 Gems")], {"Gold": 16, "Gems": 4}, [16, 4, 1], 0),
    ],
)
def test_only_what_the_edit_does_not_show_is_written(rows, cells, expected, edits):
    play = camp(*rows, dice=[])
    edit(play, **cells)
    assert (ann(play), len(play.bot_edits()), len(play.notices())) == (expected, edits, edits)


@pytest.mark.parametrize("explain", [False, True])
@pytest.mark.parametrize("summary", ["I work", ""])
@pytest.mark.parametrize("shown", [{}, {"Gems": 1, "Energy": 0}])
def test_a_move_by_hand_fires_once_however_it_is_told(explain, summary, shown):
    play = camp(RICH, TIRING, explain_edits=explain)
    edit(play, summary, Gold=16, **shown)
    assert play.verdict(play.do("Ann", "I work")) == "accepted"
    assert ann(play) == [16, 1, 0]
    assert "left as it is" not in play.said()


@pytest.mark.parametrize(("gold", "summary"), [(16, "I work"), (17, "I work"), (16, "")])
def test_a_bonus_in_the_moves_own_cell_is_paid_once(gold, summary):
    play = camp(BONUS)
    edit(play, summary, Gold=gold)
    assert ann(play) == [17, 0, 1]


@pytest.mark.parametrize(
    "summary", ["Undo revision 7 by Bob", "rv", "Correcting my Gold", "a correction", "fix", "I feast. I feast"]
)
def test_corrections_and_illegal_edits_fire_nothing(summary):
    play = camp(RICH)
    edit(play, summary, Gold=30)
    assert play.bot_edits() == []


def test_an_undo_fires_nothing():
    play = camp(RICH, BONUS)
    play.do("Fern", f"RefBot: undo {play.ref(play.do('Cy', 'I feast'))}")
    assert (column(play, "Gold"), column(play, "Gems")) == ("10 0 25", "0 0 0")


def test_a_condition_fires_each_time_that_edits_make_it_true():
    play = camp(RICH)
    for gold in (20, 10, 21):
        edit(play, Gold=gold)
    assert ann(play) == [21, 2, 1]


def test_a_page_that_is_blanked_and_mended_fires_nothing():
    play = camp(RICH, ("a player joins", "", "gain 1 Gem"), ("a player goes idle", "", "increase Pot by 1"))
    text = play.tracker.text
    for version in ("Oops", text):
        play.wiki.edit("Gamestate", version, "Bob")
        play.do(wait="1m")
    assert (play.bot_edits(), play.said()) == ([], "")


def test_a_ban_flags_the_edit_and_leaves_it():
    play = camp(RICH, ("a player's Location changes", "they have a Mug", 'refuse "Mugs stay put."'))
    edit(play, Gold=20, Location="Swamp")
    assert (play.bot_edits(), play.cell("Ann", "Location")) == ([], "Swamp")
    assert "Mugs stay put." in play.said()
    assert "Mugs stay put." in warnings(play)


def test_what_an_edit_sets_off_waits_for_a_cell_to_be_mended():
    play = camp(RICH, start={"Ann": {"Gems": "??x"}})
    edit(play, Gold=20)
    assert "Held: what Ann's edit sets off." in play.said()
    edit(play, Gems=3)
    assert ann(play) == [20, 4, 1]


def test_advice_that_is_followed_fires_nothing_more():
    play = camp(BONUS, mode="advise")
    play.do("Ann", "I work")
    edit(play, Gold=17)
    assert len(play.notices()) == 1


def test_a_kept_up_column_follows_edits_and_undo_and_sets_rules_off():
    tracker = table(
        "Player !! Gold !! Gems !! Energy !! Square", ("Ann", "10", "0", "1", "100"), ("Bob", "0", "0", "1", "0")
    )
    play = camp(
        ("a player's Square is more than 200", "", "gain 1 Gem"),
        more=table("Term !! Means", ("Square", "Gold * Gold")),
        tracker=tracker,
    )
    edit(play, "correction", Gold=15)
    assert (play.cell("Ann", "Square"), ann(play), play.said()) == ("225", [15, 0, 1], "")
    edit(play, Gold=10)
    first, _ = play.do("Ann", "I work"), play.do("Ann", "I work")
    assert (play.cell("Ann", "Square"), ann(play)) == ("484", [22, 1, 1])
    play.do("Fern", f"RefBot: undo {play.ref(first)}")
    assert (play.cell("Ann", "Square"), ann(play)) == ("256", [16, 0, 1])
