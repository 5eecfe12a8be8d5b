"""Two kinds of trouble at once: the short forms of what the simulation has found."""

import re
from dataclasses import replace
from datetime import timedelta

import pytest

from bot.ledger.reader import AT_ONCE
from bot.rulings.account import ownership
from bot.sites.embedded.memory import MemoryBlog, MemoryWiki
from bot.sites.protocols import Missing, SaveRefused, SiteError
from tests.faults.troubles import BONUS, cache_the_blog, comments_of_the_bot, cutting, hiding, refusing_saves
from tests.play import Play
from tests.rulings.camp import RULES, camp
from tests.rulings.test_rename import rename


def test_each_notice_in_a_joined_reply_is_known_to_be_on_the_blog():
    play = camp()
    step = play.do("Ann", "I work. I feast.")
    assert len(comments_of_the_bot(play)) == 1
    markers = [f"[ref {entry.ref}]" for entry in play.entries(step)]
    assert [play.services.ledger.has_marker(play.standing_post, marker) for marker in markers] == [True, True]


@pytest.mark.parametrize("summary", ["", "I work"])
def test_an_announcement_that_is_seen_late_finds_its_edit_though_play_has_gone_on(summary):
    play = camp()
    with cache_the_blog(play)():
        play.do("Ann", set={"Ann": {"Gold": 16, "Gems": 1}}, summary=summary)
        step = play.do("Ann", "I work")
        play.do("Fern", set={"Ann": {"Gold": 100}}, wait="2h")
    play.do(wait="1m")
    assert (play.cell("Ann", "Gold"), play.verdict(step)) == ("100", "accepted")
    assert "Already done by hand" in play.said(step)


def test_a_hand_edit_of_a_cell_in_dispute_still_sets_a_rule_off():
    play = camp(RULES + BONUS)
    step = play.do("Ann", "I work", down=True)
    play.do("Fern", set={"Ann": {"Gold": 11}})
    play.do("Ann", set={"Ann": {"Gems": 40}})
    play.do("Fern", f"RefBot: dismiss {play.ref(step)}")
    assert play.cell("Ann", "Energy") == "2"


def test_a_move_that_stays_held_does_not_search_old_edits_again(monkeypatch):
    play = camp(RULES + BONUS)
    play.do("Ann", set={"Ann": {"Gold": "lots"}})
    play.do("Ann", set={"Ann": {"Team": "Blue"}})
    step = play.do("Ann", "I work")
    monkeypatch.setattr(ownership, "explain_edit", lambda *asked: pytest.fail("An old edit is searched."))
    play.do("Cy", "I feast")
    assert play.verdict(step) == "held"


def test_a_held_rule_whose_player_has_gone_idle_says_that_it_changes_nothing():
    play = camp(RULES + BONUS)
    play.do("Ann", set={"Ann": {"Energy": "lots"}})
    play.do("Ann", set={"Ann": {"Gems": 40}})
    play.blog.players.remove("Ann")
    play.do(wait="1m")
    assert "No longer held: what Ann's edit sets off. It changes nothing in the tracker." in play.said()


def test_a_notice_in_doubt_is_not_sent_again_while_its_thread_is_not_found():
    def not_found(post):
        raise Missing("The blog has no such post.")

    def comment_and_vanish(post, text, comment=MemoryBlog.comment):
        play.blog.thread = not_found
        return comment(play.blog, post, text)

    play = camp()
    play.blog.comment = comment_and_vanish
    step = play.do("Ann", "I work", down=True)
    front_page = play.blog.survey(AT_ONCE, {})
    play.blog.survey = lambda *asked: replace(front_page, horizon=play.clock.now)  # so no count shows the notice
    play.do(wait="1m")
    play.do(wait="1m")
    del play.blog.thread, play.blog.survey
    play.do(wait="1m")
    assert len(comments_of_the_bot(play)) == len(play.notices(step)) == 1


def test_a_comment_that_waits_for_its_late_post_finds_its_edit():
    play = camp()
    with cache_the_blog(play)():
        post = play.do("Bob", "Hello.", post="Market")
        play.do(wait="1m")
    play.do("Ann", set={"Ann": {"Gold": 16, "Gems": 1}}, down=True)
    step = play.do("Ann", "I work", on=post, down=True)
    play.do(wait="1h")
    assert (play.cell("Ann", "Gold"), play.verdict(step)) == ("16", "accepted")


