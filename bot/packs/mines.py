"""The Sea Chart, Paths, Hazards and Mines."""

from collections.abc import Iterator
from typing import Literal

from bot.api import Game, GridCell, Names, Number, Pack, Player, Setting

DIRECTIONS = {"North": (0, -1), "East": (1, 0), "South": (0, 1), "West": (-1, 0)}
Direction = Literal["North", "East", "South", "West"]


class Contestant(Player):
    speed = Number()
    energy = Number()
    doubloons = Number()
    catches = Number()
    madness = Number()
    upgrades = Names(counted=True)


class Cell(GridCell):
    contents = Names("Sea Chart", counted=True)


Path = list[Cell]  # with its destination, and without its start


class Bay(Game):
    mine = Setting("Mine")
    beast = Setting("Blackwater Beast")
    shore = Setting("G")
    blocked = Setting[tuple[str, ...]](())
    fishing_limit = Setting("none")
    mine_cost = Setting(5, "Mine", "Cost {n}", "Cost: {n}", "costs {n} Doubloons")
    left_after_blast = Setting(0, "Mine", "Doubloons and Catches to {n}")
    blast_cells = Setting(3, "Mine", "{n} Cells away", "Move the Victim {n} Cells")
    beast_madness = Setting(2, "Hazards", "{n} Madness")
    defusing_energy = Setting(5, "Hazards", "{n} Energy")

    def is_shore(self, cell: Cell) -> bool:
        parts = self.shore.upper().replace(",", " ").split()
        return any(name.upper() in parts for name in (cell.name, cell.letter, str(cell.number)))

    def is_hazard(self, cell: Cell) -> bool:
        return self.mine in cell.contents or self.beast in cell.contents

    def step(self, cell: Cell, direction: str) -> Cell | None:
        """The next Cell that way, if entering it is legal."""
        beyond = cell.offset(*DIRECTIONS[direction])
        return None if beyond in self.blocked else beyond

    def line(self, start: Cell, direction: str, length: int) -> Path:
        """A straight Path, as far as is legal."""
        path: Path = []
        while len(path) < length and (cell := self.step(path[-1] if path else start, direction)):
            path.append(cell)
        return path

    def find_cell(self, contestant: Contestant) -> Cell | None:
        cells = [cell for cell in self.all(Cell, readable=Cell.contents) if contestant in cell.contents]
        if len(cells) > 1:
            self.hold(in_several(contestant, cells))
        # If they are in no Cell that can be read, reading the others holds the move.
        return next(iter(cells or (cell for cell in self.all(Cell) if contestant in cell.contents)), None)

    def cell_of(self, contestant: Contestant) -> Cell:
        return self.find_cell(contestant) or self.reject(f"{contestant} is in no Cell of the Sea Chart.")


pack = Pack("mines", Bay, [Contestant, Cell])


@pack.action("I buy a Mine", rule="Mine", examples=["I buy a Mine"], aliases=["Buying a Mine", "Bought a Mine"])
def buy(game: Bay, contestant: Contestant) -> None:
    here = game.cell_of(contestant)
    game.require(game.is_shore(here), f"{contestant} is in {here}, and Mines are sold on the Shore ({game.shore}).")
    game.require(game.mine not in contestant.upgrades, f"{contestant} holds a {game.mine} already.")
    contestant.doubloons -= game.mine_cost
    contestant.upgrades.append(game.mine)
    game.say(f"{contestant} buys a {game.mine} for {game.mine_cost} Doubloons.")


@pack.action(
    "I lay a Mine",
    rule="Mine",
    limit=Bay.fishing_limit,
    examples=["I lay a Mine"],
    aliases=["Laying a Mine", "Laid a Mine"],
)
def lay(game: Bay, contestant: Contestant) -> None:
    here = game.cell_of(contestant)
    game.require(game.mine in contestant.upgrades, f"{contestant} has no {game.mine} among their Upgrades.")
    game.require(not game.is_shore(here), f"{here} is on the Shore, where no {game.mine} may be laid.")
    game.require(game.mine not in here.contents, f"{here} has a {game.mine} already.")
    contestant.upgrades.remove(game.mine)
    here.contents.append(game.mine)
    game.say(f"{contestant} lays a {game.mine} in {here}.")


