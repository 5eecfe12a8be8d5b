"""A thread as it stood at one moment, without a copy of it. A long replay reads its thread after every comment."""

from collections.abc import Iterator, Sequence
from itertools import islice
from typing import TypeVar, overload

T = TypeVar("T")


class SoFar(Sequence[T]):
    """The first items of a list that is only ever added to."""

    def __init__(self, items: list[T], count: int) -> None:
        self._items, self._count = items, count

    def __len__(self) -> int:
        return self._count

    def __iter__(self) -> Iterator[T]:
        return islice(self._items, self._count)

    @overload
    def __getitem__(self, index: int) -> T: ...
    @overload
    def __getitem__(self, index: slice) -> Sequence[T]: ...
    def __getitem__(self, index: int | slice) -> T | Sequence[T]:
        places = range(self._count)[index]
        if isinstance(places, int):
            return self._items[places]
        if places.start == 0 and places.step == 1:
            return SoFar(self._items, len(places))
        return tuple(map(self._items.__getitem__, places))

    def __eq__(self, other: object) -> bool:
        if isinstance(other, SoFar) and other._items is self._items:
            return other._count == self._count
        return isinstance(other, Sequence) and tuple(self) == tuple(other)

    def __hash__(self) -> int:
        return hash(tuple(self))

    def __repr__(self) -> str:
        return repr(tuple(self))
