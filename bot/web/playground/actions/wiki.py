"""Editing cells and pages by hand."""

from bot.errors import UsageError
from bot.replay.case import TRACKER
from bot.reports.tables import ShownCell
from bot.web.playground.drafts import PAGE, Form, UnsavedText, fingerprint
from bot.web.playground.edits import cell_edit, page_edit
from bot.web.playground.new_games import is_another_game, own_game
from bot.web.playground.visit import Visit

_UNCHANGED = "Nothing has changed, so no step is taken."


def open_cell(visit: Visit, form: Form) -> None:
    cell = _cell(visit, form)
    if visit.cell and visit.cell.id != cell.id:
        visit.focus = "value"
        raise UsageError("Save or cancel this edit before you open another cell.")
    if cell.text is None:
        _focus_on_page(visit, TRACKER)
        visit.find = cell.address.row or cell.address.column
        raise UsageError(f"{cell.problem} Mend it here.")
    visit.cell, visit.focus = cell, "value"


def close_cell(visit: Visit, form: Form) -> None:
    visit.drafts.edits.pop(form.get("cell", ""), None)
    visit.cell, visit.focus = None, form.get("cell", "")


def set_cell(visit: Visit, form: Form) -> None:
    open_cell(visit, form)
    cell, tracker, step = _cell(visit, form), visit.game.sandbox.tracker, None
    if edit := visit.drafts.edits.get(cell.id):
        warning = f'{cell.name} has changed to "{cell.text}" since you opened it.'
        _warn_once_if_behind(edit, tracker.source(cell.address) or "", warning)
        step = cell_edit(visit.one_of_the_cast(edit.by), tracker, cell.address, edit.text)
    if step:
        visit.game.play(step)
    visit.settle()
    close_cell(visit, form)
    visit.note = f"{step.by} changed {cell.name}." if step else _UNCHANGED


def _cell(visit: Visit, form: Form) -> ShownCell:
    visit.focus, key = "tracker", form.get("cell", "")
    if cell := visit.cell_with(key):
        return cell
    edit = visit.drafts.edits.get(key)
    raise UsageError("That cell is no longer in the tracker." + (f' You typed "{edit.text}".' if edit else ""))


def save_page(visit: Visit, form: Form) -> None:
    title = _focus_on_page(visit, form.get("page", ""))
    current = visit.game.page_text(title)
    edit = visit.drafts.edit_of(PAGE + title, current, visit.actor)
    _warn_once_if_behind(edit, current, f"{title} has changed since you began.")
    if title == TRACKER and is_another_game(visit.game, edit.text):
        _begin_own_game(visit, edit.text)
    elif step := page_edit(visit.one_of_the_cast(edit.by), title, current, edit.text):
        visit.play(step, f"{step.by} saved {title}.")
    else:
        visit.note = _UNCHANGED
    visit.drafts.edits.pop(PAGE + title, None)


def discard(visit: Visit, form: Form) -> None:
    title = _focus_on_page(visit, form.get("page", ""))
    visit.drafts.edits.pop(PAGE + title, None)
    visit.note = f"This is {title} as it is saved."


def _focus_on_page(visit: Visit, title: str) -> str:
    if title not in visit.pages:
        raise UsageError(f'This game has no page "{title}".')
    visit.focus = f"page-{visit.pages.index(title)}"
    return title


def _warn_once_if_behind(edit: UnsavedText, current: str, warning: str) -> None:
    if edit.is_behind(current):
        edit.base = fingerprint(current)
        raise UsageError(f"{warning} Save again to put your text in its place.")


def _begin_own_game(visit: Visit, tracker: str) -> None:
    drafts = visit.drafts
    visit.begin(own_game(visit.game, tracker))
    for title in drafts.page_titles:
        edit = drafts.edits[PAGE + title]
        edit.base, edit.by = fingerprint(visit.game.page_text(title)), visit.game.loaded.case.emperor
    visit.drafts, visit.focus = drafts, "top"
    visit.note = 'That tracker has other players, so it begins a new game. The last one is under "Choose a game".'
