"""Working out values."""

import re
from collections.abc import Callable
from datetime import datetime, timedelta

from bot.engine.game import MAX_DICE
from bot.engine.hidden import LAST_DONE
from bot.engine.ruling import Rejected
from bot.house import tree
from bot.house.evaluate.dispatch import cells_of, each_as, each_of, is_met, value_of
from bot.house.evaluate.functions import DIVIDING, FUNCTIONS, calculate, flat
from bot.house.play import Play, PlayedCell
from bot.house.values import (
    MAX_ITEMS,
    NEVER,
    SECONDS,
    STEPS,
    NoRow,
    Ref,
    Value,
    as_list,
    as_number,
    as_time,
    count_in,
    same,
    shown,
    thing_name,
)
from parsers.names import excerpt, fold
from parsers.tracker import Address

MAX_TEXT = 5000  # characters, in a text with values put in
_NAMED = (tree.Once, tree.TermValue)
_A_MONDAY = NEVER + timedelta(days=4)


def label(expr: tree.Expr, play: Play) -> str:
    """What to call a value that has just been worked out: its cell, or else the rule's words for it."""
    while isinstance(expr, tree.Once | tree.AsNumber) and not expr.is_place and isinstance(expr.inner, _NAMED):
        expr = expr.inner
    if isinstance(expr, tree.TermValue) and expr.owner and not expr.many:
        return f"{play.called(play.named.get(expr.key, ''))}'s {expr.name}"
    if not expr.is_place or expr.many:
        return expr.text
    source = expr.inner if isinstance(expr, tree.AsNumber) else expr
    cells = play.memos.get(source) or cells_of(source, play)
    return str(cells[0]) if cells else expr.text


def distance(play: Play, one: Value, other: Value) -> int:
    """In steps across and down."""
    start, end = play.square(one), play.square(other)
    return abs(ord(start[0].upper()) - ord(end[0].upper())) + abs(int(start[1:]) - int(end[1:]))


@value_of.register
def _constant(expr: tree.Constant, play: Play) -> Value:
    return expr.value


@value_of.register
def _me(expr: tree.Me, play: Play) -> Value:
    return play.me


@value_of.register
def _variable(expr: tree.Variable, play: Play) -> Value:
    return play.named.get(expr.key, [] if expr.many else "")


@value_of.register
def _known(expr: tree.Known, play: Play) -> Value:
    if expr.what == "now":
        return play.game.now
    if expr.what == "emperor":
        return Ref(play.draft.state.emperor, play.world.players.name)
    last = play.draft.read(Address(LAST_DONE, str(play.me) if expr.what == "did" else "", play.action))
    return as_time(last) if last else ""


@value_of.register
def _template(expr: tree.Template, play: Play) -> str:
    text = "".join(shown(value_of(piece, play)) for piece in expr.pieces)
    if len(text) > MAX_TEXT:
        raise Rejected(f"A text may have {MAX_TEXT:,} characters at most, and this would have {len(text):,}.")
    return text


# Cells


def _remembered(once: tree.Once, work: Callable[[tree.Expr, Play], Value], play: Play) -> Value:
    if once.key not in play.memos:
        play.memos[once.key] = work(once.inner, play)
    return play.memos[once.key]


@cells_of.register
def _once_cells(expr: tree.Once, play: Play) -> Value:
    return _remembered(expr, cells_of, play) if expr.is_place else []


@value_of.register
def _once(expr: tree.Once, play: Play) -> Value:
    return _read(expr, play) if expr.is_place else _remembered(expr, value_of, play)


@cells_of.register
def _single_cells(expr: tree.Single, play: Play) -> list[PlayedCell]:
    assert expr.field
    return [PlayedCell(play, None, expr.field)]


@cells_of.register
def _row_cells(expr: tree.Cell, play: Play) -> list[PlayedCell]:
    name = expr.name if isinstance(expr.name, str) else thing_name(value_of(expr.name, play))
    return [play.cell(row, name) for row in each_of(expr.owner, play)]


@value_of.register(tree.Single | tree.Cell)
def _read(expr: tree.Expr, play: Play) -> Value:
    cells = play.memos[expr] = cells_of(expr, play)  # kept for its label
    found = [play.recall(cell) for cell in cells]
    return found if expr.many else found[0]


@cells_of.register
def _amount_cells(expr: tree.AmountIn, play: Play) -> list[PlayedCell]:
    return [cell.of(thing_name(value_of(expr.thing, play))) for cell in cells_of(expr.holder, play)]


@value_of.register
def _amount_in(expr: tree.AmountIn, play: Play) -> int:
    return sum(count_in(held, value_of(expr.thing, play)) for held in each_of(expr.holder, play))


@cells_of.register
def _number_cells(expr: tree.AsNumber, play: Play) -> list[PlayedCell]:
    return cells_of(expr.inner, play)


@value_of.register
def _as_number(expr: tree.AsNumber, play: Play) -> Value:
    return as_number(value_of(expr.inner, play))


# Rows and lists


@value_of.register
def _rows(expr: tree.Rows, play: Play) -> list[Ref]:
    assert expr.table
    if expr.naming is None:
        return play.rows(expr.table)
    name = value_of(expr.naming, play)
    return [row for row in play.rows(expr.table) if play.mentions(row, name)]


@value_of.register
def _others(expr: tree.Others, play: Play) -> list[Ref]:
    rows, left_out = value_of(expr.rows, play), each_of(expr.than, play)
    return [row for row in rows if not any(same(row, other) for other in left_out)]


