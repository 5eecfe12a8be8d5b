"""A game in progress. Everything done to it is a Step, so that the game so far is always a case."""

import secrets
from collections.abc import Sequence
from dataclasses import replace
from datetime import timedelta

from bot.config.files import A_HUNDRED_YEARS
from bot.config.packs import BUILT_IN
from bot.engine.audience import PUBLIC
from bot.engine.dice import face_named
from bot.engine.ruling import Die
from bot.errors import Trouble, UsageError
from bot.game.cells import value_in
from bot.game.watching import is_watched
from bot.replay.case import LoadedCase, Step
from bot.replay.sandbox import BOT, Sandbox
from bot.reports.ruling_view import shown_to
from bot.reports.tables import ShownTable, shown_tables
from bot.web.playground.clock import next_stop
from parsers.blog.messages import Post
from parsers.names import fold

_MAX_STOPS = 60  # in one wait. What falls due after them is caught up with at its end, as after downtime.


def amended(loaded: LoadedCase, **keys: object) -> LoadedCase:
    return replace(loaded, case=loaded.case.model_copy(update=keys))


class RecordedDice:
    """The listed faces while they last and fit, and then random ones."""

    def __init__(self, listed: Sequence[str]) -> None:
        self.listed = list(listed)
        self.rolled: list[str] = []

    def __call__(self, die: Die) -> int:
        face = face_named(die, self.listed.pop(0)) if self.listed else None
        if face is None:
            self.listed.clear()  # the game has left the course that they were listed for
            face = secrets.randbelow(die.sides) + 1
        name = die.options[face - 1] if die.options else str(face)
        self.rolled.append(name)
        return face_named(die, name) or face  # of two faces with one name, the one that `replay` will take


