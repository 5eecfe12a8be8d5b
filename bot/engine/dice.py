"""Where faces come from, as far as the engine knows."""

from collections.abc import Callable, Sequence

from bot.engine.ruling import Die, Rejected
from parsers.names import fold

Dice = Callable[[Die], int]  # gives a face from 1 to the die's sides, or raises NotYet


class NotYet(BaseException):
    """The face cannot be known yet, and the text says why. Not an Exception, so that no rule can catch it."""


# Dummy dice, for trying a move out. Choices take turns, so that "roll again until" comes to an end.
def low_dice(die: Die) -> int:
    return (die.position - 1) % die.sides + 1 if die.options else 1


def high_dice(die: Die) -> int:
    return die.sides + 1 - low_dice(die)


def face_named(die: Die, typed: str) -> int | None:
    """The face that `typed` names, if the die has it."""
    if die.options:
        return next((face for face, option in enumerate(die.options, 1) if fold(option) == fold(typed)), None)
    return int(typed) if typed.isdecimal() and len(typed) < 10 and 1 <= int(typed) <= die.sides else None


def reported_dice(faces: Sequence[str], secret_dice: Dice) -> Dice:
    """The faces that a player says came up in the site's own Dice Roller."""

    def roll(die: Die) -> int:
        if die.secret:
            return secret_dice(die)
        if die.position > len(faces):
            so_far = "".join(f"{face}, " for face in faces)
            raise Rejected(
                f'The next die is {die}: roll it in the Dice Roller, and end the move with "rolling {so_far}RESULT".'
            )
        face = face_named(die, faces[die.position - 1])
        if face is None:
            raise Rejected(f"{die} cannot give {faces[die.position - 1]}.")
        return face

    return roll
