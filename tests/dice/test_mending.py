"""The dice log outlives what is done to it."""

import sqlite3
from contextlib import closing
from dataclasses import replace
from datetime import timedelta

import pytest

from bot.dice.log import page_title
from bot.dice.verify import verify_text
from bot.ledger.ledger import Ledger
from bot.service.dice import verify_page
from bot.sites.protocols import Missing, SiteError, UnknownOutcome
from tests.dice.games import Camp


@pytest.fixture
def play():
    play = Camp()
    play.do("Ann", "I dig")
    return play


def move(wiki, old, new):
    wiki._pages[new] = wiki._pages.pop(old)
    wiki.edit(old, f"#REDIRECT [[{new}]]", "Bob")


@pytest.mark.parametrize("by", ["Bob", "RefBot"])
@pytest.mark.parametrize("wait", ["1m", "2d"])
def test_rolls_that_are_undone_are_added_again(play, by, wait):
    before = play.log
    play.do("Bob", "I dig. I dig.")
    whole = play.log
    play.wiki.edit(play.title, before, by)
    play.do(wait=wait)
    assert play.log.startswith(whole) and f"changed by {by}" in play.warnings()
    assert play.checked() == 3 and "(rolls that day: 3)" in play.log


@pytest.mark.parametrize("bot_looks", [False, True])
@pytest.mark.parametrize("damage", ["", "Bananas!", "{log}\nBananas!", "Bananas!\n{log}"])
def test_a_log_that_is_defaced_and_restored_passes_with_a_warning(play, damage, bot_looks):
    log = play.log
    play.wiki.edit(play.title, damage.format(log=log), "Bob")
    assert play.report().problems
    if bot_looks:
        play.do("Bob", "I dig")
    play.wiki.edit(play.title, log, "Fern")
    assert play.checked() == 1 + bot_looks
    assert "by Bob" in play.report().warnings[0]


def test_rolls_that_the_wiki_itself_loses_are_added_again(play):
    del play.wiki._pages[play.title][-1]
    play.do(wait="1m")
    assert "had lost 1 of its rolls" in play.warnings() and play.checked() == 1


def test_an_idle_poll_does_not_read_the_log(play, monkeypatch):
    move(play.wiki, play.title, "Dice")
    play.do(wait="1d")
    for method in ("read", "history", "redirect", "save"):
        monkeypatch.setattr(play.wiki, method, lambda *arguments: pytest.fail(f"It asked for {arguments}."))
    play.later(minutes=1)


def test_a_keeper_who_rewrites_the_log_and_carries_on_still_fails(play):
    forged = play.log.replace("(by Ann)", "(by Bob)")
    for text in (forged, forged + "\n" + replace(play.rolls()[0], ref="B4X9TT").line):
        play.wiki.edit(play.title, text, "RefBot")
    assert len(play.report().problems) == 2


def test_a_page_that_is_moved_is_followed(play):
    move(play.wiki, play.title, "Dice")
    play.do("Bob", "I dig")
    move(play.wiki, "Dice", "Archive/Dice")
    play.do("Cy", "I dig")
    assert play.checked() == verify_page(play.wiki, "Archive/Dice").checked == 3
    assert play.report().warnings == [] and play.warnings() == ""


@pytest.mark.parametrize("accident", ["deleted", "deleted and made again"])
def test_a_page_that_is_lost_is_written_again(play, accident):
    play.do("Bob", "I dig", wait="1d")
    rolls = play.rolls()
    play.wiki.delete(play.title)
    if accident == "deleted and made again":
        play.wiki.edit(play.title, "Bananas!", "Bob")
    play.do(wait="1m")
    assert play.rolls() == rolls and "was lost" in play.warnings()
    assert (play.report().checked, play.checked()) == (1, 2)


@pytest.mark.parametrize("target", ["Gamestate", "Nowhere", "Copy", "User:RefBot/Dice/Gamestate"])
def test_a_redirect_made_by_hand_leads_the_bot_to_write_nowhere_else(play, target):
    log = play.log
    play.wiki.edit("Copy", log, "Bob")
    play.wiki.edit(play.title, f"#REDIRECT [[{target}]]", "Bob")
    play.do("Bob", "I dig")
    assert play.log.startswith(log) and play.wiki.text("Copy") == log and "Dice log" not in play.tracker.text
    assert play.checked() == 2


def test_a_log_that_cannot_be_restored_does_not_stop_the_game(play, monkeypatch):
    save = play.wiki.save

    def protected(title, *rest):
        if title == play.title:
            raise SiteError("The page is protected.")
        return save(title, *rest)

    play.wiki.edit(play.title, "Bananas!", "Bob")
    with monkeypatch.context() as patch, pytest.raises(SiteError):
        patch.setattr(play.wiki, "save", protected)
        play.do("Bob", "I dig")
    assert play.verdict(2) == "accepted" and play.checked() == 2


@pytest.fixture
def small_pages(monkeypatch):
    monkeypatch.setattr("bot.outbox.dice_pages.MAX_PAGE", 1000)


def pages(play):
    return [title for title in play.wiki.titles if title.startswith(play.title)]


