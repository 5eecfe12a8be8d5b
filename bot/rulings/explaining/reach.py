"""How far a move can shift each amount, wherever it comes in an edit.

This is learnt from a few trials, so it is a good guess and no proof. It only picks the sequences that get a real trial.
"""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from itertools import chain, combinations

from bot.engine.hidden import PERIODS, USES
from bot.engine.ruling import Change, folded
from bot.game.cells import value_in
from bot.rulings.explaining.amounts import ONE, Amount, Shift, amounts_in, cells_in, less
from bot.rulings.explaining.pending import is_secret
from bot.rulings.explaining.plenty import top_ups
from bot.rulings.explaining.trials import HIGHEST, Choice, Position, Trial, Trials, Unknowns
from parsers.tracker import Address

ENDLESS = 10**40
Span = tuple[int, int]  # the least and the most
MAX_FACES = 120  # tried of one die
_MAX_DICE = 4  # of one move, that are each looked into
_STAND_INS = ("1", "99", "yes")  # for secrets


@dataclass(kw_only=True)
class Footprint:
    spans: dict[Amount, Span] = field(default_factory=dict)
    reads: set[Address] = field(default_factory=set)
    writes: set[Address] = field(default_factory=set)  # hidden cells too


@dataclass
class Reach(Footprint):
    choice: Choice
    samples: list[Trial]  # the first is on the tracker before the edit
    replaces: set[Address] = field(default_factory=set)  # cells from which it may take whatever is there
    unsteady: set[Address] = field(default_factory=set)  # cells that it shifts differently from different positions
    is_used_up: bool = False  # its limit bars it
    may_begin: bool = False  # it can be legal as the edit's first move
    needs_secret: bool = False  # what it does depends on one


