"""Keeping the public dice log on the wiki."""

from dataclasses import replace
from datetime import date, timedelta

from bot.dice.chain import KeyChain
from bot.game.beacon import terms_of
from bot.game.dice_keys import DICE_KEYS, dice_keys
from bot.game.dice_log import FORGOTTEN_ROLLS, LOG_STATE, LogState
from bot.ledger.roll import StoredRoll
from bot.outbox.dice_pages import LogPages, lacking, point_to_old_pages
from bot.outbox.last_keys import reveal_earlier_ledgers
from bot.polling.poll import Poll
from bot.polling.stop import check_stop_page


def publish_dice_log(poll: Poll, *, only_commitment: bool = False) -> None:
    """Publish the commitment if the game has dice, then any new rolls, and the keys of the days that are over.

    With `only_commitment`, it does just what must come before any roll.
    """
    services, keys, game = poll.services, dice_keys(poll.facts), poll.config.game
    if services.fixed_dice or services.preview:
        return
    state = poll.facts.get(LOG_STATE) or LogState()
    has_dice = game.dice != "reported" and (game.uses("house") or any(pack.has_dice for pack in services.packs.python))
    must_commit = has_dice and (not keys.committed or state.terms != terms_of(poll.config))
    is_changed = poll.latest is None or not state.is_current(services.dice_page, poll.latest)
    must_mend = is_changed and keys.committed
    if only_commitment and not must_commit:
        if must_mend:  # a log that cannot be written must not stop the game
            _learn_from(poll, LogPages(services.wiki, services.dice_page, state, keys.chain, whole=True), state)
        return
    has_keys_due = keys.unrevealed is not None and keys.unrevealed < poll.now.date()
    if must_commit or must_mend or has_keys_due or poll.ledger.rolls(unlogged=True):
        _bring_up_to_date(poll, state, is_changed=is_changed)
    if not only_commitment:
        reveal_earlier_ledgers(poll)


def _bring_up_to_date(poll: Poll, state: LogState, *, is_changed: bool) -> None:
    services, keys, today = poll.services, dice_keys(poll.facts), poll.now.date()
    poll.commit()
    check_stop_page(services)
    if state.home != services.dice_page:
        point_to_old_pages(services.wiki, services.dice_page, state)
    log = LogPages(services.wiki, services.dice_page, state, keys.chain, whole=is_changed)
    if not is_changed and not log.is_as_left:  # it was edited while this poll ran
        log, is_changed = LogPages(services.wiki, services.dice_page, state, keys.chain, whole=True), True
    log.restore(poll.report)
    poll.commit()

    new = poll.ledger.rolls(unlogged=True)
    if is_changed:
        logged, revealed = _learn_from(poll, log, state)
        rolls = [roll for roll in lacking(poll.ledger.rolls(), logged) if _is_genuine(roll, keys.chain)]
    else:
        logged, revealed, rolls = [], state.revealed, new
    days = {keys.unrevealed, *(roll.day for roll in logged + rolls)}
    unrevealed = {day for day in days if day and day > (revealed or date.min)}
    reveal = today - timedelta(days=1) if any(day < today for day in unrevealed) else None
    terms = state.terms if poll.config.game.dice == "reported" else terms_of(poll.config)
    log.add(rolls, reveal, terms)
    if lost := lacking(rolls, new):
        poll.report(f"The dice log had lost {len(lost)} of its rolls, which the bot has added again.")

    poll.ledger.mark_rolls_logged()
    keys.committed, keys.unrevealed = True, min((day for day in unrevealed if day >= today), default=None)
    poll.facts.put(DICE_KEYS, keys)
    poll.facts.put(LOG_STATE, log.as_left(terms, _latest(state.revealed, revealed, reveal)))
    poll.commit()


def _learn_from(poll: Poll, log: LogPages, state: LogState) -> tuple[list[StoredRoll], date | None]:
    """Give the log's contents, having noted the rolls and keys in it that a ledger from a backup does not know of."""
    logged, revealed = log.contents()
    chain = dice_keys(poll.facts).chain
    poll.facts.put(FORGOTTEN_ROLLS, [roll for roll in lacking(logged, poll.ledger.rolls()) if _is_genuine(roll, chain)])
    poll.facts.put(LOG_STATE, replace(state, revealed=_latest(state.revealed, revealed)))
    return logged, revealed


def _is_genuine(roll: StoredRoll, chain: KeyChain) -> bool:
    return chain.has_key(roll.day) and roll.logged.face_under(chain.key(roll.day)) == roll.roll.face


def _latest(*days: date | None) -> date | None:
    return max(filter(None, days), default=None)
