"""Differences between two texts, for a terminal."""

import re
from collections.abc import Iterator
from difflib import SequenceMatcher, unified_diff
from typing import Literal

Piece = tuple[Literal["same", "old", "new"], str]

_CONTEXT = 8  # unchanged words on each side of a change
_TOKEN = re.compile(r"\w+|\s+|.")
_MARKS = {"same": "{}", "old": "[-{}-]", "new": "{{+{}+}}"}


def marked(piece: Piece) -> str:
    return _MARKS[piece[0]].format(piece[1])


def prose_diff(old: str, new: str) -> str:
    """Such as "spend [-2-]{+3+} Energy". Spacing makes no difference."""
    return "".join(map(marked, _pieces(old.split(), new.split(), " ", _CONTEXT)))


def changed_lines(old: str, new: str) -> Iterator[tuple[int, list[Piece]]]:
    """Each changed line's number and pieces. A word is told apart from the markup that touches it."""
    before, after = old.split("\n"), new.split("\n")
    if len(before) == len(after):
        blocks = [(line, line + 1, line, line + 1) for line in range(len(before)) if before[line] != after[line]]
    else:  # a term that was wrapped over two lines is now on one
        blocks = [code[1:] for code in SequenceMatcher(None, before, after).get_opcodes() if code[0] != "equal"]
    for start, end, new_start, new_end in blocks:
        gone, come = (_TOKEN.findall(" ".join(lines)) for lines in (before[start:end], after[new_start:new_end]))
        yield start + 1, list(_pieces(gone, come, "", 2 * _CONTEXT))  # the spaces are tokens too


def _pieces(before: list[str], after: list[str], gap: str, context: int) -> Iterator[Piece]:
    """`gap` goes between tokens. An unchanged stretch is cut down to `context` tokens beside each change."""
    changes = SequenceMatcher(None, before, after, autojunk=len(after) > 2000).get_opcodes()
    for place, (tag, start, end, new_start, new_end) in enumerate(changes):
        if tag != "equal":
            both: list[Piece] = [("old", gap.join(before[start:end])), ("new", gap.join(after[new_start:new_end]))]
            yield from (piece for piece in both if piece[1])
            continue
        tokens, is_first, is_last = before[start:end], place == 0, place == len(changes) - 1
        if len(tokens) > 2 * context:
            tokens = [*([] if is_first else tokens[:context]), "...", *([] if is_last else tokens[-context:])]
        yield "same", ("" if is_first else gap) + gap.join(tokens) + ("" if is_last else gap)


def text_diff(old: str, new: str) -> str:
    """The lines that differ, marked with - and +."""
    lines = unified_diff(old.splitlines(), new.splitlines(), lineterm="", n=0)
    return "\n".join(line for line in list(lines)[2:] if not line.startswith("@@"))
