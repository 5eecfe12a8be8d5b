"""A house rule being carried out: its named values, and the cells that it reads and changes."""

import re
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass, replace
from datetime import datetime
from functools import lru_cache

from bot.engine.columns import Owner, remembering
from bot.engine.draft import Runaway
from bot.engine.game import Game
from bot.engine.hidden import LAST_DONE
from bot.engine.rows import Row
from bot.engine.ruling import Rejected
from bot.engine.specs import ColumnSpec, draft_of
from bot.house.declarations import read_range
from bot.house.layout import PLACES, Field, Holds, Table
from bot.house.values import (
    Amount,
    FreeText,
    NoRow,
    Ref,
    Value,
    as_counts,
    as_decimal,
    as_list,
    as_number,
    as_time,
    count_in,
    is_true,
    same,
    shown,
    write_time,
)
from bot.house.world import World, column_for
from parsers.names import excerpt, fold, inflections
from parsers.tracker import Address, Unreadable, values
from parsers.tracker.symbols import bare

MAX_STEPS = 100_000  # rows looked at and cells read, in one move


class Play:
    def __init__(self, game: Game, world: World, actor: str, action: str) -> None:
        self.game, self.draft, self.world, self.action = game, draft_of(game), world, action
        self.me = Ref(actor, world.players.name)
        self.named: dict[str, Value] = {}
        self.memos: dict[object, Value] = {}  # what must not be worked out twice, as it may hold a die
        self._before: dict[PlayedCell, Value] | None = None  # within `together`, what changed cells held at its start
        self._just_changed: set[PlayedCell] = set()
        self._steps = 0
        self._engine_rows: dict[tuple[str, str], Row] = {}

    def step(self, count: int = 1) -> None:
        self._steps += count
        if self._steps > MAX_STEPS:
            raise Runaway(f"it took more than {MAX_STEPS:,} steps")

    def remember_use(self) -> None:
        """For "it was last done" and "I last did it"."""
        for player in ("", str(self.me)):
            self.draft.put(Address(LAST_DONE, player, self.action), self.game.now.isoformat())

    def together(self, subjects: list[Value]) -> Iterator[Value]:
        """Each in turn, but as if at once: `recall` hides from one what was done for the others."""
        if self._before is not None or len(subjects) < 2:
            yield from subjects
            return
        self._before = {}
        for subject in subjects:
            self._just_changed.clear()
            yield subject
        self._before = None

    def will_change(self, cell: "PlayedCell") -> None:
        if self._before is not None and cell.field.name:
            self._just_changed.add(whole := cell.of(""))
            with suppress(Unreadable):
                self._before.setdefault(whole, whole.read())

    def recall(self, cell: "PlayedCell") -> Value:
        if not self._before or (whole := cell.of("")) not in self._before or whole in self._just_changed:
            return cell.read()
        return count_in(self._before[whole], cell.thing) if cell.thing else self._before[whole]

    def rows(self, table: Table) -> list[Ref]:
        self.draft.note_secret(table.kept == "secret")
        if table.kept == "event":  # only those that are open
            names = [event.name for event in self.game.all(self.world.classes[table.name])]
        else:
            names = self.draft.rows(table.stored_as)
        self.step(len(names))
        return [Ref(name, table.name) for name in names]

    def called(self, value: Value) -> str:
        """An Event's name is its post's id, which means nothing to a player."""
        is_event = isinstance(value, Ref) and self.world.table(value.table).kept == "event"
        return f"the {value.table}" if is_event else shown(value)

    def engine_row(self, row: Ref) -> Row:
        key = row.table, str(row)
        if key not in self._engine_rows:
            self._engine_rows[key] = self.world.classes[row.table](self.draft, str(row))
        return self._engine_rows[key]

    def find(self, table: Table, key: Value) -> Ref | None:
        """A row by its name; or by a number, which a row such as "2-5" covers."""
        if not isinstance(key, str):
            number = as_number(key)
            return next((row for row in self.rows(table) if _covers(row, number)), None)
        name = fold(key)
        self.draft.note_secret(table.kept == "secret")
        for spelling in (name, name.removeprefix("the "), f"the {name}") if name else ():
            if found := self.draft.read(Address(table.stored_as, spelling, "")):
                return Ref(found, table.name)
        forms = () if table is self.world.players else inflections(name)
        return next((row for row in self.rows(table) if fold(row) in forms), None) if forms else None

    def row(self, value: Value, column: str = "") -> Ref:
        """The row that a value stands for, in a table with this column if there is one."""
        world = self.world
        if isinstance(value, list | dict):
            value = next(iter(as_list(value)), "")
        having = [table for table in world.tables if column and table.field(column)]
        if isinstance(value, Ref):
            own = world.table(value.table)
            if not having or own.field(column) or world.listed_in(own, column):
                if self.find(own, value):
                    return value
                raise NoRow(f"{value} has no row in the {value.table} table.")
        shown_tables = [table for table in world.tables if table.kept in ("tracker", "hidden")]
        for table in sorted(having or shown_tables, key=lambda table: table is not world.players):
            if found := self.find(table, value):
                return found
        if isinstance(value, Ref):  # a thing in one of its lists may have a column's name
            return self.row(value)
        if value == "":
            raise NoRow("The rule needs a name from a cell or slot that is blank.")
        what = f"The {having[0].name} table has" if having else "The tracker has"
        raise NoRow(f"{what} no row for {excerpt(shown(value))}.")

    def cell(self, owner: Value, name: str) -> "PlayedCell":
        """The column `name` of a row, or else the row's amount of that thing."""
        is_free = isinstance(name, FreeText)
        row = self.row(owner, "" if is_free else name)
        table = self.world.table(row.table)
        if not is_free and (field := table.field(name)):
            return PlayedCell(self, row, field)
        lists = (
            PlayedCell(self, row, field, name) for field in table.fields if field.is_collection and not field.secret
        )
        home = self.world.listed_in(table, name) or next((cell.field for cell in lists if cell.read()), None)
        return PlayedCell(self, row, home or self.world.inventory(table) or Field(""), name)

    def _naming_cells(self, row: Ref) -> Iterator["PlayedCell"]:
        return (PlayedCell(self, row, field) for field in self.world.table(row.table).naming_fields)

    def mentions(self, row: Ref, name: Value) -> bool:
        return any(self._names(cell, name) for cell in self._naming_cells(row))

    def _names(self, cell: "PlayedCell", name: Value) -> bool:
        return bool(same(held := self.recall(cell), name) or count_in(held, name))

    def owns(self, holder: Ref, thing: Value) -> bool:
        """Either row may name the other, in a Weapon column or an Owner column. To be in a place is not to own it."""
        if isinstance(thing, Ref) and self.mentions(thing, holder):
            return True
        has_owner = isinstance(thing, Ref) and self.world.table(thing.table).field("owner")
        cells = (cell for cell in self._naming_cells(holder) if fold(cell.field.name) not in PLACES)
        return any(self._names(cell, thing) for cell in cells if cell.field.is_collection or not has_owner)

    def square(self, value: Value) -> Ref | str:
        """A square's name, such as D4; or else the square of a grid that lists the value."""
        name, grids = shown(value), [table for table in self.world.tables if table.is_grid]
        is_player = isinstance(value, Ref) and value.table == self.world.players.name
        if re.fullmatch(r"[A-Za-z][0-9]{1,4}", name) and not is_player:
            return next(filter(None, (self.find(table, name) for table in grids)), name.upper())
        squares = (row for table in grids for row in self.rows(table))
        if found := next((row for row in squares if count_in(self.cell(row, "Contents").read(), value)), None):
            return found
        raise NoRow(f"{name} is not on a grid.")


