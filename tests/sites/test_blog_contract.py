"""The embedded blog, the BlogNomic scraper and a real WordPress must behave alike."""

from datetime import UTC, datetime, timedelta

import pytest
from bs4 import BeautifulSoup

from bot.sites.embedded.memory import MemoryBlog
from bot.sites.plaintext import WORD_JOINER
from bot.sites.protocols import Missing

LONG_AGO = timedelta(days=3)


class Embedded:
    def __init__(self, store, blog):
        self.store, self.blog = store, blog
        self.add_comment, self.edit_comment = store.add_comment, store.edit_comment
        self.delete_comment, self.set_status = store.delete_comment, store.set_status

    def now(self):
        return self.store.clock.now

    def add_post(self, by, title, html):
        post = self.store.add_post(by, title, html)
        self.store.clock.advance(timedelta(seconds=10))
        return post

    def add_old_post(self):
        post = self.add_post("Fern", "Standing", "<p>Act here.</p>")
        self.store.clock.advance(LONG_AGO)
        return post


class Real:
    def __init__(self, server):
        self.server, self.blog, self.add_post = server, server.adapter(), server.add_post
        self.ids = []

    def now(self):
        return datetime.now(UTC).replace(microsecond=0)

    def add_old_post(self):
        return self.add_post("Fern", "Standing", "Act here.", date_gmt=f"{self.now() - LONG_AGO:%Y-%m-%dT%H:%M:%S}")

    def add_comment(self, post, by, html):
        self.ids.append(self.server.add_comment(post, by, html))

    def edit_comment(self, _post, index, html):
        self.server.act("Fern", f"comments/{self.ids[index]}", content=html)

    def delete_comment(self, _post, index):
        self.server.act("Fern", f"comments/{self.ids.pop(index)}", "DELETE")

    def set_status(self, post, status):
        tag = self.server.act("Fern", "tags", name=status.capitalize(), slug=f"status-{post}")
        self.server.act("Fern", f"posts/{post}", tags=[tag["id"]])


@pytest.fixture(params=["embedded", "blognomic", "wordpress"])
def site(request, clock):
    if request.param == "wordpress":
        return Real(request.getfixturevalue("wordpress"))
    if request.param == "blognomic":
        return Embedded(request.getfixturevalue("server").blog, request.getfixturevalue("connect")())
    store = MemoryBlog(clock)
    return Embedded(store, store)


def words(message) -> str:
    return " ".join(BeautifulSoup(message.html, "lxml").get_text().replace(WORD_JOINER, "").split())


def test_a_survey_finds_new_posts_as_their_threads_show_them(site):
    since = site.now()
    new = site.add_post("Alder", "[Fight] Salt & pepper", "<p>I pick a <b>fight</b>.</p>")
    survey = site.blog.survey(since, {})
    (post,) = [post for post in survey.posts if post.id == new]
    assert (post.title, post.author.name, post.status) == ("[Fight] Salt & pepper", "Alder", None)
    assert words(post) == "I pick a fight."
    assert post.author.id and post.url and not post.author.is_bot
    assert since <= post.time < site.now() + timedelta(minutes=1)
    assert since - timedelta(seconds=30) < survey.horizon <= site.now()
    thread = site.blog.thread(new)
    assert (thread.post, list(thread.comments), thread.complete) == (post, [], True)
    assert thread.activity == survey.activity[new]


def test_comments_come_oldest_first_and_never_before_their_post(site):
    post = site.add_post("Alder", "Talk", "<p>Well?</p>")
    for by, text in [("Birch", "one"), ("Alder", "two"), ("Birch", "three")]:
        site.add_comment(post, by, f"<p>{text}</p>")
    thread = site.blog.thread(post)
    one, two, three = thread.comments
    assert [words(comment) for comment in thread.comments] == ["one", "two", "three"]
    assert one.author == three.author != two.author == thread.post.author
    assert thread.post.time <= one.time <= three.time <= site.now()


def test_activity_on_a_watched_post_rises_with_each_comment(site):
    post = site.add_old_post()
    seen = site.blog.thread(post).activity
    for text in ("one", "two"):
        assert site.blog.survey(site.now(), {post: seen}).activity[post] == seen
        site.add_comment(post, "Birch", text)
        now_seen = site.blog.survey(site.now(), {post: seen}).activity[post]
        assert seen < now_seen == site.blog.thread(post).activity
        seen = now_seen


def test_edits_and_deletions_leave_other_facts_alone(site):
    post = site.add_post("Alder", "Talk", "<p>Well?</p>")
    site.add_comment(post, "Birch", "one")
    site.add_comment(post, "Cedar", "two")
    before = site.blog.thread(post).comments[1]
    site.edit_comment(post, 1, "changed")
    site.delete_comment(post, 0)
    thread = site.blog.thread(post)
    assert [(each.author, each.time, words(each)) for each in thread.comments] == [
        (before.author, before.time, "changed")
    ]
    assert thread.complete


def test_the_bots_text_arrives_as_text_and_is_known_as_its_own(site):
    post = site.add_post("Alder", "Talk", "<p>Well?</p>")
    site.add_comment(post, "Birch", "hello")
    text = (
        "Say [quote]this[/quote] or <b>that</b> to <Target> &amp; co: 10%41 {x} a -- b, 5 - 3, 3x4 :) :lol: 8-)\n"
        "C:\\dir expression (x)\n\nTime 50 → 5. [ref K7F2QD/2]"
    )
    site.blog.comment(post, text)
    theirs, mine = site.blog.thread(post).comments
    assert words(mine) == " ".join(text.split())
    assert "[ref K7F2QD/2]" in mine.html
    assert {tag.name for tag in BeautifulSoup(mine.html, "lxml").body.find_all()} == {"p", "br"}
    assert mine.author.is_bot and not theirs.author.is_bot


def test_a_huge_notice_keeps_its_start_and_its_reference(site):
    post = site.add_post("Alder", "Talk", "<p>Well?</p>")
    site.blog.comment(post, "Birch wins. 🙂 " + "{é & <ü>} " * 9000 + "[ref K7F2QD]")
    shown = words(site.blog.thread(post).comments[0])
    assert shown.startswith("Birch wins.") and shown.endswith("[ref K7F2QD]")


def test_a_proposal_is_open_until_resolved(site):
    post = site.add_post("Cedar", "Proposal: Warmer", "<p>Add a stove.</p>")
    assert site.blog.thread(post).post.status == "open"
    site.set_status(post, "enacted")
    resolved = site.blog.thread(post).post
    assert (resolved.status, resolved.category, words(resolved)) == ("enacted", "proposal", "Add a stove.")


@pytest.mark.parametrize("unknown", ["987654", "no such/post"])
def test_an_unknown_post_is_missing_and_spoils_nothing(site, unknown):
    post = site.add_post("Alder", "Talk", "<p>Well?</p>")
    with pytest.raises(Missing):
        site.blog.thread(unknown)
    with pytest.raises(Missing):
        site.blog.comment(unknown, "Hello")
    assert not site.blog.thread(post).comments
    assert post in site.blog.survey(site.now(), {unknown: 0, post: 0}).activity


def test_there_is_no_roster_unless_the_blog_lists_one(site):
    assert site.blog.roster() is None
