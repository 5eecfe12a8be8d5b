"""Going on with a game whose pages have been moved, or put back as they were before the bot last read them."""

from contextlib import suppress
from dataclasses import replace

from bot.errors import log
from bot.game.history import ORIGIN
from bot.game.pages import FollowedPage, reached_revision
from bot.game.services import Services
from bot.ledger.facts import WorkingFacts
from bot.ledger.reader import LedgerReader
from bot.polling.poll import Poll
from bot.sites.protocols import Latest, Missing, Revision, Wiki
from parsers.names import fold


def is_moved_tracker(ledger: LedgerReader, wiki: Wiki, title: str) -> bool:
    """Whether `title` is the ledger's tracker under a new name. A page keeps its revisions when it is moved."""
    origin = ledger.get(ORIGIN)
    if origin is None or fold(origin.tracker) == fold(title):
        return False
    reached = ledger.get(reached_revision(origin.tracker))
    return reached is not None and _has_revision(wiki, title, reached.id)


def follow_moved_tracker(services: Services, facts: WorkingFacts) -> None:
    title, origin = services.config.game.tracker, facts.get(ORIGIN)
    if origin and origin.tracker != title and is_moved_tracker(services.ledger, services.wiki, title):
        reached = facts.get(reached_revision(origin.tracker))
        assert reached, "the new title has it"
        facts.put(reached_revision(title), reached)
        facts.put(ORIGIN, replace(origin, tracker=title, first_title=origin.first_title or origin.tracker))
        services.ledger.put_all(facts)
        services.ledger.commit()
        log.info('The tracker "%s" has been moved to "%s", and the game goes on there.', origin.tracker, title)


def follow_page_back(poll: Poll, page: FollowedPage, latest: Latest) -> None:
    """If the revision that was reached is gone, as after a partial restore, take that as an edit that reverts it."""
    wiki, reached = poll.services.wiki, page.current
    if reached is None or latest.ids[page.title] >= reached.id or reached.time > latest.horizon:
        return
    if _has_revision(wiki, page.title, reached.id):
        return  # the list of newest revisions was stale
    newest = wiki.read(page.title)
    page.add(Revision(newest.id, reached.id, poll.now, "", "Restored without its last edits", newest.text))
    lost = [entry.ref for entry in poll.ledger.entries_after(newest.id)] if page is poll.tracker.page else []
    rulings = f" These rulings' changes went with them, and must be made by hand: {', '.join(lost)}." if lost else ""
    poll.report(f'The last edits of "{page.title}" are no longer in its history. Play goes on without them.{rulings}')


def _has_revision(wiki: Wiki, title: str, revision: int) -> bool:
    with suppress(Missing):
        first = next(wiki.history(title, revision - 1), None)
        return first is not None and first.id == revision
    return False
