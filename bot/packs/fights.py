"""Fights, travel and Capacity."""

from collections.abc import Iterator
from decimal import Decimal

from bot.api import UNLIMITED, Counts, Decimals, Event, Flag, Game, Link, Number, Pack, Player, Record, Row, Setting


class Location(Row):
    outside = Flag()
    capacity = Number(default=UNLIMITED)
    routes = Counts()


class Villager(Player):
    location = Link(Location)
    time = Number()
    heat = Decimals(places=1, low=None)
    items = Counts()


class Fight(Event):
    instigator = Link(Villager)
    target = Link(Villager)
    destination = Link(Location)
    attacker_time = Number()
    defender_time = Number()


class Intruder(Record):
    """A Villager who overfilled a Location, and has yet to fight or leave."""

    location = Link(Location)


class Village(Game):
    square = Setting("Village Square")
    weapon = Setting("Cudgel")
    least_time = Setting(20, "Fights", "at least {n} Time", "Time must be greater than or equal to {n}")
    opening_bid = Setting(20, "Fights", "Attacker Time defaults to {n}")
    opening_defence = Setting(0, "Fights", "Defender Time defaults to {n}")
    hours = Setting(24, "Fights", "{n} hours")
    attacker_heat_percent = Setting(10, "Fights", "{n}% of the Attacker Time")
    defender_heat_percent = Setting(10, "Fights", "{n}% of the Defender Time")
    attacker_weapon_factor = Setting(2, "Fights", "multiply the Attacker Time by {n}")
    defender_weapon_factor = Setting(2, "Fights", "multiply the Defender Time by {n}")
    penalty = Setting(25, "Fights", "loses {n} Time")
    penalty_floor = Setting(0, "Fights", "Time, to a minimum of {n}")
    travel_chill = Setting(Decimal("0.1"), "Location", "{n} Heat for each", "{n} Heat for every", "{n} Heat per")

    def is_crowded(self, place: Location) -> bool:
        if place.capacity >= UNLIMITED:
            return False
        everyone, placed = self.all(Villager), self.all(Villager, readable=Villager.location)
        crowd = sum(each.location == place for each in placed)
        # A Location that cannot be read holds the move only if it could tip the count.
        if crowd <= place.capacity < crowd + len(everyone) - len(placed):
            crowd = sum(each.location == place for each in everyone)
        return crowd > place.capacity

    def require_route(self, here: Location, destination: Location) -> None:
        if destination not in here.routes:
            for route in here.routes:
                if route.lower().startswith(f"{destination} ".lower()) and not self.find(Location, route):
                    self.hold(f'The bot cannot read the Route "{route}" from {here}. Write "{destination} (LENGTH)".')
        others = f"Its Routes: {here.routes}." if here.routes else "It has no Routes."
        self.require(destination in here.routes, f"{here} has no Route to {destination}. {others}")

    def is_fighting(self, villager: Villager) -> bool:
        return any(villager in fight.parties for fight in self.all(Fight))


pack = Pack("fights", Village, [Villager, Location], dice=False)


@pack.action(
    "I pick a fight to move {target} to {destination}",
    rule="Fights",
    starts=Fight,
    examples=["I pick a fight to move Birch to Forest"],
)
def pick(game: Village, instigator: Villager, target: Villager, destination: Location) -> None:
    here, time = instigator.location, instigator.time
    game.require(here != game.square, f"No Fight can start in {game.square}.")
    game.require(time >= game.least_time, f"{instigator} has {time} Time, and a Fight needs {game.least_time}.")
    game.require(target != instigator, f"The Target must be someone other than {instigator}.")
    game.require(target.location == here, f"{target} is in {target.location}, not in {here} with {instigator}.")
    game.require_route(here, destination)
    for named in [*game.named(Villager), *game.named(Location)]:
        game.require(named in (target, destination), f"The post may not also name {named}.")
    for party in (instigator, target):
        game.require(not game.is_fighting(party), f"{party} is already in an open Fight.")
    fight = game.open(Fight, game.hours, instigator=instigator, target=target, destination=destination)
    fight.attacker_time, fight.defender_time = game.opening_bid, game.opening_defence
    if intruder := game.find(Intruder, instigator):
        game.remove(intruder)
    game.say(f"{instigator} picks a Fight with {target}, and whoever loses goes to {destination}.")
    game.say(f"{totals(fight)} It ends in {game.hours} hours at the latest.")
    game.say('Either may comment "I spend N Time fighting" or "I yield".')


