"""Wikitext to the text that a reader sees, and back."""

import re
from collections.abc import Iterator
from html import unescape
from html.entities import html5
from typing import NamedTuple

from parsers.names import composed
from parsers.wiki.caching import cached_if_short
from parsers.wiki.mask import ANY_CASE, COMMENT, LITERAL, LONE_RETURN, NOTE, TEMPLATE, Hidden, cover, hidden_parts, mask

_BREAKING_TAGS = "blockquote br caption center dd div dl dt h1 h2 h3 h4 h5 h6 hr li ol p table td th tr ul"
_INLINE_TAGS = (
    "abbr b bdi bdo big cite code data del dfn em font i ins kbd mark q s samp small span strike strong sub sup "
    "time tt u var wbr"
)
_BREAKS = frozenset(_BREAKING_TAGS.split())
UNSEEN_STYLE = re.compile(r"line-through|display\s*+:\s*+none", re.I)
LINK = re.compile(r"\[\[([^\[\]|<>{}\n]++)(?:\|([^\[\]]*+))?\]\]")
WEB_LINK = re.compile(r"\[((?:https?:)?//[^\s\[\]]++)[ \t]*+([^\[\]\n]*+)\]", re.I)
ADDRESS = re.compile(r"\bhttps?://[\w.-]++(?:[\w./:?#@%&=+~-]*[\w/=])?", re.I)
PICTURE = re.compile(r"\[\[ *+(?:file|image) *+:", re.I)

_TAG = re.compile(rf"<(/?)({'|'.join(f'{_BREAKING_TAGS} {_INLINE_TAGS}'.split())})(?=[\s/>])([^<>]*+)>", ANY_CASE)
_UNSEEN_LINK = re.compile(r" *+(?:file|image|category) *+:", re.I)
_MARKUP = re.compile(r"[<\[{&\r\n\x00-\x08\x0e-\x1b\x7f]|''|__")
_CONTROLS = re.compile("[\x00-\x08\x0e-\x1b\x7f]")
_QUOTES = re.compile(r"''+")
_SWITCH = re.compile(r"__(?:NO|FORCE)?(?:TOC|EDITSECTION|GALLERY|INDEX|NEWSECTIONLINK)__", re.I)
_LINE_MARKUP = re.compile(r"^(?:[*#:;]++|-{4,}+)", re.M)
_HEADING = re.compile(rf"\n{COMMENT}*+(=[^\n]*+)")
ENTITY = re.compile(r"&(?:#[0-9]{1,7}|#[xX][0-9a-fA-F]{1,6}|(\w{1,32}));")
_PUNCTUATION = re.compile(r"[<>\[\]{}'_*#:;=|-]|(&#?\w++;)")
_ACTIVE = re.compile(
    r"[|{}\[\]<>]|&(?=#?[^\W_]++;)|:(?=//)"
    r"|!(?=!)|'(?=')|~(?=~)|_(?=_)|(?<=')'"  # doubled marks
    r"|^[*#:;=!'~]|[!'~]$"  # marks that start a line, or could pair with a neighbour's
    r"|^[-+](?![0-9.]|$)"
)
# Keeps the two sides of dropped markup from joining into new markup.
_GAP = "\x00"


class Section(NamedTuple):
    """A heading and the wikitext under it, `text`, which lies at `start:end` and stops at the next heading."""

    title: str
    level: int
    text: str
    start: int
    end: int


@cached_if_short
def tidy(text: str) -> str:
    """Plain text as a wiki would show it: single spaces, no blank lines, no control characters."""
    lines = (" ".join(line.split()) for line in _CONTROLS.sub("", text).split("\n"))
    return composed("\n".join(filter(None, lines)))


def visible(wikitext: str, *, inline: bool = False) -> str:
    """What a reader sees; templates stay as typed. `inline` text starts in mid-line, where `*` is no bullet."""
    if (inline or wikitext[:1].isalnum()) and not _MARKUP.search(wikitext):
        return composed(" ".join(wikitext.split()))
    text = _without_hidden((_GAP if inline else "") + wikitext)
    text = _HEADING.sub(_heading_text, "\n" + text)
    text = _TAG.sub(lambda tag: "\n" + _GAP if tag[2].lower() in _BREAKS else _GAP, _LINE_MARKUP.sub("", text))
    # Twice, for a link within a picture's caption.
    text = LINK.sub(_link_text, LINK.sub(_link_text, text))
    text = WEB_LINK.sub(lambda link: _GAP + link[2] + _GAP, text)
    text = _QUOTES.sub(lambda run: "'" * (1 if len(run[0]) == 4 else len(run[0]) - 5), text)
    return tidy(ENTITY.sub(_character, _SWITCH.sub("", text)))


