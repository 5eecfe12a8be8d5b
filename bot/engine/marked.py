"""A column of numbers such as $12, 50% or 3/10."""

from decimal import Decimal
from typing import Any

from bot.engine import columns
from parsers.tracker import values
from parsers.tracker.marks import marked, top_of, unmarked


class Marked(columns.Decimals):
    """A change keeps the cell's marks, and stops at the 10 of 3/10."""

    usual_marks = ""  # for a cell that was blank

    def _amount(self, text: str) -> Decimal:
        return super()._amount(unmarked(text)[0])

    def _format(self, value: Any, old: str, owner: columns.Owner) -> str:
        number, marks = unmarked(old)
        if (top := top_of(marks)) is not None:
            value = min(value, max(top, self._amount(old)))
        if values.is_blank(old) and top_of(self.usual_marks) is None:  # another row's top is not this one's
            marks = self.usual_marks
        new = super()._format(value, number, owner)
        return old if new == number else marked(new, marks)
