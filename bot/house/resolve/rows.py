"""Rows and their cells, ways of picking rows, lists and choices."""

from collections.abc import Callable
from dataclasses import replace

from bot.house import tree
from bot.house.resolve.names import all_rows, as_amount, column, number, one_of, owned, thing
from bot.house.resolve.scope import PATHS, VALUES, Scope, reads
from bot.house.resolve.spelling import check_spelling, unknown
from bot.house.tree import Expr, constant
from bot.house.values import is_plural, same
from parsers.house.syntax import Mistake, Node
from parsers.names import did_you_mean, fold
from parsers.phrases.slots import excerpt

_FILTERS: dict[str, Callable[..., Expr]] = {}  # each takes the scope, the rows so far and the filter's parts


@reads(PATHS, "owned")
def _owned(scope: Scope, node: Node, every: bool) -> Expr:
    owner, name = node.parts
    return owned(scope, scope.value(owner, every=every), name.value)


@reads(PATHS, "others_column")
def _others_column(scope: Scope, node: Node, every: bool) -> Expr:
    """As in "every other player's Gold"."""
    rows = Node("rows", " ".join(part.text for part in node.parts[:2]), parts=node.parts[:2])
    return owned(scope, scope.value(rows, every=every), node.parts[2].value)


@reads(PATHS, "column_of")
def _column_of(scope: Scope, node: Node, every: bool) -> Expr:
    (name, owner), world = node.parts, scope.world
    is_header = world.field_anywhere(name.value) or world.noun(name.value) or fold(name.value) in scope.bound
    is_new = not is_header and fold(name.value) not in world.things and name.value.istitle()
    if is_new and owner.kind == "NAME" and scope.value(owner).literal:  # "Ring of Fire"
        hint = did_you_mean(node.text, world.things.values(), 82)
        raise Mistake(f"{excerpt(node.text)} is nowhere on the tracker.{hint} Put a new name in quotation marks.")
    if not is_header and is_any_thing(scope, name, owner):
        return scope.value(owner)
    return owned(scope, scope.value(owner, every=every), name.value)


def is_any_thing(scope: Scope, name: Node, place: Node) -> bool:
    """As "item" is in "each item in Items", and "Farm" in "each Farm in Settlement" is not."""
    typed, last = fold(name.value), [*place.walk()][-1].value
    if name.kind != "NAME" or scope.slot(name):
        return False
    is_known = typed in scope.world.things or column(scope, typed)
    return same(typed, last) or same(typed, "item") or (name.value.islower() and not is_known)


@reads(PATHS, "within")
def _within(scope: Scope, node: Node, every: bool) -> Expr:
    name, place = node.parts
    if is_any_thing(scope, name, place):
        return scope.value(place)
    what, holder = thing(scope, name), scope.value(place)
    if holder.kind == "row" and not holder.many:
        return owned(scope, holder, name.value)
    check_spelling(scope, what)
    return tree.AmountIn(what, holder, is_place=holder.is_place)


@reads(PATHS, "rows")
def _rows(scope: Scope, node: Node, every: bool) -> Expr:
    other, noun, *filters = node.parts
    table = scope.world.noun(noun.value)
    assert table, "only a table's noun is read as one"
    if [each.kind for each in filters] == ["located"] and not other:
        place = filters[0].parts[0]
        is_slot = scope.slot(noun) and not every
        if is_slot or (scope.value(place).kind in ("list", "counts") and fold(noun.value).startswith("item")):
            return _within(scope, replace(node, parts=(replace(noun, kind="NAME"), place)), every)
    rows = all_rows(table, node.text)
    if other:
        rows = _others(scope, rows)
    # The highest is sought among those that pass the other tests, whatever their order.
    for each in sorted(filters, key=lambda each: each.kind == "ranked"):
        rows = _FILTERS[each.kind](scope, rows, *each.parts)
    return rows if every or is_plural(noun.value) else one_of(rows)


def _others(scope: Scope, rows: Expr) -> Expr:
    table = rows.table
    if table is scope.world.players or table is None:
        return tree.Others(rows, scope.viewpoint, **rows.traits)
    in_hand = (row for row in [*scope.bound.values(), scope.me] if row.table is table and not row.many)
    than = next(in_hand, None) or column(scope, table.name)
    return tree.Others(rows, than, **rows.traits) if than else rows


