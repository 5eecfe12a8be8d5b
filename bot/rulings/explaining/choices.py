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
from bot.rulings.explaining.amounts import ONE, stem
from bot.rulings.explaining.trials import Choice, TooLong, Trial, Trials, Unknowns
from parsers.names import fold
from parsers.tracker import Unreadable

MAX_CHOICES = 400  # of one action
_FEW_NAMES = 12  # each of so few is tried, since a later move of the edit may have wiped out its trace
_MAX_TEXTS = 12
_MAX_LISTS = 16
_ALIKE = 2  # of choices that do just the same, enough to show that the edit does not say which


def first_unknowns(choice: Choice) -> Unknowns:
    return tuple(ONE // choice.step_of(place) for place in range(len(choice.open_slots)))


def choices_of(trials: Trials, action: Action, by: str = "") -> Iterator[Trial]:
    """Each way to fill the action's slots that is worth a thought, tried once on the tracker before the edit."""
    phrase = trials.start.state.rules.phrase(action, action.phrase)
    optional = {getattr(part, "name", "") for group in phrase.groups for part in group.parts}
    candidates = {name: _candidates(trials, action, kind) for name, kind in action.slots.items()}
    for name in optional & candidates.keys():
        candidates[name] = [None, *candidates[name]]
    candidates |= {flag: [False, True] for flag in phrase.flags}
    is_open = {name for name, kind in action.slots.items() if kind in (int, Decimal)}
    telling: set[str] = set()  # slots whose value would show in the edit
    alike = Counter[object]()
    unmentioned = {
        name: {value for value in values if isinstance(value, str) and not trials.difference.mentions(value)}
        for name, values in candidates.items()
    }
    tried = 0
    for combination in islice(product(*candidates.values()), 100 * MAX_CHOICES):
        given = {name: value for name, value in zip(candidates, combination, strict=True) if value is not None}
        strangers = {
            name: value for name, value in given.items() if isinstance(value, str) and value in unmentioned[name]
        }
        if telling & strangers.keys():
            continue
        if (tried := tried + 1) > MAX_CHOICES:
            raise TooLong
        fixed = {name: value for name, value in given.items() if name not in is_open}
        choice = Choice(action, fixed, tuple(name for name in given if name in is_open), by)
        trial = trials.run(trials.start, choice, first_unknowns(choice))
        telling |= _shown_by(trial, given, {name: len(values) for name, values in candidates.items()})
        outcome = trial.is_legal, frozenset(trial.shift.items()), tuple(trial.dice), tuple(given)
        alike[outcome] += 1
        if not strangers or not trial.shift or alike[outcome] <= _ALIKE:
            yield trial


def _shown_by(trial: Trial, given: Mapping[str, object], counts: Mapping[str, int]) -> set[str]:
    """The slots whose values show in what the move changed."""
    rows = {amount.cell.row for amount in trial.shift} - {fold(trial.move.message.author)}
    things = {amount.thing for amount in trial.shift}
    return {
        name
        for name, value in given.items()
        if isinstance(value, str) and (fold(value) in rows or (counts[name] > _FEW_NAMES and stem(value) in things))
    }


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
    names = dict.fromkeys(_names(trials, action, kind))
    return [*sorted(names, key=lambda name: not difference.mentions(name))]


def _texts(wholes: Sequence[str]) -> Iterator[str]:
    """Each text, and then its ends, since a rule may have added words: "Lord of {name}"."""
    yield from wholes
    for words in map(str.split, wholes):
        for cut in range(1, len(words)):
            yield from (" ".join(words[cut:]), " ".join(words[:cut]))


def _names(trials: Trials, action: Action, kind: type | OneOf) -> list[str]:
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
