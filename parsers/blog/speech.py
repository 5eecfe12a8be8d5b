"""What an author really said: the words of a post or comment, less those that are not their own."""

import re
from contextlib import suppress
from dataclasses import dataclass, replace
from enum import IntEnum
from functools import lru_cache
from html import unescape
from html.parser import HTMLParser
from itertools import groupby
from typing import NamedTuple

from parsers.names import straighten

MAX_MESSAGE = 100_000  # characters of an author's own words
MAX_MARKUP = 500_000  # characters in all, with tags and quotations
MAX_NESTING = 200
# Stands between the words on either side of a quotation or code, so that they make no phrase together.
# An author's own ellipses are straightened to three dots and cannot be taken for it.
GAP = "…"


@dataclass(frozen=True, slots=True)
class Speech:
    text: str  # the author's own words; "\n" is a line break and "\n\n" a new paragraph
    everything: str  # with quotations, code and struck-out text, on one line
    icons: tuple[str, ...] = ()
    excess: str = ""  # the limit that the message is past, in words that follow "may have"
    unread: str = ""  # the words beyond that limit, whoever's they are

    @property
    def to_search(self) -> str:
        """Where to look for moves, so that one beyond a limit is refused rather than overlooked."""
        return self.text + self.unread


class VoicedText(NamedTuple):
    voice: str  # "own", "struck" or "quoted"
    text: str


class _Voice(IntEnum):
    """Whose words an element holds. Of nested elements, the highest decides."""

    OWN = 0
    STRUCK = 1
    QUOTED = 2
    HIDDEN = 3


def _any_of(words: str) -> frozenset[str]:
    return frozenset(words.split())


_BLOCKS = _any_of(
    "address article aside blockquote caption center dd details div dl dt fieldset figcaption figure footer "
    "h1 h2 h3 h4 h5 h6 header hr li ol p pre section summary table tbody td tfoot th thead tr ul"
)
_VOID = _any_of("area base br col embed hr img input link meta param source track wbr")
_CLOSED_BY_SIBLING = _any_of("dd dt li p td th tr")
# As in a browser, these stay open when a paragraph or an inline element around them closes.
_LINGERING = _any_of("blockquote code div pre s strike tt")
_VOICE_OF_TAG = (
    dict.fromkeys(_any_of("del s strike"), _Voice.STRUCK)
    | dict.fromkeys(_any_of("blockquote code kbd pre q samp textarea tt"), _Voice.QUOTED)
    | dict.fromkeys(_any_of("iframe noscript script style template title"), _Voice.HIDDEN)
)
_HIDING_STYLE = re.compile(
    r"(?<![\w-])(?:display:none|visibility:(?:hidden|collapse)|color:transparent"
    r"|(?:font-size|opacity):0(?:\.0+)?(?![.\d]))"
)
_QUOTING_CLASS = re.compile(r"quote|codeblock")
_USUAL_LENGTH = 10_000  # few longer messages are cached
_ENDING = 10_000
_TAG = re.compile(r"<[^<>]*+>")
_MARKER = re.compile(r"(?<!\w):([A-Za-z]{2,20}):")
_ONE_PARAGRAPH = re.compile(r"\s*+<p>([^<]*+)</p>\s*+")
_TYPED_QUOTE = re.compile(r"\[(/?)quote(?:[ =][^\[\]<>]{0,200})?\]", re.IGNORECASE)
_TYPED_STRIKE = re.compile(r"(?:\[|&lt;)(/?)(?:s|strike|del)(?:\]|&gt;)", re.IGNORECASE)
_ABSURD_ENTITY = re.compile(r"&#\d{20,};?")
_NEWLINES = re.compile(r"\r\n?|\n")
_BLANK_LINES = re.compile(r"\n{3,}")
# Control characters stand for breaks and gaps until the text is tidied, so an author's own are dropped.
_BREAK, _OMITTED = "\x01", "\x02"
_CONTROLS = re.compile(r"[\x00-\x08]")


def shortened(html: str) -> str:
    """As much of a message as is worth keeping: enough to tell that it is too long, and how it ends."""
    return html if len(html) <= MAX_MARKUP + _ENDING else html[:MAX_MARKUP] + html[-_ENDING:]


def read_speech(html: str) -> Speech:
    """Read the body of a post or comment. No markup, however broken, is an error."""
    return (_read_short if len(html) <= _USUAL_LENGTH else _read_long)(html)


def read_passages(html: str) -> list[VoicedText]:
    """A message as its readers see it, with the words that are not its author's own set apart."""
    reader = _Reader()
    with suppress(_TooDeepError):
        reader.feed(_mend(html[:MAX_MARKUP]) + " ")
    passages = []
    for voice, pieces in groupby(reader.pieces, key=lambda piece: piece[0]):
        words = "".join(text for _, text in pieces)
        if text := _tidy(words if reader.has_breaks else _NEWLINES.sub(_BREAK, words)):
            passages.append(VoicedText(voice.name.lower(), text))
    return passages


def _within_limits(html: str) -> Speech:
    speech = _read(_mend(html[:MAX_MARKUP]))
    if len(html) > MAX_MARKUP:
        excess = f"{MAX_MARKUP:,} characters at most, counting markup and quotations"
        speech = replace(speech, excess=excess, unread=speech.unread + _bare(shortened(html)[MAX_MARKUP:]))
    if len(speech.text) > MAX_MESSAGE:
        return replace(speech, excess=f"{MAX_MESSAGE:,} characters of its author's own words at most")
    return speech


_read_short, _read_long = lru_cache(maxsize=1024)(_within_limits), lru_cache(maxsize=4)(_within_limits)


def _bare(html: str) -> str:
    return "\n\n" + _tidy(unescape(_TAG.sub(" ", _mend(html))))


