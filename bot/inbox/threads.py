"""Storing a thread as it was read, and what that means for the game."""

import re
from collections.abc import Sequence
from dataclasses import replace
from datetime import datetime

from bot.game.view import WATCH
from bot.game.watching import LAST_HEARD
from bot.inbox.messages import REREAD, store_messages
from bot.ledger.reader import REF_PATTERN
from bot.ledger.records import Item, ThreadRecord
from bot.polling.poll import Poll
from bot.sites.protocols import Thread
from parsers.blog.messages import ASCENSION, DECLARATION, PROPOSAL, VOTABLE, Comment, Post
from parsers.blog.speech import MAX_MARKUP, shortened

_NOT_FOR_MOVES = (*VOTABLE, ASCENSION)
_AFTER_ALL_COMMENTS = 2**31  # as a position in a thread
_MARKER = re.compile(rf"\[ref(?:\s|&nbsp;)+({REF_PATTERN}(?:/\d+)?)\]")
_JOINED_MARKER = re.compile(rf"{_MARKER.pattern}\s*</p>")  # in a reply of several notices, each ends a paragraph
_VERDICTS = {"Accepted": "accepted", "No longer held": "accepted", "Held": "held", "Rejected": "rejected"}
_HEADING = re.compile(rf"(?:\s|<[^<>]*>)*({'|'.join(_VERDICTS)}):")


def marker_in(comment: Comment) -> str | None:
    """The marker that ends one of the bot's notices. Earlier ones in it are only text."""
    markers = _MARKER.findall(comment.html) if comment.author.is_bot else []
    return f"[ref {markers[-1]}]" if markers else None


def _verdicts_in(comment: Comment) -> dict[str, str]:
    """By the marker of each notice in one of the bot's replies, the verdict in its heading or a blank."""
    last = marker_in(comment)
    if last is None:
        return {}
    verdicts, start = {}, 0
    for end in _JOINED_MARKER.finditer(comment.html):
        verdicts[f"[ref {end[1]}]"], start = _verdict_at(comment.html, start), end.end()
    return {last: _verdict_at(comment.html, start)} | verdicts


def _verdict_at(html: str, start: int) -> str:
    heading = _HEADING.match(html, start)
    return _VERDICTS[heading[1]] if heading else ""


def store_thread(poll: Poll, thread: Thread, horizon: datetime, expected_activity: int) -> None:
    """Store a thread as read. With less activity than expected, it is a stale copy."""
    ledger, post = poll.ledger, thread.post.id
    old = ledger.thread(post)
    if len(thread.post.html) > MAX_MARKUP:
        thread = replace(thread, post=replace(thread.post, html=shortened(thread.post.html)))
    if old and thread.post != old.post:
        thread = replace(thread, post=_as_first_seen(poll, thread.post, old.post))
    dated = _with_resolution(thread.post, old, horizon)
    record = ThreadRecord(dated, thread.activity, horizon, thread.complete, version=thread.version)
    if thread.activity < expected_activity:
        stale_since = (old and old.stale_since) or horizon
        if horizon - stale_since < REREAD:
            record = replace(record, stale_since=stale_since, read_to=old.read_to if old else min(poll.now, horizon))
            poll.stale_threads.add(post)
        else:
            record = replace(record, activity=expected_activity)
    is_whole = thread.complete and post not in poll.stale_threads
    comments = store_messages(poll, thread, old, horizon, is_whole=is_whole)
    for comment in comments:
        for marker, verdict in _verdicts_in(comment).items():
            ledger.see_marker(post, marker, verdict)
    if is_whole and old:
        poll.services.stored_threads[post] = record, thread.comments
    _note_resolution(poll, record, old, horizon)
    _note_last_message(poll, thread.post, comments)
    ledger.put_thread(record)
    poll.fresh_threads.add(post)


def _with_resolution(post: Post, old: ThreadRecord | None, seen: datetime) -> Post:
    """Where the blog does not say when a matter was resolved, that is when the bot first saw it so."""
    if post.status in (None, "open") or post.resolved or not old:
        return post
    return replace(post, resolved=seen if old.post.status == "open" else old.post.resolved)


def _as_first_seen(poll: Poll, post: Post, before: Post) -> Post:
    """A post with what its author may not change put back: its time, and the kind of a thread that is played on."""
    # A post placed at the end of its minute moves up when its first comment comes.
    if not before.time.replace(second=0, microsecond=0) <= post.time <= before.time:
        post = replace(post, time=before.time)
    becomes_special = post.category in _NOT_FOR_MOVES and before.category not in _NOT_FOR_MOVES
    if becomes_special and (post.id in poll.kept_posts() or poll.ledger.has_rulings(post.id)):
        poll.report(
            f'"{before.title}" has been retitled "{post.title}". It is being played on, so the bot goes by its old '
            "title. If the new one is meant, make a new post."
        )
        post = replace(post, title=before.title, status=before.status, resolved=before.resolved)
    return post


def _note_last_message(poll: Poll, post: Post, comments: Sequence[Comment]) -> None:
    """The bot's own comments keep no thread alive, since their times depend on when it ran."""
    heard = poll.facts.get(LAST_HEARD) or {}
    last = heard.get(post.id, post.time)
    for comment in comments:
        if last < comment.time <= last + WATCH and not comment.author.is_bot:
            last = comment.time
    if last != heard.get(post.id):
        heard[post.id] = last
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
