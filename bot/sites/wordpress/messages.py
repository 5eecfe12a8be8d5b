"""Posts and comments from the JSON of WordPress's API."""

import html
import re
from dataclasses import replace
from datetime import UTC, datetime
from typing import Any

from parsers.blog.messages import VOTABLE, Author, Post, Status

Json = dict[str, Any]

_CLOSED: tuple[Status, ...] = ("vetoed", "illegal", "enacted", "failed")
_TITLE_MARKER = re.compile(rf"^\[({'|'.join(_CLOSED)})\]|\[({'|'.join(_CLOSED)})\]$", re.IGNORECASE)


def is_public(post: Json) -> bool:
    """An Editor who is logged in is shown drafts and private posts too."""
    return post["status"] == "publish" and not post["content"]["protected"]


def author_name(post: Json) -> str | None:
    """None if the site hides its users."""
    name: str | None = post.get("_embedded", {}).get("author", [{}])[0].get("name")
    return name


def read_post(found: Json, author: Author) -> Post:
    groups = [group for group in found.get("_embedded", {}).get("wp:term", ()) if isinstance(group, list)]
    labels = {plain(term["name"]).lower().replace("judgement", "judgment") for group in groups for term in group}
    title = plain(found["title"]["rendered"])
    unmarked = _TITLE_MARKER.sub("", title).strip()
    post = Post(str(found["id"]), unmarked, author, time_of(found), found["content"]["rendered"], found["link"])
    if post.category not in VOTABLE:
        filed = [kind for kind in VOTABLE if {kind, re.sub(r"^\w+", r"\g<0>s", kind)} & labels]
        if not filed:
            return replace(post, title=title)
        post = replace(post, title=f"{filed[0].capitalize()}: {unmarked}")
    labels |= {marker[0].strip("[]").lower() for marker in _TITLE_MARKER.finditer(title)}
    return replace(post, status=next((status for status in _CLOSED if status in labels), "open"))


def time_of(found: Json, field: str = "date_gmt") -> datetime:
    return datetime.fromisoformat(found[field]).replace(tzinfo=UTC)


def plain(rendered: str) -> str:
    return " ".join(html.unescape(re.sub("<[^<>]*>", "", rendered)).split())
