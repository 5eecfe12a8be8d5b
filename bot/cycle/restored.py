"""A ledger restored from a backup judges again what the bot has already ruled on. The sites have the last word.

Mostly the same ruling comes out. It need not, if a secret told since is lost or a comment has been edited.
"""

from contextlib import suppress
from dataclasses import replace

from bot.cycle.board import value_in
from bot.cycle.context import Cycle
from bot.engine.ruling import Change, is_hidden, tracker_edits
from bot.ledger.records import Entry, Notice
from bot.sites.protocols import Revision
from parsers.tracker import Unreadable


def adopt_save(cycle: Cycle, entry: Entry, saved: Revision) -> None:
    """If the ledger had forgotten this save, make the ruling say what the save did."""
    parent = cycle.board.under_forgotten(saved)
    if parent is None:
        return
    before, after = cycle.board.tracker(parent.text), cycle.board.tracker(saved.text)
    with suppress(Unreadable):
        if not before.edit(tracker_edits(entry.ruling.visible)).changed(after):
            return
    made = [Change(cell, value_in(before, cell), value_in(after, cell)) for cell in before.changed(after)]
    hidden = [change for change in entry.ruling.changes if is_hidden(change.address)]
    lines = ["This was ruled on before the ledger was restored, and its working is lost."]
    entry.ruling = replace(entry.ruling, changes=made + hidden, lines=lines, announcements=[])
    cycle.report(f"The restored ledger would have ruled otherwise on {entry.ref}. The first ruling stands.", saved.id)


def adopt_notice(cycle: Cycle, entry: Entry) -> bool:
    """Whether the blog has a notice about this ruling that the ledger lacks. If so, the ledger now has it."""
    ledger = cycle.ledger
    lost = "(A notice from before the ledger was restored.)"
    notice = Notice(entry.ref, ledger.count_notices(entry.ref) + 1, entry.post, lost, cycle.now, stage="seen")
    if cycle.referee.preview or not ledger.has_marker(notice.post, notice.marker):
        return False
    ledger.add_notice(notice)
    return True
