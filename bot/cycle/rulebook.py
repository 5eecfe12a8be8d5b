"""The rules in force at the referee's instant, from the config, the Ruleset and the House Rules."""

from collections.abc import Callable, Mapping
from functools import cached_property
from typing import TYPE_CHECKING, Any

from bot.cycle.amendments import Amendments
from bot.cycle.board import Board
from bot.cycle.citations import Citation
from bot.cycle.pages import Page
from bot.cycle.referee import Referee
from bot.engine.glossary import Glossary
from bot.engine.rules import Rules
from bot.engine.settings import conform, settings_of
from parsers.names import fold
from parsers.tracker import Tracker, Unreadable

if TYPE_CHECKING:
    from bot.house.book import HouseBook


def glossary_of(referee: Referee) -> Glossary:
    """The config's words, and after them those that `rename` has changed."""
    renamed = referee.ledger.fact("renamed", list[tuple[str, str]]) or []
    return Glossary(referee.config.terms, referee.config.columns, renamed)


class Rulebook:
    def __init__(
        self,
        referee: Referee,
        glossary: Glossary,
        pages: Mapping[str, Page],
        board: Board,
        known_names: Callable[[], set[str]],
    ) -> None:
        self._referee, self._glossary, self._pages, self._board = referee, glossary, pages, board
        self._ruleset = pages[referee.config.game.ruleset]
        self._known_names = known_names
        self._citations = self._cited()
        self.amendments = Amendments(referee.ledger, self._citations)
        self._rules: Rules | None = None

    @property
    def rules(self) -> Rules:
        return self._rules or self.bring_up_to_date()

    def bring_up_to_date(self) -> Rules:
        """Start watching any section that an action newly names, and check House Rules against the tracker."""
        if self._rules is None:
            packs = list(self._referee.packs.python)
            bare = Rules(packs, glossary=self._glossary)
            players_table = bare.players_table or players_table_in(self._board.view, self._known_names())
            titles = [title for action in bare.actions for title in bare.sections(action)]
            if self.house:
                packs.append(self.house.pack(self._board.view, self.elsewhere, bare, players_table or ""))
                titles += [title for action in packs[-1]._actions for title in action.rules]
            self.amendments.watch(titles, self._ruleset.text)
            untrusted = self.amendments.untrusted(page_missing=self._ruleset.missing)
            self._rules = Rules(packs, self._settings(), self._glossary, untrusted, players_table)
        return self._rules

    @cached_property
    def house(self) -> "HouseBook | None":
        game = self._referee.config.game
        if not game.uses("house"):
            return None
        from bot.house.book import HouseBook

        page = self._pages[game.house_rules]
        return HouseBook(self._referee.ledger, page.title, page.text if page.current else None)

    @property
    def elsewhere(self) -> dict[str, Tracker]:
        """The pages that have the tables which are only read, by each table's folded name."""
        config, words = self._referee.config, self._glossary.since_config
        return {
            fold(words.text(table)): self._board.tracker(self._pages[title].text)
            for table, title in config.tables.items()
            if title != config.game.tracker
        }

    def invalidate(self) -> None:
        self._rules = None

    def check_house(self) -> None:
        """Look for mistakes in House Rules that have changed, so that they are logged before any move needs them."""
        if self.house and not self.house.is_checked:
            self.bring_up_to_date()

    def house_problems(self) -> list[str]:
        """Mistakes on the House Rules page, and its changes that await acceptance."""
        self.bring_up_to_date()
        return self.house.problems(self._referee.config.blog.user or self._referee.wiki_user) if self.house else []

    def rename_house(self, change: Callable[[str], str]) -> None:
        """Apply a renaming, wikitext to wikitext, to the trusted House Rules and to what is remembered under them."""
        if self.house:
            self.house.rename(change)
            self.invalidate()

    def _cited(self) -> dict[str, list[Citation]]:
        """By folded section title. A number that the config gives is not followed."""
        citations: dict[str, list[Citation]] = {}
        for pack in self._referee.packs.python:
            for name, setting in settings_of(pack._game).items():
                if setting._wordings and name not in self._referee.packs.settings.get(pack._name, {}):
                    title = self._glossary.text(setting._rule)
                    wordings = tuple(map(self._glossary.template, setting._wordings))
                    citation = Citation(f"{pack._name}.{name}", setting._default, wordings)
                    citations.setdefault(fold(title), []).append(citation)
        return citations

    def _settings(self) -> dict[str, dict[str, Any]]:
        settings = {pack: dict(given) for pack, given in self._referee.packs.settings.items()}
        for key, citations in self._citations.items():
            numbers = self.amendments.sections[key].numbers if key in self.amendments.sections else {}
            for citation in citations:
                if citation.setting in numbers:
                    pack, _, name = citation.setting.rpartition(".")
                    settings.setdefault(pack, {})[name] = conform(numbers[citation.setting], citation.like)
        return settings


def players_table_in(tracker: Tracker, known_names: set[str]) -> str | None:
    """The first of the tables whose rows have the most of these folded names."""

    def known_rows(table: str) -> int:
        try:
            return sum(fold(name) in known_names for name in tracker.rows(table))
        except Unreadable:
            return -1

    return max(tracker.tables, key=known_rows, default=None)
