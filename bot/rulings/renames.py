"""Bringing all that the ledger remembers into line with a new name, whether of a player or of a term."""

from dataclasses import replace
from typing import Protocol

from bot.engine.audience import EMPEROR
from bot.engine.hidden import is_hidden
from bot.engine.news import News
from bot.engine.ruling import Change
from bot.game.agenda import HELD_TASKS, TASKS, Task
from bot.ledger.entry import Entry
from bot.ledger.hand_edit import HandEdit
from bot.ledger.reader import AT_ONCE
from bot.polling.poll import Poll
from parsers.tracker import Address


class Renamer(Protocol):
    """Gives each kind of record as it should be under the new name."""

    def row(self, name: str) -> str: ...

    def hidden_cell(self, address: Address, value: str) -> tuple[Address, str]: ...

    def tracker_change(self, change: Change) -> Change: ...

    def entry(self, entry: Entry) -> Entry:
        """Apart from its ruling's changes."""

    def hand_edit(self, edit: HandEdit) -> HandEdit: ...


def follow_rename(poll: Poll, renamer: Renamer) -> None:
    """Afterwards, limits and hidden values go on as before, and old rulings can still be written or undone."""
    ledger = poll.ledger
    ledger.cells.rewrite(renamer.hidden_cell)
    poll.tracker.rewrite_overlay(renamer.tracker_change)
    for edit in ledger.edits(AT_ONCE):
        ledger.add_edit(renamer.hand_edit(edit))
    for entry in ledger.recent_entries(audience=EMPEROR):
        entry.ruling.changes = [_renamed(change, renamer) for change in entry.ruling.changes]
        ledger.put_entry(renamer.entry(entry))
    for fact in (TASKS, HELD_TASKS):
        if tasks := poll.facts.get(fact):
            poll.facts.put(fact, [_renamed_task(task, renamer) for task in tasks])
    poll.forget_derived()


def _renamed_task(task: Task, renamer: Renamer) -> Task:
    changes = tuple(_renamed(change, renamer) for change in task.happening.changes)
    news = tuple(_renamed_news(each, renamer) for each in task.happening.news)
    edit = task.edit and replace(task.edit, unexplained=tuple(map(renamer.tracker_change, task.edit.unexplained)))
    return replace(task, happening=replace(task.happening, changes=changes, news=news), edit=edit)


def _renamed_news(news: News, renamer: Renamer) -> News:
    if proposal := news.proposal:
        votes = {renamer.row(player): vote for player, vote in proposal.votes.items()}
        proposal = replace(proposal, author=renamer.row(proposal.author), votes=votes)
    return replace(news, row=renamer.row(news.row), proposal=proposal)


def _renamed(change: Change, renamer: Renamer) -> Change:
    if not is_hidden(change.address):
        return renamer.tracker_change(change)
    address, before = renamer.hidden_cell(change.address, change.before or "")
    _, after = renamer.hidden_cell(change.address, change.after or "")
    return replace(change, address=address, before=change.before and before, after=change.after and after)
