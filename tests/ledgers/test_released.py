"""Every released ledger opens whole, and its game goes on."""

import sqlite3
from datetime import timedelta

import pytest

from bot.errors import Trouble, UsageError
from bot.ledger.database import SCHEMA_VERSION
from bot.ledger.ledger import Ledger
from bot.reports.explain import explain
from bot.reports.tallies import open_tallies
from bot.service.dice import verify_page
from tests.ledgers.keeping import HERE, resume

each_version = pytest.mark.parametrize("version", [f"v{number}" for number in range(1, SCHEMA_VERSION + 1)])


def answer(play, by, text, wait=timedelta(minutes=1)):
    play.clock.advance(wait)
    play.blog.add_comment(play.standing_post, by, text)
    play.poll()
    return play.blog.thread(play.standing_post).comments[-1].html


@each_version
@pytest.mark.parametrize("name", ["fights", "challenges", "raids"])
def test_nothing_is_repeated_and_every_ruling_can_be_explained(version, name, tmp_path):
    play = resume(HERE / version, name, tmp_path)
    before = play.notices(), play.bot_edits()
    play.do(wait="20m")
    assert (play.notices(), play.bot_edits()) == before
    view = play.view
    assert all(entry.ref in explain(view, entry)[0] for entry in view.ledger.recent_entries())


@each_version
def test_events_holds_limits_and_trust_carry_on(version, tmp_path):
    play = resume(HERE / version, "fights", tmp_path)
    (disputed,), (held,) = (play.services.ledger.entries(stage) for stage in ("disputed", "held"))
    assert "next allowed" in answer(play, "There", "I nap")
    assert "Heat 98.6 → 99.6" in answer(play, "There", "I cash in")
    answer(play, "Fern", f"RefBot: approve {disputed.ref}")
    assert play.cell("Cedar", "Time") == "55"
    answer(play, "Fern", "RefBot: accept Location")
    assert "at no cost" in play.services.ledger.notices_of(held.ref)[-1].text
    assert [tally.for_ for tally in open_tallies(play.view)] == [2]
    play.blog.players.append("Birch Jr")
    play.do(wait="25h")
    assert [play.cell(row, "Time") for row in ("Alder", "Birch", "Birch Jr")] == ["20", "15", "45"]
    report = verify_page(play.wiki, play.services.dice_page)
    assert (report.problems, report.checked) == ([], 1)


@each_version
def test_a_challenge_keeps_its_story_post_and_its_gain(version, tmp_path):
    play = resume(HERE / version, "challenges", tmp_path)
    assert "Accepted" in answer(play, "Dusk", "I close the Challenge for Orb", timedelta(days=9))
    assert "is closed" in play.blog.thread("post_2").comments[-1].html


@each_version
def test_a_season_and_a_bribe_carry_on(version, tmp_path):
    play = resume(HERE / version, "raids", tmp_path)
    assert "once a Season" in answer(play, "Ana", "I raid Cy for Wood")
    answer(play, "Fern", "I produce Resources")
    assert play.cell("Eli", "Stockpile") == "3 Wood, 5 Stone"


def test_a_newer_ledger_another_database_or_a_damaged_file_is_refused_untouched(tmp_path):
    newer, other, damaged = (tmp_path / name for name in ("newer", "other", "damaged"))
    Ledger(newer).close()
    for path, statement in ((newer, f"PRAGMA user_version = {SCHEMA_VERSION + 1}"), (other, "CREATE TABLE t (x)")):
        database = sqlite3.connect(path)
        database.execute(statement)
        database.close()
    damaged.write_text("not a database " * 100)
    for path, error, words in (
        (newer, UsageError, "Upgrade"),
        (other, UsageError, "not a nomicbot"),
        (damaged, Trouble, "backup"),
    ):
        content = path.read_bytes()
        with pytest.raises(error, match=words):
            Ledger(path)
        assert path.read_bytes() == content
