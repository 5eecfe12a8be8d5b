"""What a condition says of its subject."""

from collections.abc import Callable
from dataclasses import replace

from bot.house import tree
from bot.house.layout import Table
from bot.house.resolve.holdings import has
from bot.house.resolve.names import all_rows, as_amount, column, number, owned
from bot.house.resolve.numbers import in_points
from bot.house.resolve.scope import Scope, reads
from bot.house.resolve.spelling import check_spelling, unknown
from bot.house.signs import OPPOSITE
from bot.house.tree import Condition, Expr, constant
from bot.house.values import same
from parsers.house.syntax import Mistake, Node
from parsers.names import fold
from parsers.phrases.slots import excerpt

# Each takes the scope, the subject, whether it is wanted to hold, and the parts after the verb.
PREDICATES: dict[str, Callable[..., Condition]] = {}
_TURNED = str.maketrans("<>", "><")


@reads(PREDICATES, "equals")
def _equals(scope: Scope, left: Expr, wanted: bool, *nodes: Node) -> Condition:
    word = nodes[0].value if len(nodes) == 1 and nodes[0].kind == "NAME" and not scope.slot(nodes[0]) else ""
    table, flag = scope.world.field_anywhere(word) or (None, None)
    is_flag = flag and (flag.holds == "flag" or (flag.holds == "any" and left.table is table))
    if is_flag and left.kind in ("row", "text"):  # "target is Cursed", "Location is Outside"
        return _compared_with(scope, owned(scope, left, word), True, [constant("flag", wanted)])
    if left.kind == "row" and left.table and word and (sort := _sort_of(scope, left.table, nodes[0])):
        left = owned(scope, left, sort)  # "I am a Wizard"
    if fold(word) in ("odd", "even") and left.kind in ("number", "any"):
        return tree.Parity(left, (fold(word) == "odd") == wanted)
    options = [part for node in nodes for part in (node.parts if node.kind == "options" else [node])]
    return _compared_with(scope, left, wanted, [_other_side(scope, left, node) for node in options])


def _sort_of(scope: Scope, table: Table, node: Node) -> str:
    """The column in which a table has this word, if it is not the name of a row."""
    name = scope.value(node).literal if not scope.world.noun(node.value) else None
    if name is None or any(same(row, name) for row in table.rows):
        return ""
    having = next((field.name for field in table.fields if field.holds == "text" and fold(name) in field.known), "")
    if not having and table is scope.world.players and scope.context.checks_spelling:
        advice = f' Name its column, as in "Title is {name}"; or put a player\'s name in quotation marks.'
        unknown(scope, name, "a player", advice)
    return having


def _other_side(scope: Scope, left: Expr, node: Node) -> Expr:
    world = scope.world
    if left.field and left.field.is_percentage:
        node = in_points(node)
    is_same_column = node.kind == "owned" and left.field and same(left.field.name, node.parts[1].value)
    pronoun = node.parts[0] if is_same_column else node
    if (pronoun.kind, pronoun.value) == ("PRONOUN", "it") and scope.focus and scope.focus[-1].owns_names:
        # No row is compared with itself: "each Ship whose Owner is them", "whose Gold > their Gold".
        with scope.having(focus=scope.focus[:-1]):
            return scope.value(node)
    mine = left.field and world.players.field(left.field.name)
    if node.kind == "PRONOUN" and node.value == "mine":
        return owned(scope, scope.me, mine.name) if mine else scope.me
    if node.kind != "NAME" or scope.slot(node):
        return scope.value(node)
    if mine and scope.subject is not scope.me and fold(mine.name) == fold(node.value):
        return owned(scope, scope.viewpoint, node.value)  # "whose Location is Location"
    table = None if column(scope, node.value) or fold(node.value) in world.things else world.noun(node.value)
    return all_rows(table, node.text) if table else scope.value(node)  # "name is a Ship"


def _compared_with(scope: Scope, left: Expr, wanted: bool, options: list[Expr]) -> Condition:
    if left.literal is not None and any(each.literal is not None or each.kind == "number" for each in options):
        left = as_amount(scope, left)
    if left.kind == "number" and not left.many:
        options = [as_amount(scope, each) if each.literal is not None else each for each in options]
    for side in [left, *options]:
        check_spelling(scope, side, left.field)
    return tree.Equals(left, tuple(options), wanted)


@reads(PREDICATES, "compares")
def _compares(scope: Scope, left: Expr, wanted: bool, comparison: Node, node: Node) -> Condition:
    right = _other_side(scope, left, node)
    if "time" not in (left.kind, right.kind):
        left, right = as_amount(scope, left), as_amount(scope, right)
    return tree.Compares(left, comparison.value if wanted else OPPOSITE[comparison.value], right)


@reads(PREDICATES, "compares_after")
def _compares_after(scope: Scope, left: Expr, wanted: bool, node: Node, comparison: Node) -> Condition:
    return _compares(scope, left, wanted, comparison, node)


@reads(PREDICATES, "ago")
def _ago(scope: Scope, left: Expr, wanted: bool, comparison: Node, span: Node) -> Condition:
    if scope.value(span).kind != "span":
        raise Mistake(f'{excerpt(span.text)} needs a unit before "ago", such as hours or days.')
    then = Node("arithmetic", f"{span.text} ago", parts=(Node("CONSTANT", "", "now"), Node("PLUS", "", "-"), span))
    return _compares(scope, left, wanted, replace(comparison, value=comparison.value.translate(_TURNED)), then)


@reads(PREDICATES, "shares")
def _shares(scope: Scope, left: Expr, wanted: bool, name: Node, whom: Node) -> Condition:
    other = scope.value(whom) if whom else scope.viewpoint
    return _compared_with(scope, owned(scope, left, name.value), wanted, [owned(scope, other, name.value)])


@reads(PREDICATES, "between")
def _between(scope: Scope, left: Expr, wanted: bool, low: Node, high: Node) -> Condition:
    return tree.Between(as_amount(scope, left), number(scope, in_points(low)), number(scope, in_points(high)), wanted)


@reads(PREDICATES, "is_in")
def _is_in(scope: Scope, left: Expr, wanted: bool, *nodes: Node) -> Condition:
    places = tuple(
        scope.collection(node) if node.kind == "NAME" and not column(scope, node.value) else scope.value(node)
        for node in nodes
    )
    for side in [left, *places]:
        check_spelling(scope, side)
    return tree.IsIn(left, places, wanted)


@reads(PREDICATES, "next_to")
def _next_to(scope: Scope, left: Expr, wanted: bool, node: Node) -> Condition:
    return tree.NextTo(left, _other_side(scope, left, node), wanted)


@reads(PREDICATES, "has")
def _has_all(scope: Scope, holder: Expr, wanted: bool, *holdings: Node) -> Condition:
    return tree.AllOf(tuple(has(scope, holder, holding, wanted) for holding in holdings))


@reads(PREDICATES, "has_any")
def _has_any(scope: Scope, holder: Expr, wanted: bool, *holdings: Node) -> Condition:
    parts = tuple(has(scope, holder, holding, wanted) for holding in holdings)
    return tree.AnyOf(parts) if wanted else tree.AllOf(parts)
