"""The Tracker: reading and changing a page's cells by their addresses."""

from collections.abc import Iterator, Mapping
from contextlib import suppress
from functools import cached_property
from itertools import islice
from typing import TYPE_CHECKING, NamedTuple

from parsers.names import fold
from parsers.tracker.addresses import Address
from parsers.tracker.hints import NO_HINTS, Hints
from parsers.tracker.shapes import Shape
from parsers.wiki.tables import MAX_PAGE_CHARACTERS, Unreadable

if TYPE_CHECKING:
    from parsers.tracker.reading import ParsedPage
    from parsers.tracker.retyping import Retyped

MAX_PROBLEMS = 100


class _Basis(NamedTuple):
    """A parsed page through which a Tracker is read, and the plain words that the Tracker has otherwise."""

    page: "ParsedPage"
    retyped: "Retyped"


class Tracker:
    """One revision of a page. It never changes, and nothing is parsed until it is asked for."""

    def __init__(
        self, text: str, shapes: tuple[Shape, ...] = (), hints: Hints = NO_HINTS, like: "Tracker | None" = None
    ) -> None:
        """If this page is `like` another but for plain words, it shares all that has been read of that one."""
        self.text, self._shapes, self.hints = text, shapes, hints
        is_worth_comparing = like and "_basis" in vars(like) and (like._shapes, like.hints) == (shapes, hints)
        self._like = like if is_worth_comparing else None

    def __eq__(self, other: object) -> bool:
        if not isinstance(other, Tracker):
            return NotImplemented
        return (self.text, self._shapes, self.hints) == (other.text, other._shapes, other.hints)

    def __hash__(self) -> int:
        return hash(self.text)

    @property
    def tables(self) -> list[str]:
        return self._basis.page.locator.tables()

    @property
    def labels(self) -> list[str]:
        return self._basis.page.locator.labels()

    @property
    def problems(self) -> list[str]:
        """What a player should mend: broken tables and rows, duplicate rows, a page past the limits."""
        return list(islice(self._basis.page.locator.problems(), MAX_PROBLEMS))

    def titles(self, table: str) -> list[str]:
        """The table's captions and nearest headings."""
        sheets = self._basis.page.survey.sheets.get(fold(table), ())
        return list(dict.fromkeys(title for sheet in sheets for title in sheet.frame.titles))

    def columns(self, table: str) -> list[str]:
        return self._basis.page.locator.columns(table)

    def rows(self, table: str) -> list[str]:
        return self._basis.page.locator.rows(table)

    def get(self, address: Address) -> str | None:
        """The visible text, or None if the row is absent."""
        page, retyped = self._basis
        span = page.plain_cells.span(address) if retyped else None
        return retyped[span] if span in retyped else page.get(address)

    def texts(self, address: Address) -> Iterator[str]:
        """What each cell that can be read says, in the address's column."""
        for each in self._basis.page.column_of(address):
            with suppress(Unreadable):
                yield self.get(each) or ""

    def source(self, address: Address) -> str | None:
        """The cell's wikitext, or None if the row is absent."""
        page, retyped = self._basis
        span = page.plain_cells.span(address) if retyped else None
        return retyped[span] if span in retyped else page.source(address)

    def edit(self, changes: Mapping[Address, str | None]) -> "Tracker":
        """The page with these cells changed, and these rows added (a string) or removed (None)."""
        from parsers.tracker.editing import with_changes  # noqa: PLC0415 - an idle poll edits nothing

        page, retyped = self._basis
        if (words := page.plain_cells.retyping(retyped, changes)) is not None:
            text = page.plain_cells.text_with(words)
            if len(text) <= MAX_PAGE_CHARACTERS:
                return self._revised(text, _Basis(page, words))
        edited = with_changes(self._parsed, changes)
        return self._revised(edited.text, _Basis(edited, {}))

    def changed(self, other: "Tracker") -> set[Address]:
        """The cells and rows that read differently in `other`, or can be read in only one of the two."""
        if self == other:
            return set()
        (page, mine), (other_page, theirs) = self._basis, other._basis
        if page is not other_page or page.has_labels_in_tables:
            return self._parsed.changed(other._parsed)
        spans = {span for span, _ in mine.items() ^ theirs.items()}
        cells = filter(None, map(page.plain_cells.address_at, spans))
        return {address for address in cells if self.get(address) != other.get(address)}

    def _revised(self, text: str, basis: _Basis) -> "Tracker":
        revised = Tracker(text, self._shapes, self.hints)
        revised._basis = basis
        return revised

    @cached_property
    def _basis(self) -> _Basis:
        like, self._like = self._like, None
        if like and len(self.text) <= MAX_PAGE_CHARACTERS:
            page, retyped = like._basis
            guess = retyped | page.plain_cells.guess_retyping(like.text, self.text)
            if page.plain_cells.text_with(guess) == self.text:
                return _Basis(page, guess)
        return _Basis(self._parse(), {})

    @cached_property
    def _parsed(self) -> "ParsedPage":
        """This very page, for work that needs its offsets."""
        return self._parse() if self._basis.retyped else self._basis.page

    def _parse(self) -> "ParsedPage":
        from parsers.tracker.reading import ParsedPage  # noqa: PLC0415 - nor does it read a cell

        return ParsedPage(self.text, self._shapes, self.hints)
