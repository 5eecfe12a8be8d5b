"""The kinds of value that can fill a slot of a phrase."""

import re
from abc import ABC, abstractmethod
from collections.abc import Iterable, Iterator, Mapping
from decimal import Decimal
from functools import cached_property

from parsers.blog.speech import GAP
from parsers.names import (
    SMALL_NUMBERS,
    NameIndex,
    did_you_mean,
    excerpt,
    fold,
    inflections,
    likeness,
    lower,
    nearest,
    nearest_square,
)
from parsers.phrases.clauses import is_clean_text
from parsers.phrases.sentences import Passage, ends_sentence, sentence_end

MAX_DIGITS = 12
MAX_ITEMS = 100
MAX_TEXT = 200
MAX_LONG_TEXT = 2000
_MOST_CHOICES = 8  # that are listed in place of a slot
NEAR = 75  # the likeness, out of 100, at which a word is taken to be a slip for another

# Words that begin a remark after a value, rather than going on with the value.
CONNECTIVE = re.compile(r"(?:and|as|because|before|but|for|i|if|now|or|since|so|then|to|too|while|with)\b")
_NUMBER = re.compile(r"([0-9]{1,3}(?:,[0-9]{3}){1,9}|[0-9]{1,40})(?:\.([0-9]{1,40}))?(?!\w|\.[0-9])")
_NUMBER_GOES_ON = re.compile(r"[,/:^*+-][0-9]|%| [0-9]{3}\b")
_NUMBER_WORD = re.compile(
    r"(?:zero|one|two|three|four|five|six|seven|eight|nine|ten|eleven|twelve|(?:thir|four|fif|six|seven|eigh|nine)teen"
    r"|(?:twen|thir|for|fif|six|seven|eigh|nine)ty|(?:a )?(?:dozen|hundred|thousand|million))\b"
)
_BEFORE_NAME = re.compile(r"""(?:the +)?(["'@]?)""")
_POSSESSIVE = re.compile(r"'s\b")
_SEPARATOR = re.compile(r" *(?:, *(?:and +)?(?:then +)?|and +(?:then +)?|then +|(?:-?>|→) *)")
_QUOTED = re.compile(rf'''"([^"{GAP}]+)"|'([^"{GAP}]+?)'(?!\w)''')
_TEXT_BREAK = re.compile(r"(?<=[^\s,])(?=,*+(?:\s|$))")


class Slot(ABC):
    noun: str

    @property
    def placeholder(self) -> str:
        """What stands for the slot when a phrase is shown to a player."""
        return f"({self.noun})"

    @abstractmethod
    def read(self, passage: Passage, start: int) -> Iterator[tuple[object, int]]:
        """Each value that could begin at `start`, with its end, the likeliest first."""

    @abstractmethod
    def runs_on(self, passage: Passage, start: int, end: int) -> bool:
        """Whether a value that ends its phrase is only the beginning of what the author typed for it."""

    @abstractmethod
    def likeness(self, typed: str) -> float:
        """How much words that are no value look like an attempt at one, out of 100."""

    def resembles(self, typed: str) -> bool:
        return self.likeness(typed) >= NEAR

    @abstractmethod
    def problem(self, typed: str) -> str:
        """A sentence or two on why these words are no value."""

    def correction(self, typed: str) -> str | None:
        """What these words, which are no value, are likeliest to be a slip for."""
        return None


