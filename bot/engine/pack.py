"""A pack: one rule system's actions, and the hooks that go with them."""

import inspect
import types
import typing
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from datetime import datetime
from typing import Annotated, Any, Literal, TypeVar

from bot.engine.authoring import RuleFunction
from bot.engine.columns import Column
from bot.engine.game import Game
from bot.engine.limits import NAMED_LIMITS, Limit
from bot.engine.rows import Event, Player, Row
from bot.engine.settings import Setting
from bot.engine.triggers import Heard, Occasion, Trigger
from parsers.phrases.templates import Phrase

F = TypeVar("F", bound=Callable[..., Any])
Who = Literal["player", "emperor", "anyone"]


@dataclass(frozen=True)
class OneOf:
    """A slot's choices: `Annotated[str, OneOf("Colour", lambda game: game.colours)]`.

    `options` gives names, or a mapping from each spelling to its name.
    """

    noun: str
    options: Callable[[Any], Iterable[str] | Mapping[str, str]]


@dataclass(frozen=True)
class ListOf:
    item: "SlotType"


SlotType = type | OneOf | ListOf  # int, Decimal, str (free text) or a Row class; or one of the two above


@dataclass(frozen=True, eq=False)
class Action:
    pack: "PackSpec"
    name: str  # what its limit is counted under
    phrase: str
    run: Callable[..., None]  # takes the game, the author, the Event if it is a Response, then the slots by name
    slots: Mapping[str, SlotType] = field(default_factory=dict)
    actor: type[Row] | None = None  # the author is passed as this kind of row; with None, by name
    who: Who = "player"
    rules: tuple[str, ...] = ()  # titles of Ruleset sections
    limit: Limit | str | None = None  # or the name of the setting that gives it; see `Rules.limit`
    starts: type[Row] | None = None  # what its post becomes; it cannot be made in a comment
    on: type[Event] | None = None
    final: bool = False  # it counts only where it ends its sentence
    examples: tuple[str, ...] = ()
    aliases: tuple[str, ...] = ()  # other phrases, for edit summaries only
    titled: str = ""  # it counts only on posts whose titles have these words
    private: bool = False  # it is taken only as a private order


@dataclass(eq=False)
class PackSpec:
    """A pack as the bot knows it. A `Pack` is how an author fills one in."""

    name: str
    game: type[Game] = Game
    tables: list[type[Row]] = field(default_factory=list)  # the players' first
    has_dice: bool = True
    actions: list[Action] = field(default_factory=list)
    triggers: list[Trigger] = field(default_factory=list)
    upkeep: list[Callable[[Any], None]] = field(default_factory=list)  # each keeps a column true to other cells
    endings: dict[type[Event], Callable[[Any, Any], None]] = field(default_factory=dict)
    locks: list[tuple[Column[Any], Callable[[Any, Any], str | None]]] = field(default_factory=list)
    always: list[Callable[[Any], None]] = field(default_factory=list)
    checks: list[Callable[[Any], Iterable[str]]] = field(default_factory=list)
    reports: list[Callable[[Any], Iterable[str]]] = field(default_factory=list)
    # Single values that start the periods of limits which a rule counts itself.
    periods: list[str] = field(default_factory=list)
    hidden_values: list[Column[Any]] = field(default_factory=list)  # single values that are not on its Game
    is_guarded: bool = False  # from outside the project, so it runs under a watchdog


def spec_of(pack: "Pack") -> PackSpec:
    return pack._spec


