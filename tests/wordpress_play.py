"""A game between the real WordPress, behind a proxy, and the embedded wiki, on one clock that stands still."""

from contextlib import ExitStack
from datetime import UTC, datetime, timedelta

from bot.config.model import Config
from bot.config.packs import load_packs
from bot.game.services import Services
from bot.game.view import GameView
from bot.ledger.ledger import Ledger
from bot.reports.status import status_of
from bot.service.poll import run_poll
from bot.sites.embedded.memory import Clock, MemoryWiki
from bot.sites.wordpress.adapter import WordPress
from parsers.blog.speech import read_speech
from parsers.tracker import Address, Tracker
from tests.faults.proxy import FaultyProxy
from tests.play import CASES, TRACKER, page


class WordPressPlay:
    """A context manager. It empties the blog before and after. Each poll has a new adapter, as under cron."""

    def __init__(self, site):
        self.site, self.clock, self.ledger = site, Clock(datetime(2024, 3, 4, 10, tzinfo=UTC)), Ledger()
        self.wiki = MemoryWiki(self.clock)
        self.wiki.edit(TRACKER, page("village.wiki"), "Fern")
        self.packs, self.names = load_packs(["fights"], {}, CASES, lambda at, cause: cause), {}

    def __enter__(self):
        self._stack = ExitStack()
        self.proxy = self._stack.enter_context(FaultyProxy(self.site.port))
        self._stack.callback(self.site.set_clock, None)
        self._stack.callback(self.site.empty)
        self.site.empty()
        self.actions = self.post("Cedar", "Actions", "Make your moves here.")
        self.wait(minutes=1)
        return self

    def __exit__(self, *_):
        self._stack.close()

    @property
    def services(self):
        game = {"emperor": "Fern", "tracker": TRACKER, "packs": ["fights"], "mode": "referee", "standing": self.actions}
        sites = {
            "blog": {"kind": "wordpress", "url": self.proxy.url, "user": "RefBot"},
            "wiki": {"api": self.proxy.url},
        }
        config = Config.model_validate({"game": game, "names": self.names, **sites})
        blog = WordPress(self.proxy.url, "RefBot", self.site.password, margin=0)
        return Services(config, self.packs, blog, self.wiki, self.ledger)

    def wait(self, **span):
        self.clock.advance(timedelta(**span))
        self.site.set_clock(self.clock.now)

    def poll(self, **span):
        """Let that long pass first, or else a minute."""
        self.wait(**(span or {"minutes": 1}))
        run_poll(self.services)

    def post(self, by, title, text, **fields):
        self.wait(seconds=5)
        return self.site.add_post(by, title, text, **fields)

    def say(self, by, text, post=None, **fields):
        self.wait(seconds=5)
        return self.site.add_comment(post or self.actions, by, text, **fields)

    def cell(self, row, column):
        return Tracker(self.wiki.text(TRACKER)).get(Address("Villager", row, column))

    def notices(self, post=None):
        return [read_speech(html).text for html in self.site.comments(post or self.actions) if "[ref" in html]

    def verdicts(self):
        return [(entry.who, entry.verdict) for entry in self.ledger.recent_entries()[::-1] if entry.kind == "move"]

    def warnings(self):
        return "\n".join(note.text for note in status_of(GameView(self.services)).warnings)
