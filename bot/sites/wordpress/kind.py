"""Recognising a WordPress, and the doctor's checks of one."""

import re
from collections.abc import Sequence
from contextlib import suppress
from urllib.parse import urljoin, urlsplit

from requests import Response

from bot.sites.blog_kind import BlogKind, BlogSettings, Findings
from bot.sites.http import Session
from bot.sites.page_links import declared_link, front_page
from bot.sites.protocols import LoginFailed, SiteError, Survey
from bot.sites.wordpress.adapter import FLOOD_WAIT, WordPress
from bot.sites.wordpress.api import refuse_wordpress_com
from parsers.blog.messages import Comment

_API = "https://api.w.org/"  # the name of a kind of link; it is never fetched
_FIX_CLOSING = 'Under Settings, Discussion in WordPress, see that "Automatically close comments" is off.'


class Kind(BlogKind):
    adapter: WordPress
    fix_no_comments = "Comment on one."
    fix_unread_comments = "See that no plugin hides comments from WordPress's API."
    fix_cut_thread = "Carry on in a new post."
    fix_closed_post = f"Open its comments. {_FIX_CLOSING}"

    def __init__(self, settings: BlogSettings) -> None:
        super().__init__(settings)
        self.adapter = settings.make(WordPress)

    @classmethod
    def root_of(cls, page: Response) -> str | None:
        if api := page.links.get(_API, {}).get("url") or declared_link(page, _API):
            refuse_wordpress_com(api)
            return front_page(urljoin(page.url, urlsplit(api).path.partition("wp-json")[0] or "/"))
        if re.search(r"/wp-(?:content|includes|admin|login)", page.text):
            settings = BlogSettings(re.sub(r"/wp-(?:admin|login).*", "", front_page(page.url)))
            with suppress(SiteError):
                with suppress(LoginFailed):  # only a WordPress would have asked for a login
                    cls(settings).adapter.survey(Session("blog", settings.url, settings.timeout).clock(page), {})
                return settings.url
        return None

    def describe(self) -> str:
        return f"The blog at {self.settings.url} is a WordPress."

    def takes_comments(self, post: str) -> bool:
        return self.adapter.takes_comments(post)

    def id_of(self, name: str) -> str | None:
        return self.adapter.post_named(name)

    def check_reading(self, out: Findings, survey: Survey, comments: Sequence[Comment]) -> None:
        if self.settings.selectors:
            out.warn("WordPress is read through its API, so [blog.selectors] has no effect.", "Take it out.")
        if self.adapter.reads_logged_in:
            out.ok("The blog hides its API from guests, so the bot logs in to read.")
        if self.adapter.hides_authors:
            out.warn(
                "The blog does not tell the bot who wrote a post, so a move in a player's first post may be rejected.",
                "Give the bot its password, and let members who are logged in read /wp/v2/users. "
                'Or put each account\'s number under [names], as in "#4" = "Their name".',
            )

    def check_account(self, out: Findings) -> None:
        if self.adapter.closes_old_posts():
            out.warn("The blog closes old posts to comments, however much they are played on.", _FIX_CLOSING)
        if self.adapter.is_moderator():
            out.ok("Its comments skip moderation and flood control.")
        else:
            out.warn(
                f"The bot's comments may be held for moderation, and flood control allows one in {FLOOD_WAIT} s.",
                f"Under Users in WordPress, give {self.settings.user} the role Editor.",
            )
