"""The manual's examples, taken from its page and played."""

import re
from pathlib import Path

import pytest

from bot.reports.read_back import show_rules
from bot.service.snapshots import game_on_the_wiki
from bot.service.trial import try_move
from tests.house.realm import changes, game, problems
from tests.play import page

DOCS = Path(__file__).parents[2] / "docs"
TUTORIAL, REFERENCE = ((DOCS / name).read_text() for name in ("house-rules.md", "house-rules-reference.md"))
FIRST, *LESSONS = re.findall(r"```wikitext\n(.*?)```", TUTORIAL, re.DOTALL)
DECLARATIONS, TRACKER, *EXAMPLES = re.findall(r"```wikitext\n(.*?)```", REFERENCE, re.DOTALL)
YES, NO = "accepted", "rejected"

# For each example: the dice, the steps with their verdicts, and all that changes.
GAMES = [
    (
        [],
        [
            ("Ling", "I buy a Motor", NO),
            ("Hake", "I buy a Motor", NO),
            ("Gull", "I buy a Net", NO),
            ("Gull", "I buy a Motor", YES),
        ],
        "Gull Doubloons=4; Gull Upgrades=Net, Motor",
    ),
    (
        [],
        [
            ("Hake", "I trade 3 Rye for 1 Wood", NO),
            ("Gull", "I trade 3 Wood for 1 Wood", NO),
            ("Gull", "I trade 3 Wood for 1 Iron", YES),
            ("Gull", "I trade 3 Wood for 1 Stone", NO),
            {"by": "Fern", "set": {"Visitor": "King"}},
            ("Gull", "I trade 3 Wood for 1 Stone", NO),
            {"by": "Fern", "set": {"Visitor": "Merchant"}},
            ("Gull", "I trade 3 Wood for 1 Stone", YES),
        ],
        "Gull Stockpile=1 Wood, 2 Stone, 1 Iron",
    ),
    (
        [],
        [("Fern", "I pass the Time", YES), ("Gull", "I pass the Time", YES), ("Stranger", "I pass the Time", NO)],
        "Time last passed=04/03/24 10:02; Gull Time=23; Hake Time=60; Ide Time=3; Ling Time=8",
    ),
    (
        [3, 4, 1, 2, 6],
        [("Gull", "I collect Catches", YES), ("Gull", "I collect Catches", YES), ("Ling", "I collect Catches", YES)],
        "Gull Catches=8; Ling Catches=9",
    ),
    (
        [],
        [("Ling", "I huddle", NO), ("Ide", "I huddle", NO), ("Hake", "I huddle", YES)],
        "Hake Heat=98.7; Hake Time=55; Ide Heat=97.4",
    ),
    (
        ["Tea", "Rum", "Silk", 4, 6, 2],
        [
            ("Gull", "I launch a Ship called Sea Cow", YES),
            ("Hake", "I launch a Ship called sea cow", NO),
            ("Gull", "I launch a Ship called Tern", YES),
            ("Gull", "I launch a Ship called Auk", YES),
            ("Gull", "I launch a Ship called Skua", NO),
            ("Hake", "I fire on the Sea Cow", YES),
            ("Hake", "I fire on Tern", YES),
            ("Hake", "I fire on Sea Cow", YES),
        ],
        "Auk Cargo=Silk; Auk Hull=5; Auk Owner=Gull",
    ),
    (
        [],
        [
            ("Gull", "I ring the bell", YES),
            ("Hake", "I ring the bell", NO),
            ("Gull", "I summon a storm", NO),
            ("Fern", "I summon a storm", YES),
        ],
        "Weather=Storm; Gull Wounds=0; Ide Wounds=0; Ling Wounds=1",
    ),
    (
        [],
        [
            ("Gull", "I join the Pirates", NO),
            ("Gull", "I join Amber", NO),
            ("Gull", "I join the purple", YES),
            {"wait": "2d"},
            ("Gull", "I join the Silver", NO),
        ],
        "Gull Faction=Purple",
    ),
]


@pytest.mark.parametrize("number", range(1, 9))
def test_the_eight_examples(number):
    dice, steps, expected = GAMES[number - 1]
    play = game(EXAMPLES[number - 1], TRACKER, dice=dice)
    for step in steps:
        if isinstance(step, dict):
            play.do(**step)
        else:
            assert play.verdict(play.do(*step[:2])) == step[2], play.said()
    # A table with one row also reads as single values.
    assert re.sub(r"^Cargo=.*?Ship=Auk; ", "", changes(play)) == expected
    assert not problems(play)


def test_all_the_examples_work_on_one_page_with_the_declarations():
    assert not problems(game("".join([*EXAMPLES, DECLARATIONS]), TRACKER))


def test_the_first_rule_is_tried_as_the_manual_shows():
    play = game(FIRST, page("grove.wiki"))
    assert "\n".join(try_move(game_on_the_wiki(play.services), "moss", "I forage")) in TUTORIAL
    assert "\n".join(show_rules(play.view, "forage")) in TUTORIAL


def test_the_tutorials_rows_are_played_together():
    play = game("".join([FIRST, *LESSONS]), page("grove.wiki"), dice=[4])
    assert not problems(play)
    moves = ["I picnic", "I gather", "I picnic", "I give 2 Berries to Oak"]
    assert [play.verdict(play.do("Moss", move)) for move in moves] == [YES, YES, NO, YES]
    play.do(wait="9h")
    assert (play.cell("Moss", "Energy"), play.cell("Moss", "Berries")) == ("7", "3")
