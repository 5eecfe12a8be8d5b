"""Markdown that a blog leaves as typed: "> quotations", ~~strikes~~, `code` and **emphasis**."""

import re

from parsers.blog.speech import GAP

# The ">" of a smiley such as ">:(" or ">_<" quotes nothing.
_QUOTED = re.compile(r"(?m)^>(?![:;_.<=]).*|(?s:```.*?(?:```|\Z))|(?<!\w)`[^`\n]+`")
_ANY_MARK = re.compile(r"[>`~*_]")
_STRUCK = re.compile(r"~~(?:[^~\n]|\n(?!\n))++~~")
_EMPHASIS = re.compile(r"(?<![\w*])(\*\*|__|_(?=I ))(\w[^*_\n]{0,300})\1(?!\w)")


def own_words(text: str) -> str:
    """The text with that markup blanked out. Its length stays, since the ledger keeps places in it."""
    if not _ANY_MARK.search(text):
        return text
    text = _QUOTED.sub(lambda quoted: GAP.ljust(len(quoted[0])), text)
    text = _STRUCK.sub(lambda struck: " " * len(struck[0]), text)
    return _EMPHASIS.sub(lambda marked: marked[2].center(len(marked[0])), text)