def _read(html: str) -> Speech:
    if "<" not in html:
        return _plain_speech(_NEWLINES.sub(_BREAK, unescape(html)))
    if paragraph := _ONE_PARAGRAPH.fullmatch(html):
        return _plain_speech(unescape(paragraph[1]))
    reader = _Reader()
    # Never closed: what is left over is an unfinished tag or comment, which no browser shows, and
    # HTMLParser.close() takes quadratic time over it. The space flushes a final "&".
    with suppress(_TooDeepError):
        reader.feed(html + " ")
    own = "".join(reader.own)
    speech = Speech(
        text=_tidy(own if reader.has_breaks else _NEWLINES.sub(_BREAK, own)),
        everything=" ".join(straighten("".join(reader.visible)).split()),
        icons=tuple(reader.icons),
    )
    if len(reader.open) <= MAX_NESTING:
        return speech
    line, column = reader.getpos()
    rest = html.split("\n", line - 1)[-1][column:]
    return replace(speech, excess=f"tags nested {MAX_NESTING} deep at most", unread=_bare(rest))


def _mend(html: str) -> str:
    """Honour the quotes and strikes that a blog left as typed, and defuse what makes the standard library raise."""
    html = _ABSURD_ENTITY.sub("\ufffd", _CONTROLS.sub("", html)).replace("<![", "<! [")
    if "[" in html or "&lt;" in html:
        html = _TYPED_QUOTE.sub(r"<\1blockquote>", html)
        if "/" in _TYPED_STRIKE.findall(html):  # without a closing tag, "Cell[s]" is only a plural
            html = _TYPED_STRIKE.sub(r"<\1del>", html)
    return html


def _plain_speech(words: str) -> Speech:
    text = _tidy(words)
    return Speech(text, " ".join(text.split()), tuple(_markers(text)))


def _markers(words: str) -> list[str]:
    return [name.lower() for name in _MARKER.findall(words)] if ":" in words else []


def _tidy(words: str) -> str:
    lines = (" ".join(line.split()) for line in straighten(words).split(_BREAK))
    return _BLANK_LINES.sub("\n\n", "\n".join(lines)).strip(f" \n{_OMITTED}").replace(_OMITTED, GAP)


def _voice_of(tag: str, attributes: dict[str, str | None]) -> _Voice:
    voice = _VOICE_OF_TAG.get(tag, _Voice.OWN)
    if not attributes:
        return voice
    style = "".join((attributes.get("style") or "").lower().split())
    if "hidden" in attributes or _HIDING_STYLE.search(style):
        return _Voice.HIDDEN
    if _QUOTING_CLASS.search((attributes.get("class") or "").lower()):
        return max(voice, _Voice.QUOTED)
    return max(voice, _Voice.STRUCK) if "line-through" in style else voice


class _TooDeepError(Exception):
    """Stops the parser at MAX_NESTING."""


class _Reader(HTMLParser):
    def __init__(self) -> None:
        super().__init__()
        self.own: list[str] = []
        self.visible: list[str] = []
        self.pieces: list[tuple[_Voice, str]] = []  # the visible words and the breaks, with whose they are
        self.icons: list[str] = []
        self.has_breaks = False
        self.open: list[tuple[str, _Voice]] = []
        self._voice = _Voice.OWN

    def handle_starttag(self, tag: str, attrs: list[tuple[str, str | None]]) -> None:
        attributes = dict(attrs)
        voice = _voice_of(tag, attributes)
        if tag in _CLOSED_BY_SIBLING and self.open and self.open[-1][0] == tag:
            self.handle_endtag(tag)
        if tag == "img" and max(voice, self._voice) == _Voice.OWN and (alt := (attributes.get("alt") or "").strip()):
            self.icons.append(alt.lower())
        self._break_at(tag)
        if tag not in _VOID:
            self.open.append((tag, voice))
            if len(self.open) > MAX_NESTING:
                raise _TooDeepError
            self._change_voice(max(voice, self._voice))

    def handle_endtag(self, tag: str) -> None:
        for depth in reversed(range(len(self.open))):
            if self.open[depth][0] == tag:
                closes_all = tag in _BLOCKS and tag != "p"
                inside = self.open[depth + 1 :]
                self.open[depth:] = [] if closes_all else [entry for entry in inside if entry[0] in _LINGERING]
                self._change_voice(max((voice for _, voice in self.open), default=_Voice.OWN))
                break
        if tag not in _VOID:
            self._break_at(tag)

    def handle_data(self, data: str) -> None:
        if self._voice != _Voice.HIDDEN:
            self.visible.append(data)
            self.pieces.append((self._voice, data))
        if self._voice == _Voice.OWN:
            self.own.append(data)
            self.icons += _markers(data)
        elif self._voice == _Voice.STRUCK and re.search(r"[.!?]\s+\w", data):
            # A struck word is a correction, and its neighbours read on. Across sentences they do not.
            self._leave_gap()

    def _change_voice(self, voice: _Voice) -> None:
        if voice != self._voice and _Voice.HIDDEN not in (voice, self._voice):
            self.visible.append(" ")
            self.own.append(" ")
            if voice == _Voice.QUOTED:
                self._leave_gap()
        self._voice = voice

    def _leave_gap(self) -> None:
        self.own.append(f" {_OMITTED} ")

    def _break_at(self, tag: str) -> None:
        if tag in _BLOCKS or tag in ("br", "img"):
            self.has_breaks |= tag != "img"
            self.visible.append(" ")
            gap = {"img": " ", "br": _BREAK}.get(tag, _BREAK * 2)
            self.pieces.append((self._voice, gap))
            if self._voice <= _Voice.STRUCK:
                self.own.append(gap)
