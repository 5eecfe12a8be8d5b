"""What an author is told, and that no text can crash or hang the bot."""

import logging
import random
import re

import pytest

from parsers.house.keywords import KEYWORDS
from tests.house.realm import changes, game, problems, rules
from tests.house.test_language import ACTIONS, EFFECTS, REQUIREMENTS

MISTAKES = [
    (
        ("I act", "", "spend 2 Golf"),
        'In Effects: "Golf" is not a column, or a thing on the tracker. Did you mean Gold?',
    ),
    (
        ("I act", "Golf > 2", ""),
        'In Requires: "Golf" is not a column, a slot of the phrase or a number. Did you mean Gold?',
    ),
    (("I act", "Locaton is Keep", ""), "Did you mean Location?"),
    (("I act", "Location is Keeep", ""), "Did you mean Keep? If not, put it in quotation marks."),
    (("I act", "", "spnd 2 Gold"), '"spnd" is not a word that the bot knows. Did you mean spend?'),
    (("I act", "", "set Golf to 3"), "Did you mean Gold?"),
    (("I hit {target}", "", "targt loses 1 HP"), "Did you mean target?"),
    (("I hit {target}", "target's Golf > 1", ""), "Did you mean Gold?"),
    (("I hit {target}", "", "target loses 1 Stock"), "A Knight has no Stock"),
    (("I act", "", "gain 1 Stamina"), 'say which: "Stamina in Items"'),
    (("I act", "Location is Kepp", ""), "Did you mean Keep?"),
    (("I act", "I have a Ropr", ""), "Did you mean Rope?"),
    (("I act", "I am a Paladin", ""), '"Paladin" is not a player. Name its column'),
    (("I act", "Gold and HP are at least 5", ""), '"Gold" is not a whole condition'),
    (("I act", "", "add Ring of Fire to Items"), "Put a new name in quotation marks."),
    (("I act", "", "gain 3 Gold and Luck"), "How much Luck?"),
    (("I act", "", "gain 1-3 Gold"), "1-3 is not one amount"),
    (("I act", "", "lose 1/2 Gold"), 'write "1/2 of"'),
    (("I act", "", "gain 1 Gold each"), "What comes before it is complete"),
    (("I act", "", "every player gains Luck Gold"), 'Whose Luck? Write "my Luck"'),
    (("I act", "", "for each player: if Cursed then they lose 1 HP"), "Whose Cursed?"),
    (("I hit {target}", "", "target loses 1 HP if Cursed"), "Whose Cursed?"),
    (("I hit {target}", "", "target loses 1 HP; if HP is 0 then gain 1 Gold"), "Whose HP?"),
    (("I hit {target}", "", "set target's HP to Max HP"), "Whose Max HP?"),
    (("I hit {target}", "", "give half their Gold to target"), '"their" could be the author or the target'),
    (("I hit {target}", "", "target loses 1 HP; gains 1 Gold"), "Who gains 1 Gold?"),
    (("I act", "", "gain 3"), '"3" of what?'),
    (("I act", "", "gain 0.5 Gold"), "Gold cannot change by 0.5"),
    (("I act", "", "gain 1 Location"), "is not a column of numbers"),
    (("I act", "", "set Gold to Location + 1"), '"Location" is text, not a number'),
    (("I act", "", "give 2 Gold"), 'lacks "to"'),
    (("I act", "", "set Gold to (1 + 2"), 'Something is missing after "Gold to (1 + 2". The bot expects a ")".'),
    (("I act", "", 'say "hello'), "never closed"),
    (("I act", "DICE6 > 3", ""), "is left to chance"),
    (("I bet {stake}", "", "spend stake Gold"), "write {stake: number}"),
    (("I bet {stake: nomber}", "", ""), "Did you mean number?"),
    (("{n} times", "", ""), "must begin with a word"),
    (("I act", "", "", "dialy"), 'In Limit: "dialy" is not a limit. Did you mean daily?'),
    (("I act", "", "", "once per Wether"), "Did you mean once per Weather?"),
    (("I act", "", "", "", "Emporer"), "Did you mean Emperor?"),
    (("I act", "", "gain 1 Gold | gain 1 HP"), "a single | hides the words before it"),
    (("I act", "", "gain 101DICE6 Gold"), "0 to 100 dice"),
    (("I act", "", "gain DICE9999999 Gold"), "1 to 1,000,000 sides"),
    (("I act", "", "gain 1 Gold; " * 200), "2,000 characters at most"),
    (("I act", "", "gain " + "1+" * 500 + "1 Gold"), "400 words and marks at most"),
    (("I act", "", "gain " + "1+" * 99 + "1 Gold"), "nested more than 60 deep"),
    (("I act", "", "__import__('os').system('true')"), "In Effects: "),
]


