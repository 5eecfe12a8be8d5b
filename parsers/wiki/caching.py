"""Remembering what was made of a text, since a game's cells and comments say the same few things again and again."""

from collections.abc import Callable
from functools import lru_cache, wraps
from typing import TypeVar

T = TypeVar("T")
_LONGEST = 200  # characters
_MOST = 2048  # texts, for each function


def cached_if_short(read: Callable[[str], T]) -> Callable[[str], T]:
    """A cache whose memory is bounded however long the texts are. Callers share a result, so none may change it."""
    cached = lru_cache(_MOST)(read)

    @wraps(read)
    def recall(text: str) -> T:
        return cached(text) if len(text) <= _LONGEST else read(text)

    return recall
