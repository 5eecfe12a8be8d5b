"""One poll, from reading the sites to publishing."""

import sqlite3
from collections.abc import Callable
from datetime import datetime

from bot.cycle.context import Cycle, Origin, followed_titles, log
from bot.cycle.gather import gather
from bot.cycle.outbox import queue_reminders, send_notices
from bot.cycle.referee import Referee
from bot.cycle.rolling import DiceKeys, new_keys, publish_dice_log
from bot.cycle.stop import Stopped, check_stop_page
from bot.desk.statuspage import publish_failure, publish_status
from bot.errors import Trouble, UsageError
from bot.ledger.database import trouble_with
from bot.sites.protocols import Latest, Missing, SiteError


def poll(referee: Referee, command: Callable[[Cycle], None] | None = None) -> Cycle:
    """Catch up with the game. A `command` is carried out once that is done, before publishing.

    Whatever goes wrong, the ledger is left as of its last commit, from which the next poll carries on.
    """
    try:
        try:
            cycle = _read_sites(referee)
            try:
                _rule_and_publish(cycle, command)
            except Stopped as stop:
                if command:
                    raise Trouble(str(stop)) from None
                log.warning("%s", stop)
            return cycle
        except Trouble as trouble:
            # A command that is declined, or a bad config, is news only to the person at the terminal.
            if isinstance(trouble, SiteError) or not (command or isinstance(trouble, UsageError)):
                publish_failure(referee, trouble)
            raise
        finally:
            referee.ledger.roll_back()
    except sqlite3.Error as error:
        raise trouble_with(referee.ledger.path, error) from None


def _read_sites(referee: Referee) -> Cycle:
    cycle = read_wiki(referee)
    latest = cycle.latest
    assert latest
    wiki_has_news = any(page.ahead and page.ahead[0].time <= latest.horizon for page in cycle.pages.values())
    cycle.horizon = max(cycle.now, min(latest.horizon, gather(cycle, wiki_has_news)))
    cycle.commit()
    return cycle


def read_wiki(referee: Referee) -> Cycle:
    """The game as the ledger has it, or as it begins, with the wiki's newer revisions ahead of it."""
    tracker = referee.config.game.tracker
    is_new = referee.ledger.fact("origin", Origin) is None
    cycle = None if is_new else Cycle(referee)
    latest = referee.wiki.latest([*followed_titles(referee), referee.stop_page, referee.status_page])
    if tracker not in latest.ids:
        raise Missing(
            f'The wiki has no page "{tracker}", or it is now a redirect. '
            "Put the page back, or correct `tracker` in the config."
        )
    cycle = cycle or _begin(referee, latest)
    _read_pages(cycle, latest)
    if is_new:
        _refuse_if_played(cycle)
    cycle.latest = latest
    return cycle


def _begin(referee: Referee, latest: Latest) -> Cycle:
    game, ledger = referee.config.game, referee.ledger
    since = game.since or latest.horizon
    start = min(since, latest.horizon)
    ledger.set_fact("origin", Origin, Origin(game.tracker, since, latest.horizon))
    ledger.set_fact("now", datetime, start)
    ledger.set_fact("dice", DiceKeys, new_keys(start.date()))
    return Cycle(referee)


def _read_pages(cycle: Cycle, latest: Latest) -> None:
    for title, page in cycle.pages.items():
        page.missing = title not in latest.ids
        if page.missing:
            continue
        if page.current is None:
            first = cycle.referee.wiki.read(title, cycle.now)
            if first.time <= cycle.now or page is cycle.board.page:
                page.reach(first)
        if page.head is None or latest.ids[title] > page.head.id:
            page.fetch()


def _refuse_if_played(cycle: Cycle) -> None:
    """Without its ledger, the bot would rule on the same moves again."""
    board = cycle.board
    own = [revision for revision in board.page.ahead if board.ref_in(revision)]
    if own and not cycle.referee.preview:
        raise UsageError(
            f"The bot has already edited {board.page.title}, most recently at {own[-1].time:%Y-%m-%dT%H:%M:%SZ}, "
            f"and the ledger {cycle.ledger.path} knows nothing of that. Restore the ledger from a backup; or, to "
            "start afresh without its open Events, limits and secrets, set `since` to a time after that edit."
        )


def _rule_and_publish(cycle: Cycle, command: Callable[[Cycle], None] | None) -> None:
    referee = cycle.referee
    check_stop_page(referee, cycle.latest)
    publish_dice_log(cycle, only_commitment=True)
    try:
        _advance(cycle)
        if command:
            cycle.commit()
            command(cycle)
            _advance(cycle)
    except Trouble as trouble:
        # The rulings made before a failing save, or before a declined command, still get their notices.
        referee.ledger.roll_back()
        salvage = Cycle(referee)
        salvage.horizon, salvage.stale_threads = cycle.horizon, cycle.stale_threads
        try:
            send_notices(salvage)
        except (SiteError, Stopped) as second:
            log.warning("%s", second)
        raise trouble from None
    cycle.rulebook.check_house()
    queue_reminders(cycle)
    cycle.commit()
    _each_despite_failures(cycle, [send_notices, publish_dice_log])
    publish_status(cycle)


def _advance(cycle: Cycle) -> None:
    cycle.retry_holds()  # the config or a pack may have changed
    revisions = any(page.ahead for page in cycle.pages.values())
    deadlines = any(deadline <= cycle.horizon for deadline in cycle.deadlines.values())
    if cycle.to_retry or revisions or deadlines or cycle.ledger.count_due(cycle.horizon):
        from bot.cycle.timeline import advance  # most polls have nothing to judge, and cron pays for each import

        advance(cycle)
    else:
        cycle.move_to(cycle.horizon)


def _each_despite_failures(cycle: Cycle, jobs: list[Callable[[Cycle], None]]) -> None:
    """One site's trouble is no reason to leave the other untended. The first failure is raised at the end."""
    failures: list[SiteError] = []
    for job in jobs:
        try:
            job(cycle)
        except SiteError as error:
            failures.append(error)
    if failures:
        raise failures[0]
