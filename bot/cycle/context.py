"""One poll's picture of the game. It is built afresh from the ledger, so a crash loses nothing that matters."""

import logging
from collections import deque
from dataclasses import dataclass
from datetime import datetime, timedelta
from functools import cached_property

from bot.cycle.accounts import Accounts
from bot.cycle.board import Board
from bot.cycle.hiatus import play_resumes
from bot.cycle.pages import Page
from bot.cycle.referee import Referee
from bot.cycle.rulebook import Rulebook, glossary_of
from bot.engine.rules import shapes_of
from bot.engine.ruling import folded
from bot.engine.state import OPEN, State
from bot.errors import UsageError
from bot.ledger.records import Entry, Finding, Item, Notice
from bot.sites.protocols import Latest, Missing, Thread
from parsers.blog.messages import DECLARATION, Post
from parsers.names import fold
from parsers.tracker import Address, Unreadable

log = logging.getLogger("nomicbot")

WATCH = timedelta(days=7)  # how long any post is watched
MAX_NOTICES_AN_HOUR = 30  # to one author, not counting those for accepted moves
MAX_FINDINGS = 20
RETIRED = Address("@game", "", "retired")  # the ref of the ruling that ended the dynasty
STANDING = "@standing"  # a row for each post that a command made a standing one


@dataclass(frozen=True)
class Origin:
    """The game that a ledger belongs to."""

    tracker: str
    since: datetime
    first_run: datetime


