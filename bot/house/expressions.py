"""Checking the expressions of a rule, and turning them into functions."""

import re
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import replace
from decimal import Decimal

from bot.engine.hidden import LAST_DONE
from bot.engine.ruling import Rejected
from bot.house.layout import Field, Table
from bot.house.play import Play
from bot.house.scope import Kind, Scope, Term, Test, constant, thing_name
from bot.house.values import MAX_ITEMS, NoRow, Ref, Value, as_list, as_number, as_time, count_in, is_plural, same, shown
from parsers.house.syntax import Mistake, Node, parse
from parsers.names import did_you_mean, fold
from parsers.phrases.slots import excerpt
from parsers.tracker import Address

MAX_TEXT = 1000  # characters, in a text with values put in
Keep = Callable[[Play, Ref], bool]
_NAMES = {"text": "text", "flag": "yes or no", "time": "a time", "span": "a length of time", "row": "a row"}


class Expressions(Scope):
    exact = False  # within a rounding, where division keeps its fraction
    secret = False  # within "secret", where dice are
    remembers_use = False
    last_subject: Term | None = None  # of the condition before, in the same sentence

    def term(self, node: Node, *, every: bool = False) -> Term:
        if node.kind == "others_column":  # "every other player's Gold"
            rows = Node("rows", " ".join(part.text for part in node.parts[:2]), parts=node.parts[:2])
            node = replace(node, kind="owned", parts=(rows, node.parts[2]))
        if node.kind in ("NAME", "owned", "column_of", "within", "rows"):
            found: Term = getattr(self, f"_{node.kind.lower()}")(node, every)
        elif method := getattr(self, f"_{node.kind.lower()}_term", None):
            found = method(*(node.parts or [node]))
        else:
            test = self.test(node)
            found = Term("flag", lambda play: not test(play))
        return found if node.kind == "PRONOUN" else replace(found, text=node.text)

    def whole_test(self, node: Node, *, wanted: bool = True) -> Test:
        """A condition that borrows no subject from an earlier one."""
        before, self.last_subject = self.last_subject, None
        test = self.test(node, wanted=wanted)
        self.last_subject = before
        return test

    def number(self, node: Node) -> Term:
        return self.as_amount(self.term(node))

    def as_amount(self, term: Term) -> Term:
        """A bare thing, such as Wood, is the amount of it that one has."""
        if term.literal is not None:
            if fold(term.literal) not in self.world.things:
                self.unknown(term.literal, "a column, a slot of the phrase or a number")
            self.check_whose(term.literal)
            term = self.owned(self.subject, term.literal)
        elif term.kind == "text" and term.is_plain and not term.field:
            raise Mistake(f"{excerpt(term.text)} is not a number. If it is a slot, write {{{term.text}: number}}.")
        elif term.kind in _NAMES and not (term.many and term.kind == "row"):
            advice = " If it should be, declare its type." if term.field else ""
            raise Mistake(f"{excerpt(term.text)} is {_NAMES[term.kind]}, not a number.{advice}")
        elif term.many and term.kind != "row":
            raise Mistake(f'{excerpt(term.text)} is several numbers. Put "total", "highest" or "lowest" before it.')
        run = term.run
        return replace(term, kind="number", many=False, run=lambda play: as_number(run(play)))

    @contextmanager
    def in_mode(self, mode: str) -> Iterator[None]:
        before = getattr(self, mode)
        setattr(self, mode, True)
        yield
        setattr(self, mode, before)

    def _apply(self, kind: Kind, function: Callable[..., Value], *terms: Term) -> Term:
        return Term(kind, lambda play: function(*(term.run(play) for term in terms)))

    # Single words

    def _name(self, node: Node, every: bool) -> Term:
        return self.name(node, every=every)

    def _number_term(self, node: Node) -> Term:
        if len(node.value) > 15:
            raise Mistake(f"{excerpt(node.value)} has too many digits.")
        return constant("number", as_number(Decimal(node.value.replace(",", ""))))

    def _string_term(self, node: Node) -> Term:
        pieces = re.split(r"\{([^{}]+)\}", node.value)
        if len(pieces) == 1:
            return replace(constant("text", node.value), literal=node.value)
        terms = [self._inner(piece) if place % 2 else constant("text", piece) for place, piece in enumerate(pieces)]
        terms = [term for term, piece in zip(terms, pieces, strict=True) if piece]
        return Term("any", lambda play: "".join(shown(term.run(play)) for term in terms)[:MAX_TEXT])

    def _slot_term(self, node: Node) -> Term:
        return self.bound.get(fold(node.value)) or self._inner(node.value)

    def _inner(self, text: str) -> Term:
        term = self.term(parse(text, "value", self.world.vocabulary, tuple(self.bound)))
        return self.as_amount(term) if term.literal else term

    def _pronoun_term(self, node: Node) -> Term:
        last = self.last_subject
        if last and (node.value == "again" or (node.value == "holder" and last.kind in ("row", "list", "counts"))):
            return last
        if node.value in ("again", "holder"):
            return self.subject
        return self._referent(node) if node.value == "it" else self.me

    def _referent(self, pronoun: Node) -> Term:
        players, is_it = self.world.players, fold(pronoun.text).removesuffix(" own") in ("it", "its", "itself")
        things = [focus.term for focus in reversed(self.focus) if not focus.is_person]
        rows = filter(None, [self.antecedent, *reversed(self.bound.values())])
        things += [row for row in rows if row.table and row.table is not players]
        if is_it and things:
            return things[0]
        if self.focus:
            return self.focus[-1].term
        if self.antecedent:
            return self.antecedent
        for other in (term.text for term in self.bound.values() if term.table is players and not is_it):
            advice = f'Write "I" or "my", or else name the {other}.'
            raise Mistake(f"{excerpt(pronoun.text)} could be the author or the {other}. {advice}")
        return self.me

    def _constant_term(self, node: Node) -> Term:
        if node.value in ("done", "did"):
            self.remembers_use = True
            return Term("time", lambda play: _last_done(play, str(play.me) if node.value == "did" else ""))
        if node.value == "emperor":
            players = self.world.players
            return Term("row", lambda play: Ref(play.draft.state.emperor, players.name), table=players)
        if node.value == "now":
            return Term("time", lambda play: play.game.now)
        return constant("any", "") if node.value == "blank" else constant("flag", node.value == "yes")

    # Rows and their cells

    def _owned(self, node: Node, every: bool) -> Term:
        owner, name = node.parts
        return self.owned(self.term(owner, every=every), name.value)

    def _column_of(self, node: Node, every: bool) -> Term:
        name, owner = node.parts
        is_header = (
            self.world.field_anywhere(name.value) or self.world.noun(name.value) or fold(name.value) in self.bound
        )
        is_new = not is_header and fold(name.value) not in self.world.things and name.value.istitle()
        if is_new and owner.kind == "NAME" and self.term(owner).literal:  # "Ring of Fire"
            hint = did_you_mean(node.text, self.world.things.values(), 82)
            raise Mistake(f"{excerpt(node.text)} is nowhere on the tracker.{hint} Put a new name in quotation marks.")
        if not is_header and self.is_any_thing(name, owner):
            return self._within(node, every)
        return self.owned(self.term(owner, every=every), name.value)

    def is_any_thing(self, name: Node, place: Node) -> bool:
        """As "item" is in "each item in Items", and "Farm" in "each Farm in Settlement" is not."""
        typed, last = fold(name.value), [*place.walk()][-1].value
        if name.kind != "NAME" or self.slot(name):
            return False
        is_known = typed in self.world.things or self.column(typed)
        return same(typed, last) or same(typed, "item") or (name.value.islower() and not is_known)

    def _within(self, node: Node, every: bool) -> Term:
        name, place = node.parts
        if self.is_any_thing(name, place):
            return self.term(place)
        thing, holder = self.thing(name), self.term(place)
        if holder.kind == "row" and not holder.many:
            return self.owned(holder, name.value)
        self.check_spelling(thing)
        term = Term("number", lambda play: sum(count_in(each, thing.run(play)) for each in holder.each(play)))
        if not (cells := holder.cells):
            return term
        return replace(term, cells=lambda play: [cell.of(thing_name(thing.run(play))) for cell in cells(play)])

    def thing(self, node: Node) -> Term:
        """The name of something that can be had. A column of numbers stands for its own name."""
        if bound := self.slot(node):
            return bound
        found = self.world.field_anywhere(node.value) if node.kind == "NAME" else None
        if found and found[1].holds in ("number", "any"):
            return self.header(found[1])
        return self.term(node)

    @staticmethod
    def header(field: Field) -> Term:
        return replace(constant("text", field.name, field.name), field=field)

    def _rows(self, node: Node, every: bool) -> Term:
        other, noun, *filters = node.parts
        table = self.world.noun(noun.value)
        assert table, "only a table's noun is read as one"
        if [each.kind for each in filters] == ["located"] and not other:
            place = filters[0].parts[0]
            is_slot = self.slot(noun) and not every
            if is_slot or (self.term(place).kind in ("list", "counts") and fold(noun.value).startswith("item")):
                return self._within(replace(node, parts=(replace(noun, kind="NAME"), place)), every)
        rows = self.all_rows(table, node.text)
        if other:
            rows = self._keeping(rows, self._is_other(table))
        # The highest is sought among those that pass the other tests, whatever their order.
        for each in sorted(filters, key=lambda each: each.kind == "ranked"):
            rows = getattr(self, f"_{each.kind}_filter")(rows, *each.parts)
        return rows if every or is_plural(noun.value) else self.one(rows)

    def _is_other(self, table: Table) -> Keep:
        if table is self.world.players:
            viewer = self.viewpoint
            return lambda play, row: row != viewer.run(play)
        named = [term for term in self.bound.values() if term.table is table and not term.many][:1]
        named = named or list(filter(None, [self.column(table.name)]))
        return lambda play, row: not any(same(row, term.run(play)) for term in named)

    @staticmethod
    def _keeping(rows: Term, keep: Keep) -> Term:
        return replace(rows, run=lambda play: [row for row in rows.run(play) if keep(play, row)])

    def _whose_filter(self, rows: Term, condition: Node) -> Term:
        with self.focused(rows, owns_names=True) as key:
            test = self.whole_test(condition)

        def passes(play: Play, row: Ref) -> bool:
            play.named[key] = row
            return not test(play)

        return self._keeping(rows, passes)

    def _located_filter(self, rows: Term, node: Node) -> Term:
        place = self.term(node)
        self.check_spelling(place)
        return self._keeping(rows, lambda play, row: is_in(play, row, place.run(play)))

    def _same_filter(self, rows: Term, column: Node, whom: Node) -> Term:
        other = self.term(whom) if whom else self.viewpoint
        if rows.table and not rows.table.field(column.value):
            if not (self.world.noun(column.value) or rows.table).is_grid:
                self.unknown(column.value, f"a column of the {rows.table.name} table")
            return self._keeping(rows, lambda play, row: is_in(play, row, play.square(other.run(play))))
        theirs = self.owned(other, column.value)
        return self._keeping(rows, lambda play, row: same(play.recall(play.cell(row, column.value)), theirs.run(play)))

    def _ranked_filter(self, rows: Term, places: Node, end: Node, measure: Node) -> Term:
        """In order, with any that tie for the last place."""
        if end.value not in ("highest", "lowest"):
            raise Mistake(f'{excerpt(end.text)} cannot follow "with". The bot expects "highest" or "lowest".')
        count, sign = self.number(places) if places else constant("number", 1), -1 if end.value == "highest" else 1
        with self.focused(rows, owns_names=True) as key:
            size = self.number(measure)

        def run(play: Play) -> list[Ref]:
            sizes = {}
            for row in rows.run(play):
                play.named[key] = row
                sizes[row] = sign * size.run(play)
            best = sorted(sizes.values())[: max(int(count.run(play)), 0)]
            return sorted((row for row in sizes if best and sizes[row] <= best[-1]), key=sizes.__getitem__)

        return replace(rows, run=run)

    # Lists

    def _options_term(self, *nodes: Node) -> Term:
        terms = [self.term(node) for node in nodes]
        if len(terms) == 1:
            return terms[0]
        kinds = {term.kind for term in terms}
        kind = kinds.pop() if len(kinds) == 1 else "any"
        return Term(kind, lambda play: [term.run(play) for term in terms], many=True)

    def _quantified_term(self, quantifier: Node, node: Node) -> Term:
        if fold(quantifier.text) in ("nobody", "no one"):  # "set Owner to nobody"
            return constant("any", "")
        if quantifier.value == "no":
            raise Mistake(f'{excerpt(quantifier.text)} can only begin a condition, or follow "has" or "there is".')
        return self.term(node, every=True)

    def collection(self, node: Node) -> Term:
        """An expression in a place where a table's noun means all its rows."""
        return self.term(node, every=node.kind in ("NAME", "rows", "within"))

    def _random_term(self, node: Node) -> Term:
        return self.chosen_from(self.collection(node))

    def chosen_from(self, source: Term) -> Term:
        secret = self.secret
        if source.literal is not None:
            self.unknown(source.literal, "a table or a list to choose from")

        def choose(play: Play) -> Value:
            options = as_list(source.run(play))
            if not options:
                raise NoRow(f"There is nothing to choose from in {excerpt(source.text)}.")
            if len(options) > MAX_ITEMS:
                raise Rejected(f"A random choice may have {MAX_ITEMS:,} options at most.")
            names = [shown(option) for option in options]
            return options[names.index(play.game.choose(names, secret=secret))]

        return Term(source.kind if source.many else "text", choose, table=source.table)

    def _secretly_term(self, node: Node) -> Term:
        with self.in_mode("secret"):
            return self.term(node)

    def _choice_term(self, first: Node, condition: Node, second: Node) -> Term:
        test, one, other = self.whole_test(condition), self.term(first), self.term(second)
        if "number" in (one.kind, other.kind):
            one, other = self.as_amount(one), self.as_amount(other)
        kind = one.kind if one.kind == other.kind else "any"
        return Term(kind, lambda play: (other if test(play) else one).run(play), many=one.many and other.many)

    def _choice_after_term(self, condition: Node, first: Node, second: Node) -> Term:
        return self._choice_term(first, condition, second)


def is_in(play: Play, value: Value, place: Value) -> bool:
    """Whether `place` is a list that has the value; or the value is a row and one of them names the other."""
    if isinstance(place, list | dict) or not isinstance(value, Ref):
        return bool(
            count_in(place, value) or same(place, value) or (isinstance(place, Ref) and play.mentions(place, value))
        )
    if isinstance(place, Ref) and place.table == play.world.players.name != value.table:
        return play.owns(place, value)
    if play.mentions(value, place) or count_in(place, value):
        return True
    try:
        return play.mentions(play.row(place), value)
    except NoRow:
        return False


def _last_done(play: Play, player: str) -> Value:
    text = play.draft.read(Address(LAST_DONE, player, play.action))
    return as_time(text) if text else ""
