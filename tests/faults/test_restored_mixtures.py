"""A restored backup together with another trouble: the short forms of what the simulation has found."""

import html
import re
from contextlib import suppress
from unittest.mock import Mock

import pytest

from bot.game.history import FINDINGS
from bot.sites.protocols import SiteError
from tests.faults.troubles import (
    AUCTION,
    back_up,
    cache_the_blog,
    comments_of_the_bot,
    hiding,
    refusing_saves,
)
from tests.play import Play
from tests.rulings.camp import RULES, camp, with_rules


def restore_behind_a_cache(play, restore, cached):
    """So the restored ledger sees late all that was written since the backup."""
    restore()
    with cached():
        play.do(wait="1m")
    play.do(wait="1m")


def test_a_move_that_a_restored_ledger_sees_late_is_not_saved_again():
    play = camp()
    restore, cached = back_up(play), cache_the_blog(play)
    step = play.do("Ann", "I work")
    restore()
    with cached():
        play.do(wait="1h")
    play.do(wait="1m")
    assert (play.cell("Ann", "Gold"), play.verdict(step), len(comments_of_the_bot(play))) == ("16", "accepted", 1)


@pytest.mark.parametrize("has_notices", [True, False])
def test_an_event_that_a_restored_ledger_opens_late_is_not_ended_again(has_notices):
    play = camp(RULES + AUCTION)
    if not has_notices:
        play.blog.comment = lambda post, text: False
    restore, cached = back_up(play), cache_the_blog(play)
    auction = play.do("Ann", "I auction a Gem", post="For sale")
    play.do(wait="5h")
    restore()
    with cached():
        play.do(wait="1h")
    play.do(wait="1m")
    bid = play.do("Bob", "I bid", on=auction)
    play.do(wait="5h")
    assert (play.cell("Ann", "Gems"), len(play.bot_edits()), play.verdict(bid)) == ("1", 1, "rejected")
    assert play.services.ledger.entries("held", "disputed") == [] and not play.view.deadlines


def test_a_restored_ledger_lets_a_move_that_was_refused_be_overtaken_again():
    play = camp()
    restore = back_up(play)
    with refusing_saves(play):
        refused = play.do("Ann", "I work")
    later = play.do("Ann", "I feast")
    restore()
    play.do(wait="1m")
    assert play.verdict(later) == "accepted"
    play.do("Fern", f"RefBot: approve {play.ref(refused)}")
    assert play.cell("Ann", "Gold") == str(10 - 3 + 6)


def test_an_approval_that_was_meant_for_a_refused_save_writes_over_nothing_after_a_restore():
    play = camp()
    restore = back_up(play)
    with refusing_saves(play):
        step = play.do("Ann", "I work")
    play.do("Fern", set={"Ann": {"Gold": 50}})
    restore()
    play.do(wait="1m")
    play.do("Fern", f"RefBot: approve {play.ref(step)}")
    assert play.cell("Ann", "Gold") == "50"
    assert "It writes over Ann's Gold, 50, with 16. If that is meant" in comments_of_the_bot(play)[-1]
    play.do("Fern", f"RefBot: approve {play.ref(step)}")
    assert play.cell("Ann", "Gold") == "16"


def test_a_response_that_is_too_late_only_for_a_restored_ledger_is_told_so():
    play = Play()
    fight = play.fight()
    restore, cached = back_up(play), cache_the_blog(play)
    play.do("Birch", "I spend 30 Time fighting", on=fight)
    restore()
    with cached():
        play.do(wait="25h")
    play.do(wait="1m")
    assert 'Rejected: Birch, "I spend 30 Time fighting"' in comments_of_the_bot(play)[-1]


def test_an_event_that_was_rejected_before_a_restore_is_not_opened_in_silence():
    play = Play()
    restore = back_up(play)
    fight = play.do("Alder", "I pick a fight to move Birch to Atlantis.", post="Out!")
    assert play.verdict(fight) == "rejected"
    play.blog.edit_post(play.posts[fight], "I pick a fight to move Birch to Forest.")
    restore()
    play.do()
    assert play.verdict(fight) == "accepted"
    assert "Accepted: Alder" in comments_of_the_bot(play)[-1]
    (finding,) = play.view.facts.get(FINDINGS)
    assert f"{play.ref(fight)} is now accepted. It was ruled on otherwise before" in finding.text


def test_a_move_that_was_held_only_before_a_restore_is_told_its_verdict():
    play = Play()
    restore = back_up(play)
    play.do("Fern", set={"Alder": {"Time": "lots"}}, down=True)
    fight = play.do("Alder", "I pick a fight to move Birch to Forest.", post="Out!")
    assert play.verdict(fight) == "held"
    play.blog.edit_post(play.posts[fight], "I pick a fight to move Birch to Atlantis.")
    restore()
    play.do("Fern", set={"Alder": {"Time": 50}})
    assert "Rejected: Alder" in comments_of_the_bot(play)[-1]


