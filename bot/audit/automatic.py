"""Following the rules that run by themselves, so that no edit is flagged for what one of them would have done.

In play the bot writes their results at once. In a tracker's past anyone may have written them: late, in part, along
with a move, or never.
"""

from collections import Counter
from collections.abc import Collection, Iterable, Iterator, Sequence
from datetime import datetime
from functools import lru_cache
from typing import NamedTuple

from bot.engine.dice import high_dice, low_dice
from bot.engine.hidden import hidden_table, is_hidden, is_own_table
from bot.engine.news import News
from bot.engine.ruling import Change, Ruling, folded
from bot.engine.triggers import Happening, Heard
from bot.game.agenda import TASKS, Task, TaskEdit
from bot.house.access import Access, cells_written
from bot.house.automatic.rule import WhenRule
from bot.house.compiling import Page, page_of, world_of
from bot.house.layout import Layout
from bot.house.world import World
from bot.polling.poll import Poll
from bot.rulings import alarms
from bot.rulings.apply import apply_hidden
from bot.rulings.explaining import Explanation
from bot.rulings.happenings import comings_and_goings, readable_changes, without_cells_of
from bot.rulings.shown_results import decide_what_is_owed
from parsers.names import fold
from parsers.tracker import Address, Tracker

_BLOG_NEWS = {"enacted", "failed", "ended"}  # which an audit never hears
_Column = tuple[str, str]  # its table and header, folded


class _Written(NamedTuple):
    """The columns that the When rows of the House Rules may change."""

    by_any: set[_Column]
    after_blog_news: set[_Column]


class AutomaticRules:
    def __init__(self, poll: Poll, *, starts_midway: bool) -> None:
        """It `starts_midway` if the tracker has earlier revisions than the audit reads."""
        self._poll, self._starts_midway = poll, starts_midway
        self._owed = Counter[Address]()  # by folded cell: the results that nobody has been seen to write

    def begin(self) -> None:
        """Any timed rule may have been due just before the first revision that is read."""
        for trigger in self._poll.rulebook.rules.triggers if self._starts_midway else ():
            if trigger.is_timed:
                self._run(Task("", "", Happening((News("due", "", (trigger.name,)),))))

    def wait_until(self, time: datetime) -> None:
        """Run the timed rules that fall due."""
        poll = self._poll
        alarms.plan(poll)
        while (firing := poll.next_timer()) and firing[0] <= time:
            poll.move_to(firing[0])
            alarms.ring(poll, firing[1])
            for task in poll.facts.get(TASKS) or []:
                self._run(task)
            poll.facts.put(TASKS, [])
            alarms.plan(poll)

    def follow_edit(self, before: Tracker, explanation: Explanation) -> None:
        """Note which results the edit that has just been reached may have written, and run what it sets off."""
        poll = self._poll
        if not poll.rulebook.rules.has_automatic:
            return
        changes = readable_changes(before, poll.tracker.current)
        moves = [move.ruling for move in explanation.moves if explanation.verdict == "legal"]
        unexplained = without_cells_of(changes, _visible(moves))
        self._owed -= Counter(folded(change.address) for change in unexplained)
        alone = [ruling for ruling in moves if ruling.unheard]
        fresh = unexplained + [change for ruling in alone for change in ruling.changes]
        news = [each for ruling in alone for each in ruling.unheard]
        news += comings_and_goings(poll, unexplained, before, poll.tracker.current)
        self._run(Task("", "", Happening(tuple(news), tuple(fresh)), edit=TaskEdit(0, "", tuple(unexplained))))

    def _run(self, task: Task) -> None:
        low, high = (decide_what_is_owed(self._poll, task, dice, approved=True) for dice in (low_dice, high_dice))
        assert isinstance(low, Ruling)
        assert isinstance(high, Ruling)
        self._owed.update({folded(change.address) for change in _visible([low, high])})
        apply_hidden(self._poll, low)

    def doubt_about(self, changed: Collection[Address], explanation: Explanation) -> str | None:
        """Why an edit that would be flagged might not have been in play."""
        cells = set(map(folded, changed))
        if any(self._owed[cell] for cell in cells | explanation.cells_read):
            return "It may take in a result of a rule that runs by itself, which nobody had written yet."
        house, python = self._poll.rulebook.house, self._poll.services.packs.python
        assert house
        written = _columns_written(house.layout, page_of(house.rows))
        hidden = {_column(cell) for cell in explanation.cells_read if is_hidden(cell) and not is_own_table(cell.table)}
        may_be_any = self._starts_midway or any(pack.triggers for pack in python)
        if hidden and (may_be_any or hidden & written.by_any):
            return "It may depend on a hidden value that an audit cannot know."
        if set(map(_column, cells)) <= written.after_blog_news:
            return "It may carry out a rule for a proposal or the end of an Event, which only the blog would show."
        return None


def _visible(rulings: Sequence[Ruling]) -> Iterable[Change]:
    return (change for ruling in rulings for change in ruling.visible)


def _column(cell: Address) -> _Column:
    return cell.table, cell.column


@lru_cache(maxsize=1)
def _columns_written(layout: Layout, page: Page) -> _Written:
    world, written = world_of(layout, page), _Written(set(), set())
    for _, row, mistake in page.of_kind("when"):
        if not mistake:
            rule = WhenRule(row, world, page.moves)
            columns = {column for access in cells_written(world, rule.body.effects) for column in _homes(world, access)}
            written.by_any.update(columns)
            if isinstance(rule.cue.occasion, Heard) and _BLOG_NEWS.intersection(rule.cue.occasion.kinds):
                written.after_blog_news.update(columns)
    return written


def _homes(world: World, access: Access) -> Iterator[_Column]:
    """The column, or any of its table's if the rule does not make plain which; and those that terms keep up."""
    table = world.table(access.table) if access.table else world.singles
    named = table.field(access.column)
    for field in table.fields:
        if named in (None, field) or world.term(field.name):
            yield fold(hidden_table(table.name) if field.hidden else table.stored_as), fold(field.name)
    if named is None:
        yield fold(table.stored_as), ""  # rows that come or go
