"""Which replies are sent, and that they are in a player's words."""

import pytest

from tests.play import Play
from tests.rulings.camp import camp, edit, with_rules

NEEDED = {"game": {"replies": "needed"}}


@pytest.mark.parametrize(
    ("move", "replies"),
    [("I work", 0), ("I work. I feast.", 0), ("I dig", 1), ("I pray", 1), ("I read", 1)],
)
def test_only_replies_that_say_more_than_the_tracker_are_needed(move, replies):
    play = camp(with_rules(("I read", "", 'spend 1 Gold; say "The map points north."')), config=NEEDED)
    step = play.do("Ann", move)
    assert (len(play.notices(step)), play.verdict(step) == "ignored") == (replies, False)


def test_a_move_that_was_held_or_taken_as_made_by_hand_needs_its_reply():
    play = camp(config=NEEDED)
    edit(play, Gold=16, Gems=1)
    assert "Already done by hand" in play.said(play.do("Ann", "I work"))
    play = Play(config=NEEDED, start={"Alder": {"Time": "lots"}})
    step = play.do("Alder", "I travel to Forest")
    play.do("Fern", set={"Alder": {"Time": "20"}})
    assert "Accepted" in play.said(step)


def test_a_fight_needs_its_replies_since_the_tracker_does_not_show_it():
    play = Play(config=NEEDED)
    assert play.notices(play.do("Cedar", "I travel to Forest")) == []
    fight = play.fight()
    assert "Defender Time is 12" in play.said(play.do("Birch", "I spend 12 Time fighting", on=fight))
    assert "wins the Fight" in play.said(play.do("Birch", "I yield", on=fight))


def test_explain_has_no_post_ids_and_no_complaints_that_were_untrue():
    play = Play()
    fight = play.fight()
    bid = play.do("Birch", "I spend 12 Time fighting", on=fight)
    said = play.said(play.do("Cedar", f"RefBot: explain {play.ref(bid)}"))
    assert all(part in said for part in ("Conditions met: 2 of 2.", "Instigator = Alder", "Defender Time - → 12"))
    assert "cannot bid" not in said
    assert said.count(play.posts[fight]) == 1  # in the message's address


@pytest.mark.parametrize("words", ["undo", "undo.", "undo the last move", "explain", "approve"])
def test_a_command_with_no_reference_is_offered_the_latest(words):
    play = camp()
    ref = play.ref(play.do("Ann", "I work"))
    assert f'{ref} (Ann, "I work")' in play.said(play.do("Fern", f"RefBot: {words}"))
    assert play.cell("Ann", "Gold") == "16"


def test_explaining_a_reminder_points_to_the_events_rulings():
    play = Play()
    fight = play.fight()
    play.do(wait="23h")
    said = play.said(play.do("Birch", f"RefBot: explain {play.notices()[-1].ref}"))
    assert ("is a reminder" in said, play.ref(fight) in said) == (True, True)
