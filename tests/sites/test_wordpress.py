"""What only a real WordPress can do to the bot."""

from datetime import UTC, datetime, timedelta

import pytest
import requests

from bot.sites.protocols import Missing, Moderated, Refused, SiteError
from bot.sites.wordpress.adapter import FLOOD_WAIT

YESTERDAY = f"{datetime.now(UTC) - timedelta(days=1):%Y-%m-%dT%H:%M:%S}"
TOMORROW = datetime.now(UTC) + timedelta(days=1)


@pytest.fixture
def post(wordpress):
    return wordpress.add_post("Fern", "Talk", "Well?")


@pytest.fixture
def sent(monkeypatch):
    """Every request that this process makes."""
    log, send = [], requests.Session.send
    monkeypatch.setattr(requests.Session, "send", lambda self, ask, **how: log.append(ask) or send(self, ask, **how))
    return log


def test_an_idle_survey_is_two_requests_without_a_login_however_long_the_threads(wordpress, post, sent, monkeypatch):
    monkeypatch.setattr("bot.sites.wordpress.api.PAGE_SIZE", 2)
    hidden = wordpress.add_comment(post, "Fern", "early", status="hold")
    for number in range(5):
        wordpress.add_comment(post, "Birch", f"comment {number}")
    thread = wordpress.adapter().thread(post)
    assert len(thread.comments) == 5
    sent.clear()
    assert wordpress.adapter().survey(TOMORROW, {post: thread.activity}).activity == {post: thread.activity}
    assert ["Authorization" in request.headers for request in sent] == [False, False]

    wordpress.act("Fern", f"comments/{hidden}", status="approved")
    approved = wordpress.adapter().survey(TOMORROW, {post: thread.activity}).activity[post]
    assert thread.activity < approved == wordpress.adapter().thread(post).activity

    wordpress.act("Fern", f"comments/{hidden}", "DELETE")
    wordpress.add_comment(post, "Birch", "backdated", date_gmt=YESTERDAY)
    backdated = wordpress.adapter().survey(TOMORROW, {post: approved}).activity[post]
    assert approved < backdated == wordpress.adapter().thread(post).activity


def test_a_trashed_post_is_missing_and_the_others_are_still_watched(wordpress, post):
    gone = wordpress.add_post("Fern", "Gone", "Soon.")
    wordpress.act("Fern", f"posts/{gone}", "DELETE")
    blog = wordpress.adapter()
    assert blog.survey(TOMORROW, {gone: 0, post: 0}).activity == {post: 0}
    with pytest.raises(Missing):
        blog.thread(gone)
    with pytest.raises(Missing):
        blog.comment(gone, "Hello")


def test_a_name_proves_nothing(wordpress, post):
    form = {"comment_post_ID": post, "author": "RefBot", "email": "guest@example.invalid", "comment": "a guest"}
    requests.post(f"{wordpress.url}/wp-comments-post.php", data=form, allow_redirects=False, timeout=60)
    wordpress.act("Birch", "users/me", name="RefBot")
    wordpress.add_comment(post, "Birch", "a member")
    wordpress.act("Birch", "users/me", name="Birch")
    guest, member = (comment.author for comment in wordpress.adapter().thread(post).comments)
    assert (guest.name, guest.id, guest.is_bot) == ("RefBot", None, False)
    assert (member.name, bool(member.id), member.is_bot) == ("RefBot", True, False)


@pytest.mark.parametrize(
    ("typed", "title", "status"),
    [
        ("[Failed] Proposal: Colder", "Proposal: Colder", "failed"),
        ("Call for Judgment: Who? [VETOED]", "Call for Judgment: Who?", "vetoed"),
        ("Proposal: The failed harvest", "Proposal: The failed harvest", "open"),
        ("My plan [failed]", "My plan [failed]", None),
    ],
)
def test_a_status_may_be_marked_in_the_title(wordpress, typed, title, status):
    shown = wordpress.adapter().thread(wordpress.add_post("Cedar", typed, "Text.")).post
    assert (shown.title, shown.status) == (title, status)


def test_a_category_makes_a_proposal(wordpress):
    categories = [wordpress.act("Fern", "categories", name=name)["id"] for name in ("Proposals", "Illegal")]
    shown = wordpress.adapter().thread(wordpress.add_post("Fern", "Warmer", "Text.", categories=categories)).post
    assert (shown.title, shown.status) == ("Proposal: Warmer", "illegal")


def test_duplicates_and_closed_posts_are_refused(wordpress, post):
    blog = wordpress.adapter()
    blog.comment(post, "Hello")
    with pytest.raises(Refused, match="same text"):
        blog.comment(post, "Hello")
    wordpress.act("Fern", f"posts/{post}", comment_status="closed")
    with pytest.raises(Refused, match="closed"):
        blog.comment(post, "Late")
    assert len(wordpress.comments(post)) == 1


def test_moderation_is_reported_and_flood_control_is_waited_out_once(wordpress, post):
    pauses = []

    def age_cedars_comments(_pause=None):
        for comment in wordpress.act("Fern", "comments&status=all&per_page=100&search=Cedar@", "GET"):
            wordpress.act("Fern", f"comments/{comment['id']}", date_gmt=YESTERDAY)

    links = f"{wordpress.url}/a {wordpress.url}/b"
    age_cedars_comments()
    with wordpress.strict():
        with pytest.raises(Moderated, match="Editor"):
            wordpress.adapter("Cedar").comment(post, f"one {links}")
        with pytest.raises(SiteError, match="comment_flood"):
            wordpress.adapter("Cedar", sleep=pauses.append).comment(post, "too soon")
        with pytest.raises(Moderated):
            wordpress.adapter("Cedar", sleep=age_cedars_comments).comment(post, f"two {links}")
    assert pauses == [FLOOD_WAIT]
    assert len(wordpress.act("Fern", f"comments&status=hold&post={post}", "GET")) == 2


def test_a_wrong_password_is_tried_once_and_a_missing_one_still_reads(wordpress, post, sent):
    sent.clear()
    blog = wordpress.adapter(password="not-the-password")
    for _ in range(2):
        with pytest.raises(SiteError, match="NOMICBOT_BLOG_PASSWORD") as caught:
            blog.comment(post, "Hello")
        assert "not-the-password" not in str(caught.value)
    assert len(sent) == 1
    assert wordpress.adapter(password=None).thread(post).post.title == "Talk"
