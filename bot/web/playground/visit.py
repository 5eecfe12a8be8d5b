"""What the user has in front of them."""

from collections.abc import Sequence

from bot.engine.audience import EMPEROR, Audience, only
from bot.errors import UsageError
from bot.replay.case import TRACKER, LoadedCase, Step
from bot.reports.tables import ShownCell
from bot.service.examples import Example
from bot.web.playground.drafts import Drafts, Form, drafts_in
from bot.web.playground.playthrough import Playthrough
from bot.web.playground.threads import notice_id
from parsers.names import fold


class Visit:
    def __init__(self, game: Playthrough, cases: Sequence[LoadedCase] = ()) -> None:
        self.game = game
        self.cases = cases  # of the file that was loaded last
        self.error = self.note = ""
        self.last_game: tuple[Playthrough, Drafts] | None = None  # the one that this took the place of
        self._clear_page()

    def begin(self, game: Playthrough) -> None:
        self.last_game, self.game = (self.game, self.drafts), game
        self._clear_page()

    def _clear_page(self) -> None:
        self.actor = next(iter(self.game.cast))
        self.thread: int | None = max(self.game.threads)  # None for a new post
        self.focus = ""  # the id of the element that has the focus, and any complaint
        self.find = ""  # text to select in that element
        self.drafts = Drafts()
        self.cell: ShownCell | None = None  # being edited
        self.example = Example("", None)  # the last one chosen, which the next may replace

    def take_up(self, form: Form) -> None:
        """Go on from the page that sent this form, whichever tab it is in."""
        self.focus, self.find, self.drafts = "top", "", drafts_in(form)
        self.cell = next(filter(None, map(self.cell_with, self.drafts.edits)), None)
        if form.get("game", self.game.id) != self.game.id:
            raise UsageError("That page showed another game, so nothing was done. This is the game in progress.")
        if form.get("by") in self.game.cast:
            self.actor = form["by"]
        self.thread = self._places().get(form.get("thread", ""), self.thread)

    @property
    def audience(self) -> Audience:
        return EMPEROR if fold(self.actor) == fold(self.game.loaded.case.emperor) else only(self.actor)

    @property
    def pages(self) -> list[str]:
        """The titles of those that may be edited."""
        edited = [step.page for step in self.game.sandbox.steps if step.page]
        titles = [self.game.house_rules, TRACKER, *self.game.loaded.pages, *edited, *self.drafts.page_titles]
        return list(dict.fromkeys(filter(None, titles)))

    def play(self, step: Step, done: str = "") -> None:
        """Then go to the bot's answer, or to the latest news of a wait; or else say what was `done`."""
        self.game.play(step)
        self.settle()
        if notices := self.game.new_notices:
            self.focus = notice_id(notices[0] if step.by else notices[-1])
        else:
            self.note = done

    def settle(self) -> None:
        """A step can take away the actor's row, the thread, or the cell."""
        if self.actor not in self.game.cast:
            self.actor = next(iter(self.game.cast))
        if self.thread is not None and self.thread not in self.game.threads:
            self.thread = max(self.game.threads)
        self.cell = self.cell and self.cell_with(self.cell.id)

    def one_of_the_cast(self, name: str | None) -> str:
        if name is None or name not in self.game.cast:
            raise UsageError(f'There is nobody called "{name or ""}" in this game. Choose someone else.')
        return name

    def thread_named(self, typed: str) -> int | None:
        if typed not in self._places():
            raise UsageError("That post is no longer in the game. Choose another.")
        return self._places()[typed]

    def _places(self) -> dict[str, int | None]:
        return {"new": None} | {str(number): number for number in self.game.threads}

    def cell_with(self, cell_id: str) -> ShownCell | None:
        return next((cell for table in self.game.tables for cell in table.cells if cell.id == cell_id), None)