class Playthrough:
    def __init__(self, loaded: LoadedCase, *, with_steps: bool = True) -> None:
        self.loaded, self.id = loaded, secrets.token_hex(8)
        self.taken_back: list[tuple[Step, list[str]]] = []  # each with its faces, the latest last
        self._stops: set[int] = set()  # the steps at which a longer wait paused for the bot, by number
        self._restart(loaded.case.steps if with_steps else (), loaded.case.dice if with_steps else ())

    def _restart(self, steps: Sequence[Step], faces: Sequence[str]) -> None:
        self.dice = RecordedDice(faces)
        self.sandbox = Sandbox(self.loaded, self.dice)
        self.view = self.sandbox.poll()
        self._mark()
        for number, step in enumerate(steps, 1):
            try:
                # The page shows the game as the bot has seen it, so the bot is up after the last step.
                self._take(step.model_copy(update={"down": False}) if number == len(steps) else step)
            except Trouble as trouble:
                raise UsageError(f'The case "{self.loaded.case.title}", step {number}: {trouble}') from None

    def _take(self, step: Step) -> None:
        self.sandbox.take(step)
        if not step.down:
            self.view = self.sandbox.poll()

    def _mark(self) -> None:
        """Whatever happens from here on is news."""
        self.version = secrets.token_hex(8)
        self.tracker_before = self.sandbox.tracker
        self._notices_before = len(self.sandbox.notices())
        self._accepted_before = {entry.ref for entry in self.view.ledger.entries("done", "advised")}

    def play(self, step: Step) -> None:
        """Take a step and let the bot look. If either fails, the game is as it was."""
        if self.sandbox.clock.now + step.wait - self.loaded.case.begins > A_HUNDRED_YEARS:
            raise UsageError("A game can last a hundred years at most.")
        steps, faces = list(self.sandbox.steps), self.dice.rolled + self.dice.listed
        self._mark()
        try:
            self._take(step if step.by else self._wait_until_last_stop(step.wait))
        except Exception:
            if len(self.sandbox.steps) > len(steps):
                self._rewind(steps, faces)
            raise
        self.taken_back = []

    def _wait_until_last_stop(self, span: timedelta) -> Step:
        """Let the bot look whenever something falls due, as a running one would. Gives the rest of the wait."""
        clock = self.sandbox.clock
        end = clock.now + span
        for _ in range(_MAX_STOPS):
            if (stop := next_stop(self.view)) >= end:
                break
            self._take(Step(wait=stop - clock.now))
            self._stops.add(len(self.sandbox.steps))
        return Step(wait=end - clock.now)

    @property
    def last_step(self) -> Step | None:
        """A wait counts as one, however often it paused."""
        steps = self.sandbox.steps[self._before_last_step :]
        if len(steps) > 1:
            return Step(wait=sum((step.wait for step in steps), timedelta()))
        return next(iter(steps), None)

    @property
    def _before_last_step(self) -> int:
        count = max(len(self.sandbox.steps) - 1, 0)
        while count in self._stops:
            count -= 1
        return count

    def take_back(self) -> Step:
        """Forget the last step. Only `put_back` has its rolls."""
        if (step := self.last_step) is None:
            raise UsageError("There is no step to take back.")
        unused = self.dice.listed
        self._rewind(self.sandbox.steps[: self._before_last_step], self.dice.rolled)
        self.taken_back.append((step.model_copy(update={"down": False}), self.dice.listed))
        self.dice.listed = unused
        return step

    def put_back(self) -> Step:
        if not self.taken_back:
            raise UsageError("There is no step to put back.")
        *earlier, (step, faces) = self.taken_back
        self.dice.listed = faces + self.dice.listed
        self.play(step)
        self.taken_back = earlier
        return step

    def amend(self, **keys: object) -> None:
        """Play the same steps again with these keys in the case. If they cannot be, the game is as it was."""
        loaded, steps, faces = self.loaded, list(self.sandbox.steps), self.dice.rolled + self.dice.listed
        self.loaded = amended(loaded, **keys)
        try:
            self._rewind(steps, faces)
        except Exception:
            self.loaded = loaded
            self._rewind(steps, faces)
            raise

    def _rewind(self, steps: Sequence[Step], faces: Sequence[str]) -> None:
        self.sandbox.services.ledger.close()
        self._stops = {number for number in self._stops if number < len(steps)}
        self._restart(steps, faces)
        self._mark()

    def page_text(self, title: str) -> str:
        wiki = self.sandbox.wiki
        return wiki.text(title) if wiki.redirect(title) or wiki.latest([title]).ids else ""

    @property
    def house_rules(self) -> str | None:
        """The page's title, if the game has one."""
        return self.view.config.game.house_rules if self.view.config.game.uses("house") else None

    @property
    def pack_names(self) -> list[str]:
        """As a case file in any folder can give them."""
        folder = self.loaded.path.parent
        return [name if name.lower() in BUILT_IN else str((folder / name).resolve()) for name in self.loaded.case.packs]

    @property
    def new_notices(self) -> list[str]:
        """Their markers, oldest first."""
        return [notice.marker for notice in self.sandbox.notices()[self._notices_before :]]

    @property
    def path(self) -> list[str]:
        """The grid cells travelled through, by the latest new message that has any."""
        entries = self.view.ledger.entries("done", "advised")
        new = [entry for entry in entries if entry.ref not in self._accepted_before]
        paths = [
            (entry.item.key if entry.item else entry.key, shown_to(PUBLIC, entry, self.view).path) for entry in new
        ]
        travels = [(message, path) for message, path in paths if path]
        cells = [cell for message, path in travels if message == travels[-1][0] for cell in path]
        return [cell for index, cell in enumerate(cells) if not index or cell != cells[index - 1]]

    @property
    def tables(self) -> list[ShownTable]:
        tracker, before = self.sandbox.tracker, self.tracker_before
        was = {address: value_in(before, address) for address in before.changed(tracker)}
        return shown_tables(self.view, tracker, was, self.path)

    def is_watched(self, post: Post) -> bool:
        """Whether a move in the next comment on it would count."""
        return is_watched(self.view, post.id, self.sandbox.clock.now + timedelta(seconds=1))

    @property
    def cast(self) -> dict[str, str]:
        """Everyone whom the user may act as, with their role if they are not just a player."""
        case = self.loaded.case
        players, roster = self.view.state().players(), self.sandbox.blog.players or ()
        roles = {fold(name): "no row" for name in roster if players and not self.view.row_named(name)}
        roles |= {fold(name): "admin" for name in case.admins} | {fold(case.emperor): "Emperor"}
        names = [*players, *roster, *case.admins, case.emperor]
        spellings = {fold(name): name for name in reversed(names)}
        cast = {spellings[key]: roles.get(key, "") for key in map(fold, names) if key and key != fold(BOT)}
        stranger = "Stranger"
        while fold(stranger) in spellings:
            stranger = f"Another {stranger}"
        return cast | {stranger: "no player"}

    @property
    def threads(self) -> dict[int, str]:
        """Each post by its step's number; the standing post is 0."""
        return {0: self.sandbox.standing_post} | self.sandbox.posts
