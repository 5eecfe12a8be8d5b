"""The bot's own dice: each is rolled once, and stored under its ruling's reference."""

from dataclasses import replace
from datetime import UTC, date, datetime, time, timedelta

from bot.dice.chain import face
from bot.engine.dice import Dice
from bot.engine.ruling import Die, Roll
from bot.errors import Trouble
from bot.game.dice_keys import dice_keys
from bot.game.dice_log import FORGOTTEN_ROLLS, LOG_STATE
from bot.ledger.entry import Entry
from bot.ledger.roll import StoredRoll
from bot.polling.poll import Poll
from bot.rulings.beacon import with_beacon


def dice_for(poll: Poll, entry: Entry) -> Dice:
    """Dice that give a redone move the faces that it had."""

    def roll(die: Die) -> int:
        stored = poll.ledger.roll(entry.ref, die) or _recall(poll, entry.ref, die) or _roll(poll, entry, die)
        return stored.roll.face

    return roll


def _recall(poll: Poll, ref: str, die: Die) -> StoredRoll | None:
    """Take back a roll that the log has, and a ledger restored from a backup had lost."""
    forgotten = poll.facts.get(FORGOTTEN_ROLLS) or []
    as_logged = replace(die, again=False)
    found = next((each for each in forgotten if (each.ref, each.roll.die) == (ref, as_logged)), None)
    if found is None:
        return None
    poll.facts.put(FORGOTTEN_ROLLS, [each for each in forgotten if each is not found])
    poll.ledger.add_roll(replace(found, roll=Roll(die, found.roll.face)), to_log=False)
    return found


def _roll(poll: Poll, entry: Entry, die: Die) -> StoredRoll:
    fixed, keys, day = poll.services.fixed_dice, dice_keys(poll.facts), _day(poll)
    message = entry.item if entry.kind == "move" else None
    posted = message.time if message else poll.now
    stored = StoredRoll(entry.ref, Roll(die, 1), day, entry.who, posted)  # its face is yet to come
    if fixed:
        result = fixed(die)
    elif die.secret:
        result = face(bytes.fromhex(keys.secret_seed), entry.ref, die.position, die.sides)
    else:
        try:
            key = keys.chain.key(day)
        except ValueError as error:
            raise Trouble(str(error)) from None
        # A move that was held counts from its release, or whoever released it would have known its round.
        not_before = message.not_before if message else None
        made = max(poll.now, not_before or poll.now, datetime.combine(day, time.min, UTC))
        stored = with_beacon(poll, stored, made.replace(microsecond=0))
        result = stored.logged.face_under(key)
    stored = replace(stored, roll=Roll(die, result))
    poll.ledger.add_roll(stored, to_log=not fixed and not die.secret)
    return stored


def _day(poll: Poll) -> date:
    """The timeline's day, whose key is still secret unless the ledger has come from a backup."""
    log = poll.facts.get(LOG_STATE)
    return max(poll.now.date(), log.revealed + timedelta(days=1)) if log and log.revealed else poll.now.date()
