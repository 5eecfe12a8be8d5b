"""A column of numbers such as $12, 50%, 3/10 or a run of one sign."""

from decimal import Decimal
from typing import Any

from bot.engine import columns
from parsers.names import fold
from parsers.tracker import values
from parsers.tracker.marks import is_run, marked, top_of, unmarked


class Marked(columns.Decimals):
    """A change keeps the cell's marks, and stops at the 10 of 3/10."""

    usual_marks = ""  # for a cell that was blank

    def _amount(self, text: str) -> Decimal:
        number, marks = unmarked(text)
        is_other_sign = is_run(marks) and fold(marks) != fold(self.usual_marks)
        return super()._amount(text if is_other_sign else number)

    def _format(self, value: Any, old: str, owner: columns.Owner) -> str:
        number, marks = unmarked(old)
        if (top := top_of(marks)) is not None:
            value = min(value, max(top, self._amount(old)))
        is_first = values.is_blank(old) and top_of(self.usual_marks) is None  # another row's top is not this one's
        if is_first or (is_run(self.usual_marks) and (is_run(marks) or old == "0")):
            marks = self.usual_marks
        new = super()._format(value, number, owner)
        return old if new == number else marked(new, marks)
