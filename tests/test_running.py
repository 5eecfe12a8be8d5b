"""`nomicbot run`, as installed, against a real MediaWiki and the blog over HTTP."""

import signal
import stat

import pytest

from bot.service.poll import run_poll
from bot.service.startup import open_services
from tests.live import LiveGame, wait_until
from tests.play import PICK, page
from tests.servers.throwaway import free_port

VILLAGE = page("village.wiki")
ALDER = "| Alder    || Cabin          || 50 || 98.6 || -"


@pytest.fixture
def game(mediawiki, tmp_path):
    with LiveGame(mediawiki, tmp_path, VILLAGE) as game:
        yield game


def test_a_fight_is_resolved_in_one_edit_and_a_second_run_changes_nothing(game):
    game.run()
    fight = game.post("Alder", "[Fight] Out!", PICK)
    game.say("Birch", "I spend 45 Time fighting", fight)
    game.say("Birch", "I spend 21 Time fighting", fight)
    game.say("Alder", "I yield", fight)
    game.run()

    (edit,) = game.bot_edits()
    expected = VILLAGE.replace(ALDER, "| Alder    || Forest          || 5 || 96.6 || -").replace(
        "40 || 97.0", "19 || 94.9"
    )
    assert edit.text == expected.rstrip()
    notices = game.notices(fight)
    assert [notice.split(":")[0] for notice in notices] == ["Accepted", "Rejected", "Accepted", "Accepted"]
    assert notices[-1].endswith(f"[ref {edit.summary[:6]}]")
    assert stat.S_IMODE((game.folder / "nomicbot.sqlite").stat().st_mode) == 0o600

    logins = game.server.logins
    game.run()
    assert (game.bot_edits(), game.notices(fight), game.server.logins) == ([edit], notices, logins)


def test_a_hand_edit_between_the_read_and_the_save_survives(game, monkeypatch):
    game.run()
    game.say("Alder", "I travel to Forest")
    game.share_passwords(monkeypatch)
    with open_services(game.folder / "config.toml") as services:
        save, interruptions = services.wiki.save, ["Branches"]

        def save_after_a_human(title, *rest):
            if title == game.tracker and interruptions:
                game.edit(interruptions.pop(), "Cudgel")
            return save(title, *rest)

        monkeypatch.setattr(services.wiki, "save", save_after_a_human)
        run_poll(services)
    game.run()
    assert "Cudgel" in game.text
    assert "Forest          || 46" in game.text
    assert len(game.bot_edits()) == len(game.notices()) == 1


def test_a_dry_run_prints_the_diff_and_changes_nothing(game):
    game.configure(game={"since": game.clock.now}, wiki={"user": ""}, blog={"user": ""})
    game.env.clear()
    game.say("Alder", "I travel to Forest. I travel to Cabin.")
    printed = game.command("run", "--dry-run").stdout
    assert f"-{ALDER}" in printed
    assert "Time 46 → 42" in printed
    assert "dummies" in printed
    assert (game.bot_edits(), game.notices()) == ([], [])
    assert [path.name for path in game.folder.iterdir()] == ["config.toml"]


@pytest.mark.parametrize("site", ["WIKI", "BLOG"])
def test_a_wrong_password_gets_one_message_and_the_next_run_carries_on(game, site):
    game.run()
    game.say("Alder", "I travel to Forest")
    variable = f"NOMICBOT_{site}_PASSWORD"
    right, game.env[variable] = game.env[variable], "not-the-password"
    complaint = game.run(status=1).stderr
    assert complaint.count(variable) == 1
    assert "not-the-password" not in complaint
    game.env[variable] = right
    game.run()
    assert len(game.bot_edits()) == len(game.notices()) == 1


def test_a_missing_page_or_an_unreachable_site_gets_one_message(game):
    game.configure(game={"tracker": "No such page"})
    assert 'no page "No such page"' in game.run(status=1).stderr
    game.configure(game={"tracker": game.tracker}, blog={"url": f"http://127.0.0.1:{free_port()}"})
    assert len(game.run(status=1).stderr.splitlines()) == 1


def test_a_ledger_belongs_to_one_tracker_and_a_lost_one_is_refused(game):
    game.configure(game={"since": game.clock.now})
    game.say("Alder", "I travel to Forest")
    game.run()
    game.configure(game={"tracker": "Main Page"})
    assert "new ledger" in game.run(status=2).stderr
    game.configure(game={"tracker": game.tracker})
    (game.folder / "nomicbot.sqlite").unlink()
    for _ in range(2):
        assert "already edited" in game.run(status=2).stderr
    assert len(game.bot_edits()) == len(game.notices()) == 1


@pytest.mark.parametrize("stop", [signal.SIGTERM, signal.SIGINT])
def test_the_scheduled_bot_runs_alone_and_stops_cleanly(game, stop):
    game.run()
    with game.start() as bot:
        try:
            game.say("Alder", "I travel to Forest")
            wait_until(game.notices)
            assert "already running" in game.run(status=1).stderr
        finally:
            bot.send_signal(stop)
            log = bot.communicate(timeout=60)[1]
    assert bot.returncode == 0
    assert 'accepted: Alder, "I travel to Forest"' in log
    assert log.endswith("Stopped.\n")
