"""Reading one phrase at one place, backtracking among the values of its slots."""

import re
from collections.abc import Callable, Iterator, Mapping
from typing import NamedTuple

from parsers.phrases.reported_rolls import read_faces
from parsers.phrases.sentences import Passage, ends_sentence
from parsers.phrases.slots import NameSlot, NumberSlot, Slot, TextSlot
from parsers.phrases.templates import Group, Hole, Part, Phrase, PhraseWord

# Far more than any real move needs. It keeps the work at one place constant, however the text was contrived.
MAX_STEPS = 500

_JOINER = re.compile(r"[ ,;()-]{0,6}+(and +)?")
_ROLLING = re.compile(
    r"(?P<stop>[.!]{0,3}+)[ ,;()-]{0,6}+(?:and +)?(?:rolling|(?P<past>(?:i +)?rolled)):? +"
    r"(?:(?:an? )?\d?dice\d+ ?[:=] *)?"
)
_NEW_SENTENCE = re.compile(r"[ ,;()-]{0,6}+\n(?:\n|[A-Z])")


class Correction(NamedTuple):
    """What should stand in place of a slip."""

    start: int
    end: int
    text: str


class Reading(NamedTuple):
    """How far a phrase has been read, and what was found on the way."""

    end: int
    values: Mapping[str, object]
    words: int = 0  # literal words matched
    faces: tuple[str, ...] = ()
    last_slot: tuple[Slot, int] | None = None  # with its start, if nothing was read after it
    counted: bool = False  # the next word is what a number counts
    edits: tuple[Correction, ...] = ()  # that would put its slips right


# A way into an optional group: all that would remain to be read, and the reading at the group's start.
Entrance = tuple[tuple[Part, ...], Reading]


class _GroupWentWrongError(Exception):
    """Ends the search, since any other reading would drop a group that the author began."""


class Matcher:
    def __init__(self, passage: Passage, slot_for: Callable[[str], Slot]) -> None:
        self.passage = passage
        self.slot_for = slot_for
        self._steps = 0

    def match(self, parts: tuple[Part, ...], begun: Reading) -> Reading | None:
        """The whole phrase, if it is there. `begun` is its start, or has read its first words."""
        try:
            return self._match(parts[begun.words :], begun)
        except _GroupWentWrongError:
            return None

    def _match(self, parts: tuple[Part, ...], reading: Reading) -> Reading | None:
        if not self.may_step():
            return None
        part, rest = (parts[0], parts[1:]) if parts else ((), ())
        if isinstance(part, tuple):
            return self._match_groups(part, rest, reading)
        for further in self.advance(part, reading):
            if whole := self._match(rest, further):
                return whole
        return None

    def _match_groups(self, groups: tuple[Group, ...], rest: tuple[Part, ...], reading: Reading) -> Reading | None:
        for parts, entered in self._entrances(groups, rest, reading):
            if whole := self._match(parts, entered):
                return whole
        if rest:
            return self._match(rest, reading)
        if rolled := self.rolled(reading):
            return self._match_groups(groups, rest, rolled)
        if self.begun(groups, rest, reading):
            raise _GroupWentWrongError
        return None if self.runs_on(reading) else reading

    def may_step(self) -> bool:
        self._steps += 1
        return self._steps <= MAX_STEPS

    def start_of(self, part: PhraseWord | Hole, reading: Reading) -> int:
        """Where the next part would begin: past spaces, and past a comma or "the" that the template has."""
        passage = self.passage
        start = passage.skip_space(reading.end)
        if part.after_comma and passage.folded.startswith(",", start):
            start = passage.skip_space(start + 1)
        if isinstance(part, Hole) and part.after_the and passage.folded.startswith("the ", start):
            # A NameSlot reads "the" itself, as it may be part of the name.
            return start if isinstance(self.slot_for(part.name), NameSlot) else passage.skip_space(start + len("the"))
        return start

    def advance(self, part: PhraseWord | Hole, reading: Reading) -> Iterator[Reading]:
        """Each way of reading one more part."""
        start = self.start_of(part, reading)
        if isinstance(part, Hole):
            slot = self.slot_for(part.name)
            for value, end in slot.read(self.passage, start):
                values = {**reading.values, part.name: value}
                counted = isinstance(slot, NumberSlot)
                yield reading._replace(end=end, values=values, last_slot=(slot, start), counted=counted)
        elif word_end := part.end(self.passage, start, reading.counted):
            # In "1 Gold Coin" the count reaches the second word.
            counted = reading.counted and part.is_capitalised
            yield reading._replace(end=word_end, words=reading.words + 1, last_slot=None, counted=counted)

    def _entrances(self, groups: tuple[Group, ...], rest: tuple[Part, ...], reading: Reading) -> Iterator[Entrance]:
        if not groups or not (joiner := _JOINER.match(self.passage.folded, reading.end)):
            return
        # The "and" may be the group's own first word.
        for start in (joiner.end(), joiner.start(1)) if joiner[1] else (joiner.end(),):
            for group in groups:
                others = tuple(other for other in groups if other is not group)
                values = {**reading.values, group.flag: True} if group.flag else reading.values
                yield (*group.parts, others, *rest), reading._replace(end=start, values=values, last_slot=None)

    def begun(self, groups: tuple[Group, ...], rest: tuple[Part, ...], reading: Reading) -> list[Entrance]:
        """The entrances of the groups whose first word follows in the same sentence."""
        if _NEW_SENTENCE.match(self.passage.typed, reading.end):
            return []
        return [
            (parts, entered)
            for parts, entered in self._entrances(groups, rest, reading)
            if isinstance(parts[0], PhraseWord) and parts[0].end(self.passage, entered.end)
        ]

    def display(self, phrase: Phrase) -> str:
        """The phrase with its choices, or a plain word, in each slot."""
        return phrase.shown({name: self.slot_for(name).placeholder for name in phrase.slots})

    def to_copy(self, phrase: Phrase, values: Mapping[str, object]) -> str:
        """The phrase with these values."""
        blanks = {name: self.slot_for(name).placeholder for name in phrase.required_slots}
        return phrase.fill({**blanks, **values})

    def has_telling_value(self, phrase: Phrase, reading: Reading) -> bool:
        """Whether a slot was filled that not just any words would fill."""
        return any(name in reading.values and not isinstance(self.slot_for(name), TextSlot) for name in phrase.slots)

    def runs_on(self, reading: Reading) -> bool:
        if reading.last_slot is None:
            return False
        slot, start = reading.last_slot
        return slot.runs_on(self.passage, start, reading.end)

    def rolled(self, reading: Reading) -> Reading | None:
        if reading.faces or not (rolling := _ROLLING.match(self.passage.folded, reading.end)):
            return None
        faces, end = read_faces(self.passage.typed, rolling.end())
        # "Rolling seas." and "I rolled 1 last time" are remarks.
        may_be_remark = rolling["stop"] or rolling["past"]
        if not faces or (may_be_remark and (faces[0].islower() or not ends_sentence(self.passage.typed, end))):
            return None
        return reading._replace(end=end, faces=faces, last_slot=None, counted=False)
