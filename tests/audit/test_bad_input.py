"""An audit says what is wrong with a history, flags nobody for it, and goes on."""

import pytest

from bot.audit.page import page_of
from tests.audit.past import Past
from tests.rulings.bakery import PACK, RULES, TRACKER

KNEADED = "10 || 20 || 3", "8 || 20 || 4"
HAWKED = "30 || 9 || 5", "30 || 12 || 4"
CHEATED = "1 || 2 || 0", "1 || 200 || 0"


@pytest.fixture
def past():
    return Past(TRACKER, RULES)


def notes_after_going_on(past, **keys):
    past.edit("Sunny", *HAWKED)
    cheated = past.edit("Per Åke", *CHEATED)
    report = past.audit(**keys)
    assert (report.edits[-2].moves, [edit.revision for edit in report.flagged]) == (["I hawk"], [cheated])
    assert "Coins by player" in page_of(report)
    return " ".join(report.notes)


@pytest.mark.parametrize("places", [[0], [1], [0, 1], [1, 2], [0, 2], [0, 1, 2]])
def test_hidden_revisions(places):
    past = Past(TRACKER, rules=None)
    ids = [past.wiki.read("Gamestate").id, past.edit("Odile", *KNEADED), past.edit("Odile", "8 || 20", "33 || 20")]
    past.edit("Odile", "Rise", "Shine")
    for place in places:
        past.wiki.hide("Gamestate", ids[place])
    assert ", ".join(str(ids[place]) for place in places) + ". No edit" in notes_after_going_on(past, packs=[str(PACK)])


@pytest.mark.parametrize(
    ("changes", "words"),
    [
        ({"!! Motto": "!! Slogan"}, "adds the Baker table's Slogan and removes the Baker table's Motto"),
        (
            {"!! Motto": "!! Motto !! Stars", "Rise": "Rise || 1", "- || -": "- || - || 2", "Crusty": "Crusty || 3"},
            "Stars",
        ),
        ({" !! Motto": "", " || Rise": "", "- || -": "-", " || Crusty": ""}, "removes the Baker table's Motto"),
        ({"Oven: ": "Weather: '''Fair'''\n\nOven: "}, "adds the value Weather"),
        ({"|}": "|}\n{|\n! Miller !! Sacks\n|-\n| Moss || 4\n|-\n| Reed || 5\n|}"}, "adds the Miller table's Sacks"),
        ({" !! Tools": "", " || Whisk": "", "- || -": "-", " || Peel, Sieve": ""}, "removes the Baker table's Tools"),
    ],
)
def test_a_tracker_that_changes_shape(past, changes, words):
    past.edit("Odile", *KNEADED)
    text = old = past.wiki.text("Gamestate")
    for before, after in changes.items():
        text = text.replace(before, after)
    past.edit("Odile", old, text)
    assert words in notes_after_going_on(past)


@pytest.mark.parametrize(
    ("whole", "broken"),
    [
        (TRACKER, ""),
        (TRACKER, "#REDIRECT [[Elsewhere]]"),
        ("\n|}", ""),
        ("|-\n| Per", "| Per"),
        ("| Per Åke", "| Sunny"),
        ("! Baker", "<!-- ! Baker"),
    ],
)
def test_a_tracker_that_is_broken_for_a_few_revisions(past, whole, broken):
    text = TRACKER.replace(whole, broken)
    past.edit("Odile", TRACKER, text or " ")
    past.edit("Odile", past.wiki.text("Gamestate"), text.replace(*KNEADED) + "\n\nOops.")
    past.edit("Sunny", past.wiki.text("Gamestate"), TRACKER.replace(*KNEADED))
    notes = notes_after_going_on(past)
    assert "The tracker is broken in revision" in notes
    assert "mistake" not in notes
