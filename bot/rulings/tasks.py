"""Ruling on what a happening sets off. With no thread of its own, it is announced on the standing post."""

from dataclasses import replace

from bot.engine.audience import PUBLIC
from bot.engine.ruling import Ruling
from bot.game.agenda import HELD_TASKS, TASKS, Task, TaskEdit
from bot.ledger.entry import Entry
from bot.polling.poll import Poll
from bot.reports.ruling_view import shown_to
from bot.reports.wording import quoted
from bot.rulings.account.verdicts import mark_illegal
from bot.rulings.apply import apply, apply_hidden
from bot.rulings.decide import Wait
from bot.rulings.dice import dice_for
from bot.rulings.happenings import note_upkeep
from bot.rulings.moves import refuse
from bot.rulings.restored import passed_save
from bot.rulings.shown_results import decide_what_is_owed


def take_task(poll: Poll, task: Task) -> Wait | None:
    """Rule on the first of the tasks."""
    post = poll.first_standing_post
    entry = Entry(poll.ledger.ref_for(task.key), task.key, "rule", poll.now, task.title, post=post, signature=task.rule)
    is_ruled_on = poll.ledger.entry(entry.ref) is not None
    ruling = None if is_ruled_on else decide_what_is_owed(poll, task, dice_for(poll, entry))
    if isinstance(ruling, Wait):
        return ruling
    poll.facts.put(TASKS, (poll.facts.get(TASKS) or [])[1:])
    if ruling is None:
        return None
    if ruling.verdict == "held":
        still_held = {held.key for held in poll.held_entries}
        poll.facts.put(
            HELD_TASKS, [*(each for each in poll.facts.get(HELD_TASKS) or [] if each.key in still_held), task]
        )
    elif ruling.verdict == "accepted" and not _is_worth_telling(ruling):
        if not ruling.visible:
            apply_hidden(poll, ruling)
            return None
        entry = replace(entry, kind="upkeep", title="keeping columns up", post="")
    _act_on(poll, entry, task, ruling)
    return None


def retry_task(poll: Poll, entry: Entry) -> Wait | None:
    task = next(each for each in poll.facts.get(HELD_TASKS) or [] if each.key == entry.key)
    entry.time = poll.now
    ruling = decide_what_is_owed(poll, task, dice_for(poll, entry), approved=entry.approved)
    if isinstance(ruling, Wait):
        return ruling
    is_moot = ruling.verdict == "accepted" and not ruling.set_off
    if is_moot and not entry.approved and (broken := _broken_rules(poll)):  # one may be the rule that it waits for
        ruling = Ruling("held", [f"The rule {quoted(broken[0])} has a mistake, and cannot run."])
    if ruling.verdict == "accepted" and not ruling.lines:
        outcome = "" if ruling.visible else " It changes nothing in the tracker."
        ruling.lines = ruling.public_lines = ruling.public_lines or [f"No longer held: {entry.title}.{outcome}"]
    _act_on(poll, entry, task, ruling)
    return None


def _broken_rules(poll: Poll) -> list[str]:
    """The titles of the house rules that would run by themselves, but for a mistake."""
    rows = poll.rulebook.house.rows if poll.rulebook.house else []
    return [row.title for row in rows if row.trusted and row.trusted.kind == "when" and not row.in_force]


def _is_worth_telling(ruling: Ruling) -> bool:
    """Not if it only keeps columns up, or if the edit that set it off shows all of it."""
    return bool(ruling.set_off) and bool(ruling.visible or ruling.lines or ruling.public_lines)


def _act_on(poll: Poll, entry: Entry, task: Task, ruling: Ruling) -> None:
    if ruling.verdict == "accepted" or passed_save(poll, entry.ref):
        entry.ruling = ruling
        apply(poll, entry)
    elif ruling.verdict == "rejected" and task.edit:
        _flag_edit(poll, entry, ruling, task.edit)
    else:
        refuse(poll, entry, ruling)


def _flag_edit(poll: Poll, entry: Entry, ruling: Ruling, edit: TaskEdit) -> None:
    entry.refuse(ruling)
    poll.record(entry)
    reasons = " ".join(shown_to(PUBLIC, entry, poll).lines)
    finding = f"{edit.player} made an edit of the tracker that the rules forbid. {reasons}"
    mark_illegal(poll, edit.revision, reasons)
    if not poll.config.upkeep.explain_edits:  # otherwise the status lists it by its verdict
        poll.report(finding, edit.revision)
    link = poll.services.wiki.diff_url(edit.revision)
    poll.notify(entry.ref, entry.post, f"{finding} The edit is left as it is: {link}", by=edit.player)
    note_upkeep(poll, entry.key)
