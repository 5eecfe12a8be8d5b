"""Storing a thread as it was read: which of its messages are new, late, edited or gone."""

import hashlib
import re
from collections import Counter
from collections.abc import Iterator
from dataclasses import replace
from datetime import datetime, timedelta

from bot.game.hiatus import FOREVER
from bot.game.view import WATCH
from bot.game.watching import LAST_HEARD
from bot.ledger.reader import AT_ONCE, REF_PATTERN
from bot.ledger.records import Item, ThreadRecord
from bot.polling.poll import Poll
from bot.sites.protocols import Thread
from parsers.blog.messages import DECLARATION, PROPOSAL, Comment
from parsers.blog.speech import MAX_MARKUP, shortened

REREAD = timedelta(minutes=15)  # to catch edits; also how long a stale copy of a thread may hold things up
_AFTER_ALL_COMMENTS = 2**31  # as a position in a thread
_MARKER = re.compile(rf"\[ref(?:\s|&nbsp;)+({REF_PATTERN}(?:/\d+)?)\]")


def marker_in(comment: Comment) -> str | None:
    """The marker that ends one of the bot's notices. Earlier ones in it are only text."""
    markers = _MARKER.findall(comment.html) if comment.author.is_bot else []
    return f"[ref {markers[-1]}]" if markers else None


def store_thread(poll: Poll, thread: Thread, horizon: datetime, expected_activity: int) -> None:
    """Store a thread as read. With less activity than expected, it is a stale copy."""
    ledger, post = poll.ledger, thread.post.id
    old = ledger.thread(post)
    if len(thread.post.html) > MAX_MARKUP:
        thread = replace(thread, post=replace(thread.post, html=shortened(thread.post.html)))
    record = ThreadRecord(thread.post, thread.activity, horizon, thread.complete)
    if thread.activity < expected_activity:
        record.stale_since = (old and old.stale_since) or horizon
        if horizon - record.stale_since < REREAD:
            record.read_to = old.read_to if old else min(poll.now, horizon)
            poll.stale_threads.add(post)
        else:
            record.activity, record.stale_since = expected_activity, None
    if thread.post.status not in (None, "open") and not thread.post.resolved and old:
        resolved = horizon if old.post.status == "open" else old.post.resolved
        record.post = replace(thread.post, resolved=resolved)
    is_whole = thread.complete and post not in poll.stale_threads
    _store_messages(poll, thread, old, horizon, is_whole=is_whole)
    if is_whole and old:
        poll.services.stored_threads[post] = record, thread.comments
    _note_resolution(poll, record, old, horizon)
    _note_last_message(poll, thread)
    ledger.put_thread(record)
    poll.fresh_threads.add(post)


def _already_stored(poll: Poll, thread: Thread, old: ThreadRecord | None) -> int:
    """How many comments can be passed over, because the thread has only grown since the ledger's last record of it."""
    record, before = poll.services.stored_threads.pop(thread.post.id, (None, ()))
    comments, count = thread.comments, len(before)
    if record != old or comments[:count] != before:
        return 0
    while 0 < count < len(comments) and comments[count - 1].time >= comments[count].time.replace(microsecond=0):
        count -= 1  # a comment's identity depends on the others in its second
    return count


def _messages(thread: Thread, start: int) -> Iterator[tuple[int, Item]]:
    """A thread's post, and players' comments from `start` on, each with its position."""
    post = thread.post
    yield -1, Item(post.id, "post", post.id, post.author, post.time, shortened(post.html), post.url)
    same_second: Counter[str] = Counter()
    for position, comment in enumerate(thread.comments[start:], start):
        if not comment.author.is_bot:
            author = comment.author.id or f"guest {comment.author.name}"
            key = f"{post.id}|{author}|{comment.time:%Y%m%d%H%M%S}"
            same_second[key] += 1
            text, url = shortened(comment.html), comment.url or post.url
            yield (
                position,
                Item(f"{key}|{same_second[key]}", "comment", post.id, comment.author, comment.time, text, url),
            )


