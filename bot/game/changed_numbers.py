"""The numbers that an amendment changed, and where a house rule still has one."""

import re
from collections.abc import Mapping
from difflib import SequenceMatcher
from itertools import zip_longest

from parsers.names import SMALL_NUMBERS, fold

_VALUES = {word: str(value) for word, value in SMALL_NUMBERS.items()} | {"once": "1", "twice": "2"}
_TOKEN = re.compile(r"\w+(?:[.,:]\d+)*%?")
_MAX_TOKENS = 5000


def _value(token: str) -> str | None:
    """The same for "two" and "2", and for "DICE6" and "1d6"."""
    word = fold(token)
    if dice := re.fullmatch(r"(\d*)d(?:ice)?(\d+)", word):
        return f"{dice[1] or 1}d{dice[2]}"
    return word.replace(",", "").removesuffix("%") if word[0].isdigit() else _VALUES.get(word)


def changed_numbers(old: str, new: str) -> list[tuple[str, str]]:
    """Each as the two texts write it; the second is blank if nothing took its place."""
    before, after = (_TOKEN.findall(text)[:_MAX_TOKENS] for text in (old, new))
    pairs: list[tuple[str, str]] = []
    for tag, start, end, new_start, new_end in SequenceMatcher(None, before, after, autojunk=False).get_opcodes():
        if tag in ("replace", "delete"):
            went, came = filter(_value, before[start:end]), filter(_value, after[new_start:new_end])
            pairs += [pair for pair in zip_longest(went, came, fillvalue="") if pair[0]]
    return [(went, came) for went, came in dict.fromkeys(pairs) if not came or _value(went) != _value(came)]


def clause_with(number: str, cells: Mapping[str, str]) -> str | None:
    """The first clause of a row's cells that has the number."""
    clauses = (clause.strip() for text in cells.values() for clause in re.split(r"[;\n]", text))
    return next((clause for clause in clauses if _value(number) in map(_value, _TOKEN.findall(clause))), None)
