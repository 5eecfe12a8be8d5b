"""From the rows of the House Rules to a pack."""

from collections.abc import Callable, Sequence
from contextlib import suppress
from functools import lru_cache
from typing import NamedTuple

from bot.engine.pack import PackSpec
from bot.house.actions import HouseRule, check_markup
from bot.house.automatic.rule import WhenRule
from bot.house.declarations import declare
from bot.house.layout import Layout
from bot.house.trust import Tracked, skeleton
from bot.house.world import World, column_for
from parsers.house.page import HouseRow
from parsers.house.syntax import Mistake
from parsers.names import fold


def check_rows(tracked: Sequence[Tracked], layout: Layout) -> None:
    """Note each row's mistake, if it has one, and whether a good text of it stands."""
    taken = set[str]()

    def check_declaration(text: HouseRow, is_new: bool) -> list[str]:
        nonlocal layout
        check_markup(text)
        layout = declare(layout, text)
        return []

    def check_action(text: HouseRow, is_new: bool) -> list[str]:
        rule = HouseRule(text, _world(layout))
        warnings = rule.check(spelling=is_new)
        signature = f"{skeleton(text)} {[slot.table.name if slot.table else slot.kind for slot in rule.slots]}"
        if signature in taken and "'text'" not in signature:
            raise Mistake("An earlier row has the same phrase.")
        taken.add(signature)
        return warnings

    def check_when(text: HouseRow, is_new: bool) -> list[str]:
        return WhenRule(text, _world(layout), _moves(_texts(tracked))).check(spelling=is_new)

    checks = {"declaration": check_declaration, "action": check_action, "when": check_when}
    for row in tracked:
        if not row.trusted:
            row.stands, row.mistake, row.warnings = False, "", ()
    for kind, check in checks.items():
        for row in sorted(tracked, key=lambda row: not _names_players(row.trusted)):
            if row.trusted and row.trusted.kind == kind:
                _settle(row, check)


def _settle(row: Tracked, check: Callable[[HouseRow, bool], list[str]]) -> None:
    def mistake_in(text: HouseRow) -> str:
        try:
            row.warnings = tuple(check(text, not row.good or text.cells != row.good.cells))
        except Mistake as mistake:
            row.warnings = ()
            return str(mistake)
        return ""

    assert row.trusted
    row.mistake = mistake_in(row.trusted)
    row.good = row.good if row.mistake else row.trusted
    row.stands = not row.mistake or (row.good is not None and not mistake_in(row.good))


class _Text(NamedTuple):
    """The text of a row that counts."""

    name: str  # of its action or trigger
    row: HouseRow
    mistake: str


def _texts(rows: Sequence[Tracked]) -> tuple[_Text, ...]:
    return tuple(
        _Text(f"house.{row.key}", row.in_force or row.trusted, "" if row.in_force else row.mistake)
        for row in rows
        if row.trusted
    )


def _moves(texts: Sequence[_Text]) -> dict[str, HouseRow]:
    return {text.name: text.row for text in texts if text.row.kind == "action"}


def pack_of(rows: Sequence[Tracked], layout: Layout) -> PackSpec:
    return _pack(layout, _texts(rows))


def _names_players(row: HouseRow | None) -> bool:
    return row is not None and fold(row["Type"]).removeprefix("the ").startswith("players")


@lru_cache(maxsize=4)
def _world(layout: Layout) -> World:
    return World(layout)


@lru_cache(maxsize=4)
def _pack(layout: Layout, texts: tuple[_Text, ...]) -> PackSpec:
    declarations = [text.row for text in texts if text.row.kind == "declaration" and not text.mistake]
    for declaration in sorted(declarations, key=_names_players, reverse=True):
        layout = declare(layout, declaration)
    world = _world(layout)
    pack = PackSpec("house", world.game, list(world.classes.values()))
    pack.hidden_values = [column_for(field, field.holds) for field in world.singles.fields if field.hidden]
    for name, row, mistake in texts:
        with suppress(Mistake):  # there is no phrase to listen for
            if row.kind == "action":
                HouseRule(row, world).join(pack, name, mistake)
            elif row.kind == "when" and not mistake:
                WhenRule(row, world, _moves(texts)).join(pack, name)
    return pack