def test_a_full_page_goes_on_in_the_next(play, small_pages):
    for wait in ("1m", "1m", "1d", "1m"):
        play.do("Bob", "I dig. " * 4, wait=wait)
    for _ in range(4):
        play.do("Cy", "I dig. " * 5, down=True)
    assert play.checked() == 37 and play.report().warnings == []
    assert len(pages(play)) > 4
    for title in pages(play):
        assert len(play.wiki.text(title)) <= 1000 and verify_text(play.wiki.text(title)).problems == []

    play.wiki.edit(play.title, "Bananas!", "Bob")
    move(play.wiki, page_title(play.title, 3), "Third")
    play.wiki.delete(page_title(play.title, 2))
    with pytest.raises(Missing, match="Page 2"):
        play.report()
    assert play.checked() == 37


def test_a_new_page_whose_save_was_in_doubt_is_not_written_twice(play, small_pages, monkeypatch):
    save = play.wiki.save

    def in_doubt(title, *rest):
        saved = save(title, *rest)
        if title.endswith("Page 2"):
            raise UnknownOutcome("The reply was cut short.")
        return saved

    with monkeypatch.context() as patch, pytest.raises(UnknownOutcome):
        patch.setattr(play.wiki, "save", in_doubt)
        play.do("Bob", "I dig. " * 6)
    assert play.checked() == 7


def test_the_log_stays_where_it_is_when_the_tracker_is_moved(play, small_pages):
    play.do("Bob", "I dig. " * 6)
    first = play.title
    move(play.wiki, "Gamestate", "Camp")
    play.configure(game={"tracker": "Camp"})
    for _ in range(2):
        play.clock.advance(timedelta(minutes=1))
        play.blog.add_comment(play.standing_post, "Cy", "I dig. " * 4)
        play.poll()
    play.later(days=1)
    report = play.report()
    assert play.title != first and (report.problems, report.warnings, report.checked) == ([], [], 15)


def approve_late(play, text, written):
    play.blog.add_comment(play.standing_post, "Bob", text)
    comments = play.blog._comments[play.standing_post]
    comments[-1] = replace(comments[-1], time=written)


def test_a_restored_backup_keeps_the_roll_of_a_comment_that_was_approved_late(play):
    backup, written = play.back_up(), play.clock.now + timedelta(hours=1)
    play.do(wait="1d")
    approve_late(play, "I dig. I dig. I dig.", written)
    play.later(minutes=1)
    play.do(wait="1d")
    rolls, tracker = play.services.ledger.rolls(), play.tracker.text
    play.services.ledger = backup
    assert play.checked() == len(rolls) == 4
    assert (backup.rolls(), play.tracker.text) == (rolls, tracker)


def test_a_restored_backup_never_rolls_with_a_key_that_is_public(play):
    backup, written = play.back_up(), play.clock.now + timedelta(hours=1)
    play.do(wait="1d")
    approve_late(play, "I dig", written)
    play.services.ledger = backup
    play.later(minutes=1)
    assert play.rolls()[1].day == play.clock.now.date() and play.checked() == 2


def begin_ledger(play, path, tracker):
    play.wiki.edit(tracker, play.wiki.text("Gamestate"), "Fern")
    play.services.ledger.close()
    play.services.ledger = Ledger(path)
    play.configure(game={"tracker": tracker, "since": play.clock.now})
    play.later(minutes=1)


@pytest.mark.parametrize(("ending", "days"), [("Ascension Address: Anew", 1), ("Goodbye", 2)])
@pytest.mark.parametrize("next_tracker", ["Second", "First"])
def test_the_next_dynasty_reveals_the_last_keys_once_their_day_is_over(tmp_path, ending, days, next_tracker):
    play = Camp()
    (tmp_path / "notes.sqlite").write_text("Not a ledger. " * 20)
    begin_ledger(play, tmp_path / "first.sqlite", "First")
    first = play.title
    play.do("Ann", "I dig. I dig.")
    play.do("Fern", "The end.", post=ending)
    play.clock.advance(timedelta(minutes=1))
    begin_ledger(play, tmp_path / "second.sqlite", next_tracker)
    for _ in range(days):
        assert verify_page(play.wiki, first).waiting == 2
        play.later(hours=20)
    report = verify_page(play.wiki, first)
    assert (report.problems, report.checked, report.waiting) == ([], 2, 0)
    play.do("Ann", "I dig")
    assert play.checked() == (3 if next_tracker == "First" else 1)


def test_a_game_that_still_runs_from_the_same_folder_is_left_to_reveal_its_own_keys(tmp_path):
    play = Camp()
    begin_ledger(play, tmp_path / "first.sqlite", "First")
    play.do("Ann", "I dig", wait="13h")
    first, log = play.title, play.log
    begin_ledger(play, tmp_path / "second.sqlite", "Second")
    play.later(hours=2)
    assert play.wiki.text(first) == log


def test_a_key_is_revealed_for_a_ledger_that_knows_of_its_rolls_only_from_the_log(tmp_path):
    play = Camp()
    begin_ledger(play, tmp_path / "first.sqlite", "First")
    first = play.title
    play.do("Ann", "I dig")
    play.do("Fern", "The end.", post="Ascension Address: Anew")
    begin_ledger(play, tmp_path / "second.sqlite", "Second")
    with closing(sqlite3.connect(tmp_path / "first.sqlite")) as database, database:
        database.execute("DELETE FROM rolls")
    play.later(hours=20)
    assert verify_page(play.wiki, first).checked == 1
