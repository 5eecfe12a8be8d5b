"""The Visitor, Forts, Raids and the Corsair."""

import re
from collections import Counter
from collections.abc import Iterator
from fractions import Fraction
from typing import Annotated

from bot.api import Counts, Game, Names, OneOf, Pack, Player, Setting, Text, once_per


class Settler(Player):
    stockpile = Counts()
    alliances = Names()
    settlement = Names(counted=True)
    faction = Text()
    bribe = Counts(secret=True)


class Island(Game):
    visitor = Text()
    injured = Names()
    production = Text("Most recent Production of Resources")

    factions = Setting(("Amber", "Silver", "Purple", "Cobalt", "Pirates", "Unaffiliated"))
    pirates = Setting("Pirates")
    unaffiliated = Setting("Unaffiliated")
    visitors = Setting({3: "King", 4: "Corsair", 5: "Merchant", 9: "Merchant", 10: "Corsair", 11: "King"})
    visitor_dice = Setting(2)
    visitor_die_sides = Setting(6)
    king = Setting("King")
    captain = Setting("Pirate Captain")
    corsair = Setting("Corsair")
    fort = Setting("Fort")
    fort_materials = Setting(("Wood", "Stone"))
    fort_wood = Setting(4, "Buildings", "Fort ({n} Wood", "Fort costs {n} Wood")
    fort_stone = Setting(4, "Buildings", "Fort ({_} Wood, {n} Stone", "Fort costs {_} Wood and {n} Stone")
    buildings = Setting[dict[str, dict[str, int]]]({}, like={"Farm": {"Wood": 1}})
    loot_die_sides = Setting(6, "Raiding", "DICE{n}")
    building_value = Setting(5, "Corsair", "{n} for each Building")
    item_value = Setting(1, "Corsair", "{n} for each item")
    pirate_divisor = Setting(2, "Corsair", "divided by {n}")
    alliance_discount = Setting(2, "Corsair", "{n} for each mutual Alliance")

    def costs(self) -> dict[str, dict[str, int]]:
        fort_cost = dict(zip(self.fort_materials, (self.fort_wood, self.fort_stone), strict=False))
        return {self.fort: fort_cost} | self.buildings

    def items(self) -> list[str]:
        stocks = [*(each.stockpile for each in self.all(Settler, readable=Settler.stockpile)), *self.costs().values()]
        return list({item.casefold(): item for stock in stocks for item in stock}.values())

    def faction_of(self, settler: Settler) -> str:
        return settler.faction or self.unaffiliated

    def is_pirate(self, settler: Settler) -> bool:
        return settler.faction == self.pirates

    def visitor_has(self, words: str) -> bool:
        return bool(re.search(rf"(?<!\w){re.escape(words)}(?!\w)", self.visitor, re.IGNORECASE))


Item = Annotated[str, OneOf("item", Island.items)]
Building = Annotated[str, OneOf("Building", lambda game: list(game.costs()))]
Faction = Annotated[str, OneOf("Faction", lambda game: game.factions)]

pack = Pack("raids", Island, [Settler])


@pack.action(
    "I raid {target} for {item}",
    rule="Raiding",
    limit=once_per("Season", Island.production),
    examples=["I raid Cy for Wood"],
    aliases=["Raiding {target} for {item}", "Raided {target} for {item}"],
)
def raid(game: Island, raider: Settler, target: Settler, item: Item) -> None:
    faction, is_pirate = game.faction_of(raider), game.is_pirate(raider)
    game.require(
        (game.visitor_has(faction) and game.visitor_has(game.king)) or (is_pirate and game.visitor == game.captain),
        f"The Visitor is {game.visitor or 'nobody'}, and {raider} may raid only under the {leader(game, faction)}.",
    )
    game.require(game.faction_of(target) != faction, f"{target} is in {raider}'s own Faction, {faction}.")
    game.require(is_pirate or game.fort not in target.settlement, f"{target} has a {game.fort}.")
    game.require(item in target.stockpile, f"{target} has no {item}. Their Stockpile has {target.stockpile}.")
    rolled = game.roll(game.loot_die_sides)
    loot = min(rolled, target.stockpile[item])
    target.stockpile[item] -= loot
    raider.stockpile[item] += loot
    game.say(f"{raider} takes {loot} {item} from {target}{', who has no more' if loot < rolled else ''}.")


def leader(game: Island, faction: str) -> str:
    return game.captain if faction == game.pirates else f"{faction} {game.king}"


@pack.action(
    "I build a {building}",
    rule="Buildings",
    examples=["I build a Fort"],
    aliases=["Building a {building}", "Built a {building}"],
)
def build(game: Island, settler: Settler, building: Building) -> None:
    if building == game.fort:
        game.require(not game.is_pirate(settler), f"{settler} is one of the {game.pirates}, who build no {game.fort}.")
    cost = game.costs()[building]
    for item, amount in cost.items():
        settler.stockpile[item] -= amount
    settler.settlement.append(building)
    price = ", ".join(f"{amount} {item}" for item, amount in cost.items())
    game.say(f"{settler} pays {price or 'nothing'} for the {building}.")


