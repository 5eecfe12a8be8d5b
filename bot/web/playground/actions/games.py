"""Choosing a game, and how it is set up."""

from collections.abc import Mapping
from pathlib import Path, PureWindowsPath

from bot.errors import UsageError
from bot.replay.case import read_cases
from bot.web.playground.drafts import Form
from bot.web.playground.new_games import fresh_game, loaded_game, players_tables
from bot.web.playground.visit import Visit


def leave(visit: Visit, form: Form) -> None:
    """For the list of games. The form has brought the drafts, which is all that it is for."""
    visit.focus = ""


def choose(visit: Visit, form: Form, files: Mapping[str, bytes]) -> None:
    visit.focus = "games"
    if "pack" in form:
        visit.begin(fresh_game(form["pack"]))
    elif "case" in form:
        _start_case(visit, form["case"])
    elif "last" in form and visit.last_game:
        game, drafts = visit.last_game
        visit.begin(game)
        visit.drafts = drafts
    else:
        _upload(visit, files)


def _start_case(visit: Visit, number: str) -> None:
    cases = {str(index): case for index, case in enumerate(visit.cases)}
    if number not in cases:
        raise UsageError("That case is not in the file that was loaded last. Choose one from the list.")
    visit.begin(loaded_game(cases[number]))


def _upload(visit: Visit, files: Mapping[str, bytes]) -> None:
    """Read a case file and its pages. If it has just one case, begin it."""
    uploaded = {PureWindowsPath(name).name: content for name, content in files.items() if name}
    names = [name for name in uploaded if name and (name.lower().endswith(".toml") or len(uploaded) == 1)]
    if len(names) != 1:
        raise UsageError("Choose one case file (.toml), together with any page files that it names.")
    cases = read_cases(Path(names[0]), uploaded=uploaded)
    if len(cases) == 1:
        visit.begin(loaded_game(cases[0]))
    else:
        visit.focus = "case"
    visit.cases = cases


def choose_players(visit: Visit, form: Form) -> None:
    game, table = visit.game, form.get("table", "")
    if not (players := players_tables(game).get(table)):
        raise UsageError("That table is no longer in the tracker. Choose another.")
    game.amend(players=(*players, game.loaded.case.emperor))
    visit.actor = players[0]
    visit.settle()
    visit.focus, visit.note = "actor", f"The players are the rows of the {table} table."


def explain_edits(visit: Visit, form: Form) -> None:
    visit.focus, is_on = "explain-edits", form.get("explain") == "on"
    visit.game.amend(explain_edits=is_on)
    visit.settle()
    visit.note = f"The game is played again from its start, with explain_edits {'on' if is_on else 'off'}."
