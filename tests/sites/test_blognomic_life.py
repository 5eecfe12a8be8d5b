"""What happens on an ExpressionEngine blog on ordinary days, and what becomes of the game."""

import os
import subprocess
import sys
from dataclasses import replace
from datetime import timedelta
from urllib.parse import urlsplit

import pytest

from bot.reports.status import status_of
from bot.setup.check_blog import check_reading
from bot.setup.checklist import Checklist
from bot.sites.blog_kind import BlogSettings
from bot.sites.blognomic.adapter import BlogNomic
from bot.sites.blognomic.kind import Kind
from bot.sites.embedded.blog_server import BlogServer
from bot.sites.protocols import Missing, Refused, TextRefused
from parsers.blog.messages import Author
from tests.faults.proxy import FaultyProxy, Reply, Trap
from tests.live import NOMICBOT, LiveGame
from tests.play import Play, page

TRAVEL = "I travel to Forest"
DATE = ("Date", "Mon, 04 Mar 2024 10:00:20 GMT")


class Scraped(Play):
    """The bot reads the blog over HTTP, with a new adapter each time as under cron."""

    server = None
    login = "RefBot"

    def poll(self):
        if self.server:
            self.services.blog = BlogNomic(self.server.url, self.login, self.server.password, margin=0)
        return super().poll()

    def warnings(self):
        return "\n".join(note.text for note in status_of(self.view).warnings)

    def bots_comments(self):
        return [each for each in self.blog.thread(self.standing_post).comments if each.author.is_bot]


@pytest.fixture
def game():
    game = Scraped()
    with BlogServer(game.blog) as game.server:
        yield game


def test_a_watched_post_that_is_closed_is_missing_and_may_come_back(game):
    fight = game.fight()
    game.do(wait="2m")
    game.server.withdrawn.add(game.places[fight][0])
    with pytest.raises(Missing):
        game.services.blog.thread(game.places[fight][0])
    step = game.do("Cedar", TRAVEL)
    game.do(wait="16m")
    assert game.verdict(step) == "accepted"
    assert "no longer shows" in game.warnings()
    game.server.withdrawn.clear()
    assert game.verdict(game.do("Birch", "I spend 25 Time fighting", on=fight)) == "accepted"


def test_the_doctor_fails_on_a_standing_post_that_is_closed(game):
    game.fight()
    game.server.withdrawn.add(game.standing_post)
    said = []
    check_reading(Checklist(said.append), game.services.config, Kind(BlogSettings(game.server.url)))
    assert any("FAIL" in line and f'no post "{game.standing_post}"' in line for line in said)


def test_a_hiatus_that_began_and_ended_during_downtime_is_kept(game):
    claim = game.do("Birch", "I win.", post="Declaration of Victory: Mine", down=True)
    during = game.do("Cedar", TRAVEL, wait="5m", down=True)
    game.do("Fern", on=claim, status="failed", wait="5m", down=True)
    after = game.do("Alder", TRAVEL)
    assert [game.verdict(during), game.verdict(after)] == ["rejected", "accepted"]


def test_a_sticky_teaser_hides_no_post_and_its_comments_are_counted(game):
    game.server.teasers = True
    game.server.sticky = {game.standing_post, game.blog.add_post("Fern", "Rules", "<blockquote><div>Long. " * 30)}
    steps = [game.do("Alder", TRAVEL, post="A walk"), game.do("Birch", TRAVEL)]
    assert [game.verdict(step) for step in steps] == ["accepted", "accepted"]
    game.do(wait="5m")
    game.server.requests.clear()
    game.do(wait="1m")
    assert game.server.requests == [("GET", "/")]


def test_the_bot_knows_its_notices_when_its_screen_name_is_not_its_login(game):
    game.login = game.server.login = "referee-login"
    game.do("Alder", TRAVEL)
    for _ in range(3):
        game.do(wait="16m")
    assert (len(game.notices()), game.server.requests.count(("POST", "/")) - game.server.logins) == (1, 1)
    assert [item.author.name for item in game.services.ledger.comments(game.standing_post)] == ["Alder"]


def test_a_notice_that_arrived_just_before_a_crash_is_known_without_the_bots_name(server, connect):
    server.login, post = "referee-login", server.blog.add_post("Alder", "Talk", "Well?")
    connect(user=server.login).comment(post, 'Accepted: "I rest". [ref K7F2QD]')
    restarted = connect(user=server.login)
    with pytest.raises(Refused, match="same text"):
        restarted.comment(post, 'Accepted: "I rest". [ref K7F2QD]')
    assert [comment.author.is_bot for comment in restarted.thread(post).comments] == [True]


