"""A camp where "I dig" rolls a DICE10, on the bot's own dice."""

from datetime import timedelta

from bot.dice.log import LoggedRoll, read_entry
from bot.reports.status import status_of
from bot.service.dice import verify_page
from tests.play import Play, page


class Camp(Play):
    def __init__(self, pack="house", pages=None, **keys):
        camp = {"Gamestate": page("camp.wiki"), "House Rules": page("camp-rules.wiki")}
        super().__init__(pack, pages=pages or camp, **keys)

    @property
    def title(self):
        return self.services.dice_page

    @property
    def log(self):
        return self.wiki.text(self.title)

    def rolls(self):
        return [entry for entry in map(read_entry, self.log.split("\n")) if isinstance(entry, LoggedRoll)]

    def report(self):
        return verify_page(self.wiki, self.title)

    def checked(self):
        """How many rolls the verifier works out again, once the day is over. It must find no problem."""
        self.do(wait="25h")
        report = self.report()
        assert (report.problems, report.waiting) == ([], 0)
        return report.checked

    def warnings(self):
        return "\n".join(note.text for note in status_of(self.view).warnings)

    def later(self, **span):
        self.clock.advance(timedelta(**span))
        self.poll()

    def back_up(self):
        backup = type(self.services.ledger)()
        self.services.ledger._database.backup(backup._database)
        return backup
