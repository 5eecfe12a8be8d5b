"""Comparing, finding and suggesting names, however they were typed."""

import math
import re
import unicodedata
from collections.abc import Iterable, Iterator, Sequence
from functools import lru_cache
from typing import Any

MONTHS = ("jan", "feb", "mar", "apr", "may", "jun", "jul", "aug", "sep", "oct", "nov", "dec")
_COUNTING = """
    zero one two three four five six seven eight nine ten
    eleven twelve thirteen fourteen fifteen sixteen seventeen eighteen nineteen twenty
"""
SMALL_NUMBERS = {word: number for number, word in enumerate(_COUNTING.split())}

_PLAIN = str.maketrans(
    dict.fromkeys("‘’‚‛′ʼ", "'")
    | dict.fromkeys("“”„‟″«»", '"')
    | dict.fromkeys("‐‑‒–—−", "-")
    | dict.fromkeys("\u00ad\u200b\u200e\u200f\u2060\ufeff", "")
    | {"…": "...", "×": "x"}
)
_DASHES = re.compile(r"-{2,}")
_ENDINGS = [("", "s"), ("y", "ies"), ("f", "ves"), ("fe", "ves"), ("man", "men")]
_ENDINGS += [(ending, ending + "es") for ending in ("s", "x", "z", "ch", "sh", "o")]
_SELECTORS = str.maketrans("", "", "\ufe0e\ufe0f")  # they only choose how an emoji is drawn
_FIRST_WORD = re.compile(r"\w+|\S")
_MANY_MARKS = re.compile(r"([^\w\x00-\x7f]{100})")


def composed(text: str) -> str:
    """Unicode's form NFC. A pile of accents is taken in parts, since sorting it whole takes quadratic time."""
    if len(text) < 1000 or text.isascii():
        return unicodedata.normalize("NFC", text)
    return "".join(unicodedata.normalize("NFC", part) for part in _MANY_MARKS.split(text))


def straighten(text: str) -> str:
    """Undo a blog's typography: curled quotes, dashes, ellipses and invisible characters."""
    if not text.isascii():
        text = composed(text).translate(_PLAIN)
    return _DASHES.sub("-", text) if "--" in text else text


def lower(text: str) -> str:
    """Lower case of the same length, so that offsets carry over."""
    return text.replace("İ", "i").lower().replace("ς", "σ")


@lru_cache(maxsize=32768)
def fold(name: str) -> str:
    """The form in which two spellings of one name are equal."""
    return " ".join(lower(straighten(name)).translate(_SELECTORS).split())


def nearest(word: str, names: Iterable[str], cutoff: int = 60) -> str | None:
    """The name that `word` most resembles, if any scores `cutoff` out of 100."""
    best = _best_match(word, list(names), processor=fold, score_cutoff=cutoff)
    return best[0] if best else None


def _best_match(word: str, names: list[str], **options: Any) -> tuple[str, float, int] | None:
    from rapidfuzz import fuzz, process  # noqa: PLC0415 - it would add a tenth to an idle run, which matches nothing

    best: tuple[str, float, int] | None = process.extractOne(word, names, scorer=fuzz.ratio, **options)
    return best


def nearest_square(word: str, names: Iterable[str]) -> str | None:
    """Among names such as D4, the one that lies closest on the grid, which spelling does not show."""

    def place(name: str) -> tuple[int, int] | None:
        square = re.fullmatch(r"([a-z]) ?([0-9]{1,4})", fold(name))
        return (ord(square[1]), int(square[2])) if square else None

    sought = place(word)
    squares = {name: at for name in names if (at := place(name))} if sought else {}
    return min(squares, key=lambda name: math.dist(squares[name], sought or ()), default=None)


def grid_axes(squares: Sequence[str]) -> tuple[list[str], list[str]]:
    """The letters and the numbers of names such as D4, each in order of first appearance."""
    return list(dict.fromkeys(name[:1] for name in squares)), list(dict.fromkeys(name[1:] for name in squares))


def likeness(word: str, folded_names: Iterable[str]) -> float:
    """How much `word` resembles the nearest of the names, out of 100."""
    best = _best_match(" ".join(lower(word).split()), list(folded_names))
    return best[1] if best else 0


def did_you_mean(word: str, names: Iterable[str], cutoff: int = 60) -> str:
    """A sentence to append to an error, or nothing."""
    best = nearest(word, names, cutoff)
    return f" Did you mean {best}?" if best else ""


def is_word_character(text: str, index: int) -> bool:
    character = text[index : index + 1] if index >= 0 else ""
    return character.isalnum() or character == "_" or (character > "\x7f" and unicodedata.combining(character) > 0)


@lru_cache(maxsize=1024)
def inflections(noun: str) -> frozenset[str]:
    """The singulars and plurals that a lower-case noun may have. Some are no words, which does no harm."""
    swaps = _ENDINGS + [(plural, singular) for singular, plural in _ENDINGS]
    return frozenset(noun.removesuffix(old) + new for old, new in swaps if noun.endswith(old)) - {""}


class NameIndex:
    """Finds whole names in single-spaced, straightened text, longest first."""

    def __init__(self, names: Iterable[str], *, exact_case: bool = False) -> None:
        self._by_first_word: dict[str, list[tuple[str, str]]] = {}
        for name in sorted(names, key=len, reverse=True):
            spelling = " ".join(straighten(name).translate(_SELECTORS).split()) if exact_case else fold(name)
            if first := _FIRST_WORD.match(spelling):
                self._by_first_word.setdefault(first[0], []).append((spelling, name))

    def at(self, text: str, start: int) -> Iterator[tuple[str, int]]:
        """Each name that begins at `start`, with its end. Unless case is exact, `text` is in lower case."""
        first = _FIRST_WORD.match(text, start)
        for spelling, name in self._by_first_word.get(first[0], ()) if first else ():
            end = _end_of(spelling, text, start)
            if end is not None and not is_word_character(text, end):
                yield name, end

    def sharing_first_word(self, spelling: str) -> list[str]:
        """The spellings that begin with the same word as this one."""
        first = _FIRST_WORD.match(spelling)
        return [other for other, _ in self._by_first_word.get(first[0], ())] if first else []

    def scan(self, text: str) -> Iterator[tuple[str, int, int]]:
        """Every name in `text`, with its start and end; none inside a longer one."""
        covered = 0
        for word in _FIRST_WORD.finditer(text):
            if word.start() >= covered and (found := next(self.at(text, word.start()), None)):
                name, covered = found
                yield name, word.start(), covered


def excerpt(typed: str) -> str:
    """A player's words in quotation marks, short enough for a notice."""
    typed = " ".join(typed.strip('"').split())
    return f'"{typed[:57]}..."' if len(typed) > 60 else f'"{typed}"'


def listed(items: Sequence[str], separator: str = ", ", most: int = 10) -> str:
    """The items, cut short after the `most` that are worth reading."""
    more = [f"and {len(items) - most} more"] if len(items) > most else []
    return separator.join([*items[:most], *more])


def _end_of(spelling: str, text: str, start: int) -> int | None:
    """Where `spelling` ends, if `text` has it at `start`, with or without variation selectors."""
    if spelling.isascii():
        return start + len(spelling) if text.startswith(spelling, start) else None
    found = re.compile("".join(f"{re.escape(each)}[\ufe0e\ufe0f]?" for each in spelling)).match(text, start)
    return found.end() if found else None
