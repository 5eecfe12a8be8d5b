"""Dividing an amount equally among some rows. What does not divide stays where it was."""

from bot.house.resolve.scope import EFFECTS, Scope, reads
from bot.house.resolve.transfers import transfer
from bot.house.tree import Effect
from parsers.house.nodes import NOTHING, Mistake, Node, made, word
from parsers.names import excerpt


@reads(EFFECTS, "share_out")
def _share_out(scope: Scope, amount: Node, rows: Node, rounding: Node) -> Effect:
    count, what = (amount.parts[0], amount.parts[1]) if len(amount.parts) > 1 else (NOTHING, amount.parts[0])
    if count and what.kind == "NAME" and scope.context.is_move:
        ways = f'"{count.text} of my {what.text}"; or, if it comes from nowhere, "{amount.text} is divided"'
        raise Mistake(f"Whose {what.text} is divided? Write {ways}.")
    return _shared_out(scope, count, what, rows, rounding)


@reads(EFFECTS, "shared_out")
def _shared_out(scope: Scope, count: Node, what: Node, rows: Node, rounding: Node) -> Effect:
    if rounding and rounding.value != "down":
        raise Mistake(f"Shares are rounded down: {excerpt(rounding.text)} would give out more than there is.")
    thing, source = _thing_and_source(what, count)
    is_in_a_pot = what.kind == "within" and scope.value(source).kind == "number"
    total = count or (source if is_in_a_pot else what)
    sharers = made("function", word("FUNCTION", "count"), rows)
    at_least_one = made("pair", word("PAIR", "higher"), sharers, word("NUMBER", "1", "1"))  # there may be nobody
    share = made("arithmetic", total, word("TIMES", "/"), at_least_one)
    amounts = made("amounts", made("amount", share, thing, NOTHING))
    return transfer(scope, word("VERB", "give" if source else "add"), amounts, source, rows, NOTHING)


def _thing_and_source(what: Node, count: Node) -> tuple[Node, Node]:
    if what.kind == "within":
        return what.parts[0], what.parts[1]
    if what.kind == "owned":
        return what.parts[1], what.parts[0]
    if not count:
        raise Mistake('Say what is divided and where it is, as in "the Gold in the Pot", "my Gold" or "10 Gold".')
    return what, NOTHING
