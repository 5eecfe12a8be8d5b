"""Rows and their cells, ways of picking rows, lists and choices."""

import re
from collections.abc import Callable
from dataclasses import replace

from bot.house import tree
from bot.house.layout import PLACES, Field, Table
from bot.house.resolve.names import (
    all_rows,
    as_amount,
    check_is_row,
    column,
    group_named,
    number,
    one_of,
    owned,
    thing,
    where,
)
from bot.house.resolve.persons import chosen, is_a_choice, slots_for, table_of
from bot.house.resolve.scope import PATHS, VALUES, Scope, reads
from bot.house.resolve.spelling import check_spelling, unknown
from bot.house.tree import Expr, constant
from bot.house.values import is_plural, same, spellings
from parsers.house.nodes import NOTHING, Mistake, Node, made
from parsers.names import did_you_mean, excerpt, fold

_MEASURES = ("amount", "quantity", "point", "unit", "piece")
_IDLE_NOUNS = spellings(("item", "thing", "name", "copy", "member", "result", "roll", "outcome", *_MEASURES))
_COLLECTIVES = ("list", "set", "table", "roster", "pool")
# These choose or count some of a list, so to pass over them would change the meaning.
_PICKING = re.compile(
    r"(?:top|bottom|rest|remainder|front|back|middle|end|start|next|previous|opposite|\w+est"
    r"|pairs?|couple|dozens?|majority|minority|kinds?|types?|sorts?|room|space)\b"
)
_FILTERS: dict[str, Callable[..., Expr]] = {}  # each takes the scope, the rows so far and the filter's parts


@reads(PATHS, "owned")
def _owned(scope: Scope, node: Node, every: bool) -> Expr:
    owner, name = node.parts
    return scope.given_by(owner, name) or owned(scope, _owner(scope, owner, every), name.value)


def _owner(scope: Scope, node: Node, every: bool) -> Expr:
    if not every and is_a_choice(scope, node):
        return chosen(scope, node)
    return (group_named(scope, node) if every else None) or scope.value(node, every=every)


@reads(PATHS, "others_column")
def _others_column(scope: Scope, node: Node, every: bool) -> Expr:
    """As in "every other player's Gold"."""
    rows = Node("rows", " ".join(part.text for part in node.parts[:2]), parts=node.parts[:2])
    return owned(scope, scope.value(rows, every=every), node.parts[2].value)


@reads(PATHS, "column_of")
def _column_of(scope: Scope, node: Node, every: bool) -> Expr:
    (name, owner), world = node.parts, scope.world
    if given := scope.given_by(owner, name):
        return given
    is_header = (
        world.term(name.value)
        or world.field_anywhere(name.value)
        or world.noun(name.value)
        or fold(name.value) in scope.bound
    )
    is_new = not is_header and fold(name.value) not in world.things and name.value.istitle()
    if is_new and owner.kind == "NAME" and scope.value(owner).literal:  # "Ring of Fire"
        hint = did_you_mean(node.text, world.things.values(), 82)
        raise Mistake(f"{excerpt(node.text)} is nowhere on the tracker.{hint} Put a new name in quotation marks.")
    if not is_header and is_any_thing(scope, name, owner):
        return _after_idle_noun(scope, name, "of", owner)
    return owned(scope, _owner(scope, owner, every), name.value)


def _after_idle_noun(scope: Scope, noun: Node, joining: str, node: Node) -> Expr:
    """In "each card in Hand" the noun adds nothing. But in "the square of Level" or "the top card in Deck" it would."""
    value, word = scope.value(node), fold(noun.value)
    if word in _IDLE_NOUNS or same(word, [*node.walk()][-1].value):
        return value
    is_a_list = value.many or value.kind in ("list", "counts", "text", "any")
    is_some_rows = joining == "of" and value.many and value.kind == "row" and word not in _COLLECTIVES
    if not is_a_list or is_some_rows or _PICKING.match(word):
        advice = (
            'For one of a list, write "the first", "the last" or "a random".' if is_a_list else "Write it as a sum."
        )
        raise Mistake(f'The bot does not know what "the {noun.value} {joining}" means. {advice}')
    if joining == "of" or " " in word:
        scope.warn(f'"{noun.value} {joining}" is passed over, so this is all of {node.text}.')
    return value


