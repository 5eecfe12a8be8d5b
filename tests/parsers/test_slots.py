from decimal import Decimal

import pytest

from parsers.phrases.finding import Phrase, find_moves
from parsers.phrases.sentences import Passage
from parsers.phrases.slots import MAX_LONG_TEXT, ListSlot, LongTextSlot, NameSlot, NumberSlot, Slot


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


def test_only_a_signed_number_takes_a_sign():
    assert [values(NumberSlot(signed=True), text) for text in ("-2", "+2", "2", "- 2")] == [[-2], [2], [2], []]
    assert values(NumberSlot(1, signed=True), "-2.5") == [Decimal("-2.5")]
    assert values(NumberSlot(), "-2") == []
    assert NumberSlot(signed=True).problem("-2.5") == '"-2.5" is not a whole number.'


def declared(text):
    (found,) = find_moves(f"I declare {text}", [Phrase("I declare {motto}")], lambda *_: LongTextSlot())
    return found


@pytest.mark.parametrize("motto", ["Onward. If we fall, who cares? Never mind!", "la " * 660 + "end"], ids=len)
@pytest.mark.parametrize("form", ['"{}" Thanks.', "{}", "{}\n\nThanks."])
def test_long_text_is_a_quotation_or_the_rest_of_its_paragraph(form, motto):
    found = declared(form.format(motto))
    assert (found.values, found.problem, found.doubt, found.talk) == ({"motto": motto}, None, None, False)


@pytest.mark.parametrize("form", ['"{}"', "{}"])
def test_long_text_is_never_cut(form):
    assert "2,000 characters" in declared(form.format("La. " * (MAX_LONG_TEXT // 3))).problem


@pytest.mark.parametrize(
    ("slot", "shown"),
    [
        (NumberSlot(), "(number)"),
        (NameSlot("where", ["Wreck", "Reef", "Bay"], plurals=True), "(Wreck, Reef or Bay)"),
        (NameSlot("Cell", [f"A{row}" for row in range(20)], plurals=True), "(Cell)"),
        (NameSlot("Villager", ["Alder", "Birch"]), "(Villager)"),
    ],
)
def test_a_slot_is_shown_as_its_few_choices_or_a_plain_word(slot, shown):
    assert slot.placeholder == shown