@pack.action("I spend {amount} Time fighting", rule="Fights", examples=["I spend 30 Time fighting"])
def bid(game: Village, villager: Villager, fight: Fight, amount: int) -> None:
    require_party(game, villager, fight)
    total = fight.attacker_time if villager == fight.instigator else fight.defender_time
    time = villager.time
    game.require(
        amount > total,
        f"{villager} has bid {total}, and a new bid must be higher, not {amount}.",
        f"I spend {total + 1} Time fighting",
    )
    game.require(
        amount <= time, f"{villager} has {time} Time, and cannot bid {amount}.", f"I spend {time} Time fighting"
    )
    if villager == fight.instigator:
        fight.attacker_time = amount
    else:
        fight.defender_time = amount
    game.say(f"{villager} bids {amount}. {totals(fight)}")
    if amount == time:
        game.say(f"That is all of {villager}'s Time, so the Fight ends.")
        game.end(fight)


@pack.action("I yield", rule="Fights", final=True, examples=["I yield"])
def give_way(game: Village, villager: Villager, fight: Fight) -> None:
    require_party(game, villager, fight)
    game.say(f"{villager} yields. That only ends the Fight: the totals still decide it.")
    game.end(fight)


@pack.ending(Fight)
def settle(game: Village, fight: Fight) -> None:
    attack = pay(game, fight.instigator, fight.attacker_time, game.attacker_heat_percent, game.attacker_weapon_factor)
    defence = pay(game, fight.target, fight.defender_time, game.defender_heat_percent, game.defender_weapon_factor)
    winner, loser = (fight.instigator, fight.target) if attack > defence else (fight.target, fight.instigator)
    loser.location = fight.destination
    loser.time = max(loser.time - game.penalty, min(loser.time, game.penalty_floor))
    tie = ", as a tie goes to the Target" if attack == defence else ""
    game.say(f"{winner} wins the Fight, {max(attack, defence)} to {min(attack, defence)}{tie}.")
    game.say(f"{loser} is moved to {fight.destination} and loses up to {game.penalty} Time.")


def pay(game: Village, villager: Villager, total: int, heat_percent: int, weapon_factor: int) -> int:
    """Charge one party, and give the total that counts for them."""
    if total > villager.time:
        game.say(f"{villager}'s {total} is cut to the {villager.time} Time that they have left.")
        total = villager.time
    villager.time -= total
    villager.heat -= Decimal(total * heat_percent) / 100
    if total and game.weapon in villager.items:
        game.say(f"A {game.weapon} turns {villager}'s {total} into {total * weapon_factor}.")
        return total * weapon_factor
    return total


def require_party(game: Village, villager: Villager, fight: Fight) -> None:
    if villager not in fight.parties:
        game.reject(f"Only {fight.instigator} and {fight.target} may respond to this Fight.")


def totals(fight: Fight) -> str:
    return f"Attacker Time is {fight.attacker_time} and Defender Time is {fight.defender_time}."


@pack.lock(Villager.location)
def pinned(game: Village, villager: Villager) -> str | None:
    return f"{villager}'s Location cannot change during their Fight." if game.is_fighting(villager) else None


@pack.action("I travel to {destination}", rule="Location", examples=["I travel to Forest"])
def travel(game: Village, villager: Villager, destination: Location) -> None:
    here, intruder = villager.location, game.find(Intruder, villager)
    if intruder and destination == game.square:
        game.say(f"{villager} leaves the crowd in {here} for {destination}, at no cost.")
    else:
        game.require(not intruder, must_go(game, villager, here), f"I travel to {game.square}")
        game.require_route(here, destination)
        length = here.routes[destination]
        villager.time -= length
        game.say(f"{villager} travels from {here} to {destination}, a Route of Length {length}.")
        if here.outside or game.is_crowded(here):
            villager.heat -= length * game.travel_chill
            game.say(
                f"{here} is {'Outside' if here.outside else 'over Capacity'}: {game.travel_chill} Heat for each Time."
            )
    villager.location = destination
    if destination != game.square and game.is_crowded(destination):
        game.add(Intruder, villager, location=destination)
        game.say(must_go(game, villager, destination))


def must_go(game: Village, villager: Row, place: Location) -> str:
    return f"{villager} overfilled {place}, and must pick a Fight or travel to {game.square}."


@pack.always
def release_intruders(game: Village) -> None:
    for intruder in game.all(Intruder):
        villager = game.find(Villager, intruder)
        if not villager or villager.location != intruder.location or not game.is_crowded(intruder.location):
            game.remove(intruder)


@pack.report
def intruders(game: Village) -> Iterator[str]:
    return (must_go(game, intruder, intruder.location) for intruder in game.all(Intruder))
