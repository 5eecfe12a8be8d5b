"""What a condition says of its subject."""

from collections.abc import Callable, Sequence
from dataclasses import replace

from bot.house import tree
from bot.house.layout import Table
from bot.house.resolve.holdings import has_several
from bot.house.resolve.names import all_rows, any_rows, as_amount, column, number, owned
from bot.house.resolve.numbers import in_points
from bot.house.resolve.rows import is_any_thing, peer, without_header
from bot.house.resolve.scope import Scope, reads
from bot.house.resolve.spelling import check_spelling, unknown
from bot.house.resolve.terms import first_that_fits, term_condition, term_value
from bot.house.resolve.typechecks import DAYS, check_alike, check_is_time, names_players
from bot.house.resolve.words import OF_A_COLUMN
from bot.house.signs import OPPOSITE
from bot.house.tree import Condition, Expr, constant
from bot.house.values import read_date, same
from parsers.house.nodes import Mistake, Node, made
from parsers.names import excerpt, fold

# Each takes the scope, the subject, whether it is wanted to hold, and the parts after the verb.
PREDICATES: dict[str, Callable[..., Condition]] = {}
_TURNED = str.maketrans("<>", "><")


@reads(PREDICATES, "equals")
def _equals(scope: Scope, left: Expr, wanted: bool, *nodes: Node) -> Condition:
    options = [part for node in nodes for part in (node.parts if node.kind == "options" else [node])]
    traits = [_trait(scope, left, wanted, node) for node in options]
    if not any(traits):
        return _compared_with(scope, left, wanted, options)
    parts = tuple(
        trait or _compared_with(scope, left, wanted, [node]) for trait, node in zip(traits, options, strict=True)
    )
    return tree.AnyOf(parts) if wanted else tree.AllOf(parts)


def _trait(scope: Scope, left: Expr, wanted: bool, node: Node) -> Condition | None:
    """Where "is" says what something is like, and not what it equals."""
    if node.kind == "rows" and node.article == "a" and left.kind in ("row", "text"):  # "a Ship whose ..."
        return tree.Equals(left, (scope.value(node, every=True),), wanted)
    if node.kind == "column_of" and fold(node.parts[0].value) == "member" and not scope.world.is_header("member"):
        group = without_header(scope, node.parts[1])
        return _is_in(scope, left, wanted, group) if scope.value(group).literal is not None else None
    if node.kind == "within" and not node.article and is_any_thing(scope, *node.parts):  # "is hidden in the Cave"
        unread = excerpt(node.parts[0].text)
        raise Mistake(f"{unread} is not a word that the bot knows. Leave it out, or make it a term.")
    if node.kind != "NAME" or scope.slot(node):
        return None
    word, is_a_row = node.value, left.kind in ("row", "text")
    if (term := scope.world.term(word)) and (is_a_row or left.kind == "any"):
        is_condition = (
            first_that_fits([left, *any_rows(scope)], lambda row: term_value(scope, term, row)).kind == "flag"
        )
        return term_condition(scope, term, left, wanted) if is_condition else None
    table, flag = scope.world.field_anywhere(word) or (None, None)
    if is_a_row and flag and (flag.holds == "flag" or (flag.holds == "any" and left.table is table)):
        return tree.Equals(owned(scope, left, word), (constant("flag", wanted),), True)  # "target is Cursed"
    if left.kind == "row" and left.table and (sort := _sort_of(scope, left.table, node)):
        return _compared_with(scope, owned(scope, left, sort), wanted, [node])  # "I am a Wizard"
    if fold(word) in ("odd", "even") and left.kind in ("number", "any"):
        return tree.Parity(left, (fold(word) == "odd") == wanted)
    if left.kind == "time" and (days := DAYS.get(fold(word)) or DAYS.get(fold(word).removesuffix("s"))):
        return tree.Equals(left, tuple(constant("text", day, day) for day in days), wanted)
    return None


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
    if node.kind == "quantified" and node.parts[1].kind == "likewise":  # "any other player's"
        node = made("likewise", made("quantified", node.parts[0], node.parts[1].parts[0]), text=node.text)
    if node.kind in ("counterpart", "likewise"):
        return _counterpart(scope, left, node)
    if node.kind == "CONSTANT" and node.value in OF_A_COLUMN:
        return _of_its_column(scope, left, node)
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
    if world.term(node.value) and left.kind == "row":  # "players who are Allies" are not their own
        with scope.outside(left):
            return scope.value(node)
    if mine and scope.subject is not scope.me and fold(mine.name) == fold(node.value):
        return owned(scope, scope.viewpoint, node.value)  # "whose Location is Location"
    table = None if column(scope, node.value) or fold(node.value) in world.things else world.noun(node.value)
    return all_rows(table, node.text) if table else scope.value(node)  # "name is a Ship"


