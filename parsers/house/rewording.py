"""A Ruleset's wordings, put as the plainer ones that mean the same."""

import re
from collections.abc import Callable
from dataclasses import replace
from itertools import islice

from parsers.house import lists
from parsers.house.definitions import with_definitions
from parsers.house.nodes import IS, IT, NOTHING, Mistake, Node, made, word
from parsers.names import excerpt, fold

MAX_NODES = 3000  # some wordings say a part twice, which doubles the tree each time that they are nested


def reworded(node: Node) -> Node:
    plain = _reworded(node)
    for each in plain.walk():
        if each.kind == "instead":
            raise Mistake(f'{excerpt(each.text)}: instead of what? Write "if ... then ...; otherwise ...".')
        if each.kind == "VERB" and each.value in ("buy", "trade"):
            raise Mistake(f'{excerpt(each.text)} needs a price, as in "{each.text} 2 Wood for 1 Gold".')
    return plain


def _reworded(node: Node) -> Node:
    node = replace(node, parts=tuple(map(_reworded, node.parts)))
    if node.kind == "has_any" and lists.is_all_needed(node):
        return replace(node, kind="has")
    if node.kind not in _WORDINGS:
        return node
    plain = _WORDINGS[node.kind](*node.parts)
    if any(True for _ in islice(plain.walk(), MAX_NODES, None)):
        raise Mistake('The cell is too involved to read. Name a part of it as a term, or with "let".')
    return replace(plain, text=node.text, article=node.article)


# Passives and prices


def _transfer(verb: Node, amounts: Node, source: Node = NOTHING, target: Node = NOTHING, bound: Node = NOTHING) -> Node:
    return made("transfer", verb, amounts, source, target, bound, NOTHING)


def _passive(what: Node, verb: Node, source: Node, target: Node, bound: Node, count: Node = NOTHING) -> Node:
    if what.kind == "owned" and verb.value not in ("add", "gain") and not source:  # "target's Gold is transferred"
        source = what.parts[0]
    amount = made("amount", count, what, NOTHING) if count else made("amount", what)
    return _transfer(replace(verb, kind="VERB"), made("amounts", amount), source, target, bound)


def _alongside(step: Node, join: Callable[[Node], Node]) -> Node:
    """Add to what the subject of a step does."""
    if step.kind != "done_by":
        return join(step)
    return replace(step, parts=(step.parts[0], replace(join(step.parts[1]), text=step.parts[1].text)))


def _costing(step: Node, price: Node) -> Node:
    def paid_for(deed: Node) -> Node:
        if deed.kind == "transfer" and deed.parts[0].value == "buy":
            deed = replace(deed, parts=(replace(deed.parts[0], value="gain"), *deed.parts[1:]))
        return made("block", _transfer(word("VERB", "spend", "spend"), price), deed)

    return _alongside(step, paid_for)


def _exchange(step: Node, other: Node) -> Node:
    """Either "spend 2 Gold for 1 Gem", or "gain 1 Gem for 2 Gold"."""
    deed = step.parts[1] if step.kind == "done_by" else step
    verb = deed.parts[0].value if deed.kind == "transfer" else ""
    if verb in ("gain", "buy", "add"):
        return _costing(step, other)
    if verb not in ("spend", "trade") or any(deed.parts[2:4]):
        raise Mistake(f'Who gets {excerpt(other.text)}? Write it as an effect of its own, with "gain" or "spend".')
    spending = replace(deed, parts=(replace(deed.parts[0], value="spend"), *deed.parts[1:]))
    return _alongside(step, lambda _: made("block", spending, _transfer(word("VERB", "gain", "gain"), other)))


def _traded(*parts: Node) -> Node:
    """In "turn 2 Wood into a Pick", the Pick is not where the Wood goes."""
    verb, amounts, source, target = parts[:4]
    if verb.value != "trade" or not target or source:
        return made("transfer", *parts)
    return _exchange(_transfer(verb, amounts), made("amounts", made("amount", target)))


