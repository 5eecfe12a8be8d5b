"""Effects that move amounts and things: gain, lose, spend, give, take, add and remove."""

import re
from contextlib import nullcontext
from dataclasses import replace
from itertools import pairwise

from bot.house import tree
from bot.house.resolve.bounds import read_bound
from bot.house.resolve.names import KINDS, as_amount, check_is_row, column, header, named, owned, place, thing
from bot.house.resolve.numbers import value_into, with_points
from bot.house.resolve.persons import check_says_which, says_one_of
from bot.house.resolve.rows import chosen_from, is_any_thing, is_one_of, without_measure
from bot.house.resolve.scope import Scope
from bot.house.resolve.spelling import check_spelling, is_quoted, unknown
from bot.house.resolve.subjects import party
from bot.house.tree import Effect, Expr, Goods, constant
from bot.house.values import as_number
from parsers.house.nodes import NOTHING, Mistake, Node
from parsers.names import excerpt, fold

_ONE = constant("number", 1)


def transfer(scope: Scope, verb: Node, amounts: Node, source: Node, target: Node, bound: Node) -> Effect:
    word, doer = verb.value, scope.doer or scope.me
    if word == "take" and not source:  # "steal half of target's Gold"
        owners = [each.parts[0] for each in amounts.walk() if each.kind == "owned" and _is_had(scope, each.parts[1])]
        source = owners[0] if len({each.text for each in owners}) == 1 and owners[0].value != "me" else source
    with scope.having(antecedent=scope.antecedent):  # the parties are named after the amounts
        # A party such as "a random player" is the same one for all the amounts.
        parties = [scope.once(party(scope, node)) if node else None for node in (source, target)]
        last_named = scope.antecedent
    giver: Expr | None = parties[0] or (doer if word not in ("gain", "take", "add") else None)
    taker: Expr | None = parties[1] or (doer if word in ("gain", "take") else None)
    effects: list[Effect] = [tree.Forget(each.key) for each in parties if each]
    if _is_me(giver) and _is_me(taker) and word == "take":
        raise Mistake(f"{excerpt(f'{verb.text} {amounts.text}')} would be from oneself. Name whose it is.")
    _check_all_counted(scope, amounts)
    for node in amounts.parts:
        goods = _goods(scope, node, giver, taker)
        is_gained = word in ("gain", "add") and goods.count is not None
        start = goods.place if goods.place and not is_gained and not source else giver
        end = goods.place if goods.place and is_gained and not target else taker
        if not start and (word == "take" or goods.count is None):
            raise Mistake(f'{excerpt(f"{verb.text} {amounts.text}")} lacks "from" and a name.')
        if not end and word in ("give", "add", "move"):
            raise Mistake(f'{excerpt(f"{verb.text} {amounts.text}")} lacks "to" and a name.')
        payer = start.inner if isinstance(start, tree.Once) else start
        payer = payer.owner if isinstance(payer, tree.Cell) else payer
        is_strict = word in ("spend", "give", "move") or (not bound and scope.is_price(payer, goods.count))
        moving = tree.Transfer(
            word, goods, start, end, read_bound(scope, bound, _way(start, end), goods.count), is_strict
        )
        if start and isinstance(goods.count, tree.Constant) and goods.count.value < 0:
            raise Mistake(
                f'{excerpt(f"{verb.text} {node.text}")} would do nothing. Leave out the minus, or write "gain".'
            )
        effects.append(moving)
        _check_home(scope, moving, end or start or doer)
    scope.antecedent = last_named or scope.antecedent
    return tree.InTurn(tuple(effects))


def _is_me(party: Expr | None) -> bool:
    return isinstance(party.inner if isinstance(party, tree.Once) else party, tree.Me)


def _is_bare(amount: Node) -> bool:
    return len(amount.parts) == 1 and amount.parts[0].kind == "NAME" and not amount.article


def _way(giver: Expr | None, taker: Expr | None) -> str:
    return "both" if giver and taker else "-" if giver else "+"


def _check_all_counted(scope: Scope, amounts: Node) -> None:
    """In "gain 3 Gold and Fame", the 3 may or may not be meant for both."""
    for before, node in pairwise(amounts.parts):
        is_a_choice = before.parts[0].kind == "random" and before.parts[0].parts[0].kind == "options"
        if is_a_choice and _is_bare(node):
            raise Mistake(
                f'Is {node.text} one of the choices? Write "or {node.text}"; or, if it is not, "1 {node.text}".'
            )
        is_share = before.parts[0].kind in ("fraction", "percent", "rounded") and len(before.parts) == 1
        if is_share and _is_bare(node):
            raise Mistake(f"How much {node.text}? Put a share or an amount before it too.")
        is_thing = _is_bare(node) and fold(node.text) in scope.world.things
        if is_thing and len(before.parts) > 1 and before.parts[0].value != "1":
            scope.warn(f"{excerpt(node.text)} has no amount of its own, so it is 1. Put an amount before it.")
        found = scope.world.field_anywhere(node.text) if len(before.parts) > 1 else None
        if found and found[1].holds == "number" and not re.search(rf"\ban? {re.escape(node.text)}", amounts.text):
            raise Mistake(f"How much {node.text}? Put an amount before it too.")


