"""The mode, the roll of players, and orders that come from the console."""

import stat
from datetime import timedelta
from threading import Event

import pytest

from bot.engine.audience import EMPEROR, only
from bot.errors import Declined
from bot.game.players import is_playing
from bot.ledger.ledger import Ledger
from bot.reports.status import status_of
from bot.rulings.actors import Actor, Command
from bot.service import orders, questions
from bot.service.console.rulings import latest_rulings
from bot.service.previews import preview_command
from bot.service.private_orders import give_private, messages_of, orders_of
from bot.service.schedule import Poller

ANN, BOB = Actor("Ann", True, "Ann"), Actor("Bob", True, "Bob")  # Bob's power is out of date


def last_ref(game):
    with game.view() as view:
        return view.ledger.recent_entries(1)[0].ref


def test_a_mode_holds_from_its_comment_until_the_config_is_edited(game):
    written = game.path.read_text()
    assert "Only the Emperor" in game.say("Bob", "RefBot: mode advise")
    assert "The mode is referee" in game.say("Fern", "RefBot: mode silent")
    for by, text in [("Bob", "I rest"), ("Fern", "RefBot: mode advise."), ("Cy", "I polish")]:
        game.wait(minutes=1)
        game.blog.add_comment(game.post, by, text)
    game.run()
    assert "| Bob || 0 || 0 || 6" in game.wiki.text("Gamestate")
    assert "| Cy || 25 || 0 " in game.wiki.text("Gamestate")
    assert (game.game.mode, game.path.read_text()) == ("advise", written)
    for mode in ("advise", "referee"):
        game.configure(game={"mode": mode})
        game.run()
    assert game.game.mode == "referee"


def test_talk_that_is_like_a_command_is_still_talk(game):
    assert "Accepted" in game.say("Bob", "RefBot, more luck to you.<br>I rest.")


def test_a_player_goes_idle_and_returns_with_the_same_row(game):
    tracker = game.wiki.text("Gamestate")
    for _ in range(2):
        assert "Cy is idle" in game.say("Ann", "RefBot: idle cy, please.")
        assert "Cy" not in game.wiki.text("Gamestate")
        with pytest.raises(Declined, match="idle"):
            give_private(game.path, "Cy", "I offer 1", "a")
        assert "no longer idle" in game.say("Ann", "RefBot: unidle cy")
        assert game.wiki.text("Gamestate") == tracker


def test_idling_twice_in_one_comment_is_three_rulings(game):
    game.say("Ann", "RefBot: idle Cy<br>RefBot: unidle Cy<br>RefBot: idle Cy")
    assert "Cy" not in game.wiki.text("Gamestate")


def test_in_advise_mode_an_idle_player_loses_their_rights_before_their_row(game):
    game.say("Fern", "RefBot: mode advise")
    assert "Please change the tracker" in game.say("Fern", "RefBot: idle Cy")
    with game.view() as view:
        assert (is_playing(view, "Cy"), is_playing(view, "Bob")) == (False, True)


def test_only_an_account_of_the_blog_is_enrolled(game):
    assert "no account" in game.say("Fern", "RefBot: enrol Dee")
    assert "no row for" in game.say("Fern", "RefBot: unidle Dee")
    assert "Did you mean" in game.say("Fern", "RefBot: idle Bobb")
    assert "already" in game.say("Fern", "RefBot: enrol Bob")
    game.say("Dee", "May I play?")
    assert "Dee has joined" in game.say("Fern", "RefBot: enrol dee")
    assert "Accepted" in game.say("Dee", "I rest")


def test_a_command_is_previewed_then_given_and_says_who_gave_it(game):
    game.say("Bob", "I rest")
    ref, rested = last_ref(game), game.wiki.text("Gamestate")
    assert "Energy 6 → 5" in " ".join(preview_command(game.path, Command(ANN, "undo", ref)))
    assert game.wiki.text("Gamestate") == rested
    for give in (preview_command, orders.give_command):
        with pytest.raises(Declined, match="Only the Emperor"):
            give(game.path, Command(BOB, "undo", ref))
    assert "is undone" in orders.give_command(game.path, Command(ANN, "undo", ref.lower()))[0]
    assert 'Ann gave the command "undo"' in "".join(questions.explanation(game.path, ref, with_secrets=False))
    with game.view() as view:
        assert [(each.by, each.verb) for each in orders.given_commands(view)] == [("Ann", "undo")]


def test_a_preview_shows_nothing_that_read_a_secret(game):
    give_private(game.path, "Cy", "I offer 17", "a")
    game.configure(game={"hiatus": ["03-04"]})
    game.say("Cy", "I cash in")
    shown = " ".join(preview_command(game.path, Command(ANN, "approve", last_ref(game))))
    assert "depends on a secret" in shown
    assert "→" not in shown


