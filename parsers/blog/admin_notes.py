"""The note with which an admin closes a post, which ends in a stamp such as "Adminned at 4 Mar 2024 10:00 UTC"."""

import re
from datetime import datetime
from itertools import islice

from bs4.element import Tag

from parsers.blog.layout import BlogLayout
from parsers.blog.soup import words_in
from parsers.blog.times import read_times

_NEAR_THE_START = 20  # pieces of a post's text, within which a note begins
_NOTE_DEPTH = 3  # boxes within boxes
_STAMP_DEPTH = 20  # elements round a stamp, within which its note lies
_STAMP_PIECES = 6  # of text, over which markup may spread one stamp


def lift_admin_note(body: Tag, layout: BlogLayout, now: datetime) -> datetime | None:
    """Remove the note, if it can be told from the post's own words, and tell when the post was last closed."""
    stamp = re.compile(layout.admin_stamp, re.IGNORECASE)
    if note := _note_before(body, stamp) or _note_after(body, stamp):
        # A post that was resolved again has a stamp for each time.
        pieces = [" ".join(text.split()) for text in note.extract().stripped_strings]
        endings = [" ".join(pieces[max(end - _STAMP_PIECES, 0) : end]) for end in range(1, len(pieces) + 1)]
        texts = [*endings, words_in(note)]
    else:
        texts = [words_in(body)]
    readings = (read_times([found[1]], layout.date_order, None, now) for found in map(stamp.search, texts) if found)
    return max((times[0] for times in readings if times), default=None)


def _note_before(body: Tag, stamp: re.Pattern[str]) -> Tag | None:
    """The outermost box near the start that ends in a stamp, and has the post's own words after it."""
    texts = [text for text in body.strings if text.strip()]
    around_end = {id(parent) for parent in texts[-1].parents} if texts else set()
    for text in texts[:_NEAR_THE_START]:
        boxes: list[Tag] = [each for each in text.parents if each.name == "div" and id(each) not in around_end]
        for box in reversed(boxes[-_NOTE_DEPTH:]):
            if stamp.search(words_in(box)):
                return box
    return None


def _note_after(body: Tag, stamp: re.Pattern[str]) -> Tag | None:
    """The smallest box round a stamp that ends the post, or else its paragraph."""
    whole = words_in(body)
    if not (found := stamp.search(whole)):
        return None
    last = [text for text in body.strings if text.strip()][-1]
    around = islice(last.parents, _STAMP_DEPTH)
    holders = [(parent, words) for parent in around if found[0] in (words := words_in(parent))]
    boxes = [parent for parent, words in holders if parent.name == "div" and words != whole]
    paragraphs = [parent for parent, words in holders if words.startswith(found[0]) and parent is not body]
    return next(iter(boxes + paragraphs), None)