def _of_its_column(scope: Scope, left: Expr, end: Node) -> Expr:
    """In "Gold is the highest", the highest in its column."""
    subject = left.inner if isinstance(left, tree.Once) else left
    if not isinstance(subject, tree.Cell | tree.TermValue) or subject.kind not in ("number", "any") or subject.many:
        return scope.value(end)
    if not (subject.owner and subject.owner.table and isinstance(subject.name, str)):
        return scope.value(end)
    whole_column = owned(scope, all_rows(subject.owner.table, ""), subject.name)
    return tree.Function(end.value, (whole_column,), is_exact=True, text=f"the {end.text}")


def _counterpart(scope: Scope, left: Expr, node: Node) -> Expr:
    """In "Team is the same as target" and "Gold is more than target's", the column goes unsaid."""
    other = _other_side(scope, left, node.parts[0])
    subject = left.inner if isinstance(left, tree.Once) else left
    name = subject.name if isinstance(subject, tree.TermValue) else left.field.name if left.field else ""
    if node.kind == "likewise":
        if not name:
            raise Mistake(f"{excerpt(node.text)} what? Name the column.")
        return replace(owned(scope, other, name), text=f"{other.text}'s {name}")
    if not name or not other.table or not (other.table.field(name) or scope.world.term(name)):
        return other
    if left.kind in ("text", "any") and other.table is scope.world.players and names_players(scope, left):
        scope.warn(
            f'{name} is compared with the name of {other.text}. For their {name}, write "{other.text}\'s {name}".'
        )
        return other
    return replace(owned(scope, other, name), text=f"{other.text}'s {name}")


def _compared_with(scope: Scope, left: Expr, wanted: bool, nodes: list[Node]) -> Condition:
    if left.kind == "time" and all(node.kind in ("DATE", "CLOCK") for node in nodes):
        left, times = _as_times(scope, left, nodes)
        return tree.Equals(left, tuple(times), wanted)
    options = [_other_side(scope, left, node) for node in nodes]
    if left.literal is not None and any(each.literal is not None or each.kind == "number" for each in options):
        left = as_amount(scope, left)
    if left.kind == "number" and not left.many:
        options = [as_amount(scope, each) if each.literal is not None else each for each in options]
    for option in options:
        check_alike(scope, left, option)
    for side in [left, *options] if left.kind != "time" else ():
        check_spelling(scope, side, left.field)
    if left.literal is not None and any(node.value == "blank" for node in nodes):
        raise Mistake(f'{excerpt(left.text)} is a name, and no cell. For a place, write "no player is in {left.text}".')
    return tree.Equals(left, tuple(options), wanted)


def _as_times(scope: Scope, left: Expr, nodes: Sequence[Node], *, by_days: bool = True) -> tuple[Expr, list[Expr]]:
    """Both sides of a comparison. Beside a bare clock only the time of day counts, and beside a bare date the day."""
    check_is_time(left)
    if all(node.kind == "CLOCK" for node in nodes):
        times = [read_date(f"1970-01-01 {node.value}") for node in nodes]
        if None in times:
            raise Mistake(f"There is no such time of day as {nodes[times.index(None)].value}.")
        clock = tree.Function("clock", (left,), kind="time", text="the time")
        return clock, [constant("time", time, node.text) for time, node in zip(times, nodes, strict=True)]
    sides = [_other_side(scope, left, node) for node in nodes]
    for side in sides:
        check_is_time(side)
    if by_days and nodes[-1].kind == "DATE" and ":" not in nodes[-1].value:
        left = tree.Function("date", (left,), kind="time", text=left.text)
    return replace(left, kind="time"), sides


