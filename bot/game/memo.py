"""Sparing a poll the work that the last one did."""

from collections.abc import Callable
from functools import wraps
from typing import TypeVar, TypeVarTuple

T = TypeVar("T")
Arguments = TypeVarTuple("Arguments")


def keeping_last(make: Callable[[*Arguments], T]) -> Callable[[*Arguments], T]:
    """A cache of one result, for arguments that cannot be hashed. Neither they nor the result may be changed."""
    last: tuple[tuple[*Arguments], T] | None = None

    @wraps(make)
    def recall(*arguments: *Arguments) -> T:
        nonlocal last
        kept = last  # the console's threads share it
        result = kept[1] if kept and kept[0] == arguments else make(*arguments)
        last = arguments, result  # the next call will pass these very objects, which compare at once
        return result

    return recall