def _goods(scope: Scope, node: Node, giver: Expr | None, taker: Expr | None) -> Goods:
    first, second, rounding = (*with_points(scope, node).parts, NOTHING, NOTHING)[:3]
    if second:
        count, what = (second, first) if node.kind == "amount_after" else (first, second)
        return _counted(scope, count, without_measure(scope, what), rounding)
    if first.kind == "quantified":
        if first.parts[0].value == "no" or fold(first.parts[0].text) in ("some", "another"):
            raise Mistake(f"{excerpt(first.text)}: how many? Give a number, or a slot of the phrase.")
        return _of(scope, first.parts[1], None)
    if says_one_of(first):
        check_says_which(scope, first)
        return _counted(scope, Node("NUMBER", "one", "1"), first.parts[0], NOTHING)
    if is_one_of(first):
        raise Mistake(f'{excerpt(first.text)}: which? Write "a random one of", or let a slot of the phrase choose.')
    if first.kind == "random" and giver and (kept := _list_of(scope, giver, first.parts[0])):
        return Goods(_ONE, chosen_from(scope, replace(kept, text=first.parts[0].text)))
    parties = [each for each in (giver, taker) if each]
    into_numbers = any(each.is_place and each.kind == "number" for each in parties)
    if first.kind in ("NAME", "within") and not into_numbers and (held := thing(scope, first)).kind != "number":
        if first.article == "a" and held.is_place and held.kind in ("list", "counts"):
            raise Mistake(f'Which {first.text}? Write "a random {first.text}", or let a slot of the phrase choose.')
        if held.field and held.is_plain and not first.article:
            scope.warn(
                f'{excerpt(first.text)} has no amount, so it is 1. Write "1 {first.text}" or "all my {first.text}".'
            )
        return _of(scope, first, _ONE)
    is_share = first.kind in ("fraction", "percent", "rounded") and not into_numbers  # "target loses half HP"
    with scope.from_subject() if is_share else nullcontext():
        value = scope.value(first)
    if not (taker and taker.is_place):
        _check_is_not_the_author(first, value)
    if isinstance(value, tree.TermValue) and value.many:
        raise Mistake(f'Which {value.name}? Write "a random {value.name}", or let a slot of the phrase choose.')
    if value.kind in ("flag", "time", "span"):
        raise Mistake(f"{excerpt(first.text)} is {KINDS[value.kind]}, and cannot be gained, lost or paid.")
    if isinstance(value, tree.Random) and not giver and first.parts[0].kind == "NAME" and value.among.is_place:
        scope.warn(f'{excerpt(first.text)} is one that is held already. For a fixed list, write "a random one of".')
    if value.kind != "number" and not into_numbers:
        return Goods(_ONE, value)
    if first.kind == "within" and not into_numbers:
        return _of(scope, first, _ONE)
    amount = as_amount(scope, value)
    if sideless := re.search(r"(?i)\bDICE +([^\W\d].*)", first.text):
        raise Mistake(f'DICE needs its number of sides, as in "DICE6 {sideless[1]}".')
    names = [each for each in first.walk() if each.kind == "NAME" and _is_had(scope, each)]
    if len({fold(each.value) for each in names}) == 1:  # "lose half my Gold"
        return Goods(amount, thing(scope, names[0]), is_counted=True)
    if not all(each.is_place for each in parties):
        raise Mistake(f'{excerpt(first.text)} of what? Name a column or a thing after it, as in "2 Gold".')
    return Goods(amount)


def _check_is_not_the_author(what: Node, value: Expr) -> None:
    """With nothing else in hand, the "it" of "lose all of it" would be the player."""
    if (what.kind, what.value) == ("PRONOUN", "it") and isinstance(value, tree.Me):
        raise Mistake(f'{excerpt(what.text)}: what, and how many? Write it out, as in "2 Wood" or "all my Wood".')


def _counted(scope: Scope, count: Node, what: Node, rounding: Node) -> Goods:
    if (span := re.fullmatch(r"(\d{1,9})-(\d{1,9})", count.text)) and int(span[1]) < int(span[2]):
        raise Mistake(f"{count.text} is not one amount. Roll for it, as with DICE3, or let a slot choose it.")
    count = Node("rounded", count.text, parts=(count, rounding)) if rounding else count
    found = scope.world.field_anywhere(what.value)
    amount = as_amount(scope, value_into(scope, found[1] if found else None, count))
    scope.last_amount = amount
    if what.kind == "random" and count.value != "1" and not what.article:
        advice = f'To choose each apart, begin with "repeat {count.text} times:".'
        scope.warn(f'"{count.text} {what.text}" is chosen once, so all are the same. {advice}')
    return replace(_of(scope, what, amount, count), is_counted=True)


