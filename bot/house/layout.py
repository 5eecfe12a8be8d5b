"""What a tracker's tables and single values are, and what each column seems to hold."""

import re
from collections.abc import Iterable, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from decimal import Decimal
from functools import cached_property
from typing import Literal

from bot.engine import columns
from bot.engine.hidden import hidden_table
from bot.engine.rows import Record
from bot.engine.rules import Rules
from bot.engine.specs import ColumnSpec, TableSpec, tracker_columns_in
from bot.house.values import is_plural, read_time, spellings
from parsers.names import fold
from parsers.tracker import Address, Tracker, Unreadable, values
from parsers.tracker.hints import Hints
from parsers.tracker.known import KnownNames
from parsers.tracker.marks import is_run, unmarked
from parsers.tracker.symbols import SYMBOL, bare
from parsers.wiki.caching import cached_if_short

Holds = Literal["number", "text", "flag", "list", "counts", "time", "any"]  # "any": all its cells are blank
_SCALARS: tuple[Holds, ...] = ("number", "flag", "time")
_PLAIN_NUMBER = re.compile(r"[0-9]{1,15}(?:\.[0-9]{1,6})?")
MAX_THINGS = 300  # names remembered for one column
PLACES = ("location", "position", "place", "room", "area", "zone", "region", "sector")
INVENTORIES = ("items", "inventory", "stockpile", "resources", "possessions", "belongings", "equipment", "hand", "bag")


@dataclass(frozen=True)
class Field:
    """A column, or a single value."""

    name: str
    holds: Holds = "any"
    places: int = 0
    low: Decimal | None = Decimal(0)
    high: Decimal | None = None
    default: str = ""
    things: tuple[str, ...] = ()  # names that have been seen in it
    options: tuple[str, ...] = ()  # the only names that it may hold
    hidden: bool = False
    secret: bool = False
    declared: bool = False
    marks: str = ""  # how its numbers are written, such as "${}" or "{}%"

    @property
    def is_collection(self) -> bool:
        return self.holds in ("list", "counts")

    @property
    def is_percentage(self) -> bool:
        return self.marks.endswith("%")

    @cached_property
    def known(self) -> dict[str, str]:
        return spellings([*self.options, *self.things])


@dataclass(frozen=True)
class Table:
    name: str  # "" for the single values
    fields: tuple[Field, ...] = ()
    rows: tuple[str, ...] = ()
    titles: tuple[str, ...] = ()
    kept: Literal["tracker", "hidden", "secret", "event"] = "tracker"  # all but the first are in the ledger

    @property
    def stored_as(self) -> str:
        return self.name if self.kept == "tracker" else hidden_table(self.name)

    @cached_property
    def naming_fields(self) -> list[Field]:
        """Those that may name a place or an owner. One that is more private than its table does not count."""
        fields = (each for each in self.fields if each.holds not in ("number", "flag", "time"))
        if self.kept == "tracker":
            return [each for each in fields if not each.hidden]
        return [each for each in fields if self.kept == "secret" or not each.secret]

    @cached_property
    def _by_name(self) -> dict[str, Field]:
        exact = {field.name: field for field in self.fields}
        found = {spelling: exact[name] for spelling, name in spellings(exact).items()}
        return {"contents": self.fields[0]} | found if self.is_grid else found

    @cached_property
    def is_grid(self) -> bool:
        squares = all(row[:1].isalpha() and row[1:].isdecimal() for row in self.rows)
        return squares and len(self.rows) > 3 and sum(not field.hidden for field in self.fields) == 1

    def field(self, name: str) -> Field | None:
        return self._by_name.get(fold(name))

    def having(self, field: Field) -> "Table":
        """With this field, in place of any of its name."""
        fields = {fold(each.name): each for each in (*self.fields, field)}
        return replace(self, fields=tuple(fields.values()))


@dataclass(frozen=True)
class Layout:
    tables: tuple[Table, ...] = (Table(""),)  # the single values first
    players: str = ""
    terms: tuple[tuple[str, str], ...] = ()  # each name, with what it means


def outline(tracker: Tracker, elsewhere: Mapping[str, Tracker]) -> dict[str, list[str]]:
    """The headers of each table that can be read, and under "" the labels of the single values."""
    found = {"": tracker.labels}
    others = [table for name, page in elsewhere.items() for table in page.tables if fold(table) == name]
    for table in [*tracker.tables, *others]:
        with suppress(Unreadable):
            found[table] = list(filter(None, elsewhere.get(fold(table), tracker).columns(table)))
    return found


def survey(tracker: Tracker, elsewhere: Mapping[str, Tracker], before: Layout) -> tuple[Table, ...]:
    """A guess made `before` stands while most cells fit it, so that one odd cell does not change what rules mean."""
    earlier = {fold(table.name): table for table in before.tables}
    tables = []
    for name, headers in outline(tracker, elsewhere).items():
        page, old = elsewhere.get(fold(name), tracker), earlier.get(fold(name), Table(name))
        rows = page.rows(name) if name else [""]
        fields = [_survey_column(page, Address(name, "", header), old.field(header)) for header in headers]
        tables.append(Table(name, tuple(fields), tuple(filter(None, rows)), tuple(page.titles(name))))
    return tuple(tables)


