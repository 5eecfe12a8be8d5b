"""The search for the moves that a hand edit made."""

import pytest

from bot.replay.cells import with_cells
from bot.rulings.explaining import Edit, check_named, explain_edit, named_moves
from tests.play import Play, page


def camp(*rows, declarations="", **keys):
    """The camp, with its usual rules or with these: "phrase || limit || requires || effects"."""
    table = "".join(f"|-\n| {row}\n" for row in rows)
    rules = f"{{|\n! Phrase !! Limit !! Requires !! Effects\n{table}|}}" if rows else page("camp-rules.wiki")
    rules += f"\n{{|\n! Column !! Type\n|-\n| {declarations}\n|}}" if declarations else ""
    return Play("house", pages={"Gamestate": page("camp.wiki"), "House Rules": rules}, **keys)


def explain(play, player, cells, summary="", **keys):
    view = play.view
    after = with_cells(play.tracker, cells) if isinstance(cells, dict) else view.tracker.parse(cells)
    return explain_edit(view, view.state(), Edit(player, summary, after, **keys))


@pytest.mark.parametrize(
    ("player", "cells", "moves"),
    [
        ("Ann", {"Ann": {"Gold": "7", "Items": "Lamp, Mug"}}, ["I buy a Lamp"]),
        ("Ann", {"Ann": {"Gold": "4", "Items": "Mug, 2 Lamps"}}, ["I buy a Lamp", "I buy a Lamp"]),
        ("Cy", {"Cy": {"Gold": "21"}, "Bob": {"Gold": "4"}}, ["I give 4 Gold to Bob"]),
        ("Bob", {"Bob": {"Gold": "9", "Gems": "1"}}, ["I dig"]),
        ("Bob", {"Bob": {"Gold": "29", "Gems": "3"}}, ["I dig"] * 3),
        ("Ann", {"Ann": {"Location": "cave", "Energy": "20"}}, ["I travel to Cave", "I pray"]),
        ("Ann", {"Ann": {"Energy": "19"}}, ["I travel to Cave", "I pray", "I travel to Forest"]),
        ("Ann", {"Ann": {"Energy": "8", "Location": "Swamp"}}, ["I rest", "I travel to Swamp"]),
        ("Bob", {"Bob": {"Gems": "1", "Items": "Lamp"}}, ["I dig", "I buy a Lamp"]),
        ("Bob", {"Bob": {"Gems": "1"}, "Cy": {"Gold": "33"}}, ["I dig", "I give 8 Gold to Cy"]),
    ],
)
def test_legal_moves_are_found_from_the_cells(player, cells, moves):
    found = explain(camp(), player, cells)
    assert (found.verdict, found.phrases) == ("legal", moves)


@pytest.mark.parametrize(
    ("player", "cells", "verdict", "reason"),
    [
        ("Bob", {"Bob": {"Energy": "9"}}, "illegal", '"I rest" was not legal.'),
        ("Bob", {"Bob": {"Gold": "-3", "Items": "Lamp"}}, "illegal", "Bob has 0 Gold, and this needs 3."),
        ("Bob", {"Bob": {"Items": "Lamp"}}, "illegal", "Bob has 0 Gold, and this needs 3."),
        ("Bob", {"Bob": {"Gold": "40", "Gems": "1"}}, "unexplained", "DICE10 gives 10 at most."),
        ("Ann", {"Ann": {"Gold": "9", "Items": "Mug, Lamp"}}, "unexplained", "Ann's Gold should be 7"),
        ("Ann", {"Bob": {"Gems": "5"}}, "unexplained", "No move of Ann's changes Bob's Gems."),
        ("Ann", {"Ann": {"Team": "Blue"}}, "unchecked", "No rule writes"),
        ("Ann", {"Ann": {"Gold": "10.0"}}, "unchecked", "layout"),
    ],
)
def test_other_edits_are_given_a_reason(player, cells, verdict, reason):
    found = explain(camp(), player, cells)
    assert found.verdict == verdict
    assert reason in found.reason
    assert not found.certain


def test_a_summary_is_checked_on_the_cells_of_its_moves_alone():
    play = camp()
    view = play.view
    for gold, verdict in (("10", "legal"), ("11", "unexplained")):
        edit = Edit("Bob", "I dig", with_cells(play.tracker, {"Bob": {"Gold": gold, "Gems": "1", "Energy": "70"}}))
        assert check_named(view, view.state(), edit, named_moves(view.state(), edit)).verdict == verdict
