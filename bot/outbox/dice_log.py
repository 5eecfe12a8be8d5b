"""Keeping the public dice log on the wiki."""

from datetime import timedelta

from bot.dice.log import LoggedRoll, extend_log
from bot.game.dice_keys import DICE_KEYS, dice_keys
from bot.polling.poll import Poll
from bot.polling.stop import check_stop_page
from bot.sites.protocols import Missing


def publish_dice_log(poll: Poll, *, only_commitment: bool = False) -> None:
    """Publish the commitment if the game has dice, then any new rolls, and the keys of the days that are over."""
    services, keys, today = poll.services, dice_keys(poll.facts), poll.now.date()
    if services.fixed_dice or services.preview or (only_commitment and keys.committed):
        return
    game = poll.config.game
    has_dice = game.dice == "bot" and (game.uses("house") or any(pack.has_dice for pack in services.packs.python))
    rolls = poll.ledger.rolls(unlogged=True)
    if not (rolls or (has_dice and not keys.committed) or (keys.unrevealed and keys.unrevealed < today)):
        return
    poll.commit()
    check_stop_page(services)
    try:
        base = services.wiki.read(services.dice_page)
    except Missing:
        base = None
    logged = [
        LoggedRoll(each.day, each.ref, die.position, die.sides, each.roll.face, die.options, each.who, each.posted)
        for each in rolls
        for die in [each.roll.die]
    ]
    days = [each.day for each in rolls] + ([keys.unrevealed] if keys.unrevealed else [])
    reveal = today - timedelta(days=1) if any(day < today for day in days) else None
    text = extend_log(base.text if base else None, keys.chain, logged, reveal)
    if base is None or text != base.text:
        services.wiki.save(services.dice_page, text, base, "Dice log")
    poll.ledger.mark_rolls_logged()
    keys.committed, keys.unrevealed = True, today if today in days else None
    poll.facts.put(DICE_KEYS, keys)
    poll.commit()
