"""Hand edits between moves, on a real MediaWiki."""

import json

from tests.live import LiveGame
from tests.play import page
from tests.rulings.camp import RULES


def test_edit_move_edit_move_within_a_quarter_of_an_hour(mediawiki, tmp_path):
    tracker = page("camp.wiki").replace("Ann", "Alice")
    with LiveGame(mediawiki, tmp_path, tracker, ["house"], upkeep={"explain_edits": True}) as live:
        mediawiki.edit(live.house_rules, RULES, "Admin")
        live.run()
        live.edit("Alice || 10 || 0 || 1 ||", "Alice || 7 || 0 || 6 ||", summary="my turn")
        live.say("Alice", "I feast")
        live.edit("Alice || 7 || 0 ||", "Alice || 16 || 1 ||", summary="digging")
        live.say("Alice", "I work")
        live.run()
        assert "Alice || 22 || 2 || 6 ||" in live.text
        assert ["Already done by hand" in notice for notice in live.notices()] == [True, False]

        (save,) = live.bot_edits()
        live.edit("Alice || 22 || 2 ||", "Alice || 16 || 1 ||", "Admin", summary="revert")
        live.edit("|| 6 || Forest", "|| 26 || Forest")
        live.say("Admin", f"RefBot: undo {save.summary[:6]}")
        live.run()
        assert "Alice || 16 || 1 || 26 ||" in live.text
        assert "already reverted by hand" in " ".join(live.notices())
        (flagged,) = json.loads(live.command("status", "--json").stdout)["flagged"]
        assert "must be Cave" in flagged["text"]
        assert "must be Cave" in mediawiki.text("User:RefBot/Status")
