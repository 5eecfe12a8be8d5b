"""Finding the phrases in an author's words: whole, malformed, or only talked about."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from functools import cache, partial
from itertools import groupby, islice, pairwise
from typing import NamedTuple

from parsers.phrases.malformed import diagnose
from parsers.phrases.matching import Matcher, Reading
from parsers.phrases.sentences import CONDITIONAL, Passage, ends_sentence, is_talk
from parsers.phrases.slots import Slot
from parsers.phrases.templates import Phrase
from parsers.phrases.variations import LenientMatcher

__all__ = ["MAX_MOVES", "Found", "Phrase", "find_moves", "may_hold_moves", "mentions"]

MAX_MOVES = 20
# Diagnosis is the costly step. After this many places that were only chat, a text is searched for whole phrases alone.
MAX_FALSE_STARTS = 200


@dataclass(frozen=True, slots=True)
class Found:
    index: int  # of the phrase
    start: int
    end: int
    text: str  # as typed
    values: dict[str, object]  # every flag, and each slot that was given and could be read
    problem: str | None = None  # why it is malformed
    talk: bool = False
    ends_sentence: bool = True
    faces: tuple[str, ...] = ()
    correction: str | None = None  # `text` with its slips put right


class _Match(NamedTuple):
    phrase_index: int
    start: int
    reading: Reading
    problem: str | None


def find_moves(
    text: str, phrases: Sequence[Phrase], slot_for: Callable[[int, str], Slot], start: int = 0
) -> list[Found]:
    """The phrases in `text` from `start` on, in order: at most MAX_MOVES + 1, so that too many can be noticed.

    `slot_for(index, name)` is asked for a slot only once the words before it have matched.
    """
    passage = Passage(text)
    beginnings = sorted(_beginnings(passage, phrases, start))
    if not beginnings:
        return []
    matches = list(islice(_matches(passage, phrases, cache(slot_for), beginnings), MAX_MOVES + 1))
    context = _context(passage, phrases, matches, start)
    return [
        Found(
            index=index,
            start=begins,
            end=reading.end,
            text=text[begins : reading.end],
            values=dict.fromkeys(phrases[index].flags, False) | dict(reading.values),
            problem=problem,
            talk=is_talk(context, begins, _last_word_end(context, reading.end)),
            ends_sentence=ends_sentence(context, _last_word_end(context, reading.end)),
            faces=reading.faces,
            correction=_corrected(text, begins, reading),
        )
        for index, begins, reading, problem in matches
    ]


def may_hold_moves(text: str, phrases: Sequence[Phrase]) -> bool:
    """A quick test that needs no names. Where it fails, `find_moves` finds nothing."""
    return any(_beginnings(Passage(text), phrases))


def mentions(text: str, phrases: Sequence[Phrase]) -> bool:
    """Whether the opening words of any of the phrases occur."""
    folded = Passage(text).folded
    return any(phrase.opening.search(folded) for phrase in phrases)


def _beginnings(passage: Passage, phrases: Sequence[Phrase], start: int = 0) -> Iterator[tuple[int, int]]:
    """Each place where a phrase may begin, with the phrase's index."""
    for index, phrase in enumerate(phrases):
        if any(keyword in passage.folded for keyword in phrase.keywords):
            yield from ((found.start(), index) for found in phrase.beginning.finditer(passage.folded, start))


def _corrected(text: str, start: int, reading: Reading) -> str | None:
    corrected = text[: reading.end]
    for edit in reversed(reading.edits):
        corrected = corrected[: edit.start] + edit.text + corrected[edit.end :]
    return " ".join(corrected[start:].split()) if reading.edits else None


def _matches(
    passage: Passage, phrases: Sequence[Phrase], slot_for: Callable[[int, str], Slot], beginnings: list[tuple[int, int]]
) -> Iterator[_Match]:
    covered = false_starts = 0
    for start, here in groupby(beginnings, key=lambda beginning: beginning[0]):
        if start < covered:
            continue
        slots = {index: partial(slot_for, index) for _, index in here}
        matches = [
            _Match(index, start, reading, None)
            for index in slots
            if (reading := Matcher(passage, slots[index]).match(phrases[index].parts, start))
        ]
        if not matches and false_starts < MAX_FALSE_STARTS:
            matches = [
                _Match(index, start, *varied)
                for index in slots
                if (varied := LenientMatcher(passage, slots[index]).whole(phrases[index], start))
            ] or [
                _Match(index, start, *fault)
                for index in slots
                if phrases[index].opening.match(passage.folded, start)
                and (fault := diagnose(phrases[index], passage, start, slots[index]))
            ]
        false_starts += not matches
        if matches:
            best = max(matches, key=lambda match: (not match.problem, match.reading.end, match.reading.words))
            covered = best.reading.end
            yield best


def _context(passage: Passage, phrases: Sequence[Phrase], matches: list[_Match], start: int) -> str:
    """The text with its phrases blanked out, so that a stop, quotation mark or "if" inside one counts for nothing."""
    text = passage.typed
    if start:
        text = _without_own_conditions(passage, phrases, start)
    for match in matches:
        # The first letter stays, since a capital can begin a sentence. So does a name's final stop before a capital.
        end = match.reading.end
        end -= text[end - 1 : end + 1] == ". " and text[end + 1 : end + 2].isupper()
        text = text[: match.start + 1] + "x" * (end - match.start - 1) + text[end:]
    return text


def _without_own_conditions(passage: Passage, phrases: Sequence[Phrase], start: int) -> str:
    """The phrases before `start` are not read again, so the "if" of "...paying if needed" is known by its words."""
    own = {
        f"{before} {word}"
        for phrase in phrases
        for before, word in pairwise(phrase.literal_words)
        if CONDITIONAL.fullmatch(word)
    }
    return (
        CONDITIONAL.sub(
            lambda word: "x" * len(word[0]) if passage.folded.endswith(tuple(own), 0, word.end()) else word[0],
            passage.typed[:start],
        )
        + passage.typed[start:]
    )


def _last_word_end(context: str, end: int) -> int:
    return end - 1 if context[end - 1] == "." else end
