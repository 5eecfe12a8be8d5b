"""Carrying out effects."""

from contextlib import AbstractContextManager, nullcontext, suppress
from datetime import timedelta

from bot.engine.ruling import Rejected
from bot.house import tree
from bot.house.evaluate.dispatch import cells_of, each_as, each_of, failures, is_met, perform, value_of
from bot.house.evaluate.functions import calculate
from bot.house.evaluate.transfers import TIMES, limited, within_bound
from bot.house.play import Play, PlayedCell
from bot.house.values import (
    MAX_ITEMS,
    NoRow,
    Ref,
    Value,
    as_decimal,
    as_list,
    as_number,
    count_in,
    same,
    shown,
    thing_name,
)
from parsers.names import excerpt
from parsers.tracker import Address
from parsers.tracker.values import is_blank

MAX_SAID = 50  # sentences in one notice


class _Stopped(Exception):
    """Ends a rule's effects early. What they have done stands."""


def carry_out(effect: tree.Effect, play: Play) -> None:
    with suppress(_Stopped):
        perform(effect, play)


# Order


@perform.register
def _in_turn(effect: tree.InTurn, play: Play) -> None:
    for step in effect.steps:
        play.step()
        perform(step, play)


@perform.register
def _require(effect: tree.Require, play: Play) -> None:
    found = failures(effect.condition, play)
    for failure in found:
        play.draft.require(False, failure)
    if not found:
        play.draft.require(True, f"It must be that {effect.text}.")


@perform.register
def _branch(effect: tree.Branch, play: Play) -> None:
    perform(effect.then if is_met(effect.condition, play) else effect.otherwise, play)


@perform.register
def _stop(effect: tree.Stop, play: Play) -> None:
    raise _Stopped


@perform.register
def _forget(effect: tree.Forget, play: Play) -> None:
    play.memos.pop(effect.key, None)


@perform.register
def _for_all(effect: tree.ForAll, play: Play) -> None:
    for row in each_as(play, effect.key, play.together(each_of(effect.rows, play))):
        with _rolling_for(row, play) if effect.rows.many else nullcontext():
            perform(effect.body, play)


def _rolling_for(row: Value, play: Play) -> AbstractContextManager[None]:
    return play.draft.rolling_for(str(row)) if isinstance(row, Ref) else nullcontext()


@perform.register
def _loop(effect: tree.Loop, play: Play) -> None:
    value = value_of(effect.source, play)
    turns = as_list(value) if effect.key else range(max(int(value), 0))
    if len(turns) > MAX_ITEMS:
        raise Rejected(f"A rule may repeat {MAX_ITEMS:,} times at most, not {len(turns):,}.")
    for turn in each_as(play, effect.key, turns):
        play.step()
        for key in effect.forgets:
            play.memos.pop(key, None)
        with _rolling_for(turn, play):
            perform(effect.body, play)


# Words


@perform.register
def _let(effect: tree.Let, play: Play) -> None:
    play.named.update(dict.fromkeys(effect.keys, value_of(effect.value, play)))


@perform.register
def _say(effect: tree.Say, play: Play) -> None:
    said = len(play.draft.ruling.lines)
    if said < MAX_SAID:
        play.game.say(shown(value_of(effect.text, play)))
    elif said == MAX_SAID:
        play.game.say(f"The rule has more to say, but a notice stops at {MAX_SAID} sentences.")


@perform.register
def _tell(effect: tree.Tell, play: Play) -> None:
    emperor = play.draft.state.emperor
    for value in each_of(effect.whom, play):
        for name in as_list(value) if effect.whom.kind == "list" else [value]:
            player = emperor if same(name, emperor) else play.find(play.world.players, name)
            if not player:
                raise NoRow(f"Only a player can be told something, and {excerpt(shown(name))} is not one.")
            play.game.tell(player, shown(value_of(effect.text, play)))


@perform.register
def _refuse(effect: tree.Refuse, play: Play) -> None:
    play.game.reject(shown(value_of(effect.text, play)))


# Cells


@perform.register
def _set(effect: tree.Set, play: Play) -> None:
    for cell in cells_of(effect.target, play):
        cell.write(value_of(effect.value, play))


