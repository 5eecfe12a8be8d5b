"""What the account of a tracker's changes keeps true, under House Rules and Python packs alike."""

from itertools import cycle

import pytest

from bot.reports.status import status_of
from tests.rulings.bakery import Bakery

# Each move of Odile's, with her cells after it.
MOVES = {
    "I knead": {"Flour": 8, "Loaves": 4},
    "I bake": {"Flour": 8, "Loaves": 4, "Coins": 27},
    "I mill": {"Flour": 35},
    "I move to Green": {"Coins": 19, "Stall": "Green"},
    "I buy a Peel": {"Coins": 16, "Tools": "Whisk, Peel"},
}
each_move = pytest.mark.parametrize("move", MOVES)


@pytest.fixture(params=[("house", True), ("python", False)], ids=["house", "python"])
def bakery(request):
    language, explain_edits = request.param
    return lambda **keys: Bakery(language, explain_edits=explain_edits, **keys)


def has(play, cells):
    return all(play.cell("Odile", column) == str(value) for column, value in cells.items())


def refs(play, step):
    return [entry.ref for entry in play.entries(step)]


@each_move
def test_an_edit_answers_for_one_announcement_and_shares_its_reference(bakery, move):
    play = bakery()
    made, first = play.edit(**MOVES[move]), play.say(move)
    assert (refs(play, made), play.bot_edits()) == ([play.ref(first)], [])
    again = play.say(move)
    assert len(play.bot_edits()) == (play.verdict(again) == "accepted")
    assert "by hand" not in play.said(again)


@pytest.mark.parametrize(("move", "why"), [*zip(MOVES, cycle(["late", "overtaken", "another's"]))])
def test_an_edit_answers_for_no_announcement_that_is(bakery, move, why):
    play = bakery()
    play.edit("Sunny" if why == "another's" else "Odile", "Odile", **MOVES[move])
    if why == "overtaken":
        play.edit("Fern", "Odile", Flour=50, Coins=50)
    step = play.say(move, wait="16m" if why == "late" else "1m")
    assert "by hand" not in play.said(step)
    assert play.verdict(step) == "rejected" or len(play.bot_edits()) == 1


@pytest.mark.parametrize(
    ("made", "announced", "row"),
    [
        (MOVES["I knead"], "I bake", "6 27 5"),
        (MOVES["I bake"], "I knead", "6 27 5"),
        (MOVES["I move to Green"], "I move to Bridge", "10 18 3"),
        (MOVES["I buy a Peel"], "I buy a Sieve", "10 12 3"),
        (MOVES["I buy a Peel"], "I tip Sunny 4 Coins", "10 12 3"),
        ({"Loaves": 2, "Coins": 23}, "I bake", "8 30 3"),
    ],
)
def test_one_whole_move_is_not_half_of_another(bakery, made, announced, row):
    play = bakery()
    play.edit(**made)
    assert (play.verdict(play.say(announced)), play.row()) == ("accepted", row)


@pytest.mark.parametrize(
    "meanwhile",
    [
        [MOVES["I bake"]],
        [{"Flour": 8}, {"Loaves": 4, "Coins": 27}],
        [MOVES["I bake"] | {"Motto": "Knead"}],
        [{"Flour": 35}, MOVES["I bake"] | {"Flour": 33}],
        [MOVES["I bake"], {"Coins": 26, "Stall": "Green"}],
    ],
)
def test_a_held_move_that_was_made_by_hand_is_not_made_again(bakery, meanwhile):
    play = bakery()
    play.do("Fern", replace=["'''80'''", "'''hot'''"])
    step = play.say("I bake")
    assert play.verdict(step) == "held"
    for cells in meanwhile:
        play.edit(**cells)
    play.do("Fern", replace=["hot", "80"], wait="2h")
    assert (play.verdict(step), play.bot_edits()) == ("accepted", [])


@pytest.mark.parametrize("coins", [21, 26, 27])
def test_a_roll_made_by_hand_is_not_the_bots(bakery, coins):
    play = bakery(dice=[])
    play.edit(Loaves=2, Coins=coins)
    step = play.say("I hawk")
    assert "not the bot's roll" in play.said(step)
    assert play.bot_edits() == []


@pytest.mark.parametrize(
    ("move", "column", "wanted"),
    [
        ("I knead", "Flour", 8),
        ("I bake", "Coins", 27),
        ("I mill", "Flour", 35),
        ("I move to Green", "Coins", 19),
        ("I buy a Peel", "Coins", 16),
    ],
)
def test_a_value_is_not_written_over_a_cell_that_has_changed_unless_that_is_approved(bakery, move, column, wanted):
    play = bakery()
    step = play.say(move, down=True)
    play.edit("Fern", "Odile", down=True, **{column: 70})
    play.edit("Fern", "Odile", **{column: 77})
    assert (play.verdict(step), play.bot_edits()) == ("held", [])
    assert "the tracker has 77" in play.said(step)
    assert f"writes over Odile's {column}, 77, with {wanted}" in play.order("approve", step)
    assert has(play, MOVES[move])


