"""A whole rule, as the bot has understood it."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from itertools import takewhile

from bot.house import tree
from bot.house.access import Access, cells_read, cells_written
from bot.house.readback.effects import Line, steps
from bot.house.readback.phrasing import YOU, Phrasing, is_idle
from bot.house.resolve import Body
from bot.house.world import World


@dataclass(frozen=True)
class ReadBack:
    title: str
    facts: Mapping[str, str]  # such as its Limit, by label
    requires: Sequence[str] = ()  # all must hold
    effects: Sequence[Line] = ()
    cells: Mapping[str, str] = field(default_factory=dict)  # what it reads and changes, by label


def describe(
    title: str, facts: Mapping[str, str], body: Body, world: World, who: str = YOU, also_read: Sequence[tree.Part] = ()
) -> ReadBack:
    """`who` is what to call the author, or the row that set the rule off."""
    words = Phrasing(world, who)
    in_turn = list(_in_turn(body.effects))
    first = list(takewhile(lambda step: isinstance(step, tree.Require), in_turn))  # as good as in Requires
    conditions = (body.condition, *(step.condition for step in first if isinstance(step, tree.Require)))
    requires = [words.say(part) for part in _clauses(tree.AllOf(conditions))]
    effects = list(steps(tree.InTurn(tuple(in_turn[len(first) :])), words))
    cells = _cells(world, *also_read, body.requires, body.effects)
    return ReadBack(title, facts, requires, effects, cells)


def describe_term(meaning: tree.Part, world: World) -> ReadBack:
    """`meaning` is what `resolve_term` gives."""
    assert isinstance(meaning, tree.TermValue | tree.TermEffect)
    words, facts = Phrasing(world, "the author of the move"), {}
    if meaning.owner:
        words.names[meaning.key] = f"the {words.noun(meaning.owner)}"
    if isinstance(meaning, tree.TermEffect):
        return ReadBack(meaning.name, {"Is": "an effect"}, (), list(steps(meaning.body, words)), _cells(world, meaning))
    inner, of = meaning.inner, f" of {words.names[meaning.key]}" if meaning.owner else ""
    if isinstance(inner, tree.Truth):
        facts[f"True{of} when"] = words.say(inner.condition)
    else:
        facts["Takes in" if inner.many else f"Value{of}"] = words.say(inner)
    if world.is_header(meaning.name):
        facts["Column"] = "the bot keeps it up after every change"
    return ReadBack(meaning.name, facts, cells=_cells(world, meaning))


def _in_turn(effect: tree.Effect) -> Iterator[tree.Effect]:
    if isinstance(effect, tree.InTurn):
        yield from (step for part in effect.steps for step in _in_turn(part))
    else:
        yield effect


def _clauses(condition: tree.Condition) -> Iterator[tree.Condition]:
    if isinstance(condition, tree.AllOf):
        yield from (clause for part in condition.parts for clause in _clauses(part))
    elif not is_idle(condition):
        yield condition


def _cells(world: World, *parts: tree.Part) -> dict[str, str]:
    return {"Reads": _by_table(cells_read(world, *parts)), "Changes": _by_table(cells_written(world, *parts))}


def _by_table(accesses: list[Access]) -> str:
    tables: dict[str, list[str]] = {}
    for table, column in accesses:
        tables.setdefault(table, []).append(column)
    return "; ".join(
        f"{', '.join(columns)} ({f'{name} table' if name else 'single'})" for name, columns in tables.items()
    )
