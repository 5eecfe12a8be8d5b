"""How conditions are joined, and whom each is about."""

from dataclasses import replace

from bot.house import tree
from bot.house.resolve.comparisons import PREDICATES
from bot.house.resolve.holdings import has, holding_of
from bot.house.resolve.names import as_amount, named
from bot.house.resolve.scope import CONDITIONS, Scope, reads
from bot.house.resolve.spelling import unknown
from bot.house.tree import Condition, Expr
from parsers.house.syntax import Mistake, Node
from parsers.names import fold
from parsers.phrases.slots import excerpt


@reads(CONDITIONS, "both", "either")
def _joined(scope: Scope, node: Node, wanted: bool) -> Condition:
    for part in node.parts:
        _check_is_whole(scope, part)
    parts = tuple(scope.condition(part, wanted=wanted) for part in node.parts)
    return tree.AllOf(parts) if (node.kind == "both") == wanted else tree.AnyOf(parts)


def _check_is_whole(scope: Scope, part: Node) -> None:
    """In "Gold and Wood are at least 5", Gold alone would pass for "Gold is not 0"."""
    is_bare = part.kind in ("NAME", "NUMBER", "owned") and not scope.slot(part)
    if is_bare and scope.value(part).kind in ("number", "text"):
        raise Mistake(f'{excerpt(part.text)} is not a whole condition. Write each side of "and" or "or" in full.')


@reads(CONDITIONS, "negated")
def _negated(scope: Scope, node: Node, wanted: bool) -> Condition:
    return scope.condition(node.parts[0], wanted=not wanted)


@reads(CONDITIONS, "there_is")
def _there_is(scope: Scope, node: Node, wanted: bool) -> Condition:
    return tree.Test(has(scope, None, node.parts[0], wanted), wanted)


@reads(CONDITIONS, "value")
def _truth(scope: Scope, node: Node, wanted: bool) -> Condition:
    """A value that stands alone, such as "Cursed"."""
    if node.kind == "quantified":
        return tree.Test(has(scope, None, holding_of(node), wanted), wanted)
    value = scope.value(node)
    return tree.Test(tree.IsTrue(as_amount(scope, value) if value.literal is not None else value, wanted), wanted)


@reads(CONDITIONS, *PREDICATES)
def _clause(scope: Scope, node: Node, wanted: bool) -> Condition:
    if node.parts[0].kind == "quantified":
        return tree.Test(_quantified(scope, node, wanted), wanted)
    subject = scope.last_subject = scope.once(_subject_of(scope, node))
    return tree.Test(_about(scope, subject, node, wanted), wanted, subject)


def _subject_of(scope: Scope, clause: Node) -> Expr:
    subject, word = clause.parts[0], fold(clause.parts[-1].value)
    if clause.kind == "equals" and fold(subject.text) == "it" and not scope.focus:  # "it is Spring"
        for field in (field for field in scope.world.singles.fields if word in field.known):
            return named(scope, Node("NAME", field.name, field.name))
    return scope.value(subject)


def _about(scope: Scope, subject: Expr, clause: Node, wanted: bool) -> Condition:
    _, verb, *rest = clause.parts
    return PREDICATES[clause.kind](scope, subject, wanted != (verb.value == "not"), *rest)


def _quantified(scope: Scope, clause: Node, wanted: bool) -> Condition:
    quantifier, rows = clause.parts[0].parts
    group, word = scope.value(rows, every=True), quantifier.value
    if group.literal is not None:
        unknown(scope, group.literal, "a table or a list")
    with scope.focused(group) as each:
        check = _about(scope, replace(each, text="one", is_plain=False), clause, word != "no")
    return tree.Quantified(word, group, each.key, check, wanted, clause.text)
