"""Finding the moves that a hand edit made, from the cells that it changed. Nothing here changes anything.

Rules are black boxes. Each move that the editor might have made (`choices`) is tried (`trials`), to learn how far it
can shift each amount (`reach`). The sequences that could add up to the edit (`plans`) then have their numbers and
dice sought (`fitting`).
"""

from bot.rulings.explaining.edit import Edit, fingerprint
from bot.rulings.explaining.explanation import Explained, Explanation
from bot.rulings.explaining.habits import Habits
from bot.rulings.explaining.summaries import check_named, named_moves
from bot.rulings.explaining.verdicts import explain_edit

__all__ = [
    "Edit",
    "Explained",
    "Explanation",
    "Habits",
    "check_named",
    "explain_edit",
    "fingerprint",
    "named_moves",
]
