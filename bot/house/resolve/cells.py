"""Effects that set, change, clear and swap cells."""

from dataclasses import replace
from itertools import pairwise

from bot.house import tree
from bot.house.layout import PLACES, Field
from bot.house.resolve.bounds import read_bound
from bot.house.resolve.names import as_amount, check_is_row, owned, place
from bot.house.resolve.numbers import in_points, value_into
from bot.house.resolve.persons import (
    check_says_which,
    chosen,
    is_a_choice,
    is_indefinite,
    slots_for,
    table_of,
    warn_of_first,
)
from bot.house.resolve.scope import EFFECTS, VALUES, Scope, reads
from bot.house.resolve.spelling import check_spelling, unknown
from bot.house.resolve.subjects import done_by, party, with_subject
from bot.house.resolve.transfers import transfer
from bot.house.resolve.typechecks import check_fits, check_is_time
from bot.house.tree import Effect, Expr, constant
from parsers.house.nodes import IT, NOTHING, Mistake, Node, made, word
from parsers.names import excerpt, fold


def _cell_just_tested(scope: Scope, node: Node) -> Expr | None:
    """What "it" means in "if Gold > 9, set it to 9"."""
    return scope.last_cell if fold(node.text) == "it" else None


def _target(scope: Scope, node: Node) -> Expr:
    if tested := _cell_just_tested(scope, node):
        return tested
    target = place(scope, node)
    if isinstance(target, tree.TermValue) or (node.kind == "NAME" and scope.world.term(node.value)):
        raise Mistake(f"{node.text} is a term, so it cannot be changed. Change what it is worked out from.")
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
    if target.kind == "text":
        check_says_which(scope, node)
    if node.kind == "next_of" and target.is_place and not target.many:
        return _next_in_turn(scope, target, node)
    value = _described_row(scope, node) or value_into(scope, target.field, node)
    is_whole = target.kind == "number" and target.field and not target.field.places
    if is_whole and isinstance(value, tree.Function) and value.name == "percent":
        raise Mistake(f'{excerpt(node.text)} of what? Name it, as in "{node.text} of {target.text}".')
    if target.kind == "time" and node.value != "blank":
        check_is_time(value)
    if target.kind == "flag" and (value.kind in ("row", "time", "span") or _is_above_one(value)):
        raise Mistake(f"{target.text} is yes or no, not {excerpt(node.text)}.")
    if target.kind == "text" and isinstance(value, tree.Options):
        scope.warn(f'{target.text} is set to all of {excerpt(node.text)}. For just one, write "a random one of".')
    check_fits(scope, target, value)
    if target.kind == "number" and node.value != "blank":
        value = as_amount(scope, value)
    if target.kind == "flag" and value.literal is not None:
        raise Mistake(f"{target.text} is yes or no, not {excerpt(value.literal)}.")
    check_spelling(scope, value, target.field)
    return bounded(scope, value, bound)


def _described_row(scope: Scope, node: Node) -> Expr | None:
    """The slot that "a Sheltered Place" stands for, if the phrase has one."""
    if node.kind != "rows" or node.article != "a":
        return None
    if is_a_choice(scope, node):
        return chosen(scope, node)
    if not any(part.kind == "ranked" for part in node.parts):
        warn_of_first(scope, node)
    return None


def _next_in_turn(scope: Scope, cell: Expr, node: Node) -> Expr:
    """As in "set Season to the next of Spring, Summer, Autumn, Winter"."""
    if len(node.parts) > 1:
        turns = tuple(value_for(scope, cell, each) for each in node.parts)
        order: Expr = tree.Options(turns, kind=cell.kind, many=True)
    else:
        order = scope.collection(node.parts[0])
    if not order.many and order.kind != "list":
        raise Mistake(f"{excerpt(node.parts[0].text)} is not a list or a table, so nothing is next in it.")
    return tree.Function("next", (cell, order), kind=cell.kind)


