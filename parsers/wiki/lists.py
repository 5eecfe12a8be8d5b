"""The things that a stretch of wikitext lists, as links, list items or table cells."""

import re
from collections.abc import Iterator

from parsers.names import straighten
from parsers.wiki.text import link_targets, visible

_COMMENT = re.compile(r"<!--.*?(?:-->|\Z)", re.DOTALL)
_ITEM = re.compile(r"[*#:;]+|\|(?![-+}])")
_REMARK = re.compile(r" \(| - |: |, (?=[0-9])")


def list_entries(wikitext: str) -> Iterator[tuple[str, ...]]:
    """Each entry's names: a link's target and label, then the words of its item up to any remark."""
    shown = set(link_targets(wikitext))  # markup that hides a link may begin on an earlier line
    for line in _COMMENT.sub("", wikitext).splitlines():
        marker = _ITEM.match(line)
        for item in line[marker.end() :].split("||") if marker else [line]:
            words = _REMARK.split(straighten(visible(item, inline=True)))[0].strip() if marker else ""
            links = link_targets(item)
            for target, label in filter(shown.__contains__, links):
                yield tuple(filter(None, (target.partition("#")[0], label.replace("_", " "), words)))
            if words and not links:
                yield (words,)
