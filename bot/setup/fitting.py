"""Which built-in packs suit a tracker, and with which mappings."""

from contextlib import closing, suppress
from dataclasses import dataclass, field
from datetime import UTC, datetime

from bot.config.packs import PYTHON_PACKS, built_in
from bot.engine.glossary import Glossary
from bot.engine.pack import PackSpec
from bot.engine.rows import Player
from bot.engine.rules import Rules, shapes_of, tracker_tables
from bot.engine.specs import TableSpec
from bot.engine.state import State
from bot.ledger.ledger import Ledger
from bot.setup.needs import Need, key_header, needs_of
from parsers.names import fold
from parsers.terms import Renaming, plural
from parsers.tracker import Tracker
from parsers.tracker.shapes import NAME_HEADERS, stem


@dataclass
class Fit:
    pack: str
    terms: dict[str, str] = field(default_factory=dict)
    columns: dict[str, str] = field(default_factory=dict)
    guessed: set[str] = field(default_factory=set)  # those of `columns` that only their contents suggest
    needs: list[Need] = field(default_factory=list)  # with the mappings applied

    @property
    def unmet(self) -> list[Need]:
        """Without the columns of a table that is missing altogether."""
        absent = {need.name for need in self.needs if need.kind == "table" and not need.is_met}
        return [need for need in self.needs if not need.is_met and need.table not in absent]

    @property
    def is_good(self) -> bool:
        """Whether the players' table is there, and half of all the cells that the pack reads, by their names."""
        cells = [need.is_met and need.ours not in self.guessed for need in self.needs if need.kind != "table"]
        return self.needs[0].is_met and 2 * sum(cells) >= len(cells)


def fitting_packs(text: str) -> list[Fit]:
    with closing(Ledger()) as blank:
        fits = [_fit(built_in(name), text, blank) for name in PYTHON_PACKS]
    return [fit for fit in fits if fit.is_good]


def _fit(pack: PackSpec, text: str, blank: Ledger) -> Fit:
    fit = Fit(pack.name)

    def look() -> State:
        glossary = Glossary(fit.terms, fit.columns)
        tracker = Tracker(text, shapes_of([pack], glossary))
        state = State(datetime.now(UTC), Rules([pack], glossary=glossary), tracker, blank.cells, "", lambda *_: "")
        fit.needs = list(needs_of(pack, state))
        return state

    for kinds in (("table",), ("column", "value")):  # a table must be found before its columns can be
        look()
        for need in fit.needs:
            if need.kind in kinds and need.likely and not need.is_met and need.ours not in fit.columns:
                fit.columns[need.ours] = need.likely
                fit.guessed |= {need.ours} if need.is_guess else set()
    tracker = look().tracker
    for players in [TableSpec(table).key for table in tracker_tables(pack) if issubclass(table, Player)]:
        # What a game calls its players is a word of the game, and not only a header.
        if word := _word_for(players, fit.columns.get(players) or key_header(tracker, players)):
            with suppress(ValueError):
                Renaming(players, word)
                fit.terms[players] = word
                fit.columns.pop(players, None)
    look()
    return fit


def _word_for(ours: str, header: str) -> str:
    """The singular noun in a table's key header, unless that is the pack's own or says nothing."""
    if stem(header) in (*NAME_HEADERS, stem(ours)) or "name" in fold(header).split():
        return ""
    singulars = [header[:-3] + "y", header[:-1], header[:-2]] if header.endswith("s") and header[-2:] != "ss" else []
    return next((word for word in singulars if plural(word) == header), header)
