"""A cell cut into words, numbers and marks; and the game's own words, cut the same way."""

import re
from collections.abc import Iterable
from functools import lru_cache
from typing import NamedTuple

from parsers.house.keywords import ARTICLES
from parsers.house.page import plain
from parsers.names import fold, inflections

MONTH = (
    r"(?i:jan(?:uary)?|feb(?:ruary)?|mar(?:ch)?|apr(?:il)?|may|june?|july?|aug(?:ust)?|sep(?:t|tember)?"
    r"|oct(?:ober)?|nov(?:ember)?|dec(?:ember)?)"
)
_DAY = r"\d\d?(?:st|nd|rd|th)?"
_CLOCK = r"\d\d?:\d\d(?::\d\d)?(?: (?:UTC|GMT))?"
_DATE = (
    rf"(?:{_CLOCK},? (?:on )?)?"
    rf"(?:\d\d?/\d\d?/(?:\d\d){{1,2}}|\d{{4}}[-/]\d\d?[-/]\d\d?|\d\d?[-.]\d\d?[-.]\d{{4}}"
    rf"|{_DAY} (?:of )?{MONTH},? \d{{4}}|{MONTH} {_DAY},? \d{{4}})"
    rf"(?:,? (?:at )?{_CLOCK})?"
)
_PIECE = re.compile(
    r"""(?P<STRING>"[^"\n]*"|(?<![\w)}])'[^'\n]+'(?!\w))"""
    r"|(?P<SLOT>\{[^{},\n]+\})"
    rf"|(?P<DATE>{_DATE}(?![\w/]))|(?P<CLOCK>{_CLOCK}(?!\w))"
    r"|(?P<_DICE>DICE|(?<![^\W\d])(?i:dice)(?= ?[\d({])|(?<![^\W\d])d(?=\d+\b)|(?<=\d)D(?=\d+\b))"
    r"|(?P<NUMBER>(?:[0-9]{1,3}(?:,[0-9]{3})+|[0-9]*\.[0-9]+|[0-9]+)(?=(?i:dice|d\d)|(?!\w)))"
    r"|(?P<word>\w+n't\b|(?:(?!DICE)\w)+)"
    r"|(?P<mark>'[sS]\b|[<>!=]=|<>|\n|\S)"
)
Key = tuple[str, ...]  # a name's folded pieces


class RulePiece(NamedTuple):
    kind: str
    typed: str
    folded: str
    start: int
    end: int


def split_unquoted(separator: str, text: str) -> list[str]:
    """Split at each match of a pattern that is not within quotation marks."""
    masked = re.sub(r'"[^"]*"', lambda quoted: '"' * len(quoted[0]), text)
    cuts = [0, *(place for cut in re.finditer(separator, masked) for place in cut.span()), len(text)]
    return [text[start:end] for start, end in zip(cuts[::2], cuts[1::2], strict=True)]


def pieces_of(text: str) -> list[RulePiece]:
    return [
        RulePiece(found.lastgroup or "", found[0], fold(found[0]) or ";", *found.span())
        for found in _PIECE.finditer(text)
    ]


@lru_cache(maxsize=16384)
def keys_of(name: str) -> tuple[Key, ...]:
    """As it is, and then in the singular or the plural."""
    forms = (fold(name), *inflections(fold(name)))
    return tuple(tuple(piece.folded for piece in pieces_of(plain(form))) for form in forms)


def without_articles(key: Key) -> Key:
    return tuple(word for word in key if word not in ARTICLES)


def _index(names: Iterable[str]) -> frozenset[Key]:
    return frozenset(key for name in names for key in keys_of(name))


class Vocabulary:
    def __init__(
        self,
        headers: Iterable[str] = (),
        nouns: Iterable[str] = (),
        others: Iterable[str] = (),
        traits: Iterable[str] = (),
        deeds: Iterable[str] = (),
        amounts: Iterable[str] = (),
    ) -> None:
        """`nouns` are for tables' rows. `traits` can pick some rows, as Wizard does. `deeds` are terms for effects."""
        headers, nouns, deeds = list(headers), list(nouns), list(deeds)
        self.spelt = headers + nouns + deeds  # to offer in place of a misspelt word
        self.headers, self.nouns, self.traits = _index(headers), _index(nouns), _index(traits)
        self.amounts = _index(amounts)  # the headers of numbers
        self.all = self.headers | self.nouns | self.traits | _index(others)
        self.deeds = {key: deed for deed in deeds for key in conjugated(deed)}


def conjugated(name: str) -> list[Key]:
    """As "pay Tax" may be "pays Tax" or "perform pay Tax"."""
    key = without_articles(keys_of(name)[0])
    helpers = ("perform", "performs", "apply", "applies", "do", "does", "take", "takes")
    forms = [(verb, *key[1:]) for verb in inflections(key[0])] if key else []
    return [key, *forms, *((verb, *key) for verb in helpers), *((verb, *key, "action") for verb in helpers)]
