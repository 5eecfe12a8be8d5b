"""Deciding what to read of the blog, and working out how far the reading is complete."""

from dataclasses import replace
from datetime import datetime, timedelta

from bot.cycle.context import WATCH, Cycle, log
from bot.cycle.roster import note_roster
from bot.cycle.threads import REREAD, take_in
from bot.ledger.records import ThreadRecord
from bot.sites.protocols import Missing, Survey
from parsers.blog.messages import DECLARATION, VOTABLE

WATCH_VOTES = timedelta(days=28)  # for a proposal that stays open
_OVERLAP = timedelta(minutes=2)  # post times are only good to the minute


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
    note_roster(cycle, survey)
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
