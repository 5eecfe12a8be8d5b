"""One game: the sites as people use them, and the bot behind its faults."""

import html
import re
import sqlite3
import traceback
from collections import Counter
from dataclasses import replace
from datetime import UTC, datetime, timedelta
from itertools import count
from random import Random

from bot.config.model import Config
from bot.config.packs import load_packs
from bot.engine.audience import EMPEROR as EMPERORS_EYES
from bot.errors import Trouble
from bot.game.dice_keys import DICE_KEYS, DiceKeys
from bot.game.services import Services
from bot.game.view import GameView
from bot.ledger.database import trouble_with
from bot.ledger.order_box import OrderBox
from bot.reports.explain import explain
from bot.reports.status import status_of
from bot.service.dice import verify_page
from bot.service.poll import run_poll
from bot.service.renaming import apply_rename, plan_rename
from bot.sites.embedded.memory import Clock, MemoryBlog, MemoryWiki
from tests.simulation.model.pages import BERRIES, EMPEROR, PLAYERS, SETTINGS, TRACKER, first_pages, in_old_names
from tests.simulation.model.record import BOT, Edit, Record
from tests.simulation.sites import Faults, FaultyBlog, FaultyLedger, FaultyWiki, Killed, NumberingBlog

BEGINS = datetime(2024, 3, 4, 9, tzinfo=UTC)


def _config(pack, standing, dice):
    game = {"emperor": EMPEROR, "tracker": TRACKER, "packs": [pack, "house", "votes"], "mode": "referee"}
    new_row = {"Location": "Cabin", "Faction": "Amber", "Gold": "0"}
    tables = {
        "game": game | {"since": BEGINS, "standing": [standing]},
        "upkeep": {"explain_edits": dice.random() < 0.5, "defaults": new_row},
        "bot": {"status_page": dice.random() < 0.3},
        "blog": {"kind": "blognomic", "url": "http://localhost", "user": BOT},
        "wiki": {"api": "http://localhost"},
    }
    return Config.model_validate(tables)


