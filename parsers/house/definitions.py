"""Putting "where X is ..." to use in its sentence."""

from dataclasses import replace

from parsers.house.nodes import Mistake, Node, made
from parsers.names import fold


def _uses(node: Node, name: str) -> int:
    return sum(each.kind in ("NAME", "SLOT") and fold(each.value) == name for each in node.walk())


def _substituted(node: Node, name: str, value: Node) -> Node:
    if node.kind in ("NAME", "SLOT") and fold(node.value) == name:
        return value
    return replace(node, parts=tuple(_substituted(part, name, value) for part in node.parts))


def _with_let(node: Node, name: str, let: Node) -> Node:
    """With the `let` as late as it can be, so that it sees what the sentence has rolled and whom it is about."""
    using = [at for at, part in enumerate(node.parts) if _uses(part, name)]
    is_governed = node.kind in ("may", "done_by", "loop") and using == [1]
    is_governed |= node.kind == "branch" and using == [2]
    if is_governed or (node.kind == "block" and len(using) == 1):
        at = using[0]
        return replace(node, parts=(*node.parts[:at], _with_let(node.parts[at], name, let), *node.parts[at + 1 :]))
    return made("block", let, node, text=node.text)


def _take_definitions(node: Node, found: list[Node]) -> Node:
    if node.kind == "defined":
        found += node.parts[1].parts
        return _take_definitions(node.parts[0], found)
    return replace(node, parts=tuple(_take_definitions(part, found) for part in node.parts))


def with_definitions(sentence: Node) -> Node:
    definitions: list[Node] = []
    sentence = _take_definitions(sentence, definitions)
    for name, value, bound in (each.parts for each in definitions):
        key, variable = fold(name.value), replace(name, kind="NAME")
        if not (uses := _uses(sentence, key)):
            raise Mistake(f'The sentence says what {name.value} is, but does not use it. For later use, write "let".')
        if value.kind == "CONSTANT" and value.value in ("chosen", "positive"):
            sentence = _with_let(sentence, key, made("chosen", variable, value))
        elif uses == 1 and not bound:
            sentence = _substituted(sentence, key, value)
        else:
            sentence = _with_let(sentence, key, made("let", variable, value, bound))
    return sentence
