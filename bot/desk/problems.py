"""What is wrong with the tracker, and which hand edit made it so. Nothing is ever reverted."""

import re
from collections.abc import Collection, Iterator
from contextlib import ExitStack
from dataclasses import dataclass, replace
from datetime import datetime
from decimal import Decimal
from itertools import chain, islice
from typing import Any

from bot.cycle.board import holds, value_in
from bot.cycle.context import WATCH, Cycle, log
from bot.cycle.upkeep import IDLE
from bot.desk.players import roster_names
from bot.engine.columns import Column, Stock
from bot.engine.draft import Draft
from bot.engine.game import Game
from bot.engine.hooks import ask_packs, in_game_terms
from bot.engine.pack import Pack
from bot.engine.rows import Link, Record, Row, shown_columns
from bot.engine.rules import tracker_tables
from bot.engine.ruling import cell_name, folded
from bot.engine.state import State
from bot.engine.watchdog import RULE_ERRORS, describe_error, watched
from parsers.names import did_you_mean, fold
from parsers.tracker import MAX_PROBLEMS, Address, Tracker, Unreadable


@dataclass(frozen=True, slots=True)
class _Breach:
    """A locked cell that was changed by hand."""

    address: Address
    was: str
    became: str
    text: str
    time: datetime
    revision: int


_Origins = dict[str, int]  # by `_identity`: the hand edit that brought a problem in


def tracker_problems(cycle: Cycle) -> list[tuple[str, int | None]]:
    """Each problem as the tracker stands, with the revision that brought it in if that is known."""
    if not cycle.config.upkeep.check_edits or cycle.retired:
        return []
    origins = cycle.ledger.fact("problem origins", _Origins) or {}
    found = [(text, origins.get(_identity(text))) for text in _problems(cycle, cycle.state())]
    breaches = cycle.ledger.fact("breaches", list[_Breach]) or []
    return [*((each.text, each.revision) for each in breaches if _stands(cycle, each)), *found]


def check_hand_edit(cycle: Cycle, revision: int, player: str, before: Tracker, changed: Collection[Address]) -> None:
    """Note what the edit that the timeline has just reached has broken or mended."""
    if not cycle.config.upkeep.check_edits or cycle.retired:
        return
    state = cycle.state()
    _check_locks(cycle, revision, player, replace(state, tracker=before), changed)
    # A row that comes or goes can make a name unknown anywhere; otherwise only the changed rows need a look.
    rows = {fold(address.row) for address in changed} if all(address.column for address in changed) else None
    origins = cycle.ledger.fact("problem origins", _Origins) or {}
    after = {_identity(text): text for text in _problems(cycle, state, rows)}
    if not after and not origins:
        return
    earlier = set(map(_identity, _problems(cycle, replace(state, tracker=before), rows)))
    origins = {key: origin for key, origin in origins.items() if key in after or key not in earlier}
    for key, text in after.items():
        if key not in earlier:
            origins[key] = revision
            log.warning("After an edit by %s: %s", player, text)
    cycle.ledger.set_fact("problem origins", _Origins, dict(list(origins.items())[-2 * MAX_PROBLEMS :]))


def _identity(problem: str) -> str:
    """A problem stays the same one when edits above it move its line."""
    return re.sub(r"\bline \d+", "line", problem)


def _problems(cycle: Cycle, state: State, rows: Collection[str] | None = None) -> list[str]:
    """With `rows`, which are folded names, the cells of other rows are not looked at."""
    state = replace(state, disputed={})  # those are listed as held
    broken = [text for tracker in (state.tracker, *state.elsewhere.values()) for text in tracker.problems]
    causes = tuple(filter(None, (text.partition("cannot be read")[2] for text in broken)))
    cells = (text for pack in state.rules.packs for text in _pack_problems(state, pack, rows))
    found = chain(
        broken,
        (text for text in cells if not text.endswith(causes)),  # a broken row is one problem, not one for each cell
        ask_packs(state, lambda pack: pack._checks),
        _roster_problems(cycle, state) if rows is None else (),
    )
    return list(islice(dict.fromkeys(found), MAX_PROBLEMS))


def _pack_problems(state: State, pack: Pack, rows: Collection[str] | None) -> Iterator[str]:
    for column in shown_columns(pack._game):
        yield from _cell_problems(pack, column, [state.rules.game(Draft(state), pack)])
    for table in tracker_tables(pack):
        try:
            names = Draft(state).rows(table._table(state.rules.glossary))
        except Unreadable as error:
            yield str(error)
            continue
        names = [name for name in names if rows is None or fold(name) in rows]
        for column in shown_columns(table):
            draft = Draft(state)
            yield from _cell_problems(pack, column, [table(draft, name) for name in names])


