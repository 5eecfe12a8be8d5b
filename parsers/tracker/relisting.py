"""The smallest change to a cell's wikitext that makes it show a new value, item by item."""

import re
from collections import Counter
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass
from difflib import SequenceMatcher
from functools import cached_property
from itertools import chain

from parsers.names import fold
from parsers.tracker.pieces import Piece, Reader, mask_unseen, pieces_of
from parsers.tracker.rewriting import MAX_RESTYLED_CHARACTERS, NUMBER, reword, unwrap
from parsers.tracker.values import is_blank, read_item
from parsers.wiki.mask import COMMENT, NOTE, TEMPLATE, cover, hidden_parts, mask
from parsers.wiki.text import ADDRESS, LINK, PICTURE, escape, struck_parts, visible

_HAS_MARKUP = re.compile(r"[<\[{\n&]|''|  ")
_STYLE_MARK = re.compile(r"''++|<(/?)([a-z]++)[^<>]*+>", re.I)
_STYLE = re.compile(rf"''|\[|<(?!br)[a-z]|{TEMPLATE}", re.I)
_LAST_WORD_GAP = re.compile(r"\band\b|&")

Pair = tuple[Piece | None, Piece | None]  # an old piece as typed, and the new one as plain text


@dataclass(frozen=True)
class Writer:
    """Writes the cells of one column."""

    reader: Reader
    page: str  # all its wikitext
    column: Iterable[str]  # the wikitext of the column's cells, which is read once at most
    is_single_value: bool = False

    def rewrite(self, source: str, value: str) -> str | None:
        """None if something would be lost. `source` has no padding, but a bulleted list starts with a line break."""
        if len(source) + len(value) > MAX_RESTYLED_CHARACTERS:
            return None if _HAS_MARKUP.search(source) else self.escape(value)
        if not _HAS_MARKUP.search(source) and not (is_blank(source) and self._column_model):
            return self.escape(value)
        before, core, after = self._peeled(source)
        old = pieces_of(core)
        pairs = self._pairs(old, self._wanted(value, old))
        going = (piece for piece, new in pairs if piece and not _stays(new))
        meant_to_go = Counter(picture for piece in going for picture in self._own_pictures(piece))
        attempts = [before + self._relisted(old, pairs) + after] if value else []
        if len(self._items_in(old)) < 2 or is_blank(value):
            attempts.append(self._reworded(source, value))
        has_style = _STYLE.search(mask_unseen(source))
        if is_blank(value) or not has_style:
            attempts.append(self.escape(value) + "".join(_keepsakes(source).elements()))
        must_stay = _keepsakes(source) - meant_to_go
        sound = (each for each in attempts if self.reader.text(each) == value and not must_stay - _keepsakes(each))
        return next(sound, None)

    def escape(self, text: str) -> str:
        """Wikitext that shows `text`. An address is a link only if a trusted rule has it, or the page links to it."""
        typed = escape(text)
        for address in set(ADDRESS.findall(text)) if "://" in text else ():
            if address in self._links:
                alone = rf"(?<![^\s(>]){re.escape(escape(address))}(?=[.,;)]?(?:\s|<br>|$))"
                typed = re.sub(alone, address, typed)
        return typed

    @cached_property
    def _links(self) -> set[str]:
        live = {*self.reader.hints.addresses, *ADDRESS.findall(mask(self.page))}
        return {address for address in live if "~~" not in address and "__" not in address}

    def _peeled(self, source: str) -> tuple[str, str, str]:
        """Split off a style that is the whole cell's, and so not its one item's."""
        before, core, after = unwrap(source)
        is_wrapped = all(any(_unpaired_styles(side)) for side in (before, after))
        is_of_cell = self.is_single_value or len(pieces_of(core)) > 1
        return (before, core, after) if is_wrapped and is_of_cell else ("", source, "")

    def _reworded(self, source: str, value: str) -> str:
        return reword(source, value, self.reader, self.escape)

    def _shown(self, piece: Piece) -> str:
        return self.reader.text(piece.source)

    def _wanted(self, value: str, old: list[Piece]) -> list[Piece]:
        """The value's pieces, as plain text. What one link or template shows stays one piece."""
        wholes = {*map(self._shown, old), *self._column_items}
        # Marks that are markup in wikitext mean nothing in a value.
        defused = re.sub(r"[<>\[\]{}]|(?<=\n)[*#:]", "?", value)
        pieces, at = [], 0
        for gap, typed in pieces_of(defused):
            pieces.append(Piece(gap, value[at + len(gap) : at + len(gap) + len(typed)]))
            at += len(gap) + len(typed)
        merged: list[Piece] = []
        if _is_bulleted(pieces):
            del pieces[0]
        while pieces and value:
            runs = ["".join(map("".join, pieces[:count]))[len(pieces[0].gap) :] for count in range(1, 6)]
            count = max((n for n, run in enumerate(runs[: len(pieces)], 1) if run in wholes), default=1)
            merged.append(Piece(pieces[0].gap, runs[count - 1]))
            del pieces[:count]
        return merged

    def _pairs(self, old: list[Piece], news: list[Piece]) -> list[Pair]:
        """In order, each old piece with what it becomes, and each new one. Those that show nothing become nothing."""
        places = [place for place, piece in enumerate(old) if self._shown(piece)]
        shown = [old[place]._replace(source=self._shown(old[place])) for place in places]
        pairs: list[Pair] = []
        at = 0
        for one, other in _align(shown, news, [str, _name_in]):
            if one is not None:
                pairs += [(unseen, None) for unseen in old[at : places[one]]]
                at = places[one] + 1
            elif at > max(places, default=-1):  # at the end, a new item follows what is struck out
                pairs += [(unseen, None) for unseen in old[at:] if unseen.source]
                at = len(old)
            pairs.append((None if one is None else old[places[one]], None if other is None else news[other]))
        return pairs + [(unseen, None) for unseen in old[at:]]

    def _own_pictures(self, piece: Piece) -> list[str]:
        """Those that leave a list with their item, as that of "[[File:Key.png]] Key" does."""
        name = fold(read_item(self._shown(piece))[0])
        pictures = (link[0] for link in LINK.finditer(piece.source) if PICTURE.match(link[0]))
        return [each for each in pictures if name[:1].isalpha() and name in fold(each.replace("_", " "))]

    def _without_own_pictures(self, piece: Piece) -> Piece:
        for picture in self._own_pictures(piece):
            piece = piece._replace(source=re.sub(f" ?{re.escape(picture)} ?", "", piece.source))
        return piece

    def _relisted(self, old: list[Piece], pairs: list[Pair]) -> str:
        out: list[Piece] = []
        carried, has_shown = "", False  # `carried` is what an item that went leaves to the next, such as opening bold
        moved = {self._shown(piece): piece.source for piece, new in pairs if piece and not new}
        for piece, new in pairs:
            if piece and not self._shown(piece):
                out.append(piece._replace(source=carried + piece.source))
                carried = ""
                continue
            if piece and not _stays(new):
                piece = self._without_own_pictures(piece)
            if new:
                source = self._changed(piece, new.source, old) if piece else self._new_item(new.source, old, moved)
                are_templates = bool(out) and "}}" in out[-1].source and source.startswith("{{")
                gap = self._gap(piece, new, old, has_shown, are_templates)
                out.append(Piece(gap, carried + source))
                carried, has_shown = "", True
            elif piece:
                carried = _drop(piece._replace(source=carried + piece.source), out)
        if not out:
            return carried
        first_gap = out[0].gap if "\n" in old[0].gap and "\n" in out[0].gap else old[0].gap
        return first_gap + out[0].source + "".join(map("".join, out[1:])) + carried

    def _gap(self, piece: Piece | None, new: Piece, old: list[Piece], has_shown: bool, are_templates: bool) -> str:
        """The separator to type before an item: its own if that will do, or else one like the list's others."""
        typed = [each.gap for each in ([piece] if piece else []) + old[:0:-1] + old[:1]]
        if not has_shown:  # only pictures or struck items come before it
            if _is_bulleted(old):
                return old[1].gap
            if piece and piece is not old[0]:
                return piece.gap
            if not any(map(_is_seen, _keepsakes("".join(each.source for each in old)))):
                return ""
            usual = next((gap for gap in typed if gap.strip(" ") and not _LAST_WORD_GAP.search(visible(gap))), ", ")
            return " " if NUMBER.fullmatch(new.source) else usual
        if new.gap == ", " and are_templates:
            model = self._column_gap if len(old) < 2 else typed[0] if piece is None else piece.gap
            if not model.strip(" "):
                return model
        alike = (gap for gap in typed if visible(f"a{gap}b") == f"a{new.gap}b")
        return next(alike, new.gap.replace("\n", "<br>"))

    def _changed(self, piece: Piece, text: str, old: list[Piece]) -> str:
        if is_blank(self._shown(piece)) and self._column_model and not is_blank(text):
            before, _, after = unwrap(piece.source)
            return before + self._new_item(text, old, {}) + after
        return self._reworded(piece.source, text)

    def _new_item(self, text: str, old: list[Piece], moved: dict[str, str]) -> str:
        """As it is typed elsewhere, or else in the link or template that all the other items have."""
        if is_blank(text):
            return self.escape(text)
        if text in moved:
            return unwrap(moved[text])[1]
        model = self._model([piece.source for piece in old]) if self._items_in(old) else self._column_model
        return (model and self._column_items.get(text)) or self._reworded(model, text)

    def _items_in(self, pieces: Iterable[Piece]) -> list[str]:
        return [piece.source for piece in pieces if not is_blank(self._shown(piece))]

    def _model(self, sources: list[str]) -> str:
        cores = [unwrap(source)[1] for source in sources if not is_blank(self.reader.text(source))]
        are_links = all(map(LINK.fullmatch, cores))
        templates = {fold(core.partition("|")[0]) if core[:2] + core[-2:] == "{{}}" else "" for core in cores}
        return cores[-1] if cores and (are_links or (len(templates) == 1 and "" not in templates)) else ""

    @cached_property
    def _column_pieces(self) -> list[list[Piece]]:
        """Only a column that has templates is a model to its blank cells."""
        sources = list(self.column) if "{{" in self.page else []
        return [pieces_of(source) for source in sources] if any("{{" in source for source in sources) else []

    @cached_property
    def _column_items(self) -> dict[str, str]:
        cores = (unwrap(piece.source)[1] for pieces in self._column_pieces for piece in pieces)
        return {self.reader.text(core): core for core in cores if core.startswith("{{")}

    @cached_property
    def _column_model(self) -> str:
        return self._model([piece.source for pieces in self._column_pieces for piece in pieces])

    @cached_property
    def _column_gap(self) -> str:
        return next((pieces[1].gap for pieces in self._column_pieces if len(pieces) > 1), " ")


