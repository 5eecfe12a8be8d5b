"""Forged, repeated and oversized forms, hostile text, and the ways that the console may be reached."""

import time
from types import SimpleNamespace

from bot.engine.audience import PUBLIC
from bot.web.console import guards
from tests.console.game import Game, Person

MARKUP = "<script>alert(1)</script><marquee id=x>"


def test_a_forged_or_stale_form_does_nothing(game, monkeypatch):
    alder, birch = game.signed_in("Alder"), game.signed_in("Birch")
    path, fields = alder.open("/private").form("Send the order", words="I offer 7")
    others = birch.open("/private").form("Send the order")[1]["stamp"]
    for stamp in ("", "é.é", others, "9" + fields["stamp"]):
        assert "not from this browser" in alder.send(path, fields | {"stamp": stamp}).words()
        assert alder.status == 403
    for headers in ({"Origin": "https://elsewhere.invalid"}, {"Sec-Fetch-Site": "same-site"}):
        assert "no forms from other sites" in alder.send(path, fields, headers=headers).words()
    assert Person(game).send(path, fields).status == 403
    with monkeypatch.context() as patch:
        patch.setattr(guards, "time", SimpleNamespace(time=lambda: time.time() + 90_000, monotonic=time.monotonic))
        assert "open too long" in alder.send(path, fields).words()
    assert alder.words("textarea") == "I offer 7"
    assert "given none" in alder.open("/private").words("#orders")


def test_an_order_that_is_sent_twice_counts_once_even_across_a_restart(game):
    alder = game.signed_in("Alder")
    path, fields = alder.open("/private").form("Send the order", words="I offer 7")
    alder.send(path, fields)
    assert "Waiting for the bot's answer" in alder.words("#orders")
    game.restart()
    alder.client.application = game.app
    alder.send(path, fields).send(path, fields | {"words": "I offer 8"})
    game.poll()
    assert alder.open("/private").words("#orders strong") == "I offer 8 I offer 7"
    assert alder.words("#secrets tbody") == "Alder8-"


def test_a_command_that_is_sent_twice_is_given_once(game):
    fern = game.signed_in("Fern")
    form = fern.open("/desk").press("Switch to advise").form("Do it")
    said = fern.send(*form).words("#outcome")
    game.say("Fern", "RefBot: mode referee")
    assert fern.send(*form).words("#outcome") == said
    assert "Mode: referee" in fern.open("/desk").words()
    assert fern.words("#given").count("mode advise") == 1


def test_an_oversized_or_blank_order_is_refused_and_its_words_are_kept(game):
    alder = game.signed_in("Alder")
    words = "I offer 7. " * 100
    assert "1,000 characters at most" in alder.open("/private").press("Send the order", words=words).words("#error")
    assert (alder.status, alder.words("textarea")) == (400, words.strip())
    assert "blank" in alder.press("Send the order", words=" ").words("#error")
    assert "1,000 characters" in alder.press("Only try it", words=words).words("#error")
    assert "too long" in alder.open("/private").press("Send the order", words=words * 100).words()
    assert alder.status == 413
    assert "given none" in alder.open("/private").words("#orders")


def test_players_text_stays_text(game):
    alder, fern = game.signed_in("Alder"), game.signed_in("Fern")
    escaped = MARKUP.replace("<", "&lt;")
    game.blog.add_post("Birch", f"Proposal: {MARKUP}", "Hats.")
    game.edit("Gamestate", "| Birch || 9000 || 0", f"| Birch || 9000 || {escaped}", by="Birch")
    game.edit("House Rules", "gain 2 Gold", f"gain 2 {escaped}", by="Birch")
    game.say("Alder", f"I dig. {escaped}")
    ref = game.refs(PUBLIC)[0]
    for show in (
        lambda: alder.order(MARKUP),
        lambda: alder.open("/moves").press("Try it", words=MARKUP),
        lambda: alder.open("/"),
        lambda: alder.open(f"/rulings/{ref}"),
        lambda: fern.open("/desk"),
        lambda: fern.open("/desk").press("Idle", argument=MARKUP),
    ):
        person = show()
        assert "<marquee id=x>" in person.words()
        assert not person.page.select("marquee, script:not([src]), [style]")


def test_odd_addresses_get_a_page_that_says_so(game):
    guest = Person(game)
    for path in ("/rulings?page=-3", "/rulings?page=x", "/rulings?page=" + "9" * 40, "/rulings?ref=+", "/?dynasty="):
        assert guest.open(path).status == 200
    for path in ("/rulings/ZZZZZZ", "/rulings?ref=%00", "/?dynasty=../config.toml", "/desk/outcome/1", "/nowhere"):
        assert (guest.open(path).status, bool(guest.words(".error"))) == (404, True)
    assert "Pick your name from the list" in guest.open("/sign-in").press("Get a code", name="Nobody").words()


def test_codes_are_rationed_by_address(game):
    guest = Person(game)
    path, fields = guest.open("/sign-in").form("Get a code", name="Nobody")
    assert [guest.send(path, fields).status for _ in range(11)] == [200] * 10 + [429]
    assert "too many codes" in guest.words()
    assert guest.send(path, fields, environ_base={"REMOTE_ADDR": "127.0.0.2"}).status == 200


def test_with_no_https_address_it_answers_only_its_own_machine(game):
    guest = Person(game)
    assert guest.open("/").response.headers["Content-Security-Policy"].startswith("default-src 'none'")
    assert "needs HTTPS" in guest.open("/", headers={"Host": "console.invalid"}).words()
    assert "needs HTTPS" in guest.open("/", environ_base={"REMOTE_ADDR": "192.0.2.1"}).words()


def test_with_an_https_address_it_refuses_plain_http_and_its_cookie_is_secure(tmp_path, monkeypatch):
    game = Game(tmp_path, monkeypatch, "https://console.invalid")
    alder = game.signed_in("Alder")
    cookie = alder.client.get_cookie("__Host-nomicbot", "console.invalid")
    assert (cookie.secure, cookie.http_only, cookie.same_site) == (True, True, "Lax")
    plain = alder.client.get("/private", base_url="http://console.invalid")
    assert (plain.status_code, "only over HTTPS" in plain.text) == (403, True)


def test_a_game_that_cannot_be_opened_names_no_file(game):
    game.path.write_text("[game")
    guest = Person(game).open("/")
    assert (guest.status, "config.toml" in guest.response.text) == (503, False)
    assert guest.page.select("[data-waiting]")
