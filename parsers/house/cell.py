"""One cell's words, and what is known of those at each place: the game's names, and the language's own words."""

import re
from collections.abc import Iterable, Iterator
from typing import NamedTuple

from parsers.house.keywords import ADVERBS, ARTICLES, BEGINNINGS, KEYWORDS, RESERVED, Meaning
from parsers.house.pieces import Key, Vocabulary, conjugated, keys_of, pieces_of

MAX_NAME_WORDS = 8

_NAMING = re.compile(
    r"(?i)\blet (?:the )?(\w[\w ]{0,40}?) ?(?:=|\bbe\b)"
    r"|\brolls? [^;\n]{1,80}? (?:as|call it|called) (?:the )?(\w[\w ]{0,40}?)(?= and | then | *(?:$|[;,.\n)]))"
)
_DEFINING = re.compile(r"\b[Ww]here (?:the )?(\w+) ?(?:=|is\b|equals\b)|(?:\band|,) ([A-HJ-Z]) ?(?:=|is\b|equals\b)")
_ALSO_GIVEN = ("roll", "result", "voted")  # the language binds these names itself
# What may be put in brackets that mean nothing.
ASIDES = ("BOUND", "ROUNDED", "_EXCEPT", "_TIES", "_WHERE", "_OR_INSTEAD")


class PartRead(NamedTuple):
    meaning: Meaning
    end: int  # the index of the piece after it

    @property
    def terminal(self) -> str:
        return self.meaning[0][0] if self.meaning else ""


class RuleCell:
    def __init__(
        self, text: str, vocabulary: Vocabulary, given: Iterable[str] = (), called: Iterable[str] = ()
    ) -> None:
        """`given` are the names of slots, and any others that the rule has bound. The move itself is `called` so."""
        self.text, self.vocabulary, self.given = text, vocabulary, given
        self.pieces = pieces_of(text)
        self.words = tuple(piece.folded for piece in self.pieces)
        defined = (keys_of("".join(found))[0] for found in _DEFINING.findall(text) if "where" in self.words)
        self.defined = {key for key in defined if key not in vocabulary.all and key not in (("it",), ("there",))}
        named = ("".join(found) for found in _NAMING.findall(text))
        self.bound = {keys_of(name)[0] for name in (*given, *named)} | self.defined
        self.own_names = {key for name in called for key in conjugated(name)}
        self.asides = self._find_asides()

    def word(self, at: int) -> str:
        return self.words[at] if 0 <= at < len(self.words) else ""

    def starts_sentence(self, at: int) -> bool:
        return self.word(at - 1) in ("", ";", ".", "(", ":")

    def name(self, at: int, end: int, terminal: str = "NAME") -> PartRead:
        return PartRead(((terminal, self.text[self.pieces[at].start : self.pieces[end - 1].end]),), end)

    def ends(self, at: int, names: frozenset[Key] | None = None) -> list[int]:
        """Where each known name that starts here ends, longest first; or each of these `names`."""
        ends = range(min(at + MAX_NAME_WORDS, len(self.words)), at, -1)
        if names is not None:
            return [end for end in ends if self.words[at:end] in names]
        return [end for end in ends if (key := self.words[at:end]) in self.vocabulary.all or key in self.bound]

    def is_keyword(self, at: int) -> bool:
        return self.words[at] in ARTICLES or next(self.keywords(at), None) is not None

    def is_unknown(self, at: int) -> bool:
        return self.pieces[at].kind == "word" and not self.is_keyword(at) and not self.ends(at)

    def is_amount(self, at: int) -> bool:
        """As in "n of item", unlike "Price of item"."""
        key = (self.words[at],)
        return key in self.bound and key not in self.vocabulary.headers

    def begins(self, at: int, *terminals: str) -> bool:
        return any(reading.terminal in terminals for reading in self.keywords(at))

    def keywords(self, at: int, previous: str = "NAME") -> Iterator[PartRead]:
        """The longest first. `previous` is the terminal before."""
        key: Key = ()
        found: list[tuple[Key, PartRead]] = []
        for end in range(at, len(self.words)):
            word = self.words[end]
            if key and (word in ARTICLES or (word in ADVERBS and (*key, word) not in BEGINNINGS)):
                continue
            is_header = self.pieces[end].typed.istitle() and (word,) in self.vocabulary.headers
            if (key and is_header) or (*key, word) not in BEGINNINGS:
                break
            key += (word,)
            found[:0] = [(key, PartRead(meaning, end + 1)) for meaning in KEYWORDS.get(key, ())]
        for spelling, reading in found:
            if self._fits(reading, at, previous) and not self._is_meant_as_a_name(spelling, reading, at):
                yield PartRead((), reading.end) if reading.terminal == "FILLER" else reading

    def _fits(self, keyword: PartRead, at: int, previous: str) -> bool:
        """Some of the language's words count only in certain company."""
        match keyword.terminal, self.words[at]:
            case "_OF", _:
                return not (previous == "NAME" and self.is_amount(at - 1))
            case "_WHOSE", "with" if len(keyword.meaning) == 3:  # "with a Fort", unlike "with Hull above 3"
                return not any(self.begins(end, "COMPARE", "IS") for end in self.ends(at + 1, self.vocabulary.headers))
            case "_WHOSE" | "_WHERE", "where":
                defines = any((word,) in self.defined for word in self.words[at + 1 : at + 3])
                return defines == (keyword.terminal == "_WHERE")
            case "_AS_MANY_AS", _:
                return previous == "VERB"
            case "_OR_INSTEAD", _:  # "or 2 if Cursed"
                return any(word in ("if", "when", "while", "unless") for word in self.words[at:])
            case _, "time" | "date" | "author" if keyword.end == at + 1:
                return self.word(at - 1) == "the"
            case _, "single":
                return self.word(at - 1) == "a"
            case "FILLER", "first":
                return self.starts_sentence(at) or previous == "_MAY"
            case "IF", "on" | "if" if len(keyword.meaning) > 1:  # "on a 6"
                return ("result",) in self.bound
        return True

    def _is_meant_as_a_name(self, spelling: Key, keyword: PartRead, at: int) -> bool:
        """A capital shows it in "Two Handed Sword", "Lower Deck", "Mine" and "Open Sea"."""
        typed = self.pieces[at].typed
        if len(spelling) > 1 and spelling not in RESERVED:  # "the Value of", where Value is a column
            names = {(word,) for word in spelling if word not in _ALSO_GIVEN}
            return spelling[:1] in self.vocabulary.headers or not names.isdisjoint(self.bound)
        if not typed.istitle() or typed == "I":
            return False
        if keyword.terminal == "NUMBER":
            return not (self.starts_sentence(at) and self.ends(keyword.end, self.vocabulary.headers))
        is_unreserved = len(spelling) == 1 and keyword.meaning not in RESERVED.get(spelling, ())
        return keyword.terminal == "MORE" or typed == "Mine" or (is_unreserved and not self.starts_sentence(at))

    def _find_asides(self) -> set[int]:
        """Where the brackets are in "(to a minimum of 0)"."""
        found, opened = set[int](), []
        for at, word in enumerate(self.words):
            if word == "(":
                opened.append(at)
            elif word == ")" and opened and self.begins((start := opened.pop()) + 1, *ASIDES):
                found |= {start, at}
        return found
