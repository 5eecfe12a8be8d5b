"""Plain words in place of plain words. They cannot upset a table, so the page need not be parsed again."""

import re

from parsers.tracker.addresses import Address
from parsers.tracker.locating import Locator, cell_at
from parsers.tracker.pieces import Reader
from parsers.tracker.splices import Markup
from parsers.tracker.values import is_blank
from parsers.wiki.caching import cached_if_short
from parsers.wiki.tables import Unreadable
from parsers.wiki.text import escape

Span = tuple[int, int]
_PLAIN = re.compile(r"[^\W_][\w .,()/+-]*")


def is_plain(value: str | None) -> bool:
    return value is not None and not isinstance(value, Markup) and _is_typed_as_shown(value)


@cached_if_short
def _is_typed_as_shown(words: str) -> bool:
    """A blank is left out, since what fills it is styled like the rest of its column."""
    return bool(_PLAIN.fullmatch(words)) and not is_blank(words) and escape(words) == words == Reader().text(words)


class PlainCells:
    """The cells of one page that have plain words and nothing else."""

    def __init__(self, locator: Locator) -> None:
        self._locator = locator
        self._spans: dict[Address, Span | None] = {}
        self._free: dict[Address, bool] = {}

    def span(self, address: Address) -> Span | None:
        """Where a cell's words are. It is the same for each address that the cell has."""
        if address not in self._spans:
            self._spans[address] = self._find(address)
        return self._spans[address]

    def can_retype(self, address: Address) -> bool:
        if address not in self._free:
            self._free[address] = bool(address.table and self.span(address)) and self._locator.is_mere_value(address)
        return self._free[address]

    def _find(self, address: Address) -> Span | None:
        try:
            cell = cell_at(self._locator.locate(address)) if address.column else None
        except Unreadable:
            return None
        if cell is None or cell.opens != cell.start:
            return None
        typed = self._locator.survey.page.text[cell.start : cell.end].rstrip(" \r\n")
        words = typed.lstrip(" ")
        end = cell.start + len(typed)
        return (end - len(words), end) if _is_typed_as_shown(words) else None
