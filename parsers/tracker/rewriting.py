"""The smallest change to one item's wikitext that makes it show something else."""

import re
from collections.abc import Callable

from parsers.tracker.pieces import Reader, mask_unseen
from parsers.tracker.values import is_blank
from parsers.wiki.mask import COMMENT, NOTE, mask_inline
from parsers.wiki.text import LINK, PICTURE, WEB_LINK, escape, visible

MAX_RESTYLED_CHARACTERS = 20_000  # a longer cell is changed only if it has no markup

NUMBER = re.compile(r"[-+−]?[0-9]++(?:[.,][0-9]++)*")
_UNSEEN = " \t\r\n" + COMMENT + NOTE
_WRAPPER = re.compile(r"'{5}|'''|''|<([a-z]++)[^<>]*+>", re.I)
_MARKUP = re.compile(r"''++|</?[a-z][^<>]*+>", re.I)
_PAGE_TITLE = re.compile(r"\w[\w ',.()-]*")

Escape = Callable[[str], str]


def reword(source: str, value: str, reader: Reader, write: Escape = escape) -> str:
    """Change one item, keeping its style, its link, its template, and the words that stay.

    One whose template cannot hold the value comes back unchanged.
    """
    old = reader.text(source)
    if old == value:
        return source
    before, core, after = unwrap(source)
    if not value:
        # Bold with nothing in it would show as apostrophes.
        return before + ("&nbsp;" if before.endswith("''") else "") + after
    if is_blank(value):
        return before + write(value) + after
    for inner in (_in_template, _in_numbers, _in_words):
        changed = inner(core, old, value, reader, write)
        if changed is not None and reader.text(before + changed + after) == value:
            return before + changed + after
    return source if any(reader.templates(core)) else before + relink(core, value, write) + after


def _in_template(source: str, old: str, value: str, reader: Reader, write: Escape) -> str | None:
    for start, _, argument in reader.templates(source):
        if argument and argument.text in old:
            lead, _, tail = old.partition(argument.text) if argument.text else ("", "", old)
            if value.startswith(lead) and value[len(lead) :].endswith(tail):
                first, last = start + argument.start, start + argument.end
                text = value[len(lead) : len(value) - len(tail)]
                # An = would make a name of all before it.
                typed = reword(source[first:last], text, reader, lambda text: write(text).replace("=", "&#61;"))
                return source[:first] + typed + source[last:]
    return None


def _in_numbers(source: str, old: str, value: str, reader: Reader, write: Escape) -> str | None:
    if NUMBER.sub("0", old) != NUMBER.sub("0", value):
        return None
    link = LINK.fullmatch(source) or WEB_LINK.fullmatch(source)
    if link and link[2]:
        return source[: link.start(2)] + escape(value) + source[link.end(2) :]
    typed, numbers = list(NUMBER.finditer(mask_inline(mask_unseen(source)))), NUMBER.findall(value)
    if len(typed) != len(numbers):
        return None
    for found, number in zip(reversed(typed), reversed(numbers), strict=True):
        source = source[: found.start()] + number + source[found.end() :]
    return source


def _in_words(source: str, old: str, value: str, reader: Reader, write: Escape) -> str | None:
    """Change only what lies between the words that both begin and end with, such as a count or a mark."""
    olds, news = old.split(" "), value.split(" ")
    lead = _shared(olds, news)
    tail = _shared(olds[lead:][::-1], news[lead:][::-1])
    gone, come = (" ".join(words[lead : len(words) - tail]) for words in (olds, news))
    if not old or not (lead or tail):
        return None
    if not gone:
        return f"{source} {write(come)}" if lead else f"{write(come)} {source}"
    at = mask_inline(mask_unseen(source)).find(gone)
    if at >= 0:
        return (source[:at] + write(come) + source[at + len(gone) :]).strip(" ")
    link = next((link for link in LINK.finditer(source) if visible(link[0], inline=True) == gone), None)
    return link and source[: link.start()] + relink(link[0], come, write) + source[link.end() :]


def _shared(one: list[str], other: list[str]) -> int:
    """How many words both begin with."""
    pairs = list(zip(one, other, strict=False))
    return next((place for place, (a, b) in enumerate(pairs) if a != b), len(pairs))


def unwrap(source: str) -> tuple[str, str, str]:
    """Split off the comments, footnotes, pictures, struck-out text, bold and tags that surround all the rest."""
    masked = LINK.sub(lambda link: NOTE * len(link[0]) if PICTURE.match(link[0]) else link[0], mask_unseen(source))
    start, end = 0, len(masked)
    while True:
        end = start + len(masked[start:end].rstrip(_UNSEEN))
        start = end - len(masked[start:end].lstrip(_UNSEEN))
        if start == end:  # nothing shows, so new text goes after what is there
            start = end = start or len(source)
        if opener := _WRAPPER.match(masked, start, end):
            closer = f"</{opener[1]}>" if opener[1] else opener[0]
            found = masked.find(closer, opener.end(), end)
            if found in (end - len(closer), -1):  # the style may go on into the next item
                start, end = opener.end(), end if found < 0 else found
                continue
        marks = list(_MARKUP.finditer(masked, start, end))
        if len(marks) != 1 or marks[0].end() != end:
            return source[:start], source[start:end], source[end:]
        end = marks[0].start()  # it ends a style that began in an earlier item


def relink(source: str, value: str, write: Escape = escape) -> str:
    """`value` as a link, if `source` is a link to a page named for its own text."""
    link = LINK.fullmatch(source)
    if link and _PAGE_TITLE.fullmatch(value) and escape(value) == value and value.lower() != "none":
        if not link[2]:
            return f"[[{value}]]"
        prefix, _, title = link[1].rpartition(":")
        if prefix.lower() == "user" or (prefix and title == link[2]):
            return f"[[{prefix}:{value}|{value}]]"
    return write(value)


def restyle_name(source: str, name: str) -> str:
    """A new row's name in the bold or link of another's, without that one's notes or colours."""
    before, core, after = unwrap(source[:MAX_RESTYLED_CHARACTERS])
    quotes = "".join(re.findall("''+", mask_unseen(before))) if "''" in after else ""
    return quotes + relink(core, name) + quotes
