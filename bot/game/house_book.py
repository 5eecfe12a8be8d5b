"""The House Rules as the ledger remembers them."""

import hashlib
import re
from collections.abc import Callable, Mapping, Sequence
from copy import copy
from dataclasses import dataclass, field, replace

from bot.engine.hidden import USES, hidden_table, key_of
from bot.engine.pack import PackSpec
from bot.engine.rules import Rules
from bot.errors import log
from bot.game.memo import keeping_last
from bot.game.old_house_rules import without_old_rules
from bot.game.tracker_hints import HOUSE_HINTS
from bot.house.layout import Layout, outline, survey, with_packs
from bot.house.trust import Tracked, revise
from bot.house.values import spellings
from bot.ledger.facts import Fact, WorkingFacts
from parsers.house.page import HouseRow, read_house_page
from parsers.names import fold
from parsers.tracker import Address, Tracker, Unreadable
from parsers.tracker.hints import NO_HINTS, hints_in

MAX_ROWS = 300
_EDITION = 2  # of the language. Rows that an earlier one checked are checked again.
_SAYS_WHEN = re.compile(r"(?i)(?:when(?:ever)?|each|every|at|on) ")
_CALLED = {"action": "house rule", "when": "house rule", "term": "term", "declaration": "declaration of"}


@dataclass
class _Stored:
    rows: list[Tracked] = field(default_factory=list)
    layout: Layout = field(default_factory=Layout)  # as last surveyed; the rows' mistakes are as of this
    faults: list[str] = field(default_factory=list)  # of the page as a whole
    title: str = ""  # of the page that the rows came from
    surveyed: bool = False
    checked: bool = False
    warnings: list[str] = field(default_factory=list)  # of the page as a whole
    checked_by: int = 1  # an edition
    read_by: int = 1


HOUSE_RULES = Fact("house", _Stored)


class HouseBook:
    """All that it works out is stored, so a poll in which no page has changed parses nothing."""

    def __init__(self, facts: WorkingFacts, title: str, text: str | None) -> None:
        """`text` is trusted, if the ledger has not followed this page before."""
        self._facts, self._title = facts, title
        self._stored = facts.get(HOUSE_RULES) or _Stored()
        if self._stored.title != title and text is not None:
            self.revise(text, "", by_admin=True, wholly=True)

    @property
    def rows(self) -> list[Tracked]:
        return [row for row in self._stored.rows if row.on_page or row.trusted]

    @property
    def layout(self) -> Layout:
        return self._stored.layout

    @property
    def stamp(self) -> str:
        """Changes whenever the rules' read-back may have."""
        return hashlib.sha256(repr((_EDITION, self.rows, self._stored.layout)).encode()).hexdigest()

    @property
    def faults(self) -> list[str]:
        return [f"House Rules: {fault}" for fault in self._stored.faults]

    @property
    def page_warnings(self) -> list[str]:
        return [f"House Rules: {warning}" for warning in self._stored.warnings]

    @property
    def is_checked(self) -> bool:
        return self._stored.checked and self._stored.surveyed and self._stored.checked_by == _EDITION

    def named(self, typed: str, *, exactly: bool = False) -> list[Tracked]:
        """The rows that have this Name or phrase, or else those that have it as a part of one."""

        def bare(text: str) -> str:
            return " ".join(re.findall(r"\w+", fold(text)))

        names = [
            (row, [bare(name) for text in (row.latest, row.trusted) if text for name in (text["Name"], text.title)])
            for row in self.rows
        ]
        wanted = bare(typed)
        whole = [row for row, own in names if wanted and wanted in own]
        return whole if whole or exactly or not wanted else [row for row, own in names if wanted in "|".join(own)]

    def _save(self) -> None:
        hints = hints_in(row.trusted.cells for row in self._stored.rows if row.trusted)
        if hints != (self._facts.get(HOUSE_HINTS) or NO_HINTS):
            self._facts.put(HOUSE_HINTS, hints)
        self._facts.put(HOUSE_RULES, self._stored)

    def revise(self, text: str, editor: str, *, by_admin: bool, wholly: bool = False) -> None:
        """Take in an edit of the page. One that is trusted `wholly` vouches for what others wrote before it."""
        stored = self._stored
        try:
            rows, faults, stored.warnings = read_house_page(text)
            rows = without_old_rules(rows, self._facts)
            if len(rows) > MAX_ROWS:
                raise Unreadable(f"The page may have {MAX_ROWS} rows at most, and has {len(rows):,}.")
            if stored.read_by < _EDITION:
                _take_in_new_columns(stored.rows, rows, by_admin=by_admin)
                stored.read_by = _EDITION
            stored.rows = revise(stored.rows, rows, editor, by_admin=by_admin)
        except Unreadable as error:
            faults = [f"{error} Its last trusted rows stand."]
        for fault in faults:
            if fault not in stored.faults:
                log.warning("House Rules: %s", fault)
        stored.faults, stored.title = faults, self._title
        self.accept(stored.rows if wholly else [])

    def accept(self, rows: Sequence[Tracked]) -> None:
        for row in rows:
            row.trust()
        self._stored.checked = self._stored.surveyed = False  # guesses about columns depend on the hints
        self._save()

    def look_again(self) -> None:
        """A page that has the game's tables was edited by hand."""
        self._stored.surveyed = False
        self._save()

    def pack(self, tracker: Tracker, elsewhere: Mapping[str, Tracker], python: Rules, players: str) -> PackSpec:
        from bot.house.checking import check_rows  # noqa: PLC0415 - an idle poll judges nothing

        stored = self._stored
        headers = {table.name: [each.name for each in table.fields] for table in stored.layout.tables}
        if not stored.surveyed or players != stored.layout.players or outline(tracker, elsewhere) != headers:
            layout = Layout(with_packs(survey(tracker, elsewhere, stored.layout), python), players)
            stored.checked &= layout == stored.layout
            stored.layout, stored.surveyed = layout, True
            self._save()
        if not self.is_checked:
            known = [(row.mistake, row.warnings) for row in stored.rows]
            check_rows(stored.rows, stored.layout)
            for row, (mistake, warnings) in zip(stored.rows, known, strict=True):
                if row.mistake not in ("", mistake):
                    log.warning("%s", describe_mistake(row))
                for warning in (each for each in row.warnings if each not in warnings):
                    log.warning("%s", _describe_warning(row, warning))
            stored.checked, stored.checked_by = True, _EDITION
            self._save()
        return _pack_of([copy(row) for row in stored.rows], stored.layout)

    def problems(self, bot: str) -> list[str]:
        found = self.faults
        for row in self.rows:
            found += [describe_mistake(row)] if row.mistake else []
            found += [describe_change(row, bot)] if row.awaiting else []
        return found

    def warnings(self) -> list[str]:
        """Readings that may surprise, of rules that are in force."""
        return self.page_warnings + [_describe_warning(row, each) for row in self.rows for each in row.warnings]

    def rename(self, change: Callable[[str], str]) -> Callable[[Address], Address]:
        """Apply a renaming, wikitext to wikitext. The result gives the new address of each hidden cell."""
        stored, hidden = self._stored, set[str]()
        on_tracker = spellings(
            ["", "player", *(name for table in stored.layout.tables for name in (table.name, *table.titles))]
        )

        def renamed(text: HouseRow) -> HouseRow:
            table, _, column = fold(text.title).rpartition("'s ")
            is_hidden = any(word in fold(text["Type"]) for word in ("hidden", "secret"))
            if text.kind == "declaration" and (is_hidden or table not in on_tracker):
                hidden.add(column)
            return replace(text, sources=tuple((header, change(source)) for header, source in text.sources))

        for row in stored.rows:
            row.latest = renamed(row.latest)
            row.trusted, row.good = (text and renamed(text) for text in (row.trusted, row.good))
        tables = [
            replace(
                table,
                name=change(table.name),
                fields=tuple(
                    replace(each, name=change(each.name), things=tuple(map(change, each.things)))
                    for each in table.fields
                ),
            )
            for table in stored.layout.tables
        ]
        stored.layout, stored.checked = Layout(tuple(tables), change(stored.layout.players)), False
        self._save()

        def follow(address: Address) -> Address:
            """Rows' names and values are left to the caller, who renames those of every pack."""
            if fold(address.column) in hidden:
                return Address(hidden_table(change(key_of(address.table))), address.row, change(address.column))
            action, mark, counted_for = address.column.partition("#")
            is_house_limit = address.table == USES and action.startswith("house")
            return address._replace(column=action + mark + change(counted_for)) if is_house_limit else address

        return follow


