"""No rule of the Ruleset goes unnoticed."""

import pytest

from bot.game.changed_numbers import changed_numbers
from bot.game.coverage import uncovered_sections
from tests.play import Play, page

RULESET = """= Core Rules =
== Voting ==
Anyone may vote.
= Dynastic Rules =
== Digging ==
A player may spend 1 Energy to gain DICE10 Gold.
=== Spades ===
They are cheap.
== Manners ==
Be kind.
= Appendix =
== Time ==
It is UTC.
"""
ROW = "{|\n! Phrase !! Rule !! Effects\n|-\n| I dig || Digging || spend 1 Energy; gain DICE10 Gold\n|}"


@pytest.fixture
def play():
    return Play("house", pages={"Gamestate": page("camp.wiki"), "House Rules": ROW, "Ruleset": RULESET})


def amend(play, old, new, title="Ruleset"):
    play.do("Fern", page=title, replace=[old, new])


def test_a_new_section_draws_one_notice_and_a_row_covers_it(play):
    assert (uncovered_sections(play.view), play.said()) == (["Manners"], "")
    amend(play, "= Appendix =", "== Fishing ==\nA player may fish.\n= Appendix =")
    amend(play, "may fish", "may fish daily")
    amend(play, "== Time ==", "== Dates ==\nDay first.\n== Time ==")
    (notice,) = play.notices()
    assert 'section "Fishing"' in notice.text
    assert '"RefBot: accept Fishing"' in notice.text
    amend(play, "|}", "|-\n| I fish || Fishing || gain 1 Gold\n|}", "House Rules")
    assert uncovered_sections(play.view) == ["Manners"]


def test_a_section_needs_no_rule_until_its_words_change(play):
    play.do("Ann", "RefBot: accept Manners")
    assert uncovered_sections(play.view) == ["Manners"]
    assert "needing no rule" in play.said(play.do("Fern", "RefBot: accept Manners"))
    assert uncovered_sections(play.view) == []
    amend(play, "Be kind.", "Be kind, or lose 1 Gold.")
    assert uncovered_sections(play.view) == ["Manners"]
    assert 'section "Manners"' in play.notices()[-1].text
    amend(play, "|}", "|-\n| I scowl || Manners || lose 1 Gold\n|}", "House Rules")
    assert play.verdict(play.do("Ann", "I scowl")) == "accepted"


def test_accepting_says_that_a_row_still_has_the_old_number(play):
    amend(play, "DICE10", "DICE8")
    said = play.said(play.do("Fern", "RefBot: accept Digging"))
    assert '"I dig" has not changed' in said
    assert 'changed DICE10 to DICE8, and "I dig" still has "gain DICE10 Gold"' in said


def test_accepting_has_no_caution_for_a_row_that_was_mended(play):
    amend(play, "DICE10", "DICE8")
    amend(play, "DICE10", "DICE8", "House Rules")
    assert "I dig" not in play.said(play.do("Fern", "RefBot: accept Digging"))


def test_which_numbers_an_amendment_changed():
    old, new = "Pay two Gold and 5 Wood for 1d6 Gems, at 10%.", "Pay 3 Gold for DICE6 Gems, at 12.5%."
    assert changed_numbers(old, new) == [("two", "3"), ("5", ""), ("10%", "12.5%")]
