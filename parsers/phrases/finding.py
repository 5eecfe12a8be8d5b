"""Finding the phrases in an author's words: said plainly, in doubt, malformed, or only talked about."""

import re
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from functools import lru_cache
from itertools import islice, pairwise

from parsers.names import excerpt, fold
from parsers.phrases.clauses import (
    PLAIN,
    TALK,
    Surroundings,
    joins,
    read_after,
    read_afterthoughts,
    read_before,
    words_of,
)
from parsers.phrases.matches import Match, PhraseSearch
from parsers.phrases.openings import OpeningForm, has_clue
from parsers.phrases.rewording import further_values
from parsers.phrases.sentences import Passage, ends_sentence, is_quoted, sentence_start
from parsers.phrases.slots import Slot, TextSlot
from parsers.phrases.templates import Phrase
from parsers.phrases.typed_markup import own_words
from parsers.phrases.vocabulary import BEFORE, MOVE

__all__ = ["MAX_MOVES", "Found", "Phrase", "find_moves", "mentions", "possible_phrases"]

MAX_MOVES = 20
_SHORT = 200  # characters, in a text whose search is remembered
_Slots = dict[tuple[int, str], Slot]  # by a phrase's index and a name, in the order in which they were asked for

_FIRST_CLAUSE = re.compile(rf"(?m)(?:^|[.!?] )([^,.!?\n]{{2,40}}),\s(?=.{{0,40}}{MOVE})")


@dataclass(frozen=True, slots=True)
class Found:
    index: int  # of the phrase
    start: int
    end: int
    text: str  # as typed, with any "I" that it shares and without any "twice"
    values: dict[str, object]  # every flag, and each slot that was given and could be read
    problem: str | None = None  # why it is malformed
    talk: bool = False
    ends_sentence: bool = True
    faces: tuple[str, ...] = ()
    correction: str | None = None  # `text` with its slips put right
    doubt: str | None = None  # why a whole phrase may not be meant as it was read
    times: int = 1


_Searched = tuple[_Slots, list[Found]]


def find_moves(
    text: str, phrases: Sequence[Phrase], slot_for: Callable[[int, str], Slot], players: Sequence[str] = ()
) -> list[Found]:
    """The phrases in `text`, in order: at most MAX_MOVES + 1, so that too many can be noticed.

    `slot_for(index, name)` is asked for a slot only once the phrase's verb has been seen. `players` may be addressed.
    """
    earlier = _earlier_search(text, tuple(phrases), tuple(players)) if len(text) <= _SHORT else []
    for asked, found in earlier:
        if all(slot_for(*question) is slot for question, slot in asked.items()):
            return list(found)
    slots: _Slots = {}

    def slot_once(index: int, name: str) -> Slot:
        if (index, name) not in slots:
            slots[index, name] = slot_for(index, name)
        return slots[index, name]

    search = PhraseSearch(Passage(own_words(text)), phrases, slot_once)
    matches = list(islice(search.matches(), MAX_MOVES + 1))
    blanked = _without_addressees(_blanked(search.passage.typed, matches), players)
    found = [_found(search, blanked, match, context) for match, context in _in_context(search, blanked, matches)]
    earlier[:] = [(slots, found)]
    return list(found)


@lru_cache(maxsize=256)
def _earlier_search(text: str, phrases: tuple[Phrase, ...], players: tuple[str, ...]) -> list[_Searched]:
    """Room for one search's slots and finds. A message is searched again for each of its moves, and many are alike."""
    return []


def possible_phrases(text: str, phrases: Sequence[Phrase]) -> tuple[int, ...]:
    """The indexes of those that `find_moves` might find."""
    return (_possible_in_short if len(text) <= _SHORT else _possible_in_long)(text, tuple(phrases))


def _possible_in(text: str, phrases: tuple[Phrase, ...]) -> tuple[int, ...]:
    passage = Passage(own_words(text))
    return tuple(index for index, phrase in enumerate(phrases) if has_clue(passage, phrase))


_possible_in_short, _possible_in_long = lru_cache(maxsize=256)(_possible_in), lru_cache(maxsize=1)(_possible_in)


def mentions(text: str, phrases: Sequence[Phrase]) -> bool:
    """Whether the opening words of any of the phrases occur."""
    folded = Passage(text).folded
    return any(phrase.opening.search(folded) for phrase in phrases)


def _blanked(text: str, matches: list[Match]) -> str:
    """The text with its phrases blanked out, so that a stop, quotation mark or "if" inside one counts for nothing."""
    for match in matches:
        end = match.end
        if text[end - 1 : end + 1] == ". " and text[end + 1 : end + 2].isupper():
            end -= 1  # a name's final stop also ends the sentence
        # The first letter stays, since a capital can begin a sentence.
        text = text[: match.start + 1] + MOVE * (end - match.start - 1) + text[end:]
    return text


def _without_addressees(text: str, players: Sequence[str]) -> str:
    """The name in "Bob, I rest" counts for nothing."""
    for opening in _FIRST_CLAUSE.finditer(text):
        if fold(opening[1]) in map(fold, players):
            text = text[: opening.start(1)] + "@".ljust(len(opening[1]), "X") + text[opening.end(1) :]
    return text


