"""One reply to a message, however many moves or commands it holds."""

from bot.ledger.notice import Notice
from bot.ledger.reader import AT_ONCE
from bot.polling.poll import Poll

MAX_REPLY = 3500  # bytes, which leaves room under ExpressionEngine's 5,000 for what it adds


def ready_replies(poll: Poll) -> list[Notice]:
    """The notices to send, oldest first. Those that one message drew at one time are joined into the last of them."""
    unfinished = _unfinished_messages(poll)
    replies: list[Notice] = []
    latest_on: dict[str, Notice] = {}
    for notice in poll.ledger.notices("waiting"):
        if notice.cause in unfinished and notice.time == poll.now and not notice.sends:
            continue
        if (earlier := latest_on.get(notice.post)) and _can_join(poll, earlier, notice):
            earlier.stage, notice.text = "joined", f"{earlier.full_text}\n\n{notice.text}"
            poll.ledger.update_notice(earlier)
            poll.ledger.update_notice(notice)
        latest_on[notice.post] = notice
        replies.append(notice)
    return [notice for notice in replies if notice.stage == "waiting"]


def _unfinished_messages(poll: Poll) -> set[str]:
    """The keys of those whose later moves the timeline has stopped short of."""
    saving = {entry.item.key for entry in poll.ledger.entries("saving") if entry.item and entry.followers}
    pending = poll.ledger.next_item()
    return saving | ({pending[1].key} if pending and pending[0] == AT_ONCE else set())


def _can_join(poll: Poll, earlier: Notice, later: Notice) -> bool:
    is_same_message = bool(later.cause) and (earlier.cause, earlier.time) == (later.cause, later.time)
    is_unsent = not any(each.sends or poll.ledger.has_marker(each.post, each.marker) for each in (earlier, later))
    return is_same_message and is_unsent and len((earlier.full_text + later.full_text).encode()) <= MAX_REPLY
