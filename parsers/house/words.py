"""The ways in which the words at one place of a rule can be read. Names need no quoting, so there are often several."""

import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from functools import lru_cache
from typing import NamedTuple

from parsers.house.keywords import ARTICLES, KEYWORDS, LONGEST, Meaning
from parsers.names import fold, inflections, straighten

MAX_NAME_WORDS = 8

_PIECE = re.compile(
    r"""(?P<STRING>"[^"\n]*"|(?<![\w)}])'[^'\n]+'(?!\w))"""
    r"|(?P<SLOT>\{[^{},\n]+\})"
    r"|(?P<_DICE>DICE|(?<![^\W\d])(?i:dice)(?= ?[\d({])|(?<![^\W\d])d(?=\d+\b)|(?<=\d)D(?=\d+\b))"
    r"|(?P<NUMBER>(?:[0-9]{1,3}(?:,[0-9]{3})+|[0-9]*\.[0-9]+|[0-9]+)(?=(?i:dice|d\d)|(?!\w)))"
    r"|(?P<word>\w+n't\b|(?:(?!DICE)\w)+)"
    r"|(?P<mark>'[sS]\b|[<>!=]=|<>|\n|\S)"
)
_NAMING = re.compile(
    r"(?i)\blet (?:the )?(\w[\w ]{0,40}?) ?(?:=|\bbe\b)"
    r"|\brolls? [^;\n]{1,80}? (?:as|call it|called) (?:the )?(\w[\w ]{0,40}?)(?= and | then | *(?:$|[;,.\n)]))"
)
_BEFORE_A_CONDITION = ("", "_END", "_AND", "_OR", "IF", "_REQUIRE")
_BEFORE_A_VALUE = ("IS", "COMPARE", "_IN", "_S")


class Piece(NamedTuple):
    kind: str
    typed: str
    folded: str
    start: int
    end: int


class Reading(NamedTuple):
    meaning: Meaning
    end: int  # the index of the piece after it


def plain(text: str) -> str:
    return straighten(text.replace("×", "*"))


def pieces_of(text: str) -> list[Piece]:
    return [
        Piece(found.lastgroup or "", found[0], fold(found[0]) or ";", *found.span()) for found in _PIECE.finditer(text)
    ]


@lru_cache(maxsize=16384)
def _keys(name: str) -> tuple[tuple[str, ...], ...]:
    forms = (fold(name), *inflections(fold(name)))
    return tuple(tuple(piece.folded for piece in pieces_of(plain(form))) for form in forms)


def _index(names: Iterable[str]) -> frozenset[tuple[str, ...]]:
    return frozenset(key for name in names for key in _keys(name))


class Vocabulary:
    """A game's own words: the headers of its columns, the nouns for its tables' rows, and other names in it."""

    def __init__(self, headers: Iterable[str] = (), nouns: Iterable[str] = (), others: Iterable[str] = ()) -> None:
        self.spelt = [*(headers := list(headers)), *(nouns := list(nouns))]
        self.headers, self.nouns = _index(headers), _index(nouns)
        self.all = self.headers | self.nouns | _index(others)