@pytest.mark.parametrize("is_held", [True, False])
@pytest.mark.parametrize(("move", "cells"), [("I work", {"Gold": 16, "Gems": 1}), ("I rest", {"Energy": 9})])
def test_an_edit_answers_for_a_late_announcement_after_its_player_is_renamed(move, cells, is_held):
    play = camp()
    play.do("Ann", "Hello.")
    with cache_the_blog(play)():
        play.do("Ann", set={"Ann": cells})
        step = play.do("Ann", move)
        play.blog.rename_member("Ann", "Anna")
        play.wiki.edit("Gamestate", play.wiki.text("Gamestate").replace("Ann", "Anna"), "Fern")
        play.do(wait="1m")
        if is_held:
            play.do("Fern", set={"Anna": {"Gold": "lots", "Energy": "lots"}})
    play.do(wait="1m")
    play.do("Fern", set={"Anna": {"Gold": 10, "Energy": 1} | cells})
    assert "Already done by hand: Anna" in play.said(step) and not play.bot_edits()


def test_an_edit_answers_for_its_announcement_though_it_released_a_hold_on_the_same_cell():
    play = camp()
    play.do("Fern", set={"Bob": {"Gold": "lots"}})
    play.do("Bob", "I give 2 Gold to Ann")
    play.do("Ann", set={"Ann": {"Gold": 16, "Gems": 1}})
    play.do("Fern", set={"Bob": {"Gold": 5}})
    step = play.do("Ann", "I work")
    assert "Already done by hand" in play.said(step) and play.cell("Ann", "Gold") == "18"


def test_an_edit_answers_for_its_announcement_though_a_timed_rule_ran_in_between():
    wages = BONUS.replace("a player gains Gems || they gain 1 Energy", "every hour || everyone gains 1 Gold")
    play = camp(RULES + wages)
    play.do(wait=f"{57 - play.clock.now.minute}m")
    play.do("Ann", set={"Ann": {"Gold": 16, "Gems": 1}})
    step = play.do("Ann", "I work", wait="5m")
    assert "Already done by hand" in play.said(step) and play.cell("Ann", "Gold") == "17"


def test_a_revert_that_happens_to_give_a_moves_values_is_not_taken_for_it():
    play = camp(RULES + BONUS)
    play.do("Ann", "I feast")
    play.do("Fern", set={"Ann": {"Gold": 10, "Energy": 1}}, summary="Reverted")
    step = play.do("Ann", "I feast", down=True)
    play.do("Fern", set={"Ann": {"Gold": 7, "Energy": 6}}, summary="That was legal after all")
    assert play.verdict(step) == "held"


def test_a_save_that_lands_late_counts_though_the_next_try_is_refused():
    def land_and_refuse(*asked):
        MemoryWiki.save(play.wiki, *asked)
        raise SaveRefused("A filter objects.")

    play = camp()
    play.wiki.save = land_and_refuse
    step = play.do("Ann", "I work")
    assert (play.cell("Ann", "Gold"), play.verdict(step)) == ("16", "accepted")
    assert "Held" not in play.said(step) and "by hand" not in play.said(step)


def test_a_save_that_fails_and_is_then_refused_is_held_with_one_notice():
    def fail(*asked):
        raise SiteError("The wiki is read-only.")

    play = camp()
    play.wiki.save = fail
    with pytest.raises(SiteError):
        play.do("Ann", "I work")
    with refusing_saves(play):
        play.do(wait="1m")
    assert play.said(1).count("Held:") == 1


@pytest.mark.parametrize(
    ("typed", "is_the_move"),
    [("%d %B %Y %H:00", True), ("this morning", True), ("28/02/20 12:00", False), ("2020-02-28", False)],
)
def test_a_time_that_is_put_back_by_hand_is_not_the_move_that_sets_it(typed, is_the_move):
    play = Play("raids")
    play.do("Fern", "I produce Resources")
    tracker = play.wiki.text("Gamestate")
    play.clock.advance(timedelta(hours=1))
    play.wiki.edit("Gamestate", re.sub(r"\d\d/\d\d/\d\d \d\d:\d\d", play.clock.now.strftime(typed), tracker), "Fern")
    step = play.do("Fern", "I produce Resources")
    assert ("Already done by hand" in play.said(step)) == is_the_move


