"""The bot's own dice: each is rolled once, and stored under its ruling's reference."""

from bot.dice.chain import face
from bot.engine.dice import Dice
from bot.engine.ruling import Die, Roll
from bot.errors import Trouble
from bot.game.dice_keys import dice_keys
from bot.ledger.entry import Entry
from bot.ledger.roll import StoredRoll
from bot.polling.poll import Poll


def dice_for(poll: Poll, entry: Entry) -> Dice:
    """Dice that give a redone move the faces that it had."""
    fixed = poll.services.fixed_dice

    def roll(die: Die) -> int:
        if stored := poll.ledger.roll(entry.ref, die):
            return stored.roll.face
        # The timeline never goes back, and a day's key is revealed only once it has left that day.
        day = poll.now.date()
        if fixed:
            result = fixed(die)
        else:
            keys = dice_keys(poll.facts)
            try:
                key = bytes.fromhex(keys.secret_seed) if die.secret else keys.chain.key(day)
            except ValueError as error:
                raise Trouble(str(error)) from None
            result = face(key, entry.ref, die.position, die.sides)
        posted = entry.item.time if entry.item else poll.now
        stored = StoredRoll(entry.ref, Roll(die, result), day, entry.who, posted)
        poll.ledger.add_roll(stored, to_log=not fixed and not die.secret)
        return result

    return roll
