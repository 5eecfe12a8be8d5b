"""The installed command, on a real MediaWiki and a beacon on loopback."""

import re
from datetime import UTC, datetime

from tests.live import LiveGame, nomicbot
from tests.play import page
from tests.servers.beacon import BeaconServer


def test_beacon_dice_on_a_log_that_is_undone_moved_and_full(mediawiki, tmp_path):
    with (
        LiveGame(mediawiki, tmp_path, page("camp.wiki"), ["house"]) as game,
        BeaconServer(lambda: game.clock.now) as beacon,
    ):
        log = f"User:RefBot/Dice/{game.tracker}"
        mediawiki.edit(game.house_rules, page("camp-rules.wiki"), "Admin")
        game.configure(game={"dice": "beacon"}, beacon={"urls": [beacon.url], "chain": beacon.chain})
        game.run()
        game.say("Ann", "I dig")
        game.run()

        last = mediawiki.adapter().read(log)
        mediawiki.act("Alice", "edit", title=log, undo=last.id)
        mediawiki.act("Admin", "move", **{"from": log, "to": f"Rolls of {game.tracker}"})
        beacon.mood = "down"
        game.say("Bob", "I dig")
        game.run()
        assert mediawiki.text(f"Rolls of {game.tracker}") == last.text
        status = " ".join(game.command("status").stdout.split())
        assert "HTTP status 503" in status and "has restored it" in status
        assert "without the beacon" in game.command("dice", "skip-beacon").stdout

        beacon.mood = "honest"
        game.say("Cy", "I dig. " * 8)
        with mediawiki.settings("$wgMaxArticleSize = 2;"):
            game.configure(bot={"status_page": False})
            game.run()
        game.wait(days=1)
        game.run()
        report = game.command("dice", "verify").stdout
        assert "passes the check. Rolls checked: 10. Waiting for their day's key: 0." in report
        assert "by order of The operator" in report and "has since been restored" in report
        assert "(round " in mediawiki.text(f"{log}/Page 3")


def test_the_doctor_tries_each_address(mediawiki, tmp_path):
    with (
        LiveGame(mediawiki, tmp_path, page("village.wiki")) as game,
        BeaconServer(lambda: datetime.now(UTC)) as honest,
        BeaconServer(lambda: datetime.now(UTC)) as liar,
    ):
        liar.mood = "stale"
        game.configure(game={"dice": "beacon"}, beacon={"urls": [liar.url, honest.url], "chain": honest.chain})
        said = nomicbot("doctor", folder=tmp_path, env=game.env).stdout
        assert re.search(rf"ok +{honest.url} has the chain", said)
        assert re.search(rf"warn +The beacon at {liar.url} gave a false signature", said)
