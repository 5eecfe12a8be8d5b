import re

import pytest

from bot.engine.moves import shown_phrases
from parsers.phrases.typed_markup import own_words
from tests.play import Play
from tests.talk.corpus import HOUSE, figures, outcome, samples


@pytest.fixture(scope="module")
def results():
    return [(sample, outcome(sample)) for sample in samples()]


def test_nothing_is_played_wrongly(results):
    assert [sample.html for sample, result in results if result == "wrong"] == []


def test_plain_moves_are_played_others_are_answered_and_chat_is_left_alone(results):
    shares = {name: count / total for name, (count, total) in figures(results).items()}
    assert shares["plain moves played"] >= 0.95
    assert shares["moves met with silence"] <= 0.03
    assert shares["chat answered"] <= 0.1


@pytest.mark.parametrize(
    ("text", "gold"),
    [("I give Bob five Gold", "5"), ("I'm giving 2 Gold to Bob", "8"), ("I give 2 Gold to Bob and 1 to Cy", "7")],
)
def test_the_phrase_in_a_reply_can_be_copied(text, gold):
    play = Play("house", pages=HOUSE)
    (phrase,) = re.findall(r'write just "(.*?)"', play.said(play.do("Ann", text)))
    assert (play.verdict(play.do("Ann", phrase)), play.cell("Ann", "Gold")) == ("accepted", gold)


def test_a_held_repeat_is_played_once_on_release_and_the_rest_follow():
    play = Play("house", pages=HOUSE)
    play.do("Fern", set={"Ann": {"Gems": "a few"}})
    step = play.do("Ann", "I rest and then I crawl 3 times", wait="1h")
    assert play.verdict(step) == "held"
    play.do("Fern", set={"Ann": {"Gems": "10"}})
    assert (play.cell("Ann", "Energy"), play.cell("Ann", "Gems")) == ("2", "13")
    assert len({entry.ref for entry in play.entries(step)}) == 4


def test_typed_markup_keeps_every_place_in_a_message():
    text = "> I rest\n~~I bid 3~~ `I crawl` **I bid 4**"
    assert (len(own_words(text)), own_words(text).index("I bid")) == (len(text), text.index("I bid 4"))


def test_phrases_are_shown_with_their_choices():
    shown = shown_phrases(Play("house", pages=HOUSE).view.state())
    assert {"I bid (number)", "I swim to the (Wreck or Reef)", "I attack (Player)"} <= set(shown)
