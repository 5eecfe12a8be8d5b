"""The numbers that packs cite in the Ruleset's text."""

import re
from dataclasses import dataclass
from decimal import Decimal
from functools import cached_property
from typing import Any

from bot.engine.settings import conform

_NUMBER = r"(?<![\d.])(\d{1,9}(?:\.\d{1,6})?)(?!\.?\d)"
_HOLES = {"{n}": _NUMBER, "{_}": r"\d{1,9}"}  # the cited number, and any other


def tokens(text: str) -> list[str]:
    """Two texts with the same tokens differ only in spacing."""
    return re.findall(r"\w+|\S", text)


@dataclass(frozen=True)
class Citation:
    setting: str  # "pack.name"
    like: Any  # the setting's default
    wordings: tuple[str, ...]

    @cached_property
    def _patterns(self) -> list[re.Pattern[str]]:
        def pattern(wording: str) -> str:
            parts = [_HOLES.get(part) or re.escape(part) for part in re.findall(r"\{[n_]\}|\w+|\S", wording)]
            return r"(?<!\w)" + r"\s*".join(parts) + (r"(?!\w)" if wording[-1].isalnum() else "")

        return [re.compile(pattern(wording), re.IGNORECASE) for wording in self.wordings]

    def matches(self, text: str) -> list[re.Match[str]]:
        return [match for pattern in self._patterns for match in pattern.finditer(text)]

    def number(self, text: str) -> Decimal | None:
        """The number that the text states, if it states just one and that suits the setting."""
        numbers = {Decimal(match[1]) for match in self.matches(text)}
        try:
            (number,) = numbers
            conform(number, self.like)
        except ValueError:
            return None
        return number


def only_cited_numbers_differ(old: str, new: str, citations: list[Citation]) -> bool:
    followed = [citation for citation in citations if citation.number(new) is not None]

    def blanked(text: str) -> list[str]:
        spans = {match.span(1) for citation in followed for match in citation.matches(text)}
        for start, end in sorted(spans, reverse=True):
            text = f"{text[:start]}\0{text[end:]}"
        return tokens(text)

    return blanked(old) == blanked(new)