class NumberSlot(Slot):
    """An int, or a Decimal if it may have decimal places. Unless it is `signed`, it is not negative."""

    noun = "number"

    def __init__(self, places: int = 0, *, signed: bool = False) -> None:
        self.places, self.signed = places, signed

    def read(self, passage: Passage, start: int) -> Iterator[tuple[object, int]]:
        sign = passage.folded[start] if self.signed and passage.folded.startswith(("+", "-"), start) else ""
        if number := _NUMBER.match(passage.folded, start + len(sign)):
            digits = number[0].replace(",", "")
            if len(digits.partition(".")[0]) <= MAX_DIGITS and len(number[2] or "") <= self.places:
                yield Decimal(sign + digits) if self.places else int(sign + digits), number.end()

    def runs_on(self, passage: Passage, start: int, end: int) -> bool:
        return _NUMBER_GOES_ON.match(passage.folded, end) is not None

    def likeness(self, typed: str) -> float:
        return 100 if typed.lstrip("+-.")[:1].isdigit() or _NUMBER_WORD.match(lower(typed)) else 0

    def problem(self, typed: str) -> str:
        if not self.signed and re.match(r"-\.?\d", typed):
            cause = "is negative, and the number must be 0 or more"
        elif len(re.sub(r"\D", "", typed.partition(".")[0])) > MAX_DIGITS:
            cause = f"is too long: a number may have {MAX_DIGITS} digits"
        elif (number := _NUMBER.fullmatch(typed.lstrip("+-"))) and number[2]:
            cause = (
                f"has too many decimal places: the most is {self.places}" if self.places else "is not a whole number"
            )
        elif _NUMBER_WORD.match(lower(typed)):
            cause = "must be written in digits"
        else:
            cause = "is not a number"
        return f"{excerpt(typed)} {cause}."

    def correction(self, typed: str) -> str | None:
        return str(SMALL_NUMBERS[lower(typed)]) if lower(typed) in SMALL_NUMBERS else None


class NameSlot(Slot):
    """One of the given names. A mapping gives the value for each spelling."""

    def __init__(self, noun: str, names: Iterable[str] | Mapping[str, str], plurals: bool = False) -> None:
        self.noun = noun
        self._names = names
        self._plurals = plurals

    @cached_property
    def _values(self) -> Mapping[str, str]:
        return self._names if isinstance(self._names, Mapping) else {name: name for name in self._names}

    @property
    def placeholder(self) -> str:
        *others, last = dict.fromkeys(self._values.values()) or [""]
        if not self._plurals or not 0 < len(others) < _MOST_CHOICES:
            return super().placeholder
        return f"({', '.join(others)} or {last})"

    @cached_property
    def _meanings(self) -> dict[str, list[str]]:
        """Each folded spelling with the names that it could mean. A name's own spelling outranks another's variant."""
        exact: dict[str, list[str]] = {}
        variants: dict[str, list[str]] = {}
        for name in self._values:
            spelling = fold(name)
            exact.setdefault(spelling, []).append(name)
            forms = {spelling, *inflections(spelling)} if self._plurals else {spelling}
            for variant in (forms | {form.removeprefix("the ") for form in forms}) - {spelling}:
                variants.setdefault(variant, []).append(name)
        return variants | exact

    @cached_property
    def _index(self) -> NameIndex:
        return NameIndex(self._meanings)

    def _spellings(self, passage: Passage, start: int) -> Iterator[tuple[str, int, int]]:
        """Each spelling at `start`, bare or after "the", in quotation marks or not, with its start and its end."""
        for spelling, end in self._index.at(passage.folded, start):
            yield spelling, start, end
        if (before := _BEFORE_NAME.match(passage.folded, start)) and before[0]:
            closing = before[1].strip("@")
            for spelling, end in self._index.at(passage.folded, before.end()):
                if passage.folded.startswith(closing, end):
                    yield spelling, before.end(), end + len(closing)

    def read(self, passage: Passage, start: int) -> Iterator[tuple[object, int]]:
        for spelling, begins, end in sorted(self._spellings(passage, start), key=lambda found: -found[2]):
            names = self._meanings[spelling]
            # Names that differ only in letter case are told apart by it.
            as_typed = [name for name in names if passage.typed.startswith(name, begins)]
            values = {self._values[name] for name in as_typed or names}
            if len(values) == 1:
                yield values.pop(), end

    def runs_on(self, passage: Passage, start: int, end: int) -> bool:
        spellings = list(self._spellings(passage, start))
        if _POSSESSIVE.match(passage.folded, end) or any(other_end > end for _, _, other_end in spellings):
            return True
        if passage.typed.startswith(("-", "/"), end) and any(
            ends_sentence(passage.typed, second_end) for _, second_end in self._index.at(passage.folded, end + 1)
        ):
            return True  # "north-east" is neither
        spelling = next(spelling for spelling, _, other_end in spellings if other_end == end)
        longer = [other for other in self._index.sharing_first_word(spelling) if other.startswith(spelling)]
        tails = [tail for other in longer if (tail := other.removeprefix(spelling).strip(" ,.-"))]
        follows = end + 2 if passage.typed.startswith(", ", end) else end + 1
        if not tails or passage.typed[follows - 1 : follows] not in (" ", "-"):
            return False
        if CONNECTIVE.match(passage.folded, follows):
            return False
        cutoff = 50 if passage.typed[follows : follows + 1].isupper() else 66
        return any(likeness(passage.typed[follows:stop], tails) >= cutoff for stop in passage.word_ends(follows, 4))

    def likeness(self, typed: str) -> float:
        return likeness(lower(typed).removeprefix("the "), self._meanings)

    def problem(self, typed: str) -> str:
        sought = self._sought(typed)
        if len(names := self._meanings.get(fold(sought), [])) > 1:
            return f"{excerpt(sought)} could mean {' or '.join(names)}."
        return f"There is no {self.noun} called {excerpt(sought)}.{self._hint(sought)}"

    def correction(self, typed: str) -> str | None:
        sought = self._sought(typed)
        name = None if fold(sought) in self._meanings else nearest(sought, self._values)
        return name and name.join(typed.rsplit(sought, 1))

    def _sought(self, typed: str) -> str:
        """The name that was meant. Its "the" stays only if that brings it nearer to a real one."""
        keeps_article = fold(nearest(typed, self._values, NEAR) or "").startswith("the ")
        return (typed if keeps_article else re.sub(r"(?i)^the ", "", typed)).strip('"') or typed

    def _hint(self, sought: str) -> str:
        """A player's name is offered only for a slip; anything else always has a nearest."""
        if (hint := did_you_mean(sought, self._values)) or not self._plurals:
            return hint
        far = nearest_square(sought, self._values) or nearest(sought, self._values, 0)
        return f" The nearest is {far}." if far else ""


