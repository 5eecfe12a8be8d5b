import re
from decimal import Decimal
from itertools import pairwise

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from parsers.blog.speech import read_speech
from parsers.phrases.finding import MAX_MOVES, Phrase, find_moves, mentions, possible_phrases
from parsers.phrases.matches import MAX_FALSE_STARTS
from parsers.phrases.slots import NameSlot, Slot
from tests.parsers.game import PHRASES, PLAYERS, move, moves

WHOLE = [
    ("Fine, I yield.", {}),
    ("i PICK an fight to move birch\nto the forest...", {"player": "Birch", "place": "Forest"}),
    ("I pick a fight\n\nto move Birch Jr to Cabin because he snores", {"player": "Birch Jr", "place": "Cabin"}),
    ("I pick a fight to move Up to Eleven to Ruin", {"player": "Up to Eleven", "place": "Ruin"}),
    ("I pick a fight to move Up to Eleven", {"player": "Up", "place": "Eleven"}),
    ("I pick a fight to move Cy to Road to Ruin", {"player": "Cy", "place": "Road to Ruin"}),
    ("I spend 1,000 Time fighting", {"n": 1000}),
    ("I warm up by 2.5.", {"heat": Decimal("2.5")}),
    ("I travel to hive", {"place": "The Hive"}),
    ('I travel to "Miller\'s Pond"', {"place": "Miller's Pond"}),
    ("I travel to Forest-it is cold here", {"place": "Forest"}),
    ("I join Hive", {"place": "The Hive"}),
    ("I join the Forest", {"place": "Forest"}),
    ("I forge an Axe", {"item": "Axe"}),
    ("I raid Cy for berries", {"player": "Cy", "item": "Berry"}),
    ("I hereby greet Cy", {"player": "Cy"}),
    ("I give 1 Berry to Birch for luck", {"n": 1, "player": "Birch"}),
    ("I greet Birch just once", {"player": "Birch"}),
    ("I pay 1 Gold Coin", {"n": 1}),
    ("I trade 2 Axes today", {"n": 2, "item": "Axe"}),
    ("I trade 2 Axes with Cy today", {"n": 2, "item": "Axe", "player": "Cy"}),
    ("I forge the Axe", {"item": "Axe"}),
    ("I forge Axe", {"item": "Axe"}),
    ("I attempt this Challenge", {"spending": False}),
    ("I attempt Challenge for Orb, spending the Prominence if needed", {"relic": "Orb", "spending": True}),
    ("I travel to: Forest", {"place": "Forest"}),
    ("I travel to Forest-Cabin is too cold", {"place": "Forest"}),
    ("I sail to D4 via B4 -> C4", {"cell": "D4", "path": ["B4", "C4"], "defusing": False}),
    ("ahoy Cy", {"player": "Cy"}),
    ("I sail to d4", {"cell": "D4", "defusing": False}),
    ("I sail to D4 via B4, C4, defusing any Mine", {"cell": "D4", "path": ["B4", "C4"], "defusing": True}),
    ("I sail to D4 defusing any mine and via B4 then C4", {"cell": "D4", "path": ["B4", "C4"], "defusing": True}),
    ("I sail to D4 (via B4 and C4), hoping for fish", {"cell": "D4", "path": ["B4", "C4"], "defusing": False}),
    ("I sail to D4 via B4,C4, and then I sleep", {"cell": "D4", "path": ["B4", "C4"], "defusing": False}),
    ("I attempt the Challenge\nFor glory!", {"spending": False}),
    ("I attempt the Challenge for the Crown, spending Prominence if needed", {"relic": "Crown", "spending": True}),
    ("I christen Cabin as Home, Sweet Home. Nice.", {"place": "Cabin", "words": "Home, Sweet Home"}),
    ("I christen Cabin as Home with Cy", {"place": "Cabin", "words": "Home", "player": "Cy"}),
    ('I christen Cabin as "Why? Away with it." now', {"place": "Cabin", "words": "Why? Away with it."}),
    ("I carve Carry on Up on Wood", {"words": "Carry on Up", "item": "Wood"}),
]


@pytest.mark.parametrize(("text", "values"), WHOLE)
def test_a_whole_phrase_gives_its_values(text, values):
    found = move(text)
    assert (found.values, found.problem, found.talk) == (values, None, False)


