"""One poll's hold on a game. It is built afresh from the ledger, so a crash loses nothing that matters."""

from collections import deque
from collections.abc import Callable
from datetime import datetime, timedelta

from bot.engine.audience import PUBLIC, Audience
from bot.errors import log
from bot.game.history import FINDINGS, NOW, Finding
from bot.game.holds import HOLDS_JUDGED_IN
from bot.game.services import Services
from bot.game.view import GameView
from bot.ledger.entry import Entry
from bot.ledger.facts import WorkingFacts
from bot.ledger.ledger import Ledger
from bot.ledger.notice import Notice
from bot.ledger.records import Item
from bot.sites.protocols import Latest, Thread

MAX_NOTICES_AN_HOUR = 30  # to one author, not counting those for accepted moves
MAX_FINDINGS = 20


class Poll(GameView):
    """A view of the game that moves along the timeline, and can write to the ledger."""

    ledger: Ledger

    def __init__(self, services: Services, facts: WorkingFacts | None = None) -> None:
        super().__init__(services, facts=facts)
        self.horizon = self.now  # how far the timeline may go in this poll
        self.latest: Latest | None = None
        self.to_retry: deque[str] = deque()  # refs of holds whose cause may have cleared
        self.items_taken = 0  # from the timeline, for the progress bar
        self.stale_threads: set[str] = set()
        self.missing_threads: set[str] = set()  # not found in this poll, though not yet taken to be gone
        self.fresh_threads: set[str] = set()  # read in this poll
        self.read_back: dict[str, Thread] = {}  # as last read to confirm a notice, by post

    def move_to(self, instant: datetime) -> None:
        self.now = max(self.now, instant)

    def commit(self) -> None:
        """Make the work so far last. This comes before every write to a site."""
        if self.facts.get(NOW) != self.now:
            self.facts.put(NOW, self.now)
        self.ledger.put_all(self.facts)
        for account, player in self.accounts.take_changes().items():
            self.ledger.bind(account, player)
        self.ledger.commit()

    def committed_view(self) -> GameView:
        """The game as of the last commit, for a report that must neither change it nor wait for the wiki."""
        view = GameView(self.services, offline=True)
        for title, page in view.pages.items():
            page.missing = self.pages[title].missing
        return view

    def record(self, entry: Entry) -> None:
        self.ledger.put_entry(entry)
        self.forget_derived()

    def retry_holds(self, only: Callable[[Entry], bool] = lambda entry: True) -> None:
        """Have each hold that can end by itself, or `only` some of them, looked at again before anything new."""
        holds = self.ledger.entries("held", "disputed")
        woken = [entry for entry in holds if entry.ref in self.to_retry or (entry.retry and only(entry))]
        self.to_retry = deque(entry.ref for entry in self.ledger.entries("saving") + woken)
        if self.to_retry:
            self.facts.put(HOLDS_JUDGED_IN, "")  # so that the next poll looks again, should this one not finish

    def report(self, text: str, revision: int | None = None) -> None:
        """Note something that went wrong, for the status page. The same thing again takes the place of the last."""
        finding, earlier = Finding(text, self.now, revision), self.facts.get(FINDINGS) or []
        others = [each for each in earlier if (each.text, each.revision) != (text, revision)]
        if len(others) == len(earlier):
            log.warning("%s", text)
        self.facts.put(FINDINGS, [*others, finding][-MAX_FINDINGS:])

    def notify(
        self,
        ref: str,
        post: str,
        text: str,
        cause: Item | None = None,
        *,
        audience: Audience = PUBLIC,
        verdict: str = "",
        rationed: bool = False,
        by: str = "",
    ) -> None:
        """Queue a notice. One that is `rationed`, or drawn `by` a wiki user, is dropped past their hourly limit."""
        notice = Notice(ref, 0, post, text, self.now, cause.key if cause else "", audience=audience, verdict=verdict)
        if audience != PUBLIC:
            notice.stage = "private"
            self.ledger.add_notice(notice)
        elif post:
            self.ledger.add_notice(notice, self._ration(notice, self._drawn_by(cause if rationed else None, by)))

    def _drawn_by(self, cause: Item | None, wiki_user: str) -> str | None:
        """Whose ration a notice comes out of. The Emperor and admins have no limit."""
        if cause and not self.accounts.has_power(self.accounts.player_of(cause.author)):
            return cause.author.id or "guests"
        return f"wiki {wiki_user}" if wiki_user else None

    def _ration(self, notice: Notice, author: str | None) -> str | None:
        """Drop a notice that is one too many. The result is whom it counts against."""
        drawn = self.ledger.count_rationed(author, self.now - timedelta(hours=1)) if author else 0
        if drawn >= MAX_NOTICES_AN_HOUR:
            notice.stage = "dropped"
            return None
        if drawn == MAX_NOTICES_AN_HOUR - 1:
            notice.text += f"\nThat makes {MAX_NOTICES_AN_HOUR} such notices in an hour, which is the most sent."
        return author