class ListSlot(Slot):
    """Values joined by commas, "and" or "then"."""

    def __init__(self, inner: Slot) -> None:
        self.inner = inner
        self.noun = f"{inner.noun} list"

    def _items(self, passage: Passage, start: int) -> list[tuple[object, int, int]]:
        items: list[tuple[object, int, int]] = []
        while len(items) < MAX_ITEMS and (item := next(self.inner.read(passage, start), None)):
            value, end = item
            items.append((value, start, end))
            if not (separator := _SEPARATOR.match(passage.folded, end)):
                break
            start = separator.end()
        return items

    def read(self, passage: Passage, start: int) -> Iterator[tuple[object, int]]:
        items = self._items(passage, start)
        values = [value for value, _, _ in items]
        for count in range(len(items), 0, -1):
            yield values[:count], items[count - 1][2]

    def runs_on(self, passage: Passage, start: int, end: int) -> bool:
        _, last_start, last_end = self._items(passage, start)[-1]
        if last_end > end or self.inner.runs_on(passage, last_start, end):
            return True
        separator = _SEPARATOR.match(passage.folded, end)
        follows = separator.end() if separator else end + 1
        ends = passage.word_ends(follows, 3) if separator or passage.typed.startswith(" ", end) else []
        if not ends or CONNECTIVE.match(passage.folded, follows):
            return False
        word = passage.typed[follows : ends[0]]
        looks_like_item = word[0].isupper() or any(character.isdigit() for character in word)
        return bool(separator and looks_like_item) or any(
            self.inner.resembles(passage.typed[follows:stop]) for stop in ends
        )

    def likeness(self, typed: str) -> float:
        items = self._split(typed)
        has_prose = any(" " in item and not self.inner.resembles(item) for item in items)
        return 0 if has_prose else max(map(self.inner.likeness, items))

    def problem(self, typed: str) -> str:
        if len(self._items(Passage(typed), 0)) == MAX_ITEMS:
            return f"A list may have {MAX_ITEMS} items at most."
        return self.inner.problem(self._first_unread(typed)[1])

    def correction(self, typed: str) -> str | None:
        start, item = self._first_unread(typed)
        mended = item and self.inner.correction(item)
        return typed[:start] + mended + typed[start + len(item) :] if mended else None

    def _first_unread(self, typed: str) -> tuple[int, str]:
        """Where the first item that is no value starts, and its words."""
        passage, rest = Passage(typed), 0
        for _, _, end in self._items(passage, 0):
            rest = separator.end() if (separator := _SEPARATOR.match(passage.folded, end)) else rest
        return rest, self._split(typed[rest:])[0]

    @staticmethod
    def _split(typed: str) -> list[str]:
        return re.split(r"(?i),? (?:and then|and|then) |, ?", typed)


