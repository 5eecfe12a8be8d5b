"""Moving amounts and things from one cell to another."""

from collections.abc import Sequence
from dataclasses import replace
from itertools import product

from bot.house import tree
from bot.house.evaluate.dispatch import cells_of, each_of, perform, value_of
from bot.house.play import Play, PlayedCell
from bot.house.values import Amount, as_counts, as_list, thing_name
from parsers.names import fold

TIMES = "#times"  # the named value by which "for each" multiplies amounts


def within_bound(play: Play, amount: Amount, had: Amount, bound: tree.Bound | None) -> Amount:
    """A change, cut short where it would take a value past the bound."""
    if bound is None or bound.is_on_change:
        return amount
    room: Amount = value_of(bound.value, play) - had
    return min(amount, max(room, 0)) if bound.is_top else max(amount, min(room, 0))


def limited(play: Play, amount: Amount, bound: tree.Bound | None) -> Amount:
    """A gain or a loss, held to a bound on its own size."""
    if bound is None or not bound.is_on_change:
        return amount
    limit: Amount = value_of(bound.value, play)
    return max(min(amount, limit), -limit) if bound.is_top else max(amount, limit)


@perform.register
def _times(effect: tree.Times, play: Play) -> None:
    play.named[TIMES] = max(int(value_of(effect.count, play)), 0)
    perform(effect.body, play)
    del play.named[TIMES]


@perform.register
def _transfer(effect: tree.Transfer, play: Play) -> None:
    goods, bound = effect.goods, effect.bound
    count = value_of(goods.count, play) * play.named.get(TIMES, 1) if goods.count else None
    for thing, each in _bundle(effect, play).items():
        sources, targets = (_pockets(effect, party, thing, play) for party in (effect.giver, effect.taker))
        for source, target in product(sources, targets):
            amount = count * each if count is not None else source.amount() if source else 0
            amount = limited(play, amount, bound)
            if source:
                loss = -max(amount, 0)
                if bound and not bound.is_top:
                    loss = within_bound(play, loss, source.amount(), bound)
                amount = -source.add(loss, strictly=effect.is_strict)
            if target:
                target = _like(source, target, play) if effect.taker and not effect.taker.is_place else target
                gain = within_bound(play, amount, target.amount(), bound) if bound else amount
                target.add(gain, counted=goods.is_counted or each > 1)


def _like(source: PlayedCell | None, target: PlayedCell, play: Play) -> PlayedCell:
    """A thing goes into the list of the same name as the one that it came from, if the taker has one."""
    if not (source and source.thing and target.thing and target.row):
        return target
    return replace(target, field=play.world.table(target.row.table).field(source.field.name) or target.field)


def _bundle(effect: tree.Transfer, play: Play) -> dict[str, int]:
    """The things to move, and how many of each make one of the goods. A plain number has no name."""
    goods = effect.goods
    if goods.thing:
        value = value_of(goods.thing, play)
        if isinstance(value, list | dict):
            return as_counts(value)
        return {thing_name(value): 1} if value != "" else {}
    if not goods.column:
        return {"": 1}
    return {name: 1 for cell in _pockets(effect, effect.giver, "", play) if cell for name in as_list(cell.read())}


def _pockets(effect: tree.Transfer, party: tree.Expr | None, thing: str, play: Play) -> Sequence[PlayedCell | None]:
    """The cells in which a party keeps a thing."""
    if party is None:
        return [None]
    if not party.is_place:
        holders = each_of(party, play)
    else:
        cells = cells_of(party, play)
        is_column = bool(thing) and play.world.field_anywhere(thing) is not None
        is_placed = party is effect.goods.place
        is_itself = is_placed and party.field and fold(party.field.name) == fold(thing)
        if not thing or party.kind == "number" or (cells and cells[0].thing) or is_itself:
            return cells
        has_it = not is_column and (party.kind == "any" or any(cell.of(thing).read() for cell in cells))
        if effect.is_on_lists or is_placed or has_it or party.kind in ("list", "counts"):
            return [cell.of(thing) for cell in cells]
        holders = [cell.read() for cell in cells]  # such as a Ship's Owner
    if effect.goods.column:
        return [play.cell(holder, effect.goods.column).of(thing) for holder in holders]
    return [play.cell(holder, thing) for holder in holders]
