"""Who an effect is done by, and so whom "they" and a second verb refer to."""

from bot.house import tree
from bot.house.resolve.names import check_is_row, place
from bot.house.resolve.scope import EFFECTS, Clause, Scope, reads
from bot.house.tree import Effect, Expr
from parsers.house.syntax import Mistake, Node
from parsers.names import fold


def party(scope: Scope, node: Node) -> Expr:
    """Who or what gives, takes or does something."""
    found = scope.slot(node) or place(scope, node)
    if found.table is scope.world.players and scope.slot(node):
        scope.antecedent = found
    check_is_row(scope, found)
    return found


def _is_singular(deed: Node) -> bool:
    return fold(deed.text).partition(" ")[0].endswith("s")


@reads(EFFECTS, "implied")
def _after_a_subject(scope: Scope, node: Node, deed: Node) -> Effect:
    """The target does "gains" in "target loses 1 HP and gains 1 XP". A plain "gain" there would be the author's."""
    clause = scope.clause
    assert clause
    if _is_singular(deed) and not clause.is_open:
        raise Mistake(f'Who {deed.text}? Begin it with "I", or with a subject such as "{clause.subject.text}".')
    agrees = clause.is_open and not clause.is_singular and deed.kind in ("transfer", "move")
    if _is_singular(deed) or agrees:
        return done_by(scope, clause.subject, node)
    return EFFECTS[node.kind](scope, *node.parts)


@reads(EFFECTS, "done_by")
def with_subject(scope: Scope, subject: Node, deed: Node) -> Effect:
    found = party(scope, subject)
    who = scope.once(found)
    effect = done_by(scope, who, deed)
    names = frozenset(fold(each.value) for each in deed.walk() if each.kind == "NAME" and found.table)
    scope.clause = None if found is scope.me else Clause(who, _is_singular(deed), names)
    if found is not scope.me and found.kind in ("row", "text", "any"):
        scope.antecedent = who
    return tree.InTurn((tree.Forget(who.key), effect))


def done_by(scope: Scope, who: Expr, deed: Node, *, is_doubtful: bool = False) -> Effect:
    if who.is_place and who.kind != "text":  # "the Pot gains 3"
        with scope.having(doer=who):
            return scope.effect(deed)
    are_players = who.table is scope.world.players
    with (
        scope.focused(who, is_doubtful=is_doubtful or who.many, is_person=are_players and not who.many) as each,
        scope.having(doer=each, viewpoint=each if are_players and who.many else scope.viewpoint),
    ):
        return tree.ForAll(who, each.key, scope.effect(deed))
