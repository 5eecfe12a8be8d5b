"""A row's Phrase, and the kinds of its slots."""

import re
from contextlib import suppress
from dataclasses import dataclass, replace
from decimal import Decimal

from bot.engine.game import Game
from bot.engine.moves import LongText, SignedDecimal, SignedInt
from bot.engine.pack import ListOf, OneOf, SlotType
from bot.house import tree
from bot.house.declarations import read_options, read_range
from bot.house.layout import Field, Table
from bot.house.play import Play, PlayedCell
from bot.house.resolve import Context, resolve_term
from bot.house.terms import Term
from bot.house.tree import Kind
from bot.house.values import Ref, as_counts, listed
from bot.house.world import World
from parsers.house.syntax import Mistake
from parsers.names import did_you_mean, excerpt, fold
from parsers.phrases.templates import Phrase
from parsers.tracker import Unreadable

MAX_PHRASE = 500  # characters
MAX_SLOTS = 10
_NUMBERS = ("n", "m", "k", "x", "y", "z", "number", "amount", "count", "quantity", "whole number", "integer")
_PLAYERS = ("target", "victim", "recipient", "opponent", "someone")
_SCHEDULE = re.compile(
    r"(?i)(?:every|each) (?:\w+ )?(?:minute|hour|\w*day|night|morning|evening|week|month)s?\b|(?:dai|week|hour)ly\W*$"
    r"|at (?:the (?:start|end|beginning) of|midnight|noon|\d\d?:\d\d)|whenever\b|(?:when|if) (?:an?|any|the) "
    r"|once (?:a|per) \w+\W*$|on (?:\w+days?\W*$|\d+[-/]\d)"
)
_SLOT = re.compile(r"\{([^{}:]*)(?::([^{}]*))?\}")


@dataclass(frozen=True)
class RuleSlot:
    name: str
    kind: Kind
    type: SlotType
    table: Table | None = None
    ends: tuple[Decimal | None, Decimal | None] = (None, None)
    is_other: bool = False  # it may not be the author
    among: str = ""  # a term for a group
    says: str = ""  # what a player may give, for the read-back

    @property
    def key(self) -> str:
        return _key(self.name)


def _key(name: str) -> str:
    return "_".join(fold(name).split())


def read_phrase(text: str, world: World) -> tuple[Phrase, list[RuleSlot]]:
    """The engine's phrase, and its slots. Raises Mistake."""
    if not 0 < len(text) <= MAX_PHRASE:
        raise Mistake(f'A phrase, such as "I forage", has from 1 to {MAX_PHRASE} characters.')
    text = " ".join(text.split())
    text = text[1:-1] if text[0] == text[-1] == '"' else text
    if _SCHEDULE.match(text) and not re.search(r"\bI\b", text):
        advice = 'For a rule that runs by itself, use a table headed "When" in place of "Phrase".'
        raise Mistake(f"{excerpt(text)} says when, and a phrase is what a player says. {advice}")
    try:
        phrase = Phrase(_SLOT.sub(lambda slot: f"{{{_key(slot[1])}}}", text))
    except ValueError as error:
        raise Mistake(str(error)) from None
    if len(phrase.slots) + len(phrase.groups) > MAX_SLOTS:
        raise Mistake(f"A phrase may have {MAX_SLOTS} slots and optional parts at most.")
    return phrase, [_slot(name.strip(), spec.strip(), world) for name, spec in _SLOT.findall(text)]


