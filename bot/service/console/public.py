"""What anyone may see of a game."""

from dataclasses import dataclass

from bot.game.cells import value_in
from bot.game.view import GameView
from bot.reports.read_back import SECTIONS, Point, points_of, readings_of
from bot.reports.rules import MOVERS
from bot.reports.status import Status, status_of
from bot.reports.tables import ShownTable, shown_tables
from parsers.tracker import Tracker


@dataclass(frozen=True)
class ShownRule:
    title: str
    items: list[Point]


_last_reading: dict[str, dict[str, list[ShownRule]]] = {}  # by the House Rules' stamp


def state_of_play(view: GameView) -> Status:
    return status_of(view, looks_for_trouble=False)


def tracker_tables(view: GameView, earlier: Tracker | None) -> list[ShownTable]:
    """The cells that are not as in `earlier` are marked."""
    tracker = view.tracker.current
    before = {address: value_in(earlier, address) for address in earlier.changed(tracker)} if earlier else {}
    return shown_tables(view, tracker, before)


def page_url(view: GameView, title: str) -> str:
    return view.services.wiki.page_url(title)


def rules_by_heading(view: GameView) -> dict[str, list[ShownRule]]:
    """The packs' moves, and then the House Rules as the bot reads them."""
    rules = view.rulebook.rules
    packs = rules.packs[:-1] if view.rulebook.house else rules.packs
    found: dict[str, list[ShownRule]] = {}
    for pack in packs:
        shown = found.setdefault(f"The {pack.name} pack", [])
        for action in pack.actions:
            facts = [
                ("Channel", "private" if action.private else ""),
                ("For", MOVERS.get(action.who, "")),
                ("Limit", str(rules.limit(action) or "")),
                ("Rule", ", ".join(rules.sections(action))),
                *(("Example", rules.words(pack).text(example)) for example in action.examples),
                *(("Held", doubt) for doubt in rules.doubts(action)),
            ]
            items = [Point(0, label, text) for label, text in facts if text]
            shown.append(ShownRule(rules.phrase(action, action.phrase).display, items))
        shown += [ShownRule(trigger.title, [Point(0, "", "It runs by itself.")]) for trigger in pack.triggers]
    return {heading: shown for heading, shown in (found | _house_rules(view)).items() if shown}


def _house_rules(view: GameView) -> dict[str, list[ShownRule]]:
    """Reading a hundred rules back is slow, so the last reading is kept."""
    house = view.rulebook.house
    stamp = house.stamp if house else ""
    if (found := _last_reading.get(stamp)) is None:
        found = {heading: [] for heading in SECTIONS.values()}
        for row, rule in readings_of(view):
            if heading := SECTIONS.get(row.latest.kind):
                found[heading].append(ShownRule(rule.title if rule else row.title, list(points_of(row, rule))))
        _last_reading.clear()
        _last_reading[stamp] = found
    return found


def rule_mistakes(view: GameView) -> list[str]:
    return view.rulebook.house_problems()
