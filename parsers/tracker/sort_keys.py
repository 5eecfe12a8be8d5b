"""The keys by which a sortable table orders its cells."""

import re
from collections.abc import Iterable
from contextlib import suppress
from decimal import Decimal

from parsers.tracker import values
from parsers.tracker.marks import unmarked

_KEY = re.compile(
    r"""(?<![\w-])data-sort-value\s*+=\s*+(?:"([^"]*+)"|'([^']*+)'|([^\s|>"']++))"""
    r"""|<span[^<>]*?display\s*+:\s*+none[^<>]*+>([-0-9.]++)</span>""",
    re.I,
)


def key_in(source: str) -> str | None:
    return found[found.lastindex or 0] if (found := _KEY.search(source)) else None


def with_key_for(source: str, old: str, new: str, others: Iterable[tuple[str, str]]) -> str:
    """`source` with its sort key changed as its text was. `others` are the column's texts, each with its wikitext."""
    if not (found := _KEY.search(source)):
        return source
    group = found.lastindex or 0
    alike = (key for text, typed in others if text == new and (key := key_in(typed)) is not None)
    key = _following(found[group], old, new) or next(alike, new)
    typed = re.sub(r"[^\w .,:/+-]|__", lambda mark: f"&#{ord(mark[0][0])};", " ".join(key.split()))
    return (
        source[: found.start(group)]
        + (f'"{typed}"' if group == 3 and " " in typed else typed)
        + source[found.end(group) :]
    )


def _following(key: str, old: str, new: str) -> str | None:
    """The new key, if the old one was a number for a number, or the size of a list."""
    if _number(key) is None:
        return None
    if (number := _number(new)) is not None:
        is_padded = key[:1] == "0" and key[1:2].isdigit()
        return f"{number:f}".zfill(len(key) if is_padded else 0)
    with suppress(ValueError):
        before, after = (sum(values.read_counts(text).values()) for text in (old, new))
        if _number(key) == before and max(before, after) > 1:
            return str(after)
    return None


def _number(text: str) -> Decimal | None:
    with suppress(ValueError):
        return values.read_number(unmarked(text)[0]) or Decimal(0)
    return None
