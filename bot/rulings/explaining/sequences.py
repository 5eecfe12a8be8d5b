"""From the plans that could add up to an edit, to the sequences of moves that really give it."""

from collections import defaultdict
from collections.abc import Callable, Iterator

from bot.rulings.explaining.amounts import Shift
from bot.rulings.explaining.fitting import Attempt, Fitter, Point, RoughFitter
from bot.rulings.explaining.plans import Plan, Planner, orders
from bot.rulings.explaining.reach import Surveyor
from bot.rulings.explaining.trials import Choice, Trial, Trials

PATIENCE = 150  # attempts, for a single move
SHORT_PATIENCE = 25


class Sequences:
    def __init__(
        self, trials: Trials, surveyor: Surveyor, wanted: Shift, unlikeliness: Callable[[Plan], tuple[int, int]]
    ) -> None:
        self._trials, self._surveyor, self._wanted, self._unlikeliness = trials, surveyor, wanted, unlikeliness
        self._planner = Planner(surveyor.reaches, wanted)
        self._rough_fits: dict[tuple[Choice, ...], Attempt] = {}

    def fitting(self, length: int, *, legal: bool) -> Iterator[list[Trial]]:
        """One for each set of so many moves that gives the edit, the likeliest first."""
        reaches = self._surveyor.reaches
        plans = [tuple(reaches[number] for number in numbers) for numbers in self._planner.plans(length)]
        for plan in sorted(plans, key=self._unlikeliness):
            attempts = self._attempts(plan, legal)
            if steps := next((attempt.steps for attempt in attempts if attempt.fits), None):
                yield steps

    def _attempts(self, plan: Plan, legal: bool) -> Iterator[Attempt]:
        trials = self._trials
        for order in orders(plan, legal=legal):
            fitter = Fitter(trials, [reach.choice for reach in order], self._wanted, trials.start, legal=legal)
            if len(plan) == 1:
                yield fitter.closest(PATIENCE)
            elif (rough := self._rough_fit(plan)).fits:
                yield fitter.closest(SHORT_PATIENCE, _reordered(rough, order))

    def _rough_fit(self, plan: Plan) -> Attempt:
        key = tuple(reach.choice for reach in plan)
        if key not in self._rough_fits:
            fitter = RoughFitter(self._trials, plan, self._wanted, self._surveyor.plenty)
            self._rough_fits[key] = fitter.closest(2 * SHORT_PATIENCE)
        return self._rough_fits[key]


def _reordered(attempt: Attempt, order: Plan) -> Point:
    """The attempt's numbers and faces, for the same moves in another order."""
    unknowns = defaultdict(list)
    for trial in attempt.steps:
        unknowns[trial.choice].append(trial.unknowns)
    return tuple(unknowns[reach.choice].pop(0) for reach in order)
