"""A crash or a lost reply never loses or repeats an edit, a notice or a roll; and retries are bounded."""

from contextlib import suppress
from dataclasses import replace
from datetime import timedelta
from functools import cache
from itertools import count, pairwise
from threading import Event
from unittest.mock import Mock

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from bot.outbox.notices import MAX_SENDS, MAX_TRIES
from bot.service.schedule import Poller
from bot.sites.protocols import SiteError, UnknownOutcome
from tests.faults.embedded import Crash, EmbeddedGame
from tests.faults.scripts import SCRIPTS, scene

MINUTE = timedelta(minutes=1)
TRAVEL = scene(("say", "Alder", "I travel to Forest"))


def outcome_with(pack, mishaps_by_scene):
    game, unused = EmbeddedGame(pack), []
    for each, mishaps in zip(SCRIPTS[pack], mishaps_by_scene, strict=False):
        game.act_out(each)
        game.mishaps = list(mishaps)
        for _ in range(60):
            game.wait(MINUTE)
            with suppress(Crash, SiteError):
                game.poll()
                if not game.ledger.notices("waiting"):
                    break
        unused.append(bool(game.mishaps))
        game.mishaps = []
    return game.outcome(), all(unused)


@cache
def undisturbed(pack):
    return outcome_with(pack, [[]] * len(SCRIPTS[pack]))[0]


mishap = st.tuples(st.booleans(), st.sampled_from([Crash, UnknownOutcome]))
mishaps = st.lists(st.tuples(st.integers(0, 6), mishap), max_size=5).map(
    lambda runs: [each for calm, last in runs for each in [*[None] * calm, last]]
)


@settings(max_examples=30)
@given(st.sampled_from(list(SCRIPTS)), st.lists(mishaps, min_size=9, max_size=9))
def test_any_crashes_and_lost_replies_change_nothing(pack, by_scene):
    assert outcome_with(pack, by_scene)[0] == undisturbed(pack)


@pytest.mark.parametrize("happens", [False, True], ids=["before", "after"])
def test_a_crash_at_each_commit_and_write_changes_nothing(happens):
    for point in count():
        outcome, is_past_all = outcome_with("raids", [[*[None] * point, (happens, Crash)]] * len(SCRIPTS["raids"]))
        assert outcome == undisturbed("raids")
        if is_past_all:
            break
    assert point > 8


def sends_in_a_day(failure):
    """When a notice is sent, by a bot that cron starts every ten minutes, to a blog that never shows it."""
    game, times = EmbeddedGame("fights").play(scene()), []

    def send(post, text):
        times.append(game.clock.now)
        if failure:
            raise failure("The blog did not answer.")

    game.act_out(TRAVEL)
    for _ in range(144):
        game.blog.comment = send
        with suppress(Crash, SiteError):
            game.poll()
        game.wait(10 * MINUTE)
    assert len(game.ledger.notices("unseen")) == len(game.bot_edits()) == 1
    return times


def test_a_notice_that_the_blog_takes_and_never_shows_is_sent_three_times():
    assert len(sends_in_a_day(None)) == MAX_SENDS


@pytest.mark.parametrize("failure", [UnknownOutcome, Crash])
def test_sends_that_get_no_answer_back_off_and_end(failure):
    times = sends_in_a_day(failure)
    pauses = [later - sooner for sooner, later in pairwise(times)]
    assert (len(times), pauses) == (MAX_TRIES, sorted(pauses))
    assert pauses[-1] > timedelta(hours=2)


def test_a_crash_before_a_send_loses_no_notice_on_a_thread_that_is_cut_short():
    game = EmbeddedGame("fights").play(scene())
    game.blog.thread = lambda post, whole=game.blog.thread: replace(whole(post), complete=False)
    game.blog.comment = Mock(side_effect=Crash)
    with pytest.raises(Crash):
        game.play(TRAVEL)
    assert len(game.play(scene()).blog.notices) == 1


def test_failing_polls_back_off_to_a_quarter_of_an_hour_and_recover():
    polled = []

    def poll():
        polled.append(minute)
        if minute < 60:
            raise SiteError("The wiki is down.")

    poller = Poller(poll, MINUTE, Event())
    for minute in range(70):  # noqa: B007 - `poll` reads it
        poller()
    assert polled == [0, 1, 3, 6, 11, 20, 36, 52, 68, 69]
