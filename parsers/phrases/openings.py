"""The places in a text where a phrase may begin, in its own words or in others."""

import re
from collections.abc import Iterator, Sequence
from enum import Enum, auto
from functools import lru_cache
from typing import NamedTuple

from parsers.names import inflections
from parsers.phrases import vocabulary as known
from parsers.phrases.clauses import words_of
from parsers.phrases.matching import Reading
from parsers.phrases.sentences import Passage
from parsers.phrases.templates import Phrase

_REACH = 80  # characters from a subject to its verb
_SUBJECT = re.compile(
    r"(?s).*(?<![\w'])(?P<subject>i'?m|i'll|i(?:'d| would)(?= like)|i|let me|/me)(?P<between>[ ,][\w ,']*)"
)
_NO_SUBJECT = re.compile(r"\b(?:gonna|going to|will|time to|off to|just) \Z")
_CLAUSE_START = re.compile(r"(?i)[^\w' ]|\b(?:and|then)\b")
_ASIDE = re.compile(r",[^,]*,")


class OpeningForm(Enum):
    OWN = auto()  # "I rest", "I hereby rest"
    OTHER = auto()  # "I'm resting", "I slowly rest"
    BARE = auto()  # "Resting", "...and rest"


class Opening(NamedTuple):
    start: int
    inserted: int  # characters between the subject and the verb; of two at one place, the fewer comes first
    phrase_index: int
    form: OpeningForm
    begun: Reading  # where the phrase's own words take up
    verb_end: int | None  # None unless the phrase is "I" and a verb
    is_synonym: bool = False


def has_clue(passage: Passage, phrase: Phrase) -> bool:
    """A quick test. Where it fails, the phrase has no opening."""
    return _clues(phrase).search(passage.folded) is not None


def openings(passage: Passage, phrases: Sequence[Phrase]) -> Iterator[Opening]:
    for index, phrase in enumerate(phrases):
        if not has_clue(passage, phrase):
            continue
        verb = _verb_of(phrase)
        for found in phrase.beginning.finditer(passage.folded):
            verb_end = phrase.lead[1].end(passage, passage.skip_space(found.start() + 1)) if verb else None
            yield Opening(found.start(), 0, index, OpeningForm.OWN, Reading(found.start(), {}), verb_end)
        if verb:
            yield from _by_verb(passage, index, verb)


def _verb_of(phrase: Phrase) -> str | None:
    return phrase.lead[1].text if len(phrase.lead) > 1 and phrase.lead[0].text == "i" else None


def _by_verb(passage: Passage, index: int, verb: str) -> Iterator[Opening]:
    for found in _verb_pattern(verb).finditer(passage.folded):
        at, is_synonym = found.start(), found[0] not in _forms(verb)
        begun, reach = Reading(at, {}, words=1), max(at - _REACH, 0)
        if subject := _SUBJECT.fullmatch(passage.folded, reach, at):
            between, has_own_words = subject["between"], found[0] == verb and subject["subject"] == "i"
            if has_own_words and not between.strip():
                continue  # the phrase's own beginning
            is_own = has_own_words and known.INSIDE.fill(words_of(between))
            if is_own or _only_helps(words_of(_ASIDE.sub(" ", between))):
                form, inserted = OpeningForm.OWN if is_own else OpeningForm.OTHER, len(between.strip())
                yield Opening(subject.start("subject"), inserted, index, form, begun, found.end(), is_synonym)
        helper = _NO_SUBJECT.search(passage.folded, reach, at)
        start = helper.start() if helper else at
        if _begins_clause(passage.typed[reach:start]):
            yield Opening(start, at - start, index, OpeningForm.BARE, begun, found.end(), is_synonym)


def _only_helps(between: str) -> bool:
    return known.HELPERS.fill(between) and not known.FRAMES.find(between) and not known.DENIALS.find(between)


def _begins_clause(before: str) -> bool:
    clause = _CLAUSE_START.split(before)[-1]
    return known.BEFORE.fill(words_of(clause))


@lru_cache(maxsize=1024)
def _forms(verb: str) -> set[str]:
    """Its present tenses. Some are no words, which does no harm."""
    stems = (verb, verb.removesuffix("e"), verb + verb[-1], re.sub("ie$", "y", verb))
    return {verb, *(stem + "ing" for stem in stems), *(form for form in inflections(verb) if len(form) > len(verb))}


def _forms_of_synonyms(verb: str) -> list[str]:
    verbs = next((group for group in known.SYNONYMS if verb in group), (verb,))
    return sorted(form for each in verbs for form in _forms(each))


@lru_cache(maxsize=1024)
def _clues(phrase: Phrase) -> re.Pattern[str]:
    verb = _verb_of(phrase)
    words = [*phrase.keywords, *(_forms_of_synonyms(verb) if verb else ())]
    return re.compile("|".join(sorted({re.escape(word[:4]) for word in words})))


@lru_cache(maxsize=1024)
def _verb_pattern(verb: str) -> re.Pattern[str]:
    return re.compile(rf"(?<![\w'])(?:{'|'.join(map(re.escape, _forms_of_synonyms(verb)))})(?![\w'])")
