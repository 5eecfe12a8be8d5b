"""Hiding the parts of wikitext in which markup does not count, without moving any offset."""

import re
from collections.abc import Iterable
from typing import NamedTuple

# The characters that stand for hidden text. MediaWiki never stores control characters.
COMMENT, LITERAL, NOTE, TEMPLATE, NESTED, INLINE = "\x01", "\x02", "\x03", "\x04", "\x05", "\x06"

LONE_RETURN = re.compile(r"\r(?!\n)")  # MediaWiki saves it as a line break
_STAND_INS = re.compile("[\x01-\x06]")
_TAG_KINDS = (
    dict.fromkeys(("nowiki", "pre", "math", "syntaxhighlight", "source"), LITERAL)
    | dict.fromkeys(("ref", "references", "gallery"), NOTE)
    | {"includeonly": COMMENT}
)
ANY_CASE = re.IGNORECASE | re.ASCII  # of a tag's name: Unicode would take ſ for s, as MediaWiki does not
_CLOSERS = {tag: re.compile(rf"</{tag}\s*>", ANY_CASE) for tag in _TAG_KINDS}
_OPENER = re.compile(
    rf"<!--|\{{\{{+|\}}\}}+|<({'|'.join(_TAG_KINDS)})(?=[\s/>])[^<>]*+>|</?(?:noinclude|onlyinclude)>", ANY_CASE
)
_INLINE_MARKUP = re.compile(r"\[\[[^\[\]\n]*+\]\]|\[(?:https?:)?//[^\[\]\n]*+\]|</?[a-zA-Z][^<>\n]*+>|&#?\w++;")


class Hidden(NamedTuple):
    start: int
    end: int
    kind: str


def hidden_parts(text: str) -> list[Hidden]:
    """The outermost comments, nowiki and like tags, footnotes and templates, in order."""
    parts: list[Hidden] = []
    open_braces: list[tuple[int, int]] = []
    never_closed: set[str] = set()
    at = 0 if "<" in text or "{{" in text else len(text)
    while found := _OPENER.search(text, at):
        start, at = found.span()
        token, tag = found[0], (found[1] or "").lower()
        if token == "<!--":
            end = text.find("-->", at)
            at = end + 3 if end >= 0 else len(text)
            parts.append(Hidden(start, at, COMMENT))
        elif token[0] == "{":
            open_braces.append((start, len(token)))
        elif token[0] == "}":
            _close_templates(start, at, open_braces, parts)
        elif not tag or token.endswith("/>"):
            parts.append(Hidden(start, at, _TAG_KINDS.get(tag, COMMENT)))
        elif tag not in never_closed and (closer := _CLOSERS[tag].search(text, at)):
            at = closer.end()
            parts.append(Hidden(start, at, _TAG_KINDS[tag]))
        else:
            never_closed.add(tag)
    return parts


def _close_templates(at: int, end: int, open_braces: list[tuple[int, int]], parts: list[Hidden]) -> None:
    while open_braces and end - at >= 2:
        start, count = open_braces.pop()
        paired = min(count, end - at, 3)
        count, at = count - paired, at + paired
        if count >= 2:
            open_braces.append((start, count))
        while parts and parts[-1].start > start:
            parts.pop()
        parts.append(Hidden(start + count, at, TEMPLATE))


def cover(text: str, parts: Iterable[Hidden]) -> str:
    """`text` with each character of `parts`, line breaks too, replaced by the part's stand-in."""
    pieces: list[str] = []
    at = 0
    for start, end, kind in parts:
        pieces += text[at:start], kind * (end - start)
        at = end
    return "".join((*pieces, text[at:]))


def mask(text: str) -> str:
    """Text of the same length in which every pipe, colon and line break left is one that MediaWiki acts on."""
    return cover(LONE_RETURN.sub("\n", _STAND_INS.sub("?", text)), hidden_parts(text))


def mask_inline(masked: str) -> str:
    """Also hide links, HTML tags and entities, whose punctuation separates nothing."""
    return _INLINE_MARKUP.sub(lambda found: INLINE * len(found[0]), masked)
