"""The smallest change to a cell's wikitext that makes it show a new value."""

import re

from parsers.wiki.mask import COMMENT, INLINE, NOTE, cover, hidden_parts, mask, mask_inline
from parsers.wiki.text import LINK, WEB_LINK, escape, struck_parts, visible

MAX_RESTYLED_CHARACTERS = 20_000  # past this a cell is simply written afresh

_MARKUP = re.compile(r"[<\[\n]|''")
_UNSEEN = " \t\r\n" + COMMENT + NOTE
_WRAPPER = re.compile(r"'{5}|'''|''|<([a-z]++)[^<>]*+>", re.I)
_SEPARATOR = re.compile(r"([,;](?![0-9]{3}) ?|\n)")
_TYPED_SEPARATOR = re.compile(r"[,;](?![0-9]{3}) ?|\r?\n[*#:]*+ *+|<br\s*+/?> *+", re.I)
_NUMBER = re.compile(r"[-+−]?[0-9]++(?:[.,][0-9]++)*")
_PAGE_TITLE = re.compile(r"\w[\w ',.()-]*")


def rewrite(source: str, value: str) -> str:
    """`source` is a cell's content without its padding; it starts with a line break if it is a bulleted list."""
    plain = escape(value)
    if not _MARKUP.search(source):
        return plain
    styled = _restyle(source, value) if len(source) + len(value) <= MAX_RESTYLED_CHARACTERS else plain
    if visible(styled, inline=True) != value:
        styled = plain
    notes = (
        source[start:end] for start, end, _ in hidden_parts(source) if source[start : start + 4] in ("<!--", "<ref")
    )
    kept = {styled[start:end] for start, end, _ in hidden_parts(styled)}
    return styled + "".join(note for note in notes if note not in kept)


def _restyle(source: str, value: str) -> str:
    if bullet := re.match(r"\r?\n[*#:]++ *+", source):
        return bullet[0] + _relist(source[bullet.end() :], value, bullet[0]) if value else ""
    before, core, after = _unwrap(source)
    if not value:
        # Bold with nothing in it would show as apostrophes.
        return before + ("&nbsp;" if before.endswith("''") else "") + after
    return before + _relist(core, value, "") + after


def _unwrap(source: str) -> tuple[str, str, str]:
    """Split off the comments, footnotes, struck-out text, bold and tags that surround all the rest."""
    masked = _mask(source)
    end = len(masked.rstrip(_UNSEEN))
    start = end - len(masked[:end].lstrip(_UNSEEN))
    while opener := _WRAPPER.match(masked, start, end):
        closer = f"</{opener[1]}>" if opener[1] else opener[0]
        if masked.find(closer, opener.end(), end) != end - len(closer):
            break
        start, end = opener.end(), end - len(closer)
    return source[:start], source[start:end], source[end:]


def _relist(source: str, value: str, line_break: str) -> str:
    """Write each item of `value` as the same item was written, if it was there."""
    masked = _mask(source)
    bare = mask_inline(masked)
    items, at = [], 0
    for mark in _TYPED_SEPARATOR.finditer(masked):
        if mark[0][0] == "<" or bare[mark.start()] != INLINE:
            items.append(source[at : mark.start()])
            at = mark.end()
            line_break = line_break or ("" if mark[0][0] in ",;" else source[mark.start() : at])
    items.append(source[at:])
    pieces = _SEPARATOR.split(value)
    if len(items) == 1 == len(pieces):
        return _reword(source, value)
    alike: dict[str, list[str]] = {}
    for item in items:
        alike.setdefault(_NUMBER.sub("0", visible(item, inline=True)), []).append(item)
    # A new item is made a link if all the others are.
    model = items[0] if all(LINK.fullmatch(item.strip()) for item in items) else ""
    for index, piece in enumerate(pieces):
        if index % 2:
            pieces[index] = (line_break or "<br>") if piece == "\n" else piece
        else:
            same = alike.get(_NUMBER.sub("0", piece))
            pieces[index] = _reword(same.pop(0) if same else model, piece)
    return "".join(pieces)


def _reword(source: str, value: str) -> str:
    """Change one item, keeping its style, its link, or all but its numbers."""
    old = visible(source, inline=True)
    if old == value:
        return source
    before, core, after = _unwrap(source)
    if _NUMBER.sub("0", old) == _NUMBER.sub("0", value):
        link = LINK.fullmatch(core) or WEB_LINK.fullmatch(core)
        if link and link[2]:
            return before + core[: link.start(2)] + escape(value) + core[link.end(2) :] + after
        typed, numbers = list(_NUMBER.finditer(mask_inline(_mask(core)))), _NUMBER.findall(value)
        if len(typed) == len(numbers):
            for found, number in zip(reversed(typed), reversed(numbers), strict=True):
                core = core[: found.start()] + number + core[found.end() :]
            return before + core + after
    return before + _relink(core, value) + after


def _relink(source: str, value: str) -> str:
    """`value` as a link, if `source` is a link to a page named for its own text."""
    link = LINK.fullmatch(source)
    if link and _PAGE_TITLE.fullmatch(value) and escape(value) == value and value.lower() != "none":
        if not link[2]:
            return f"[[{value}]]"
        prefix, _, title = link[1].rpartition(":")
        if prefix.lower() == "user" or (prefix and title == link[2]):
            return f"[[{prefix}:{value}|{value}]]"
    return escape(value)


def restyle_name(source: str, name: str) -> str:
    """A new row's name in the bold or link of another's, without that one's notes or colours."""
    before, core, _ = _unwrap(source[:MAX_RESTYLED_CHARACTERS])
    quotes = "".join(re.findall("''+", _mask(before)))
    return quotes + _relink(core, name) + quotes


def _mask(source: str) -> str:
    masked = mask(source)
    return cover(masked, struck_parts(masked))