def _rounded_from(verb: Node, amounts: Node, source: Node, target: Node, way: Node) -> Node:
    """In "pay 10% of Gold to the Pot, rounded up", the rounding is the amount's."""
    amount = amounts.parts[0]
    if len(amounts.parts) > 1 or amount.kind != "amount" or any(amount.parts[2:]):
        raise Mistake(f"Which amount is {way.text}? Say so just after it.")
    count, *what = amount.parts[:2]
    parts = (count, *what, way) if what else (made("rounded", count, way),)
    return _transfer(verb, made("amounts", replace(amount, parts=parts)), source, target)


def _rounded_to(verb: Node, amounts: Node, target: Node, way: Node) -> Node:
    return _rounded_from(verb, amounts, NOTHING, target, way)


def _sign_of(amount: Node) -> str:
    return {"plus": "+", "minus": "-"}.get(fold(amount.text).partition(" ")[0], "")


def _amounts(*amounts: Node) -> Node:
    """In "3 Gold, plus 1 for each Farm" the later number is of Gold too."""
    joined = [amounts[0]]
    for amount in amounts[1:]:
        last = joined[-1]
        if _sign_of(amount) and len(amount.parts) == 1 and last.kind == "amount" and len(last.parts) > 1:
            total = made("arithmetic", last.parts[0], word("PLUS", "+"), amount.parts[0])
            joined[-1] = replace(last, value="joined", parts=(total, *last.parts[1:]))
        else:
            joined.append(lists.with_all_repeated(last, amount))
    return made("amounts", *joined)


def _for_each(act: Node, amount: Node, bound: Node) -> Node:
    """In "gain 3 Gold, plus 1 Gem for each Farm" only the Gem is repeated."""
    deed = act.parts[1] if act.kind == "done_by" else act
    *fixed, last = deed.parts[1].parts if deed.kind == "transfer" else [NOTHING]
    if not fixed or not _sign_of(last):
        return made("for_each", act, amount, bound)
    if bound:
        raise Mistake(f"What does {excerpt(bound.text)} cover? Write the two amounts as two effects.")
    once, each = (
        replace(deed, parts=(deed.parts[0], made("amounts", *part), *deed.parts[2:])) for part in (fixed, [last])
    )
    return _alongside(act, lambda _: made("block", once, made("for_each", each, amount, bound)))


# Whole sentences


def _steps(sentence: Node) -> list[Node]:
    return [step for part in sentence.parts for step in _steps(part)] if sentence.kind == "block" else [sentence]


def _without_instead(node: Node) -> Node:
    if node.kind == "instead":
        return node.parts[0]
    return replace(node, parts=tuple(map(_without_instead, node.parts)))


def _shape(step: Node) -> tuple[str, str]:
    deed = step.parts[1] if step.kind == "done_by" else step.parts[0] if step.kind == "for_each" else step
    return deed.kind, deed.parts[0].value if deed.kind in ("transfer", "adjust") else ""


def _replacing(before: Node, branch: Node) -> Node | None:
    """A sentence whose last effect gives way to the one that "if ..., instead" has, if they are of one kind."""
    if before.kind in ("block", "may"):
        last = _replacing(before.parts[-1], branch)
        return last and replace(before, parts=(*before.parts[:-1], last))
    word_if, condition, then, _ = branch.parts
    if before.kind == "branch" and _shape(before.parts[2]) == _shape(then) and before.parts[3]:
        return made("branch", word_if, condition, then, before)
    return made("branch", word_if, condition, then, before) if _shape(before) == _shape(then) else None


def _sentences(*nodes: Node) -> Node:
    sentences: list[Node] = []
    for sentence in map(with_definitions, nodes):
        if sentence.kind in ("branch", "proviso") and any(each.kind == "instead" for each in sentence.walk()):
            plain = _without_instead(sentence)
            if plain.kind == "proviso":
                step, word_if, condition, otherwise = plain.parts
                plain = made("branch", word_if, condition, step, otherwise, text=plain.text)
            if plain.parts[3]:  # "otherwise ... instead"
                sentence = _without_instead(sentence)
            elif sentences and (joined := _replacing(sentences[-1], plain)):
                sentence = replace(joined, text=sentences.pop().text)
        sentences.append(sentence)
    return made("sentences", *sentences)


