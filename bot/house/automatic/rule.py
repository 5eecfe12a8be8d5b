"""From a row with a When cell to a trigger of the engine."""

from collections.abc import Mapping
from functools import cached_property

from bot.engine.game import Game
from bot.engine.limits import period_label
from bot.engine.pack import PackSpec
from bot.engine.triggers import Firing, Impossible, Trigger
from bot.house import tree
from bot.house.actions import sections_of
from bot.house.automatic import news
from bot.house.automatic.cue import Cue, play_for
from bot.house.automatic.reading import cue_of
from bot.house.evaluate import carry_out, is_met
from bot.house.limits import read_limits
from bot.house.play import Play
from bot.house.resolve import Body, Context, in_cell, resolve_body
from bot.house.values import NoRow, RuleFault
from bot.house.world import World
from parsers.house.page import HouseRow
from parsers.house.syntax import Mistake
from parsers.names import fold


class _NotMet(Exception):
    """Requires fails, so whatever reading it wrote is forgotten."""


class WhenRule:
    """`moves` are the rows that have phrases, by their actions' names. Raises Mistake."""

    def __init__(self, row: HouseRow, world: World, moves: Mapping[str, HouseRow]) -> None:
        self.row, self._world, self._moves = row, world, moves
        self.cue = self._cue(spelling=False)
        with in_cell("Limit"):
            self.allowances = read_limits(row["Limit"], [], world)

    def check(self, *, spelling: bool) -> list[str]:
        """Its warnings."""
        cue = self._cue(spelling)
        if not self.row["Effects"]:
            raise Mistake("It has no Effects, so nothing would happen.")
        return [*cue.warnings, *self._resolve(spelling).warnings]

    def join(self, pack: PackSpec, name: str) -> None:
        def run(game: Game, firing: Firing) -> None:
            try:
                self._fire(play_for(game, self._world, self.cue.subject, firing.row, name), firing)
            except (NoRow, RuleFault) as error:
                if firing.news and firing.news.kind == "ended":
                    raise  # an Event ends only once, so it waits for the row or the rule to be put right
                raise Impossible(str(error)) from None

        sections = sections_of(self.row)
        pack.triggers.append(Trigger(pack, name, self.row["Name"] or self.row.title, self.cue.occasion, run, sections))
        pack.periods += filter(None, (period_label(each.limit) for each in self.allowances))

    def _cue(self, spelling: bool) -> Cue:
        with in_cell("When"):
            return cue_of(self.row["When"], self._world, self._moves, spelling=spelling)

    def _resolve(self, spelling: bool) -> Body:
        return resolve_body(self.row, self._world, Context(self.cue.subject, self.cue.given, checks_spelling=spelling))

    @cached_property
    def body(self) -> Body:
        return self._resolve(False)

    def _fire(self, play: Play, firing: Firing) -> None:
        values = self.cue.values(play, firing)
        play.named |= {fold(given.name): value for given, value in zip(self.cue.given, values, strict=True)}
        is_about_them = any(isinstance(part, tree.Me) for part in self.body.parts)
        if self.cue.subject is self._world.players and is_about_them and not play.find(self._world.players, play.me):
            return  # the Emperor may have no row
        if not self._is_within_limits(play) or not self._meets_requires(play):
            return
        for place, allowance in enumerate(self.allowances):
            allowance.use(play, play.draft, place)
        carry_out(self._effects_for(play), play)
        if self.body.asks_last_use:
            play.remember_use()

    def _is_within_limits(self, play: Play) -> bool:
        trial = play.draft.trial()
        for place, allowance in enumerate(self.allowances):
            allowance.use(play, trial, place)
        return not trial.failures

    def _meets_requires(self, play: Play) -> bool:
        rolled = len(play.draft.ruling.rolls)
        try:
            with play.draft.all_or_nothing():
                if not is_met(self.body.condition, play):
                    raise _NotMet
        except _NotMet:
            if len(play.draft.ruling.rolls) > rolled:
                play.game.say("With those dice, nothing happens.")
            return False
        return True

    def _effects_for(self, play: Play) -> tree.Effect:
        """A proposal's author may have no row, and the sentences about other people still count."""
        effects, author = self.body.effects, play.named.get(news.AUTHOR)
        if author is None or play.find(self._world.players, author):
            return effects
        steps = effects.steps if isinstance(effects, tree.InTurn) else (effects,)
        kept = tuple(step for step in steps if not _is_about_author(step))
        if len(kept) < len(steps):
            play.game.say(f"{author} has no row in the tracker, so what the rule says of its author is left out.")
        return tree.InTurn(kept)


def _is_about_author(step: tree.Effect) -> bool:
    return any(isinstance(part, tree.Variable) and part.key == news.AUTHOR for part in step.walk())
