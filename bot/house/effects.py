"""Checking the effects of a rule, and turning them into functions."""

from dataclasses import replace

from bot.engine.ruling import Rejected
from bot.house.calculations import calculate
from bot.house.layout import PLACES, Field, Table
from bot.house.play import Play, PlayedCell
from bot.house.scope import Term, constant, thing_name
from bot.house.subjects import Subjects, for_all, in_turn, says_they
from bot.house.transfers import TIMES, Effect, within_bound
from bot.house.values import MAX_ITEMS, Ref, Value, as_decimal, as_list, as_number, count_in, is_plural, same, shown
from parsers.house.syntax import NOTHING, Mistake, Node
from parsers.names import fold
from parsers.phrases.slots import excerpt
from parsers.tracker import Address
from parsers.tracker.values import is_blank

MAX_SAID = 50  # sentences in one notice


class Stop(Exception):
    """Ends a rule's effects early. What they have done stands."""


class Effects(Subjects):
    # Order

    def _block_effect(self, *nodes: Node) -> Effect:
        return in_turn([self.effect(node) for node in nodes])

    _requires_effect = _require_effect = _settings_effect = _block_effect

    def _requirement_effect(self, condition: Node, excuse: Node) -> Effect:
        test, text = self.whole_test(condition), self.term(excuse) if excuse else None

        def run(play: Play) -> None:
            failures = test(play)
            for failure in [shown(text.run(play))] if failures and text else failures:
                play.draft.require(False, failure)
            if not failures:
                play.draft.require(True, f"It must be that {condition.text}.")

        return run

    def _branch_effect(self, word: Node, condition: Node, then: Node, otherwise: Node) -> Effect:
        self.in_doubt = self.clause.names if self.clause else frozenset()  # "target loses 2 HP; if HP is 0 ..."
        test, self.in_doubt = self.whole_test(condition, wanted=word.value == "if"), frozenset()
        first, second = self.effect(then), self.effect(otherwise)
        return lambda play: (second if test(play) else first)(play)

    def _proviso_effect(self, step: Node, word: Node, condition: Node, otherwise: Node) -> Effect:
        if step.kind == "done_by":
            subject, deed = step.parts
            if subject.kind == "NAME" and not (who := self._party(subject)).many:
                if who.kind == "row":
                    self.antecedent = who
                    with self.focused(who, is_doubtful=True, is_person=who.table is self.world.players):
                        self.whole_test(condition)  # only to refuse "target loses 1 HP if Cursed"
            elif subject.kind == "quantified" or (says_they(condition) and subject.kind != "PRONOUN"):
                # "every player gains 1 if their ..."
                branch = Node("branch", deed.text, parts=(word, condition, deed, otherwise))
                return self._done_by_effect(subject, branch)
        return self._branch_effect(word, condition, step, otherwise)

    def _proviso_then_effect(self, step: Node, word: Node, condition: Node, rest: Node) -> Effect:
        return in_turn([self._proviso_effect(step, word, condition, NOTHING), self.effect(rest)])

    def _stop_effect(self, word: Node) -> Effect:
        def stop(play: Play) -> None:
            raise Stop

        return stop if fold(word.text) == "stop" else in_turn([])

    def _turns(self, amount: Node) -> tuple[Term, str]:
        """What a loop goes through, or how many times; and the name for each."""
        with self.from_subject():
            return self._counted(amount)

    def _counted(self, amount: Node) -> tuple[Term, str]:
        first, second = (*amount.parts, NOTHING)[:2]
        if second:  # "for every 10 Gold"
            size, whole = self.number(first), self.number(second)
            return self._apply("number", lambda each, total: calculate(total, "/", each), size, whole), ""
        source = self.collection(first)
        if source.literal is not None or (source.kind in ("number", "any") and not source.many):
            return self.as_amount(source), ""
        word = next((each.value for each in first.walk() if each.kind in ("NAME", "NOUN")), "")
        is_named = first.kind in ("rows", "within", "column_of") or (first.kind == "NAME" and source.table)
        return source, word if is_named and not is_plural(word) else ""

    def _loop_effect(self, amount: Node, body: Node) -> Effect:
        source, name = self._turns(amount)
        antecedent, first_memo = self.antecedent, len(self.memos)
        if source.kind == "number" and not source.many:
            key, effect = "#turn", self.effect(body)
        else:
            with self.focused(source, name=name, is_doubtful=True) as key:
                effect = self.effect(body)
            self.antecedent = antecedent
        memos = self.memos[first_memo:]

        def run(play: Play) -> None:
            value = source.run(play)
            turns = range(max(int(value), 0)) if key == "#turn" else as_list(value)
            if len(turns) > MAX_ITEMS:
                raise Rejected(f"A rule may repeat {MAX_ITEMS:,} times at most, not {len(turns):,}.")
            for play.named[key] in turns:
                play.step()
                for memo in memos:
                    play.memos.pop(memo, None)
                effect(play)

        return run

    def _for_each_effect(self, act: Node, amount: Node, bound: Node) -> Effect:
        if act.kind == "done_by":
            subject, deed = act.parts
            return self._done_by_effect(subject, Node("for_each", act.text, parts=(deed, amount, bound)))
        if bound and act.kind not in ("transfer", "adjust"):
            raise Mistake(f"{excerpt(bound.text)} can only follow a gain or a loss.")
        place = 4 if act.kind == "transfer" else 3
        act = replace(act, parts=(*act.parts[:place], bound, *act.parts[place + 1 :])) if bound else act
        times, _ = self._turns(amount)
        has_dice = any(each.kind in ("dice", "random") for each in act.walk())
        if act.kind != "transfer" or has_dice or times.kind != "number" or times.many:
            return self._loop_effect(amount, act)
        effect = self.effect(act)

        def run(play: Play) -> None:
            play.named[TIMES] = max(int(times.run(play)), 0)
            effect(play)
            del play.named[TIMES]

        return run

    # Words

    def _let_effect(self, name: Node, value: Node, bound: Node) -> Effect:
        if (column := self.column(name.value)) and column.field and column.field.name == name.value:
            raise Mistake(f'{name.value} is a column: change it with "set", or give the value another name.')
        term = self._bounded(self.term(value), bound)
        self.check_spelling(term)
        old = self.bound.get(fold(name.value))
        key, _ = self.variable(term if not old or old.kind == term.kind else replace(term, kind="any"), name.value)
        return lambda play: play.named.update({key: term.run(play)})

    def _roll_effect(self, dice: Node, name: Node) -> Effect:
        term = self.term(dice)
        self.roll_names = self.roll_names if name else ["result", "roll"]
        keys = [self.variable(term, each)[0] for each in ([name.value] if name else self.roll_names)]
        return lambda play: play.named.update(dict.fromkeys(keys, term.run(play)))

    def _say_effect(self, node: Node) -> Effect:
        text = self.term(node)
        return lambda play: play.game.say(shown(text.run(play))) if len(play.draft.ruling.lines) < MAX_SAID else None

    def _refuse_effect(self, node: Node) -> Effect:
        text = self.term(node)
        return lambda play: play.game.reject(shown(text.run(play)))

    # Cells

    def _target(self, node: Node) -> Term:
        term = self.place(node)
        if term.literal is not None and fold(term.literal) not in self.world.things:
            self.unknown(
                term.literal, "a column or single value", " To keep a value off the tracker, declare it hidden."
            )
        if not term.cells and node.kind == "NAME" and term.kind == "text":  # a thing, or a slot that names a column
            term = self.owned(self.doer or self.me, node.value)
        if not term.cells:
            advice = ' Give it a new value with "let".' if fold(node.value) in self.bound else ""
            raise Mistake(f"{excerpt(node.text)} is not a cell, so it cannot be changed.{advice}")
        return term

    @staticmethod
    def _cells(term: Term, play: Play) -> list[PlayedCell]:
        return term.cells(play) if term.cells else []

    def _bounded(self, term: Term, node: Node) -> Term:
        bound = self.read_bound(node)
        return (
            self._apply("number", min if bound[0] == "most" else max, self.as_amount(term), bound[1]) if bound else term
        )

    def _value_for(self, target: Term, node: Node, bound: Node = NOTHING) -> Term:
        term = self.term_for(target.field, node)
        if target.kind == "number" and node.value != "blank":
            term = self.as_amount(term)
        if target.kind == "flag" and term.literal is not None:
            raise Mistake(f"{target.text} is yes or no, not {excerpt(term.literal)}.")
        self.check_spelling(term, target.field)
        return self._bounded(term, bound)

    def _assignment_effect(self, place: Node, value: Node, bound: Node) -> Effect:
        flag = value.parts[0] if value.kind == "negated" else value
        if (found := self.world.field_anywhere(flag.value)) and self._is_state(place, found[1]):
            state = Node("CONSTANT", value.text, "yes" if flag is value else "no")  # "target becomes Poisoned"
            return self._done_by_effect(place, Node("assignment", "becomes", parts=(flag, state, bound)))
        if each := self._owner_and_column(place):
            return self._on_rows(each[0], Node("assignment", place.text, parts=(each[1], value, bound)), doubt=True)
        target = self._target(place)
        term = self._value_for(target, value, bound)

        def run(play: Play) -> None:
            for cell in self._cells(target, play):
                cell.write(term.run(play))

        return run

    def _is_state(self, place: Node, field: Field) -> bool:
        return field.holds in ("flag", "any") and self.place(place).kind == "row"

    def _on_rows(self, rows: Node, deed: Node, *, doubt: bool = False) -> Effect:
        return self.done_by(self._party(rows), deed, is_doubtful=doubt)

    def _owner_and_column(self, place: Node) -> tuple[Node, Node] | None:
        """The two parts of "every player's Gold" or "target's Gold", so that "their" can mean that row."""
        if place.kind == "owned" and (slot := self.slot(place.parts[0])) and not self.slot(place.parts[1]):
            is_theirs = slot.table is self.world.players and slot.table.field(place.parts[1].value)
            return (place.parts[0], place.parts[1]) if is_theirs else None
        if place.kind == "quantified" and place.parts[1].kind == "others_column":
            *words, column = place.parts[1].parts
            return replace(place, parts=(place.parts[0], Node("rows", place.text, parts=tuple(words)))), column
        if place.kind == "quantified" and place.parts[1].kind == "owned":
            rows, column = place.parts[1].parts
            return replace(place, parts=(place.parts[0], rows)), column
        return None

    def _adjust_effect(self, verb: Node, place: Node, by: Node, limit: Node) -> Effect:
        if each := self._owner_and_column(place):
            return self._on_rows(each[0], Node("adjust", place.text, parts=(verb, each[1], by, limit)))
        target = self._target(place)
        is_share = by.kind == "percent" and not by.parts[1] and verb.value in "+-"  # "increase Gold by 10%"
        is_share &= not (target.field and target.field.is_percentage)
        return self._changing(
            target, verb.value, self.as_amount(self.term_for(target.field, by)), limit, is_share=is_share
        )

    def _changes_effect(self, place: Node, verb: Node, by: Node, limit: Node) -> Effect:
        return self._adjust_effect(verb, place, by, limit)

    def _scale_effect(self, verb: Node, place: Node, limit: Node) -> Effect:
        return self._changing(self._target(place), verb.value, constant("number", 2), limit)

    def _changing(self, target: Term, sign: str, by: Term, limit: Node, *, is_share: bool = False) -> Effect:
        self.as_amount(replace(target, many=False))
        bound = self.read_bound(limit)

        def run(play: Play) -> None:
            for cell in self._cells(target, play):
                had = cell.amount()
                wanted = calculate(had, sign, by.run(play) * (had if is_share else 1))
                wanted = wanted if sign in "+-" else as_number(as_decimal(wanted, cell.field.places))
                cell.add(within_bound(play, wanted - had, had, bound))

        return run

    def _clear_effect(self, verb: Node, *places: Node) -> Effect:
        targets = [self._target(place) for place in places]

        def run(play: Play) -> None:
            for cell in (cell for target in targets for cell in self._cells(target, play)):
                cell.write(cell.field.default if verb.value == "reset" and not cell.thing else "")

        return run

    def _swap_effect(self, first: Node, second: Node) -> Effect:
        one = self._target(first)
        other = self.term(second)
        other = self.owned(other, one.field.name) if other.kind == "row" and one.field else self._target(second)

        def run(play: Play) -> None:
            for left, right in zip(self._cells(one, play), self._cells(other, play), strict=False):
                held = left.read(), right.read()
                left.write(held[1])
                right.write(held[0])

        return run

    def _move_effect(self, mover: Node, destination: Node) -> Effect:
        if mover.kind == "within":  # "move Rope from Items to Chest"
            thing, source = mover.parts
            amounts = Node("amounts", thing.text, parts=(Node("amount", thing.text, parts=(thing,)),))
            return self.transfer(Node("VERB", "move", "move"), amounts, source, destination, NOTHING)
        who, place = self.term(mover) if mover else self.doer or self.me, self.term(destination)
        grids = [table for table in self.world.tables if table.is_grid]
        fields = [field for field in (who.table or self.world.players).fields if field.holds in ("text", "any")]
        named = [field for field in fields if place.table and self.world.noun(field.name) is place.table]
        named += [field for field in fields if fold(field.name) in PLACES]
        named += [field for field in fields if not grids and fold(place.literal or "") in field.known]
        if not named and not grids:
            raise Mistake('"move" needs a grid or a Location column. Write "set COLUMN to ..." instead.')
        self.check_spelling(place, named[0] if named else None)

        def run(play: Play) -> None:
            for each in who.each(play):
                end, name = place.run(play), thing_name(each)
                is_square = any(play.find(table, shown(end)) for table in grids)
                squares = (play.cell(row, "Contents") for table in grids for row in play.rows(table))
                start = next((cell for cell in squares if count_in(cell.read(), name)), None) if is_square else None
                if start:
                    start.of(name).add(-1)
                if start or not named or (is_square and who.kind != "row"):
                    play.cell(play.square(end), "Contents").of(name).add(1)
                else:
                    play.cell(each, named[0].name).write(end)

        return run

    # Rows

    def _transfer_effect(
        self, verb: Node, amounts: Node, source: Node, target: Node, bound: Node, cells: Node
    ) -> Effect:
        what = amounts.parts[0].parts[0]
        if verb.value == "add" and self._table_named(target) and len(amounts.parts[0].parts) == 1:
            return self._new_row_effect(verb, target, what, NOTHING, cells)
        if cells:
            raise Mistake(f'{excerpt(cells.text)} can only follow a new row, as in "add a Ship called name with ...".')
        table, is_column = (
            self._table_named(source),
            what.kind == "NAME" and not self.slot(what) and self.column(what.value),
        )
        if verb.value == "remove" and len(amounts.parts[0].parts) == 1 and (table or not (source or is_column)):
            rows = self.term(what)
            if table or rows.kind == "row":
                return self._removing(rows, table)
        is_theirs = verb.value == "take" and source and says_they(amounts) and not self.focus
        if is_theirs and (giver := self._party(source)).kind in ("row", "text"):  # "take half their Gold from ..."
            with self.focused(giver) as key:
                return for_all(giver, key, self.transfer(verb, amounts, Node("PRONOUN", "them", "it"), target, bound))
        return self.transfer(verb, amounts, source, target, bound)

    def _gift_effect(self, verb: Node, recipient: Node, amounts: Node, bound: Node) -> Effect:
        return self.transfer(verb, amounts, NOTHING, replace(recipient, kind="NAME"), bound)

    def _table_named(self, node: Node) -> Table | None:
        column = self.column(node.value)
        is_other = node.kind != "NAME" or self.slot(node) or (column and column.kind != "text")
        return None if is_other else self.world.noun(node.value.removesuffix(" table"))

    @staticmethod
    def _removing(rows: Term, table: Table | None) -> Effect:
        def run(play: Play) -> None:
            for value in rows.each(play):
                if row := play.find(table or play.world.table(play.row(value).table), value):
                    play.game.remove(play.engine_row(row))

        return run

    def _new_row_effect(self, verb: Node, noun: Node, name: Node, into: Node, cells: Node) -> Effect:
        if verb.value not in ("add", "gain") or not (table := self.world.noun(noun.value.removesuffix(" table"))):
            self.unknown(noun.value, "a table to add a row to")
        key_term, given = self.term(name), []
        for column, value in (cell.parts for cell in cells.parts):
            if not (field := table.field(column.value)):
                self.unknown(column.value, f"a column of the {table.name} table")
            given.append((field, self._value_for(self.kept(lambda play: [], field, field.name), value)))
        label = noun.value if fold(noun.value) not in self.bound else ""
        key, _ = self.variable(Term("row", key_term.run, table=table), label)

        def run(play: Play) -> None:
            title = shown(key_term.run(play))
            if is_blank(title) or not any(map(str.isalnum, title)):
                raise Rejected(f"{excerpt(title)} cannot be the name of a row.")
            if old := next((row for row in play.rows(table) if same(row, Ref(title, table.name))), None):
                raise Rejected(f"The {table.name} table already has a row for {old}.")
            values: list[Value] = [value.run(play) for _, value in given]
            row = play.named[key] = Ref(title, table.name)
            play.game.add(play.world.classes[table.name], title)
            for field in table.fields:
                if not field.declared:
                    blank = {"number": shown(as_number(field.default)), "flag": "no"}.get(field.holds, "-")
                    play.draft.put(Address(table.name, title, field.name), blank)
            for (field, _), value in zip(given, values, strict=True):
                PlayedCell(play, row, field).write(value)

        return run