def _survey_column(page: Tracker, address: Address, old: Field | None) -> Field:
    # A name with "and" that was once left whole is weighed again, since its parts may be known by now.
    remembered = [thing for thing in (old.things if old else ()) if not values.has_joiner(thing)]
    known = KnownNames(page, address, remembered)
    signs_count = _signs_count(address.column, known.texts, page.hints)
    readings = {text: _reading(text, known, signs_count) for text in set(known.texts)}
    field = _guess(address.column, known, [readings[text] for text in known.texts], old)
    runs = [marks for text in known.texts if is_run(marks := unmarked(text)[1])]
    if (
        len(runs) == len(known.texts) - known.texts.count("0")
        and len(set(map(fold, runs))) == 1
        and field.holds != "flag"
    ):
        return replace(field, marks=max(runs, key=len))  # in case it is declared a number
    return field


def _signs_count(name: str, texts: Sequence[str], hints: Hints) -> bool:
    """Whether "3 ★" and "★★★" are the number 3 in this column, rather than three things."""
    signs = {fold(sign) for text in texts for sign in SYMBOL.findall(text)}
    if not signs:
        return True
    has_plain_number = any(not SYMBOL.search(text) and not any(map(str.isalpha, text)) for text in texts)
    if hints.is_amount(name) and fold(name) not in INVENTORIES:
        return has_plain_number or len(signs) == 1
    return has_plain_number and not any(map(hints.knows, signs))


def _reading(text: str, known: KnownNames, signs_count: bool) -> Holds:
    if _PLAIN_NUMBER.fullmatch(text):  # as most cells are
        return "number"
    return _reading_with(text, known, signs_count) if values.may_join(text) or not signs_count else _plain_reading(text)


@cached_if_short
def _plain_reading(text: str) -> Holds:
    """Each hand edit has the whole tracker surveyed, though it leaves nearly every cell as it was."""
    return _reading_with(text, values.knows_none, signs_count=True)


def _reading_with(text: str, known: values.Knows, signs_count: bool) -> Holds:
    with suppress(ValueError):
        values.read_flag(text)
        return "flag"
    with suppress(ValueError):
        if signs_count or not SYMBOL.search(text):
            values.read_number(unmarked(text)[0])
            return "number"
    if read_time(text):
        return "time"
    items = values.read_list(text, knows=known)
    if any(values.has_joiner(item) and values.joins_counts(item) for item in items):
        return "counts"
    with suppress(ValueError):
        if set(values.read_counts(text, known)) - set(items):
            return "counts"
    return "list" if len(items) > 1 else "text"


def _guess(name: str, known: KnownNames, readings: list[Holds], old: Field | None) -> Field:
    texts = known.texts
    field = replace(old, name=name) if old else Field(name)
    usual = next((holds for holds in _SCALARS if 2 * readings.count(holds) > len(texts)), None)
    if usual == "number" or (field.holds == "any" and 2 * readings.count("number") == len(texts) > 0):
        found = [unmarked(text) for text, holds in zip(texts, readings, strict=True) if holds == "number"]
        numbers = [number for number, _ in found]
        # One marked cell among plain ones is more likely a slip than a style.
        has_digits = any(number != "0" and not marks for number, marks in found)  # among which a ❓ is no run of one
        styles = [marks for _, marks in found if marks and not (has_digits and is_run(marks))]
        marks = styles[0] if 2 * len(styles) > len(found) else field.marks
        places = [len(text.partition(".")[2].strip()) for text in numbers]
        if field.holds == "number" and (field.places or 2 * sum(map(bool, places)) <= len(places)):
            return replace(field, marks=marks)
        is_signed = field.low is None or any((values.read_number(text) or 0) < 0 for text in numbers)
        return Field(name, "number", min(max(places), 6), None if is_signed else Decimal(0), marks=marks)
    if usual:
        return Field(name, usual)
    if field.holds in _SCALARS and (len(texts) < 2 or field.holds in readings):
        return field
    holds: Holds = "text" if texts else field.holds
    if "counts" in (*readings, field.holds):
        holds = "counts"
    elif "list" in (*readings, field.holds) or fold(name) in INVENTORIES or (texts and is_plural(name)):
        holds = "list"
    things = dict.fromkeys(part for thing in field.things for part in values.read_list(thing, [thing], known))
    for text in dict.fromkeys(texts):
        with suppress(ValueError):
            found_here = values.read_counts(text, known) if holds == "counts" else values.read_list(text, knows=known)
            things |= dict.fromkeys(name for typed in found_here for name in (typed, bare(typed)))
    return Field(name, holds, things=tuple(thing for thing in things if len(thing) < 60)[-MAX_THINGS:])


def with_packs(tables: Iterable[Table], rules: Rules) -> tuple[Table, ...]:
    """What the Python packs declare of a column outranks a guess."""
    by_name = {fold(table.name): table for table in tables}
    owners: list[tuple[str, type]] = [("", pack.game) for pack in rules.packs]
    owners += [(TableSpec(kind).name(rules.glossary), kind) for kind in rules.tables if not issubclass(kind, Record)]
    for name, owner in owners:
        for column in tracker_columns_in(owner):
            table = by_name.get(fold(name))
            if table and (field := table.field(rules.glossary.header(column.header))):
                by_name[fold(name)] = table.having(_as_declared(field, column))
    return tuple(by_name.values())


def _as_declared(field: Field, spec: ColumnSpec) -> Field:
    if isinstance(spec.column, columns.Number | columns.Decimals):
        return Field(field.name, "number", spec.places, spec.low, spec.high, str(spec.default))
    kinds: dict[type, Holds] = {columns.Flag: "flag", columns.Names: "list", columns.Counts: "counts"}
    return replace(field, holds=kinds.get(type(spec.column), "text"))
