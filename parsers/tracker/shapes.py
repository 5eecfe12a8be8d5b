"""Deciding which table is the one that a caller expects, and which column is its key."""

import re
from dataclasses import dataclass
from functools import lru_cache
from typing import NamedTuple

from parsers.names import fold
from parsers.tracker.frames import Frame

NAME_HEADERS = ("name", "player")


@dataclass(frozen=True)
class Shape:
    """A hint of a table that a caller expects: what its rows are, and the columns that it will ask for."""

    name: str
    columns: tuple[str, ...] = ()
    grid: bool = False


class ShapeMatch(NamedTuple):
    shape: Shape
    frame: Frame
    key: int
    columns: frozenset[str]
    is_named: bool

    @property
    def key_stem(self) -> str:
        return stem(self.frame.headers[self.key].name)

    @property
    def is_plain(self) -> bool:
        """Whether the table would have the shape's name even without the hint."""
        return self.is_named and self.key == self.frame.first_column and not self.frame.is_sideways

    @property
    def score(self) -> int:
        return 2 * len(self.columns) + 3 * self.is_named + (self.key == self.frame.first_column)


@lru_cache(maxsize=4096)
def stem(name: str) -> str:
    """A form that a noun shares with its plural."""
    word = fold(name).rstrip("s")
    for ending, shared in (("ie", "y"), ("men", "man"), ("[vf]e", "f"), ("(?<=[sxzho])e", "")):
        word = re.sub(ending + "$", shared, word)
    return word.rstrip("s") or fold(name)


def is_titled(frame: Frame, name: str) -> bool:
    words = " ".join(map(stem, name.split()))
    return any(f" {words} " in f" {' '.join(map(stem, title.split()))} " for title in frame.titles)


def match_shapes(frames: list[Frame], shapes: list[Shape]) -> dict[int, ShapeMatch]:
    """The best shape for each table that has one, by the table's offset."""
    matches = [match for frame in frames for match in _candidates(frame, shapes)]
    taken: dict[int, ShapeMatch] = {}
    for match in sorted(matches, key=lambda match: -match.score):
        earlier = [other for other in taken.values() if other.shape.name == match.shape.name]
        if match.frame.table.start not in taken and (not earlier or _continues(match, earlier)):
            taken[match.frame.table.start] = match
    return taken


def _candidates(frame: Frame, shapes: list[Shape]) -> list[ShapeMatch]:
    found = [match for shape in shapes if (match := _match(frame, shape))]
    if frame.is_sideways:
        found = [match for match in found if match.is_named and match.columns]
    if shapes and not any(match.columns for match in found):
        turned = frame.turned()
        # Without header cells or a key, a price list of Wood and Stone would pass for a table with those columns.
        found += [
            match
            for shape in shapes
            if (match := _match(turned, shape))
            and match.columns
            and (frame.is_sideways or match.key == 0)
            and (match.is_named or match.key_stem in NAME_HEADERS or frame.has_side_headers)
        ]
    return found


def _match(frame: Frame, shape: Shape) -> ShapeMatch | None:
    wanted = frozenset(map(fold, shape.columns))
    present = wanted & frame.spellings
    stems = [stem(header.name) for header in frame.headers]
    if stem(shape.name) in stems:
        key = stems.index(stem(shape.name))
        if present or key == frame.first_column:
            return ShapeMatch(shape, frame, key, present, is_named=True)
    others = [column for column, header in enumerate(frame.headers) if not header.spellings & wanted]
    name_stems = (*NAME_HEADERS, "player name", stem(f"{shape.name} name"))
    names = [column for column in others if stems[column] in name_stems]
    if names and ((present and 2 * len(present) >= len(wanted)) or is_titled(frame, shape.name)):
        return ShapeMatch(shape, frame, names[0], present, is_named=False)
    key = next((column for column in others if column >= frame.first_column), -1)
    return (
        ShapeMatch(shape, frame, key, present, is_named=False) if key >= 0 and 2 * len(present) > len(wanted) else None
    )


def _continues(match: ShapeMatch, earlier: list[ShapeMatch]) -> bool:
    """Whether a further table belongs with those that a shape has: it adds columns, or repeats their headers."""
    if match.is_plain or any(other.frame.spellings == match.frame.spellings for other in earlier):
        return True
    is_keyed_alike = match.is_named or any(other.key_stem == match.key_stem for other in earlier)
    return is_keyed_alike and bool(match.columns.difference(*(other.columns for other in earlier)))