@pytest.mark.parametrize("explain_edits", [False, True])
def test_a_time_that_is_reverted_and_brought_back_by_hand_is_not_a_new_move(explain_edits):
    play = Play("raids", config={"upkeep": {"explain_edits": explain_edits}})
    play.do("Fern", "I produce Resources")  # after which nobody is Injured, and the move changes only the time
    first = play.wiki.text("Gamestate")
    play.do("Fern", "I produce Resources")
    for text in (first, play.wiki.text("Gamestate")):
        play.do(wait="1h")
        play.wiki.edit("Gamestate", text, "Fern")
    play.do("Fern", "I produce Resources")
    assert len(play.bot_edits()) == 3 and "by hand" not in play.said()


@pytest.mark.parametrize("spoilt", [hiding, cutting])
@pytest.mark.parametrize("is_held", [True, False])
def test_responses_that_the_blog_kept_from_the_bot_count_if_they_were_in_time(spoilt, is_held):
    play = Play()
    fight = play.fight()
    with spoilt(play, play.posts[fight]):
        low = play.do("Birch", "I spend 10 Time fighting. I travel to Cabin.", on=fight)
        high = play.do("Birch", "I spend 25 Time fighting", on=fight)
        play.do(wait="20m")
        play.do(wait="1h")
        too_late = play.do("Alder", "I spend 30 Time fighting", on=fight, wait="25h", down=not is_held)
    play.do(wait="20m")
    in_order = [*play.entries(low), *play.entries(high)]
    assert [entry.verdict for entry in in_order] == ["accepted", "rejected", "accepted"]
    assert [entry for entry in play.services.ledger.recent_entries() if entry in in_order] == in_order[::-1]
    assert play.verdict(too_late) == "rejected"
    assert [play.cell(player, "Location") for player in ("Alder", "Birch")] == ["Forest", "Cabin"]


def test_a_deadline_waits_for_a_response_that_was_kept_from_the_bot_and_then_held():
    play = Play()
    fight, tracker = play.fight(), play.wiki.text("Gamestate")
    with hiding(play, play.posts[fight]):
        bid = play.do("Birch", "I spend 25 Time fighting", on=fight)
        play.do(wait="20m")
        play.do(wait="25h")
        play.do("Birch", set={"Birch": {"Time": "lots"}})
    play.do(wait="20m")
    assert (play.verdict(bid), play.bot_edits()) == ("held", [])
    play.wiki.edit("Gamestate", tracker, "Fern")
    play.do(wait="1m")
    assert (play.verdict(bid), play.cell("Alder", "Location")) == ("accepted", "Forest")


def test_a_move_that_is_hidden_until_after_a_rename_is_read_in_the_new_words():
    play = camp()
    with hiding(play, play.standing_post):
        step = play.do("Ann", "I give 4 Gold to Bob")
        play.do(wait="20m")
        rename(play, "Gold", "Silk")
    play.do(wait="20m")
    assert (play.verdict(step), play.cell("Bob", "Silk")) == ("accepted", "4")


def test_a_message_that_was_begun_is_not_told_that_none_of_it_is_played():
    play = camp()
    play.do("Bob", set={"Bob": {"Gold": "lots"}})
    play.do("Ann", "I work. I give 1 Gold to Bob. I give 2 Gold to Bob.")
    mended = play.wiki.text("Gamestate").replace("lots", "0").replace("Bob", "Rob")
    play.wiki.edit("Gamestate", mended, "Bob", "My new name")
    play.do(wait="1m")
    assert play.cell("Ann", "Gold") == "16"
    assert "No further move in the message is played" in play.said()


