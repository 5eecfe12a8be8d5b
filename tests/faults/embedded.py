"""The scripts on the in-process sites, where the bot's machine and its requests can be interrupted."""

from contextlib import contextmanager

from bot.game.services import Services
from bot.ledger.ledger import Ledger
from bot.service.poll import run_poll
from bot.sites.embedded.memory import MemoryWiki
from tests.faults.game import Game, same_dice_keys


class Crash(BaseException):
    """Not an Exception, so that nothing but the ledger's roll-back runs on its way out."""


class EmbeddedGame(Game):
    """`mishaps` are used up one a commit or write: None, or whether it happens first and what is then raised."""

    def __init__(self, pack):
        super().__init__(pack)
        self.wiki, self.ledger, self.mishaps = MemoryWiki(self.clock), Ledger(), []
        for title, text in self.pages.items():
            self.write_page(title, text)

    def write_page(self, title, text):
        self.wiki.edit(title, text, "Admin")

    @contextmanager
    def services(self):
        yield Services(self.config, self.packs, self.blog, self.wiki, self.ledger)

    def poll(self):
        places = [(self.ledger, "commit"), (self.wiki, "save"), (self.blog, "comment")]
        for owner, name in places:
            setattr(owner, name, self._unreliable(getattr(owner, name), is_request=owner is not self.ledger))
        try:
            with same_dice_keys(), self.services() as services:
                run_poll(services)
        finally:
            for owner, name in places:
                delattr(owner, name)

    def _unreliable(self, act, is_request):
        def attempt(*arguments):
            mishap = self.mishaps.pop(0) if self.mishaps else None
            if mishap is None:
                return act(*arguments)
            happens, failure = mishap
            if happens:
                act(*arguments)
            raise (failure if is_request else Crash)("The poll was interrupted.")

        return attempt

    def play(self, *scenes):
        for scene in scenes:
            self.act_out(scene)
            self.poll()
        return self

    def back_up(self):
        backup = Ledger()
        self.ledger._database.backup(backup._database)
        return backup
