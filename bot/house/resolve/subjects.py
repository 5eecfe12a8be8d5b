"""Who an effect is done by, and so whom "they" and a second verb refer to."""

from bot.house import tree
from bot.house.resolve.names import check_is_row, group_named, place
from bot.house.resolve.persons import (
    as_protagonist,
    check_says_which,
    chosen,
    is_a_choice,
    is_indefinite,
    slots_for,
    table_of,
    warn_of_first,
)
from bot.house.resolve.scope import EFFECTS, VALUES, Clause, Scope, reads
from bot.house.resolve.typechecks import names_players
from bot.house.tree import Effect, Expr
from bot.house.values import is_plural
from parsers.house.syntax import Mistake, Node
from parsers.names import excerpt, fold


def party(scope: Scope, node: Node, *, is_subject: bool = False) -> Expr:
    """Who or what gives, takes or does something."""
    check_says_which(scope, node)
    found = _unspecified(scope, node, is_subject) or scope.slot(node)
    if found and found.table is scope.world.players and found is not scope.protagonist:
        scope.antecedent = found
    is_group = scope.world.term(node.value) or (is_plural(node.value) and not scope.world.is_header(node.value))
    found = found or (group_named(scope, node) if is_group else None)
    found = found or (scope.value(node) if node.kind == "NAME" and scope.world.term(node.value) else place(scope, node))
    check_is_row(scope, found)
    if isinstance(found, tree.Constant) and found.kind in ("number", "flag", "time", "any"):
        raise Mistake(f"{excerpt(node.text)} is not a player, a row or a cell.")
    return found


def _unspecified(scope: Scope, node: Node, is_subject: bool) -> Expr | None:
    """The one row that "another player" or "a player" stands for. None for any other words."""
    rows = node.parts[1] if node.kind == "quantified" else node
    filters = [part.kind for part in rows.parts[2:]] if rows.kind == "rows" else []
    if node.kind == "quantified":
        means_all = is_subject and filters and fold(node.parts[0].text) != "another"  # "anyone in Forest loses"
        return chosen(scope, node) if node.parts[0].value == "any" and table_of(scope, node) and not means_all else None
    if is_subject and filters and node.article == "a" and not scope.context.subject and "ranked" not in filters:
        return scope.value(node, every=True)  # with nobody else for it to be about, it is said of each
    if not is_indefinite(scope, node) or "ranked" in filters:
        return chosen(scope, node) if is_a_choice(scope, node) else None
    if is_subject and filters and scope.is_third_person and is_a_choice(scope, node):
        return chosen(scope, node)
    if is_subject and filters:
        raise Mistake(
            f'"a {node.text}": which one? Write "every {node.text}"; or, for the author, "a {node.text} may".'
        )
    if is_subject and not scope.is_third_person and not scope.focus:
        scope.is_third_person = True
        return scope.protagonist
    if filters and not slots_for(scope, table_of(scope, node)):
        warn_of_first(scope, node)
        return None
    return None if scope.focus and is_subject else chosen(scope, node)


@reads(VALUES, "together")
def _together(scope: Scope, *nodes: Node) -> Expr:
    """The subject of "I and target each lose 1 HP"."""
    one, other = (party(scope, node, is_subject=True) for node in nodes)
    is_one_slot = isinstance(one, tree.Variable) and isinstance(other, tree.Variable) and one.key == other.key
    if not one.table or one.table is not other.table or is_one_slot:
        raise Mistake(f"Write one effect for {excerpt(nodes[0].text)}, and another for {excerpt(nodes[1].text)}.")
    return tree.Together((one, other), kind="row", many=True, table=one.table)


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
    is_participle = fold(deed.text).partition(" ")[0].endswith("ing")
    if _is_singular(deed) or agrees or (is_participle and clause.is_open):
        return done_by(scope, clause.subject, node)
    return EFFECTS[node.kind](scope, *node.parts)


def _says_other(rows: Expr) -> bool:
    """Whether they are the players other than the author, with nobody else left out."""
    left_out = [part.than for part in rows.walk() if isinstance(part, tree.Others)]
    return bool(left_out) and all(isinstance(each, tree.Me) for each in left_out)


@reads(EFFECTS, "done_by")
def with_subject(scope: Scope, subject: Node, deed: Node) -> Effect:
    if deed.kind == "win" and is_indefinite(scope, subject):  # "a player with 100 Gold has achieved victory"
        return tree.Branch(as_protagonist(scope, subject), tree.Win(scope.protagonist), tree.InTurn())
    found = party(scope, subject, is_subject=True)
    earlier = scope.clause.subject if scope.clause else None
    if earlier and earlier.table is found.table and _says_other(found) and not _says_other(earlier):
        advice = f'To leave out {earlier.text}, use "except", or "if ... otherwise".'
        scope.warn(f"{excerpt(subject.text)} leaves out only the author. {advice}")
    who = scope.once(found)
    scope.topic = who if found.table is scope.world.players and not found.many else scope.topic
    # The author's effects need no subject. With none, "their" in "I take their Gold" is not the author's.
    if isinstance(found, tree.Me) and (scope.is_third_person or fold(subject.text) in ("i", "you")):
        scope.clause = None
        with scope.having(doer=found):
            return scope.effect(deed)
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
    is_person = not who.many and (are_players or (who.kind == "text" and who.is_place and names_players(scope, who)))
    with (
        scope.focused(who, is_doubtful=is_doubtful or who.many, is_person=is_person) as each,
        scope.having(doer=each, viewpoint=each if are_players and who.many else scope.viewpoint),
    ):
        return tree.ForAll(who, each.key, scope.effect(deed))