@pytest.mark.parametrize("is_dismissed", [False, True])
@pytest.mark.parametrize("way_back", ["roster", "RefBot: unidle Cy", "RefBot: enrol Cy"])
def test_an_idle_row_is_kept_though_the_undo_of_its_removal_is_refused(way_back, is_dismissed):
    play = camp()
    play.blog.players.remove("Cy")
    play.do(wait="1m")
    with refusing_saves(play):
        play.do("Fern", f"RefBot: undo {play.bot_edits()[-1].summary[:6]}")
    (held,) = play.services.ledger.entries("disputed")
    if is_dismissed:
        play.do("Fern", f"RefBot: dismiss {held.ref}")
    if way_back == "roster":
        play.blog.players.append("Cy")
    else:
        play.do("Fern", way_back)
    play.do(wait="1m")
    assert (play.cell("Cy", "Gold"), play.cell("Cy", "Items")) == ("25", "Rope, Pick")
    assert play.services.ledger.entries("disputed") == []


def test_a_held_undo_of_an_arrival_is_settled_when_the_player_leaves():
    play = camp()
    play.blog.players.append("Dee")
    play.do(wait="1m")
    with refusing_saves(play):
        play.do("Fern", f"RefBot: undo {play.bot_edits()[-1].summary[:6]}")
    assert "Held: undoing" in play.said()
    play.blog.players.remove("Dee")
    play.do(wait="1m")
    assert "Dee" not in play.tracker.rows("Player")
    assert "No longer held: undoing" in play.said() and play.services.ledger.entries("disputed") == []


def retype(play, old, new):
    play.wiki.edit("Gamestate", play.wiki.text("Gamestate").replace(old, new), "Fern", "A correction")
    play.do(wait="1m")


def enact_bobs_proposal(play):
    proposal = play.do("Bob", "Hats.", post="Proposal: Hats")
    play.blog.set_status(play.posts[proposal], "enacted")
    play.do(wait="1m")


@pytest.mark.parametrize(
    ("when", "effects", "set_off"),
    [
        ("a player gains Gems", "they gain 2 Gold", lambda play: play.do("Bob", set={"Bob": {"Gems": "3"}})),
        ("every day at 18:00", "every player gains 2 Gold", lambda play: play.do(wait="9h")),
        ("a proposal is enacted", "its author gains 2 Gold", enact_bobs_proposal),
    ],
)
@pytest.mark.parametrize("meanwhile", ["a term is renamed", "a player is renamed", "a header is mistyped"])
def test_a_held_rule_runs_whatever_has_been_renamed_meanwhile(when, effects, set_off, meanwhile):
    play = camp(RULES + BONUS.replace("a player gains Gems || they gain 1 Energy", f"{when} || {effects}"))
    player = "Bob"
    play.do("Bob", set={"Bob": {"Gold": "lots"}})
    set_off(play)
    assert len(play.services.ledger.entries("held")) == 1
    if meanwhile == "a term is renamed":
        rename(play, "Gems", "Pearls")
    elif meanwhile == "a player is renamed":
        retype(play, "Bob", player := "Rob")
    else:
        retype(play, "Gold", "Gild")
        retype(play, "Gild", "Gold")
    retype(play, "lots", "5")
    assert (play.cell(player, "Gold"), play.services.ledger.entries("held")) == ("7", [])


@pytest.mark.parametrize(("is_announced_first", "gold"), [(True, "10"), (False, "16")])
def test_a_late_announcement_does_not_bring_back_a_move_that_was_undone_after_it(is_announced_first, gold):
    play = camp(config={"upkeep": {"explain_edits": True}})
    elsewhere = play.do("Fern", "A word.", post="Notes")
    with hiding(play, play.standing_post):
        play.do("Ann", set={"Ann": {"Gold": "16", "Gems": "1"}}, summary="I work")
        (by_hand,) = play.services.ledger.recent_entries()
        steps = [("Ann", "I work", None), ("Fern", f"RefBot: undo {by_hand.ref}", elsewhere)]
        for by, text, on in steps if is_announced_first else reversed(steps):
            play.do(by, text, on=on)
        play.do(wait="20m")
        assert play.cell("Ann", "Gold") == "10"
    play.do(wait="20m")
    assert play.cell("Ann", "Gold") == gold
    if is_announced_first:  # the Emperor may still uphold it
        play.do("Fern", f"RefBot: approve {play.ref(3)}")
        assert play.cell("Ann", "Gold") == "16"
