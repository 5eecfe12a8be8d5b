"""Typed cells. On a Row a column is a column of its table; on a Game it is a single value."""

from collections.abc import Iterable, Iterator, Mapping
from datetime import UTC, datetime
from decimal import ROUND_HALF_UP, Decimal
from functools import lru_cache
from typing import Any, ClassVar, Generic, Protocol, Self, TypeVar, overload

from bot.engine.draft import Draft
from bot.engine.hidden import POST_COLUMN, is_hidden
from bot.engine.ruling import Change, Kind, cell_name
from parsers.names import fold
from parsers.terms import plural
from parsers.tracker import Address, Unreadable, values
from parsers.tracker.known import KnownNames
from parsers.tracker.symbols import bare, split_marks

T = TypeVar("T")
UNLIMITED = 10**12
_MAX_NUMBER = 10**15
_MAX_TEXT = 5000
_MAX_COPIES = 1000


class Owner(Protocol):
    _draft: Draft

    def _address(self, column: "Column[Any]") -> Address: ...


class Word(str):
    """A cell's text, equal to any other spelling of it: people type "pirates" for "Pirates"."""

    __slots__ = ()

    def __eq__(self, other: object) -> bool:
        return fold(str(self)) == fold(str(other)) if isinstance(other, str) else NotImplemented

    def __ne__(self, other: object) -> bool:
        return not self == other

    def __hash__(self) -> int:
        return hash(fold(str(self)))


class Column(Generic[T]):
    _kind: ClassVar[Kind] = "text"
    _low: Decimal | None = None
    _high: Decimal | None = None
    _places = 0
    _default = Decimal(0)
    _default_text = "-"
    _remembered: tuple[str, ...] = ()  # names that it has held, or may hold

    def __init__(self, header: str = "", *, hidden: bool = False, secret: bool = False) -> None:
        self._header = header
        self._hidden = hidden or secret
        self._secret = secret

    def __set_name__(self, owner: type, name: str) -> None:
        self._owner = owner
        self._header = self._header or name.replace("_", " ").title()

    def _parse(self, text: str, owner: Owner) -> T:
        raise NotImplementedError

    def _format(self, value: Any, old: str, owner: Owner) -> str:
        raise NotImplementedError

    def _text(self, owner: Owner) -> str:
        address = owner._address(self)
        text = owner._draft.read(address)
        if text is None and not is_hidden(address):
            raise Unreadable(f'The {address.table} table has no row for "{address.row}".')
        return text or ""

    def _known(self, owner: Owner) -> KnownNames:
        address = owner._address(self)
        return KnownNames(owner._draft.state.holder_of(address.table), address, self._remembered)

    def _load(self, owner: Owner) -> T:
        if self._secret:
            owner._draft.note_secret(True)
        text = self._text(owner)
        try:
            return self._parse(text, owner)
        except ValueError as error:
            cause = str(error).rstrip(".").replace(f'"{text}"', "that", 1)
            shown = "a secret" if self._secret else f'"{text[:80]}": {cause}'
            raise Unreadable(f"The bot cannot read {cell_name(owner._address(self))}, which is {shown}.") from None

    @overload
    def __get__(self, owner: None, kind: type) -> Self: ...
    @overload
    def __get__(self, owner: Owner, kind: type) -> T: ...
    def __get__(self, owner: Owner | None, kind: type) -> Self | T:
        return self if owner is None else self._load(owner)

    def __set__(self, owner: Owner, value: Any) -> None:
        address, old = owner._address(self), self._text(owner)
        text = self._format(value, old, owner)
        if len(text) > _MAX_TEXT:
            owner._draft.require(False, f"A cell holds at most {_MAX_TEXT:,} characters.", waivable=False)
        before = owner._draft.read(address)
        after = before if values.same_value(old, text) else text
        kind = "text" if self._secret else self._kind  # `private` replaces a secret whole, so undo must not add to it
        owner._draft.write(Change(address, before, after, kind, self._low, self._high, self._secret))


def remembering(column: Column[T], names: tuple[str, ...]) -> Column[T]:
    """Tell a column names that its cells may not show."""
    column._remembered = names
    return column


