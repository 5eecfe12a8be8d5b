"""What needs the Emperor or an admin, beside the rulings that wait."""

from collections.abc import Iterator
from dataclasses import dataclass
from itertools import islice

from bot.engine.audience import EMPEROR, PUBLIC
from bot.game.handover import handover_of
from bot.game.house_book import describe_mistake
from bot.game.orders import GivenCommand, Handover
from bot.game.view import GameView
from bot.reports.changed_rules import before_accepting, edited_cells, holding_sections
from bot.reports.diffs import Piece, changed_lines
from bot.reports.explain import entry_for
from bot.reports.status import Status, status_of
from bot.rulings.actors import Command, actor_for
from bot.rulings.commands import OVERRIDES
from bot.service.console.rulings import Offer
from bot.service.console.visitors import Visitor
from bot.service.orders import given_commands


@dataclass(frozen=True)
class RuleChange:
    title: str
    remark: str
    differences: list[tuple[str, list[Piece]]]  # each under a heading, which may be empty
    offer: Offer | None


def whole_status(view: GameView) -> Status:
    return status_of(view)


def rule_changes(view: GameView) -> list[RuleChange]:
    return [] if view.retired else [*_amendments(view), *_house_changes(view)]


def _amendments(view: GameView) -> Iterator[RuleChange]:
    for section, reason in holding_sections(view):
        remark = f"{reason} Its moves are held meanwhile. {before_accepting(view, section)}".rstrip()
        differences = _differences("", section.trusted or "", section.current or "")
        offer = Offer("Accept", "accept", section.title) if section.changed else None
        yield RuleChange(section.title, remark, differences, offer)


def _house_changes(view: GameView) -> Iterator[RuleChange]:
    house = view.rulebook.house
    if house is None:
        return
    yield from (RuleChange(view.config.game.house_rules, fault, [], None) for fault in house.faults)
    for row in house.rows:
        if row.mistake:
            yield RuleChange(row.title, describe_mistake(row), [], None)
        if row.awaiting:
            differences = [each for cell in edited_cells(row) for each in _differences(*cell)]
            remark = "This edit of the House Rules does not count until it is accepted."
            yield RuleChange(row.title, remark, differences, Offer("Accept", "accept", row.title))


def _differences(heading: str, old: str, new: str) -> list[tuple[str, list[Piece]]]:
    return [(heading, pieces) for _, pieces in changed_lines(old, new)]


def rules_edition(view: GameView) -> str:
    """Changes with any edit of the rules, so that nobody accepts words that they were not shown."""
    pages = (view.pages.get(title) for title in (view.config.game.ruleset, view.config.game.house_rules))
    return "-".join(str(page.current.id) for page in pages if page and page.current)


def command_from(view: GameView, visitor: Visitor, verb: str, argument: str) -> Command:
    """Admins play, so for them a private ruling is not there to override. Raises UnknownName."""
    command = Command(actor_for(view, visitor.name), verb, " ".join(argument.split()))
    if verb in OVERRIDES:
        entry_for(view, command.ref, EMPEROR if visitor.is_emperor else PUBLIC)
    return command


def latest_commands(view: GameView, visitor: Visitor, count: int) -> list[GivenCommand]:
    def may_know(command: GivenCommand) -> bool:
        entry = view.ledger.entry(command.argument) if command.verb in OVERRIDES else None
        return entry is None or entry.is_known_to(visitor.audience)

    return list(islice(filter(may_know, given_commands(view)), count))


def players(view: GameView) -> list[str]:
    return view.state().players()


def handover(view: GameView) -> Handover:
    return handover_of(view)
