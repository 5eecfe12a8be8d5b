"""One poll, from reading the sites to publishing."""

import sqlite3
from collections.abc import Callable
from typing import TYPE_CHECKING

from bot.errors import Trouble, UsageError, log
from bot.game.agenda import has_tasks
from bot.game.dice_keys import DICE_KEYS, new_keys
from bot.game.dice_log import watched_log_pages
from bot.game.history import NOW, ORIGIN, WAITING, Origin
from bot.game.holds import HOLDS_JUDGED_IN, circumstances_of
from bot.game.services import Services
from bot.inbox.gather import gather
from bot.inbox.messages import SURVEYED
from bot.inbox.private_orders import collect_orders
from bot.ledger.database import trouble_with
from bot.ledger.facts import WorkingFacts
from bot.outbox.dice_log import publish_dice_log
from bot.outbox.notices import send_notices
from bot.outbox.reminders import queue_reminders
from bot.outbox.rules_page import publish_rules
from bot.outbox.status_page import check_for_another_copy, publish_failure, publish_status
from bot.polling.poll import Poll
from bot.polling.stop import Stopped, check_stop_page
from bot.service.clocks import check_clocks
from bot.service.moved_pages import follow_moved_tracker, follow_page_back
from bot.sites.protocols import Latest, Missing, SiteError

if TYPE_CHECKING:
    from bot.rulings.decide import Wait


def run_poll(services: Services, command: Callable[[Poll], None] | None = None) -> Poll:
    """Catch up with the game. A `command` is carried out once that is done, before publishing.

    Whatever goes wrong, the ledger is left as of its last commit, from which the next poll carries on.
    """
    try:
        with services.ledger.in_turn():
            return _poll_or_report(services, command)
    except sqlite3.Error as error:
        raise trouble_with(services.ledger.path, error) from None


def _poll_or_report(services: Services, command: Callable[[Poll], None] | None) -> Poll:
    try:
        poll = _read_sites(services)
        try:
            _rule_and_publish(poll, command)
        except Stopped as stop:
            if command:
                raise Trouble(str(stop)) from None
            log.warning("%s", stop)
        services.last_facts = poll.facts
        return poll
    except Trouble as trouble:
        # A command that is declined, or a bad config, is news only to the person at the terminal.
        if isinstance(trouble, SiteError) or not (command or isinstance(trouble, UsageError)):
            publish_failure(services, trouble)
        raise
    finally:
        services.ledger.roll_back()


def _read_sites(services: Services) -> Poll:
    poll = read_wiki(services)
    latest = poll.latest
    assert latest
    wiki_has_news = any(page.ahead and page.ahead[0].time <= latest.horizon for page in poll.pages.values())
    check_for_another_copy(poll)
    collect_orders(poll, latest.horizon + services.config.bot.margin)
    blog_horizon = gather(poll, wiki_has_news)
    check_clocks(poll, {"wiki": latest.horizon, "blog": poll.facts.get(SURVEYED) or blog_horizon})
    poll.horizon = max(poll.now, min(latest.horizon, blog_horizon))
    poll.commit()
    return poll


def read_wiki(services: Services) -> Poll:
    """The game as the ledger has it, or as it begins, with the wiki's newer revisions ahead of it."""
    tracker = services.config.game.tracker
    last, services.last_facts = services.last_facts, None
    facts = last.renewed(services.ledger) if last else WorkingFacts(services.ledger)
    follow_moved_tracker(services, facts)
    is_new = facts.get(ORIGIN) is None
    poll = None if is_new else Poll(services, facts)
    own_pages = [services.stop_page, services.status_page, services.rules_page, *watched_log_pages(services)]
    latest = services.wiki.latest([*services.followed_titles, *own_pages])
    if tracker not in latest.ids:
        raise Missing(
            f'The wiki has no page "{tracker}", or it is now a redirect. '
            "Put the page back, or correct `tracker` in the config."
        )
    poll = poll or _begin(services, latest)
    _read_pages(poll, latest)
    if is_new:
        _refuse_if_played(poll)
    poll.latest = latest
    return poll


