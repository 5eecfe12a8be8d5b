"""Sorting all that is on a page into named tables and single values."""

import re
from bisect import bisect
from collections.abc import Iterator
from functools import cached_property

from parsers.names import fold
from parsers.tracker.cells import cell_name
from parsers.tracker.frames import Frame, frame_of
from parsers.tracker.hints import NO_HINTS, Hints
from parsers.tracker.labels import Label, prose_labels, row_labels, table_labels, template_labels
from parsers.tracker.shapes import NAME_HEADERS, Shape, ShapeMatch, is_titled, match_shapes, stem
from parsers.tracker.sheets import Grid, Sheet, is_grid
from parsers.wiki.tables import ScannedPage, WikiCell
from parsers.wiki.text import headings, visible

_TITLE_LINE = re.compile(r"'''[^']++''':?|;[^:]++:?")


class PageSurvey:
    """`sheets` holds the tables that are joined under each folded name."""

    def __init__(self, page: ScannedPage, shapes: tuple[Shape, ...], hints: Hints) -> None:
        self.page, self._hints = page, hints
        self.sheets: dict[str, list[Sheet]] = {}
        self._table_labels: list[Label] = []
        frames = list(_frames(page))
        grids = _name_grids([frame for frame in frames if is_grid(frame)], [shape for shape in shapes if shape.grid])
        keyed = [frame for frame in frames if frame not in grids]
        matches = match_shapes(keyed, [shape for shape in shapes if not shape.grid])
        for frame in frames:
            if match := matches.get(frame.table.start):
                sheet: Sheet | None = Sheet(match.shape.name, match.frame, match.key, hints)
            else:
                sheet = grids.get(frame) or self._unexpected(frame, list(matches.values()))
            if sheet:
                self.sheets.setdefault(fold(sheet.name), []).append(sheet)

    @cached_property
    def labels(self) -> dict[str, list[Label]]:
        """The single values by folded label. Mere prose gives way to a value that is marked as one."""
        found: dict[str, list[Label]] = {}
        for label in sorted((*prose_labels(self.page), *self._table_labels), key=_offset):
            if label.name:
                found.setdefault(fold(label.name), []).append(label)
        cells = (label.where for same in found.values() for label in same if isinstance(label.where, WikiCell))
        taken = bytearray(len(self.page.text) + 1)  # 1 at each place that is part of a value
        for cell in cells:
            taken[cell.start : cell.end] = b"\1" * (cell.end - cell.start)
        named = set(found)
        for label in template_labels(self.page, self._hints):
            if fold(label.name) not in named and not taken[_offset(label)]:
                found.setdefault(fold(label.name), []).append(label)
        return {name: [label for label in same if label.is_marked] or same for name, same in found.items()}

    @cached_property
    def typed_rows(self) -> dict[tuple[str, str], list[object]]:
        """By folded table and name, all that a row's reading depends on. Only for tables whose rows stand alone."""
        typed: dict[tuple[str, str], list[object]] = {}
        for table, sheets in self.sheets.items():
            frames = [sheet.frame for sheet in sheets]
            if any(frame.table.problem or any(row.problem for row in frame.head) for frame in frames):
                continue
            if all(sheet.has_own_rows for sheet in sheets) and not any(r.spread for f in frames for r in f.body):
                layout = [(sheet.key, sheet.columns, sheet.frame.width) for sheet in sheets]
                for number, sheet in enumerate(sheets):
                    for name, same in sheet.entries.items():
                        typed.setdefault((table, name), [layout]).extend(
                            (number, self.page.text[row.body : row.end], row.masked, row.problem)
                            for _, row, _, _ in same
                        )
        return typed

    def _unexpected(self, frame: Frame, matches: list[ShapeMatch]) -> Sheet | None:
        """Read a table that no shape asked for."""
        if labels := [] if frame.table.problem else table_labels(frame):
            self._table_labels += labels
            return None
        frame = frame.turned() if frame.is_sideways else frame
        key = frame.first_column
        name = frame.headers[key].name or "Name"
        # Name could head a table of anything, so it alone does not join one to a shape's.
        if stem(name) != stem("name") and (match := next((m for m in matches if m.key_stem == stem(name)), None)):
            return Sheet(match.shape.name, frame, key, self._hints)
        if len(frame.body) == 1 and not (frame.transposed or frame.table.problem or fold(name) in NAME_HEADERS):
            # Nothing tells a row of single values from a table that is down to one row, so it may be read as both.
            self._table_labels += row_labels(frame)
            if not any(map(str.isalpha, cell_name(self.page, frame.body[0].at(key)))):
                return None
        if (
            frame.titles
            and stem(name) == stem("name")
            and self._is_of_other_things(Sheet(name, frame, key, self._hints))
        ):
            return Sheet(frame.titles[0], frame, key, self._hints)
        alike = (same[0].name for same in self.sheets.values() if stem(same[0].name) == stem(name))
        return Sheet(next(alike, name), frame, key, self._hints)

    def _is_of_other_things(self, sheet: Sheet) -> bool:
        """Whether earlier tables have this one's key header, but none of its rows and not all its columns."""
        earlier = self.sheets.get(fold(sheet.name), [])
        return bool(earlier) and all(
            other.entries.keys().isdisjoint(sheet.entries) and not sheet.frame.spellings <= other.frame.spellings
            for other in earlier
        )


def _frames(page: ScannedPage) -> Iterator[Frame]:
    found = list(headings(page.text, page.masked))
    starts = [start for _, _, start, _ in found]
    for table in page.tables:
        nearest = bisect(starts, table.start)
        titles = [found[nearest - 1][0]] if nearest else []
        # A bold line just above a table serves as its heading.
        above = page.masked[max(table.start - 200, 0) : table.start].rstrip().rpartition("\n")[2]
        if _TITLE_LINE.fullmatch(above):
            titles.insert(0, visible(above).rstrip(":"))
        if frame := frame_of(page, table, titles):
            yield frame


def _name_grids(frames: list[Frame], shapes: list[Shape]) -> dict[Frame, Grid]:
    grids = {}
    for frame in frames:
        titled = ((shape.name, column) for shape in shapes for column in shape.columns if is_titled(frame, column))
        name, column = shapes[0].name if shapes else "Cell", frame.titles[0] if frame.titles else "Contents"
        if len(frames) == 1 and shapes and shapes[0].columns:
            column = shapes[0].columns[0]
        name, column = next(titled, (name, column))
        grids[frame] = Grid(name, frame, 0, NO_HINTS, column)
    return grids


def _offset(label: Label) -> int:
    return label.where.row.start if isinstance(label.where, tuple) else label.where.start
