"""Getting plain text through a blog's comment box with its meaning and its ending intact."""

import html
import re
import unicodedata
from bisect import bisect_right
from collections.abc import Callable
from itertools import accumulate

WORD_JOINER = "\u2060"  # invisible
_GAP = " […] "
_UNPRINTABLE = re.compile("[\x00-\x08\x0b-\x1f\x7f\ud800-\udfff]")
_BEYOND_UTF8_MB3 = re.compile("[\U00010000-\U0010ffff]")
_SMILEY_START = r"(?<!\w)[:;](?=[^\w\s]|\w+:|[a-z]\b) | (?<!\S)[8%](?=-[)/]|-[op]\b)"
_BBCODE = "b|i|u|s|em|strong|strike|del|ins|quote|blockquote|code|pre|url|email|img|color|size|style|span|h[1-6]"
# Each matches the first character of something that the blog would turn into something else.
_EXPRESSIONENGINE_MARKUP = re.compile(
    rf"""\[(?=/?(?:{_BBCODE}|abbr|cite|mark|sub|sup)\b) | <(?=[a-z/!?%]) | &(?=\#|\w+;) | %(?=[0-9a-f]{{2}}) | -(?=-)
    | e(?=xpression\s*\() | d(?=ocument\.\w) | w(?=indow\.\w) | s(?=cript\s*:) | {_SMILEY_START}""",
    re.IGNORECASE | re.VERBOSE,
)
_WORDPRESS_MARKUP = re.compile(
    rf"[&<>] | (?<!\S)-(?!\S) | -(?=-) | (?<=\d)(?-i:x)(?=\d) | \((?=tm\)) | {_SMILEY_START}",
    re.IGNORECASE | re.VERBOSE,
)


def for_expressionengine(text: str) -> str:
    """What to type. Markup is broken with an invisible character, since the blog may decode entities first."""
    # An emoji can make the database drop the rest of a comment.
    text = _BEYOND_UTF8_MB3.sub(lambda found: f"({unicodedata.name(found[0], 'symbol').lower()})", _printable(text))
    text = _EXPRESSIONENGINE_MARKUP.sub(rf"\g<0>{WORD_JOINER}", text)
    # The limit is 5,000 bytes, counted after the blog has turned some characters into entities.
    return _shorten(text, 5000, lambda character: 6 if character in "{}<>&()" else len(character.encode()))


def for_wordpress(text: str) -> str:
    """The HTML to send."""
    text = _shorten(_printable(text), 10_000, lambda _: 1)  # under 65,525 bytes even if all become entities
    return _WORDPRESS_MARKUP.sub(lambda found: html.escape(found[0]) if found[0] in "&<>" else _entity(found[0]), text)


def _entity(character: str) -> str:
    return f"&#{ord(character):03};"


def _printable(text: str) -> str:
    return _UNPRINTABLE.sub("", text).strip()


def _shorten(text: str, limit: int, cost: Callable[[str], int]) -> str:
    """Cut the middle, since a notice ends in the reference by which it is found again."""
    totals = list(accumulate(map(cost, text)))
    if not totals or totals[-1] <= limit:
        return text
    half = (limit - sum(map(cost, _GAP))) // 2
    return text[: bisect_right(totals, half)] + _GAP + text[bisect_right(totals, totals[-1] - half) + 1 :]
