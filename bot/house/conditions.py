"""Conditions, each of which can say why it fails: the value found, and the value needed."""

from collections.abc import Callable
from dataclasses import replace

from bot.house.calculations import distance, in_points
from bot.house.expressions import is_in
from bot.house.holdings import OPPOSITE, ORDER, WORDS, Holdings
from bot.house.layout import Table
from bot.house.play import Play
from bot.house.scope import Term, Test, constant
from bot.house.values import NoRow, Value, as_list, as_number, as_time, count_in, is_true, same, shown
from parsers.house.syntax import NOTHING, Mistake, Node
from parsers.names import fold
from parsers.phrases.slots import excerpt

_OF_TIME = {">=": "no earlier than", "<=": "no later than", ">": "later than", "<": "earlier than"}
_TRUTHS = {"flag": ("yes", "no"), "number": ("more than 0", "0")}
_TURNED = str.maketrans("<>", "><")
_ABOUT_A_SUBJECT = frozenset(
    ("equals", "compares", "compares_after", "ago", "shares", "between", "is_in", "next_to", "has", "has_any")
)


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


class Conditions(Holdings):
    def test(self, node: Node, *, wanted: bool = True) -> Test:
        if node.kind in ("both", "either"):
            for part in node.parts:
                self._check_is_whole(part)
            first, second = (self.test(part, wanted=wanted) for part in node.parts)
            if (node.kind == "both") == wanted:
                return lambda play: first(play) + second(play)
            return lambda play: _neither(play, first, second)
        if node.kind == "negated":
            return self.test(node.parts[0], wanted=not wanted)
        forget = None
        if node.kind not in _ABOUT_A_SUBJECT:
            check = self._has(None, node.parts[0], wanted) if node.kind == "there_is" else self._truth(node, wanted)
        elif node.parts[0].kind == "quantified":
            check = self._quantified(node, wanted)
        else:
            subject, forget = self.once(self._subject_of(node))
            self.last_subject = subject
            check = self._about(subject, node, wanted)

        def run(play: Play) -> list[str]:
            play.step()
            if forget:
                forget(play)
            try:
                return check(play)
            except NoRow as missing:
                return [str(missing)] if wanted else []

        return run

    def _check_is_whole(self, part: Node) -> None:
        """In "Gold and Wood are at least 5", Gold alone would pass for "Gold is not 0"."""
        is_bare = part.kind in ("NAME", "NUMBER", "owned") and not self.slot(part)
        if is_bare and self.term(part).kind in ("number", "text"):
            raise Mistake(f'{excerpt(part.text)} is not a whole condition. Write each side of "and" or "or" in full.')

    def _subject_of(self, test: Node) -> Term:
        subject, word = test.parts[0], fold(test.parts[-1].value)
        if test.kind == "equals" and fold(subject.text) == "it" and not self.focus:  # "it is Spring"
            for field in (field for field in self.world.singles.fields if word in field.known):
                return self.name(Node("NAME", field.name, field.name))
        return self.term(subject)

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
        if left.kind == "row" and left.table and word and (sort := self._sort_of(left.table, nodes[0])):
            left = self.owned(left, sort)  # "I am a Wizard"
        if fold(word) in ("odd", "even") and left.kind in ("number", "any"):
            is_odd = (fold(word) == "odd") == wanted
            return _must_be(left, "odd" if is_odd else "even", lambda value: as_number(value) % 2 == is_odd)
        options = [part for node in nodes for part in (node.parts if node.kind == "options" else [node])]
        return self._compared_with(left, wanted, [self._other_side(left, node) for node in options])

    def _sort_of(self, table: Table, node: Node) -> str:
        """The column in which a table has this word, if it is not the name of a row."""
        name = self.term(node).literal if not self.world.noun(node.value) else None
        if name is None or any(same(row, name) for row in table.rows):
            return ""
        column = next((field.name for field in table.fields if field.holds == "text" and fold(name) in field.known), "")
        if not column and table is self.world.players and self.checks_spelling:
            advice = f' Name its column, as in "Title is {name}"; or put a player\'s name in quotation marks.'
            self.unknown(name, "a player", advice)
        return column

    def _other_side(self, left: Term, node: Node) -> Term:
        if left.field and left.field.is_percentage:
            node = in_points(node)
        is_same_column = node.kind == "owned" and left.field and same(left.field.name, node.parts[1].value)
        pronoun = node.parts[0] if is_same_column else node
        if (pronoun.kind, pronoun.value) == ("PRONOUN", "it") and self.focus and self.focus[-1].owns_names:
            # No row is compared with itself: "each Ship whose Owner is them", "whose Gold > their Gold".
            filtered = self.focus.pop()
            outer = self.term(node)
            self.focus.append(filtered)
            return outer
        mine = left.field and self.world.players.field(left.field.name)
        if node.kind == "PRONOUN" and node.value == "mine":
            return self.owned(self.me, mine.name) if mine else self.me
        if node.kind != "NAME" or self.slot(node):
            return self.term(node)
        if mine and self.subject is not self.me and fold(mine.name) == fold(node.value):
            return self.owned(self.viewpoint, node.value)  # "whose Location is Location"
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
        right, sign = self._other_side(left, node), comparison.value if wanted else OPPOSITE[comparison.value]
        read: Callable[[Value], Value] = as_number
        if "time" in (left.kind, right.kind):
            read, words = as_time, _OF_TIME.get(sign, WORDS[sign])
        else:
            left, right, words = self.as_amount(left), self.as_amount(right), WORDS[sign]

        def run(play: Play) -> list[str]:
            value, other = read(left.run(play)), read(right.run(play))
            if ORDER[sign](value, other):
                return []
            return [f"{_found(left, play, value)}, and must be {words} {_needed(right, play, other)}."]

        return run

    def _compares_after_test(self, left: Term, wanted: bool, node: Node, comparison: Node) -> Test:
        return self._compares_test(left, wanted, comparison, node)

    def _ago_test(self, left: Term, wanted: bool, comparison: Node, span: Node) -> Test:
        if self.term(span).kind != "span":
            raise Mistake(f'{excerpt(span.text)} needs a unit before "ago", such as hours or days.')
        then = Node("arithmetic", f"{span.text} ago", parts=(Node("CONSTANT", "", "now"), Node("PLUS", "", "-"), span))
        return self._compares_test(left, wanted, replace(comparison, value=comparison.value.translate(_TURNED)), then)

    def _shares_test(self, left: Term, wanted: bool, column: Node, whom: Node) -> Test:
        other = self.term(whom) if whom else self.viewpoint
        return self._compared_with(self.owned(left, column.value), wanted, [self.owned(other, column.value)])

    def _between_test(self, left: Term, wanted: bool, *ends: Node) -> Test:
        terms = [self.as_amount(left), *(self.number(in_points(end)) for end in ends)]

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
