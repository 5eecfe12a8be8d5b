"""Effects that change no cell of the tracker: Events, victories, and a term's effects by name."""

from bot.house import tree
from bot.house.resolve.scope import EFFECTS, Scope, reads
from bot.house.resolve.subjects import with_subject
from bot.house.resolve.tables import filled_cells
from bot.house.resolve.terms import term_effect
from bot.house.tree import Effect, Expr
from parsers.house.nodes import NOTHING, Mistake, Node, made
from parsers.names import excerpt, fold


@reads(EFFECTS, "open_event")
def _open(scope: Scope, noun: Node, duration: Node, cells: Node) -> Effect:
    table = scope.world.noun(noun.value)
    if not table or table.kept != "event":
        cause = "that is the name of a table" if table else 'write "open a", its name, and "for 24 hours"'
        raise Mistake(f"{excerpt(noun.value)} cannot be opened as an Event: {cause}.")
    if not scope.context.is_move:
        raise Mistake("Only a move can open an Event, since an Event is the move's own post.")
    span = scope.value(duration)
    if span.kind != "span":
        raise Mistake(f'{excerpt(duration.text)} is not a length of time, such as "24 hours" or "2 days".')
    filled = filled_cells(scope, table, cells)
    return tree.OpenEvent(table, span, scope.variable(Expr(kind="row", table=table), table.name).key, filled)


@reads(EFFECTS, "end_event")
def _end(scope: Scope, node: Node) -> Effect:
    events = scope.value(node)
    if not events.table or events.table.kept != "event":
        raise Mistake(f"{excerpt(node.text)} is not an Event that any row opens, so it cannot be ended.")
    return tree.EndEvent(events)


@reads(EFFECTS, "win")
def _win(scope: Scope, verb: Node) -> Effect:
    winner = scope.doer or scope.me
    if winner.kind not in ("row", "text", "any") or winner.table not in (None, scope.world.players):
        raise Mistake(f'Only a player {verb.text}. Name one, as in "the Ship\'s Owner wins".')
    return tree.Win(winner)


@reads(EFFECTS, "term_deed")
def _term_deed(scope: Scope, name: Node, whom: Node) -> Effect:
    if whom and fold(name.text).startswith("appl"):  # "apply Blow Up to target"
        with scope.having(doer=None):
            return with_subject(scope, whom, made("term_deed", name, NOTHING))
    if whom:
        raise Mistake(f'A term takes no "to". To have someone else do it, write "{whom.text} {name.text}".')
    return term_effect(scope, scope.world.deeds[name.value], scope.doer or scope.me)
