"""Numbers that a tracker writes with a mark: $12, 50% or 3/10."""

import re
from decimal import Decimal

_MARKED = re.compile(
    r"(?P<sign>[-−]?)(?P<before>[$£€¥] ?)?(?P<number>[-−+]?[0-9.,]+)(?P<after> ?[%$£€¥]| ?/ ?[0-9]{1,15})?"
)


def unmarked(text: str) -> tuple[str, str]:
    """The number alone, and its marks with {} in its place. Any other text comes back whole, with no marks."""
    found = _MARKED.fullmatch(text.strip())
    if not found or not (found["before"] or found["after"]):
        return text, ""
    return found["sign"] + found["number"], f"{found['before'] or ''}{{}}{found['after'] or ''}"


def marked(number: str, marks: str) -> str:
    return re.sub(r"^([$£€¥] ?)([-−])", r"\2\1", marks.format(number)) if marks else number


def top_of(marks: str) -> Decimal | None:
    """The 10 of 3/10."""
    return Decimal(top) if (top := marks.partition("/")[2]) else None
