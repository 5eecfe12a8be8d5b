"""Terms, each of which is resolved afresh where it is used, about the row that it is used of."""

from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from dataclasses import replace
from typing import TypeVar

from bot.house import tree
from bot.house.resolve.scope import Focus, Scope
from bot.house.terms import Term, reach
from bot.house.tree import Expr
from parsers.house.syntax import Mistake, Node

MAX_DEPTH = 10  # of terms within terms
MAX_USES = 300  # in one rule, counting those within others
R = TypeVar("R")
T = TypeVar("T")
P = TypeVar("P", bound=tree.Part)


class TermMistake(Mistake):
    """It lies in the Means of the `term`, or in how that was used."""

    def __init__(self, term: Term, cause: str) -> None:
        super().__init__(f'In the term "{term.name}": {cause}')
        self.term, self.cause = term, cause


class _Endless(TermMistake):
    """No other row could fare better, so none is tried."""


def first_that_fits(rows: Iterable[R], read: Callable[[R], T]) -> T:
    """What is read of the first row that a term can be about. Raises the first mistake, if there is none."""
    mistakes = []
    for row in rows:
        try:
            return read(row)
        except _Endless:
            raise
        except Mistake as mistake:
            mistakes.append(mistake)
    raise mistakes[0]


def term_value(scope: Scope, term: Term, owner: Expr) -> tree.TermValue:
    def read() -> Expr:
        node = _means(scope, term)
        return _group(scope, node) or (
            tree.Truth(_condition(scope, node, True), kind="flag") if node.kind == "requires" else scope.value(node)
        )

    about, key, inner = _about(scope, term, owner, read)
    if inner.literal is not None and inner.text[:1] not in "\"'" and inner.literal not in scope.world.things.values():
        raise TermMistake(term, f'"{inner.literal}" is not a column, a term or a name on the tracker.')
    many = inner.many or bool(about and about.many)
    return tree.TermValue(term.name, about, key, inner, kind=inner.kind, text=term.name, many=many, table=inner.table)


def term_condition(scope: Scope, term: Term, owner: Expr, wanted: bool) -> tree.Condition:
    about, key, inner = _about(scope, term, owner, lambda: _condition(scope, _means(scope, term), wanted))
    return tree.About(about, key, inner, term.name, wanted)


def term_effect(scope: Scope, term: Term, owner: Expr) -> tree.Effect:
    return tree.TermEffect(
        term.name, *_about(scope, term, owner, lambda: scope.effect(scope.parse(term.means, "effects")))
    )


def _means(scope: Scope, term: Term) -> Node:
    words = scope.world.vocabulary
    is_value = reach(term.means, "value", words) >= reach(term.means, "requires", words)
    return scope.parse(term.means, "value" if is_value else "requires")


def _condition(scope: Scope, node: Node, wanted: bool) -> tree.Condition:
    if node.kind != "requires":
        return scope.condition(node, wanted=wanted)
    parts = tuple(scope.whole_condition(part, wanted=wanted) for part in node.parts)
    return tree.AllOf(parts) if wanted else tree.AnyOf(parts)


def _members(node: Node) -> Iterator[Node]:
    if node.kind in ("requires", "both", "either", "options"):
        yield from (member for part in node.parts for member in _members(part))
    elif node.kind == "requirement":
        yield from _members(node.parts[0])
    else:
        yield node


def _group(scope: Scope, node: Node) -> Expr | None:
    """Rows of one table or several, as in "Ships and Forts"; or some things, as in "Sword, Axe or Bow"."""
    members = list(_members(node))
    is_one_row = len(members) == 1 and node.article == "the"
    if is_one_row or not all(member.kind in ("NAME", "STRING", "rows", "within", "quantified") for member in members):
        return None
    names = _each_if_all_fit(members, scope.value)
    if len(names) > 1 and all(name.literal is not None for name in names):
        return tree.Options(names, kind="text", many=True)
    groups = _each_if_all_fit(members, lambda member: scope.value(member, every=True))
    if not groups or any(group.kind != "row" for group in groups):
        return None
    if len(groups) == 1:
        return groups[0] if groups[0].many else None
    table = groups[0].table if all(group.table is groups[0].table for group in groups) else None
    return tree.Together(groups, kind="row", many=True, table=table)


def _each_if_all_fit(nodes: list[Node], read: Callable[[Node], Expr]) -> tuple[Expr, ...]:
    try:
        return tuple(map(read, nodes))
    except TermMistake:  # it is another term's
        raise
    except Mistake:
        return ()


def _refers_to(whole: tree.Part, row: Expr) -> bool:
    if isinstance(row, tree.Variable):
        return any(isinstance(part, tree.Variable) and part.key == row.key for part in whole.walk())
    return any(isinstance(part, tree.Me) for part in whole.walk())


def _about(scope: Scope, term: Term, owner: Expr, read: Callable[[], P]) -> tuple[Expr | None, str, P]:
    """The owner, if the term is about anybody; the key for it; and what the term means.

    As after "whose", a bare column is the owner's and "my" is the author's. But a group, or a term that says
    only "I" and "my", is about the owner all the same.
    """
    row = replace(scope.variable(owner), many=False, is_plain=True, text=owner.text)
    is_author = isinstance(owner, tree.Me)
    if not is_author:
        viewpoint = row if row.table is scope.world.players else scope.viewpoint
        with _inside(scope, term, focus=[Focus(row, True)], doer=row, protagonist=row, viewpoint=viewpoint):
            meaning = read()
        says_my = _refers_to(meaning, scope.me)
        is_a_group = isinstance(meaning, Expr) and meaning.many
        if _refers_to(meaning, row) and not (says_my and is_a_group):
            return owner, row.key, meaning
        if not says_my:
            return None, "", meaning
    me = owner if is_author else row
    with _inside(scope, term, focus=[], doer=None, protagonist=me, viewpoint=me, me=me):
        meaning = read()
    return owner if _refers_to(meaning, me) else None, row.key, meaning


@contextmanager
def _inside(scope: Scope, term: Term, **state: object) -> Iterator[None]:
    if term in scope.terms:
        others = [each.name for each in scope.terms[scope.terms.index(term) + 1 :]]
        raise _Endless(term, f"It refers to itself{', through ' * bool(others)}{' and '.join(others)}.")
    scope.term_uses += 1
    if len(scope.terms) >= MAX_DEPTH or scope.term_uses > MAX_USES:
        limits = f"Terms may lie {MAX_DEPTH} deep within each other, and a rule may come to {MAX_USES} of them."
        raise _Endless(scope.terms[0] if scope.terms else term, limits)
    afresh = dict.fromkeys(("antecedent", "topic", "clause", "last_subject"))
    try:
        with scope.having(
            terms=(*scope.terms, term), bound=dict(scope.bound), in_doubt=frozenset(), warnings=[], **afresh, **state
        ):
            yield
            if len(scope.terms) == 1:
                scope.term_warnings = scope.warnings
    except TermMistake:
        raise
    except Mistake as mistake:
        raise TermMistake(term, str(mistake)) from None
