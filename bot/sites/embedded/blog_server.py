"""Serves an in-process blog on loopback as ExpressionEngine 2 would, bad habits included."""

import re
import secrets
import threading
from collections.abc import Container
from contextlib import suppress
from dataclasses import KW_ONLY, dataclass, field
from datetime import datetime, timedelta
from email.utils import formatdate
from http.server import BaseHTTPRequestHandler
from socketserver import ThreadingTCPServer
from typing import NamedTuple, Self
from urllib.parse import parse_qsl, urlsplit

from bot.sites.embedded import blog_theme
from bot.sites.embedded.memory import MemoryBlog
from bot.sites.embedded.typography import typeset
from parsers.blog.messages import Post

_MEMBER_ZONE = timedelta(hours=-5)  # a member sees times in their own zone, still labelled UTC
_MAX_COMMENT_BYTES = 5000
_EXPIRED = "This form has expired. Please refresh and try again."


class _Reply(NamedTuple):
    html: str = ""
    status: int = 200
    headers: tuple[tuple[str, str], ...] = ()


@dataclass(eq=False)
class BlogServer:
    """A context manager. Only the blog's bot can log in. Every option may be changed while it runs."""

    blog: MemoryBlog
    password: str = "embedded-blog-password"
    _: KW_ONLY
    timelock: int = 0  # seconds between comments, on the blog's clock
    comment_limit: int | None = None  # comments shown on a page; the real default is 100
    paginate: bool = False  # whether the rest are on further pages
    front_page: int = 20  # posts shown there
    month_first: bool = False
    moderated: bool = False
    drop_comments: int = 0  # how many of the next comments vanish behind a normal answer
    interstitial: str | None = None  # HTML that answers every request with 200, like a terms or challenge page
    sticky: set[str] = field(default_factory=set)
    teasers: bool = False  # whether the front page shows only the start of a sticky post
    withdrawn: set[str] = field(default_factory=set)  # posts whose status is "closed", or that were deleted
    login: str | None = None  # the bot's, if that is not its screen name
    closed: set[str] = field(default_factory=set)  # posts that take no comments
    requests: list[tuple[str, str]] = field(default_factory=list, init=False)  # method and path of each
    logins: int = field(default=0, init=False)  # attempts, right or wrong
    url: str = field(default="", init=False)

    def __post_init__(self) -> None:
        self._lock = threading.Lock()
        self._sessions: set[str] = set()
        self._texts: set[str] = set()
        self._last_comment: datetime | None = None
        self.expire_forms()

    def __enter__(self) -> Self:
        self._server = _Server(self)
        self.url = f"http://127.0.0.1:{self._server.server_address[1]}"
        threading.Thread(target=self._server.serve_forever, args=(0.02,), daemon=True).start()
        return self

    def __exit__(self, *_: object) -> None:
        self._server.shutdown()
        self._server.server_close()

    def expire_logins(self) -> None:
        self._sessions.clear()

    def expire_forms(self) -> None:
        self._token = secrets.token_hex(8)

    def answer(self, method: str, path: str, session: str, form: dict[str, str]) -> _Reply:
        with self._lock:
            self.requests.append((method, path))
            member = session in self._sessions
            if self.interstitial is not None:
                return _Reply(self.interstitial)
            if method == "GET":
                return self._show(path, member)
            if form.get("XID") != self._token:
                return _message(_EXPIRED)
            return self._log_in(form) if form.get("ACT") == "9" else self._take_comment(form, member)

    def _show(self, path: str, member: bool) -> _Reply:
        newest_first = [post for post in reversed(list(self.blog.posts.values())) if post.id not in self.withdrawn]
        if path == "/":
            newest_first.sort(key=lambda post: post.id not in self.sticky)
            content = self._list(newest_first[: self.front_page], member, self.sticky if self.teasers else ())
        elif re.fullmatch(r"/\d{4}/\d\d/", path):
            content = self._list([post for post in newest_first if f"/{post.time:%Y/%m}/" == path], member)
        elif path.removeprefix("/archive/") in self.withdrawn:
            content = blog_theme.COMMENTS_HEADING
        elif (asked := re.fullmatch(r"/archive/([^/]+)(?:/P(\d{1,9}))?/?", path)) and newest_first:
            # An unknown slug gets the newest post, not a 404.
            content = self._thread(self.blog.posts.get(asked[1], newest_first[0]), int(asked[2] or 0), member)
        else:
            return _Reply(blog_theme.message("The page you requested was not found."), 404)
        account = "<p>You are logged in.</p>" if member else blog_theme.login_form(self._token)
        return _Reply(blog_theme.page(content, self.blog.roster(), account))

    def _list(self, posts: list[Post], member: bool, teased: Container[str] = ()) -> str:
        def shown(post: Post) -> str:
            count = len(self.blog.thread(post.id).comments)
            if post.id in teased:
                return blog_theme.teaser(post, count)
            return blog_theme.post(post, count, _MEMBER_ZONE * member, True)

        return "".join(map(shown, posts))

    def _thread(self, post: Post, start: int, member: bool) -> str:
        comments = self.blog.thread(post.id).comments
        start = start if self.paginate else 0
        end = start + (self.comment_limit or len(comments))
        offset = _MEMBER_ZONE * member
        parts = [blog_theme.post(post, len(comments), offset, False), blog_theme.COMMENTS_HEADING]
        parts += [blog_theme.comment(comment, offset, self.month_first) for comment in comments[start:end]]
        if self.paginate and end < len(comments):
            parts.append(f'<p><a href="/archive/{post.id}/P{end}">Next</a></p>\n')
        if member and post.id not in self.closed:
            parts.append(blog_theme.comment_form(post.id, self._token))
        return "".join(parts)

    def _log_in(self, form: dict[str, str]) -> _Reply:
        self.logins += 1
        login = self.login or self.blog.user
        if (form.get("username", "").casefold(), form.get("password")) != (login.casefold(), self.password):
            return _message("The username or password you submitted was not correct.")
        session = secrets.token_hex(16)
        self._sessions.add(session)
        cookie = ("Set-Cookie", f"exp_sessionid={session}; Path=/; HttpOnly")
        return _Reply(blog_theme.message("You are now logged in."), headers=(cookie,))

    def _take_comment(self, form: dict[str, str], member: bool) -> _Reply:
        post, text, now = form.get("entry_id", ""), form.get("comment", ""), self.blog.clock.now
        size = len(text.encode()) + 5 * (text.count("{") + text.count("}"))
        if not member:
            return _message(_EXPIRED)
        if post not in self.blog.posts or post in self.closed:
            return _message("Commenting is not available in this channel entry.")
        if self.timelock and self._last_comment and now - self._last_comment < timedelta(seconds=self.timelock):
            return _message(f"You are only allowed to post comments every {self.timelock} seconds.")
        if text in self._texts or not text.strip():
            return _message("Unable to receive your comment at this time.")
        if size > _MAX_COMMENT_BYTES:
            return _message(f"The comment you submitted contains {size} characters. Only 5000 characters are allowed.")
        if self.drop_comments:
            self.drop_comments -= 1
        elif "preview" not in form:
            self._texts.add(text)
            self._last_comment = now
            if self.moderated:
                return _message("Your comment will be reviewed by a moderator before it is shown.")
            # The database ends a comment at its first emoji.
            self.blog.add_comment(post, self.blog.user, typeset(re.split("[\U00010000-\U0010ffff]", text)[0]))
        return _Reply(status=302, headers=(("Location", f"/archive/{post}"),))


