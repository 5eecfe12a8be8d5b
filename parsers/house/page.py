"""The rows of a House Rules page: actions, rules that run by themselves, terms, and declarations of columns."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property
from typing import Literal, NamedTuple

from parsers.house import slips
from parsers.names import excerpt, fold, nearest, straighten
from parsers.tracker.frames import Frame, frame_of
from parsers.tracker.values import is_blank
from parsers.wiki.tables import ScannedPage, WikiRow, scan
from parsers.wiki.text import visible

Kind = Literal["action", "when", "term", "declaration"]
FLAW = "Flaw"  # stands in for a cell, where the row's own markup is broken
MAX_CHARACTERS = 2000  # in a cell that is parsed

_PARSED = ("Phrase", "Aliases", "When", "Term", "Means", "Requires", "Effects", "Limit", "Who", "On", "Kind")
_OF_ANY_RULE = {
    "Effects": ("effect",),
    "Requires": ("require", "requirement", "requirements", "condition", "conditions"),
    "Limit": ("limits", "frequency", "how often"),
    "Rule": ("rules", "section"),
    "Name": ("action",),
}
# Each header with its other spellings. A table is of the first kind that fits.
_HEADERS: dict[Kind, dict[str, tuple[str, ...]]] = {
    "action": {
        "Phrase": ("phrases",),
        **_OF_ANY_RULE,
        "Who": (),
        "Aliases": ("alias",),
        "Kind": (),
        "On": (),
        "Channel": (),
    },
    "when": {"When": ("whenever", "trigger"), **_OF_ANY_RULE},
    "term": {"Term": ("terms",), "Means": ("meaning",)},
    "declaration": {"Column": ("columns", "value"), "Type": ("kind",), "Range": (), "Default": (), "Table": ()},
}
# A table has the first header of its kind, and one of these.
_TELLING = {"action": {"Phrase"}, "when": {"Effects"}, "term": {"Means"}, "declaration": {"Type", "Range", "Default"}}
_LIKELY_MEANT = {
    "Requires": r"needs?|needed|pre-?\w+|(?:only )?if|restrictions?|eligib\w+|criteria|only when|must",
    "Effects": r"results?|outcomes?|consequences?|does|then|what happens|rewards?|costs?|price",
    "Limit": r"cooldown|uses|per day|timing",
}
_NOTES = re.compile(r"#?|no\.?|notes?|comments?|remarks?|descriptions?|examples?|flavou?r.*|source|added.*|author")
_OPENS_A_LIST = re.compile(r"(?i)(?::|\bthen|\botherwise|\belse)\s*$")


@dataclass(frozen=True)
class HouseRow:
    kind: Kind
    sources: tuple[tuple[str, str], ...]  # each cell's header and wikitext

    @cached_property
    def cells(self) -> dict[str, str]:
        """What a reader sees in each cell that is not blank."""
        shown = ((header, plain(_shown(source))) for header, source in self.sources)
        cells = {header: text for header, text in shown if not is_blank(text)}
        for header in _PARSED:
            if (length := len(cells.get(header, ""))) > MAX_CHARACTERS:
                cells[header] = cells[header][:MAX_CHARACTERS]  # a row with a flaw is still looked into
                cells[FLAW] = f"its {header} cell may have {MAX_CHARACTERS:,} characters at most, and has {length:,}"
        return cells

    def __getitem__(self, header: str) -> str:
        return self.cells.get(header, "")

    @property
    def title(self) -> str:
        if self.kind == "action":
            return " ".join((self["Phrase"] or self["Name"] or self["Effects"]).split()).strip('"')
        if self.kind == "when":
            return " ".join((self["When"] or self["Name"] or self["Effects"]).split())
        if self.kind == "term":
            return " ".join((self["Term"] or self["Means"]).split()).strip('"')
        return f"{self['Table']}'s {self['Column']}" if self["Table"] else self["Column"]


def plain(text: str) -> str:
    """Without a wiki's typography. A times sign stays one, where `straighten` would make it a letter."""
    return straighten(text.replace("×", "*"))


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


