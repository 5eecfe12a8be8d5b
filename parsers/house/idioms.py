"""What English leaves out, and what it puts in for nothing."""

import re
from collections.abc import Iterator
from itertools import takewhile

from parsers.house.cell import ASIDES, PartRead, RuleCell
from parsers.house.keywords import ARTICLES, KEYWORDS, NUMBER_WORDS, Meaning

GIVING = ("give", "gives", "pay", "pays")
_BEFORE_A_CONDITION = ("", "_END", "_AND", "_OR", "IF", "_REQUIRE")
_BEFORE_AN_EFFECT = ("", "_END", "_THEN", "_ELSE", "_MAY")
_AFTER_AN_IDLE_COMMA = (
    "BOUND",
    "ROUNDED",
    "_ELSE",
    "IF",
    "_HAVING",
    "_END",
    "_FOR_EACH",
    "_EXCEPT",
    "_BY_SPENDING",
    "_WHERE",
    "_MAY",
)
# These say nothing before a number or a name that the game knows: "an extra Gem", "the chosen player".
_IDLE_ADJECTIVES = ("extra", "additional", "further", "bonus", "full", "current", "own", "chosen", "targeted", "said")
_VERBS = ("VERB", "ADJUST", "SCALE", "CLEAR", "_SET", "_SWAP", "_MOVE", "_ROLL", "_CAUSING", "_CHOOSE")
_PREDICATES = ("IS", "HAS", "VOTED")
_COUNT = re.compile(
    rf"\b(?:\d+|{'|'.join(NUMBER_WORDS)}|single|half|thirds?|quarters?|majority)"
    r"(?: or \w+)?(?: of(?: all)?)?(?: the)?(?: other)?$"
)
_HOLDER = ("PRONOUN", "holder")


def idioms(cell: RuleCell, at: int, previous: str, keywords: list[PartRead]) -> Iterator[PartRead]:
    """Readings that take a look further on, and come before all others."""
    word, vocabulary = cell.words[at], cell.vocabulary
    if at in cell.asides and word == "(":  # it goes only with the keyword, as "(Max HP - HP)" is no aside
        yield from (keyword for keyword in cell.keywords(at + 1) if keyword.terminal in ASIDES)
    elif at in cell.asides or _is_idle_adjective(cell, at):
        yield PartRead((), at + 1)
    for end in cell.ends(at + 1, vocabulary.nouns):
        if word == "target" and (word,) in cell.bound and not cell.word(end).istitle():  # "the target player"
            yield PartRead(cell.name(at, at + 1).meaning, end)
        elif word in ("acting", "active", "performing") and not cell.ends(at):
            yield PartRead((("PRONOUN", "me"),), end)
        elif word in ("another", "that") and previous == "VERB" and cell.word(at - 1) in GIVING:
            yield cell.name(at, end, "RECIPIENT")  # "give another player 2 Gold"
        elif word == "that" and cell.starts_sentence(at):
            yield PartRead((), at + 1)
    if word in ("+", "-") and previous in _BEFORE_AN_EFFECT and cell.text[cell.pieces[at].end :][:1].strip():
        yield PartRead((("VERB", "gain"), ("PLUS", word)), at + 1)  # "+1 Gold"
    if word == "+" and previous == "NUMBER" and cell.pieces[at - 1].end == cell.pieces[at].start:  # "12+ Gold"
        yield PartRead((("OR_MORE", ">="),), at + 1)
    if (times := re.fullmatch(r"(\d{1,9})([a-z])", word)) and (times[2],) in cell.bound:  # "2X"
        product = (("NUMBER", times[1]), ("TIMES", "*"), ("NAME", cell.pieces[at].typed[-1]))
        yield PartRead((("_LP", ""), *product, ("_RP", "")), at + 1)
    if word == "in" and previous == "NAME" and _is_all_an_amount(cell, at + 1):  # "its Price in Gold"
        yield PartRead((), at + 1)
    is_amount_of = word in ("amount", "number", "quantity") and cell.word(at + 1) == "of"
    if (
        is_amount_of
        and any(cell.begins(end, "_EQUAL_TO") for end in cell.ends(at + 2))
        and previous in ("VERB", "_ALSO")
    ):
        yield PartRead((), at + 2)  # "an amount of Gold equal to"
    if word == "to" and cell.word(at + 1) == "roll" and _begins_dice(cell, at + 2):  # "spend 1 Gold to roll DICE6"
        yield PartRead((("_THEN", ""),), at + 1)
    if previous == "_THEN":  # ", gaining 1 Gem"
        yield from (PartRead(meaning, at + 1) for meaning in _verbs_of(word))
    if word == "by" and _verbs_of(cell.word(at + 1)) and not cell.begins(at, "_BY_SPENDING"):
        yield PartRead((("_THEN", ""),), at + 1)
    for keyword in keywords:
        if keyword.terminal == "_BECOMES" and previous in _BEFORE_AN_EFFECT and word.isalpha():  # "to become Cursed"
            yield PartRead((("PRONOUN", "same-doer" if word.endswith("s") else "doer"), *keyword.meaning), keyword.end)
        yield from _having_a_value(cell, at, keyword, previous)
        yield from counting_rows(cell, keyword, previous)
        if keyword.terminal == "_PER" and cell.word(at - 2) in ("plus", "minus"):  # "5 plus 2 for each Farm"
            yield keyword
        if previous == "NOUN" and keyword.terminal in _PREDICATES and _is_counted(cell, at):
            for verb in (*_having_a_value(cell, at, keyword, previous), keyword):
                yield PartRead((("_COUNTED", ""), ("PRONOUN", "it"), *verb.meaning), verb.end)
        if previous == "NOUN" and keyword.terminal == "IS" and word == "not":  # "every player not in Forest"
            yield PartRead((("_WHOSE", ""), ("PRONOUN", "it"), *keyword.meaning), keyword.end)
        if keyword.terminal == "PRONOUN" and _follows_a_condition(cell, at):
            yield PartRead((("_THEN", ""), *keyword.meaning), keyword.end)
        if word in ("me", "you", "them") and previous == "VERB" and cell.word(at - 1) in GIVING:
            yield cell.name(at, at + 1, "RECIPIENT")


