"""The moves that an editor might have made, with slots filled from what they changed."""

from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from contextlib import suppress
from decimal import Decimal
from itertools import combinations, islice, product

from bot.engine.draft import Draft
from bot.engine.pack import Action, ListOf, OneOf, SlotType
from bot.engine.rows import Row
from bot.engine.specs import TableSpec
from bot.engine.watchdog import RULE_ERRORS, watched
from bot.errors import Trouble
from bot.rulings.explaining.amounts import ONE, Shift, stem
from bot.rulings.explaining.trials import Choice, TooLong, Trial, Trials, Unknowns
from parsers.names import fold
from parsers.phrases.templates import Hole
from parsers.tracker import Unreadable

MAX_CHOICES = 400  # of one action
_MAX_COMBINATIONS = 40_000  # that are looked at, to find those
_FEW_NAMES = 12  # each of so few is tried, since a later move of the edit may have wiped out its trace
_MAX_TEXTS = 12
_MAX_LISTS = 16
_ALIKE = 2  # of choices that do just the same, enough to show that the edit does not say which


def first_unknowns(choice: Choice) -> Unknowns:
    return tuple(ONE // choice.step_of(place) for place in range(len(choice.open_slots)))


def choices_of(trials: Trials, action: Action, by: str = "") -> Iterator[Trial]:
    """Each way to fill the action's slots that is worth a thought, tried once on the tracker before the edit."""
    candidates = _all_candidates(trials, action)
    numbers = {name for name, kind in action.slots.items() if kind in (int, Decimal)}
    names = {value for values in candidates.values() for value in values if isinstance(value, str)}
    unmentioned = {name for name in names if not trials.difference.mentions(name)}
    telling: dict[str, Shift] = {}  # the slots whose value would have shown in the edit, each with its row's shift
    alike = Counter[object]()
    for combination in islice(product(*candidates.values()), _MAX_COMBINATIONS):
        given = {name: value for name, value in zip(candidates, combination, strict=True) if value is not None}
        strangers = {name for name, value in given.items() if isinstance(value, str) and value in unmentioned}
        if not all(_has_none_to_lose(trials, str(given[name]), telling[name]) for name in strangers & telling.keys()):
            continue
        if alike.total() >= MAX_CHOICES:
            raise TooLong
        fixed = {name: value for name, value in given.items() if name not in numbers}
        choice = Choice(action, fixed, tuple(name for name in given if name in numbers), by)
        trial = trials.run(trials.start, choice, first_unknowns(choice))
        shown = {name for name, value in fixed.items() if _shows(trial, str(value), len(candidates[name]))}
        if not _may_leave_no_trace(trials, trial):
            telling |= {name: _in_row(trial.shift, str(fixed[name])) for name in shown}
        outcome = trial.is_legal, tuple(given), bool(shown & strangers) or (*trial.shift.items(), *trial.dice)
        alike[outcome] += 1
        is_refused_to_self = trial.move.message.author in fixed.values() and trial.faults and not trial.shift
        is_one_too_many = strangers and trial.shift and alike[outcome] > _ALIKE
        if not is_refused_to_self and not is_one_too_many:
            yield trial


def _in_row(shift: Shift, row: str) -> Shift:
    return {amount: by for amount, by in shift.items() if amount.cell.row == fold(row)}


def _shows(trial: Trial, value: str, rivals: int) -> bool:
    """Whether a slot's value can be seen in what the move changed."""
    is_row = fold(value) != fold(trial.move.message.author) and bool(_in_row(trial.shift, value))
    return is_row or (rivals > _FEW_NAMES and any(each.thing == stem(value) for each in trial.shift))


def _has_none_to_lose(trials: Trials, row: str, shift: Shift) -> bool:
    """Whether a move that made this `shift` in another row only takes, and takes what this one lacks."""
    held = (trials.difference.left_of(each._replace(cell=each.cell._replace(row=row))) for each in shift)
    return bool(shift) and max(shift.values()) < 0 and not any(held)


def _may_leave_no_trace(trials: Trials, trial: Trial) -> bool:
    """The editor paid just what the move costs, so its target may be one on whom it had no effect."""
    edit, cost = trials.difference.shift, _in_row(trial.shift, trials.edit.player)
    return bool(cost) and cost.items() <= edit.items() and _in_row(edit, trials.edit.player) == edit


def _all_candidates(trials: Trials, action: Action) -> dict[str, list[object]]:
    """By slot and flag. None leaves a slot out."""
    phrase = trials.start.state.rules.phrase(action, action.phrase)
    optional = {part.name for group in phrase.groups for part in group.parts if isinstance(part, Hole)}
    candidates = {
        name: [None] * (name in optional) + _candidates(trials, action, kind) for name, kind in action.slots.items()
    }
    return candidates | {flag: [False, True] for flag in phrase.flags}


def _candidates(trials: Trials, action: Action, kind: SlotType) -> list[object]:
    """A slot's values, the likeliest first. A number is sought later, so one will do."""
    difference = trials.difference
    if isinstance(kind, ListOf):
        if kind.item in (int, Decimal):
            return [[number // ONE] for number in difference.numbers]
        items = _candidates(trials, action, kind.item)
        mentioned = [item for item in items if difference.mentions(str(item))] or items[:1]
        lists = (each for size in range(len(mentioned), 0, -1) for each in combinations(mentioned, size))
        return [list(each) for each in islice(lists, _MAX_LISTS)]
    if kind in (int, Decimal):
        return [1]
    if kind is str:
        return [*islice(dict.fromkeys(_texts(difference.words)), _MAX_TEXTS)] or ["something"]
    names = dict.fromkeys(names_for(trials, action, kind))
    return [*sorted(names, key=lambda name: not difference.mentions(name))]


def _texts(wholes: Sequence[str]) -> Iterator[str]:
    """Each text, and then its ends, since a rule may have added words: "Lord of {name}"."""
    yield from wholes
    for words in map(str.split, wholes):
        for cut in range(1, len(words)):
            yield from (" ".join(words[cut:]), " ".join(words[:cut]))


def names_for(trials: Trials, action: Action, kind: type | OneOf) -> list[str]:
    state = trials.start.state
    draft = Draft(state)
    if isinstance(kind, OneOf):
        try:
            with watched(action.pack):
                options = kind.options(state.rules.game(draft, action.pack))
                return [str(name) for name in (options.values() if isinstance(options, Mapping) else options)]
        except Trouble:
            raise
        except RULE_ERRORS:  # the rule's fault is reported by the moves that are announced
            return []
    assert issubclass(kind, Row)
    table = TableSpec(kind).name(state.rules.glossary)
    added = [each.row for cell, each in trials.difference.cells.items() if cell.table == fold(table)]
    with suppress(Unreadable):
        return [*draft.rows(table), *added]
    return []
