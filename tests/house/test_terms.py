"""The Terms table."""

import pytest

from tests.house.realm import changes, game, problems, rules, table
from tests.house.settlers import Bench

TERMS = [
    ("Wealth", "Gold + 5 * Gems"),
    ("Rich", "a Settler whose Wealth is at least 20"),
    ("Ready", "Energy is at least 1; HP > 0; not Cursed"),
    ("Creature", "Settlers and Monsters"),
    ("Tool", "Rope, Pick or Lamp"),
    ("Allies", "other Settlers whose Team is my Team"),
    ("Dead", "A Creature is Dead if its HP is 0"),
    ("Fearsome", "Type is Undead"),
    ("Leader", "the Settler with the highest Wealth, ties broken alphabetically"),
    ("Toll", "2 * Round"),
    ("Power", "my Level + my HP"),
    ("Reachable", "target is not me and target is in my Location"),
    ("Nearby", "Location is my Location"),
    ("pay Tax", "spend 1 Gold; increase Pot by 1"),
    ("Blow Up", "pay Tax and set HP to 0"),
]
BROKEN = {
    ("Egg", "Hen + 1"): "It refers to itself, through Hen.",
    ("Hen", "Egg + 1"): "It refers to itself, through Egg.",
    ("Energy", "Energy + 1"): "It refers to itself.",
    ("Bad", "Golf + 1"): "Did you mean Gold?",
    ("Worse", "Bad + 1"): 'In the term "Bad"',
    ("Rope", "Useful for climbing, mostly"): "cannot come after",
    ("Barred", "A player in the Forest may not take this action."): "neither a value nor a condition",
    ("Middling", "X > 1 and X < 5, where X is Gold"): 'no "where X is"',
    ("Toll", "3"): "An earlier row has the same term.",
    ("pay {n}", "spend n Gold"): "with no slots",
}
USES = {
    "? I am Rich; Ready; I have at least 20 Wealth; I have a Tool": "",
    "? I have 2 Tools": "rejected",
    "? not Ready": "rejected",
    "? I am the Leader": "rejected",
    "? there is a Dead Creature": "",
    "{target}: ? target is Ready": "rejected",
    "{target}: ? Reachable; target is Nearby; target is an Ally; target's Power < Power": "",
    "{monster}: ? monster is Fearsome or Dead": "rejected",
    "every Creature in the Forest loses 1 HP": "Ann HP=4; Bob HP=2; Grub HP=1",
    "{creature}: creature loses 1 HP": "Wight HP=6",
    "every Rich Settler pays Tax": "Ann Gold=9; Cy Gold=24; Pot=7",
    "every Settler gains 1 Gem for each Ally": "Ann Gems=3; Bob Gems=1",
    "every Settler who is an Ally gains 1 Gem": "Bob Gems=1",
    "{target}: target's Allies gain 1 Gem": "Ann Gems=3",
    "{target}: apply Blow Up to target": "Bob Gold=3; Bob HP=0; Pot=6",
    "gain 1 Gem and pay Tax": "Ann Gems=3; Ann Gold=9; Pot=6",
    "the Leader loses Toll Gold; set Pot to the highest Wealth": "Cy Gold=23; Pot=28",
    "spend 1 Energy and 1 Rope": "Ann Energy=5; Ann Items=Mug",  # in spite of broken terms of those names
}
MISUSES = {
    "gain 2 Wealth": "cannot itself be gained or lost",
    "gain a Tool": 'Write "a random Tool"',
    "every Settler gains Wealth Gold": "Whose Wealth?",
    "gain Worse Gold": 'In the term "Bad"',
    "? Reachable": "no slot {target}",
}
PURSES = """{|
! Player !! Gold !! Gems !! Wealth !! Rich
|-
| Ann || 10 || 0 || 10 || no
|-
| Bob || 3 || 1 || 8 || no
|}"""


@pytest.fixture(scope="module")
def bench():
    return Bench([*USES, *MISUSES], [*TERMS, *BROKEN])


@pytest.mark.parametrize("text", USES)
def test_a_term_is_about_the_row_that_it_is_used_of(bench, text):
    assert bench.outcome(text) == USES[text]


@pytest.mark.parametrize("text", MISUSES)
def test_a_misused_term_is_a_mistake(bench, text):
    assert MISUSES[text] in bench.row(text).mistake


def test_only_the_broken_terms_are_reported(bench):
    rows = [row for row in bench.view.rulebook.house.rows if row.latest.kind == "term"]
    assert not any(row.mistake for row in rows[: len(TERMS)])
    for row, expected in zip(rows[len(TERMS) :], BROKEN.values(), strict=True):
        assert expected in row.mistake


def with_purses():
    terms = table("Term Means", ("Wealth", "Gold + 5 * Gems"), ("Rich", "Wealth is at least 20"))
    return game(rules(("I mine", "not Rich", "gain 2 Gems")) + terms, PURSES)


def test_a_terms_column_is_kept_up_after_a_move_a_hand_edit_and_an_undo():
    play = with_purses()
    move = play.do("Ann", "I mine")
    play.do("Bob", set={"Bob": {"Gold": 4}})
    assert changes(play) == "Ann Gems=2; Ann Rich=yes; Ann Wealth=20; Bob Gold=4; Bob Wealth=9"
    assert "Ann is Rich, and must not be." in play.said(play.do("Ann", "I mine"))
    play.do("Fern", f"RefBot: undo {play.ref(move)}")
    assert changes(play) == "Bob Gold=4; Bob Wealth=9"


def test_a_terms_last_good_text_stands_for_the_rules_that_use_it():
    play = with_purses()
    play.do("Fern", page="House Rules", replace=["5 * Gems", "9 * Gemz"])
    (problem,) = problems(play)
    assert 'The term "Wealth" has a mistake' in problem
    assert problem.endswith("Its last good text stands.")
    play.do("Ann", "I mine")
    assert play.cell("Ann", "Wealth") == "20"


def test_a_players_change_to_a_term_awaits_acceptance():
    play = with_purses()
    play.do("Ann", page="House Rules", replace=["5 * Gems", "50 * Gems"])
    play.do("Ann", "I mine")
    assert play.cell("Ann", "Wealth") == "20"
    assert 'Ann changed the term "Wealth"' in problems(play)[0]


def test_terms_that_double_at_each_level_are_stopped():
    terms = [(f"T{n}", " + ".join([f"T{n + 1}"] * 4)) for n in range(8)] + [("T8", "Gold")]
    found = problems(game(table("Term Means", *terms), PURSES))
    assert "a rule may come to 300 of them" in found[0]
