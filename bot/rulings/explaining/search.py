"""The shortest sequence of the editor's moves that gives an edit."""

from collections import Counter
from collections.abc import Collection, Iterator, Sequence
from functools import cached_property, partial
from itertools import islice
from typing import NamedTuple

from bot.engine.moves import Move
from bot.engine.pack import Action
from bot.rulings.explaining.amounts import Shift, cells_in
from bot.rulings.explaining.choices import choices_of
from bot.rulings.explaining.detours import detours
from bot.rulings.explaining.fitting import Attempt, Fitter
from bot.rulings.explaining.habits import Habits
from bot.rulings.explaining.plans import MAX_MOVES, Plan
from bot.rulings.explaining.reach import Reach, Surveyor
from bot.rulings.explaining.sequences import PATIENCE, SHORT_PATIENCE, Sequences
from bot.rulings.explaining.trials import Choice, Position, TooLong, Trial, Trials
from parsers.names import fold
from parsers.tracker import Address

_STAND_IN_PLAYERS = 3
_LENGTHS = range(1, MAX_MOVES + 1)


class Shortest(NamedTuple):
    """One of the shortest legal explanations."""

    steps: list[Trial]
    agreed: Counter[str]  # the signatures of the moves that every shortest explanation has


class Search:
    """Any of its methods may raise TooLong."""

    def __init__(self, trials: Trials, named: Sequence[Move], written: Collection[Address] = ()) -> None:
        """`written` are cells that rules are known to write."""
        self.trials, self._named, self._written = trials, named, written
        self._player, self._shift = fold(trials.edit.player), trials.difference.shift
        self._choices: dict[Action, list[Trial]] = {}
        self._unlikeliness = partial(_unlikeliness, named)
        state = trials.start.state
        # One that is a post, or a reply to a post, cannot be made by editing.
        self._actions = [action for action in state.rules.actions if not (action.starts or action.on or action.private)]
        is_emperor = self._player == fold(state.emperor)
        self._own_actions = [action for action in self._actions if is_emperor or action.who != "emperor"]

    def legal(self, habits: Habits) -> Shortest | None:
        if found := _agreed(self._as_named()):
            return found
        if habits.are_known and (found := self._by_habit(habits)):
            return found
        if found := _agreed(self._plain_moves(self._own_actions)):
            return found
        habits.learn(self._player, self.reaches)
        if not self.wanted:
            return None
        for length in _LENGTHS:
            if found := _agreed(self._sequences.fitting(length, legal=True)):
                return found
        return None

    def illegal(self) -> list[Trial] | None:
        """Of the shortest sequences that would give the edit but for a condition, one with the fewest such moves."""
        for length in _LENGTHS:
            best: list[Trial] | None = None
            for steps in self._sequences.fitting(length, legal=False):
                if _is_far_fetched(steps):
                    continue
                best = min(best or steps, steps, key=_faults)
                if _faults(best) <= 1:
                    break
            if best:
                return best
        return None

    def in_stages(self, illegal: Sequence[Trial] | None) -> Shortest | None:
        """A legal explanation in which a move that cannot be made at once is made in two or three."""
        changed = cells_in(self.wanted)
        firsts = (reach.samples[0] for reach in self.reaches)
        guesses = [illegal] if illegal else [[first] for first in firsts if cells_in(first.shift) == changed]
        ways = (steps for guess in guesses for steps in detours(self.trials, guess, self.wanted))
        return _agreed(islice(ways, 2))  # they differ only in the places passed

    def closest(self, choice: Choice, start: Position) -> Attempt:
        """One move, legal or not, as near to the edit as it can come."""
        return Fitter(self.trials, [choice], self.wanted, start, legal=False).closest(SHORT_PATIENCE)

    @cached_property
    def surveyor(self) -> Surveyor:
        return Surveyor(self.trials, self._firsts(self._own_actions))

    @property
    def reaches(self) -> list[Reach]:
        return self.surveyor.reaches

    @cached_property
    def wanted(self) -> Shift:
        """The edit, less the cells that no rule writes."""
        columns = {_column(cell) for reach in self.reaches for cell in reach.writes} | set(map(_column, self._written))
        if any(_column(amount.cell) not in columns for amount in self._shift):
            reaches = Surveyor(self.trials, list(self._others_moves())).reaches
            columns |= {_column(cell) for reach in reaches for cell in reach.writes}
        cells = cells_in(self._shift)
        # A row that no rule adds or removes takes its cells with it.
        rows = {cell[:2] for cell in cells if not cell.column and _column(cell) not in columns}
        written = {cell for cell in cells if _column(cell) in columns and cell[:2] not in rows}
        return {amount: by for amount, by in self._shift.items() if amount.cell in written}

    # The moves to choose from

    def _choices_of(self, action: Action) -> list[Trial]:
        if action in self._choices:
            return self._choices[action]
        trials = self.trials
        firsts = list(choices_of(trials, action))
        for move in self._named:
            if move.action is action and not any(_covers(trial.choice, move) for trial in firsts):
                firsts.append(trials.run(trials.start, Choice(action, move.found.values), ()))
        self._choices[action] = firsts
        return firsts

    def _firsts(self, actions: Sequence[Action]) -> list[Trial]:
        """A first trial of each move. Those that the summary names lead, then the simplest."""
        hinted = {move.action for move in self._named}
        firsts = [trial for action in actions for trial in self._choices_of(action)]
        return sorted(firsts, key=lambda trial: (trial.choice.action not in hinted, len(trial.unknowns)))

    def _others_moves(self) -> Iterator[Trial]:
        """The Emperor's, and other players'. A move that the editor cannot pay for shows nothing of what it writes."""
        state = self.trials.start.state
        others = [player for player in state.players() if fold(player) != self._player]
        is_player = len(others) < len(state.players())
        shown = {reach.choice.action for reach in self.reaches if reach.writes}
        for action in self._actions:
            if action not in self._own_actions:
                yield from choices_of(self.trials, action, state.emperor)
            elif not is_player or action not in shown:
                for player in others[:_STAND_IN_PLAYERS]:
                    yield from choices_of(self.trials, action, player)

    # Explanations, from the quickest way to find one to the most thorough

    def _as_named(self) -> Iterator[list[Trial]]:
        """The editor's word settles which moves they were, if it agrees with the cells."""
        if choices := [Choice(move.action, move.found.values) for move in self._named]:
            yield from self._fit(choices, PATIENCE)

    def _by_habit(self, habits: Habits) -> Shortest | None:
        edit = self._own_actions, self._player, self._shift
        for actions in (habits.suspects(*edit, 1), habits.changeable(*edit)):
            if found := _agreed(self._plain_moves(actions)):
                return found
        for length in _LENGTHS:
            surveyor = Surveyor(self.trials, self._firsts(habits.suspects(*edit, length)))
            sequences = Sequences(self.trials, surveyor, self._shift, self._unlikeliness)
            if found := _agreed(sequences.fitting(length, legal=True)):
                return found
        return None

    def _plain_moves(self, actions: Sequence[Action]) -> Iterator[list[Trial]]:
        """Most edits are one move, whose first trial already changes the right cells."""
        cells = cells_in(self._shift)
        likely = [first for first in self._firsts(actions) if cells_in(first.shift) <= cells and first.went_through]
        if any(cells_in(first.shift) == cells for first in likely):
            for first in likely:
                yield from self._fit([first.choice], SHORT_PATIENCE)

    @cached_property
    def _sequences(self) -> Sequences:
        return Sequences(self.trials, self.surveyor, self.wanted, self._unlikeliness)

    def _fit(self, choices: Sequence[Choice], patience: int) -> Iterator[list[Trial]]:
        attempt = Fitter(self.trials, choices, self._shift, self.trials.start, legal=True).closest(patience)
        if attempt.fits:
            yield attempt.steps


