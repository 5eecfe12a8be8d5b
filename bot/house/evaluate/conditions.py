"""Testing conditions, each of which can say why it fails: the value found, and the value needed."""

import operator

from bot.house import tree
from bot.house.evaluate.dispatch import each_as, each_of, failures, value_of
from bot.house.evaluate.expressions import distance, label
from bot.house.evaluate.functions import FUNCTIONS
from bot.house.play import Play
from bot.house.signs import OPPOSITE, in_words
from bot.house.values import (
    NoRow,
    Ref,
    Value,
    as_counts,
    as_list,
    as_number,
    as_time,
    count_in,
    is_true,
    listed,
    same,
    shown,
    thing_name,
)

_ORDER = {">=": operator.ge, "<=": operator.le, ">": operator.gt, "<": operator.lt, "=": operator.eq, "!=": operator.ne}
_NOBODY = "The rule lets nobody do this."
_TRUTHS = {"flag": ("yes", "no"), "number": ("more than 0", "0")}


def _must(expr: tree.Expr, play: Play, value: Value, needed: str, wanted: bool = True) -> list[str]:
    """A blank is "nothing" in `needed`."""
    name = _called(expr, play)
    demand = f"must {'' if wanted else 'not '}be {'blank' if needed == 'nothing' else needed}"
    if shown(value) != "nothing":
        return [f"{name} is {shown(value)}, and {demand}."]
    return [f"{name} must not be blank." if needed == "nothing" else f"{name} is blank, and {demand}."]


def _called(expr: tree.Expr, play: Play) -> str:
    """In a player's words, who never sees that a slot is named "n"."""
    name = label(expr, play)
    if expr.is_place:
        return f"The {name.removeprefix('the ')}" if name.startswith("the ") else name
    if expr.is_plain and name.isalpha() and any(isinstance(part, tree.Variable) for part in expr.walk()):
        return f"The {name if len(name) > 2 else 'number' if expr.kind == 'number' else 'choice'}"
    return name[:1].upper() + name[1:]


def _needed(expr: tree.Expr, play: Play, value: Value) -> str:
    return shown(value) if expr.is_plain or expr.many else f"{shown(value)} ({label(expr, play)})"


@failures.register
def _all_of(condition: tree.AllOf, play: Play) -> list[str]:
    return [failure for part in condition.parts for failure in failures(part, play)]


@failures.register
def _any_of(condition: tree.AnyOf, play: Play) -> list[str]:
    reasons: list[str] = []
    for part in condition.parts:
        if not (found := failures(part, play)):
            return []
        reasons += [" ".join(found)] if found != [_NOBODY] else []
    return [" Or else: ".join(reasons) or _NOBODY]


@failures.register
def _test(test: tree.Test, play: Play) -> list[str]:
    play.step()
    if test.subject:
        play.memos.pop(test.subject.key, None)
    try:
        return failures(test.check, play)
    except NoRow as missing:
        return [str(missing)] if test.wanted else []


@failures.register
def _unless(test: tree.Unless, play: Play) -> list[str]:
    return [] if failures(test.inner, play) else [f"This is not for {test.whom}."]


@failures.register
def _about(test: tree.About, play: Play) -> list[str]:
    play.step()
    found = []
    for owner in each_as(play, test.key, each_of(test.owner, play) if test.owner else ["It"]):
        reasons = failures(test.inner, play)
        if reasons and test.term and test.wanted:
            reasons[0] = f"{shown(owner)} is not {test.term}: {reasons[0]}"
        elif reasons and test.term:
            reasons = [f"{shown(owner)} is {test.term}, and must not be."]
        found += reasons
    return found


@failures.register
def _excused(test: tree.Excused, play: Play) -> list[str]:
    return [shown(value_of(test.excuse, play))] if failures(test.inner, play) else []


@failures.register
def _quantified(test: tree.Quantified, play: Play) -> list[str]:
    found = [failures(test.check, play) for _ in each_as(play, test.key, as_list(value_of(test.group, play)))]
    if (not all(found) if test.word == "any" else not any(found)) == test.wanted:
        return []
    reasons = [reason for failure in found for reason in failure][:3] if test.word != "any" else []
    return [" ".join([f"It must {'' if test.wanted else 'not '}be that {test.text}.", *reasons])]


@failures.register
def _is_true(test: tree.IsTrue, play: Play) -> list[str]:
    value = value_of(test.value, play)
    if is_true(value) == test.wanted:
        return []
    if needed := _TRUTHS.get(test.value.kind):
        return _must(test.value, play, value, needed[not test.wanted])
    return _must(test.value, play, value, "nothing", not test.wanted)


@failures.register
def _parity(test: tree.Parity, play: Play) -> list[str]:
    value = value_of(test.value, play)
    return (
        [] if as_number(value) % 2 == test.is_odd else _must(test.value, play, value, "odd" if test.is_odd else "even")
    )


@failures.register
def _equals(test: tree.Equals, play: Play) -> list[str]:
    left = test.left
    value, options = value_of(left, play), [(option, value_of(option, play)) for option in test.options]

    def matches(option: tree.Expr, other: Value) -> bool:
        if left.kind not in ("list", "counts") and not left.many and isinstance(other, list | dict):
            return bool(count_in(other, value)) or (not other and value == "" and not option.many)
        return same(value, other)

    if any(matches(*option) for option in options) == test.wanted:
        return []
    needed = listed([_needed(option, play, other) for option, other in options], "or")
    return _must(
        left, play, value, f"one of {needed}" if test.options[0].many and "," in needed else needed, test.wanted
    )