class Text(Column[str]):
    """Any text, compared without regard to letter case. Blank reads as "". A mark beside it, as in "Red ★", stays."""

    def _split(self, text: str, owner: Owner) -> tuple[str, str, str]:
        parts = split_marks(text)
        if parts[1] == text or is_hidden(owner._address(self)):
            return "", text, ""
        is_name = self._known(owner).is_spelt_out(text) or Word(text) in owner._draft.players
        return ("", text, "") if is_name or len(values.read_list(text)) > 1 else parts

    def _parse(self, text: str, owner: Owner) -> str:
        return Word("" if values.is_blank(text) else self._split(" ".join(text.split()), owner)[1])

    def _format(self, value: Any, old: str, owner: Owner) -> str:
        text, (before, _, after) = str(value or ""), self._split(old, owner)
        return before + text + after if bare(text) == text and not values.is_blank(text) else text or "-"


class PostId(Text):
    """A hidden link to a post, which stays watched for as long as the link stands. One to a row."""

    def __init__(self) -> None:
        super().__init__(POST_COLUMN, hidden=True)


class Flag(Column[bool]):
    _default_text = "no"

    def _parse(self, text: str, owner: Owner) -> bool:
        return values.read_flag(text)

    def _format(self, value: Any, old: str, owner: Owner) -> str:
        before, _, after = split_marks(old)
        return before + ("yes" if value else "no") + after


class Moment(Column[datetime | None]):
    """A hidden time."""

    def __init__(self, header: str = "") -> None:
        super().__init__(header, hidden=True)

    def _parse(self, text: str, owner: Owner) -> datetime | None:
        return None if values.is_blank(text) else datetime.fromisoformat(text).astimezone(UTC)

    def _format(self, value: Any, old: str, owner: Owner) -> str:
        return str(value.isoformat()) if value else "-"


class _Amount(Column[T]):
    _kind = "number"

    def __init__(
        self,
        header: str = "",
        *,
        default: int | Decimal = 0,
        low: int | Decimal | None = 0,
        high: int | Decimal | None = None,
        places: int = 0,
        hidden: bool = False,
        secret: bool = False,
    ) -> None:
        super().__init__(header, hidden=hidden, secret=secret)
        self._default, self._places = Decimal(default), places
        self._low, self._high = (None if bound is None else Decimal(bound) for bound in (low, high))
        self._default_text = "-" if default == UNLIMITED else values.write_number(self._default, places=places)

    def _amount(self, text: str) -> Decimal:
        if self._default == UNLIMITED and fold(text) in ("∞", "unlimited", "infinite", "no limit"):
            return self._default
        amount = values.read_number(bare(text))
        if amount is not None and self._low is not None and amount < self._low:
            raise ValueError(f"it cannot be below {self._low}")
        return self._default if amount is None else amount

    def _format(self, value: Any, old: str, owner: Owner) -> str:
        self._load(owner)  # a cell that cannot be read is never overwritten
        had, address = self._amount(old), owner._address(self)
        amount = Decimal(str(value))
        if abs(amount) >= _MAX_NUMBER:
            raise Unreadable(f"The move would make {cell_name(address)} absurdly large.")
        amount = amount.quantize(Decimal(1).scaleb(-self._places), ROUND_HALF_UP)
        if self._low is not None and amount < self._low:
            whose = f"{address.row} has {had} {address.column}" if address.row else f"{address.column} is {had}"
            owner._draft.lack(f"{whose}, and this needs {had - amount + self._low}.")
            amount = self._low
        if self._high is not None:
            amount = min(amount, max(self._high, had))
        before, number, after = split_marks(old)
        return old if amount == had else before + values.write_number(amount, number, self._places) + after

    def __set__(self, owner: Owner, value: Any) -> None:
        address, old = owner._address(self), self._text(owner)
        text = self._format(value, old, owner)
        before = old or owner._draft.read(address)
        # Undo takes the difference, and to it a blank is 0.
        kind: Kind = "text" if values.is_blank(old) and self._default else "number"
        after = before if text == old else text
        owner._draft.write(Change(address, before, after, kind, self._low, self._high, self._secret))


class Number(_Amount[int]):
    """A whole number. Going below `low` rejects the move; a gain stops at `high`."""

    def _parse(self, text: str, owner: Owner) -> int:
        amount = self._amount(text)
        if amount != int(amount):
            raise ValueError("it must be a whole number")
        return int(amount)


class Decimals(_Amount[Decimal]):
    """A Number with `places` decimal places."""

    def _parse(self, text: str, owner: Owner) -> Decimal:
        return self._amount(text)


