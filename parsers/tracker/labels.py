"""Single values: in prose, in a template's parameters, or in a table that has no key."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from parsers.names import fold
from parsers.tracker.cells import cell_name, is_heading
from parsers.tracker.frames import Frame
from parsers.tracker.hints import Hints
from parsers.tracker.sheets import Place
from parsers.tracker.templates import labelled_value
from parsers.wiki.mask import NESTED, TEMPLATE, Hidden, cover, hidden_parts, mask, mask_inline
from parsers.wiki.tables import ScannedPage, WikiCell
from parsers.wiki.text import struck_parts, visible

MAX_LABEL_CHARACTERS = 200

_BREAK = re.compile(r"<br\s*+/?>", re.I)
_LABEL = rf"(?P<label>[^:\n]{{1,{MAX_LABEL_CHARACTERS}}}+)"
# A <br>, here as \a, ends a value only if another label follows it.
_BREAK_BEFORE_LABEL = re.compile(rf"(?<!\a)\a++(?=[^:\n\a]{{1,{MAX_LABEL_CHARACTERS}}}+:(?![0-9/])|[ \r]*+$)", re.M)
_LINE = re.compile(
    rf"""^(?P<bullets>[*#:;]*+) (?P<term>(?<=;))? (?!=) {_LABEL}
    (?(term) (?: \n | :[ \t\r]*+\n(?!:[^\n]*:) )? )  # a term's value may be on the next line
    :(?!//) (?P<value>[^\n]*+)""",
    re.MULTILINE | re.VERBOSE,
)
_NEXT_ON_LINE = re.compile(rf"[ ,;.|·•–—-]*+{_LABEL}:(?P<value>[ \t]*+'''[^\n]*?''')")
_SENTENCE = re.compile(
    r"The (?<!\wThe )(?:current )?(?P<label>[A-Z][\w ]{0,60}?) (?:is|are|was)(?: currently| now)? "
    r"(?P<value>'''[^\n]{1,500}?'{3,5})"
)
_BOLD_VALUE = re.compile(r"[ \t]*+'''[^\n]+?'{3,5}")
_BOLD_END = re.compile(r"[ \t]*+(?:'''|</b>|</strong>)")
_PARAMETER = re.compile(r"\|([^|=]*+)=([^|]*+)")


class Label(NamedTuple):
    """`is_marked` is false for a bare `Word: more words`, which may be mere prose."""

    name: str
    where: WikiCell | Place
    is_marked: bool = True


def table_labels(frame: Frame) -> list[Label]:
    """The values of a sideways table, or of one with a column called Value."""
    page, labels = frame.page, []
    if frame.is_sideways:
        for row in (*frame.head, *frame.body):
            cells = row.slots
            if len(cells) <= 2 or all(is_heading(page, cell) for cell in cells[::2]):
                for column in range(0, len(cells), 2):
                    labels.append(Label(_name(cell_name(page, cells[column])), Place(row, column + 1, column + 2)))
    elif [fold(header.name) for header in frame.headers[1:]] == ["value"]:
        labels = [Label(_name(cell_name(page, row.at(0))), Place(row, 1, 2)) for row in frame.body]
    return labels


def row_labels(frame: Frame) -> list[Label]:
    """The values of a table with one row under its headers."""
    return [Label(header.name, Place(frame.body[0], n, frame.width)) for n, header in enumerate(frame.headers)]


def template_labels(page: ScannedPage, hints: Hints) -> Iterator[Label]:
    """The values of templates such as {{badge|Turn|4|green}}, outside tables."""
    prose = _outside_tables(page) if TEMPLATE in page.masked else ""
    for start, end in _templates(page, cover(prose, struck_parts(prose))):
        if found := labelled_value(page.text[start:end], hints):
            yield Label(_name(found[0]), WikiCell(start + found[1].start, start + found[1].start, start + found[1].end))


def _outside_tables(page: ScannedPage) -> str:
    outermost: list[Hidden] = []
    for table in page.tables:
        if not outermost or table.start >= outermost[-1].end:
            outermost.append(Hidden(table.start, table.end, NESTED))
    return cover(page.masked, outermost)


def _templates(page: ScannedPage, prose: str) -> list[tuple[int, int]]:
    parts = hidden_parts(page.text) if TEMPLATE in prose else []
    return [(start, end) for start, end, kind in parts if kind == TEMPLATE == prose[start]]


def prose_labels(page: ScannedPage) -> Iterator[Label]:
    prose = _outside_tables(page)
    for start, end in _templates(page, prose):
        yield from _parameters(page, start + 2, end - 2)
    if "<" in prose:
        prose = cover(prose, struck_parts(prose))
    lines = mask_inline(_BREAK.sub(lambda tag: "\a" * len(tag[0]), prose.replace(NESTED, " ")))
    if "\a" in lines:
        lines = _BREAK_BEFORE_LABEL.sub(lambda tag: "\n" * len(tag[0]), lines)
    in_sentences: set[int] = set()
    for sentence in _SENTENCE.finditer(lines):
        in_sentences.update(range(*sentence.span("value")))  # the colon of a time there ends no label
        yield _label(sentence["label"], *sentence.span("value"), is_marked=False)
    for line in _LINE.finditer(lines):
        if line.end("label") not in in_sentences:
            yield from _line_labels(page, lines, line)


def _line_labels(page: ScannedPage, lines: str, line: re.Match[str]) -> Iterator[Label]:
    label = page.text[line.start("label") : line.end("label")]
    start, end = line.span("value")
    is_marked = line["bullets"].endswith(";") or "'''" in label or "<b>" in label
    if label.count("'''") % 2 or label.count("<b>") > label.count("</b>"):
        # The bold that began in the label ends after the colon, or else after the value.
        if closer := _BOLD_END.match(page.masked, start, end):
            start = closer.end()
        elif closer := re.search(r"'''|</b>", page.masked[start:end]):
            end = start + closer.start()
    elif (bold := _BOLD_VALUE.match(lines, start, end)) and not is_marked:
        is_marked, at = True, bold.end()
        while further := _NEXT_ON_LINE.match(lines, at, end):
            at = further.end()
            yield _label(page.text[further.start("label") : further.end("label")], *further.span("value"))
        # What follows the bold is a remark, unless it goes on with a list.
        if at > bold.end() or not ("'''" in lines[at:end] or lines[at : at + 1] in (",", ";")):
            end = bold.end()
    if is_marked or not lines[start:end][:1].strip():
        yield _label(label, start, end, is_marked)


def _parameters(page: ScannedPage, start: int, end: int) -> Iterator[Label]:
    for found in _PARAMETER.finditer(mask_inline(mask(page.text[start:end]))):
        name = page.text[start + found.start(1) : start + found.end(1)]
        yield _label(name.replace("_", " "), start + found.start(2), start + found.end(2))


def _label(source: str, start: int, end: int, is_marked: bool = True) -> Label:
    return Label(_name(visible(source, inline=True)), WikiCell(start, start, end), is_marked)


def _name(text: str) -> str:
    return " ".join(text.split()).rstrip(" :")
