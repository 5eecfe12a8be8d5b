"""The bot's own dice: rolling each die once, and keeping the public log."""

import secrets
from dataclasses import dataclass
from datetime import date, timedelta
from functools import lru_cache

from bot.cycle.context import Cycle
from bot.cycle.stop import check_stop_page
from bot.dice.chain import KeyChain, face
from bot.engine.dice import Dice
from bot.engine.ruling import Die, Roll
from bot.errors import Trouble
from bot.ledger.records import Entry, StoredRoll
from bot.sites.protocols import Missing


@dataclass(slots=True)
class DiceKeys:
    seed: str  # of the chain of daily keys
    secret_seed: str  # for secret rolls; never revealed
    first_day: date
    committed: bool = False
    unrevealed: date | None = None  # the earliest day whose rolls are logged and whose key is not


def new_keys(first_day: date) -> DiceKeys:
    return DiceKeys(secrets.token_hex(32), secrets.token_hex(32), first_day)


@lru_cache(maxsize=1)
def _chain(seed: str, first_day: date) -> KeyChain:
    return KeyChain(bytes.fromhex(seed), first_day)


def _keys(cycle: Cycle) -> DiceKeys:
    keys = cycle.ledger.fact("dice", DiceKeys)
    assert keys, "they are made with the ledger"
    return keys


def dice_for(cycle: Cycle, entry: Entry) -> Dice:
    """Dice that give a redone move the faces that it had."""
    fixed = cycle.referee.fixed_dice

    def roll(die: Die) -> int:
        if stored := cycle.ledger.roll(entry.ref, die):
            return stored.roll.face
        # The timeline never goes back, and a day's key is revealed only once it has left that day.
        day = cycle.now.date()
        if fixed:
            result = fixed(die)
        else:
            keys = _keys(cycle)
            try:
                key = bytes.fromhex(keys.secret_seed) if die.secret else _chain(keys.seed, keys.first_day).key(day)
            except ValueError as error:
                raise Trouble(str(error)) from None
            result = face(key, entry.ref, die.position, die.sides)
        posted = entry.item.time if entry.item else cycle.now
        stored = StoredRoll(entry.ref, Roll(die, result), day, entry.who, posted)
        cycle.ledger.add_roll(stored, to_log=not fixed and not die.secret)
        return result

    return roll


def publish_dice_log(cycle: Cycle, *, only_commitment: bool = False) -> None:
    """Publish the commitment if the game has dice, then any new rolls, and the keys of the days that are over."""
    referee, keys, today = cycle.referee, _keys(cycle), cycle.now.date()
    if referee.fixed_dice or referee.preview or (only_commitment and keys.committed):
        return
    game = cycle.config.game
    has_dice = game.dice == "bot" and (game.uses("house") or any(pack._dice for pack in referee.packs.python))
    rolls = cycle.ledger.rolls(unlogged=True)
    if not (rolls or (has_dice and not keys.committed) or (keys.unrevealed and keys.unrevealed < today)):
        return
    from bot.dice.log import LoggedRoll, extend_log

    cycle.commit()
    check_stop_page(referee)
    try:
        base = referee.wiki.read(referee.dice_page)
    except Missing:
        base = None
    logged = [
        LoggedRoll(each.day, each.ref, die.position, die.sides, each.roll.face, die.options, each.who, each.posted)
        for each in rolls
        for die in [each.roll.die]
    ]
    days = [each.day for each in rolls] + ([keys.unrevealed] if keys.unrevealed else [])
    reveal = today - timedelta(days=1) if any(day < today for day in days) else None
    text = extend_log(base.text if base else None, _chain(keys.seed, keys.first_day), logged, reveal)
    if base is None or text != base.text:
        referee.wiki.save(referee.dice_page, text, base, "Dice log")
    cycle.ledger.mark_rolls_logged()
    keys.committed, keys.unrevealed = True, today if today in days else None
    cycle.ledger.set_fact("dice", DiceKeys, keys)
    cycle.commit()
