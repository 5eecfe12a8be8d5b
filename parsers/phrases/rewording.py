"""Recognising a move that is put in other words. It is never played: its author is given the phrase to copy."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from parsers.names import SMALL_NUMBERS
from parsers.phrases import vocabulary as known
from parsers.phrases.clauses import read_after, read_before, words_of
from parsers.phrases.malformed import diagnose
from parsers.phrases.matching import Matcher, Reading
from parsers.phrases.openings import Opening, OpeningForm
from parsers.phrases.slots import NumberSlot, TextSlot
from parsers.phrases.templates import Phrase, PhraseWord

_MOST_WORDS = 14  # after the verb
_SMALL_WORDS = ("a", "an", "any", "as", "at", "by", "for", "from", "in", "my", "of", "on", "the", "to", "with")
_NEXT_ITEM = re.compile(r"(?i),|\b(?:and|plus)\b|&")


class Pieces(NamedTuple):
    """What some words have of a phrase, in any order."""

    values: dict[str, object]
    end: int
    number: int  # of values and of the phrase's weightier words
    has_name: bool  # a name or a capital: more than chance would give


def reworded(phrase: Phrase, matcher: Matcher, opening: Opening) -> Reading | None:
    """What can be read of the phrase, if the clause at `opening` may be meant as it."""
    if opening.verb_end is None:
        return None
    text = matcher.passage.typed
    before = read_before(text, opening.start)
    if before.talk or (opening.form is OpeningForm.BARE and before.unread and not _follows_and(text, opening.start)):
        return None
    pieces = _in_order(phrase, matcher, opening.verb_end) or _in_any_order(phrase, matcher, opening.verb_end)
    sought = _size(phrase)
    after = read_after(text, pieces.end, takes_no_object=not sought)
    typed = text[opening.verb_end : pieces.end]
    if after.talk or known.DENIALS.find(words_of(typed)) or known.HABITS.find(words_of(typed)):
        return None
    # Half of a phrase will do, unless it is all in lower case: "I give up" is no gift to a player called Up.
    needed = max(sought, 1) if opening.is_synonym or typed.islower() else sought / 2
    is_verb_alone = not typed and after.is_plain and opening.form is OpeningForm.OTHER and not opening.is_synonym
    if pieces.number < needed and not is_verb_alone:
        return None
    if after.unread and not _may_go_on(opening, pieces, words_of(after.unread), is_lone_verb=not sought):
        return None
    return Reading(pieces.end, pieces.values, words=pieces.number)


def _size(phrase: Phrase) -> int:
    """How many pieces the phrase has after its verb."""
    return len(phrase.required_slots) + len(_weighty_words(phrase))


def _follows_and(text: str, start: int) -> bool:
    return text.endswith(("and ", "then "), 0, start)


def _may_go_on(opening: Opening, pieces: Pieces, rest: str, *, is_lone_verb: bool) -> bool:
    """Whether there is enough of a move to outweigh the unknown words after it."""
    if opening.form is OpeningForm.BARE:  # "Attacking Bob with a stick", but not "Attacking Bob is rude"
        is_detail = known.PREPOSITIONS.begin(rest) or known.SECOND_THOUGHTS.fill(rest)
        return is_detail and not known.FINITE_VERBS.find(rest) and (pieces.has_name or is_lone_verb)
    return pieces.has_name or is_lone_verb or pieces.number > 1 or len(rest.split()) == 1


def _weighty_words(phrase: Phrase) -> list[PhraseWord]:
    return [part for part in phrase.parts[2:] if isinstance(part, PhraseWord) and part.text not in _SMALL_WORDS]


def _in_order(phrase: Phrase, matcher: Matcher, verb_end: int) -> Pieces | None:
    """The rest of the phrase as the template has it, but for a misspelt name."""
    begun = Reading(verb_end, {}, words=2)
    reading = matcher.match(phrase.parts, begun)
    if not reading:
        fault = diagnose(phrase, matcher, begun)
        if not fault or fault.is_vague or not fault.reading.edits:
            return None
        reading = fault.reading
        mended = [edit.text for edit in reading.edits if not matcher.passage.typed[edit.start : edit.end].islower()]
        unread = [name for name in phrase.required_slots if name not in reading.values]
        if len(mended) != len(unread):
            return None
        reading = reading._replace(values={**reading.values, **dict(zip(unread, mended, strict=True))})
    has_name = not matcher.passage.typed[verb_end : reading.end].islower() and reading.end > verb_end
    return Pieces(dict(reading.values), reading.end, _size(phrase), has_name)


def _in_any_order(phrase: Phrase, matcher: Matcher, start: int, stop: int | None = None) -> Pieces:
    passage = matcher.passage
    holes = list(phrase.slots)
    words = _weighty_words(phrase)
    pieces = Pieces({}, start, 0, False)
    for at in _word_starts(matcher, start, stop):
        if at < pieces.end:
            continue
        if found := next(((word, end) for word in words if (end := word.end(passage, at, counted=True))), None):
            words.remove(found[0])
            has_name = pieces.has_name or passage.typed[at].isupper()
            pieces = Pieces(pieces.values, found[1], pieces.number + 1, has_name)
        elif filled := next(_values_at(phrase, matcher, holes, at), None):
            hole, value, end = filled
            holes.remove(hole)
            has_name = pieces.has_name or not isinstance(matcher.slot_for(hole), NumberSlot)
            pieces = Pieces(pieces.values | {hole: value}, end, pieces.number + 1, has_name)
    return pieces


def _word_starts(matcher: Matcher, start: int, stop: int | None) -> Iterator[int]:
    """Those of the clause that goes on from `start`."""
    passage = matcher.passage
    at = passage.skip_space(start)
    for end in passage.word_ends(at, _MOST_WORDS):
        if known.REASONS.begin(passage.folded[at : at + 30]) or passage.typed[at:end] == "I" or (stop and at >= stop):
            return
        yield at
        if not passage.typed.startswith(" ", end):
            return
        at = passage.skip_space(end)


def _values_at(phrase: Phrase, matcher: Matcher, holes: list[str], at: int) -> Iterator[tuple[str, object, int]]:
    """Each slot that the words at `at` would fill. One that follows its own word, such as "via", comes first."""
    passage = matcher.passage
    word_before = "".join(passage.folded[max(at - 20, 0) : at].split()[-1:])
    for hole in sorted(holes, key=lambda hole: f"{word_before} {{{hole}}}" not in phrase.template):
        slot = matcher.slot_for(hole)
        if isinstance(slot, TextSlot):
            continue
        yield from ((hole, value, end) for value, end in slot.read(passage, at))
        for end in passage.word_ends(at, 1) if isinstance(slot, NumberSlot) else ():
            if passage.folded[at:end] in SMALL_NUMBERS:
                yield hole, SMALL_NUMBERS[passage.folded[at:end]], end


def further_values(phrase: Phrase, matcher: Matcher, reading: Reading) -> Iterator[dict[str, object]]:
    """The values of each further move in such words as "I attack Bob and Cy"."""
    passage, end = matcher.passage, reading.end
    while joiner := _NEXT_ITEM.match(passage.folded, passage.skip_space(end)):
        following = _NEXT_ITEM.search(passage.folded, passage.skip_space(joiner.end()) + 1)
        pieces = _in_any_order(phrase, matcher, joiner.end(), following.start() if following else None)
        if not pieces.values:
            return
        yield {**reading.values, **pieces.values}
        end = pieces.end
