"""BlogNomic's blog, or another on ExpressionEngine, through its public pages and forms."""

import re
import time
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from datetime import UTC, datetime, timedelta
from types import MappingProxyType
from urllib.parse import quote

from requests import Response

from bot.errors import UsageError
from bot.sites.account import Account, logging_in
from bot.sites.http import FIREWALL_STATUSES, Session, Sleep, site_root
from bot.sites.plaintext import for_expressionengine
from bot.sites.protocols import TRY_LATER, Missing, Moderated, Refused, SiteError, Survey, Thread
from parsers.blog.messages import MAX_THREAD, Author, Post
from parsers.blog.pages import BlogPage, Form, Layout, ListedPost, PageError, decode

MAX_MONTHS = 36
MAX_PAGES = 50
MAX_TIMELOCK_WAIT = 60  # seconds
_COMMENTS_A_PAGE = 100
_NOT_FOUND = (404, 410)
_FORM_ANSWERS = (301, 302, 303, 400, 401, *FIREWALL_STATUSES)
_TIMELOCK = re.compile(r"only allowed to post comments every (\d{1,9}) seconds")
_EXPIRED = re.compile("form has expired|must be logged.in", re.IGNORECASE)
_MODERATED = re.compile("moderat", re.IGNORECASE)
_FORBIDDEN = re.compile("not authori[sz]ed|not allowed to post|banned", re.IGNORECASE)
_REFUSALS = {
    "Unable to receive your comment": "it already has a comment with the same text",
    "The comment you submitted contains": "it is too long",
    "Commenting is not available": "comments are closed there",
}


