"""Two kinds of trouble at once: the short forms of what the simulation has found."""

import html
import re
from contextlib import contextmanager, suppress
from dataclasses import replace
from datetime import timedelta
from unittest.mock import Mock

import pytest

from bot.game.history import FINDINGS
from bot.game.services import Services
from bot.ledger.ledger import Ledger
from bot.ledger.reader import AT_ONCE
from bot.rulings.account import ownership
from bot.sites.embedded.memory import MemoryBlog, MemoryWiki
from bot.sites.protocols import Missing, SaveRefused, SiteError
from tests.play import Play
from tests.rulings.camp import RULES, camp, with_rules
from tests.rulings.test_rename import rename

BONUS = '\n{| class="wikitable"\n! When !! Effects\n|-\n| a player gains Gems || they gain 1 Energy\n|}'
AUCTION = """
{| class="wikitable"
! Phrase !! On !! Effects
|-
| I auction a Gem || || open an Auction for 4 hours with Leader me
|-
| I bid || Auction || set the Auction's Leader to me
|}
{| class="wikitable"
! When !! Effects
|-
| an Auction ends || the Auction's Leader gains 1 Gems
|}
{| class="wikitable"
! Column !! Type
|-
| Auction's Leader || hidden text
|}"""


def back_up(play):
    """Give the function that restores the backup."""
    services, backup = play.services, Ledger()
    services.ledger._database.backup(backup._database)

    def restore():
        play.services = Services(services.config, services.packs, play.blog, play.wiki, backup)

    return restore


def cache_the_blog(play):
    """Give a context in which the blog looks as it does now, and hides its age."""
    blog, survey = play.blog, play.blog.survey
    front_page, threads = survey(AT_ONCE, {}), {post: blog.thread(post) for post in blog.posts}

    @contextmanager
    def cached():
        blog.survey = lambda *asked: replace(front_page, horizon=play.clock.now)
        blog.thread = lambda post: replace(threads[post], horizon=play.clock.now)
        yield
        blog.survey = lambda since, watched: survey(AT_ONCE, watched)
        del blog.thread

    return cached


@contextmanager
def refusing_saves(play):
    def refuse(*asked):
        raise SaveRefused("A filter objects.")

    play.wiki.save = refuse
    yield
    del play.wiki.save


@contextmanager
def hiding(play, hidden):
    """The front page lists the post, but its own page is not found."""

    def thread(post):
        if post == hidden:
            raise Missing("The blog has no such post.")
        return MemoryBlog.thread(play.blog, post)

    play.blog.thread = thread
    yield
    del play.blog.thread


def comments_of_the_bot(play):
    return [each.html for post in play.blog.posts for each in play.blog.thread(post).comments if each.author.is_bot]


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


def test_a_comment_that_waits_for_its_late_post_finds_its_edit():
    play = camp()
    with cache_the_blog(play)():
        post = play.do("Bob", "Hello.", post="Market")
        play.do(wait="1m")
    play.do("Ann", set={"Ann": {"Gold": 16, "Gems": 1}}, down=True)
    step = play.do("Ann", "I work", on=post, down=True)
    play.do(wait="1h")
    assert (play.cell("Ann", "Gold"), play.verdict(step)) == ("16", "accepted")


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


def test_a_response_whose_notice_was_never_sent_is_told_that_the_saved_result_may_count_it():
    play = Play()
    fight = play.fight()
    restore, cached = back_up(play), cache_the_blog(play)
    play.blog.comment = lambda post, text: False
    bid = play.do("Birch", "I spend 25 Time fighting", on=fight)
    play.do(wait="25h")
    del play.blog.comment
    restore()
    with cached():
        play.do(wait="1m")
    play.do(wait="1m")
    assert "may have counted this" in play.said(bid) and len(play.bot_edits()) == 1


def test_a_save_that_lands_late_counts_though_the_next_try_is_refused():
    def land_and_refuse(*asked):
        MemoryWiki.save(play.wiki, *asked)
        raise SaveRefused("A filter objects.")

    play = camp()
    play.wiki.save = land_and_refuse
    step = play.do("Ann", "I work")
    assert (play.cell("Ann", "Gold"), play.verdict(step)) == ("16", "accepted")
    assert "Held" not in play.said(step) and "by hand" not in play.said(step)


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
    restore()
    with cached():
        play.do(wait="1m")
    play.do(wait="1m")
    assert "Any result that was saved then stands" in play.said(first)
    play.do("Birch", "I travel to Cabin.")
    play.fight()
    play.do(wait="25h")
    assert [edit.summary.count("the end of the Fight") for edit in play.bot_edits()] == [1, 0, 1]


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


@contextmanager
def cutting(play, cut):
    """The thread shows none of its comments, and is known to have more."""
    play.blog.thread = lambda post: replace(
        MemoryBlog.thread(play.blog, post), **({"comments": (), "complete": False} if post == cut else {})
    )
    yield
    del play.blog.thread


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


def test_a_move_that_is_hidden_until_after_a_rename_is_read_in_the_new_words():
    play = camp()
    with hiding(play, play.standing_post):
        step = play.do("Ann", "I give 4 Gold to Bob")
        play.do(wait="20m")
        rename(play, "Gold", "Silk")
    play.do(wait="20m")
    assert (play.verdict(step), play.cell("Bob", "Silk")) == ("accepted", "4")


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