@perform.register
def _change(effect: tree.Adjust, play: Play) -> None:
    for cell in cells_of(effect.target, play):
        had = cell.amount()
        by = value_of(effect.by, play) * (had if effect.is_share else 1) * play.named.get(TIMES, 1)
        wanted = calculate(had, effect.sign, by)
        if effect.sign in "*/":
            wanted = as_number(as_decimal(wanted, cell.field.places))
        way = -1 if effect.sign in "-/" else 1
        size = limited(play, way * (wanted - had), effect.bound)
        cell.add(within_bound(play, way * size, had, effect.bound), strictly=effect.is_strict)


@perform.register
def _clear(effect: tree.Clear, play: Play) -> None:
    for target in effect.targets:
        for cell in cells_of(target, play):
            cell.write(cell.field.default if effect.to_default and not cell.thing else "")


@perform.register
def _swap(effect: tree.Swap, play: Play) -> None:
    for left, right in zip(cells_of(effect.one, play), cells_of(effect.other, play), strict=False):
        held = left.read(), right.read()
        left.write(held[1])
        right.write(held[0])


@perform.register
def _move_to(effect: tree.MoveTo, play: Play) -> None:
    grids = [table for table in play.world.tables if table.is_grid]
    for mover in each_of(effect.who, play):
        end, name = value_of(effect.place, play), thing_name(mover)
        is_square = any(play.find(table, shown(end)) for table in grids)
        squares = (play.cell(row, "Contents") for table in grids for row in play.rows(table))
        start = next((cell for cell in squares if count_in(cell.read(), name)), None) if is_square else None
        if start:
            start.of(name).add(-1)
        if start or not effect.column or (is_square and effect.who.kind != "row"):
            play.cell(play.square(end), "Contents").of(name).add(1)
        else:
            play.cell(mover, effect.column.name).write(end)


# Rows


@perform.register
def _remove(effect: tree.Remove, play: Play) -> None:
    for value in each_of(effect.rows, play):
        if row := play.find(effect.table or play.world.table(play.row(value).table), value):
            play.game.remove(play.engine_row(row))


@perform.register
def _new_row(effect: tree.NewRow, play: Play) -> None:
    table, title = effect.table, shown(value_of(effect.name, play))
    if is_blank(title) or not any(map(str.isalnum, title)):
        raise Rejected(f"{excerpt(title)} cannot be the name of a row.")
    if old := next((row for row in play.rows(table) if same(row, Ref(title, table.name))), None):
        raise Rejected(f"The {table.name} table already has a row for {old}.")
    values = [value_of(cell.value, play) for cell in effect.cells]
    row = play.named[effect.key] = Ref(title, table.name)
    play.game.add(play.world.classes[table.name], title)
    for field in table.fields:
        if not field.declared:
            blank = {"number": shown(as_number(field.default)), "flag": "no"}.get(field.holds, "-")
            play.draft.put(Address(table.name, title, field.name), blank)
    for cell, value in zip(effect.cells, values, strict=True):
        PlayedCell(play, row, cell.field).write(value)


# Events, victories and terms


@perform.register
def _open_event(effect: tree.OpenEvent, play: Play) -> None:
    hours = value_of(effect.span, play) / timedelta(hours=1)
    if hours <= 0:
        raise Rejected(f"The {effect.table.name} would have no time to run.")
    values = [value_of(cell.value, play) for cell in effect.cells]
    event = play.game.open(play.world.event_class(effect.table), hours)
    play.game.say(f"This {effect.table.name} ends at {shown(event.deadline)}, at the latest.")
    row = play.named[effect.key] = Ref(event.name, effect.table.name)
    for cell, value in zip(effect.cells, values, strict=True):
        PlayedCell(play, row, cell.field).write(value)


@perform.register
def _end_event(effect: tree.EndEvent, play: Play) -> None:
    for row in each_of(effect.events, play):
        event = play.world.event_class(play.world.table(row.table))(play.draft, str(row))
        if event.deadline:
            play.game.end(event)


@perform.register
def _win(effect: tree.Win, play: Play) -> None:
    for value in each_of(effect.who, play):
        if not (winner := play.find(play.world.players, value)):
            raise NoRow(f"Only a player can win, and {excerpt(shown(value))} is not one.")
        play.game.win(str(winner))


@perform.register
def _term(effect: tree.TermEffect, play: Play) -> None:
    for _ in each_as(play, effect.key, each_of(effect.owner, play) if effect.owner else [""]):
        perform(effect.body, play)