@pack.action(
    "I sail to {destination}[ via {via}][defusing:, defusing any Mine]",
    rule=["Hazards", "Mine"],
    examples=["I sail to D3", "I sail to D4 via B4, C4, defusing any Mine"],
    aliases=[
        f"{verb} to {{destination}}[ via {{via}}][defusing:, defusing any Mine]" for verb in ("Sailing", "Sailed")
    ],
)
def sail(game: Bay, contestant: Contestant, destination: Cell, via: Path | None, defusing: bool) -> None:
    start = game.cell_of(contestant)
    if destination == start:
        game.reject(f"{contestant} is in {start} already.")
    paths = [given_path(game, start, via, destination)] if via else shortest_paths(game, start, destination)
    path, speed = paths[0], contestant.speed
    game.require(len(path) <= speed, f"That Path is {len(path)} Cells long, and {contestant}'s Speed is {speed}.")
    if len(path) <= speed and len(paths) > 1 and meets_hazard(game, path):
        game.reject(
            f'Every shortest Path to {destination} meets a Hazard, so choose one with "via".',
            f"I sail to {destination} via {names(path[:-1])}{', defusing any Mine' if defusing else ''}",
        )
    game.show_path([start])
    arrive(game, contestant, travel(game, contestant, start, path, "sails"), defusing=defusing)


def given_path(game: Bay, start: Cell, via: Path, destination: Cell) -> Path:
    path = via if via[-1] == destination else [*via, destination]
    for place, (before, cell) in enumerate(zip([start, *path], path, strict=False)):
        neighbours = [before.offset(*step) for step in DIRECTIONS.values()]
        game.require(cell in neighbours, f"{cell} is not one orthogonal step from {before}: name every Cell passed.")
        game.require(cell not in game.blocked, f"{cell} is blocked.")
        game.require(cell != start, f"A Path may not go through its start, {start}.")
        game.require(cell not in path[:place], f"A Path may not go through {cell} twice.")
    return path


def shortest_paths(game: Bay, start: Cell, destination: Cell) -> list[Path]:
    """Two of them, if there are two. If any meets no Hazard before the destination, so does the first."""
    if destination in game.blocked:
        game.reject(f"{destination} is blocked.")
    reached: dict[Cell, list[Path]] = {start: [[]]}
    frontier = dict(reached)
    while frontier and destination not in reached:
        further: dict[Cell, list[Path]] = {}
        for cell, paths in frontier.items():
            for beyond in filter(None, (game.step(cell, direction) for direction in DIRECTIONS)):
                if beyond not in reached and (
                    game.blocked or distance(beyond, destination) < distance(cell, destination)
                ):
                    further.setdefault(beyond, []).extend([*path, beyond] for path in paths)
        frontier = {
            cell: sorted(paths, key=lambda path: meets_hazard(game, path))[:2] for cell, paths in further.items()
        }
        reached |= frontier
    return reached.get(destination) or game.reject(f"Blocked Cells leave no Path from {start} to {destination}.")


def distance(one: Cell, other: Cell) -> int:
    return abs(ord(one.letter) - ord(other.letter)) + abs(one.number - other.number)


def meets_hazard(game: Bay, path: Path) -> bool:
    return any(map(game.is_hazard, path[:-1]))


@pack.action(
    "I push {contestant} {length} Cells {direction}",
    rule=["Hazards", "Mine"],
    who="emperor",
    examples=["I push Gull 3 Cells north"],
    aliases=["Pushing {contestant} {length} Cells {direction}"],
)
def push(game: Bay, emperor: str, contestant: Contestant, length: int, direction: Direction) -> None:
    start = game.cell_of(contestant)
    if path := game.line(start, direction, length):
        game.show_path([start])
        arrive(game, contestant, travel(game, contestant, start, path, f"is pushed {direction}"))
    else:
        game.say(f"{contestant} goes no Cells {direction}, and stays in {start}.")


