"""How conditions are joined, and whom each is about."""

import re
from dataclasses import replace

from bot.house import tree
from bot.house.resolve.comparisons import PREDICATES
from bot.house.resolve.holdings import has, holding_of
from bot.house.resolve.names import as_amount, group_named, named
from bot.house.resolve.persons import as_protagonist, is_indefinite, says_one_of, table_of
from bot.house.resolve.scope import CONDITIONS, Scope, reads
from bot.house.resolve.spelling import unknown
from bot.house.resolve.terms import term_condition
from bot.house.tree import Condition, Expr
from parsers.house.nodes import Mistake, Node, made, word
from parsers.names import excerpt, fold


@reads(CONDITIONS, "both", "either")
def _joined(scope: Scope, node: Node, wanted: bool) -> Condition:
    for part in node.parts:
        _check_is_whole(scope, part)
    if node.kind == "either" and _may_deny_both(*node.parts):
        advice = 'To deny both, repeat "not" after "and".'
        scope.warn(f'In {excerpt(node.text)}, "not" covers only what comes before "or". {advice}')
    parts = tuple(scope.condition(part, wanted=wanted) for part in node.parts)
    return tree.AllOf(parts) if (node.kind == "both") == wanted else tree.AnyOf(parts)


def _check_is_whole(scope: Scope, part: Node) -> None:
    """In "Gold and Wood are at least 5", Gold alone would pass for "Gold is not 0"."""
    is_bare = part.kind in ("NAME", "NUMBER", "owned") and not scope.slot(part)
    if is_bare and part.article != "a" and scope.value(part).kind in ("number", "text"):
        raise Mistake(f'{excerpt(part.text)} is not a whole condition. Write each side of "and" or "or" in full.')


def _may_deny_both(first: Node, second: Node) -> bool:
    """As in "I am not Cursed or in the Cave", where the second half has no verb of its own."""
    is_denial = first.kind in PREDICATES and first.parts[1].value == "not"
    has_no_subject = second.kind in PREDICATES and second.parts[0].value in ("again", "holder")
    return is_denial and has_no_subject and not re.match(r"(?i)(?:is|am|are|has|have|does|do|not)\b", second.text)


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
    if is_indefinite(scope, node) and _is_at_the_top(scope):
        _say_it_is_the_author(scope, node)
        return as_protagonist(scope, node, wanted)
    if node.article == "a" and (group := group_named(scope, node)) and group.table is scope.protagonist.table:
        return as_protagonist(scope, node, wanted)  # "a Wizard"
    value = scope.value(node)
    if isinstance(value, tree.TermValue) and value.kind == "flag" and (term := scope.world.term(value.name)):
        return term_condition(scope, term, value.owner or scope.me, wanted)
    if value.kind == "number" and not value.is_plain and re.fullmatch(r"[\d\W]+", node.text):
        raise Mistake(f"{excerpt(node.text)} is a sum, not a condition.")
    return tree.Test(tree.IsTrue(as_amount(scope, value) if value.literal is not None else value, wanted), wanted)


@reads(CONDITIONS, "requirement")
def _requirement(scope: Scope, node: Node, wanted: bool) -> Condition:
    condition, excuse = node.parts
    inner = scope.whole_condition(condition, wanted=wanted)
    return tree.Excused(inner, scope.value(excuse)) if excuse and wanted else inner


@reads(CONDITIONS, "author_is")
def _author_is(scope: Scope, node: Node, wanted: bool) -> Condition:
    """The subject of "may", who can only be the one who makes the move."""
    subject = node.parts[0]
    scope.is_third_person |= subject.value != "me"
    if subject.kind == "PRONOUN" or (subject.kind == "NAME" and table_of(scope, subject) is scope.world.players):
        scope.topic = scope.protagonist
        return tree.AllOf(()) if wanted else tree.AnyOf(())
    if subject.kind == "quantified" and subject.parts[0].value == "no":
        raise Mistake(f"To forbid something, write what is needed in Requires, and not {excerpt(subject.text)}.")
    words = subject.parts[1] if subject.kind == "quantified" else subject
    rows = group_named(scope, words) or scope.value(words, every=True)
    if not rows.many or rows.table is not scope.protagonist.table:
        advice = f'Give {subject.text} a move of their own, or leave out "may".'
        raise Mistake(f"The bot cannot ask {excerpt(subject.text)}: only a move's author has a choice. {advice}")
    return as_protagonist(scope, subject, wanted)


