"""BlogNomic's pages as posts, comments, players and forms.

A post may hold any HTML, well formed or not. So parts are found by their order on the page rather than by
their nesting, and what players wrote is lifted out before anything else is looked for.
"""

import re
from collections.abc import Callable, Iterable
from contextlib import suppress
from dataclasses import replace
from datetime import datetime
from itertools import islice, pairwise, takewhile
from typing import NamedTuple, TypeVar, get_args
from urllib.parse import unquote, urljoin, urlsplit

from bs4.dammit import EncodingDetector
from bs4.element import NavigableString, PageElement, Tag

from parsers.blog.admin_notes import lift_admin_note
from parsers.blog.layout import BlogLayout, Form, ListedPost, PageError
from parsers.blog.messages import MAX_THREAD, VOTABLE, Author, Comment, Post, Status
from parsers.blog.soup import MAX_TAGS, parse_page, readable_length, words_in
from parsers.blog.times import STAMP, read_times

T = TypeVar("T")
R = TypeVar("R")
_TEASER_COUNT = re.compile(r"\((\d{1,6}) comments?\)", re.IGNORECASE)


class _Marks(NamedTuple):
    """Titles, and the footers that follow them."""

    titles: list[Tag]
    footers: list[Tag]


def decode(body: bytes, charset: str | None = None) -> str:
    """A stray byte in one comment spoils only itself, where guessing the encoding could spoil every name."""
    body, marked = EncodingDetector.strip_byte_order_mark(body)
    declared = EncodingDetector.find_declared_encoding(body, is_html=True)
    try:
        return body.decode(marked or charset or declared or "utf-8", "replace")
    except (LookupError, ValueError):
        return body.decode("utf-8", "replace")


