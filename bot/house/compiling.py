"""From the rows of the House Rules to a pack."""

from collections.abc import Sequence
from contextlib import suppress
from dataclasses import replace
from functools import lru_cache
from typing import NamedTuple

from bot.engine.pack import PackSpec
from bot.house.actions import HouseRule
from bot.house.automatic.rule import WhenRule
from bot.house.declarations import declare, is_of_a_table
from bot.house.events import events_in, with_events
from bot.house.glossary import check_name, term_of, upkeep_of
from bot.house.layout import Layout
from bot.house.trust import Tracked
from bot.house.world import World, column_for
from parsers.house.page import HouseRow, Kind
from parsers.house.syntax import Mistake
from parsers.names import fold


class RowText(NamedTuple):
    """The text of a row that counts: its last good one if that stands, or else the trusted one."""

    name: str  # of its action or trigger
    row: HouseRow
    mistake: str


class Page(NamedTuple):
    """All that counts of the House Rules."""

    texts: tuple[RowText, ...]
    events: tuple[str, ...]

    def of_kind(self, kind: Kind) -> list[RowText]:
        return [text for text in self.texts if text.row.kind == kind]

    @property
    def moves(self) -> dict[str, HouseRow]:
        return {text.name: text.row for text in self.of_kind("action")}


def page_of(rows: Sequence[Tracked]) -> Page:
    texts = (
        RowText(f"house.{row.key}", row.in_force or row.trusted, "" if row.in_force else row.mistake)
        for row in rows
        if row.trusted
    )
    versions = (text for row in rows if row.trusted for text in (row.trusted, row.good) if text)
    return Page(tuple(texts), events_in(text["Effects"] or text["Means"] for text in versions))


def with_terms(layout: Layout, terms: Sequence[RowText]) -> Layout:
    """A term with a mistake stays, so that rules which use it are held; but it takes no known name's place."""
    world, kept = World(layout), list[tuple[str, str]]()
    for _, row, mistake in terms:
        with suppress(Mistake):
            check_name(row, world, (name for name, _ in kept))
            if not (mistake and (world.is_header(row.title) or fold(row.title) in world.things)):
                kept.append((row.title, term_of(row).means))
    return replace(layout, terms=tuple(kept))


@lru_cache(maxsize=4)
def world_for(layout: Layout) -> World:
    return World(layout)


@lru_cache(maxsize=4)
def world_of(layout: Layout, page: Page) -> World:
    """The tracker's layout, with all that the page adds to it."""
    layout = with_events(layout, page.events)
    declarations = [text.row for text in page.of_kind("declaration") if not text.mistake]
    for declaration in sorted(declarations, key=is_of_a_table, reverse=True):
        with suppress(Mistake):  # its Event has gone with the last good text of another row
            layout = declare(layout, declaration)
    return world_for(with_terms(layout, page.of_kind("term")))


def pack_of(rows: Sequence[Tracked], layout: Layout) -> PackSpec:
    return _pack(layout, page_of(rows))


@lru_cache(maxsize=4)
def _pack(layout: Layout, page: Page) -> PackSpec:
    world = world_of(layout, page)
    pack = PackSpec("house", world.game, list(world.classes.values()))
    pack.hidden_values = [column_for(field, field.holds) for field in world.singles.fields if field.hidden]
    for name, row, mistake in page.texts:
        with suppress(Mistake):  # there is no phrase to listen for
            if row.kind == "action":
                HouseRule(row, world).join(pack, name, mistake)
            elif row.kind == "when" and not mistake:
                WhenRule(row, world, page.moves).join(pack, name)
            elif row.kind == "term" and not mistake:
                pack.upkeep += upkeep_of(term_of(row), world)
    return pack
