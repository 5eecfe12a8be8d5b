"""Effects that move amounts and things: gain, lose, spend, give, take, add and remove."""

import re
from collections.abc import Callable
from contextlib import AbstractContextManager, nullcontext
from dataclasses import dataclass, replace
from itertools import pairwise

from bot.house.calculations import in_points
from bot.house.conditions import Conditions
from bot.house.layout import Field
from bot.house.play import Play, PlayedCell
from bot.house.scope import Term, constant, thing_name
from bot.house.values import Amount, Value, as_counts, as_list, as_number
from parsers.house.syntax import NOTHING, Mistake, Node
from parsers.names import fold
from parsers.phrases.slots import excerpt

Effect = Callable[[Play], None]
_ON_LISTS = ("add", "remove", "move")  # to these a cell of text is a list; to others it names a row
TIMES = "#times"  # the named value by which "for each" multiplies amounts


@dataclass(frozen=True)
class Goods:
    """What one amount is of."""

    count: Term | None  # None for all that there is
    thing: Term | None = None  # None if it goes straight into a cell of numbers
    column: str = ""  # the list in which each party keeps it
    place: Term | None = None  # where it is, if the rule says so and names no party
    is_counted: bool = False  # the rule gives a number, so a blank list becomes "3 Wood"


def within_bound(play: Play, amount: Amount, had: Amount, bound: tuple[str, Term] | None) -> Amount:
    """A change, cut short where it would take a value past the bound."""
    if bound is None:
        return amount
    room: Amount = bound[1].run(play) - had
    return min(amount, max(room, 0)) if bound[0] == "most" else max(amount, min(room, 0))


