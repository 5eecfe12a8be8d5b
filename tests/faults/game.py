"""Playing a script on any pair of sites, and what came of it."""

import re
from dataclasses import dataclass, replace
from datetime import UTC, datetime, timedelta
from unittest.mock import patch

from bot.config.model import Config
from bot.config.packs import load_packs
from bot.game.dice_keys import DiceKeys
from bot.game.view import GameView
from bot.polling.poll import Poll
from bot.replay.case import TRACKER
from bot.reports.diffs import text_diff
from bot.rulings.secrets import queue_private
from bot.service.dice import verify_page
from bot.sites.embedded.memory import Clock, MemoryBlog
from bot.sites.protocols import Missing
from parsers.blog.speech import read_speech
from tests.play import CASES, PAGES, page

BEGINS = datetime(2040, 1, 2, 10, tzinfo=UTC)
SCRIBBLE = re.compile(r"<!-- scribble \d+ -->\n")  # what a player adds who is only getting in the way


def same_dice_keys():
    return patch("bot.service.poll.new_keys", lambda day: DiceKeys("ab" * 32, "cd" * 32, day))


@dataclass(frozen=True)
class Outcome:
    """All that must not depend on faults."""

    tracker: str
    edits: list[tuple[str, str]]  # the bot's: summary and diff
    notices: list[tuple[str, str]]  # post and text, in the order that they appeared on each post
    rolls: list[tuple[str, int]]  # the public ones; a secret one shows in the tracker
    logged_rolls: list[str]
    deadlines: dict[str, datetime]

    def without(self, notices):
        """Less one notice for each of these words, which must be there. Its ruling's next notice becomes the first."""
        kept = list(self.notices)
        for words in notices:
            extra = [notice for notice in kept if words in notice[1]]
            assert extra, f'No notice says "{words}".'
            ref = extra[0][1].rpartition(" ")[2].rstrip("]")
            kept.remove(extra[0])
            kept = [(post, text.replace(f"{ref}/2]", f"{ref}]")) for post, text in kept]
        return replace(self, notices=kept)


class Blog(MemoryBlog):
    def __init__(self, clock):
        super().__init__(clock)
        self.notices = []  # even those deleted since

    def add_comment(self, post, by, html):
        super().add_comment(post, by, html)
        if by == self.user:
            self.notices.append((post, read_speech(html).text))


class Game:
    """The players' side. A subclass has `wiki` to read the wiki with, `write_page`, and `referee()`."""

    def __init__(self, pack):
        self.clock = Clock(BEGINS - timedelta(hours=1))
        self.blog = self.new_blog()
        self.blog.players = ["Admin"]
        self.posts = {"Actions": self.blog.add_post("Admin", "Actions", "Make your moves here.")}
        game = {"emperor": "Admin", "tracker": TRACKER, "packs": [pack], "mode": "referee", "since": BEGINS}
        # The adapters are made apart from the config, so its addresses are never used.
        sites = {"blog": {"kind": "blognomic", "url": "http://localhost"}, "wiki": {"api": "http://localhost"}}
        self.config = Config.model_validate({"game": game | {"standing": self.posts["Actions"]}, **sites})
        self.packs = load_packs([pack], {}, CASES, lambda at, cause: cause)
        self.pages = {title: page(name) for title, name in PAGES[pack].items()}
        self._scene_began = BEGINS

    def new_blog(self):
        return Blog(self.clock)

    def wait(self, span):
        self.clock.advance(span)

    def act_out(self, scene):
        self._scene_began += scene.after
        assert self._scene_began > self.clock.now, "The bot took until the next scene to recover."
        self.wait(self._scene_began - self.clock.now)
        for act in scene.acts:
            getattr(self, act.verb)(*act.words)
            self.wait(timedelta(minutes=1))

    def post(self, by, title, text):
        self.posts[title] = self.blog.add_post(by, title, text)

    def say(self, by, text, on="Actions"):
        self.blog.add_comment(self.posts[on], by, text)

    def undo(self):
        self.say("Admin", f"RefBot: undo {self.bot_edits()[-1][0][:6]}")

    def join(self, player):
        self.blog.players = [*self.blog.players, player]

    def edit(self, old, new):
        text = self.wiki.read(TRACKER).text
        assert old in text
        self.write_page(TRACKER, text.replace(old, new))

    def tell(self, player, bribe):
        with self.services() as services:
            queue_private(Poll(services), player, {"Bribe": bribe}, self.clock.now)

    def outcome(self):
        with self.services() as services:
            rolls = sorted((each.ref, each.roll.face) for each in services.ledger.rolls() if not each.roll.die.secret)
            deadlines, dice_page = GameView(services).deadlines, services.dice_page
        try:
            assert verify_page(self.wiki, dice_page).problems == []
            logged = [line for line in self.wiki.read(dice_page).text.splitlines() if "'''key'''" not in line]
        except Missing:
            logged = []
        tracker = SCRIBBLE.sub("", self.wiki.read(TRACKER).text)
        notices = sorted(self.blog.notices, key=lambda notice: notice[0])
        return Outcome(tracker, self.bot_edits(), notices, rolls, logged, deadlines)

    def bot_edits(self):
        texts, edits = {}, []
        for revision in self.wiki.history(TRACKER, 0):
            texts[revision.id] = SCRIBBLE.sub("", revision.text)
            if revision.user == "RefBot":
                # The roster has no dates, so the ref of a joining comes from when the bot saw it.
                summary = re.sub(r"^\w+(?=: \w+ has joined)", "JOINED", revision.summary)
                edits.append((summary, text_diff(texts[revision.parent], texts[revision.id])))
        return edits
