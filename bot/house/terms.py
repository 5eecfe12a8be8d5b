"""The names that a page's Terms table gives to conditions, values, groups and effects."""

from collections.abc import Callable, Collection, Sequence
from dataclasses import dataclass

from parsers.house.pieces import Vocabulary
from parsers.house.syntax import Mistake, Start, Unparsed, parse

_WHOLE = 10**6  # further than any cell reaches


@dataclass(frozen=True)
class Term:
    name: str
    means: str


def reach(text: str, start: Start, vocabulary: Vocabulary) -> int:
    """How far into a text one kind of reading gets."""
    try:
        parse(text, start, vocabulary, ("result", "roll"))
    except Unparsed as unparsed:
        return unparsed.reached
    except Mistake:
        return _WHOLE - 1
    return _WHOLE


def effects_among(terms: Sequence[Term], vocabulary_with: Callable[[Collection[Term]], Vocabulary]) -> set[Term]:
    """Those that read better as effects than as anything else. One that only names others is found in a later round."""
    found = set[Term]()
    while True:
        words = vocabulary_with(found)
        more = {
            term
            for term in terms
            if term not in found
            and reach(term.means, "effects", words)
            > max(reach(term.means, "value", words), reach(term.means, "requires", words))
        }
        if not more:
            return found
        found |= more
