"""The BlogNomic adapter against ExpressionEngine's habits, as the embedded server has them."""

from datetime import timedelta

import pytest

from bot.errors import UsageError
from bot.sites.embedded import blog_theme
from bot.sites.protocols import Moderated, Refused, SiteError, UnknownOutcome
from parsers.blog.messages import Author

TERMS = "<html><body><div id='main2'><h1>Terms</h1><p>Accept them to go on.</p></div></body></html>"


@pytest.fixture
def post(server, clock):
    slug = server.blog.add_post("Alder", "Talk", "<p>Well?</p>")
    clock.advance(timedelta(minutes=5))
    return slug


def shown(server, post):
    return [comment.html for comment in server.blog.thread(post).comments]


def sends(server):
    return server.requests.count(("POST", "/")) - server.logins


def test_an_idle_survey_is_one_request_and_brings_the_roster(server, connect, clock, post):
    server.blog.players = ["Alder", "O'Hara & Co"]
    survey = connect(margin=10, password=None).survey(clock.now, {post: 0})
    assert server.requests == [("GET", "/")]
    assert survey.roster == server.blog.roster()
    assert survey.horizon == clock.now - timedelta(seconds=10)


def test_an_empty_blog_is_empty(connect, clock):
    assert connect().survey(clock.now - timedelta(days=90), {}).posts == []


def test_archives_fill_in_behind_the_front_page_despite_a_sticky_post(server, connect, clock, post):
    server.sticky.add(post)
    server.front_page = 3
    clock.advance(timedelta(days=280))
    since, wanted = clock.now, []
    for days in (1, 60, 1, 1, 1):
        wanted.append(server.blog.add_post("Birch", "News", "<p>News.</p>"))
        clock.advance(timedelta(days=days))
    assert [each.id for each in connect().survey(since, {}).posts] == [post, *wanted]
    assert [path for _, path in server.requests] == ["/", "/2025/02/", "/2025/01/", "/2024/12/"]


def test_a_start_too_long_ago_is_refused_quickly(server, connect, clock, post):
    with pytest.raises(SiteError, match="later `since`"):
        connect().survey(clock.now - timedelta(days=5000), {})
    assert len(server.requests) == 1


def test_a_post_is_at_the_end_of_its_minute_but_not_after_its_first_comment(server, connect, clock):
    post = server.blog.add_post("Alder", "Talk", "<p>Well?</p>")
    clock.advance(timedelta(seconds=15))
    server.blog.add_comment(post, "Birch", "Quick!")
    assert connect().survey(clock.now, {}).posts[0].time == clock.now.replace(second=59)
    assert connect().thread(post).post.time == clock.now


@pytest.mark.parametrize("month_first", [False, True])
def test_times_stay_in_utc_after_logging_in(server, connect, clock, post, month_first):
    server.month_first = month_first
    blog = connect()
    blog.comment(post, "Hello")
    assert blog.thread(post).comments[0].time == clock.now


@pytest.mark.parametrize("page", [TERMS, "<html><script>challenge()</script></html>", ""])
def test_another_page_served_with_200_is_never_an_empty_blog(server, connect, clock, post, page):
    server.interstitial = page
    blog = connect()
    for attempt in (lambda: blog.survey(clock.now, {}), lambda: blog.thread(post), lambda: blog.comment(post, "Hi")):
        with pytest.raises(SiteError, match="terms") as caught:
            attempt()
        assert type(caught.value) is SiteError
    server.interstitial = None
    blog.comment(post, "Hi")
    assert shown(server, post) == ["<p>Hi</p>"]


@pytest.mark.parametrize(("paginate", "read"), [(False, 100), (True, 205)])
def test_a_long_thread_is_followed_over_pages_or_marked_as_cut(server, connect, post, paginate, read):
    server.comment_limit, server.paginate = 100, paginate
    for number in range(205):
        server.blog.add_comment(post, "Birch", str(number))
    thread = connect().thread(post)
    assert [comment.html for comment in thread.comments] == [str(number) for number in range(read)]
    assert (thread.complete, thread.activity) == (paginate, 205)


