"""The embedded sites and a ledger in memory, with all that can go wrong with them."""

import sqlite3
from collections import Counter
from contextlib import suppress
from dataclasses import replace
from functools import partial

from bot.ledger.ledger import Ledger
from bot.sites.embedded.memory import MemoryBlog
from bot.sites.protocols import Conflict, Missing, Refused, SaveRefused, SiteError, UnknownOutcome
from tests.simulation.model.pages import TRACKER


class Killed(BaseException):
    """Not an Exception, so that only the ledger's roll-back runs on its way out, as SQLite's own would."""


def _disk_full(message):
    return sqlite3.OperationalError("database or disk is full")


# By where it strikes and its name: whether the operation takes effect first, and what it then raises.
FAILURES = {
    "commit": {
        "killed before a commit": (False, Killed),
        "killed after a commit": (True, Killed),
        "the disk is full": (False, _disk_full),
    },
    "save": {
        "killed before a save": (False, Killed),
        "killed after a save": (True, Killed),
        "a save's answer is lost": (True, UnknownOutcome),
        "a save is lost on the way": (False, UnknownOutcome),
        "a save is refused for its text": (False, SaveRefused),
        "the wiki is read-only": (False, SiteError),
    },
    "comment": {
        "killed before a notice": (False, Killed),
        "killed after a notice": (True, Killed),
        "a notice's answer is lost": (True, UnknownOutcome),
        "a notice is lost on the way": (False, UnknownOutcome),
        "a notice is refused": (False, Refused),
    },
    "wiki": {"a read of the wiki fails": (False, SiteError)},
    "survey": {"the blog is down": (False, SiteError)},
    "thread": {"a read of a thread fails": (False, SiteError), "a thread is briefly not found": (False, Missing)},
}
# Those that the sites act out in a way of their own.
MISCHIEF = {
    "save": ["a player edits just before a save", "a save lands late"],
    "comment": ["a notice is dropped in silence"],
    "survey": ["a cached front page", "a cached front page that hides its age"],
    "thread": ["a cached thread"],
}
KINDS = {name: place for table in (FAILURES, MISCHIEF) for place, names in table.items() for name in names}
_MAX_WAITING = 20


class Faults:
    """The faults that lie in wait, and a count of those that the bot has run into."""

    def __init__(self, note):
        self.note, self.waiting, self.met = note, [], Counter()

    def arm(self, name, after):
        """It lets `after` operations go by. Only so many wait in one place, or no write would get through."""
        if sum(KINDS[other] == KINDS[name] for other, _ in self.waiting) < _MAX_WAITING:
            self.waiting.append([name, after])

    def meet(self, name, detail=""):
        self.met[name] += 1
        self.note(f"FAULT: {name}{detail and f' ({detail})'}")

    def attempt(self, place, act, detail="", mischief=None):
        """Carry out an operation, unless a fault strikes. `mischief` has what each that can strike now does."""
        name = self._due({**FAILURES[place], **(mischief or {})})
        if name is None:
            return act()
        self.meet(name, detail)
        if name not in FAILURES[place]:
            return mischief[name]()
        takes_effect, failure = FAILURES[place][name]
        if takes_effect:
            act()
        raise failure(f"Simulated: {name}.")

    def _due(self, possible):
        fault = next((fault for fault in self.waiting if fault[0] in possible), None)
        if fault is None:
            return None
        fault[1] -= 1
        if fault[1] >= 0:
            return None
        self.waiting.remove(fault)
        return fault[0]


class FaultyLedger(Ledger):
    def __init__(self, faults, path, backup=None):
        super().__init__()
        if backup:
            self._database.deserialize(backup)
        self._faults, self.path = faults, path  # only the private orders are on a disk, beside that path

    def commit(self):
        if self._database.in_transaction:
            self._faults.attempt("commit", super().commit)

    def back_up(self):
        return self._database.serialize()


