"""What is found out about an edit."""

from dataclasses import dataclass

from bot.engine.moves import Move
from bot.engine.ruling import Ruling
from bot.ledger.hand_edit import EditVerdictName
from parsers.tracker import Address


@dataclass(frozen=True)
class Explained:
    """One move of an edit. Its ruling has the dice that fit, and no secret."""

    move: Move
    ruling: Ruling
    is_certain: bool = False  # it was legal, and every shortest explanation has it

    @property
    def phrase(self) -> str:
        return self.move.found.text


@dataclass(frozen=True)
class Explanation:
    verdict: EditVerdictName
    moves: tuple[Explained, ...] = ()
    reason: str = ""  # fit for the public
    cells_read: frozenset[Address] = frozenset()  # if it is flagged: those on which a move that gives it might depend

    @property
    def is_flagged(self) -> bool:
        return self.verdict in ("illegal", "unexplained")

    @property
    def phrases(self) -> list[str]:
        return [each.phrase for each in self.moves]

    @property
    def certain(self) -> list[Explained]:
        """The moves whose limits and hidden values count."""
        return [each for each in self.moves if each.is_certain]