def escape(text: str) -> str:
    """Wikitext that shows `text` and does nothing else. `-5` is left alone, so put a space after a line's `|`."""
    return "<br>".join(_ACTIVE.sub(_entity, line) for line in tidy(text).split("\n"))


def escape_summary(text: str) -> str:
    """An edit summary that shows `text`. The wiki decodes entities there before it looks for links and sections."""
    return escape(re.sub(r"\[(?=\[)|/(?=\*)", "\\g<0>\u200b", " ".join(tidy(text).split())))


def link_targets(wikitext: str) -> list[tuple[str, str]]:
    """The target and label of each link to a page that a reader can see."""
    return [
        (visible(link[1].replace("_", " "), inline=True).lstrip(": "), visible(_link_text(link), inline=True))
        for link in LINK.finditer(_without_hidden(wikitext))
        if not _UNSEEN_LINK.match(link[1])
    ]


def sections(wikitext: str) -> list[Section]:
    """Each heading, in order, with its own text. What precedes the first heading is in none."""
    found = list(headings(wikitext, mask(wikitext)))
    ends = [*(start for _, _, start, _ in found[1:]), len(wikitext)]
    return [
        Section(title, level, wikitext[start:end], start, end)
        for (title, level, _, start), end in zip(found, ends, strict=False)
    ]


def headings(wikitext: str, masked: str) -> Iterator[tuple[str, int, int, int]]:
    """The title and level of each heading, and where its line starts and ends."""
    for line in _HEADING.finditer("\n" + masked):
        marked = line[1].rstrip(" \t\r" + COMMENT)
        if level := _level(marked):
            start = line.start(1) - 1
            title = visible(wikitext[start + level : start + len(marked) - level], inline=True)
            yield title, level, line.start(), min(line.end(), len(wikitext))


def struck_parts(masked: str) -> Iterator[Hidden]:
    """What is struck out or styled away. A tag left open reaches the end of its line."""
    open_tag, depth, start = "", 0, 0
    last_closed = {tag[2].lower(): tag.start() for tag in _TAG.finditer(masked) if tag[1]}
    for tag in _TAG.finditer(masked):
        name = tag[2].lower()
        if tag.start() < start or tag[3].endswith("/"):
            continue
        if depth and name == open_tag:
            depth += -1 if tag[1] else 1
            if not depth or tag.start() == last_closed[name]:
                depth = 0
                yield Hidden(start, tag.end(), NOTE)
        elif not depth and not tag[1] and (name in ("s", "del", "strike") or UNSEEN_STYLE.search(tag[3])):
            if last_closed.get(name, 0) > tag.start():
                open_tag, depth, start = name, 1, tag.start()
            else:
                line_end = masked.find("\n", tag.end())
                start = line_end if line_end >= 0 else len(masked)
                yield Hidden(tag.start(), start, NOTE)


def _without_hidden(wikitext: str) -> str:
    """Drop what is not shown, and disarm what is shown as typed."""
    pieces: list[str] = []
    at = 0
    for start, end, kind in hidden_parts(wikitext):
        shown = wikitext[start:end] if kind == TEMPLATE else ""
        if kind == LITERAL:
            shown = wikitext[start:end].partition(">")[2].rpartition("<")[0]
        disarmed = _PUNCTUATION.sub(lambda mark: mark[1] or _entity(mark), shown)
        pieces += wikitext[at:start], "" if kind == COMMENT else _GAP + disarmed
        at = end
    text = LONE_RETURN.sub("\n", "".join((*pieces, wikitext[at:])))
    return cover(text, struck_parts(text)) if "<" in text else text


def _level(line: str) -> int:
    return min(len(line) - len(line.lstrip("=")), len(line) - len(line.rstrip("=")), (len(line) - 1) // 2, 6)


def _heading_text(line: re.Match[str]) -> str:
    marked = line[1].rstrip()
    level = _level(marked)
    return "\n" + _GAP + marked[level : len(marked) - level]


def _link_text(link: re.Match[str]) -> str:
    return _GAP if _UNSEEN_LINK.match(link[1]) else _GAP + (link[2] or link[1].removeprefix(":")) + _GAP


def _entity(mark: re.Match[str]) -> str:
    return f"&#{ord(mark[0])};"


def _character(entity: re.Match[str]) -> str:
    return html5.get(entity[1] + ";", entity[0]) if entity[1] else unescape(entity[0])
