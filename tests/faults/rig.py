"""A game on a real MediaWiki and the blog over HTTP, each behind a faulty proxy."""

import math
import shutil
from collections import Counter
from contextlib import ExitStack, closing, contextmanager
from datetime import timedelta
from threading import Event
from urllib.parse import urlsplit

from bot.game.services import Services
from bot.ledger.ledger import Ledger
from bot.rulings.apply import MAX_SAVE_TRIES
from bot.service.poll import run_poll
from bot.service.schedule import Poller
from bot.service.startup import sole_runner, turn
from bot.sites.blognomic.adapter import BlogNomic
from bot.sites.embedded.blog_server import BlogServer
from bot.sites.mediawiki.adapter import MediaWiki
from tests.faults.game import SCRIBBLE, Game, same_dice_keys
from tests.faults.processes import Killed
from tests.faults.proxy import FaultyProxy
from tests.play import TRACKER

MINUTE = timedelta(minutes=1)
_MOST_POLLS = 25  # in one scene


class Rig(Game):
    """A context manager. It needs a MediaWiki of its own, which it puts back to how that pack's first game began."""

    timeout = 1.0  # seconds for a request; the least that a config allows

    def __init__(self, mediawiki, pack, most_skipped=math.inf):
        super().__init__(pack)
        self.most_skipped = most_skipped  # requests that a fault lets by, at the risk of never happening
        self.mediawiki, self.wiki, self._pack = mediawiki, mediawiki.adapter(), pack
        self.folder = mediawiki.folder / "game"
        self.ledger = self.folder / "nomicbot.sqlite"
        self.run = self.poll  # how the next poll is run
        self.trouble = None  # of the last poll
        self.backups = []  # of the ledger, after each scene
        self.copies = []  # of the blog's pages, as a cache would have them: path, time and reply
        self.extra_notices = []  # words from each that the faults so far call for
        self.scribbles = 0
        self.is_caught_up = False

    def __enter__(self):
        self._reset_wiki()
        shutil.rmtree(self.folder, ignore_errors=True)
        self.folder.mkdir()
        self._stack = stack = ExitStack()
        stack.enter_context(same_dice_keys())
        self.proxies = {
            "wiki": stack.enter_context(FaultyProxy(self.mediawiki.port)),
            "blog": stack.enter_context(FaultyProxy(self.serve_blog(stack))),
        }
        self.restart()
        return self

    def __exit__(self, *_):
        self._stack.close()

    def serve_blog(self, stack):
        """Gives its port."""
        self.server = stack.enter_context(BlogServer(self.blog, comment_limit=100))
        return urlsplit(self.server.url).port

    def blog_adapter(self, url, **options):
        return BlogNomic(url, "RefBot", self.server.password, **options)

    def _reset_wiki(self):
        live, start = self.mediawiki.folder / "db", self.mediawiki.folder / f"db-{self._pack}"
        self.mediawiki.set_clock(self.clock.now)
        installed = live.with_name("db-installed")
        if not installed.exists():
            shutil.copytree(live, installed)
        shutil.rmtree(live)
        shutil.copytree(start if start.exists() else installed, live)
        if not start.exists():
            for title, text in self.pages.items():
                if title == "Main Page":  # the rules read it as it first was, which the installer's text would be
                    self.mediawiki.act("Admin", "delete", title=title)
                self.write_page(title, text)
            shutil.copytree(live, start)

    def wait(self, span):
        super().wait(span)
        self.mediawiki.set_clock(self.clock.now)

    def write_page(self, title, text):
        self.mediawiki.edit(title, text, "Admin")

    # The bot

    def restart(self):
        """As a new process begins: logged out, and with no failures to back off from."""
        # Sleeping moves only the blog's clock: the wiki's is a file, which a process with a full disk cannot write.
        options = {
            "timeout": self.timeout,
            "sleep": lambda seconds: self.clock.advance(timedelta(seconds=int(seconds))),
        }
        self._sites = (
            self.blog_adapter(self.proxies["blog"].url, margin=0, **options),
            MediaWiki(self.proxies["wiki"].url, self.mediawiki.user, self.mediawiki.password, margin=0, **options),
        )
        self._poller = Poller(self._attempt, MINUTE, Event())

    @contextmanager
    def services(self):
        # SQLite must not be open across a fork, so each poll opens the ledger afresh.
        with closing(Ledger(self.ledger)) as ledger:
            yield Services(self.config, self.packs, *self._sites, ledger)

    def poll(self):
        with self.services() as services, sole_runner(services), turn(services):
            run_poll(services)

    def _attempt(self):
        run, self.run, self.trouble, self._has_tried = self.run, self.poll, None, True
        try:
            run()
        except Exception as error:
            self.trouble = error
            raise

    def next_poll(self):
        """Let the minutes go by until the scheduler polls."""
        poller, self._has_tried = self._poller, False
        seen = {site: len(proxy.asked) for site, proxy in self.proxies.items()}
        while not self._has_tried:
            self.wait(MINUTE)
            poller()
        if poller.fatal:
            raise poller.fatal
        for site, proxy in self.proxies.items():
            with proxy.busy:
                forms = [request.form for request in proxy.asked[seen[site] :] if request.is_write]
            tries = Counter(form.get("comment") or form["summary"] for form in forms)
            assert max(tries.values(), default=0) <= MAX_SAVE_TRIES + 1, f"Too many tries in one poll: {tries}"
        if isinstance(self.trouble, Killed):
            self.restart()
        # On a copy, since closing the ledger itself would tidy up after a killed process.
        with closing(Ledger(self._copy_of_ledger(), "copy")) as ledger:
            self.is_caught_up = not self.trouble and not ledger.notices("waiting")

    def _copy_of_ledger(self):
        copy = self.folder / "copy"
        shutil.rmtree(copy, ignore_errors=True)
        copy.mkdir()
        for file in self.folder.glob("nomicbot.sqlite*"):
            shutil.copy(file, copy)
        return copy / self.ledger.name

    # The game

    def play(self, scene, faults=()):
        """Play a scene and poll until the bot is over its faults. Gives the names of those that really happened.

        A fault is a generator that yields for each poll that it lasts, and returns whether the bot ran into it.
        """
        self.act_out(scene)
        self.scene, self.is_caught_up = scene, False
        active, fired = dict(faults), []
        for _ in range(_MOST_POLLS):
            for name, fault in list(active.items()):
                try:
                    next(fault)
                except StopIteration as end:
                    del active[name]
                    fired += [name] if end.value else []
            self.next_poll()
            if self.is_caught_up and not active:
                break
        else:
            raise AssertionError(f"The bot has not recovered after {_MOST_POLLS} polls: {self.trouble}")
        self.backups.append(self.ledger.read_bytes())
        blog = self.proxies["blog"]
        self.copies += [(ask.path, self.clock.now, reply) for ask, reply in blog.answered if is_anonymous_read(ask)]
        for proxy in self.proxies.values():
            proxy.answered.clear()
        return fired

    def outcome(self):
        assert len(SCRIBBLE.findall(self.wiki.read(TRACKER).text)) == self.scribbles, "A hand edit was lost."
        return super().outcome()


def is_anonymous_read(request):
    return request.method == "GET" and not {"Cookie", "Authorization"} & request.headers.keys()
