"""Writing the dice log's pages: putting back what has been done to them, and adding to the last."""

from collections.abc import Callable, Sequence
from datetime import date
from itertools import groupby

from bot.dice.beacon import Terms
from bot.dice.chain import KeyChain
from bot.dice.log import (
    Beacon,
    Commitment,
    LoggedRoll,
    RevealedKey,
    extend_log,
    identity,
    lines_of,
    page_title,
    read_entry,
)
from bot.engine.ruling import Die, Roll
from bot.game.dice_log import LogPage, LogState, find_page
from bot.ledger.roll import StoredRoll
from bot.sites.protocols import TooBig, Wiki

# A checker downloads each revision of a page whole, so pages are kept far below MediaWiki's usual 2 MB.
MAX_PAGE = 250_000


class LogPages:
    """A log as it has just been read."""

    def __init__(self, wiki: Wiki, home: str, state: LogState, chain: KeyChain, *, whole: bool) -> None:
        """Unless `whole`, the pages before the last are taken to be as `state` has them, and are not read."""
        self._wiki, self._home, self._state, self._chain = wiki, home, state, chain
        self._unread = [] if whole else state.pages[:-1]
        last_known = max(1, len(state.pages))
        self.pages = [self._find(number) for number in range(len(self._unread) + 1, last_known + 1)]
        while whole and (further := self._find(len(self.pages) + 1)).text:
            self.pages.append(further)

    def _find(self, number: int) -> LogPage:
        return find_page(self._wiki, page_title(self._home, number), self._state.revision_of(number))

    @property
    def is_as_left(self) -> bool:
        return self.as_left(None, None).pages == self._state.pages

    def contents(self) -> tuple[list[StoredRoll], date | None]:
        """The chain's rolls, and the newest day whose key is out."""
        rolls, revealed, terms, info = [], [], None, None
        for entry in (read_entry(line) for page in self.pages for line in lines_of(page.text, self._chain)):
            match entry:
                case Commitment():
                    terms = entry.terms
                case Beacon():
                    info = entry.info
                case RevealedKey():
                    revealed.append(entry.day)
                case LoggedRoll(day, ref, position, sides, face, options, who, posted, taken, skipped_by) if posted:
                    roll, chain_info = Roll(Die(position, sides, options), face), info if taken else None
                    rolls.append(StoredRoll(ref, roll, day, who, posted, terms, chain_info, taken, skipped_by))
        return rolls, max(revealed, default=None)

    def restore(self, report: Callable[[str], None]) -> None:
        """Put each page back as the bot left it."""
        for index, page in enumerate(self.pages):
            number = len(self._unread) + index + 1
            was = page.head
            if page.is_redirect:
                page = self.pages[index] = self._reclaim(page, number)
            if not page.text and self._state.revision_of(number):
                report(f'The dice log "{page.title}" was lost, so the bot writes it again.')
            elif page.text and was and was.text != page.text:
                self._save(page, page.text, "Dice log: restored")
                report(
                    f'The dice log "{page.title}" was changed by {was.user or "a hidden user"}. '
                    "The bot has restored it, and added again any rolls that were taken out."
                )

    def _reclaim(self, page: LogPage, number: int) -> LogPage:
        """A redirect's history can be read only once it is a page again."""
        self._wiki.save(page.title, "The dice log is about to be restored.", page.head, "Dice log: not a redirect")
        return self._find(number)

    def add(self, rolls: Sequence[StoredRoll], reveal: date | None, terms: Terms | None) -> None:
        """Add rolls and then keys, leaving the log on these `terms`."""
        for page in self.pages[:-1]:
            if not page.text:  # it was lost, and its rolls must stay above the keys on later pages
                rolls = rolls[self._fill(page, rolls, None, terms) :]
        while True:
            try:
                added = self._fill(self.pages[-1], rolls, reveal, terms)
            except TooBig:
                if not self.pages[-1].text:
                    raise
            else:
                if added == len(rolls):
                    return
                rolls = rolls[added:]
            self._turn_page()

    def _turn_page(self) -> None:
        number = len(self._unread) + len(self.pages) + 1
        page = self._find(number)
        self.pages.append(self._reclaim(page, number) if page.is_redirect else page)

    def _fill(self, page: LogPage, rolls: Sequence[StoredRoll], reveal: date | None, terms: Terms | None) -> int:
        """Add to a page, and say how many rolls it took. Only an empty page takes fewer than all, or raises TooBig."""
        text = page.text
        for rolled_on, group in groupby(rolls, lambda roll: roll.terms):
            text = extend_log(text, self._chain, _entries(list(group)), None, rolled_on)
        text = extend_log(text, self._chain, [], reveal, terms)
        try:
            if len(text) > MAX_PAGE and text != page.text and (page.text or len(rolls) > 1):
                raise TooBig(f'The page "{page.title}" is full.')
            self._save(page, text, "Dice log")
        except TooBig:
            if page.text or len(rolls) < 2:
                raise
            half = rolls[: len(rolls) // 2]
            return self._fill(page, half, None, half[-1].terms)
        return len(rolls)

    def _save(self, page: LogPage, text: str, summary: str) -> None:
        if page.head is None or page.head.text != text:
            page.head = self._wiki.save(page.title, text, page.head, summary)
        page.text = text

    def as_left(self, terms: Terms | None, revealed: date | None) -> LogState:
        pages = [(page.title, page.head.id) for page in self.pages if page.head]
        return LogState(self._home, self._unread + pages, terms, revealed)


def _entries(rolls: list[StoredRoll]) -> list[Beacon | LoggedRoll]:
    beacons = [Beacon(roll.info) for roll in rolls if roll.info]
    return [*beacons[:1], *(roll.logged for roll in rolls)]


def point_to_old_pages(wiki: Wiki, home: str, state: LogState) -> None:
    """The log's title has changed with the tracker's. The log stays where it is, and its new titles lead there."""
    for number, (old, _) in enumerate(state.pages, 1):
        new = page_title(home, number)
        if not wiki.latest([new]).ids and not wiki.redirect(new):
            wiki.save(new, f"#REDIRECT [[{old}]]", None, "Dice log")


def lacking(rolls: list[StoredRoll], others: list[StoredRoll]) -> list[StoredRoll]:
    """The public rolls that are not among the `others`."""
    known = {identity(roll.logged.line) for roll in others if not roll.roll.die.secret}
    return [roll for roll in rolls if not roll.roll.die.secret and identity(roll.logged.line) not in known]
