"""Telling a phrase that was meant but went wrong from mere chat, and saying what is wrong with it."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from parsers.names import excerpt, nearest
from parsers.phrases.matching import Correction, Matcher, Reading
from parsers.phrases.sentences import ends_sentence
from parsers.phrases.slots import CONNECTIVE, NEAR, NumberSlot, Slot, TextSlot
from parsers.phrases.templates import TELLING_WORDS, Group, Hole, Part, Phrase, PhraseWord
from parsers.phrases.vocabulary import OBJECTS

MAX_UNREAD_SLOTS = 3
MAX_UNREAD_WORDS = 8
# After a short lead such as "I give", more words than this are chat unless they are near a value.
_FEW_WORDS = 3

_QUOTED = re.compile(r'"[^"\n]{1,80}"')
_NEXT_WORD = re.compile(r"\W{0,8}(?:(?:and|then)\s+){0,2}(?=\w)", re.IGNORECASE)


class _Unread(NamedTuple):
    """The words that stand where a slot's value should."""

    slot: Slot
    start: int
    typed: str
    ran_on: bool  # they end the phrase, and begin with a value


class _Attempt(NamedTuple):
    reading: Reading
    unread: tuple[_Unread, ...] = ()
    in_group: bool = False  # the author began an optional group
    missing: PhraseWord | Hole | None = None  # the part at which the phrase broke off

    @property
    def has_gaps(self) -> bool:
        return self.missing is not None or not all(unread.typed for unread in self.unread)


class Fault(NamedTuple):
    reading: Reading  # what could be read
    problem: str
    is_vague: bool  # it says only that the phrase broke off, or that a slot is empty


def diagnose(phrase: Phrase, matcher: Matcher, begun: Reading) -> Fault | None:
    """What is wrong with a phrase that does not match; None if it is only chat."""
    if not matcher.match(phrase.lead[:TELLING_WORDS], begun):
        return None
    return _Diagnosis(phrase, matcher).best(begun)


