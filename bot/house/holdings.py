"""Conditions on how much of something a row or a list has."""

import operator
from collections.abc import Callable
from dataclasses import replace

from bot.house.calculations import Calculations
from bot.house.expressions import is_in
from bot.house.play import Play
from bot.house.scope import Term, Test, constant, thing_name
from bot.house.values import NoRow, Ref, Value, as_counts, as_number, count_in, is_true, shown
from parsers.house.syntax import NOTHING, Mistake, Node
from parsers.phrases.slots import excerpt

ORDER = {">=": operator.ge, "<=": operator.le, ">": operator.gt, "<": operator.lt, "=": operator.eq, "!=": operator.ne}
OPPOSITE = {">=": "<", "<=": ">", ">": "<=", "<": ">=", "=": "!=", "!=": "="}
WORDS = {">=": "at least", "<=": "at most", ">": "more than", "<": "less than", "=": "exactly", "!=": "other than"}
_AS_FAR = {"highest": ">=", "lowest": "<="}
_ANYTHING = ("item", "items", "thing", "things")


class Holdings(Calculations):
    def _has(self, holder: Term | None, holding: Node, wanted: bool) -> Test:
        """With no holder, it is "there is"."""
        if holding.kind == "relative":
            return self._has_more(holder or self.subject, wanted, *holding.parts)
        comparison, amount = holding.parts[0], self.with_points(holding.parts[1])
        first = amount.parts[0]
        if holder and amount.parts == (first,) and first.kind == "function" and first.parts[0].value in _AS_FAR:
            end, what = first.parts  # "has the most Gold"
            rivals = self.all_rows(holder.table or self.world.players, "")
            return self._beside_others(holder, wanted, _AS_FAR[end.value], what, rivals)
        count, what = amount.parts[:2] if len(amount.parts) > 1 else (NOTHING, amount.parts[0])
        if amount.kind == "amount_after":
            count, what = what, count
        if what.kind == "quantified":
            wanted, what = wanted != (what.parts[0].value == "no"), what.parts[1]
        if holder and holder.literal is not None:
            self.owned(holder, "name")
        sign = comparison.value or ("=" if count.value == "0" else ">=")
        needed = self.number(count) if count else constant("number", 1)
        sign, counts = sign if wanted else OPPOSITE[sign], self._counts(holder, what)

        def run(play: Play) -> list[str]:
            failures, times = [], needed.run(play)
            for thing, had, each in counts(play):
                if not ORDER[sign](had, times * each):
                    who = holder and (holder.label(play) if holder.cells else shown(holder.run(play)))
                    must = "none" if (sign, times * each) == ("<", 1) else f"{WORDS[sign]} {shown(times * each)}"
                    failures.append(
                        f"{who} has {shown(had or 'no')} {thing}, and must have {must}."
                        if who
                        else f"The number of {thing} is {shown(had)}, and must be {must}."
                    )
            return failures

        return run

    def _has_more(self, holder: Term, wanted: bool, comparison: Node, what: Node, than: Node) -> Test:
        other = self.term(than)
        if other.kind in ("row", "text") and other.literal is None:
            return self._beside_others(holder, wanted, comparison.value, what, other)
        if than.kind == "NAME" and (other.literal or self.world.players.field(than.value)):  # "more Wood than Stone"
            than = Node("owned", than.text, parts=(Node("PRONOUN", "", "again"), than))
        amount = Node("amount", what.text, parts=(than, what))
        return self._has(holder, Node("holding", what.text, parts=(comparison, amount)), wanted)

    def _beside_others(self, holder: Term, wanted: bool, sign: str, what: Node, others: Term) -> Test:
        own = self._counts(holder, what)
        with self.focused(others) as key:
            theirs = self._counts(self.focus[-1].term, what)

        def run(play: Play) -> list[str]:
            had = sum(count for _, count, _ in own(play))
            rivals = {}
            for row in others.each(play):
                play.named[key] = row
                rivals[row] = sum(count for _, count, _ in theirs(play))
            best = (max if ">" in sign else min)(rivals, key=rivals.__getitem__, default=None)
            if (best is None or ORDER[sign](had, rivals[best])) == wanted:
                return []
            needed = f"{WORDS[sign if wanted else OPPOSITE[sign]]} {shown(rivals.get(best, 0))}"
            whose = f" ({best}'s)" if best else ""
            return [f"{shown(holder.run(play))} has {shown(had)} {what.text}, and must have {needed}{whose}."]

        return run

    def _counts(self, holder: Term | None, what: Node) -> Callable[[Play], list[tuple[str, Value, int]]]:
        """For each thing that `what` names: its name, how many there are, and how many make one of `what`."""
        is_slot = self.slot(what)
        if holder and what.value in _ANYTHING and not is_slot and not self.world.noun(what.value):
            if holder.kind in ("list", "counts"):
                return lambda play: [(what.text, as_number(holder.run(play)), 1)]
            if holder.table and not holder.table.field(what.value) and (bag := self.world.inventory(holder.table)):
                what = replace(what, value=bag.name)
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
    return int(bool(cell.thing) and play.owns(holder, name))
