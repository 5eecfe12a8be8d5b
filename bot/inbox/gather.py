"""Deciding what to read of the blog, and working out how far the reading is complete."""

from dataclasses import replace
from datetime import datetime, timedelta

from bot.errors import log
from bot.game.view import WATCH, WATCH_VOTES
from bot.game.watching import live_posts
from bot.inbox.roster import note_roster
from bot.inbox.threads import REREAD, forget_silent_threads, store_thread
from bot.ledger.facts import Fact
from bot.ledger.records import ThreadRecord
from bot.polling.poll import Poll
from bot.sites.protocols import Missing, Survey
from parsers.blog.messages import DECLARATION, VOTABLE

SURVEYED = Fact("surveyed", datetime)  # the horizon of the last survey
ABSENT_POSTS = Fact("absent posts", dict[str, datetime])  # when each was last asked for in vain
_OVERLAP = timedelta(minutes=2)  # post times are only good to the minute


def gather(poll: Poll, wiki_has_news: bool) -> datetime:
    """Store what is new on the blog, and give the blog's horizon."""
    ledger, progress = poll.ledger, poll.services.progress
    watched = _watched(poll)
    for post in poll.services.stored_threads.keys() - watched.keys():
        del poll.services.stored_threads[post]
    surveyed = poll.facts.get(SURVEYED)
    survey = poll.services.blog.survey(
        surveyed - _OVERLAP if surveyed else poll.origin.since - WATCH,
        {post: record.activity for post, record in watched.items() if record},
    )
    note_roster(poll, survey)
    due = _threads_to_read(poll, survey, watched)
    for done, post in enumerate(due, 1):
        _read(poll, post, survey)
        progress("Reading the blog", done, len(due))

    # The survey says nothing of these. They are read in turn, and all at once before anything is judged.
    unlisted = [
        record for post, record in watched.items() if record and post not in survey.activity and post not in due
    ]
    unlisted.sort(key=lambda record: record.read_to)
    for count, record in enumerate(unlisted):
        if count and not wiki_has_news and not _has_work(poll, survey.horizon):
            break
        _read(poll, record.post.id, survey)
    # A Hiatus can end with no new comment to show it.
    listed = {post.id for post in survey.posts} | poll.fresh_threads
    for post in [post.id for post in poll.declarations if post.status == "open" and post.id not in listed]:
        if wiki_has_news or _has_work(poll, survey.horizon):
            _read(poll, post, survey)
    behind = [
        record.read_to
        for record in map(ledger.thread, watched.keys() - survey.activity.keys() | poll.stale_threads)
        if record and not record.gone and (not record.stale_since or record.post.id in poll.stale_threads)
    ]
    forget_silent_threads(poll)
    poll.facts.put(SURVEYED, survey.horizon)
    poll.forget_derived()
    return min([survey.horizon, *behind])


def _has_work(poll: Poll, until: datetime) -> bool:
    """Whether a message, a timer or a reminder is due by then."""
    lead = poll.config.game.reminder
    reminders = [deadline - lead for deadline in poll.deadlines.values() if deadline - lead > poll.now]
    times = [*(timer.due for timer in poll.timers), *reminders]
    return bool(poll.ledger.count_due(until)) or any(time <= until for time in times)


def _watched(poll: Poll) -> dict[str, ThreadRecord | None]:
    ledger = poll.ledger
    records = ledger.threads(poll.now - WATCH)
    votable = ledger.threads(poll.origin.since - WATCH, DECLARATION)
    if poll.config.game.uses("votes"):
        votable += [each for each in ledger.open_threads(poll.now - WATCH_VOTES) if each.post.category in VOTABLE]
    records += [record for record in votable if record.post.status == "open"]
    watched: dict[str, ThreadRecord | None] = {record.post.id: record for record in records}
    awaited = {notice.post for notice in ledger.notices("waiting") if notice.sends}
    older = {*poll.kept_posts(), *awaited, *live_posts(poll)} - watched.keys()
    watched |= {post: ledger.thread(post) for post in sorted(older)}
    return {post: record for post, record in watched.items() if not (record and record.gone)}


def _threads_to_read(poll: Poll, survey: Survey, watched: dict[str, ThreadRecord | None]) -> dict[str, None]:
    listed = {post.id: post for post in survey.posts}
    absent = poll.facts.get(ABSENT_POSTS) or {}
    due: dict[str, None] = {}
    for post in dict.fromkeys([*listed, *survey.activity, *watched]):
        record = watched.get(post) or poll.ledger.thread(post)
        if record is None:
            is_due = post in listed or post not in absent or survey.horizon - absent[post] >= REREAD
        else:
            is_due = (
                survey.activity.get(post, record.activity) != record.activity
                or (post in listed and (record.gone or listed[post].status != record.post.status))
                or (post in watched and survey.horizon - record.read_to >= REREAD)
                or record.stale_since is not None
                # A deleted comment and a new one leave the count as it was, and a deadline cannot wait for a re-read.
                or (post in poll.deadlines and record.read_to < poll.deadlines[post] <= survey.horizon)
            )
        if is_due:
            due[post] = None
    return due


def _read(poll: Poll, post: str, survey: Survey) -> None:
    ledger = poll.ledger
    try:
        thread = poll.services.blog.thread(post)
    except Missing:
        old = ledger.thread(post)
        log.warning("The blog has no post %s.", post)
        if old and (old.stale_since is None or survey.horizon - old.stale_since < REREAD):
            # One "not found" may be a hiccup, and giving up on the thread would let its deadline fire unread.
            ledger.put_thread(replace(old, stale_since=old.stale_since or survey.horizon))
            if post in poll.deadlines or survey.activity.get(post, 0) > old.activity:
                poll.stale_threads.add(post)
        elif old:
            ledger.put_thread(replace(old, gone=True, stale_since=None))
        else:
            absent = poll.facts.get(ABSENT_POSTS) or {}
            poll.facts.put(ABSENT_POSTS, absent | {post: survey.horizon})
        poll.fresh_threads.add(post)
        return
    # With no count to check it by, a copy from a cache is complete only to its own time.
    own_time = min(max(thread.horizon, survey.horizon - REREAD), survey.horizon)
    store_thread(poll, thread, survey.horizon if post in survey.activity else own_time, survey.activity.get(post, 0))
