"""Whom a Ruleset means by "a player" and "another player"."""

import re

from bot.house import tree
from bot.house.layout import Table
from bot.house.resolve.scope import Scope
from bot.house.tree import Condition, Expr
from bot.house.values import is_plural
from parsers.house.nodes import NOTHING, Mistake, Node, made, word
from parsers.names import excerpt, fold


def is_among(one: Expr, rows: Expr, wanted: bool = True) -> Condition:
    """Filter by filter where it can be, so that a refusal says which one failed."""
    tests: list[Condition] = []
    whom = rows.text
    while isinstance(rows, tree.Where | tree.Others):
        if isinstance(rows, tree.Where):
            tests.insert(0, tree.About(one, rows.key, rows.condition))
        else:
            tests.insert(0, tree.Equals(one, (rows.than,), False))
        rows = rows.rows
    if not (isinstance(rows, tree.Rows) and not rows.naming and rows.table is one.table):
        tests.insert(0, tree.Equals(one, (rows,), True))
    whole = tree.AllOf(tuple(tests))
    return whole if wanted else tree.Unless(whole, whom if is_plural(whom.partition(" ")[0]) else f"a {whom}")


def table_of(scope: Scope, node: Node) -> Table | None:
    """Of "a Ship", "any Ship" or "a Ship whose ...", if the word is no slot and no column."""
    if scope.slot(node) and node.article != "a":
        return None
    node = node.parts[1] if node.kind == "quantified" else node
    noun = node.parts[1] if node.kind == "rows" else node.parts[0] if node.kind == "within" else node
    return scope.world.noun(noun.value) if noun.kind in ("NAME", "NOUN") else None


def is_a_choice(scope: Scope, node: Node) -> bool:
    """As "a Ship in Port" is, where the phrase has one slot for a Ship."""
    is_ranked = any(part.kind == "ranked" for part in node.parts)
    is_described = node.article == "a" and node.kind in ("rows", "within") and not is_ranked
    return is_described and len(slots_for(scope, table_of(scope, node))) == 1


def says_one_of(node: Node) -> bool:
    """As "one of the Ships" does, which names a group and means a single member."""
    return node.kind == "options" and len(node.parts) == 1 and bool(re.match(r"(?i)(?:one|any|either) of ", node.text))


def check_says_which(scope: Scope, node: Node) -> None:
    if says_one_of(node) and ((among := scope.value(node)).many or among.kind in ("list", "counts")):
        raise Mistake(f'{excerpt(node.text)}: which? Write "a random one of", or let a slot of the phrase choose.')


def warn_of_first(scope: Scope, node: Node) -> None:
    scope.warn(f'"a {node.text}" is the first in the table that fits. To choose, put a slot in the phrase.')


def is_indefinite(scope: Scope, node: Node) -> bool:
    """As "a player with a Rope" is, where the rule is about a player."""
    return node.article == "a" and bool(scope.context.subject) and table_of(scope, node) is scope.protagonist.table


def as_protagonist(scope: Scope, node: Node, wanted: bool = True) -> Condition:
    """Take "a player with a Rope" for the one whom the rule is about, and ask that of them."""
    scope.topic = scope.protagonist
    scope.is_third_person = True
    rows = scope.value(node if node.kind == "quantified" else made("quantified", word("QUANTIFIER", "every"), node))
    return is_among(scope.protagonist, rows, wanted)


def slots_for(scope: Scope, table: Table | None) -> list[Expr]:
    """Those of a move's phrase that name one row of the table."""
    if not table or table.kept == "event" or not scope.context.is_move:
        return []
    names = (fold(each.name) for each in scope.context.given if each.table is table and not each.many)
    return [scope.bound[name] for name in names if name in scope.bound]


def _as_rows(node: Node) -> Node:
    if node.kind != "within":
        return node
    noun, place = node.parts
    return made("rows", NOTHING, noun, made("located", place), text=node.text)


def chosen(scope: Scope, node: Node) -> Expr:
    """The slot that "another player" or "a Ship in Port" stands for, which must then fit those words."""
    table, words = table_of(scope, node), f"a {node.text}" if node.kind != "quantified" else node.text
    slots = slots_for(scope, table)
    if len(slots) != 1:
        slot = "target" if table is scope.world.players or not table else fold(table.name)
        advice = f'Put {{{slot}}} in the phrase and use that; or write "every" or "a random".'
        raise Mistake(f"{excerpt(words)}: which one? {advice}")
    # Without the slot in hand, or "another Ship" would be other than itself.
    others = {name: value for name, value in scope.bound.items() if value is not slots[0]}
    with scope.having(focus=[], doer=None, me=scope.author, viewpoint=scope.author, bound=others):
        rows = scope.value(_as_rows(node.parts[1] if node.kind == "quantified" else node), every=True)
    scope.presumed.append(tree.Require(is_among(slots[0], rows), f"{slots[0].text} is {words}"))
    return slots[0]