def without_measure(scope: Scope, what: Node) -> Node:
    """The Energy of "2 points of Energy"."""
    word = what.parts[0].value if what.kind == "column_of" else ""
    is_idle = word.removesuffix("s") in _MEASURES and is_any_thing(scope, *what.parts)
    return what.parts[1] if is_idle and not scope.world.field_anywhere(word) else what


def is_any_thing(scope: Scope, name: Node, place: Node) -> bool:
    """As "item" is in "each item in Items", and "Farm" in "each Farm in Settlement" is not."""
    typed, last = fold(name.value), [*place.walk()][-1].value
    if name.kind != "NAME" or scope.slot(name):
        return False
    is_known = typed in scope.world.things or scope.world.term(typed) or column(scope, typed)
    return same(typed, last) or same(typed, "item") or (name.value.islower() and not is_known)


@reads(PATHS, "within")
def _within(scope: Scope, node: Node, every: bool) -> Expr:
    name, place = node.parts
    if is_any_thing(scope, name, place):
        return _after_idle_noun(scope, name, "in", place)
    is_of_rows = every or is_plural(name.value) or scope.world.term(name.value)
    if is_of_rows and (group := group_named(scope, name)):
        if group.kind == "row" and scope.value(place).kind in ("text", "row"):  # "every Wizard in Forest"
            return _located(scope, group, place)
        if group.kind == "text":  # "each Weapon in Items"
            return amount_among(group, scope.value(place))
    what, holder = thing(scope, name), scope.value(place)
    if holder.kind == "row" and not holder.many:
        return owned(scope, holder, name.value)
    if holder.kind in ("number", "flag", "time") and not holder.many:
        raise Mistake(f"{excerpt(place.text)} is not a list, so {name.text} cannot be in it.")
    check_spelling(scope, what)
    return tree.AmountIn(what, holder, is_place=holder.is_place)


def amount_among(things: Expr, holder: Expr) -> Expr:
    """How many a list or a row has of all of a term's things together."""
    while isinstance(things, tree.TermValue):
        things = things.inner
    if not isinstance(things, tree.Options):
        raise Mistake(f"{excerpt(things.text)} is not a list of things that can be had.")
    amounts = (
        tree.Cell(holder, item) if holder.kind == "row" else tree.AmountIn(item, holder) for item in things.items
    )
    return tree.Function("total", (tree.Options(tuple(amounts), many=True),))


@reads(PATHS, "rows")
def _rows(scope: Scope, node: Node, every: bool) -> Expr:
    other, noun, *filters = node.parts
    table = scope.world.noun(noun.value)
    rows = all_rows(table, node.text) if table else group_named(scope, noun)
    if not rows:
        unknown(scope, noun.value, "a table, or a word that picks some rows")
    if [each.kind for each in filters] == ["located"] and not other:
        place = filters[0].parts[0]
        is_slot = scope.slot(noun) and not every
        if is_slot or (scope.value(place).kind in ("list", "counts") and fold(noun.value).startswith("item")):
            return _within(scope, replace(node, parts=(replace(noun, kind="NAME"), place)), every)
    rows = replace(rows, text=node.text)
    if other:
        rows = _others(scope, rows)
    # The highest is sought among those that pass the other tests, whatever their order.
    for each in sorted(filters, key=lambda each: each.kind == "ranked"):
        rows = _FILTERS[each.kind](scope, rows, *each.parts)
    if every or is_plural(noun.value):
        return rows
    if isinstance(rows, tree.Ranked) and not any(each.value.kind == "row" for each in rows.measures):
        advice = 'Write "every" for them all, or add "breaking ties at random".'
        scope.warn(f"If there is a tie for {excerpt(node.text)}, it is the first in the table. {advice}")
    return one_of(rows)


