"""Dealing with wiki edits, blog items and deadlines as one stream in time order."""

from collections.abc import Callable
from datetime import datetime
from functools import partial

from bot.cycle import docket
from bot.cycle.context import Cycle
from bot.cycle.edits import reach_revision
from bot.cycle.retirement import retire
from bot.cycle.upkeep import keep_roster
from bot.cycle.writing import carry_out
from bot.desk.commands import obey_comment
from bot.desk.secrets import apply_private
from bot.ledger.ledger import AT_ONCE
from bot.ledger.records import Item
from parsers.blog.messages import ASCENSION

# The order within one second.
_WIKI, _BLOG, _DEADLINE = range(3)


def advance(cycle: Cycle) -> None:
    """Deal with everything up to the horizon. Each step leaves the ledger fit to be committed."""
    referee, ledger = cycle.referee, cycle.ledger
    for entry in ledger.entries("saving"):
        carry_out(cycle, entry)
    done, total = 0, ledger.count_due(cycle.horizon)
    while not referee.is_stopping():
        pending = ledger.next_item()
        if cycle.to_retry and not (pending and pending[0] == AT_ONCE):
            _retry(cycle, cycle.to_retry.popleft())
            continue
        steps: list[tuple[datetime, int, int, Callable[[], None]]] = [
            (page.ahead[0].time, _WIKI, page.ahead[0].id, partial(reach_revision, cycle, page))
            for page in cycle.pages.values()
            if page.ahead
        ]
        if pending:
            steps.append((pending[0], _BLOG, 0, partial(_hear, cycle, pending[1])))
        if deadline := docket.next_deadline(cycle):
            steps.append((deadline[0], _DEADLINE, 0, partial(docket.fire_deadline, cycle, deadline[1])))
        instant, rank, _, step = min(steps, key=lambda each: each[:3], default=(None, 0, 0, None))
        if instant is None or step is None or instant > cycle.horizon:
            cycle.move_to(cycle.horizon)
            return
        cycle.move_to(instant)
        step()
        if rank == _BLOG and instant != AT_ONCE:
            done += 1
            referee.progress("Ruling", done, total)


def _retry(cycle: Cycle, ref: str) -> None:
    entry = cycle.ledger.entry(ref)
    is_paused = cycle.retired or cycle.in_hiatus(cycle.now)
    if entry and entry.stage == "saving":
        carry_out(cycle, entry)
    elif entry and entry.stage in ("held", "disputed") and (entry.awaits_answer or not is_paused):
        docket.retry(cycle, entry)


def _hear(cycle: Cycle, item: Item) -> None:
    cycle.ledger.take_item(item)
    if item.kind in ("joined", "left"):
        keep_roster(cycle, item)
    elif item.kind == "private":
        apply_private(cycle, item)
    elif item.kind == "edited":
        docket.hear_edit(cycle, item)
    elif item.kind == "enacted" or (item.kind == "post" and _is_ascension(cycle, item)):
        retire(cycle, item)
    else:
        cycle.accounts.player_of(item.author)  # an account is bound to its row when first seen
        if not obey_comment(cycle, item):
            docket.hear_move(cycle, item)


def _is_ascension(cycle: Cycle, item: Item) -> bool:
    record = cycle.ledger.thread(item.post) if cycle.ledger.category(item.post) == ASCENSION else None
    return record is not None and cycle.is_from_player(record.post)
