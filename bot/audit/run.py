"""A whole audit, from an address to a report."""

from contextlib import closing
from datetime import UTC, datetime

from bot.audit.auditor import Auditor
from bot.audit.game import open_game, with_guesses
from bot.audit.history import HistoryReader
from bot.audit.report import Report
from bot.audit.request import Request
from bot.errors import Trouble, UsageError
from bot.game.services import Progress
from bot.ledger.ledger import Ledger
from bot.setup.addresses import find_wiki
from bot.sites.mediawiki.adapter import MediaWiki
from bot.sites.protocols import TRY_LATER, LoginFailed, Missing, Revision, SiteError, Wiki
from parsers.names import did_you_mean

_LONG_AGO = datetime(1970, 1, 1, tzinfo=UTC)


def audit_address(address: str, request: Request, progress: Progress) -> Report:
    found = find_wiki(address)
    if not found.page:
        raise UsageError("That address names no tracker. Open the gamestate page in a browser, and copy its address.")
    wiki = MediaWiki(found.api, "", None)
    try:
        if found.page not in wiki.latest([found.page]).ids:
            raise Missing(
                f'The wiki has no page "{found.page}".{did_you_mean(found.page, wiki.titles_near(found.page))}'
            )
        return audit(wiki, found.page, request, progress)
    except LoginFailed:
        raise Trouble("That wiki can be read only with an account, and an audit uses none.") from None
    except SiteError as error:
        raise Trouble(str(error).replace(TRY_LATER, "try again")) from None


def audit(wiki: Wiki, title: str, request: Request, progress: Progress = lambda task, done, total: None) -> Report:
    newest = wiki.latest([title, request.rules_page, "Ruleset"]).ids
    reader = HistoryReader(wiki, request.since, request.until, progress)
    revisions = reader.read(title, newest.get(title, 0))
    rule_pages: dict[str, list[Revision]] = {}
    if request.rules is not None:
        rule_pages[request.rules_page] = [Revision(0, 0, _LONG_AGO, "", "", request.rules)]
    elif request.rules_page in newest:
        rule_pages[request.rules_page] = reader.read(request.rules_page, newest[request.rules_page], revisions[0].time)
    has_house_rules = bool(rule_pages)
    request = with_guesses(request, revisions, has_house_rules)
    with closing(Ledger()) as ledger:
        poll = open_game(wiki, title, request, revisions, ledger)
        # Only a Python pack takes numbers from the Ruleset, whose history is long.
        if poll.services.packs.python and "Ruleset" in newest and title != "Ruleset":
            rule_pages["Ruleset"] = reader.read("Ruleset", newest["Ruleset"], revisions[0].time)
        auditor = Auditor(poll, request, rule_pages, revisions[0])
        for done, revision in enumerate(revisions[1:], 2):
            auditor.reach(revision)
            progress("Checking edits", done, len(revisions))
    sources = [f"the {pack.name} pack" for pack in poll.services.packs.python]
    if has_house_rules:
        sources.append("the House Rules in the file" if request.rules is not None else f'"{request.rules_page}"')
    notes = [*_notes_on_rules(request, rule_pages.get(request.rules_page), revisions), *auditor.notes]
    rules = " and ".join(sources) or "no rules"
    return Report(title, wiki.page_url(title), rules, auditor.edits, notes, auditor.numbers.by_column())


def _notes_on_rules(request: Request, house_rules: list[Revision] | None, revisions: list[Revision]) -> list[str]:
    if house_rules is None and not request.packs:
        return [
            f'The wiki has no page "{request.rules_page}", and no built-in pack suits this tracker. '
            "Write the dynasty's actions in a file as House Rules, and name it with --rules."
        ]
    if house_rules and len(revisions) > 1 and house_rules[0].time > max(revisions[1].time, request.since or _LONG_AGO):
        return [
            f'"{request.rules_page}" was written after play began, and counts only from then. '
            "To check earlier edits too, save it as a file and name that with --rules."
        ]
    return []
