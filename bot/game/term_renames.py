"""A term's renaming, from when `nomicbot rename` sends its first save until every page has the new word."""

from dataclasses import dataclass, replace
from functools import cached_property

from bot.engine.ruling import Change
from bot.ledger.facts import Fact
from parsers.names import fold
from parsers.terms import Renaming, plural
from parsers.tracker import Address, Shape


@dataclass(frozen=True)
class Rename:
    ref: str  # starts the summary of each of its saves
    old: str
    new: str
    new_plural: str | None = None
    keep: tuple[str, ...] = ()  # players' names
    # Empty until the timeline reaches its first save; then the pages that still have the old word.
    owed: tuple[str, ...] = ()

    @cached_property
    def renaming(self) -> Renaming:
        return Renaming(self.old, self.new, new_plural=self.new_plural, keep=self.keep)

    @property
    def pairs(self) -> list[tuple[str, str]]:
        """As a Glossary takes it, to which an unusual plural is a term of its own."""
        many = plural(self.old)
        unusual = [(many, self.new_plural)] if self.new_plural and many != self.old else []
        return [*unusual, (self.old, self.new)]

    def text(self, text: str) -> str:
        return self.renaming.in_text(text)

    def header(self, name: str) -> str:
        """The name of a table, column or rule is the term, even if a player has that name too."""
        return (replace(self, keep=()) if name in self.keep else self).text(name)

    def wikitext(self, text: str) -> str:
        return self.renaming.in_wikitext(text)

    def row(self, name: str) -> str:
        return name if fold(name) in map(fold, self.keep) else self.text(name)

    def shape(self, shape: Shape) -> Shape:
        return replace(shape, name=self.header(shape.name), columns=tuple(map(self.header, shape.columns)))

    def change(self, change: Change) -> Change:
        """A change to the tracker, in the new words."""
        table, row, column = change.address
        source = self.wikitext if column or self.row(row) != row else str
        return replace(
            change,
            address=Address(self.header(table), self.row(row), self.header(column)),
            before=change.before and self.text(change.before),
            after=change.after and self.text(change.after),
            source_before=change.source_before and source(change.source_before),
            source_after=change.source_after and source(change.source_after),
        )


RENAMES = Fact("renames", list[Rename])  # those that some page still lacks
RENAMED = Fact("renamed", list[tuple[str, str]])  # each term that has been changed, and to what, in order
