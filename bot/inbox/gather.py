"""Deciding what to read of the blog, and working out how far the reading is complete."""

from dataclasses import replace
from datetime import datetime, timedelta

from bot.errors import log
from bot.game.view import WATCH, WATCH_VOTES
from bot.game.watching import live_posts
from bot.inbox.blog_memory import BlogMemory
from bot.inbox.messages import REREAD, SURVEYED
from bot.inbox.officers import pin_officers
from bot.inbox.roster import note_roster
from bot.inbox.threads import forget_silent_threads, store_thread
from bot.ledger.facts import Fact
from bot.ledger.records import ThreadRecord
from bot.polling.poll import Poll
from bot.sites.protocols import Missing, Survey, Thread, Unchanged
from parsers.blog.messages import DECLARATION, VOTABLE

ABSENT_POSTS = Fact("absent posts", dict[str, datetime])  # when each was last asked for in vain
_OVERLAP = timedelta(minutes=2)  # post times are only good to the minute


def gather(poll: Poll, wiki_has_news: bool) -> datetime:
    """Store what is new on the blog, and give the blog's horizon."""
    watched = _watched(poll)
    for post in poll.services.stored_threads.keys() - watched.keys():
        del poll.services.stored_threads[post]
    poll.services.blog.memory = BlogMemory(poll.ledger)
    activity = {post: record.activity for post, record in watched.items() if record and not record.gone}
    survey = poll.services.blog.survey(_news_since(poll), activity)
    note_roster(poll, survey)
    due = _threads_to_read(poll, survey, watched)
    for done, post in enumerate(due, 1):
        _read(poll, post, survey)
        poll.services.progress("Reading the blog", done, len(due))
    unheard = activity.keys() - survey.activity.keys() - due.keys()
    unlisted = [record for post, record in watched.items() if record and post in unheard]
    _read_unlisted(poll, survey, unlisted, wiki_has_news=wiki_has_news)
    horizon = _read_up_to(poll, survey, watched.keys() - survey.activity.keys())
    pin_officers(poll, survey)
    forget_silent_threads(poll)
    poll.facts.put(SURVEYED, survey.horizon)
    poll.forget_derived()
    return horizon


def _read_unlisted(poll: Poll, survey: Survey, records: list[ThreadRecord], *, wiki_has_news: bool) -> None:
    """The survey says nothing of these. They are read in turn, and all at once before anything is judged."""

    def is_about_to_judge() -> bool:
        return wiki_has_news or _has_work(poll, survey.horizon)

    for count, record in enumerate(sorted(records, key=lambda record: record.read_to)):
        if count and not is_about_to_judge():
            break
        _read(poll, record.post.id, survey)
    # A Hiatus can end with no new comment to show it.
    listed = {post.id for post in survey.posts} | poll.fresh_threads
    for post in poll.declarations:
        if post.status == "open" and post.id not in listed and is_about_to_judge():
            _read(poll, post.id, survey)


def _read_up_to(poll: Poll, survey: Survey, unlisted: set[str]) -> datetime:
    """The time up to which every thread that matters has been read."""
    behind = [
        record.read_to
        for record in map(poll.ledger.thread, unlisted | poll.stale_threads)
        if record and not record.gone and (not record.stale_since or record.post.id in poll.stale_threads)
    ]
    return min([survey.horizon, *behind])


def _news_since(poll: Poll) -> datetime:
    surveyed = poll.facts.get(SURVEYED)
    # The blog's clock may have been ahead at the last survey, but the timeline cannot have been.
    return min(surveyed, poll.now) - _OVERLAP if surveyed else poll.origin.since - WATCH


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
    return watched


def _threads_to_read(poll: Poll, survey: Survey, watched: dict[str, ThreadRecord | None]) -> dict[str, None]:
    listed = {post.id: post for post in survey.posts}
    absent = poll.facts.get(ABSENT_POSTS) or {}
    due: dict[str, None] = {}
    for post in dict.fromkeys([*listed, *survey.activity, *watched]):
        record = watched.get(post) or poll.ledger.thread(post)
        deadline = poll.deadlines.get(post)
        if record is None:
            is_due = post in listed or post not in absent or _is_old(absent[post], survey)
        elif record.gone:
            is_awaited = deadline is not None and record.read_to < deadline
            is_due = post in listed or is_awaited or (post in watched and _is_old(record.read_to, survey))
        else:
            is_due = (
                survey.activity.get(post, record.activity) != record.activity
                or survey.edited.get(post, record.read_to) > record.read_to
                or (post in listed and listed[post].status != record.post.status)
                or (post in watched and _is_old(record.read_to, survey))
                or record.stale_since is not None
                # A deleted comment and a new one leave the count as it was, and a deadline cannot wait for a re-read.
                or (deadline is not None and record.read_to < deadline <= survey.horizon)
            )
        if is_due:
            due[post] = None
    return due


def _is_old(read: datetime, survey: Survey) -> bool:
    """Whether it is time to read something again. So it is if the last read was by a clock that ran ahead."""
    return abs(survey.horizon - read) >= REREAD


def _read(poll: Poll, post: str, survey: Survey) -> None:
    blog, old = poll.services.blog, poll.ledger.thread(post)
    expected = survey.activity.get(post, 0)
    may_be_same = old and old.version and not old.stale_since and not old.gone and expected <= old.activity
    try:
        thread = blog.reread(post, old.version) if old and may_be_same else blog.thread(post)
    except Missing:
        _note_missing(poll, post, old, survey)
        return
    # With no count to check it by, a copy from a cache is complete only to its own time.
    own_time = min(max(thread.horizon, survey.horizon - REREAD), survey.horizon)
    horizon = survey.horizon if post in survey.activity else own_time
    if isinstance(thread, Unchanged):
        assert old
        poll.ledger.put_thread(replace(old, read_to=horizon))
        poll.fresh_threads.add(post)
        return
    if old is None and _is_published_late(poll, thread, survey):
        thread = replace(thread, post=replace(thread.post, time=max(survey.horizon, poll.now)))
    store_thread(poll, thread, horizon, expected)


def _is_published_late(poll: Poll, thread: Thread, survey: Survey) -> bool:
    """Whether a post that is new to the bot has a date at which an earlier survey would have found it."""
    return thread.post.id in survey.edited and poll.origin.since - WATCH <= thread.post.time < _news_since(poll)


def _note_missing(poll: Poll, post: str, old: ThreadRecord | None, survey: Survey) -> None:
    poll.fresh_threads.add(post)
    if old and old.gone:
        poll.ledger.put_thread(replace(old, read_to=survey.horizon))
        return
    log.warning("The blog has no post %s.", post)
    if old is None:
        poll.facts.put(ABSENT_POSTS, (poll.facts.get(ABSENT_POSTS) or {}) | {post: survey.horizon})
    elif old.stale_since is None or not _is_old(old.stale_since, survey):
        # One "not found" may be a hiccup, so the timeline waits a while for a thread that matters.
        poll.ledger.put_thread(replace(old, stale_since=old.stale_since or survey.horizon))
        poll.missing_threads.add(post)
        if post in poll.deadlines or survey.activity.get(post, 0) > old.activity:
            poll.stale_threads.add(post)
    else:
        # As it is not complete, its deadline will be held.
        poll.ledger.put_thread(replace(old, gone=True, complete=False, stale_since=None, read_to=survey.horizon))
        poll.report(f'The blog no longer shows "{old.post.title}". If it comes back, the bot will read it again.')
