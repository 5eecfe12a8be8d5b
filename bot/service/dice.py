"""Finding a dice log and checking it. That needs no ledger and no password."""

from collections.abc import Iterator
from itertools import count
from pathlib import Path

from bot.config.dynasties import GameFiles
from bot.config.files import read_text
from bot.config.model import api_url, wiki_title
from bot.dice.history import LogEdit
from bot.dice.log import log_title, page_title
from bot.dice.report import DiceReport
from bot.dice.verify import verify_pages, verify_text
from bot.errors import UsageError
from bot.game.dice_log import follow_redirects
from bot.service.startup import open_wiki
from bot.sites.mediawiki.adapter import MediaWiki
from bot.sites.protocols import Revision, Wiki


def verify_log(config: Path, api: str | None, page: str | None, file: Path | None) -> DiceReport:
    """The log is in a `file`, or on a `page` of the wiki at `api`, or else where the config says."""
    if file:
        return verify_text(read_text(file))
    return verify_page(*(_configured_log(config, page) if api is None else _named_log(api, page)))


def verify_page(wiki: Wiki, title: str) -> DiceReport:
    """Check the log that begins on that page."""

    def as_edit(revision: Revision) -> LogEdit:
        name = f"Revision {revision.id} by {revision.user or 'a hidden user'} ({wiki.diff_url(revision.id)})"
        return LogEdit(name, revision.user, revision.time, revision.text)

    pages = _titles(wiki, title)
    return verify_pages((wiki.read(page).text or "", map(as_edit, wiki.history(page, 0))) for page in pages)


def _titles(wiki: Wiki, first: str) -> Iterator[str]:
    """Where each of a log's pages is now. A page that is missing before another is not passed over."""
    yield follow_redirects(wiki, first)
    for number in count(2):
        title, following = (follow_redirects(wiki, page_title(first, each)) for each in (number, number + 1))
        if not wiki.latest([title, following]).ids:
            return
        yield title


def _named_log(api: str, page: str | None) -> tuple[Wiki, str]:
    if not page:
        raise UsageError('--api needs the log\'s title too, as in --page "User:RefBot/Dice/Quiet Village".')
    try:
        return MediaWiki(api_url(api), "", None), _title(page)
    except ValueError as error:
        raise UsageError(f"--api {error}.") from None


def _configured_log(path: Path, page: str | None) -> tuple[Wiki, str]:
    """The config's packs are not loaded, so that checking someone's dice runs none of their code."""
    config = GameFiles(path).config()
    wiki = open_wiki(config)
    if not page and not wiki.user:
        raise UsageError(f"{path} has no `user` under [wiki], so name the log with --page.")
    return wiki, _title(page) if page else log_title(wiki.user, config.game.tracker)


def _title(page: str) -> str:
    try:
        return wiki_title(page)
    except ValueError as error:
        raise UsageError(f"--page {error}.") from None
