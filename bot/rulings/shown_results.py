"""Leaving out of a ruling whatever the hand edit that set it off shows already.

A cell shows a rule's result if, with the edit's change to it taken back, the rules would make that very change.
"""

from collections.abc import Sequence
from dataclasses import replace

from bot.engine.dice import Dice, high_dice, low_dice
from bot.engine.ruling import Change, Ruling, folded
from bot.engine.state import State
from bot.game.agenda import Task
from bot.game.cells import has_result, has_value
from bot.game.view import GameView
from bot.rulings.decide import Happened, Wait, decide, try_out
from parsers.names import fold
from parsers.tracker import Unreadable
from parsers.tracker.values import read_number

_MAX_TRIED_SINGLY = 40  # cells


def decide_what_is_owed(view: GameView, task: Task, dice: Dice, *, approved: bool = False) -> Ruling | Wait:
    trials = _Trials(view, task, approved)
    shown = trials.cells_shown()
    cause, state = trials.without(shown)
    if shown and not any(trials.owed(ruling, shown).visible for ruling in trials.extremes(shown)):
        dice = low_dice  # nothing is left to roll for
    ruling = decide(cause, view, dice, state)
    if isinstance(ruling, Wait) or ruling.verdict != "accepted":
        return ruling
    return replace(trials.owed(ruling, shown), rolls=[] if dice is low_dice else ruling.rolls)


class _Trials:
    def __init__(self, view: GameView, task: Task, approved: bool) -> None:
        self._view, self._task, self._approved = view, task, approved
        self._tracker = view.tracker.current
        # The row of a player who was taken out by hand is put back, so that `a player goes idle` can read it.
        idle = {fold(news.row) for news in task.happening.news if news.kind == "idle"}
        players = fold(view.rulebook.rules.players_table or "")
        self._gone = [
            change
            for change in task.happening.changes
            if fold(change.address.table) == players and fold(change.address.row) in idle and change.after is None
        ]

    def without(self, shown: Sequence[Change]) -> tuple[Happened, State]:
        """The happening and the game, had the edit not made these changes."""
        state, happening, undone = self._view.state(), self._task.happening, [*self._gone, *shown]
        edited = {folded(change.address) for change in happening.changes}  # what a person wrote there is in no doubt
        state = replace(state, disputed={cell: ref for cell, ref in state.disputed.items() if cell not in edited})
        if undone:
            try:
                state = replace(state, tracker=self._tracker.edit({each.address: each.before for each in undone}))
            except Unreadable:
                undone = []
        changes = tuple(change for change in happening.changes if change not in undone)
        return Happened(replace(happening, changes=changes), self._approved), state

    def extremes(self, shown: Sequence[Change]) -> list[Ruling]:
        """The rulings with the lowest faces and, if there are dice, with the highest."""
        cause, state = self.without(shown)
        low = try_out(cause, self._view, low_dice, state)
        return [low, try_out(cause, self._view, high_dice, state)] if low.rolls else [low]

    def owed(self, ruling: Ruling, shown: Sequence[Change]) -> Ruling:
        settled = {folded(change.address) for change in [*self._gone, *shown]}
        changes = [change for change in ruling.changes if folded(change.address) not in settled]
        owed = replace(ruling, changes=changes)
        if shown and not owed.visible and not owed.victors:
            owed.lines = []
        return owed

    def cells_shown(self) -> list[Change]:
        edited = [
            change
            for change in (self._task.edit.unexplained if self._task.edit else ())
            if None not in (change.before, change.after) and has_value(self._tracker, change.address, change.after)
        ]
        rulings = self.extremes([]) if edited else []
        written = {folded(change.address) for ruling in rulings for change in ruling.visible}
        candidates = [change for change in edited if folded(change.address) in written]
        if not candidates or self._would_make(candidates):
            return candidates
        shown: list[Change] = []
        for change in candidates[:_MAX_TRIED_SINGLY]:
            if self._would_make([*shown, change]):
                shown.append(change)
        return shown

    def _would_make(self, changes: Sequence[Change]) -> bool:
        results = [{folded(each.address): each for each in ruling.visible} for ruling in self.extremes(changes)]
        return all(self._is_among(change, [each.get(folded(change.address)) for each in results]) for change in changes)

    def _is_among(self, edit: Change, results: list[Change | None]) -> bool:
        """Whether the edit's value is one of the results, or could come of a roll between them."""
        if any(result and has_result(self._tracker, result) for result in results):
            return True
        texts = [result.after if result else edit.before for result in results]
        if len(set(texts)) < 2:
            return False
        try:
            value, *ends = (read_number(text or "") or 0 for text in [edit.after, *texts])
        except ValueError:
            return True  # a choice among names
        return min(ends) <= value <= max(ends)
