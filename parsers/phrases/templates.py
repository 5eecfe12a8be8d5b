"""The template of a phrase: its literal words, its slots and its optional groups."""

import re
from collections.abc import Mapping
from dataclasses import dataclass
from functools import cached_property, lru_cache

from parsers.names import fold, inflections, is_word_character, straighten
from parsers.phrases.sentences import Passage
from parsers.terms import takes_an

# This many literal words show that a phrase was meant, whatever comes after them.
TELLING_WORDS = 4
MIN_MISSPELT_LETTERS = 4

_GROUP = re.compile(r"\[(?:(\w+):)?([^\[\]]*)\]")
_HOLE = re.compile(r"\{([^{}]*)\}")
_TOKEN = re.compile(r"(,\s*)?(?:(\b(?i:the)\s+)?\{([^{}]*)\}|([^\s{},]+))")
_HOLE_WITH_ARTICLE = re.compile(rf"(\b(?:an?|the) )?{_HOLE.pattern}")


@dataclass(frozen=True, slots=True)
class PhraseWord:
    text: str  # folded
    after_comma: bool
    is_capitalised: bool

    @property
    def forms(self) -> tuple[str, ...]:
        return ("an", "a") if self.text in ("a", "an") else (self.text,)

    @property
    def misspellings(self) -> frozenset[str]:
        return _misspellings(self.text)

    def end(self, passage: Passage, start: int, counted: bool = False) -> int | None:
        """Where this word ends, if it is at `start`. After a number it may be singular or plural."""
        for form in (*self.forms, *inflections(self.text)) if counted else self.forms:
            end = start + len(form)
            if passage.folded.startswith(form, start) and not (
                form[-1].isalnum() and is_word_character(passage.folded, end)
            ):
                return end
        return None


@dataclass(frozen=True, slots=True)
class Hole:
    """The place of a slot."""

    name: str
    after_comma: bool
    after_the: bool  # which the author may leave out


@dataclass(frozen=True, slots=True)
class Group:
    flag: str | None
    parts: tuple[PhraseWord | Hole, ...]


# Neighbouring groups are one part, since they may come in any order.
Part = PhraseWord | Hole | tuple[Group, ...]