class TextSlot(Slot):
    """Free text: whatever is in quotation marks, or else up to the phrase's next words or the sentence's end."""

    noun = "text"
    _most = MAX_TEXT

    def read(self, passage: Passage, start: int) -> Iterator[tuple[object, int]]:
        if quoted := self._quoted(passage, start):
            if words := " ".join((quoted[1] or quoted[2]).split()):
                yield words, quoted.end()
            return
        for cut in self._cuts(passage, start):
            yield " ".join(passage.typed[start:cut].split()), cut

    def runs_on(self, passage: Passage, start: int, end: int) -> bool:
        rest = passage.typed[end : self._limit(passage, start)]
        return not self._quoted(passage, start) and bool(rest.strip(" ,\n"))

    def is_loose(self, typed: str, value: str) -> bool:
        """Whether a value, typed without quotation marks, may have swallowed the rest of its sentence."""
        return f'"{value}"' not in typed and f"'{value}'" not in typed and not is_clean_text(value)

    def likeness(self, typed: str) -> float:
        return 0

    def problem(self, typed: str) -> str:
        return f"The text that begins {excerpt(typed)} must end within {self._most:,} characters."

    def _quoted(self, passage: Passage, start: int) -> re.Match[str] | None:
        quoted = _QUOTED.match(passage.typed, start, start + self._most + 3)
        return quoted if quoted and len(quoted[1] or quoted[2]) <= self._most else None

    def _cuts(self, passage: Passage, start: int) -> list[int]:
        """Where the text could end, the likeliest first."""
        cuts = _TEXT_BREAK.finditer(passage.typed, start + 1, self._limit(passage, start))
        return [cut.start() for cut in cuts if cut.start() - start <= self._most]

    def _limit(self, passage: Passage, start: int) -> int:
        words = passage.typed[start : sentence_end(passage.typed, start, reach=self._most + 10).start()]
        words = words.partition(GAP)[0]
        # An odd quotation mark closes a quotation that began before the phrase.
        return start + (words.rindex('"') if words.count('"') % 2 else len(words))


class LongTextSlot(TextSlot):
    """Free text of any number of sentences: whatever is in quotation marks, or else the rest of the paragraph."""

    _most = MAX_LONG_TEXT

    def is_loose(self, typed: str, value: str) -> bool:
        return False

    def _cuts(self, passage: Passage, start: int) -> list[int]:
        # Only the last few, since trying each of hundreds would use up the matcher's steps.
        return super()._cuts(passage, start)[::-1][:50]

    def _limit(self, passage: Passage, start: int) -> int:
        return start + len(passage.typed[start : start + self._most + 10].partition("\n\n")[0])