@pytest.mark.parametrize("name", PLAYERS)
def test_any_name_is_read_and_its_punctuation_ends_nothing(name):
    raid, greeting = moves(f"I raid {name.upper()} for Wood and I greet {name}")
    assert raid.values["player"] == greeting.values["player"] == name
    assert (raid.talk, greeting.talk, greeting.ends_sentence) == (False, False, True)
    assert all(found.talk for found in moves(f"If I raid {name} for Wood, I yield"))


MALFORMED = [
    ("I pick a fight to move Brich to Forest", 'There is no Villager called "Brich". Did you mean Birch?'),
    ("I pick a fight to move Birch Jnr to Forest", '"Birch Jnr". Did you mean Birch Jr?'),
    ("I pick a fight to move that awful man next door to Forest", '"that awful man next door".'),
    ("I pick a fight to move Birch.", 'It should read "I pick a fight to move Birch to (Location)".'),
    ("I pick a fight with Birch", 'breaks off after "fight"'),
    ("I greet Birch Jnr", '"Birch Jnr". Did you mean Birch Jr?'),
    ("I greet Birch Junior today", "Did you mean Birch Jr?"),
    ("I greet \u0412irch", "Did you mean Birch?"),
    ("I greet Birch\u0353", "Did you mean Birch?"),
    ("I raid Dr. Elk for Wood", "Did you mean Dr. Elm?"),
    ("I travel to Forrest", '"Forrest". Did you mean Forest?'),
    ('I travel to "Forrest"', '"Forrest". Did you mean Forest?'),
    ("I travel to the Forrest in the hope of finding wood", '"Forrest". Did you mean Forest?'),
    ("I travel to Millers Pond at last", '"Millers Pond". Did you mean Miller\'s Pond?'),
    ("I travel to Village", "Did you mean Village Square?"),
    ("I travel to Forest's edge", "Did you mean Forest?"),
    ("I travel to Narnia because it is warm there", 'There is no Location called "Narnia".'),
    ("I raid Cy for Gold", 'There is no Item called "Gold".'),
    ("I raid Cy.", '"I raid Cy for (Wood, Stone, Berry or Axe)"'),
    ("I spend 30 Time", '"I spend 30 Time fighting"'),
    ("I spend 30 Time figthing", '"I spend (number) Time fighting"'),
    ("I spend Time fighting", "The number is missing."),
    ("I spend lots of Time fighting", '"lots of" is not a number.'),
    ("I spend 2.5 Time fighting", '"2.5" is not a whole number.'),
    ("I spend -5 Time fighting", "negative"),
    ("I spend ten Time fighting", "in digits"),
    ("I spend 1,00 Time fighting", '"1,00" is not a number.'),
    (f"I spend {'9' * 5000} Time fighting", "too long"),
    ("I warm up by 2.55 or so", '"2.55" has too many decimal places'),
    ("I warm up by 2,5", '"2,5" is not a number.'),
    ("I sail to H4 via B4", 'There is no Cell called "H4".'),
    ("I sail to D4 via Z9", 'There is no Cell called "Z9".'),
    ("I sail to D4 via B4, Z9", 'There is no Cell called "Z9".'),
    ("I sail to D4 via B4 and Z9, C4, defusing any Mine", 'There is no Cell called "Z9".'),
    ("I sail to D4 via B4 C4", '"B4 C4"'),
    ("I sail to D4 via", '"I sail to (Cell) [via (Cell list)] [, defusing any Mine]"'),
    ("I sail to D4 via " + "B4, " * 150, "100 items"),
    ("I sail to D4, defusing the mine", '"the" is not "any"'),
    ("I sail to D4, rolling 4, defusing it", 'breaks off after "defusing"'),
    ("I attempt the Challenge for Crwon", "Did you mean Crown?"),
    ("I attempt the Challenge for fun", 'There is no Relic called "fun".'),
    ("I christen Cabin as Home with Zed", 'There is no Villager called "Zed".'),
    ("I christen Cabin as " + "very " * 60 + "long", "200 characters"),
]


