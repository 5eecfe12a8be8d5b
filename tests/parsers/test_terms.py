import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from parsers.terms import Renaming, plural


@pytest.mark.parametrize(
    "pair",
    [
        *("Thug/Thugs", "Spy/Spies", "Monkey/Monkeys", "Witch/Witches", "Monarch/Monarchs", "Boss/Bosses"),
        *("Hero/Heroes", "Dodo/Dodos", "Sea Wolf/Sea Wolves", "Chief/Chiefs", "Midwife/Midwives", "Ox/Oxen"),
        *("Fox/Foxes", "Man/Men", "Seaman/Seamen", "Human/Humans", "Person/People", "child/children"),
        *("Mouse/Mice", "Die/Dice", "Sheep/Sheep", "Magus/Magi", "Nemesis/Nemeses", "AI/AIs", "WOLF/WOLVES"),
        *("Master of Arms/Masters of Arms", "Man-at-Arms/Men-at-Arms"),
    ],
)
def test_plurals(pair: str) -> None:
    one, many = pair.split("/")
    assert plural(one) == many


@pytest.mark.parametrize(
    ("old", "new", "before", "after"),
    [
        ("Thug", "Spy", "Thug, thug, THUG, Thugs, thugs, THUGS", "Spy, spy, SPY, Spies, spies, SPIES"),
        ("Thug", "Spy", "Thuggery, Thug_1, Thug2, unthug, Thug-like", "Thuggery, Thug_1, Thug2, unthug, Spy-like"),
        ("Thug", "Spy", "Thug's Thug’s Thugs' Thugs’ THUG'S", "Spy's Spy’s Spies' Spies’ SPY'S"),
        ("Thug", "Seaman", "Thugs' hats, THUGS’ HATS", "Seamen's hats, SEAMEN’S HATS"),
        ("Seaman", "Thug", "the Seamen’s hats", "the Thugs’ hats"),
        ("Boss", "Thug", "the Boss' hat, the Boss's hat", "the Thug's hat, the Thug's hat"),
        ("Thug", "Seaman", "say 'Thugs' or ‘it’s the Thugs’", "say 'Seamen' or ‘it’s the Seamen’"),
        ("Thug", "Heir", 'A Thug hits a thug, a "Thug". A THUG!', 'An Heir hits an heir, an "Heir". AN HEIR!'),
        ("Heir", "Thug", "An Heir, an heir's hat. AN HEIR", "A Thug, a thug's hat. A THUG"),
        ("Thug", "Heir", "Plan A Thug, (a) Thug, extra Thug", "Plan A Heir, (a) Heir, extra Heir"),
        ("Thug", "Heir", "Becoming A Thug", "Becoming An Heir"),
        ("Thug", "Heir", "a\nThug but a\n\nThug", "an\nHeir but a\n\nHeir"),
        ("Gang Member", "Sea Dog", "Gang Members, Gang member, gang  member", "Sea Dogs, Sea dog, sea dog"),
        ("King's Man", "Spy", "the King’s Men", "the Spies"),
        ("Thug", "AI", "A Thug and two thugs", "An AI and two AIs"),
        ("AI", "Robot", "an AI and two AIs", "a Robot and two Robots"),
        ("Thug", "Head Thug", "a Thug, Thugs, the Head Thug", "a Head Thug, Head Thugs, the Head Thug"),
        ("Head Thug", "Thug", "Head Thugs and a Thug", "Thugs and a Thug"),
        (
            "Thug",
            "Spy",
            "https://example.org/Thug?a=Thug Thug.png Thug",
            "https://example.org/Thug?a=Thug Thug.png Spy",
        ),
    ],
)
def test_prose_is_renamed_alike_in_text_and_wikitext(old: str, new: str, before: str, after: str) -> None:
    assert Renaming(old, new).in_text(before) == after
    assert Renaming(old, new).in_wikitext(before) == after


@pytest.mark.parametrize(
    "phrase",
    [
        *("an Heir", "an Hour", "an Honest Man", "a Hermit", "a Unicorn", "a Usurper", "an Umpire", "an Uninvited"),
        *("a European", "a One-Eye", "an Onerous One", "an NPC", "a UFO", "an X-Wing", "an 8-Ball", "an Émigré"),
    ],
)
def test_the_article_goes_by_sound(phrase: str) -> None:
    assert Renaming("Thug", phrase.split(" ", 1)[1]).in_text("a Thug, an Thug") == f"{phrase}, {phrase}"


