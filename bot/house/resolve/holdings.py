"""Conditions on how much of something a row or a list has."""

from collections.abc import Sequence
from dataclasses import replace

from bot.house import tree
from bot.house.resolve.names import all_rows, as_amount, check_is_row, group_named, number, thing, where
from bot.house.resolve.numbers import with_points
from bot.house.resolve.persons import says_one_of
from bot.house.resolve.rows import amount_among, each_row, is_one_of
from bot.house.resolve.scope import Scope
from bot.house.resolve.spelling import check_spelling
from bot.house.signs import OPPOSITE
from bot.house.tree import Condition, Expr, constant
from parsers.house.syntax import NOTHING, Mistake, Node
from parsers.names import excerpt

_AS_FAR = {"highest": ">=", "lowest": "<="}
_ANYTHING = ("item", "items", "thing", "things")


def holding_of(what: Node, comparison: Node = NOTHING, count: Node = NOTHING) -> Node:
    amount = Node("amount", what.text, parts=(count, what) if count else (what,))
    return Node("holding", what.text, parts=(comparison, amount))


def has(scope: Scope, holder: Expr | None, holding: Node, wanted: bool) -> Condition:
    """With no holder, it is "there is"."""
    if holding.kind == "relative":
        return _has_more(scope, holder or scope.subject, wanted, *holding.parts)
    comparison, amount = holding.parts[0], with_points(scope, holding.parts[1])
    first = amount.parts[0]
    if holder and amount.parts == (first,) and first.kind == "function" and first.parts[0].value in _AS_FAR:
        end, what = first.parts  # "has the most Gold"
        rivals = all_rows(holder.table or scope.world.players, "")
        if what.kind == "column_of" and (among := scope.value(what.parts[1])).many:  # "... of all players in Forest"
            what, rivals = what.parts[0], among
        return _outdoes(scope, holder, wanted, _AS_FAR[end.value], what, rivals)
    if not holder and amount.parts == (first,) and first.kind == "fraction":
        sign = comparison.value or ">="
        return _share_of_rows(scope, sign if wanted else OPPOSITE[sign], *first.parts)
    if holder and is_one_of(first) and len(amount.parts) == 1:
        return has_several(scope, holder, [holding_of(option) for option in first.parts], wanted, is_any=True)
    count, what = amount.parts[:2] if len(amount.parts) > 1 else (NOTHING, first)
    if amount.kind == "amount_after":
        count, what = what, count
    what = what.parts[0] if says_one_of(what) else what
    group = _whole_group(scope, what) if holder else None
    if what.kind == "quantified":
        wanted, what = wanted != (what.parts[0].value == "no"), what.parts[1]
    if what.kind == "since" and count:  # "it has been at least 2 days since"
        with scope.having(is_exact=True):
            sign = comparison.value or ">="
            return tree.Compares(scope.value(what), sign if wanted else OPPOSITE[sign], number(scope, count))
    if holder:
        check_is_row(scope, holder)
    sign = comparison.value or ("=" if count.value == "0" else ">=")
    with scope.having(is_exact=scope.is_exact or not holder):  # "at least half of the players voted FOR"
        needed = number(scope, count) if count else constant("number", 1)
    if holder and group:
        with scope.focused(group) as each:
            check = tree.Has(tree.Holding(holder, each, what.text, is_amount=False), sign, needed)
        return tree.Quantified("every", group, each.key, check, wanted, f"{holder.text} has {holding.text}")
    return tree.Has(_holding(scope, holder, what), sign if wanted else OPPOSITE[sign], needed)


def _share_of_rows(scope: Scope, sign: str, fraction: Node, rows: Node) -> Condition:
    """As in "more than half of the players are Cursed". Half of 3 is 1.5."""
    rows = rows.parts[1] if rows.kind == "quantified" else rows
    if rows.kind != "rows" or len(rows.parts) < 3:
        raise Mistake(f'Say what is true of {excerpt(rows.text)}, as in "half of the players are in Forest".')
    some, every = (scope.value(each, every=True) for each in (rows, replace(rows, parts=rows.parts[:-1])))
    times, parts = (constant("number", int(each)) for each in fraction.value.split("/"))
    whole = tree.AsNumber(every) if times.value == 1 else tree.Arithmetic(tree.AsNumber(every), "*", times)
    counted = tree.Holding(None, tree.AsNumber(some), rows.text, is_amount=True)
    return tree.Has(counted, sign, tree.Arithmetic(whole, "/", parts, is_exact=True))


def _whole_group(scope: Scope, what: Node) -> Expr | None:
    """The rows or things of "has every Relic". None for any other words, such as "all of item's Recipe"."""
    if what.kind != "quantified" or what.parts[0].value != "every":
        return None
    name = what.parts[1]
    table = scope.world.noun(name.value) if not scope.slot(name) else None
    group = all_rows(table, name.text) if table else group_named(scope, name) or scope.value(name, every=True)
    if name.kind == "NAME" and group.is_place:
        raise Mistake(f"The bot does not know what {excerpt(what.text)} takes in. List them, or make them a term.")
    return group if group.many else None


