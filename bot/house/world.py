"""A layout, ready for looking names up in, with the engine's classes for its tables."""

import types
from collections.abc import Collection, Iterable
from decimal import Decimal
from functools import cached_property, lru_cache
from typing import Any

from bot.engine import columns
from bot.engine.game import Game
from bot.engine.marked import Marked
from bot.engine.rows import Event, Player, Record, Row
from bot.engine.specs import with_default_text
from bot.house.layout import INVENTORIES, PLACES, Field, Holds, Layout, Table
from bot.house.terms import Term, effects_among
from bot.house.values import spellings
from parsers.house.pieces import Vocabulary
from parsers.names import fold


class HouseGame(Game):
    _verbatim = True


@lru_cache(maxsize=1024)
def column_for(field: Field, holds: Holds) -> columns.Column[Any]:
    """The engine's column for a field, read as one kind of value."""
    unseen = {"hidden": field.hidden, "secret": field.secret}
    if holds == "number":
        amounts = Marked if field.marks else columns.Decimals if field.places else columns.Number
        default = Decimal(field.default or 0) if field.holds == "number" else 0
        numbers = amounts(field.name, default=default, low=field.low, high=field.high, places=field.places, **unseen)
        if isinstance(numbers, Marked):
            numbers.usual_marks = field.marks
        return numbers
    kinds: dict[str, type[columns.Column[Any]]] = {
        "flag": columns.Flag,
        "list": columns.Names,
        "counts": columns.Counts,
    }
    return with_default_text(kinds.get(holds, columns.Text)(field.name, **unseen), field.default)


def _declared(fields: Iterable[Field]) -> dict[str, columns.Column[Any]]:
    """Each is made afresh, past the cache, since a class gives its own name to a column."""
    declared = (field for field in fields if field.declared)
    return {f"column_{place}": column_for.__wrapped__(field, field.holds) for place, field in enumerate(declared)}


