"""A game with a config and ledgers on disk, and the sites in memory, for tests of what outlasts a poll or a ledger."""

from contextlib import nullcontext
from datetime import UTC, datetime, timedelta
from threading import Event
from types import SimpleNamespace

import tomli_w

from bot.service import running, startup
from bot.setup import next_dynasty
from bot.sites.embedded.memory import Clock, MemoryBlog, MemoryWiki
from parsers.blog.speech import read_speech


class _Wiki(MemoryWiki):
    def titles_near(self, title):
        return self.titles

    def rights(self, title):
        return None

    def has_user(self, name):
        return True


class OnDisk:
    """Fern is the Emperor, and Ann an admin. The blog has no roster. Each poll is a fresh `run --once`."""

    def __init__(self, folder, monkeypatch, pages, packs=("house",)):
        self.path, self.clock = folder / "config.toml", Clock(datetime(2024, 3, 4, 10, tzinfo=UTC))
        self.wiki, self.blog = _Wiki(self.clock), MemoryBlog(self.clock)
        self.blog.players = None
        for module in (startup, next_dynasty):
            monkeypatch.setattr(module, "open_wiki", lambda config: self.wiki)
        monkeypatch.setattr(startup, "open_blog", lambda config: SimpleNamespace(adapter=self.blog))
        monkeypatch.setattr(running, "_stop_on_signals", Event)
        for title, text in pages.items():
            self.wiki.edit(title, text, "Fern")
        self.post = self.blog.add_post("Fern", "Actions", "Make your moves here.")
        game = {"emperor": "Fern", "admins": ["Ann"], "tracker": "Gamestate", "mode": "referee"}
        self.tables = {
            "game": game | {"packs": list(packs), "standing": [self.post]},
            "blog": {"kind": "wordpress", "url": "http://localhost", "user": "RefBot"},
            "wiki": {"api": "http://localhost"},
            "bot": {"margin": "0s"},
        }
        self.configure()
        self.run()

    def configure(self, **tables):
        for name, keys in tables.items():
            self.tables.setdefault(name, {}).update(keys)
        self.path.write_text(tomli_w.dumps(self.tables))

    def wait(self, **span):
        self.clock.advance(timedelta(**span))

    def run(self):
        self.wait(minutes=1)
        quiet = nullcontext(lambda task, done, total: None)
        running.run(self.path, lambda: quiet, next_dynasty.check_next_dynasty, nullcontext, once=True)

    def say(self, by, text):
        """Comment, poll, and give the bot's replies."""
        self.wait(minutes=1)
        self.blog.add_comment(self.post, by, text)
        before = len(self.blog.thread(self.post).comments)
        self.run()
        return "\n".join(read_speech(each.html).everything for each in self.blog.thread(self.post).comments[before:])

    def view(self, ledger=None):
        return startup.open_view(self.path, ledger)

    @property
    def game(self):
        with self.view() as view:
            return view.config.game
