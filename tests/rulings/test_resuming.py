"""A held move keeps its reference, whatever the words round it come to mean."""

import pytest

from tests.play import Play, page

STOKE = "|-\n| I stoke || gain 2 Heat || Weather\n"
RULES = f"{{|\n! Phrase !! Effects !! Rule\n{STOKE}|-\n| I whittle || gain 1 Time ||\n|}}"


@pytest.fixture
def play():
    """Stoking is held."""
    play = Play(packs=["fights", "house"], pages={"Ruleset": page("ruleset.wiki"), "House Rules": RULES})
    play.do("Birch", page="Ruleset", replace=["snowing", "hailing"])
    return play


def test_a_new_rule_makes_no_move_of_the_words_before_it(play):
    step = play.do("Dunn", "I dance. I stoke twice. I whittle.")
    ref = play.ref(step)
    play.do("Fern", page="House Rules", replace=["|}", "|-\n| I dance || gain 9 Time ||\n|}"])
    play.do("Fern", "RefBot: accept Weather")
    assert [entry.title for entry in play.entries(step)] == ["I stoke", "I stoke", "I whittle"]
    assert (play.entries(step)[0].ref, play.cell("Dunn", "Time"), play.cell("Dunn", "Heat")) == (ref, "31", "95.4")


def test_a_repealed_move_does_not_leave_its_reference_to_the_next(play):
    step = play.do("Dunn", "I stoke. I whittle.")
    play.do("Fern", page="House Rules", replace=[STOKE, ""])
    assert [(entry.title, entry.verdict) for entry in play.entries(step)] == [("I stoke", "rejected")]
    assert "no longer a move under the rules. Nothing has changed.\nThe next move" in play.said(step)
