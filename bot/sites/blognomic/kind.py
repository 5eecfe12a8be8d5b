"""Recognising a blog that is laid out as BlogNomic's, and the doctor's checks of its selectors."""

import re
from collections.abc import Sequence
from datetime import timedelta
from urllib.parse import urlsplit

from requests import Response

from bot.sites.blog_kind import BlogKind, BlogSettings, Findings
from bot.sites.blognomic.adapter import BlogNomic
from bot.sites.page_links import front_page
from bot.sites.protocols import SiteError, Survey
from parsers.blog.messages import Comment, Post
from parsers.names import listed

_INNER_PAGE = re.compile(r"/(?:archive(?:/.*)?|member/\d+|\d{4}/\d\d(?:/.*)?|P\d+)$")
_MOST_PLAYERS = 100


def _selectors(*keys: str) -> str:
    return f"{' or '.join(f'`{key}`' for key in keys)} under [blog.selectors]; docs/sites.md explains each."


class Kind(BlogKind):
    adapter: BlogNomic
    fix_no_comments = f"Comment on one. If that is done, set {_selectors('comment')}"
    fix_unread_comments = f"Set {_selectors('comment')}"
    fix_cut_thread = f"Carry on in a new post. If the rest are on further pages, set {_selectors('next_page')}"
    fix_closed_post = (
        f"Ask the blog's admin to let the bot comment. If it can in a browser, set {_selectors('comment_field')}"
    )

    def __init__(self, settings: BlogSettings) -> None:
        super().__init__(settings)
        self.adapter = settings.make(BlogNomic, selectors=settings.selectors)

    @classmethod
    def root_of(cls, page: Response) -> str | None:
        """Any page will do, since the config's selectors can describe another layout."""
        parts = urlsplit(front_page(page.url))
        return parts._replace(path=_INNER_PAGE.sub("", parts.path)).geturl() if page.status_code == 200 else None

    def describe(self) -> str:
        try:
            self.adapter.roster()
        except SiteError:
            return (
                f"The blog at {self.settings.url} is not a WordPress, and its posts are not laid out as BlogNomic's. "
                "If the address is right, `nomicbot doctor` will say which of the blog's selectors to mend."
            )
        return f"The blog at {self.settings.url} is laid out as BlogNomic's."

    def takes_comments(self, post: str) -> bool:
        return self.adapter.takes_comments(post)

    def check_reading(self, out: Findings, survey: Survey, comments: Sequence[Comment]) -> None:
        if comments:
            _check_comments(out, survey, comments)
        if names := [each.name for each in survey.roster or ()]:
            out.ok(f"Roster of {len(names)}: {listed(names, most=_MOST_PLAYERS)}.")
        else:
            out.warn(
                "The front page shows no roster. "
                "The tracker's players stand in for it, and no rows are added or idled.",
                f"Set {_selectors('roster', 'member_link')}",
            )
        if survey.posts:
            _check_posts(out, survey.posts)
            self._check_archive(out, survey.posts[-1])

    def _check_archive(self, out: Findings, newest: Post) -> None:
        try:
            is_archived = newest.id in self.adapter.archived(newest.time)
        except SiteError:
            is_archived = False
        if is_archived:
            out.ok(f"The archive for {newest.time:%B %Y} lists that month's posts.")
        else:
            out.warn(
                "The month's archive cannot be read. The bot needs it to catch up after a pause.",
                f"Set {_selectors('month_path')}",
            )


def _check_comments(out: Findings, survey: Survey, comments: Sequence[Comment]) -> None:
    if not any(survey.activity.values()):
        out.fail(
            "The front page gives no comment counts, so new comments would be noticed late.",
            f"Set {_selectors('comment_count')}",
        )
    if not any(comment.author.id for comment in comments):
        out.fail(
            "Every comment reads as a guest's, and guests cannot play.",
            f"Set {_selectors('comment_author', 'member_link')}",
        )
    if any(comment.time > survey.horizon + timedelta(minutes=5) for comment in comments):
        fix = f"See that visitors are shown UTC, or set {_selectors('date_order')}"
        out.fail("A comment is dated in the future.", fix)


def _check_posts(out: Findings, posts: Sequence[Post]) -> None:
    if not any(post.author.id for post in posts):
        out.fail("Every post reads as a guest's, and guests cannot play.", f"Set {_selectors('member_link')}")
    closed = [post for post in posts if post.status not in (None, "open")]
    if closed and not any(post.resolved for post in closed):
        out.warn(f'The bot cannot tell when "{closed[-1].title}" was resolved.', f"Set {_selectors('admin_stamp')}")
