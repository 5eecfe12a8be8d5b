"""The syntax tree of a cell."""

from collections.abc import Iterator
from dataclasses import dataclass


class Mistake(Exception):
    """Something wrong in a house rule. The text is for its author."""


@dataclass(frozen=True, slots=True)
class Node:
    """A rule of the grammar with its parts, or a terminal with its value. A part left out is NOTHING."""

    kind: str
    text: str  # as typed
    value: str = ""
    parts: tuple["Node", ...] = ()
    article: str = ""  # "a", "the" or "that", if one comes before it

    def __bool__(self) -> bool:
        return bool(self.kind)

    def walk(self) -> Iterator["Node"]:
        yield self
        for part in self.parts:
            yield from part.walk()


NOTHING = Node("", "")


def made(kind: str, *parts: Node, text: str = "") -> Node:
    """A node for what the rule has said in other words."""
    return Node(kind, text or " ".join(filter(None, (part.text for part in parts))), parts=parts)


def word(kind: str, value: str, text: str = "") -> Node:
    return Node(kind, text, value)


IT = word("PRONOUN", "it")
IS = word("IS", "is", "is")