def test_the_bot_is_known_by_its_member_id(server, connect, post):
    server.blog.add_comment(post, Author(None, "RefBot"), "a guest")
    blog = connect(user="refbot")
    blog.comment(post, "mine")
    assert [comment.author.is_bot for comment in blog.thread(post).comments] == [False, True]
    server.blog.rename_member("RefBot", "Umpire")
    server.blog.add_comment(post, "RefBot", "a new member with the old name")
    for reader in (blog, connect(selectors={"bot_member": "1"})):
        assert [comment.author.is_bot for comment in reader.thread(post).comments] == [False, True, False]


def test_one_login_serves_until_it_expires(server, connect, post):
    blog = connect()
    blog.comment(post, "one")
    blog.comment(post, "two")
    assert server.logins == 1
    server.expire_logins()
    blog.comment(post, "three")
    assert (server.logins, sends(server), len(shown(server, post))) == (2, 3, 3)


def test_a_form_that_expires_in_hand_is_fetched_again(server, connect, post, monkeypatch):
    blog = connect()
    blog.log_in()
    real_form = blog_theme.comment_form

    def stale_form(slug, _token):
        monkeypatch.setattr(blog_theme, "comment_form", real_form)
        return real_form(slug, "stale")

    monkeypatch.setattr(blog_theme, "comment_form", stale_form)
    blog.comment(post, "Hello")
    assert (server.logins, shown(server, post)) == (2, ["<p>Hello</p>"])


def test_a_wrong_password_is_tried_once_and_never_shown(server, connect, post):
    blog = connect(password="not-the-password")
    for _ in range(3):
        with pytest.raises(SiteError, match="NOMICBOT_BLOG_PASSWORD") as caught:
            blog.comment(post, "Hello")
        assert "not-the-password" not in str(caught.value)
    assert server.logins == 1


def test_the_password_does_not_go_to_a_form_on_another_host(server, connect, clock):
    with type(server)(server.blog) as other:
        server.interstitial = blog_theme.login_form("x").replace('action="/"', f'action="{other.url}/"')
        with pytest.raises(SiteError, match="sends its forms to"):
            connect().log_in()
        assert other.requests == []


def test_a_short_timelock_is_waited_out_and_a_long_one_is_not(server, connect, clock, post):
    server.timelock = 30
    blog, began = connect(), clock.now
    blog.comment(post, "one")
    blog.comment(post, "two")
    server.timelock = 600
    with pytest.raises(SiteError, match="every 600 seconds") as caught:
        blog.comment(post, "three")
    assert type(caught.value) is SiteError
    assert (len(shown(server, post)), clock.now - began) == (2, timedelta(seconds=31))


def test_refusals_behind_200_are_raised(server, connect, post):
    blog = connect()
    blog.comment(post, "Hello")
    with pytest.raises(Refused, match="same text"):
        blog.comment(post, "Hello")
    server.moderated = True
    with pytest.raises(Moderated):
        blog.comment(post, "Hidden")
    server.closed.add(post)
    with pytest.raises(Refused, match="closed"):
        blog.comment(post, "Late")
    assert shown(server, post) == ["<p>Hello</p>"]


def test_a_dropped_comment_is_sent_only_once(server, connect, post):
    server.drop_comments = 1
    connect().comment(post, "Hello")
    assert (sends(server), shown(server, post)) == (1, [])


def test_a_strange_answer_to_a_comment_leaves_it_in_doubt(server, connect, post, monkeypatch):
    blog = connect()
    blog.log_in()
    monkeypatch.setattr(blog_theme, "message", lambda _text: TERMS)
    server.moderated = True
    with pytest.raises(UnknownOutcome, match="Accept them"):
        blog.comment(post, "Hello")
    assert sends(server) == 1


def test_a_selector_that_fits_nothing_is_named(connect, clock, post):
    with pytest.raises(SiteError, match="`footer`"):
        connect(selectors={"footer": "p.byline"}).survey(clock.now, {})


@pytest.mark.parametrize(
    "selectors",
    [
        {"titel": "h3"},
        {"title": "h3["},
        {"member_link": "("},
        {"member_link": "x"},
        {"post_path": "/"},
        {"date_order": "x"},
    ],
)
def test_a_bad_selector_is_a_usage_error_that_names_it(connect, selectors):
    with pytest.raises(UsageError, match=f"`{next(iter(selectors))}`"):
        connect(selectors=selectors)
