"""`nomicbot rename`: working out each page's new text, and saving it. The timeline then has the ledger follow."""

import json
import secrets
from collections.abc import Iterator
from contextlib import contextmanager, nullcontext, suppress
from dataclasses import dataclass
from pathlib import Path

from bot.engine.rules import Rules, shapes_of
from bot.engine.specs import TableSpec, columns_in
from bot.errors import Trouble, UsageError, log
from bot.game.history import ORIGIN
from bot.game.rulebook import glossary_of, players_table_in
from bot.game.services import Services
from bot.game.term_renames import RENAMES, Rename
from bot.game.view import GameView
from bot.ledger.database import Access
from bot.polling.stop import Stopped, check_stop_page
from bot.rulings.apply import MAX_SAVE_TRIES
from bot.service.startup import has_ledger, open_services, turn
from bot.sites.protocols import Conflict, Missing, Revision, SiteError, UnknownOutcome
from parsers.names import fold
from parsers.terms import Renaming
from parsers.tracker import Tracker, Unreadable
from parsers.wiki.text import escape_summary


@dataclass(frozen=True)
class Plan:
    rename: Rename
    pages: dict[str, Revision]  # those that exist, the tracker first
    missing: list[str]
    has_begun: bool  # the game has a ledger

    @property
    def changes(self) -> dict[str, tuple[str, str]]:
        """The text before and after, of each page that has the old word."""
        texts = {title: revision.text or "" for title, revision in self.pages.items()}
        return {title: (old, new) for title, old in texts.items() if (new := self.rename.wikitext(old)) != old}


@contextmanager
def open_for_renaming(config: Path, *, to_save: bool) -> Iterator[Services]:
    """Only saving takes a turn or writes the ledger, and a game that has not begun is left no file."""
    writes_ledger = to_save and has_ledger(config)
    access: Access = "write" if writes_ledger else "copy"
    with open_services(config, access) as services, turn(services) if writes_ledger else nullcontext():
        yield services


def plan_rename(services: Services, old: str, new: str, plural: str | None) -> Plan:
    old, new = " ".join(old.split()), " ".join(new.split())
    try:
        Renaming(old, new, new_plural=plural)
    except ValueError as error:
        raise UsageError(str(error)) from None
    if old == new and not plural:
        raise UsageError(f'The old term and the new one are both "{old}".')
    has_begun = services.ledger.get(ORIGIN) is not None
    if has_begun:
        GameView(services)  # refuses the ledger of another tracker
    game, pages = services.config.game, {}
    # The tracker is saved first, so that it never lags behind the bot's words.
    titles = list(dict.fromkeys([game.tracker, game.ruleset, game.house_rules, *services.config.tables.values()]))
    for title in titles:
        with suppress(Missing):
            pages[title] = services.wiki.read(title)
    if not pages:
        raise Missing(f"The wiki has none of the pages {', '.join(titles)}. Check their titles in the config.")
    tracker_text = pages[game.tracker].text if game.tracker in pages else None
    names = _players(services, tracker_text or "")
    rename = Rename(services.ledger.ref_for(secrets.token_hex()), old, new, plural, names)
    return Plan(rename, pages, [title for title in titles if title not in pages], has_begun)


def _players(services: Services, tracker_text: str) -> tuple[str, ...]:
    """Everyone whom the config, the ledger, the roster or the tracker names."""
    config, ledger, glossary = services.config, services.ledger, glossary_of(services.config, services.ledger)
    names = [config.game.emperor, *config.game.admins, *config.names.values(), config.blog.user]
    names += [*ledger.account_names().values(), *ledger.bindings().values()]
    try:
        names += [member.name for member in services.blog.roster() or ()]
    except SiteError as error:
        log.warning("The roster cannot be read, so check the diff for the names of players with no row. %s", error)
    tracker = Tracker(tracker_text, shapes_of(services.packs.python, glossary))
    table = Rules(services.packs.python, glossary=glossary).players_table
    if not table or fold(table) not in map(fold, tracker.tables):
        table = players_table_in(tracker, set(map(fold, names)))
    with suppress(Unreadable):
        names += tracker.rows(table) if table else []
    return tuple(filter(None, dict.fromkeys(names)))


def cautions(plan: Plan) -> Iterator[str]:
    rename = plan.rename
    # A text has a term, in any of its forms, if renaming that to something else changes it.
    old_term, new_term = Renaming(rename.old, "0"), Renaming(rename.new, "0")
    if kept := [name for name in rename.keep if old_term.in_text(name) != name]:
        yield f"Players' names are left alone: {', '.join(kept)}."
    if used := [title for title, (old, _) in plan.changes.items() if new_term.in_wikitext(old) != old]:
        yield f'"{rename.new}" is in {", ".join(used)} already. Afterwards the two cannot be told apart.'
    if plan.missing:
        yield f"Not on the wiki, and so passed over: {', '.join(plan.missing)}."


def terms_needed(services: Services, plan: Plan) -> str | None:
    """With no ledger to remember the new word, the config must have it if a pack uses the old one."""
    rules = Rules(services.packs.python, glossary=glossary_of(services.config, services.ledger))
    owners = [*rules.tables, *(pack.game for pack in rules.packs)]
    words = [
        *(phrase.display for phrase in rules.phrases),
        *(title for action in rules.actions for title in rules.sections(action)),
        *(rules.glossary.header(TableSpec(table).key) for table in rules.tables),
        *(rules.glossary.header(column.header) for owner in owners for column in columns_in(owner)),
        *(str(value) for settings in rules.settings.values() for value in settings.values()),
    ]
    if plan.has_begun or all(plan.rename.header(word) == word for word in words):
        return None
    lines = (" = ".join(json.dumps(word, ensure_ascii=False) for word in pair) for pair in plan.rename.pairs)
    advice = f'A pack uses the word "{plan.rename.old}". Before the bot first runs, end [terms] in the config with:'
    return "\n".join([advice, "", "[terms]", *lines])


def apply_rename(services: Services, plan: Plan) -> Iterator[tuple[str, Revision]]:
    """Save each page, and give its new revision."""
    if plan.has_begun:
        services.ledger.put(RENAMES, [*(services.ledger.get(RENAMES) or []), plan.rename])
        services.ledger.commit()
    for title in plan.changes:
        try:
            yield title, _save(services, plan, title)
        except (SiteError, Stopped) as error:
            raise Trouble(f"{title} is not renamed. {error} Then run the same command again.") from None


def _save(services: Services, plan: Plan, title: str) -> Revision:
    rename, base = plan.rename, plan.pages[title]
    # With no ledger there is no ref: the first run would take it for a sign that a ledger was lost.
    summary = (f"{rename.ref}: " if plan.has_begun else "") + escape_summary(f"Rename {rename.old} to {rename.new}")
    for _ in range(MAX_SAVE_TRIES):
        if (text := rename.wikitext(base.text or "")) == base.text:
            return base
        check_stop_page(services)
        try:
            return services.wiki.save(title, text, base, summary)
        except (Conflict, UnknownOutcome):
            base = services.wiki.read(title)
    raise SiteError(f"{MAX_SAVE_TRIES} saves in a row did not land: wait until the page is quiet.")