def _begins_dice(cell: RuleCell, at: int) -> bool:
    return any(piece.kind == "_DICE" for piece in cell.pieces[at : at + 2])


def _follows_a_condition(cell: RuleCell, at: int) -> bool:
    """Whether an effect begins here with no comma, as in "if Gold > 3 they gain 1 Gem"."""
    is_a_deed = cell.begins(at + 1, *_VERBS, "_MAY", "_BECOMES", "WINS") and not cell.begins(at + 1, "HAS")
    return cell.words[at] in ("i", "you", "they") and not {"if", "on"}.isdisjoint(cell.words[:at]) and is_a_deed


def counting_rows(cell: RuleCell, lead: PartRead, previous: str) -> Iterator[PartRead]:
    """Reads "at least 2 players are in Forest" as "there are at least 2 players who are in Forest"."""
    if previous in _BEFORE_A_CONDITION and lead.terminal in ("COMPARE", "NUMBER", "FRACTION"):
        starts = takewhile(lambda at: cell.word(at) not in ("and", ",", ";", "."), range(lead.end, lead.end + 7))
        ends = [end for start in starts for end in cell.ends(start, cell.vocabulary.nouns)]
        if any(cell.begins(end, *_PREDICATES) and _is_counted(cell, end) for end in ends):
            yield PartRead((("_THERE_IS", ""), *lead.meaning), lead.end)


def _is_counted(cell: RuleCell, end: int) -> bool:
    """Whether a number or a share, and then a table's noun, come just before."""
    starts = (at for at in range(1, end) if end in cell.ends(at, cell.vocabulary.nouns))
    return any(_COUNT.search(" ".join(cell.words[:at])) for at in starts)


def _verbs_of(participle: str) -> list[Meaning]:
    stem = participle.removesuffix("ing")
    meanings = (
        each for verb in (stem, stem + "e", stem[:-1]) if stem != participle for each in KEYWORDS.get((verb,), ())
    )
    return [each for each in meanings if each[0][0] in _VERBS]


def _is_idle_adjective(cell: RuleCell, at: int) -> bool:
    is_before_a_name = cell.word(at + 1).isdecimal() or cell.ends(at + 1) or cell.begins(at + 1, "NUMBER")
    return cell.pieces[at].typed in _IDLE_ADJECTIVES and not cell.ends(at) and bool(is_before_a_name)


def _is_all_an_amount(cell: RuleCell, at: int) -> bool:
    return any(end == cell.ends(at)[0] for end in cell.ends(at, cell.vocabulary.amounts))


