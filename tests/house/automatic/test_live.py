"""A scheduled rule and an Event, run by the installed command on real sites."""

from datetime import UTC, datetime, timedelta

from parsers.tracker import Address, Tracker
from tests.house.automatic.test_manual import DIVERS, DYNASTY
from tests.live import LiveGame


def cells(text, row, *columns):
    return [Tracker(text).get(Address("Diver", row, column)) for column in columns]


def test_mediawiki_and_blognomics_pages_through_downtime(mediawiki, tmp_path):
    with LiveGame(mediawiki, tmp_path, DIVERS, ["house"]) as live:
        mediawiki.edit(live.house_rules, DYNASTY, "Admin")
        live.run()
        auction = live.post("Coral", "A Knife", "I auction my Knife.")
        live.say("Dab", "I bid 7.", auction)
        live.wait(hours=23)
        live.run()
        assert "Reminder: this Auction" in live.notices(auction)[-1]
        live.wait(days=2)
        live.run()
        assert cells(live.text, "Dab", "Coins", "Gear", "Wealth") == ["5", "Knife", "5"]
        assert ["Tide High → Low" in notice for notice in live.notices()] == [False, True, False]
        assert len(live.bot_edits()) == 5
        assert "is next due" in mediawiki.text("User:RefBot/Status")


def test_mediawiki_and_wordpress(mediawiki, wordpress, tmp_path):
    """WordPress keeps the real time, so the game is set in the last two hours."""
    now = datetime.now(UTC).replace(microsecond=0)

    def ago(minutes):
        return f"{now - timedelta(minutes=minutes):%Y-%m-%dT%H:%M:%S}"

    rules = DYNASTY.replace("for 24 hours", "for 1 hour").replace(
        "every day at 06:00", f"on {ago(30)[:16].replace('T', ' ')}"
    )
    standing = wordpress.add_post("Fern", "Diving", "Move here.", date_gmt=ago(130))
    auction = wordpress.add_post("Alder", "A Knife", "I auction my Knife.", date_gmt=ago(100))
    wordpress.add_comment(auction, "Birch", "I bid 7.", date_gmt=ago(90))
    blog = {"kind": "wordpress", "url": wordpress.url}
    with LiveGame(mediawiki, tmp_path, "", ["house"], blog=blog, game={"standing": [standing]}) as live:
        live.env["NOMICBOT_BLOG_PASSWORD"] = wordpress.password
        live.configure(game={"tracker": "Divers", "since": now - timedelta(minutes=110)})
        mediawiki.set_clock(now - timedelta(minutes=120))
        mediawiki.edit("Divers", DIVERS.replace("Coral", "Alder").replace("Dab", "Birch"), "Admin")
        mediawiki.edit(live.house_rules, rules, "Admin")
        mediawiki.set_clock(None)
        live.command("run", "--once")
        assert cells(mediawiki.text("Divers"), "Birch", "Coins", "Gear") == ["5", "Knife"]
        assert "Tide Low → High" in wordpress.adapter().thread(standing).comments[-1].html