def _others(scope: Scope, rows: Expr) -> Expr:
    table = rows.table
    if table is scope.world.players or table is None:
        return tree.Others(rows, scope.viewpoint, **rows.traits)
    in_hand = (row for row in [*scope.bound.values(), scope.me] if row.table is table and not row.many)
    than = next(in_hand, None) or column(scope, table.name) or _whereabouts(scope, table)
    return tree.Others(rows, than, **rows.traits) if than else rows


def _whereabouts(scope: Scope, table: Table) -> Expr | None:
    """The author's Location, if the table is one of the places that it names."""
    for field in scope.world.players.fields if scope.context.subject is scope.world.players else ():
        if fold(field.name) in PLACES and any(fold(row) in field.known for row in table.rows):
            return owned(scope, scope.viewpoint, field.name)
    return None


def each_row(scope: Scope, rows: Expr) -> tree.Variable:
    """A variable for each of the rows, which no pronoun refers to."""
    return replace(scope.variable(rows), many=False, is_plain=True)


@reads(_FILTERS, "whose")
def _whose(scope: Scope, rows: Expr, condition: Node) -> Expr:
    with scope.focused(rows, owns_names=True) as row:
        return where(rows, row, scope.whole_condition(condition))


@reads(_FILTERS, "located")
def _located(scope: Scope, rows: Expr, node: Node) -> Expr:
    place, row = scope.value(without_header(scope, node)), each_row(scope, rows)
    check_spelling(scope, place)
    return where(rows, row, tree.IsIn(row, (place,)))


def without_header(scope: Scope, place: Node) -> Node:
    """The Red of "the Red Team" or "Team Red", if that column has had it."""
    name = fold(place.value)
    if place.kind != "NAME" or name in scope.world.things:
        return place
    for field in (field for field in scope.world.fields if field.holds == "text"):
        for rest in (name.removesuffix(f" {fold(field.name)}"), name.removeprefix(f"{fold(field.name)} ")):
            if rest != name and rest in field.known:
                return replace(place, value=field.known[rest])
    return place


def peer(scope: Scope, whom: Node) -> Expr:
    """With whom something is "the same". "As a Monster" is as any of them."""
    if not whom:
        return scope.viewpoint
    is_any = (
        whom.article == "a" and not scope.slot(whom) and scope.world.noun(whom.value) not in (None, scope.world.players)
    )
    return scope.value(whom, every=is_any)


@reads(_FILTERS, "same")
def _same(scope: Scope, rows: Expr, name: Node, whom: Node) -> Expr:
    other, row = peer(scope, whom), each_row(scope, rows)
    if rows.table and not rows.table.field(name.value):
        if not (scope.world.noun(name.value) or rows.table).is_grid:
            unknown(scope, name.value, f"a column of the {rows.table.name} table")
        return where(rows, row, tree.IsIn(row, (tree.Square(other, kind="row", is_plain=True),)))
    return where(rows, row, tree.Equals(owned(scope, row, name.value), (owned(scope, other, name.value),), True))


@reads(_FILTERS, "except")
def _except(scope: Scope, rows: Expr, node: Node) -> Expr:
    than = group_named(scope, node) or scope.value(node)
    check_is_row(scope, than)
    return tree.Others(rows, than, **rows.traits)


@reads(_FILTERS, "in_order")
def _in_order(scope: Scope, rows: Expr) -> Expr:
    return tree.Function("a-z", (rows,), **rows.traits)


@reads(_FILTERS, "ranked")
def _ranked(scope: Scope, rows: Expr, places: Node, end: Node, measure: Node, *ties: Node) -> Expr:
    count = number(scope, places) if places else constant("number", 1)
    keys = [(end, measure), *(tie.parts for tie in ties)]
    is_random = keys[-1][0].value == "random"
    with scope.focused(rows, owns_names=True) as row:
        measures = tuple(_measure(scope, row, *key) for key in keys[: len(keys) - is_random])
    ranked = tree.Ranked(rows, row.key, measures, count, **rows.traits)
    if is_random and places:
        raise Mistake('Ties can be broken at random only for the first place. Break them "alphabetically" instead.')
    return tree.Options((chosen_from(scope, ranked),), **rows.traits) if is_random else ranked


