"""Who may see a value, a line or a notice."""

from dataclasses import dataclass
from typing import Literal

from parsers.names import fold


@dataclass(frozen=True, slots=True)
class Audience:
    """Everyone, one player, or the Emperor. The Emperor sees all that any player does."""

    kind: Literal["public", "player", "emperor"]
    player: str = ""

    def may_see(self, meant_for: "Audience") -> bool:
        if meant_for.kind == "public" or self.kind == "emperor":
            return True
        return self.kind == meant_for.kind and fold(self.player) == fold(meant_for.player)


PUBLIC = Audience("public")
EMPEROR = Audience("emperor")


def only(player: str) -> Audience:
    return Audience("player", player)