def _stays(new: Piece | None) -> bool:
    return new is not None and not is_blank(new.source)


def _is_bulleted(pieces: list[Piece]) -> bool:
    """Whether a typed • comes before the first item too."""
    return len(pieces) > 1 and not pieces[0].source and visible(pieces[1].gap, inline=True) in ("•", "·")


def _name_in(text: str) -> str:
    return fold(NUMBER.sub("0", read_item(text)[0]))


def _align(
    olds: list[Piece], news: list[Piece], keys: list[Callable[[str], str]], at: tuple[int, int] = (0, 0)
) -> Iterator[tuple[int | None, int | None]]:
    """Pair the places of texts that are equal by the first key, then by the next. Only one for one is a change."""
    if not keys:
        paired = _is_one_item(news) and (_is_one_item(olds) or (bool(olds) and is_blank(news[0].source)))
        yield from [at] * paired
        yield from ((at[0] + place, None) for place in range(paired, len(olds)))
        yield from ((None, at[1] + place) for place in range(paired, len(news)))
        return
    old_keys, new_keys = ([keys[0](piece.source) for piece in pieces] for pieces in (olds, news))
    for tag, i, last_i, j, last_j in SequenceMatcher(None, old_keys, new_keys, autojunk=False).get_opcodes():
        if tag == "equal":
            yield from ((at[0] + i + step, at[1] + j + step) for step in range(last_i - i))
        else:
            yield from _align(olds[i:last_i], news[j:last_j], keys[1:], (at[0] + i, at[1] + j))


