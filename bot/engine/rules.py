"""The rules in force at one instant: packs, their settings, and the game's words for things."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from functools import cached_property, lru_cache
from typing import Any

from bot.engine.audience import EMPEROR, PUBLIC, Audience, only
from bot.engine.draft import Draft
from bot.engine.game import Game
from bot.engine.glossary import VERBATIM, Glossary
from bot.engine.hidden import hidden_table, is_hidden
from bot.engine.limits import NAMED_LIMITS, Limit, start_period
from bot.engine.pack import Action, PackSpec
from bot.engine.rows import Event, Player, Record, Row, columns_of
from bot.engine.settings import settings_of
from bot.engine.triggers import Trigger
from parsers.names import NameIndex, fold
from parsers.phrases.templates import Phrase
from parsers.tracker import Address, Shape, Unreadable


@lru_cache(maxsize=1024)
def _phrase(template: str) -> Phrase:
    return Phrase(template)


@lru_cache(maxsize=8)
def _exact_index(names: tuple[str, ...]) -> NameIndex:
    return NameIndex(names, exact_case=True)


def tracker_tables(pack: PackSpec) -> list[type[Row]]:
    """Its tables, but for those that only the ledger holds."""
    return [table for table in pack.tables if not issubclass(table, Record)]


def shapes_of(packs: Sequence[PackSpec], glossary: Glossary) -> tuple[Shape, ...]:
    """What to look for in the tracker."""
    tables = [table for pack in packs for table in tracker_tables(pack)]
    shapes: dict[str, Shape] = {}
    for shape in (table._shape(glossary) for table in tables):
        known = shapes.setdefault(fold(shape.name), shape)
        shapes[fold(shape.name)] = replace(known, columns=tuple(dict.fromkeys(known.columns + shape.columns)))
    return tuple(shapes.values())


class Rules:
    def __init__(
        self,
        packs: Sequence[PackSpec],
        settings: Mapping[str, Mapping[str, Any]] | None = None,
        glossary: Glossary = VERBATIM,
        untrusted: Mapping[str, str] | None = None,
        players_table: str | None = None,
    ) -> None:
        """`settings` override each pack's defaults. `untrusted` says why, by folded title of Ruleset section."""
        self.packs, self.glossary, self.untrusted = packs, glossary, untrusted or {}
        self.settings = {
            pack.name: {name: glossary.value(each._default) for name, each in settings_of(pack.game).items()}
            | {name: glossary.since_config.value(each) for name, each in (settings or {}).get(pack.name, {}).items()}
            for pack in packs
        }
        self.actions = [action for pack in packs for action in pack.actions]
        self.triggers = [trigger for pack in packs for trigger in pack.triggers]
        self.phrases = [self.phrase(action, action.phrase) for action in self.actions]
        self.tables = [table for pack in packs for table in pack.tables]
        players = next((table for table in self.tables if issubclass(table, Player)), None)
        self.players_table = players._table(glossary) if players else players_table
        limits = (self.limit(action) for action in self.actions)
        self.period_labels = {fold(limit._label) for limit in limits if limit and limit._label}
        self.period_labels |= {fold(label) for pack in packs for label in pack.periods}

    @property
    def enforcers(self) -> list[Action | Trigger]:
        """All that may name sections of the Ruleset."""
        return [*self.actions, *self.triggers]

    @cached_property
    def named_sections(self) -> list[str]:
        return [title for each in self.enforcers for title in self.sections(each)]

    @cached_property
    def has_upkeep(self) -> bool:
        return any(pack.upkeep for pack in self.packs)

    @cached_property
    def has_automatic(self) -> bool:
        """Whether a move can have results besides its own."""
        return bool(self.triggers) or self.has_upkeep

    def words(self, pack: PackSpec) -> Glossary:
        return VERBATIM if pack.game._verbatim else self.glossary

    def phrase(self, action: Action, template: str) -> Phrase:
        return _phrase(self.words(action.pack).template(template))

    def limit(self, action: Action) -> Limit | None:
        if isinstance(action.limit, str):
            return NAMED_LIMITS[self.settings[action.pack.name][action.limit]]
        return action.limit and replace(action.limit, _label=self.words(action.pack).header(action.limit._label))

    def sections(self, action: Action | Trigger) -> list[str]:
        return [self.words(action.pack).text(title) for title in action.rules]

    def doubts(self, action: Action | Trigger) -> list[str]:
        """Why the action's rule texts are not trusted, if they are not."""
        if not self.untrusted:
            return []
        return [self.untrusted[fold(title)] for title in self.sections(action) if fold(title) in self.untrusted]

    def game(self, draft: Draft, pack: PackSpec) -> Game:
        return pack.game(draft, pack)

    def opener(self, kind: str) -> tuple[Action, type[Event]] | None:
        """The action that starts the Events of this name, and their class."""
        for action in self.actions:
            if action.starts and issubclass(action.starts, Event) and action.starts._key == kind:
                return action, action.starts
        return None

    def audience_of(self, address: Address) -> Audience:
        """Who may see a cell. A hidden one that no rule declares any longer may have been a secret."""
        if not is_hidden(address):
            return PUBLIC
        audience = self._hidden_columns.get((fold(address.table), fold(address.column)), EMPEROR)
        return only(address.row) if audience.kind == "player" else audience

    @cached_property
    def _hidden_columns(self) -> dict[tuple[str, str], Audience]:
        """By folded table and column. Where two packs declare one cell, it is secret if either says so."""
        declared = [
            (table._key, column, only("") if issubclass(table, Player) else EMPEROR)
            for table in self.tables
            for column in columns_of(table).values()
        ]
        for pack in self.packs:
            declared += [("", column, EMPEROR) for column in [*columns_of(pack.game).values(), *pack.hidden_values]]
        return {
            (fold(hidden_table(key)), fold(column._header)): keeper if column._secret else PUBLIC
            for key, column, keeper in sorted(declared, key=lambda each: each[1]._secret)
        }

    def lock_on(self, draft: Draft, address: Address) -> str | None:
        for pack in self.packs:
            for column, reason in pack.locks:
                game = self.game(draft, pack)
                owner: Row | Game = column._owner(draft, address.row) if issubclass(column._owner, Row) else game
                locked = owner._address(column)
                same = fold(locked.table) == fold(address.table) and fold(locked.column) == fold(address.column)
                if same and (why := reason(game, owner)):
                    return why
        return None

    def note_write(self, draft: Draft, address: Address) -> None:
        if not address.table and fold(address.column) in self.period_labels:
            start_period(draft, address.column)

    def exact_names(self, draft: Draft) -> NameIndex:
        """The names of all rows together, so that one inside a longer one of any table is no name."""
        names: list[str] = []
        for table in self.tables:
            try:
                names += [] if issubclass(table, Record) else draft.rows(table._table(self.glossary))
            except Unreadable:
                continue
        return _exact_index(tuple(names))
