from contextlib import suppress
from datetime import UTC, datetime
from pathlib import Path

import pytest
from bs4 import BeautifulSoup
from hypothesis import given
from hypothesis import strategies as st

from parsers.blog.layout import BlogLayout, Form, PageError
from parsers.blog.messages import Author
from parsers.blog.pages import BlogPage, decode
from parsers.blog.speech import read_speech

SAMPLES = Path(__file__).parents[1] / "samples"
FRONT, POST, LOGGED_IN = (
    (SAMPLES / f"blog-{name}.html").read_text(encoding="utf-8") for name in ("front", "post", "post-logged-in")
)
URL = "https://blog.invalid/archive/post_2"
BODY = "<p>I pick a fight to move Birch to Miller&#8217;s Pond.</p>"
ALDER, BIRCH = Author("3", "Alder"), Author("4", "Birch")


def at(*parts: int) -> datetime:
    return datetime(2024, *parts, tzinfo=UTC)


def read(html: str, single: bool = True, now: datetime | None = None, **changes: str) -> BlogPage:
    return BlogPage(html, URL, now or at(12, 31), BlogLayout.changed(changes), single)


def test_the_front_page():
    page = read(FRONT, single=False)
    fight, proposal, _ = (entry.post for entry in page.entries)
    assert (fight.id, fight.title, fight.author, fight.status) == ("post_2", "[Fight] Out!", ALDER, None)
    assert (fight.time, fight.html) == (at(3, 4, 10, 1, 59), BODY.replace("&#8217;", "’"))
    assert (proposal.category, proposal.status) == ("proposal", "open")
    assert [entry.comment_count for entry in page.entries] == [2, 0, 4]
    assert page.roster()[:2] == [Author("2", "Fern"), ALDER]
    assert page.login_form() == Form("https://blog.invalid/", {"ACT": "9", "XID": "beef"}, "password", "username")


def test_a_post_page():
    page = read(POST)
    assert page.entries == read(FRONT, single=False).entries[:1]
    assert [(comment.author, comment.time, comment.html) for comment in page.comments] == [
        (BIRCH, at(3, 4, 10, 5, 9), "<p>Never.<br/>\nI spend 25 Time fighting</p>"),
        (ALDER, at(3, 4, 10, 16), "<p>I yield</p>"),
    ]
    assert page.comment_form() is None


def test_the_comment_form_gives_only_its_hidden_fields():
    page = read(LOGGED_IN)
    assert page.comment_form().hidden == {"ACT": "4", "XID": "f00d", "entry_id": "2"}
    assert page.login_form() is None


def test_another_theme_needs_only_other_selectors():
    themed = POST.replace("post-footer", "byline").replace('"comment"', '"reply"').replace("/member/", "/user?id=")
    page = read(themed, footer=".byline", comment=".reply", member_link=r"id=(\d+)")
    assert (page.entries, page.comments) == (read(POST).entries, read(POST).comments)


UNBALANCED = ["<blockquote><p>quoted</p>", "<b><del>quoted", "<div><div><blockquote>quoted", "<table><tr><td>quoted"]


@pytest.mark.parametrize("mess", [*UNBALANCED, "quoted</blockquote></p>"])
def test_an_unclosed_tag_neither_swallows_later_comments_nor_leaks_into_them(mess):
    first, second = read(POST.replace("<p>Never.<br />\nI spend 25 Time fighting</p>", mess)).comments
    assert "quoted" in first.html and "yield" not in first.html
    assert second == read(POST).comments[1]


@pytest.mark.parametrize(
    "mess", [*UNBALANCED, "</div></div></div>quoted", pytest.param("<div>" * 400 + "quoted", id="deep")]
)
def test_unbalanced_tags_in_a_post_spoil_nothing_else(mess):
    messy, other, _ = read(FRONT.replace(BODY, mess), single=False).entries
    assert BeautifulSoup(messy.post.html, "lxml").get_text().strip() == "quoted"
    assert ("<blockquote>" in messy.post.html) == ("<blockquote>" in mess)
    assert other == read(FRONT, single=False).entries[1]
    assert read(POST.replace(BODY, mess)).comments == read(POST).comments


RUNAWAYS = [
    *(f"<{name}>" for name in ("textarea", "SCRIPT", "style", "title", "iframe", "xmp", "plaintext", "noscript")),
    *("<!--", "<![CDATA[", "<?php", '<a href="x>', "<a href='x>", "<a href", "</", "<select>", "<svg>", "<template>"),
    *("<div>" * 1_000, "<b>" * 499, "<table><td>" * 300, "<span>" * 600 + "</span>" * 600, "<!--<script>" * 600),
    "<script><!--<script></script>",
    *('<h3 class="post-title">Mine</h3>', '<p class="post-footer">Mine</p>', '<div class="comment">'),
]


