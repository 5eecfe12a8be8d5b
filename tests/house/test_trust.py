"""Whose edits of the House Rules count."""

import pytest

from bot.reports.rules import describe_rules
from tests.house.realm import game, problems, rules, table

PAGE = table(
    "Name Phrase Limit Requires Effects",
    ("Working", "I work", "", "HP > 1", "spend 2 HP; gain 3 Gold"),
    ("", "I pray for luck", "daily", "", "gain 1 Luck"),
    ("", "I pray for rain", "", "", "set Weather to Rain"),
)
NEW_ROW = ["|}", "|-\n| || I loot || || || gain 99 Gold\n|}"]
WORK_ROW = "|-\n| Working\n| I work\n| \n| HP > 1\n| spend 2 HP; gain 3 Gold\n"


def edit(play, by, old, new):
    play.do(by, page="House Rules", replace=[old, new])


def earnings(play, text="I work"):
    """What Bry gains by a move, which is then taken back by hand."""
    play.do("Bry", text)
    gained = int(play.cell("Bry", "Gold")) - 7
    play.do("Fern", set={"Bry": {"Gold": "7", "HP": "9"}})
    play.do(wait="1h")
    return gained


@pytest.mark.parametrize("name", ["Working", "I work", "work", "House Rules"])
def test_a_players_change_counts_once_accepted(name):
    play = game(PAGE)
    edit(play, "Bry", "3 Gold", "9 Gold")
    edit(play, "Fern", "1 Luck", "2 Luck")
    play.do("Bry", f"RefBot: accept {name}")
    assert earnings(play) == 3
    assert problems(play) == [
        'Bry changed the house rule "I work". That does not count until the Emperor accepts it, '
        'with the comment "RefBot: accept Working" or with `nomicbot rules accept`.'
    ]
    assert "  Effects: spend 2 HP; gain [-3-]{+9+} Gold" in describe_rules(play.view)
    play.do("Fern", f"RefBot: accept {name}")
    assert (earnings(play), problems(play)) == (9, [])


def test_a_name_that_fits_two_changes_accepts_neither():
    play = game(PAGE)
    edit(play, "Bry", "I pray", "I now pray")
    play.do("Fern", "RefBot: accept pray")
    assert "could mean any of" in play.said()
    assert len(problems(play)) == 2


@pytest.mark.parametrize(
    ("tampering", "amendment", "gained", "is_awaiting"),
    [
        (("3 Gold", "9 Gold"), ("HP > 1", "HP > 0"), 3, True),
        (("3 Gold", "9 Gold"), ("HP > 1", "HP > 50"), 0, True),
        (("3 Gold", "9 Gold"), ("2 HP", "1 HP"), 3, True),
        (("spend 2 HP; ", ""), ("3 Gold", "4 Gold"), 3, True),
        (("3 Gold", "9 Gold"), ("9 Gold", "4 Gold"), 4, False),
        (("3 Gold", "9 Gold"), ("9 Gold", "3 Gold"), 3, False),
        ((WORK_ROW, ""), ("1 Luck", "2 Luck"), 3, True),
        (("|}", WORK_ROW.replace("3 Gold", "9 Gold") + "|}"), ("1 Luck", "2 Luck"), 3, True),
        (("3 Gold", "9 Gold"), (WORK_ROW.replace("3 Gold", "9 Gold"), ""), 0, False),
        (("3 Gold", "'''3''' Gold"), ("1 Luck", "2 Luck"), 3, False),
    ],
)
def test_an_emperors_edit_counts_without_blessing_anyone_elses(tampering, amendment, gained, is_awaiting):
    play = game(PAGE)
    edit(play, "Bry", *tampering)
    edit(play, "Fern", *amendment)
    assert (earnings(play), bool(problems(play))) == (gained, is_awaiting)


def test_a_players_new_row_stays_out_through_a_blanking_and_the_emperors_revert():
    play = game(PAGE)
    edit(play, "Bry", *NEW_ROW)
    tampered = play.wiki.text("House Rules")
    edit(play, "Bry", tampered, "gone")
    assert earnings(play) == 3
    edit(play, "Fern", "gone", tampered)
    edit(play, "Fern", "I loot || ", "I loot || daily")
    assert earnings(play, "I loot") == 0
    play.do("Fern", "RefBot: accept I loot")
    assert earnings(play, "I loot") == 99


def test_an_admins_row_counts_and_a_players_declaration_does_not():
    play = game(PAGE, admins=["Ash"])
    edit(play, "Ash", *NEW_ROW)
    edit(play, "Bry", "", "\n" + table("Column Type Range", ("Gold", "number", "0 to 8")))
    assert earnings(play, "I loot") == 99
    play.do("Ash", "RefBot: accept Gold")
    assert earnings(play, "I loot") == 1


@pytest.mark.parametrize(
    "edits",
    [
        [("1 Luck", "2 Luck")],
        [("I pray for luck", "I beseech the stars")],
        [("I pray for luck", ""), ("|}", "|-\n| || I pray for luck || daily || || gain 5 Luck\n|}")],
    ],
)
def test_a_limit_survives_edits_of_its_row(edits):
    play = game(PAGE)
    play.do("Ash", "I pray for luck")
    for old, new in edits:
        edit(play, "Fern", old, new)
    step = play.do("Ash", "I pray for luck. I beseech the stars.")
    assert (play.verdict(step), "once a day" in play.said(step)) == ("rejected", True)


def test_a_row_is_held_while_its_section_has_changed():
    page = table("Rule Phrase Effects", ("Work", "I work", "gain 3 Gold")) + rules(("I rest", "", "gain 1 HP"))
    play = game(page)
    play.do("Fern", page="Ruleset", replace=["", "== Work ==\nA Knight may work for 3 Gold."])
    play.do("Fern", page="Ruleset", replace=["may", "may not"])
    held, other = play.do("Ash", "I work"), play.do("Ash", "I rest")
    assert (play.verdict(held), play.verdict(other)) == ("held", "accepted")
    assert "  [held] I work" in describe_rules(play.view)
    play.do("Fern", "RefBot: accept Work")
    assert play.verdict(held) == "accepted"
