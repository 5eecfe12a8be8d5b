"""Numbers that a tracker writes with a mark: $12, 50% or 3/10."""

import re
from decimal import Decimal
from typing import Any, ClassVar

from bot.engine import columns
from parsers import values

_MARKED = re.compile(
    r"(?P<sign>[-−]?)(?P<before>[$£€¥] ?)?(?P<number>[-−+]?[0-9.,]+)(?P<after> ?[%$£€¥]| ?/ ?[0-9]{1,15})?"
)


def unmarked(text: str) -> tuple[str, str]:
    """The number alone, and its marks with {} in its place."""
    found = _MARKED.fullmatch(text.strip())
    if not found or not (found["before"] or found["after"]):
        return text, ""
    return found["sign"] + found["number"], f"{found['before'] or ''}{{}}{found['after'] or ''}"


class Marked(columns.Decimals):
    """A change keeps the cell's marks, and stops at the 10 of 3/10."""

    _kind: ClassVar[Any] = "text"  # undo can take the difference only of plain numbers
    usual_marks = ""  # for a cell that was blank

    def _amount(self, text: str) -> Decimal:
        return super()._amount(unmarked(text)[0])

    def _format(self, value: Any, old: str, owner: columns.Owner) -> str:
        number, marks = unmarked(old)
        if top := marks.partition("/")[2]:
            value = min(value, max(Decimal(top), self._amount(old)))
        new = super()._format(value, number, owner)
        marks = marks or (self.usual_marks if values.is_blank(old) and "/" not in self.usual_marks else "{}")
        return old if new == number else re.sub(r"^([$£€¥] ?)([-−])", r"\2\1", marks.format(new))

    def __set__(self, owner: columns.Owner, value: Any) -> None:
        columns.Column.__set__(self, owner, value)
