"""The ways in which the words at one place of a rule can be read. Names need no quoting, so there are often several."""

import re
from collections.abc import Iterable, Iterator
from typing import NamedTuple

from parsers.house.keywords import ADVERBS, ARTICLES, BEGINNINGS, KEYWORDS, RESERVED, Meaning
from parsers.house.pieces import Vocabulary, keys_of, pieces_of, without_articles

MAX_NAME_WORDS = 8

_NAMING = re.compile(
    r"(?i)\blet (?:the )?(\w[\w ]{0,40}?) ?(?:=|\bbe\b)"
    r"|\brolls? [^;\n]{1,80}? (?:as|call it|called) (?:the )?(\w[\w ]{0,40}?)(?= and | then | *(?:$|[;,.\n)]))"
)
_DEFINING = re.compile(r"\b[Ww]here (?:the )?(\w+) ?(?:=|is\b|equals\b)|(?:\band|,) ([A-HJ-Z]) ?(?:=|is\b|equals\b)")
_BEFORE_A_CONDITION = ("", "_END", "_AND", "_OR", "IF", "_REQUIRE")
_BEFORE_A_VALUE = ("IS", "COMPARE", "_IN", "_S")
_BEFORE_ROWS = ("QUANTIFIER", "OTHER", "_FOR_EACH", "_RANDOM", "FUNCTION", "_THERE_IS")
_AFTER_AN_IDLE_COMMA = ("BOUND", "ROUNDED", "_ELSE", "IF", "_HAVING", "_END", "_FOR_EACH", "_EXCEPT", "_BY_SPENDING")
_ASIDES = ("BOUND", "ROUNDED", "_EXCEPT", "_TIES", "_WHERE")  # what may be put in brackets that mean nothing
# Words that say nothing before a name that the game knows: "an extra Gem", "the chosen player".
_IDLE_BEFORE_A_NAME = ("extra", "additional", "further", "bonus", "current", "own", "chosen", "targeted", "said")


class Reading(NamedTuple):
    meaning: Meaning
    end: int  # the index of the piece after it


