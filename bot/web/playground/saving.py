"""The game so far as a case file, which expects just what happened."""

from typing import Any

import tomli_w

from bot.errors import UsageError
from bot.game.cells import value_in
from bot.replay.case import ExpectedTally
from bot.replay.cells import changed_cells, differences
from bot.replay.sandbox import Sandbox
from bot.reports.tables import is_grid
from bot.reports.tallies import tally_of
from bot.web.playground.clock import spelt_duration
from bot.web.playground.playthrough import Playthrough
from parsers.blog.messages import VOTABLE
from parsers.names import fold
from parsers.tracker import Unreadable

_SET_UP = {"emperor", "admins", "mode", "explain_edits", "settings", "begins", "start", "reported"}
_NO_END = "# There is no `end`: the tracker's layout changed in a way that a list of cells cannot describe.\n"


def case_file(game: Playthrough) -> str:
    sandbox, case = game.sandbox, game.loaded.case
    end = _end(sandbox)
    data: dict[str, Any] = {
        "title": case.title,
        "packs": game.pack_names,
        **case.model_dump(include=_SET_UP, exclude_defaults=True),
        "players": sandbox.blog.players,
        "dice": [int(face) if _is_number(face) else face for face in game.dice.rolled],
        "steps": [_step(sandbox, number) for number in range(1, len(sandbox.steps) + 1)],
        **({} if end is None else {"end": end}),
        **({"tallies": tallies} if (tallies := _tallies(game)) else {}),
        # Only a line break tells a page's text from a file's name.
        "pages": {title: text if "\n" in text else text + "\n" for title, text in game.loaded.pages.items()},
    }
    return (_NO_END if end is None else "") + tomli_w.dumps(data, multiline_strings=True)


def _is_number(face: str) -> bool:
    return face.isdecimal() and len(face) < 10 and str(int(face)) == face


def _step(sandbox: Sandbox, number: int) -> dict[str, Any]:
    step = sandbox.steps[number - 1]
    written = step.model_dump(exclude_defaults=True, exclude={"verdict", "moves", "says", "told"})
    if "wait" in written or not written:
        written["wait"] = spelt_duration(step.wait)
    if step.is_message:
        written["is"] = sandbox.verdict(number)
    elif sandbox.case.explain_edits and (found := sandbox.edit_verdict(number)):
        written |= {"is": found.verdict, "moves": list(found.moves)}
    if step.says:
        said = sandbox.said(number)
        written["says"] = [text for text in step.says if text in said]
    if told := [text for text in step.told if text in sandbox.told(number)]:
        written["told"] = told
    return written


def _end(sandbox: Sandbox) -> dict[str, Any] | None:
    start, final = sandbox.start, sandbox.tracker
    grids = {fold(table) for table in final.tables if is_grid(final, table)}
    end: dict[str, Any] = {}
    try:
        for address in changed_cells(start, final):
            value = value_in(final, address)
            if not address.table or fold(address.table) in grids:
                end[address.row or address.column] = value or ""
            elif isinstance(cells := end.setdefault(address.row, {}), dict):
                if address.column:
                    cells[address.column] = value or ""
                # A row that came or went is addressed through one of its columns.
                elif column := next(iter((start if value is None else final).columns(address.table)), None):
                    cells[column] = value is not None and (value_in(final, address._replace(column=column)) or "")
        return None if differences(start, final, end) else end
    except (Unreadable, UsageError):
        return None


def _tallies(game: Playthrough) -> dict[str, dict[str, object]]:
    if not (game.view.config.game.uses("votes") or game.loaded.case.tallies):
        return {}
    keys = [field.alias or name for name, field in ExpectedTally.model_fields.items()]
    posts = {number: game.sandbox.blog.posts[post] for number, post in game.threads.items()}
    counts = {number: tally_of(game.view, post).as_json() for number, post in posts.items() if post.category in VOTABLE}
    return {str(number): {key: count[key] for key in keys if count[key] != {}} for number, count in counts.items()}