def _message(text: str) -> _Reply:
    return _Reply(blog_theme.message(text))


class _Server(ThreadingTCPServer):
    daemon_threads = True

    def __init__(self, site: BlogServer) -> None:
        super().__init__(("127.0.0.1", 0), _Handler)
        self.site = site


class _Handler(BaseHTTPRequestHandler):
    server: _Server

    def do_GET(self) -> None:
        body = self.rfile.read(int(self.headers.get("Content-Length", 0))).decode(errors="replace")
        cookie = re.search(r"exp_sessionid=(\w+)", self.headers.get("Cookie", ""))
        site = self.server.site
        began = site.blog.clock.now
        reply = site.answer(self.command, urlsplit(self.path).path, cookie[1] if cookie else "", dict(parse_qsl(body)))
        content = reply.html.encode(errors="replace")
        self.send_response_only(reply.status)
        self.send_header("Date", formatdate(began.timestamp(), usegmt=True))
        self.send_header("Content-Type", "text/html; charset=UTF-8")
        self.send_header("Content-Length", str(len(content)))
        for header in reply.headers:
            self.send_header(*header)
        self.end_headers()
        self.wfile.write(content)

    do_POST = do_GET

    def handle(self) -> None:
        with suppress(ConnectionError):  # a client that hangs up is not this server's fault
            super().handle()
