"""What a name stands for: a slot, somebody's cell, a single value, a table or a thing."""

from dataclasses import replace

from bot.house import tree
from bot.house.layout import Field, Table
from bot.house.resolve.scope import PATHS, Scope, reads
from bot.house.resolve.spelling import unknown
from bot.house.tree import Expr, constant
from bot.house.values import Ref, is_plural, same
from parsers.house.syntax import Mistake, Node
from parsers.names import fold
from parsers.phrases.slots import excerpt

NOT_NUMBERS = {"text": "text", "flag": "yes or no", "time": "a time", "span": "a length of time", "row": "a row"}


@reads(PATHS, "NAME")
def named(scope: Scope, node: Node, every: bool = False, *, as_column: bool = False) -> Expr:
    world, typed, table = scope.world, node.value, scope.world.noun(node.value)
    bound, cell = scope.slot(node), column(scope, typed)
    is_own = cell and cell.kind != "text" and world.is_header(typed)
    if every and table and not is_own and not (bound and bound.many):
        return all_rows(table, typed)
    if bound and not (as_column and cell and world.is_header(typed)):
        scope.antecedent = bound if bound.table is world.players else scope.antecedent
        return bound
    if cell and not as_column and world.players.field(typed):
        check_whose(scope, typed)
        if fold(typed) in scope.roll_names:
            raise Mistake(f'Which {typed}? Write "the {fold(typed)}" for the dice, or "my {typed}" for the column.')
    if found := cell or scope.bound.get(fold(typed)):
        return found
    if table and is_plural(typed):
        return all_rows(table, typed)
    spelt = world.things.get(fold(typed))
    if table and not spelt:
        return _row_in_hand(scope, table, typed)
    if not spelt and (having := world.field_anywhere(typed)):
        raise Mistake(f'Whose {typed}? It is a column of the {having[0].name} table, as in "its {typed}".')
    if spelt in world.players.rows:
        return replace(constant("row", Ref(str(spelt), world.players.name), typed), table=world.players)
    return replace(constant("text", spelt or typed, typed), literal=spelt or typed)


def _row_in_hand(scope: Scope, table: Table, noun: str) -> Expr:
    """Such as "the Ship"."""
    if row := next((row for row in [*scope.rows_in_hand, scope.me] if row.table is table), None):
        return row
    if table.is_grid:
        return owned(scope, scope.me, noun)
    raise Mistake(f'Which {noun}? Put {{{fold(noun)}}} in the phrase, or write "the {noun} whose ...".')


def column(scope: Scope, name: str) -> Expr | None:
    """A bare column is the filtered row's, else the author's, else that of a row in hand, else a single value."""
    world = scope.world
    for row in [*(focus.row for focus in reversed(scope.focus) if focus.owns_names), scope.me]:
        if row.table.field(name) if row.table else world.field_anywhere(name):
            return owned(scope, row, name)
    if scope.subject is not scope.me and fold(name) == "name":
        return scope.subject
    if world.listed_in(world.players, name):  # a price list may have a column for each thing
        return None
    if in_hand := next((row for row in scope.rows_in_hand if row.table and row.table.field(name)), None):
        return owned(scope, in_hand, name)
    # A table that is down to one row reads as single values too.
    if (field := world.singles.field(name)) and (fold(field.name) == fold(name) or not world.noun(name)):
        return tree.Single(kind=field.holds, text=name, field=field, is_place=True)
    return None


def check_whose(scope: Scope, name: str) -> None:
    """Refuse a bare name that could be the author's or the subject's."""
    tables = [focus.row.table for focus in scope.focus if focus.is_doubtful and focus.row.table]
    is_shared = any(table is scope.world.players or table.field(name) for table in tables)
    if scope.subject is scope.me and (is_shared or fold(name) in scope.in_doubt):
        raise Mistake(f'Whose {name}? Write "my {name}" for the author\'s, or else "their {name}".')


def all_rows(table: Table, text: str) -> Expr:
    return tree.Rows(kind="row", text=text, many=True, table=table)