@dataclass
class Words:
    text: str
    vocabulary: Vocabulary
    given: Iterable[str] = ()  # names of slots, and any others that the rule has bound

    def __post_init__(self) -> None:
        self.pieces = pieces_of(self.text)
        self._folded = tuple(piece.folded for piece in self.pieces)
        named = _NAMING.findall(self.text)
        self._bound = {_keys(name)[0] for name in (*self.given, *(first or second for first, second in named))}

    def readings(self, at: int, previous: str) -> list[Reading]:
        """The likeliest first. `previous` is the terminal before."""
        piece = self.pieces[at]
        names = list(self._names(at, previous))
        if share := re.fullmatch(r"([0-9]{1,9}) / ([0-9]{1,9}) of", " ".join(self._folded[at : at + 4])):
            return [Reading((("FRACTION", f"{share[1]}/{share[2]}"),), at + 4)]
        if piece.kind not in ("word", "mark"):
            value = piece.typed[1:-1] if piece.kind in ("STRING", "SLOT") else piece.typed
            own = Reading(((piece.kind, value),), at + 1)
            return [*(name for name in names if name.end > at + 1), own, *_with_subject([own], previous)]
        keywords = list(self._keywords(at, previous))
        # Of two readings as long as each other, a name comes first only if it is plainly meant.
        key = (piece.folded,)
        is_name = key in self._bound or (piece.typed.istitle() and piece.typed != "I" and key in self.vocabulary.all)
        is_name |= key in self.vocabulary.headers and any(each.meaning[0][0] == "UNIT" for each in keywords)
        ordered = sorted(names + keywords if is_name else keywords + names, key=lambda reading: -reading.end)
        if key in self._bound and previous == "VERB" and self._folded[at - 1] in ("give", "gives", "pay", "pays"):
            is_plainly = any(each in ARTICLES or each.isdecimal() for each in self._folded[at + 1 : at + 2])
            ordered.insert(0 if is_plainly else len(ordered), self._name(at, at + 1, "RECIPIENT"))  # "give target 2"
        return (
            ordered
            + list(_with_subject(keywords, previous))
            + list(self._unknown_names(at, names))
            + list(self._skips(at, previous))
        )

    def is_unknown(self, at: int) -> bool:
        piece = self.pieces[at]
        return piece.kind == "word" and not self._is_keyword(at) and not self._known_ends(at)

    def _is_keyword(self, at: int) -> bool:
        return self._folded[at] in ARTICLES or next(self._keywords(at, "NAME"), None) is not None

    def _known_ends(self, at: int) -> list[int]:
        ends = range(min(at + MAX_NAME_WORDS, len(self.pieces)), at, -1)
        return [end for end in ends if (key := self._folded[at:end]) in self.vocabulary.all or key in self._bound]

    def _name(self, at: int, end: int, terminal: str = "NAME") -> Reading:
        return Reading(((terminal, self.text[self.pieces[at].start : self.pieces[end - 1].end]),), end)

    def _names(self, at: int, previous: str) -> Iterator[Reading]:
        known = self._known_ends(at)
        run = self._run_end(at)
        # In "Gold Coin" an unknown word makes one name with the known one beside it.
        # But not so in a new row's "Cargo one of Tea, Silk, Flag Red".
        is_cell = previous == "_COMMA" and "with" in self._folded[:at] and self._is_header(at, known)
        if not is_cell and any(map(self.is_unknown, range(max(known, default=at), run))):
            yield self._name(at, run)
        for end in known:
            terminals = ["NAME"]
            if self._folded[at:end] in self.vocabulary.nouns:
                is_filtered = any(
                    each.meaning[0][0] in ("_WHOSE", "_WITH", "_SAME", "_IN") for each in self._keywords(end, "NAME")
                )
                is_value = previous in _BEFORE_A_VALUE or (previous == "VERB" and self._folded[at:end] in self._bound)
                is_value |= previous == "_TO" and self._folded[end : end + 1] == ("with",)  # "to Ships with Hull 3"
                terminals.insert(0 if is_filtered and not is_value else 1, "NOUN")
            yield from (self._name(at, end, terminal) for terminal in terminals)

    def _is_header(self, at: int, ends: Iterable[int]) -> bool:
        return any(self._folded[at:end] in self.vocabulary.headers for end in ends)

    def _run_end(self, at: int) -> int:
        """The end of the words from `at` that could be one name: all capitalised, or all unknown."""
        end, capitals = at, self.pieces[at].typed[0].isupper()
        while end < min(len(self.pieces), at + MAX_NAME_WORDS):
            is_hyphen = at < end < len(self.pieces) - 1 and self.text[self.pieces[end].start - 1 :][:3].count(" ") == 0
            word = end + (is_hyphen and self._folded[end] == "-")
            piece = self.pieces[word]
            if piece.kind != "word" or self._is_keyword(word) or (piece.folded,) in self._bound:
                break
            if not (self.is_unknown(word) or (capitals and piece.typed[0].isupper())):
                break
            end = word + 1
        return end

    def _unknown_names(self, at: int, tried: list[Reading]) -> Iterator[Reading]:
        """Capitalised words are a name as a last resort, even if some are the language's own."""
        end = at
        while end < min(len(self.pieces), at + MAX_NAME_WORDS) and self.pieces[end].typed.istitle():
            end += 1
        if at and self._folded[at - 1] != ";":
            ends = [stop for stop in range(end, at, -1) if stop not in (reading.end for reading in tried)]
            yield from (self._name(at, stop) for stop in ends)

    def _keywords(self, at: int, previous: str) -> Iterator[Reading]:
        words: tuple[str, ...] = ()
        found: list[Reading] = []
        for end in range(at, min(at + 2 * LONGEST, len(self.pieces))):
            if words and self._folded[end] in ARTICLES:
                continue
            if words and self.pieces[end].typed.istitle() and self._folded[end : end + 1] in self.vocabulary.headers:
                break
            words += (self._folded[end],)
            found[:0] = [Reading(meaning, end + 1) for meaning in KEYWORDS.get(words, ())]
        for reading in found:
            terminal, value = reading.meaning[0]
            if value == "mine" and self.pieces[at].typed == "Mine":
                continue
            if terminal in ("NUMBER", "MORE") and self.pieces[at].typed.istitle():  # "Two Handed Sword", "Lower Deck"
                continue
            if terminal == "_OF" and previous == "NAME" and self._is_amount(at - 1):
                continue
            if len(reading.meaning) == 3 and self._folded[at] == "with" and self._is_compared(at + 1):
                continue
            yield reading

    def _is_amount(self, at: int) -> bool:
        """As in "n of item", unlike "Price of item"."""
        key = (self._folded[at],)
        return key in self._bound and key not in self.vocabulary.headers

    def _is_compared(self, at: int) -> bool:
        """As in "with Hull above 3", unlike "with a Fort"."""
        ends = [end for end in self._known_ends(at) if self._folded[at:end] in self.vocabulary.headers]
        return any(each.meaning[0][0] in ("COMPARE", "IS") for end in ends for each in self._keywords(end, "NAME"))

    def _skips(self, at: int, previous: str) -> Iterator[Reading]:
        word = self._folded[at]
        following = next(self._keywords(at + 1, ""), Reading((("", ""),), 0)).meaning[0][0]
        is_last = all(each in (";", ".") for each in self._folded[at + 1 :])
        if word in (";", "."):
            is_idle = is_last or previous in ("", "_END", "_THEN", "_ELSE", "_LP") or following in ("_ELSE", "_RP")
            is_idle |= following == "_END" or self._folded[at + 1 : at + 2] in (("or",), ("and",))
        elif word == ",":
            is_idle = is_last or following in ("BOUND", "ROUNDED", "_ELSE", "IF", "_HAVING", "_END", "_FOR_EACH")
        else:
            is_idle = word in ARTICLES or word in ("already", "also", "currently", "$", "£", "€", "¥")
            is_idle |= word in ("do", "does", "have", "has") and at > 1 and self._folded[at - 2] in ("than", "as")
            is_idle |= word == "of" and (previous != "NAME" or self._is_amount(at - 1))
            is_idle |= word in ("then", "and") and previous == "_END"
            is_idle |= word == "that" and self._folded[at + 1 : at + 2] in {*self.vocabulary.nouns, *self._bound}
        if is_idle:
            yield Reading((), at + 1)


def _with_subject(readings: list[Reading], previous: str) -> Iterator[Reading]:
    """A condition may leave out its subject: "at least 3 Gold", "target is Cursed and has a Sword"."""
    again, holder = ("PRONOUN", "again"), ("PRONOUN", "holder")
    for meaning, end in readings if previous in _BEFORE_A_CONDITION else ():
        terminal = meaning[0][0]
        if terminal == "IS" or (terminal == "COMPARE" and previous in ("_AND", "_OR")):
            yield Reading((again, *meaning), end)
        verb = {"HAS": (), "_IN": (("IS", "is"),), "COMPARE": (("HAS", "has"),), "NUMBER": (("HAS", "has"),)}
        if terminal in verb:
            yield Reading((holder, *verb[terminal], *meaning), end)
