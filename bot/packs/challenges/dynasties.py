"""The two forms of a Dynasty's name: "The Third Dynasty of Myke" and "Myke III"."""

import re
from collections.abc import Iterable
from dataclasses import dataclass, field
from functools import cache

_HIGHEST = 999
_SMALL = (
    *("", "First", "Second", "Third", "Fourth", "Fifth", "Sixth", "Seventh", "Eighth", "Ninth", "Tenth", "Eleventh"),
    *("Twelfth", "Thirteenth", "Fourteenth", "Fifteenth", "Sixteenth", "Seventeenth", "Eighteenth", "Nineteenth"),
)
_UNITS = ("", "One", "Two", "Three", "Four", "Five", "Six", "Seven", "Eight", "Nine")
_TENS = ("", "", "Twenty", "Thirty", "Forty", "Fifty", "Sixty", "Seventy", "Eighty", "Ninety")
_ROMAN_DIGITS = ("", "I", "II", "III", "IV", "V", "VI", "VII", "VIII", "IX")
_LONG = re.compile(r"(?:the )?(?P<number>.+?) (?:dynasty of (?P<emperor>.+)|meta-?dynasty)", re.IGNORECASE)
_SHORT = re.compile(r"(?:(?:the )?meta-?dynasty|(?P<emperor>.+)) (?P<number>[ivxlcdm]+)", re.IGNORECASE)
_STRAIGHT = str.maketrans("‘’‐‑–", "''---")


def _in_words(number: int) -> str:
    (hundreds, rest), (tens, units) = divmod(number, 100), divmod(number % 100, 10)
    if hundreds:
        return f"{_UNITS[hundreds]} Hundred" + (f" and {_in_words(rest)}" if rest else "th")
    if tens < 2:
        return _SMALL[number]
    return f"{_TENS[tens]}-{_SMALL[units]}" if units else _TENS[tens].replace("ty", "tieth")


def _ordinals(number: int) -> list[str]:
    words = _in_words(number)
    forms = [words, words.replace(" and ", " "), words.removeprefix("One "), f"{number}{words[-2:]}"]
    return [*forms, *(form.replace("-", " ") for form in forms)]


def _roman(number: int) -> str:
    places = zip(f"{number:03}", ("CDM", "XLC", "IVX"), strict=True)
    return "".join(_ROMAN_DIGITS[int(digit)].translate(str.maketrans("IVX", letters)) for digit, letters in places)


@cache
def _numbers() -> dict[str, int]:
    return {form.lower(): n for n in range(1, _HIGHEST + 1) for form in (*_ordinals(n), _roman(n))}


@dataclass(frozen=True)
class Dynasty:
    """Equal to any other spelling of itself. A name in neither form has no number, and is equal only to itself."""

    key: str
    number: int = 0
    emperor: str = field(default="", compare=False)  # blank for a Metadynasty

    @classmethod
    def named(cls, name: str) -> "Dynasty":
        name = " ".join(name.translate(_STRAIGHT).split())
        for match in filter(None, (_LONG.fullmatch(name), _SHORT.fullmatch(name))):
            if number := _numbers().get(match["number"].lower()):
                emperor = match["emperor"] or ""
                return cls(emperor.casefold().replace("_", " "), number, emperor)
        return cls(name.casefold())

    def shares_heritage(self, other: "Dynasty") -> bool:
        return self.key == other.key if self.emperor and other.emperor else self == other and self != Dynasty("")

    def spellings(self) -> list[str]:
        """The long form comes first."""
        kind = f"Dynasty of {self.emperor}" if self.emperor else "Metadynasty"
        long_forms = [f"The {ordinal} {kind}" for ordinal in _ordinals(self.number)]
        return [*long_forms, f"{self.emperor or kind} {_roman(self.number)}"]


def spellings_of(entries: Iterable[tuple[str, ...]]) -> dict[str, str]:
    """The long form by each spelling, for the Dynasties in a list whose entries may go by several names."""
    found: dict[Dynasty, list[str]] = {}
    for names in entries:
        # The long form is believed first, since a theme such as "World War II" looks like the short one.
        dynasties = map(Dynasty.named, sorted(names, key=lambda name: not _LONG.fullmatch(name)))
        if dynasty := next((each for each in dynasties if each.number), None):
            found.setdefault(dynasty, dynasty.spellings())
    return {spelling: spellings[0] for spellings in found.values() for spelling in spellings}
