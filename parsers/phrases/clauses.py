"""Whether the words round a phrase leave it a move, make it talk, or cannot be accounted for.

Each function is given the message with its phrases blanked out by `MOVE`.
"""

import re
from functools import lru_cache
from typing import NamedTuple

from parsers.blog.speech import GAP
from parsers.names import lower
from parsers.phrases import vocabulary as known
from parsers.phrases.sentences import sentence_end, sentence_start, without_smileys
from parsers.phrases.vocabulary import MOVE
from parsers.wiki.caching import cached_if_short

_WORD = re.compile(rf"(?:@|(?<!\w)/|j/)?[^\W_]+(?:'[^\W_]+)*|[&+{GAP}]")
_CLAUSE_BREAK = re.compile(r"[,;()\[\]\n]|:(?!\w)|(?<!\w)-|-(?!\w)|[.!?]+(?!\w)|\.\.\.")
_BULLET = re.compile(r"(?m)^\W*(?:\d{1,2}|[a-z])[.):](?!\w)|^[-*+•]")
_BLANKED = re.compile(rf"\S?{MOVE}+")
_CONSEQUENCE = re.compile(r"(?s)(.*)\b(?:so|but|therefore|hence)\b(.*)", re.IGNORECASE)
_OPINION = re.compile(r"^(?:i )?(?:think|guess|reckon)$|^i suppose$")
_TALLY = re.compile(r"\([\w :]*[0-9] ?(?:->|→) ?[0-9][\w ]*\)")  # "(Gold 10 -> 7)"
REACH = 2000  # characters: further than any sentence that a person writes


class Surroundings(NamedTuple):
    """With neither field set, every word is accounted for."""

    talk: bool = False
    unread: str = ""  # as typed

    @property
    def is_plain(self) -> bool:
        return not self.talk and not self.unread


PLAIN, TALK = Surroundings(), Surroundings(talk=True)


@cached_if_short
def words_of(typed: str) -> str:
    """The form in which the vocabulary is listed."""
    words = _WORD.findall(_BLANKED.sub(f" {MOVE} ", lower(without_smileys(typed))))
    return " ".join("and" if word in "&+" else word for word in words)


def _clauses(typed: str) -> list[str]:
    return [words_of(clause) for clause in _CLAUSE_BREAK.split(without_smileys(typed))]


def _unread(typed: str) -> Surroundings:
    return Surroundings(unread=_BLANKED.sub("...", typed).strip(" \n,;:.-()") or typed)


def joins(between: str) -> bool:
    """Whether these words only link two moves of one sentence."""
    is_one_sentence = sentence_end(between, 0).start() == len(between) and "\n" not in between
    return is_one_sentence and known.BEFORE.fill(known.AFTER.skip(words_of(between.replace(", where", ","))))


@lru_cache(maxsize=4)  # each phrase that has the verb asks about the same place
def read_before(text: str, start: int) -> Surroundings:
    """What the words before a phrase make of it."""
    earlier = text[max(start - REACH, 0) : start]
    begins = sentence_start(earlier + text[start : start + 1])
    line_before, _, line = earlier[begins:].rpartition("\n")
    if line_before.rstrip().endswith(","):
        line = earlier[begins:]
    elif _may_read_on(line_before):
        return _unread(line_before)
    context = _read_lead(_BULLET.sub("", line).replace(GAP, ","))
    return _read_setting(earlier[: len(earlier) - len(line)], line) if context.is_plain else context


def _may_read_on(lines: str) -> bool:
    """Whether the last of these lines, which has no full stop, looks unfinished."""
    line = lines.rpartition("\n")[2].rstrip()
    words = words_of(line)
    if line.endswith(":") or not words or known.GREETINGS.begin(words):
        return False
    last = words.split()[-1]
    is_cut_short = known.SUBORDINATORS.fill(last) or known.FRAMES.fill(last) or words.endswith(("no way", " or"))
    return is_cut_short or known.SUPPOSITIONS.begin(known.BEFORE.skip(words))


