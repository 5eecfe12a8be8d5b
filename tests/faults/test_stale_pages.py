"""Pages from a cache, and passing errors, where the random plans seldom reach."""

from dataclasses import replace
from datetime import timedelta

import pytest

from bot.sites.protocols import Missing
from tests.play import Play

TRAVEL = "I travel to Forest"


@pytest.mark.parametrize("tells_age", [True, False])
def test_a_front_page_from_before_a_player_joined_does_not_make_them_leave(tells_age):
    play = Play()
    old = play.blog.survey(play.clock.now, {play.standing_post: 0})
    play.blog.players.append("Elm")
    play.do("Cedar", "Welcome.")
    play.blog.survey = lambda since, watched: old if tells_age else replace(old, horizon=play.clock.now)
    for _ in range(2):
        play.do(wait="1m")
    del play.blog.survey
    play.do(wait="1m")
    assert [edit.summary[8:] for edit in play.bot_edits()] == ["Elm has joined"]


def test_a_cached_thread_that_the_front_page_does_not_list_holds_the_timeline_at_its_own_time():
    play = Play()
    fight = play.fight()
    post, survey = play.places[fight][0], play.blog.survey
    play.do(wait="1438m")
    cached = play.blog.thread(post)
    bid = play.do("Birch", "I spend 25 Time fighting", on=fight, down=True)
    play.blog.survey = lambda *asked: replace(survey(*asked), posts=[], activity={})
    play.blog.thread = lambda asked, fresh=play.blog.thread: cached if asked == post else fresh(asked)
    play.do(wait="5m")
    del play.blog.thread
    play.do(wait="1m")
    assert (play.verdict(bid), play.cell("Alder", "Location")) == ("accepted", "Forest")


@pytest.mark.parametrize("method", ["thread", "comment"])
def test_one_not_found_neither_makes_a_move_late_nor_loses_its_notice(method):
    def not_found(*_):
        raise Missing("The blog has no such post.")

    play = Play()
    step = play.do("Alder", TRAVEL, down=True)
    written = play.clock.now
    setattr(play.blog, method, not_found)
    play.do(wait="1m")
    delattr(play.blog, method)
    play.do(wait="1m")
    assert (play.entries(step)[0].time, len(play.notices(step))) == (written, 1)
    assert play.clock.now - play.view.now < timedelta(seconds=1)
