"""A game on the embedded sites, for tests that need more than a case file can say."""

from pathlib import Path

from bot.config.model import Config
from bot.config.packs import load_packs
from bot.game.cells import value_in
from bot.game.view import GameView
from bot.replay.case import TRACKER, Case, LoadedCase, Step
from bot.replay.cells import resolve
from bot.replay.runner import ListedDice
from bot.replay.sandbox import Sandbox

CASES = Path(__file__).parent / "cases"
PAGES = {
    "fights": {TRACKER: "village.wiki"},
    "challenges": {TRACKER: "souls.wiki", "Main Page": "dynasties.wiki"},
    "raids": {TRACKER: "island.wiki"},
    "mines": {TRACKER: "bay.wiki"},
    "house": {TRACKER: "grove.wiki", "House Rules": "house-rules.wiki"},
    "votes": {TRACKER: "village.wiki"},
}
PICK = "I pick a fight to move Birch to Forest."


def page(name):
    return (CASES / name).read_text()


def loaded_case(pack="fights", pages=None, folder=CASES, **keys):
    """`pages` are texts by title, in place of or beside the pack's usual ones."""
    texts = {title: page(name) for title, name in PAGES.get(pack, {}).items()} | (pages or {})
    case = Case.model_validate({"packs": [pack], "emperor": "Fern", "pages": texts, **keys})
    return LoadedCase(case, texts, load_packs(case.packs, case.settings, folder, lambda at, cause: cause), folder)


class Play(Sandbox):
    """`config` is merged into the config's tables. With no `dice` the bot rolls its own."""

    def __init__(self, pack="fights", *, dice=None, config=None, **keys):
        super().__init__(loaded_case(pack, **keys), None if dice is None else ListedDice(list(map(str, dice))))
        self.configure(**(config or {}))
        self.poll()

    def configure(self, **tables):
        old = self.services.config.model_dump()
        self.services.config = Config.model_validate(old | {name: old[name] | new for name, new in tables.items()})

    def do(self, by=None, text=None, **keys):
        """Take a step, as a case file writes it, and give its number."""
        step = Step.model_validate({"by": by, "text": text, **keys})
        self.take(step)
        if not step.down:
            self.poll()
        return len(self.steps)

    def fight(self, **keys):
        return self.do("Alder", PICK, post="[Fight] Out!", **keys)

    def ref(self, number):
        return self.entries(number)[-1].ref

    def said(self, number=None):
        return "\n".join(notice.full_text for notice in self.notices(number))

    def cell(self, row, column=None):
        (address,) = resolve([self.tracker], {row: {column: ""} if column else ""})
        return value_in(self.tracker, address)

    @property
    def view(self):
        return GameView(self.services)

    def bot_edits(self):
        return [revision for revision in self.wiki.history(TRACKER, 0) if revision.user == self.wiki.user]