def _with_amounts(step: Node, amounts: Node) -> Node:
    """The same effect, of another size."""
    first = amounts.parts[0]
    is_a_number = len(amounts.parts) == len(first.parts) == 1 and first.parts[0].kind != "NAME"
    if step.kind == "adjust" and is_a_number:
        return replace(step, parts=(*step.parts[:2], first.parts[0], *step.parts[3:]))
    if step.kind != "transfer" or len(step.parts[1].parts) > 1:
        raise Mistake(f'"or {amounts.text}" in place of what? Write "if ... then ...; otherwise ...".')
    old = step.parts[1].parts[0]
    if is_a_number and old.kind == "amount" and len(old.parts) > 1:  # "gain 1 Gold, or 2 if Cursed"
        amounts = made("amounts", replace(old, parts=(first.parts[0], *old.parts[1:])))
    return replace(step, parts=(step.parts[0], amounts, *step.parts[2:]))


def _alternative(step: Node, amounts: Node, word_if: Node, condition: Node) -> Node:
    return _alongside(step, lambda deed: made("branch", word_if, condition, _with_amounts(deed, amounts), deed))


def _may(subject: Node, sentence: Node) -> Node:
    """An "if" that begins or ends the sentence says when the move may be made at all."""
    if sentence.kind == "branch" and not sentence.parts[3] and not lists.is_left_to_chance(sentence.parts[1]):
        word_if, condition, then, _ = sentence.parts
        return made("may", subject, made("block", _demand(word_if, condition), then))
    *steps, last = _steps(sentence)
    if last.kind != "proviso" or last.parts[3]:
        return made("may", subject, sentence)
    step, word_if, condition, _ = last.parts
    stands_apart = bool(steps) and (step.kind == "done_by" or re.search(r", and |after which|then ", sentence.text))
    needs_steps = stands_apart or any(each.kind in ("roll", "let") for before in steps for each in before.walk())
    if needs_steps or lists.is_left_to_chance(condition):
        return made("may", subject, sentence)
    return made("may", subject, made("block", _demand(word_if, condition), *steps, step))


def _demand(word_if: Node, condition: Node) -> Node:
    if word_if.value == "unless":
        condition = made("negated", condition, text=f"not {condition.text}")
    return made("requirement", condition, NOTHING)


def _proviso(step: Node, *rest: Node) -> Node:
    deed = step.parts[1] if step.kind == "done_by" else step
    amounts = deed.parts[1].parts if deed.kind == "transfer" else ()
    if any(each.value == "joined" for each in amounts) or any(map(_sign_of, amounts[1:])):
        raise Mistake(f'Does "{rest[0].text}" cover all of {excerpt(step.text)}? Write the two amounts as two effects.')
    return made("proviso", step, *rest)


def _branch(word_if: Node, condition: Node, then: Node, otherwise: Node) -> Node:
    if then.kind == "may" and not otherwise:  # "If a player has 5 Gold, they may ..."
        return made("block", _demand(word_if, condition), then)
    return made("branch", word_if, condition, then, otherwise)


def _permission(subject: Node, acts: Node, word_if: Node, condition: Node) -> Node:
    """As in "A player in the Swamp may not take this action"."""
    whole = made("author_is", subject)
    if condition:
        whole = made("both", whole, _demand(word_if, condition).parts[0], text=f"{subject.text} {condition.text}")
    return made("precondition", made("negated", whole) if acts.value == "not" else whole)


def _rows_with_trait(other: Node, trait: Node, noun: Node, *filters: Node) -> Node:
    having = made("equals", IT, IS, replace(trait, kind="NAME"))
    return made("rows", other, noun, made("whose", having), *filters)


