"""Which columns and single values a rule reads, and which it changes."""

from collections.abc import Iterator
from typing import NamedTuple

from bot.house import tree
from bot.house.layout import Field, Table
from bot.house.world import World

ROWS = "rows"  # stands for a column, where whole rows come or go


class Access(NamedTuple):
    table: str  # "" for a single value
    column: str


def cells_read(world: World, *parts: tree.Part) -> list[Access]:
    return list(dict.fromkeys(access for part in parts for access in _read(world, part)))


def cells_written(world: World, *parts: tree.Part) -> list[Access]:
    return list(dict.fromkeys(access for whole in parts for part in whole.walk() for access in _written(world, part)))


def _cell(world: World, expr: tree.Expr) -> Iterator[Access]:
    match expr:
        case tree.Once(inner) | tree.AsNumber(inner) | tree.AmountIn(_, inner):
            yield from _cell(world, inner)
        case tree.Single() if expr.field:
            yield Access("", expr.field.name)
        case tree.Cell(owner, name):
            yield _home(world, owner, expr.field or name)


def _home(world: World, owner: tree.Expr, what: Field | tree.Expr | str) -> Access:
    """The column in which an owner keeps something."""
    if isinstance(what, tree.Constant):
        what = what.field or str(what.value)
    name = what.name if isinstance(what, Field) else what if isinstance(what, str) else ""
    table = owner.table or world.players
    if not table.field(name) and not world.listed_in(table, name) and (found := world.field_anywhere(name)):
        table = found[0]
    field = table.field(name) or world.listed_in(table, name) or (world.inventory(table) if name else None)
    thing = name or (what.text if isinstance(what, tree.Expr) else "")
    return Access(table.name, field.name if field else f"whichever column holds {thing or 'the thing'}")


def _grids(world: World) -> Iterator[Access]:
    return (Access(table.name, table.fields[0].name) for table in world.tables if table.is_grid)


def _read(world: World, part: tree.Part) -> Iterator[Access]:
    children = list(part.children())
    match part:
        case tree.Cell() | tree.Single():
            yield from _cell(world, part)
        case tree.Holding(holder, what, _, False) if holder and holder.kind not in ("list", "counts"):
            yield _home(world, holder, what)
        case tree.Square():
            yield from _grids(world)
        case tree.IsIn(value, places) if value.table and not any(each.kind in ("list", "counts") for each in places):
            yield from _naming(value.table)
        case tree.Rows(tree.Expr()) if part.table:
            yield from _naming(part.table)
        case tree.Set(target, value):
            children = [*target.children(), value]
        case tree.Clear(targets):
            children = [child for target in targets for child in target.children()]
        case tree.Transfer():
            yield from _written(world, part)
    for child in children:
        yield from _read(world, child)


def _naming(table: Table) -> Iterator[Access]:
    """A row is "in" whatever any of its cells of text names."""
    return (Access(table.name, field.name) for field in table.naming_fields)


def _written(world: World, part: tree.Part) -> Iterator[Access]:
    match part:
        case tree.Set(target) | tree.Adjust(target):
            yield from _cell(world, target)
        case tree.Clear(targets):
            yield from (access for target in targets for access in _cell(world, target))
        case tree.Swap(one, other):
            yield from (*_cell(world, one), *_cell(world, other))
        case tree.MoveTo(who, _, column):
            yield from [_home(world, who, column)] if column else _grids(world)
        case tree.NewRow(table) | tree.OpenEvent(table):
            yield Access(table.name, ROWS)
            yield from (Access(table.name, cell.field.name) for cell in part.cells)
        case tree.Remove(rows, table):
            yield Access((table or rows.table or world.players).name, ROWS)
        case tree.Transfer(_, goods, giver, taker):
            for party in filter(None, (giver, taker)):
                if part.is_a_cell(party):
                    yield from _cell(world, party)
                else:
                    yield _home(world, party, goods.column or goods.thing or "")