def has_several(scope: Scope, holder: Expr, holdings: Sequence[Node], wanted: bool, *, is_any: bool) -> Condition:
    """Holdings that "and" joins, or with `is_any` that "or" does."""
    first, *rest = holdings
    bare = [each for each in rest if each.kind == "holding" and not each.parts[0] and len(each.parts[1].parts) == 1]
    bare = [each for each in bare if each.parts[1].parts[0].kind != "quantified"]
    what = first.parts[1].parts[0] if first.kind == "holding" else NOTHING
    if bare and what.kind == "quantified" and what.parts[0].value == "no":
        if is_any:  # "no Rope or Mug" is neither
            return has_several(scope, holder, [holding_of(what.parts[1]), *rest], not wanted, is_any=True)
        if not bare[0].article:
            raise Mistake(
                f'Does "no" cover {bare[0].text} too? Write "no ... or {bare[0].text}", or "a {bare[0].text}".'
            )
    if first.kind == "holding" and len(first.parts[1].parts) > 1:
        for each in (each for each in bare if not each.article):
            scope.warn(f"{excerpt(each.text)} has no amount of its own, so one is enough. Put an amount before it.")
    if first.kind == "holding" and first.parts[0].value not in ("", ">="):
        for each in (each for each in rest if each.kind == "holding" and not each.parts[0] and each not in bare):
            scope.warn(f'{excerpt(each.text)} means at least that. To cover it too, repeat "{first.parts[0].text}".')
    if rest and not wanted and not is_any:
        scope.warn(
            'After "not", things joined by "and" are each forbidden. To forbid only all at once, use "not (...)".'
        )
    parts = tuple(has(scope, holder, holding, wanted) for holding in holdings)
    return tree.AnyOf(parts) if is_any and wanted else tree.AllOf(parts)


def _has_more(scope: Scope, holder: Expr, wanted: bool, comparison: Node, what: Node, than: Node) -> Condition:
    if not than:  # "players with a higher Level"
        return _outdoes(scope, holder, wanted, comparison.value, what, scope.viewpoint)
    with scope.outside(holder):
        other = scope.value(than)
    if other.kind in ("row", "text") and other.literal is None:
        return _outdoes(scope, holder, wanted, comparison.value, what, other)
    if than.kind == "NAME" and (other.literal or scope.world.players.field(than.value)):  # "more Wood than Stone"
        than = Node("owned", than.text, parts=(Node("PRONOUN", "", "again"), than))
    return has(scope, holder, holding_of(what, comparison, than), wanted)


def _outdoes(scope: Scope, holder: Expr, wanted: bool, sign: str, what: Node, rivals: Expr) -> Condition:
    own = _holding(scope, holder, what)
    with scope.focused(rivals) as rival:
        return tree.Outdoes(own, sign, rivals, rival.key, _holding(scope, rival, what), wanted)


def _holding(scope: Scope, holder: Expr | None, what: Node) -> tree.Holding:
    world, is_slot, table = scope.world, scope.slot(what), holder.table if holder else None
    if holder and what.value in _ANYTHING and not is_slot and not world.noun(what.value):
        if holder.kind in ("list", "counts"):
            return tree.Holding(holder, tree.AsNumber(holder), what.text, is_amount=True)
        if table and not table.field(what.value) and (bag := world.inventory(table)):
            what = replace(what, value=bag.name)
    term = world.term(what.value) if what.kind == "NAME" and not is_slot else None
    group = group_named(scope, what) if term or not holder else None
    if group and group.kind == "text":
        return tree.Holding(holder, amount_among(group, holder or scope.subject), what.text, is_amount=True)
    if group:
        return tree.Holding(holder, _count_of(scope, holder, group), what.text, is_amount=True)
    is_column = term or (table and table.field(what.value))
    if not holder or what.kind == "rows" or (world.noun(what.value) and not is_slot and not is_column):
        return tree.Holding(holder, _rows_held(scope, holder, what), what.text, is_amount=True)
    if holder.kind == "row" and (what.kind == "within" or (is_column and not is_slot)):
        with scope.focused(holder, owns_names=True) as row:
            size = tree.Function("size", (scope.value(what),))
        return tree.Holding(holder, size, what.text, is_amount=True, key=row.key)
    held = thing(scope, what)
    check_spelling(scope, held)
    if held.kind == "number":
        raise Mistake(f'{excerpt(what.text)} of what? Name a column or a thing after it, as in "2 Gold".')
    return tree.Holding(holder, held, what.text, is_amount=False)


def _rows_held(scope: Scope, holder: Expr | None, what: Node) -> Expr:
    """How many there are; or how many name the holder, or are named by it."""
    rows = scope.value(what, every=bool(scope.world.noun(what.value))) if scope.slot(what) else scope.collection(what)
    if rows.literal is not None:
        return as_amount(scope, rows)
    return _count_of(scope, holder, rows)


def _count_of(scope: Scope, holder: Expr | None, rows: Expr) -> Expr:
    if holder and rows.table is holder.table is scope.world.players:
        scope.warn(f'{excerpt(rows.text)} is read as something that a player has. If not, write "there is" before it.')
    if holder and rows.kind == "row":
        rows = rows if rows.many else tree.Options((rows,), kind="row", many=True, table=rows.table)
        row = each_row(scope, rows)
        rows = where(rows, row, tree.IsIn(row, (holder,)))
    return tree.AsNumber(rows)
