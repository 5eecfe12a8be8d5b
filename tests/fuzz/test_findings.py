"""What fuzzing has found. The long inputs are those whose time would grow with the square of their length."""

import unicodedata

import pytest

from bot.dice.log import read_entry
from bot.dice.verify import verify_text
from parsers.blog.layout import BlogLayout
from parsers.blog.pages import BlogPage
from parsers.blog.speech import read_speech
from parsers.house.nodes import Mistake
from parsers.house.page import FLAW, read_house_page
from parsers.house.when import Becomes, read_when
from parsers.names import composed
from parsers.tracker import Address, Tracker, values
from parsers.tracker.hints import hints_in
from parsers.wiki.text import visible
from tests.fuzz.targets import BLOG_PAGES, NOW
from tests.house.realm import game, problems, table
from tests.parsers.game import moves
from tests.test_dice_log import LOG


def test_a_pile_of_accents_is_composed_in_parts():
    pile = "\u0301\u0316" * 100_000
    assert read_speech(f"Cafe\u0301 x{pile} ends.").text[:6] == visible(f"Cafe\u0301 x{pile}")[:6] == "Café x"


def test_a_long_text_is_composed_as_a_short_one_is():
    text = "Cafe\u0301 \u1112\u1161\u11ab o\u0302\u0323 " * 200 + "★" * 250
    assert composed(text) == unicodedata.normalize("NFC", text)


def test_a_bare_verb_far_from_any_move_has_no_subject():
    assert [move.text for move in moves("I yield" + ", well" * 400 + " and travel to Forest") if not move.problem] == [
        "I yield"
    ]


@pytest.mark.parametrize("tag", ["ſource", "nowıki", "nowİki", "ſ", "ſtrike"])
def test_a_letter_that_only_resembles_a_tags_makes_no_tag(tag):
    assert visible(f"<{tag}>5</{tag}>") == f"<{tag}>5</{tag}>"


@pytest.mark.parametrize("span", ["2 hourſ", "2 mınutes", "ſix days"])
def test_nor_does_it_make_a_span_of_time(span):
    assert isinstance(read_when(f"{span} after Last Harvest"), Becomes)


def test_a_word_that_only_begins_like_a_month_is_none():
    assert read_when("on 5 Sept 2024") == read_when("on September 5th, 2024") == read_when("on 2024-09-05")
    assert isinstance(read_when("on 5 Marbles 2024"), Becomes)
    with pytest.raises(Mistake, match="more often"):
        read_when("every zero hours")


def test_a_time_of_day_by_itself_comes_daily():
    assert read_when("every midnight") == read_when("every day")
    assert read_when("each noon") == read_when("every day at 12:00")


@pytest.mark.parametrize(
    ("headers", "row"),
    [
        ("Phrase Effects", ("I act", "be " * 20_000)),
        ("Phrase Limit", ("I act", "1 A " * 20_000)),
        ("When Effects", ("a player makes " + "a or " * 20_000, "gain 1 Gold")),
        ("Term Means", ("Ready", "is " * 20_000)),
    ],
    ids=["effects", "limit", "when", "term"],
)
def test_every_cell_that_is_parsed_has_a_limit(headers, row):
    (problem,) = problems(game(table(headers, row)))
    assert "cell may have 2,000 characters at most" in problem


def test_a_long_list_of_options_is_no_flaw():
    (row,) = read_house_page(table("Column Type Range", ("Title", "text", "Duke, " * 1000))).rows
    assert not row[FLAW]


def test_the_words_after_an_amount_are_cut_short():
    assert max(map(len, hints_in([{"Rule": "1 A " * 5000}]).amounts)) < 120


def test_an_item_is_added_to_a_huge_list():
    old = ";".join(map(str, range(5000)))
    assert values.write_list([*values.read_list(old), "Lamp"], old) == f"{old};Lamp"


def test_a_cell_is_changed_within_thousands_of_open_tags():
    tags, items = "<b>" * 2000, Address("Villager", "Ash", "Items")
    assert Tracker(table("Villager Items", ("Ash", f"{tags}a"))).edit({items: "b"}).source(items) == f"{tags}b"


def test_thousands_of_rows_of_totals_are_no_players():
    assert Tracker(table("Villager Time", ("Ash", "1"), *[("Total", "1")] * 5000)).rows("Villager") == ["Ash"]


def test_a_post_is_found_within_thousands_of_empty_boxes():
    html = BLOG_PAGES[-1].replace("<p>I ", "<div>" * 3000 + "<p>I ", 1)
    (entry,) = BlogPage(html, "https://blog.invalid/archive/post_2", NOW, BlogLayout(), single=True).entries
    assert read_speech(entry.post.html.replace("<div>", "")).text.startswith("I pick a fight")


@pytest.mark.parametrize("number", [55296, 57343, 1114112, 10**30])
def test_a_number_that_is_no_character_makes_no_entry_of_a_dice_log(number):
    spoilt = LOG.replace("B4X9TT", f"B4&#{number};")
    assert read_entry(next(line for line in spoilt.split("\n") if "B4&" in line)) is None
    assert "is not a valid entry" in verify_text(spoilt).summary()
