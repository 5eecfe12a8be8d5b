"""What people and hosts do to a real WordPress on ordinary days, and what becomes of the game."""

import math
from dataclasses import replace
from datetime import timedelta
from email.utils import formatdate

import pytest

from bot.errors import UsageError
from bot.ledger.ledger import Ledger
from bot.setup.addresses import FoundBlog, find_blog
from bot.setup.check_blog import check_commenting, check_reading
from bot.setup.check_names import check_officers
from bot.setup.checklist import Checklist
from bot.sites.blog_kind import BlogSettings
from bot.sites.protocols import LoginFailed
from bot.sites.wordpress.adapter import WordPress
from bot.sites.wordpress.kind import Kind
from tests.faults.proxy import FaultyProxy, Reply, Trap
from tests.play import PICK
from tests.servers.wordpress import HIDE_API, HIDE_USERS_FROM_ALL, HIDE_USERS_FROM_GUESTS
from tests.wordpress_play import WordPressPlay

TRAVEL, BID = "I travel to Forest", "I spend 25 Time fighting"


@pytest.fixture
def new_game(wordpress):
    with WordPressPlay(wordpress) as game:
        yield game


@pytest.fixture
def game(new_game):
    new_game.poll()
    return new_game


@pytest.fixture
def fight(game):
    post = game.post("Alder", "Out!", PICK)
    game.poll()
    return post


def assert_the_bid_wins(game):
    game.poll(hours=25)
    assert game.verdicts() == [("Alder", "accepted"), ("Birch", "accepted")]
    assert (game.cell("Birch", "Location"), game.cell("Alder", "Location")) == ("Cabin", "Forest")


def stamp(game, **span):
    return f"{game.clock.now + timedelta(**span):%Y-%m-%dT%H:%M:%S}"


def test_a_fight_that_is_a_draft_for_a_while_is_read_again(game, fight):
    game.site.act("Alder", f"posts/{fight}", status="draft")
    for minutes in (1, 16, 120):
        game.poll(minutes=minutes)
    assert 'no longer shows "Out!"' in game.warnings()
    game.site.act("Alder", f"posts/{fight}", status="publish")
    game.say("Birch", BID, fight)
    game.poll()
    assert_the_bid_wins(game)


def test_a_move_made_during_downtime_on_a_post_that_is_briefly_a_draft_counts(game):
    game.wait(hours=3)
    game.say("Alder", TRAVEL)
    for status in ("draft", "publish"):
        game.site.act("Cedar", f"posts/{game.actions}", status=status)
        game.poll()
    assert game.verdicts() == [("Alder", "accepted")]


def test_a_fight_that_is_hidden_at_its_deadline_is_held_and_stops_nothing_else(game, fight):
    game.site.act("Alder", f"posts/{fight}", status="private")
    game.say("Cedar", TRAVEL)
    for minutes in (1, 16, 24 * 60):
        game.poll(minutes=minutes)
    assert [entry.kind for entry in game.ledger.entries("held")] == ["deadline"]
    assert (game.cell("Birch", "Location"), game.cell("Cedar", "Location")) == ("Cabin", "Forest")


@pytest.mark.parametrize("cached", ["comments", "rest_route"], ids=["comments", "everything"])
def test_a_cache_with_an_honest_age_does_not_make_a_bid_late(game, fight, cached):
    copies = {}

    def from_cache(request):
        if request.path not in copies or game.clock.now - copies[request.path][0] >= timedelta(seconds=300):
            copies[request.path] = game.clock.now, game.proxy.forward(request)
        time, reply = copies[request.path]
        kept = [header for header in reply.headers if header[0] != "Date"]
        age = str(int((game.clock.now - time).total_seconds()))
        return replace(
            reply, headers=(*kept, ("Date", formatdate(game.clock.now.timestamp(), usegmt=True)), ("Age", age))
        )

    game.poll(hours=23, minutes=40)
    game.proxy.traps.append(Trap(lambda ask: ask.method == "GET" and cached in ask.path, from_cache, times=math.inf))
    game.poll(minutes=16)
    game.wait(minutes=1)
    game.say("Birch", BID, fight)
    for _ in range(3):
        game.poll(seconds=130)
    assert_the_bid_wins(game)


