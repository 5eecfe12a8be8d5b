"""Where sentences and quotations begin and end."""

import re
from collections.abc import Iterator

from parsers.blog.speech import GAP
from parsers.names import lower

_TITLE = r"(?<!\b(?:Dr|Mr|Ms|St|vs))(?<!\b(?:Mrs|e\.g|i\.e))"
# A stop inside a number or an address ends nothing, nor does an ellipsis that the sentence reads on from.
_STOP = rf"(?<![.!?]){_TITLE}(?!\.\.\. [a-z])[.!?]++(?![a-z0-9])|(?<![.!?])[!?]++(?![a-z0-9])"
_SENTENCE_START = re.compile(rf"{_STOP}|\n\n")
_SENTENCE_END = re.compile(rf"{_STOP}|\n\n|\n(?=[^\w\n]{{0,3}}[A-ZÀ-Þ])|\Z")
_SMILEY = re.compile(r"(?<!\w)(?::\w{2,20}:|[:;=]['-]?[DPpOoSsbcx3]|[xX][Dd]|[8B]-?\)|</?3|[oOT][_.][oOT])(?!\w)")
_SAYS_MORE = re.compile(rf"[^\W_]|{GAP}")
_WORD = re.compile(rf"""(?:\w++|[^\w\s"'{GAP}!?.,;:()]|[.,:'](?=\w)){{1,12}}+""")
_BETWEEN_WORDS = re.compile(r",? |(?:(?<=\b[A-Z])|(?<=\b[A-Z][a-z]))\. ")
_QUOTATIONS = (
    # An unclosed double quote runs to the end of its paragraph. An unclosed single one is an apostrophe.
    re.compile(r'(?<!\w)"(?:[^"]*+(?<![\s(])"|[^"\n]*+(?:\n(?!\n)[^"\n]*+)*+"?)'),
    re.compile(r"(?<!\w)'(?!(?i:tis|twas|em|til|cause)\b|\d0s)(?:[^'\n]|\n(?!\n)|(?<=\w)'(?=\w))++'(?!\w)"),
)


class Passage:
    """An author's words as typed, beside a copy with the same offsets for matching."""

    __slots__ = ("folded", "typed")

    def __init__(self, typed: str) -> None:
        self.typed = typed
        self.folded = lower(typed).replace("\n", " ")

    def skip_space(self, position: int) -> int:
        while self.folded.startswith(" ", position):
            position += 1
        return position

    def word_ends(self, start: int, most: int) -> list[int]:
        """Where each of the next words ends, as far as their sentence or line goes."""
        ends: list[int] = []
        while len(ends) < most and (word := _WORD.match(self.typed, start)):
            ends.append(word.end())
            if not (between := _BETWEEN_WORDS.match(self.typed, word.end())):
                break
            start = between.end()
        return ends


def sentence_end(text: str, position: int, reach: int | None = None) -> re.Match[str]:
    """The stop or break that ends the sentence at `position`, looking no further than `reach` characters."""
    end = _SENTENCE_END.search(text, position, len(text) if reach is None else position + reach)
    assert end is not None  # the end of the text always matches
    return end


def ends_sentence(text: str, position: int) -> bool:
    """Whether only punctuation and smileys follow in the sentence or line."""
    rest = text[position : sentence_end(text, position, reach=200).start()].partition("\n")[0]
    return _is_silent(rest)


def sentence_start(text: str) -> int:
    """Where the sentence that has the last character of `text` begins."""
    return max((stop.end() for stop in _SENTENCE_START.finditer(text) if stop.end() < len(text)), default=0)


def is_quoted(text: str, position: int) -> bool:
    """Whether a place is in quotation marks round less than the whole text."""
    around = ((left, right) for left, right in _quotations(text) if left < position < right)
    return any(not _is_silent(text[:left] + text[right:]) for left, right in around)


def without_smileys(text: str) -> str:
    return _SMILEY.sub(" ", text)


def _quotations(text: str) -> Iterator[tuple[int, int]]:
    return (quotation.span() for pattern in _QUOTATIONS for quotation in pattern.finditer(text))


def _is_silent(text: str) -> bool:
    return not _SAYS_MORE.search(without_smileys(text))
