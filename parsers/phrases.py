"""Finding the phrases in an author's words: whole, malformed, or only talked about."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from functools import cache, partial
from itertools import groupby, islice, pairwise
from typing import NamedTuple

from parsers.malformed import diagnose
from parsers.matching import Matcher, Reading
from parsers.sentences import CONDITIONAL, Passage, ends_sentence, is_talk
from parsers.slots import Slot
from parsers.templates import Phrase

__all__ = ["MAX_MOVES", "Found", "Phrase", "find_moves", "mentions"]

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
    openings = sorted(
        (opening.start(), index)
        for index, phrase in enumerate(phrases)
        if phrase.keyword in passage.folded
        for opening in phrase.opening.finditer(passage.folded, start)
    )
    if not openings:
        return []
    matches = list(islice(_matches(passage, phrases, cache(slot_for), openings), MAX_MOVES + 1))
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
        )
        for index, begins, reading, problem in matches
    ]


def mentions(text: str, phrases: Sequence[Phrase]) -> list[tuple[int, int]]:
    """The index of the phrase and the start, in text order, wherever a phrase's leading literal words occur."""
    folded = Passage(text).folded
    places = [
        (index, lead.start())
        for index, phrase in enumerate(phrases)
        if phrase.keyword in folded
        for lead in phrase.whole_lead.finditer(folded)
    ]
    return sorted(places, key=lambda place: place[1])


def _matches(
    passage: Passage, phrases: Sequence[Phrase], slot_for: Callable[[int, str], Slot], openings: list[tuple[int, int]]
) -> Iterator[_Match]:
    covered = false_starts = 0
    for start, here in groupby(openings, key=lambda opening: opening[0]):
        if start < covered:
            continue
        slots = {index: partial(slot_for, index) for _, index in here}
        matches = [
            _Match(index, start, reading, None)
            for index in slots
            if (reading := Matcher(passage, slots[index]).match(phrases[index].parts, start))
        ] or [
            _Match(index, start, *fault)
            for index in slots
            if false_starts < MAX_FALSE_STARTS and (fault := diagnose(phrases[index], passage, start, slots[index]))
        ]
        false_starts += not matches
        if matches:
            best = max(matches, key=lambda match: (match.reading.end, match.reading.words))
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
    """The phrases before `start` are not read again, so the "if" of "...Prominence if needed" is known by its words."""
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
