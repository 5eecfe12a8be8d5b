"""Calls to WordPress's REST API. Reads are made as a guest, unless the site hides its API from guests."""

import json
import re
from collections.abc import Callable, Iterator, Mapping
from datetime import datetime
from typing import Any
from urllib.parse import urlsplit

from requests import Response

from bot.errors import UsageError
from bot.sites.account import Account
from bot.sites.http import FIREWALL_STATUSES, Session
from bot.sites.protocols import LoginFailed, Memory, SiteError
from bot.sites.wordpress.messages import Json, plain

PAGE_SIZE = 100
NO_POST = (
    "rest_post_invalid_id",
    "rest_forbidden",
    "rest_cannot_read_post",
    "rest_comment_invalid_post_id",
    "rest_comment_trash_post",
    "rest_comment_draft_post",
)
_HIDDEN = (401, 403, 404)  # how plugins turn a guest away


class ApiError(SiteError):
    """WordPress understood a call and declined it."""

    def __init__(self, message: str, code: str, status: int) -> None:
        super().__init__(message)
        self.code, self.status = code, status


def refuse_wordpress_com(url: str) -> None:
    if re.search(r"(?:^|\.)wordpress\.com$", urlsplit(url).hostname or ""):
        raise UsageError(
            "Blogs hosted by WordPress.com are not supported: they have an API and a login of their own. "
            "The bot needs a WordPress that answers at its own address and has application passwords."
        )


class Api:
    def __init__(self, root: str, account: Account, http: Session, memory: Callable[[], Memory]) -> None:
        self._root, self._account, self._http, self._memory = root, account, http, memory
        self._hidden_key = f"{root} hides its API"
        self.clocks: list[datetime] = []  # of the reads since this was last cleared, each less its time in a cache

    @property
    def reads_logged_in(self) -> bool:
        return self._account.has_password and self._memory().get(self._hidden_key) is not None

    def get(self, route: str, query: Mapping[str, Any], *, logged_in: bool = False) -> tuple[Any, Response]:
        logged_in = logged_in or self.reads_logged_in
        try:
            found, reply = self._call("GET", route, query, **({"auth": self._auth()} if logged_in else {}))
        except ApiError as error:
            is_about_a_post = error.code in NO_POST and route != "posts"
            if logged_in or error.status not in _HIDDEN or is_about_a_post or route == "users":
                raise
            if not self._account.has_password:
                raise LoginFailed(
                    f"{self._http.name} hides its API from guests ({error.code}), so the bot must log in to read;"
                    " set `user` under [blog], and NOMICBOT_BLOG_PASSWORD."
                ) from None
            found, reply = self._call("GET", route, query, auth=self._auth())
            self._memory()[self._hidden_key] = error.code
        self.clocks.append(self._http.clock(reply))
        return found, reply

    def pages(self, route: str, *, logged_in: bool = False, **query: Any) -> Iterator[tuple[list[Json], Response]]:
        """By id unless asked otherwise, since members can backdate what they write."""
        page = last = 1
        while page <= last:
            paging = {"orderby": "id", "per_page": PAGE_SIZE, "page": page}
            items, reply = self.get(route, paging | query, logged_in=logged_in)
            page, last = page + 1, int(reply.headers["X-WP-TotalPages"]) if items else 0
            yield items, reply

    def add_comment(self, post: str, **fields: str) -> Json:
        found: Json = self._call("POST", "comments", {}, json={"post": int(post), **fields}, auth=self._auth())[0]
        return found

    def _call(self, method: str, route: str, query: Mapping[str, Any], **options: Any) -> tuple[Any, Response]:
        query = {"rest_route": f"/wp/v2/{route}", **query}
        reply = self._http.request(method, self._root, (201, *range(400, 500)), params=query, **options)
        if reply.ok:
            return json.loads(reply.content), reply
        try:
            error = json.loads(reply.content)
            code, said = str(error["code"]), self._account.quote(plain(error["message"]))
        except (ValueError, LookupError, TypeError):
            if method == "POST" and reply.status_code in FIREWALL_STATUSES:
                raise self._http.firewalled(str(options["json"]["post"]), reply.status_code) from None
            if route == "users" and reply.status_code in _HIDDEN:  # firewalls guard this list, and play can do without
                raise ApiError(str(self._http.unwelcome(reply)), "", reply.status_code) from None
            raise self._http.unwelcome(reply) from None
        fix = "make the bot an Editor" if code == "comment_flood" else "if this goes on, show it to the blog's admin"
        raise ApiError(f"{self._http.name} declined a request ({code}: {said}); {fix}.", code, reply.status_code)

    def _auth(self) -> tuple[bytes, bytes]:
        return self._account.user.encode(), self._account.password_for(self._root).encode()