@pack.action(
    "I place {contestant} in {cell}",
    rule=["Hazards", "Mine"],
    who="emperor",
    examples=["I place Gull in C3"],
    aliases=["Placing {contestant} in {cell}"],
)
def place(game: Bay, emperor: str, contestant: Contestant, cell: Cell) -> None:
    game.require(cell not in game.blocked, f"{cell} is blocked.")
    if start := game.find_cell(contestant):
        start.contents.remove(contestant)
    cell.contents.append(contestant)
    game.show_path([cell])
    game.say(f"{contestant} is placed in {cell}.")
    arrive(game, contestant, cell)


def travel(game: Bay, traveller: Contestant, start: Cell, path: Path, how: str) -> Cell:
    """Follow a Path as far as its first Hazard, and give the Cell where that ends."""
    end = next(filter(game.is_hazard, path), path[-1])
    passed = path[: path.index(end)]
    start.contents.remove(traveller)
    end.contents.append(traveller)
    game.show_path([*passed, end])
    via = f" via {names(passed)}" if passed else ""
    stopped = f", where a Hazard stops them short of {path[-1]}" if end != path[-1] else ""
    game.say(f"{traveller} {how} from {start}{via} to {end}{stopped}.")
    return end


def arrive(game: Bay, victim: Contestant, cell: Cell, *, defusing: bool = False) -> None:
    """Apply the Hazards of a Cell, and of each that a blast leads to. Every blast uses up a Mine, so this ends."""
    if game.beast in cell.contents:
        victim.madness += game.beast_madness
        game.say(f"The {game.beast} gives {victim} {game.beast_madness} Madness.")
    if game.mine not in cell.contents:
        return
    cell.contents.remove(game.mine)
    if defusing and victim.energy >= game.defusing_energy:
        victim.energy -= game.defusing_energy
        game.say(f"{victim} spends {game.defusing_energy} Energy to defuse the {game.mine}.")
        return
    if defusing:
        game.say(f"Defusing takes {game.defusing_energy} Energy, and {victim} has {victim.energy}.")
    blow_up(game, victim, cell)


def blow_up(game: Bay, victim: Contestant, cell: Cell) -> None:
    victim.doubloons = victim.catches = game.left_after_blast
    game.say(f"The {game.mine} in {cell} blows up, leaving {victim} {game.left_after_blast} Doubloons and Catches.")
    throws = {direction: game.line(cell, direction, game.blast_cells) for direction in DIRECTIONS}
    if not any(throws.values()):
        game.say(f"No direction is open, so {victim} stays.")
        return
    direction = game.choose(DIRECTIONS, until=throws.get)
    arrive(game, victim, travel(game, victim, cell, throws[direction], f"is thrown {direction}"))


def names(cells: list[Cell]) -> str:
    return ", ".join(map(str, cells))


def in_several(contestant: Contestant, cells: list[Cell]) -> str:
    return f"{contestant} is in more than one Cell of the Sea Chart: {names(cells)}."


@pack.check
def misplaced_contestants(game: Bay) -> Iterator[str]:
    chart = {cell: cell.contents for cell in game.all(Cell)}
    for contestant in game.all(Contestant):
        cells = [cell for cell, contents in chart.items() if contestant in contents]
        if len(cells) != 1:
            yield in_several(contestant, cells) if cells else f"{contestant} is in no Cell of the Sea Chart."


@pack.check
def misplaced_mines(game: Bay) -> Iterator[str]:
    for cell in game.all(Cell, readable=Cell.contents):
        if game.mine in cell.contents and game.is_shore(cell):
            yield f"{cell} has a {game.mine}, but is on the Shore."
    for name in game.blocked:
        if not game.find(Cell, name):
            yield f"The setting `blocked` has {name}, which is not a Cell of the Sea Chart."
