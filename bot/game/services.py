"""What lasts from one poll to the next, other than the ledger's contents."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from datetime import datetime
from pathlib import Path

from bot.config.model import Config
from bot.config.packs import Packs
from bot.dice.log import log_title
from bot.engine.dice import Dice
from bot.ledger.facts import WorkingFacts
from bot.ledger.ledger import Ledger
from bot.ledger.records import ThreadRecord
from bot.sites.protocols import Blog, Wiki
from parsers.blog.messages import Comment

Progress = Callable[[str, int, int], None]  # is told a task, how many of its steps are done, and of how many


@dataclass
class Services:
    """A game's config and packs, its two sites and its ledger."""

    config: Config
    packs: Packs
    blog: Blog
    wiki: Wiki
    ledger: Ledger
    fixed_dice: Dice | None = None  # in place of the bot's own, and never logged
    # For a dry run: is shown each edit and notice, and nothing is sent.
    preview: Callable[[str], None] | None = None
    machine_clock: Callable[[], datetime] | None = None  # only ever a check on the sites' clocks
    copy_id: str = ""  # tells this installation from another that runs the same game
    home: Path | None = None  # the config's ledger, beside which is all that outlasts a dynasty
    is_stopping: Callable[[], bool] = lambda: False
    progress: Progress = lambda task, done, total: None
    # Each watched thread as last stored, so that a long one need not be gone through again for one new comment.
    stored_threads: dict[str, tuple[ThreadRecord, Sequence[Comment]]] = field(default_factory=dict)
    last_facts: WorkingFacts | None = None  # of the last poll, if it went well

    @property
    def wiki_user(self) -> str:
        return self.wiki.user or "Nomicbot"  # a dry run needs no account

    @property
    def bot_name(self) -> str:
        """As players address it."""
        return self.config.blog.user or self.wiki_user

    @property
    def followed_titles(self) -> list[str]:
        """The pages whose every edit is on the timeline."""
        game = self.config.game
        house = [game.house_rules] if game.uses("house") else []
        return list(dict.fromkeys([game.tracker, game.ruleset, *house, *self.config.tables.values()]))

    def own_page(self, name: str) -> str:
        return f"User:{self.wiki_user}/{name}"

    @property
    def stop_page(self) -> str:
        return self.own_page("Stop")

    @property
    def rules_page(self) -> str:
        return self.own_page("Rules")

    @property
    def status_page(self) -> str:
        return self.own_page("Status")

    @property
    def dice_page(self) -> str:
        return log_title(self.wiki_user, self.config.game.tracker)
