"""A game on the embedded blog and wiki, with its own clock, refereed by real polls."""

import re
from collections.abc import Iterator, Sequence
from datetime import datetime, timedelta

from bot.config.model import Config
from bot.engine.dice import Dice
from bot.engine.glossary import VERBATIM
from bot.engine.rules import Rules, shapes_of
from bot.engine.ruling import Verdict
from bot.errors import UsageError
from bot.game.rulebook import players_table_in
from bot.game.services import Services
from bot.game.tracker_hints import tracker_hints
from bot.game.view import GameView
from bot.inbox.private_orders import queue_order
from bot.ledger.entry import Entry
from bot.ledger.facts import WorkingFacts
from bot.ledger.hand_edit import EditVerdict
from bot.ledger.ledger import Ledger
from bot.ledger.notice import Notice
from bot.polling.poll import Poll
from bot.replay.case import TRACKER, LoadedCase, Step
from bot.replay.cells import with_cells
from bot.rulings.secrets import queue_private
from bot.service.poll import run_poll
from bot.sites.embedded.memory import Clock, MemoryBlog, MemoryWiki
from parsers.names import did_you_mean, fold
from parsers.tracker import Tracker, Unreadable

BOT = "RefBot"
_REF_OF_STEP = re.compile(r"\{ref (\d{1,9})\}")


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
        options = {"bot": {"status_page": bool(case.never)}, "upkeep": {"explain_edits": case.explain_edits}}
        config = Config.model_validate({"game": game, **options, **sites})
        self.services = Services(config, loaded.packs, self.blog, self.wiki, Ledger(), dice)
        self.steps: list[Step] = []
        self._times: list[datetime] = [case.begins]  # the start, and then each step's
        # For each step that is a message: its post, and for a comment its place among players' comments there.
        self.places: dict[int, tuple[str, int | None]] = {}
        self.revisions: dict[int, int] = {}  # for each step that changed the tracker by hand
        self._orders: dict[int, str] = {}  # the key of each step that is a private order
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
        return Tracker(self.wiki.text(TRACKER), self.shapes, tracker_hints(WorkingFacts(self.services.ledger)))

    @property
    def posts(self) -> dict[int, str]:
        """Each post's id, by its step's number."""
        return {number: post for number, (post, place) in self.places.items() if place is None}

    def poll(self) -> GameView:
        return run_poll(self.services)

    def take(self, step: Step) -> None:
        """Let a step's time pass, and carry it out. The bot does not look yet."""
        number, by, time = len(self.steps) + 1, step.by or "", self.clock.now + step.wait
        text, words = self._edited_text(step), _REF_OF_STEP.sub(self._ref_of_step, step.text or "")
        if step.private is not None:
            queue_private(Poll(self.services), by, step.private, time)
        if step.privately is not None:
            self._orders[number] = f"order|{time.isoformat()}|{self._times.count(time)}"
            queue_order(Poll(self.services), self._orders[number], by, step.privately, time)
            self.services.ledger.commit()
        self.clock.now = time
        self.steps.append(step)
        self._times.append(time)
        if text is not None:
            was = self.wiki.read(TRACKER)
            revision = self.wiki.edit(step.page or TRACKER, text, by, step.summary)
            if step.is_tracker_edit and revision.id != was.id:
                self.revisions[number] = revision.id
        elif step.post is not None:
            self.places[number] = self.blog.add_post(by, step.post, words, step.status), None
        elif step.is_resolution and step.on and step.status:
            self.blog.set_status(self.places[step.on][0], step.status)
        elif step.text is not None:
            post = self.places[step.on][0] if step.on else self.standing_post
            self.blog.add_comment(post, by, words)
            if by != BOT:
                self.places[number] = post, self._comment_counts.setdefault(post, 0)
                self._comment_counts[post] += 1

    def _ref_of_step(self, mention: re.Match[str]) -> str:
        if not (entries := self.entries(int(mention[1]))):
            raise UsageError(f"{mention[0]} stands for nothing: the bot has made no ruling on step {mention[1]} yet.")
        return entries[-1].ref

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
            return post or self._orders.get(number)
        if place >= len(self._comment_keys.get(post, ())):
            self._comment_keys[post] = [comment.key for comment in self.services.ledger.comments(post)]
        return next(iter(self._comment_keys[post][place : place + 1]), None)

    def entries(self, number: int) -> list[Entry]:
        """The rulings on the moves of a step's message or hand edit."""
        ledger, key = self.services.ledger, self.item_key(number)
        if number in self.revisions:
            return ledger.entries_in(self.revisions[number])
        moves = [entry for entry in ledger.entries_of(key) if entry.kind in ("move", "order")] if key else []
        return sorted(moves, key=lambda entry: entry.item.index if entry.item else 0)

    def edit_verdict(self, number: int) -> EditVerdict | None:
        """Of a step that changed the tracker by hand, if edits are explained."""
        return self.services.ledger.edit_verdict(self.revisions[number]) if number in self.revisions else None

    def verdict(self, number: int) -> Verdict | None:
        """Of a step's last move, as it stands now."""
        if not self.steps[number - 1].is_message:
            return None
        entries = self.entries(number)
        return entries[-1].verdict if entries else "ignored"

    def notices(self, number: int | None = None) -> list[Notice]:
        """All that have been sent, or those that one step caused. A post's include its Event's ending."""
        ledger = self.services.ledger
        if number is None:
            return ledger.notices("seen")
        key = self.item_key(number)

        def ends_its_event(notice: Notice) -> bool:
            entry = ledger.entry(notice.ref)
            return entry is not None and entry.ruling.ends_event

        about = ledger.notices_about(key) if key else []
        return [each for each in about if each.stage == "seen" and (each.cause == key or ends_its_event(each))]

    def draws_own_notices(self, number: int, texts: Sequence[str]) -> bool:
        """Whether the step's own notices have these texts, which is quicker to tell than all that was `said`."""
        own = "\n".join(notice.full_text for notice in self.notices(number)) if texts else ""
        return all(text in own for text in texts)

    def said(self, number: int) -> str:
        """The text of the notices that a step, or the wait before it, caused."""
        own = self.notices(number)
        start, end = self._times[number - 1 : number + 1]
        is_message = self.steps[number - 1].is_message

        def is_by_the_way(notice: Notice) -> bool:
            entry = self.services.ledger.entry(notice.ref)
            return not is_message or entry is None or entry.kind != "move"

        sent = [each for each in self.services.ledger.notices_between(start, end) if each.stage == "seen"]
        meanwhile = [each for each in sent if each.time > start or each.time == end]
        others = [each for each in meanwhile if each not in own and is_by_the_way(each)]
        return "\n".join(notice.full_text for notice in others + own)

    def told(self, number: int) -> str:
        """The private messages to a step's author, or with none to anyone, that it or the wait before it caused."""
        by, key = self.steps[number - 1].by, self.item_key(number)
        start, end = self._times[number - 1 : number + 1]
        return "\n".join(
            notice.text
            for notice in self.services.ledger.notices("private")
            if by is None or fold(notice.audience.player) == fold(by)
            if notice.cause == key or start < notice.time <= end or notice.time == end
        )

    def published(self) -> Iterator[tuple[str, str]]:
        """Everything that the bot has written where anyone can read it, each with what it is."""
        for notice in self.notices():
            yield f"the notice {notice.marker}", notice.full_text
        for title in self.wiki.titles:
            for revision in self.wiki.history(title, 0):
                if revision.user == self.wiki.user:
                    yield f"an edit summary on {title}", revision.summary
                    yield f"the page {title}", revision.text or ""