@keeping_last
def _pack_of(rows: list[Tracked], layout: Layout) -> PackSpec:
    from bot.house.compiling import pack_of  # noqa: PLC0415 - an idle poll judges nothing

    return pack_of(rows, layout)


def _take_in_new_columns(tracked: Sequence[Tracked], rows: Sequence[HouseRow], *, by_admin: bool) -> None:
    """The first edition passed over these columns, so to find notes in them is not to find a change.

    Words that would alter a rule are left to await acceptance, unless an admin has just saved them.
    """

    def is_taken_in(header: str, text: str) -> bool:
        return header in ("Kind", "On", "Channel") and (by_admin or not re.search(r"(?i)\b(?:private|posts?)", text))

    found = {row.title: tuple(cell for cell in row.sources if is_taken_in(*cell)) for row in rows}
    for row in tracked:
        cells = found.get(row.latest.title, ())
        row.latest = replace(row.latest, sources=row.latest.sources + cells)
        row.trusted, row.good = (
            text and replace(text, sources=text.sources + cells) for text in (row.trusted, row.good)
        )


def _called(row: Tracked) -> str:
    needs_when = row.latest.kind == "when" and not _SAYS_WHEN.match(row.title)
    return f'{_CALLED[row.latest.kind]} "{"When " if needs_when else ""}{row.title[:200]}"'


def _describe_warning(row: Tracked, warning: str) -> str:
    return f"Warning, of the {_called(row)}: {warning}"


def describe_mistake(row: Tracked) -> str:
    outcome = "Its last good text stands." if row.stands else "It is not in force until that is mended."
    return f"The {_called(row)} has a mistake. {row.mistake} {outcome}"


def describe_change(row: Tracked, bot: str) -> str:
    verb = "added" if not row.trusted else "changed" if row.on_page else "deleted"
    name = (row.trusted or row.latest)["Name"] or row.title[:200]
    return (
        f"{row.editor or 'Someone'} {verb} the {_called(row)}. That does not count until the Emperor accepts it, "
        f'with the comment "{bot}: accept {name}" or with `nomicbot rules accept`.'
    )