def owned(scope: Scope, owner: Expr, name: str) -> Expr:
    """Such as "target's Energy", "target's Wood", "target's item" or "target's Ships"."""
    world = scope.world
    bound, table = scope.slot(Node("NAME", name, name)), world.noun(name)
    field = _field_of(scope, owner, name, is_slot=bool(bound))
    check_is_row(scope, owner)
    if field:
        return tree.Cell(owner, name, kind=field.holds, text=name, many=owner.many, field=field, is_place=True)
    if fold(name) == "name":
        return replace(owner, is_place=False)
    if table and table.is_grid:
        return tree.Square(owner, kind="row", text=name, table=table)
    if table and not bound:
        return tree.Rows(owner, kind="row", text=name, many=True, table=table)
    if not bound and fold(name) not in world.things:
        unknown(scope, name, "a column")
    return tree.Cell(owner, bound or name, kind="any" if bound else "number", text=name, many=owner.many, is_place=True)


def _field_of(scope: Scope, owner: Expr, name: str, *, is_slot: bool) -> Field | None:
    world, table = scope.world, owner.table
    field = table.field(name) if table else None
    if is_slot:
        return field if field and fold(field.name) == fold(name) else None  # "item" is not "Items"
    if field or (table and world.listed_in(table, name)) or not (found := world.field_anywhere(name)):
        return field
    if table is world.players and not set(found[0].rows) & set(table.rows):
        raise Mistake(f"A {table.name} has no {name}: that is a column of the {found[0].name} table.")
    return found[1]


def check_is_row(scope: Scope, owner: Expr) -> None:
    """A bare name that is to have cells must be that of a row."""
    world, name = scope.world, owner.literal
    if name and not any(same(row, name) for table in world.tables for row in table.rows):
        having = next((field.name for field in world.players.fields if fold(name) in field.known), "")
        advice = f' To pick players by it, write "every player whose {having} is {name}".'
        unknown(scope, name, "a row, or a slot of the phrase", advice if having else "")


def number(scope: Scope, node: Node) -> Expr:
    return as_amount(scope, scope.value(node))


def as_amount(scope: Scope, expr: Expr) -> Expr:
    """A bare thing, such as Wood, is the amount of it that one has."""
    if expr.literal is not None:
        if fold(expr.literal) not in scope.world.things:
            unknown(scope, expr.literal, "a column, a slot of the phrase or a number")
        check_whose(scope, expr.literal)
        expr = owned(scope, scope.subject, expr.literal)
    elif expr.kind == "text" and expr.is_plain and not expr.field:
        raise Mistake(f"{excerpt(expr.text)} is not a number. If it is a slot, write {{{expr.text}: number}}.")
    elif expr.kind in NOT_NUMBERS and not (expr.many and expr.kind == "row"):
        advice = " If it should be, declare its type." if expr.field else ""
        raise Mistake(f"{excerpt(expr.text)} is {NOT_NUMBERS[expr.kind]}, not a number.{advice}")
    elif expr.many and expr.kind != "row":
        raise Mistake(f'{excerpt(expr.text)} is several numbers. Put "total", "highest" or "lowest" before it.')
    if isinstance(expr, tree.AsNumber) or (isinstance(expr, tree.Constant) and expr.kind == "number"):
        return expr
    return replace(tree.AsNumber(expr, **expr.traits), kind="number", many=False)


def thing(scope: Scope, node: Node) -> Expr:
    """The name of something that can be had. A column of numbers stands for its own name."""
    if bound := scope.slot(node):
        return bound
    found = scope.world.field_anywhere(node.value) if node.kind == "NAME" else None
    if found and found[1].holds in ("number", "any"):
        return header(found[1])
    return scope.value(node)


def header(field: Field) -> Expr:
    return replace(constant("text", field.name, field.name), field=field)


def one_of(among: Expr, *, is_last: bool = False) -> Expr:
    kind = "text" if among.kind in ("list", "counts") else among.kind
    return tree.One(among, is_last, kind=kind, text=among.text, table=among.table)


def place(scope: Scope, node: Node) -> Expr:
    """Something that can be changed. A bare column is that of the effect's subject."""
    doer = scope.doer
    if doer and node.kind == "NAME" and doer.table and doer.table.field(node.value):
        return replace(owned(scope, doer, node.value), text=node.text)
    if node.kind == "within" and node.parts[1].kind == "NAME" and (holder := place(scope, node.parts[1])).is_place:
        return tree.AmountIn(thing(scope, node.parts[0]), holder, kind="any", text=node.text, is_place=True)
    return replace(named(scope, node, as_column=True), text=node.text) if node.kind == "NAME" else scope.value(node)
