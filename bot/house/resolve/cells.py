"""Effects that set, change, clear and swap cells."""

from dataclasses import replace

from bot.house import tree
from bot.house.layout import PLACES, Field
from bot.house.resolve.names import as_amount, owned, place
from bot.house.resolve.numbers import value_into
from bot.house.resolve.scope import EFFECTS, Scope, reads
from bot.house.resolve.spelling import check_spelling, unknown
from bot.house.resolve.subjects import done_by, party, with_subject
from bot.house.resolve.transfers import read_bound, transfer
from bot.house.tree import Effect, Expr, constant
from parsers.house.syntax import NOTHING, Mistake, Node
from parsers.names import fold
from parsers.phrases.slots import excerpt


def _target(scope: Scope, node: Node) -> Expr:
    target = place(scope, node)
    if target.literal is not None and fold(target.literal) not in scope.world.things:
        advice = " To keep a value off the tracker, declare it hidden."
        unknown(scope, target.literal, "a column or single value", advice)
    if not target.is_place and node.kind == "NAME" and target.kind == "text":  # a thing, or a slot naming a column
        target = owned(scope, scope.doer or scope.me, node.value)
    if not target.is_place:
        advice = ' Give it a new value with "let".' if fold(node.value) in scope.bound else ""
        raise Mistake(f"{excerpt(node.text)} is not a cell, so it cannot be changed.{advice}")
    return target


def bounded(scope: Scope, value: Expr, node: Node) -> Expr:
    if not (bound := read_bound(scope, node)):
        return value
    return tree.Function("lower" if bound.is_top else "higher", (as_amount(scope, value), bound.value))


def value_for(scope: Scope, target: Expr, node: Node, bound: Node = NOTHING) -> Expr:
    value = value_into(scope, target.field, node)
    if target.kind == "number" and node.value != "blank":
        value = as_amount(scope, value)
    if target.kind == "flag" and value.literal is not None:
        raise Mistake(f"{target.text} is yes or no, not {excerpt(value.literal)}.")
    check_spelling(scope, value, target.field)
    return bounded(scope, value, bound)


@reads(EFFECTS, "assignment")
def _assignment(scope: Scope, cell: Node, value: Node, bound: Node) -> Effect:
    flag = value.parts[0] if value.kind == "negated" else value
    if (found := scope.world.field_anywhere(flag.value)) and _is_state(scope, cell, found[1]):
        state = Node("CONSTANT", value.text, "yes" if flag is value else "no")  # "target becomes Poisoned"
        return with_subject(scope, cell, Node("assignment", "becomes", parts=(flag, state, bound)))
    if split := _owner_and_column(scope, cell):
        deed = Node("assignment", cell.text, parts=(split[1], value, bound))
        return done_by(scope, party(scope, split[0]), deed, is_doubtful=True)
    target = _target(scope, cell)
    return tree.Set(target, value_for(scope, target, value, bound))


def _is_state(scope: Scope, cell: Node, field: Field) -> bool:
    return field.holds in ("flag", "any") and place(scope, cell).kind == "row"


def _owner_and_column(scope: Scope, cell: Node) -> tuple[Node, Node] | None:
    """The two parts of "every player's Gold" or "target's Gold", so that "their" can mean that row."""
    if cell.kind == "owned" and (slot := scope.slot(cell.parts[0])) and not scope.slot(cell.parts[1]):
        is_theirs = slot.table is scope.world.players and slot.table.field(cell.parts[1].value)
        return (cell.parts[0], cell.parts[1]) if is_theirs else None
    if cell.kind == "quantified" and cell.parts[1].kind == "others_column":
        *words, name = cell.parts[1].parts
        return replace(cell, parts=(cell.parts[0], Node("rows", cell.text, parts=tuple(words)))), name
    if cell.kind == "quantified" and cell.parts[1].kind == "owned":
        rows, name = cell.parts[1].parts
        return replace(cell, parts=(cell.parts[0], rows)), name
    return None


@reads(EFFECTS, "adjust")
def _adjust(scope: Scope, verb: Node, cell: Node, by: Node, bound: Node) -> Effect:
    if split := _owner_and_column(scope, cell):
        return done_by(scope, party(scope, split[0]), Node("adjust", cell.text, parts=(verb, split[1], by, bound)))
    target = _target(scope, cell)
    is_share = by.kind == "percent" and not by.parts[1] and verb.value in "+-"  # "increase Gold by 10%"
    is_share &= not (target.field and target.field.is_percentage)
    amount = as_amount(scope, value_into(scope, target.field, by))
    return replace(_change(scope, target, verb.value, amount, bound), is_share=is_share)


@reads(EFFECTS, "changes")
def _changes(scope: Scope, cell: Node, verb: Node, by: Node, bound: Node) -> Effect:
    return _adjust(scope, verb, cell, by, bound)


@reads(EFFECTS, "scale")
def _scale(scope: Scope, verb: Node, cell: Node, bound: Node) -> Effect:
    return _change(scope, _target(scope, cell), verb.value, constant("number", 2), bound)


def _change(scope: Scope, target: Expr, sign: str, by: Expr, bound: Node) -> tree.Change:
    as_amount(scope, replace(target, many=False))  # only to refuse a cell that is no number
    return tree.Change(target, sign, by, read_bound(scope, bound))


@reads(EFFECTS, "clear")
def _clear(scope: Scope, verb: Node, *cells: Node) -> Effect:
    return tree.Clear(tuple(_target(scope, cell) for cell in cells), verb.value == "reset")


@reads(EFFECTS, "swap")
def _swap(scope: Scope, first: Node, second: Node) -> Effect:
    one, other = _target(scope, first), scope.value(second)
    is_row = other.kind == "row"  # "swap Gold with target"
    return tree.Swap(one, owned(scope, other, one.field.name) if is_row and one.field else _target(scope, second))


@reads(EFFECTS, "move")
def _move(scope: Scope, mover: Node, destination: Node) -> Effect:
    if mover.kind == "within":  # "move Rope from Items to Chest"
        held, source = mover.parts
        amounts = Node("amounts", held.text, parts=(Node("amount", held.text, parts=(held,)),))
        return transfer(scope, Node("VERB", "move", "move"), amounts, source, destination, NOTHING)
    world = scope.world
    who, end = scope.value(mover) if mover else scope.doer or scope.me, scope.value(destination)
    has_grid = any(table.is_grid for table in world.tables)
    fields = [field for field in (who.table or world.players).fields if field.holds in ("text", "any")]
    columns = [field for field in fields if end.table and world.noun(field.name) is end.table]
    columns += [field for field in fields if fold(field.name) in PLACES]
    columns += [field for field in fields if not has_grid and fold(end.literal or "") in field.known]
    if not columns and not has_grid:
        raise Mistake('"move" needs a grid or a Location column. Write "set COLUMN to ..." instead.')
    check_spelling(scope, end, columns[0] if columns else None)
    return tree.MoveTo(who, end, columns[0] if columns else None)
