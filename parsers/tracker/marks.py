"""Numbers that a tracker writes with a mark: $12, 50%, 3/10, 5 ★, or three hearts in a row."""

import re
from decimal import Decimal

from parsers.names import fold
from parsers.tracker.symbols import run_in, split_marks
from parsers.tracker.values import MAX_RUN
from parsers.wiki.caching import cached_if_short

_MARKED = re.compile(
    r"(?P<sign>[-−]?)(?P<before>[$£€¥] ?)?(?P<number>[-−+]?[0-9.,]+)(?P<after> ?[%$£€¥]| ?/ ?[0-9]{1,15})?"
)


@cached_if_short
def unmarked(text: str) -> tuple[str, str]:
    """The number alone, and its marks with {} in its place. Any other text comes back whole, with no marks.

    The marks of a run are its sign, with no {}.
    """
    if len(set(map(fold, run := run_in(text.strip())))) == 1:
        return str(len(run)), run[0] + " " * (" " in text.strip())
    lead, core, tail = split_marks(text.strip())
    found = _MARKED.fullmatch(core)
    if not found or not (lead or tail or found["before"] or found["after"]):
        return text, ""
    return found["sign"] + found["number"], f"{lead}{found['before'] or ''}{{}}{found['after'] or ''}{tail}"


def marked(number: str, marks: str) -> str:
    if is_run(marks):
        fits = number.isdecimal() and int(number) <= MAX_RUN
        return ((marks * int(number)).strip() or "-") if fits else f"{number} {marks.strip()}"
    return re.sub(r"^([$£€¥] ?)([-−])", r"\2\1", marks.format(number)) if marks else number


def is_run(marks: str) -> bool:
    return bool(marks) and "{}" not in marks


def top_of(marks: str) -> Decimal | None:
    """The 10 of 3/10."""
    return Decimal(top[1]) if (top := re.search(r"/ ?([0-9]+)", marks)) else None