@reads(VALUES, "next_of")
def _next_of(scope: Scope, *nodes: Node) -> Expr:
    raise Mistake('"the next of" is only for setting one cell, as in "set Season to the next of Spring, Summer".')


def _is_above_one(value: Expr) -> bool:
    return isinstance(value, tree.Constant) and value.kind == "number" and value.value > 1


@reads(EFFECTS, "assignment")
def _assignment(scope: Scope, cell: Node, value: Node, bound: Node) -> Effect:
    flag = value.parts[0] if value.kind == "negated" else value
    if (found := scope.world.field_anywhere(flag.value)) and _is_state(scope, cell, found[1]):
        state = Node("CONSTANT", value.text, "yes" if flag is value else "no")  # "target becomes Poisoned"
        return with_subject(scope, cell, Node("assignment", "becomes", parts=(flag, state, bound)))
    sort = scope.world.sorted_by(value.value) if value.kind == "NAME" and cell.kind in ("PRONOUN", "NAME") else None
    if sort and not _cell_just_tested(scope, cell) and place(scope, cell).table is sort[0]:  # "they become a Thief"
        return with_subject(scope, cell, made("assignment", word("NAME", sort[1].name), value, bound, text="becomes"))
    if _is_an_office(scope, cell, value):  # "target becomes the Leader"
        cell, value = value, cell
    if split := _owner_and_column(scope, cell):
        deed = Node("assignment", cell.text, parts=(split[1], value, bound))
        return done_by(scope, party(scope, split[0], is_subject=cell.kind != "owned"), deed, is_doubtful=True)
    target = _target(scope, cell)
    return tree.Set(target, value_for(scope, target, value, bound))


def _is_state(scope: Scope, cell: Node, field: Field) -> bool:
    return field.holds in ("flag", "any") and place(scope, cell).kind == "row"


def _is_an_office(scope: Scope, holder: Node, office: Node) -> bool:
    if (
        holder.kind not in ("PRONOUN", "NAME", "rows")
        or office.kind not in ("NAME", "owned")
        or office.article != "the"
    ):
        return False
    if _cell_just_tested(scope, holder) or place(scope, holder).kind != "row":
        return False
    cell = scope.value(office)
    is_shared = isinstance(cell, tree.Single) or office.kind == "owned"
    return is_shared and cell.is_place and cell.kind in ("text", "any")


def _owner_and_column(scope: Scope, cell: Node) -> tuple[Node, Node] | None:
    """The two parts of "every player's Gold" or "target's Gold", so that "their" can mean that row."""
    if cell.kind == "owned" and is_indefinite(scope, cell.parts[0]) and slots_for(scope, scope.world.players):
        return (cell.parts[0], cell.parts[1]) if scope.is_third_person else None
    if cell.kind == "owned" and (slot := scope.slot(cell.parts[0])) and not scope.slot(cell.parts[1]):
        is_theirs = slot.table is scope.world.players and slot.table.field(cell.parts[1].value)
        return (cell.parts[0], cell.parts[1]) if is_theirs else None
    if cell.kind == "quantified" and cell.parts[1].kind == "others_column":
        *words, name = cell.parts[1].parts
        return replace(cell, parts=(cell.parts[0], Node("rows", cell.text, parts=tuple(words)))), name
    if cell.kind == "quantified" and cell.parts[1].kind == "owned":
        rows, name = cell.parts[1].parts
        return replace(cell, parts=(cell.parts[0], rows)), name
    if cell.kind == "column_of" and scope.world.field_anywhere(cell.parts[0].value):
        name, rows = cell.parts  # "the Gold of each player"
        return (rows, name) if rows.kind == "quantified" and table_of(scope, rows) else None
    return None


