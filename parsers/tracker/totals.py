"""Telling a row of totals from a player's. Its sums prove nothing, since they are often out of date."""

import re
from collections.abc import Sequence

from parsers.names import fold
from parsers.tracker.cells import cell_name, is_heading
from parsers.tracker.symbols import bare
from parsers.tracker.values import is_blank
from parsers.wiki.caching import cached_if_short
from parsers.wiki.tables import ScannedPage, WikiCell

_TOTAL = r"(?:(?:grand|sub|running|overall|combined|sum)[ -]?)?(?:totals?|sums?)|[σ∑]"
_SURELY = re.compile(rf"{_TOTAL}")
# A player might be called one of these, so its row must also be set apart.
_PERHAPS = re.compile(
    rf"(?:{_TOTAL}) .*|.* totals?|tot|all(?: \w+)?|everyone|overall|combined|(?:al)?together"
    r"|averages?|avg|mean|median"
)
_REMARK = re.compile(r"\([^()]*+\)|[:=.]")
_EMPHASIS = re.compile(r"\s*+(?:''|<(?:b|i|em|strong)>)", re.I)


@cached_if_short
def may_be_totals(name: str) -> bool:
    return bool(_SURELY.fullmatch(_word(name)) or _PERHAPS.fullmatch(_word(name)))


def is_totals(page: ScannedPage, key: WikiCell, cells: Sequence[WikiCell | None], others_stand_out: bool) -> bool:
    """`key` holds a name that may be that of totals, and `cells` are the rest of its row."""
    name = cell_name(page, key)
    is_unlike_others = stands_out(page, key) and not others_stand_out
    all_stand_out = all(stands_out(page, cell) for cell in cells if cell and cell_name(page, cell))
    if is_unlike_others or name.endswith(":") or key.colspan > 1 or (stands_out(page, key) and all_stand_out):
        return True
    texts = (cell_name(page, cell) for cell in cells)
    has_only_amounts = all(is_blank(text) or any(map(str.isdigit, text)) for text in texts)
    return bool(_SURELY.fullmatch(_word(name))) and has_only_amounts


def _word(name: str) -> str:
    return fold(_REMARK.sub("", bare(name)))


def stands_out(page: ScannedPage, cell: WikiCell) -> bool:
    is_styled = "bold" in page.masked[cell.opens : cell.start]
    return is_styled or is_heading(page, cell) or bool(_EMPHASIS.match(page.masked, cell.start, cell.end))
