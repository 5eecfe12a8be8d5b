"""Reading the phrase at each place where one may begin, with no regard to the words round it."""

import re
from collections.abc import Callable, Iterator, Sequence
from functools import partial
from itertools import groupby
from typing import NamedTuple

from parsers.names import SMALL_NUMBERS
from parsers.phrases import vocabulary as known
from parsers.phrases.clauses import REACH, words_of
from parsers.phrases.malformed import diagnose
from parsers.phrases.matching import Matcher, Reading
from parsers.phrases.openings import Opening, OpeningForm, openings
from parsers.phrases.rewording import reworded
from parsers.phrases.sentences import Passage, sentence_end
from parsers.phrases.slots import NumberSlot, Slot
from parsers.phrases.templates import Phrase
from parsers.phrases.variations import LenientMatcher

# Diagnosis is the costly step. After this many places that were only chat, a text is searched for whole phrases alone.
MAX_FALSE_STARTS = 200

_COUNT = rf"[0-9]{{1,9}}|{'|'.join(SMALL_NUMBERS)}"
_TIMES = re.compile(
    rf"(?:again|[ ,(])*(?:(?P<word>twice|thrice)(?: more)?|(?P<count>{_COUNT})(?: more)? times"
    r"|(?P<sign>x ?[0-9]{1,9}|[0-9]{1,9}x))(?: in a row| over)?(?!\w|[.,][0-9])\)?"
)
_LINK = re.compile(r"(?s).*(?:[,&]|\band\b|\bthen\b)(.*)")


class Match(NamedTuple):
    opening: Opening
    reading: Reading
    problem: str | None = None
    is_reworded: bool = False
    times: int = 1
    end: int = 0  # past any "twice"

    @property
    def start(self) -> int:
        return self.opening.start

    @property
    def is_whole(self) -> bool:
        return not self.problem and not self.is_reworded


class PhraseSearch:
    def __init__(self, passage: Passage, phrases: Sequence[Phrase], slot_for: Callable[[int, str], Slot]) -> None:
        self.passage, self.phrases, self._slot_for = passage, phrases, slot_for

    def matcher(self, opening: Opening) -> Matcher:
        return Matcher(self.passage, partial(self._slot_for, opening.phrase_index))

    def matches(self) -> Iterator[Match]:
        """In order, and none inside another."""
        previous: Match | None = None
        false_starts = 0
        places = sorted(openings(self.passage, self.phrases), key=lambda opening: opening[:3])
        for (start, _), group in groupby(places, key=lambda opening: opening[:2]):
            if previous and start < previous.end:
                continue
            here = list(group)
            own = [
                opening
                for opening in here
                if opening.form is OpeningForm.OWN or self._shares_subject(opening, previous)
            ]
            found = list(self._whole(own))
            if not found and false_starts < MAX_FALSE_STARTS:
                found = list(self._varied(own)) or self._faulty(own, here)
            false_starts += not found
            if found:
                best = max(found, key=lambda match: (not match.problem, match.reading.end, match.reading.words))
                previous = self._counted(best)
                yield previous

    def _shares_subject(self, opening: Opening, previous: Match | None) -> bool:
        """Whether a bare verb takes its "I" from an earlier move of the sentence."""
        if opening.form is not OpeningForm.BARE or not previous or previous.opening.verb_end is None:
            return False
        if opening.start - previous.end > REACH:
            return False
        between = self.passage.typed[previous.end : opening.start]
        link = _LINK.fullmatch(between.lower())
        is_one_sentence = sentence_end(between, 0).start() == len(between)
        is_own_verb = self.phrases[opening.phrase_index].lead[1].end(self.passage, opening.start)
        return bool(link and is_one_sentence and is_own_verb and known.INSIDE.fill(words_of(link[1])))

    def _whole(self, own: list[Opening]) -> Iterator[Match]:
        for opening in own:
            if reading := self.matcher(opening).match(self.phrases[opening.phrase_index].parts, opening.begun):
                yield Match(opening, reading)

    def _varied(self, own: list[Opening]) -> Iterator[Match]:
        for opening in own:
            matcher = LenientMatcher(self.passage, partial(self._slot_for, opening.phrase_index))
            if varied := matcher.whole(self.phrases[opening.phrase_index], opening.begun):
                yield Match(opening, *varied)

    def _faulty(self, own: list[Opening], here: list[Opening]) -> list[Match]:
        """A fault that can be named, or else the phrase in other words, or else one that breaks off."""
        named: list[Match] = []
        vague: list[Match] = []
        other: list[Match] = []
        for opening in own:
            if fault := diagnose(self.phrases[opening.phrase_index], self.matcher(opening), opening.begun):
                (vague if fault.is_vague else named).append(Match(opening, fault.reading, fault.problem))
        for opening in () if named else here:
            phrase = self.phrases[opening.phrase_index]
            reading = reworded(phrase, self.matcher(opening), opening)
            if reading and (not vague or set(phrase.required_slots) <= set(reading.values)):
                other.append(Match(opening, reading, is_reworded=True))
        return named or [match for match in other if not match.opening.is_synonym] or vague or other

    def _counted(self, match: Match) -> Match:
        """The match with its end, and the count that follows it, if one does."""
        reading = match.reading
        times = _TIMES.match(self.passage.folded, reading.end)
        follows_number = reading.last_slot and isinstance(reading.last_slot[0], NumberSlot)
        if not times or reading.faces or (times["sign"] and follows_number):  # "I bid 2 x 3" may be a sum
            return match._replace(end=reading.end)
        if times["word"]:
            count = 2 if times["word"] == "twice" else 3
        else:
            typed = times["count"] or times["sign"].strip("x ")
            count = SMALL_NUMBERS[typed] if typed in SMALL_NUMBERS else int(typed)
        return match._replace(times=count, end=times.end()) if count else match._replace(end=reading.end)