def _end_in(blanked: str, match: Match) -> int:
    return match.end - 1 if blanked[match.end - 1] == "." else match.end


def _runs(blanked: str, matches: list[Match]) -> list[list[Match]]:
    """The moves, with those together that only such words as "and then" stand between."""
    runs: list[list[Match]] = []
    for match in matches:
        if runs and joins(blanked[_end_in(blanked, runs[-1][-1]) : match.start]):
            runs[-1].append(match)
        else:
            runs.append([match])
    return runs


def _in_context(search: PhraseSearch, blanked: str, matches: list[Match]) -> Iterator[tuple[Match, Surroundings]]:
    """The words before and after a run bear on each of its moves."""
    before, previous_end = PLAIN, 0
    for run in _runs(blanked, matches):
        first, last = run[0], run[-1]
        between, end = blanked[previous_end : first.start], _end_in(blanked, last)
        is_carried_on = not before.is_plain and _carries_on(between)
        before = TALK if is_quoted(blanked, first.start) else read_before(blanked, first.start)
        if before.is_plain and is_carried_on:
            before = Surroundings(unread=search.passage.typed[sentence_start(blanked[:previous_end]) : previous_end])
        elif before.is_plain and first.is_whole and first.opening.form is OpeningForm.BARE:  # its "I" is further back
            before = Surroundings(unread=between)
        is_lone_verb = len(run) == 1 and last.reading.words <= 2 and not last.reading.values
        parts = [before, read_after(blanked, end, takes_no_object=is_lone_verb), read_afterthoughts(blanked, end)]
        parts.append(_unclear_count(search.passage.typed, run))
        context = TALK if TALK in parts else next((part for part in parts if part.unread), PLAIN)
        yield from ((match, context) for match in run)
        previous_end = end


def _unclear_count(typed: str, run: list[Match]) -> Surroundings:
    """The "twice" of "I crawl and rest twice" may be of one move or of both."""
    for first, second in pairwise(run):
        shares_subject = second.opening.form is OpeningForm.BARE and "then" not in typed[first.end : second.start]
        if shares_subject and first.times == 1 < second.times:
            return Surroundings(unread=typed[second.reading.end : second.end])
    return PLAIN


def _carries_on(between: str) -> bool:
    """Whether nothing parts two sentences' voices. In "Bob wrote: I crawl. I rest." both may be Bob's."""
    return BEFORE.fill(words_of(between)) and not any(mark in between for mark in ("?", '"', "\n\n"))


def _found(search: PhraseSearch, blanked: str, match: Match, context: Surroundings) -> Found:
    reading, typed = match.reading, search.passage.typed
    phrase = search.phrases[match.opening.phrase_index]
    subject = "I " if match.opening.form is OpeningForm.BARE and not match.is_reworded else ""
    text = subject + " ".join(typed[match.start : reading.end].split())
    problem, doubt = match.problem, None
    if match.is_reworded:
        problem = _question(search, match, f"{text} {context.unread}" if _goes_on(typed, match, context) else text)
    elif not problem and (unread := context.unread or next(iter(_loose_texts(search, match).values()), "")):
        doubt = _question(search, match, unread)
    return Found(
        index=match.opening.phrase_index,
        start=match.start,
        end=match.end,
        text=text,
        values=dict.fromkeys(phrase.flags, False) | dict(reading.values),
        problem=problem,
        talk=context.talk,
        ends_sentence=ends_sentence(blanked, _end_in(blanked, match)),
        faces=reading.faces,
        correction=subject + _corrected(typed, match) if reading.edits else None,
        doubt=doubt,
        times=match.times,
    )


def _goes_on(typed: str, match: Match, context: Surroundings) -> bool:
    return bool(context.unread) and typed.startswith(context.unread, match.end + 1)


def _corrected(text: str, match: Match) -> str:
    corrected = text[: match.end]
    for edit in reversed(match.reading.edits):
        corrected = corrected[: edit.start] + edit.text + corrected[edit.end :]
    return " ".join(corrected[match.start :].split())


def _loose_texts(search: PhraseSearch, match: Match) -> dict[str, str]:
    """The free texts that may have swallowed the rest of their sentence."""
    slot_for = search.matcher(match.opening).slot_for
    typed = " ".join(search.passage.typed[match.start : match.end].split())
    phrase = search.phrases[match.opening.phrase_index]
    values = {name: str(value) for name, value in match.reading.values.items() if name in phrase.slots}
    return {
        name: value
        for name, value in values.items()
        if isinstance(slot := slot_for(name), TextSlot) and slot.is_loose(typed, value)
    }


def _question(search: PhraseSearch, match: Match, unread: str) -> str:
    """The reply that names the words which were not read, and gives the phrases to copy."""
    phrase, matcher = search.phrases[match.opening.phrase_index], search.matcher(match.opening)
    quoted = dict.fromkeys(_loose_texts(search, match), "(the text, in quotation marks)")
    values = [{**match.reading.values, **quoted}, *islice(further_values(phrase, matcher, match.reading), MAX_MOVES)]
    count = f" {match.times} times" if match.times > 1 else ""
    to_copy = ". ".join(matcher.to_copy(phrase, each) + count for each in values)
    return f'The bot could not read {excerpt(unread)}. If you mean the move, write just "{to_copy}".'
