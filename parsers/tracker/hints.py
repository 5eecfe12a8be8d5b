"""What the rest of the game says about how its tracker is to be read and written."""

import re
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from functools import cached_property

from parsers.names import fold, inflections
from parsers.tracker.symbols import SYMBOL
from parsers.wiki.text import ADDRESS

_ORDINALS = ("first", "second", "third", "fourth", "fifth", "sixth")
_ARGUMENT = (
    rf'\b(?:({"|".join(_ORDINALS)}|\d)(?:st|nd|rd|th)? (?:argument|parameter)|(?:argument|parameter) (?:is )?"?(\w+))'
)
_QUOTED = re.compile(r'"([^"\n]{1,60})"')
_CAPITALISED = r"\b(?!I\b)[A-Z][\w'-]*(?:(?: and | & | ?/ ?| )[A-Z][\w'-]*)*"
_BEFORE_AMOUNT = r"(?i:[\d}]|\b(?:an?|one|two|three|increase|decrease|reduce|raise|lower)) (?:my |the )?"
_AMOUNT = rf"{_BEFORE_AMOUNT}(?=([A-Z][\w ]{{0,100}}))"


@dataclass(frozen=True)
class Hints:
    """The ledger stores these, so a new field needs a default."""

    names: tuple[str, ...] = ()  # each is one name, whatever marks or "and" it has
    addresses: tuple[str, ...] = ()  # web addresses that may be written as links
    arguments: tuple[tuple[str, str], ...] = ()  # a template, and the number or name of the argument that is its value
    amounts: tuple[str, ...] = ()  # folded, the words after a number or "increase": the Lives of "lose 1 Life"

    def is_amount(self, column: str) -> bool:
        forms = inflections(fold(column)) | {fold(column)}
        return any(f"{words} ".startswith(f"{form} ") for words in self.amounts for form in forms)

    def knows(self, name: str) -> bool:
        return fold(name) in self._spellings

    @cached_property
    def _spellings(self) -> frozenset[str]:
        return frozenset(form for name in self.names for form in inflections(fold(name)) | {fold(name)})


NO_HINTS = Hints()


def hints_in(rows: Iterable[Mapping[str, str]]) -> Hints:
    """From the trusted rows of a House Rules page, each as its cells' text by header."""
    names, addresses, amounts, arguments = [], [], [], {}
    for row in rows:
        text = "\n".join(row.values())
        addresses += ADDRESS.findall(text)
        names += _QUOTED.findall(text) + re.findall(_CAPITALISED, _QUOTED.sub("\n", text)) + SYMBOL.findall(text)
        amounts += [fold(words) for words in re.findall(_AMOUNT, text)]
        if argument := declared_argument(row.get("Type", "")):
            arguments[template_name(row.get("Column", ""))] = argument
    return Hints(_each_once(names), _each_once(addresses), tuple(arguments.items()), _each_once(amounts))


def _each_once(texts: list[str]) -> tuple[str, ...]:
    return tuple(dict.fromkeys(texts))


def declared_argument(kind: str) -> str | None:
    """The 2 of a Type such as "template whose value is argument 2". "" if it names none, and None for other Types."""
    kind = fold(kind)
    if not re.match(r"(?:a )?template\b", kind):
        return None
    if not (found := re.search(_ARGUMENT, kind)):
        return ""
    return str(_ORDINALS.index(found[1]) + 1) if found[1] in _ORDINALS else found[1] or found[2]


def template_name(typed: str) -> str:
    return fold(typed.strip("{} \n").replace("_", " ")).removeprefix("template:")