class FaultyWiki:
    """The bot's way to the wiki. `interrupt` has a player edit the tracker."""

    def __init__(self, wiki, faults, interrupt):
        self._wiki, self._faults, self._interrupt = wiki, faults, interrupt
        self._in_flight = []

    def __getattr__(self, name):
        found = getattr(self._wiki, name)
        if name not in ("latest", "read", "history"):
            return found
        return lambda *asked: self._faults.attempt("wiki", partial(found, *asked), name)

    def save(self, title, text, base, summary):
        self.land_late_saves()

        def save():
            saved = self._wiki.save(title, text, base, summary)
            if title == TRACKER:
                self._faults.note(f"The bot saves {summary}")
            return saved

        def race():
            self._interrupt()
            return save()

        def delay():
            self._in_flight.append(save)
            raise UnknownOutcome("Simulated: a save lands late.")

        mischief = {"a save lands late": delay} | (
            {"a player edits just before a save": race} if title == TRACKER else {}
        )
        return self._faults.attempt("save", save, summary, mischief)

    def land_late_saves(self):
        while self._in_flight:
            with suppress(Conflict):
                self._in_flight.pop()()


class NumberingBlog(MemoryBlog):
    """Its comments have ids, as WordPress's do."""

    def add_comment(self, post, by, html):
        super().add_comment(post, by, html)
        self._comments[post][-1] = replace(self._comments[post][-1], id=self._activity.total())


class FaultyBlog:
    """The bot's way to the blog, whose front page lists every post that is not `hidden`."""

    def __init__(self, blog, faults):
        self._blog, self._faults = blog, faults
        self.hidden = {}  # each with how often the bot has asked for it
        self._cache = {}
        self._stale = set()  # the pages whose last copy was out of date

    def __getattr__(self, name):
        return getattr(self._blog, name)

    def survey(self, since, watched):
        old, now = self._cache.get("front page"), self.clock.now
        mischief = {
            "a cached front page": lambda: self._mislead("front page", old),
            "a cached front page that hides its age": lambda: self._mislead("front page", replace(old, horizon=now)),
        }
        new = self._front_page()
        is_out_of_date = old is not None and replace(old, horizon=new.horizon) != new
        self._stale.discard("front page")
        self._cache["front page"] = self._faults.attempt("survey", lambda: new, mischief=is_out_of_date and mischief)
        return self._cache["front page"]

    def _front_page(self):
        whole = self._blog.survey(next(iter(self.posts.values())).time, {})
        posts = [post for post in whole.posts if post.id not in self.hidden]
        return replace(whole, posts=posts, activity={post.id: whole.activity[post.id] for post in posts})

    def thread(self, post):
        self._require_shown(post)
        old, new = self._cache.get(post), self._blog.thread(post)
        mischief = {"a cached thread": lambda: self._mislead(post, old)} if old and old.comments != new.comments else {}
        self._cache[post] = self._faults.attempt("thread", lambda: new, post, mischief)
        if self._cache[post] is new:
            self._stale.discard(post)
        return self._cache[post]

    def reread(self, post, version):
        return self.thread(post)

    def comment(self, post, text):
        self._require_shown(post)
        marker = text[text.rindex("[ref") :]
        # A real blog refuses every duplicate. This one does only where the bot has to rely on that.
        is_duplicate = any(each.html.endswith(f"{marker}</p>") for each in self._blog.thread(post).comments)
        if is_duplicate and self._stale & {"front page", post}:
            raise Refused("The blog has that comment already.")

        def send():
            self._faults.note(f"The bot comments on {post}: {' '.join(text.split())}")
            return self._blog.comment(post, text)

        return self._faults.attempt("comment", send, marker, {"a notice is dropped in silence": lambda: False})

    def _mislead(self, page, copy):
        self._stale.add(page)
        return copy

    def _require_shown(self, post):
        if post in self.hidden:
            if not self.hidden[post]:
                self._faults.meet("a post is hidden", post)
            self.hidden[post] += 1
            raise Missing(f'The blog has no post "{post}".')
