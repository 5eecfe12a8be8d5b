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
    followed = _is_followed(post, old, min(seen, poll.now))  # the timeline is ahead if a clock has been set back
    seen = max(seen, poll.now)
    start = _already_stored(poll, thread, old)
    rest = thread.comments[start:]
    if start and old and post == old.post and all(comment.author.is_bot for comment in rest):
        return rest
    # A comment with an id may be stored under any time, since its own can be changed.
    since = min((AT_ONCE if each.id else each.time for each in rest), default=FOREVER) if start else AT_ONCE
    known = ledger.digests(post.id, since)
    post_due, authors = poll.now, dict[Author, None]()
    for position, item in _messages(poll, thread, start, {key: digest for key, (digest, _) in known.items()}, seen):
        digest = digest_of(item.html)
        was, pending = known.pop(item.key, (None, True))
        written = item.time
        if was is None:
            authors[item.author] = None
            is_late = written < poll.now
            is_history = not followed and written < poll.now - 2 * REREAD  # a search may take that long to find it
            if written < poll.origin.since or is_history or item.author.is_bot:
                ledger.put_item(item, None, written, position, digest)
                continue
            due = max(seen if is_late else written, post_due)
            post_due = due if item.kind == "post" else post_due
            if due != written:
                item = replace(item, time=due, written=written if is_late else None)
            ledger.put_item(item, due, written, position, digest)
        elif pending and item.kind == "post" and (stored := ledger.item(item.key)):
            # A post placed at the end of its minute moves up when its first comment comes.
            post_due = stored.time if written < poll.now else min(stored.time, written)
            not_before = stored.not_before if was == digest else seen
            moved = replace(item, time=post_due, not_before=not_before, written=stored.written)
            ledger.put_item(moved, post_due, written, position, digest)
        elif was != digest and (stored := ledger.item(item.key)):
            not_before = seen if pending else stored.not_before
            ledger.revise_item(replace(stored, html=item.html, not_before=not_before), digest)
            if not pending and stored.html != item.html and written >= poll.origin.since:
                edit = replace(item, key=f"{item.key}|edited", kind="edited", time=seen, was=stored.html)
                ledger.put_item(edit, seen, written, position)
    for author in authors:
        ledger.see_account(author)
    for key, (digest, _) in known.items() if is_whole and not start else ():
        if digest:
            ledger.mark_deleted(key)
    return rest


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