def _is_of_times(scope: Scope, left: Expr, node: Node) -> bool:
    return left.kind == "time" or node.kind == "CLOCK" or _other_side(scope, left, node).kind == "time"


@reads(PREDICATES, "compares")
def _compares(scope: Scope, left: Expr, wanted: bool, comparison: Node, node: Node) -> Condition:
    sign = comparison.value if wanted else OPPOSITE[comparison.value]
    if _is_of_times(scope, left, node):
        left, (right,) = _as_times(scope, left, [node], by_days=sign not in ("<", ">="))
        return tree.Compares(left, sign, right)
    right = _other_side(scope, left, node)
    whose = node.parts[0] if node.kind == "likewise" else node  # "than that of every other player"
    if right.many and right.kind == "number" and whose.kind == "quantified" and comparison.value != "=":
        right = tree.Function("highest" if ">" in comparison.value else "lowest", (right,), text=right.text)
    return tree.Compares(as_amount(scope, left), sign, as_amount(scope, right))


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
    with scope.outside(left):
        other = peer(scope, whom)
    return tree.Equals(owned(scope, left, name.value), (owned(scope, other, name.value),), wanted)


@reads(PREDICATES, "between")
def _between(scope: Scope, left: Expr, wanted: bool, low: Node, high: Node) -> Condition:
    if _is_of_times(scope, left, low):
        left, ends = _as_times(scope, left, [low, high])
    else:
        left, ends = as_amount(scope, left), [number(scope, in_points(end)) for end in (low, high)]
    start, end = ends
    if isinstance(start, tree.Constant) and isinstance(end, tree.Constant) and start.value > end.value:
        advice = f'Put the lower end first, or write "at least {low.text} or at most {high.text}".'
        raise Mistake(f"Nothing is from {low.text} to {high.text}. {advice}")
    return tree.Between(left, start, end, wanted)


@reads(PREDICATES, "is_in")
def _is_in(scope: Scope, left: Expr, wanted: bool, *nodes: Node) -> Condition:
    nodes = tuple(without_header(scope, node) for node in nodes)
    with scope.outside(left):
        places = tuple(
            scope.collection(node) if node.kind == "NAME" and not column(scope, node.value) else scope.value(node)
            for node in nodes
        )
    for side in [left, *places]:
        check_spelling(scope, side)
    if left.kind in ("flag", "time", "span") or any(
        place.kind in ("flag", "time", "number") and not place.many for place in places
    ):
        raise Mistake(
            f"{excerpt(left.text)} cannot be in {excerpt(nodes[0].text)}, which takes a name and a place or list."
        )
    return tree.IsIn(left, places, wanted)


@reads(PREDICATES, "next_to")
def _next_to(scope: Scope, left: Expr, wanted: bool, node: Node) -> Condition:
    return tree.NextTo(left, _other_side(scope, left, node), wanted)


@reads(PREDICATES, "has")
def _has_all(scope: Scope, holder: Expr, wanted: bool, *holdings: Node) -> Condition:
    return has_several(scope, holder, holdings, wanted, is_any=False)


@reads(PREDICATES, "has_any")
def _has_any(scope: Scope, holder: Expr, wanted: bool, *holdings: Node) -> Condition:
    return has_several(scope, holder, holdings, wanted, is_any=True)


@reads(PREDICATES, "multiple")
def _multiple(scope: Scope, left: Expr, wanted: bool, node: Node) -> Condition:
    divisor = number(scope, node)
    remainder = tree.Arithmetic(
        as_amount(scope, left), "mod", divisor, text=f"what is left of {left.text} ÷ {node.text}"
    )
    return tree.Equals(remainder, (constant("number", 0),), wanted)


@reads(PREDICATES, "voted")
def _voted(scope: Scope, voter: Expr, wanted: bool, verb: Node) -> Condition:
    if not (voters := scope.bound.get(f"voted {verb.value}".removesuffix("not").strip())):
        raise Mistake(f'{excerpt(verb.text)} has a meaning only where When is "a proposal is enacted" or "fails".')
    return tree.IsIn(voter, (voters,), wanted)