@pytest.mark.parametrize("mess", RUNAWAYS, ids=lambda mess: mess[:20])
@pytest.mark.parametrize("theme", ["", "<script>a < b</script><!-- end --><style></style><textarea></textarea>"])
def test_markup_that_runs_away_costs_only_its_own_message(mess, theme):
    def spoilt(html, words):
        return html.replace(words, words + mess).replace("</body>", theme + "</body>")

    front, clean = read(spoilt(FRONT, BODY), single=False), read(FRONT, single=False)
    assert (front.entries[1], front.roster()) == (clean.entries[1], clean.roster())
    assert (front.entries[0].post.author, front.entries[0].comment_count) == (ALDER, 2)
    assert read(spoilt(POST, BODY)).comments == read(POST).comments
    page = read(spoilt(POST, "Time fighting</p>"))
    assert (page.entries, page.comments[1]) == (read(POST).entries, read(POST).comments[1])
    assert read(spoilt(LOGGED_IN, BODY)).comment_form() == read(LOGGED_IN).comment_form()


@pytest.mark.parametrize("mess", ["<div>", "<div><div>", "<div><div><div>", "</div>04-03-2024 11:11:11"])
def test_a_comment_that_swallows_the_rest_of_the_page_keeps_its_time_and_gives_up_the_form(mess):
    clock = LOGGED_IN.replace("</body>", "<p>It is now 05-03-2024 12:00:00</p></body>")
    page, clean = read(clock.replace('class="commentbody">', f'class="commentbody">{mess}')), read(LOGGED_IN)
    assert [comment.time for comment in page.comments] == [comment.time for comment in clean.comments] != []
    assert page.comment_form() == clean.comment_form()


@pytest.mark.parametrize("hider", ["<!--", "<textarea>", '<a href="'])
def test_hiding_the_real_footer_behind_a_typed_one_changes_no_author(hider):
    typed = '<p class="post-footer">by <a href="/member/4">Birch</a> at 04 Mar 2024 09:00:00</p>'
    post = read(POST.replace(BODY, f"{typed}{hider} I yield")).entries[0].post
    assert (post.author, post.time) == (ALDER, at(3, 4, 10, 1, 59))
    assert "yield" not in read_speech(post.html).text


def test_the_sites_markup_pasted_into_a_post_is_only_its_text():
    pasted = LOGGED_IN[LOGGED_IN.index("<h3") : LOGGED_IN.index("</body>")].replace("/member/", "/member/9")
    page, clean = read(POST.replace(BODY, pasted)), read(POST)
    assert page.entries[0].post.author == ALDER
    assert (page.comments, page.roster(), page.comment_form()) == (clean.comments, clean.roster(), None)


@pytest.mark.parametrize(
    "ending",
    [
        "</div><div><div><p>Passes 3-0. I yield.</p><p>Adminned at 05 Mar 2024 09:30:15 UTC</p></div></div>",
        "<div class='note'>Passes 3-0.<br><em>Adminned at 05 Mar  2024 09:30:15 UTC</em></div></div>",
        "<p>Adminned at <b>05 Mar 2024 09:30:15</b> UTC</p></div>",
    ],
)
def test_an_admins_note_is_no_part_of_the_post(ending):
    closed = FRONT.replace("proposal open", "proposal Enacted").replace("stove.</p></div>", f"stove.</p>{ending}")
    post = read(closed, single=False).entries[1].post
    assert (post.html, post.status, post.resolved) == ("<p>Add a stove.</p>", "enacted", at(3, 5, 9, 30, 15))


STAMP = "<p>Adminned at 03 Mar  2024 21:14:05 UTC</p>"
EARLIER = "<p>Adminned at 02 Mar 2024 09:00:00 UTC</p>"


@pytest.mark.parametrize(
    ("old", "new"),
    [
        ("", ""),
        (STAMP, EARLIER + "<p>Reopened.</p>" + STAMP),
        (STAMP, STAMP + EARLIER),
        (STAMP, EARLIER + "</div><div>" + STAMP),
        ("Adminned at", "Adminned at Adminned at"),
        ("<div><p>Open a window.</p></div>", "<p>Open a window.</p>"),
        ("Times out 1-3.", "Times out <b>1</b>-<b>3</b>.<br>" * 30),
    ],
)
def test_an_admins_note_before_the_post_gives_its_latest_time(old, new):
    post = read(FRONT.replace(old, new), single=False).entries[2].post
    assert (post.html, post.status, post.resolved) == ("<p>Open a window.</p>", "failed", at(3, 3, 21, 14, 5))


