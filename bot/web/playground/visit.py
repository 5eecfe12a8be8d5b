"""What the user has in front of them, and what each button does to it."""

import html
from collections.abc import Mapping, Sequence
from datetime import timedelta
from pathlib import Path, PureWindowsPath

from bot.config.files import read_duration
from bot.demo.samples import sample_game
from bot.errors import UsageError
from bot.replay.case import TRACKER, LoadedCase, Step, read_cases
from bot.reports.tables import ShownCell
from bot.service.examples import Example
from bot.web.playground.edits import cell_edit, page_edit
from bot.web.playground.examples import examples_for
from bot.web.playground.playthrough import Playthrough
from bot.web.playground.saving import spelt_duration
from bot.web.playground.threads import notice_id
from parsers.tracker.values import is_blank

Form = Mapping[str, str]
VOTES = {"for": "FOR", "against": "AGAINST", "imperial": "DEFERENTIAL", "veto": "VETO"}  # by the icon's alt text


class Visit:
    """Each action first sets `focus` to the control at which any complaint belongs."""

    def __init__(self, game: Playthrough, cases: Sequence[LoadedCase] = ()) -> None:
        self.cases = cases  # of the file that was loaded last
        self.error = self.note = ""
        self._begin(game)

    def _begin(self, game: Playthrough) -> None:
        self.game, self.actor = game, next(iter(game.cast))
        self.thread: int | None = max(game.threads)  # None for a new post
        self.focus = ""  # an element's id
        self.title = self.text = ""  # of the message being written
        self.unsaved: Form = {}  # any other form that was refused
        self.cell: ShownCell | None = None  # being edited

    @property
    def pages(self) -> list[str]:
        """The titles of those that may be edited."""
        config = self.game.view.config.game
        house = [config.house_rules] if config.uses("house") else []
        edited = [step.page for step in self.game.sandbox.steps if step.page]
        return list(dict.fromkeys([*house, TRACKER, *self.game.loaded.pages, *edited]))

    def page_text(self, title: str) -> str:
        wiki = self.game.sandbox.wiki
        return wiki.text(title) if wiki.latest([title]).ids else ""

    def revision(self, title: str) -> str:
        return str(self.game.sandbox.wiki.latest([title]).ids.get(title, 0))

    def examples(self) -> list[Example]:
        return examples_for(self.game, self.actor, self.thread)

    def keep_message(self, form: Form) -> None:
        """Most buttons send the message being written, so that pressing them does not lose it."""
        self.title, self.text = form.get("title", self.title), form.get("text", self.text)

    # The blog

    def act_as(self, form: Form) -> None:
        self.focus = "actor"
        self.actor = self._one_of_the_cast(form.get("actor"))

    def write_on(self, form: Form) -> None:
        self.focus = "text"
        self.thread = self._thread(form.get("place", ""))
        if self.thread is None:
            self.focus = "title"

    def use_example(self, form: Form) -> None:
        self.focus = "text"
        example = next((each for each in self.examples() if each.text == form.get("example")), None)
        if example is None:
            raise UsageError("That example no longer suits the game. Choose another.")
        self.thread = next((number for number, post in self.game.threads.items() if post == example.post), None)
        self.text, self.title = example.text, example.title or self.title

    def say(self, form: Form) -> None:
        self.focus = "text"
        by = self.actor = self._one_of_the_cast(form.get("by", self.actor))
        self.thread = self._thread(form.get("thread", "0"))
        icon = f'<img alt="{form["vote"]}">' if form.get("vote") in VOTES else ""
        text = f"{icon} {html.escape(self.text, quote=False)}".strip()
        if self.thread is not None:
            if not text:
                raise UsageError("Write a comment first, or choose an example.")
            self._play(Step(by=by, on=self.thread or None, text=text))
        elif title := " ".join(self.title.split()):
            self._play(Step(by=by, post=title, text=text))
            self.thread, self.title = len(self.game.sandbox.steps), ""
        else:
            self.focus = "title"
            raise UsageError("A post needs a title.")
        self.text = ""
        if not self.game.new_notices:
            self.focus = f"step-{len(self.game.sandbox.steps)}"

    # The wiki

    def open_cell(self, form: Form) -> None:
        self.focus = "tracker"
        self.cell = self._cell(form)
        self.focus = "value"

    def close_cell(self, form: Form) -> None:
        self.focus = "tracker"
        self.focus = self._cell(form).id

    def set_cell(self, form: Form) -> None:
        self.open_cell(form)
        assert self.cell
        cell, by = self.cell, self._one_of_the_cast(form.get("by", self.actor))
        step = cell_edit(by, self.game.sandbox.tracker, cell.address, form.get("value", ""))
        if step:
            self._play(step)
            self.note = f"{by} changed {cell.name}."
        self.cell, self.focus = None, cell.id

    def save_page(self, form: Form) -> None:
        self.focus, title = "tracker", form.get("page", "")
        if title not in self.pages:
            raise UsageError(f'This game has no page "{title}".')
        self.focus = f"page-{self.pages.index(title)}"
        by = self._one_of_the_cast(form.get("by"))
        if form.get("revision") != self.revision(title):
            raise UsageError(f"{title} has changed since you began. Save again to put your text in its place.")
        if step := page_edit(by, title, self.page_text(title), form.get("wikitext", "")):
            self._play(step, f"{by} saved {title}.")
        else:
            self.note = "Nothing has changed."

    # The Emperor and the clock

    def tell(self, form: Form) -> None:
        self.focus = "secret"
        by, column, value = self._one_of_the_cast(form.get("by")), form.get("column", ""), form.get("secret", "")
        done = f"{by}'s {column} is cleared." if is_blank(value) else f"The Emperor knows {by}'s {column}."
        self._play(Step(by=by, private={column: value}), done)

    def wait(self, form: Form) -> None:
        self.focus = "span"
        try:
            span = read_duration(form.get("span", ""))
        except ValueError:
            raise UsageError("Give a number and a unit, such as 90m, 24h or 2d, and under a hundred years.") from None
        self._pass(span)

    def skip(self, form: Form) -> None:
        """Wait for one of the times on offer."""
        self.wait({"span": form.get("skip", "")})
        if self.focus == "span":
            self.focus = f"skip-{form['skip']}"

    def reach_deadline(self, form: Form) -> None:
        self.focus, now = "span", self.game.sandbox.clock.now
        if not (deadline := min((each.due for each in self.game.view.timers if each.due > now), default=None)):
            raise UsageError("No deadline lies ahead.")
        self._pass(deadline - now)

    def _pass(self, span: timedelta) -> None:
        self._play(Step(wait=span), f"The clock moved on by {spelt_duration(span)}.")

    def take_back(self, form: Form) -> None:
        self.focus = "take-back"
        self.game.take_back()
        self.note = "The last step is taken back."
        self._settle()

    # Other games

    def start_pack(self, form: Form) -> None:
        self._begin(Playthrough(sample_game(form.get("pack", "")), with_steps=False))

    def start_case(self, form: Form) -> None:
        cases = {str(index): case for index, case in enumerate(self.cases)}
        if form.get("case") not in cases:
            raise UsageError("That case is not in the file that was loaded last. Choose one from the list.")
        self._begin(Playthrough(cases[form["case"]]))

    def upload(self, files: Mapping[str, bytes]) -> None:
        """Read a case file and its pages. If it has just one case, begin it."""
        uploaded = {PureWindowsPath(name).name: content for name, content in files.items() if name}
        names = [name for name in uploaded if name and (name.lower().endswith(".toml") or len(uploaded) == 1)]
        if len(names) != 1:
            raise UsageError("Choose one case file (.toml), together with any page files that it names.")
        cases = read_cases(Path(names[0]), uploaded=uploaded)
        if len(cases) == 1:
            self._begin(Playthrough(cases[0]))
        else:
            self.focus = "case"
        self.cases = cases

    def _play(self, step: Step, done: str = "") -> None:
        self.game.play(step)
        self._settle()
        if notices := self.game.new_notices:
            self.focus = notice_id(notices[0])
        else:
            self.note = done

    def _settle(self) -> None:
        """A step can take away the actor's row, or the thread."""
        if self.actor not in self.game.cast:
            self.actor = next(iter(self.game.cast))
        if self.thread is not None and self.thread not in self.game.threads:
            self.thread = max(self.game.threads)

    def _one_of_the_cast(self, name: str | None) -> str:
        if name is None or name not in self.game.cast:
            raise UsageError(f'There is nobody called "{name or ""}" in this game. Choose someone else.')
        return name

    def _thread(self, typed: str) -> int | None:
        threads = {"new": None} | {str(number): number for number in self.game.threads}
        if typed not in threads:
            raise UsageError("That post is no longer in the game. Choose another.")
        return threads[typed]

    def _cell(self, form: Form) -> ShownCell:
        cells = (cell for table in self.game.tables for cell in table.cells if cell.text is not None)
        if not (cell := next((cell for cell in cells if cell.id == form.get("cell")), None)):
            typed = f' You typed "{form["value"]}".' if form.get("value") else ""
            raise UsageError(f"That cell is no longer in the tracker.{typed}")
        return cell