def test_a_comment_whose_time_is_moved_is_not_played_again(game):
    comment = game.say("Alder", TRAVEL)
    game.poll()
    emperors = game.say("Fern", "Well walked.")
    game.poll()
    ref = game.ledger.recent_entries()[0].ref
    game.site.act("Cedar", f"comments/{comment}", date_gmt=stamp(game, seconds=1))
    game.site.act("Cedar", f"comments/{emperors}", date_gmt=stamp(game, seconds=2), content=f"RefBot: undo {ref}")
    game.poll(minutes=16)
    assert (game.verdicts(), game.cell("Alder", "Location")) == ([("Alder", "accepted")], "Forest")
    assert len(game.notices()) == 1


def test_a_bid_cannot_be_put_off_by_dating_it_after_the_deadline(game, fight):
    game.site.act("Alder", f"comments/{game.say('Birch', BID, fight)}", date_gmt=stamp(game, days=3))
    game.poll()
    assert_the_bid_wins(game)


def test_comments_that_were_stored_by_their_times_keep_their_references(game, monkeypatch):
    read = WordPress._comment
    with monkeypatch.context() as released:
        released.setattr(WordPress, "_comment", lambda *given: replace(read(*given), id=None))
        comment = game.say("Alder", TRAVEL)
        game.poll()
    (before,) = game.ledger.recent_entries()
    assert before.key == f"{game.actions}|4|20240304100210|1#0"
    game.site.act("Cedar", f"comments/{comment}", date_gmt=stamp(game, seconds=1))
    game.say("Birch", TRAVEL)
    game.poll()
    game.poll(minutes=16)
    assert game.verdicts() == [("Alder", "accepted"), ("Birch", "accepted")]
    assert game.ledger.comments(game.actions)[0].key == before.item.key


def test_a_backup_of_format_1_does_not_rule_again_on_what_was_answered_after_it(game, monkeypatch):
    backup, read = Ledger(), WordPress._comment
    game.ledger._database.backup(backup._database)
    with monkeypatch.context() as released:
        released.setattr(WordPress, "_comment", lambda *given: replace(read(*given), id=None))
        game.say("Alder", TRAVEL)
        game.poll()
    game.say("Birch", TRAVEL)
    game.poll()
    refs, notices = [entry.ref for entry in game.ledger.recent_entries()], game.notices()
    game.ledger = backup
    game.poll()
    assert ([entry.ref for entry in game.ledger.recent_entries()], game.notices()) == (refs, notices)


@pytest.mark.parametrize("is_from_before_the_game", [False, True])
def test_a_command_is_heard_on_a_thread_that_is_not_watched(new_game, is_from_before_the_game):
    game = new_game
    old = game.post("Cedar", "Old", "Hello.")
    game.poll(days=30 * is_from_before_the_game, minutes=1)
    game.poll(days=9)
    game.say("Alder", TRAVEL, old)
    game.say("Fern", "RefBot: standing", old)
    game.say("Birch", TRAVEL, old)
    for _ in range(2):
        game.poll(minutes=8)
    game.say("Cedar", TRAVEL, old)
    game.poll()
    assert game.verdicts() == [("Birch", "accepted"), ("Cedar", "accepted")]


def test_of_two_comments_in_one_second_the_first_may_be_approved_later(game):
    first = game.say("Cedar", "I travel to Village Square", date_gmt=stamp(game, seconds=5))
    game.site.add_comment(game.actions, "Cedar", TRAVEL)
    game.site.act("Fern", f"comments/{first}", status="hold")
    game.poll()
    game.site.act("Fern", f"comments/{first}", status="approved")
    game.poll()
    assert [entry.title for entry in game.ledger.recent_entries()[::-1]] == [TRAVEL, "I travel to Village Square"]


