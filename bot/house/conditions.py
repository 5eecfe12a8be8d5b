"""Conditions, each of which can say why it fails: the value found, and the value needed."""

import operator
from collections.abc import Callable
from dataclasses import replace

from bot.house.calculations import Calculations, distance
from bot.house.expressions import is_in
from bot.house.play import Play
from bot.house.scope import Term, Test, constant, thing_name
from bot.house.values import NoRow, Ref, Value, as_counts, as_list, as_number, as_time, count_in, is_true, same, shown
from parsers.house.syntax import NOTHING, Mistake, Node
from parsers.names import fold
from parsers.slots import excerpt

_ORDER = {">=": operator.ge, "<=": operator.le, ">": operator.gt, "<": operator.lt, "=": operator.eq, "!=": operator.ne}
_OPPOSITE = {">=": "<", "<=": ">", ">": "<=", "<": ">=", "=": "!=", "!=": "="}
_WORDS = {">=": "at least", "<=": "at most", ">": "more than", "<": "less than", "=": "exactly", "!=": "other than"}
_OF_TIME = {">=": "no earlier than", "<=": "no later than", ">": "later than", "<": "earlier than"}
_TRUTHS = {"flag": ("yes", "no"), "number": ("more than 0", "0")}
_ABOUT_A_SUBJECT = ("equals", "compares", "compares_after", "between", "is_in", "next_to", "has", "has_any")


def _found(term: Term, play: Play, value: Value) -> str:
    label = term.label(play)
    return f"{label[:1].upper() + label[1:] if label[:1].islower() and not term.cells else label} is {shown(value)}"


def _needed(term: Term, play: Play, value: Value) -> str:
    return shown(value) if term.is_plain or term.many else f"{shown(value)} ({term.label(play)})"


def _must_be(term: Term, needed: str, passes: Callable[[Value], bool]) -> Test:
    return lambda play: (
        [] if passes(value := term.run(play)) else [f"{_found(term, play, value)}, and must be {needed}."]
    )


def _listed(names: list[str], word: str) -> str:
    return f" {word} ".join(filter(None, [", ".join(names[:-1]), *names[-1:]]))


