"""From a row of the House Rules to an action of the engine."""

import re
from collections.abc import Mapping
from dataclasses import replace
from functools import cached_property

from bot.engine.game import Game
from bot.engine.limits import period_label
from bot.engine.moves import LongText
from bot.engine.pack import Action, ListOf, PackSpec, Who
from bot.engine.rows import Event, Row
from bot.house import tree
from bot.house.evaluate import carry_out
from bot.house.events import events_in, read_venue
from bot.house.limits import Allowance, read_limits
from bot.house.phrases import RuleSlot, range_in_words, read_phrase
from bot.house.play import Play
from bot.house.readback import ReadBack, describe
from bot.house.resolve import Body, Context, Given, in_cell, resolve_body
from bot.house.values import FreeText, Ref, Value, as_number, shown
from bot.house.world import World
from parsers.house.page import FLAW, HouseRow
from parsers.house.preamble import split_limits
from parsers.house.syntax import Mistake
from parsers.names import did_you_mean, excerpt, fold, nearest
from parsers.phrases.templates import Hole
from parsers.tracker import Unreadable

_WHO: dict[str, Who] = {"player": "player", "emperor": "emperor", "anyone": "anyone", "anybody": "anyone"}
_WHO |= {"everyone": "anyone", "everybody": "anyone", "all": "anyone", "any": "anyone", "": "player"}
_PUBLIC = ("", "-", "public", "in public", "publicly", "blog")
_PRIVATE = ("private", "in private", "privately", "private only", "secret")


def check_markup(row: HouseRow) -> None:
    if row[FLAW]:
        raise Mistake(f"The row cannot be read: {row[FLAW]}.")


def sections_of(row: HouseRow) -> tuple[str, ...]:
    return tuple(filter(None, (title.strip('" ') for title in re.split(r"[;\n]", row["Rule"]))))