@failures.register
def _compares(test: tree.Compares, play: Play) -> list[str]:
    is_of_times = "time" in (test.left.kind, test.right.kind)
    value, other = ((as_time if is_of_times else as_number)(value_of(side, play)) for side in (test.left, test.right))
    if _ORDER[test.sign](value, other):
        return []
    return _must(test.left, play, value, f"{in_words(test.sign, is_of_times)} {_needed(test.right, play, other)}")


@failures.register
def _between(test: tree.Between, play: Play) -> list[str]:
    read = as_time if test.value.kind == "time" else as_number
    value, low, high = (read(value_of(each, play)) for each in (test.value, test.low, test.high))
    if (_ORDER[">="](value, low) and _ORDER["<="](value, high)) == test.wanted:
        return []
    return _must(test.value, play, value, f"from {shown(low)} to {shown(high)}", test.wanted)


@failures.register
def _is_in(test: tree.IsIn, play: Play) -> list[str]:
    value, places = value_of(test.value, play), [(place, value_of(place, play)) for place in test.places]
    if any(_lies_in(play, value, held) for _, held in places) == test.wanted:
        return []
    names = [shown(held) if place.is_plain else f"{label(place, play)} ({shown(held)})" for place, held in places]
    return [f"{shown(value)} must {'' if test.wanted else 'not '}be in {listed(names, 'or')}."]


def _lies_in(play: Play, value: Value, place: Value) -> bool:
    """Whether `place` is a list that has the value; or the value is a row and one of them names the other."""
    if isinstance(place, list | dict) or not isinstance(value, Ref):
        return bool(
            count_in(place, value) or same(place, value) or (isinstance(place, Ref) and play.mentions(place, value))
        )
    if isinstance(place, Ref) and place.table == play.world.players.name != value.table:
        return play.owns(place, value)
    if play.mentions(value, place) or count_in(place, value):
        return True
    try:
        return play.mentions(play.row(place), value)
    except NoRow:
        return False


@failures.register
def _next_to(test: tree.NextTo, play: Play) -> list[str]:
    one, other = value_of(test.left, play), value_of(test.right, play)
    try:
        is_next = distance(play, one, other) == 1
    except NoRow:  # they are not squares, so one must list the other
        is_next = play.mentions(play.row(one), other) or play.mentions(play.row(other), one)
    if is_next == test.wanted:
        return []
    return [f"{shown(one)} must {'' if test.wanted else 'not '}be next to {_needed(test.right, play, other)}."]


# What a row or a list has


def _tally(holding: tree.Holding, play: Play) -> list[tuple[str, Value, int]]:
    """For each thing that it names: its name, how many there are, and how many make one of what was asked for."""
    if holding.is_amount:
        holders = each_of(holding.holder, play) if holding.holder and holding.key else [None]
        return [(holding.label, value_of(holding.what, play), 1) for _ in each_as(play, holding.key, holders)]
    assert holding.holder
    value, held = value_of(holding.what, play), value_of(holding.holder, play)
    bundle = as_counts(value) if isinstance(value, list | dict) else {thing_name(value): 1}
    return [(name, _amount_had(play, held, name), each) for name, each in bundle.items()]


def _amount_had(play: Play, holder: Value, name: str) -> Value:
    if not isinstance(holder, Ref):
        if (count := count_in(holder, name)) or not isinstance(holder, str):
            return count
        try:
            holder = play.row(holder)  # such as a Ship's Owner
        except NoRow:
            return 0
    cell = play.cell(holder, name)
    if amount := cell.amount() if cell.field.holds != "text" else FUNCTIONS["size"](cell.read()):
        return amount
    return int(bool(cell.thing) and play.owns(holder, name))


@failures.register
def _has(test: tree.Has, play: Play) -> list[str]:
    found, times, holder = [], value_of(test.needed, play), test.holding.holder
    for thing, had, each in _tally(test.holding, play):
        if _ORDER[test.sign](had, times * each):
            continue
        must = "none" if (test.sign, times * each) == ("<", 1) else f"{in_words(test.sign)} {shown(times * each)}"
        if holder:
            who = label(holder, play) if holder.is_place else play.called(value_of(holder, play))
            found.append(f"{who} has {shown(had or 'no')} {thing}, and must have {must}.")
        else:
            found.append(f"The number of {thing} is {shown(had)}, and must be {must}.")
    return found


@failures.register
def _outdoes(test: tree.Outdoes, play: Play) -> list[str]:
    def total(holding: tree.Holding) -> Value:
        return sum(count for _, count, _ in _tally(holding, play))

    had = total(test.own)
    rivals = {row: total(test.theirs) for row in each_as(play, test.key, each_of(test.rivals, play))}
    best = (max if ">" in test.sign else min)(rivals, key=rivals.__getitem__, default=None)
    if (best is None or _ORDER[test.sign](had, rivals[best])) == test.wanted:
        return []
    assert test.own.holder
    needed = f"{in_words(test.sign if test.wanted else OPPOSITE[test.sign])} {shown(rivals.get(best, 0))}"
    whose = f" ({best}'s)" if best else ""
    return [
        f"{shown(value_of(test.own.holder, play))} has {shown(had)} {test.own.label}, and must have {needed}{whose}."
    ]