class Conditions(Calculations):
    def test(self, node: Node, *, wanted: bool = True) -> Test:
        if node.kind in ("both", "either"):
            first, second = (self.test(part, wanted=wanted) for part in node.parts)
            if (node.kind == "both") == wanted:
                return lambda play: first(play) + second(play)
            return lambda play: _neither(play, first, second)
        if node.kind == "negated":
            return self.test(node.parts[0], wanted=not wanted)
        if node.kind not in _ABOUT_A_SUBJECT:
            check = self._has(None, node.parts[0], wanted) if node.kind == "there_is" else self._truth(node, wanted)
        elif node.parts[0].kind == "quantified":
            check = self._quantified(node, wanted)
        else:
            subject = self.last_subject = self.term(node.parts[0])
            check = self._about(subject, node, wanted)

        def run(play: Play) -> list[str]:
            play.step()
            try:
                return check(play)
            except NoRow as missing:
                return [str(missing)] if wanted else []

        return run

    def _about(self, subject: Term, node: Node, wanted: bool) -> Test:
        _, verb, *rest = node.parts
        test: Test = getattr(self, f"_{node.kind}_test")(subject, wanted != (verb.value == "not"), *rest)
        return test

    def _quantified(self, node: Node, wanted: bool) -> Test:
        quantifier, rows = node.parts[0].parts
        group, word = self.term(rows, every=True), quantifier.value
        if group.literal is not None:
            self.unknown(group.literal, "a table or a list")
        with self.focused(group) as key:
            test = self._about(replace(self.focus[-1].term, text="one", is_plain=False), node, word != "no")

        def run(play: Play) -> list[str]:
            values = as_list(group.run(play))
            failures = [test(play) for play.named[key] in values]
            if (not all(failures) if word == "any" else not any(failures)) == wanted:
                return []
            reasons = [reason for failure in failures for reason in failure][:3] if word != "any" else []
            return [" ".join([f"It must {'' if wanted else 'not '}be that {node.text}.", *reasons])]

        return run

    def _truth(self, node: Node, wanted: bool) -> Test:
        if node.kind == "quantified":
            return self._has(
                None, Node("holding", node.text, parts=(NOTHING, Node("amount", node.text, parts=(node,)))), wanted
            )
        term = self.term(node)
        term = self.as_amount(term) if term.literal is not None else term
        needed = _TRUTHS.get(term.kind, ("something", "nothing"))[not wanted]
        return _must_be(term, needed, lambda value: is_true(value) == wanted)

    def _equals_test(self, left: Term, wanted: bool, *nodes: Node) -> Test:
        word = nodes[0].value if len(nodes) == 1 and nodes[0].kind == "NAME" and not self.slot(nodes[0]) else ""
        table, flag = self.world.field_anywhere(word) or (None, None)
        is_flag = flag and (flag.holds == "flag" or (flag.holds == "any" and left.table is table))
        if is_flag and left.kind in ("row", "text"):  # "target is Cursed", "Location is Outside"
            return self._compared_with(self.owned(left, word), True, [constant("flag", wanted)])
        if fold(word) in ("odd", "even") and left.kind in ("number", "any"):
            is_odd = (fold(word) == "odd") == wanted
            return _must_be(left, "odd" if is_odd else "even", lambda value: as_number(value) % 2 == is_odd)
        options = [part for node in nodes for part in (node.parts if node.kind == "options" else [node])]
        return self._compared_with(left, wanted, [self._other_side(left, node) for node in options])

    def _other_side(self, left: Term, node: Node) -> Term:
        mine = left.field and self.world.players.field(left.field.name)
        if node.kind == "PRONOUN" and node.value == "mine":
            return self.owned(self.me, mine.name) if mine else self.me
        if node.kind != "NAME" or self.slot(node):
            return self.term(node)
        if mine and self.subject is not self.me and fold(mine.name) == fold(node.value):
            return self.owned(self.me, node.value)  # "whose Location is Location"
        table = (
            None if self.column(node.value) or fold(node.value) in self.world.things else self.world.noun(node.value)
        )
        return self.all_rows(table, node.text) if table else self.term(node)  # "name is a Ship"

    def _compared_with(self, left: Term, wanted: bool, rights: list[Term]) -> Test:
        if left.literal is not None and any(right.literal is not None or right.kind == "number" for right in rights):
            left = self.as_amount(left)
        if left.kind == "number" and not left.many:
            rights = [self.as_amount(right) if right.literal is not None else right for right in rights]
        for term in [left, *rights]:
            self.check_spelling(term, left.field)

        def matches(value: Value, right: Term, other: Value) -> bool:
            if left.kind not in ("list", "counts") and not left.many and isinstance(other, list | dict):
                return bool(count_in(other, value)) or (not other and value == "" and not right.many)
            return same(value, other)

        def run(play: Play) -> list[str]:
            value, others = left.run(play), [right.run(play) for right in rights]
            if any(matches(value, *pair) for pair in zip(rights, others, strict=True)) == wanted:
                return []
            needed = _listed([_needed(right, play, other) for right, other in zip(rights, others, strict=True)], "or")
            needed = f"one of {needed}" if rights[0].many and "," in needed else needed
            return [f"{_found(left, play, value)}, and must {'' if wanted else 'not '}be {needed}."]

        return run

    def _compares_test(self, left: Term, wanted: bool, comparison: Node, node: Node) -> Test:
        right, sign = self._other_side(left, node), comparison.value if wanted else _OPPOSITE[comparison.value]
        read: Callable[[Value], Value] = as_number
        if "time" in (left.kind, right.kind):
            read, words = as_time, _OF_TIME.get(sign, _WORDS[sign])
        else:
            left, right, words = self.as_amount(left), self.as_amount(right), _WORDS[sign]

        def run(play: Play) -> list[str]:
            value, other = read(left.run(play)), read(right.run(play))
            if _ORDER[sign](value, other):
                return []
            return [f"{_found(left, play, value)}, and must be {words} {_needed(right, play, other)}."]

        return run

    def _compares_after_test(self, left: Term, wanted: bool, node: Node, comparison: Node) -> Test:
        return self._compares_test(left, wanted, comparison, node)

    def _between_test(self, left: Term, wanted: bool, *ends: Node) -> Test:
        terms = [self.as_amount(left), *map(self.number, ends)]

        def run(play: Play) -> list[str]:
            value, low, high = (term.run(play) for term in terms)
            needed = f"{'' if wanted else 'not '}be from {shown(low)} to {shown(high)}"
            return [] if (low <= value <= high) == wanted else [f"{_found(left, play, value)}, and must {needed}."]

        return run

    def _is_in_test(self, left: Term, wanted: bool, *nodes: Node) -> Test:
        places = [
            self.collection(node) if node.kind == "NAME" and not self.column(node.value) else self.term(node)
            for node in nodes
        ]
        for term in [left, *places]:
            self.check_spelling(term)

        def run(play: Play) -> list[str]:
            value, found = left.run(play), [place.run(play) for place in places]
            if any(is_in(play, value, place) for place in found) == wanted:
                return []
            names = [
                shown(held) if place.is_plain else f"{place.label(play)} ({shown(held)})"
                for place, held in zip(places, found, strict=True)
            ]
            return [f"{shown(value)} must {'' if wanted else 'not '}be in {_listed(names, 'or')}."]

        return run

    def _next_to_test(self, left: Term, wanted: bool, node: Node) -> Test:
        right = self._other_side(left, node)

        def run(play: Play) -> list[str]:
            one, other = left.run(play), right.run(play)
            if _is_next_to(play, one, other) == wanted:
                return []
            return [f"{shown(one)} must {'' if wanted else 'not '}be next to {_needed(right, play, other)}."]

        return run

    def _has_test(self, holder: Term, wanted: bool, *holdings: Node) -> Test:
        tests = [self._has(holder, holding, wanted) for holding in holdings]
        return lambda play: [failure for test in tests for failure in test(play)]

    def _has_any_test(self, holder: Term, wanted: bool, *holdings: Node) -> Test:
        if not wanted:
            return self._has_test(holder, wanted, *holdings)
        tests = [self._has(holder, holding, wanted) for holding in holdings]
        return lambda play: _neither(play, *tests)

    def _has(self, holder: Term | None, holding: Node, wanted: bool) -> Test:
        """With no holder, it is "there is"."""
        comparison, amount = holding.parts
        count, what = amount.parts[:2] if len(amount.parts) > 1 else (NOTHING, amount.parts[0])
        if amount.kind == "amount_after":
            count, what = what, count
        if what.kind == "quantified":
            wanted, what = wanted != (what.parts[0].value == "no"), what.parts[1]
        if holder and holder.literal is not None:
            self.owned(holder, "name")
        sign, needed = comparison.value or ">=", self.number(count) if count else constant("number", 1)
        sign, counts = sign if wanted else _OPPOSITE[sign], self._counts(holder, what)

        def run(play: Play) -> list[str]:
            failures, times = [], needed.run(play)
            for thing, had, each in counts(play):
                if not _ORDER[sign](had, times * each):
                    who = holder and (holder.label(play) if holder.cells else shown(holder.run(play)))
                    must = "none" if (sign, times * each) == ("<", 1) else f"{_WORDS[sign]} {shown(times * each)}"
                    failures.append(
                        f"{who} has {shown(had or 'no')} {thing}, and must have {must}."
                        if who
                        else f"The number of {thing} is {shown(had)}, and must be {must}."
                    )
            return failures

        return run

    def _counts(self, holder: Term | None, what: Node) -> Callable[[Play], list[tuple[str, Value, int]]]:
        """For each thing that `what` names: its name, how many there are, and how many make one of `what`."""
        is_slot = self.slot(what)
        is_column = holder and holder.table and holder.table.field(what.value)
        if not holder or what.kind == "rows" or (self.world.noun(what.value) and not is_slot and not is_column):
            rows = self.collection(what) if not is_slot else self.term(what, every=bool(self.world.noun(what.value)))
            rows = self.as_amount(rows) if rows.literal is not None else rows

            def count_rows(play: Play) -> list[tuple[str, Value, int]]:
                found = rows.run(play)
                if holder and rows.kind == "row":
                    found = [row for row in found if is_in(play, row, holder.run(play))]
                return [(what.text, as_number(found), 1)]

            return count_rows
        if holder.kind == "row" and (what.kind == "within" or (is_column and not is_slot)):
            with self.focused(holder, owns_names=True) as key:
                cell = self.term(what)
            return lambda play: [(what.text, _size(cell.run(play)), 1) for play.named[key] in holder.each(play)]
        thing = self.thing(what)
        self.check_spelling(thing)
        if thing.kind == "number":
            raise Mistake(f'{excerpt(what.text)} of what? Name a column or a thing after it, as in "2 Gold".')

        def count_things(play: Play) -> list[tuple[str, Value, int]]:
            value, held = thing.run(play), holder.run(play)
            bundle = as_counts(value) if isinstance(value, list | dict) else {thing_name(value): 1}
            return [(name, _amount_had(play, held, name), each) for name, each in bundle.items()]

        return count_things


def _size(value: Value) -> Value:
    return int(is_true(value)) if isinstance(value, str) else as_number(value)


def _amount_had(play: Play, holder: Value, name: str) -> Value:
    if not isinstance(holder, Ref):
        if (count := count_in(holder, name)) or not isinstance(holder, str):
            return count
        try:
            holder = play.row(holder)  # such as a Ship's Owner
        except NoRow:
            return 0
    cell = play.cell(holder, name)
    if amount := cell.amount() if cell.field.holds != "text" else _size(cell.read()):
        return amount
    # Either row may be the one that names the other: a Weapon column, or an Owner column.
    return int(
        bool(cell.thing) and (play.mentions(holder, name) or (isinstance(name, Ref) and play.mentions(name, holder)))
    )


def _neither(play: Play, *tests: Test) -> list[str]:
    reasons: list[str] = []
    for test in tests:
        if not (failures := test(play)):
            return []
        reasons.append(" ".join(failures))
    return [" Or else: ".join(reasons)]


def _is_next_to(play: Play, one: Value, other: Value) -> bool:
    """One step apart on a grid; or else rows of which one lists the other."""
    try:
        return distance(play, one, other) == 1
    except NoRow:
        return play.mentions(play.row(one), other) or play.mentions(play.row(other), one)