@reads(EFFECTS, "adjust")
def _adjust(scope: Scope, verb: Node, cell: Node, by: Node, bound: Node) -> Effect:
    if split := _owner_and_column(scope, cell):
        return done_by(
            scope,
            party(scope, split[0], is_subject=cell.kind != "owned"),
            Node("adjust", cell.text, parts=(verb, split[1], by, bound)),
        )
    target = _target(scope, cell)
    if by.kind == "rounded" and in_points(by.parts[0]) is not by.parts[0]:  # "by 10%, rounded up"
        whole = made("owned", IT, cell, text=cell.text) if scope.doer and cell.kind == "NAME" else cell
        by = replace(by, parts=(made("percent", by.parts[0].parts[0], whole), by.parts[1]))
    is_share = by.kind == "percent" and not by.parts[1] and verb.value in "+-"  # "increase Gold by 10%"
    is_share &= not (target.field and target.field.is_percentage)
    amount = as_amount(scope, value_into(scope, target.field, by))
    scope.last_amount = amount
    payer = target.owner if isinstance(target, tree.Cell) else None
    is_price = verb.value == "-" and not bound and scope.is_price(payer, amount)
    return replace(_change(scope, target, verb.value, amount, bound), is_share=is_share, is_strict=is_price)


@reads(EFFECTS, "scale")
def _scale(scope: Scope, verb: Node, cell: Node, rounding: Node, bound: Node) -> Effect:
    target, two = _target(scope, cell), constant("number", 2)
    if verb.value == "/" and rounding:
        if split := _owner_and_column(scope, cell):
            return done_by(scope, party(scope, split[0]), made("scale", verb, split[1], rounding, bound))
        if target.many:
            raise Mistake(f'To round, halve one row\'s cell at a time, as in "every player halves their {cell.text}".')
        half = tree.Function(rounding.value, (tree.Arithmetic(as_amount(scope, target), "/", two, True),))
        return tree.Set(target, bounded(scope, half, bound))
    return _change(scope, target, verb.value, two, bound)


def _change(scope: Scope, target: Expr, sign: str, by: Expr, bound: Node) -> tree.Adjust:
    as_amount(scope, replace(target, many=False))  # only to refuse a cell that is no number
    return tree.Adjust(target, sign, by, read_bound(scope, bound, sign if sign in "+-" else "", by))


@reads(EFFECTS, "clear")
def _clear(scope: Scope, verb: Node, *cells: Node) -> Effect:
    for before, cell in pairwise(cells):
        is_anothers = before.kind == "quantified" or (before.kind == "owned" and before.parts[0].kind != "PRONOUN")
        if is_anothers and cell.kind == "NAME" and not scope.doer and scope.world.players.field(cell.value):
            scope.warn(f"{excerpt(cell.text)} is taken to be the author's. If it is not, say whose it is again.")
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
    is_a_person = mover and table_of(scope, mover) is world.players
    who = party(scope, mover) if is_a_person else scope.value(mover) if mover else scope.doer or scope.me
    end = _described_row(scope, destination) or scope.value(destination)
    if end.many:
        raise Mistake(f'{excerpt(destination.text)}: which one? Name a slot of the phrase, or write "a random".')
    if who.kind == "number":
        raise Mistake(f'{excerpt(mover.text)} is a number, and is in no place. Write "add" or "take ... from".')
    has_grid = any(table.is_grid for table in world.tables)
    if not has_grid:
        check_is_row(scope, who)
    fields = [field for field in (who.table or world.players).fields if field.holds in ("text", "any")]
    columns = [field for field in fields if end.table and world.noun(field.name) is end.table]
    columns += [field for field in fields if fold(field.name) in PLACES]
    columns += [field for field in fields if not has_grid and fold(end.literal or "") in field.known]
    if not columns and not has_grid:
        raise Mistake('"move" needs a grid or a Location column. Write "set COLUMN to ..." instead.')
    if not has_grid and who.table is end.table is world.players and fold(columns[0].name) in PLACES:
        end = owned(scope, end, columns[0].name)  # to another player is to where they are
    check_spelling(scope, end, columns[0] if columns else None)
    return tree.MoveTo(who, end, columns[0] if columns else None)
