"""The ways in which the words at one place of a rule can be read. Names need no quoting, so there are often several."""

import re
from collections.abc import Iterator

from parsers.house.cell import MAX_NAME_WORDS, PartRead, RuleCell
from parsers.house.idioms import GIVING, counting_rows, idioms, is_idle, with_subject
from parsers.house.keywords import ARTICLES, KEYWORDS, RESERVED
from parsers.house.pieces import without_articles

_BEFORE_A_VALUE = ("IS", "COMPARE", "_IN", "_S")
_BEFORE_ROWS = ("QUANTIFIER", "OTHER", "_FOR_EACH", "_RANDOM", "FUNCTION", "_THERE_IS")
_NEVER_IN_A_NAME = ("FILLER", "_MAY", "_INSTEAD", "_FOR_A_PRICE", "IF")


def readings(cell: RuleCell, at: int, previous: str) -> list[PartRead]:
    """The likeliest first. `previous` is the terminal before."""
    piece, deeds = cell.pieces[at], list(_deeds(cell, at))
    if deeds and previous == "_ALSO":  # in "gain 1 Gold and Blow Up", it is no thing to be gained
        return []
    if share := re.fullmatch(r"([0-9]{1,9}) / ([0-9]{1,9}) of", " ".join(cell.words[at : at + 4])):
        return [PartRead((("FRACTION", f"{share[1]}/{share[2]}"),), at + 4)]
    is_own_name = previous == "_TO" and any(_own_name(cell, at, "_THEN")) and cell.is_unknown(at)
    if is_own_name:  # in "spend 1 Gold to Forage", Forage is nobody to pay
        return []
    names = list(_names(cell, at, previous))
    if piece.kind not in ("word", "mark"):
        own = PartRead(((piece.kind, piece.typed[1:-1] if piece.kind in ("STRING", "SLOT") else piece.typed),), at + 1)
        longer = [name for name in names if name.end > at + 1]
        return [*longer, *counting_rows(cell, own, previous), own, *with_subject([own], previous)]
    keywords = list(cell.keywords(at, previous))
    ordered = names + keywords if _is_plainly_a_name(cell, at, keywords) else keywords + names
    ordered.sort(key=lambda reading: -reading.end)
    if (piece.folded,) in cell.bound and previous == "VERB" and cell.word(at - 1) in GIVING:  # "give target 2 Gold"
        is_plainly = cell.word(at + 1) in ARTICLES or cell.word(at + 1).isdecimal()
        ordered.insert(0 if is_plainly else len(ordered), cell.name(at, at + 1, "RECIPIENT"))
    return [
        *deeds,
        *(_own_name(cell, at, previous) if not keywords else ()),
        *idioms(cell, at, previous, keywords),
        *ordered,
        *with_subject(keywords, previous),
        *_last_resorts(cell, at, names),
        *([PartRead((), at + 1)] if is_idle(cell, at, previous) else []),
    ]


def _is_plainly_a_name(cell: RuleCell, at: int, keywords: list[PartRead]) -> bool:
    """If so, it comes before a word of the language that is as long."""
    typed, key = cell.pieces[at].typed, (cell.words[at],)
    if key in cell.vocabulary.headers and any(each.terminal == "UNIT" for each in keywords):
        return True
    return key in cell.bound or (
        key in cell.vocabulary.all and ((typed.istitle() and typed != "I") or key not in RESERVED)
    )


def _own_name(cell: RuleCell, at: int, previous: str) -> Iterator[PartRead]:
    """The move's own name adds nothing in "may spend 1 Energy to Forage" or "may Raid another player by ..."."""
    for end in range(min(at + MAX_NAME_WORDS, len(cell.words)), at, -1) if previous in ("_MAY", "_THEN") else ():
        if without_articles(cell.words[at:end]) in cell.own_names and "may" in cell.words[:at]:
            yield from (PartRead(((terminal, ""),), end) for terminal in ("STOP", "_CHOOSE"))


def _deeds(cell: RuleCell, at: int) -> Iterator[PartRead]:
    for end in range(min(at + MAX_NAME_WORDS + 2, len(cell.words)), at, -1) if cell.vocabulary.deeds else ():
        if deed := cell.vocabulary.deeds.get(without_articles(cell.words[at:end])):
            yield PartRead((("DEED", deed),), end)


