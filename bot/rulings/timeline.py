"""Dealing with wiki edits, blog items and timers as one stream in time order."""

from collections.abc import Callable
from datetime import datetime
from functools import partial
from typing import NamedTuple

from bot.game.agenda import TASKS
from bot.game.coverage import uncovered_sections
from bot.game.pages import FollowedPage
from bot.ledger.entry import Entry
from bot.ledger.reader import AT_ONCE
from bot.ledger.records import Item
from bot.polling.poll import Poll
from bot.rulings import alarms, happenings, moves, tasks
from bot.rulings.accepting import note_amendment
from bot.rulings.account.awaited import settle_undos
from bot.rulings.apply import apply
from bot.rulings.comment_commands import calling_word, obey_comment
from bot.rulings.decide import RosterChanged, Wait, try_out
from bot.rulings.hand_edits import reach_revision
from bot.rulings.player_renames import follow_account
from bot.rulings.private_orders import hear_order
from bot.rulings.retirement import retire
from bot.rulings.secrets import apply_private
from parsers.blog.messages import ASCENSION, VOTABLE

# The order within one second.
_WIKI, _BLOG, _TIMER = range(3)


class _Step(NamedTuple):
    instant: datetime
    source: int
    revision: int  # orders the edits of different pages
    take: Callable[[], Wait | None]


def advance(poll: Poll) -> Wait | None:
    """Deal with everything up to the horizon, or up to something that must wait.

    Each step leaves the ledger fit to be committed.
    """
    for entry in poll.ledger.entries("saving"):
        apply(poll, entry)
    poll.items_taken, total = 0, poll.ledger.count_due(poll.horizon)
    while not poll.services.is_stopping():
        alarms.plan(poll)
        step = _next_step(poll)
        if step is None or step.instant > poll.horizon:
            poll.move_to(poll.horizon)
            break
        poll.move_to(step.instant)
        if wait := step.take():
            return wait
        if step.source == _BLOG and step.instant != AT_ONCE:
            poll.items_taken += 1
            poll.services.progress("Ruling", poll.items_taken, total)
    return None


def _next_step(poll: Poll) -> _Step | None:
    """First what the last step set off, the rest of its message and holds to look at again; then the oldest."""
    if waiting := poll.facts.get(TASKS):
        return _Step(AT_ONCE, _BLOG, 0, partial(tasks.take_task, poll, waiting[0]))
    pending = poll.ledger.next_item()
    if poll.to_retry and not (pending and pending[0] == AT_ONCE):
        return _Step(AT_ONCE, _BLOG, 0, partial(_retry, poll, poll.to_retry.popleft()))
    steps = [
        _Step(page.ahead[0].time, _WIKI, page.ahead[0].id, partial(_reach_revision, poll, page))
        for page in poll.pages.values()
        if page.ahead
    ]
    if pending:
        steps.append(_Step(pending[0], _BLOG, 0, partial(_take_item, poll, *pending)))
    if firing := poll.next_timer():
        instant, timer = firing
        steps.append(_Step(instant, _TIMER, 0, partial(alarms.ring if timer.rule else moves.fire_timer, poll, timer)))
    return min(steps, key=lambda step: step[:3], default=None)


def _reach_revision(poll: Poll, page: FollowedPage) -> None:
    revision, is_ruleset = page.ahead[0], page.title == poll.config.game.ruleset
    were_uncovered = uncovered_sections(poll) if is_ruleset else []
    reach_revision(poll, page)
    if is_ruleset:
        note_amendment(poll, revision, were_uncovered)
    if page is not poll.tracker.page:  # it may define a column anew, or have a table that one depends on
        happenings.note_upkeep(poll, f"edit|{revision.id}")


def _retry(poll: Poll, ref: str) -> Wait | None:
    entry = poll.ledger.entry(ref)
    if entry is None:
        return None
    # One that was being saved when it was listed may have been left to the Emperor since.
    may_go_on = entry.retry and (entry.awaits_answer or not (poll.retired or poll.in_hiatus(poll.now)))
    if entry.stage == "saving" or (entry.stage == "disputed" and may_go_on):
        apply(poll, entry)
    elif entry.stage == "held" and may_go_on:
        return tasks.retry_task(poll, entry) if entry.kind == "rule" else moves.retry(poll, entry)
    return None


def _take_item(poll: Poll, due: datetime, item: Item) -> Wait | None:
    poll.ledger.take_item(item)
    if item.kind == "post" and poll.ledger.category(item.post) in VOTABLE:
        # Most of a backlog is votes and talk about them, where only a command or a new account can matter.
        poll.items_taken += poll.ledger.take_chat(item.post, poll.horizon, unless_it_has=calling_word(poll))
    if wait := _hear(poll, item):
        poll.ledger.put_back(item, due)
    return wait


def _hear(poll: Poll, item: Item) -> Wait | None:
    follow_account(poll, item.author)
    if item.kind in ("joined", "left"):
        _follow_roster(poll, item)
    elif item.kind == "resolved":
        happenings.note_proposal(poll, item)
    elif item.kind == "private":
        apply_private(poll, item)
    elif item.kind == "order":
        return hear_order(poll, item)
    elif item.kind == "edited":
        moves.hear_edit(poll, item)
    elif item.kind == "enacted" or (item.kind == "post" and _is_ascension(poll, item)):
        retire(poll, item)
    elif not obey_comment(poll, item):
        return moves.hear_move(poll, item)
    return None


def _follow_roster(poll: Poll, item: Item) -> None:
    """The rules hear of a player while their row is there: after it is added, and before it is taken out."""
    player = item.values.get("player") or poll.accounts.player_of(item.author)  # the first, if by command
    if not player or poll.retired:
        return
    if item.kind == "left" and happenings.note_roster(poll, item, player):
        poll.ledger.put_item(item, poll.now, item.time)
        return
    _keep_row(poll, item, player)
    if item.kind == "joined":
        happenings.note_roster(poll, item, player)


def _keep_row(poll: Poll, item: Item, player: str) -> None:
    """Add, take out or restore the row of a player who has joined or left."""
    ruling = try_out(RosterChanged(player, has_left=item.kind == "left"), poll)
    text = " ".join(ruling.lines)
    if ruling.verdict != "accepted":
        poll.report(f"{player} has {item.kind} the roster, but the bot could not see to their row. {text}")
    elif ruling.changes:
        ref, title = poll.ledger.ref_for(item.key), text.removesuffix(".")
        upkeep = Entry(ref, item.key, "upkeep", poll.now, title, player, ruling=ruling)
        apply(poll, upkeep)
        settle_undos(poll, upkeep)


def _is_ascension(poll: Poll, item: Item) -> bool:
    record = poll.ledger.thread(item.post) if poll.ledger.category(item.post) == ASCENSION else None
    return record is not None and poll.is_from_player(record.post)
