"""What each page shows, and what its buttons do."""

from threading import Event

from bot.engine.audience import PUBLIC
from bot.service.console import background, rulings
from bot.sites.protocols import SiteError
from tests.console.game import Person
from tests.live import wait_until


def test_a_guest_sees_the_tracker_its_changes_the_votes_and_each_rulings_working(game):
    game.blog.add_post("Birch", "Proposal: Hats", "Hats for all.")
    game.say("Alder", "I dig")
    game.edit("Gamestate", "| Birch || 9000", "| Birch || 50", by="Birch")
    guest = Person(game).open("/")
    assert guest.words(".changed") == "9002 changed from 9000 50 changed from 9000"
    assert "Proposal: Hats" in guest.words() and "1 FOR" in guest.words()
    assert guest.words(".tabs a") == "Game Rulings Rules Charts"

    (ref,) = game.refs(PUBLIC)
    assert "Alder Gold = 9000" in guest.open(f"/rulings?ref=[ref+{ref.lower()}/2]").words()
    assert not guest.page.select("main form")
    assert "I give N Gold to TARGET" in guest.open("/rules").words("h3")
    game.poll(hours=26)
    game.poll()
    assert "9002" not in guest.open("/").words(".changed")


def test_rulings_come_a_page_at_a_time(game, monkeypatch):
    monkeypatch.setattr(rulings, "PAGE", 2)
    for gold in (1, 2, 3):
        game.say("Alder", f"I give {gold} Gold to Birch")
    guest, refs = Person(game), game.refs(PUBLIC)
    assert guest.open("/rulings").words(".ref, main nav a") == f"{refs[0]} {refs[1]} Older"
    assert guest.open("/rulings?page=2").words(".ref, main nav a") == f"{refs[2]} Newer"


def test_the_charts_follow_moves_and_hand_edits(game):
    game.say("Alder", "I dig")
    guest = Person(game).open("/charts")
    assert guest.words("figure:first-child li") == "Alder 9,002 Birch 9,000 Cedar 9,000"
    game.edit("Gamestate", "| Birch || 9000", "| Birch || 9500", by="Birch")
    assert guest.open("/charts").words("figure:first-child li") == "Birch 9,500 Alder 9,002 Cedar 9,000"


def test_the_pages_answer_while_the_wiki_is_down(game, monkeypatch):
    def fail(*_):
        raise SiteError("The wiki is down.")

    monkeypatch.setattr(game.wiki, "read", fail)
    assert "Alder" in Person(game).open("/").words("table")
    assert "did not give the tracker's history" in Person(game).open("/charts").words()


def test_a_page_does_not_wait_for_a_slow_wiki(game, monkeypatch):
    answered, read = Event(), game.wiki.read
    monkeypatch.setattr(background, "_PATIENCE_SECONDS", 0)
    monkeypatch.setattr(game.wiki, "read", lambda *what: answered.wait(60) and read(*what))
    guest = Person(game)
    assert "being read" in guest.open("/charts").words("[data-waiting]")
    answered.set()
    wait_until(lambda: "Alder 9,000" in guest.open("/charts").words())


def test_a_player_is_offered_the_moves_that_are_legal_and_can_try_one(game):
    alder = game.signed_in("Alder")
    offered = [each["data-copy"] for each in alder.open("/moves").page.select("#legal [data-copy]")]
    assert len(offered) == 2 and "I retire" in alder.words("details")
    assert "A private order" in alder.words("#legal")
    assert alder.press("Use I offer").words("textarea").startswith("I offer ")

    assert "9000 → 9002" in alder.open("/moves").press("Try I dig").words("#result")
    assert game.cell("Alder", "Gold") == "9000"
    for text in offered:
        assert game.say("Alder", text).startswith("Accepted")
    assert "I dig" not in alder.open("/moves").words("#legal")


def test_undo_shows_its_effect_first_and_is_recorded_with_its_giver(game):
    cedar = game.signed_in("Cedar")
    game.say("Alder", "I dig")
    (ref,) = game.refs(PUBLIC)
    assert "9002 → 9000" in cedar.open(f"/rulings/{ref}").press("Undo").words("#effects")
    assert game.cell("Alder", "Gold") == "9002"
    assert f"{ref} is undone" in cedar.press("Do it").words("#outcome")
    assert game.cell("Alder", "Gold") == "9000"
    assert f"Cedar: undo {ref}" in cedar.open("/desk").words("#given")
    assert "undone already" in cedar.press("Switch", verb="undo", argument=ref).words("#error")


def test_a_changed_rule_is_shown_and_is_accepted_only_as_it_was_shown(game):
    fern = game.signed_in("Fern")
    game.edit("House Rules", "gain 2 Gold", "gain 3 Gold", by="Birch")
    assert fern.open("/desk").words("#changes :is(del, ins)") == "2 3"
    fern.press("Accept")
    game.edit("House Rules", "gain 3 Gold", "gain 300 Gold", by="Birch")
    assert "edited since you looked" in fern.press("Do it").words()
    assert "is accepted" in fern.open("/desk").press("Accept").press("Do it").words()
    game.say("Alder", "I dig")
    assert game.cell("Alder", "Gold") == "9300"


def test_held_moves_are_approved_and_dismissed(game):
    fern = game.signed_in("Fern")
    game.edit("Gamestate", "| Alder || 9000", "| Alder || lots", by="Alder")
    game.say("Alder", "I dig")
    (ref,) = game.refs(PUBLIC)
    assert fern.open("/desk").words("#held button") == f"Approve {ref}… Dismiss {ref}…"
    assert f"{ref} is dismissed" in fern.press("Dismiss").press("Do it").words()
    game.say("Birch", "I dig")
    game.say("Birch", "I dig")
    fern.open("/desk").press("Approve").press("Do it")
    assert game.cell("Birch", "Gold") == "9004"


def test_the_bot_is_stopped_and_resumed(game):
    fern = game.signed_in("Fern")
    fern.open("/desk").press("Stop the bot", reason="Mending the table")
    game.say("Alder", "I dig")
    assert game.cell("Alder", "Gold") == "9000"
    assert "Mending the table" in Person(game).open("/").words(".error")
    fern.open("/desk").press("Resume")
    game.poll()
    assert game.cell("Alder", "Gold") == "9002"


def test_a_player_has_no_desk_and_an_admin_sets_no_secret(game):
    alder, cedar = game.signed_in("Alder"), game.signed_in("Cedar")
    for person, path in [(alder, "/desk/command"), (alder, "/desk/stop"), (cedar, "/private/value")]:
        stamp = person.open("/").page.select_one("[name=stamp]")["value"]
        fields = {"stamp": stamp, "verb": "mode", "argument": "advise", "player": "Alder", "column": "Role"}
        assert person.send(path, fields).status == 403
    assert "Who are you?" in Person(game).open("/desk").words()