def _names(cell: RuleCell, at: int, previous: str) -> Iterator[PartRead]:
    known, run = cell.ends(at), _run_end(cell, at)
    # In "Gold Coin" an unknown word makes one name with the known one beside it.
    # But not so in a new row's "Cargo one of Tea, Silk, Flag Red".
    is_cell = previous == "_COMMA" and "with" in cell.words[:at] and cell.ends(at, cell.vocabulary.headers)
    if not is_cell and any(map(cell.is_unknown, range(max(known, default=at), run))):
        yield cell.name(at, run)
    for end in known:
        yield from (cell.name(at, end, terminal) for terminal in _roles(cell, at, end, previous))


def _roles(cell: RuleCell, at: int, end: int, previous: str) -> list[str]:
    """The terminals that a known name can be."""
    key, roles, vocabulary = cell.words[at:end], ["NAME"], cell.vocabulary
    if key in vocabulary.nouns:
        is_filtered = cell.begins(end, "_WHOSE", "_WITH", "_SAME", "_IN")
        is_value = previous in _BEFORE_A_VALUE or (previous == "VERB" and key in cell.bound)
        is_value |= previous == "_TO" and cell.word(end) == "with"  # "to Ships with Hull 3"
        roles.insert(0 if is_filtered and not is_value else 1, "NOUN")
    elif key in vocabulary.traits:
        roles.append("NOUN")
    if key in vocabulary.traits and (cell.ends(end, vocabulary.nouns) or cell.ends(end, vocabulary.traits)):
        roles.insert(0 if previous in _BEFORE_ROWS else len(roles), "TRAIT")  # "every Cursed player"
    return [*roles, "DEFINED"] if key in cell.defined else roles


def _run_end(cell: RuleCell, at: int) -> int:
    """The end of the words from `at` that could be one name: all capitalised, or all unknown."""
    pieces = cell.pieces
    end, capitals = at, pieces[at].typed[0].isupper()
    while end < min(len(pieces), at + MAX_NAME_WORDS):
        word = end + 1 if end > at and _is_hyphen(cell, end) else end
        piece = pieces[word]
        if piece.kind != "word" or cell.is_keyword(word) or (piece.folded,) in cell.bound:
            break
        if not (cell.is_unknown(word) or (capitals and piece.typed[0].isupper())):
            break
        end = word + 1
    return end


def _is_hyphen(cell: RuleCell, at: int) -> bool:
    """As in "Half-Elf", unlike "Gold - Toll"."""
    start = cell.pieces[at].start
    return cell.words[at] == "-" and bool(cell.word(at + 1)) and " " not in cell.text[start - 1 : start + 2]


def _last_resorts(cell: RuleCell, at: int, tried: list[PartRead]) -> Iterator[PartRead]:
    """Capitalised words can be a name even if some are the language's own, and so can its unreserved words."""
    is_an_opening = cell.words[at] in (*ARTICLES, "then", "also", "otherwise", "else") and cell.starts_sentence(at)
    if cell.word(at - 1) in ("", ";") or is_an_opening:
        return
    places = range(at, min(len(cell.words), at + MAX_NAME_WORDS))
    capitalised = next((end for end in places if not cell.pieces[end].typed.istitle()), places.stop)
    unreserved = next((end for end in places if not _is_unreserved(cell, end)), places.stop)
    for end in dict.fromkeys([*range(capitalised, at, -1), unreserved]):
        if end > at and all(end != reading.end for reading in tried):
            yield cell.name(at, end)


def _is_unreserved(cell: RuleCell, at: int) -> bool:
    key = (cell.words[at],)
    if key in RESERVED or not key[0].isalpha() or cell.ends(at):
        return False
    is_a_value = cell.word(at - 1) in ("to", "is") and cell.word(at + 1) in ("", ".", ";")  # "set Side to both"
    return (
        is_a_value
        or cell.is_unknown(at)
        or any(meaning[0][0] not in _NEVER_IN_A_NAME for meaning in KEYWORDS.get(key, ()))
    )
