"""What is wrong with the tracker, and which hand edit made it so. Nothing is ever reverted."""

import re
from collections.abc import Collection, Iterator
from dataclasses import dataclass, replace
from datetime import datetime
from decimal import Decimal
from itertools import chain, islice

from bot.engine.columns import Stock
from bot.engine.draft import Draft
from bot.engine.game import Game
from bot.engine.hidden import IDLE
from bot.engine.hooks import ask_packs
from bot.engine.pack import PackSpec
from bot.engine.rows import Record, Row
from bot.engine.rules import tracker_tables
from bot.engine.ruling import cell_name, folded
from bot.engine.specs import ColumnSpec, TableSpec, draft_of, tracker_columns_in
from bot.engine.state import State
from bot.engine.watchdog import RULE_ERRORS, describe_error, watched
from bot.game.cells import has_value
from bot.game.players import roster_names
from bot.game.view import WATCH, GameView
from bot.ledger.facts import Fact
from parsers.names import did_you_mean, fold
from parsers.tracker import MAX_PROBLEMS, Address, Unreadable


@dataclass(frozen=True, slots=True)
class Breach:
    """A locked cell that was changed by hand."""

    address: Address
    was: str
    became: str
    text: str
    time: datetime
    revision: int


BREACHES = Fact("breaches", list[Breach])
# By `problem_identity`, the hand edit that brought a problem in.
PROBLEM_ORIGINS = Fact("problem origins", dict[str, int])


def tracker_problems(view: GameView) -> list[tuple[str, int | None]]:
    """Each problem as the tracker stands, with the revision that brought it in if that is known."""
    if not view.config.upkeep.check_edits or view.retired:
        return []
    origins = view.facts.get(PROBLEM_ORIGINS) or {}
    found = [(text, origins.get(problem_identity(text))) for text in problems_in(view, view.state())]
    breaches = view.facts.get(BREACHES) or []
    return [*((each.text, each.revision) for each in breaches if still_stands(view, each)), *found]


def problem_identity(problem: str) -> str:
    """A problem stays the same one when edits above it move its line."""
    return re.sub(r"\bline \d+", "line", problem)


def problems_in(view: GameView, state: State, rows: Collection[str] | None = None) -> list[str]:
    """With `rows`, which are folded names, the cells of other rows are not looked at."""
    state = replace(state, disputed={})  # those are listed as held
    broken = [text for tracker in (state.tracker, *state.elsewhere.values()) for text in tracker.problems]
    causes = tuple(filter(None, (text.partition("cannot be read")[2] for text in broken)))
    cells = (text for pack in state.rules.packs for text in _pack_problems(state, pack, rows))
    found = chain(
        broken,
        (text for text in cells if not text.endswith(causes)),  # a broken row is one problem, not one for each cell
        ask_packs(state, lambda pack: pack.checks),
        _roster_problems(view, state) if rows is None else (),
    )
    return list(islice(dict.fromkeys(found), MAX_PROBLEMS))


def _pack_problems(state: State, pack: PackSpec, rows: Collection[str] | None) -> Iterator[str]:
    for column in tracker_columns_in(pack.game):
        yield from _cell_problems(pack, column, [state.rules.game(Draft(state), pack)])
    for table in tracker_tables(pack):
        try:
            names = Draft(state).rows(TableSpec(table).name(state.rules.glossary))
        except Unreadable as error:
            yield str(error)
            continue
        names = [name for name in names if rows is None or fold(name) in rows]
        for column in tracker_columns_in(table):
            draft = Draft(state)
            yield from _cell_problems(pack, column, [table(draft, name) for name in names])


def _cell_problems(pack: PackSpec, column: ColumnSpec, owners: list[Row | Game]) -> Iterator[str]:
    for owner in owners:
        try:
            with watched(pack):
                problem = _misfit(pack, column, owner)
        except Unreadable as error:
            problem = str(error)
        except RULE_ERRORS as error:
            problem = describe_error(pack, error, secret=draft_of(owner).ruling.secret)
        if problem:
            yield problem


def _misfit(pack: PackSpec, column: ColumnSpec, owner: Row | Game) -> str | None:
    """What is wrong with a value that can be read. Raises Unreadable for one that cannot."""
    value, draft, name = column.read(owner), draft_of(owner), cell_name(column.address(owner))
    if isinstance(value, int | Decimal) and column.high is not None and value > column.high:
        return f"{name} is {value}, and it cannot be above {column.high}."
    if isinstance(value, Stock) and (short := [f"{value[item]} {item}" for item in value if value[item] < 0]):
        return f"{name} has {', '.join(short)}, and an amount cannot be below 0."
    if (target := column.links_to) and value and not target.find(draft, str(value)):
        state, table = draft.state, target.name(draft.state.rules.glossary)
        means_nobody = value in state.rules.settings[pack.name].values()  # a pack may have its own word for that
        is_idle = bool(state.hidden.cells(IDLE, str(value)))
        if not (means_nobody or is_idle or issubclass(target.kind, Record)):
            hint = did_you_mean(str(value), draft.rows(table))
            return f'{name} is "{str(value)[:80]}", which is not in the {table} table.{hint}'
    return None


def _roster_problems(view: GameView, state: State) -> Iterator[str]:
    players = {fold(name): name for name in state.players()}
    if not view.accounts.roster or not players:
        return
    listed, emperor = {fold(name): name for name in roster_names(view)}, fold(state.emperor)
    for key, name in players.items():
        if key not in listed and key != emperor:
            yield f"{name} has a row in the tracker, but is not on the blog's roster."
    for key, name in listed.items():
        if key not in players and key != emperor:
            yield f"{name} is on the blog's roster, but has no row in the tracker."


def still_stands(view: GameView, breach: Breach) -> bool:
    """An edit may turn out to carry out a ruling only later, when the move that it anticipates is made."""
    ruled = (change for entry in view.ledger.entries_in(breach.revision) for change in entry.ruling.visible)
    return (
        view.now - breach.time < WATCH
        and has_value(view.tracker.current, breach.address, breach.became)
        and not any(folded(change.address) == folded(breach.address) for change in ruled)
    )
