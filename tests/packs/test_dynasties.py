"""Dynasties' names, and the ways in which a wiki page lists them."""

import pytest

from bot.packs.challenges.dynasties import Dynasty, spellings_of
from parsers.wiki.lists import list_entries


@pytest.mark.parametrize(
    ("short", "long"),
    [
        ("Myke XII", "The Twelfth Dynasty of Myke"),
        ("Myke XL", "The Fortieth Dynasty of Myke"),
        ("Myke XCIX", "The Ninety-Ninth Dynasty of Myke"),
        ("Myke C", "The One Hundredth Dynasty of Myke"),
        ("Myke CDXXIII", "The Four Hundred and Twenty-Third Dynasty of Myke"),
        ("Henry V I", "The First Dynasty of Henry V"),
        ("75th Oboe II", "The Second Dynasty of 75th Oboe"),
        ("The Duke of Oak III", "The Third Dynasty of The Duke of Oak"),
        ("Metadynasty IX", "The Ninth Metadynasty"),
    ],
)
def test_both_forms_name_one_dynasty(short, long):
    assert Dynasty.named(short) == Dynasty.named(long.upper())
    spellings = Dynasty.named(short).spellings()
    assert (spellings[0], spellings[-1]) == (long, short)


def test_every_spelling_of_every_number_reads_back():
    for number in range(1, 1000):
        dynasty = Dynasty("oak", number, "Oak")
        assert set(map(Dynasty.named, dynasty.spellings())) == {dynasty}


@pytest.mark.parametrize(
    ("one", "other", "shared"),
    [
        ("O’Dell I", "The Ninth Dynasty of o'dell", True),
        ("Henry V", "Henry V I", False),
        ("Myke I", "Myke", False),
        ("The First Metadynasty", "Metadynasty I", True),
        ("The First Metadynasty", "The Second Metadynasty", False),
        ("", "", False),
    ],
)
def test_heritage(one, other, shared):
    assert Dynasty.named(one).shares_heritage(Dynasty.named(other)) == shared


@pytest.mark.parametrize(
    "wikitext",
    [
        "* [[The_Second_Dynasty_of_Oak#Start|the pirate one]]",
        "# [[Round 12|Oak II]] (2003)",
        "* The Second Dynasty of [[User:Oak|Oak]] – a short one",
        "* '''Oak II''': pirates",
        "* [[The Second Dynasty of Oak]], 2004, on [[World War II]]",
        "So far only [[The Second Dynasty of Oak]]. The third dynasty of Oak is to come.",
        "{|\n! Name !! Year\n|-\n| Oak II || 2004\n|}",
        "<!--\n* [[The First Dynasty of Oak]]\n* Oak III\n-->\n* Oak II\n* <s>[[Oak IV]]</s>",
    ],
)
def test_a_history_may_be_laid_out_in_any_way(wikitext):
    assert set(spellings_of(list_entries(wikitext)).values()) == {"The Second Dynasty of Oak"}