@pytest.mark.parametrize("is_post_late", [True, False])
def test_an_event_that_ended_before_a_restore_draws_no_rejections_when_seen_late(is_post_late):
    play = Play()
    fight = None if is_post_late else play.fight()
    restore, cached = back_up(play), cache_the_blog(play)
    play.do("Birch", "I spend 25 Time fighting", on=fight or play.fight())
    play.do(wait="25h")
    tracker = play.wiki.text("Gamestate")
    restore()
    with cached():
        play.do(wait="1m")
    play.do(wait="1m")
    assert "Rejected" not in "".join(comments_of_the_bot(play)) and play.wiki.text("Gamestate") == tracker


def test_a_response_whose_notice_was_never_sent_is_told_that_the_saved_result_may_count_it():
    play = Play()
    fight = play.fight()
    restore, cached = back_up(play), cache_the_blog(play)
    play.blog.comment = lambda post, text: False
    bid = play.do("Birch", "I spend 25 Time fighting", on=fight)
    play.do(wait="25h")
    del play.blog.comment
    restore_behind_a_cache(play, restore, cached)
    assert "may have counted this" in play.said(bid) and len(play.bot_edits()) == 1


def test_a_command_that_only_a_restored_ledger_declines_is_reported():
    play = camp()
    restore = back_up(play)
    play.blog.players.remove("Cy")
    play.do(wait="1m")
    ref = play.bot_edits()[-1].summary[:6]  # it derives from when the roster was seen to change
    with refusing_saves(play):
        play.do("Fern", f"RefBot: undo {ref}")
    restore()
    play.do(wait="1m")
    assert any(f'"undo {ref}" was answered before' in each.text for each in play.view.facts.get(FINDINGS))


def test_a_dismissal_is_told_though_the_blog_has_a_forgotten_notice_in_its_place():
    play = camp()
    with refusing_saves(play):
        step = play.do("Ann", "I work")
        restore = back_up(play)
        play.do("Fern", f"RefBot: approve {play.ref(step)}")
    play.blog.delete_comment(play.standing_post, -2)
    restore()
    play.do("Fern", f"RefBot: dismiss {play.ref(step)}")
    assert "is dismissed" in comments_of_the_bot(play)[-1]


def test_a_restored_ledger_does_not_give_one_event_the_ending_of_another_that_it_cannot_read():
    play = camp(RULES + AUCTION)
    restore = back_up(play)
    first = play.do("Ann", "I auction a Gem", post="For sale")
    play.do(wait="5h")
    restore()
    with hiding(play, play.posts[first]):
        play.do("Bob", "I auction a Gem", post="Also for sale")
        play.do(wait="5h")
    assert [play.cell(player, "Gems") for player in ("Ann", "Bob")] == ["1", "1"]


def test_a_restored_ledger_does_not_give_an_event_an_ending_that_was_saved_before_its_post():
    play = Play()
    play.do("Fern", "Good morning.")
    restore, cached = back_up(play), cache_the_blog(play)
    first = play.fight()
    play.blog.comment = lambda post, text: False
    play.do(wait="25h")
    del play.blog.comment
    restore_behind_a_cache(play, restore, cached)
    assert "Any result that was saved then stands" in play.said(first)
    play.do("Birch", "I travel to Cabin.")
    play.fight()
    play.do(wait="25h")
    assert [edit.summary.count("the end of the Fight") for edit in play.bot_edits()] == [1, 0, 1]


@pytest.mark.parametrize("waits", [["1m"], ["1m", "20m"], ["1m", "20m", "20m"]])
def test_a_restored_ledger_sends_no_notice_to_a_thread_that_it_cannot_read(waits):
    play = Play()
    fight, comment = play.fight(), play.blog.comment
    play.blog.comment = Mock(side_effect=SiteError("The blog is down."))
    with suppress(SiteError):
        play.do("Birch", "I spend 25 Time fighting", on=fight)
    restore, play.blog.comment = back_up(play), comment
    play.do(wait="1m")
    restore()
    with hiding(play, play.posts[fight]):
        for wait in waits:
            play.do(wait=wait)
    play.do(wait="20m")
    assert sum("Birch bids 25" in each.html for each in play.blog.thread(play.posts[fight]).comments) == 1


def test_a_forgotten_save_of_one_ending_is_not_taken_for_another_that_comes_to_the_same():
    play = camp(RULES + AUCTION)
    restore = back_up(play)
    first = play.do("Ann", "I auction a Gem", post="For sale")
    play.do("Ann", "I auction a Gem", post="Also for sale", wait="5m")
    play.do(wait="237m")
    restore()
    with hiding(play, play.posts[first]):
        play.do(wait="10m")
    play.do(wait="20m")
    play.do(wait="5h")
    assert (play.cell("Ann", "Gems"), len(play.bot_edits())) == ("2", 2)