@pytest.mark.parametrize(
    ("before", "after"),
    [
        ("a '''Thug''', a ''thug'', a <b>Thug</b>", "an '''Ally''', an ''ally'', an <b>Ally</b>"),
        ("a&nbsp;Thug", "an&nbsp;Ally"),
        ("* '''Note''' A Thug, Plan '''A''' Thug", "* '''Note''' An Ally, Plan '''A''' Ally"),
        ("a [[Thug]], [[Thug rules]]", "an [[Thug|Ally]], [[Thug rules|Ally rules]]"),
        ("[[Thug]]s, [[Crew|Thug]]s, '''Thug'''s", "[[Thug|Allies]], [[Crew|Allies]], '''Allies'''"),
        ("a [[Thug|Thug]]'s hat, a [[Thug|ruffian]]", "an [[Thug|Ally]]'s hat, a [[Thug|ruffian]]"),
        ("a [https://example.org/Thug Thug]", "an [https://example.org/Thug Ally]"),
        ("== Thugs ==\n[[#Thugs]] [[#Thug_Law|a Thug]]", "== Allies ==\n[[#Allies]] [[#Ally_Law|an Ally]]"),
        ("a [[#Thug|ruffian]]", "a [[#Ally|ruffian]]"),
        ('<i id="Thug">Thug</i> [[#Thug|Thug]]', '<i id="Thug">Ally</i> [[#Thug|Ally]]'),
        ("[[File:Big Thug.png|thumb|link=Thug|A Thug]]", "[[File:Big Thug.png|thumb|link=Thug|An Ally]]"),
        ("{{Thug box| thug = a Thug|Thugs}}", "{{Thug box| thug = an Ally|Allies}}"),
        ('{| class="thug"\n| class="a thug" | Thug = 3\n|}', '{| class="thug"\n| class="a thug" | Ally = 3\n|}'),
        ("| Thug = 3", "| Ally = 3"),
        ("<nowiki>[[Thug]]</nowiki> <!-- Thugs -->", "<nowiki>[[Ally]]</nowiki> <!-- Allies -->"),
        ("If Heat < Thug count and Time > 3", "If Heat < Ally count and Time > 3"),
    ],
)
def test_wikitext(before: str, after: str) -> None:
    assert Renaming("Thug", "Ally").in_wikitext(before) == after


UNTOUCHED = [
    *("[[Category:Thug]]", "[[User:Thug]]", "[[Ruleset#Thug]]", "[[Thug|ruffian]]", "{{Thug}}", "{{{Thug}}}"),
    *('<div title="a Thug">', "[[Thug]]gery", "un'''thug'''", "File:Old Thug.jpg", "https://example.org/Thug"),
]


@pytest.mark.parametrize("text", UNTOUCHED)
def test_addresses_and_markup_stay(text: str) -> None:
    assert Renaming("Thug", "Ally").in_wikitext(text) == text


def test_a_regular_ending_stays_outside_its_link() -> None:
    assert Renaming("Thug", "Corsair").in_wikitext("[[Thug]]s' hats") == "[[Thug|Corsair]]s' hats"


def test_plurals_can_be_given() -> None:
    assert Renaming("Cow", "Cherub", "Kine", "Cherubim").in_text("a Cow, two kine") == "a Cherub, two cherubim"


def test_names_that_hold_the_term_are_kept() -> None:
    renaming = Renaming("Thug", "Ally", keep=("Thug Life", "The Thug", "Alder"))
    assert renaming.in_text("Thug Life's a Thug; the Thug is The Thug") == "Thug Life's an Ally; the Ally is The Thug"
    assert renaming.in_wikitext("[[Thug Life]] is a Thug") == "[[Thug Life]] is an Ally"


@pytest.mark.parametrize(
    "layout",
    [
        "{|\n! TERM !! Note\n|-\n| Thug || the TERM\n|-\n| '''Thug'''\n| align=left | Thug\n|}",
        "{|\n! TERM\n! Time\n|-\n! Thug\n| 3\n|}",
        "{|\n|+ TERM\n! Name !! Alder !! Thug\n|-\n! Time\n| 1 || 2\n|}",
        "[[User:Thug|Thug]] and [[Thug]] are one TERM.",
    ],
)
def test_a_name_that_is_the_term_is_kept_where_it_stands_alone(layout: str) -> None:
    renaming = Renaming("Thug", "Ally", keep=("Thug", "Alder"))
    assert renaming.in_wikitext(layout.replace("TERM", "Thug")) == layout.replace("TERM", "Ally")
    assert renaming.in_text("Thug") == "Thug"


@pytest.mark.parametrize(
    ("term", "cause"),
    [("", "empty"), ("  ", "empty"), *((term, "markup") for term in ("[[A]]", "A|B", "''A''", "A\nB", "~~~~", "* A"))],
)
def test_a_bad_term_is_refused_with_the_cause(term: str, cause: str) -> None:
    for terms in ((term, "Ally"), ("Thug", term), ("Thug", "Ally", term), ("Thug", "Ally", None, term)):
        with pytest.raises(ValueError, match=cause):
            Renaming(*terms)


PIECES = [*UNTOUCHED, "a Thug", "Thugs' hats", "THUG", "a '''thug'''", "[[Crew|Thug]]", "\n== Thug ==\n", "\r\n", "é"]


@settings(derandomize=True, max_examples=100, deadline=None)
@given(st.lists(st.sampled_from(PIECES)).map(" ; ".join), st.sampled_from(["Heir", "Seaman", "Spy"]))
def test_renaming_back_restores_every_byte(text: str, new: str) -> None:
    assert Renaming(new, "Thug").in_wikitext(Renaming("Thug", new).in_wikitext(text)) == text


@settings(derandomize=True, max_examples=200, deadline=None)
@given(
    st.lists(st.sampled_from([*"[]{}|!<>='#\n aAs", "[[", "]]", "{{", "''", "Thug", "<pre>", "</pre>"])).map("".join)
)
def test_broken_markup_changes_only_in_the_term(text: str) -> None:
    renamed = Renaming("Thug", "Crook", keep=("Thug",)).in_wikitext(text)
    if "[[" not in text:
        assert renamed.replace("Crook", "Thug") == text
    assert renamed.count("[") == text.count("[")