def _having_a_value(cell: RuleCell, at: int, lead: PartRead, previous: str) -> Iterator[PartRead]:
    """Reads "has a Level of 3" and "with a Level above 3" as "'s Level is" and "whose Level is"."""
    is_with = lead.meaning == (("_WHOSE", ""),) and cell.words[at] == "with"
    is_and = lead.meaning == (("_AND", ""),) and any(word in ("with", "has", "have") for word in cell.words[:at])
    if lead.terminal != "HAS" and not is_with and not is_and:
        return
    has_article = cell.word(lead.end) in ("a", "an")
    start = lead.end + has_article
    for end in cell.ends(start, cell.vocabulary.headers):
        is_of = has_article and cell.word(end) == "of"
        if not is_of and (is_and or not cell.begins(end, "COMPARE", "_BETWEEN")):
            continue
        rest = (*cell.name(start, end).meaning, ("IS", "not" if lead.meaning[0][1] == "not" else "is"))
        openings: list[Meaning] = (
            [lead.meaning] if is_with else [(*lead.meaning, _HOLDER, ("_S", ""))] if is_and else [(("_S", ""),)]
        )
        if lead.terminal == "HAS" and previous in _BEFORE_A_CONDITION:
            openings.append((_HOLDER, ("_S", "")))
        yield from (PartRead((*opening, *rest), end + is_of) for opening in openings)


def with_subject(readings: list[PartRead], previous: str) -> Iterator[PartRead]:
    """A condition may leave out its subject: "at least 3 Gold", "target is Cursed and has a Sword"."""
    verbs = {"HAS": (), "_IN": (("IS", "is"),), "COMPARE": (("HAS", "has"),), "NUMBER": (("HAS", "has"),)}
    for reading in readings if previous in _BEFORE_A_CONDITION else ():
        if reading.terminal == "IS" or (reading.terminal == "COMPARE" and previous in ("_AND", "_OR")):
            yield PartRead((("PRONOUN", "again"), *reading.meaning), reading.end)
        if reading.terminal in verbs:
            yield PartRead((_HOLDER, *verbs[reading.terminal], *reading.meaning), reading.end)


def _ends_a_gift_to_all(cell: RuleCell, at: int) -> bool:
    """As in "all players gain 2 Gold each", where the verb is a plural's."""
    verbs = [word for word in cell.words[:at] if word in ("gain", "lose", "receive", "get", "pay", "spend")]
    return bool(verbs) and not cell.begins(0, "VERB") and cell.word(at + 1) in ("", ".", ";")


def is_idle(cell: RuleCell, at: int, previous: str) -> bool:
    """Whether a word or mark may be passed over, if no other reading of it will do."""
    following = next(cell.keywords(at + 1, ""), PartRead((), 0)).terminal
    is_last = all(each in (";", ".") for each in cell.words[at + 1 :])
    match cell.words[at]:
        case ";" | ".":
            is_doubled = previous in ("", "_END", "_THEN", "_ELSE", "_LP") or following in ("_ELSE", "_RP", "_END")
            return is_last or is_doubled or cell.word(at + 1) in ("or", "and")
        case ",":
            ends_an_aside = following in ("VERB", "ADJUST") and any(
                cell.begins(each, "_EXCEPT", "_TIES") for each in range(at)
            )
            is_doubled = is_last or previous in ("", "_END", "_MAY")
            is_in_a_sum = cell.word(at + 1) in ("plus", "minus")
            return is_doubled or is_in_a_sum or ends_an_aside or following in _AFTER_AN_IDLE_COMMA
        case "do" | "does" | "have" | "has":  # "more Gold than I do"
            return cell.word(at - 2) in ("than", "as")
        case "of":
            return previous != "NAME" or cell.is_amount(at - 1)
        case "and":
            return previous == "_END"
        case "then":
            return previous in ("_END", "_MAY", "IS") or following in ("VERB", "_MAY", "_SET", "ADJUST", "_ROLL")
        case "that":
            is_named = (cell.word(at + 1),) in cell.bound or cell.word(at + 1) == "proposal"
            return is_named or bool(cell.ends(at + 1, cell.vocabulary.nouns))
        case "each":  # "all players each gain"
            return previous in ("NAME", "NOUN", "PRONOUN") and (following == "VERB" or _ends_a_gift_to_all(cell, at))
        case "roll":  # "a DICE6 roll"
            return at > 1 and cell.pieces[at - 2].kind == "_DICE"
    return cell.words[at] in (*ARTICLES, "already", "also", "currently", "$", "£", "€", "¥")