def _store_messages(poll: Poll, thread: Thread, old: ThreadRecord | None, seen: datetime, *, is_whole: bool) -> None:
    ledger, post = poll.ledger, thread.post
    seen = max(seen, poll.now)
    # What was written while the bot was not following a thread is history, not news that came late.
    followed = old.read_to >= poll.now - 4 * REREAD if old else post.time >= poll.now - WATCH
    if old and post == old.post and poll.services.stored_threads.get(post.id) == (old, thread.comments):
        return
    start = _already_stored(poll, thread, old)
    rest = thread.comments[start:]
    known = ledger.digests(post.id, min((each.time for each in rest), default=FOREVER) if start else AT_ONCE)
    post_due = poll.now
    for position, item in _messages(thread, start):
        digest = hashlib.blake2s(item.html.encode(errors="replace"), digest_size=8).hexdigest()
        was, pending = known.pop(item.key, (None, True))
        written = item.time
        if was is None:
            ledger.see_account(item.author)
            is_late = written < poll.now
            if written < poll.origin.since or (is_late and not followed) or item.author.is_bot:
                ledger.put_item(item, None, written, position, digest)
                continue
            due = max(seen if is_late else written, post_due)
            post_due = due if item.kind == "post" else post_due
            ledger.put_item(replace(item, time=due), due, written, position, digest)
        elif pending and item.kind == "post" and (stored := ledger.item(item.key)):
            # A post placed at the end of its minute moves up when its first comment comes.
            post_due = stored.time if written < poll.now else min(stored.time, written)
            ledger.put_item(replace(item, time=post_due), post_due, written, position, digest)
        elif was != digest and (stored := ledger.item(item.key)):
            ledger.revise_item(replace(stored, html=item.html), digest)
            if not pending and stored.html != item.html and written >= poll.origin.since:
                edit = replace(item, key=f"{item.key}|edited", kind="edited", time=seen, was=stored.html)
                ledger.put_item(edit, seen, written, position)
    for key, (digest, _) in known.items() if is_whole and not start else ():
        if digest:
            ledger.mark_deleted(key)
    for marker in filter(None, map(marker_in, rest)):
        ledger.see_marker(post.id, marker)


def _note_last_message(poll: Poll, thread: Thread) -> None:
    """The bot's own comments keep no thread alive, since their times depend on when it ran."""
    heard = poll.facts.get(LAST_HEARD) or {}
    last = heard.get(thread.post.id, thread.post.time)
    for comment in thread.comments:
        if last < comment.time <= last + WATCH and not comment.author.is_bot:
            last = comment.time
    if last != heard.get(thread.post.id):
        heard[thread.post.id] = last
        poll.facts.put(LAST_HEARD, heard)


def forget_silent_threads(poll: Poll) -> None:
    heard = poll.facts.get(LAST_HEARD) or {}
    recent = {post: last for post, last in heard.items() if last >= poll.now - 2 * WATCH}
    if recent != heard:
        poll.facts.put(LAST_HEARD, recent)


def _note_resolution(poll: Poll, record: ThreadRecord, old: ThreadRecord | None, seen: datetime) -> None:
    """Put a victory, or the end of a proposal, on the timeline."""
    post, resolved = record.post, record.post.resolved or record.post.time
    if (old and old.post.status == post.status) or resolved < poll.origin.since:
        return
    due = max(resolved if post.resolved else min(resolved, seen), poll.now)
    if post.category == DECLARATION and post.status == "enacted":
        poll.ledger.put_item(
            Item(f"{post.id}|enacted", "enacted", post.id, post.author, due, url=post.url), due, post.time
        )
    elif post.category == PROPOSAL and post.status in ("enacted", "failed", "vetoed"):
        due, key = max(due, post.time), f"{post.id}|resolved|{post.status}"
        item = Item(key, "resolved", post.id, post.author, due, url=post.url, values={"status": post.status})
        poll.ledger.put_item(item, due, due, _AFTER_ALL_COMMENTS)
