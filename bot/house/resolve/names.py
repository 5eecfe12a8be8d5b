"""What a name stands for: a slot, somebody's cell, a single value, a table or a thing."""

from dataclasses import replace

from bot.house import tree
from bot.house.layout import PLACES, Field, Table
from bot.house.resolve.persons import slots_for
from bot.house.resolve.scope import PATHS, Scope, reads
from bot.house.resolve.spelling import check_no_stray_word, unknown
from bot.house.resolve.terms import first_that_fits, term_value
from bot.house.terms import Term
from bot.house.tree import Expr, constant
from bot.house.values import Ref, is_plural, same
from parsers.house.nodes import IS, IT, Mistake, Node, made
from parsers.names import excerpt, fold

KINDS = {"number": "a number", "text": "text", "flag": "yes or no", "time": "a time", "span": "a length of time"}
KINDS |= {"row": "a row", "list": "a list", "counts": "a list"}


@reads(PATHS, "NAME")
def named(scope: Scope, node: Node, every: bool = False, *, as_column: bool = False) -> Expr:
    world, typed, table = scope.world, node.value, scope.world.noun(node.value)
    bound = scope.slot(node)
    if not bound and not as_column and (term := world.term(typed)):
        return _bare_term(scope, term)
    cell = column(scope, typed)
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
        return _row_in_hand(scope, table, node)
    if not spelt and (having := world.field_anywhere(typed)):
        raise Mistake(f'Whose {typed}? It is a column of the {having[0].name} table, as in "its {typed}".')
    if spelt in world.players.rows:
        return replace(constant("row", Ref(str(spelt), world.players.name), typed), table=world.players)
    if not spelt:
        check_no_stray_word(scope, typed)
    return replace(constant("text", spelt or typed, typed), literal=spelt or typed)


def _bare_term(scope: Scope, term: Term) -> Expr:
    rows = [scope.subject, scope.me, *(row for row in scope.rows_in_hand if row.table)]
    value = first_that_fits(dict.fromkeys(rows), lambda row: term_value(scope, term, row))
    if value.owner and value.owner.table is scope.world.players and not value.many:
        check_whose(scope, term.name)
    return value


def group_named(scope: Scope, name: Node) -> Expr | None:
    """The rows that a word such as Wizard, Cursed or Rich picks."""
    world, word = scope.world, name.value
    if name.kind not in ("NAME", "NOUN") or scope.slot(name) or world.noun(word):
        return None
    name = replace(name, kind="NAME")

    def picked(rows: Expr) -> Expr:
        with scope.focused(rows, owns_names=True) as row:
            return where(rows, row, scope.whole_condition(made("equals", IT, IS, name)))

    if term := world.term(word):
        value = first_that_fits([scope.viewpoint, *any_rows(scope)], lambda row: term_value(scope, term, row))
        if value.kind == "flag":
            return first_that_fits((all_rows(table, word) for table in (world.players, *world.tables)), picked)
        return _bare_term(scope, term) if value.many else None
    found = world.field_anywhere(word)
    found = world.sorted_by(word) if not found else found if found[1].holds == "flag" else None
    return picked(all_rows(found[0], word)) if found else None


def any_rows(scope: Scope) -> list[Expr]:
    """A row of each table, to try a term on."""
    return [scope.variable(Expr(kind="row", table=table)) for table in (scope.world.players, *scope.world.tables)]


def where(rows: Expr, row: tree.Variable, condition: tree.Condition) -> Expr:
    return tree.Where(rows, row.key, condition, kind=rows.kind, text=rows.text, many=True, table=rows.table)


def _row_in_hand(scope: Scope, table: Table, node: Node) -> Expr:
    """Such as "the Ship"."""
    noun, rows = node.value, [*scope.rows_in_hand, scope.me]
    if not scope.context.is_move and scope.context.subject:
        rows.insert(len(scope.focus), scope.me)
    row = next((row for row in rows if row.table is table), None)
    if row and table is scope.world.players and row in slots_for(scope, table) and node.article != "that":
        is_author = scope.is_third_person != (node.article == "a")
        meant, other = ("author", row.text) if is_author else (row.text, "I")
        scope.warn(f'"{node.article or "the"} {noun}" is taken to be the {meant}. For the other, write "{other}".')
        return scope.me if is_author else row
    if row:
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
    if not bound and (term := world.term(name)):
        check_is_row(scope, owner)
        return term_value(scope, term, owner)
    field = _field_of(scope, owner, name, is_slot=bool(bound))
    check_is_row(scope, owner)
    if field and owner.kind in ("number", "flag", "time") and not owner.many and not _has_numbered_rows(scope, name):
        raise Mistake(f"{excerpt(owner.text)} is {KINDS[owner.kind]}, and has no {name}.")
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


def _has_numbered_rows(scope: Scope, column: str) -> bool:
    """As a dice table has."""
    tables = (table for table in scope.world.tables if table.field(column))
    return any(not table.rows or any(map(str.isdigit, "".join(table.rows))) for table in tables)


def _field_of(scope: Scope, owner: Expr, name: str, *, is_slot: bool) -> Field | None:
    world, table = scope.world, owner.table
    field = table.field(name) if table else None
    if is_slot:
        return field if field and fold(field.name) == fold(name) else None  # "item" is not "Items"
    if table and table.kept != "tracker" and not field and not world.listed_in(table, name) and fold(name) != "name":
        unknown(scope, name, f"a value of the {table.name}", f' Declare it, as the Column "{table.name}\'s {name}".')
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
        sort = scope.world.sorted_by(expr.literal) or _place_with(scope, expr.literal)
        if sort and scope.context.checks_spelling:
            advice = f'Write "{sort[1].name} is {expr.literal}"; or, to count it, declare {sort[1].name} a list.'
            raise Mistake(f"{excerpt(expr.text)} is a {sort[1].name}, not a number. {advice}")
        check_whose(scope, expr.literal)
        expr = owned(scope, scope.subject, expr.literal)
    elif expr.kind == "text" and expr.is_plain and not expr.field:
        raise Mistake(f"{excerpt(expr.text)} is not a number. If it is a slot, write {{{expr.text}: number}}.")
    elif expr.kind in ("text", "flag", "time", "span", "row") and not (expr.many and expr.kind == "row"):
        advice = " If it should be, declare its type." if expr.field else ""
        raise Mistake(f"{excerpt(expr.text)} is {KINDS[expr.kind]}, not a number.{advice}")
    elif expr.many and expr.kind != "row":
        raise Mistake(f'{excerpt(expr.text)} is several numbers. Put "total", "highest" or "lowest" before it.')
    if isinstance(expr, tree.AsNumber) or (isinstance(expr, tree.Constant) and expr.kind == "number"):
        return expr
    return replace(tree.AsNumber(expr, **expr.traits), kind="number", many=False)


def _place_with(scope: Scope, name: str) -> tuple[Table, Field] | None:
    players = scope.world.players
    places = (field for field in players.fields if fold(field.name) in PLACES and field.holds == "text")
    is_listed = any(scope.world.listed_in(table, name) for table in scope.world.tables)
    return next(((players, field) for field in places if fold(name) in field.known and not is_listed), None)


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
