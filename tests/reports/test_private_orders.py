"""Two games that differ only in private orders, with the same changes to the tracker, publish the same."""

import logging
import re

import pytest

from bot.engine.audience import EMPEROR, PUBLIC, only
from bot.errors import UnknownName
from bot.reports.explain import entry_for, explain
from bot.reports.status import status_of
from bot.service.private_orders import messages_of
from bot.service.trial import try_move
from tests.play import Play, page

RULES = """
{|
! Phrase !! Channel !! Limit !! Requires !! Effects
|-
| I offer {n} || private || || Gold is at least n || set Offer to n
|-
| I gamble || private || || || roll DICE1000; say "You rolled {result}."
|-
| I watch {target} || private || daily || || tell me "{target} offers {target's Offer}."; tell target "You are watched."
|-
| I tip {target} || private || || || target gains 1 Gold; say "A tip."
|-
| I bless {target} || private || || || set Offer to DICE6; target gains 1 Gold
|-
| I jam || private || || || set Offer to 1 / 0
|-
| I sneak || private || once a day, shared as Travel || || set Offer to 0
|-
| I march || || once a day, shared as Travel || || gain 1 Gold
|-
| I work || || || || gain DICE1 Gold; tell me "Well done."
|}
{|
! When !! Effects
|-
| a player's Offer changes || tell the Emperor "An offer has changed."
|}
{|
! Column !! Type
|-
| Offer || secret number
|}
"""
QUIET = ["I offer 7", "I offer 4711", "I gamble", "I watch Bob", "I watch Bob", "I jam", "I work", "Hello"]


def game(**keys):
    pages = {"Gamestate": page("camp.wiki"), "House Rules": RULES}
    play = Play("house", pages=pages, config={"bot": {"status_page": True}}, **keys)
    assert not play.view.rulebook.house_problems()
    return play


def in_public(caplog, quiet_orders, giver, tip, **keys):
    play = game(**keys)
    caplog.clear()
    with caplog.at_level(logging.INFO, "nomicbot"):
        for number in range(len(QUIET)):
            play.do("Ann", privately=quiet_orders[number]) if quiet_orders else play.do()
        tipped = play.ref(play.do(giver, privately=tip))
        play.do("Cy", "I work")
        for command in (f"explain {tipped}", "explain ZZZZZZ", "help", f"undo {tipped}"):
            play.do("Fern", f"RefBot: {command}")
    # The dice log's commitment is random.
    published = [(place, re.sub("[0-9a-f]{64}", "", text)) for place, text in play.published()]
    return published, caplog.messages, status_of(play.view), try_move(play.view, "Cy", "I watch Ann")


@pytest.mark.parametrize("keys", [{}, {"mode": "advise"}, {"explain_edits": True}])
def test_the_public_sees_only_what_the_tracker_shows(caplog, keys):
    busy = in_public(caplog, QUIET, "Ann", "I tip Bob", **keys)
    assert busy == in_public(caplog, [], "Cy", "I bless Bob", **keys)
    assert "a change to the tracker" in str(busy[0])


def test_only_its_player_and_the_emperor_know_of_an_order():
    play = game()
    ref = play.ref(play.do("Ann", privately="I gamble"))
    for audience in (PUBLIC, only("Bob")):
        with pytest.raises(UnknownName, match="No ruling has"):
            entry_for(play.view, ref, audience)
        assert not messages_of(play.view, audience)
    for audience in (only("Ann"), EMPEROR):
        assert 'Ann, "I gamble"' in explain(play.view, entry_for(play.view, ref, audience), audience)[0]
        (answer,) = messages_of(play.view, audience)
        assert re.search(r"DICE1000 gives (\d+)\.\nYou rolled \1\.", answer.text)
    assert not play.view.ledger.rolls(unlogged=True)


def test_a_message_does_not_say_whose_order_sent_it():
    play = game()
    play.do("Ann", privately="I watch Bob")
    (message,) = messages_of(play.view, only("Bob"))
    assert (message.text, message.cause, message.ref) == ("You are watched.", "", "private")


def test_a_shared_limit_does_not_say_who_used_it_in_private_or_when():
    play = game()
    play.do("Ann", privately="I sneak")
    said = play.said(play.do("Ann", "I march"))
    assert "is not allowed now" in said
    assert "UTC" not in said
    assert "Ann did it at" in play.told(play.do("Ann", privately="I sneak"))


