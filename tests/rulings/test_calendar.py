"""Hiatus, retirement, reminders, and deadlines across the calendar's joins."""

import time
from datetime import UTC, datetime

import pytest

from tests.play import Play

TRAVEL = "I travel to Forest"


def declare(play, by="Dunn"):
    return play.places[play.do(by, "I have won.", post="Declaration of Victory: Mine")][0]


@pytest.mark.parametrize("down", [False, True])
def test_a_declaration_of_victory_rejects_moves_and_keeps_deadlines_waiting(down):
    play = Play()
    play.fight()
    declaration = declare(play)
    during = play.do("Cedar", TRAVEL, down=down)
    play.do(wait="30h", down=down)
    assert play.bot_edits() == []
    play.blog.set_status(declaration, "failed")
    after = play.do("Cedar", TRAVEL)
    assert [play.verdict(during), play.verdict(after)] == ["rejected", "accepted"]
    assert "Hiatus" in play.said(during)
    assert play.cell("Birch", "Location") == "Forest"
    assert play.blog.thread(declaration).comments == ()


def test_a_strangers_declaration_or_address_changes_nothing():
    play = Play()
    declare(play, "Stranger")
    play.do("Stranger", "Bow.", post="Ascension Address: Me")
    assert play.verdict(play.do("Cedar", TRAVEL)) == "accepted"


def test_configured_dates_are_a_hiatus_every_year():
    play = Play(begins=datetime(2024, 12, 23, 12, tzinfo=UTC), config={"game": {"hiatus": ["12-24 to 12-26"]}})
    play.fight()
    assert play.verdict(play.do("Cedar", TRAVEL, wait="12h")) == "rejected"
    play.do(wait="4318m")
    assert play.bot_edits() == []
    play.do(wait="1m")
    assert [edit.time for edit in play.bot_edits()] == [datetime(2024, 12, 27, tzinfo=UTC)]


def test_an_enacted_declaration_retires_the_rules():
    play = Play()
    play.fight()
    declaration = declare(play)
    play.do(wait="12h")
    play.blog.set_status(declaration, "enacted")
    assert play.verdict(play.do("Cedar", TRAVEL, wait="30h")) == "ignored"
    assert play.bot_edits() == []
    assert play.said().count("RefBot: tracker TITLE") == 1
    assert play.blog.thread(declaration).comments == ()


def test_an_ascension_address_retires_the_rules_until_that_is_undone():
    play = Play()
    play.fight()
    address = play.do("Dunn", "A new age.", post="Ascension Address: Spring")
    play.do(wait="30h")
    assert play.bot_edits() == []
    (notice,) = play.notices(address)
    play.do("Fern", f"RefBot: undo {notice.ref}")
    assert play.cell("Birch", "Location") == "Forest"


def test_one_reminder_comes_before_the_deadline():
    play = Play()
    play.fight()
    play.do(wait="19h")
    assert "Reminder" not in play.said()
    for _ in range(3):
        play.do(wait="1h")
    assert play.said().count("Reminder") == 1
    assert "5 Mar 2024 10:01 UTC" in play.said()
    assert "Attacker Time 20" in play.said()


@pytest.mark.parametrize("wait", ["1435m", "25h"])
def test_a_reminder_is_never_late(wait):
    play = Play()
    play.fight()
    play.do(wait=wait)
    assert "Reminder" not in play.said()


@pytest.mark.parametrize("begins", ["2024-03-30T12:00", "2024-10-26T23:30", "2024-02-29T10:00", "2024-12-31T23:58"])
def test_a_fight_lasts_24_hours_whatever_the_calendar_and_the_hosts_zone(begins, monkeypatch):
    monkeypatch.setenv("TZ", "Europe/London")
    time.tzset()
    try:
        play = Play(begins=begins)
        play.fight()
        play.do(wait="86399s")
        assert play.bot_edits() == []
        play.do(wait="1s")
        assert len(play.bot_edits()) == 1
    finally:
        monkeypatch.undo()
        time.tzset()
