"""A row's Phrase, and the kinds of its slots."""

import re
from contextlib import suppress
from dataclasses import dataclass, replace
from decimal import Decimal

from bot.engine.game import Game
from bot.engine.pack import ListOf, OneOf, SlotType
from bot.house.declarations import read_options, read_range
from bot.house.layout import Field, Table
from bot.house.play import Play, PlayedCell
from bot.house.tree import Kind
from bot.house.values import Ref, as_counts
from bot.house.world import World
from parsers.house.syntax import Mistake
from parsers.names import did_you_mean, fold
from parsers.phrases.slots import excerpt
from parsers.phrases.templates import Phrase
from parsers.tracker import Unreadable

MAX_PHRASE = 500  # characters
MAX_SLOTS = 10
_NUMBERS = ("n", "m", "k", "x", "y", "z", "number", "amount", "count", "quantity", "whole number", "integer")
_PLAYERS = ("target", "victim", "recipient", "opponent", "someone")
_SLOT = re.compile(r"\{([^{}:]*)(?::([^{}]*))?\}")


@dataclass(frozen=True)
class Slot:
    name: str
    kind: Kind
    type: SlotType
    table: Table | None = None
    ends: tuple[Decimal | None, Decimal | None] = (None, None)
    is_other: bool = False  # it may not be the author

    @property
    def key(self) -> str:
        return _key(self.name)


def _key(name: str) -> str:
    return "_".join(fold(name).split())


def read_phrase(text: str, world: World) -> tuple[Phrase, list[Slot]]:
    """The engine's phrase, and its slots. Raises Mistake."""
    if not 0 < len(text) <= MAX_PHRASE:
        raise Mistake(f'A phrase, such as "I forage", has from 1 to {MAX_PHRASE} characters.')
    text = " ".join(text.split())
    text = text[1:-1] if text[0] == text[-1] == '"' else text
    try:
        phrase = Phrase(_SLOT.sub(lambda slot: f"{{{_key(slot[1])}}}", text))
    except ValueError as error:
        raise Mistake(str(error)) from None
    if len(phrase.slots) + len(phrase.groups) > MAX_SLOTS:
        raise Mistake(f"A phrase may have {MAX_SLOTS} slots and optional parts at most.")
    return phrase, [_slot(name.strip(), spec.strip(), world) for name, spec in _SLOT.findall(text)]


def _slot(name: str, spec: str, world: World) -> Slot:
    word = re.sub(r"^(?:an?|any) ", "", fold(spec or name.rstrip("0123456789") or name))
    if (listed := re.fullmatch(r"(?i)(?:an? )?list of (.+)", spec)) and not re.match("(?i)list", listed[1]):
        item = _slot(name, listed[1], world)
        return replace(item, type=ListOf(item.type))
    is_other = bool(re.match(r"(?:an)?other\b", word))
    noun = re.sub(r"^(?:an)?other ?", "", word) or "player"
    if table := world.noun(noun) or (world.players if noun in _PLAYERS else None):
        if table.name not in world.classes:
            raise Mistake("The tracker has no table of players.")
        return Slot(name, "row", world.classes[table.name], table, is_other=is_other)
    numeric = re.fullmatch(r"(decimal(?: number)?|(?:whole )?number)?[ ,]*(.*)", word)
    ends = read_range(numeric[2]) if numeric and spec else None
    if word in _NUMBERS or ends or (numeric and numeric[1] and not numeric[2]):
        has_places = "decimal" in word or "." in word.replace("..", "")
        return Slot(name, "number", Decimal if has_places else int, ends=ends or (None, None))
    table, field = world.field_anywhere(word) or (world.singles, world.singles.field(word))
    if field and field.holds == "number":
        return Slot(name, "number", Decimal if field.places else int)
    if field and (field.options or (spec and not field.hidden)):
        return Slot(name, "text", OneOf(field.name, lambda game: field.options or _seen_in(game, world, table, field)))
    if not spec or word in ("text", "free text", "name", "anything"):
        return Slot(name, "text", str)
    options = read_options(re.sub(r"(?i)^(?:one of|either):? ", "", spec))
    options = tuple(filter(None, map(str.strip, options[0].split("/")))) if len(options) == 1 else options
    if len(options) < 2 and not re.match("(?i)one of", spec):
        hint = did_you_mean(spec, ["number", "decimal", "text", *world.nouns, *world.headers])
        advice = " It can be number, decimal, text, player, a table, a column, or names parted by commas."
        raise Mistake(f"{excerpt(spec)} is not a kind of slot.{hint or advice}")
    return Slot(name, "text", OneOf(name, lambda game: options))


def _seen_in(game: Game, world: World, table: Table, field: Field) -> list[str]:
    play, names = Play(game, world, "", ""), list(field.things)
    rows: list[Ref | None] = [*play.rows(table)] if table.name else [None]
    for row in rows:
        with suppress(Unreadable):
            names += as_counts(PlayedCell(play, row, field).read())
    return list({fold(name): name for name in reversed(names)}.values())
