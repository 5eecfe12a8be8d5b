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
from parsers.house.nodes import NOTHING, Mistake, Node, made, word
from parsers.names import excerpt, fold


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
        if rows.table and rows.table.kept == "event":
            raise Mistake(f'Write "end the {rows.table.name}": an Event is a post, and not a row to remove.')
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
    article, _, noun = recipient.value.partition(" ")
    whom = replace(recipient, kind="NAME")
    if fold(article) in ("me", "you", "them"):
        whom = word("PRONOUN", "it" if fold(article) == "them" else "me", article)
    elif fold(article) == "that":
        whom = replace(whom, value=noun, article="that")
    elif fold(article) == "another":
        others = made("rows", word("OTHER", ""), word("NOUN", noun), text=f"other {noun}")
        whom = made("quantified", word("QUANTIFIER", "any", article), others, text=recipient.text)
    if scope.is_optional and whom.value != "me" and verb.text.startswith("give"):
        scope.warn(f'"give" takes {amounts.text} from the author. If it comes from nowhere, write "{whom.text} gains".')
    return transfer(scope, verb, amounts, NOTHING, whom, bound)


def _table_named(scope: Scope, node: Node) -> Table | None:
    cell = column(scope, node.value)
    is_other = node.kind != "NAME" or scope.slot(node) or (cell and cell.kind != "text")
    return None if is_other else scope.world.noun(node.value.removesuffix(" table"))


@reads(EFFECTS, "new_row")
def _new_row(scope: Scope, verb: Node, noun: Node, name: Node, into: Node, cells: Node) -> Effect:
    if verb.value not in ("add", "gain") or not (table := scope.world.noun(noun.value.removesuffix(" table"))):
        unknown(scope, noun.value, "a table to add a row to")
    if table.kept == "event":
        raise Mistake(f'Write "open a {table.name} for 24 hours": an Event is a post, and not a row to add.')
    if scope.world.noun(into.value) not in (None, table):
        raise Mistake(f"A {noun.value} is a row of the {table.name} table, and cannot be added to {into.text}.")
    title, filled = scope.value(name), filled_cells(scope, table, cells)
    row = scope.variable(Expr(kind="row", table=table), noun.value if fold(noun.value) not in scope.bound else "")
    return tree.NewRow(table, title, row.key, filled)


def filled_cells(scope: Scope, table: Table, cells: Node) -> tuple[tree.Filled, ...]:
    filled = []
    for name, value in (cell.parts for cell in cells.parts):
        if not (field := table.field(name.value)):
            advice = f' Declare it, as the Column "{table.name}\'s {name.value}".' * (table.kept != "tracker")
            unknown(scope, name.value, f"a column of the {table.name} table", advice)
        filled.append(tree.Filled(field, value_for(scope, Expr(kind=field.holds, text=field.name, field=field), value)))
    return tuple(filled)