@each_move
def test_undo_gives_back_the_difference_and_nothing_that_was_reverted(bakery, move):
    play = bakery()
    step = play.say(move)
    play.say("I tip Odile 5 Coins", "Sunny")
    assert "is undone" in play.order("undo", step)
    assert play.row("Flour", "Coins", "Loaves", "Stall", "Tools") == "10 25 3 Quay Whisk"
    step = play.say(move)
    play.edit("Sunny", "Odile", Flour=10, Coins=25, Loaves=3, Stall="Quay", Tools="Whisk")
    assert "is undone" not in play.order("undo", step)
    assert play.row("Flour", "Coins", "Loaves", "Stall", "Tools") == "10 25 3 Quay Whisk"


def test_several_undos_in_one_comment(bakery):
    play = bakery()
    steps = [play.say(move) for move in MOVES]
    assert play.order("undo", *steps).count("is undone") == len(MOVES)
    assert play.row("Flour", "Coins", "Loaves", "Stall", "Tools") == "10 20 3 Quay Whisk"


@pytest.mark.parametrize(
    ("since", "stall"),
    [
        ([{"Coins": 18, "Stall": "Bridge"}], "Bridge"),
        ([{"Coins": 18, "Stall": "Bridge"}, {"Coins": 17, "Stall": "Green"}], "Green"),
        ([{"Coins": 18, "Stall": "Bridge"}, {"Coins": 19, "Stall": "Green"}], "Quay"),  # the second is a revert
        ([{"Stall": "green"}], "Quay"),
        ([{"Coins": 15, "Tools": "Whisk, Peel"}], "Quay"),
    ],
)
def test_undo_restores_a_value_that_was_set_only_if_nothing_has_changed_it(bakery, since, stall):
    play = bakery()
    step = play.say("I move to Green")
    for cells in since:
        play.edit(**cells)
    assert ("is undone" in play.order("undo", step), play.row("Stall")) == (stall == "Quay", stall)


@pytest.mark.parametrize(("language", "flour"), [("house", "10"), ("python", None)])
def test_a_number_that_a_house_rule_set_is_not_given_back_by_its_difference(language, flour):
    play = Bakery(language)
    play.edit("Fern", "Odile", Flour=2)
    step = play.say("I restock")
    play.say("I knead")
    play.order("undo", step)
    assert play.row("Flour") == (flour or "0")


@pytest.mark.parametrize(("move", "language"), [*zip(MOVES, cycle(["house", "python"]))])
def test_advice_lapses_and_silences_no_check(move, language):
    play = Bakery(language, mode="advise", explain_edits=True)
    step = play.say(move)
    wrong = play.edit(Flour=99, Coins=99)
    assert any(play.ref(step) in each.text and "lapse" in each.text for each in status_of(play.view).warnings)
    late = play.edit(**MOVES[move])
    assert [play.edit_verdict(each).verdict for each in (wrong, late)] == ["unexplained", "unexplained"]


@pytest.mark.parametrize("language", ["house", "python"])
@pytest.mark.parametrize(
    ("by", "cells", "verdict", "words"),
    [
        ("Odile", {"Flour": 6, "Loaves": 5, "Coins": 27}, "legal", "I bake"),
        ("Odile", {"Loaves": 1, "Coins": 32}, "legal", "I hawk I hawk"),
        ("Per Åke", {"Flour": 10, "Loaves": 1}, "legal", "I restock I knead"),
        ("Per Åke", {"Flour": 24, "Loaves": 1, "Coins": 5, "Tools": "Sieve"}, "legal", "I buy a Sieve"),
        ("Sunny", {"Coins": 7}, "legal", "I move to Bridge"),
        ("Odile", {"Flour": 60}, "illegal", "once a day"),
        ("Sunny", {"Flour": 12}, "illegal", "less than 3"),
        ("Per Åke", {"Coins": -2, "Tools": "Peel"}, "illegal", "Per Åke has 2 Coins, and this needs 4"),
        ("Per Åke", {"Coins": 0, "Tools": "Peel"}, "illegal", "Per Åke has 2 Coins, and this needs 4"),
        ("Sunny", {"Flour": 80, "Coins": 8, "Stall": "Quay"}, "illegal", "once a day"),
        ("Odile", {"Loaves": 2, "Coins": 60}, "unexplained", "DICE6 gives 6 at most"),
        ("Odile", {"Flour": 36}, "unexplained", "Odile's Flour should be 35"),
        ("Odile", {"Tools": "Whisk, Anvil", "Coins": 16}, "unexplained", "I buy a"),
        ("Odile", {"Stall": "Moon", "Coins": 19}, "unexplained", "I move to"),
        ("Sunny", {"Loaves": 50}, "unexplained", "I knead"),
        ("Odile", {"Motto": "Proof"}, "unchecked", "No rule writes"),
        ("Odile", {"Stall": "quay"}, "unchecked", "layout"),
        ("Sunny", {"Tools": "Sieve, Peel"}, "unchecked", "layout"),
        ("Fern", {"Coins": 999}, "unchecked", "correction"),
        ("Wren", {"Coins": 999}, "unchecked", "correction"),
    ],
)
def test_each_verdict_has_its_consequences(language, by, cells, verdict, words):
    play = Bakery(language, explain_edits=True, admins=["Wren"])
    step = play.edit(by, "Odile" if by in ("Fern", "Wren") else by, **cells)
    found = play.edit_verdict(step)
    assert (found.verdict, play.bot_edits()) == (verdict, []), found
    assert words in " ".join([*found.moves, found.reason])
    assert bool(play.notices()) == (verdict == "illegal")
    assert bool(play.view.ledger.flagged_edits(play.case.begins)) == (verdict in ("illegal", "unexplained"))
