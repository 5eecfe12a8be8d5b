"""The dice log's pages: where they are, and what the bot last left on them."""

import re
from dataclasses import dataclass, field
from datetime import date

from bot.dice.beacon import Terms
from bot.dice.log import extends, is_log, page_title
from bot.game.services import Services
from bot.ledger.facts import Fact
from bot.ledger.roll import StoredRoll
from bot.sites.protocols import Latest, Missing, Revision, Wiki

_LINK = re.compile(r"\[\[:?([^\]|#]+)")
_MAX_REDIRECTS = 5


@dataclass(frozen=True, slots=True)
class LogState:
    """The log as the bot last left it."""

    home: str = ""  # the title that its first page is found by
    pages: list[tuple[str, int]] = field(default_factory=list)  # each one's title and revision
    terms: Terms | None = None  # of its newest commitment
    revealed: date | None = None  # the newest day whose key is public

    def watched(self, home: str) -> dict[str, int | None]:
        """The revision that each title should have. A ledger from a backup may not know of the next page."""
        return {page_title(home, len(self.pages) + 1): None, **dict(self.pages)}

    def is_current(self, home: str, latest: Latest) -> bool:
        is_untouched = all(latest.ids.get(title) == revision for title, revision in self.watched(home).items())
        return is_untouched and self.home == home

    def revision_of(self, number: int) -> int:
        return self.pages[number - 1][1] if number <= len(self.pages) else 0


LOG_STATE = Fact("dice log", LogState)
FORGOTTEN_ROLLS = Fact("forgotten rolls", list[StoredRoll])  # in the log, but not in a ledger restored from a backup


def watched_log_pages(services: Services) -> list[str]:
    return list((services.ledger.get(LOG_STATE) or LogState()).watched(services.dice_page))


@dataclass(slots=True)
class LogPage:
    title: str
    head: Revision | None = None
    text: str = ""  # as the bot last left it, whatever has been done to it since; empty if that is lost
    is_redirect: bool = False  # to something other than itself


def find_page(wiki: Wiki, title: str, known: int) -> LogPage:
    """The page of that title, wherever it has been moved. `known` is a revision that the bot left it at, or 0."""
    if page := _read(wiki, title, known):
        return page
    redirect = wiki.redirect(title)
    # Anyone can make a redirect, and the bot must not be led to write over some other page.
    moved = _read(wiki, follow_redirects(wiki, title), known) if redirect else None
    if moved and moved.text and (not known or _has_revision(wiki, moved.title, known)):
        return moved
    return LogPage(title, redirect, is_redirect=redirect is not None)


def follow_redirects(wiki: Wiki, title: str) -> str:
    for _ in range(_MAX_REDIRECTS):
        redirect = wiki.redirect(title)
        if not (redirect and (link := _LINK.search(redirect.text or ""))):
            break
        title = link[1].strip()
    return title


def _has_revision(wiki: Wiki, title: str, wanted: int) -> bool:
    return any(revision.id == wanted for revision in wiki.history(title, wanted - 1))


def _read(wiki: Wiki, title: str, known: int) -> LogPage | None:
    try:
        head = wiki.read(title)
    except Missing:
        return None
    text = head.text or ""
    if head.id == known or (not known and head.user == wiki.user and is_log(text)):
        return LogPage(title, head, text)
    own = (known and _own_text(wiki, title, known)) or _own_text(wiki, title, 0)
    is_inherited = not known and is_log(text)  # from another account of the bot's
    return LogPage(title, head, own or (text if is_inherited else ""))


def _own_text(wiki: Wiki, title: str, known: int) -> str:
    """The page as of the bot's last addition to it."""
    own = ""
    for revision in wiki.history(title, max(known - 1, 0)):
        text = revision.text or ""
        if (revision.id == known or revision.user == wiki.user) and is_log(text) and extends(text, own):
            own = text
    return own
