"""A WordPress blog, through its REST API and an application password."""

import html
import json
import re
import time
from collections import defaultdict
from collections.abc import Collection, Iterator, Mapping, Sequence
from dataclasses import replace
from datetime import UTC, datetime, timedelta
from typing import Any

from requests import Response

from bot.sites.account import Account
from bot.sites.http import FIREWALL_STATUSES, Session, Sleep, site_root
from bot.sites.plaintext import for_wordpress
from bot.sites.protocols import Missing, Moderated, Refused, SiteError, Survey, Thread
from parsers.blog.messages import MAX_THREAD, VOTABLE, Author, Comment, Post, Status

Json = dict[str, Any]

FLOOD_WAIT = 16  # seconds; WordPress wants 15 between an author's comments
_PAGE_SIZE = 100
_POST = {"_fields": "id,date_gmt,link,title,content,author,_links,_embedded", "_embed": "author,wp:term"}
_COMMENT_FIELDS = "id,date_gmt,link,content,author,author_name"
_CLOSED: tuple[Status, ...] = ("vetoed", "illegal", "enacted", "failed")
_TITLE_MARKER = re.compile(rf"^\[({'|'.join(_CLOSED)})\]|\[({'|'.join(_CLOSED)})\]$", re.IGNORECASE)
_NO_POST = (
    "rest_post_invalid_id",
    "rest_forbidden",
    "rest_cannot_read_post",
    "rest_comment_invalid_post_id",
    "rest_comment_trash_post",
    "rest_comment_draft_post",
)
_REFUSALS = {
    "comment_duplicate": "it already has a comment with the same text",
    "rest_comment_closed": "comments are closed there",
    "comment_content_column_length": "it is too long",
}
# Activity is a post's highest comment id times this, plus its number of comments. The id alone would
# overlook a comment that is approved late; the number alone, one that follows a deletion.
_ID_WEIGHT = 100_000


class _ApiError(SiteError):
    """WordPress understood a call and declined it."""

    def __init__(self, message: str, code: str, status: int) -> None:
        super().__init__(message)
        self.code, self.status = code, status