class Transfers(Conditions):
    doer: Term | None = None  # the subject of the effect in hand, if it names one

    def place(self, node: Node) -> Term:
        """Something that can be changed. A bare column is the subject's."""
        doer = self.doer
        if doer and node.kind == "NAME" and doer.table and doer.table.field(node.value):
            return replace(self.owned(doer, node.value), text=node.text)
        if node.kind == "within" and node.parts[1].kind == "NAME" and (cells := self.place(node.parts[1]).cells):
            thing = self.thing(node.parts[0])
            return self.kept(
                lambda play: [each.of(thing_name(thing.run(play))) for each in cells(play)], None, node.text
            )
        return replace(self.name(node, as_column=True), text=node.text) if node.kind == "NAME" else self.term(node)

    def term_for(self, field: Field | None, node: Node) -> Term:
        """Division is exact on its way into a column that has decimals."""
        with self.in_mode("exact") if field and field.places else nullcontext():
            return self.term(in_points(node) if field and field.is_percentage else node)

    def from_subject(self) -> AbstractContextManager[None]:
        return self.seen_from(self.doer) if self.doer and not self.doer.cells else nullcontext()

    def read_bound(self, node: Node) -> tuple[str, Term] | None:
        with self.from_subject():
            return (node.parts[0].value, self.number(in_points(node.parts[1]))) if node else None

    def transfer(self, verb: Node, amounts: Node, source: Node, target: Node, bound: Node) -> Effect:
        word, doer = verb.value, self.doer or self.me
        if word == "take" and not source:  # "steal half of target's Gold"
            owners = [each.parts[0] for each in amounts.walk() if each.kind == "owned" and self._is_had(each.parts[1])]
            source = owners[0] if len(owners) == 1 and owners[0].value != "me" else source
        antecedent = self.antecedent
        # A party such as "a random player" is the same one for all the amounts.
        parties = [self.once(self._party(node)) if node else None for node in (source, target)]
        antecedent, self.antecedent = self.antecedent, antecedent  # the parties are named after the amounts
        giver, taker = (party[0] if party else None for party in parties)
        if word in ("gain", "take"):
            taker = taker or doer
        elif word != "add":
            giver = giver or doer
        effects = [party[1] for party in parties if party]
        self._check_all_counted(amounts)
        for node in amounts.parts:
            goods = self._goods(node, giver, taker)
            ends, side = [giver, taker], word in ("gain", "add") and goods.count is not None
            if goods.place and not (source, target)[side]:
                ends[side] = goods.place
            lacks = "to" if word in ("give", "add", "move") and not ends[1] else ""
            if lacks := "from" if not ends[0] and (word == "take" or goods.count is None) else lacks:
                raise Mistake(f'{excerpt(f"{verb.text} {amounts.text}")} lacks "{lacks}" and a name.')
            self._check_home(goods, ends[1] or ends[0] or doer, is_list=word in _ON_LISTS)
            effects.append(_moving(goods, ends[0], ends[1], word, self.read_bound(bound)))
        self.antecedent = antecedent or self.antecedent

        def run(play: Play) -> None:
            for effect in effects:
                effect(play)

        return run

    def _check_all_counted(self, amounts: Node) -> None:
        """In "gain 3 Gold and Fame", the 3 may or may not be meant for both."""
        for before, node in pairwise(amounts.parts):
            found = self.world.field_anywhere(node.text) if len(before.parts) > 1 else None
            if found and found[1].holds == "number" and not re.search(rf"\ban? {re.escape(node.text)}", amounts.text):
                raise Mistake(f"How much {node.text}? Put an amount before it too.")

    def _party(self, node: Node) -> Term:
        party = self.slot(node) or self.place(node)
        if party.table is self.world.players and self.slot(node):
            self.antecedent = party
        if party.literal is not None:
            self.owned(party, "name")
        return party

    def _goods(self, node: Node, giver: Term | None, taker: Term | None) -> Goods:
        parties = [party for party in (giver, taker) if party]
        first, second, rounding = (*self.with_points(node).parts, NOTHING, NOTHING)[:3]
        if second:
            count, what = (second, first) if node.kind == "amount_after" else (first, second)
            if (span := re.fullmatch(r"(\d{1,9})-(\d{1,9})", count.text)) and int(span[1]) < int(span[2]):
                raise Mistake(f"{count.text} is not one amount. Roll for it, as with DICE3, or let a slot choose it.")
            count = Node("rounded", count.text, parts=(count, rounding)) if rounding else count
            found = self.world.field_anywhere(what.value)
            amount = self.as_amount(self.term_for(found[1] if found else None, count))
            return replace(self._of(what, amount, count), is_counted=True)
        if first.kind == "quantified":
            return self._of(first.parts[1], None, NOTHING)
        if first.kind == "random" and giver and (kept := self._list_of(giver, first.parts[0])):
            return Goods(constant("number", 1), self.chosen_from(replace(kept, text=first.parts[0].text)))
        into_numbers = any(party.cells and party.kind == "number" for party in parties)
        if first.kind in ("NAME", "within") and not into_numbers and self.thing(first).kind != "number":
            return self._of(first, constant("number", 1), NOTHING)
        is_share = first.kind in ("fraction", "percent", "rounded") and not into_numbers  # "target loses half HP"
        with self.from_subject() if is_share else nullcontext():
            term = self.term(first)
        if term.kind != "number" and not into_numbers:
            return Goods(constant("number", 1), term)
        if first.kind == "within" and not into_numbers:
            return self._of(first, constant("number", 1), NOTHING)
        amount = self.as_amount(term)
        # As in "lose half my Gold".
        named = [each for each in first.walk() if each.kind == "NAME" and self._is_had(each)]
        if len({fold(each.value) for each in named}) == 1:
            return Goods(amount, self.thing(named[0]), is_counted=True)
        if not all(party.cells for party in parties):
            raise Mistake(f'{excerpt(first.text)} of what? Name a column or a thing after it, as in "2 Gold".')
        return Goods(amount)

    def _list_of(self, giver: Term, word: Node) -> Term | None:
        """The list that is meant by "a random item" from this giver."""
        if word.kind != "NAME" or self.slot(word) or fold(word.value) in self.world.things:
            return None
        if giver.cells:
            return giver if giver.kind != "number" else None
        table = giver.table or self.world.players
        field = table.field(word.value) or (self.world.inventory(table) if word.value in ("item", "thing") else None)
        return self.owned(giver, field.name) if field and field.is_collection else None

    def _is_had(self, name: Node) -> bool:
        is_player = any(fold(row) == fold(name.value) for row in self.world.players.rows)
        is_column = self.world.field_anywhere(name.value) and self.thing(name).is_plain
        return fold(name.value) not in self.bound and bool(
            is_column or (fold(name.value) in self.world.things and not is_player)
        )

    def _of(self, what: Node, count: Term | None, typed_count: Node) -> Goods:
        world = self.world
        if what.kind == "within":
            thing, place = self.thing(what.parts[0]), self.place(what.parts[1])
            self.check_spelling(thing, place.field)
            return Goods(count, thing, place.field.name if place.field else "", place)
        name = what.parts[1] if what.kind == "owned" else what
        is_own = what.kind == "NAME" or (what.kind == "owned" and (count is None or what.parts[0].kind == "PRONOUN"))
        found = (
            None if self.slot(name) or world.listed_in(world.players, name.value) else world.field_anywhere(name.value)
        )
        field = found[1] if found else world.singles.field(name.value) if what.kind == "NAME" else None
        if is_own and (self.slot(name) or not field):
            return Goods(count, self.name(name), place=self.term(what.parts[0]) if what.kind == "owned" else None)
        if field and field.holds in ("number", "any"):
            if typed_count.kind == "NUMBER" and as_number(typed_count.value) * 10**field.places % 1:
                raise Mistake(f"{field.name} cannot change by {typed_count.text}. Declare it with more decimal places.")
            is_placed = what.kind == "owned" or (not world.players.field(name.value) and self.column(name.value))
            return Goods(count, self.header(field), place=self.place(what) if is_placed else None)
        if field and field.is_collection and count is None:
            return Goods(None, None, field.name, self.place(what) if what.kind == "owned" else None)
        thing = self.term(what)
        if thing.kind == "number" and what.kind == "column_of" and self.is_any_thing(*what.parts):
            self.unknown(what.parts[0].value, "a column, or a thing on the tracker")
        if thing.kind in ("flag", "time", "span") or (
            typed_count and what.kind == "NAME" and world.players.field(what.value)
        ):
            advice = (
                f'Name a thing, as in "Rope in {what.text}"' if field and field.is_collection else "Declare its type"
            )
            raise Mistake(f'{excerpt(what.text)} is not a column of numbers. {advice}, or change it with "set".')
        return Goods(count, thing)

    def _check_home(self, goods: Goods, party: Term, *, is_list: bool) -> None:
        """A thing that is named with no column must have an evident one."""
        thing, table = goods.thing, party.table
        if thing and thing.field and thing.is_plain and table and not party.cells and not table.field(thing.field.name):
            self.owned(party, thing.field.name)
        if not thing or thing.literal is None or goods.column:
            return
        if party.cells and party.kind != "number" and (is_list or party.kind in ("list", "counts")):
            self.check_spelling(thing, party.field)
        elif not (table and self.world.listed_in(table, thing.literal)):
            example = (table and self.world.inventory(table)) or None
            advice = f' If it is kept in a list, say which: "{thing.text} in {example.name if example else "Items"}".'
            if fold(thing.literal) not in self.world.things and thing.text[:1] not in "\"'":
                self.unknown(thing.literal, "a column, or a thing on the tracker", advice)
            if table and not example:
                raise Mistake(f"The bot cannot tell where a {table.name} keeps {excerpt(thing.literal)}.{advice}")


