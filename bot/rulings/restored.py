"""A ledger restored from a backup judges again what the bot has already ruled on. The sites have the last word.

Mostly the same ruling comes out. It need not, if a secret told since is lost or a comment has been edited.
"""

from contextlib import suppress
from dataclasses import replace

from bot.engine.hidden import is_hidden
from bot.engine.ruling import Change, tracker_edits
from bot.game.cells import value_in
from bot.ledger.entry import Entry
from bot.ledger.notice import Notice
from bot.polling.poll import Poll
from bot.sites.protocols import Revision
from parsers.tracker import Unreadable


def adopt_save(poll: Poll, entry: Entry, saved: Revision) -> None:
    """If the ledger had forgotten this save, make the ruling say what the save did."""
    parent = poll.tracker.under_forgotten(saved)
    if parent is None:
        return
    before, after = poll.tracker.parse(parent.text), poll.tracker.parse(saved.text)
    with suppress(Unreadable):
        if not before.edit(tracker_edits(entry.ruling.visible)).changed(after):
            return
    made = [Change(cell, value_in(before, cell), value_in(after, cell)) for cell in before.changed(after)]
    hidden = [change for change in entry.ruling.changes if is_hidden(change.address)]
    lines = ["This was ruled on before the ledger was restored, and its working is lost."]
    entry.ruling = replace(entry.ruling, changes=made + hidden, lines=lines, announcements=[])
    poll.report(f"The restored ledger would have ruled otherwise on {entry.ref}. The first ruling stands.", saved.id)


def adopt_notice(poll: Poll, entry: Entry) -> bool:
    """Whether the blog has a notice about this ruling that the ledger lacks. If so, the ledger now has it."""
    ledger = poll.ledger
    lost = "(A notice from before the ledger was restored.)"
    notice = Notice(entry.ref, ledger.count_notices(entry.ref) + 1, entry.post, lost, poll.now, stage="seen")
    if poll.services.preview or not ledger.has_marker(notice.post, notice.marker):
        return False
    ledger.add_notice(notice)
    return True