def _equals(subject: Node, verb: Node, *options: Node) -> Node:
    first = options[0]
    if len(options) == 1 and re.fullmatch(r"\d+-\d+", first.text) and first.kind == "arithmetic":
        low, _, high = first.parts
        if int(low.value) < int(high.value):  # "the result is 1-3"
            return made("between", subject, verb, low, high)
    if re.search(r"(?i)same as|differ", verb.text):
        options = tuple(made("counterpart", option) for option in options)
    return made("equals", subject, verb, *options)


def _proviso_defined(step: Node, word_if: Node, condition: Node, definitions: Node) -> Node:
    return made("proviso", made("defined", step, definitions, text=step.text), word_if, condition, NOTHING)


def _passive_counted(count: Node, what: Node, verb: Node, source: Node, target: Node, bound: Node) -> Node:
    return _passive(what, verb, source, target, bound, count)


def _passive_share(share: Node, whole: Node, verb: Node, source: Node, target: Node, bound: Node) -> Node:
    owner = whole.parts[0] if whole.kind == "owned" and verb.value not in ("add", "gain") else NOTHING
    return _passive(made("fraction", share, whole), verb, source or owner, target, bound)


def _adjust_to(verb: Node, cell: Node, value: Node) -> Node:
    """To reduce something to 5 is not to raise it to 5."""
    if verb.value not in "+-":
        raise Mistake(f'Write "{verb.text} {cell.text} by".')
    if verb.value == "+" or value.value != "0":
        value = made("pair", word("PAIR", "higher" if verb.value == "+" else "lower"), cell, value, text=value.text)
    return made("settings", made("assignment", cell, value, NOTHING))


def _only(subject: Node, verb: Node, rows: Node) -> Node:
    """As in "I am the only player in Forest"."""
    every = made("quantified", word("QUANTIFIER", "every"), rows)
    count = made("function", word("FUNCTION", "count", "the number of"), every)
    whole = made("both", made("equals", subject, IS, every), made("equals", count, IS, word("NUMBER", "1", "1")))
    return made("negated", whole) if verb.value == "not" else whole


def _done_by_both(one: Node, other: Node, deed: Node) -> Node:
    return made("done_by", made("together", one, other), deed)


def _turned_round(kind: str) -> Callable[..., Node]:
    """With the first two parts swapped, as "double Gold" is to "Gold is doubled"."""
    return lambda *parts: made(kind, parts[1], parts[0], *parts[2:])


def _or_more_of(count: Node, sign: Node, what: Node) -> Node:
    return made("holding", sign, made("amount", count, what, NOTHING))


_WORDINGS: dict[str, Callable[..., Node]] = {
    "sentences": _sentences,
    "requires": lambda *nodes: made("requires", *map(with_definitions, nodes)),
    "branch": _branch,
    "proviso_defined": _proviso_defined,
    "alternative": _alternative,
    "amounts": _amounts,
    "for_each": _for_each,
    "proviso": _proviso,
    "only": _only,
    "cell_after": _turned_round("cell"),
    "up_to": lambda *parts: made("amount", made("chosen_up_to", parts[0]), parts[1], NOTHING),
    "others_likewise": lambda *parts: made("likewise", made("rows", *parts)),
    "adjust_to": _adjust_to,
    "passive_share": _passive_share,
    "may": _may,
    "permission": _permission,
    "scaled": _turned_round("scale"),
    "cleared": _turned_round("clear"),
    "changes": _turned_round("adjust"),
    "has_set": lambda *parts: made("settings", made("assignment", *parts)),
    "passive": _passive,
    "passive_counted": _passive_counted,
    "transfer": _traded,
    "rounded_from": _rounded_from,
    "rounded_to": _rounded_to,
    "costing": _costing,
    "exchange": _exchange,
    "rows_with_trait": _rows_with_trait,
    "equals": _equals,
    "or_more": _turned_round("holding"),
    "or_more_of": _or_more_of,
    "set_several": lists.set_several,
    "adjust_several": lists.adjust_several,
    "counted": lists.counted,
    "done_by_both": _done_by_both,
}
