"""The rules in force at the referee's instant, from the config, the Ruleset and the House Rules."""

from collections.abc import Callable, Mapping
from functools import cached_property
from typing import Any

from bot.config.model import Config
from bot.config.packs import Packs
from bot.engine.glossary import Glossary
from bot.engine.rules import Rules
from bot.engine.settings import conform
from bot.engine.specs import settings_in
from bot.game.amendments import Amendments
from bot.game.citations import Citation
from bot.game.house_book import HouseBook
from bot.game.memo import keeping_last
from bot.game.pages import FollowedPage
from bot.game.services import Services
from bot.game.term_renames import RENAMED
from bot.game.tracker_view import TrackerView
from bot.ledger.facts import WorkingFacts
from bot.ledger.reader import LedgerReader
from parsers.names import fold
from parsers.tracker import Address, Tracker, Unreadable

_glossary = keeping_last(Glossary)
_python_rules, _all_rules = keeping_last(Rules), keeping_last(Rules)


def glossary_of(config: Config, facts: WorkingFacts | LedgerReader) -> Glossary:
    """The config's words, and after them those that `rename` has changed."""
    return _glossary(config.terms, config.columns, tuple(facts.get(RENAMED) or ()))


class Rulebook:
    def __init__(
        self,
        services: Services,
        facts: WorkingFacts,
        glossary: Glossary,
        pages: Mapping[str, FollowedPage],
        tracker: TrackerView,
        known_names: Callable[[], set[str]],
    ) -> None:
        self._services, self._glossary, self._pages, self._tracker = services, glossary, pages, tracker
        self._ruleset = pages[services.config.game.ruleset]
        self._facts, self._known_names = facts, known_names
        self._citations = _citations_in(services.packs, glossary)
        self.amendments = Amendments(facts, self._citations)
        self._rules: Rules | None = None

    @property
    def rules(self) -> Rules:
        return self._rules or self.bring_up_to_date()

    def bring_up_to_date(self) -> Rules:
        """Start watching any section that an action newly names, and check House Rules against the tracker."""
        if self._rules is None:
            packs = list(self._services.packs.python)
            bare = _python_rules(self._services.packs.python, None, self._glossary, None, None)
            players_table = bare.players_table or players_table_in(self._tracker.current, self._known_names())
            titles = bare.named_sections.copy()
            if self.house:
                packs.append(self.house.pack(self._tracker.current, self.elsewhere, bare, players_table or ""))
                titles += [title for action in packs[-1].actions for title in action.rules]
                titles += [title for trigger in packs[-1].triggers for title in trigger.rules]
            self.amendments.watch(titles, self._ruleset.text)
            untrusted = self.amendments.untrusted(page_missing=self._ruleset.missing)
            self._rules = _all_rules(packs, self._settings(), self._glossary, untrusted, players_table)
        return self._rules

    def row_named(self, player: str) -> str | None:
        """The spelling of a player's row, if they have one."""
        table = self.rules.players_table
        try:
            return self._tracker.current.get(Address(table, player, "")) if table else None
        except Unreadable:  # the row is there twice, or the table is broken: no reason to think that they have left
            return player

    @cached_property
    def house(self) -> HouseBook | None:
        game = self._services.config.game
        if not game.uses("house"):
            return None
        page = self._pages[game.house_rules]
        return HouseBook(self._facts, page.title, page.text if page.current else None)

    @property
    def elsewhere(self) -> dict[str, Tracker]:
        """The pages that have the tables which are only read, by each table's folded name."""
        config, words = self._services.config, self._glossary.since_config
        return {
            fold(words.text(table)): self._tracker.parse(self._pages[title].text)
            for table, title in config.tables.items()
            if title != config.game.tracker
        }

    @property
    def may_have_changed(self) -> bool:
        """False if this poll has had no reason to look at the House Rules."""
        return self.house is not None and (self._rules is not None or not self.house.is_checked)

    def invalidate(self) -> None:
        self._rules = None

    def check_house(self) -> None:
        """Look for mistakes in House Rules that have changed, so that they are logged before any move needs them."""
        if self.house and not self.house.is_checked:
            self.bring_up_to_date()

    def house_problems(self) -> list[str]:
        """Mistakes on the House Rules page, and its changes that await acceptance."""
        self.bring_up_to_date()
        return self.house.problems(self._services.bot_name) if self.house else []

    def _settings(self) -> dict[str, dict[str, Any]]:
        settings = {pack: dict(given) for pack, given in self._services.packs.settings.items()}
        for key, citations in self._citations.items():
            numbers = self.amendments.sections[key].numbers if key in self.amendments.sections else {}
            for citation in citations:
                if citation.setting in numbers:
                    pack, _, name = citation.setting.rpartition(".")
                    settings.setdefault(pack, {})[name] = conform(numbers[citation.setting], citation.like)
        return settings


@keeping_last
def _citations_in(packs: Packs, glossary: Glossary) -> dict[str, list[Citation]]:
    """By folded section title. A number that the config gives is not followed."""
    citations: dict[str, list[Citation]] = {}
    for pack in packs.python:
        for setting in settings_in(pack.game):
            if setting.wordings and setting.name not in packs.settings.get(pack.name, {}):
                wordings = tuple(map(glossary.template, setting.wordings))
                citation = Citation(f"{pack.name}.{setting.name}", setting.default, wordings)
                citations.setdefault(fold(glossary.text(setting.rule)), []).append(citation)
    return citations


def players_table_in(tracker: Tracker, known_names: set[str]) -> str | None:
    """The first of the tables whose rows have the most of these folded names."""

    def known_rows(table: str) -> int:
        try:
            return sum(fold(name) in known_names for name in tracker.rows(table))
        except Unreadable:
            return -1

    return max(tracker.tables, key=known_rows, default=None)