class BlogNomic:
    def __init__(
        self,
        url: str,
        user: str,
        password: str | None,
        *,
        selectors: Mapping[str, str] = MappingProxyType({}),
        allow_http: bool = False,
        timeout: float = 30.0,
        margin: float = 10.0,
        contact: str = "",
        sleep: Sleep = time.sleep,
    ) -> None:
        try:
            self._layout = Layout.changed(selectors)
        except ValueError as error:
            raise UsageError(f"In the blog's selectors, {error}.") from None
        self._root = site_root("blog", url)
        self._account = Account("blog", self._root, user, password, allow_http)
        # Two cookie jars, since a member is shown times in their own zone, even beside the letters UTC.
        self._reader = Session("blog", self._root, timeout, sleep, contact)
        self._writer = Session("blog", self._root, timeout, sleep, contact)
        self._margin = timedelta(seconds=margin)
        self._sleep = sleep
        self._member_id = self._layout.bot_member
        self._logged_in = False

    def survey(self, since: datetime, watched: Mapping[str, int]) -> Survey:
        front, now = self._list(self._url(self._layout.front_path))
        entries = list(front.entries)
        for year, month in self._months_behind(front, since):
            entries += self._month(year, month)
        # The first sighting of a post stands, so that every count is at least as new as the horizon.
        by_id = {entry.post.id: entry for entry in reversed(entries)}
        posts = sorted((self._placed(entry.post) for entry in by_id.values()), key=lambda post: post.time)
        activity = {slug: entry.comment_count or 0 for slug, entry in by_id.items()}
        return Survey(now - self._margin, posts, activity, self._roster(front))

    def thread(self, post: str) -> Thread:
        page, now = self._post_page(self._reader, post)
        entry, comments = page.entries[0], list(page.comments)
        for _ in range(MAX_PAGES):
            is_full = sum(len(comment.html) for comment in comments) > MAX_THREAD
            if is_full or not page.comments or not (link := page.link_to_page(len(comments))):
                break
            page, _now = self._post_page(self._reader, post, link)
            if page.comments and page.comments[0].time < comments[-1].time:
                break  # the first page again: the site has links to pages, but ignores the offset
            comments += page.comments
        comments.sort(key=lambda comment: comment.time)
        shown, count = len(comments), entry.comment_count
        began = min([entry.post.time, *(comment.time for comment in comments[:1])])
        return Thread(
            now - self._margin,
            self._placed(replace(entry.post, id=post, time=began)),
            [replace(comment, author=self._known(comment.author)) for comment in comments],
            activity=shown if count is None else count,
            complete=shown != _COMMENTS_A_PAGE if count is None else shown >= count,
        )

    def roster(self) -> Sequence[Author] | None:
        return self._roster(self._list(self._url(self._layout.front_path))[0])

    def comment(self, post: str, text: str) -> bool:
        typed = for_expressionengine(text)
        may_log_in = may_wait = True
        while True:
            if not self._logged_in:
                self.log_in()
                may_log_in = False
            page, _ = self._post_page(self._writer, post)
            logged_out = page.login_form() is not None
            # Where guests may comment, a form on a logged-out page would post as nobody.
            form = None if logged_out else page.comment_form()
            said, status = self._submit(form, {form.field: typed}) if form else ("", 200)
            if may_log_in and (form is None or _EXPIRED.search(said)):
                self._logged_in = False
            elif may_wait and (lock := _TIMELOCK.search(said)) and int(lock[1]) <= MAX_TIMELOCK_WAIT:
                may_wait = False
                self._sleep(int(lock[1]) + 1)
            elif logged_out:
                raise self._writer.failure("does not keep the bot logged in; check its address in the config")
            elif form is None:
                raise self._refused(post, "comments are closed there, or nothing matches `comment_field`")
            elif said or status in FIREWALL_STATUSES:
                raise self._declined(post, said, status)
            else:
                return False

    def log_in(self) -> None:
        self._account.password_for(self._root)  # before any request, so that a wrong one costs nothing more
        self._logged_in = False
        self._writer.forget_cookies()
        form = self._fetch(self._writer, self._url(self._layout.login_path))[0].login_form()
        if form is None:
            raise self._writer.failure(
                "shows no login form; if it is not showing a terms or challenge page,"
                " set `login_path` or `password_field` in the blog's selectors"
            )
        with logging_in():
            login = {form.user_field: self._account.user, form.field: self._account.password_for(form.action)}
            said, status = self._submit(form, login)
        if status in FIREWALL_STATUSES and not said:
            raise self._writer.failure(f"answered the login with HTTP status {status}; ask its admin to let the bot in")
        if re.search(r"(username|password).{0,80}\b(not|invalid|incorrect)|invalid (username|password)", said, re.I):
            raise self._account.reject(said)
        if self._list(self._url(self._layout.front_path), self._writer)[0].login_form():
            if not said or re.search("username|password", said, re.IGNORECASE):
                raise self._account.reject(said or "it still shows its login form")
            raise self._writer.failure(f"did not log the bot in ({self._account.quote(said)}); {TRY_LATER}")
        self._logged_in = True

    def takes_comments(self, post: str) -> bool:
        """Whether the post shows its comment form to the bot, once `log_in` has been called."""
        return self._post_page(self._writer, post)[0].comment_form() is not None

    def archived(self, month: datetime) -> list[str]:
        """The posts that the archive lists for that month."""
        return [entry.post.id for entry in self._month(month.year, month.month)]

    def _months_behind(self, front: BlogPage, since: datetime) -> Iterator[tuple[int, int]]:
        """The months that may have posts since then which the front page has no room for."""
        times = [entry.post.time for entry in front.entries]
        if not times:
            return
        # An old sticky post proves nothing. Those come first, but one at the very end is allowed for too.
        reach = max(times[-2:]) if len(times) > 2 else times[-1]
        if reach < since:
            return
        first, last = (moment.year * 12 + moment.month - 1 for moment in (since.astimezone(UTC), reach))
        if last - first >= MAX_MONTHS:
            raise SiteError(f"The bot reads at most {MAX_MONTHS} months of the blog's archive; set a later `since`.")
        for months in range(last, first - 1, -1):
            yield months // 12, months % 12 + 1

    def _month(self, year: int, month: int) -> list[ListedPost]:
        path = self._layout.month_path.replace("{year}", str(year)).replace("{month}", f"{month:02}")
        entries: list[ListedPost] = []
        url: str | None = self._url(path)
        for _ in range(MAX_PAGES):
            if url is None:
                break
            page, _now = self._list(url)
            entries += page.entries
            url = page.link_to_page(len(entries)) if page.entries else None
        return entries

    def _list(self, url: str, session: Session | None = None) -> tuple[BlogPage, datetime]:
        page, now = self._fetch(session or self._reader, url)
        if not page.entries and not page.is_empty_list:
            raise self._no_posts(url)
        return page, now

    def _post_page(self, session: Session, post: str, url: str = "") -> tuple[BlogPage, datetime]:
        url = url or self._post_url(post)
        missing = Missing(f'{session.name} has no post "{post}"; check its name, and whether it was deleted.')
        reply = session.request("GET", url, tolerate=_NOT_FOUND, may_cut=True)
        if reply.status_code in _NOT_FOUND:
            raise missing
        page, now = self._parse(reply, single=True)
        if not page.entries:
            raise missing if page.is_empty_list else self._no_posts(url)
        if page.entries[0].post.id.casefold() not in ("", post.casefold()):
            raise missing  # ExpressionEngine answers an unknown name with its newest post
        return page, now

    def _fetch(self, session: Session, url: str) -> tuple[BlogPage, datetime]:
        return self._parse(session.request("GET", url))

    def _parse(self, reply: Response, single: bool = False) -> tuple[BlogPage, datetime]:
        now = self._reader.clock(reply)
        charset = reply.encoding if "charset" in reply.headers.get("Content-Type", "").lower() else None
        try:
            return BlogPage(decode(reply.content, charset), reply.url, now, self._layout, single), now
        except PageError as error:
            raise SiteError(
                f"The blog's page {reply.url} cannot be read: {error}; mend that post, or the blog's selectors."
            ) from None

    def _submit(self, form: Form, typed: Mapping[str, str]) -> tuple[str, int]:
        """Send a form once. The result is the site's message, if it has one, and the status."""
        self._account.check_destination(form.action)
        reply = self._writer.request("POST", form.action, _FORM_ANSWERS, data={**form.hidden, **typed})
        if reply.is_redirect:
            return "", reply.status_code
        try:
            page, _ = self._parse(reply)
        except SiteError as error:
            raise self._writer.failure(f"answered a form strangely. {str(error).rstrip('.')}", in_doubt=True) from None
        if reply.status_code not in (200, *FIREWALL_STATUSES) and not page.text:
            raise self._writer.unwelcome(reply)
        # A page of posts is no message, whatever refusals the players may be quoting on it.
        return "" if page.entries else page.text, reply.status_code

    def _declined(self, post: str, said: str, status: int) -> SiteError:
        for words, reason in _REFUSALS.items():
            if words in said:
                return self._refused(post, reason)
        if status == 200 and _MODERATED.search(said):
            return Moderated(f'{self._writer.name} hides the comment on "{post}"; ask a moderator to approve it.')
        quoted = self._account.quote(said)
        if _TIMELOCK.search(said) or _EXPIRED.search(said):
            return self._writer.failure(f"did not take a comment ({quoted}); {TRY_LATER}")
        if status in FIREWALL_STATUSES and not _FORBIDDEN.search(said):
            return self._writer.firewalled(post, status)
        if _FORBIDDEN.search(said) or status != 200:
            return self._writer.failure(f"does not let the bot comment ({quoted}); ask its admin to allow that")
        return self._writer.failure(f'answered a comment with "{quoted}"; the next run will look for it', in_doubt=True)

    def _refused(self, post: str, reason: str) -> Refused:
        return Refused(f'{self._writer.name} will not take the comment on "{post}": {reason}.')

    def _no_posts(self, url: str) -> SiteError:
        return SiteError(
            f"The blog's page {url} shows no post; if a browser finds no terms, challenge or error page there,"
            " set `title` in the blog's selectors."
        )

    def _url(self, path: str) -> str:
        return self._root + path.lstrip("/")

    def _post_url(self, post: str) -> str:
        return self._url(self._layout.post_path.replace("{slug}", quote(post, safe="")))

    def _placed(self, post: Post) -> Post:
        return replace(post, author=self._known(post.author), url=self._post_url(post.id))

    def _roster(self, page: BlogPage) -> list[Author] | None:
        return [self._known(player) for player in page.roster() or ()] or None

    def _known(self, author: Author) -> Author:
        """Mark the bot. Members' names are unique, so the first seen with its name gives its id for good."""
        if author.id and not self._member_id and author.name.casefold() == self._account.user.casefold():
            self._member_id = author.id
        return replace(author, is_bot=True) if author.id and author.id == self._member_id else author
