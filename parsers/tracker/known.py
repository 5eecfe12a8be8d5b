"""The names that a game knows, which decide whether "Bow and Arrow" is one thing or two."""

from collections.abc import Iterable, Iterator
from contextlib import suppress
from functools import cached_property

from parsers.names import fold, inflections
from parsers.tracker import values
from parsers.tracker.addresses import Address
from parsers.tracker.page import Tracker
from parsers.tracker.symbols import bare
from parsers.wiki.tables import Unreadable


class KnownNames:
    """Those in the House Rules, those of rows, and those that stand by themselves in one column.

    Few cells raise the question, so nothing is looked at until it is asked.
    """

    def __init__(self, tracker: Tracker, address: Address, remembered: Iterable[str] = ()) -> None:
        self._tracker, self._address, self._remembered = tracker, address, remembered

    def __call__(self, name: str) -> bool:
        return self._is_among(self._seen, name)

    def is_spelt_out(self, name: str) -> bool:
        """Whether a rule or a row has this very name, with its marks."""
        return self._tracker.hints.knows(name) or fold(name) in self._rows

    @cached_property
    def texts(self) -> list[str]:
        """What the column's cells say, if they are not blank."""
        return list(self.each_text())

    def each_text(self) -> Iterator[str]:
        """The same, for a caller that may need only the first few of a long column."""
        return (text for text in self._tracker.texts(self._address) if not values.is_blank(text))

    @cached_property
    def _rows(self) -> set[str]:
        rows: set[str] = set()
        for table in self._tracker.tables:
            with suppress(Unreadable):
                rows.update(map(fold, self._tracker.rows(table)))
        return rows

    @cached_property
    def _seen(self) -> set[str]:
        lists = [[values.read_item(item)[0] for item in values.read_list(text)] for text in self.texts]
        names = list(self._remembered)
        for *others, last in filter(None, lists):  # "and" parts only the last two items of a list
            names += [name for name in others if "/" not in name] + ([] if values.has_joiner(last) else [last])
        seen = self._rows | {fold(spelling) for name in names for spelling in (name, bare(name))}
        alone = [items[0] for items in lists if len(items) == 1]
        whole = [name for name in alone if values.read_list(name, knows=lambda n: self._is_among(seen, n)) == [name]]
        return seen | set(map(fold, whole))

    def _is_among(self, seen: set[str], name: str) -> bool:
        spellings = {fold(name), fold(bare(name))}
        return any(each in seen or self._tracker.hints.knows(each) or inflections(each) & seen for each in spellings)
