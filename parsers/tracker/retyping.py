"""Plain words in place of plain words. They cannot upset a table, so the page need not be parsed again."""

import re
from bisect import bisect
from collections.abc import Iterator, Mapping
from contextlib import suppress
from functools import cached_property
from itertools import accumulate, chain, pairwise

from parsers.tracker.addresses import Address, Markup
from parsers.tracker.locating import Locator, cell_at
from parsers.tracker.pieces import Reader
from parsers.tracker.values import is_blank
from parsers.wiki.caching import cached_if_short
from parsers.wiki.tables import Unreadable
from parsers.wiki.text import escape

Span = tuple[int, int]
Retyped = dict[Span, str]  # new words, by where the old ones are
_PLAIN = re.compile(r"(?:[^\W_]|[-+][0-9])[\w .,()/+-]*")
_MOST_LINES = 50  # that differ. With more, it is quicker to parse the page


def _is_plain(value: str) -> bool:
    return not isinstance(value, Markup) and _is_typed_as_shown(value)


@cached_if_short
def _is_typed_as_shown(words: str) -> bool:
    """A blank is left out, since what fills it is styled like the rest of its column."""
    return bool(_PLAIN.fullmatch(words)) and not is_blank(words) and escape(words) == words == Reader().text(words)


class PlainCells:
    """The cells of one page that have plain words, or a dash, and nothing else."""

    def __init__(self, locator: Locator) -> None:
        self._locator, self._text = locator, locator.survey.page.text
        self._spans: dict[Address, Span | None] = {}
        self._cut_at = self._cut({})
        self._addresses: dict[Span, Address | None] = {}
        self._retypable: dict[Address, Span | None] = {}

    def span(self, address: Address) -> Span | None:
        """Where a cell's words are. It is the same for each address that the cell has."""
        if address not in self._spans:
            self._spans[address] = self._find(address)
        return self._spans[address]

    def _find(self, address: Address) -> Span | None:
        try:
            cell = cell_at(self._locator.locate(address)) if address.column else None
        except Unreadable:
            return None
        if cell is None or cell.opens != cell.start:
            return None
        span = _words_in(self._text[cell.start : cell.end], cell.start)
        words = self._text[span[0] : span[1]]
        return span if words == "-" or _is_plain(words) else None

    def _retypable_span(self, address: Address) -> Span | None:
        """The same, but only for a cell whose words have no say in how the page is read."""
        if address not in self._retypable:
            span = self.span(address) if address.table else None
            self._retypable[address] = span if span and self._locator.is_mere_value(address) else None
        return self._retypable[address]

    def retyping(self, retyped: Retyped, changes: Mapping[Address, str | None]) -> Retyped | None:
        """An earlier retyping with these changes too. None if they need more care."""
        words: Retyped = {}
        for address, value in changes.items():
            span = self._retypable_span(address)
            if not span or not value or not _is_plain(value) or not self._is_safe_at(span, value) or span in words:
                return None
            if not _is_plain(retyped.get(span) or self._text[span[0] : span[1]]):
                return None
            words[span] = value
        return retyped | words

    def _is_safe_at(self, span: Span, words: str) -> bool:
        """Touching its pipe, a sign could begin a row or a caption."""
        return words[0] not in "-+" or self._text[span[0] - 1] == " "

    def text_with(self, retyped: Retyped) -> str:
        spans, pieces = self._cut_at  # play soon retypes the same cells again and again
        if spans.keys() != retyped.keys():
            spans, pieces = self._cut_at = self._cut(retyped)
        pieces = pieces.copy()
        pieces[1::2] = map(retyped.__getitem__, spans)
        return "".join(pieces)

    def _cut(self, retyped: Retyped) -> tuple[dict[Span, None], list[str]]:
        """The spans in order, and the text in pieces, of which every other one is a span."""
        spans = sorted(retyped)
        cuts = [0, *chain.from_iterable(spans), len(self._text)]
        return dict.fromkeys(spans), [self._text[start:end] for start, end in pairwise(cuts)]

    def guess_retyping(self, old: str, new: str) -> Retyped:
        """The plain words in which `new` differs from `old`, a retyping of this page. It may differ in more."""
        olds, news = old.split("\n"), new.split("\n")
        if not len(olds) == len(news) == len(self._lines):
            return {}
        differing = [number for number, line in enumerate(olds) if line != news[number]]
        return {
            span: words
            for number in differing[:_MOST_LINES]
            for span, words in self._retyped_in(number, olds[number], news[number])
        }

    def _retyped_in(self, number: int, old: str, new: str) -> Iterator[tuple[Span, str]]:
        start, line = self._lines[number]
        start += len("|")
        for original, was, now in zip(*(each[1:].split("||") for each in (line, old, new)), strict=False):
            if was != now:
                span, words = _words_in(original, start), now.strip(" ")
                if (words == "-" or _is_plain(words)) and self._is_safe_at(span, words) and self.address_at(span):
                    yield span, words
            start += len(original) + len("||")

    def address_at(self, span: Span) -> Address | None:
        """That of the retypable cell whose words are there."""
        if span not in self._addresses:
            self._addresses[span] = self._find_address(span)
        return self._addresses[span]

    def _find_address(self, span: Span) -> Address | None:
        starts, rows = self._rows
        if found := bisect(starts, span[0]):
            table, row = rows[found - 1]
            with suppress(Unreadable):
                entry = self._locator.entry(table, row)  # the first of joined tables gives its spelling
                name = entry.name if entry else row
                cells = (Address(table, name, column) for column in self._locator.columns(table))
                return next((address for address in cells if self._retypable_span(address) == span), None)
        return None

    @cached_property
    def _lines(self) -> list[tuple[int, str]]:
        """Each with where it starts."""
        lines = self._text.split("\n")
        return list(zip(accumulate((len(line) + 1 for line in lines), initial=0), lines, strict=False))

    @cached_property
    def _rows(self) -> tuple[list[int], list[tuple[str, str]]]:
        """Where each named row starts, and its table and name."""
        rows = sorted(
            (entry.row.start, (sheets[0].name, entry.name))
            for sheets in self._locator.survey.sheets.values()
            for sheet in sheets
            for entry, *_ in sheet.entries.values()
        )
        return [start for start, _ in rows], [row for _, row in rows]


def _words_in(typed: str, start: int) -> Span:
    """Where a cell's text is without its padding."""
    return start + len(typed) - len(typed.lstrip(" ")), start + len(typed.rstrip(" \r\n"))