def _is_at_the_top(scope: Scope) -> bool:
    """Not within a filter or a loop, where "a player" is anybody."""
    return all(focus.row is scope.protagonist for focus in scope.focus)


def _say_it_is_the_author(scope: Scope, subject: Node) -> None:
    if not scope.context.is_move or scope.terms:
        return
    words = re.sub(r"(?i)^an? ", "", subject.text)
    if scope.has_acted:
        scope.warn(f'"a {words}" is taken to be the author alone. For them all, write "every {words} who ...".')
    elif any(part.kind == "located" for part in subject.parts):
        scope.warn(f'"a {words}" is taken to be the author. For anybody, write "there is a {words}".')


@reads(CONDITIONS, *PREDICATES)
def _clause(scope: Scope, node: Node, wanted: bool) -> Condition:
    first = node.parts[0]
    if says_one_of(first):
        first = made("quantified", word("QUANTIFIER", "any"), *first.parts)
        node = replace(node, parts=(first, *node.parts[1:]))
    if first.kind == "quantified":
        return tree.Test(_quantified(scope, node, wanted), wanted)
    head = first.parts[0] if first.kind == "owned" else first
    is_new_person = is_indefinite(scope, head) and _is_at_the_top(scope) and not scope.is_third_person
    if is_new_person and first.kind != "owned":  # "a player in Forest has a Rope"
        _say_it_is_the_author(scope, first)
        parts = as_protagonist(scope, first, wanted), tree.Test(_about(scope, scope.protagonist, node, wanted), wanted)
        scope.last_subject = scope.protagonist
        return tree.AllOf(parts) if wanted else tree.AnyOf(parts)
    found = _subject_of(scope, node)
    if is_new_person:
        _say_it_is_the_author(scope, head)
        scope.is_third_person, scope.topic = True, scope.protagonist
    elif scope.slot(head) and _is_at_the_top(scope) and scope.antecedent is scope.slot(head):
        scope.topic = scope.antecedent
    is_the_authors = isinstance(found, tree.Cell) and isinstance(found.owner, tree.Me)
    scope.last_cell = found if is_the_authors or isinstance(found, tree.Single) else None
    subject = scope.last_subject = scope.once(found)
    if isinstance(found, tree.Cell) and re.search(r"\b(?:has|have|and) ", first.text):  # "target has a Level of 2"
        scope.last_subject = found.owner
    return tree.Test(_about(scope, subject, node, wanted), wanted, subject)


def _subject_of(scope: Scope, clause: Node) -> Expr:
    subject, value = clause.parts[0], clause.parts[-1]
    found = scope.value(subject)
    if clause.kind != "equals" or fold(subject.text) != "it" or scope.focus:
        return found
    for field in (field for field in scope.world.singles.fields if fold(value.value) in field.known):  # "it is Spring"
        return named(scope, word("NAME", field.name, field.name))
    if found is scope.me and found.table is scope.world.players and value.kind == "NAME" and _is_new_name(scope, value):
        if isinstance(scope.last_cell, tree.Single):
            return scope.last_cell
        raise Mistake(f'What is {value.text}? Name it in place of "it", as in "Season is {value.text}".')
    return found


def _is_new_name(scope: Scope, name: Node) -> bool:
    world, typed = scope.world, name.value
    is_known = world.term(typed) or world.noun(typed) or world.field_anywhere(typed) or fold(typed) in world.things
    return not is_known and not scope.slot(name) and fold(typed) not in ("odd", "even")


def _about(scope: Scope, subject: Expr, clause: Node, wanted: bool) -> Condition:
    _, verb, *rest = clause.parts
    rest = rest or [verb]
    return PREDICATES[clause.kind](scope, subject, wanted != (verb.value == "not"), *rest)


def _quantified(scope: Scope, clause: Node, wanted: bool) -> Condition:
    quantifier, rows = clause.parts[0].parts
    group = group_named(scope, rows) or scope.value(rows, every=True)
    if group.literal is not None:
        unknown(scope, group.literal, "a table or a list")
    with scope.focused(group) as each:
        check = _about(scope, replace(each, text="one", is_plain=False), clause, quantifier.value != "no")
    return tree.Quantified(quantifier.value, group, each.key, check, wanted, clause.text)
