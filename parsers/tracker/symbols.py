"""Emoji and like signs: as marks beside a name or value, and in runs that count something."""

import re

# Not ×, °, ½ or the currency signs, which are part of a number; nor the arrows of "4 → 5".
_BASE = "[\u231a-\u23ff\u25a0-\u27bf\u2b00-\u2bff\u203c\u2049\u2139\u24c2\u3297\u3299\U0001f000-\U0001faff]"
_DRESSED = f"{_BASE}[\ufe0e\ufe0f\U0001f3fb-\U0001f3ff\U000e0020-\U000e007f]*+"  # with selector, skin tone or tags
_FLAG = "[\U0001f1e6-\U0001f1ff]{2}"
_KEYCAP = "[0-9#*]\ufe0f?\u20e3"
# All that shows as one sign.
SYMBOL = re.compile(f"(?>{_FLAG}|{_KEYCAP}|{_DRESSED}(?:\u200d{_DRESSED})*+)")

# These are compiled on use, since they are slow to compile and most cells are plain.
_RUN = f"(?:{SYMBOL.pattern} ?)++"
MARK = f"(?:{SYMBOL.pattern}|[*†‡])"
_MARKS_BEFORE = f"(?:{MARK} ?){{1,10}}"
_MARKS_AFTER = rf"(?: ?(?:{MARK}|\({MARK}{{1,10}}\))){{1,10}}$"


def run_in(text: str) -> list[str]:
    """The signs of a text that has nothing else."""
    return SYMBOL.findall(text) if not text.isascii() and re.fullmatch(_RUN, text) else []


def split_marks(text: str) -> tuple[str, str, str]:
    """The marks before a name or value, the thing itself, and the marks after it. Signs alone are no marks."""
    if (text.isascii() and "*" not in text) or run_in(text):
        return "", text, ""
    start = found.end() if (found := re.match(_MARKS_BEFORE, text)) else 0
    end = start + found.start() if (found := re.search(_MARKS_AFTER, text[start:])) else len(text)
    if not any(map(str.isalnum, text[start:end])):
        return "", text, ""
    return text[:start], text[start:end], text[end:]


def bare(text: str) -> str:
    """The Ann of "Ann ★"."""
    return split_marks(text)[1]
