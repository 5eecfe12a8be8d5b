"""Lists parted by typed bullets, and labels whose neighbours are indented."""

import pytest

from parsers.tracker import Address, Tracker, values
from tests.house.realm import table

ITEMS = Address("Villager", "Ash", "Items")


@pytest.mark.parametrize(
    ("typed", "with_key", "without_axe"),
    [
        ("Axe • Rope", "Axe • Rope • Key", "Rope"),
        ("Axe•Rope", "Axe•Rope•Key", "Rope"),
        ("[[Axe]] · [[Rope]]", "[[Axe]] · [[Rope]] · [[Key]]", "[[Rope]]"),
        ("• Axe<br>• Rope", "• Axe<br>• Rope<br>• Key", "• Rope"),
        ("• [[Axe]]<br>• [[Rope]]", "• [[Axe]]<br>• [[Rope]]<br>• [[Key]]", "• [[Rope]]"),
        ("[[Axe]] &bull; [[Rope]]", "[[Axe]] &bull; [[Rope]] &bull; [[Key]]", "[[Rope]]"),
        ("[[Axe]]&nbsp;&#183; [[Rope]]", "[[Axe]]&nbsp;&#183; [[Rope]]&nbsp;&#183; [[Key]]", "[[Rope]]"),
        ("[[Axe]],&nbsp;[[Rope]]", "[[Axe]],&nbsp;[[Rope]],&nbsp;[[Key]]", "[[Rope]]"),
        ("&bull; Axe<br>&bull; [[Rope]]", "&bull; Axe<br>&bull; [[Rope]]<br>&bull; Key", "&bull; [[Rope]]"),
        ("[[A&#44;B|Axe]]&#x2C; Rope", "[[A&#44;B|Axe]]&#x2C; Rope&#x2C; Key", "Rope"),
    ],
)
def test_bullets_part_a_list_and_are_kept(typed, with_key, without_axe):
    tracker = Tracker(table("Villager Items", ("Ash", typed)))
    old = tracker.get(ITEMS)
    assert values.read_list(old) == ["Axe", "Rope"]
    for items, wanted in ((["Axe", "Rope", "Key"], with_key), (["Rope"], without_axe)):
        assert tracker.edit({ITEMS: values.write_list(items, old)}).source(ITEMS) == wanted


def test_bullets_part_counts():
    assert values.write_counts({"Wood": 4, "Stone": 2, "Tin": 1}, "3 Wood • 2 Stone") == "4 Wood • 2 Stone • 1 Tin"


@pytest.mark.parametrize("text", ["•", "•••", "• • •", "Rope •", "Col·lar", "Bag (Axe • Rope)"])
def test_other_dots_part_nothing(text):
    assert values.read_list(text) == [text]


def test_a_known_name_keeps_its_bullet():
    assert values.read_list("Ann • Lee • Bo", known=["Ann • Lee"]) == ["Ann • Lee", "Bo"]


@pytest.mark.parametrize("page", [";Day:\n:5", "Some words\n:Day: '''5'''", ";Calendar:\n:Day: '''5'''"])
def test_a_value_on_an_indented_line_is_read_and_changed(page):
    day = Address("", "", "Day")
    assert Tracker(page).get(day) == "5"
    assert Tracker(page).edit({day: "6"}).text == page.replace("5", "6")
