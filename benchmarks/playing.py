"""The invented game on the in-process sites, refereed by real polls with its ledger in a file."""

from collections import Counter, deque
from datetime import UTC, datetime, timedelta
from pathlib import Path

from benchmarks.village import EMPEROR, PACKS, Step, Village
from bot.config.files import read_duration
from bot.config.model import Config
from bot.config.packs import load_packs
from bot.game.services import Services
from bot.ledger.ledger import Ledger
from bot.replay.cells import with_cells
from bot.service.poll import run_poll
from bot.sites.embedded.memory import Clock, MemoryBlog, MemoryWiki
from parsers.tracker import Address, Tracker

TRACKER = "Gamestate"
YEAR = 365.25 * 86400  # seconds
BEGINS = datetime(2005, 1, 3, tzinfo=UTC)


class Table:
    """Unlike a case's sandbox it keeps no steps, so that the memory used is the bot's and the sites' own."""

    def __init__(self, village: Village, folder: Path, begins: datetime = BEGINS) -> None:
        self.village, self.clock = village, Clock(begins)
        self.wiki, self.blog = MemoryWiki(self.clock), MemoryBlog(self.clock)
        for title, text in village.pages.items():
            self.wiki.edit(title, text, EMPEROR)
        self.blog.players = [*village.names, EMPEROR]
        self.standing = self.blog.add_post(EMPEROR, "Actions", "Make your moves here.")
        self.config = {
            "game": {"emperor": EMPEROR, "tracker": TRACKER, "packs": PACKS, "mode": "referee"},
            "blog": {"kind": "blognomic", "url": "http://localhost", "user": self.blog.user},
            "wiki": {"api": "http://localhost"},
        }
        self.config["game"]["standing"] = [self.standing]
        packs = load_packs(PACKS, {}, folder, lambda keys, cause: cause)
        ledger = Ledger(folder / "nomicbot.sqlite")
        self.services = Services(Config.model_validate(self.config), packs, self.blog, self.wiki, ledger)
        self.expected: Counter[str] = Counter()
        self._steps, self._posts, self._open = 0, {}, deque()
        self.poll()

    def poll(self) -> None:
        run_poll(self.services)

    def take(self, step: Step) -> None:
        self._steps += 1
        self.clock.advance(read_duration(step.get("wait", "1m")))
        if "is" in step:
            self.expected[step["is"]] += 1
        if "set" in step:
            self.wiki.edit(TRACKER, with_cells(Tracker(self.wiki.text(TRACKER)), step["set"]).text, step["by"])
        elif "post" in step:
            post = self._posts[self._steps] = self.blog.add_post(step["by"], step["post"], step["text"])
            if self.blog.posts[post].status:
                self._open.append(post)
            if len(self._open) > 4:
                self.blog.set_status(self._open.popleft(), "enacted")
        else:
            self.blog.add_comment(self._posts.get(step.get("on"), self.standing), step["by"], step["text"])

    def finish(self) -> str:
        """Poll for the last time, and check that every move got its verdict, its edit and its notice."""
        self.clock.advance(timedelta(minutes=1))
        self.poll()
        ledger, tracker = self.services.ledger, Tracker(self.wiki.text(TRACKER))
        verdicts = Counter(entry.verdict for entry in ledger.recent_entries() if entry.kind == "move")
        places = {name: tracker.get(Address("Villager", name, "Location")) for name in self.village.names}
        notices = sum(each.author.is_bot for post in self.blog.posts for each in self.blog.thread(post).comments)
        assert verdicts == self.expected, f"the verdicts are {verdicts}, not {self.expected}"
        assert places == self.village.places, "the tracker does not show where the players went"
        assert notices >= verdicts.total(), f"only {notices} notices were sent"
        return f"{verdicts['accepted']:,} moves accepted and {verdicts['rejected']:,} rejected"
