"""Who an effect is done by, and so whom "they" and a second verb refer to."""

from collections.abc import Iterator
from contextlib import contextmanager
from typing import NamedTuple

from bot.house.play import Play
from bot.house.scope import Term
from bot.house.transfers import Effect, Transfers
from parsers.house.syntax import Mistake, Node
from parsers.names import fold

_DEEDS = ("transfer", "gift", "move", "adjust", "scale", "clear", "swap", "settings")


class Clause(NamedTuple):
    """The last effect that named its subject."""

    subject: Term
    is_singular: bool  # its verb is as in "gains"
    names: frozenset[str]  # folded
    is_open: bool = True  # its sentence has not ended


def in_turn(effects: list[Effect]) -> Effect:
    def run(play: Play) -> None:
        for effect in effects:
            play.step()
            effect(play)

    return run


def for_all(who: Term, key: str, effect: Effect) -> Effect:
    def run(play: Play) -> None:
        for row in play.together(who.each(play)):
            play.named[key] = row
            effect(play)

    return run


def says_they(node: Node) -> bool:
    """Outside any filter, which has a "they" of its own."""
    return (node.kind, node.value) == ("PRONOUN", "it") or (node.kind != "whose" and any(map(says_they, node.parts)))


def _is_singular(deed: Node) -> bool:
    return fold(deed.text).partition(" ")[0].endswith("s")


class Subjects(Transfers):
    clause: Clause | None = None

    def effect(self, node: Node) -> Effect:
        if not node:
            return in_turn([])
        if subject := self._implied_subject(node):
            return self.done_by(subject, node)
        found: Effect = getattr(self, f"_{node.kind}_effect")(*node.parts)
        return found

    def _sentences_effect(self, *nodes: Node) -> Effect:
        effects = []
        for node in nodes:
            effects.append(self.effect(node))
            self.clause = self.clause and self.clause._replace(is_open=False)
        return in_turn(effects)

    def _implied_subject(self, node: Node) -> Term | None:
        """As for "gains" in "target loses 1 HP and gains 1 XP". A plain "gain" there would be the author's."""
        deed, clause = node.parts[0] if node.kind == "for_each" else node, self.clause
        if self.doer or not clause or deed.kind not in _DEEDS:
            return None
        if not _is_singular(deed):
            agrees = clause.is_open and not clause.is_singular and deed.kind in ("transfer", "move")
            return clause.subject if agrees else None
        if not clause.is_open:
            raise Mistake(f'Who {deed.text}? Begin it with "I", or with a subject such as "{clause.subject.text}".')
        return clause.subject

    def _done_by_effect(self, subject: Node, deed: Node) -> Effect:
        party = self._party(subject)
        who, forget = self.once(party)
        effect = self.done_by(who, deed)
        names = frozenset(fold(each.value) for each in deed.walk() if each.kind == "NAME" and party.table)
        self.clause = None if party is self.me else Clause(who, _is_singular(deed), names)
        if party is not self.me and party.kind in ("row", "text", "any"):
            self.antecedent = who
        return in_turn([forget, effect])

    def done_by(self, who: Term, deed: Node, *, is_doubtful: bool = False) -> Effect:
        if who.cells and who.kind != "text":  # "the Pot gains 3"
            with self._doing(who):
                return self.effect(deed)
        is_person = not who.many and who.table is self.world.players
        with (
            self.focused(who, is_doubtful=is_doubtful or who.many, is_person=is_person) as key,
            self._doing(self.focus[-1].term),
        ):
            viewpoint = self.viewpoint
            self.viewpoint = self.focus[-1].term if who.many and who.table is self.world.players else viewpoint
            effect, self.viewpoint = self.effect(deed), viewpoint
        return for_all(who, key, effect)

    @contextmanager
    def _doing(self, who: Term) -> Iterator[None]:
        before, self.doer = self.doer, who
        yield
        self.doer = before
