"""A game on the embedded blog and wiki, with its own clock, refereed by the real cycle."""

from datetime import timedelta

from bot.config.model import Config
from bot.cycle.context import Cycle
from bot.cycle.poll import poll
from bot.cycle.referee import Referee
from bot.cycle.rulebook import players_table_in
from bot.desk.secrets import queue_private
from bot.engine.dice import Dice
from bot.engine.glossary import VERBATIM
from bot.engine.rules import Rules, shapes_of
from bot.engine.ruling import Verdict
from bot.errors import UsageError
from bot.ledger.ledger import Ledger
from bot.ledger.records import Entry, Notice
from bot.replay.case import TRACKER, LoadedCase, Step
from bot.replay.cells import with_cells
from bot.sites.embedded.memory import Clock, MemoryBlog, MemoryWiki
from parsers.names import did_you_mean, fold
from parsers.tracker import Tracker, Unreadable

BOT = "RefBot"


class Sandbox:
    """Set up as the case begins. The first `poll` is the bot's first run."""

    def __init__(self, loaded: LoadedCase, dice: Dice | None = None) -> None:
        """With no `dice`, the bot rolls its own."""
        case = self.case = loaded.case
        self.shapes = shapes_of(loaded.packs.python, VERBATIM)
        self.clock = Clock(case.begins - timedelta(days=1))
        self.wiki, self.blog = MemoryWiki(self.clock, BOT), MemoryBlog(self.clock, BOT)
        self.start = with_cells(Tracker(loaded.pages[TRACKER], self.shapes), case.start)
        for title, text in (loaded.pages | {TRACKER: self.start.text}).items():
            self.wiki.edit(title, text, case.emperor)
        self.standing_post = self.blog.add_post(case.emperor, "Actions", "Make your moves here.")
        self.blog.players = list(case.players or dict.fromkeys([*self._players(loaded), case.emperor]))
        self.clock.now = case.begins
        game = {
            "emperor": case.emperor,
            "admins": case.admins,
            "tracker": TRACKER,
            "packs": case.packs,
            "mode": case.mode,
            "dice": "reported" if case.reported else "bot",
            "since": case.begins,
            "standing": [self.standing_post],
        }
        sites = {
            "blog": {"kind": "blognomic", "url": "http://localhost", "user": BOT},
            "wiki": {"api": "http://localhost"},
        }
        config = Config.model_validate({"game": game, "bot": {"status_page": False}, **sites})
        self.referee = Referee(config, loaded.packs, self.blog, self.wiki, Ledger(), dice)
        self.steps: list[Step] = []
        # For each step that is a message: its post, and for a comment its place among players' comments there.
        self.places: dict[int, tuple[str, int | None]] = {}
        self._comment_counts: dict[str, int] = {}
        self._comment_keys: dict[str, list[str]] = {}  # by post, as of when it was last looked up

    def _players(self, loaded: LoadedCase) -> list[str]:
        actors = {fold(step.by) for step in self.case.steps if step.by}
        table = Rules(loaded.packs.python).players_table or players_table_in(self.start, actors)
        try:
            return self.start.rows(table) if table else []
        except Unreadable:
            return []

    @property
    def tracker(self) -> Tracker:
        return Tracker(self.wiki.text(TRACKER), self.shapes)

    @property
    def posts(self) -> dict[int, str]:
        """Each post's id, by its step's number."""
        return {number: post for number, (post, place) in self.places.items() if place is None}

    def poll(self) -> Cycle:
        return poll(self.referee)

    def take(self, step: Step) -> None:
        """Let a step's time pass, and carry it out. The bot does not look yet."""
        number, by, time = len(self.steps) + 1, step.by or "", self.clock.now + step.wait
        text = self._edited_text(step)
        if step.private is not None:
            queue_private(Cycle(self.referee), by, step.private, time)
        self.clock.now = time
        self.steps.append(step)
        if text is not None:
            self.wiki.edit(step.page or TRACKER, text, by, step.summary)
        elif step.post is not None:
            self.places[number] = self.blog.add_post(by, step.post, step.text or "", step.status), None
        elif step.text is not None:
            post = self.places[step.on][0] if step.on else self.standing_post
            self.blog.add_comment(post, by, step.text)
            if by != BOT:
                self.places[number] = post, self._comment_counts.setdefault(post, 0)
                self._comment_counts[post] += 1

    def _edited_text(self, step: Step) -> str | None:
        if step.set is not None:
            return with_cells(self.tracker, step.set).text
        if step.replace is None:
            return None
        (old, new), title = step.replace, step.page or TRACKER
        if title not in self.wiki.titles:
            if old:
                raise UsageError(f'There is no page "{title}".{did_you_mean(title, self.wiki.titles)}')
            return new
        text = self.wiki.text(title)
        if old not in text:
            raise UsageError(f'The page {title} does not have the text "{old[:80]}".')
        return text.replace(old, new) if old else text + new

    def item_key(self, number: int) -> str | None:
        """The identity of a step's message, once the bot has read it."""
        post, place = self.places.get(number, (None, None))
        if post is None or place is None:
            return post
        if place >= len(self._comment_keys.get(post, ())):
            self._comment_keys[post] = [comment.key for comment in self.referee.ledger.comments(post)]
        return next(iter(self._comment_keys[post][place : place + 1]), None)

    def entries(self, number: int) -> list[Entry]:
        key = self.item_key(number)
        return [entry for entry in self.referee.ledger.entries_of(key) if entry.kind == "move"] if key else []

    def verdict(self, number: int) -> Verdict | None:
        """Of a step's last move, as it stands now."""
        if not self.steps[number - 1].is_message:
            return None
        entries = self.entries(number)
        return entries[-1].verdict if entries else "ignored"

    def notices(self, number: int | None = None) -> list[Notice]:
        """All that have been sent, or those that one step caused. A post's include its Event's ending."""
        ledger = self.referee.ledger
        if number is None:
            return ledger.notices("seen")
        key = self.item_key(number)

        def ends_its_event(notice: Notice) -> bool:
            entry = ledger.entry(notice.ref)
            return entry is not None and entry.ruling.ends_event

        about = ledger.notices_about(key) if key else []
        return [each for each in about if each.stage == "seen" and (each.cause == key or ends_its_event(each))]

    def said(self, number: int) -> str:
        """The text of the notices that a step caused."""
        return "\n".join(notice.full_text for notice in self.notices(number))
