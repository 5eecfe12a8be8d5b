"""`nomicbot rules`, and what the Emperor is told before accepting an amendment."""

from bot.reports.rules import describe_rules
from bot.reports.status import status_of
from bot.service.console.desk import rule_changes
from tests.play import Play, page

RULESET = "== Digging ==\nA player may spend 1 Energy to gain 3 Gold."
ROWS = """{|
! Phrase !! Rule !! Effects
|-
| I dig || Digging || As a Daily Action, a player may spend 1 Energy to gain 3 Gold.
|-
| I rest || || gain 1 Energy
|}"""


def camp(rows=ROWS):
    return Play("house", pages={"Gamestate": page("camp.wiki"), "House Rules": rows, "Ruleset": RULESET})


def test_a_limit_in_a_rules_own_words_is_listed():
    assert describe_rules(camp().view)[1:5] == [
        "  [trusted] I dig",
        "      Limit: once a day. Rule: Digging.",
        "  [trusted] I rest",
        "      Limit: none.",
    ]


def test_an_empty_listing_says_why():
    play = camp("Soon.")
    assert '  "House Rules" has no rows yet.' in describe_rules(play.view)
    play.configure(game={"house_rules": "Moves"})
    assert '  The wiki has no page "Moves".' in describe_rules(play.poll())


def test_a_number_left_behind_is_named_before_accepting_until_it_is_mended():
    def told():
        view = play.view
        texts = [" ".join(describe_rules(view)), status_of(view).changed_rules[0].text, rule_changes(view)[0].remark]
        return ['changed 3 to 4, and "I dig" still has' in text for text in texts]

    play = camp()
    play.do("Fern", page="Ruleset", replace=["3 Gold", "4 Gold"])
    assert all(told())
    play.do("Fern", page="House Rules", replace=["3 Gold", "4 Gold"])
    assert not any(told())
