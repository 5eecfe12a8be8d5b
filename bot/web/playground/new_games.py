"""Games to begin: a sample, a case, or one on the user's own tracker."""

from contextlib import suppress
from pathlib import Path

import tomli_w

from bot.demo.samples import sample_game
from bot.engine.glossary import VERBATIM
from bot.engine.rules import Rules, shapes_of
from bot.replay.case import TRACKER, LoadedCase, read_cases
from bot.reports.tables import is_grid
from bot.web.playground.playthrough import Playthrough, amended
from parsers.names import fold
from parsers.tracker import Tracker, Unreadable

_HOUSE_RULES = "House Rules"
_FIRST_RULES = """{| class="wikitable"
! Phrase !! Limit !! Requires !! Effects
|-
| I roll a die || daily || || say "It comes up {DICE6}."
|}
"""


def fresh_game(sample: str) -> Playthrough:
    return Playthrough(amended(sample_game(sample), explain_edits=True), with_steps=False)


def loaded_game(loaded: LoadedCase) -> Playthrough:
    """If the case does not say who plays and just one table can list them, its rows do."""
    game = Playthrough(loaded)
    tables = players_tables(game)
    if len(tables) == 1 and not _names_its_players(loaded):
        (players,) = tables.values()
        game.amend(players=(*players, loaded.case.emperor))
    return game


def needs_players(game: Playthrough) -> bool:
    return not _names_its_players(game.loaded) and len(players_tables(game)) > 1


def _names_its_players(loaded: LoadedCase) -> bool:
    return bool(loaded.case.players) or any(step.by for step in loaded.case.steps)


def players_tables(game: Playthrough) -> dict[str, list[str]]:
    """The rows of each table that could list the players. There are none if a pack knows which does."""
    if Rules(game.loaded.packs.python).players_table:
        return {}
    tracker = game.sandbox.start
    return {table: rows for table, rows in _rows(tracker).items() if rows and not is_grid(tracker, table)}


def _rows(tracker: Tracker) -> dict[str, list[str]]:
    found = {}
    for table in tracker.tables:
        with suppress(Unreadable):
            found[table] = tracker.rows(table)
    return found


def _names(tracker: Tracker) -> set[str]:
    return {fold(name) for rows in _rows(tracker).values() for name in rows}


def is_another_game(game: Playthrough, text: str) -> bool:
    """Whether this tracker has new rows and has lost most of the players, and so is no mere edit."""
    known = _names(game.sandbox.start) | _names(game.sandbox.tracker)
    names = _names(Tracker(text, game.sandbox.shapes))
    players = {fold(name) for name in game.view.state().players()}
    new, kept = names - known, names & (players or known)
    has_lost_most = not kept or 2 * len(kept) < len(players)
    return has_lost_most and len(new) > len(kept)


def own_game(last: Playthrough, tracker: str) -> Playthrough:
    """With those packs of the `last` game that fit the tracker. Its House Rules stay if they fit, or are the user's."""
    rules = last.page_text(_HOUSE_RULES)
    game = _game_on(last, tracker, rules or _FIRST_RULES)
    is_samples = rules == last.loaded.pages.get(_HOUSE_RULES, "").rstrip() and last.loaded.case.steps
    return _game_on(last, tracker, _FIRST_RULES) if is_samples and game.view.rulebook.house_problems() else game


def _game_on(last: Playthrough, tracker: str, house_rules: str) -> Playthrough:
    case, fitting = last.loaded.case, _fitting_packs(last, tracker)
    pages = {title: last.page_text(title) for title in last.loaded.pages} if fitting else {}
    pages |= {TRACKER: tracker, _HOUSE_RULES: house_rules}
    data = {
        "title": "Your own game",
        "packs": [*fitting, "house"],
        "emperor": "Emperor",
        "explain_edits": case.explain_edits,
        "settings": {pack: keys for pack, keys in case.settings.items() if pack in fitting},
        "steps": [],
        "pages": {title: text + "\n" for title, text in pages.items()},  # a line break tells a text from a file's name
    }
    return loaded_game(read_cases(Path("case.toml"), tomli_w.dumps(data))[0])


def _fitting_packs(game: Playthrough, text: str) -> list[str]:
    """Its packs of moves if the tracker has all their tables, and `votes`."""
    shapes = shapes_of(game.loaded.packs.python, VERBATIM)
    tables = {fold(table) for table in Tracker(text, shapes).tables}
    fits = all(fold(shape.name) in tables for shape in shapes)
    names = [name for name in game.pack_names if name.lower() != "house"]
    return [name for name in names if fits or name.lower() == "votes"]
