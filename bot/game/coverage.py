"""Which of the Ruleset's dynastic sections no rule of the bot's enforces."""

import re
from collections.abc import Iterator

from bot.game.view import GameView
from parsers.names import fold
from parsers.wiki.text import sections, visible

_DYNASTIC = re.compile(r"\bdynastic rules\b")
_LASTING = re.compile(r"core rules|special cases?( rules)?|building blocks|appendix|glossary")


def _with_headings(wikitext: str) -> Iterator[tuple[str, list[str]]]:
    """The title of each section that has words of its own, and the folded titles from the top down to it."""
    above: list[tuple[int, str]] = []
    for section in sections(wikitext):
        if section.level:
            above = [*(each for each in above if each[0] < section.level), (section.level, fold(section.title))]
            if visible(section.text).strip():
                yield section.title, [title for _, title in above]


def uncovered_sections(view: GameView) -> list[str]:
    """Those under "Dynastic Rules"; or, with no such heading, all that are not of the lasting rules."""
    rules, ruleset = view.rulebook.rules, view.pages[view.config.game.ruleset].text
    if view.retired or not (rules.enforcers or view.rulebook.house):
        return []
    covered = {fold(title) for each in rules.enforcers for title in rules.sections(each)}
    covered |= {key for key, each in view.rulebook.amendments.sections.items() if each.needs_none and not each.changed}
    has_heading = any(_DYNASTIC.search(fold(section.title)) for section in sections(ruleset))

    def is_dynastic(path: list[str]) -> bool:
        return any(map(_DYNASTIC.search, path[:-1])) if has_heading else not any(map(_LASTING.fullmatch, path))

    titles = (title for title, path in _with_headings(ruleset) if is_dynastic(path) and covered.isdisjoint(path))
    return list(dict.fromkeys(titles))
