"""The rows of a Terms table: checking them, and keeping up the columns that are named for them."""

import re
from collections.abc import Callable, Iterable, Iterator
from contextlib import suppress
from dataclasses import replace
from functools import cache

from bot.engine.game import Game
from bot.engine.ruling import Rejected
from bot.house import tree
from bot.house.actions import HouseRule, check_markup
from bot.house.evaluate import value_of
from bot.house.layout import Field, Table
from bot.house.play import Play, PlayedCell
from bot.house.resolve import Context, Given, resolve_term, resolve_value
from bot.house.resolve.terms import first_that_fits
from bot.house.terms import Term
from bot.house.values import Ref, Value, as_decimal, as_number, same
from bot.house.world import World
from parsers.house.keywords import RESERVED
from parsers.house.page import HouseRow
from parsers.house.syntax import Mistake
from parsers.names import excerpt, fold
from parsers.tracker import Unreadable


def term_of(row: HouseRow) -> Term:
    """Without an opening that only says the name again: "A player is Rich if", "A player's Wealth is"."""
    name = re.escape(row.title)
    opening = rf"(?i)^an? \w+(?: is (?:considered )?(?:an? )?{name} (?:if|when|while)|'s {name} is(?: equal to)?) "
    return Term(row.title, re.sub(opening, "", row["Means"]))


def check_name(row: HouseRow, world: World, earlier: Iterable[str]) -> None:
    """Raises Mistake if the row cannot be a term at all, whatever it means."""
    check_markup(row)
    name = row.title
    if not row["Term"] or not row["Means"]:
        raise Mistake("A term needs both its name, under Term, and what it Means.")
    if not re.fullmatch(r"[^\W\d][\w' -]{0,59}", name) or len(name.split()) > 6:
        raise Mistake(f"{excerpt(name)} will not do as a term's name, which is up to six words, with no slots.")
    is_taken = world.noun(name) or fold(name) in map(fold, world.players.rows)
    if is_taken or (tuple(fold(name).split()) in RESERVED and not name.istitle()):
        raise Mistake(f"{excerpt(name)} is {'a table or a player' if is_taken else 'a word of the language'} already.")
    if fold(name) in map(fold, earlier):
        raise Mistake("An earlier row has the same term.")


def meaning_of(
    term: Term, world: World, moves: Iterable[HouseRow], spelling: bool = False
) -> tuple[tree.Part, list[str]]:
    """With its warnings. It may speak of a target, or of the slots of a move that uses it. Raises Mistake."""

    def slots() -> Iterator[tuple[Given, ...]]:
        yield ()
        if world.is_header(term.name):  # its column is kept up outside any move
            return
        yield (Given("target", "row", world.players),)
        for move in (move for move in moves if fold(term.name) in fold(move["Requires"] + move["Effects"])):
            with suppress(Mistake):
                yield HouseRule(move, world).given

    def read(given: tuple[Given, ...]) -> tuple[tree.Part, list[str]]:
        return resolve_term(term, world, Context(world.players, given, bool(given), spelling))

    meaning, warnings = first_that_fits(slots(), read)
    if world.is_header(term.name):
        _check_can_be_kept(term, meaning)
    return meaning, warnings


def _check_can_be_kept(term: Term, meaning: tree.Part) -> None:
    column = f"The tracker has a column {term.name}, which the bot would keep up"
    if not isinstance(meaning, tree.TermValue):
        raise Mistake(f"{column}, but this is an effect. Give it another name.")
    for part in (part for part in meaning.walk() if isinstance(part, tree.Expr)):
        if isinstance(part, tree.Dice | tree.Random):
            raise Mistake(f"{column}, so it cannot be left to chance.")
        if (part.field and part.field.secret) or (part.table and part.table.kept == "secret"):
            raise Mistake(f"{column}, and that would show the secret {part.text}.")


def upkeep_of(term: Term, world: World) -> Iterator[Callable[[Game], None]]:
    """For each column that is named for the term, a function that brings it up to date."""
    for table in (world.singles, *world.tables):
        field = table.field(term.name)
        if field and fold(field.name) == fold(term.name) and not field.hidden:
            yield _upkeep(term, world, table, field if field.declared else replace(field, low=None))


def _upkeep(term: Term, world: World, table: Table, field: Field) -> Callable[[Game], None]:
    @cache
    def value() -> tree.Expr | None:
        try:
            return resolve_value(
                f"its {term.name}" if table.name else term.name, world, Context(table if table.name else None)
            )
        except Mistake:  # it is about the rows of another table
            return None

    def keep_up(game: Game) -> None:
        if not (expr := value()):
            return
        rows: list[Ref | None] = [*Play(game, world, "", "").rows(table)] if table.name else [None]
        for row in rows:
            play = Play(game, world, "", "")
            play.me = row or play.me
            with suppress(Unreadable, Rejected):  # a cell that cannot be read is reported anyway
                _put(PlayedCell(play, row, field), value_of(expr, play))

    return keep_up


def _put(cell: PlayedCell, value: Value) -> None:
    if cell.field.holds == "number":
        value = as_number(as_decimal(as_number(value), cell.field.places))
    if not same(cell.read(), value) or (cell.field.holds == "any" and cell.read() == "" != value):
        cell.write(value)