@pytest.mark.parametrize(("row", "expected"), MISTAKES, ids=lambda each: str(each)[:40])
def test_a_mistake_is_named_and_the_other_rows_work(row, expected):
    play = game(rules(row, ("I rest", "", "gain 1 HP")))
    (problem,) = problems(play)
    assert expected in problem
    assert f'"{row[0]}"' in problem
    assert play.verdict(play.do("Ash", "I rest")) == "accepted"


@pytest.mark.parametrize(
    ("declaration", "expected"),
    [
        (("Golf", "number"), "Did you mean Gold?"),
        (("Gold", "numbre"), "Did you mean number?"),
        (("Gold", "hidden number"), "cannot be hidden"),
        (("Gold", "number", "9 to 1"), "lower end first"),
        (("Gold", "number", "0 to 5", "7"), "7 is out of the range"),
    ],
)
def test_a_mistaken_declaration_is_named(declaration, expected):
    (problem,) = problems(game(rules(declare=[declaration])))
    assert expected in problem


def test_the_last_good_text_stands_and_the_mistake_is_logged_once(caplog, monkeypatch):
    monkeypatch.setattr(logging.getLogger("nomicbot"), "propagate", True)
    play = game(rules(("I act", "", "spend 2 Gold")))
    play.do("Fern", page="House Rules", replace=["2 Gold", "3 Golf"])
    play.do("Bry", set={"Bry": {"Items": "Axe"}})
    play.do("Ash", "I act")
    assert play.cell("Ash", "Gold") == "23"
    assert problems(play)[0].endswith("Its last good text stands.")
    assert caplog.text.count("Did you mean Gold?") == 1


def test_a_move_waits_for_a_row_that_never_worked_and_for_a_column_to_be_added():
    play = game(rules(("I act", "", "gain 2 Fame")), "{|\n! Knight !! Gold\n|-\n| Ash || 1\n|-\n| Bry || 2\n|}")
    assert play.verdict(step := play.do("Ash", "I act")) == "held"
    play.do("Bry", page="Gamestate", replace=["!! Gold", "!! Gold !! Fame"])
    assert (play.verdict(step), play.cell("Ash", "Fame"), problems(play)) == ("accepted", "2", [])


@pytest.mark.parametrize(
    ("effects", "verdict", "reason"),
    [
        ("repeat 999 times: repeat 999 times: let x be 1", "held", "more than 100,000 steps"),
        ("repeat Gold * 99 times: gain 1 HP", "rejected", "1,000 times at most"),
        ("gain (Gold * 9)DICE6 HP", "rejected", "At most 100 dice"),
        ("repeat 20 times: gain 100DICE6 HP", "held", "more than 1,000 dice"),
        ("set Gold to Gold ^ 50", "rejected", "more than 15 digits"),
        ("set Gold to 1 / (HP - 4)", "rejected", "divide 1 by 0"),
    ],
)
def test_a_rule_that_runs_past_a_limit_changes_nothing(effects, verdict, reason):
    play = game(rules(("I act", "", effects)))
    assert play.verdict(play.do("Ash", "I act")) == verdict
    assert reason in play.said()
    assert not changes(play)


def garbled(chance, texts):
    """A working cell with a few words dropped, swapped or put in."""
    pool = [
        *(" ".join(key) for key in KEYWORDS),
        *" ".join(texts).split() * 3,
        *["{", "}", '"', "(", ")", "0", "1.5", "\n", "'", "DICE"],
    ]
    words = chance.choice(texts).split(" ")
    for _ in range(chance.choice([1, 1, 1, 2, 6])):
        place = chance.randrange(len(words) + 1)
        words[place : place + chance.randrange(2)] = [chance.choice(pool)] * chance.randrange(2)
    return " ".join(words)


@pytest.mark.parametrize("seed", range(4))
def test_garbled_rules_are_refused_or_played_and_never_crash(seed):
    chance = random.Random(seed)
    effects = [each[0] for each in EFFECTS] + [each[0][2] for each in ACTIONS.values()]
    requires = [each[0] for each in REQUIREMENTS]
    rows = [
        (
            f"I try{n} {{target}} {{n}} {{item}}",
            garbled(chance, requires) if n % 3 else "",
            "" if n % 3 else garbled(chance, effects),
        )
        for n in range(150)
    ]
    play = game(rules(*rows))
    working = [row.title.split()[1] for row in play.view.rulebook.house.rows if row.stands]
    for name in working:
        play.do("Ash", f"I {name} Bry 2 Lamp", down=True)
    play.poll()
    assert 10 < len(working) < 150
    assert not re.findall(r".*\n.*house pack failed.*", play.said())