def where(rows: Expr, row: tree.Variable, condition: tree.Condition) -> Expr:
    return tree.Where(rows, row.key, condition, kind=rows.kind, text=rows.text, many=True, table=rows.table)


def each_row(scope: Scope, rows: Expr) -> tree.Variable:
    """A variable for each of the rows, which no pronoun refers to."""
    return replace(scope.variable(rows), many=False, is_plain=True)


@reads(_FILTERS, "whose")
def _whose(scope: Scope, rows: Expr, condition: Node) -> Expr:
    with scope.focused(rows, owns_names=True) as row:
        return where(rows, row, scope.whole_condition(condition))


@reads(_FILTERS, "located")
def _located(scope: Scope, rows: Expr, node: Node) -> Expr:
    place, row = scope.value(node), each_row(scope, rows)
    check_spelling(scope, place)
    return where(rows, row, tree.IsIn(row, (place,)))


@reads(_FILTERS, "same")
def _same(scope: Scope, rows: Expr, name: Node, whom: Node) -> Expr:
    other, row = scope.value(whom) if whom else scope.viewpoint, each_row(scope, rows)
    if rows.table and not rows.table.field(name.value):
        if not (scope.world.noun(name.value) or rows.table).is_grid:
            unknown(scope, name.value, f"a column of the {rows.table.name} table")
        return where(rows, row, tree.IsIn(row, (tree.Square(other, kind="row", is_plain=True),)))
    return where(rows, row, tree.Equals(owned(scope, row, name.value), (owned(scope, other, name.value),), True))


@reads(_FILTERS, "ranked")
def _ranked(scope: Scope, rows: Expr, places: Node, end: Node, measure: Node) -> Expr:
    if end.value not in ("highest", "lowest"):
        raise Mistake(f'{excerpt(end.text)} cannot follow "with". The bot expects "highest" or "lowest".')
    count = number(scope, places) if places else constant("number", 1)
    with scope.focused(rows, owns_names=True) as row:
        measures = (tree.Measure(number(scope, measure), end.value == "highest"),)
    return tree.Ranked(rows, row.key, measures, count, **rows.traits)


@reads(VALUES, "options")
def _options(scope: Scope, *nodes: Node) -> Expr:
    items = tuple(scope.value(node) for node in nodes)
    if len(items) == 1:
        return items[0]
    kinds = {item.kind for item in items}
    return tree.Options(items, kind=kinds.pop() if len(kinds) == 1 else "any", many=True)


@reads(VALUES, "quantified")
def _quantified(scope: Scope, quantifier: Node, node: Node) -> Expr:
    if fold(quantifier.text) in ("nobody", "no one"):  # "set Owner to nobody"
        return constant("any", "")
    if quantifier.value == "no":
        raise Mistake(f'{excerpt(quantifier.text)} can only begin a condition, or follow "has" or "there is".')
    return scope.value(node, every=True)


@reads(VALUES, "random")
def _random(scope: Scope, node: Node) -> Expr:
    return chosen_from(scope, scope.collection(node))


def chosen_from(scope: Scope, among: Expr) -> Expr:
    if among.literal is not None:
        unknown(scope, among.literal, "a table or a list to choose from")
    return tree.Random(among, scope.is_secret, kind=among.kind if among.many else "text", table=among.table)


@reads(VALUES, "secretly")
def _secretly(scope: Scope, node: Node) -> Expr:
    with scope.having(is_secret=True):
        return scope.value(node)


@reads(VALUES, "choice")
def _choice(scope: Scope, first: Node, condition: Node, second: Node) -> Expr:
    test, one, other = scope.whole_condition(condition), scope.value(first), scope.value(second)
    if "number" in (one.kind, other.kind):
        one, other = as_amount(scope, one), as_amount(scope, other)
    return tree.Choice(
        test, one, other, kind=one.kind if one.kind == other.kind else "any", many=one.many and other.many
    )


@reads(VALUES, "choice_after")
def _choice_after(scope: Scope, condition: Node, first: Node, second: Node) -> Expr:
    return _choice(scope, first, condition, second)
