"""Which member is the bot. Its screen name need not be its login, nor its alone."""

import re
from collections.abc import Sequence
from dataclasses import replace

from parsers.blog.messages import Author, Comment
from parsers.blog.speech import read_speech

_ENDS_AS_A_NOTICE = re.compile(r"\[ref [\w/]+\]$")


def marked(author: Author, member: str | None) -> Author:
    return replace(author, is_bot=True) if author.id and author.id == member else author


def author_of(typed: str, comments: Sequence[Comment]) -> str | None:
    """The first member to have written that text. Only letters and digits come through the blog unchanged."""
    wanted = _letters(typed)
    return next((each.author.id for each in comments if each.author.id and _letters(_text(each)) == wanted), None)


def likely_author_of_notices(name: str, comments: Sequence[Comment]) -> str | None:
    """The first member of that name to have written what looks like a notice."""
    namesakes = (each for each in comments if each.author.id and each.author.name.casefold() == name.casefold())
    return next((each.author.id for each in namesakes if _ENDS_AS_A_NOTICE.search(_text(each))), None)


def only_member_named(name: str, roster: Sequence[Author]) -> str | None:
    ids = [each.id for each in roster if each.name.casefold() == name.casefold()]
    return ids[0] if len(ids) == 1 else None


def _text(comment: Comment) -> str:
    return read_speech(comment.html).everything.strip()


def _letters(text: str) -> str:
    return re.sub("[^0-9A-Za-z]", "", text)
