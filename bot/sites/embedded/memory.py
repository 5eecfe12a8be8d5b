"""A blog and a wiki that live in this process, on a clock that moves only when told to."""

import html
import re
import unicodedata
from bisect import bisect_left, bisect_right, insort
from collections import Counter
from collections.abc import Collection, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from datetime import datetime, timedelta
from itertools import count
from threading import RLock

from bot.sites.embedded.so_far import SoFar
from bot.sites.mediawiki.names import title_in_url, wiki_name
from bot.sites.protocols import Conflict, Latest, Memory, Missing, Revision, Survey, Thread
from parsers.blog.messages import VOTABLE, Author, Comment, Post, Status

_SUMMARY_LIMIT = 500
_REDIRECT = re.compile(r"\s*#redirect\s*:?\s*\[\[", re.IGNORECASE)


@dataclass(slots=True)
class Clock:
    now: datetime

    def advance(self, by: timedelta) -> None:
        self.now += by


def as_html(text: str) -> str:
    """Plain text as a blog shows it."""
    paragraphs = re.split(r"\n\s*\n", html.escape(text.strip(), quote=False))
    return "\n\n".join("<p>" + paragraph.replace("\n", "<br />\n") + "</p>" for paragraph in paragraphs)


class MemoryWiki:
    def __init__(self, clock: Clock, user: str = "RefBot") -> None:
        self.clock = clock
        self.user = wiki_name(user)
        self._pages: dict[str, list[Revision]] = {}
        self._ids = count(1)
        self._lock = RLock()

    def latest(self, titles: Collection[str]) -> Latest:
        with self._lock:
            ids = {title: revisions[-1].id for title in titles if (revisions := self._article(title))}
            return Latest(self.clock.now, ids)

    def read(self, title: str, at: datetime | None = None) -> Revision:
        revisions = self._revisions(title)
        if at is None:
            return revisions[-1]
        for index in reversed(range(bisect_right(revisions, at, key=lambda revision: revision.time))):
            if revisions[index].text is not None:
                return revisions[index]
        return next(revision for revision in revisions if revision.text is not None)

    def redirect(self, title: str) -> Revision | None:
        with self._lock:
            revisions = self._pages.get(wiki_name(title))
            return revisions[-1] if revisions and not self._article(title) else None

    def history(self, title: str, after: int) -> Iterator[Revision]:
        revisions = self._revisions(title)
        return iter(revisions[bisect_right(revisions, after, key=lambda revision: revision.id) :])

    def save(self, title: str, text: str, base: Revision | None, summary: str) -> Revision:
        with self._lock:
            redirect = self.redirect(title)
            is_on_redirect = base is not None and redirect is not None and redirect.id == base.id
            stale = not is_on_redirect and self.read(title).id != base.id if base else wiki_name(title) in self._pages
            if stale:
                raise Conflict(f'Someone else has just edited "{title}" on the wiki.')
            return self.edit(title, text, self.user, summary)

    def log_in(self) -> None:
        """There are no accounts to log in to."""

    def page_url(self, title: str) -> str:
        return "memory://wiki/" + title_in_url(title)

    def diff_url(self, revision: int) -> str:
        return f"memory://wiki/?diff={revision}"

    # What people do to a wiki

    @property
    def titles(self) -> list[str]:
        return list(self._pages)

    def text(self, title: str) -> str:
        """What its edit box has, even if it is a redirect."""
        return (self.redirect(title) or self.read(title)).text or ""

    def edit(self, title: str, text: str, user: str, summary: str = "", time: datetime | None = None) -> Revision:
        """Save as MediaWiki does. A `time` may not be before the page's last revision."""
        text = unicodedata.normalize("NFC", text.replace("\r\n", "\n").replace("\r", "\n")).rstrip(" \n\t\v\0")
        if len(summary) > _SUMMARY_LIMIT:
            summary = summary[: _SUMMARY_LIMIT - 3] + "..."
        with self._lock:
            revisions = self._pages.setdefault(wiki_name(title), [])
            if not revisions or revisions[-1].text != text:
                parent = revisions[-1].id if revisions else 0
                time = time or self.clock.now
                revisions.append(Revision(next(self._ids), parent, time, wiki_name(user), summary, text))
            return revisions[-1]

    def hide(self, title: str, revision: int) -> None:
        """Hide the text and author of a revision other than the newest, as an admin can."""
        with self._lock:
            *older, newest = revisions = self._revisions(title)
            revisions[:] = [replace(old, user="", text=None) if old.id == revision else old for old in older] + [newest]

    def delete(self, title: str) -> None:
        with self._lock:
            del self._pages[wiki_name(title)]

    def _article(self, title: str) -> list[Revision] | None:
        with self._lock:
            revisions = self._pages.get(wiki_name(title))
            return None if not revisions or _REDIRECT.match(revisions[-1].text or "") else revisions

    def _revisions(self, title: str) -> list[Revision]:
        if revisions := self._article(title):
            return revisions
        raise Missing(f'The wiki has no page "{title}", or it is a redirect; check the title.')