def test_each_order_in_a_message_is_played_once_despite_downtime():
    play = game()
    gold = int(play.cell("Bob", "Gold"))
    play.do("Ann", privately="I tip Bob. I tip Bob.", down=True)
    play.do(wait="2d")
    play.do()
    assert int(play.cell("Bob", "Gold")) == gold + 2


def test_the_emperor_can_undo_an_order_and_its_player_is_told():
    play = game()
    ref = play.ref(play.do("Ann", privately="I offer 7"))
    play.do("Fern", f"RefBot: undo {ref}")
    assert f"{ref} is undone" in messages_of(play.view, only("Ann"))[0].text
    assert not status_of(play.view).rulings
    assert "Ann offers 0" in play.told(play.do("Bob", privately="I watch Ann"))


def test_a_trial_of_an_order_tells_nothing():
    play = game()
    play.do("Bob", privately="I offer 3")
    assert "3" not in "".join(try_move(play.view, "Ann", "I watch Bob"))
    assert "Gold" in "".join(try_move(play.view, "Ann", "I offer 4711"))


@pytest.mark.parametrize(("channel", "problem"), [("privte", "neither"), ("radio", "")])
def test_a_slip_for_private_is_a_mistake_and_other_words_are_notes(channel, problem):
    rules = f"{{|\n! Phrase !! Channel !! Effects\n|-\n| I offer {{n}} || {channel} || gain n Gold\n|}}"
    play = Play("house", pages={"Gamestate": page("camp.wiki"), "House Rules": rules})
    assert problem in "".join(play.view.rulebook.house_problems())
    assert ("I offer 4711" in play.said(play.do("Ann", "I offer 4711"))) == (not problem)


def test_an_admin_cannot_undo_an_order_that_the_public_cannot_see():
    play = game(admins=["Ann"])
    ref = play.ref(play.do("Ann", privately="I watch Bob"))
    assert "No ruling has" in play.said(play.do("Ann", f"RefBot: undo {ref}"))


def test_a_held_order_is_not_listed_and_is_played_once_the_tracker_is_mended():
    play = game()
    play.do("Fern", set={"Bob": {"Gold": "lots"}})
    step = play.do("Ann", privately="I tip Bob")
    assert (play.verdict(step), status_of(play.view).held, play.said()) == ("held", [], "")
    play.do("Fern", set={"Bob": {"Gold": "4"}})
    assert (play.verdict(step), play.cell("Bob", "Gold")) == ("accepted", "5")
    assert "Accepted" in messages_of(play.view, only("Ann"))[0].text


def test_an_order_that_a_hand_edit_is_in_the_way_of_names_nobody():
    play = game()
    step = play.do("Ann", privately="I tip Bob", down=True)
    play.do("Cy", set={"Bob": {"Gold": "40"}})
    (held,) = status_of(play.view).held
    assert (held.move, play.said()) == ("a change to the tracker", "")
    assert "Ann" not in play.said(play.do("Fern", f"RefBot: approve {play.ref(step)}"))
    assert play.cell("Bob", "Gold") == "1"


def test_messages_follow_a_player_who_is_renamed():
    play = game()
    play.do("Ann", "I work")
    play.blog.rename_member("Ann", "Anna")
    play.do("Fern", replace=["| Ann ", "| Anna "])
    play.do("Anna", privately="I offer 1")
    assert (len(messages_of(play.view, only("Anna"))), messages_of(play.view, only("Ann"))) == (2, [])


def test_a_private_order_rolls_the_bots_dice_where_players_report_theirs():
    play = game(reported=True)
    assert "DICE1000 gives" in play.told(play.do("Ann", privately="I gamble"))


def test_a_victory_by_private_order_is_on_the_status_page_alone():
    rules = "{|\n! Phrase !! Channel !! Effects\n|-\n| I strike || private || I win\n|}"
    play = Play("house", pages={"Gamestate": page("camp.wiki"), "House Rules": rules})
    play.do("Ann", privately="I strike")
    assert ("Ann has achieved victory." in status_of(play.view).reports, play.said()) == (True, "")
