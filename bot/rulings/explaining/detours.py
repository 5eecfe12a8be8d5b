"""Journeys by way of places that leave no trace in the edit, such as two steps across a grid."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import product

from bot.engine.pack import OneOf
from bot.engine.rows import Player, Row
from bot.rulings.explaining.amounts import Shift
from bot.rulings.explaining.choices import MAX_CHOICES, first_unknowns, names_for
from bot.rulings.explaining.fitting import Fitter
from bot.rulings.explaining.plans import MAX_MOVES
from bot.rulings.explaining.trials import Choice, Position, Trial, Trials

_PATIENCE = 10  # attempts
_MAX_PAIRS = 600  # of places to pass through


def detours(trials: Trials, steps: Sequence[Trial], wanted: Shift) -> Iterator[list[Trial]]:
    """Legal ways to give an edit that are like `steps`, but take its last illegal move in stages."""
    last = next((trial for trial in reversed(steps) if not trial.is_legal), None)
    if last is None or not (stages := _elsewhere(trials, last.choice)):
        return
    place = steps.index(last)
    before = [trial.choice for trial in steps[:place] if trial.choice.action is not last.choice.action]
    after = [_plain(trial.choice) for trial in steps[place:]]
    room = MAX_MOVES - len(before) - len(after)
    if room < 1:
        return
    near_start = _legal_from(trials, trials.start, stages) or _legal_from(trials, last.start, stages)
    ways: list[tuple[Choice, ...]] = [(stage,) for stage in near_start]
    if near_start and room >= 2:
        ways += [*product(near_start, _legal_from(trials, trials.end, stages))][:_MAX_PAIRS]
    for way in ways:
        for choices in dict.fromkeys([(*before, *way, *after), (*way, *before, *after)]):
            if (attempt := Fitter(trials, choices, wanted, trials.start, legal=True).closest(_PATIENCE)).fits:
                yield attempt.steps


def _elsewhere(trials: Trials, choice: Choice) -> list[Choice]:
    """The same move to each other place, if one slot names a place."""
    slots = {
        name: kind
        for name, kind in choice.action.slots.items()
        if isinstance(kind, OneOf)
        or (isinstance(kind, type) and issubclass(kind, Row) and not issubclass(kind, Player))
    }
    if len(slots) != 1:
        return []
    ((slot, kind),) = slots.items()
    places = [name for name in names_for(trials, choice.action, kind) if name != choice.values.get(slot)]
    return [replace(choice, values={**_plain(choice).values, slot: place}) for place in places[:MAX_CHOICES]]


def _plain(choice: Choice) -> Choice:
    """Without any list, which may have been a guess at the way."""
    values = {name: value for name, value in choice.values.items() if not isinstance(value, list)}
    return replace(choice, values=values) if choice.has_list else choice


def _legal_from(trials: Trials, position: Position, choices: Sequence[Choice]) -> list[Choice]:
    return [choice for choice in choices if trials.run(position, choice, first_unknowns(choice)).is_legal]