class Dynasty:
    """The seed chooses the pack, the config and the dice keys. `interrupt` is the act that races with a save."""

    def __init__(self, seed, folder, interrupt):
        dice = Random(seed)
        self.pack, self.clock = dice.choice(list(SETTINGS)), Clock(BEGINS - timedelta(days=1))
        self.diary, self.done, self.record = [], Counter(), Record(BEGINS, berries=[(BEGINS, BERRIES)])
        self.faults = Faults(self.note)
        self.wiki, self.blog = MemoryWiki(self.clock, BOT), dice.choice([MemoryBlog, NumberingBlog])(self.clock, BOT)
        for title, text in first_pages(self.pack).items():
            self.wiki.edit(title, text, EMPEROR)
        self.standing = self.blog.add_post(EMPEROR, "Actions", "Make your moves here.")
        self.blog.players, self.clock.now = [*PLAYERS, EMPEROR], BEGINS
        self.renamed = {}  # the new names that are in use, by the old
        self.amounts = count(11, 3)  # a move with a number of its own can be told from all others
        self.ledger = FaultyLedger(self.faults, folder / "ledger.sqlite")
        self.ledger.put(DICE_KEYS, DiceKeys(dice.randbytes(32).hex(), dice.randbytes(32).hex(), BEGINS.date()))
        self.bots_wiki = FaultyWiki(self.wiki, self.faults, lambda: interrupt(self, dice))
        self.bots_blog = FaultyBlog(self.blog, self.faults)
        self.config = _config(self.pack, self.standing, dice)
        self.packs = load_packs(self.config.game.packs, {self.pack: SETTINGS[self.pack]}, folder, lambda at, why: why)
        self.note(f"The game is of {self.pack}, with explain_edits = {self.config.upkeep.explain_edits}.")
        self._start_the_bot()
        self.poll()
        self.backup = self.ledger.back_up()

    def note(self, text):
        self.diary.append(f"{self.clock.now:%a %H:%M} {text}")

    def in_new_names(self, text):
        return re.sub(r"\w+", lambda word: self.renamed.get(word[0], word[0]), text)

    # What people do, all in the old names

    def comment(self, by, words, post=None):
        self.note(f"{by} comments on {post or self.standing}: {words}")
        self.blog.add_comment(post or self.standing, self.in_new_names(by), self.in_new_names(words))

    def post(self, by, title, words):
        post = self.blog.add_post(self.in_new_names(by), title, self.in_new_names(words))
        self.note(f'{by} posts {post}, "{title}": {words}')
        return post

    def text(self, title=TRACKER):
        return in_old_names(self.wiki.text(title))

    def edit(self, by, text, what, *, summary="", title=TRACKER):
        self.note(f"{by} edits {title}: {what}" + (f' ("{summary}")' if summary else ""))
        self.wiki.edit(title, self.in_new_names(text), self.in_new_names(by), self.in_new_names(summary))

    def order(self, by, words):
        self.note(f"{by} orders in private: {words}")
        box = OrderBox(self.ledger.path)
        box.add(self.in_new_names(by), self.in_new_names(words), str(len(self.diary)), self.clock.now)

    def notices(self):
        """The bot's comments, oldest first, each with its post."""
        threads = map(self.blog.thread, self.blog.posts)
        comments = [(each, thread.post.id) for thread in threads for each in thread.comments if each.author.is_bot]
        comments.sort(key=lambda pair: pair[0].time)
        return [(post, in_old_names(html.unescape(re.sub(r"<[^>]+>", "", each.html)))) for each, post in comments]

    # What the bot does

    def _start_the_bot(self):
        """It remembers nothing but its ledger."""
        self.services = Services(self.config, self.packs, self.bots_blog, self.bots_wiki, self.ledger)

    def restore(self):
        self.record.restores.append(self.clock.now)
        self.ledger = FaultyLedger(self.faults, self.ledger.path, self.backup)
        self._start_the_bot()

    def poll(self):
        """Say whether it came to its end."""
        self.note("The bot polls.")
        self.done["poll"] += 1
        return self._run(run_poll)

    def rename_term(self, old, new):
        def rename(services):
            plan = plan_rename(services, old, new, None)
            ref = self.ledger.ref_for(f"rename {len(self.diary)}")  # in place of a random one
            try:
                list(apply_rename(services, replace(plan, rename=replace(plan.rename, ref=ref))))
            except sqlite3.OperationalError as error:  # as when the command opens the ledger
                raise trouble_with(self.ledger.path, error) from None

        self.note(f"The operator renames {old} to {new}.")
        return self._run(rename)

    def _run(self, job):
        try:
            job(self.services)
        except Killed:
            self._start_the_bot()
        except Trouble as trouble:
            self.note(f"That fails: {trouble}".replace(str(self.ledger.path), "file"))
        except Exception:
            self.record.hitches.append(f"The bot crashed. {traceback.format_exc(limit=-3)}")
        else:
            return True
        finally:
            self.ledger.roll_back()
        return False

    def status(self):
        return status_of(GameView(self.services)).as_json()

    def count_writes(self):
        saves = sum(edit.user == BOT for title in self.wiki.titles for edit in self.wiki.history(title, 0))
        return saves + len(self.notices())

    def finish_record(self):
        record = self.record
        for title in self.wiki.titles:
            record.pages[title] = [
                Edit(each.time, *map(in_old_names, (each.user, each.summary, each.text)))
                for each in self.wiki.history(title, 0)
            ]
        record.notices = self.notices()
        messages = self.ledger.private_notices(EMPERORS_EYES, 10_000)[::-1]
        record.told = [(in_old_names(each.audience.player), in_old_names(each.text)) for each in messages]
        view = GameView(self.services)
        record.explained = {entry.ref: explain(view, entry)[0] for entry in self.ledger.recent_entries()}
        report = verify_page(self.wiki, self.services.dice_page)
        record.dice_problems = report.problems + report.warnings + ["A key is not out."] * bool(report.waiting)
        return record