@pytest.mark.parametrize(("text", "cause"), MALFORMED, ids=lambda value: value[:50])
def test_a_malformed_phrase_names_the_cause(text, cause):
    problem = move(text).problem
    assert cause in problem
    assert len(problem) < 200


@pytest.mark.parametrize(
    ("text", "correction"),
    [
        ("I travle to Forest", "I travel to Forest"),
        ("I yeild!", "I yield"),
        ("I travel back to Forest", "I travel to Forest"),
        ("I travel Forest", "I travel to Forest"),
        ("I spend 5 fighting", "I spend 5 Time fighting"),
        ("I attempt my Challenge", "I attempt the Challenge"),
        ("I pick a fihgt to move Cy to Cabin", "I pick a fight to move Cy to Cabin"),
        ("I pick a fight to move Forst to the Forst", "I pick a fight to move Forst to the Forest"),
        ("I pick a fight to move Brich to\nForrest", "I pick a fight to move Birch to Forest"),
        ("I greet Whoo", "I greet Who?"),
        ("I sail to D4 via B4, C44", "I sail to D4 via B4, C4"),
        ("I travel to Narnia", None),
    ],
)
def test_a_slip_comes_with_its_correction(text, correction):
    found = move(text)
    assert (bool(found.problem), found.correction) == (True, correction)


def test_a_malformed_phrase_keeps_what_could_be_read():
    assert move("I pick a fight to move Brich to Forest").values == {"place": "Forest"}


@pytest.mark.parametrize(
    "text",
    [
        "I give up, this is too hard to follow",
        "I give up, thanks to you",
        "I spend a lot of my evenings reading",
        "I spend 5 hours a day on this game",
        "I travel to work by bus every single day",
        "I raid the fridge.",
        "That is where I travel to.",
        "I yielded. Hawaii yield.",
        "I carve no statues.",
        "I travelled to Forest, where I spent 5 Time fighting.",
        "I forge the future",
        "I travel not to Forest",
        "I pick a fight with my keyboard",
        "I attempt a challenge every morning",
        "",
    ],
)
def test_chat_is_no_move(text):
    assert moves(text) == []


@pytest.mark.parametrize(
    ("text", "talk"),
    [
        ("Should I travel to Forest?", True),
        ("I travel to Forest?!", True),
        ("Can I travel to Forest\nor not?", True),
        ("I travel to Forest\nAnyone coming?", False),
        ("I travel to Forest. Anyone coming?", False),
        ("I greet Ash, Esq. Anyone else?", False),
        ("I travel to Forest, see example.org/a?b=1", False),
        ("Why not? I yield", False),
        ("Unless you stop,\nI yield", True),
        ("If Dr. Elm pays 2.5, I yield", True),
        ("I wonder whether I yield", True),
        ("As if\n\nI yield", False),
        ("As if! I yield", False),
        ("A stiff breeze, so I yield", False),
        ('Just say "I yield" and go', True),
        ('He said "well. I yield', True),
        ('"So.\n\nI yield," she said', True),
        ("Just say 'I yield, it's over' and go", True),
        ('"I yield"', False),
        ("'I yield.' :D", False),
        ('"Ouch." I yield. "Ouch."', False),
        ("'Tis over, I yield to James' cudgel", False),
        ('He is 6" taller, so I yield', False),
    ],
)
def test_questions_conditions_and_quotations_are_talk(text, talk):
    assert move(text).talk is talk


@pytest.mark.parametrize(
    ("text", "ends"),
    [
        ("I yield! Well played", True),
        ("I yield\nwell played", True),
        ("(I yield) :P", True),
        ("I yield 🙂 :lol:", True),
        ("I yield... Well played", True),
        ("I yield... to no one", False),
        ("I yield to no one.", False),
        ("I yield, never", False),
    ],
)
def test_whether_a_phrase_ends_its_sentence(text, ends):
    assert move(text).ends_sentence is ends