class BlogPage:
    """A list of posts; or with `single`, one post and its comments; or any other page, which has no entries."""

    def __init__(self, html: str, url: str, now: datetime, layout: BlogLayout, single: bool = False) -> None:
        self._url, self._now, self._layout = url, now, layout
        before, _, after = layout.post_path.strip("/").partition("{slug}")
        self._post_link = re.compile(rf"/{re.escape(before)}([^/]+){re.escape(after)}(?:/P\d+)?/?$")
        length = readable_length(html)
        self._soup = parse_page(html[:length], f"{layout.title}, {layout.footer}, {layout.comment}, {layout.roster}")
        # The start of a huge thread is of use, since its count shows that comments are missing.
        is_cut = length < len(html)
        if is_cut and not (single and self._soup.select_one(layout.comment)):
            raise PageError(f"it has more than {MAX_THREAD:,} characters or {MAX_TAGS:,} tags")
        spans, teasers = self._post_spans(single)
        if spans and not is_cut and not re.search(layout.page_end, html, re.IGNORECASE):
            raise PageError("it is cut short (nothing matches `page_end`)")
        # The comment counts, by slug, of sticky posts that are shown with no footer.
        self.teasers = dict(filter(None, (self._teaser(*span) for span in teasers)))
        self.entries = _readable(spans, lambda span: self._entry(*span, single))
        if is_cut and (boxes := self._soup.select(layout.comment)):
            boxes[-1].extract()  # it is only half read
        self.comments = self._comments() if single and spans else []

    @property
    def text(self) -> str:
        """What the site itself says, without what players wrote."""
        return words_in(self._soup.body or self._soup)

    @property
    def is_empty_list(self) -> bool:
        """Whether the place for posts is there and blank, as it is not on a terms or challenge page."""
        content = self._soup.select_one(self._layout.content)
        return content is not None and not words_in(content) and not content.find(["form", "iframe", "script"])

    @property
    def lacks_its_post(self) -> bool:
        """Whether this is a post's page with no post, as the site gives for one that is closed or deleted."""
        content = self._soup.select_one(self._layout.content)
        if content is None or content.select_one(f"{self._layout.title}, {self._layout.footer}"):
            return False
        return self.is_empty_list or re.match(r"(?:no )?comments\b", words_in(content), re.IGNORECASE) is not None

    def roster(self) -> list[Author] | None:
        links = [link for place in self._soup.select(self._layout.roster) for link in place.select("a[href]")]
        members = filter(None, map(self._member, links))
        return [replace(member, name=member.name.rstrip("* ")) for member in members] or None

    def link_to_page(self, offset: int) -> str | None:
        """The address of the page that goes on after that many posts or comments, if there is one."""
        ending = self._layout.next_page.replace("{offset}", str(offset)).rstrip("/")
        targets = (self._on_site(link) for link in self._soup.select("a[href]"))
        return next((target for target in targets if target.rstrip("/").endswith(ending)), None)

    def login_form(self) -> Form | None:
        return self._form(self._layout.password_field)

    def comment_form(self) -> Form | None:
        return self._form(self._layout.comment_field)

    def _post_spans(self, single: bool) -> tuple[list[tuple[Tag, Tag]], list[tuple[Tag, Tag | None]]]:
        """Each post's title with its last footer; and each teaser's title with the title that follows it.

        A title or footer typed into a post is only part of its text.
        """
        title_ids = {id(title) for title in self._soup.select(self._layout.title)}
        groups: list[_Marks] = []
        for mark in self._soup.select(f"{self._layout.title}, {self._layout.footer}"):
            if id(mark) in title_ids:
                if not groups or (groups[-1].footers and not single):
                    groups.append(_Marks([], []))
                groups[-1].titles.append(mark)
            elif groups:
                groups[-1].footers.append(mark)
        if groups and not groups[0].footers:
            raise PageError(f'nothing after "{words_in(groups[0].titles[0])[:80]}" matches `footer`')
        posts: list[tuple[Tag, Tag]] = []
        teasers: list[tuple[Tag, Tag | None]] = []
        for titles, footers in groups:
            if not footers:
                teasers += zip(titles, [*titles[1:], None], strict=True)
                continue
            footer = max(reversed(footers), key=self._has_time)
            own = 0 if single else self._own_title(titles, footer)
            teasers += pairwise(titles[: own + 1])
            posts.append((titles[own], footer))
        return posts, teasers

    def _own_title(self, titles: list[Tag], footer: Tag) -> int:
        """Which of the titles before a footer is its post's: the first that links where it does, or is no teaser's."""
        if len(titles) == 1:
            return 0
        slug, slugs = self._slug(footer), [self._slug(title) for title in titles]
        if slug and slug in slugs:
            return slugs.index(slug)
        return next((index for index, title in enumerate(titles) if _teaser_count(title) is None), 0)

    def _teaser(self, title: Tag, following: Tag | None) -> tuple[str, int] | None:
        slug, count = self._slug(title), _teaser_count(title)
        if following is not None:
            with suppress(PageError):
                _lift_between(title, following)
        return (slug, count) if slug and count is not None else None

    def _slug(self, *parts: Tag) -> str:
        """Of the first post that these link to."""
        paths = (urlsplit(self._on_site(link)).path for part in parts for link in part.select("a[href]"))
        return next((unquote(found[1]) for found in map(self._post_link.search, paths) if found), "")

    def _has_time(self, footer: Tag) -> bool:
        return bool(read_times([words_in(footer)], self._layout.date_order, None, self._now))

    def _entry(self, title: Tag, footer: Tag, single: bool) -> ListedPost:
        name = words_in(title)
        body = _lift_between(title, footer)
        links = footer.select("a[href]")
        slug = self._slug(title, footer)
        if not slug and not single:
            raise PageError(f'"{name[:80]}" has no link that matches `post_path`')
        byline = words_in(footer)
        times = read_times([byline], self._layout.date_order, None, self._now)
        if not times:
            raise PageError(f'the `footer` of "{name[:80]}" has no time that can be read')
        guest = re.search(r"\bby (.{1,80}?) at ", byline)
        author = next(filter(None, map(self._member, links)), Author(None, guest[1] if guest else ""))
        adminned = lift_admin_note(body, self._layout, self._now)
        # The site rounds a post's time down to the minute. Its end is the only moment when the post surely existed.
        post = Post(slug, name, author, times[0].replace(second=times[0].second or 59), _inner_html(body))
        status = _status(title, post)
        counts = list(re.finditer(self._layout.comment_count, byline, re.IGNORECASE))
        return ListedPost(
            replace(post, status=status, resolved=adminned if status not in (None, "open") else None),
            int(counts[-1][1]) if counts else None,
        )

    def _comments(self) -> list[Comment]:
        boxes = self._soup.select(self._layout.comment)
        self._free_comment_form(boxes)
        # From the last, so that a comment which swallowed the later ones has lost them by its turn.
        known = set(map(id, boxes))
        parts = _readable(reversed(boxes), lambda box: self._comment(_lifted(box, known)))[::-1]
        posted = self.entries[0].post.time.replace(second=0)
        times = read_times([byline for _, byline, _ in parts], self._layout.date_order, posted, self._now)
        if times is None:
            raise PageError("a comment has no time that can be read, or `date_order` is wrong")
        return [Comment(author, time, html, self._url) for (author, _, html), time in zip(parts, times, strict=True)]

    def _free_comment_form(self, boxes: list[Tag]) -> None:
        """The form that follows the comments is the site's, even if one that was left open has swallowed it."""
        fields = self._soup.select(self._layout.comment_field)
        form = fields[-1].find_parent("form") if fields and boxes else None
        if form and any(form is later for later in boxes[-1].find_all_next("form")):
            self._soup.append(form.extract())

    def _comment(self, box: Tag) -> tuple[Author, str, str]:
        """Its author, the words with its time, and its text."""
        body = box.select_one(self._layout.comment_body)
        if body is None:
            raise PageError("a comment has nothing that matches `comment_body`")
        # What follows the text may be the player's own, or the rest of the page: only a last resort for a time.
        ahead = takewhile(lambda node: node is not body, box.descendants)
        byline = " ".join(word for node in ahead if type(node) is NavigableString for word in node.split())
        body.extract()
        heading = box.select_one(self._layout.comment_author)
        if heading is None:
            raise PageError("a comment has nothing that matches `comment_author`")
        link = heading if heading.name == "a" else heading.select_one("a[href]")
        author = self._member(link) or Author(None, words_in(heading).partition(":")[0].strip())
        return author, byline if STAMP.search(byline) else words_in(box), body.decode_contents().strip()

    def _member(self, link: Tag | None) -> Author | None:
        found = re.search(self._layout.member_link, self._on_site(link))
        return Author(found[1], words_in(link)) if found and link else None

    def _on_site(self, link: Tag | None) -> str:
        """Where a link leads, or nothing if that is another site."""
        if link is None or not link.get("href"):
            return ""
        try:
            target = urljoin(self._url, str(link["href"]).strip()).partition("#")[0]
            hosts = {(urlsplit(url).hostname or "").removeprefix("www.") for url in (target, self._url)}
        except ValueError:
            return ""
        return target if len(hosts) == 1 else ""

    def _form(self, selector: str) -> Form | None:
        control = self._soup.select_one(selector)
        form = control.find_parent("form") if control else None
        if control is None or form is None:
            return None
        try:
            action = urljoin(self._url, str(form.get("action", "")).strip())
        except ValueError:
            return None
        hidden = {str(each["name"]): str(each.get("value", "")) for each in form.select("input[type=hidden][name]")}
        user = form.select_one("input[name]:is([type=text], [type=email], :not([type]))")
        return Form(action, hidden, str(control.get("name", "")), str(user["name"]) if user else "username")