class Cycle:
    def __init__(self, referee: Referee) -> None:
        self.referee, self.config, self.ledger = referee, referee.config, referee.ledger
        origin, now = self.ledger.fact("origin", Origin), self.ledger.fact("now", datetime)
        if origin is None or now is None:
            raise UsageError("The bot has not run with this ledger yet. Start with `nomicbot run --once`.")
        game = self.config.game
        if fold(origin.tracker) != fold(game.tracker):
            raise UsageError(
                f'The ledger {self.ledger.path} belongs to the tracker "{origin.tracker}", not "{game.tracker}". '
                "A new dynasty takes a new ledger: name another file as `ledger` in the config."
            )
        self.origin = origin
        self.now = now  # the instant that the timeline has reached
        self.horizon = now  # how far it may go in this poll
        self.pages = {title: Page(title, self.ledger, referee.wiki) for title in followed_titles(referee)}
        self.accounts = Accounts(self.config, self.ledger, self.row_named)
        self.take_up_words()
        self.to_retry: deque[str] = deque()  # refs of holds whose cause may have cleared
        self.stale_threads: set[str] = set()
        self.fresh_threads: set[str] = set()  # read in this poll
        self.read_back: dict[str, Thread] = {}  # as last read to confirm a notice, by post
        self.latest: Latest | None = None
        self.bot_name = self.config.blog.user or referee.wiki_user  # as players address it
        self.offline = False  # a rule that asks for a wiki page gets only what the ledger has
        self._other_pages: dict[str, str] = {}

    def take_up_words(self) -> None:
        """Make all that depends on the game's words for things: at the start, and again after a rename."""
        referee, game = self.referee, self.config.game
        glossary = glossary_of(referee)
        shapes = shapes_of(referee.packs.python, glossary)
        self.board = Board(self.pages[game.tracker], shapes, self.ledger, referee.wiki_user)
        self.rulebook = Rulebook(referee, glossary, self.pages, self.board, self.accounts.known_names)

    # What the referee sees

    def state(self) -> State:
        return State(
            now=self.now,
            rules=self.rulebook.rules,
            tracker=self.board.view,
            hidden=self.ledger.cells,
            emperor=self.config.game.emperor,
            page=self._page_text,
            elsewhere=self.rulebook.elsewhere,
            disputed=self._disputed,
            reported_dice=self.config.game.dice == "reported",
        )

    def row_named(self, player: str) -> str | None:
        table = self.rulebook.rules.players_table
        try:
            return self.board.view.get(Address(table, player, "")) if table else None
        except Unreadable:  # the row is there twice, or the table is broken: no reason to think that they have left
            return player

    def _page_text(self, title: str, at: datetime | None) -> str:
        name = f"page:{title}@{at.isoformat() if at else ''}"
        if name not in self._other_pages:
            text = self.ledger.fact(name, str)
            if text is None and self.offline:
                raise Unreadable(f'The bot has no copy of the page "{title}".')
            try:
                self._other_pages[name] = self.referee.wiki.read(title, at).text or "" if text is None else text
            except Missing:
                raise Unreadable(f'The wiki has no page "{title}".') from None
            if text is None and at and at < self.now:  # the past does not change
                self.ledger.set_fact(name, str, self._other_pages[name])
        return self._other_pages[name]

    @cached_property
    def _disputed(self) -> dict[Address, str]:
        entries = self.ledger.entries("disputed")
        return {folded(change.address): entry.ref for entry in entries for change in entry.ruling.visible}

    @cached_property
    def holds(self) -> list[Entry]:
        return self.ledger.entries("held")

    @cached_property
    def deadlines(self) -> dict[str, datetime]:
        """Of the open Events, by post."""
        cells = self.ledger.cells
        return {post: datetime.fromisoformat(cells.cells(OPEN, post)["deadline"]) for post in cells.rows(OPEN)}

    @cached_property
    def declarations(self) -> list[Post]:
        """The Declarations of Victory that can pause this game."""
        records = self.ledger.threads(self.origin.since - WATCH, DECLARATION)
        return [record.post for record in records if not record.gone and self.is_from_player(record.post)]

    def is_from_player(self, post: Post) -> bool:
        player = self.accounts.player_of(post.author)
        return player is not None and (self.accounts.has_power(player) or self.row_named(player) is not None)

    def play_resumes(self, at: datetime) -> datetime:
        return play_resumes(at, self.config.game.hiatus, self.declarations)

    def in_hiatus(self, at: datetime) -> bool:
        return self.play_resumes(at) > at

    @cached_property
    def retired(self) -> bool:
        return self.ledger.cells.get(RETIRED) is not None

    @property
    def standing_posts(self) -> list[str]:
        return list(dict.fromkeys([*self.config.game.standing, *self.ledger.cells.rows(STANDING)]))

    def kept_posts(self) -> set[str]:
        """The posts that are watched however old they are."""
        queues = {entry.queue for entry in self.holds if entry.queue}
        return {*self.standing_posts, *self.deadlines, *self.ledger.cells.linked_posts(), *queues}

    # What it records

    def move_to(self, instant: datetime) -> None:
        self.now = max(self.now, instant)

    def commit(self) -> None:
        """Make the work so far last. This comes before every write to a site."""
        self.ledger.set_fact("now", datetime, self.now)
        self.ledger.commit()

    def record(self, entry: Entry) -> None:
        self.ledger.put_entry(entry)
        self.forget_derived()

    def forget_derived(self) -> None:
        for name in ("_disputed", "holds", "deadlines", "retired", "declarations"):
            vars(self).pop(name, None)

    def retry_holds(self) -> None:
        entries = self.ledger.entries("saving") + self.ledger.entries("held", "disputed")
        self.to_retry = deque(entry.ref for entry in entries if entry.retry or entry.stage == "saving")

    def report(self, text: str, revision: int | None = None) -> None:
        """Note something that went wrong, for the status page."""
        log.warning("%s", text)
        findings = [*(self.ledger.fact("findings", list[Finding]) or []), Finding(text, self.now, revision)]
        self.ledger.set_fact("findings", list[Finding], findings[-MAX_FINDINGS:])

    def notify(
        self, ref: str, post: str, text: str, cause: Item | None = None, *, rationed: bool = False, by: str = ""
    ) -> None:
        """Queue a notice. One that is `rationed`, or drawn `by` a wiki user, is dropped past their hourly limit."""
        notice = Notice(ref, 0, post, text, self.now, cause.key if cause else "")
        author = f"wiki {by}" if by else None
        if rationed and cause and not self.accounts.has_power(self.accounts.player_of(cause.author)):
            author = cause.author.id or "guests"
        if author:
            drawn = self.ledger.count_rationed(author, self.now - timedelta(hours=1))
            if drawn >= MAX_NOTICES_AN_HOUR:
                notice.stage, author = "dropped", None
            elif drawn == MAX_NOTICES_AN_HOUR - 1:
                notice.text += f"\nThat makes {MAX_NOTICES_AN_HOUR} such notices in an hour, which is the most sent."
        if post:
            self.ledger.add_notice(notice, author)


def followed_titles(referee: Referee) -> list[str]:
    """The pages whose every edit is on the timeline."""
    game = referee.config.game
    house = [game.house_rules] if game.uses("house") else []
    return list(dict.fromkeys([game.tracker, game.ruleset, *house, *referee.config.tables.values()]))
