"""Where things are on BlogNomic's pages, and what is read from them. This needs no HTML parser."""

import re
from collections.abc import Mapping
from dataclasses import dataclass, field, fields
from typing import Self

from parsers.blog.messages import Post

_CSS, _PATTERN, _PATH = "a CSS selector", "a regular expression", "a path"
_PATH_SLOTS = {"post_path": ["{slug}"], "month_path": ["{year}", "{month}"], "next_page": ["{offset}"]}
_SIMPLE = r"(?:[a-z]\w*|[.#][a-z][\w-]*)(?:[.#][a-z][\w-]*|\[[a-z]+=[a-z][\w-]*\])*"  # as in div.post
_PLAINLY_CSS = re.compile(rf"{_SIMPLE}(?:(?: > |, | ){_SIMPLE})*", re.IGNORECASE | re.ASCII)


class PageError(ValueError):
    """The page is not what was asked for, or the layout does not fit it."""


def _is_css(selector: str) -> bool:
    if _PLAINLY_CSS.fullmatch(selector):
        return True
    import soupsieve  # noqa: PLC0415 - it brings Beautiful Soup, which an idle poll does without

    try:
        soupsieve.compile(selector)
    except (soupsieve.SelectorSyntaxError, NotImplementedError):
        return False
    return True


def _setting(kind: str, default: str) -> str:
    return field(default=default, metadata={"kind": kind})


@dataclass(frozen=True, slots=True)
class BlogLayout:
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
            if kinds[key] == _CSS and not _is_css(value):
                raise ValueError(f"`{key}` is not {_CSS}")
            try:
                if kinds[key] == _PATTERN and not re.compile(value).groups and key != "page_end":
                    raise ValueError(f"`{key}` needs round brackets around the part to read")
            except re.error:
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