@pytest.mark.parametrize("prefix", ["Proposal", "Declaration of Victory", "Ascension Address"])
def test_a_fight_is_still_a_fight_under_another_title(game, fight, prefix):
    game.site.act("Alder", f"posts/{fight}", title=f"{prefix}: Out!")
    game.say("Birch", BID, fight)
    game.poll()
    assert "goes by its old title" in game.warnings()
    game.site.act("Alder", f"posts/{fight}", title="Out!")
    assert_the_bid_wins(game)


def test_a_post_keeps_its_time_and_may_gain_a_forgotten_prefix(game):
    post = game.post("Alder", "Warmer", "Add a stove.")
    written = game.clock.now
    game.poll()
    game.wait(seconds=5)
    game.site.act("Alder", f"posts/{post}", title="Proposal: Warmer", date_gmt=stamp(game, days=-2))
    game.poll()
    seen = game.ledger.thread(post).post
    assert (seen.status, seen.time) == ("open", written)


def undo_as(game, by):
    game.say(by, f"RefBot: undo {game.ledger.recent_entries()[-1].ref}, says account {by}")
    game.poll()
    return game.cell("Alder", "Location") != "Forest"


@pytest.fixture(scope="module")
def joker(wordpress):
    wordpress.add_user("Joker", "author")
    return "Joker"


def test_a_namesake_of_an_emperor_who_has_not_written_has_no_power(game, joker):
    game.site.act(joker, "users/me", name="Fern")
    game.say("Alder", TRAVEL)
    game.poll()
    assert [undo_as(game, joker), undo_as(game, "Fern")] == [False, True]


def test_the_bot_asks_which_of_two_accounts_is_the_emperors(new_game, joker):
    game = new_game
    game.site.act(joker, "users/me", name="fern")
    game.poll()
    assert "all go by the name Fern" in game.warnings()
    game.say("Alder", TRAVEL)
    game.poll()
    assert [undo_as(game, joker), undo_as(game, "Fern")] == [False, False]
    assert "warn The Emperor Fern shares a name" in doctor(game)
    game.names["#3"] = "Fern"
    assert "ok The Emperor Fern is account #3" in doctor(game)
    game.say("Fern", f"RefBot: undo {game.ledger.recent_entries()[-1].ref}")
    game.poll()
    assert game.cell("Alder", "Location") != "Forest"


def test_the_doctor_sees_that_an_alias_of_the_emperor_is_another_accounts_name(new_game):
    new_game.names["Admin"] = "Fern"
    assert "warn The Emperor Fern shares a name" in doctor(new_game)


@pytest.mark.parametrize(("status", "hours"), [("pending", 5), ("private", 10 * 24)])
def test_a_post_that_is_published_late_counts_from_when_it_is_seen(game, status, hours):
    post = game.post("Alder", "Out!", PICK, status=status)
    game.poll(hours=hours)
    game.wait(minutes=1)
    game.site.act("Fern", f"posts/{post}", status="publish")
    game.poll()
    assert game.ledger.recent_entries()[0].time == game.clock.now
    game.say("Birch", BID, post)
    assert_the_bid_wins(game)


def test_editing_a_post_from_before_the_game_plays_nothing(new_game):
    game = new_game
    posts = [game.post("Alder", "Long ago", TRAVEL)]
    game.wait(days=30)
    posts.append(game.post("Birch", "Lately", TRAVEL))
    game.poll(hours=1)
    for post in posts:
        game.site.act("Fern", f"posts/{post}", title="Tidied")
    game.poll()
    assert game.verdicts() == []


