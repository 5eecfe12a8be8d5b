"""What the Emperor should know before accepting a change to the Ruleset or the House Rules."""

from collections.abc import Iterator

from bot.game.amendments import Watched
from bot.game.changed_numbers import changed_numbers, clause_with
from bot.game.view import GameView
from bot.house.trust import Tracked
from bot.reports.wording import quoted
from parsers.names import fold


def holding_sections(view: GameView) -> Iterator[tuple[Watched, str]]:
    """Each Ruleset section whose change holds some rule's moves, with the reason."""
    rules = view.rulebook.rules
    in_the_way = {doubt for each in rules.enforcers for doubt in rules.doubts(each)}
    for key, reason in rules.untrusted.items():
        if reason in in_the_way:
            yield view.rulebook.amendments.sections[key], reason


def rows_under(view: GameView, section: Watched) -> list[Tracked]:
    """The house rules that name a section."""
    rules, house = view.rulebook.rules, view.rulebook.house
    names = {each.name for each in rules.enforcers if fold(section.title) in map(fold, rules.sections(each))}
    return [row for row in house.rows if f"house.{row.key}" in names] if house else []


def cells_played(row: Tracked) -> dict[str, str]:
    text = row.good if row.stands else row.trusted
    return text.cells if text else {}


def stale_numbers(view: GameView, section: Watched) -> Iterator[str]:
    """A sentence for each number that the amendment changed and a house rule still has."""
    rows = rows_under(view, section)
    for old, new in changed_numbers(section.trusted or "", section.current or "") if rows else ():
        change = f"changed {old} to {new}" if new else f"took out {old}"
        for row in rows:
            if clause := clause_with(old, cells_played(row)):
                yield f"The amendment {change}, and {quoted(row.title)} still has {quoted(clause.rstrip('.'))}."


def before_accepting(view: GameView, section: Watched) -> str:
    """Held moves are judged as soon as the section is accepted, so afterwards it is too late to hear this."""
    stale = " ".join(stale_numbers(view, section))
    return f"{stale} Mend the House Rules first, since accepting changes no row." if stale else ""


def edited_cells(row: Tracked) -> Iterator[tuple[str, str, str]]:
    """Each header under which a row differs from its trusted text, with the old words and the new."""
    old, new = (text.cells if text else {} for text in (row.trusted, row.current))
    for header in {**old, **new}:
        if old.get(header) != new.get(header):
            yield header, old.get(header, ""), new.get(header, "")
