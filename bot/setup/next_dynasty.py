"""Choosing a next dynasty's packs, and checking its tracker as `doctor` would, on a ledger in memory."""

from collections.abc import Iterator
from contextlib import closing, contextmanager
from dataclasses import replace
from typing import Any

from bot.config.dynasties import GameFiles
from bot.config.packs import BUILT_IN
from bot.errors import unlogged
from bot.game.old_house_rules import LEFT_BEHIND, digest_of
from bot.game.orders import Handover
from bot.game.view import GameView
from bot.ledger.ledger import Ledger
from bot.polling.poll import Poll
from bot.reports.wording import quoted
from bot.service.dynasties import NextDynasty
from bot.service.poll import read_wiki
from bot.service.startup import open_wiki, packs_of
from bot.setup.check_game import check_game, no_page
from bot.setup.check_names import check_officers
from bot.setup.check_wiki import check_rights
from bot.setup.checklist import Checklist
from bot.setup.fitting import Fit
from bot.setup.needs import needs_of
from parsers.blog.messages import Author
from parsers.names import listed

_FOR_ANY_GAME = ("house", "votes")
_MAX_WARNINGS = 5


class _Findings(Checklist):
    """Without their fixes, which are for someone who has the config."""

    def __init__(self) -> None:
        super().__init__(lambda line: None)
        self.failures: list[str] = []
        self.warnings: list[str] = []

    def fail(self, text: str, fix: str = "") -> None:
        super().fail(text, fix)
        self.failures.append(text)

    def warn(self, text: str, fix: str = "") -> None:
        super().warn(text, fix)
        self.warnings.append(text)


def check_next_dynasty(files: GameFiles, old: Poll, handover: Handover) -> NextDynasty:
    wiki, tracker = open_wiki(files.written), handover.tracker
    if tracker not in wiki.latest([tracker]).ids:
        return NextDynasty({}, [no_page(wiki, tracker)], [], [])
    chosen: dict[str, Any] = {"game.emperor": handover.emperor, "game.tracker": tracker, "game.since": None}
    chosen |= _choose_packs(files, old, chosen)
    left_behind = _unfitting_rules(files, old, chosen)
    out = _Findings()
    with _trial(files, old, chosen, left_behind) as view:
        if not view.tracker.current.tables:
            out.fail("The page has no table.")
        check_game(out, view, wiki)
        check_officers(out, view.config, None, wiki)
        check_rights(out, view.services, wiki)
        remarks = [f"Its packs: {listed(view.config.game.packs)}.", *_of_house_rules(view, left_behind)]
    return NextDynasty(chosen, out.failures, remarks + out.warnings[:_MAX_WARNINGS], left_behind)


@contextmanager
def _trial(files: GameFiles, old: Poll, chosen: dict[str, Any], left_behind: list[str]) -> Iterator[GameView]:
    """The next dynasty as it would begin."""
    config = files.with_choices(chosen | {"game.mode": "advise"})
    with closing(Ledger()) as scratch, unlogged():
        for account, name in old.ledger.account_names().items():
            scratch.see_account(Author(account, name))  # they tell which table is the players'
        scratch.put(LEFT_BEHIND, left_behind)
        yield read_wiki(replace(old.services, config=config, packs=packs_of(files, config), ledger=scratch))


def _choose_packs(files: GameFiles, old: Poll, chosen: dict[str, Any]) -> dict[str, Any]:
    """Of the config's packs, those that suit the tracker. With none, its words go too, and House Rules come."""
    written = files.written
    every = dict.fromkeys(name.lower() if name.lower() in BUILT_IN else name for name in written.game.packs)
    names = [name for name in every if name not in _FOR_ANY_GAME]
    with _trial(files, old, chosen, []) as view:
        fits = [Fit(pack.name, needs=list(needs_of(pack, view.state()))) for pack in view.services.packs.python]
    unsuited = {name: fit.pack.lower() for name, fit in zip(names, fits, strict=True) if fit.needs and not fit.is_good}
    kept = [name for name in every if name not in unsuited]
    dropped = [f"packs.{name}" for name in written.packs if name.lower() in unsuited.values()]
    if len(unsuited) == len(names):
        kept += [] if written.game.uses("house") else ["house"]
        dropped += [f"{table}.{key}" for table in ("terms", "columns", "tables") for key in getattr(written, table)]
        dropped += ["upkeep.defaults"]
    return {"game.packs": kept} | dict.fromkeys(dropped)


def _unfitting_rules(files: GameFiles, old: Poll, chosen: dict[str, Any]) -> list[str]:
    """The digests of the old dynasty's House Rules that would be mistakes in the new one."""
    inherited = {digest_of(row.trusted) for row in old.rulebook.house.rows if row.trusted} if old.rulebook.house else ()
    candidates = {*inherited, *(old.facts.get(LEFT_BEHIND) or ())}
    left: list[str] = []
    while True:  # a rule may need a term or a column that has just been left behind
        with _trial(files, old, chosen, left) as view:
            view.rulebook.bring_up_to_date()
            rows = view.rulebook.house.rows if view.rulebook.house else []
            unfitting = candidates.intersection(digest_of(row.latest) for row in rows if row.mistake)
        if not unfitting:
            return left
        left += sorted(unfitting)


def _of_house_rules(view: GameView, left_behind: list[str]) -> Iterator[str]:
    title, house = view.config.game.house_rules, view.rulebook.house
    if house and house.rows:
        rows = listed([quoted(row.title) for row in house.rows])
        yield f'These rows of "{title}" are in force: {rows}. Delete any that belong to the last dynasty.'
    if left_behind:
        yield f"Rows there that do not fit this tracker, and are passed over until they are edited: {len(left_behind)}."