def _slot(name: str, spec: str, world: World) -> RuleSlot:
    word = re.sub(r"^(?:an?|any) ", "", fold(spec or name.rstrip("0123456789") or name))
    if (several := re.fullmatch(r"(?i)(?:an? )?list of (.+)", spec)) and not re.match("(?i)list", several[1]):
        item = _slot(name, several[1], world)
        return replace(item, type=ListOf(item.type), says=f"several, each {item.says}")
    is_other = bool(re.match(r"(?:an)?other\b", word))
    noun = re.sub(r"^(?:an)?other ?", "", word) or "player"
    table = world.noun(noun) or (world.players if noun in _PLAYERS else None)
    if table and table.kept in ("secret", "event"):
        if spec:
            raise Mistake(f"A player cannot name a {table.name} in a slot, since the tracker does not show it.")
    elif table:
        if table.name not in world.classes:
            raise Mistake("The tracker has no table of players.")
        says = f"any {'other ' * is_other}{'player' if table is world.players else table.name}"
        return RuleSlot(name, "row", world.classes[table.name], table, is_other=is_other, says=says)
    if (term := world.term(word)) and (group := _group(name, term, world)):
        return group
    numeric = re.fullmatch(r"(decimal(?: number)?|(?:whole )?number)?[ ,]*(.*)", word)
    ends = read_range(numeric[2]) if numeric and spec else None
    if word in _NUMBERS or ends or (numeric and numeric[1] and not numeric[2]):
        has_places = "decimal" in word or "." in word.replace("..", "")
        return _number(name, has_places, *(ends or (None, None)))
    table, field = world.field_anywhere(word) or (world.singles, world.singles.field(word))
    if field and field.holds == "number":
        return _number(name, bool(field.places))
    if field and (field.options or (spec and not field.hidden)):
        seen = OneOf(field.name, lambda game: field.options or _seen_in(game, world, table, field))
        return RuleSlot(
            name, "text", seen, says=listed(list(field.options), "or") or f"any name that has been in {field.name}"
        )
    if word in ("long text", "paragraph", "sentences"):
        return RuleSlot(name, "text", LongText, says="text of any number of sentences")
    if not spec or word in ("text", "free text", "name", "anything"):
        return RuleSlot(name, "text", str, says="any words")
    options = read_options(re.sub(r"(?i)^(?:one of|either):? ", "", spec))
    options = tuple(filter(None, map(str.strip, options[0].split("/")))) if len(options) == 1 else options
    if len(options) < 2 and not re.match("(?i)one of", spec):
        hint = did_you_mean(spec, ["number", "decimal", "text", *world.nouns, *world.headers])
        advice = " It can be number, decimal, text, player, a table, a column, or names parted by commas."
        raise Mistake(f"{excerpt(spec)} is not a kind of slot.{hint or advice}")
    return RuleSlot(name, "text", OneOf(name, lambda game: options), says=listed(list(options), "or"))


def _number(name: str, has_places: bool, low: Decimal | None = None, high: Decimal | None = None) -> RuleSlot:
    is_signed = any(end is not None and end < 0 for end in (low, high))
    kinds: tuple[type, type] = (SignedInt, SignedDecimal) if is_signed else (int, Decimal)
    says = f"a {'' if has_places else 'whole '}number, {range_in_words(low, high) or '0 or more'}"
    return RuleSlot(name, "number", kinds[has_places], ends=(low, high), says=says)


def range_in_words(low: Decimal | None, high: Decimal | None) -> str:
    if low is not None and high is not None:
        return f"from {low} to {high}"
    return f"at least {low}" if low is not None else f"at most {high}" if high is not None else ""


def _group(name: str, term: Term, world: World) -> RuleSlot | None:
    """A slot for any one of a term's rows or things. The rule's requirements see that it is one."""
    meaning, _ = resolve_term(term, world, Context(world.players))
    if not isinstance(meaning, tree.TermValue) or not (meaning.many or meaning.kind == "flag"):
        return None
    table = meaning.owner.table if meaning.kind == "flag" and meaning.owner else meaning.table
    if table:
        return RuleSlot(name, "row", world.classes[table.name], table, among=term.name, says=f"any {term.name}")

    def names(game: Game) -> list[str]:
        if meaning.kind != "row":
            return [part.literal for part in meaning.walk() if isinstance(part, tree.Constant) and part.literal]
        tables = [part.table for part in meaning.walk() if isinstance(part, tree.Rows) and part.table]
        return [str(row) for each in tables if each.kept != "secret" for row in Play(game, world, "", "").rows(each)]

    return RuleSlot(name, "text", OneOf(term.name, names), among=term.name, says=f"any {term.name}")


def _seen_in(game: Game, world: World, table: Table, field: Field) -> list[str]:
    play, names = Play(game, world, "", ""), list(field.things)
    rows: list[Ref | None] = [*play.rows(table)] if table.name else [None]
    for row in rows:
        with suppress(Unreadable):
            names += as_counts(PlayedCell(play, row, field).read())
    return list({fold(name): name for name in reversed(names)}.values())