def test_a_move_that_waited_in_silence_after_a_restore_is_told_of_a_later_hold():
    play = camp(with_rules(("I toil", "Energy is at least 1", "gain 2 Gold")))
    restore = back_up(play)
    play.blog.comment = lambda post, text: False
    with refusing_saves(play):
        waiting = play.do("Ann", "I toil")
    play.do("Ann", set={"Ann": {"Energy": "lots"}})
    play.do("Ann", "I work")
    del play.blog.comment
    restore()
    play.do(wait="1m")
    assert play.said(waiting).startswith("Held")


def test_an_event_that_is_in_the_backup_takes_no_other_events_ending():
    play = camp(RULES + AUCTION)
    play.do("Ann", "I auction a Gem", post="For sale")
    restore = back_up(play)
    play.blog.comment = lambda post, text: False
    with refusing_saves(play):
        play.do(wait="5h")
    later = play.do("Bob", "I auction a Gem", post="Also for sale")
    play.do(wait="5h")
    del play.blog.comment
    restore()
    play.do(wait="1m")
    assert [play.cell(player, "Gems") for player in ("Ann", "Bob")] == ["1", "1"]
    assert "working is lost" not in play.said() and play.verdict(later) == "accepted"


@pytest.mark.parametrize(
    ("moves", "gold", "verdicts"),
    [
        (["I work", "I give 4 Gold to Bob"], "12", ["Accepted", "Accepted"]),
        (["I give 4 Gold to Bob", "I work"], "12", ["Accepted", "Accepted"]),
        (["I work", "I give 400 Gold to Bob"], "16", ["Accepted", "Rejected"]),
        (["I give 1 Gold to Bob", "I work", "I give 2 Gold to Bob"], "13", ["Accepted"] * 3),
        (["I give 1 Gold to Bob", "I give 400 Gold to Bob"], "9", ["Accepted", "Rejected"]),
    ],
)
def test_a_restored_ledger_goes_on_with_a_message_that_it_had_begun_and_cannot_now_read(moves, gold, verdicts):
    play = camp()
    restore = back_up(play)
    play.blog.comment = lambda post, text: False
    play.do("Ann", ". ".join(moves))
    del play.blog.comment
    restore()
    with hiding(play, play.standing_post):
        play.wiki.edit("Gamestate", play.wiki.text("Gamestate").replace("Bob", "Rob"), "Bob", "My new name")
        play.do(wait="20m")
    play.do(wait="20m")
    assert play.cell("Ann", "Gold") == gold
    assert re.findall(r'(\w+): Ann, "(.*?)"', html.unescape(play.said())) == list(zip(verdicts, moves, strict=True))


def test_a_held_move_that_was_then_saved_stands_though_a_restored_ledger_rejects_it():
    play = camp()
    restore = back_up(play)
    with refusing_saves(play):
        step = play.do("Ann", "I give 4 Gold to Bob")
    play.blog.comment = lambda post, text: False
    play.do("Fern", f"RefBot: approve {play.ref(step)}")
    del play.blog.comment
    play.blog.edit_comment(play.standing_post, 0, "I give 400 Gold to Bob")
    play.blog.delete_comment(play.standing_post, 2)
    restore()
    play.do(wait="1m")
    assert (play.cell("Bob", "Gold"), play.verdict(step)) == ("4", "accepted")
    assert comments_of_the_bot(play)[-1].startswith("<p>Accepted")


def test_the_rest_of_a_message_is_played_though_a_restored_ledger_rejects_its_saved_first_move():
    play = camp()
    restore = back_up(play)
    play.do("Bob", set={"Bob": {"Gold": "lots"}})
    play.do("Ann", "I give 4 Gold to Cy. I give 1 Gold to Bob.", down=True)
    play.do(wait="1m")
    play.blog.edit_comment(play.standing_post, 0, "I give 400 Gold to Cy. I give 1 Gold to Bob.")
    restore()
    play.do("Bob", set={"Bob": {"Gold": "0"}})
    assert [play.cell(player, "Gold") for player in ("Ann", "Bob", "Cy")] == ["5", "1", "29"]


def test_an_event_takes_no_forgotten_ending_that_was_saved_before_it_could_be_due():
    play = camp(RULES + AUCTION)
    restore = back_up(play)
    first = play.do("Ann", "I auction a Gem", post="For sale")
    play.do("Bob", "I auction a Gem", post="Also for sale", wait="5h", down=True)
    play.do(wait="1m")
    play.blog._by_time.remove(play.posts[first])  # so the front page no longer lists it
    restore()
    play.do(wait="1m")
    play.do(wait="5h")
    assert [play.cell(player, "Gems") for player in ("Ann", "Bob")] == ["1", "1"]