def _readable(parts: Iterable[T], read: Callable[[T], R]) -> list[R]:
    """Those that can be read. The others are a player's doing, unless all are: then the layout does not fit."""
    results, errors = [], []
    for part in parts:
        try:
            results.append(read(part))
        except PageError as error:
            errors.append(error)
    if errors and not results:
        raise errors[0]
    return results


def _teaser_count(title: Tag) -> int | None:
    """The "(3 comments)" in a title, or just after it."""
    after = (node for node in islice(title.next_elements, 20) if type(node) is NavigableString)
    found = _TEASER_COUNT.search(" ".join(" ".join(after).split())[: len(words_in(title)) + 40])
    return int(found[1]) if found else None


def _status(title: Tag, post: Post) -> Status | None:
    classes = {name.lower() for name in title.get_attribute_list("class") if name}
    statuses: tuple[Status, ...] = get_args(Status)
    for status in statuses:
        if status != "open" and status in classes:
            return status
    # ExpressionEngine calls every published post "open", so that class says nothing by itself.
    return "open" if post.category in VOTABLE or "proposal" in classes else None


def _lifted(box: Tag, boxes: set[int]) -> Tag:
    """A comment, taken off the page. An outermost one leaves its shell, since extracting searches all siblings."""
    if any(id(parent) in boxes for parent in box.parents):
        return box.extract()
    copy = Tag(name=box.name, attrs=box.attrs)
    copy.extend(list(box.contents))
    return copy


def _lift_between(start: Tag, end: Tag) -> Tag:
    """Move all that lies between two elements out of the page. A quotation left open stays a quotation."""
    around_end = {id(parent) for parent in end.parents}
    lifted = target = Tag(name="div")
    node = _following(start)
    while node is not end:
        if node is None:
            raise PageError("`footer` matches something inside a `title`")
        if isinstance(node, Tag) and id(node) in around_end:
            copy = Tag(name=node.name, attrs=node.attrs)
            target.append(copy)
            target, node = copy, node.contents[0]
        else:
            following = _following(node)
            target.append(node.extract())
            node = following
    return lifted


def _following(node: PageElement) -> PageElement | None:
    while node.next_sibling is None and node.parent is not None:
        node = node.parent
    return node.next_sibling


def _inner_html(body: Tag) -> str:
    """The HTML inside the theme's bare wrappers."""
    filled = _holders_of_content(body)
    while True:
        parts = [part for part in body.contents if id(part) in filled or not _may_be_blank(part)]
        if len(parts) != 1 or not isinstance(parts[0], Tag) or parts[0].name != "div" or parts[0].attrs:
            return body.decode_contents().strip()
        body = parts[0]


def _holders_of_content(body: Tag) -> set[int]:
    """The ids of the elements with words or a picture within. To ask each in turn would take quadratic time."""
    holders: set[int] = set()
    for content in [*(text for text in body.strings if text.strip()), *body.find_all("img")]:
        holders.update(map(id, takewhile(lambda parent: id(parent) not in holders, content.parents)))
    return holders


def _may_be_blank(part: PageElement) -> bool:
    return part.name == "div" if isinstance(part, Tag) else not str(part).strip()