def test_a_firewall_that_refuses_one_notice_stops_no_other(game):
    game.proxy.traps.append(Trap(lambda ask: b"Alder" in ask.body, lambda ask: Reply(403, b"<h1>Forbidden</h1>"), 0, 9))
    game.say("Alder", TRAVEL)
    game.say("Birch", TRAVEL)
    game.poll()
    assert ["Birch" in notice for notice in game.notices()] == [True]
    assert "never appeared" in game.warnings()


def test_a_firewall_round_the_list_of_users_stops_nothing(new_game):
    game = new_game
    game.proxy.traps.append(Trap(lambda ask: "%2Fusers&" in ask.path, lambda ask: Reply(403), times=math.inf))
    game.poll()
    game.say("Alder", TRAVEL)
    game.poll()
    assert game.proxy.traps[0].hits
    assert undo_as(game, "Fern")


@pytest.mark.parametrize("plugin", [HIDE_API, HIDE_USERS_FROM_GUESTS], ids=["API", "users"])
def test_the_bot_logs_in_to_read_what_is_hidden_from_guests(new_game, plugin):
    game = new_game
    with game.site.plugin(plugin):
        game.poll()
        game.post("Birch", "A walk", TRAVEL)
        game.post("Alder", "A secret walk", TRAVEL, status="private")
        for _ in range(2):
            game.poll()
        game.proxy.asked.clear()
        game.poll()
    assert game.verdicts() == [("Birch", "accepted")]
    assert len(game.proxy.asked) == 2


def test_a_bot_that_reads_logged_in_takes_a_draft_for_missing(game, fight):
    with game.site.plugin(HIDE_API):
        game.site.act("Alder", f"posts/{fight}", status="draft")
        for _ in range(2):
            game.poll(minutes=16)
    assert game.ledger.thread(fight).gone


def doctor(game):
    said, blog = [], Kind(BlogSettings(game.site.url, "RefBot", game.site.password))
    out, config = Checklist(said.append), game.services.config
    seen = check_reading(out, config, blog)
    check_commenting(out, config, blog, seen)
    check_officers(out, config, seen, None)
    return "\n".join(" ".join(line.split()) for line in said)


def test_the_doctor_tells_what_is_hidden(new_game):
    game = new_game
    assert "FAIL" not in doctor(game)
    with game.site.plugin(HIDE_API):
        assert "ok The blog hides its API from guests" in doctor(game)
        assert find_blog(game.site.url) == FoundBlog("wordpress", game.site.url)
        with pytest.raises(LoginFailed, match="must log in to read"):
            game.site.adapter(password=None).survey(game.clock.now, {})
    with game.site.plugin(HIDE_USERS_FROM_ALL):
        assert "warn The blog does not tell the bot who wrote a post" in doctor(game)


def test_the_doctor_tells_that_old_posts_close_and_leaves_no_comment(new_game):
    game = new_game
    with game.site.plugin("add_filter('pre_option_close_comments_for_old_posts', fn() => 1);"):
        said = doctor(game)
    assert "FAIL The bot cannot comment on the standing post" in said
    assert "warn The blog closes old posts" in said
    assert "closes old posts" not in doctor(game)
    assert game.site.act("Fern", "comments&status=all", "GET") == []


def test_wordpress_com_is_named_as_unsupported(wordpress, monkeypatch):
    link = ("Link", '<https://public-api.wordpress.com/wp-json/?rest_route=/sites/7>; rel="https://api.w.org/"')
    with FaultyProxy(wordpress.port) as own_domain:
        own_domain.traps.append(Trap(lambda ask: True, lambda ask: Reply(200, b"<p>Hello</p>", (link,))))
        with pytest.raises(UsageError, match=r"WordPress\.com are not supported"):
            find_blog(own_domain.url)
    monkeypatch.setattr("requests.Session.send", lambda *_, **__: pytest.fail("No request is needed."))
    for attempt in (find_blog, lambda url: WordPress(url, "", None)):
        with pytest.raises(UsageError, match=r"WordPress\.com are not supported"):
            attempt("https://example.wordpress.com/")