class _Diagnosis:
    def __init__(self, phrase: Phrase, matcher: Matcher) -> None:
        self.phrase = phrase
        self.matcher = matcher
        self.passage = matcher.passage

    def best(self, begun: Reading) -> Fault | None:
        attempts = self._attempts(self.phrase.parts[begun.words :], _Attempt(begun))
        faulty = [attempt for attempt in attempts if attempt.unread or attempt.missing]
        faulty.sort(key=lambda a: (a.missing is not None, -a.reading.words, len(a.unread), -a.reading.end))
        if not (meant := next(filter(self._is_meant, faulty), None)):
            return None
        edits = tuple(
            Correction(begins, begins + len(typed), mended)
            for slot, begins, typed, _ in meant.unread
            if typed and (mended := slot.correction(typed))
        )
        return Fault(meant.reading._replace(edits=edits), self._problem(meant), meant.has_gaps and not meant.in_group)

    def _attempts(self, parts: tuple[Part, ...], attempt: _Attempt) -> Iterator[_Attempt]:
        """Every way of reading on, with slots left unread or the phrase broken off."""
        if not self.matcher.may_step():
            return
        part, rest = (parts[0], parts[1:]) if parts else ((), ())
        if isinstance(part, tuple):
            yield from self._attempts_at_groups(part, rest, attempt)
            return
        readings = list(self.matcher.advance(part, attempt.reading))
        if not readings:
            yield attempt._replace(missing=part)
        for reading in readings:
            yield from self._attempts(rest, attempt._replace(reading=reading))
        if isinstance(part, Hole) and len(attempt.unread) < MAX_UNREAD_SLOTS:
            slot = self.matcher.slot_for(part.name)
            start = self.matcher.start_of(part, attempt.reading)
            for end in self._unread_ends(slot, start, [reading.end for reading in readings], rest):
                reading = attempt.reading._replace(end=end, last_slot=None, counted=isinstance(slot, NumberSlot))
                unread = (
                    *attempt.unread,
                    _Unread(slot, start, self.passage.typed[start:end], bool(readings) and _is_last(rest)),
                )
                yield from self._attempts(rest, _Attempt(reading, unread, attempt.in_group))

    def _attempts_at_groups(
        self, groups: tuple[Group, ...], rest: tuple[Part, ...], attempt: _Attempt
    ) -> Iterator[_Attempt]:
        reading = attempt.reading
        begun = self.matcher.begun(groups, rest, reading)
        for parts, entered in begun:
            yield from self._attempts(parts, _Attempt(entered, attempt.unread, in_group=not attempt.unread))
        if rest:
            yield from self._attempts(rest, attempt)
        elif rolled := self.matcher.rolled(reading):
            yield from self._attempts_at_groups(groups, rest, attempt._replace(reading=rolled))
        elif not begun and not self.matcher.runs_on(reading):
            yield attempt

    def _unread_ends(self, slot: Slot, start: int, readable: list[int], rest: tuple[Part, ...]) -> list[int]:
        """Where the words meant for a slot could end, if they are not one of the values that end at `readable`."""
        longest = max(readable, default=start)
        is_last = _is_last(rest)
        if is_last and readable and not slot.runs_on(self.passage, start, longest):
            return []
        if isinstance(slot, TextSlot):  # which can only be too long, or absent
            return [longest] if is_last == bool(readable) else []
        if not readable and (quoted := _QUOTED.match(self.passage.typed, start)):
            return [quoted.end()]
        if is_last and readable:
            next_word = _NEXT_WORD.match(self.passage.typed, longest)
            ends = self.passage.word_ends(next_word.end(), MAX_UNREAD_WORDS) if next_word else []
            return self._likeliest(slot, start, ends) or ends[:1] or [longest]
        most = MAX_UNREAD_WORDS + self.passage.folded.count(" ", start, longest)  # a long list may go wrong late
        ends = [end for end in self.passage.word_ends(start, most) if end not in readable]
        if is_last:
            groups = tuple(group for part in rest if isinstance(part, tuple) for group in part)
            clause_ends = [end for end in ends if self._ends_clause(end, groups)]
            return self._likeliest(slot, start, ends) or clause_ends[:1] or ends[-1:]
        if not isinstance(following := rest[0], PhraseWord):
            return ends
        counted = isinstance(slot, NumberSlot)
        return [
            end
            for end in (start, *ends)
            if following.end(self.passage, self.matcher.start_of(following, Reading(end, {})), counted)
        ]

    def _likeliest(self, slot: Slot, start: int, ends: list[int]) -> list[int]:
        """The end at which the words most resemble a value, if they do anywhere."""
        likenesses = [slot.likeness(self.passage.typed[start:end]) for end in ends]
        best = max(likenesses, default=0)
        return [ends[likenesses.index(best)]] if best >= NEAR else []

    def _ends_clause(self, end: int, groups: tuple[Group, ...]) -> bool:
        reading = Reading(end, {})
        return bool(
            self.passage.typed.startswith(",", end)
            or CONNECTIVE.match(self.passage.folded, end + 1)
            or self.matcher.rolled(reading)
            or self.matcher.begun(groups, (), reading)
        )

    def _is_meant(self, attempt: _Attempt) -> bool:
        reading = attempt.reading
        if reading.words < len(self.phrase.lead):
            return self._is_followed_by_value(reading.end)
        if attempt.in_group or len(self.phrase.lead) >= TELLING_WORDS:
            return True
        if reading.words == len(self.phrase.lead) and any(map(_is_prose, attempt.unread)):
            return False
        if not all(_could_be_slip(unread) for unread in attempt.unread):
            return False
        if attempt.missing is None or reading.words >= TELLING_WORDS:
            return True
        has_value = self.matcher.has_telling_value(self.phrase, reading)
        return has_value and (ends_sentence(self.passage.typed, reading.end) or self._misspells(attempt))

    def _is_followed_by_value(self, end: int) -> bool:
        """Whether any of the next words would fill one of the phrase's slots."""
        passage = self.passage
        ends = [end, *passage.word_ends(passage.skip_space(end), MAX_UNREAD_WORDS)[:-1]]
        return any(
            any(slot.read(passage, passage.skip_space(start)))
            for slot in map(self.matcher.slot_for, self.phrase.slots)
            if not isinstance(slot, TextSlot)
            for start in ends
        )

    def _misspells(self, attempt: _Attempt) -> bool:
        """Whether the phrase broke off at a slip for its next literal word."""
        start = self.passage.skip_space(attempt.reading.end)
        return isinstance(attempt.missing, PhraseWord) and any(
            nearest(self.passage.typed[start:end], [attempt.missing.text], NEAR)
            for end in self.passage.word_ends(start, 1)
        )

    def _problem(self, attempt: _Attempt) -> str:
        sentences = [
            slot.problem(typed) if typed else f"The {slot.noun} is missing." for slot, _, typed, _ in attempt.unread
        ]
        if attempt.missing:
            last_word = " ".join(
                self.passage.typed[max(attempt.reading.end - 60, 0) : attempt.reading.end].split()[-1:]
            )
            sentences.append(f"The phrase breaks off after {excerpt(last_word)}.")
        if attempt.has_gaps:
            phrase, matcher = self.phrase, self.matcher
            shown = matcher.display(phrase) if attempt.in_group else matcher.to_copy(phrase, attempt.reading.values)
            sentences.append(f'It should read "{shown}".')
        return " ".join(sentences)


def _is_last(rest: tuple[Part, ...]) -> bool:
    return all(isinstance(part, tuple) for part in rest)


def _could_be_slip(unread: _Unread) -> bool:
    slot, _, typed, ran_on = unread
    is_short = len(typed.split()) <= _FEW_WORDS and ", " not in typed
    return is_short or ran_on or slot.resembles(typed)


def _is_prose(unread: _Unread) -> bool:
    """Such as the "you all farewell" of "I bid you all farewell"."""
    slot, _, typed, _ = unread
    words = typed.removeprefix("the ")
    return bool(re.fullmatch(r"[a-z']+(?: [a-z']+)+", words)) and OBJECTS.begin(words) and not slot.resembles(words)