def test_stop_and_resume(game):
    with pytest.raises(Declined, match="Only the Emperor"):
        orders.stop(game.path, BOB)
    orders.stop(game.path, ANN, "{{Wait}}")
    assert "{{" not in game.wiki.text("User:RefBot/Stop")
    assert not game.say("Bob", "I rest")
    orders.resume(game.path, ANN)
    assert "Energy 5 → 6" in game.say("Cy", "Hello")


def test_an_order_counts_once_despite_a_double_click_and_a_failed_poll(game, monkeypatch):
    for _ in range(2):
        give_private(game.path, "cy", "I tip Bob", "the same form")
    with game.view() as view:
        assert [(each.words, each.answers) for each in orders_of(view, "Cy")] == [("I tip Bob", [])]
    with monkeypatch.context() as patch, pytest.raises(ZeroDivisionError):
        patch.setattr(Ledger, "commit", lambda self: 1 / 0)
        game.run()
    game.run()
    game.run()
    assert "| Bob || 1 ||" in game.wiki.text("Gamestate")
    with game.view() as view:
        assert "Bob: Gold 0 → 1" in orders_of(view, "Cy")[0].answers[0]
        assert (orders_of(view, "Bob"), messages_of(view, only("Bob"))) == ([], [])
    assert stat.S_IMODE(game.path.with_name("nomicbot.sqlite.orders").stat().st_mode) == 0o600


@pytest.mark.parametrize(
    ("player", "words", "cause"), [("Cy", " ", "blank"), ("Cy", "x" * 1001, "1,000"), ("Zed", "I offer 1", "no row")]
)
def test_a_bad_order_is_refused(game, player, words, cause):
    with pytest.raises(Declined, match=cause):
        give_private(game.path, player, words, "a")


def test_orders_are_rationed_and_taken_in_their_order(game):
    for number in range(30):
        give_private(game.path, "Cy", f"I offer {number % 20}", str(number))
    with pytest.raises(Declined, match="in an hour"):
        give_private(game.path, "Cy", "I offer 1", "more")
    game.run()
    assert questions.secrets(game.path, "Cy", None) == ["Cy: Offer 9"]


@pytest.mark.parametrize(("is_awaited", "polls"), [(False, 1), (True, 3)])
def test_no_quiet_turn_goes_by_while_someone_waits_for_an_answer(is_awaited, polls):
    made = []
    poller = Poller(lambda: made.append("poll"), timedelta(seconds=12), Event(), quiet_turns=5)
    poller.is_awaited = lambda: is_awaited
    for _ in range(3):
        poller()
    assert len(made) == polls


def test_advice_lapses_when_the_bot_as_referee_writes_its_cells(game):
    game.say("Fern", "RefBot: mode advise")
    overtaken, other = (game.say(player, "I rest")[-7:-1] for player in ("Bob", "Cy"))
    game.say("Fern", "RefBot: mode referee")
    assert f"dismiss {other}" in game.say("Fern", f"RefBot: approve {other}")
    assert f"The advice for {overtaken}" in game.say("Bob", "I rest again")
    with game.view() as view:
        assert [ruling.ref for ruling in status_of(view).advised] == [other]


def test_the_reply_to_idling_names_the_ruling_that_can_be_undone(game):
    said = game.say("Fern", "RefBot: idle Bob")
    assert f"the ruling {last_ref(game)}." in said
    game.say("Fern", f"RefBot: undo {last_ref(game)}")
    assert "Bob" in game.wiki.text("Gamestate")


def test_the_want_of_a_standing_post_is_listed_until_there_is_one(game):
    game.configure(game={"standing": []})
    daily = "\n{|\n! When !! Effects\n|-\n| every day || every player gains 1 Gold\n|}"
    game.wiki.edit("House Rules", game.wiki.text("House Rules") + daily, "Fern")
    game.wait(days=1)
    game.run()
    assert "no standing post" in questions.status(game.path, as_json=False)
    game.say("Fern", "RefBot: standing")
    assert "no standing post" not in questions.status(game.path, as_json=False)


def test_the_desk_does_not_offer_to_uphold_a_private_order(game):
    give_private(game.path, "Bob", "I offer 999", "a")
    game.say("Bob", "I tip Cy")
    with game.view() as view:
        shown = latest_rulings(view, EMPEROR, 2)
    assert {each.ruling.verdict for each in shown} == {"rejected"}
    assert [each.offers for each in shown if each.is_private] == [[]]
