"""A game in progress. Everything done to it is a Step, so that the game so far is always a case."""

import secrets
from collections.abc import Sequence
from datetime import timedelta

from bot.config.files import A_HUNDRED_YEARS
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
from parsers.blog.messages import Post
from parsers.names import fold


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
        self.loaded = loaded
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
            self._take(step)
        except Exception:
            if len(self.sandbox.steps) > len(steps):
                self._rewind(steps, faces)
            raise

    def take_back(self) -> None:
        """Forget the last step, and its rolls."""
        if not self.sandbox.steps:
            raise UsageError("There is no step to take back.")
        unused = self.dice.listed
        self._rewind(self.sandbox.steps[:-1], self.dice.rolled)
        self.dice.listed = unused

    def _rewind(self, steps: Sequence[Step], faces: Sequence[str]) -> None:
        self.sandbox.services.ledger.close()
        self._restart(steps, faces)
        self._mark()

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
        roles = {fold(name): "admin" for name in case.admins} | {fold(case.emperor): "Emperor"}
        names = [*self.view.state().players(), *(self.sandbox.blog.players or ()), *case.admins, case.emperor]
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