class Pack:
    """`tables` are the Row classes that it uses, the players' first. With `dice=False` no dice log is started."""

    def __init__(
        self, name: str, game: type[Game] = Game, tables: Sequence[type[Row]] = (), *, dice: bool = True
    ) -> None:
        self._spec = PackSpec(name, game, list(tables), dice)

    def action(
        self,
        phrase: str,
        *,
        rule: str | Sequence[str] = (),
        limit: Limit | Setting[str] | None = None,
        who: Who = "player",
        starts: type[Row] | None = None,
        final: bool = False,
        examples: Sequence[str] = (),
        aliases: Sequence[str] = (),
        private: bool = False,
    ) -> Callable[[F], F]:
        """Declare a move. The function's annotations give the type of its author and of each slot.

        A third parameter that is an Event makes it a Response, which counts only on that Event's post.
        A `limit` that is a Setting says "none", "daily" or "weekly". A `private` move is taken only in private.
        """
        if isinstance(limit, Setting):
            limit._like = set(NAMED_LIMITS)

        def register(run: F) -> F:
            hints = typing.get_type_hints(run, include_extras=True)
            names = list(inspect.signature(run).parameters)
            parsed = Phrase(phrase)
            untyped = [name for name in [*parsed.slots, *parsed.flags] if name not in hints]
            if len(names) < 2 or untyped:
                raise TypeError(
                    f"{run.__name__} must take the game, the author, and each of the phrase's slots with its type"
                    + (f"; it lacks {', '.join(untyped)}" if untyped else "")
                )
            actor = _subclass(hints.get(names[1]), Row)
            if actor is None and who == "player":
                actor = next((table for table in self._spec.tables if issubclass(table, Player)), None)
            on = _subclass(hints.get(names[2]), Event) if len(names) > 2 and names[2] not in parsed.slots else None
            if private and (on or starts):
                raise TypeError(f"{run.__name__} is private, so it has no post, and cannot start or answer an Event")
            slots = {name: _slot_type(name, hints[name]) for name in parsed.slots}
            used = [slot for slot in [actor, on, starts, *slots.values()] if _subclass(slot, Row)]
            self._spec.tables += [table for table in dict.fromkeys(used) if table not in self._spec.tables]  # type: ignore[misc]
            self._spec.actions.append(
                Action(
                    pack=self._spec,
                    name=f"{self._spec.name}.{run.__name__}",
                    phrase=phrase,
                    run=run,
                    slots=slots,
                    actor=actor,
                    who=who,
                    rules=_titles(rule),
                    limit=limit._name if isinstance(limit, Setting) else limit,
                    starts=starts,
                    on=on,
                    final=final,
                    examples=tuple(examples),
                    aliases=tuple(aliases),
                    private=private,
                )
            )
            return run

        return register

    def when(
        self, what: str | Column[Any] | Callable[..., object], *, rule: str | Sequence[str] = ()
    ) -> Callable[[F], F]:
        """Declare a rule that runs when a condition becomes true, a column changes, or "a player joins"."""
        return self._trigger(lambda function: function.when(what), rule)

    def at(self, time: str | Callable[..., datetime | None], *, rule: str | Sequence[str] = ()) -> Callable[[F], F]:
        """Declare a rule that runs on a schedule, or at a time that a function works out from the game."""
        return self._trigger(lambda function: function.at(time), rule)

    def after(self, *actions: Callable[..., None], rule: str | Sequence[str] = ()) -> Callable[[F], F]:
        """Declare `(game, author)`, which runs after each of this pack's given actions, or after any move at all."""
        names = {action.run: action.name for action in self._spec.actions}
        if not all(action in names for action in actions):
            raise TypeError("pack.after takes functions that are declared above it with pack.action")
        return self._trigger(lambda function: Heard(("move",), tuple(names[action] for action in actions)), rule)

    def _trigger(self, occasion: Callable[[RuleFunction], Occasion], rule: str | Sequence[str]) -> Callable[[F], F]:
        def register(run: F) -> F:
            spec, function, titles = self._spec, RuleFunction(run), _titles(rule)
            if function.table and function.table not in spec.tables:
                spec.tables.append(function.table)
            name = f"{spec.name}.{run.__name__}"
            while any(trigger.name == name for trigger in spec.triggers):  # one function, for several occasions
                name += "+"
            title = titles[0] if titles else run.__name__.replace("_", " ")
            spec.triggers.append(Trigger(spec, name, title, occasion(function), function, titles))
            return run

        return register

    def ending(self, event: type[Event]) -> Callable[[F], F]:
        """Declare an Ending Action, `(game, event)`. It runs on `game.end`, or at the deadline."""

        def register(run: F) -> F:
            self._spec.endings[event] = run
            return run

        return register

    def lock(self, column: Column[Any]) -> Callable[[F], F]:
        """Declare `(game, row)`, which gives the reason why no move of any pack may change that cell now, or None."""

        def register(reason: F) -> F:
            self._spec.locks.append((column, reason))
            return reason

        return register

    def always(self, tidy: F) -> F:
        """Declare `(game)`, which keeps hidden cells true after every move and hand edit."""
        self._spec.always.append(tidy)
        return tidy

    def check(self, problems: F) -> F:
        """Declare `(game)`, which yields a sentence for each thing in the tracker that the rules forbid."""
        self._spec.checks.append(problems)
        return problems

    def report(self, lines: F) -> F:
        """Declare `(game)`, which yields sentences for the status page."""
        self._spec.reports.append(lines)
        return lines


R = TypeVar("R", bound=Row)


def _titles(rule: str | Sequence[str]) -> tuple[str, ...]:
    return (rule,) if isinstance(rule, str) else tuple(rule)


def _subclass(hint: object, base: type[R]) -> type[R] | None:
    return hint if isinstance(hint, type) and issubclass(hint, base) else None


def _slot_type(name: str, hint: Any) -> SlotType:
    origin, arguments = typing.get_origin(hint), typing.get_args(hint)
    if origin is Annotated:
        return next((note for note in arguments if isinstance(note, OneOf)), None) or _slot_type(name, arguments[0])
    if origin in (typing.Union, types.UnionType):
        return _slot_type(name, next(kind for kind in arguments if kind is not type(None)))
    if origin is Literal:
        return OneOf(name.replace("_", " "), lambda game: arguments)
    if origin in (list, Sequence):
        return ListOf(_slot_type(name, arguments[0]))
    if isinstance(hint, type) and (issubclass(hint, Row) or hint.__name__ in ("int", "Decimal", "str")):
        return hint
    raise TypeError(f"The slot {name} must be an int, Decimal, str, Row, Literal, OneOf or a list, not {hint}")
