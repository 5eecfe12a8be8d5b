"""What a list leaves unsaid: whether its commas mean "and", and which words of its first item cover the rest."""

import re
from collections.abc import Iterator
from dataclasses import replace

from parsers.house.nodes import NOTHING, Mistake, Node, made
from parsers.names import excerpt


def is_all_needed(has: Node) -> bool:
    """Commas alone, as in "has 3 Wood, 2 Stone", mean "and". After "no" or "not" each thing is forbidden anyway."""

    def ors(node: Node) -> int:
        return len(re.findall(r"(?i)\bn?or\b", node.text))

    _, verb, first, *_ = has.parts
    is_denied = verb.value == "not" or any((each.kind, each.value) == ("QUANTIFIER", "no") for each in first.walk())
    return not is_denied and ors(has) == sum(map(ors, has.parts))


def _in_place_of_last(before: Node, name: Node) -> Node:
    """From "every player's Gold" and "Gems", "every player's Gems"."""
    if before.kind not in ("quantified", "owned", "others_column"):
        return name
    last = before.parts[-1]
    new = _in_place_of_last(last, name)
    return replace(before, text=before.text.removesuffix(last.text) + new.text, parts=(*before.parts[:-1], new))


def _continues(before: Node, node: Node) -> bool:
    """Whether it is a bare name like the one before. A slot, which has no capital, is not like a column."""
    last = [*before.walk()][-1]
    return node.kind == "NAME" and not node.article and node.text[0].isupper() == last.text[:1].isupper()


def with_all_repeated(before: Node, amount: Node) -> Node:
    """In "all their Wood and Stone", it is all the Stone too."""
    first, name = before.parts[0], amount.parts[0]
    if first.kind == "quantified" and len(before.parts) == len(amount.parts) == 1 and _continues(first, name):
        return made("amount", _in_place_of_last(first, name))
    return amount


def _with_owner_repeated(cells: tuple[Node, ...]) -> list[Node]:
    """In "target's HP and Energy", the Energy is the target's too."""
    whole = [cells[0]]
    for cell in cells[1:]:
        before = whole[-1]
        if _continues(before, cell) and is_left_to_chance(before):
            raise Mistake(f'Whose {cell.text}? Name whoever is chosen first, as in "let X be ...".')
        whole.append(_in_place_of_last(before, cell) if _continues(before, cell) else cell)
    return whole


def is_left_to_chance(node: Node) -> bool:
    return any(each.kind in ("dice", "random", "random_number") for each in node.walk())


def _cells_changed_alike(cells: tuple[Node, ...], value: Node) -> list[Node]:
    """The value is worked out again for each cell, so it must come to the same."""
    names = {[*cell.walk()][-1].value for cell in cells[:-1]}
    if is_left_to_chance(value) or any(each.value in names for each in value.walk() if each.kind == "NAME"):
        raise Mistake(f'Is {excerpt(value.text)} worked out once, or for each? Name it first, with "let".')
    return _with_owner_repeated(cells)


def set_several(*parts: Node) -> Node:
    value, bound = parts[-2:]
    cells = _cells_changed_alike(parts[:-2], value)
    return made("settings", *(made("assignment", cell, value, bound) for cell in cells))


def adjust_several(verb: Node, *parts: Node) -> Node:
    by, bound = parts[-2:]
    return made("settings", *(made("adjust", verb, cell, by, bound) for cell in _cells_changed_alike(parts[:-2], by)))


def _clauses(condition: Node) -> Iterator[Node]:
    if condition.kind in ("both", "either"):
        yield from (clause for part in condition.parts for clause in _clauses(part))
    else:
        yield condition


def counted(condition: Node) -> Node:
    """All that follows "2 players are" picks those who are counted, so none of it may be about anything else."""
    for clause in _clauses(condition):
        subject = next((each for each in clause.walk() if not each.parts), NOTHING)
        if subject.kind != "PRONOUN" or subject.value == "me":
            raise Mistake(f'Is {excerpt(clause.text)} said of those who are counted? If not, put ";" before it.')
    return made("whose", condition)
