"""Rules said back in English."""

import pytest

from bot.errors import UnknownName
from bot.reports.read_back import readings_of, rules_page, show_rules
from parsers.wiki.text import escape
from tests.house.realm import game, rules, table
from tests.house.settlers import SETTLERS, Bench
from tests.house.test_language import ACTIONS, EFFECTS, REQUIREMENTS
from tests.house.test_terms import TERMS, USES
from tests.house.test_wording import MEANINGS


def said(*row):
    return " ".join(" ".join(show_rules(game(rules(row), SETTLERS).view)).split())


def test_it_says_whose_cell_each_is_and_what_is_capped():
    text = said("I heal {target}", "", "target gains Level HP, up to Energy")
    assert "Add your Level to the target's HP; the total in the cell stops rising at the target's Energy." in text
    assert "Reads: HP, Level, Energy (Settler table) Changes: HP (Settler table)" in text


def test_it_shows_how_and_and_or_group():
    text = said("I act", "Cursed or Gold > 3 and I have no Rope or Mug", "")
    assert 'Your Cursed is yes or (your Gold is more than 3 and (you have no "Rope" and you have no "Mug")).' in text


def test_one_roll_is_not_said_as_two():
    text = said("I act", "", "a random Settler gains 1 Gold and loses 1 HP")
    assert text.count("a random one of") == 1


def test_every_rule_of_the_other_tests_can_be_said_back():
    rows = [(f"I try{n}", "", each[0]) for n, each in enumerate(EFFECTS)] + [each[0] for each in ACTIONS.values()]
    rows += [(f"I ask{n}", each[0], "") for n, each in enumerate(REQUIREMENTS)]
    for view in (game(rules(*rows)).view, Bench([*MEANINGS, *USES], TERMS).view):
        for row, rule in readings_of(view):
            words = " ".join([*rule.requires, *(line.text for line in rule.effects), *rule.facts.values()])
            assert words.strip(), row.title
            assert "#" not in words, row.title


def test_a_name_picks_rules_and_a_wrong_one_is_refused():
    view = game(rules(("I forage", "", "gain 1 Gold"), ("I rest", "", "gain 1 HP")), SETTLERS).view
    assert [line for line in show_rules(view, "forage") if line.startswith("I ")] == ["I forage"]
    with pytest.raises(UnknownName, match="Did you mean I forage"):
        show_rules(view, "I forrage")


def test_the_page_has_each_kind_of_row_and_keeps_text_as_text():
    page = rules(("I shout", "", 'say "<nowiki>[[Category:X]]</nowiki>"'))
    page += rules(("I slip", "", "gain 1 Golf")) + table("Term Means", ("Dead", "HP is 0"))
    page += table("When Effects", ("a Monster is Dead", "remove it"))
    text = rules_page(game(page, SETTLERS).view)
    for words in ("== Moves ==", "== Terms ==", "Remove the row of the Monster.", "Did you mean Gold?"):
        assert words in text
    assert escape("[[Category:X]]") in text