@pytest.mark.parametrize(
    ("dice", "after", "faces"),
    [
        (", rolling 4", ".", ("4",)),
        (" rolling a 4", ", sadly", ("4",)),
        (", rolling 5, 6 and Pirates", " and I cheer", ("5", "6", "Pirates")),
        (" (rolling north, then Birch Jr", ")", ("north", "Birch Jr")),
        (", rolling 2.5", "", ("2.5",)),
        (". Rolling 4", ".", ("4",)),
        ("! I rolled a 4", "", ("4",)),
        (", rolling DICE6: 4", "", ("4",)),
        ("", ", rolling my eyes", ()),
        ("", ". Rolling seas.", ()),
        ("", ". I rolled 1 last time", ()),
    ],
)
def test_reported_dice_belong_to_the_phrase(dice, after, faces):
    found = move(f"I raid Cy for Wood{dice}{after}")
    assert (found.faces, found.text) == (faces, f"I raid Cy for Wood{dice}")


def test_dice_may_come_before_an_optional_group():
    found = move("I sail to D4 via B4, rolling South, defusing any Mine")
    assert (found.faces, found.values) == (("South",), {"cell": "D4", "path": ["B4"], "defusing": True})


def test_moves_come_in_order():
    text = "I attempt the Challenge, spending Prominence if needed, and I travel to Cabin. I yield"
    _, *others = moves(text)
    assert [(found.text, found.talk) for found in others] == [("I travel to Cabin", False), ("I yield", False)]


def test_one_more_than_the_most_moves_is_returned():
    assert len(moves("I yield. " * 100)) == MAX_MOVES + 1


def test_a_whole_match_beats_a_malformed_one_and_then_the_longest_wins():
    phrases = [Phrase("I rest"), Phrase("I rest in {place}")]
    found = find_moves("I rest in Cabin. I rest in peace.", phrases, lambda *_: NameSlot("Location", ["Cabin"]))
    assert [(each.index, each.problem) for each in found] == [(1, None), (0, None)]


def test_slots_are_asked_for_only_after_the_leading_words():
    def unavailable(index: int, name: str) -> Slot:
        raise LookupError(name)

    assert find_moves("I travelled a lot. I yield.", PHRASES, unavailable)[0].text == "I yield"
    with pytest.raises(LookupError, match="place"):
        find_moves("I travel to Forest", PHRASES, unavailable)


@pytest.mark.parametrize(
    ("text", "is_mentioned", "may_hold"),
    [
        ("I travel to wherever", True, True),
        ("If I\nyield", True, True),
        ("I travle", False, True),
        ("I am", False, False),
    ],
)
def test_mentions_need_the_opening_words_and_the_quick_test_allows_a_slip(text, is_mentioned, may_hold):
    assert (mentions(text, PHRASES), bool(possible_phrases(text, PHRASES))) == (is_mentioned, may_hold)


@pytest.mark.parametrize(
    "html",
    [
        "I <blockquote>never</blockquote> yield",
        "I <code>never</code> yield",
        "I <q>never</q> yield",
        "I <del>win. You should</del> yield",
        "I yi<del>x</del>eld",
    ],
)
def test_what_is_left_out_joins_no_phrase(html):
    assert all(found.problem for found in moves(read_speech(html).text))


def test_a_struck_out_value_is_corrected():
    assert move(read_speech("I spend <del>30</del> 25 Time fighting").text).values == {"n": 25}


def test_a_whole_phrase_is_found_after_any_amount_of_chat():
    assert move("I give up. " * (MAX_FALSE_STARTS + 1) + "I yield").text == "I yield"


WORDS = st.sampled_from(
    [word for phrase in PHRASES for word in re.findall(r"(?<![{\w])\w+", phrase.template)]
    + [*PLAYERS, "B4", "Z9", "Jnr", "5", "2.5", "and", "then", "rolling", "I give", "I sail to", "'s", "İ", "\n\n"]
    + list(",.?\"'()-:…\n")
)
CHATTER = st.lists(st.tuples(WORDS, st.sampled_from(["", " "])).map("".join), max_size=12).map("".join)


@settings(derandomize=True, deadline=None, max_examples=300)
@given(st.sampled_from([text for text, _ in WHOLE if text.startswith("I ")]), CHATTER)
def test_whatever_follows_a_phrase_it_is_never_passed_over(phrase, chatter):
    text = read_speech(f"{phrase} {chatter}").text
    found = moves(text)
    assert found[0].start == 0
    assert all(each.text and each.start < each.end for each in found)
    assert all(first.end <= second.start for first, second in pairwise(found))
