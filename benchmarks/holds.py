"""What moves that are held by a slow rule add to an idle poll."""

from collections.abc import Iterator
from datetime import timedelta
from pathlib import Path
from statistics import median

from benchmarks.measuring import Figure, cpu_seconds
from benchmarks.village import player_names, tracker_text
from tests.play import Play

HOLDS, POLLS = 10, 200
_PACK = """
from bot.api import Game, Number, Pack, Player

class Villager(Player):
    time = Number()

pack = Pack("slow", Game, [Villager])

@pack.action("I ponder", rule="Pondering")
def ponder(game: Game, villager: Villager) -> None:
    while True:
        pass
"""


def measure(folder: Path) -> Iterator[Figure]:
    (folder / "slow.py").write_text(_PACK)
    players = player_names(HOLDS)
    held, clear = (Play("slow.py", pages={"Gamestate": tracker_text(players)}, folder=folder) for _ in range(2))
    judging = cpu_seconds(lambda: [held.do(player, "I ponder.") for player in players])
    assert len(held.view.held_entries) == HOLDS
    for player in players:
        clear.do(player, "Nice weather.")
    polls = [(_idle_poll(held), _idle_poll(clear)) for _ in range(POLLS)]
    slow, usual = (1000 * median(each) for each in zip(*polls, strict=True))
    measured = f"{slow / usual:.1f} times any idle poll, {slow:.1f} ms to {usual:.1f} ms"
    # Each poll still reads the holds from the ledger. To run the rule even once would take a second.
    yield Figure(f"An idle poll with {HOLDS} moves held by a slow rule", measured, "10 ms more", slow < usual + 10)
    yield Figure("Judging those moves once", f"{judging:.1f} s")


def _idle_poll(play: Play) -> float:
    play.clock.advance(timedelta(minutes=1))
    return cpu_seconds(play.poll)