def _read_lead(typed: str) -> Surroundings:
    """The words from the start of the sentence."""
    heading, colon, rest = without_smileys(typed).rpartition(": ")
    if colon:
        context = _read_heading(heading)
        return _read_lead(rest) if context.is_plain else context
    *earlier, own = _clauses(typed)
    if all(map(_may_come_before, earlier)) and _opens_clause(own):
        return PLAIN
    # "It is cold, so I rest" states a fact and then acts, whatever the fact is.
    if (consequence := _CONSEQUENCE.fullmatch(typed)) and known.BEFORE.fill(words_of(consequence[2])):
        facts = [known.BEFORE.skip(each) for each in _clauses(consequence[1]) if not known.GREETINGS.begin(each)]
        is_supposed = any(known.SUPPOSITIONS.begin(fact) or known.OTHER_TIMES.begin(fact) for fact in facts)
        return _unread(typed) if is_supposed else PLAIN
    is_framed = any(known.FRAMES.begin(known.BEFORE.skip(clause)) or _is_report(clause) for clause in earlier)
    return TALK if is_framed or _embeds(known.BEFORE.skip(own)) else _unread(typed)


def _opens_clause(words: str) -> bool:
    """Whether a phrase after these words begins a clause: they are harmless, or are another move and its "and"."""
    rest = known.BEFORE.skip(words)
    _, joiner, last = rest.replace(" then", " and").rpartition(" and")
    return not rest or (rest.startswith(MOVE) and bool(joiner) and known.BEFORE.fill(last.strip()))


def _may_come_before(clause: str) -> bool:
    rest = known.BEFORE.skip(clause)
    if not rest or rest.startswith(MOVE):
        return True
    if known.LABELS.fill(clause):
        return not known.FRAMES.find(clause)
    if known.RETRACTIONS.find(rest) or _is_report(rest) or rest.endswith((" as", " is", " was", " like")):
        return False
    if known.GREETINGS.begin(clause) or known.GREETINGS.begin(rest):
        return True
    if known.REASONS.begin(rest):
        is_cause = rest.startswith(("because", "since", "as "))  # which may speak of any time
        return not (known.CONDITIONS if is_cause else known.FRAMES).find(rest)
    is_aside = known.STATEMENTS.begin(rest) or known.PREFACES.begin(rest)
    return is_aside and not known.FRAMES.find(clause)


def _is_report(clause: str) -> bool:
    return bool(clause) and known.REPORTS.fill(clause.split()[-1])


def _embeds(words: str) -> bool:
    """Whether a phrase straight after these words is a part of what they say."""
    if not words or _OPINION.match(words):
        return False
    if known.SUBORDINATORS.fill(words.split()[-1]) or words.startswith("the "):
        return True
    return not known.REASONS.begin(words) and bool(known.FRAMES.find(words) or known.DENIALS.find(words))


def _read_heading(typed: str) -> Surroundings:
    """The words before a colon."""
    if known.FRAMES.find(words_of(typed)):
        return TALK
    return PLAIN if all(map(_may_come_before, _clauses(typed))) else _unread(typed)


def _read_setting(earlier: str, lead: str) -> Surroundings:
    """What the lines and sentences before its own make of a phrase."""
    for line in reversed(earlier.split("\n")[:-1]):
        if line.rstrip().endswith(":") and MOVE not in line:
            heading = line[sentence_start(line) :].rstrip(": ")
            if not (context := _read_heading(heading)).is_plain:
                return context
            break
        if line.strip() and MOVE not in line and not _BULLET.match(line):
            break
    earlier = _BULLET.sub("", earlier).rstrip()
    previous = earlier[sentence_start(earlier.rstrip(".!?")) :]
    words = words_of(previous)
    is_sequel = words_of(lead).removeprefix("and ").startswith(("then", "next", "after"))
    if known.SCENARIOS.find(words) or known.ROUTINES.begin(words) or (is_sequel and known.FRAMES.find(words)):
        return _unread(previous)
    return PLAIN


