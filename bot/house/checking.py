"""Finding each row's mistake, and which text of it stands."""

from collections.abc import Callable, Sequence

from bot.house.actions import HouseRule, check_markup
from bot.house.automatic.rule import WhenRule
from bot.house.compiling import page_of, with_terms, world_for, world_of
from bot.house.declarations import declare, is_of_a_table
from bot.house.events import with_events
from bot.house.glossary import check_name, meaning_of, term_of
from bot.house.layout import Layout
from bot.house.resolve import TermMistake
from bot.house.trust import Tracked, skeleton
from parsers.house.page import HouseRow, Kind
from parsers.house.syntax import Mistake

Check = Callable[[HouseRow, bool], list[str]]  # takes a text and whether it is new; gives warnings, or raises Mistake


def check_rows(tracked: Sequence[Tracked], surveyed: Layout) -> None:
    """Declarations first and then terms, since the other rows are read in their light."""
    for row in tracked:
        row.stands, row.mistake, row.warnings = False, "", ()

    def of_kind(kind: Kind) -> list[Tracked]:
        return [row for row in tracked if row.trusted and row.trusted.kind == kind]

    events = page_of(tracked).events
    layout = _check_declarations(of_kind("declaration"), with_events(surveyed, events))
    _check_terms(of_kind("term"), layout, list(page_of(tracked).moves.values()))
    world, taken = world_of(surveyed, page_of(tracked)), set[str]()

    def check_action(text: HouseRow, is_new: bool) -> list[str]:
        rule = HouseRule(text, world)
        warnings = rule.check(spelling=is_new)
        slots = [slot.table.name if slot.table else slot.kind for slot in rule.slots]
        signature = f"{skeleton(text)} {slots} {rule.venue.event and rule.venue.event.name} {rule.venue.title}"
        if signature in taken and "text" not in slots:
            raise Mistake("An earlier row has the same phrase.")
        taken.add(signature)
        return warnings

    for row in of_kind("action"):
        _settle(row, check_action)
    moves = page_of(tracked).moves
    for row in of_kind("when"):
        _settle(row, lambda text, is_new: WhenRule(text, world, moves).check(spelling=is_new))


def _settle(row: Tracked, check: Check) -> None:
    def mistake_in(text: HouseRow) -> str:
        try:
            check_markup(text)
            row.warnings = tuple(check(text, _is_new(row, text)))
        except Mistake as mistake:
            row.warnings = ()
            return str(mistake)
        return ""

    assert row.trusted
    row.mistake = mistake_in(row.trusted)
    row.good = row.good if row.mistake else row.trusted
    row.stands = not row.mistake or (row.good is not None and not mistake_in(row.good))


def _is_new(row: Tracked, text: HouseRow) -> bool:
    return not row.good or text.cells != row.good.cells


def _check_declarations(rows: Sequence[Tracked], layout: Layout) -> Layout:
    def check(text: HouseRow, is_new: bool) -> list[str]:
        nonlocal layout
        layout = declare(layout, text)
        return []

    for row in sorted(rows, key=lambda row: bool(row.trusted and is_of_a_table(row.trusted)), reverse=True):
        _settle(row, check)
    return layout


def _check_terms(rows: Sequence[Tracked], layout: Layout, moves: list[HouseRow]) -> None:
    """Terms lean on each other. One whose own text is at fault falls back first, and the rest are tried again."""
    last_good = {row.key: row.good for row in rows}
    spelt_anew = {row.key for row in rows if row.trusted and _is_new(row, row.trusted)}
    for row in rows:
        row.good, row.stands = row.trusted, True
    while faults := _faults_of_terms(rows, layout, moves, spelt_anew):
        own = [
            (row, fault) for row, fault in faults if not isinstance(fault, TermMistake) or fault.term.name == row.title
        ]
        for row, fault in own or faults:
            row.stands = not row.mistake and last_good[row.key] not in (None, row.trusted)
            row.mistake = row.mistake or (fault.cause if own and isinstance(fault, TermMistake) else str(fault))
            row.good, row.warnings = last_good[row.key], ()
            spelt_anew.discard(row.key)


def _faults_of_terms(
    rows: Sequence[Tracked], layout: Layout, moves: list[HouseRow], spelt_anew: set[str]
) -> list[tuple[Tracked, Mistake]]:
    world, faults = world_for(with_terms(layout, page_of(rows).texts)), []
    for place, row in enumerate(rows):
        if text := row.in_force:
            try:
                check_name(text, world, (earlier.title for earlier in rows[:place]))
                row.warnings = tuple(meaning_of(term_of(text), world, moves, row.key in spelt_anew)[1])
            except Mistake as mistake:
                faults.append((row, mistake))
    return faults
