"""Adding and removing rows, and telling that from adding and removing things, which has the same verbs."""

from dataclasses import replace

from bot.house import tree
from bot.house.layout import Table
from bot.house.resolve.cells import value_for
from bot.house.resolve.names import column
from bot.house.resolve.scope import EFFECTS, Scope, reads
from bot.house.resolve.spelling import unknown
from bot.house.resolve.subjects import party
from bot.house.resolve.transfers import transfer
from bot.house.resolve.words import says_they
from bot.house.tree import Effect, Expr
from parsers.house.syntax import NOTHING, Mistake, Node
from parsers.names import fold
from parsers.phrases.slots import excerpt


@reads(EFFECTS, "transfer")
def _transfer(scope: Scope, verb: Node, amounts: Node, source: Node, target: Node, bound: Node, cells: Node) -> Effect:
    what, is_uncounted = amounts.parts[0].parts[0], len(amounts.parts[0].parts) == 1
    if verb.value == "add" and _table_named(scope, target) and is_uncounted:
        return _new_row(scope, verb, target, what, NOTHING, cells)
    if cells:
        raise Mistake(f'{excerpt(cells.text)} can only follow a new row, as in "add a Ship called name with ...".')
    table = _table_named(scope, source)
    is_column = what.kind == "NAME" and not scope.slot(what) and column(scope, what.value)
    if verb.value == "remove" and is_uncounted and (table or not (source or is_column)):
        rows = scope.value(what)
        if table or rows.kind == "row":
            return tree.Remove(rows, table)
    is_theirs = verb.value == "take" and source and says_they(amounts) and not scope.focus
    if is_theirs and (giver := party(scope, source)).kind in ("row", "text"):  # "take half their Gold from ..."
        with scope.focused(giver) as each:
            them = Node("PRONOUN", "them", "it")
            return tree.ForAll(giver, each.key, transfer(scope, verb, amounts, them, target, bound))
    return transfer(scope, verb, amounts, source, target, bound)


@reads(EFFECTS, "gift")
def _gift(scope: Scope, verb: Node, recipient: Node, amounts: Node, bound: Node) -> Effect:
    return transfer(scope, verb, amounts, NOTHING, replace(recipient, kind="NAME"), bound)


def _table_named(scope: Scope, node: Node) -> Table | None:
    cell = column(scope, node.value)
    is_other = node.kind != "NAME" or scope.slot(node) or (cell and cell.kind != "text")
    return None if is_other else scope.world.noun(node.value.removesuffix(" table"))


@reads(EFFECTS, "new_row")
def _new_row(scope: Scope, verb: Node, noun: Node, name: Node, into: Node, cells: Node) -> Effect:
    if verb.value not in ("add", "gain") or not (table := scope.world.noun(noun.value.removesuffix(" table"))):
        unknown(scope, noun.value, "a table to add a row to")
    title, filled = scope.value(name), _filled(scope, table, cells)
    row = scope.variable(Expr(kind="row", table=table), noun.value if fold(noun.value) not in scope.bound else "")
    return tree.NewRow(table, title, row.key, filled)


def _filled(scope: Scope, table: Table, cells: Node) -> tuple[tree.Filled, ...]:
    filled = []
    for name, value in (cell.parts for cell in cells.parts):
        if not (field := table.field(name.value)):
            unknown(scope, name.value, f"a column of the {table.name} table")
        filled.append(tree.Filled(field, value_for(scope, Expr(kind=field.holds, text=field.name, field=field), value)))
    return tuple(filled)
