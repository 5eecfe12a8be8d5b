"""A game between a real MediaWiki and the embedded blog over HTTP, refereed by the installed command."""

import os
import subprocess
import sys
import time
from datetime import UTC, datetime, timedelta
from itertools import count
from pathlib import Path

import tomli_w

from bot.sites.embedded.blog_server import BlogServer
from bot.sites.embedded.memory import Clock, MemoryBlog
from parsers.blog.speech import read_speech

NOMICBOT = str(Path(sys.executable).with_name("nomicbot"))
_numbers = count(1)


def nomicbot(*arguments, folder=None, env=None, typed=None):
    result = subprocess.run(
        [NOMICBOT, *map(str, arguments)],
        cwd=folder,
        env=os.environ | {"NOMICBOT_DEBUG": "1", "COLUMNS": "160"} | (env or {}),
        input=typed,
        capture_output=True,
        text=True,
        timeout=120,
    )
    assert "Traceback" not in result.stderr, result.stderr
    return result


class LiveGame:
    """A context manager. Both sites share one clock, which stands still between `wait`s.

    The wiki's user Admin is the Emperor. Tables of the config can be added to by keyword.
    """

    def __init__(self, mediawiki, folder, tracker_text, packs=("fights",), **tables):
        self.mediawiki, self.folder, self._tracker_text = mediawiki, folder, tracker_text
        number = next(_numbers)
        # Each game is later than the last, since the wiki is shared.
        self.clock = Clock(datetime(2040, 1, 2, 10, tzinfo=UTC) + timedelta(weeks=4 * number))
        self.tracker, self.ruleset, self.house_rules = (f"{name} {number}" for name in ("Game", "Ruleset", "House"))
        self.blog = MemoryBlog(self.clock)
        self.server = BlogServer(self.blog)
        self.env = {"NOMICBOT_WIKI_PASSWORD": mediawiki.password, "NOMICBOT_BLOG_PASSWORD": self.server.password}
        game = {"emperor": "Admin", "tracker": self.tracker, "packs": list(packs), "mode": "referee"}
        self.config = {
            "game": game | {"ruleset": self.ruleset, "house_rules": self.house_rules},
            "blog": {"kind": "blognomic", "user": "RefBot"},
            "wiki": {"api": mediawiki.api, "user": mediawiki.user},
            "bot": {"margin": "0s", "every": "1s"},
        }
        self._tables = tables

    def __enter__(self):
        self.server.__enter__()
        self.mediawiki.set_clock(self.clock.now)
        self.mediawiki.edit(self.tracker, self._tracker_text, "Admin")
        self.actions = self.blog.add_post("Admin", "Actions", "Make your moves here.")
        self.configure(blog={"url": self.server.url}, game={"standing": [self.actions]})
        self.configure(**self._tables)
        self.wait(minutes=2)
        return self

    def __exit__(self, *details):
        self.mediawiki.set_clock(None)
        self.server.__exit__(*details)

    def share_passwords(self, monkeypatch):
        """With a bot that runs in the test's own process."""
        for name, value in self.env.items():
            monkeypatch.setenv(name, value)

    def configure(self, **tables):
        for name, keys in tables.items():
            self.config.setdefault(name, {}).update(keys)
        (self.folder / "config.toml").write_text(tomli_w.dumps(self.config))

    def wait(self, **span):
        self.clock.advance(timedelta(**span))
        self.mediawiki.set_clock(self.clock.now)

    def post(self, by, title, text):
        self.wait(minutes=1)
        return self.blog.add_post(by, title, text)

    def say(self, by, text, post=None):
        self.wait(minutes=1)
        self.blog.add_comment(post or self.actions, by, text)

    def edit(self, old, new, user="Alice", page=None, summary=""):
        self.wait(minutes=1)
        text = self.mediawiki.text(page or self.tracker)
        assert old in text
        self.mediawiki.edit(page or self.tracker, text.replace(old, new), user, summary)

    def command(self, *arguments, status=0, **options):
        result = nomicbot(*arguments, folder=self.folder, env=self.env, **options)
        assert result.returncode == status, result.stdout + result.stderr
        return result

    def run(self, status=0):
        """Let a minute pass, then poll once."""
        self.wait(minutes=1)
        return self.command("run", "--once", status=status)

    def start(self):
        """`nomicbot run` in the background. The caller stops it."""
        env = os.environ | self.env
        return subprocess.Popen([NOMICBOT, "run"], cwd=self.folder, env=env, stderr=subprocess.PIPE, text=True)

    @property
    def text(self):
        return self.mediawiki.text(self.tracker)

    def bot_edits(self):
        return [revision for revision in self.mediawiki.adapter().history(self.tracker, 0) if revision.user == "RefBot"]

    def notices(self, post=None):
        comments = self.blog.thread(post or self.actions).comments
        return [read_speech(comment.html).text for comment in comments if comment.author.is_bot]


def wait_until(condition):
    for _ in range(600):
        if condition():
            return
        time.sleep(0.1)
    raise AssertionError("it never happened")
