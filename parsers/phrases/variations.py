"""Reading a phrase whose own words are not quite the template's.

An article or a colon makes no difference. Any other variation is a slip, and a phrase may have one.
"""

import re
from collections.abc import Iterator

from parsers.names import excerpt
from parsers.phrases.matching import Correction, Matcher, Reading
from parsers.phrases.sentences import ends_sentence
from parsers.phrases.templates import TELLING_WORDS, Hole, Phrase, PhraseWord

_IN_PLACE_OF = {"a": ("the",), "an": ("the",), "the": ("this",)}
_TYPED_WORD = re.compile(r"\w+")
_DETERMINERS = ("a", "an", "another", "any", "my", "that", "the", "your")
_DENIALS = ("no", "not", "never")


class LenientMatcher(Matcher):
    def whole(self, phrase: Phrase, begun: Reading) -> tuple[Reading, str | None] | None:
        """The phrase and its problem, if so much of it is right that it cannot be chat."""
        reading = self.match(phrase.parts, begun)
        if not reading or not reading.edits:
            return (reading, None) if reading else None
        (slip,) = reading.edits
        typed, meant = self.passage.typed[slip.start : slip.end].strip(), slip.text.strip()
        is_telling = reading.words >= TELLING_WORDS or self.has_telling_value(phrase, reading)
        if typed and meant and (is_telling or ends_sentence(self.passage.typed, reading.end)):
            cause = f'{excerpt(typed)} is not "{meant}".'
        elif is_telling and slip.end < reading.end:
            cause = f"{excerpt(typed)} is a word too many." if typed else f'The word "{meant}" is missing.'
        else:
            return None
        return reading, f'{cause} It should read "{self.display(phrase)}".'

    def advance(self, part: PhraseWord | Hole, reading: Reading) -> Iterator[Reading]:
        yield from super().advance(part, reading)
        if self.passage.typed.startswith(":", reading.end) and isinstance(part, Hole):
            yield from super().advance(part, reading._replace(end=reading.end + 1))
        if isinstance(part, PhraseWord) and reading.words:
            start = self.start_of(part, reading)
            if typed := _TYPED_WORD.match(self.passage.folded, start):
                yield from self._with_other_article(part, reading, typed)
                if not reading.edits:
                    yield from self._with_slip(part, reading, typed)

    def _with_other_article(self, word: PhraseWord, reading: Reading, typed: re.Match[str]) -> Iterator[Reading]:
        if typed[0] in _IN_PLACE_OF.get(word.text, ()):
            yield reading._replace(end=typed.end(), words=reading.words + 1, last_slot=None)
        elif typed[0] in _DETERMINERS and word.text in _DETERMINERS:
            return  # which is a slip, or the word itself
        elif typed[0] == "the" and word.is_capitalised:
            yield from super().advance(word, reading._replace(end=typed.end()))
        # Without its "a", only a capital tells "I buy Mine" from "I buy mine in town".
        elif word.text == "the" or (word.text in _IN_PLACE_OF and self.passage.typed[typed.start()].isupper()):
            yield reading

    def _with_slip(self, word: PhraseWord, reading: Reading, typed: re.Match[str]) -> Iterator[Reading]:
        start, end = typed.span()
        meant = word.text.capitalize() if word.is_capitalised else word.text
        if typed[0] in (_DETERMINERS if word.text in _DETERMINERS else word.misspellings):
            yield reading._replace(end=end, last_slot=None, edits=(Correction(start, end, meant),))
        if typed[0] not in _DENIALS and not self.runs_on(reading):  # the "Jnr" of "Birch Jnr" is a slip in a name
            extra = Correction(start, self.passage.skip_space(end), "")
            yield from super().advance(word, reading._replace(end=end, edits=(extra,)))
        if reading.counted or not word.is_capitalised:
            yield reading._replace(edits=(Correction(start, start, f"{meant} "),))
