"""docs/limits.md is true, and play goes on at the edge of each kind of limit."""

import pkgutil
import re
from pathlib import Path

import pytest

from bot.config.files import MAX_FILE_TABLES
from bot.errors import UsageError
from bot.replay.case import read_cases
from bot.sites.blognomic.adapter import BlogNomic
from bot.sites.embedded.blog_server import BlogServer
from parsers.blog.speech import MAX_MARKUP, MAX_MESSAGE, MAX_NESTING
from tests.play import Play

TRAVEL = "I travel to Forest."
MANUAL = Path(__file__).parent.parent / "docs" / "limits.md"


def test_the_table_has_the_values_of_the_constants():
    rows = [line.split("|") for line in MANUAL.read_text().splitlines() if re.match(r"\|.*`.*` \|$", line)]
    stated = {constant.strip(" `"): int(value.replace(",", "")) for _, _, _, value, _, constant, _ in rows}
    assert len(stated) > 30
    assert stated == {constant: pkgutil.resolve_name(constant) for constant in stated}


@pytest.mark.parametrize(
    "padding",
    [f"<blockquote>{'la ' * MAX_MESSAGE}</blockquote>", f'<img src="data:image/png;base64,{"A" * 3 * MAX_MESSAGE}">'],
    ids=["quotation", "markup"],
)
def test_only_an_authors_own_words_make_a_message_too_long(padding):
    game = Play()
    assert game.verdict(game.do("Alder", f"{padding}<p>{TRAVEL}</p>")) == "accepted"


@pytest.mark.parametrize(
    ("padding", "limit"),
    [
        ("la. " * (MAX_MESSAGE // 3), f"{MAX_MESSAGE:,} characters"),
        (f"<q>{'la ' * MAX_MARKUP}</q>", f"{MAX_MARKUP:,} characters"),
        ("<b>" * (MAX_NESTING + 1), f"{MAX_NESTING} deep"),
    ],
    ids=["words", "markup", "nesting"],
)
def test_a_move_beyond_a_limit_is_rejected_and_not_overlooked(padding, limit):
    game = Play()
    move, chat = game.do("Alder", padding + TRAVEL), game.do("Birch", padding + "Hello.")
    assert [game.verdict(move), game.verdict(chat)] == ["rejected", "ignored"]
    assert limit in game.said(move)


@pytest.mark.parametrize("limits", [{"parsers.blog.soup.MAX_TAGS": 150}, {"parsers.blog.soup.MAX_THREAD": 20_000}])
def test_a_huge_thread_is_cut_short_and_no_comment_is_half_read(monkeypatch, limits):
    for name, value in (limits | {"bot.sites.http.MAX_REPLY_BYTES": 50_000}).items():
        monkeypatch.setattr(name, value)
    game, text = Play(), "la " * 1000 + "done"
    for _ in range(100):
        game.blog.add_comment(game.standing_post, "Alder", text)
    with BlogServer(game.blog) as server:
        thread = BlogNomic(server.url, "RefBot", None).thread(game.standing_post)
    assert (thread.complete, thread.activity) == (False, 100)
    assert {comment.html.count("done") for comment in thread.comments} == {1}


def test_a_long_wordpress_thread_is_cut_short_at_its_true_activity(monkeypatch, wordpress):
    monkeypatch.setattr("bot.sites.wordpress.adapter.MAX_THREAD", 1)
    monkeypatch.setattr("bot.sites.wordpress.api.PAGE_SIZE", 2)
    post, blog = wordpress.add_post("Fern", "Long", "Talk here."), wordpress.adapter()
    for number in range(5):
        wordpress.add_comment(post, "Alder", f"Comment {number}.")
    thread = blog.thread(post)
    assert (len(thread.comments), thread.complete) == (2, False)
    assert thread.activity == blog.survey(thread.horizon, {post: 0}).activity[post]


def test_a_history_that_waits_in_a_file_gives_the_same_game(monkeypatch):
    def played():
        game = Play()
        game.do("Dunn", "I travel to Cabin.", down=True)
        game.do("Dunn", set={"Dunn": {"Time": "1"}}, down=True)
        game.do("Cedar", set={"Cedar": {"Items": "Thé 🍵"}}, down=True)
        game.do("Cedar", TRAVEL)
        return [game.verdict(1), game.verdict(4)], game.said(), game.tracker.text

    in_memory = played()
    monkeypatch.setattr("bot.game.pages._MAX_IN_MEMORY", 0)
    assert played() == in_memory
    assert in_memory[0] == ["held", "accepted"]


def test_a_thread_that_grows_is_stored_as_if_read_afresh():
    def played(is_restarted):
        game = Play()
        for wait in ("1m", "1m", "0s", "0s", "20m"):
            game.do("Cedar", "I travel to Cellar.", wait=wait)
            if is_restarted:
                game.services.stored_threads.clear()
        game.blog.edit_comment(game.standing_post, 0, TRAVEL)
        game.do("Cedar", "Hello.")
        game.blog.delete_comment(game.standing_post, 2)
        game.do("Cedar", TRAVEL)
        return game.services.ledger.comments(game.standing_post), game.said()

    comments, said = played(is_restarted=False)
    assert (comments, said) == played(is_restarted=True)
    assert len(comments) == 6
    assert "has edited a message" in said


def test_a_case_file_with_too_many_steps_is_refused_unread():
    with pytest.raises(UsageError, match=f"more than {MAX_FILE_TABLES:,} steps"):
        read_cases(Path("huge.toml"), f"steps = [{'{},' * MAX_FILE_TABLES}]")
