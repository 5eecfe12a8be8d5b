"""Parsing a blog page so that one player's broken markup spoils only their own message."""

import re
from itertools import islice
from typing import Any

from bs4 import BeautifulSoup
from bs4.element import Tag

from parsers.blog.messages import MAX_THREAD

MAX_NESTING = 500  # moving and reading elements takes time that grows with the square of their depth
MAX_TAGS = 200_000  # opening and closing; an element takes about a kilobyte of memory
_MAX_SUSPECTS = 50  # stretches that are looked into on one page; any more are taken to be runaways

# Where a parser stops seeing tags: a comment, an element that holds only text, or a tag with a quote left open.
_OPENER = re.compile(
    r"<!--(?!-?>)|<(iframe|noembed|noframes|plaintext|script|style|textarea|title|xmp)(?=[\s/>])"
    r"""|<(?:/?[a-z](?!(?:[^<>=]++|=\s*+(?:"[^"<]*+"|'[^'<]*+'|(?!["'])))*+>)|[!?/](?![^<>]*+>))""",
    re.IGNORECASE,
)
_COMMENT_END = re.compile(r"--!?>")
_REST_OF_TAG = re.compile(r"""(?:[^>=]++|=\s*+(?:"[^"]*+"|'[^']*+'|(?!["'])))*+>""")
_SWALLOWED_TAG = re.compile(r"</[a-z]|<[a-z]\w*\s", re.IGNORECASE)
_DEFUSED = "<blockquote hidden>&lt;"  # the rest of the message stays as unseen as it is in a browser


def readable_length(html: str) -> int:
    """How much of a page is within the limits."""
    past = next(islice(re.finditer("<", html), MAX_TAGS, None), None) if len(html) > MAX_TAGS else None
    return min(past.start() if past else len(html), MAX_THREAD)


def parse_page(html: str, landmarks: str) -> BeautifulSoup:
    """`landmarks` selects the site's own parts, which nothing in a message may hide or bury."""
    text = _defused(html.encode(errors="replace").decode(), landmarks)
    return _ShallowSoup("<!DOCTYPE html>" + text, landmarks)


def words_in(element: Tag) -> str:
    return " ".join(element.get_text(" ").split())


def _defused(html: str, landmarks: str) -> str:
    """The page, less each opener that would run on over a landmark."""
    parts, copied, position, suspects = [], 0, 0, 0
    while opener := _OPENER.search(html, position):
        position = opener.end()
        plain_to = html.find("<", position)
        end = _end_of(opener, html, plain_to + 12 if suspects > _MAX_SUSPECTS and plain_to >= 0 else len(html))
        is_suspect = end is None or _SWALLOWED_TAG.search(html, position, end) is not None
        suspects += is_suspect
        if end is None or (is_suspect and _runs_away(opener, html[position:end], landmarks)):
            parts += [html[copied : opener.start()], _DEFUSED]
            copied = opener.start() + 1
        else:
            position = end
    return "".join([*parts, html[copied:]])


def _runs_away(opener: re.Match[str], stretch: str, landmarks: str) -> bool:
    is_tag = not opener[1] and opener[0] != "<!--"
    return is_tag or _ShallowSoup(_OPENER.sub("", stretch), landmarks).select_one(landmarks) is not None


def _end_of(opener: re.Match[str], html: str, limit: int) -> int | None:
    """Where the parser would see tags again, if that is before `limit`."""
    if name := opener[1]:
        closer = re.compile(rf"</{name}[\s/>]", re.IGNORECASE).search(html, opener.end(), limit)
        if not closer or name.lower() == "plaintext":
            return None
        inside = html[opener.end() : closer.start()].lower()
        return None if "<!--" in inside and "<script" in inside else closer.start()  # those two disarm a closer
    find = _COMMENT_END.search if opener[0] == "<!--" else _REST_OF_TAG.match
    found = find(html, opener.end(), limit)
    return found.end() if found else None


class _ShallowSoup(BeautifulSoup):
    """As in a browser, elements past the greatest depth become siblings. A landmark keeps room for its own parts."""

    def __init__(self, html: str, landmarks: str) -> None:
        self._landmarks = landmarks
        self._is_landmark: dict[str, bool] = {}  # by name and attributes
        super().__init__(html, "lxml")

    def handle_starttag(self, name: str, namespace: Any, nsprefix: Any, attrs: Any, *rest: Any, **more: Any) -> Any:
        if len(self.tagStack) > MAX_NESTING // 2:
            if (key := f"{name}{attrs}") not in self._is_landmark:
                probe = Tag(name=name, attrs=dict(attrs))
                probe.parent = self.currentTag
                self._is_landmark[key] = probe.css.match(self._landmarks)
            self.endData()
            depth = MAX_NESTING // 2 if self._is_landmark[key] else MAX_NESTING
            while len(self.tagStack) > depth:
                self.popTag()
        return super().handle_starttag(name, namespace, nsprefix, attrs, *rest, **more)