@pack.action(
    "I join the {faction}",
    rule="Buildings",
    examples=["I join the Pirates"],
    aliases=["Joining the {faction}", "Joined the {faction}"],
)
def join(game: Island, settler: Settler, faction: Faction) -> None:
    settler.faction = faction
    game.say(f"{settler}'s Faction is now {faction}.")
    if game.is_pirate(settler) and game.fort in settler.settlement:
        game.say(f"{game.pirates} keep no {game.fort}.")
        while game.fort in settler.settlement:
            settler.settlement.remove(game.fort)


@pack.action(
    "I roll for the Visitor",
    rule="King",
    who="emperor",
    examples=["I roll for the Visitor"],
    aliases=["Rolling for the Visitor"],
)
def roll_visitor(game: Island, emperor: str) -> None:
    total = game.roll(game.visitor_die_sides, game.visitor_dice)
    visitor = game.visitors.get(total, "None")
    if visitor == game.king:
        visitor = leader(game, game.choose(faction for faction in game.factions if faction != game.unaffiliated))
    game.visitor = visitor
    game.say(f"On a total of {total}, the Visitor is {visitor}.")


@pack.action(
    "I produce Resources",
    rule="Corsair",
    who="emperor",
    examples=["I produce Resources"],
)
def produce(game: Island, emperor: str) -> None:
    game.production = f"{game.now:%d/%m/%y %H:%M}"
    game.injured = []
    game.say("A new Season begins, and nobody is Injured.")
    if game.visitor in (game.corsair, f"The {game.corsair}"):
        corsair_raid(game)


@pack.action("I offer a Bribe of {items}", rule="Corsair", private=True, examples=["I offer a Bribe of 2 Wood"])
def offer_bribe(game: Island, settler: Settler, items: str) -> None:
    """A Bribe may be of items that the Settler lacks: that counts only when the Corsair comes."""
    known = {item.casefold(): item for item in game.items()}
    bribe: Counter[str] = Counter()
    for part in re.split(r"\s*,\s*(?:and\s+)?|\s+and\s+", items, flags=re.IGNORECASE):
        counted = re.fullmatch(r"([1-9][0-9]{0,5})\s+(.+)", part)
        if not counted:
            game.reject(f'"{part}" is not an amount of an item. Write a Bribe as in "2 Wood and 1 Stone".')
        bribe[known.get(counted[2].casefold(), counted[2])] += int(counted[1])
    settler.bribe = dict(bribe)
    game.tell(settler, f"Your Bribe is now {', '.join(f'{amount} {item}' for item, amount in bribe.items())}.")


@pack.action("I withdraw my Bribe", rule="Corsair", private=True, examples=["I withdraw my Bribe"])
def withdraw_bribe(game: Island, settler: Settler) -> None:
    settler.bribe = {}
    game.tell(settler, "You now offer no Bribe.")


def corsair_raid(game: Island) -> None:
    """Pillage, Gather, then Raid. It reads the Bribes, so the notice shows only the tracker's changes."""
    settlers = game.all(Settler)
    values = {settler: adjusted_target_value(game, settler) for settler in settlers}
    if values:
        highest = max(values.values())
        game.injured.append(game.choose((each for each in settlers if values[each] == highest), secret=True))
    defaulters = [settler for settler in settlers if not pay_bribe(settler)]
    for settler in defaulters:
        if settler.settlement:
            settler.settlement.remove(game.choose(settler.settlement, secret=True))


def adjusted_target_value(game: Island, settler: Settler) -> Fraction:
    items = sum(settler.stockpile.values())
    value = Fraction(game.building_value * len(settler.settlement) + game.item_value * items)
    if game.is_pirate(settler):
        value /= game.pirate_divisor
    allies = {game.find(Settler, name) for name in settler.alliances} - {settler}
    value -= game.alliance_discount * sum(settler in ally.alliances for ally in allies if ally)
    offered = sum(settler.bribe.values())
    percent = Fraction(100 * offered, items) if items else 0
    return value - percent if value < 0 else value - value * percent / 100


def pay_bribe(settler: Settler) -> bool:
    """Take the Bribe, or else all of each item that it names. Gives whether it was paid in full."""
    bribe = dict(settler.bribe)
    in_full = all(settler.stockpile[item] >= amount for item, amount in bribe.items())
    for item, amount in bribe.items():
        settler.stockpile[item] = settler.stockpile[item] - amount if in_full else 0
    settler.bribe = {}
    return in_full


@pack.check
def forbidden_forts(game: Island) -> Iterator[str]:
    for settler in game.all(Settler, readable=Settler.settlement):
        if game.is_pirate(settler) and game.fort in settler.settlement:
            yield f"{settler} is one of the {game.pirates}, and so may not have a {game.fort}."


@pack.check
def unknown_factions(game: Island) -> Iterator[str]:
    for settler in game.all(Settler, readable=Settler.faction):
        if settler.faction and settler.faction not in game.factions:
            yield f"{settler}'s Faction is {settler.faction}, which is not one of {', '.join(game.factions)}."