def test_a_stamp_that_the_author_typed_does_not_outrank_the_admins():
    post = read(FRONT.replace("window.</p>", f"window.</p>{EARLIER}"), single=False).entries[2].post
    assert post.resolved == at(3, 3, 21, 14, 5)


@pytest.mark.parametrize("cut", ["that", "that <blockquote><div><a href='/x", "that <!-- a"])
def test_a_sticky_teaser_with_no_footer_hides_no_post(cut):
    page = read(FRONT.replace("that&#8230;", cut), single=False)
    assert ([entry.post.id for entry in page.entries], page.teasers) == (
        ["post_2", "post_1", "post_0"],
        {"welcome": 12},
    )


@pytest.mark.parametrize("heading", ["Birch", '<a href="https://other.invalid/member/4">Birch</a>'])
def test_a_guest_has_no_id(heading):
    page = read(POST.replace('<h3><a href="/member/4">Birch</a>', f"<h3>{heading}"))
    assert page.comments[0].author == Author(None, "Birch")


@pytest.mark.parametrize(
    ("dates", "now", "order", "days"),
    [
        (("03-04", "03-04"), at(3, 5), "auto", [(3, 4), (3, 4)]),  # 3 April is yet to come
        (("03-04", "03-05"), at(12, 31), "auto", [(3, 4), (3, 5)]),  # and is long after the post
        (("03-10", "03-25"), at(12, 31), "auto", [(3, 10), (3, 25)]),
        (("05-06", "06-06"), at(12, 31), "auto", [(6, 5), (6, 6)]),
        (("05-06", "06-06"), at(12, 31), "month-first", [(5, 6), (6, 6)]),
        (("03-04", "03-04"), at(12, 31), "day-first", [(4, 3), (4, 3)]),
    ],
)
def test_the_order_of_day_and_month(dates, now, order, days):
    html = POST.replace("04-03-2024 10:05", f"{dates[0]}-2024 10:05")
    html = html.replace("04-03-2024 10:16", f"{dates[1]}-2024 10:16")
    assert [(each.time.month, each.time.day) for each in read(html, now=now, date_order=order).comments] == days


@pytest.mark.parametrize("written", ["March 4, 2024 at 10:01 am", "4&nbsp;MAR\n2024 10:01", "04/03/2024 10:01:00"])
def test_other_ways_of_writing_a_posts_time(written):
    assert read(POST.replace("04 Mar  2024 10:01:00", written)).entries == read(POST).entries


@pytest.mark.parametrize(
    ("html", "cause"),
    [
        (POST[: POST.index("5 Time fighting")], "cut short"),
        (POST.replace("commentbody", "text"), "`comment_body`"),
        (POST.replace("04-03-2024 10:16:00", "an hour ago"), "no time"),
        (POST.replace("04 Mar", "31 Feb"), "no time"),
        (POST.replace("post-footer", "byline"), r"\[Fight\] Out!"),
    ],
    ids=lambda value: value if len(value) < 40 else "page",
)
def test_a_page_that_would_be_misread_is_refused(html, cause):
    with pytest.raises(PageError, match=cause):
        read(html)


def test_encodings():
    assert decode("René 10".encode() + b"\xde") == "René 10\ufffd"
    assert decode("René".encode("cp1252"), "windows-1252") == decode("René".encode("utf-16")) == "René"
    assert decode("<meta charset=latin-1>é".encode("latin-1")).endswith("é")
    assert decode("René".encode(), "no-such-charset") == "René"


SCRAPS = st.sampled_from(
    [*UNBALANCED, *POST.splitlines(), "</div>", "<!--", "<a href='//['>", "<form action='//['>", "\0", "\ud800"]
)


@given(st.lists(st.tuples(st.integers(0, len(POST)), st.integers(0, 40), SCRAPS | st.text(max_size=5))), st.booleans())
def test_any_damage_gives_a_reading_or_a_page_error(splices, single):
    html = POST
    for start, length, scrap in splices:
        html = html[:start] + scrap + html[start + length :]
    with suppress(PageError):
        page = read(html, single)
        assert all(entry.post.time.tzinfo is UTC for entry in page.entries)
        assert all(player.id for player in page.roster() or ())
        assert page.login_form() is None or "password" in html
