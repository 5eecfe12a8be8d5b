"""An idle poll makes at most three requests, with no login and no write, however long the game has gone on."""

from datetime import UTC, datetime

import pytest
import requests

from bot.service.poll import run_poll
from bot.service.startup import open_services
from tests.live import LiveGame
from tests.play import page

PACKS = ("fights", "votes", "house")


@pytest.fixture
def assert_idle(monkeypatch):
    """Polls as cron would, with new adapters each time, first letting any work be done if asked to."""

    def check(game, *, after_work, wait=None):
        game.share_passwords(monkeypatch)
        sent, send = [], requests.Session.send

        def counted(session, request, **options):
            sent.append(request)
            return send(session, request, **options)

        for number in range(-after_work, 4):
            wait() if wait else game.wait(minutes=1)
            sent.clear()
            with monkeypatch.context() as patch, open_services(game.folder / "config.toml") as services:
                patch.setattr(requests.Session, "send", counted)
                run_poll(services)
            if number >= 0:
                assert 2 <= len(sent) <= 3, [request.url for request in sent]
                assert {request.method for request in sent} == {"GET"}
                assert not any({"Authorization", "Cookie"} & set(request.headers) for request in sent)

    return check


@pytest.mark.parametrize("front_page", [100, 3], ids=["on the front page", "off the front page"])
def test_blognomic(mediawiki, tmp_path, assert_idle, front_page):
    with LiveGame(mediawiki, tmp_path, page("village.wiki"), PACKS) as game:
        game.server.front_page = front_page
        mediawiki.edit(game.house_rules, "{|\n! Phrase !! Effects\n|-\n| I nap || gain 1 Time\n|}", "Admin")
        assert_idle(game, after_work=True)
        for number in range(40):
            post = game.post("Cedar", f"Proposal: Number {number}", "More Heat.")
            for voter in ("Alder", "Birch", "Dunn"):
                game.say(voter, '<img alt="for">', post)
            game.blog.set_status(post, "enacted" if number < 36 else "open")
            game.wait(hours=12)
        game.edit("|| 45 ||", "|| 46 ||")
        assert_idle(game, after_work=True)

        fight = game.post("Alder", "Out!", "I pick a fight to move Birch to Forest.")
        game.say("Dunn", "I nap.")
        assert_idle(game, after_work=True)
        assert [len(game.notices()), len(game.notices(fight))] == [1, 1]


def test_wordpress(mediawiki, wordpress, tmp_path, assert_idle):
    def keep_time():
        mediawiki.set_clock(None)

    standing = wordpress.add_post("Fern", "Actions", "Move here.", date_gmt="2020-01-01T00:00:00")
    blog = {"kind": "wordpress", "url": wordpress.url}
    with LiveGame(mediawiki, tmp_path, "", PACKS, blog=blog, game={"standing": [standing]}) as game:
        keep_time()
        game.env["NOMICBOT_BLOG_PASSWORD"] = wordpress.password
        game.configure(game={"tracker": "On WordPress", "since": datetime.now(UTC).replace(microsecond=0)})
        mediawiki.edit("On WordPress", page("village.wiki"), "Admin")
        for number in range(105):  # more than one page of them
            wordpress.add_comment(standing, "Cedar", f"Chat {number}.")
        wordpress.add_comment(standing, "Alder", "I travel to Forest.")
        assert_idle(game, after_work=True, wait=keep_time)
        assert "Accepted" in wordpress.adapter().thread(standing).comments[-1].html
