"""Reminding an Event's parties that its time is nearly up."""

from datetime import timedelta

from bot.engine.hooks import describe_event
from bot.engine.state import when
from bot.ledger.notice import Notice
from bot.polling.poll import Poll

_TOO_LATE = timedelta(minutes=10)  # before a deadline, for a reminder to be of use


def queue_reminders(poll: Poll) -> None:
    lead = poll.config.game.reminder
    waiting = {entry.queue for entry in poll.held_entries}
    for post, deadline in poll.deadlines.items():
        is_time = deadline - lead <= poll.now < deadline - _TOO_LATE
        if not is_time or post in waiting or poll.retired:
            continue
        ref, item = poll.ledger.ref_for(f"{post}|reminder"), poll.ledger.item(post)
        is_brief = item is not None and item.time >= deadline - lead  # the Event's own notice is reminder enough
        if not is_brief and not poll.in_hiatus(poll.now) and not poll.ledger.count_notices(ref):
            kind, cells = describe_event(poll.state(), post)
            standing = ", ".join(f"{column} {value}" for column, value in cells.items())
            text = f"Reminder: this {kind} ends at {when(poll.play_resumes(deadline))}. As it stands: {standing}."
            poll.ledger.add_notice(Notice(ref, 0, post, text, poll.now, expires=deadline - _TOO_LATE))
