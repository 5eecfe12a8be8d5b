"""The shortest sequence of the editor's moves that gives an edit."""

from collections import Counter
from collections.abc import Iterator, Sequence
from contextlib import suppress
from functools import cached_property

from bot.engine.moves import Move
from bot.engine.pack import Action
from bot.rulings.explaining.amounts import Shift, cells_in
from bot.rulings.explaining.choices import choices_of
from bot.rulings.explaining.fitting import Attempt, Fitter
from bot.rulings.explaining.plans import Plan, Planner, orders
from bot.rulings.explaining.reach import Reach, Surveyor
from bot.rulings.explaining.trials import Choice, Position, TooLong, Trial, Trials
from parsers.names import fold
from parsers.tracker import Address

MAX_MOVES = 3
_PATIENCE = {1: 150, 2: 40, 3: 25}  # attempts, by the number of moves


class Search:
    """Any of its methods may raise TooLong."""

    def __init__(self, trials: Trials, named: Sequence[Move], wanted: Shift | None = None) -> None:
        """`wanted` is the part of the edit that rules write, if that is known already."""
        self.trials, self._named = trials, named
        if wanted is not None:
            self.wanted = wanted

    @cached_property
    def _firsts(self) -> list[Trial]:
        """A first trial of each of the editor's moves. Those that the summary names lead, then the simplest."""
        trials, hinted = self.trials, {move.action for move in self._named}
        found = [
            trial for action in self._actions if self._is_for_editor(action) for trial in choices_of(trials, action)
        ]
        for move in self._named:
            values = move.found.values
            if not any(_covers(trial.choice, move) for trial in found):
                found.append(trials.run(trials.start, Choice(move.action, values), ()))
        return sorted(found, key=lambda trial: (trial.choice.action not in hinted, len(trial.unknowns)))

    @cached_property
    def _actions(self) -> list[Action]:
        """One that is a post, or a reply to a post, cannot be made by editing."""
        return [action for action in self.trials.start.state.rules.actions if not action.starts and not action.on]

    def _is_for_editor(self, action: Action) -> bool:
        return action.who != "emperor" or fold(self.trials.edit.player) == fold(self.trials.start.state.emperor)

    def _others_moves(self) -> Iterator[Trial]:
        """The Emperor's; and a player's, if the editor is none."""
        state = self.trials.start.state
        players = state.players()
        is_player = fold(self.trials.edit.player) in map(fold, players)
        for action in self._actions:
            if not self._is_for_editor(action):
                yield from choices_of(self.trials, action, state.emperor)
            elif players and not is_player:
                yield from choices_of(self.trials, action, players[0])

    @cached_property
    def surveyor(self) -> Surveyor:
        return Surveyor(self.trials, self._firsts)

    @cached_property
    def reaches(self) -> list[Reach]:
        return self.surveyor.reaches()

    @cached_property
    def wanted(self) -> Shift:
        """The edit, less the cells that no rule writes."""
        shift = self.trials.difference.shift
        columns = {_column(cell) for reach in self.reaches for cell in reach.writes}
        if any(_column(amount.cell) not in columns for amount in shift):
            reaches = Surveyor(self.trials, list(self._others_moves())).reaches()
            columns |= {_column(cell) for reach in reaches for cell in reach.writes}
        # A row that no rule adds or removes takes its cells with it.
        rows = {cell[:2] for cell in cells_in(shift) if not cell.column and _column(cell) not in columns}
        return {
            amount: by
            for amount, by in shift.items()
            if _column(amount.cell) in columns and amount.cell[:2] not in rows
        }

    @cached_property
    def _planner(self) -> Planner:
        return Planner(self.reaches, self.wanted)

    def legal(self) -> tuple[list[Trial], Counter[str]] | None:
        """The moves, and the signatures of those that every shortest explanation has."""
        if steps := self._as_named():
            return steps, _signatures(steps)
        if found := self._agreed(self._plain_moves()):
            return found
        for length in range(1, MAX_MOVES + 1) if self.wanted else ():
            if found := self._agreed(self._fits(length, legal=True)):
                return found
        return None

    def illegal(self) -> list[Trial] | None:
        """Of the shortest sequences that would give the edit but for a condition, one with the fewest such moves."""
        for length in range(1, MAX_MOVES + 1):
            best: list[Trial] | None = None
            for steps in self._fits(length, legal=False):
                best = min(best or steps, steps, key=_faults)
                if _faults(best) <= 1:
                    break
            if best:
                return best
        return None

    def fit(self, choices: Sequence[Choice], *, legal: bool, start: Position | None = None) -> Attempt:
        fitter = Fitter(self.trials, choices, self.wanted, legal, start or self.trials.start)
        return fitter.closest(_PATIENCE[len(choices)])

    def _as_named(self) -> list[Trial] | None:
        """The editor's word settles which moves they were, if it agrees with the cells."""
        trials, choices = self.trials, [Choice(move.action, move.found.values) for move in self._named]
        if not choices:
            return None
        attempt = Fitter(trials, choices, trials.difference.shift, True, trials.start).closest(_PATIENCE[1])
        return attempt.steps if attempt.fits else None

    def _plain_moves(self) -> Iterator[list[Trial]]:
        """Most edits are one move, whose first trial already changes some of the right cells and no others."""
        shift, trials = self.trials.difference.shift, self.trials
        cells = cells_in(shift)
        likely = [first for first in self._firsts if cells_in(first.shift) <= cells and first.went_through]
        if any(cells_in(first.shift) == cells for first in likely):
            for first in likely:
                attempt = Fitter(trials, [first.choice], shift, True, trials.start).closest(_PATIENCE[MAX_MOVES])
                if attempt.fits:
                    yield attempt.steps

    def _fits(self, length: int, *, legal: bool) -> Iterator[list[Trial]]:
        for plan in sorted(self._planner.plans(length), key=self._unlikeliness):
            attempts = (self.fit([each.choice for each in order], legal=legal) for order in orders(plan, legal=legal))
            if attempt := next((attempt for attempt in attempts if attempt.fits), None):
                yield attempt.steps

    def _unlikeliness(self, plan: Plan) -> tuple[int, int]:
        """By the named moves that it lacks, and then by its unknowns."""
        lacking = sum(not any(_covers(reach.choice, move) for reach in plan) for move in self._named)
        return lacking, sum(len(reach.samples[0].unknowns) for reach in plan)

    @staticmethod
    def _agreed(explanations: Iterator[list[Trial]]) -> tuple[list[Trial], Counter[str]] | None:
        if not (first := next(explanations, None)):
            return None
        common = _signatures(first)
        with suppress(TooLong):
            while common and (other := next(explanations, None)):
                common &= _signatures(other)
            return first, common
        return first, Counter()  # another may yet lack any of them


def _covers(choice: Choice, move: Move) -> bool:
    fixed = {name: value for name, value in move.found.values.items() if name not in choice.open_slots}
    return choice.action is move.action and choice.values == fixed


def _column(cell: Address) -> tuple[str, str]:
    return cell.table, cell.column


def _signatures(steps: Sequence[Trial]) -> Counter[str]:
    return Counter(trial.move.signature for trial in steps)


def _faults(steps: Sequence[Trial]) -> int:
    return sum(not trial.is_legal for trial in steps)