def _unlikeliness(named: Sequence[Move], plan: Plan) -> tuple[int, int]:
    """By the named moves that it lacks, and then by its unknowns."""
    lacking = sum(not any(_covers(reach.choice, move) for reach in plan) for move in named)
    return lacking, sum(len(reach.samples[0].unknowns) for reach in plan)


def _agreed(explanations: Iterator[list[Trial]]) -> Shortest | None:
    if not (first := next(explanations, None)):
        return None
    common = _signatures(first)
    try:
        while common and (other := next(explanations, None)):
            common &= _signatures(other)
    except TooLong:
        common.clear()  # another may yet lack any of them
    return Shortest(first, common)


def _covers(choice: Choice, move: Move) -> bool:
    fixed = {name: value for name, value in move.found.values.items() if name not in choice.open_slots}
    return choice.action is move.action and choice.values == fixed


def _column(cell: Address) -> tuple[str, str]:
    return cell.table, cell.column


def _signatures(steps: Sequence[Trial]) -> Counter[str]:
    return Counter(trial.move.signature for trial in steps)


def _is_far_fetched(steps: Sequence[Trial]) -> bool:
    """With its conditions set aside, an action taken in two different ways can give almost anything."""
    moves = [trial.move for trial in steps if not trial.is_legal]
    return len({move.action for move in moves}) < len({move.signature for move in moves})


def _faults(steps: Sequence[Trial]) -> int:
    return sum(not trial.is_legal for trial in steps)