def _covers(key: str, number: Amount) -> bool:
    ends = read_range(key) if key[-1:].isdigit() or key[:1].isdigit() else None
    if ends is None:
        return same(key, number)
    return (ends[0] is None or number >= as_number(ends[0])) and (ends[1] is None or number <= as_number(ends[1]))


@dataclass(frozen=True)
class PlayedCell:
    """A cell of a row, or a single value. With a `thing`, it is the amount of that thing in the cell."""

    play: Play
    row: Ref | None
    field: Field
    thing: str = ""

    def __str__(self) -> str:
        name = self.thing or self.field.name
        if self.row:
            return f"{self.play.called(self.row)}'s {name}"
        return f"the {name} in {self.field.name}" if self.thing else name

    def of(self, thing: str) -> "PlayedCell":
        return replace(self, thing=thing)

    @property
    def _owner(self) -> Owner:
        return self.play.engine_row(self.row) if self.row else self.play.game

    def _column(self, holds: Holds) -> ColumnSpec:
        self.play.step()
        column = _spec_for(self.field, holds)
        if self.field.hidden and self.field.default and holds != "number":
            address = column.address(self._owner)
            if self.play.draft.read(address) is None:
                self.play.draft.put(address, self.field.default)
        return column

    def _text(self) -> str:
        self.play.draft.note_secret(self.field.secret)
        return self._column("text").text(self._owner)

    def _collection(self, *, counted: bool = False) -> Holds:
        """Whether the cell is to be read and written as "2 Wood" or as "Wood, Wood"."""
        field = self.field
        if field.holds == "counts" or (field.declared and field.holds == "list"):
            return field.holds
        text = self._text()
        has_numbers = bool(set(as_counts(text)) - set(values.read_list(text)))
        is_counted = has_numbers and text not in self.play.draft.players  # a player may be called "Agent 47"
        return "counts" if is_counted or (counted and not field.things) else "list"

    def read(self) -> Value:
        holds = self.field.holds
        if self.thing:
            whole = replace(self, field=_as_collection(self.field), thing="")
            return count_in(whole.read(), self.thing) if self.field.name else 0
        if self.field.is_collection:
            held = self._column(holds := self._collection()).read(self._owner)
            return dict(held) if holds == "counts" else list(map(str, held))
        value = self._column(holds).read(self._owner)
        if holds == "time" and value:
            try:
                return as_time(str(value))
            except Unreadable as error:
                raise Unreadable(f"The bot cannot read {self}: {error}") from None
        return as_number(value) if holds == "number" else value if holds == "flag" else str(value)

    def amount(self) -> Amount:
        return as_number(self.read() if self.thing else self._column("number").read(self._owner))

    def add(self, amount: Amount, *, strictly: bool = False, counted: bool = False) -> Amount:
        """Change an amount, and give the change that was made. A loss stops at the floor, or `strictly` is refused."""
        had = self.amount()
        self.play.will_change(self)
        amount = as_number(as_decimal(amount, 0 if self.thing else self.field.places))
        low = 0 if self.thing else None if self.field.low is None else as_number(self.field.low)
        if strictly and amount < 0 and had + amount < (low or 0):
            name = self.thing or self.field.name
            has = f"{self.play.called(self.row)} has {shown(had)} {name}" if self.row else f"{self} is {shown(had)}"
            self.play.draft.lack(f"{has}, and this needs {shown((low or 0) - amount)}.")
        wanted = had + amount if low is None else max(had + amount, low)
        if self.thing:
            self._set_count(int(had), int(wanted), counted)
        else:
            self._column("number").write(self._owner, as_decimal(as_number(wanted), self.field.places))
        return self.amount() - had

    def _set_count(self, had: int, count: int, counted: bool) -> None:
        if count == had:
            return
        if not self.field.name:
            raise Rejected(f"The rule does not say in which column {self.row} would keep {self.thing}.")
        thing = self._spelt(self.thing) if count > had else self.thing
        holds = self._collection(counted=counted)
        column = self._column(holds)
        held = column.read(self._owner)
        thing = self._among(list(map(str, held)), or_marked=holds == "counts" or count < had) or thing
        if holds == "counts":
            held[thing] = count
            return
        names = list(map(str, held)) + as_list({thing: max(count - had, 0)})
        for _ in range(had - count):
            names.remove(self._among(names, or_marked=True))
        column.write(self._owner, names)

    def _among(self, names: list[str], *, or_marked: bool) -> str:
        """The thing as the cell spells it. A plain Sword comes before a "Sword ★"."""
        alike = [name for name in names if same(name, self.thing)]
        plain = [name for name in alike if bare(name) == name or bare(self.thing) != self.thing]
        return next(iter(plain + alike if or_marked else plain), "")

    def _spelt(self, name: str) -> str:
        """As the game spells it. A name that the cell may not hold rejects the move."""
        field, draft = self.field, self.play.draft
        if field.options and not any(same(option, name) for option in field.options):
            draft.require(False, f"{field.name} cannot hold {excerpt(name)}, only {', '.join(field.options)}.")
        if isinstance(name, FreeText) and (self.thing or field.is_collection) and as_counts(str(name)) != {name: 1}:
            raise Rejected(f"{excerpt(name)} cannot be put in a list, where it would not read as one name.")
        if isinstance(name, Ref):
            return str(name)
        return field.known.get(fold(name)) or self.play.world.things.get(fold(name)) or str(name)

    def write(self, value: Value) -> None:
        field = self.field
        self.play.will_change(self)
        if field.name and not self.thing:
            self.play.draft.note_set(ColumnSpec(column_for(field, "text")).address(self._owner))
        if self.thing or field.holds == "number":
            self.add(as_number(as_decimal(as_number(value), field.places)) - self.amount())
        elif field.holds == "flag":
            self._column("flag").write(self._owner, is_true(value))
        elif field.holds == "counts" or (isinstance(value, dict) and field.holds != "list"):
            self._column("counts").write(self._owner, as_counts(value))
        elif field.holds == "list" or isinstance(value, list):
            names = [self._spelt(item if isinstance(item, str) else shown(item)) for item in as_list(value)]
            self._column("list").write(self._owner, names)
        elif isinstance(value, datetime):
            text = value.isoformat() if field.hidden else write_time(value, self._text())
            self._column("text").write(self._owner, text)
        else:
            text = value if isinstance(value, str) else shown(value)
            self._column("text").write(self._owner, self._spelt(text) if text else "")


@lru_cache(maxsize=1024)
def _spec_for(field: Field, holds: Holds) -> ColumnSpec:
    return ColumnSpec(remembering(column_for(field, holds), field.options + field.things))


def _as_collection(field: Field) -> Field:
    return field if field.is_collection else replace(field, holds="list")