class Phrase:
    """A template such as "I sail to {cell}[ via {path}][defusing:, defusing any Mine]"."""

    def __init__(self, template: str) -> None:
        self.template = template
        self._source = " ".join(straighten(template).split()).rstrip(".!")
        self.parts = self._parse()
        self.groups = tuple(group for part in self.parts if isinstance(part, tuple) for group in part)
        self.slots: tuple[str, ...] = tuple(_HOLE.findall(self._source))
        self.required_slots = tuple(part.name for part in self.parts if isinstance(part, Hole))
        self.flags = tuple(group.flag for group in self.groups if group.flag)
        self.lead = _leading_words(self.parts)
        self._check()
        # A text with none of these is passed over at once.
        keyword = self.lead[:2][-1]
        self.keywords = (*keyword.forms, *sorted(keyword.misspellings if len(self.lead) > 1 else ()))

    def __repr__(self) -> str:
        return f"Phrase({self.template!r})"

    @cached_property
    def beginning(self) -> re.Pattern[str]:
        """Matches folded text wherever the phrase may begin, if only with a slip."""
        return _pattern(self.lead[:2], self.keywords)

    @cached_property
    def opening(self) -> re.Pattern[str]:
        """Matches folded text where enough of the phrase is right for it to be diagnosed."""
        return _pattern(self.lead[:TELLING_WORDS])

    @cached_property
    def display(self) -> str:
        """The phrase as shown to whoever writes the rules: "I sail to CELL [via PATH] [, defusing any Mine]"."""
        return self.shown({name: name.upper() for name in self.slots})

    def shown(self, placeholders: Mapping[str, str]) -> str:
        """The phrase with all its optional groups, and these words in its slots."""
        text = _GROUP.sub(lambda group: f" [{group[2].strip()}]", self._source)
        return " ".join(_HOLE.sub(lambda hole: placeholders[hole[1]], text).split())

    def fill(self, values: Mapping[str, object]) -> str:
        """The phrase to copy, with the groups whose values are given. A missing slot is shown in capitals."""

        def group_if_given(group: re.Match[str]) -> str:
            names = _HOLE.findall(group[2])
            given = all(values.get(name) not in (None, [], ()) for name in names)
            return f" {group[2]} " if given and (values.get(group[1]) if group[1] else names) else " "

        def written(name: str) -> str:
            value = values.get(name)
            if isinstance(value, list | tuple):
                return ", ".join(map(str, value))
            return name.upper() if value is None else str(value)

        def with_article(hole: re.Match[str]) -> str:
            article, value = hole[1] or "", written(hole[2])
            if article == "the ":
                return value if value.lower().startswith(article) else article + value
            return (article and ("an " if takes_an(value.lstrip("(")) else "a ")) + value

        text = " ".join(_GROUP.sub(group_if_given, self._source).split()).replace(" ,", ",")
        return _HOLE_WITH_ARTICLE.sub(with_article, text)

    def _error(self, cause: str) -> ValueError:
        return ValueError(f'The phrase "{self.template}" {cause}.')

    def _parse(self) -> tuple[Part, ...]:
        parts: list[Part] = []
        position = 0
        for found in _GROUP.finditer(self._source):
            parts += self._tokens(self._source[position : found.start()])
            group = Group(found[1], self._tokens(found[2]))
            if not group.parts:
                raise self._error("has an empty optional group")
            if parts and isinstance(neighbours := parts[-1], tuple):
                parts[-1] = (*neighbours, group)
            else:
                parts.append((group,))
            position = found.end()
        return (*parts, *self._tokens(self._source[position:]))

    def _tokens(self, text: str) -> tuple[PhraseWord | Hole, ...]:
        if stray := re.search(r"[\[\]{}]", _HOLE.sub("", text)):
            raise self._error(f'has a "{stray[0]}" that is unmatched or nested')
        return tuple(
            PhraseWord(fold(word), bool(comma), word[0].isupper()) if word else Hole(name, bool(comma), bool(the))
            for comma, the, name, word in _TOKEN.findall(text)
        )

    def _check(self) -> None:
        if not self.lead:
            raise self._error("must begin with a word, not a slot or an optional group")
        names = self.slots + self.flags
        for name in names:
            if not name.isidentifier():
                raise self._error(f'has "{name}" as a name: use one word of letters, digits and underscores')
            if names.count(name) > 1:
                raise self._error(f'uses the name "{name}" twice')


def _leading_words(parts: tuple[Part, ...]) -> tuple[PhraseWord, ...]:
    words = []
    for part in parts:
        if not isinstance(part, PhraseWord):
            break
        words.append(part)
    return tuple(words)


@lru_cache(maxsize=1024)
def _misspellings(word: str) -> frozenset[str]:
    """Two letters swapped, or one dropped or doubled. A changed letter mostly makes another word, such as "built"."""
    if len(word) < MIN_MISSPELT_LETTERS:
        return frozenset()
    slips = set()
    for at in range(1, len(word)):
        before, letter, after = word[:at], word[at], word[at + 1 :]
        slips |= {before + after[:1] + letter + after[1:], before + after, before + letter * 2 + after}
    return frozenset(slips - {word})


def _pattern(words: tuple[PhraseWord, ...], last_forms: tuple[str, ...] = ()) -> re.Pattern[str]:
    """Matches, with no width, where the words begin. The last may be spelt as any of `last_forms`."""
    pattern = ""
    for place, word in enumerate(words, 1):
        forms = last_forms if last_forms and place == len(words) else word.forms
        if place > 1:
            pattern += "(?:, *| +)" if word.after_comma else " +"
        pattern += f"(?:{'|'.join(map(re.escape, forms))})"
    if words[-1].text[-1].isalnum():
        pattern += r"(?!\w)"
    return re.compile(rf"(?<!\w)(?={pattern})")
