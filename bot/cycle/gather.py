"""Reading the blog into the ledger, and working out how far the reading is complete."""

import hashlib
import re
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import replace
from datetime import datetime, timedelta

from bot.cycle.context import WATCH, Cycle, log
from bot.cycle.hiatus import FOREVER
from bot.ledger.ledger import AT_ONCE, REF_PATTERN
from bot.ledger.records import Item, ItemKind, ThreadRecord
from bot.sites.protocols import Missing, Survey, Thread
from parsers.messages import DECLARATION, VOTABLE, Author, Comment
from parsers.speech import MAX_MARKUP, shortened

REREAD = timedelta(minutes=15)  # to catch edits; also how long a stale copy of a thread may hold things up
WATCH_VOTES = timedelta(days=28)  # for a proposal that stays open
_OVERLAP = timedelta(minutes=2)  # post times are only good to the minute
_MARKER = re.compile(rf"\[ref(?:\s|&nbsp;)+({REF_PATTERN}(?:/\d+)?)\]")


def marker_in(comment: Comment) -> str | None:
    """The marker that ends one of the bot's notices. Earlier ones in it are only text."""
    markers = _MARKER.findall(comment.html) if comment.author.is_bot else []
    return f"[ref {markers[-1]}]" if markers else None


def gather(cycle: Cycle, wiki_has_news: bool) -> datetime:
    """Store what is new on the blog, and give the blog's horizon."""
    ledger, progress = cycle.ledger, cycle.referee.progress
    watched = _watched(cycle)
    for post in cycle.referee.stored_threads.keys() - watched.keys():
        del cycle.referee.stored_threads[post]
    surveyed = ledger.fact("surveyed", datetime)
    survey = cycle.referee.blog.survey(
        surveyed - _OVERLAP if surveyed else cycle.origin.since - WATCH,
        {post: record.activity for post, record in watched.items() if record},
    )
    _note_roster(cycle, survey)
    due = _threads_to_read(cycle, survey, watched)
    for done, post in enumerate(due, 1):
        _read(cycle, post, survey)
        progress("Reading the blog", done, len(due))

    # The survey says nothing of these. They are read in turn, and all at once before anything is judged.
    unlisted = [
        record for post, record in watched.items() if record and post not in survey.activity and post not in due
    ]
    unlisted.sort(key=lambda record: record.read_to)
    for count, record in enumerate(unlisted):
        if count and not wiki_has_news and not _has_work(cycle, survey.horizon):
            break
        _read(cycle, record.post.id, survey)
    # A Hiatus can end with no new comment to show it.
    listed = {post.id for post in survey.posts} | cycle.fresh_threads
    for post in [post.id for post in cycle.declarations if post.status == "open" and post.id not in listed]:
        if wiki_has_news or _has_work(cycle, survey.horizon):
            _read(cycle, post, survey)
    behind = [
        record.read_to
        for record in map(ledger.thread, watched.keys() - survey.activity.keys() | cycle.stale_threads)
        if record and not record.gone and (not record.stale_since or record.post.id in cycle.stale_threads)
    ]
    ledger.set_fact("surveyed", datetime, survey.horizon)
    cycle.forget_derived()
    return min([survey.horizon, *behind])


def _has_work(cycle: Cycle, until: datetime) -> bool:
    lead = cycle.config.game.reminder
    reminders = [deadline - lead for deadline in cycle.deadlines.values() if deadline - lead > cycle.now]
    return bool(cycle.ledger.count_due(until)) or any(time <= until for time in [*cycle.deadlines.values(), *reminders])


def _watched(cycle: Cycle) -> dict[str, ThreadRecord | None]:
    ledger = cycle.ledger
    records = ledger.threads(cycle.now - WATCH)
    votable = ledger.threads(cycle.origin.since - WATCH, DECLARATION)
    if cycle.config.game.uses("votes"):
        votable += [each for each in ledger.open_threads(cycle.now - WATCH_VOTES) if each.post.category in VOTABLE]
    records += [record for record in votable if record.post.status == "open"]
    watched: dict[str, ThreadRecord | None] = {record.post.id: record for record in records}
    awaited = {notice.post for notice in ledger.notices("waiting") if notice.sends}
    watched |= {post: ledger.thread(post) for post in sorted((cycle.kept_posts() | awaited) - watched.keys())}
    return {post: record for post, record in watched.items() if not (record and record.gone)}


