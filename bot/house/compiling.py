"""From the rows of the House Rules to a pack."""

from collections.abc import Callable, Sequence
from functools import lru_cache

from bot.engine.limits import period_label
from bot.engine.pack import PackSpec
from bot.house.actions import HouseRule, check_markup
from bot.house.declarations import declare
from bot.house.layout import Layout
from bot.house.trust import Tracked, skeleton
from bot.house.world import HouseGame, World, column_for
from parsers.house.page import HouseRow
from parsers.house.syntax import Mistake
from parsers.names import fold


def check_rows(tracked: Sequence[Tracked], layout: Layout) -> None:
    """Note each row's mistake, if it has one, and whether a good text of it stands."""
    taken = set[str]()
    rows = [row for row in tracked if row.trusted]

    def check_declaration(text: HouseRow, is_new: bool) -> None:
        nonlocal layout
        check_markup(text)
        layout = declare(layout, text)

    def check_action(text: HouseRow, is_new: bool) -> None:
        rule = HouseRule(text, _world(layout))
        rule.check(spelling=is_new)
        signature = f"{skeleton(text)} {[slot.table.name if slot.table else slot.kind for slot in rule.slots]}"
        if signature in taken and "'text'" not in signature:
            raise Mistake("An earlier row has the same phrase.")
        taken.add(signature)

    for row in tracked:
        row.stands, row.mistake = (row.stands, row.mistake) if row.trusted else (False, "")
    for row in sorted(rows, key=lambda row: (row.latest.kind == "action", not _names_players(row.trusted))):
        _settle(row, check_action if row.latest.kind == "action" else check_declaration)


def _settle(row: Tracked, check: Callable[[HouseRow, bool], None]) -> None:
    def mistake_in(text: HouseRow) -> str:
        try:
            check(text, not row.good or text.cells != row.good.cells)
        except Mistake as mistake:
            return str(mistake)
        return ""

    assert row.trusted
    row.mistake = mistake_in(row.trusted)
    row.good = row.good if row.mistake else row.trusted
    row.stands = not row.mistake or (row.good is not None and not mistake_in(row.good))


def pack_of(rows: Sequence[Tracked], layout: Layout) -> PackSpec:
    actions = tuple(
        (row.key, row.good, "") if row.stands and row.good else (row.key, row.trusted, row.mistake)
        for row in rows
        if row.trusted and row.trusted.kind == "action"
    )
    declared = tuple(row.good for row in rows if row.stands and row.good and row.good.kind == "declaration")
    return _pack(layout, tuple(sorted(declared, key=_names_players, reverse=True)), actions)


def _names_players(row: HouseRow | None) -> bool:
    return row is not None and fold(row["Type"]).removeprefix("the ").startswith("players")


@lru_cache(maxsize=4)
def _world(layout: Layout) -> World:
    return World(layout)


@lru_cache(maxsize=4)
def _pack(
    layout: Layout, declarations: tuple[HouseRow, ...], actions: tuple[tuple[str, HouseRow, str], ...]
) -> PackSpec:
    for declaration in declarations:
        layout = declare(layout, declaration)
    world = _world(layout)
    pack = PackSpec("house", HouseGame, list(world.classes.values()))
    pack.hidden_values = [column_for(field, field.holds) for field in world.singles.fields if field.hidden]
    for key, row, mistake in actions:
        try:
            rule, name = HouseRule(row, world), f"house.{key}"
        except Mistake:
            continue  # there is no phrase to listen for
        held = f'The house rule "{row.title}" has a mistake. {mistake}'
        pack.actions.append(rule.held(pack, name, held) if mistake else rule.action(pack, name))
        labels = [] if mistake else [period_label(each.limit) for each in rule.allowances]
        pack.periods += filter(None, labels)
    return pack