@value_of.register
def _where(expr: tree.Where, play: Play) -> list[Ref]:
    return [row for row in each_as(play, expr.key, value_of(expr.rows, play)) if is_met(expr.condition, play)]


@value_of.register
def _ranked(expr: tree.Ranked, play: Play) -> list[Ref]:
    def standing(measure: tree.Measure) -> Value:
        value = value_of(measure.value, play)
        numbers = [value] if measure.value.kind == "number" else [*map(ord, fold(shown(value))), 0]
        return [-number for number in numbers] if measure.is_descending else numbers

    rows = each_as(play, expr.key, value_of(expr.rows, play))
    standings = {row: [standing(measure) for measure in expr.measures] for row in rows}
    best = sorted(standings.values())[: max(int(value_of(expr.count, play)), 0)]
    return sorted((row for row in standings if best and standings[row] <= best[-1]), key=standings.__getitem__)


@value_of.register
def _together(expr: tree.Together, play: Play) -> list[Ref]:
    return list({(row.table, row): row for group in expr.groups for row in each_of(group, play)}.values())


@value_of.register
def _term(expr: tree.TermValue, play: Play) -> Value:
    play.step()
    if not expr.owner:
        return value_of(expr.inner, play)
    values = [value_of(expr.inner, play) for _ in each_as(play, expr.key, each_of(expr.owner, play))]
    return values[0] if not expr.owner.many else flat(values) if expr.inner.many else values


@value_of.register
def _one(expr: tree.One, play: Play) -> Value:
    if found := as_list(value_of(expr.among, play)):
        return found[-1 if expr.is_last else 0]
    raise NoRow(f"There is no {expr.among.text.removeprefix('the ')}.")


@value_of.register
def _options(expr: tree.Options, play: Play) -> list[Value]:
    return [value_of(item, play) for item in expr.items]


@value_of.register
def _random(expr: tree.Random, play: Play) -> Value:
    options = as_list(value_of(expr.among, play))
    if not options:
        raise NoRow(f"There is nothing to choose from in {excerpt(expr.among.text)}.")
    if len(options) > MAX_ITEMS:
        raise Rejected(f"A random choice may have {MAX_ITEMS:,} options at most.")
    names = [shown(option) for option in options]
    return options[names.index(play.game.choose(names, secret=expr.is_secret))]


@value_of.register
def _choice(expr: tree.IfElse, play: Play) -> Value:
    return value_of(expr.then if is_met(expr.condition, play) else expr.otherwise, play)


@value_of.register
def _truth(expr: tree.Truth, play: Play) -> bool:
    return is_met(expr.condition, play)


# Numbers, times and squares


@value_of.register
def _arithmetic(expr: tree.Arithmetic, play: Play) -> Value:
    return calculate(value_of(expr.left, play), expr.sign, value_of(expr.right, play), expr.is_exact)


@value_of.register
def _function(expr: tree.Function, play: Play) -> Value:
    values = [value_of(argument, play) for argument in expr.arguments]
    return DIVIDING[expr.name](*values, expr.is_exact) if expr.name in DIVIDING else FUNCTIONS[expr.name](*values)


@value_of.register
def _dice(expr: tree.Dice, play: Play) -> Value:
    count, sides = max(int(value_of(expr.count, play)), 0), int(value_of(expr.sides, play))
    if expr.many and sides > 0 and count <= MAX_DICE:
        return [play.game.roll(sides, secret=expr.is_secret) for _ in range(count)]
    total = play.game.roll(sides, count, secret=expr.is_secret) if sides > 0 else 0
    return [total] if expr.many else total


@value_of.register
def _span(expr: tree.Span, play: Play) -> timedelta:
    seconds = int(value_of(expr.count, play) * SECONDS[expr.unit])
    if abs(seconds) > 10**9:
        raise Rejected("A length of time may be 30 years at most.")
    return timedelta(seconds=seconds)


@value_of.register
def _since(expr: tree.Since, play: Play) -> Value:
    def clock(time: datetime) -> int:
        return int((time - _A_MONDAY).total_seconds())

    then, now, unit = clock(as_time(value_of(expr.start, play))), clock(play.game.now), SECONDS[expr.unit]
    return max(now // unit - then // unit if expr.counts_begun else calculate(now - then, "/", unit, expr.is_exact), 0)


@value_of.register
def _square(expr: tree.Square, play: Play) -> Value:
    return play.square(value_of(expr.piece, play))


@value_of.register
def _distance(expr: tree.Distance, play: Play) -> int:
    return distance(play, value_of(expr.start, play), value_of(expr.end, play))


@value_of.register
def _moved(expr: tree.Moved, play: Play) -> str:
    square, steps = play.square(value_of(expr.start, play)), int(value_of(expr.steps, play))
    direction = shown(value_of(expr.way, play))
    if not (step := STEPS.get(re.sub("[- ]", "", fold(direction)))):
        raise Rejected(f"{excerpt(direction)} is not a direction.")
    letter, number = ord(square[0].upper()) + steps * step[0], int(square[1:]) + steps * step[1]
    if ord("A") <= letter <= ord("Z") and 0 < number < 10_000:
        end = play.square(f"{chr(letter)}{number}")
        if type(end) is type(square):  # both on the grid, or the game draws none
            return end
    raise NoRow(f"There is no square {steps} {direction} of {square}.")