def _threads_to_read(cycle: Cycle, survey: Survey, watched: dict[str, ThreadRecord | None]) -> dict[str, None]:
    listed = {post.id: post for post in survey.posts}
    absent = cycle.ledger.fact("absent posts", dict[str, datetime]) or {}
    due: dict[str, None] = {}
    for post in dict.fromkeys([*listed, *survey.activity, *watched]):
        record = watched.get(post) or cycle.ledger.thread(post)
        if record is None:
            is_due = post in listed or post not in absent or survey.horizon - absent[post] >= REREAD
        else:
            is_due = (
                survey.activity.get(post, record.activity) != record.activity
                or (post in listed and (record.gone or listed[post].status != record.post.status))
                or (post in watched and survey.horizon - record.read_to >= REREAD)
                or record.stale_since is not None
                # A deleted comment and a new one leave the count as it was, and a deadline cannot wait for a re-read.
                or (post in cycle.deadlines and record.read_to < cycle.deadlines[post] <= survey.horizon)
            )
        if is_due:
            due[post] = None
    return due


def _read(cycle: Cycle, post: str, survey: Survey) -> None:
    ledger = cycle.ledger
    try:
        thread = cycle.referee.blog.thread(post)
    except Missing:
        old = ledger.thread(post)
        log.warning("The blog has no post %s.", post)
        if old and (old.stale_since is None or survey.horizon - old.stale_since < REREAD):
            # One "not found" may be a hiccup, and giving up on the thread would let its deadline fire unread.
            ledger.put_thread(replace(old, stale_since=old.stale_since or survey.horizon))
            if post in cycle.deadlines or survey.activity.get(post, 0) > old.activity:
                cycle.stale_threads.add(post)
        elif old:
            ledger.put_thread(replace(old, gone=True, stale_since=None))
        else:
            absent = ledger.fact("absent posts", dict[str, datetime]) or {}
            ledger.set_fact("absent posts", dict[str, datetime], absent | {post: survey.horizon})
        cycle.fresh_threads.add(post)
        return
    # With no count to check it by, a copy from a cache is complete only to its own time.
    own_time = min(max(thread.horizon, survey.horizon - REREAD), survey.horizon)
    take_in(cycle, thread, survey.horizon if post in survey.activity else own_time, survey.activity.get(post, 0))


def take_in(cycle: Cycle, thread: Thread, horizon: datetime, expected_activity: int) -> None:
    """Store a thread as read. With less activity than expected, it is a stale copy."""
    ledger, post = cycle.ledger, thread.post.id
    old = ledger.thread(post)
    if len(thread.post.html) > MAX_MARKUP:
        thread = replace(thread, post=replace(thread.post, html=shortened(thread.post.html)))
    record = ThreadRecord(thread.post, thread.activity, horizon, thread.complete)
    if thread.activity < expected_activity:
        record.stale_since = (old and old.stale_since) or horizon
        if horizon - record.stale_since < REREAD:
            record.read_to = old.read_to if old else min(cycle.now, horizon)
            cycle.stale_threads.add(post)
        else:
            record.activity, record.stale_since = expected_activity, None
    if thread.post.status not in (None, "open") and not thread.post.resolved and old:
        resolved = horizon if old.post.status == "open" else old.post.resolved
        record.post = replace(thread.post, resolved=resolved)
    is_whole = thread.complete and post not in cycle.stale_threads
    _store_messages(cycle, thread, old, horizon, is_whole=is_whole)
    if is_whole and old:
        cycle.referee.stored_threads[post] = record, thread.comments
    _note_victory(cycle, record, old, horizon)
    ledger.put_thread(record)
    cycle.fresh_threads.add(post)


def _already_stored(cycle: Cycle, thread: Thread, old: ThreadRecord | None) -> int:
    """How many comments can be passed over, because the thread has only grown since the ledger's last record of it."""
    record, before = cycle.referee.stored_threads.pop(thread.post.id, (None, ()))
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


