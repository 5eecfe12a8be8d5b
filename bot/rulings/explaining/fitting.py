"""Seeking the numbers and the faces with which a sequence of moves gives an edit."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from heapq import heappop, heappush
from itertools import count

from bot.rulings.explaining.amounts import ONE, Shift, cells_in, less
from bot.rulings.explaining.choices import first_unknowns
from bot.rulings.explaining.reach import MAX_FACES, Reach, changed_at
from bot.rulings.explaining.trials import HIGHEST, Choice, Position, Trial, Trials, Unknowns
from parsers.tracker import Address

_ROUND_NUMBERS = (0, 2, 5, 10, 100)

Point = tuple[Unknowns, ...]  # one for each move


@dataclass(eq=False)
class Attempt:
    point: Point
    steps: list[Trial]  # up to the first that fails
    failures: int  # how many of the moves were not made
    miss: Shift  # what the edit did and the moves did not

    @cached_property
    def distance(self) -> tuple[int, int, int]:
        return self.failures, len(cells_in(self.miss)), sum(map(abs, self.miss.values()))

    @property
    def fits(self) -> bool:
        return not self.failures and not self.miss


@dataclass
class Fitter:
    """Aims each unknown by the effect of a small change in it. Where that fails, it goes through the faces."""

    trials: Trials
    choices: Sequence[Choice]
    wanted: Shift
    start: Position
    legal: bool = field(kw_only=True)  # a failed condition counts as a move not made
    _attempts: dict[Point, Attempt] = field(default_factory=dict, init=False)

    def closest(self, patience: int, first: Point | None = None) -> Attempt:
        """Give up after `patience` attempts in a row that come no closer."""
        best = self._at(first or tuple(map(first_unknowns, self.choices)))
        seen, order, waited = {best.point}, count(), 0
        queue = [(best.distance, False, next(order), best)]
        while queue and not best.fits:
            _, is_aimed, _, attempt = heappop(queue)
            if not is_aimed:
                heappush(queue, (attempt.distance, True, next(order), attempt))
            for other in self._other_faces(attempt) if is_aimed else self._aimed(attempt):
                if other.point in seen:
                    continue
                seen.add(other.point)
                waited += 1
                if other.distance < best.distance:
                    best, waited = other, 0
                if best.fits or waited > patience:
                    return best
                if other.distance < attempt.distance or _numbers_of(other) == _numbers_of(attempt):
                    heappush(queue, (other.distance, False, next(order), other))
        return best

    def _at(self, point: Point) -> Attempt:
        if point not in self._attempts:
            self._attempts[point] = self._attempt(point)
        return self._attempts[point]

    def _attempt(self, point: Point) -> Attempt:
        miss, steps, failures = self.wanted, list[Trial](), len(point)
        for choice, unknowns in zip(self.choices, point, strict=True):
            position = self.trials.after(steps[-1]) if steps else self.start
            steps.append(trial := self.trials.run(position, choice, unknowns))
            is_idle = len(point) > 1 and not trial.ruling.changes and not trial.choice.named
            if is_idle or not (trial.is_legal if self.legal else trial.went_through):
                break
            miss, failures = less(miss, trial.shift), failures - 1
        whole = (*(trial.unknowns for trial in steps), *point[len(steps) :])
        return Attempt(whole, steps, failures, miss)

    def _with(self, attempt: Attempt, step: int, place: int, value: int) -> Attempt:
        point = list(attempt.point)
        point[step] = changed_at(point[step], place, value)
        return self._at(tuple(point))

    def _aimed(self, attempt: Attempt) -> Iterator[Attempt]:
        for step, trial in enumerate(attempt.steps):
            numbers = len(trial.choice.open_slots)
            for place in range(numbers):
                yield from self._aimed_number(attempt, step, place)
            for place, die in enumerate(trial.dice, numbers):
                if die.sides > 1:
                    yield from self._aimed_face(attempt, step, place, die.sides)
            if len(trial.dice) > 1:
                point = list(attempt.point)
                point[step] = (*trial.unknowns[:numbers], HIGHEST)
                yield self._at(tuple(point))

    def _aimed_face(self, attempt: Attempt, step: int, place: int, sides: int) -> Iterator[Attempt]:
        face = attempt.point[step][place]
        neighbour = face + 1 if face < sides else face - 1
        for value in (neighbour, sides):
            yield (other := self._with(attempt, step, place, value))
            for aim in _aims(attempt, face, other, value):
                yield self._with(attempt, step, place, max(1, min(aim, sides)))

    def _aimed_number(self, attempt: Attempt, step: int, place: int) -> Iterator[Attempt]:
        number, unit = attempt.point[step][place], self.choices[step].step_of(place)
        nearby = self._with(attempt, step, place, number + ONE // unit)
        values = [number + ONE // unit]
        if attempt.failures or nearby.failures or nearby.miss == attempt.miss:  # there is no slope to go by
            hints = [*self.trials.difference.numbers[:6], *(each * ONE for each in _ROUND_NUMBERS)]
            values += [max(number - 1, 0), *(hint // unit for hint in hints)]
        for value in values:
            yield (other := self._with(attempt, step, place, value))
            for aim in _aims(attempt, number, other, value):
                yield self._as_far_as(attempt, step, place, max(aim, 0))

    def _as_far_as(self, attempt: Attempt, step: int, place: int, aim: int) -> Attempt:
        """The attempt with the number that is nearest to `aim` and still works."""
        good, value, best = attempt.point[step][place], aim, attempt
        while value != good:
            other = self._with(attempt, step, place, value)
            if other.failures:
                aim = value
            else:
                good, best = value, other
            value = good + int((aim - good) / 2)
        return best

    def _other_faces(self, attempt: Attempt) -> Iterator[Attempt]:
        for step, trial in enumerate(attempt.steps):
            for place, die in enumerate(trial.dice, len(trial.choice.open_slots)):
                for face in () if die.again else range(1, die.sides + 1, 1 + die.sides // MAX_FACES):
                    yield self._with(attempt, step, place, face)


class RoughFitter(Fitter):
    """Adds up what each move does by itself, legal or not. All plans share those trials, so this costs little.

    It leaves out the cells for which that is not the sum, so a plan that fails here would fail in any order.
    """

    def __init__(self, trials: Trials, plan: Sequence[Reach], wanted: Shift, plenty: Position) -> None:
        super().__init__(trials, [reach.choice for reach in plan], wanted, trials.start, legal=False)
        self._plenty = plenty
        self._left_out: set[Address] = set()
        for place, reach in enumerate(plan):
            by_others = {cell for other in (*plan[:place], *plan[place + 1 :]) for cell in other.writes}
            depends_on = reach.reads - (reach.writes - reach.unsteady)
            if by_others & depends_on or reach.choice.open_slots or not reach.samples[0].went_through:
                self._left_out |= reach.unsteady

    def _attempt(self, point: Point) -> Attempt:
        miss, steps = self.wanted, []
        for choice, unknowns in zip(self.choices, point, strict=True):
            trial = self.trials.run(self.start, choice, unknowns)
            steps.append(trial := trial if trial.went_through else self.trials.run(self._plenty, choice, unknowns))
            miss = less(miss, trial.shift)
        miss = {amount: by for amount, by in miss.items() if amount.cell not in self._left_out}
        failures = sum(not trial.went_through for trial in steps)
        return Attempt(tuple(trial.unknowns for trial in steps), steps, failures, miss)


def _numbers_of(attempt: Attempt) -> list[Unknowns]:
    return [trial.unknowns[: len(trial.choice.open_slots)] for trial in attempt.steps]


def _aims(attempt: Attempt, value: int, other: Attempt, other_value: int) -> list[int]:
    """For each amount that is missed, the value that would put it right if its effect is a straight line."""
    if attempt.failures or other.failures:
        return []
    gained = less(attempt.miss, other.miss)
    aims = (
        value + round(by * (other_value - value) / gained[amount])
        for amount, by in attempt.miss.items()
        if amount in gained
    )
    return list(dict.fromkeys(aims))