class HouseRule:
    """Its Requires and Effects are parsed only when it is checked or played. Raises Mistake."""

    def __init__(self, row: HouseRow, world: World) -> None:
        self.row, self._world = row, world
        with in_cell("Phrase"):
            self.phrase, self.slots = read_phrase(row["Phrase"], world)
        with in_cell("On"):
            self.venue = read_venue(row["On"], world)
        self._channel = fold(row["Channel"]).strip(" .")
        # A row with a slip for "private" is a mistake, but its moves must not be quoted meanwhile.
        self._is_private = self._channel in _PRIVATE or nearest(self._channel, _PRIVATE, 70) is not None

    def check(self, *, spelling: bool) -> list[str]:
        """Its warnings."""
        if self._is_private and self._channel not in _PRIVATE:
            raise Mistake(f'In Channel: {excerpt(self.row["Channel"])} is neither "private" nor "public".')
        self.action(PackSpec("house"), "")
        body = self._resolve(spelling)
        opened = {part.table.name for part in body.effects.walk() if isinstance(part, tree.OpenEvent)}
        if self._is_private and (opened or self.venue.event or self.venue.title):
            raise Mistake("A private order is on no post, so it cannot open an Event, and its On must be blank.")
        if opened and (self.venue.event or len(opened) > 1):
            raise Mistake("A post can be only one Event, so a move cannot open two, nor one on another.")
        is_plain = self._channel in (*_PRIVATE, *_PUBLIC)
        channel = "" if is_plain else f'In Channel: {excerpt(self.row["Channel"])} is read as "public".'
        return [*body.warnings, *filter(None, [self.venue.warning, channel])]

    def join(self, pack: PackSpec, name: str, mistake: str) -> None:
        if mistake:
            pack.actions.append(self.held(pack, name, f'The house rule "{self.row.title}" has a mistake. {mistake}'))
        else:
            pack.actions.append(self.action(pack, name))
            pack.periods += filter(None, (period_label(each.limit) for each in self.allowances))

    def read_back(self) -> ReadBack:
        who = {"emperor": "the Emperor only", "anyone": "players and the Emperor"}
        facts = {slot.name.upper(): slot.says for slot in self.slots} | {
            "Who": who.get(self._who(), ""),
            "Where": "in a new post" if self._opens else str(self.venue),
            "Channel": "in private only" if self._is_private else "",
            "Limit": "; and ".join(map(str, self.allowances)),
            "Kind": self.row["Kind"],
            "Ruleset": ", ".join(sections_of(self.row)),
        }
        return describe(self.phrase.display, facts, self.body, self._world)

    def held(self, pack: PackSpec, name: str, reason: str) -> Action:
        """An action whose every move waits for the row to be mended."""

        def run(*arguments: object, **slots: object) -> None:
            raise Unreadable(reason)

        action = Action(
            pack, name, self.phrase.template, run, {slot.key: slot.type for slot in self.slots}, who="anyone"
        )
        if self._is_private:
            return replace(action, private=True)
        event = self.venue.event
        return replace(
            action, starts=self._opens, on=self._world.event_class(event) if event else None, titled=self.venue.title
        )

    def action(self, pack: PackSpec, name: str) -> Action:
        def run(game: Game, actor: Row | str, /, *events: Row, **values: object) -> None:
            play = Play(game, self._world, str(actor), name)
            if kind := self.venue.event:
                play.named[fold(kind.name)] = Ref(events[0].name, kind.name)
            self._play(play, values)

        return replace(
            self.held(pack, name, ""),
            run=run,
            actor=self._world.classes.get(self._world.players.name),
            who=self._who(),
            rules=sections_of(self.row),
            limit=self._main.limit if self._main else None,
            aliases=self._aliases(),
        )

    @cached_property
    def _opens(self) -> type[Event] | None:
        world = self._world
        if not events_in([self.row["Effects"], *(term.means for term in world.terms)]):
            return None  # without parsing anything
        try:
            opening = (part for part in self.body.effects.walk() if isinstance(part, tree.OpenEvent))
            return next((world.event_class(part.table) for part in opening), None)
        except Mistake:
            return None

    def _who(self) -> Who:
        word = re.sub(r"\b(?:the|only|an?|any|every|each|all)\b ?(?=.)| only$", "", fold(self.row["Who"])).strip(" .")
        if self._world.noun(word) is self._world.players:
            return "player"
        if word not in _WHO:
            hint = (
                did_you_mean(word, ["players", "Emperor", "anyone"]) or ' It can be "players", "Emperor" or "anyone".'
            )
            raise Mistake(f"In Who: {excerpt(self.row['Who'])} is not a kind of author.{hint}")
        return _WHO[word]

    def _aliases(self) -> tuple[str, ...]:
        texts = filter(str.strip, re.split(r"[,;\n](?![^{\[]*[}\]])", self.row["Aliases"]))
        with in_cell("Aliases"):
            phrases = [read_phrase(text.strip(), self._world)[0] for text in texts]
            strays = (slot for phrase in phrases for slot in phrase.slots if slot not in self.phrase.slots)
            if stray := next(strays, None):
                raise Mistake(f"{{{stray}}} is not a slot of the phrase.{did_you_mean(stray, self.phrase.slots)}")
        return tuple(phrase.template for phrase in phrases)

    @cached_property
    def allowances(self) -> list[Allowance]:
        with in_cell("Limit"):
            slots = [slot.name for slot in self.slots]
            limits = read_limits(self.row["Limit"], slots, self._world)
        for header in ("Requires", "Effects"):  # "As a daily action, ..."
            with in_cell(header):
                said = read_limits(";".join(split_limits(self.row[header])[0]), slots, self._world)
            limits += [each for each in said if each not in limits]
        return limits

    @cached_property
    def _main(self) -> Allowance | None:
        """The limit that the engine counts under the action's own name."""
        return next((each for each in self.allowances if not each.slot and not each.shared), None)

    @cached_property
    def given(self) -> tuple[Given, ...]:
        slots = (Given(s.name, s.kind, s.table, isinstance(s.type, ListOf), among=s.among) for s in self.slots)
        flags = (Given(flag, "flag") for flag in self.phrase.flags)
        event = self.venue.event
        return (*slots, *flags, *([Given(event.name, "row", event)] if event else []))

    def _resolve(self, spelling: bool) -> Body:
        verb = re.match(r"(?i)I ([a-z][a-z ]*)", self.row.title)
        called = (self.row["Name"], *([verb[1], verb[1].split()[0]] if verb else []))
        context = Context(self._world.players, self.given, True, spelling, tuple(filter(None, called)))
        return resolve_body(self.row, self._world, context)

    @cached_property
    def body(self) -> Body:
        return self._resolve(False)

    def _play(self, play: Play, values: Mapping[str, object]) -> None:
        try:
            body = self.body
        except Mistake as mistake:
            raise Unreadable(f"The house rule has a mistake. {mistake}") from None
        play.named |= {fold(flag): values.get(flag, False) for flag in self.phrase.flags}
        for slot in self.slots:
            self._fill(play, slot, values[slot.key])
        for place, each in enumerate(self.allowances):
            if each is not self._main:
                each.use(play, play.draft, place)
        carry_out(tree.InTurn((body.requires, body.effects)), play)
        if body.asks_last_use:
            play.remember_use()

    def _fill(self, play: Play, slot: RuleSlot, given: object) -> None:
        if given is None:
            optional = (part.name for group in self.phrase.groups for part in group.parts if isinstance(part, Hole))
            if slot.key not in optional:
                raise Unreadable(f"The move does not give its {slot.name}.")  # an alias may leave it out
            return
        values = [_value(slot, each) for each in (given if isinstance(given, list) else [given])]
        play.named[fold(slot.name)] = values if isinstance(given, list) else values[0]
        low, high = slot.ends
        for value in values:
            if slot.is_other:
                play.draft.require(value != play.me, f"The {slot.name} must be someone other than {play.me}.")
            if (low is not None and value < low) or (high is not None and value > high):
                play.draft.require(False, f"The number is {shown(value)}, and must be {range_in_words(low, high)}.")


def _value(slot: RuleSlot, given: object) -> Value:
    if slot.table:
        return Ref(str(given), slot.table.name)
    item = slot.type.item if isinstance(slot.type, ListOf) else slot.type
    return as_number(given) if slot.kind == "number" else FreeText(given) if item in (str, LongText) else given