class Surveyor:
    """Tries each move on the tracker before the edit, on the one after, and on one where the editor lacks nothing."""

    def __init__(self, trials: Trials, firsts: Sequence[Trial]) -> None:
        self._trials = trials
        self._at_start = {first.choice: list(self._explore(first)) for first in firsts}
        extras = list(top_ups(trials, [*chain(*self._at_start.values())]))
        self.plenty = trials.changed(trials.end, extras)
        self._plenty_at_start = trials.changed(trials.start, extras)

    @cached_property
    def reaches(self) -> list[Reach]:
        reaches = [self._reach(choice, samples) for choice, samples in self._at_start.items()]
        written = {cell for reach in reaches for cell in reach.writes}
        for reach in reaches:
            if not reach.spans and not reach.needs_secret and any(each.is_legal for each in reach.samples):
                self._allow_restoring(reach, reach.reads & written)
        known = {amount for reach in reaches for amount in reach.spans} | self._trials.difference.shift.keys()
        for reach in reaches:
            for amount in sorted(amount for amount in known if amount.cell in reach.replaces):
                reach.spans[amount] = -ENDLESS, reach.spans.get(amount, (0, 0))[1]
        return [reach for reach in reaches if reach.spans or reach.needs_secret or (reach.writes and reach.may_begin)]

    def _explore(self, first: Trial) -> Iterator[Trial]:
        """Enough numbers and faces to show all that the move does from one position."""
        choice, trials = first.choice, self._trials
        yield first
        numbers = first.unknowns[: len(choice.open_slots)]
        best = first
        for place in range(len(numbers)):
            sizes = [2 * ONE, *trials.difference.numbers[:3]]
            for number in dict.fromkeys([0, *(size // choice.step_of(place) for size in sizes)]):
                yield (trial := trials.run(first.start, choice, changed_at(numbers, place, number)))
                best = best if best.dice else trial
        if best.dice:
            numbers = best.unknowns[: len(numbers)]
            yield (highest := trials.run(first.start, choice, (*numbers, HIGHEST)))
            for base in [best, highest] if len(highest.dice) > len(best.dice) else [best]:
                for number in range(min(len(base.dice), _MAX_DICE)):
                    yield from self._faces(base, number)

    def _faces(self, base: Trial, number: int) -> Iterator[Trial]:
        die, place = base.dice[number], len(base.choice.open_slots) + number

        def showing(face: int) -> Trial:
            return self._trials.run(base.start, base.choice, changed_at(base.unknowns, place, face))

        one, two, top = showing(1), showing(2), showing(die.sides)
        yield from (one, two, top)
        step = less(two.shift, one.shift)
        is_steady = step and less(top.shift, one.shift) == {amount: by * (die.sides - 1) for amount, by in step.items()}
        if die.options or not is_steady:
            yield from map(showing, range(3, die.sides, 1 + die.sides // MAX_FACES))

    def _reach(self, choice: Choice, samples: list[Trial]) -> Reach:
        trials, first = self._trials, samples[0]
        reach = Reach(choice, list(samples), is_used_up=self._is_used_up(first))
        reach.may_begin = not reach.is_used_up and (bool(choice.open_slots) or any(each.is_legal for each in samples))
        groups = [samples]
        for position in self._telling_positions(samples):
            groups.append(self._again(groups, position))
        reach.samples = [trial for group in groups for trial in group]
        reach.needs_secret = any(map(_reads_secret, reach.samples))
        for stand_in in _STAND_INS if reach.needs_secret else ():
            reach.samples.append(trials.run(trials.with_secrets_as(stand_in), choice, first.unknowns))
        reach.reads = {cell for trial in reach.samples for cell in trial.cells_read}
        reach.writes = {folded(change.address) for trial in reach.samples for change in trial.ruling.changes}
        # Giving 0 of something is no move.
        passed = [trial for trial in reach.samples if trial.went_through and (trial.shift or not choice.open_slots)]
        for amount in dict.fromkeys(amount for trial in passed for amount in trial.shift):
            shifts = [trial.shift.get(amount, 0) for trial in passed]
            reach.spans[amount] = min(shifts), max(shifts)
        _widen_for_numbers(reach, [trial for trial in reach.samples if trial.went_through])
        _widen_for_positions(reach, passed)
        return reach

    def _telling_positions(self, samples: Sequence[Trial]) -> Iterator[Position]:
        """Those on which the move may do something new."""
        read = {cell for trial in samples for cell in trial.cells_read}
        if any(cell in read or not cell.column for cell in self._trials.difference.cells):
            yield self._trials.end
        written = {folded(change.address) for trial in samples for change in trial.ruling.changes}
        if not samples[0].went_through or not samples[0].shift or not read <= written:
            yield self.plenty
        if not samples[0].went_through:  # after the edit, a cell that it sets may have that value already
            yield self._plenty_at_start

    def _is_used_up(self, first: Trial) -> bool:
        """Whether fewer conditions fail once its past uses are forgotten. A move may start a new period, though."""
        uses = [Change(cell, None, None) for cell in first.cells_read if cell.table == USES]
        if first.is_legal or not uses or any(cell.table == PERIODS for cell in first.cells_read):
            return False
        afresh = self._trials.run(self._trials.changed(first.start, uses), first.choice, first.unknowns)
        return afresh.faults < first.faults

    def _again(self, groups: list[list[Trial]], position: Position) -> list[Trial]:
        """The same trials on another position; or only the two ends of them, if they are known to work."""
        first = groups[0][0]
        again = self._trials.run(position, first.choice, first.unknowns)
        if not any(group[0].went_through for group in groups):
            return list(self._explore(again)) if again.went_through else [again]
        if not first.dice:
            return [again]
        highest = (*first.unknowns[: len(first.choice.open_slots)], HIGHEST)
        return [again, self._trials.run(position, first.choice, highest)]

    def _allow_restoring(self, reach: Reach, cells: set[Address]) -> None:
        """A move that was never seen to change anything may put back what another took, as by healing in full."""
        if any(trial.ruling.secret for trial in reach.samples):
            return
        for cell in sorted(cells):
            held = amounts_in(value_in(self._trials.difference.before, cell) or "")
            reach.spans |= {Amount(cell, thing): (0, ENDLESS) for thing in held}
            reach.replaces.add(cell)
            reach.writes.add(cell)
            reach.unsteady.add(cell)


def changed_at(unknowns: Unknowns, place: int, value: int) -> Unknowns:
    return (*unknowns[:place], value, *unknowns[place + 1 :])


def _reads_secret(trial: Trial) -> bool:
    """Other than to write it."""
    written = {folded(change.address) for change in trial.ruling.changes}
    state = trial.start.state
    return any(is_secret(state, address) and folded(address) not in written for address, _ in trial.ruling.seen_secrets)


def _widen_for_numbers(reach: Reach, passed: Sequence[Trial]) -> None:
    """An amount that follows a number goes on following it."""
    count = len(reach.choice.open_slots)
    for trial, other in _pairs(passed) if count else ():
        if trial.start is other.start and trial.faces == other.faces:
            smaller, larger = sorted((trial, other), key=lambda each: each.unknowns[:count])
            _widen(reach, less(larger.shift, smaller.shift))


def _widen_for_positions(reach: Reach, passed: Sequence[Trial]) -> None:
    """An amount that shifts differently from two positions may shift by anything from a third."""
    for trial, other in _pairs(passed):
        if trial.start is other.start or trial.unknowns != other.unknowns:
            continue
        differing = less(trial.shift, other.shift)
        reach.unsteady |= cells_in(differing)
        for cell in cells_in(differing):
            results = [_result(each, cell) for each in (trial, other)]
            if results[0] == results[1]:  # it is set outright
                reach.replaces.add(cell)
                _widen(reach, {Amount(cell, thing): 1 for thing in results[0]})
        for amount in differing:
            low, high = reach.spans[amount]
            reach.spans[amount] = -ENDLESS if low < 0 else 0, ENDLESS if high > 0 else 0


def _result(trial: Trial, cell: Address) -> Mapping[str, int]:
    changed = (change.after for change in trial.ruling.changes if folded(change.address) == cell)
    return amounts_in(next(changed, value_in(trial.start.state.tracker, cell)) or "")


def _widen(reach: Reach, directions: Shift) -> None:
    for amount, by in directions.items():
        low, high = reach.spans.get(amount, (0, 0))
        reach.spans[amount] = (low, ENDLESS) if by > 0 else (-ENDLESS, high)


def _pairs(trials: Sequence[Trial]) -> Iterator[tuple[Trial, Trial]]:
    return combinations(dict.fromkeys(trials), 2)
