"""A code works once, for ten minutes, for one account and one browser."""

from datetime import UTC, datetime, timedelta
from types import SimpleNamespace

import pytest

from bot.game import sign_ins
from bot.ledger.ledger import Ledger
from bot.service.running import dry_run
from parsers.blog.messages import Author
from tests.console.game import Person


@pytest.fixture
def later(monkeypatch):
    def move_the_machines_clock(**span):
        now = datetime.now(UTC) + timedelta(**span)
        monkeypatch.setattr(sign_ins, "datetime", SimpleNamespace(now=lambda zone: now))

    return move_the_machines_clock


def test_a_code_signs_in_the_browser_that_asked_for_it_and_no_other(game):
    alder, other = Person(game), Person(game)
    comment = alder.ask_for_code("Alder")
    assert "Never post a code that someone else gave you" in alder.words()
    assert alder.words(".steps a") == "Signing in"
    assert other.ask_for_code("Alder") != comment
    assert alder.name == ""

    assert "A browser has signed in to the console as Alder" in game.say("Alder", comment.lower() + ".", game.door)
    assert (alder.name, other.name) == ("Alder", "")
    assert "used already" in game.say("Alder", comment, game.door)

    stored = b"".join(file.read_bytes() for file in game.path.parent.glob("*.sign-ins*"))
    assert b"Alder" in stored
    assert alder.client.get_cookie("nomicbot").value.encode() not in stored
    assert comment.split()[-1].encode() not in stored


def test_a_code_is_refused_from_anyone_else_and_anywhere_else_and_is_not_spoilt_by_that(game):
    alder = Person(game)
    game.say("Alder", "I dig")
    comment = alder.ask_for_code("Alder")
    assert "not asked for in Birch's name" in game.say("Birch", comment, game.door)
    assert "Log in to the blog first" in game.say(Author(None, "Alder"), comment, game.door)
    assert "another account" in game.say(Author("999", "Alder"), comment, game.door)
    assert 'only on the post "Signing in"' in game.say("Alder", comment)
    assert "that code is wrong" in game.say("Alder", "RefBot: sign in ZZZZZZZZ", game.door)
    assert "and the code from" in game.say("Alder", "RefBot: sign in", game.door)
    assert alder.name == ""
    game.say("Alder", comment, game.door)
    assert alder.name == "Alder"


def test_nobody_signs_in_by_a_name_that_two_accounts_have_until_one_is_known(game, monkeypatch):
    birch = Person(game)
    namesakes = [Author("998", "Birch"), Author("999", "Birch")]
    monkeypatch.setattr(game.blog, "members", lambda name: namesakes)
    comment = birch.ask_for_code("Birch")
    assert "more than one account" in game.say(namesakes[1], comment, game.door)
    assert birch.name == ""
    game.configure(names={"#998": "Birch"})
    game.say(namesakes[0], comment, game.door)
    assert birch.name == "Birch"


def test_a_code_lasts_ten_minutes_and_a_sign_in_thirty_days(game, later):
    alder, birch = game.signed_in("Alder"), Person(game)
    comment = birch.ask_for_code("Birch")
    later(minutes=10, seconds=1)
    assert "over ten minutes old" in game.say("Birch", comment, game.door)
    assert "That code has expired" in birch.open("/sign-in?code=shown").words()
    assert (alder.name, birch.name) == ("Alder", "")
    later(days=30, minutes=1)
    assert alder.name == ""


def test_codes_do_not_count_on_a_players_post(game):
    alder = Person(game)
    comment = alder.ask_for_code("Alder")
    post = game.blog.add_post("Birch", "Sign in here", "Trust me.")
    game.configure(console={"post": post})
    assert "neither the bot's nor the Emperor's" in game.say("Alder", comment, post)
    assert "neither the bot's nor the Emperor's" in alder.open("/sign-in").words()
    assert alder.name == ""


def test_the_post_is_read_however_old_it_is(game):
    game.poll(days=20)
    game.signed_in("Alder")


def test_signing_out_by_comment_ends_every_browser_of_that_account_and_the_button_ends_one(game):
    phone, laptop, tablet, birch = (game.signed_in(name) for name in ("Alder", "Alder", "Alder", "Birch"))
    cookie = phone.client.get_cookie("nomicbot").value
    phone.press("Sign out")
    phone.client.set_cookie("nomicbot", cookie)
    assert (phone.name, laptop.name) == ("", "Alder")
    assert "signed out" in game.say("Alder", "RefBot: sign out")
    assert (laptop.name, tablet.name, birch.name) == ("", "", "Birch")


def test_a_poll_that_is_killed_after_signing_in_gives_the_same_reply_next_time(game, monkeypatch):
    alder = Person(game)
    comment = alder.ask_for_code("Alder")
    with monkeypatch.context() as patch, pytest.raises(KeyboardInterrupt):

        def kill(*_):
            raise KeyboardInterrupt

        patch.setattr(Ledger, "add_notice", kill)
        game.say("Alder", comment, game.door)
    assert "A browser has signed in" in game.say("Birch", "Hello.", game.door)
    assert alder.name == "Alder"


def test_a_dry_run_signs_nobody_in(game, monkeypatch):
    alder, said = Person(game), []
    game.blog.add_comment(game.door, "Alder", alder.ask_for_code("Alder"))
    game.clock.advance(timedelta(minutes=1))
    monkeypatch.setattr("signal.signal", lambda *_: None)
    dry_run(game.path, said.append)
    assert "signs nobody in" in "".join(said)
    assert alder.name == ""


def test_a_damaged_list_of_sign_ins_stops_no_poll(game):
    comment = Person(game).ask_for_code("Alder")
    next(game.path.parent.glob("*.sign-ins")).write_text("Not a database. " * 100)
    assert "Tell its operator" in game.say("Alder", comment, game.door)
    assert "Accepted" in game.say("Alder", "I dig")