def _pockets(play: Play, party: Term, goods: Goods, thing: str, *, is_list: bool) -> list[PlayedCell]:
    """The cells in which a party keeps a thing."""
    if not party.cells:
        holders = party.each(play)
    else:
        cells = party.cells(play)
        is_column = bool(thing) and play.world.field_anywhere(thing) is not None
        is_placed = party is goods.place
        is_itself = is_placed and party.field and fold(party.field.name) == fold(thing)
        if not thing or party.kind == "number" or (cells and cells[0].thing) or is_itself:
            return cells
        has_it = not is_column and (party.kind == "any" or any(cell.of(thing).read() for cell in cells))
        if is_list or is_placed or has_it or party.kind in ("list", "counts"):
            return [cell.of(thing) for cell in cells]
        holders = [cell.read() for cell in cells]  # such as a Ship's Owner
    if goods.column:
        return [play.cell(holder, goods.column).of(thing) for holder in holders]
    return [play.cell(holder, thing) for holder in holders]


def _moving(goods: Goods, giver: Term | None, taker: Term | None, verb: str, bound: tuple[str, Term] | None) -> Effect:
    strictly, is_list = verb in ("spend", "give", "move"), verb in _ON_LISTS

    def bundle(play: Play) -> dict[str, int]:
        if goods.thing:
            value: Value = goods.thing.run(play)
            return as_counts(value) if isinstance(value, list | dict) else {thing_name(value): 1} if value != "" else {}
        if not goods.column:
            return {"": 1}
        held = [cell.read() for cell in _pockets(play, giver, goods, "", is_list=True)] if giver else []
        return {name: 1 for each in held for name in as_list(each)}

    def run(play: Play) -> None:
        count = goods.count.run(play) * play.named.get(TIMES, 1) if goods.count else None
        for thing, each in bundle(play).items():
            sources, targets = (
                _pockets(play, party, goods, thing, is_list=is_list) if party else [None] for party in (giver, taker)
            )
            for source, target in ((source, target) for source in sources for target in targets):
                amount = count * each if count is not None else source.amount() if source else 0
                if source:
                    floor = bound if bound and bound[0] == "least" else None
                    amount = -source.add(within_bound(play, -max(amount, 0), source.amount(), floor), strictly=strictly)
                if source and source.thing and target and target.thing and target.row and taker and not taker.cells:
                    same_list = play.world.table(target.row.table).field(source.field.name)
                    target = replace(target, field=same_list or target.field)
                if target:
                    target.add(within_bound(play, amount, target.amount(), bound), counted=goods.is_counted or each > 1)

    return run