def _store_messages(cycle: Cycle, thread: Thread, old: ThreadRecord | None, seen: datetime, *, is_whole: bool) -> None:
    ledger, post = cycle.ledger, thread.post
    seen = max(seen, cycle.now)
    # What was written while the bot was not following a thread is history, not news that came late.
    followed = old.read_to >= cycle.now - 4 * REREAD if old else post.time >= cycle.now - WATCH
    if old and post == old.post and cycle.referee.stored_threads.get(post.id) == (old, thread.comments):
        return
    start = _already_stored(cycle, thread, old)
    rest = thread.comments[start:]
    known = ledger.digests(post.id, min((each.time for each in rest), default=FOREVER) if start else AT_ONCE)
    post_due = cycle.now
    for position, item in _messages(thread, start):
        digest = hashlib.blake2s(item.html.encode(errors="replace"), digest_size=8).hexdigest()
        was, pending = known.pop(item.key, (None, True))
        written = item.time
        if was is None:
            ledger.see_account(item.author)
            is_late = written < cycle.now
            if written < cycle.origin.since or (is_late and not followed) or item.author.is_bot:
                ledger.put_item(item, None, written, position, digest)
                continue
            due = max(seen if is_late else written, post_due)
            post_due = due if item.kind == "post" else post_due
            ledger.put_item(replace(item, time=due), due, written, position, digest)
        elif pending and item.kind == "post" and (stored := ledger.item(item.key)):
            # A post placed at the end of its minute moves up when its first comment comes.
            post_due = stored.time if written < cycle.now else min(stored.time, written)
            ledger.put_item(replace(item, time=post_due), post_due, written, position, digest)
        elif was != digest and (stored := ledger.item(item.key)):
            ledger.revise_item(replace(stored, html=item.html), digest)
            if not pending and stored.html != item.html and written >= cycle.origin.since:
                edit = replace(item, key=f"{item.key}|edited", kind="edited", time=seen, was=stored.html)
                ledger.put_item(edit, seen, written, position)
    for key, (digest, _) in known.items() if is_whole and not start else ():
        if digest:
            ledger.mark_deleted(key)
    for marker in filter(None, map(marker_in, rest)):
        ledger.see_marker(post.id, marker)


def _note_victory(cycle: Cycle, record: ThreadRecord, old: ThreadRecord | None, seen: datetime) -> None:
    post = record.post
    if post.category == DECLARATION and post.status == "enacted" and not (old and old.post.status == "enacted"):
        enacted = post.resolved or post.time
        if enacted >= cycle.origin.since:
            due = max(enacted, cycle.now) if post.resolved else max(min(enacted, seen), cycle.now)
            item = Item(f"{post.id}|enacted", "enacted", post.id, post.author, due, url=post.url)
            cycle.ledger.put_item(item, due, post.time)


def _is_older_than_roster(cycle: Cycle, survey: Survey) -> bool:
    """Whether this is a stale copy from before the roster last changed, by its age or by the comments that it lacks."""
    time = cycle.ledger.fact("roster seen", datetime) or survey.horizon
    counts = cycle.ledger.fact("activity with roster", dict[str, int]) or {}
    fewer = [post for post, count in survey.activity.items() if count < counts.get(post, 0)]
    records = filter(None, map(cycle.ledger.thread, fewer))
    return survey.horizon < time or any(survey.activity[record.post.id] < record.activity for record in records)


def _note_roster(cycle: Cycle, survey: Survey) -> None:
    """Put each player who has joined or left on the timeline. The first roster seen is only remembered."""
    roster: Sequence[Author] | None = survey.roster
    old = cycle.accounts.roster
    if not roster or list(roster) == old:  # an empty roster is likelier a broken page than an exodus
        return
    if _is_older_than_roster(cycle, survey):
        return
    for member in old or ():
        if any(member.id == other.id and member.name != other.name for other in roster):
            cycle.accounts.player_of(member)  # binds one who has yet to speak, while their old name is known
    cycle.ledger.set_fact("roster seen", datetime, survey.horizon)
    cycle.ledger.set_fact("activity with roster", dict[str, int], dict(survey.activity))
    cycle.accounts.take_roster(list(roster))
    for member in roster:
        cycle.ledger.see_account(member)
    if old is None:
        return
    seen = max(survey.horizon, cycle.now)
    changes: list[tuple[ItemKind, Sequence[Author], Sequence[Author]]] = [
        ("left", old, roster),
        ("joined", roster, old),
    ]
    for order, (kind, members, others) in enumerate(changes):
        stayed = {other.id or other.name for other in others}
        for member in members:
            if (member.id or member.name) not in stayed and not member.is_bot:
                key = f"{kind}|{member.id or member.name}|{seen.isoformat()}"
                cycle.ledger.put_item(Item(key, kind, "", member, seen), seen, seen, order)
