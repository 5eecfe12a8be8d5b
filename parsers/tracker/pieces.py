"""A cell's wikitext as a row of pieces, each an item of a list, and what the pieces show."""

import html
import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import NamedTuple

from parsers.tracker.hints import NO_HINTS, Hints
from parsers.tracker.symbols import SYMBOL, run_in
from parsers.tracker.templates import Argument, value_of
from parsers.tracker.values import BULLET
from parsers.wiki.mask import COMMENT, INLINE, NOTE, TEMPLATE, cover, hidden_parts, mask, mask_inline
from parsers.wiki.text import ADDRESS, ENTITY, struck_parts, visible

# Whether "and" or a slash really parts two items does not matter here: an edit keeps both sides either way.
_GAP = re.compile(
    r"(?<![ \t])[ \t]*+(?:[,;](?![0-9]{3})(?: *+(?:and|&) )?|/|(?<= )(?:and|&)(?= )|(?=[\r\n\a])"
    rf"|{BULLET})[ \t]*+(?:(?:\r?\n[*#:]*+|\a++)[ \t]*+(?:{BULLET} ?)?)*+"
)
_IN_GAPS = frozenset(" ,;/&•·")
_PADDING = "\b"  # keeps the places of what follows an entity
_BREAK = re.compile(r"<br\s*+/?>", re.I)
_WORD = re.compile(r"[^\W\d]{2}")
_STRUCK_OR_PICTURE = re.compile(r"<|\[\[")


class Piece(NamedTuple):
    """An item's wikitext, and the separator that was typed before it."""

    gap: str
    source: str


def mask_unseen(source: str) -> str:
    masked = mask(source)
    return cover(masked, struck_parts(masked))


def pieces_of(source: str) -> list[Piece]:
    """Put end to end, they are `source` again."""
    masked = _BREAK.sub(lambda tag: "\a" * len(tag[0]), mask_unseen(source))
    masked = mask_inline(ENTITY.sub(_as_mark, masked))
    masked = ADDRESS.sub(lambda address: INLINE * len(address[0]), masked)
    cuts = sorted([*_gaps_in(masked), *_between_templates(source, masked)])
    pieces, gap, at = [], "", 0
    for start, end in cuts:
        if start or not is_line_break(source[:end]):  # a first bullet has nothing before it
            pieces += _signs_apart(Piece(gap, source[at:start]))
        gap, at = source[start:end], end
    return pieces + _signs_apart(Piece(gap, source[at:]))


def _as_mark(entity: re.Match[str]) -> str:
    """A separator or a space counts as one however it is typed, such as "&bull;"."""
    character = html.unescape(entity[0]).replace("\xa0", " ")
    return character.ljust(len(entity[0]), _PADDING) if character in _IN_GAPS else entity[0]


def _gaps_in(masked: str) -> list[tuple[int, int]]:
    places: Sequence[int] = range(len(masked) + 1)
    if _PADDING in masked:
        places = [place for place in places if not masked.startswith(_PADDING, place)]
    return [(places[gap.start()], places[gap.end()]) for gap in _GAP.finditer(masked.replace(_PADDING, "")) if gap[0]]


def is_line_break(gap: str) -> bool:
    return "\n" in gap or "<" in gap


def _between_templates(source: str, masked: str) -> Iterator[tuple[int, int]]:
    previous = None
    for start, end, kind in hidden_parts(source):
        if kind == TEMPLATE == masked[start]:
            if previous is not None and not masked[previous:start].strip(" " + COMMENT + NOTE):
                yield start - (masked[start - 1] == " "), start
            previous = end


def _signs_apart(piece: Piece) -> list[Piece]:
    """A run of emoji is a piece for each. Bold, or a note after it, stays with the nearest."""
    if piece.source.isascii() or len(run_in(visible(piece.source, inline=True))) < 2:
        return [piece]
    signs = list(SYMBOL.finditer(mask_inline(mask_unseen(piece.source))))
    pieces, gap, at = [], piece.gap, 0
    for sign in signs[1:]:
        before = piece.source[at : sign.start()]
        pieces.append(Piece(gap, before.rstrip(" ")))
        gap, at = before[len(before.rstrip(" ")) :], sign.start()
    return [*pieces, Piece(gap, piece.source[at:])]


@dataclass(frozen=True)
class Reader:
    """Reads the cells under one label."""

    hints: Hints = NO_HINTS
    label: str = ""

    def text(self, source: str) -> str:
        """What a reader sees, with each template as its value, and no comma left by a picture or a struck item."""
        if "{{" not in source and not _STRUCK_OR_PICTURE.search(source):
            return visible(source, inline=True)
        pieces = pieces_of(source)
        typed = [self._filled(piece.source) for piece in pieces]
        if len(pieces) == 1:
            return visible(typed[0], inline=True)
        shown: list[str] = []
        is_first, owed = True, ""
        for piece, filled in zip(pieces, typed, strict=True):
            is_between_templates = filled != piece.source and not piece.gap.strip() and not is_line_break(piece.gap)
            gap = ", " if is_between_templates else piece.gap
            is_mute = bool(piece.source.strip()) and not visible(filled, inline=True)
            if is_line_break(gap):
                shown.append(gap)
                is_first = True
            elif not is_mute and not is_first:
                shown.append(gap or owed)
            shown.append(filled)
            is_first, owed = is_first and is_mute, gap if is_mute else ""
        return visible("".join(shown), inline=True)

    def templates(self, source: str) -> Iterator[tuple[int, int, Argument | None]]:
        """Where each template is that is not struck out, and its value if that is plain."""
        if "{{" in source:
            masked = mask_unseen(source)
            for start, end, kind in hidden_parts(source):
                if kind == TEMPLATE == masked[start]:
                    yield start, end, value_of(source[start:end], self.hints, self.label)

    def obstacle(self, source: str) -> str:
        """Why the cell's templates cannot be read; or nothing."""
        found = [value for _, _, value in self.templates(source)]
        known = [value.text for value in found if value]
        if len(known) < len(found):
            return "it holds a template, and which of its arguments is the value is not plain"
        if known and any(self._has_more_than_a_template(piece.source) for piece in pieces_of(source)):
            return "it holds a template beside other words"
        # In {{Wood|3}}{{Stone|2}} the names would be lost.
        return "it holds templates with several numbers" if sum(map(str.isdecimal, known)) > 1 else ""

    def _has_more_than_a_template(self, item: str) -> bool:
        """A count or a mark may go with one. In "{{flag|Peru}} Red", there is no telling what is meant."""
        found = list(self.templates(item))
        if len(found) != 1:
            return bool(found)
        start, end, _ = found[0]
        return bool(_WORD.search(visible(item[:start] + " " + item[end:], inline=True)))

    def _filled(self, source: str) -> str:
        for start, end, value in reversed(list(self.templates(source))):
            # The empty tag keeps a first * from being a bullet.
            typed = "<span></span>" + source[start + value.start : start + value.end] if value else ""
            source = source[:start] + typed + source[end:]
        return source
