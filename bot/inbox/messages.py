"""Putting a thread's messages on the timeline: which are new, late, edited or gone."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from datetime import datetime, timedelta

from bot.game.hiatus import FOREVER
from bot.game.view import WATCH
from bot.inbox.identity import comment_keys, digest_of
from bot.ledger.facts import Fact
from bot.ledger.reader import AT_ONCE
from bot.ledger.records import Item, ThreadRecord
from bot.polling.poll import Poll
from bot.sites.protocols import Thread
from parsers.blog.messages import Author, Comment, Post
from parsers.blog.speech import shortened

SURVEYED = Fact("surveyed", datetime)  # the horizon of the last survey
REREAD = timedelta(minutes=15)  # to catch edits; also how long a stale copy of a thread may hold things up


def store_messages(
    poll: Poll, thread: Thread, old: ThreadRecord | None, seen: datetime, *, is_whole: bool
) -> Sequence[Comment]:
    """Return the comments that had to be looked at, the bot's among them."""
    ledger, post = poll.ledger, thread.post
    is_followed = _is_followed(post, old, min(seen, poll.now))  # the timeline is ahead if a clock has been set back
    seen = max(seen, poll.now)
    start = _already_stored(poll, thread, old)
    rest = thread.comments[start:]
    if start and old and post == old.post and all(comment.author.is_bot for comment in rest):
        return rest
    # A comment with an id may be stored under any time, since its own can be changed.
    since = min((AT_ONCE if each.id else each.time for each in rest), default=FOREVER) if start else AT_ONCE
    known = ledger.digests(post.id, since)
    intake = _Intake(poll, seen, is_followed, poll.deadlines.get(post.id) if old and not old.complete else None)
    for position, item in _messages(poll, thread, start, {key: digest for key, (digest, _) in known.items()}, seen):
        if item.key in known:
            digest, is_pending = known.pop(item.key)
            intake.update(item, position, digest, is_pending=is_pending)
        else:
            intake.add(item, position)
    for author in intake.authors:
        ledger.see_account(author)
    if is_whole and not start:
        for key in (key for key, (digest, _) in known.items() if digest):
            ledger.mark_deleted(key)
    return rest


class _Intake:
    """Stores the messages of one reading of a thread, the post first."""

    def __init__(self, poll: Poll, seen: datetime, is_followed: bool, deadline: datetime | None) -> None:
        """`deadline` is that of the thread's Event, if the blog has been keeping comments from the bot."""
        self._poll, self._seen, self._is_followed, self._deadline = poll, seen, is_followed, deadline
        self._post_due = poll.now  # no comment comes before its post
        self.authors: dict[Author, None] = {}  # of the new messages

    def add(self, item: Item, position: int) -> None:
        poll, written, digest = self._poll, item.time, digest_of(item.html)
        self.authors[item.author] = None
        is_history = not self._is_followed and written < poll.now - 2 * REREAD  # a search may take that long to find it
        if written < poll.origin.since or is_history or item.author.is_bot:
            poll.ledger.put_item(item, None, written, position, digest)
            return
        is_late = written < poll.now
        due = max(self._seen if is_late else written, self._post_due)
        if item.kind == "post":
            self._post_due = due
        elif self._deadline and written <= self._deadline:
            due = min(due, self._deadline)
        if due != written:
            item = replace(item, time=due, written=written)
        # A deadline that has passed is held for such a comment, which must come before the hold is looked at again.
        poll.ledger.put_item(item, due if due >= poll.now else AT_ONCE, written, position, digest)

    def update(self, item: Item, position: int, old_digest: str, *, is_pending: bool) -> None:
        """Take in a message that is stored already, and may have been edited."""
        poll, ledger, seen, digest = self._poll, self._poll.ledger, self._seen, digest_of(item.html)
        is_edited, may_move = digest != old_digest, is_pending and item.kind == "post"
        stored = ledger.item(item.key) if is_edited or may_move else None
        if stored is None:
            return
        not_before = seen if is_edited and is_pending else stored.not_before
        if may_move:  # a post placed at the end of its minute moves up when its first comment comes
            self._post_due = stored.time if item.time < poll.now else min(stored.time, item.time)
            moved = replace(item, time=self._post_due, not_before=not_before, written=stored.written)
            ledger.put_item(moved, self._post_due, item.time, position, digest)
            return
        ledger.revise_item(replace(stored, html=item.html, not_before=not_before), digest)
        if not is_pending and stored.html != item.html and item.time >= poll.origin.since:
            edit = replace(item, key=f"{item.key}|edited", kind="edited", time=seen, was=stored.html)
            ledger.put_item(edit, seen, item.time, position)


def _is_followed(post: Post, old: ThreadRecord | None, now: datetime) -> bool:
    """What was written while the bot was not following a thread is history, not news that came late."""
    if old is None:
        return post.time >= now - WATCH
    return old.stale_since is not None or old.read_to >= now - 4 * REREAD


def _already_stored(poll: Poll, thread: Thread, old: ThreadRecord | None) -> int:
    """How many comments can be passed over, because the thread has only grown since the ledger's last record of it."""
    record, before = poll.services.stored_threads.pop(thread.post.id, (None, ()))
    comments, count = thread.comments, len(before)
    if record != old or comments[:count] != before:
        return 0
    if all(comment.author.is_bot for comment in comments[count:]):
        return count
    while 0 < count < len(comments) and comments[count - 1].time >= comments[count].time.replace(microsecond=0):
        count -= 1  # a comment's identity may depend on the others in its second
    return count


def _messages(
    poll: Poll, thread: Thread, start: int, stored: Mapping[str, str], seen: datetime
) -> Iterator[tuple[int, Item]]:
    """A thread's post, and players' comments from `start` on, each with its position."""
    post = thread.post
    unseen_at = min(poll.facts.get(SURVEYED) or AT_ONCE, seen)
    yield (
        -1,
        Item(post.id, "post", post.id, post.author, post.time, shortened(post.html), post.url, not_before=unseen_at),
    )
    comments = {place: each for place, each in enumerate(thread.comments[start:], start) if not each.author.is_bot}
    notices = [each for each in thread.comments[start:] if each.author.is_bot]
    keys = comment_keys(poll.ledger, post.id, list(comments.values()), notices, stored)
    preceding = _preceding_times(thread, start)
    for key, (position, comment) in zip(keys, comments.items(), strict=True):
        text, url = shortened(comment.html), comment.url or post.url
        not_before = max(unseen_at, min(preceding[position], seen))
        yield position, Item(key, "comment", post.id, comment.author, comment.time, text, url, not_before=not_before)


def _preceding_times(thread: Thread, start: int) -> dict[int, datetime]:
    """By the position of each comment from `start` on, the latest time on any message that arrived before it."""
    times, latest = {}, (thread.comments[start - 1] if start else thread.post).time
    for position, comment in sorted(enumerate(thread.comments[start:], start), key=lambda pair: pair[1].id or 0):
        times[position], latest = latest, max(latest, comment.time)
    return times
