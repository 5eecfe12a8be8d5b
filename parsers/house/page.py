"""The rows of a House Rules page: actions, and declarations of columns."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property
from typing import Literal

from parsers.house.words import plain
from parsers.names import fold, nearest
from parsers.tracker.frames import Frame, frame_of
from parsers.tracker.values import is_blank
from parsers.wiki.tables import Row, ScannedPage, scan
from parsers.wiki.text import visible

Kind = Literal["action", "declaration"]
FLAW = "Flaw"  # stands in for a cell, where the row's own markup is broken

# The first header of each kind says what its table is.
_HEADERS: dict[Kind, dict[str, tuple[str, ...]]] = {
    "action": {
        "Phrase": ("phrases",),
        "Limit": ("limits", "frequency", "how often"),
        "Requires": ("require", "requirement", "requirements", "condition", "conditions"),
        "Effects": ("effect",),
        "Rule": ("rules", "section"),
        "Who": (),
        "Aliases": ("alias",),
        "Name": ("action",),
    },
    "declaration": {"Column": ("columns", "value"), "Type": ("kind",), "Range": (), "Default": (), "Table": ()},
}
_OPENS_A_LIST = re.compile(r"(?i)(?::|\bthen|\botherwise|\belse)\s*$")


@dataclass(frozen=True)
class HouseRow:
    kind: Kind
    sources: tuple[tuple[str, str], ...]  # each cell's header and wikitext

    @cached_property
    def cells(self) -> dict[str, str]:
        """What a reader sees in each cell that is not blank."""
        shown = ((header, plain(_shown(source))) for header, source in self.sources)
        return {header: text for header, text in shown if not is_blank(text)}

    def __getitem__(self, header: str) -> str:
        return self.cells.get(header, "")

    @property
    def title(self) -> str:
        if self.kind == "action":
            return " ".join((self["Phrase"] or self["Name"] or self["Effects"]).split()).strip('"')
        return f"{self['Table']}'s {self['Column']}" if self["Table"] else self["Column"]


def _shown(source: str) -> str:
    """Bullets that are set in under a line such as "for each player:" are bracketed together."""
    if "\n" not in source:
        return visible(source, inline=True)
    lines: list[str] = []
    depths: list[int] = []
    previous = 0
    for line in filter(str.strip, source.split("\n")):
        depth = len(line) - len(line.lstrip("*#:"))
        while depths and depth < depths[-1]:
            depths.pop()
            lines[-1] += ")"
        opens = depth > previous and _OPENS_A_LIST.search(visible(lines[-1]) if lines else "")
        if opens:
            depths.append(depth)
        lines.append(("(" if opens else "") + line[depth:])
        previous = depth
    return visible("\n".join(lines) + ")" * len(depths))


def read_page(wikitext: str) -> tuple[list[HouseRow], list[str]]:
    """The rows in order, and what is wrong with whole tables. Raises Unreadable past the limits of a page."""
    page, problems = scan(wikitext), []
    rows: list[HouseRow] = []
    for frame in filter(None, (frame_of(page, table, []) for table in page.tables)):
        for kind, known in _HEADERS.items():
            headers = [_header(header.name, known) for header in frame.headers]
            first, second = list(known)[:2]
            if first in headers and (kind == "action" or {second, "Range", "Default"} & set(headers)):
                rows += _rows(page, frame, kind, headers)
                break
            if kind == "action" and "Effects" in headers:
                problems.append("A table has an Effects column but no Phrase column, so its rows are not read.")
    return rows, problems


def _header(typed: str, known: dict[str, tuple[str, ...]]) -> str | None:
    """A near miss counts, since to ignore a misspelt Requires would drop every condition."""
    spellings = {spelling: name for name, others in known.items() for spelling in (fold(name), *others)}
    return spellings.get(fold(typed)) or spellings.get(nearest(typed, spellings, 82) or "")


def _rows(page: ScannedPage, frame: Frame, kind: Kind, headers: list[str | None]) -> Iterator[HouseRow]:
    for row in frame.body:
        sources: dict[str, str] = {}
        for header, cell in zip(headers, row.slots, strict=False):
            if header and cell:
                typed = page.text[cell.start : cell.end].strip(" \t\r")
                sources[header] = f"{sources[header]}\n{typed}" if header in sources else typed.rstrip()
        flaw = frame.table.problem or row.problem or _flaw(page, row, len(headers))
        found = HouseRow(kind, (*sources.items(), *([(FLAW, flaw)] if flaw else [])))
        if found.title:
            yield found


def _flaw(page: ScannedPage, row: Row, width: int) -> str:
    if len(row.slots) > width:
        return "it has more cells than the table has headers"
    before_pipes = (page.text[cell.opens : cell.start] for cell in row.cells)
    if any(text.strip(" |") and not re.match(r"\s*[a-z-]+\s*=", text) for text in before_pipes):
        return "a single | hides the words before it"
    return ""
