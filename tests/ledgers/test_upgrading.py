"""A game that the first release left in the middle of things goes on, and a migration that fails changes nothing."""

import shutil
import sqlite3
import subprocess
import sys
from contextlib import closing

import pytest

from bot.ledger.database import SCHEMA_VERSION
from bot.ledger.ledger import Ledger
from bot.service.dice import verify_page
from tests.ledgers.keeping import HERE, resume
from tests.ledgers.test_released import answer

SAVING = HERE / "v1-saving"
OMEN = "70894"


@pytest.fixture
def play(tmp_path):
    play = resume(SAVING, "fights", tmp_path)
    play.do(wait="20m")
    return play


def fate_of_message(play, ref):
    """Each ruling on the message that has this one."""
    ledger = play.services.ledger
    return [(entry.title, entry.verdict) for entry in ledger.entries_of(ledger.entry(ref).item.key)]


def test_an_unsettled_save_and_an_unsent_notice_each_come_once(play):
    comments = "".join(each.html for each in play.blog.thread(play.standing_post).comments)
    assert [comments.count(f"[ref {ref}]") for ref in ("864M63", "8V2UHL")] == [1, 1]
    assert fate_of_message(play, "8V2UHL") == [("I whittle", "accepted"), ("I shiver", "accepted")]
    assert (play.cell("There", "Time"), play.cell("There", "Heat")) == ("11", "96.6")


def test_words_that_the_first_release_passed_over_are_not_played(play):
    assert [play.cell(row, "Time") for row in ("Alder", "Cedar", "Dunn")] == ["50", "60", "34"]
    assert [play.cell(row, "Heat") for row in ("Alder", "Cedar", "Dunn")] == ["98.6", "95.2", "91.4"]


def test_a_held_move_keeps_its_reference_and_the_followers_that_it_was_told_of(play):
    answer(play, "Fern", "RefBot: accept Weather")
    stoked = ("I stoke", "accepted")
    assert {ref: fate_of_message(play, ref) for ref in ("2KEAKG", "QH5N7K", "VRN2LU", "W729P8", "UBKMJ3")} == {
        "2KEAKG": [stoked, ("I shiver", "accepted")],  # I now whittle. I stoke. I shiver.
        "QH5N7K": [("I whittle", "accepted"), stoked, ("I whittle", "accepted")],  # ... I stoke twice. I whittle.
        "VRN2LU": [stoked],  # I stoke. I hereby shiver.
        "W729P8": [stoked, ("I shiver", "rejected")],  # I stoke. I shiver. I also shiver.
        "UBKMJ3": [("I stoke", "rejected")],  # ~~I stoke.~~ I whittle.
    }
    assert [play.cell(row, "Heat") for row in ("Cedar", "Dunn", "Alder", "Birch")] == ["96.2", "93.4", "100.6", "99.0"]
    assert "now finds other moves in the rest of it" in play.said()


def test_approving_an_old_rejection_upholds_that_move_and_no_other(play):
    play.do("Fern", page="House Rules", replace=["spend 100 Time", "spend 10 Time"])
    answer(play, "Fern", "RefBot: approve HXQV8G")  # I now shiver. I feast.
    assert (play.cell("Cedar", "Time"), play.cell("Cedar", "Heat")) == ("50", "95.2")


def test_the_rest_of_a_message_that_was_stopped_midway_is_asked_about_if_it_reads_otherwise(tmp_path):
    play = resume(HERE / "v1-stopped", "fights", tmp_path)
    play.do(wait="1m")  # I whittle. I now whittle. I shiver.
    assert (play.cell("Dunn", "Time"), play.cell("Dunn", "Heat")) == ("31", "91.4")
    assert "write again any that you still mean" in play.said()


def test_advice_is_still_followed_and_a_move_made_by_hand_is_announced_without_being_repeated(tmp_path):
    play = resume(SAVING, "fights", tmp_path)
    assert "Already done by hand" in answer(play, "Birch Jr", "I whittle")
    play.do("Birch Jr", set={"Birch Jr": {"Heat": "95.0"}})
    assert (play.services.ledger.entry("EXUAMR").stage, play.cell("Birch Jr", "Time")) == ("done", "46")


def test_an_old_ruling_is_undone_with_its_limit(play):
    assert "next allowed" in answer(play, "Dunn", "I nap")
    assert "Time 34 → 31" in answer(play, "Fern", "RefBot: undo NGP5WT")
    assert "Accepted" in answer(play, "Dunn", "I nap")


def test_secrets_are_kept_and_the_dice_log_goes_on(play):
    assert "Time 34 → 41" in answer(play, "Dunn", "I cash in")
    assert "It read a secret" in answer(play, "Birch", "RefBot: explain 96MK6K")
    answer(play, "Alder", "I nap")
    play.do(wait="3d")
    report = verify_page(play.wiki, play.services.dice_page)
    assert (report.problems, report.checked) == ([], 2)
    assert "wins the Fight, 25 to 20" in play.said()
    assert [what for what, text in play.published() if OMEN in text] == []


def contents(path):
    with closing(sqlite3.connect(path)) as database:
        return database.execute("PRAGMA user_version").fetchone()[0], list(database.iterdump())


@pytest.fixture
def old(tmp_path):
    return tmp_path / shutil.copy(SAVING / "fights.sqlite", tmp_path)


def assert_migrates_after_a_backup(old, before):
    Ledger(old).close()
    backup = old.with_name("fights.sqlite.v1-backup")
    assert (contents(old)[0], contents(backup), backup.stat().st_mode & 0o777) == (SCHEMA_VERSION, before, 0o600)
    assert sorted(old.parent.iterdir()) == [old, backup]


@pytest.mark.parametrize("access", ["read", "copy"])
def test_looking_migrates_nothing(old, access):
    before = old.read_bytes()
    with closing(Ledger(old, access)) as ledger:
        assert ledger.entry("2KEAKG").stage == "held"
    assert (old.read_bytes(), list(old.parent.iterdir())) == (before, [old])


KILL = "os.kill(os.getpid(), signal.SIGKILL)"
MISHAPS = {
    "killed in the backup": f"pathlib.Path.replace = lambda *_: {KILL}",
    "killed before the commit": f"first = MIGRATIONS[0]; MIGRATIONS[0] = lambda database: (first(database), {KILL})",
    "no room for the backup": "limit_files(100_000)",
    "no room for the migration": "first = MIGRATIONS[0]; MIGRATIONS[0] = lambda db: (limit_files(9_000), first(db))",
}


@pytest.mark.parametrize("mishap", MISHAPS)
def test_a_migration_that_is_cut_short_leaves_the_old_ledger_and_no_half_of_a_backup(old, mishap):
    program = f"""import os, pathlib, resource, signal, sys
from bot.ledger.database import MIGRATIONS, connect
def limit_files(size): resource.setrlimit(resource.RLIMIT_FSIZE, (size, size))
{MISHAPS[mishap]}
connect(pathlib.Path(sys.argv[1]), "write")"""
    before = contents(old)
    result = subprocess.run([sys.executable, "-c", program, old], capture_output=True, text=True, timeout=60)
    assert result.returncode == -9 if "killed" in mishap else "See that the disk has room" in result.stderr
    assert all(contents(each) == before for each in [old, *old.parent.glob("*-backup")])
    assert_migrates_after_a_backup(old, before)
