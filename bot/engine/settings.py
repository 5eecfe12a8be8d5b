"""A pack's numbers and names, which a game may change without code."""

from datetime import date, datetime
from decimal import Decimal, InvalidOperation
from typing import TYPE_CHECKING, Any, Generic, Self, TypeVar, cast, overload

if TYPE_CHECKING:
    from bot.engine.game import Game

T = TypeVar("T")


class Setting(Generic[T]):
    """`Setting(25, "Fights", "loses {n} Time")` cites a number: it follows those words in that Ruleset section.

    A config's value must have the type of the default, or of `like`: a sample value, or a set of the words allowed.
    """

    def __init__(self, default: T, rule: str = "", *wordings: str, like: object = None) -> None:
        self._default, self._rule, self._wordings = default, rule, wordings
        self._like = default if like is None else like

    def __set_name__(self, owner: type, name: str) -> None:
        self._name = name

    @overload
    def __get__(self, game: None, kind: type) -> Self: ...
    @overload
    def __get__(self, game: "Game", kind: type) -> T: ...
    def __get__(self, game: "Game | None", kind: type) -> Self | T:
        return self if game is None else cast(T, game._settings[self._name])


def settings_of(game: type) -> dict[str, Setting[Any]]:
    found = {name: member for base in reversed(game.__mro__) for name, member in vars(base).items()}
    return {name: member for name, member in found.items() if isinstance(member, Setting)}


def conform(value: Any, like: Any) -> Any:
    """`value`, as read from a config, in the type of the default `like`. Raises ValueError naming that type."""
    if isinstance(like, set):
        if not isinstance(value, str) or value.lower() not in like:
            raise ValueError(f"must be one of {', '.join(sorted(like))}")
        return value.lower()
    if isinstance(like, dict):
        if not isinstance(value, dict):
            raise ValueError("must be a table")
        key, item = next(iter(like.items()), ("", ""))
        return {conform(_numeric(name, key), key): conform(each, item) for name, each in value.items()}
    if isinstance(like, list | tuple):
        if not isinstance(value, list | tuple):
            raise ValueError("must be a list, in square brackets")
        return type(like)(conform(item, like[0] if like else "") for item in value)
    if isinstance(like, bool | str | date):
        if isinstance(like, date) and isinstance(value, datetime):
            value = value.date()
        if type(value) is not type(like):
            kinds = {bool: "true or false", str: "text, in quotes"}
            raise ValueError(f"must be {kinds.get(type(like), 'a date, such as 2024-03-04')}")
        return value
    try:
        number = Decimal(str(value))
    except InvalidOperation:
        number = Decimal("NaN")
    if isinstance(value, str) or not number.is_finite() or (isinstance(like, int) and number != int(number)):
        kind = "a whole number" if isinstance(like, int) else "a number"
        raise ValueError(f"must be {kind}{', without quotes' if isinstance(value, str) else ''}")
    if number < 0 <= like:
        raise ValueError("must not be negative")
    return type(like)(number)


def _numeric(key: Any, like: Any) -> Any:
    """TOML's keys are always text."""
    return int(key) if isinstance(like, int) and str(key).isdecimal() else key