def _cell_problems(pack: Pack, column: Column[Any], owners: list[Row | Game]) -> Iterator[str]:
    for owner in owners:
        try:
            with watched(pack):
                problem = _misfit(pack, column, owner)
        except Unreadable as error:
            problem = str(error)
        except RULE_ERRORS as error:
            problem = describe_error(pack, error, secret=owner._draft.ruling.secret)
        if problem:
            yield problem


def _misfit(pack: Pack, column: Column[Any], owner: Row | Game) -> str | None:
    """What is wrong with a value that can be read. Raises Unreadable for one that cannot."""
    value, draft, name = column._load(owner), owner._draft, cell_name(owner._address(column))
    if isinstance(value, int | Decimal) and column._high is not None and value > column._high:
        return f"{name} is {value}, and it cannot be above {column._high}."
    if isinstance(value, Stock) and (short := [f"{value[item]} {item}" for item in value if value[item] < 0]):
        return f"{name} has {', '.join(short)}, and an amount cannot be below 0."
    if isinstance(column, Link) and value and not column._target._find(draft, str(value)):
        table = column._target._table(draft.state.rules.glossary)
        # A pack may have a word of its own for "nobody", and an idle player is still known.
        is_known = value in draft.state.rules.settings[pack._name].values() or draft.state.hidden.cells(
            IDLE, str(value)
        )
        if not is_known and not issubclass(column._target, Record):
            hint = did_you_mean(str(value), draft.rows(table))
            return f'{name} is "{str(value)[:80]}", which is not in the {table} table.{hint}'
    return None


def _roster_problems(cycle: Cycle, state: State) -> Iterator[str]:
    players = {fold(name): name for name in state.players()}
    if not cycle.accounts.roster or not players:
        return
    listed, emperor = {fold(name): name for name in roster_names(cycle)}, fold(state.emperor)
    for key, name in players.items():
        if key not in listed and key != emperor:
            yield f"{name} has a row in the tracker, but is not on the blog's roster."
    for key, name in listed.items():
        if key not in players and key != emperor:
            yield f"{name} is on the blog's roster, but has no row in the tracker."


def _check_locks(cycle: Cycle, revision: int, player: str, before: State, changed: Collection[Address]) -> None:
    stored = cycle.ledger.fact("breaches", list[_Breach]) or []
    breaches = {folded(each.address): each for each in stored if cycle.now - each.time < WATCH}
    for address in sorted(changed) if any(pack._locks for pack in before.rules.packs) else ():
        old, new = value_in(before.tracker, address), value_in(cycle.board.view, address)
        if not address.column or old is None or new is None or holds(cycle.board.view, address, old):
            continue
        earlier = breaches.pop(folded(address), None)
        was = earlier.was if earlier and holds(before.tracker, address, earlier.became) else old
        if not holds(cycle.board.view, address, was) and (reason := _lock_on(before, address)):
            text = f'{player} changed {cell_name(address)} from "{old[:80]}" to "{new[:80]}". {reason}'
            breaches[folded(address)] = breach = _Breach(address, was, new, text, cycle.now, revision)
            if _stands(cycle, breach):
                log.warning("%s", text)
    if stored or breaches:
        cycle.ledger.set_fact("breaches", list[_Breach], list(breaches.values())[-MAX_PROBLEMS:])


def _lock_on(state: State, address: Address) -> str | None:
    draft, packs = Draft(replace(state, disputed={})), [pack for pack in state.rules.packs if pack._locks]
    try:
        with ExitStack() as stack:
            for pack in packs:
                stack.enter_context(watched(pack))
            reason = state.rules.lock_on(draft, address)
    except RULE_ERRORS as error:  # a faulty lock is reported by the moves that meet it
        describe_error(packs[0], error)
        return None
    return in_game_terms(draft, packs[0], [reason])[0] if reason and not draft.ruling.secret else None


def _stands(cycle: Cycle, breach: _Breach) -> bool:
    """An edit may turn out to carry out a ruling only later, when the move that it anticipates is made."""
    ruled = (change for entry in cycle.ledger.entries_in(breach.revision) for change in entry.ruling.visible)
    return (
        cycle.now - breach.time < WATCH
        and holds(cycle.board.view, breach.address, breach.became)
        and not any(folded(change.address) == folded(breach.address) for change in ruled)
    )
