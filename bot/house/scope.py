"""What the names in one rule stand for."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, replace
from typing import Literal, NamedTuple, NoReturn

from rapidfuzz.distance import OSA

from bot.house.layout import Field, Table
from bot.house.play import Play, PlayedCell
from bot.house.values import FreeText, NoRow, Ref, Value, as_list, is_plural, same, shown
from bot.house.world import World
from parsers.house.syntax import Mistake, Node
from parsers.names import did_you_mean, fold, nearest
from parsers.phrases.slots import excerpt

Kind = Literal["number", "text", "flag", "list", "counts", "time", "span", "row", "any"]
Test = Callable[[Play], list[str]]  # gives a sentence for each way in which it fails


@dataclass(frozen=True)
class Term:
    """A checked expression."""

    kind: Kind
    run: Callable[[Play], Value]
    text: str = ""  # as typed
    many: bool = False  # it gives a list of values of its kind
    table: Table | None = None  # of its rows
    field: Field | None = None
    cells: Callable[[Play], list[PlayedCell]] | None = None  # where it is kept, if it can be changed
    literal: str | None = None  # the name, if it is only a name
    is_plain: bool = False  # its value says all there is to say about it, as for a number or a slot

    def each(self, play: Play) -> list[Value]:
        return list(self.run(play)) if self.many else [self.run(play)]

    def label(self, play: Play) -> str:
        cells = (play.memos.get(self.cells) or self.cells(play)) if self.cells and not self.many else []
        return str(cells[0]) if cells else self.text


class Focus(NamedTuple):
    """The row that "it" and "their" refer to."""

    term: Term
    owns_names: bool  # a bare column is its own, not the actor's
    is_doubtful: bool = False  # a bare column could be meant as either's
    is_person: bool = False  # it is one player, for whom "it" is an unlikely word


def constant(kind: Kind, value: Value, text: str = "") -> Term:
    return Term(kind, lambda play: value, text, is_plain=True)


class Scope(ABC):
    def __init__(self, world: World, *, checks_spelling: bool) -> None:
        self.world, self.checks_spelling = world, checks_spelling
        self.bound: dict[str, Term] = {}  # by folded name
        self.focus: list[Focus] = []
        self.me = Term("row", lambda play: play.me, "the player", table=world.players, is_plain=True)
        self.viewpoint = self.me  # whom "other" and "the same" are measured from
        self.antecedent: Term | None = None  # who was last named, for "they"
        self.in_doubt: frozenset[str] = frozenset()  # folded columns that someone else's effect has just named
        self.roll_names: list[str] = []  # that a roll with no name of its own has taken
        self.memos: list[object] = []
        self._keys = 0

    @abstractmethod
    def term(self, node: Node, *, every: bool = False) -> Term:
        """With `every`, a table's noun at the start of the expression means all its rows."""

    @abstractmethod
    def test(self, node: Node, *, wanted: bool = True) -> Test: ...

    def variable(self, like: Term, name: str = "") -> tuple[str, Term]:
        """The key of a new named value, and the term that reads it."""
        self._keys += 1
        key = fold(name) or f"#{self._keys}"
        blank: Value = [] if like.many else ""
        term = Term(like.kind, lambda play: play.named.get(key, blank), name, like.many, like.table, like.field)
        if name:
            self.bound[key] = term
        return key, term

    @contextmanager
    def focused(self, rows: Term, *, owns_names: bool = False, name: str = "", **traits: bool) -> Iterator[str]:
        """Within this, "it" is the value under the key that is yielded; so is `name`."""
        before = self.bound.get(fold(name))
        key, one = self.variable(
            replace(rows, many=False, kind="text" if rows.kind in ("list", "counts") else rows.kind)
        )
        self.focus.append(Focus(one := replace(one, is_plain=True, text=name), owns_names, **traits))
        if name:
            self.bound[fold(name)] = one
        yield key
        self.focus.pop()
        if name:
            del self.bound[fold(name)]
            self.bound |= {fold(name): before} if before else {}

    @contextmanager
    def seen_from(self, row: Term) -> Iterator[None]:
        """Within this, bare columns are the row's."""
        before = self.viewpoint
        self.viewpoint = row if row.table is self.world.players else before
        self.focus.append(Focus(row, owns_names=True, is_person=self.viewpoint is row))
        yield
        self.focus.pop()
        self.viewpoint = before

    def once(self, term: Term) -> tuple[Term, Callable[[Play], None]]:
        """A term that keeps its first answer, and the function that makes it forget."""
        self.memos.append(key := object())

        def remembered(work: Callable[[Play], Value]) -> Callable[[Play], Value]:
            def run(play: Play) -> Value:
                memo = play.memos.setdefault(key, {})
                if work not in memo:
                    memo[work] = work(play)
                return memo[work]

            return run

        def forget(play: Play) -> None:
            play.memos.pop(key, None)

        if not term.cells:
            return replace(term, run=remembered(term.run)), forget
        read = self.kept(remembered(term.cells), term.field, term.text, many=term.many)
        return replace(term, run=read.run, cells=read.cells), forget

    def check_whose(self, name: str) -> None:
        """Refuse a bare name that could be the author's or the subject's."""
        tables = [focus.term.table for focus in self.focus if focus.is_doubtful and focus.term.table]
        is_shared = any(table is self.world.players or table.field(name) for table in tables)
        if self.subject is self.me and (is_shared or fold(name) in self.in_doubt):
            raise Mistake(f'Whose {name}? Write "my {name}" for the author\'s, or else "their {name}".')

    @property
    def subject(self) -> Term:
        """Whose a bare column is."""
        return next((focus.term for focus in reversed(self.focus) if focus.owns_names), self.me)

    def slot(self, node: Node) -> Term | None:
        """What the rule has bound a word to. If a column has the very same name, letter case tells them apart."""
        bound = self.bound.get(fold(node.value)) if node.kind in ("NAME", "NOUN") else None
        return bound if bound and (node.value == bound.text or not self.world.is_header(node.value)) else None

    def name(self, node: Node, *, every: bool = False, as_column: bool = False) -> Term:
        world, typed, table = self.world, node.value, self.world.noun(node.value)
        bound, column = self.slot(node), self.column(typed)
        is_own = column and column.kind != "text" and world.is_header(typed)
        if every and table and not is_own and not (bound and bound.many):
            return self.all_rows(table, typed)
        if bound and not (as_column and column and world.is_header(typed)):
            self.antecedent = bound if bound.table is world.players else self.antecedent
            return bound
        if column and not as_column and world.players.field(typed):
            self.check_whose(typed)
            if fold(typed) in self.roll_names:
                raise Mistake(f'Which {typed}? Write "the {fold(typed)}" for the dice, or "my {typed}" for the column.')
        if found := column or self.bound.get(fold(typed)):
            return found
        if table and is_plural(typed):
            return self.all_rows(table, typed)
        spelt = world.things.get(fold(typed))
        if table and not spelt:
            if one := next((row for row in [*self._rows_in_hand(), self.me] if row.table is table), None):
                return one
            if table.is_grid:
                return self.owned(self.me, typed)
            raise Mistake(f'Which {typed}? Put {{{fold(typed)}}} in the phrase, or write "the {typed} whose ...".')
        if not spelt and (having := world.field_anywhere(typed)):
            raise Mistake(f'Whose {typed}? It is a column of the {having[0].name} table, as in "its {typed}".')
        if spelt in world.players.rows:
            return replace(constant("row", Ref(str(spelt), world.players.name), typed), table=world.players)
        return replace(constant("text", spelt or typed, typed), literal=spelt or typed)

    def column(self, name: str) -> Term | None:
        """A bare column is the filtered row's, else the actor's, else that of a row in hand, else a single value."""
        world = self.world
        for row in [*(focus.term for focus in reversed(self.focus) if focus.owns_names), self.me]:
            if row.table.field(name) if row.table else world.field_anywhere(name):
                return self.owned(row, name)
        if self.subject is not self.me and fold(name) == "name":
            return self.subject
        if world.listed_in(world.players, name):  # a price list may have a column for each thing
            return None
        if row_in_hand := next((row for row in self._rows_in_hand() if row.table and row.table.field(name)), None):
            return self.owned(row_in_hand, name)
        # A table that is down to one row reads as single values too.
        if (field := world.singles.field(name)) and (fold(field.name) == fold(name) or not world.noun(name)):
            return self.kept(lambda play: [PlayedCell(play, None, field)], field, name)
        return None

    def _rows_in_hand(self) -> list[Term]:
        return [*(focus.term for focus in reversed(self.focus)), *(row for row in self.bound.values() if not row.many)]

    def all_rows(self, table: Table, text: str) -> Term:
        return Term("row", lambda play: play.rows(table), text, many=True, table=table)

    def kept(
        self, cells: Callable[[Play], list[PlayedCell]], field: Field | None, text: str, *, many: bool = False
    ) -> Term:
        def run(play: Play) -> Value:
            play.memos[cells] = cells(play)  # for its label
            found = [play.recall(cell) for cell in play.memos[cells]]
            return found if many else found[0]

        return Term(field.holds if field else "any", run, text, many, field=field, cells=cells)

    def owned(self, owner: Term, name: str, text: str = "") -> Term:
        """Such as "target's Energy", "target's Wood", "target's item" or "target's Ships"."""
        world, text = self.world, text or name
        field = owner.table.field(name) if owner.table else None
        bound, table = self.slot(Node("NAME", name, name)), world.noun(name)
        field = None if bound and field and fold(field.name) != fold(name) else field  # "item" is not "Items"
        is_thing = owner.table and world.listed_in(owner.table, name)
        if not field and not bound and not is_thing and (found := world.field_anywhere(name)):
            if owner.table is world.players and not set(found[0].rows) & set(owner.table.rows):
                raise Mistake(f"A {owner.table.name} has no {name}: that is a column of the {found[0].name} table.")
            field = found[1]
        if owner.literal and not any(same(row, owner.literal) for each in world.tables for row in each.rows):
            column = next((each.name for each in world.players.fields if fold(owner.literal) in each.known), "")
            advice = f' To pick players by it, write "every player whose {column} is {owner.literal}".'
            self.unknown(owner.literal, "a row, or a slot of the phrase", advice if column else "")
        if not field and fold(name) == "name":
            return replace(owner, cells=None)
        if not field and table and table.is_grid:
            return Term("row", lambda play: play.square(owner.run(play)), text, table=table)
        if not field and not bound and table:
            return Term("row", lambda play: self._named_in(play, table, owner.run(play)), text, True, table)
        if not field and not bound and fold(name) not in world.things:
            self.unknown(name, "a column")

        def cells(play: Play) -> list[PlayedCell]:
            header = name if field or not bound else thing_name(bound.run(play))
            return [play.cell(row, header) for row in owner.each(play)]

        term = self.kept(cells, field, text, many=owner.many)
        return term if field or bound else replace(term, kind="number")

    @staticmethod
    def _named_in(play: Play, table: Table, owner: Value) -> list[Ref]:
        return [row for row in play.rows(table) if play.mentions(row, owner)]

    def unknown(self, name: str, what: str, advice: str = "") -> NoReturn:
        known = [*self.world.headers, *(term.text for term in self.bound.values()), *self.world.nouns]
        known += self.world.things.values()
        is_known = fold(name) in map(fold, known)
        hint = "" if is_known else did_you_mean(name, known, 70)
        for word in [] if hint or is_known else name.split():
            if word not in known and (hint := did_you_mean(word, known, 70)):
                name = word
                break
        raise Mistake(f"{excerpt(name)} is not {what}.{hint or advice}")

    def check_spelling(self, term: Term, field: Field | None = None) -> None:
        """A bare name that the game does not know may be new; but one that is very like a known name is a slip."""
        name = term.literal
        if name and field and field.options and not any(same(name, option) for option in field.options):
            hint = did_you_mean(name, field.options) or f" It may be {', '.join(field.options)}."
            raise Mistake(f"{field.name} cannot be {excerpt(name)}.{hint}")
        if not name or not self.checks_spelling or fold(name) in self.world.things or term.text[:1] in "\"'":
            return
        known = [*self.world.headers, *(each.text for each in self.bound.values()), *self.world.things.values()]
        like = nearest(name, known, 82) or _one_slip_from(name, field.things if field else known)
        if like and not any(len(word) < 3 or word.isdigit() for word in set(name.split()) ^ set(like.split())):
            raise Mistake(
                f"{excerpt(name)} is nowhere on the tracker. Did you mean {like}? If not, put it in quotation marks."
            )

    def one(self, rows: Term) -> Term:
        """The first of some rows."""

        def first(play: Play) -> Value:
            if found := as_list(rows.run(play)):
                return found[0]
            raise NoRow(f"There is no {rows.text.removeprefix('the ')}.")

        return Term("text" if rows.kind in ("list", "counts") else rows.kind, first, rows.text, table=rows.table)


def _one_slip_from(name: str, known: Iterable[str]) -> str | None:
    """In a short name, one wrong letter is too great a share for `nearest`."""
    alike = (each for each in known if fold(each)[:1] == fold(name)[:1] and OSA.distance(fold(each), fold(name)) == 1)
    return next(alike, None) if len(name) > 3 else None


def thing_name(value: Value) -> str:
    return value if isinstance(value, Ref | FreeText) else shown(value)