class NameList:
    """The names in a cell. Changing it changes the cell."""

    def __init__(self, column: "Names", owner: Owner, items: list[str]) -> None:
        self._column, self._owner, self._items = column, owner, items  # as typed

    def _copies(self, item: str) -> tuple[Word, int]:
        """The name in an item such as "Farm x2", and its count. A player's name is never a count."""
        name, count = values.read_item(item) if self._column._counted else (item, 1)
        is_plain = name == item or not 0 <= count <= _MAX_COPIES or Word(item) in self._owner._draft.players
        return (Word(item), 1) if is_plain else (Word(name), count)

    def _place_of(self, wanted: object) -> int | None:
        for place, item in enumerate(self._items):
            name, count = self._copies(item)
            if count and (name == str(wanted) or (name != item and name == plural(str(wanted)))):
                return place
        copies = enumerate(map(self._copies, self._items))
        return next((place for place, (name, count) in copies if count and Word(bare(name)) == str(wanted)), None)

    def _recount(self, place: int, more: int) -> None:
        name, count = self._copies(self._items[place])
        left = count + more
        self._items[place : place + 1] = [values.write_counts({name: left}, like=self._items[place])] if left else []

    def __iter__(self) -> Iterator[str]:
        return iter([name for name, count in map(self._copies, self._items) for _ in range(count)])

    def __len__(self) -> int:
        return sum(count for _, count in map(self._copies, self._items))

    def __contains__(self, name: object) -> bool:
        return self._place_of(name) is not None

    def __str__(self) -> str:
        return ", ".join(self._items) or "nothing"

    def append(self, name: object) -> None:
        place = self._place_of(name)
        if place is None or Word(name) in (self._items[place], bare(self._items[place])):
            self._items.append(str(name))
        else:
            self._recount(place, 1)
        self._column.__set__(self._owner, self._items)

    def remove(self, name: object) -> None:
        """Take out one copy, if there is one."""
        if (place := self._place_of(name)) is not None:
            self._recount(place, -1)
            self._column.__set__(self._owner, self._items)


class Names(Column[NameList]):
    """A list, which may have repeats. If it is `counted`, "Farm x2" and "2 Farms" are two copies."""

    _kind = "list"

    def __init__(self, header: str = "", *, counted: bool = False, hidden: bool = False, secret: bool = False) -> None:
        super().__init__(header, hidden=hidden, secret=secret)
        self._counted = counted

    def _parse(self, text: str, owner: Owner) -> NameList:
        return NameList(self, owner, values.read_list(text, owner._draft.names_with_commas, self._known(owner)))

    def _format(self, value: Iterable[object], old: str, owner: Owner) -> str:
        known = self._known(owner)
        return values.write_list(map(str, value), old, known, known.each_text())


@lru_cache(maxsize=256)
def _counts_as_text(amounts: tuple[tuple[str, int], ...], like: str) -> str:
    """Rules word their complaints whether or not they are needed."""
    return values.write_counts(dict(amounts), like=like)


class Stock(Mapping[str, int]):
    """The amounts in a cell, 0 for anything that it does not name. Changing it changes the cell."""

    def __init__(self, column: "Counts", owner: Owner, text: str) -> None:
        self._column, self._owner, self._text = column, owner, text
        self._amounts = values.read_counts(text, column._known(owner))

    def _spelling(self, item: object) -> str:
        wanted = fold(str(item))
        exact = (name for name in self._amounts if fold(name) == wanted)
        alike = (name for name in self._amounts if plural(fold(name)) == wanted or fold(name) == plural(wanted))
        marked = (name for name in self._amounts if fold(bare(name)) == wanted)
        return next(exact, None) or next(alike, None) or next(marked, str(item))

    def __getitem__(self, item: object) -> int:
        return self._amounts.get(self._spelling(item), 0)

    def __contains__(self, item: object) -> bool:
        return self[item] > 0

    def __iter__(self) -> Iterator[str]:
        return iter([name for name, amount in self._amounts.items() if amount])

    def __len__(self) -> int:
        return sum(1 for _ in self)

    def __str__(self) -> str:
        return _counts_as_text(tuple(self._amounts.items()), self._text) if self else "nothing"

    def __setitem__(self, item: object, amount: int) -> None:
        if amount < 0:
            holder = self._owner._address(self._column)
            self._owner._draft.lack(
                f"{holder.row or holder.column} has {self[item]} {item}, and this needs {self[item] - amount}."
            )
        self._amounts[self._spelling(item)] = max(amount, 0)
        self._column.__set__(self._owner, self._amounts)


class Counts(Column[Stock]):
    """Named amounts, such as "3 Wood, 2 Stone" or "Cabin (3)"."""

    _kind = "counts"

    def _parse(self, text: str, owner: Owner) -> Stock:
        return Stock(self, owner, text)

    def _format(self, value: Mapping[str, int], old: str, owner: Owner) -> str:
        known = self._known(owner)
        return values.write_counts(dict(value), old, known, known.each_text())
