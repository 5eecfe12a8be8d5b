"""`nomicbot rename`: working out each page's new text, and saving it. The ledger follows in newwords.py."""

import json
import secrets
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass

from bot.cycle.context import Cycle, Origin, log
from bot.cycle.referee import Referee
from bot.cycle.renames import Rename, renames_in, store_renames
from bot.cycle.rulebook import glossary_of, players_table_in
from bot.cycle.stop import Stopped, check_stop_page
from bot.cycle.writing import MAX_SAVE_TRIES
from bot.engine.rows import columns_of
from bot.engine.rules import Rules, shapes_of
from bot.errors import Trouble, UsageError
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
    has_ledger: bool

    @property
    def changes(self) -> dict[str, tuple[str, str]]:
        """The text before and after, of each page that has the old word."""
        texts = {title: revision.text or "" for title, revision in self.pages.items()}
        return {title: (old, new) for title, old in texts.items() if (new := self.rename.wikitext(old)) != old}


def plan_rename(referee: Referee, old: str, new: str, plural: str | None) -> Plan:
    old, new = " ".join(old.split()), " ".join(new.split())
    try:
        Renaming(old, new, new_plural=plural)
    except ValueError as error:
        raise UsageError(str(error)) from None
    if old == new and not plural:
        raise UsageError(f'The old term and the new one are both "{old}".')
    has_ledger = referee.ledger.fact("origin", Origin) is not None
    if has_ledger:
        Cycle(referee)  # refuses the ledger of another tracker
    game, pages = referee.config.game, {}
    # The tracker is saved first, so that it never lags behind the bot's words.
    titles = list(dict.fromkeys([game.tracker, game.ruleset, game.house_rules, *referee.config.tables.values()]))
    for title in titles:
        with suppress(Missing):
            pages[title] = referee.wiki.read(title)
    if not pages:
        raise Missing(f"The wiki has none of the pages {', '.join(titles)}. Check their titles in the config.")
    names = _players(referee, (game.tracker in pages and pages[game.tracker].text) or "")
    rename = Rename(referee.ledger.ref_for(secrets.token_hex()), old, new, plural, names)
    return Plan(rename, pages, [title for title in titles if title not in pages], has_ledger)


def _players(referee: Referee, tracker_text: str) -> tuple[str, ...]:
    """Everyone whom the config, the ledger, the roster or the tracker names."""
    config, ledger, glossary = referee.config, referee.ledger, glossary_of(referee)
    names = [config.game.emperor, *config.game.admins, *config.names.values(), config.blog.user]
    names += [*ledger.account_names().values(), *ledger.bindings().values()]
    try:
        names += [member.name for member in referee.blog.roster() or ()]
    except SiteError as error:
        log.warning("The roster cannot be read, so check the diff for the names of players with no row. %s", error)
    tracker = Tracker(tracker_text, shapes_of(referee.packs.python, glossary))
    table = Rules(referee.packs.python, glossary=glossary).players_table
    if not table or fold(table) not in map(fold, tracker.tables):
        table = players_table_in(tracker, set(map(fold, names)))
    with suppress(Unreadable):
        names += tracker.rows(table) if table else []
    return tuple(filter(None, dict.fromkeys(names)))


def cautions(plan: Plan) -> Iterator[str]:
    rename, probe = plan.rename, Renaming(plan.rename.old, "0")  # changes whatever has the term
    if kept := [name for name in rename.keep if probe.in_text(name) != name]:
        yield f"Players' names are left alone: {', '.join(kept)}."
    probe = Renaming(rename.new, probe.new)
    if used := [title for title, (old, _) in plan.changes.items() if probe.in_wikitext(old) != old]:
        yield f'"{rename.new}" is in {", ".join(used)} already. Afterwards the two cannot be told apart.'
    if plan.missing:
        yield f"Not on the wiki, and so passed over: {', '.join(plan.missing)}."


def terms_needed(referee: Referee, plan: Plan) -> str | None:
    """With no ledger to remember the new word, the config must have it if a pack uses the old one."""
    rules = Rules(referee.packs.python, glossary=glossary_of(referee))
    owners = [*rules.tables, *(pack._game for pack in rules.packs)]
    words = [
        *(phrase.display for phrase in rules.phrases),
        *(title for action in rules.actions for title in rules.sections(action)),
        *(rules.glossary.header(table._key) for table in rules.tables),
        *(rules.glossary.header(column._header) for owner in owners for column in columns_of(owner).values()),
        *(str(value) for settings in rules.settings.values() for value in settings.values()),
    ]
    if plan.has_ledger or all(plan.rename.header(word) == word for word in words):
        return None
    lines = (" = ".join(json.dumps(word, ensure_ascii=False) for word in pair) for pair in plan.rename.pairs)
    advice = f'A pack uses the word "{plan.rename.old}". Before the bot first runs, end [terms] in the config with:'
    return "\n".join([advice, "", "[terms]", *lines])


def apply_rename(referee: Referee, plan: Plan) -> Iterator[tuple[str, Revision]]:
    """Save each page, and give its new revision."""
    if plan.has_ledger:
        store_renames(referee.ledger, [*renames_in(referee.ledger), plan.rename])
        referee.ledger.commit()
    for title in plan.changes:
        try:
            yield title, _save(referee, plan, title)
        except (SiteError, Stopped) as error:
            raise Trouble(f"{title} is not renamed. {error} Then run the same command again.") from None


def _save(referee: Referee, plan: Plan, title: str) -> Revision:
    rename, base = plan.rename, plan.pages[title]
    # With no ledger there is no ref: the first run would take it for a sign that a ledger was lost.
    summary = (f"{rename.ref}: " if plan.has_ledger else "") + escape_summary(f"Rename {rename.old} to {rename.new}")
    for _ in range(MAX_SAVE_TRIES):
        if (text := rename.wikitext(base.text or "")) == base.text:
            return base
        check_stop_page(referee)
        try:
            return referee.wiki.save(title, text, base, summary)
        except (Conflict, UnknownOutcome):
            base = referee.wiki.read(title)
    raise SiteError(f"{MAX_SAVE_TRIES} saves in a row did not land: wait until the page is quiet.")