class HousePage(NamedTuple):
    rows: list[HouseRow]  # in order
    faults: list[str]  # of whole tables, and of rows that could not be read at all
    warnings: list[str]


def read_house_page(wikitext: str) -> HousePage:
    """Raises Unreadable past the limits of a page."""
    page = scan(wikitext)
    found = HousePage([], list(slips.outside_tables(page)), [])
    for frame in filter(None, (frame_of(page, table, []) for table in page.tables)):
        typed = [header.name for header in frame.headers]
        for kind, known in _HEADERS.items():
            headers = [_header(name, known) for name in typed]
            if next(iter(known)) in headers and _TELLING[kind] & set(headers):
                found.rows.extend(_rows(page, frame, kind, headers))
                found.faults.extend(slips.within(page, frame.table, frame.head[0]))
                for name, header, cell in zip(typed, headers, frame.head[0].cells, strict=False):
                    if not header and cell.is_header == frame.head[0].cells[0].is_header:
                        _note_ignored(name, kind, found)
                break
        else:
            if any(_header(name, _OF_ANY_RULE) == "Effects" for name in typed):
                found.faults.append("A table has an Effects column but no Phrase column, so its rows are not read.")
            elif any(fold(name) == "when" for name in typed) and any(map(_likely_meant, typed)):
                found.faults.append("A table has a When column but no Effects column, so its rows are not read.")
            elif fold(typed[0]) in ("term", "terms"):
                found.warnings.append("A table has a Term column but no Means column, so its rows are not read.")
    return found


def _likely_meant(header: str) -> str | None:
    return next((name for name, pattern in _LIKELY_MEANT.items() if re.fullmatch(pattern, fold(header))), None)


def _note_ignored(header: str, kind: Kind, page: HousePage) -> None:
    ignored = f"The column {excerpt(header)} is ignored."
    if kind in ("action", "when") and (meant := _likely_meant(header)):
        page.faults.append(f"{ignored} If the bot is to enforce it, put its words under the header {meant}.")
    elif not _NOTES.fullmatch(fold(header)):
        page.warnings.append(f"{ignored} The bot reads {', '.join(_HEADERS[kind])}.")


def _header(typed: str, known: dict[str, tuple[str, ...]]) -> str | None:
    """A near miss counts, since to ignore a misspelt Requires would drop every condition."""
    spellings = {spelling: name for name, others in known.items() for spelling in (fold(name), *others)}
    return spellings.get(fold(typed)) or spellings.get(nearest(typed, spellings, 82) or "")


def _rows(page: ScannedPage, frame: Frame, kind: Kind, headers: list[str | None]) -> Iterator[HouseRow]:
    for row in (row for typed in frame.body for row in slips.run_together(typed, len(headers))):
        sources: dict[str, str] = {}
        for header, cell in zip(headers, row.slots, strict=False):
            if header and cell:
                stray = slips.LINE_WITHOUT_PIPE.search(page.masked, cell.start, cell.end)  # another row's
                typed = page.text[cell.start : stray.start() if stray else cell.end].strip(" \t\r")
                sources[header] = f"{sources[header]}\n{typed}" if header in sources else typed.rstrip()
        flaw = frame.table.problem or row.problem or _flaw(page, row, len(headers))
        found = HouseRow(kind, (*sources.items(), *([(FLAW, flaw)] if flaw else [])))
        if found.title:
            yield found


def _flaw(page: ScannedPage, row: WikiRow, width: int) -> str:
    if len(row.slots) > width:
        return "it has more cells than the table has headers"
    before_pipes = (page.text[cell.opens : cell.start] for cell in row.cells)
    if any(text.strip(" |") and not re.match(r"\s*[a-z-]+\s*=", text) for text in before_pipes):
        return "a single | hides the words before it"
    return ""
