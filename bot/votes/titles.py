"""Proposals' titles: their tags, and the ways in which people cite them."""

import re
from collections.abc import Sequence

from parsers.blog.messages import Post
from parsers.names import fold

_PREFIX = re.compile(r"^(?:\s*proposal\s*:\s*)+", re.IGNORECASE)
_TAG = re.compile(r"\[([^\[\]]*)\]")
_BETWEEN_TAGS = re.compile(r"[,;/&+]| and ")


def without_prefix(title: str) -> str:
    return _PREFIX.sub("", title)


def without_tags(title: str) -> str:
    return without_prefix(" ".join(_TAG.sub("", title).split()))


def tags_of(title: str) -> set[str]:
    """Folded. "[Core Rules]" is tagged Core, and "[Core, Appendix]" has two tags."""
    tags = (tag for typed in _TAG.findall(fold(title)) for tag in _BETWEEN_TAGS.split(typed))
    return {re.sub(r" rules?$", "", tag.replace("-", " ").strip()) for tag in tags}


def fate_of(title: str, earlier: Sequence[Post]) -> str:
    """The status of the latest proposal so titled. Failing that, a tag such as "[Core]" may be left off."""
    for plain in (_plain, lambda title: _plain(without_tags(title))):
        for post in reversed(earlier):
            if plain(post.title) == plain(title):
                return "failed" if post.status in ("vetoed", "illegal") else post.status or "unknown"
    return "unknown"


def _plain(title: str) -> str:
    return re.sub("[\"']", "", fold(without_prefix(title))).rstrip(",.; ")
