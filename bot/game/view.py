"""A game as its ledger has it. Looking at one never changes it."""

from datetime import datetime, timedelta
from functools import cached_property

from bot.engine.hidden import RETIRED, STANDING
from bot.engine.rules import shapes_of
from bot.engine.ruling import folded
from bot.engine.state import State
from bot.engine.timers import Timer, timers_in
from bot.errors import UsageError
from bot.game.accounts import Accounts
from bot.game.agenda import scheduled_timers
from bot.game.hiatus import play_resumes
from bot.game.history import NOW, ORIGIN
from bot.game.memo import keeping_last
from bot.game.orders import with_chosen_mode
from bot.game.pages import FollowedPage, OtherPages
from bot.game.rulebook import Rulebook, glossary_of
from bot.game.services import Services
from bot.game.tracker_view import TrackerView
from bot.ledger.entry import Entry
from bot.ledger.facts import WorkingFacts
from bot.ledger.reader import LedgerReader
from parsers.blog.messages import DECLARATION, Post
from parsers.names import fold
from parsers.tracker import Address

WATCH = timedelta(days=7)  # how long any post is watched
WATCH_VOTES = timedelta(days=28)  # and a proposal that stays open
_DERIVED = frozenset(("_disputed", "held_entries", "timers", "deadlines", "retired", "declarations"))
_shapes_of = keeping_last(shapes_of)


class GameView:
    """What it works out on the way, such as the House Rules' mistakes, goes into `facts`, which are in memory."""

    def __init__(self, services: Services, *, offline: bool = False, facts: WorkingFacts | None = None) -> None:
        """If `offline`, a rule that asks for a wiki page gets only what the ledger has."""
        self.services, self.bot_name = services, services.bot_name
        self.ledger: LedgerReader = services.ledger
        self.facts = facts or WorkingFacts(self.ledger)
        self.config = with_chosen_mode(services.config, self.facts)
        origin, now = self.facts.get(ORIGIN), self.facts.get(NOW)
        if origin is None or now is None:
            raise UsageError("The bot has not run with this ledger yet. Start with `nomicbot run --once`.")
        game = self.config.game
        if fold(origin.tracker) != fold(game.tracker):
            raise UsageError(
                f'The ledger {self.ledger.path} belongs to the tracker "{origin.tracker}", not "{game.tracker}". '
                "A new dynasty takes a new ledger: name another file as `ledger` in the config. "
                "If the page was only moved, with its history, the next `nomicbot run` follows it."
            )
        self.origin = origin
        self.now = now  # the instant that the timeline has reached
        self.pages = {title: FollowedPage(title, self.facts, services.wiki) for title in services.followed_titles}
        self._other_pages = OtherPages(self.facts, None if offline else services.wiki)
        self.accounts = Accounts(self.config, self.ledger, self.facts)
        self.reload_terms()

    def reload_terms(self) -> None:
        """Make all that depends on the game's words for things: at the start, and again after a rename."""
        services, glossary = self.services, glossary_of(self.config, self.facts)
        page, shapes = self.pages[self.config.game.tracker], _shapes_of(services.packs.python, glossary)
        self.tracker = TrackerView(page, shapes, self.ledger, self.facts, services.wiki_user)
        self.rulebook = Rulebook(services, self.facts, glossary, self.pages, self.tracker, self.accounts.known_names)
        self.accounts.row_named = self.rulebook.row_named

    def forget_derived(self) -> None:
        """Call this when the ledger has changed."""
        known = vars(self)
        for name in known.keys() & _DERIVED:
            del known[name]

    def state(self) -> State:
        """All that a ruling made now may depend on."""
        return State(
            now=self.now,
            rules=self.rulebook.rules,
            tracker=self.tracker.current,
            hidden=self.ledger.cells,
            emperor=self.config.game.emperor,
            page=lambda title, at: self._other_pages.text(title, at, self.now),
            elsewhere=self.rulebook.elsewhere,
            disputed=self._disputed,
            reported_dice=self.config.game.dice == "reported",
        )

    def row_named(self, player: str) -> str | None:
        return self.rulebook.row_named(player)

    @cached_property
    def _disputed(self) -> dict[Address, str]:
        entries = self.ledger.entries("disputed")
        return {folded(change.address): entry.ref for entry in entries for change in entry.ruling.visible}

    @cached_property
    def held_entries(self) -> list[Entry]:
        return self.ledger.entries("held")

    @cached_property
    def timers(self) -> list[Timer]:
        """The soonest first."""
        return sorted([*timers_in(self.ledger.cells), *scheduled_timers(self.facts)], key=lambda timer: timer.due)

    @cached_property
    def deadlines(self) -> dict[str, datetime]:
        """Of the open Events, by post."""
        return {timer.post: timer.due for timer in self.timers if timer.post}

    def next_timer(self) -> tuple[datetime, Timer] | None:
        """The timer that fires first, and when. It waits for a hold in its Event's queue, or of its rule's last run."""
        if not self.timers or self.retired:
            return None
        queues = {entry.queue for entry in self.held_entries}
        rules = {entry.signature for entry in self.held_entries if entry.kind == "rule"}
        ready = [each for each in self.timers if (each.rule not in rules if each.rule else each.post not in queues)]
        return min(((self._fires_at(each), each) for each in ready), key=lambda firing: firing[0], default=None)

    def _fires_at(self, timer: Timer) -> datetime:
        """A Hiatus delays a timer, unless it repeats: then it is reached on time, to be skipped."""
        time = max(timer.due, self.now)
        return time if timer.repeats and self.in_hiatus(timer.due) else self.play_resumes(time)

    @cached_property
    def declarations(self) -> list[Post]:
        """The Declarations of Victory that can pause this game."""
        records = self.ledger.threads(self.origin.since - WATCH, DECLARATION)
        return [record.post for record in records if not record.gone and self.is_from_player(record.post)]

    def is_from_player(self, post: Post) -> bool:
        player = self.accounts.player_of(post.author)
        return player is not None and (self.accounts.has_power(player) or self.row_named(player) is not None)

    def play_resumes(self, at: datetime) -> datetime:
        """`at` itself, or the end of the Hiatus that it is in."""
        return play_resumes(at, self.config.game.hiatus, self.declarations)

    def in_hiatus(self, at: datetime) -> bool:
        return self.play_resumes(at) > at

    @cached_property
    def retired(self) -> bool:
        return self.ledger.cells.get(RETIRED) is not None

    @property
    def standing_posts(self) -> list[str]:
        return list(dict.fromkeys([*self.config.game.standing, *self.ledger.cells.rows(STANDING)]))

    @property
    def first_standing_post(self) -> str:
        """Where a notice goes that has no post of its own. It is blank if there is none."""
        return next(iter(self.standing_posts), "")

    def kept_posts(self) -> set[str]:
        """The posts that are watched however old they are."""
        queues = {entry.queue for entry in self.held_entries if entry.queue}
        signing_in = [self.config.console.post] if self.config.console else []
        return {*self.standing_posts, *self.deadlines, *self.ledger.cells.linked_posts(), *queues, *signing_in}
