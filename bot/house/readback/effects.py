"""Effects in English, a step to a line."""

from collections.abc import Iterator
from dataclasses import replace
from typing import NamedTuple

from bot.house import tree
from bot.house.readback.phrasing import Phrasing, each_of, is_idle, possessive
from bot.house.tree import Expr
from bot.house.values import listed, shown

_STRICTLY = ". If there is too little, the move is rejected"


class Line(NamedTuple):
    depth: int
    text: str


def steps(effect: tree.Effect, words: Phrasing, depth: int = 0) -> Iterator[Line]:
    say = words.say
    match effect:
        case tree.InTurn(parts):
            for part in parts:
                yield from steps(part, words, depth)
        case tree.Forget():
            return
        case tree.Require(condition) if is_idle(condition):
            return
        case tree.Branch(condition, then, otherwise):
            yield Line(depth, f"If {say(condition)}:")
            yield from list(steps(then, words, depth + 1)) or [Line(depth + 1, "Do nothing.")]
            if rest := list(steps(otherwise, words, depth + 1)):
                yield from (Line(depth, "Otherwise:"), *rest)
        case tree.ForAll(rows, key, body) if not rows.many:
            if _is_by_chance(rows):
                yield Line(depth, f"Take {say(rows)}.")
            words.names[key] = words.value(rows)
            yield from steps(body, words, depth)
        case tree.Loop(count, "", body):
            yield Line(depth, f"Repeat {words.value(count)} times:")
            yield from steps(body, words, depth + 1)
        case tree.ForAll(rows, key, body) | tree.Loop(rows, key, body):
            among = each_of(say(rows))
            yield Line(
                depth, f"For {among}, {'all at once' if isinstance(effect, tree.ForAll) else 'one after another'}:"
            )
            words.open(key, rows)
            yield from steps(body, words, depth + 1)
            words.close()
        case tree.Times(count, body):
            yield Line(depth, f"With the amounts multiplied by {words.value(count)}:")
            yield from steps(body, words, depth + 1)
        case _:
            yield Line(depth, _sentence(effect, words))


def _is_by_chance(expr: Expr) -> bool:
    return any(isinstance(part, tree.Dice | tree.Random) for part in expr.walk())


def _sentence(effect: tree.Effect, words: Phrasing) -> str:
    say = words.say
    match effect:
        case tree.Require(condition):
            return f"The move is rejected unless {say(condition)}."
        case tree.Stop():
            return "Stop, keeping what is done."
        case tree.Let(keys, value):
            name = keys[0].rstrip("#")
            name = f"the {name}" if len(name) > 2 else name.upper()
            said = say(value)
            words.names |= dict.fromkeys(keys, name)
            return f"Let {name} be {said}."
        case tree.Say(text):
            return f"Say {say(text)}"
        case tree.Tell(whom, text):
            return f"Tell {say(whom)}, in private, {say(text)}"
        case tree.Refuse(text):
            return f"Refuse, saying {say(text)}"
        case tree.Set(target, value):
            return f"Set {say(target)} to {say(value)}."
        case tree.Adjust(target, sign, by, bound, is_share):
            verb = {"+": "Increase", "-": "Decrease", "*": "Multiply", "/": "Divide"}[sign]
            ends = _STRICTLY if effect.is_strict else _bound(bound, words) or _floor(target) * (sign == "-")
            return f"{verb} {say(target)} by {say(by)}{' of itself' * is_share}{ends}."
        case tree.Clear(targets, to_default):
            cells = listed([say(target) for target in targets], "and")
            return f"Set {cells} to {'the default' if to_default else 'blank or 0'}."
        case tree.Swap(one, other):
            return f"Swap {say(one)} with {say(other)}."
        case tree.MoveTo(who, place, column):
            if column and not any(table.is_grid for table in words.world.tables):
                return f"Set {possessive(words.value(who), column.name)} to {say(place)}."
            return f"Move {say(who)} to {say(place)}."
        case tree.Transfer():
            return _transfer(effect, words)
        case tree.Remove(rows):
            return f"Remove the row of {say(rows)}."
        case tree.NewRow(table, name, key, cells):
            words.names[key] = f"the new {table.name}"
            return f"Add a row to the {table.name} table, named {say(name)}{_filled(cells, words)}."
        case tree.OpenEvent(table, span, _, cells):
            return f"Open this post as one {table.name}, for {say(span)}{_filled(cells, words)}."
        case tree.EndEvent(events):
            return f"End {say(events)}."
        case tree.Win(who):
            return f"Announce a victory for {say(who)}, once. The game goes on."
        case tree.TermEffect(name, owner):
            return f'Do "{name}"{f" for {say(owner)}" if owner else ""}.'
    raise NotImplementedError(effect)


def _filled(cells: tuple[tree.Filled, ...], words: Phrasing) -> str:
    return "".join(f"; its {cell.field.name} is {words.say(cell.value)}" for cell in cells)


def _bound(bound: tree.Bound | None, words: Phrasing) -> str:
    if not bound:
        return ""
    limit = words.value(bound.value)
    if bound.is_on_change:
        return f"; the change itself is at {'most' if bound.is_top else 'least'} {limit}"
    return f"; the total in the cell stops {'rising' if bound.is_top else 'falling'} at {limit}"


def _floor(cell: Expr | None) -> str:
    low = cell.field.low if cell and cell.field else 0
    return "" if low is None else f", stopping at {shown(low)}"


def _transfer(effect: tree.Transfer, words: Phrasing) -> str:
    goods, thing = effect.goods, effect.goods.thing
    if isinstance(goods.count, tree.Constant) and goods.count.value < 0 and not effect.giver:  # "-2 Gold"
        loss = replace(goods, count=tree.constant("number", -goods.count.value))
        return _transfer(replace(effect, goods=loss, giver=effect.taker, taker=None), words)
    column = thing.field.name if isinstance(thing, tree.Constant) and thing.field else ""
    amount = words.value(goods.count) if goods.count else "all"
    if thing and thing.kind in ("list", "counts"):
        amount = f"{'' if amount == '1' else f'{amount} times '}all that is listed in {words.value(thing)}"
    elif thing and not column:
        amount += f" {'' if isinstance(thing, tree.Constant) else 'of '}{words.value(thing)}"

    def pocket(party: Expr) -> str:
        if effect.is_a_cell(party):
            return words.value(party)
        table, name = party.table or words.world.players, thing.literal if thing else None
        home = name and (words.world.listed_in(table, name) or words.world.inventory(table))
        kept_in = column or goods.column or (home.name if home else "")
        return possessive(words.value(party), kept_in) if kept_in else words.value(party)

    giver, taker = (pocket(party) if party else "" for party in (effect.giver, effect.taker))
    if giver and taker:
        said = f"Move {amount} from {giver} to {taker}"
    else:
        said = f"Add {amount} to {taker}" if taker else f"Take {amount} from {giver}"
    ends = _bound(effect.bound, words)
    if giver and effect.is_strict:
        return f"{said}{ends}{_STRICTLY}."
    stops_at_floor = giver and goods.count and (not effect.bound or effect.bound.is_top)
    return f"{said}{_floor(thing if column else effect.giver) if stops_at_floor else ''}{ends}."
