"""BlogNomic's blog, or another on ExpressionEngine, through its public pages and forms."""

import re
import time
from collections.abc import Iterator, Mapping, Sequence
from contextlib import suppress
from dataclasses import replace
from datetime import UTC, datetime, timedelta
from types import MappingProxyType
from typing import TYPE_CHECKING
from urllib.parse import quote

from requests import Response

from bot.errors import UsageError
from bot.sites.account import Account, logging_in
from bot.sites.blognomic import bot_member
from bot.sites.blognomic.listing import Listing, version_of
from bot.sites.http import FIREWALL_STATUSES, Session, Sleep, site_root
from bot.sites.plaintext import for_expressionengine
from bot.sites.protocols import TRY_LATER, Memory, Missing, Moderated, Refused, SiteError, Survey, Thread, Unchanged
from parsers.blog.layout import BlogLayout, Form, PageError
from parsers.blog.messages import MAX_THREAD, Author, Comment, Post

if TYPE_CHECKING:
    from parsers.blog.pages import BlogPage

MAX_MONTHS = 36
MAX_PAGES = 50
MAX_TIMELOCK_WAIT = 60  # seconds
_COMMENTS_A_PAGE = 100
_FRONT_PAGE = "front page"  # a key in the memory
_NOT_FOUND = (404, 410)
_FORM_ANSWERS = (301, 302, 303, 400, 401, *FIREWALL_STATUSES)
_TIMELOCK = re.compile(r"only allowed to post comments every (\d{1,9}) seconds")
_EXPIRED = re.compile("form has expired|must be logged.in", re.IGNORECASE)
_MODERATED = re.compile("moderat", re.IGNORECASE)
_FORBIDDEN = re.compile("not authori[sz]ed|not allowed to post|banned", re.IGNORECASE)
_WRONG_LOGIN = re.compile(
    r"(username|password).{0,80}\b(not|invalid|incorrect)|invalid (username|password)", re.IGNORECASE
)
_REPEATED = "it already has a comment with the same text"
_REFUSALS = {
    "Unable to receive your comment": _REPEATED,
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
            self._layout = BlogLayout.changed(selectors)
        except ValueError as error:
            raise UsageError(f"In the blog's selectors, {error}.") from None
        self._root = site_root("blog", url)
        self._account = Account("blog", self._root, user, password, allow_http)
        # Two cookie jars, since a member is shown times in their own zone, even beside the letters UTC.
        self._reader = Session("blog", self._root, timeout, sleep, contact)
        self._writer = Session("blog", self._root, timeout, sleep, contact)
        self._margin = timedelta(seconds=margin)
        self._sleep = sleep
        self.memory: Memory = {}
        self._member_key = f"{self._root} member {self._account.user.casefold()}"
        self._likely_member: str | None = None  # until a comment that the bot sends has shown which it is
        self._logged_in = False

    def survey(self, since: datetime, watched: Mapping[str, int]) -> Survey:
        front, now = self._front()
        pages = [(front, now), *(page for month in self._months_behind(front, since) for page in self._month(*month))]
        # The first sighting of a post stands, so that every count is at least as new as the horizon.
        by_id = {entry.post.id: entry for page, _ in reversed(pages) for entry in reversed(page.entries)}
        member = self._member
        posts = sorted((self._placed(entry.post, member) for entry in by_id.values()), key=lambda post: post.time)
        activity = {slug: entry.comment_count or 0 for slug, entry in by_id.items()} | front.teasers
        return Survey(min(time for _, time in pages) - self._margin, posts, activity, self._roster(front))

    def thread(self, post: str) -> Thread:
        return self._thread(post, self._ask_for(self._reader, post))

    def reread(self, post: str, version: str) -> Thread | Unchanged:
        reply = self._ask_for(self._reader, post)
        if self._version(reply) == version:
            return Unchanged(self._reader.clock(reply) - self._margin)
        return self._thread(post, reply)

    def roster(self) -> Sequence[Author] | None:
        return self._roster(self._front()[0])

    def members(self, name: str) -> Sequence[Author]:
        """The roster is the only list that the site shows."""
        return []

    def comment(self, post: str, text: str) -> bool:
        typed = for_expressionengine(text)
        may_log_in = may_wait = True
        while True:
            if not self._logged_in:
                self.log_in()
                may_log_in = False
            page = self._post_page(post, self._ask_for(self._writer, post))
            if not self._member and (earlier := bot_member.author_of(typed, page.comments)):
                self._likely_member = earlier  # a run was cut off between sending this and seeing whose it was
                raise self._refused(post, _REPEATED)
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
                self._learn_member(post, typed)
                return False

    def log_in(self) -> None:
        self._account.password_for(self._root)  # before any request, so that a wrong one costs nothing more
        self._logged_in = False
        self._writer.forget_cookies()
        form = self._parse(self._writer.request("GET", self._url(self._layout.login_path))).login_form()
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
        if _WRONG_LOGIN.search(said):
            raise self._account.reject(said)
        if self._list(self._writer.request("GET", self._url(self._layout.front_path))).login_form():
            if not said or re.search("username|password", said, re.IGNORECASE):
                raise self._account.reject(said or "it still shows its login form")
            raise self._writer.failure(f"did not log the bot in ({self._account.quote(said)}); {TRY_LATER}")
        self._logged_in = True

    def takes_comments(self, post: str) -> bool:
        """Whether the post shows its comment form to the bot, once `log_in` has been called."""
        return self._post_page(post, self._ask_for(self._writer, post)).comment_form() is not None

    def archived(self, month: datetime) -> list[str]:
        """The posts that the archive lists for that month."""
        return [entry.post.id for page, _ in self._month(month.year, month.month) for entry in page.entries]

    @property
    def _member(self) -> str | None:
        """The bot's member id, if that is certain."""
        return self._layout.bot_member or self.memory.get(self._member_key)

    def _learn_member(self, post: str, typed: str) -> None:
        """The bot is whoever the blog says wrote the comment that it has just sent."""
        if not self._member:
            with suppress(SiteError):  # the next comment will serve
                if member := bot_member.author_of(typed, self.thread(post).comments):
                    self.memory[self._member_key] = member

    def _front(self) -> tuple[Listing, datetime]:
        reply = self._reader.request("GET", self._url(self._layout.front_path))
        version = self._version(reply)
        listing = Listing.load(self.memory.get(_FRONT_PAGE))
        if listing is None or listing.version != version:
            listing = Listing.of(self._list(reply), version)
            self.memory[_FRONT_PAGE] = listing.dump()
        return listing, self._reader.clock(reply)

    def _version(self, reply: Response) -> str:
        return version_of(reply.content, f"{reply.url} {self._layout} {self._member}")

    def _thread(self, post: str, reply: Response) -> Thread:
        page, clocks = self._post_page(post, reply), [self._reader.clock(reply)]
        entry, comments = page.entries[0], list(page.comments)
        for _ in range(MAX_PAGES):
            is_full = sum(len(comment.html) for comment in comments) > MAX_THREAD
            if is_full or not page.comments or not (link := page.link_to_page(len(comments))):
                break
            further = self._ask_for(self._reader, post, link)
            clocks.append(self._reader.clock(further))
            page = self._post_page(post, further)
            if page.comments and page.comments[0].time < comments[-1].time:
                break  # the first page again: the site has links to pages, but ignores the offset
            comments += page.comments
        comments.sort(key=lambda comment: comment.time)
        shown, count = len(comments), entry.comment_count
        # With no count to go by, a thread that exactly fills a page has probably been cut there.
        is_cut = shown == _COMMENTS_A_PAGE if count is None else shown < count
        began = min([entry.post.time, *(comment.time for comment in comments[:1])])
        member = self._member or self._guess_member(comments)
        return Thread(
            min(clocks) - self._margin,
            self._placed(replace(entry.post, id=post, time=began), member),
            [replace(comment, author=bot_member.marked(comment.author, member)) for comment in comments],
            activity=shown if count is None else count,
            complete=not is_cut,
            version=self._version(reply) if len(clocks) == 1 else "",
        )

    def _guess_member(self, comments: Sequence[Comment]) -> str | None:
        self._likely_member = self._likely_member or bot_member.likely_author_of_notices(self._account.user, comments)
        return self._likely_member

    def _months_behind(self, front: Listing, since: datetime) -> Iterator[tuple[int, int]]:
        """The months that may have posts since then which the front page has no room for."""
        times = [entry.post.time for entry in front.entries]
        if not times:
            return
        # An old sticky post proves nothing. Those come first, but one at the very end is allowed for too.
        reach = max(times[-2:]) if len(times) > 2 else times[-1]
        if reach < since:
            return
        first, last = _month_number(since.astimezone(UTC)), _month_number(reach)
        if last - first >= MAX_MONTHS:
            raise SiteError(f"The bot reads at most {MAX_MONTHS} months of the blog's archive; set a later `since`.")
        for months in range(last, first - 1, -1):
            yield months // 12, months % 12 + 1

    def _month(self, year: int, month: int) -> list[tuple[Listing, datetime]]:
        """Its pages, each with its time."""
        path = self._layout.month_path.replace("{year}", str(year)).replace("{month}", f"{month:02}")
        pages: list[tuple[Listing, datetime]] = []
        url: str | None = self._url(path)
        while url and len(pages) < MAX_PAGES:
            reply = self._reader.request("GET", url)
            page = self._list(reply)
            pages.append((Listing.of(page), self._reader.clock(reply)))
            url = page.link_to_page(sum(len(each.entries) for each, _ in pages)) if page.entries else None
        return pages

    def _list(self, reply: Response) -> "BlogPage":
        page = self._parse(reply)
        if not page.entries and not page.is_empty_list:
            raise self._no_posts(reply.url)
        return page

    def _ask_for(self, session: Session, post: str, url: str = "") -> Response:
        reply = session.request("GET", url or self._post_url(post), tolerate=_NOT_FOUND, may_cut=True)
        if reply.status_code in _NOT_FOUND:
            raise self._missing(post)
        return reply

    def _post_page(self, post: str, reply: Response) -> "BlogPage":
        page = self._parse(reply, single=True)
        if not page.entries:
            raise self._missing(post) if page.lacks_its_post else self._no_posts(reply.url)
        if page.entries[0].post.id.casefold() not in ("", post.casefold()):
            raise self._missing(post)  # ExpressionEngine answers an unknown name with its newest post
        return page

    def _parse(self, reply: Response, single: bool = False) -> "BlogPage":
        from parsers.blog import pages  # noqa: PLC0415 - an idle poll parses nothing, and cron pays for imports

        now = self._reader.clock(reply)
        charset = reply.encoding if "charset" in reply.headers.get("Content-Type", "").lower() else None
        try:
            return pages.BlogPage(pages.decode(reply.content, charset), reply.url, now, self._layout, single)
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
            page = self._parse(reply)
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

    def _missing(self, post: str) -> Missing:
        return Missing(f'{self._reader.name} has no post "{post}"; check its name, and whether it is still public.')

    def _no_posts(self, url: str) -> SiteError:
        return SiteError(
            f"The blog's page {url} shows no post; if a browser finds no terms, challenge or error page there,"
            " set `title` in the blog's selectors."
        )

    def _url(self, path: str) -> str:
        return self._root + path.lstrip("/")

    def _post_url(self, post: str) -> str:
        return self._url(self._layout.post_path.replace("{slug}", quote(post, safe="")))

    def _placed(self, post: Post, member: str | None) -> Post:
        return replace(post, author=bot_member.marked(post.author, member), url=self._post_url(post.id))

    def _roster(self, front: Listing) -> list[Author] | None:
        member = self._member or bot_member.only_member_named(self._account.user, front.roster)
        return [bot_member.marked(player, member) for player in front.roster] or None


def _month_number(time: datetime) -> int:
    """Counted from January of the year 0."""
    return time.year * 12 + time.month - 1