def _measure(scope: Scope, row: Expr, end: Node, node: Node = NOTHING) -> tree.Measure:
    if end.value in ("name", "a-z", "z-a"):
        return tree.Measure(scope.value(node) if node else row, end.value == "z-a")
    if end.value not in ("highest", "lowest"):
        raise Mistake(f'{excerpt(end.text)} cannot order rows. The bot expects "highest" or "lowest".')
    value = scope.value(node)
    if value.kind == "time":
        value = tree.Function("instant", (value,), text=value.text)
    return tree.Measure(as_amount(scope, value), end.value == "highest")


def is_one_of(node: Node) -> bool:
    """As "either a Rope or a Mug" is, unlike "(Rope, Mug)", which is both."""
    return node.kind == "options" and len(node.parts) > 1 and node.text[:1] not in "({"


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
    if quantifier.value == "any" and not scope.is_testing and (one := _any_one(scope, quantifier, node)):
        return one
    return _owner(scope, node, True)


def _any_one(scope: Scope, quantifier: Node, node: Node) -> Expr | None:
    """In an effect, "another player" is the one who was chosen. But "any Ship whose Hull is 0" may be all such."""
    name = node.parts[-1].value if node.kind in ("owned", "others_column") else ""
    rows = node if not name else node.parts[0] if node.kind == "owned" else made("rows", *node.parts[:2])
    whole = made("quantified", quantifier, rows, text=rows.text if rows.text.startswith(quantifier.text) else "")
    table, is_filtered = table_of(scope, whole), rows.kind == "rows" and len(rows.parts) > 2
    if not table or (is_filtered and fold(quantifier.text) != "another" and not slots_for(scope, table)):
        return None
    return owned(scope, chosen(scope, whole), name) if name else chosen(scope, whole)


@reads(VALUES, "random")
def _random(scope: Scope, node: Node) -> Expr:
    node = node.parts[0] if node.kind == "options" and len(node.parts) == 1 else node
    among = group_named(scope, node) or scope.collection(node)
    if among.kind in ("number", "flag", "time") and not among.many:
        raise Mistake(f'{excerpt(node.text)} is not a list to choose from. Write "a random number from 1 to 6".')
    if node.kind == "NAME" and among.kind == "text" and among.is_place and among.field:
        among = _values_of(scope, among, among.field)
    return chosen_from(scope, among)


def _values_of(scope: Scope, cell: Expr, field: Field) -> Expr:
    """What "a random Team" is one of."""
    if field.options:
        return tree.Options(tuple(constant("text", name, name) for name in field.options), kind="text", many=True)
    if not isinstance(cell, tree.Cell) or not cell.owner.table:
        raise Mistake(f'A random {field.name} of which? Write "a random one of A, B, C", or declare what it may be.')
    scope.warn(f'"a random {field.name}" is one that some row has at the time. For a fixed list, declare its type.')
    whole_column = owned(scope, all_rows(cell.owner.table, ""), field.name)
    filled = tree.Function("filled", (whole_column,), kind="text", many=True)
    return tree.Function("different", (filled,), kind="text", many=True, text=cell.text)


@reads(VALUES, "likewise")
def _likewise(scope: Scope, node: Node) -> Expr:
    raise Mistake(f"{excerpt(node.text)}'s what? Name the column.")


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
    return tree.IfElse(
        test, one, other, kind=one.kind if one.kind == other.kind else "any", many=one.many and other.many
    )


@reads(VALUES, "choice_after")
def _choice_after(scope: Scope, condition: Node, first: Node, second: Node) -> Expr:
    return _choice(scope, first, condition, second)
