"""BlogNomic's pages as posts, comments, players and forms.

A post may hold any HTML, well formed or not. So parts are found by their order on the page rather than by
their nesting, and what players wrote is lifted out before anything else is looked for.
"""

import re
from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass, field, fields, replace
from datetime import datetime
from itertools import takewhile
from typing import Self, TypeVar, get_args
from urllib.parse import unquote, urljoin, urlsplit

import soupsieve
from bs4.dammit import EncodingDetector
from bs4.element import NavigableString, PageElement, Tag

from parsers.blog.messages import MAX_THREAD, VOTABLE, Author, Comment, Post, Status
from parsers.blog.soup import MAX_TAGS, parse_page, readable_length
from parsers.blog.times import STAMP, read_times

T = TypeVar("T")
R = TypeVar("R")
_CSS, _PATTERN, _PATH = "a CSS selector", "a regular expression", "a path"
_PATH_SLOTS = {"post_path": ["{slug}"], "month_path": ["{year}", "{month}"], "next_page": ["{offset}"]}


class PageError(ValueError):
    """The page is not what was asked for, or the layout does not fit it."""


def _setting(kind: str, default: str) -> str:
    return field(default=default, metadata={"kind": kind})


@dataclass(frozen=True, slots=True)
class Layout:
    """Where things are on the site. docs/sites.md explains each."""

    content: str = _setting(_CSS, "#main2")
    title: str = _setting(_CSS, "h3.post-title")
    footer: str = _setting(_CSS, "p.post-footer")
    comment: str = _setting(_CSS, "div.comment")
    comment_author: str = _setting(_CSS, "h3")
    comment_body: str = _setting(_CSS, "div.commentbody")
    roster: str = _setting(_CSS, "#PlayerList")
    password_field: str = _setting(_CSS, "form input[type=password]")
    comment_field: str = _setting(_CSS, "form textarea[name=comment]")
    member_link: str = _setting(_PATTERN, r"/member/(\d+)/?$")
    comment_count: str = _setting(_PATTERN, r"Comments? ?\((\d{1,6})\)")
    admin_stamp: str = _setting(_PATTERN, r"Adminned at (.{1,40}) UTC\W*$")
    page_end: str = _setting(_PATTERN, r"</(body|html)\s*>")
    front_path: str = _setting(_PATH, "/")
    login_path: str = _setting(_PATH, "/")
    post_path: str = _setting(_PATH, "/archive/{slug}")
    month_path: str = _setting(_PATH, "/{year}/{month}/")
    next_page: str = _setting(_PATH, "/P{offset}")
    date_order: str = "auto"
    bot_member: str = ""

    @classmethod
    def changed(cls, changes: Mapping[str, str]) -> Self:
        """The defaults with some changes, or a ValueError that names a bad one."""
        kinds = {each.name: each.metadata.get("kind") for each in fields(cls)}
        for key, value in changes.items():
            if key not in kinds:
                raise ValueError(f"`{key}` is unknown; the keys are {', '.join(kinds)}")
            try:
                if kinds[key] == _CSS:
                    soupsieve.compile(value)
                elif kinds[key] == _PATTERN and not re.compile(value).groups and key != "page_end":
                    raise ValueError(f"`{key}` needs round brackets around the part to read")
            except (soupsieve.SelectorSyntaxError, NotImplementedError, re.error):
                raise ValueError(f"`{key}` is not {kinds[key]}") from None
            if not all(slot in value for slot in _PATH_SLOTS.get(key, ())):
                raise ValueError(f"`{key}` must contain {' and '.join(_PATH_SLOTS[key])}")
        if changes.get("date_order", "auto") not in ("auto", "day-first", "month-first"):
            raise ValueError("`date_order` must be auto, day-first or month-first")
        return cls(**changes)


@dataclass(frozen=True, slots=True)
class ListedPost:
    post: Post  # at the end of its minute, with no id if the page does not link to it
    comment_count: int | None


