"""The bakery of `bakery.py`, as a Python pack."""

from typing import Literal

from bot.api import Game, Names, Number, Pack, Player, Text, daily


class Town(Game):
    oven = Number()


class Baker(Player):
    flour = Number()
    coins = Number()
    loaves = Number()
    stall = Text()
    tools = Names()


pack = Pack("bakery", Town, [Baker])


@pack.action("I knead")
def knead(game: Town, baker: Baker) -> None:
    baker.flour -= 2
    baker.loaves += 1


@pack.action("I bake")
def bake(game: Town, baker: Baker) -> None:
    game.require(game.oven >= 50, "The Oven must be at least 50.")
    knead(game, baker)
    baker.coins += 7


@pack.action("I hawk")
def hawk(game: Town, baker: Baker) -> None:
    baker.loaves -= 1
    baker.coins += game.roll(6)


@pack.action("I mill", limit=daily)
def mill(game: Town, baker: Baker) -> None:
    baker.flour += 25


@pack.action("I restock")
def restock(game: Town, baker: Baker) -> None:
    game.require(baker.flour < 3, "Flour must be less than 3.")
    baker.flour = 12


@pack.action("I move to {square}")
def move(game: Town, baker: Baker, square: Literal["Quay", "Green", "Bridge"]) -> None:
    game.require(baker.stall != square, "The Stall must be elsewhere.")
    baker.coins -= 1
    baker.stall = square


@pack.action("I tip {friend} {amount} Coins")
def tip(game: Town, baker: Baker, friend: Baker, amount: int) -> None:
    game.require(friend != baker, "Nobody tips themselves.")
    baker.coins -= amount
    friend.coins += amount


@pack.action("I buy a {tool}")
def buy(game: Town, baker: Baker, tool: Literal["Peel", "Sieve"]) -> None:
    baker.coins -= 4
    baker.tools.append(tool)