class MemoryBlog:
    def __init__(self, clock: Clock, user: str = "RefBot") -> None:
        self.clock = clock
        self.memory: Memory = {}
        self.players: list[str] | None = None
        self.posts: dict[str, Post] = {}
        self._comments: dict[str, list[Comment]] = {}  # readers share each list, so only adding is done in place
        self._activity: Counter[str] = Counter()  # comments ever made, so that deleting one hides no other
        self._by_time: list[str] = []
        self._members = {user: Author("1", user, is_bot=True)}
        self.user = user
        self._lock = RLock()

    def survey(self, since: datetime, watched: Mapping[str, int]) -> Survey:
        with self._lock:
            new = self._by_time[bisect_left(self._by_time, since, key=self._time_of) :]
            activity = {post: self._activity[post] for post in (*new, *watched) if post in self.posts}
            # As a front page does, it shows a resolution that drew no comment.
            resolved = [post for post in activity if (time := self.posts[post].resolved) and time >= since]
            posts = [self.posts[post] for post in dict.fromkeys([*resolved, *new])]
            return Survey(self.clock.now, posts, activity, self.roster())

    def thread(self, post: str) -> Thread:
        with self._lock:
            found, comments = self._post(post), self._comments[post]
            return Thread(self.clock.now, found, SoFar(comments, len(comments)), self._activity[post])

    def reread(self, post: str, version: str) -> Thread:
        return self.thread(post)

    def members(self, name: str) -> Sequence[Author]:
        return []

    def roster(self) -> Sequence[Author] | None:
        if self.players is None:
            return None
        with self._lock:
            return [self._members.get(name) or self.member(name) for name in self.players]

    def comment(self, post: str, text: str) -> bool:
        self.add_comment(post, self.user, as_html(text))
        return False

    def log_in(self) -> None:
        """There are no accounts to log in to."""

    # What people do to a blog

    def member(self, name: str) -> Author:
        """The account of that name, which is opened if there is none."""
        with self._lock:
            if name not in self._members:
                self._members[name] = Author(str(len(self._members) + 1), name)
            return self._members[name]

    def add_post(self, by: str | Author, title: str, html: str, status: Status | None = None) -> str:
        with self._lock:
            slug = f"post_{len(self.posts) + 1}"
            post = Post(slug, title, self._author(by), self.clock.now, html, f"memory://blog/{slug}", status)
            self.posts[slug] = replace(post, status="open") if status is None and post.category in VOTABLE else post
            self._comments[slug] = []
            insort(self._by_time, slug, key=self._time_of)
            return slug

    def add_comment(self, post: str, by: str | Author, html: str) -> None:
        with self._lock:
            url = self._post(post).url
            self._comments[post].append(Comment(self._author(by), self.clock.now, html, url))
            self._activity[post] += 1

    def edit_post(self, post: str, html: str) -> None:
        with self._lock:
            self.posts[post] = replace(self.posts[post], html=html)

    def edit_comment(self, post: str, index: int, html: str) -> None:
        with self._lock:
            comments = self._comments[post] = self._comments[post].copy()
            comments[index] = replace(comments[index], html=html)

    def delete_comment(self, post: str, index: int) -> None:
        with self._lock:
            comments = self._comments[post] = self._comments[post].copy()
            del comments[index]

    def set_status(self, post: str, status: Status) -> None:
        with self._lock:
            resolved = None if status == "open" else self.clock.now
            self.posts[post] = replace(self.posts[post], status=status, resolved=resolved)

    def rename_member(self, old: str, new: str) -> None:
        """Change an account's name, on everything that it has written too."""
        with self._lock:
            if new in self._members:
                raise ValueError(f"There is already a member called {new}.")
            before = self.member(old)
            after = self._members[new] = replace(self._members.pop(old), name=new)
            for slug, post in self.posts.items():
                if post.author == before:
                    self.posts[slug] = replace(post, author=after)
                thread = self._comments[slug]
                renamed = [replace(each, author=after) if each.author == before else each for each in thread]
                self._comments[slug] = renamed
            if self.players is not None:
                self.players = [new if name == old else name for name in self.players]
            if after.is_bot:
                self.user = new

    def _author(self, by: str | Author) -> Author:
        return self.member(by) if isinstance(by, str) else by

    def _time_of(self, post: str) -> datetime:
        return self.posts[post].time

    def _post(self, post: str) -> Post:
        if post not in self.posts:
            raise Missing(f'The blog has no post "{post}".')
        return self.posts[post]