@lru_cache(maxsize=4)
def read_after(text: str, end: int, *, takes_no_object: bool = False) -> Surroundings:
    """What the rest of its sentence makes of a phrase. An object gives a lone verb another sense: "I rest my case"."""
    stop = sentence_end(text, end, REACH)
    typed, line_break, next_lines = text[end : stop.start()].partition("\n")
    if known.PREPOSITIONS.begin(words_of(next_lines)) and next_lines[:1].islower():
        typed, line_break = text[end : stop.start()], ""
    own, *later = _clauses(_TALLY.sub("", typed))
    if "?" in stop[0] and not line_break:
        if not later:
            return TALK
        question = later.pop()
        if not known.INVITATIONS.begin(question) and not question.startswith("because "):
            return _unread(typed + "?")
    rest = known.AFTER.skip(own)
    is_harmless = _is_remark(rest) and all(map(_may_come_after, later))
    if is_harmless and not known.CONDITIONS.find(words_of(typed)):
        return PLAIN
    if not _is_remark(rest) and (known.HABITS.find(own) or (takes_no_object and known.OBJECTS.begin(own))):
        return TALK
    return _unread(typed)


def _is_remark(words: str) -> bool:
    return not words or any(kind.begin(words) for kind in (known.REASONS, known.SEQUELS))


def _may_come_after(clause: str) -> bool:
    rest = known.AFTER.skip(clause)
    if _is_remark(rest) or known.BEFORE.skip(rest).startswith(MOVE):
        return True
    is_aside = known.STATEMENTS.begin(rest) or known.POSTSCRIPTS.begin(rest)
    return known.GREETINGS.begin(clause.removeprefix("and ")) or (is_aside and not known.FRAMES.find(rest))


def read_afterthoughts(text: str, end: int) -> Surroundings:
    """Whether anything later in the message takes a phrase back, or adds to it."""
    later = text[end:]
    if retraction := known.RETRACTIONS.find(words_of(later)):
        return Surroundings(unread=retraction)
    stop = sentence_end(text, end)
    begins = min(stop.end(), end + len(later.partition("\n")[0]))
    following = _BULLET.sub("", text[begins : begins + REACH]).lstrip()
    stop = sentence_end(following, 0)
    sentence = following[: stop.start()].partition("\n")[0]
    clauses = [clause for clause in _clauses(sentence) if clause]
    return _unread(sentence) if clauses and _qualifies(clauses, is_question="?" in stop[0]) else PLAIN


def _qualifies(clauses: list[str], *, is_question: bool) -> bool:
    """Whether a sentence is no more than a rider to the one before."""
    words = " ".join(clauses)
    opening = next((rest for clause in clauses if (rest := known.AFTER.skip(clause))), "")
    if known.HESITATIONS.begin(opening) or known.HESITATIONS.begin(words):
        return True
    if opening and known.SECOND_THOUGHTS.fill(known.BEFORE.skip(opening) or opening):
        return True
    if MOVE in words:
        return words.startswith("or ") or "instead" in words.split()
    rest = known.BEFORE.skip(words).removeprefix("only ")
    if known.BACK_REFERENCES.begin(rest):
        return bool(known.UNREAL.find(rest))
    if rest.startswith(("if ", "when ", "once ")):  # with a clause of its own to govern, it is another matter
        return not is_question and not rest.startswith("if any") and (len(clauses) == 1 or clauses[-1] == "that is")
    if known.CONDITIONS.begin(rest):
        return True
    return words.startswith(("or ", "and ", "plus ")) and len(words.split()) <= 3


def is_clean_text(value: str) -> bool:
    """Whether free text that has no quotation marks can be told from the rest of its sentence."""
    words = " ".join(word for word in re.findall(r"[\w'/]+", value) if word == "I" or not word.istitle()).lower()
    kinds = (known.CONDITIONS, known.OTHER_TIMES, known.RETRACTIONS, known.TEXT_ENDERS)
    return not re.search(r", I\b", value) and not any(kind.find(words) for kind in kinds)
