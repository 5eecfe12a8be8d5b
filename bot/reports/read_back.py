"""The House Rules as the bot has understood them: for a terminal, and as the wiki page that players learn from."""

import textwrap
from collections.abc import Iterator
from typing import NamedTuple

from bot.errors import Declined, UnknownName
from bot.game.house_book import describe_mistake
from bot.game.view import GameView
from bot.house.readback import ReadBack
from bot.house.readings import read_back
from bot.house.trust import Tracked
from parsers.names import did_you_mean
from parsers.wiki.text import escape

SECTIONS = {"action": "Moves", "when": "Rules that run by themselves", "term": "Terms"}


class Point(NamedTuple):
    """One line of what the bot makes of a rule."""

    depth: int
    label: str
    text: str


def readings_of(view: GameView) -> list[tuple[Tracked, ReadBack | None]]:
    view.rulebook.bring_up_to_date()
    house = view.rulebook.house
    return list(read_back(house.rows, house.layout)) if house else []


def points_of(row: Tracked, rule: ReadBack | None) -> Iterator[Point]:
    if row.mistake:
        yield Point(0, "Mistake", describe_mistake(row))
    if row.awaiting:
        yield Point(0, "Changed", "An edit to this row does not count until the Emperor accepts it.")
    if not rule:
        return
    yield from (Point(0, label, text) for label, text in rule.facts.items() if text)
    if rule.requires:
        yield Point(0, "Requires" if len(rule.requires) == 1 else "Requires all of", "")
        yield from (Point(1, "", f"{text[:1].upper()}{text[1:]}.") for text in rule.requires)
    if rule.effects:
        yield Point(0, "Effects, in order", "")
        yield from (Point(1 + line.depth, "", line.text) for line in rule.effects)
    yield from (Point(0, label, text) for label, text in rule.cells.items() if text)
    yield from (Point(0, "Check", warning) for warning in row.warnings)


def rules_read_back(view: GameView) -> list[tuple[str, list[Point]]]:
    """Each row's title, with what the bot makes of it."""
    return [(rule.title if rule else row.title, list(points_of(row, rule))) for row, rule in readings_of(view)]


def show_rules(view: GameView, name: str = "") -> list[str]:
    """All of them, or those that have this name or a part of it."""
    readings, house = readings_of(view), view.rulebook.house
    if not house:
        raise Declined('The game has no House Rules: add "house" to `packs` in the config.')
    if name:
        named = house.named(name)
        titles = [row.title for row, _ in readings]
        readings = [(row, rule) for row, rule in readings if any(row is each for each in named)]
        if not readings:
            raise UnknownName(f'No house rule or term in force is called "{name}".{did_you_mean(name, titles)}')
    lines = []
    for row, rule in readings:
        lines += ["", rule.title if rule else row.title]
        for depth, label, text in points_of(row, rule):
            indent = "  " * (depth + 1)
            whole = f"{label}: {text}".strip() if label else f"- {text}"
            lines.append(wrapped(whole, indent, indent + "  "))
    others = [] if name else [*house.faults, *house.page_warnings]
    return lines[1:] + [line for other in others for line in ("", other)] or ["The House Rules have no rows yet."]


def wrapped(text: str, first_indent: str, later_indent: str) -> str:
    return textwrap.fill(text, 110, initial_indent=first_indent, subsequent_indent=later_indent, break_on_hyphens=False)


def rules_page(view: GameView) -> str:
    """Wikitext. It depends on nothing but the rules and the tracker's layout, so it seldom changes."""
    readings, source = readings_of(view), view.services.config.game.house_rules
    lines = [
        "__NOEDITSECTION__",
        f"This is how the bot understands [[{source}]]. It rewrites this page, so make any change there.",
        "",
        "To make a move, write its phrase in a post or a comment, with your own words in place of those in capitals.",
    ]
    for kind, heading in SECTIONS.items():
        section = [(row, rule) for row, rule in readings if row.latest.kind == kind]
        lines += ["", f"== {heading} =="] if section else []
        for row, rule in section:
            lines += ["", f"=== {escape(rule.title if rule else row.title)} ==="]
            for depth, label, text in points_of(row, rule):
                bold = f"'''{escape(label)}:''' " if label else ""
                lines.append(f"{'*' * (depth + 1)} {bold}{escape(text)}".rstrip())
    return "\n".join(lines) + "\n"
