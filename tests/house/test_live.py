"""`nomicbot rules`, and rules that change while the installed bot runs against a real MediaWiki."""

from tests.live import LiveGame, wait_until
from tests.play import page

TRACKER = page("village.wiki").replace("Alder", "Alice")
ROW = "{|\n! Phrase !! Limit !! Effects\n|-\n| I nap || daily || gain DICE6 Time\n|}"


def test_a_row_saved_a_moment_ago_is_tried_with_no_ledger_and_no_account(mediawiki, tmp_path):
    with LiveGame(mediawiki, tmp_path, TRACKER, ["house"], bot={"margin": "10s"}) as live:
        mediawiki.edit(live.house_rules, ROW.replace("|}", "|-\n| I run || || spend 2 Tme\n|}"), "Alice")
        del live.config["wiki"]["user"], live.config["blog"]["user"]
        live.configure()
        live.env = {}
        (tmp_path / "config.toml").rename(tmp_path / "game.toml")
        tried = live.command("rules", "try", "Birch", "I nap", "--config", "game.toml").stdout
        assert "dummies" in tried
        assert "Birch: Time 40 → 41." in tried
        assert "Did you mean Time?" in tried
        assert (
            "Did you mean Birch?"
            in live.command("rules", "--config", "game.toml", "try", "Brch", "I nap", status=2).stderr
        )
        shown = live.command("rules", "show", "nap", "--config", "game.toml").stdout
        assert "Add a roll of DICE6 to your Time." in shown
        assert "I run" not in shown
        assert [path.name for path in tmp_path.iterdir()] == ["game.toml"]
        assert live.text.strip() == TRACKER.strip()


def test_an_amendment_and_a_new_house_rule_take_effect_while_the_bot_runs(mediawiki, tmp_path):
    with LiveGame(mediawiki, tmp_path, TRACKER, ["fights", "house"]) as live:
        mediawiki.edit(live.ruleset, "== Location ==\nA Villager may travel along a Route.", "Admin")
        live.run()
        bot = live.start()

        def say(by, text, answer):
            live.say(by, text)
            live.wait(minutes=1)
            wait_until(lambda: answer in " ".join(live.notices()))

        try:
            live.wait(minutes=1)
            mediawiki.edit(live.house_rules, ROW.replace("DICE6", "3"), "Admin")
            say("Birch", "I nap", "Time 40 → 43")
            live.edit("may travel", "may only travel", "Admin", live.ruleset)
            live.edit("3 Time", "9 Time", "Alice", live.house_rules)
            say("Dunn", "I travel to Cabin", "Held")
            listing = live.command("rules").stdout
            for words in ("[held] I travel to", "may {+only+} travel", "[awaiting] I nap", "gain [-3-]{+9+} Time"):
                assert words in listing
            assert "is trusted" in live.command("rules", "accept", "Location").stdout
            assert "is accepted" in live.command("rules", "accept", "I", "nap").stdout
            say("There", "I nap", "Time 10 → 19")
            assert "Location Forest → Cabin" in " ".join(live.notices())
        finally:
            bot.terminate()
            bot.communicate(timeout=30)
