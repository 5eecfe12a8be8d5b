import pytest

from parsers.phrases.sentences import Passage
from parsers.phrases.slots import ListSlot, NameSlot, NumberSlot, Slot


def values(slot: Slot, text: str) -> list[object]:
    return [value for value, _ in slot.read(Passage(text), 0)]


def test_names_are_whole_words_and_the_longest_comes_first():
    slot = NameSlot("Villager", ["Birch", "Birch Jr"])
    assert values(slot, "the BIRCH\njr") == ["Birch Jr", "Birch"]
    assert values(slot, "Birches") == values(slot, "Birch_2") == []


def test_a_mapping_gives_the_value_of_each_spelling():
    slot = NameSlot("Dynasty", {"Rowan I": "The First of Rowan", "The First of Rowan": "The First of Rowan"})
    assert values(slot, "rowan i") == values(slot, "first of Rowan") == ["The First of Rowan"]


def test_a_names_own_spelling_outranks_a_variant_of_another():
    slot = NameSlot("Item", ["Glass", "Glasses", "Hive", "The Hive"], plurals=True)
    assert [values(slot, text)[0] for text in ("glass", "glasses", "hive", "the hive")] == [
        "Glass",
        "Glasses",
        "Hive",
        "The Hive",
    ]


@pytest.mark.parametrize(("names", "typed"), [(["Ax", "Axe"], "axes"), (["ash", "ASH"], "Ash")])
def test_an_ambiguous_spelling_is_not_guessed(names, typed):
    slot = NameSlot("Item", names, plurals=True)
    assert values(slot, typed) == []
    assert slot.problem(typed) == f'"{typed}" could mean {names[0]} or {names[1]}.'
    assert [values(slot, name) for name in names] == [[name] for name in names]


def test_names_are_not_read_until_needed():
    names = iter(["Alder", "Birch"])
    NameSlot("Villager", names)
    assert next(names) == "Alder"


def test_a_list_offers_each_of_its_beginnings():
    assert values(ListSlot(NumberSlot()), "1,2, and then 3,000") == [[1, 2, 3000], [1, 2], [1]]