def _begin(services: Services, latest: Latest) -> Poll:
    game, ledger = services.config.game, services.ledger
    since = game.since or latest.horizon
    start = min(since, latest.horizon)
    ledger.put(ORIGIN, Origin(game.tracker, since, latest.horizon))
    ledger.put(NOW, start)
    ledger.put(DICE_KEYS, ledger.get(DICE_KEYS) or new_keys(start.date()))
    return Poll(services)


def _read_pages(poll: Poll, latest: Latest) -> None:
    for title, page in poll.pages.items():
        page.missing = title not in latest.ids
        if page.missing:
            continue
        if page.current is None:
            first = poll.services.wiki.read(title, poll.now)
            if first.time <= poll.now or page is poll.tracker.page:
                page.reach(first)
        follow_page_back(poll, page, latest)
        if page.head is None or latest.ids[title] > page.head.id:
            page.fetch()


def _refuse_if_played(poll: Poll) -> None:
    """Without its ledger, the bot would rule on the same moves again."""
    tracker = poll.tracker
    own = [revision for revision in tracker.page.ahead if tracker.ref_in(revision)]
    if own and not poll.services.preview:
        raise UsageError(
            f"The bot has already edited {tracker.page.title}, most recently at {own[-1].time:%Y-%m-%dT%H:%M:%SZ}, "
            f"and the ledger {poll.ledger.path} knows nothing of that. Restore the ledger from a backup; or, to "
            "start afresh without its open Events, limits and secrets, set `since` to a time after that edit."
        )


def _rule_and_publish(poll: Poll, command: Callable[[Poll], None] | None) -> None:
    services = poll.services
    check_stop_page(services, poll.latest)
    publish_dice_log(poll, only_commitment=True)
    try:
        _advance(poll)
        if command:
            poll.commit()
            command(poll)
            _advance(poll)
    except Trouble as trouble:
        # The rulings made before a failing save, or before a declined command, still get their notices.
        services.ledger.roll_back()
        salvage = Poll(services)
        salvage.horizon, salvage.stale_threads = poll.horizon, poll.stale_threads
        try:
            send_notices(salvage)
        except (SiteError, Stopped) as second:
            log.warning("%s", second)
        raise trouble from None
    poll.rulebook.check_house()
    queue_reminders(poll)
    poll.commit()
    _each_despite_failures(poll, [send_notices, publish_dice_log])
    publish_rules(poll)
    publish_status(poll)


def _advance(poll: Poll) -> None:
    circumstances = circumstances_of(poll)
    have_changed = circumstances != poll.facts.get(HOLDS_JUDGED_IN)  # as when the config or a pack is mended
    poll.retry_holds(lambda entry: have_changed or entry.reads_elsewhere)
    has_revisions = any(page.ahead for page in poll.pages.values())
    has_timers = any(timer.due <= poll.horizon for timer in poll.timers)
    has_items = poll.ledger.count_due(poll.horizon) > 0
    wait = None
    if poll.to_retry or has_revisions or has_timers or has_items or has_tasks(poll.facts, poll.rulebook, poll.services):
        wait = _judge(poll)
    else:
        poll.move_to(poll.horizon)
    if not wait and not poll.to_retry and poll.facts.get(HOLDS_JUDGED_IN) != circumstances:
        poll.facts.put(HOLDS_JUDGED_IN, circumstances)
    reason = wait.reason if wait else ""
    if reason != (poll.facts.get(WAITING) or ""):
        log.info("%s", f"Waiting. {reason}" if reason else "The wait is over.")
        poll.facts.put(WAITING, reason)


def _judge(poll: Poll) -> "Wait | None":
    # Most polls judge nothing, and cron pays for each import.
    from bot.rulings.skip_orders import heed_skip_order  # noqa: PLC0415
    from bot.rulings.timeline import advance  # noqa: PLC0415

    wait = advance(poll)
    while wait and heed_skip_order(poll):
        poll.retry_holds()
        wait = advance(poll)
    return wait


def _each_despite_failures(poll: Poll, jobs: list[Callable[[Poll], None]]) -> None:
    """One site's trouble is no reason to leave the other untended. The first failure is raised at the end."""
    failures: list[SiteError] = []
    for job in jobs:
        try:
            job(poll)
        except SiteError as error:
            failures.append(error)
    if failures:
        raise failures[0]
