"""A WordPress blog, through its REST API and an application password."""

import re
import time
from collections import defaultdict
from collections.abc import Collection, Mapping, Sequence
from contextlib import suppress
from dataclasses import replace
from datetime import datetime, timedelta
from typing import Any

from bot.sites.account import Account
from bot.sites.http import Session, Sleep, site_root
from bot.sites.plaintext import for_wordpress
from bot.sites.protocols import Memory, Missing, Moderated, Refused, Survey, Thread
from bot.sites.wordpress.api import NO_POST, PAGE_SIZE, Api, ApiError, refuse_wordpress_com
from bot.sites.wordpress.messages import Json, author_name, is_public, plain, read_post, time_of
from parsers.blog.messages import MAX_THREAD, Author, Comment, Post

FLOOD_WAIT = 16  # seconds; WordPress wants 15 between an author's comments
_POST = {"_fields": "id,date_gmt,status,link,title,content,author,_links,_embedded", "_embed": "author,wp:term"}
_COMMENT_FIELDS = "id,date_gmt,link,content,author,author_name"
_REFUSALS = {
    "comment_duplicate": "it already has a comment with the same text",
    "rest_comment_closed": "comments are closed there",
    "comment_content_column_length": "it is too long",
}
# Activity is a post's highest comment id times this, plus its number of comments. The id alone would
# overlook a comment that is approved late; the number alone, one that follows a deletion.
_ID_WEIGHT = 100_000
_CLOCK_SLACK = timedelta(minutes=5)  # by which a comment may be dated after the reply that shows it
_SEARCH_EVERY = timedelta(minutes=15)
_LAST_SEARCH = "last search for the bot's name"  # a key in the memory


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
        root = site_root("blog", url)
        refuse_wordpress_com(root)
        self.memory: Memory = {}
        self._account = Account("blog", root, user, password, allow_http)
        self._http = Session("blog", root, timeout, sleep, contact)
        self._api = Api(root, self._account, self._http, lambda: self.memory)
        self._margin = timedelta(seconds=margin)
        self._sleep = sleep
        self._user_id: int | None = None  # known once logged in
        self.hides_authors = False  # whether a post's author could not be named, even to the bot

    @property
    def reads_logged_in(self) -> bool:
        return self._api.reads_logged_in

    def survey(self, since: datetime, watched: Mapping[str, int]) -> Survey:
        self._api.clocks.clear()
        with self._http.expecting("WordPress"):
            edited = self._edited(since)
            posts = self._posts([post for post in edited if post not in watched])
            unwatched = dict.fromkeys([*(post.id for post in posts), *self._where_addressed()], 0)
            activity = self._activity(unwatched | {post: seen for post, seen in watched.items() if _is_id(post)})
            return Survey(self._horizon(), posts, activity, edited=edited)

    def thread(self, post: str) -> Thread:
        if not _is_id(post):
            raise self._missing(post)
        if self._user_id is None and self._account.has_password:
            self.log_in()  # only that tells which author id is the bot's
        self._api.clocks.clear()
        with self._http.expecting("WordPress"):
            try:
                found, _ = self._api.get(f"posts/{post}", _POST)
                if not is_public(found):
                    raise self._missing(post)
                items, complete = self._comments_on(post)
            except ApiError as error:
                raise self._missing(post) if error.code in NO_POST else error from None
            now = max(self._api.clocks)
            comments = sorted((self._comment(each, now) for each in items.values()), key=lambda comment: comment.time)
            activity = _score(items) if complete else self._activity({post: 0}).get(post, 0)
            return Thread(self._horizon(), self._post(found, comments), comments, activity, complete)

    def reread(self, post: str, version: str) -> Thread:
        return self.thread(post)

    def roster(self) -> Sequence[Author] | None:
        """WordPress knows who has an account, but not who is playing."""
        return None

    def members(self, name: str) -> Sequence[Author]:
        """A guest is told only of those who have posted, and a member who may post of all who may."""
        ways: list[dict[str, Any]] = [{"logged_in": True, "who": "authors"}] if self._account.has_password else []
        with self._http.expecting("WordPress"):
            for way in [*ways, {}]:
                with suppress(ApiError):
                    pages = self._api.pages("users", search=name, _fields="id,name", **way)
                    return [self._author(each["id"], each["name"]) for items, _ in pages for each in items]
        return []

    def comment(self, post: str, text: str) -> bool:
        if not _is_id(post):
            raise self._missing(post)
        if self._user_id is None:
            self.log_in()
        try:
            status = self._send(post, for_wordpress(text))
        except ApiError as error:
            if error.code in _REFUSALS:
                reason = _REFUSALS[error.code]
                raise Refused(f"{self._http.name} will not take the comment on post {post}: {reason}.") from None
            if error.status == 401:
                self._user_id = None  # so that the next call finds out whether the password was revoked
            raise self._missing(post) if error.code in NO_POST else error from None
        if status != "approved":
            raise Moderated(
                f"{self._http.name} hides the comment on post {post} ({status});"
                " approve it there, and make the bot an Editor so that it is not held again."
            )
        return True

    def log_in(self) -> None:
        with self._http.expecting("WordPress"):
            try:
                self._user_id = int(self._api.get("users/me", {"_fields": "id"}, logged_in=True)[0]["id"])
            except ApiError as error:
                if error.status != 401:
                    raise
                raise self._account.reject(f"{error.code}; it must be an application password") from None

    def takes_comments(self, post: str) -> bool:
        """A post that has closed with age still says that it is open, so this offers it what can be no comment."""
        try:
            with self._http.expecting("WordPress"):
                self._api.add_comment(post, type="none")
        except ApiError as error:
            if error.code in NO_POST:
                raise self._missing(post) from None
            return error.status == 400  # only the offer itself was at fault
        return True

    def closes_old_posts(self) -> bool:
        """Whether one of the oldest posts says that it takes comments, and does not."""
        with self._http.expecting("WordPress"):
            oldest, _ = self._api.get("posts", {"order": "asc", "_fields": "id,comment_status"})
            post = next((str(each["id"]) for each in oldest if each["comment_status"] == "open"), None)
        return post is not None and not self.takes_comments(post)

    def post_named(self, slug: str) -> str | None:
        """The id of the post whose address ends in that name."""
        with self._http.expecting("WordPress"):
            return next((str(each["id"]) for each in self._api.get("posts", {"slug": slug, "_fields": "id"})[0]), None)

    def is_moderator(self) -> bool:
        """Whether the bot has the one capability that exempts it from both moderation and flood control."""
        with self._http.expecting("WordPress"):
            found, _ = self._api.get("users/me", {"context": "edit", "_fields": "capabilities"}, logged_in=True)
            return bool(dict(found["capabilities"]).get("moderate_comments"))

    def _horizon(self) -> datetime:
        """What was read is only as new as the oldest of its replies."""
        return min(self._api.clocks) - self._margin

    def _send(self, post: str, content: str, may_wait: bool = True) -> str:
        try:
            with self._http.expecting("WordPress", in_doubt=True):
                return str(self._api.add_comment(post, content=content)["status"])
        except ApiError as error:
            if error.code != "comment_flood" or not may_wait:
                raise
        self._sleep(FLOOD_WAIT)
        return self._send(post, content, may_wait=False)

    def _edited(self, since: datetime) -> dict[str, datetime]:
        """A post that was pending keeps its old date, and one that was scheduled its old time of editing."""
        edited: dict[str, datetime] = {}
        for items, _ in self._api.pages("posts", orderby="modified", _fields="id,date_gmt,modified_gmt"):
            times = {str(each["id"]): max(time_of(each), time_of(each, "modified_gmt")) for each in items}
            edited |= {post: time for post, time in times.items() if time >= since.replace(microsecond=0)}
            if items and str(items[-1]["id"]) not in edited:
                break
        return edited

    def _where_addressed(self) -> list[str]:
        """The posts with a new comment that names the bot. It may be a command, which counts on any post.

        That costs a request, so only some surveys ask.
        """
        now, stored = self._horizon(), self.memory.get(_LAST_SEARCH)
        last = datetime.fromisoformat(stored) if stored else None
        if last and last <= now < last + _SEARCH_EVERY:
            return []
        self.memory[_LAST_SEARCH] = now.isoformat()
        if last is None:
            return []
        after = f"{min(last, now) - _CLOCK_SLACK:%Y-%m-%dT%H:%M:%SZ}"
        pages = self._api.pages("comments", search=self._account.user, after=after, _fields="post")
        return [str(each["post"]) for items, _ in pages for each in items]

    def _posts(self, ids: Sequence[str]) -> list[Post]:
        """Oldest first."""
        return sorted(map(self._post, self._public(ids, _POST)), key=lambda post: post.time)

    def _public(self, ids: Sequence[str], fields: Mapping[str, Any]) -> list[Json]:
        batches = [",".join(ids[start : start + PAGE_SIZE]) for start in range(0, len(ids), PAGE_SIZE)]
        pages = [page for batch in batches for page in self._api.pages("posts", include=batch, order="asc", **fields)]
        return [each for items, _ in pages for each in items if is_public(each)]

    def _comments_on(self, post: str) -> tuple[dict[int, Json], bool]:
        """By id, and whether that is all of them."""
        items: dict[int, Json] = {}
        size = 0
        for batch, reply in self._api.pages("comments", post=post, order="asc", _fields=_COMMENT_FIELDS):
            if size > MAX_THREAD:
                return items, False
            items |= {each["id"]: each for each in batch}
            size += len(reply.content)
        return items, True

    def _activity(self, known: Mapping[str, int]) -> dict[str, int]:
        try:
            return self._count_comments(known)
        except ApiError as error:
            if error.code not in NO_POST:
                raise
        # One post that has been trashed or made private spoils the request for all.
        public = [str(each["id"]) for each in self._public(list(known), {"_fields": "id,status,content"})]
        return self._count_comments({post: known[post] for post in public})

    def _count_comments(self, known: Mapping[str, int]) -> dict[str, int]:
        """Read comment ids from the newest, until what was known before accounts for all the rest."""
        if not known:
            return {}
        before = {post: divmod(max(activity, 0), _ID_WEIGHT) for post, activity in known.items()}
        ids: defaultdict[str, set[int]] = defaultdict(set)
        for items, reply in self._api.pages("comments", post=",".join(known), order="desc", _fields="id,post"):
            for each in items:
                ids[str(each["post"])].add(each["id"])
            new = {post: [each for each in ids[post] if each > highest] for post, (highest, _) in before.items()}
            counts = {post: count + len(new[post]) for post, (_, count) in before.items()}
            total = int(reply.headers["X-WP-Total"])
            has_more = sum(map(len, ids.values())) < total
            past_the_new = bool(items) and items[-1]["id"] not in new[str(items[-1]["post"])]
            if has_more and past_the_new and sum(counts.values()) == total:
                return {post: max([before[post][0], *new[post]]) * _ID_WEIGHT + counts[post] for post in known}
        return {post: _score(ids[post]) for post in known}

    def _post(self, found: Json, comments: Sequence[Comment] = ()) -> Post:
        name = author_name(found)
        if name is None and self._account.has_password and not self.reads_logged_in:
            with suppress(ApiError):
                name = author_name(self._api.get(f"posts/{found['id']}", _POST, logged_in=True)[0])
        self.hides_authors |= name is None
        own = [comment.author.name for comment in comments if comment.author.id == str(found["author"])]
        post = read_post(found, self._author(found["author"], name or next(iter(own), f"user {found['author']}")))
        return replace(post, time=min([post.time, *(comment.time for comment in comments[:1])]))

    def _comment(self, found: Json, now: datetime) -> Comment:
        author, time = self._author(found["author"], found["author_name"]), time_of(found)
        time = now if time > now + _CLOCK_SLACK else time  # or the post's author could put off another's move
        return Comment(author, time, found["content"]["rendered"], found["link"], int(found["id"]))

    def _author(self, user_id: int, name: str) -> Author:
        name = plain(name)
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