class Words:
    def __init__(self, text: str, vocabulary: Vocabulary, given: Iterable[str] = ()) -> None:
        """`given` are the names of slots, and any others that the rule has bound."""
        self.text, self.vocabulary, self.given = text, vocabulary, given
        self.pieces = pieces_of(text)
        self._folded = tuple(piece.folded for piece in self.pieces)
        defined = (keys_of("".join(found))[0] for found in _DEFINING.findall(text) if "where" in self._folded)
        self._defined = {key for key in defined if key not in vocabulary.all and key not in (("it",), ("there",))}
        named = ("".join(found) for found in _NAMING.findall(text))
        self._bound = {keys_of(name)[0] for name in (*given, *named)} | self._defined
        self._asides = self._find_asides()

    def readings(self, at: int, previous: str) -> list[Reading]:
        """The likeliest first. `previous` is the terminal before."""
        piece = self.pieces[at]
        deeds = list(self._deeds(at))
        if deeds and previous == "_ALSO":  # in "gain 1 Gold and Blow Up", it is no thing to be gained
            return []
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
        is_name |= key in self.vocabulary.headers and any(_first(each) == "UNIT" for each in keywords)
        is_name |= key in self.vocabulary.all and key not in RESERVED
        ordered = sorted(names + keywords if is_name else keywords + names, key=lambda reading: -reading.end)
        if key in self._bound and previous == "VERB" and self._folded[at - 1] in ("give", "gives", "pay", "pays"):
            is_plainly = any(each in ARTICLES or each.isdecimal() for each in self._folded[at + 1 : at + 2])
            ordered.insert(0 if is_plainly else len(ordered), self._name(at, at + 1, "RECIPIENT"))  # "give target 2"
        return [
            *deeds,
            *self._idioms(at, previous, keywords),
            *ordered,
            *_with_subject(keywords, previous),
            *self._last_resorts(at, names),
            *self._skips(at, previous),
        ]

    def is_unknown(self, at: int) -> bool:
        piece = self.pieces[at]
        return piece.kind == "word" and not self._is_keyword(at) and not self._known_ends(at)

    def _is_keyword(self, at: int) -> bool:
        return self._folded[at] in ARTICLES or next(self._keywords(at, "NAME"), None) is not None

    def _begins(self, at: int, *terminals: str) -> bool:
        return any(_first(reading) in terminals for reading in self._keywords(at, "NAME"))

    # Names

    def _known_ends(self, at: int) -> list[int]:
        ends = range(min(at + MAX_NAME_WORDS, len(self.pieces)), at, -1)
        return [end for end in ends if (key := self._folded[at:end]) in self.vocabulary.all or key in self._bound]

    def _header_ends(self, at: int) -> list[int]:
        return [end for end in self._known_ends(at) if self._folded[at:end] in self.vocabulary.headers]

    def _is_noun(self, at: int) -> bool:
        return any(self._folded[at:end] in self.vocabulary.nouns for end in self._known_ends(at))

    def _name(self, at: int, end: int, terminal: str = "NAME") -> Reading:
        return Reading(((terminal, self.text[self.pieces[at].start : self.pieces[end - 1].end]),), end)

    def _names(self, at: int, previous: str) -> Iterator[Reading]:
        known, run = self._known_ends(at), self._run_end(at)
        # In "Gold Coin" an unknown word makes one name with the known one beside it.
        # But not so in a new row's "Cargo one of Tea, Silk, Flag Red".
        is_cell = previous == "_COMMA" and "with" in self._folded[:at] and self._header_ends(at)
        if not is_cell and any(map(self.is_unknown, range(max(known, default=at), run))):
            yield self._name(at, run)
        for end in known:
            yield from (self._name(at, end, terminal) for terminal in self._roles(at, end, previous))

    def _deeds(self, at: int) -> Iterator[Reading]:
        for end in range(min(at + MAX_NAME_WORDS + 2, len(self.pieces)), at, -1) if self.vocabulary.deeds else ():
            if deed := self.vocabulary.deeds.get(without_articles(self._folded[at:end])):
                yield Reading((("DEED", deed),), end)

    def _roles(self, at: int, end: int, previous: str) -> list[str]:
        """The terminals that a known name can be."""
        key, roles = self._folded[at:end], ["NAME"]
        if key in self.vocabulary.nouns:
            is_filtered = self._begins(end, "_WHOSE", "_WITH", "_SAME", "_IN")
            is_value = previous in _BEFORE_A_VALUE or (previous == "VERB" and key in self._bound)
            is_value |= previous == "_TO" and self._folded[end : end + 1] == ("with",)  # "to Ships with Hull 3"
            roles.insert(0 if is_filtered and not is_value else 1, "NOUN")
        elif key in self.vocabulary.traits:
            roles.append("NOUN")
        if key in self.vocabulary.traits and self._is_noun(end):  # "every Cursed player"
            roles.insert(0 if previous in _BEFORE_ROWS else len(roles), "TRAIT")
        return [*roles, "DEFINED"] if key in self._defined else roles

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

    def _last_resorts(self, at: int, tried: list[Reading]) -> Iterator[Reading]:
        """Capitalised words can be a name even if some are the language's own, and so can its unreserved words."""
        end = at
        while end < min(len(self.pieces), at + MAX_NAME_WORDS) and self.pieces[end].typed.istitle():
            end += 1
        if at and self._folded[at - 1] != ";":
            ends = [stop for stop in range(end, at, -1) if stop not in (reading.end for reading in tried)]
            yield from (self._name(at, stop) for stop in ends)
            if not tried and end == at and self._is_unreserved(at):
                yield self._name(at, at + 1)

    def _is_unreserved(self, at: int) -> bool:
        word = self._folded[at]
        meanings = [] if (word,) in RESERVED or not word.isalpha() else KEYWORDS.get((word,), [])
        return any(meaning[0][0] not in ("FILLER", "_MAY", "_INSTEAD", "_FOR_A_PRICE") for meaning in meanings)

    # The language's own words

    def _keywords(self, at: int, previous: str) -> Iterator[Reading]:
        words: tuple[str, ...] = ()
        found: list[Reading] = []
        for end in range(at, len(self.pieces)):
            word = self._folded[end]
            if words and (word in ARTICLES or (word in ADVERBS and (*words, word) not in BEGINNINGS)):
                continue
            is_header = self.pieces[end].typed.istitle() and (word,) in self.vocabulary.headers
            if (words and is_header) or (*words, word) not in BEGINNINGS:
                break
            words += (word,)
            found[:0] = [Reading(meaning, end + 1) for meaning in KEYWORDS.get(words, ())]
        for reading in found:
            if self._can_be(reading, at, previous):
                yield Reading((), reading.end) if _first(reading) == "FILLER" else reading

    def _can_be(self, keyword: Reading, at: int, previous: str) -> bool:
        (terminal, value), typed = keyword.meaning[0], self.pieces[at].typed
        is_mid_sentence = at > 0 and self._folded[at - 1] not in (";", ".", "(", ":")
        is_unreserved = keyword.meaning not in RESERVED.get(
            self._folded[at : keyword.end], [keyword.meaning][: len(typed) < 2]
        )
        match terminal:
            case "NUMBER" | "MORE" if typed.istitle():  # "Two Handed Sword", "Lower Deck"
                return terminal == "NUMBER" and not is_mid_sentence and bool(self._header_ends(keyword.end))
            case "_OF":
                return not (previous == "NAME" and self._is_amount(at - 1))
            case "_WHOSE" if self._folded[at] == "with":
                return len(keyword.meaning) < 3 or not self._is_compared(at + 1)
            case "_WHOSE" | "_WHERE" if self._folded[at] == "where":
                defines = any((word,) in self._defined for word in self._folded[at + 1 : at + 3])
                return defines == (terminal == "_WHERE")
            case "FILLER" if self._folded[at] == "first":
                return not is_mid_sentence or previous == "_MAY"
            case "IF" if len(keyword.meaning) > 1:  # "on a 6"
                return ("result",) in self._bound
        if is_unreserved and typed.istitle() and typed != "I" and is_mid_sentence and keyword.end == at + 1:
            return False  # "Open Sea"
        return not (value == "mine" and typed == "Mine")

    def _is_amount(self, at: int) -> bool:
        """As in "n of item", unlike "Price of item"."""
        key = (self._folded[at],)
        return key in self._bound and key not in self.vocabulary.headers

    def _is_compared(self, at: int) -> bool:
        """As in "with Hull above 3", unlike "with a Fort"."""
        return any(self._begins(end, "COMPARE", "IS") for end in self._header_ends(at))

    def _idioms(self, at: int, previous: str, keywords: list[Reading]) -> Iterator[Reading]:
        """Readings that take a look further on, and come before all others."""
        word, following = self._folded[at], self._folded[at + 1 : at + 2]
        is_said_of_a_name = word in _IDLE_BEFORE_A_NAME and self.pieces[at].typed.islower()
        if at in self._asides or (is_said_of_a_name and not self._known_ends(at) and self._known_ends(at + 1)):
            yield Reading((), at + 1)
        if word == "target" and (word,) in self._bound and following and self._folded[at + 1] == "player":
            yield Reading((("NAME", self.pieces[at].typed),), at + 2)
        if word in "+-" and previous in ("", "_END", "_THEN", "_ELSE") and self._is_touched(at):  # "+1 Gold"
            yield Reading((("VERB", "gain"), ("PLUS", word)), at + 1)
        if (times := re.fullmatch(r"(\d{1,9})([a-z])", word)) and (times[2],) in self._bound:  # "2X"
            product = (("NUMBER", times[1]), ("TIMES", "*"), ("NAME", self.pieces[at].typed[-1]))
            yield Reading((("_LP", ""), *product, ("_RP", "")), at + 1)
        if word in ("amount", "number", "quantity") and following == ("of",) and previous in ("VERB", "_ALSO"):
            is_measured = any(self._begins(end, "_EQUAL_TO") for end in self._known_ends(at + 2))
            yield from [Reading((), at + 2)] * is_measured  # "an amount of Gold equal to"
        if (
            previous == "VERB"
            and self._folded[at - 1] in ("give", "gives", "pay", "pays")
            and word in ("another", "that")
        ):
            ends = [end for end in self._known_ends(at + 1) if self._folded[at + 1 : end] in self.vocabulary.nouns]
            yield from (self._name(at, end, "RECIPIENT") for end in ends)  # "give another player 2 Gold"
        for keyword in keywords:
            if _first(keyword) == "HAS" or (word == "with" and keyword.meaning == (("_WHOSE", ""),)):
                yield from self._having_a_value(keyword, previous)

    def _is_touched(self, at: int) -> bool:
        return at + 1 < len(self.pieces) and self.pieces[at + 1].start == self.pieces[at].end

    def _having_a_value(self, has: Reading, previous: str) -> Iterator[Reading]:
        """Reads "has a Level of 3" and "has a Level above 3" as "'s Level is"."""
        has_article = self._folded[has.end : has.end + 1] in (("a",), ("an",))
        start, (terminal, value) = has.end + has_article, has.meaning[0]
        for end in self._header_ends(start):
            is_of = has_article and self._folded[end : end + 1] == ("of",)
            if is_of or self._begins(end, "COMPARE", "_BETWEEN"):
                rest = (*self._name(start, end).meaning, ("IS", "not" if value == "not" else "is"))
                opening = ("_S" if terminal == "HAS" else terminal, "")
                yield Reading((opening, *rest), end + is_of)
                if terminal == "HAS" and previous in _BEFORE_A_CONDITION:
                    yield Reading((("PRONOUN", "holder"), opening, *rest), end + is_of)

    # Words that mean nothing

    def _find_asides(self) -> set[int]:
        """Where the brackets are in "(to a minimum of 0)"."""
        found, opened = set[int](), []
        for at, word in enumerate(self._folded):
            if word == "(":
                opened.append(at)
            elif word == ")" and opened and self._begins((start := opened.pop()) + 1, *_ASIDES):
                found |= {start, at}
        return found

    def _skips(self, at: int, previous: str) -> Iterator[Reading]:
        word = self._folded[at]
        following = _first(next(self._keywords(at + 1, ""), Reading((), 0)))
        is_last = all(each in (";", ".") for each in self._folded[at + 1 :])
        if word in (";", "."):
            is_idle = is_last or previous in ("", "_END", "_THEN", "_ELSE", "_LP") or following in ("_ELSE", "_RP")
            is_idle |= following == "_END" or self._folded[at + 1 : at + 2] in (("or",), ("and",))
        elif word == ",":
            is_idle = (
                is_last or following in (*_AFTER_AN_IDLE_COMMA, "_WHERE", "_MAY") or previous in ("", "_END", "_MAY")
            )
        else:
            is_idle = word in ARTICLES or word in ("already", "also", "currently", "$", "£", "€", "¥")
            is_idle |= word in ("do", "does", "have", "has") and at > 1 and self._folded[at - 2] in ("than", "as")
            is_idle |= word == "of" and (previous != "NAME" or self._is_amount(at - 1))
            is_idle |= word in ("then", "and") and previous == "_END"
            is_idle |= word == "then" and (
                previous == "_MAY" or following in ("VERB", "_MAY", "_SET", "ADJUST", "_ROLL")
            )
            is_idle |= word == "that" and self._folded[at + 1 : at + 2] in {*self.vocabulary.nouns, *self._bound}
            is_idle |= word == "each" and previous in ("NAME", "NOUN", "PRONOUN") and following == "VERB"
        if is_idle:
            yield Reading((), at + 1)


def _first(reading: Reading) -> str:
    return reading.meaning[0][0] if reading.meaning else ""


def _with_subject(readings: list[Reading], previous: str) -> Iterator[Reading]:
    """A condition may leave out its subject: "at least 3 Gold", "target is Cursed and has a Sword"."""
    again, holder = ("PRONOUN", "again"), ("PRONOUN", "holder")
    for reading in readings if previous in _BEFORE_A_CONDITION else ():
        terminal, (meaning, end) = _first(reading), reading
        if terminal == "IS" or (terminal == "COMPARE" and previous in ("_AND", "_OR")):
            yield Reading((again, *meaning), end)
        verb = {"HAS": (), "_IN": (("IS", "is"),), "COMPARE": (("HAS", "has"),), "NUMBER": (("HAS", "has"),)}
        if terminal in verb:
            yield Reading((holder, *verb[terminal], *meaning), end)