def _list_of(scope: Scope, giver: Expr, word: Node) -> Expr | None:
    """The list that is meant by "a random item" from this giver."""
    world = scope.world
    if word.kind != "NAME" or scope.slot(word) or world.term(word.value) or fold(word.value) in world.things:
        return None
    if giver.is_place:
        return giver if giver.kind != "number" else None
    table = giver.table or world.players
    field = table.field(word.value) or (world.inventory(table) if word.value in ("item", "thing") else None)
    return owned(scope, giver, field.name) if field and field.is_collection else None


def _is_had(scope: Scope, name: Node) -> bool:
    world, folded = scope.world, fold(name.value)
    is_thing = folded in world.things and folded not in map(fold, world.players.rows)
    is_column = world.field_anywhere(name.value) and thing(scope, name).is_plain
    return folded not in scope.bound and bool(is_column or is_thing)


def _of(scope: Scope, what: Node, count: Expr | None, typed_count: Node = NOTHING) -> Goods:
    """So many of `what`, or with no count all of it."""
    world = scope.world
    if what.kind == "within":
        held, holder = thing(scope, what.parts[0]), place(scope, what.parts[1])
        check_is_row(scope, holder)
        check_spelling(scope, held, holder.field)
        return Goods(count, held, holder.field.name if holder.field else "", holder)
    if what.kind == "NAME" and not scope.slot(what) and (term := world.term(what.value)):
        held = scope.value(what)
        if held.many or held.kind in ("number", "flag"):
            advice = f'Write "a random {term.name}".' if held.many else "Change what it is worked out from."
            raise Mistake(f"{term.name} is a term, and cannot itself be gained or lost. {advice}")
    is_owned = what.kind == "owned"
    name = what.parts[1] if is_owned else what
    is_own = what.kind == "NAME" or (is_owned and (count is None or what.parts[0].kind == "PRONOUN"))
    is_thing = scope.slot(name) or world.listed_in(world.players, name.value)
    found = None if is_thing else world.field_anywhere(name.value)
    field = found[1] if found else world.singles.field(name.value) if what.kind == "NAME" else None
    if is_own and (scope.slot(name) or not field):
        return Goods(count, named(scope, name), place=scope.value(what.parts[0]) if is_owned else None)
    if field and field.holds in ("number", "any"):
        if typed_count.kind == "NUMBER" and as_number(typed_count.value) * 10**field.places % 1:
            raise Mistake(f"{field.name} cannot change by {typed_count.text}. Declare it with more decimal places.")
        is_placed = is_owned or (not world.players.field(name.value) and column(scope, name.value))
        return Goods(count, header(field), place=place(scope, what) if is_placed else None)
    if field and field.is_collection and count is None:
        return Goods(None, None, field.name, place(scope, what) if is_owned else None)
    held = scope.value(what)
    _check_is_not_the_author(what, held)
    if held.kind == "number" and what.kind == "column_of" and is_any_thing(scope, *what.parts):
        unknown(scope, what.parts[0].value, "a column, or a thing on the tracker")
    is_counted_column = typed_count and what.kind == "NAME" and world.players.field(what.value)
    if held.kind in ("flag", "time", "span") or is_counted_column:
        advice = f'Name a thing, as in "Rope in {what.text}"' if field and field.is_collection else "Declare its type"
        raise Mistake(f'{excerpt(what.text)} is not a column of numbers. {advice}, or change it with "set".')
    return Goods(count, held)


def _check_home(scope: Scope, moving: tree.Transfer, keeper: Expr) -> None:
    """A thing that is named with no column must have an evident one."""
    world, held, table = scope.world, moving.goods.thing, keeper.table
    if held and held.field and held.is_plain and table and not keeper.is_place and not table.field(held.field.name):
        owned(scope, keeper, held.field.name)
    if not held or held.literal is None or moving.goods.column:
        return
    if keeper.is_place and keeper.kind != "number" and (moving.is_on_lists or keeper.kind in ("list", "counts")):
        check_spelling(scope, held, keeper.field)
    elif not (table and world.listed_in(table, held.literal)):
        example = world.inventory(table) if table else None
        advice = f' If it is kept in a list, say which: "{held.text} in {example.name if example else "Items"}".'
        if fold(held.literal) not in world.things and not is_quoted(held):
            unknown(scope, held.literal, "a column, or a thing on the tracker", advice)
        if table and not example:
            raise Mistake(f"The bot cannot tell where a {table.name} keeps {excerpt(held.literal)}.{advice}")