def _is_one_item(pieces: list[Piece]) -> bool:
    """Such as "Rope", or "Bow and Arrow"."""
    return bool(pieces) and all(piece.gap.strip() in ("and", "&", "/") for piece in pieces[1:])


def _drop(piece: Piece, out: list[Piece]) -> str:
    """Take an item out, leaving in `out` what else it held. Returns any markup that must open the next item."""
    keepsakes = list(_keepsakes(piece.source).elements())
    opening, closing = _unpaired_styles(piece.source)
    if opening.startswith("''") and opening in _unpaired_styles("".join(each.source for each in out))[0]:
        opening, closing = "", closing + opening  # the same quotes open and close
    if any(map(_is_seen, keepsakes)):
        out.append(Piece(piece.gap, " ".join(keepsakes) + closing))
    elif out:
        out[-1] = out[-1]._replace(source=out[-1].source + closing + "".join(keepsakes))
    else:
        return "".join(keepsakes) + opening + closing
    return opening


def _is_seen(keepsake: str) -> bool:
    return not keepsake.startswith(("<!--", "<ref"))


def _unpaired_styles(source: str) -> tuple[str, str]:
    """The quotes and tags that an item opens without closing, and the tags that it closes without opening."""
    opened: dict[str, list[re.Match[str]]] = {}  # by tag, or by run of quotes
    closed = ""
    for mark in _STYLE_MARK.finditer(mask_unseen(source)):
        is_closer, tag = mark.groups()
        partners = opened.setdefault(tag or mark[0], [])
        if partners and (is_closer or not tag):
            partners.pop()
        elif is_closer:
            closed += mark[0]
        else:
            partners.append(mark)
    return "".join(mark[0] for mark in sorted(chain(*opened.values()), key=re.Match.start)), closed


def _keepsakes(source: str) -> Counter[str]:
    """The comments, footnotes, struck-out parts and pictures, which no value speaks of."""
    masked = mask_unseen(source)
    struck = list(struck_parts(mask(source)))
    unstruck = cover(source, struck)
    spans = [(start, end) for start, end, kind in hidden_parts(source) if kind in (COMMENT, NOTE)]
    spans = [(start, end) for start, end in spans if unstruck[start] != NOTE] + [part[:2] for part in struck]
    spans += [link.span() for link in LINK.finditer(masked) if PICTURE.match(link[0])]
    return Counter(source[start:end] for start, end in sorted(spans))
