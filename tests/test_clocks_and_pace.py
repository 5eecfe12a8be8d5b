"""When the bot doubts a site's clock, and how often it polls."""

from datetime import timedelta
from threading import Event

import pytest

from bot.config.model import BotConfig
from bot.errors import Trouble
from bot.reports.status import status_of
from bot.service.running import is_lively
from bot.service.schedule import poller_for
from bot.sites.embedded.memory import Clock
from tests.play import Play

MONTH = timedelta(days=30)


def with_machine_clock(behind=timedelta()):
    play = Play()
    machine = Clock(play.clock.now - behind)
    play.services.machine_clock = lambda: machine.now
    play.poll()
    return play, machine


def test_a_month_of_downtime_is_no_leap():
    play, machine = with_machine_clock()
    machine.advance(MONTH)
    play.do(wait="30d")
    assert play.view.now == play.clock.now


def test_a_leap_fires_no_deadline_and_is_believed_only_after_a_day():
    play, machine = with_machine_clock()
    fight = play.fight()
    before = play.view.now
    play.clock.advance(MONTH)
    for _ in range(24):
        with pytest.raises(Trouble, match="wiki's clock has leapt"):
            play.poll()
        machine.advance(timedelta(hours=1))
        play.clock.advance(timedelta(hours=1))
    assert (play.view.now, len(play.notices(fight))) == (before, 1)


def test_a_leap_reveals_no_dice_key():
    play = Play("house")
    now = play.clock.now
    play.services.machine_clock = lambda: now
    play.do("Moss", "I forage")
    log = play.wiki.text(play.services.dice_page)
    play.clock.advance(MONTH)
    with pytest.raises(Trouble, match="clock has leapt"):
        play.poll()
    assert "DICE6" in log
    assert play.wiki.text(play.services.dice_page) == log


def test_a_clock_that_keeps_to_its_new_time_is_believed():
    play, machine = with_machine_clock()
    play.clock.advance(MONTH)
    with pytest.raises(Trouble):
        play.poll()
    machine.advance(timedelta(days=1))
    play.do(wait="1d")
    assert play.view.now == play.clock.now


@pytest.mark.parametrize("leap", [timedelta(hours=5), timedelta(days=3)], ids=["hours", "days"])
def test_a_small_leap_that_is_put_right_is_reported_and_loses_no_later_move(leap):
    play, _ = with_machine_clock()
    play.clock.advance(leap)
    play.poll()
    assert not status_of(play.view).warnings
    play.clock.advance(-leap)
    steps = [play.do(by, "I travel to Forest", wait="20m") for by in ("Birch", "Cedar")]
    steps.append(play.do("Dunn", "I travel to Village Square", post="A walk"))
    assert [play.verdict(step) for step in steps] == ["accepted"] * 3
    assert ["have been set back" in note.text for note in status_of(play.view).warnings] == [True]


def test_after_a_leap_of_over_a_week_the_status_says_where_moves_still_count():
    play, _ = with_machine_clock()
    play.do(wait="10d")
    play.clock.advance(timedelta(days=-10))
    assert play.verdict(play.do("Birch", "I travel to Forest")) == "accepted"
    assert any("Move on a standing post" in note.text for note in status_of(play.view).warnings)


def test_a_machine_whose_own_clock_is_wrong_still_referees():
    play, _ = with_machine_clock(behind=12 * MONTH)
    assert play.verdict(play.fight()) == "accepted"


def polls_in_ten_minutes(config, play):
    polled = []

    def poll():
        polled.append(play.clock.now)
        return is_lively(play.poll())

    poller = poller_for(config, poll, Event())
    for _ in range(timedelta(minutes=10) // poller.every):
        poller()
        play.clock.advance(poller.every)
    return len(polled)


def test_it_polls_sooner_for_five_minutes_after_a_move_unless_the_config_sets_a_pace():
    play = Play()
    play.do("Cedar", "Nice weather.")
    assert polls_in_ten_minutes(BotConfig(), play) == 10
    play.fight()
    assert polls_in_ten_minutes(BotConfig(), play) == 25 + 5
    play.do("Birch", "I travel to Forest.")
    assert polls_in_ten_minutes(BotConfig(every="30s"), play) == 20