class WordPress:
    def __init__(
        self,
        url: str,
        user: str,
        password: str | None,
        *,
        allow_http: bool = False,
        timeout: float = 30.0,
        margin: float = 10.0,
        contact: str = "",
        sleep: Sleep = time.sleep,
    ) -> None:
        self._root = site_root("blog", url)
        self._account = Account("blog", self._root, user, password, allow_http)
        self._http = Session("blog", self._root, timeout, sleep, contact)
        self._margin = timedelta(seconds=margin)
        self._sleep = sleep
        self._user_id: int | None = None  # known once logged in

    def survey(self, since: datetime, watched: Mapping[str, int]) -> Survey:
        # WordPress compares local times, which repeat for an hour when the clocks go back.
        after = f"{since.astimezone(UTC) - timedelta(hours=1, seconds=1):%Y-%m-%dT%H:%M:%SZ}"
        with self._http.expecting("WordPress"):
            pages = list(self._pages("posts", after=after, order="asc", **_POST))
            found = [self._post(each) for items, _ in pages for each in items if not each["content"]["protected"]]
            posts = sorted(found, key=lambda post: post.time)
            known = {post.id: 0 for post in posts} | {post: seen for post, seen in watched.items() if _is_id(post)}
            return Survey(self._http.clock(pages[0][1]) - self._margin, posts, self._activity(known))

    def thread(self, post: str) -> Thread:
        if not _is_id(post):
            raise self._missing(post)
        if self._user_id is None and self._account.has_password:
            self.log_in()  # only that tells which author id is the bot's
        with self._http.expecting("WordPress"):
            try:
                found, reply = self._call("GET", f"posts/{post}", _POST)
                items, complete = self._comments_on(post)
            except _ApiError as error:
                raise self._missing(post) if error.code in _NO_POST else error from None
            comments = sorted(map(self._comment, items.values()), key=lambda comment: comment.time)
            opening = self._post(found)
            began = min([opening.time, *(comment.time for comment in comments[:1])])
            horizon = self._http.clock(reply) - self._margin
            activity = _score(items) if complete else self._activity({post: 0}).get(post, 0)
            return Thread(horizon, replace(opening, time=began), comments, activity, complete)

    def roster(self) -> Sequence[Author] | None:
        """WordPress knows who has an account, but not who is playing."""
        return None

    def comment(self, post: str, text: str) -> bool:
        if not _is_id(post):
            raise self._missing(post)
        if self._user_id is None:
            self.log_in()
        try:
            status = self._send(post, for_wordpress(text))
        except _ApiError as error:
            if error.code in _REFUSALS:
                reason = _REFUSALS[error.code]
                raise Refused(f"{self._http.name} will not take the comment on post {post}: {reason}.") from None
            if error.status == 401:
                self._user_id = None  # so that the next call finds out whether the password was revoked
            raise self._missing(post) if error.code in _NO_POST else error from None
        if status != "approved":
            raise Moderated(
                f"{self._http.name} hides the comment on post {post} ({status});"
                " approve it there, and make the bot an Editor so that it is not held again."
            )
        return True

    def log_in(self) -> None:
        with self._http.expecting("WordPress"):
            try:
                self._user_id = int(self._call("GET", "users/me", {"_fields": "id"}, auth=self._auth())[0]["id"])
            except _ApiError as error:
                if error.status != 401:
                    raise
                raise self._account.reject(f"{error.code}; it must be an application password") from None

    def takes_comments(self, post: str) -> bool:
        with self._http.expecting("WordPress"):
            return bool(
                self._call("GET", f"posts/{post}", {"_fields": "comment_status"})[0]["comment_status"] == "open"
            )

    def post_named(self, slug: str) -> str | None:
        """The id of the post whose address ends in that name."""
        with self._http.expecting("WordPress"):
            return next(
                (str(each["id"]) for each in self._call("GET", "posts", {"slug": slug, "_fields": "id"})[0]), None
            )

    def is_moderator(self) -> bool:
        """Whether the bot has the one capability that exempts it from both moderation and flood control."""
        with self._http.expecting("WordPress"):
            found, _ = self._call("GET", "users/me", {"context": "edit", "_fields": "capabilities"}, auth=self._auth())
            return bool(dict(found["capabilities"]).get("moderate_comments"))

    def _send(self, post: str, content: str, may_wait: bool = True) -> str:
        try:
            with self._http.expecting("WordPress", in_doubt=True):
                body = {"post": int(post), "content": content}
                return str(self._call("POST", "comments", {}, json=body, auth=self._auth())[0]["status"])
        except _ApiError as error:
            if error.code != "comment_flood" or not may_wait:
                raise
        self._sleep(FLOOD_WAIT)
        return self._send(post, content, may_wait=False)

    def _comments_on(self, post: str) -> tuple[dict[int, Json], bool]:
        """By id, and whether that is all of them."""
        items: dict[int, Json] = {}
        size = 0
        for batch, reply in self._pages("comments", post=post, order="asc", _fields=_COMMENT_FIELDS):
            if size > MAX_THREAD:
                return items, False
            items |= {each["id"]: each for each in batch}
            size += len(reply.content)
        return items, True

    def _activity(self, known: Mapping[str, int]) -> dict[str, int]:
        try:
            return self._count_comments(known)
        except _ApiError as error:
            if error.code not in _NO_POST:
                raise
        # One post that has been trashed or made private spoils the request for all.
        pages = self._pages("posts", include=",".join(known), _fields="id,content")
        public = [str(each["id"]) for items, _ in pages for each in items if not each["content"]["protected"]]
        return self._count_comments({post: known[post] for post in public})

    def _count_comments(self, known: Mapping[str, int]) -> dict[str, int]:
        """Read comment ids from the newest, until what was known before accounts for all the rest."""
        if not known:
            return {}
        before = {post: divmod(max(activity, 0), _ID_WEIGHT) for post, activity in known.items()}
        ids: defaultdict[str, set[int]] = defaultdict(set)
        for items, reply in self._pages("comments", post=",".join(known), order="desc", _fields="id,post"):
            for each in items:
                ids[str(each["post"])].add(each["id"])
            new = {post: [each for each in ids[post] if each > highest] for post, (highest, _) in before.items()}
            counts = {post: count + len(new[post]) for post, (_, count) in before.items()}
            past_the_new = len(items) == _PAGE_SIZE and items[-1]["id"] not in new[str(items[-1]["post"])]
            if past_the_new and sum(counts.values()) == int(reply.headers["X-WP-Total"]):
                return {post: max([before[post][0], *new[post]]) * _ID_WEIGHT + counts[post] for post in known}
        return {post: _score(ids[post]) for post in known}

    def _pages(self, route: str, **query: Any) -> Iterator[tuple[list[Json], Response]]:
        """By id, since members can backdate what they write."""
        page = last = 1
        while page <= last:
            items, reply = self._call("GET", route, {"orderby": "id", "per_page": _PAGE_SIZE, "page": page, **query})
            page, last = page + 1, int(reply.headers["X-WP-TotalPages"]) if items else 0
            yield items, reply

    def _call(self, method: str, route: str, query: Mapping[str, Any], **options: Any) -> tuple[Any, Response]:
        query = {"rest_route": f"/wp/v2/{route}", **query}
        reply = self._http.request(method, self._root, (201, *range(400, 500)), params=query, **options)
        if reply.ok:
            return json.loads(reply.content), reply
        try:
            error = json.loads(reply.content)
            code, said = str(error["code"]), self._account.quote(_text(error["message"]))
        except (ValueError, LookupError, TypeError):
            if method == "POST" and reply.status_code in FIREWALL_STATUSES:
                raise self._http.firewalled(str(options["json"]["post"]), reply.status_code) from None
            raise self._http.unwelcome(reply) from None
        fix = "make the bot an Editor" if code == "comment_flood" else "if this goes on, show it to the blog's admin"
        raise _ApiError(f"{self._http.name} declined a request ({code}: {said}); {fix}.", code, reply.status_code)

    def _auth(self) -> tuple[bytes, bytes]:
        return self._account.user.encode(), self._account.password_for(self._root).encode()

    def _post(self, found: Json) -> Post:
        embedded = found.get("_embedded", {})
        name = embedded.get("author", [{}])[0].get("name", f"user {found['author']}")
        groups = [group for group in embedded.get("wp:term", ()) if isinstance(group, list)]
        labels = {_text(term["name"]).lower().replace("judgement", "judgment") for group in groups for term in group}
        title = _text(found["title"]["rendered"])
        author = self._author(found["author"], name)
        unmarked = _TITLE_MARKER.sub("", title).strip()
        post = Post(str(found["id"]), unmarked, author, _time(found), found["content"]["rendered"], found["link"])
        if post.category not in VOTABLE:
            filed = [kind for kind in VOTABLE if {kind, re.sub(r"^\w+", r"\g<0>s", kind)} & labels]
            if not filed:
                return replace(post, title=title)
            post = replace(post, title=f"{filed[0].capitalize()}: {unmarked}")
        labels |= {marker[0].strip("[]").lower() for marker in _TITLE_MARKER.finditer(title)}
        return replace(post, status=next((status for status in _CLOSED if status in labels), "open"))

    def _comment(self, found: Json) -> Comment:
        author = self._author(found["author"], found["author_name"])
        return Comment(author, _time(found), found["content"]["rendered"], found["link"])

    def _author(self, user_id: int, name: str) -> Author:
        name = _text(name)
        if not user_id:
            return Author(None, name)
        if self._account.has_password:
            return Author(str(user_id), name, is_bot=user_id == self._user_id)
        # A run with no password writes nothing, and has only the name to go by.
        return Author(str(user_id), name, is_bot=name.casefold() == self._account.user.casefold())

    def _missing(self, post: str) -> Missing:
        return Missing(f'{self._http.name} has no public post with the id "{post}"; check that number.')


def _is_id(post: str) -> bool:
    return re.fullmatch("[1-9][0-9]{0,17}", post) is not None


def _score(comment_ids: Collection[int]) -> int:
    return max(comment_ids, default=0) * _ID_WEIGHT + len(comment_ids)


def _time(found: Json) -> datetime:
    return datetime.fromisoformat(found["date_gmt"]).replace(tzinfo=UTC)


def _text(rendered: str) -> str:
    return " ".join(html.unescape(re.sub("<[^<>]*>", "", rendered)).split())
