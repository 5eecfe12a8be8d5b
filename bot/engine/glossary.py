"""A pack's words, as one game spells them."""

import re
from collections.abc import Mapping, Sequence
from functools import lru_cache
from typing import Any

from parsers.names import fold
from parsers.terms import Renaming

_PLACEHOLDER = re.compile(r"(\{\w+\}|\[\w+:)")

_renaming = lru_cache(maxsize=256)(Renaming)


def _renamed(text: str, terms: Sequence[tuple[str, str]], keep: tuple[str, ...] = ()) -> str:
    for ours, theirs in terms:
        text = _renaming(ours, theirs, keep=keep).in_text(text)
    return text


class Glossary:
    def __init__(
        self,
        terms: Mapping[str, str] | None = None,
        columns: Mapping[str, str] | None = None,
        renamed: Sequence[tuple[str, str]] = (),
    ) -> None:
        """`terms` apply to all text and `columns` to headers alone; then each pair of `renamed` applies to both."""
        self._terms, self._renamed = [*(terms or {}).items(), *renamed], renamed
        self._headers = {fold(ours): _renamed(theirs, renamed) for ours, theirs in (columns or {}).items()}

    @property
    def has_terms(self) -> bool:
        return bool(self._terms)

    @property
    def since_config(self) -> "Glossary":
        """For the config's own values, which are in the game's words as they were before any `rename`."""
        return Glossary(renamed=self._renamed)

    def text(self, text: str, keep: tuple[str, ...] = ()) -> str:
        """`text` in the game's terms, but for the names in `keep`."""
        return _renamed(text, self._terms, keep)

    def header(self, name: str) -> str:
        """The tracker's name for a table, column or single value."""
        if not self._terms and not self._headers:
            return name
        if self._terms and fold(name) not in self._headers:
            self._headers[fold(name)] = self.text(name)
        return self._headers.get(fold(name), name)

    def template(self, template: str) -> str:
        if not self._terms:
            return template
        pieces = _PLACEHOLDER.split(template)
        return "".join(piece if index % 2 else self.text(piece) for index, piece in enumerate(pieces))

    def value(self, value: Any) -> Any:
        """A setting's default, with the terms changed in every string in it."""
        if not self._terms:
            return value
        if isinstance(value, dict):
            return {self.value(key): self.value(item) for key, item in value.items()}
        if isinstance(value, list | tuple):
            return type(value)(map(self.value, value))
        return self.text(value) if isinstance(value, str) else value


VERBATIM = Glossary()