def test_a_player_who_has_the_bots_name_is_a_player(game):
    game.configure(names={"#99": "Cedar"})
    for text in (TRAVEL, "I travel to Village Square. [ref K7F2QD]"):
        game.blog.add_comment(game.standing_post, Author("99", "RefBot"), text)
        game.do(wait="1m")
    assert (game.cell("Cedar", "Location"), len(game.bots_comments())) == ("Village Square", 2)
    assert len(game.notices()) == 2


def test_two_members_of_the_roster_with_the_emperors_name_have_no_power(game):
    game.configure(game={"admins": ["Elm"]})
    twins = [Author("98", "Elm"), Author("99", "Elm")]
    roster = game.blog.roster()
    game.blog.roster = lambda: [*roster, *twins]
    ref = game.ref(game.do("Alder", TRAVEL))
    game.blog.add_comment(game.standing_post, twins[0], f"RefBot: undo {ref}")
    game.do(wait="1m")
    assert game.cell("Alder", "Location") == "Forest"
    assert "#98, #99 all go by the name Elm" in game.warnings()


def test_of_two_comments_in_one_second_the_first_may_be_approved_later():
    game = Play()
    game.do("Cedar", "I travel to Village Square", down=True)
    game.do("Cedar", TRAVEL, wait="0s", down=True)
    whole = game.blog.thread
    game.blog.thread = lambda post: replace(whole(post), comments=whole(post).comments[1:])
    game.poll()
    del game.blog.thread
    game.do(wait="16m")
    titles = [entry.title for entry in game.services.ledger.recent_entries()[::-1]]
    assert titles == [TRAVEL, "I travel to Village Square"]


@pytest.mark.parametrize("reply", [Reply(403), Reply(406, b"<h1>Not Acceptable</h1>")], ids=["bare", "worded"])
def test_a_firewall_refuses_only_the_text(server, reply):
    post = server.blog.add_post("Alder", "Talk", "Well?")
    with FaultyProxy(urlsplit(server.url).port) as proxy:
        proxy.traps.append(Trap(lambda ask: b"select" in ask.body, lambda ask: replace(reply, headers=(DATE,))))
        blog = BlogNomic(proxy.url, "RefBot", server.password, contact="fern@example.invalid")
        with pytest.raises(TextRefused, match="firewall"):
            blog.comment(post, "select a row")
        blog.comment(post, "Hello")
    assert len(server.blog.thread(post).comments) == 1
    assert all(ask.headers["User-Agent"].endswith("; fern@example.invalid)") for ask in proxy.asked)


def test_the_status_names_a_thread_with_moves_when_it_is_let_go(game):
    game.do("Alder", TRAVEL, post="A walk")
    game.do("Birch", "Only talk.", post="A chat")
    game.do(wait="6d")
    assert game.warnings() == ""
    game.do(wait="2d")
    assert 'stopped watching "A walk"' in game.warnings()
    assert "A chat" not in game.warnings()
    game.do(wait="7d")
    assert game.warnings() == ""


def test_a_poll_by_a_clock_that_was_ahead_loses_no_later_post():
    game = Play()
    survey = game.blog.survey
    game.blog.survey = lambda *asked: replace(survey(*asked), horizon=game.clock.now + timedelta(days=1))
    game.do(wait="1m")
    del game.blog.survey
    assert game.verdict(game.do("Alder", TRAVEL, post="A walk")) == "accepted"


@pytest.mark.parametrize("front_page", [20, 1], ids=["on the front page", "off the front page"])
def test_an_idle_run_imports_no_html_parser(mediawiki, tmp_path, front_page):
    def parsers_imported():
        game.wait(minutes=1)
        game.server.expire_forms()  # so that the page's bytes differ, as they do for each new visitor
        command = [sys.executable, "-X", "importtime", NOMICBOT, "run", "--once"]
        run = subprocess.run(
            command, cwd=tmp_path, env=os.environ | game.env, capture_output=True, text=True, check=True
        )
        return {line.split("|")[-1].strip() for line in run.stderr.splitlines()} & {"bs4", "lxml", "soupsieve"}

    with LiveGame(mediawiki, tmp_path, page("village.wiki"), blog={"selectors": {"title": "div.post > h3"}}) as game:
        game.server.front_page = front_page
        game.post("Birch", "News", "None.")
        game.wait(minutes=5)
        game.run()
        game.run()
        assert parsers_imported() == set()
        game.say("Alder", TRAVEL)
        assert "bs4" in parsers_imported()
        assert len(game.notices()) == 1