@dataclass(frozen=True, slots=True)
class Form:
    action: str
    hidden: Mapping[str, str]
    field: str  # the name of the password field or the comment box
    user_field: str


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

    def __init__(self, html: str, url: str, now: datetime, layout: Layout, single: bool = False) -> None:
        self._url, self._now, self._layout = url, now, layout
        before, _, after = layout.post_path.strip("/").partition("{slug}")
        self._post_link = re.compile(rf"/{re.escape(before)}([^/]+){re.escape(after)}(?:/P\d+)?/?$")
        length = readable_length(html)
        self._soup = parse_page(html[:length], f"{layout.title}, {layout.footer}, {layout.comment}, {layout.roster}")
        # The start of a huge thread is of use, since its count shows that comments are missing.
        is_cut = length < len(html)
        if is_cut and not (single and self._soup.select_one(layout.comment)):
            raise PageError(f"it has more than {MAX_THREAD:,} characters or {MAX_TAGS:,} tags")
        spans = self._post_spans(single)
        if spans and not is_cut and not re.search(layout.page_end, html, re.IGNORECASE):
            raise PageError("it is cut short (nothing matches `page_end`)")
        self.entries = _readable(spans, lambda span: self._entry(*span, single))
        for half_read in self._soup.select(layout.comment)[-1:] if is_cut else ():
            half_read.extract()
        self.comments = self._comments() if single and spans else []

    @property
    def text(self) -> str:
        """What the site itself says, without what players wrote."""
        return _words(self._soup.body or self._soup)

    @property
    def is_empty_list(self) -> bool:
        """Whether the place for posts is there and blank, as it is not on a terms or challenge page."""
        content = self._soup.select_one(self._layout.content)
        return content is not None and not _words(content) and not content.find(["form", "iframe", "script"])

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

    def _post_spans(self, single: bool) -> list[tuple[Tag, Tag]]:
        """Each title with its last footer, so that a title or footer typed into a post is only part of its text."""
        titles = {id(title) for title in self._soup.select(self._layout.title)}
        groups: list[list[Tag]] = []
        for mark in self._soup.select(f"{self._layout.title}, {self._layout.footer}"):
            if id(mark) in titles and not (groups and (single or len(groups[-1]) == 1)):
                groups.append([mark])
            elif id(mark) not in titles and groups:
                groups[-1].append(mark)
        for title, *footers in groups:
            if not footers:
                raise PageError(f'nothing after "{_words(title)[:80]}" matches `footer`')
        return [(title, max(reversed(footers), key=self._has_time)) for title, *footers in groups]

    def _has_time(self, footer: Tag) -> bool:
        return bool(read_times([_words(footer)], self._layout.date_order, None, self._now))

    def _entry(self, title: Tag, footer: Tag, single: bool) -> ListedPost:
        name = _words(title)
        body = _lift_between(title, footer)
        links = footer.select("a[href]")
        slugs = (self._post_link.search(urlsplit(self._on_site(link)).path) for link in title.select("a") + links)
        slug = next((unquote(found[1]) for found in slugs if found), "")
        if not slug and not single:
            raise PageError(f'"{name[:80]}" has no link that matches `post_path`')
        byline = _words(footer)
        times = read_times([byline], self._layout.date_order, None, self._now)
        if not times:
            raise PageError(f'the `footer` of "{name[:80]}" has no time that can be read')
        guest = re.search(r"\bby (.{1,80}?) at ", byline)
        author = next(filter(None, map(self._member, links)), Author(None, guest[1] if guest else ""))
        adminned = self._lift_admin_note(body)
        # The site rounds a post's time down to the minute. Its end is the only moment when the post surely existed.
        post = Post(slug, name, author, times[0].replace(second=times[0].second or 59), _inner_html(body))
        status = _status(title, post)
        counts = list(re.finditer(self._layout.comment_count, byline, re.IGNORECASE))
        return ListedPost(
            replace(post, status=status, resolved=adminned if status not in (None, "open") else None),
            int(counts[-1][1]) if counts else None,
        )

    def _lift_admin_note(self, body: Tag) -> datetime | None:
        """Remove the note with which an admin closed a post, and tell when that was."""
        whole = _words(body)
        stamp = re.search(self._layout.admin_stamp, whole, re.IGNORECASE)
        if not stamp:
            return None
        # The note is the smallest box round the stamp, or just its paragraph where it shares the post's own box.
        last = [text for text in body.strings if text.strip()][-1]
        holders = [(parent, words) for parent in last.parents if stamp[0] in (words := _words(parent))]
        boxes = [parent for parent, words in holders if parent.name == "div" and words != whole]
        paragraphs = [parent for parent, words in holders if words.startswith(stamp[0]) and parent is not body]
        for note in (boxes + paragraphs)[:1]:
            note.extract()
        times = read_times([stamp[1]], self._layout.date_order, None, self._now)
        return times[0] if times else None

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
        author = self._member(link) or Author(None, _words(heading).partition(":")[0].strip())
        return author, byline if STAMP.search(byline) else _words(box), body.decode_contents().strip()

    def _member(self, link: Tag | None) -> Author | None:
        found = re.search(self._layout.member_link, self._on_site(link))
        return Author(found[1], _words(link)) if found and link else None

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


def _words(element: Tag) -> str:
    return " ".join(element.get_text(" ").split())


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
    while True:
        parts = [part for part in body.contents if _has_content(part)]
        if len(parts) != 1 or not isinstance(parts[0], Tag) or parts[0].name != "div" or parts[0].attrs:
            return body.decode_contents().strip()
        body = parts[0]


def _has_content(part: PageElement) -> bool:
    if not isinstance(part, Tag):
        return bool(str(part).strip())
    return part.name != "div" or any(part.stripped_strings) or part.find("img") is not None