class World:
    def __init__(self, layout: Layout) -> None:
        self.singles, *self.tables = layout.tables
        self.fields = [field for table in layout.tables for field in table.fields]
        self._by_name = {fold(table.name): table for table in self.tables}
        self.players = self._by_name.get(fold(layout.players)) or Table("Player")
        self.terms = [Term(*term) for term in layout.terms]

    def table(self, name: str) -> Table:
        return self._by_name.get(fold(name), self.players)

    @cached_property
    def nouns(self) -> dict[str, Table]:
        """What each table's rows are called: by its first header, or by its caption or heading."""
        titled = {title: table for table in reversed(self.tables) for title in table.titles if not table.is_grid}
        named = {table.name: table for table in self.tables if fold(table.name) != "name"}
        open_events = {f"open {table.name}": table for table in self.tables if table.kept == "event"}
        return open_events | titled | {"player": self.players} | named

    @cached_property
    def _noun_spellings(self) -> dict[str, str]:
        return spellings(reversed(self.nouns))

    def noun(self, typed: str) -> Table | None:
        noun = self._noun_spellings.get(fold(typed))
        return self.nouns[noun] if noun else self._by_name.get(fold(typed))

    @cached_property
    def headers(self) -> list[str]:
        return [field.name for table in (self.players, self.singles, *self.tables) for field in table.fields]

    def is_header(self, name: str) -> bool:
        """But for letter case, exactly."""
        return fold(name) in map(fold, self.headers)

    @cached_property
    def things(self) -> dict[str, str]:
        """The names of rows, and those seen in cells, by folded spelling."""
        seen = [thing for field in self.fields for thing in (*field.options, *field.things)]
        return spellings(seen) | {fold(row): row for table in self.tables for row in table.rows}

    @cached_property
    def vocabulary(self) -> Vocabulary:
        return self._vocabulary(self.deeds.values())

    def _vocabulary(self, deeds: Collection[Term]) -> Vocabulary:
        terms = [term.name for term in self.terms if term not in deeds]
        flags = [field.name for table in self.tables for field in table.fields if field.holds == "flag"]
        sorts = [name for _, field in self._sorting_columns for name in (*field.options, *field.things)]
        return Vocabulary(
            headers=[*self.headers, *terms, "Contents", "Name"],
            nouns=self.nouns,
            others=set(self.things.values()),
            traits=[*terms, *flags, *sorts],
            amounts=[field.name for field in self.players.fields if field.holds == "number"],
            deeds=[term.name for term in deeds],
        )

    @cached_property
    def deeds(self) -> dict[str, Term]:
        """The terms for effects, by name."""
        return {term.name: term for term in effects_among(self.terms, self._vocabulary)} if self.terms else {}

    @cached_property
    def _term_spellings(self) -> dict[str, Term]:
        terms = {term.name: term for term in self.terms if term.name not in self.deeds}
        return {spelling: terms[name] for spelling, name in spellings(terms).items()}

    def term(self, name: str) -> Term | None:
        """One for a condition, a value or a group. Its plural gives way to a column of just that name."""
        term = self._term_spellings.get(fold(name))
        return term if term and (fold(term.name) == fold(name) or not self.is_header(name)) else None

    @cached_property
    def _sorting_columns(self) -> list[tuple[Table, Field]]:
        """Those such as Class or Team, which say what sort of thing a row is."""
        return [
            (table, field)
            for table in dict.fromkeys((self.players, *self.tables))
            for field in table.fields
            if field.holds == "text" and fold(field.name) not in PLACES and not table.is_grid
        ]

    def sorted_by(self, name: str) -> tuple[Table, Field] | None:
        """The column that has a word such as Wizard, if that is not also a row or a thing that is kept in lists."""
        is_other = any(self.listed_in(table, name) or fold(name) in map(fold, table.rows) for table in self.tables)
        return None if is_other else next((pair for pair in self._sorting_columns if fold(name) in pair[1].known), None)

    def field_anywhere(self, name: str) -> tuple[Table, Field] | None:
        return next(((table, field) for table in (self.players, *self.tables) if (field := table.field(name))), None)

    def listed_in(self, table: Table, thing: str) -> Field | None:
        """The list in which a table's rows are known to keep a thing."""
        for field in table.fields:
            source = self.noun(field.name)
            is_named = source is not None and fold(thing) in map(fold, source.rows)
            if (field.is_collection and fold(thing) in field.known) or (is_named and field.holds != "text"):
                return None if field.holds == "number" else field
        return None

    def inventory(self, table: Table) -> Field | None:
        """Where a table's rows keep things in general, if that is plain."""
        lists = [field for field in table.fields if field.is_collection and not field.hidden]
        named = [field for field in lists if fold(field.name) in INVENTORIES]
        counted = [field for field in lists if field.holds == "counts"]
        found = named or counted or lists or (list(table.fields[:1]) if table.is_grid else [])
        return found[0] if len(found) == 1 else None

    @cached_property
    def classes(self) -> dict[str, type[Row]]:
        """By table, the players' first. Only declared columns are on them, as other code enforces those."""
        return {
            table.name: self._class(table) for table in sorted(self.tables, key=lambda table: table != self.players)
        }

    @cached_property
    def game(self) -> type[Game]:
        """With the declared single values, so that one which cannot be read is reported."""
        declared = _declared(field for field in self.singles.fields if not field.hidden)
        return types.new_class("HouseGame", (HouseGame,), {}, lambda body: body.update(declared))

    def event_class(self, table: Table) -> type[Event]:
        kind = self.classes[table.name]
        assert issubclass(kind, Event)
        return kind

    def _class(self, table: Table) -> type[Row]:
        declared = _declared(table.fields)
        base = Player if table is self.players else {"tracker": Row, "event": Event}.get(table.kept, Record)
        return types.new_class(
            "HouseRow", (base,), {"key": table.name}, lambda body: body.update(declared, _verbatim=True)
        )
