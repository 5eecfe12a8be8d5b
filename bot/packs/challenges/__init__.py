"""Power, Challenges, Heritage and Adventuring."""

from collections.abc import Callable, Iterator
from datetime import date, timedelta
from itertools import pairwise
from typing import Annotated

from bot.api import (
    Flag,
    Game,
    Link,
    Moment,
    Names,
    Number,
    OneOf,
    Pack,
    Player,
    PostId,
    Record,
    Row,
    Setting,
    Text,
    daily,
    when,
)
from bot.packs.challenges.dynasties import Dynasty, spellings_of


class Soul(Player):
    nature = Text()
    prominence = Number()
    power = Number()
    dimension_access = Names()

    def can_reach(self, challenge: "Challenge") -> bool:
        names = list(self.dimension_access)
        rejoined = map(", ".join, pairwise(names))  # an Emperor's name may hold a comma
        return Dynasty.named(challenge.dynasty_name) in map(Dynasty.named, [*names, *rejoined])


class Relic(Row):
    type = Text()
    dynasty = Text()
    holder = Link(Soul)

    def has_heritage(self, challenge: "Challenge") -> bool:
        return Dynasty.named(self.dynasty).shares_heritage(Dynasty.named(challenge.dynasty_name))


class Challenge(Row, key="Prize"):
    dynasty_name = Text()
    creator = Link(Soul)


class History(Record):
    """What the tracker does not show of the Challenge for one Prize."""

    post = PostId()
    creator = Link(Soul)
    gained = Moment()
    ended_by_hand = Flag()


class StoryPost(Record):
    """A post that announced a Challenge. It outlives the Challenge."""

    prize = Link(Relic)


class Realm(Game):
    dark = Setting("Dark")
    mortal = Setting("Mortal")
    lost = Setting("Lost")
    armament = Setting("Armament")
    garb = Setting("Garb")
    tool = Setting("Tool")
    history_page = Setting("Main Page")
    history_section = Setting("Dynastic history")
    history_date = Setting(date(2021, 11, 28))
    creation_cost = Setting(2, "Challenges", "spend {n} Prominence", "costs {n} Prominence")
    daily_power = Setting(1, "Challenges", "gain {n} Power", "gained {n} Power")
    closing_hours = Setting(24, "Challenges", "{n} hours")
    gain_restarts_wait = Setting(False)
    base_attack = Setting(3, "Adventuring", "an Attack of {n}")
    base_defense = Setting(0, "Adventuring", "a Defense of {n}")
    armament_attack = Setting(3, "Adventuring", "{n} to the Attack for each")
    heritage_attack = Setting(6, "Adventuring", "{n} to the Attack if")
    heritage_attack_is_flat = Setting(True)
    garb_defense = Setting(3, "Adventuring", "{n} to the Defense")
    tool_prominence = Setting(1, "Adventuring", "{n} Prominence if the Soul holds a Tool")
    heritage_prominence = Setting(3, "Adventuring", "instead gaining {n} Prominence")
    boost_cost = Setting(1, "Adventuring", "spending {n} Prominence")
    boost = Setting(1, "Adventuring", "the Chance by {n}")
    success_power = Setting(1, "Adventuring", "gains {n} Power")

    def dynasties(self) -> dict[str, str]:
        return spellings_of(self.listed(self.history_page, self.history_section, self.history_date))

    def holds(self, soul: Soul, relic: Relic) -> bool:
        return relic.holder == soul and relic.holder != self.lost

    def held(self, soul: Soul, relic_type: str) -> list[Relic]:
        return [relic for relic in self.all(Relic) if relic.type == relic_type and self.holds(soul, relic)]


pack = Pack("challenges", Realm, [Soul, Relic, Challenge])


@pack.action(
    "I create a Challenge in {dynasty} with {prize} as the Prize",
    rule="Challenges",
    limit=daily,
    starts=StoryPost,
    examples=["I create a Challenge in Myke II with Lantern as the Prize"],
)
def create(game: Realm, soul: Soul, dynasty: Annotated[str, OneOf("Dynasty", Realm.dynasties)], prize: Relic) -> None:
    require_nature(game, soul, game.dark)
    game.require(game.holds(soul, prize), f"{soul} does not hold {prize}, whose Holder is {prize.holder or 'nobody'}.")
    soul.prominence -= game.creation_cost
    prize.holder = None
    game.add(Challenge, prize, dynasty_name=dynasty, creator=soul)
    game.add(History, prize, post=game.post, creator=soul)
    game.add(StoryPost, game.post, prize=prize)
    game.say(f"{soul} spends {game.creation_cost} Prominence on a Challenge in {dynasty}, with {prize} as the Prize.")
    game.say(f'A {game.mortal} Soul with Dimension Access there may comment "I attempt the Challenge".')


@pack.action(
    "I gain Power from the Challenge[ for {prize}]",
    rule="Challenges",
    limit=daily,
    examples=["I gain Power from the Challenge for Crown"],
    aliases=["Gaining Power[ from the Challenge][ for {prize}]"],
)
def gain(game: Realm, soul: Soul, prize: Relic | None) -> None:
    challenge = own_challenge(game, soul, prize, "I gain Power from")
    soul.power += game.daily_power
    history = game.find(History, challenge) or game.add(History, challenge)
    if not history.gained or history.creator != soul or game.gain_restarts_wait:
        history.gained, history.creator = game.now, soul
    game.say(f"{soul} gains {game.daily_power} Power from the Challenge for {challenge}.")


@pack.action(
    "I close the Challenge[ for {prize}]",
    rule="Challenges",
    limit=daily,
    examples=["I close the Challenge for Crown"],
    aliases=["Closing the Challenge[ for {prize}]"],
)
def close(game: Realm, soul: Soul, prize: Relic | None) -> None:
    require_nature(game, soul, game.dark)
    challenge = own_challenge(game, soul, prize, "I close")
    history = game.find(History, challenge)
    gained = history.gained if history and history.creator == soul else None
    game.require(gained, f"The bot has ruled on no gain of Power by {soul} from the Challenge for {challenge}.")
    if gained:
        ripe = gained + timedelta(hours=game.closing_hours)
        game.require(
            game.now >= ripe,
            f"{soul} gained Power from it at {when(gained)}, and must wait {game.closing_hours} hours. "
            f"It may be closed from {when(ripe)}.",
        )
    game.say(f"{soul} takes {challenge} back.")
    end(game, challenge, soul)


@pack.action(
    "I attempt the Challenge[ for {prize}][spending:, spending Prominence if needed]",
    rule=["Adventuring", "Challenges"],  # Heritage is part of the second
    examples=["I attempt the Challenge for Crown", "I attempt the Challenge for Crown, spending Prominence if needed"],
    aliases=["Attempting the Challenge[ for {prize}][spending:, spending Prominence if needed]"],
)
def attempt(game: Realm, soul: Soul, prize: Relic | None, spending: bool) -> None:
    require_nature(game, soul, game.mortal)
    challenge = meant(game, prize, soul.can_reach, "I attempt")
    game.require(
        soul.can_reach(challenge),
        f"{soul} has no Dimension Access to {challenge.dynasty_name}. Theirs is to {soul.dimension_access}.",
    )
    goal = challenge.creator.power
    attack, defense = attack_of(game, soul, challenge), defense_of(game, soul, challenge)
    use_tools(game, soul, challenge)
    chance = game.roll(attack) + defense
    game.say(f"With Attack {attack} and Defense {defense}, the Chance is {chance}.")
    if spending and soul.prominence >= game.boost_cost and chance <= goal < chance + game.boost:
        soul.prominence -= game.boost_cost
        chance += game.boost
        game.say(f"{soul} spends {game.boost_cost} Prominence to make it {chance}.")
    if chance > goal:
        soul.prominence += goal
        soul.power += game.success_power
        game.say(f"That beats the Goal of {goal}, which is {challenge.creator}'s Power.")
        game.say(f"{soul} gains {goal} Prominence, {game.success_power} Power and {challenge}.")
        end(game, challenge, soul)
    else:
        soul.prominence = max(soul.prominence - chance, 0)
        game.say(f"That does not beat the Goal of {goal}, which is {challenge.creator}'s Power.")
        game.say(f"{soul} fails, and loses up to {chance} Prominence.")


def attack_of(game: Realm, soul: Soul, challenge: Challenge) -> int:
    armaments = game.held(soul, game.armament)
    bonus, counted = game.armament_attack * len(armaments), ", ".join(map(str, armaments))
    heirloom = next((relic for relic in armaments if relic.has_heritage(challenge)), None)
    if heirloom and (game.heritage_attack_is_flat or game.heritage_attack > bonus):
        bonus, counted = game.heritage_attack, f"{heirloom}, with its Heritage Connection"
    if armaments:
        game.say(f"+{bonus} Attack for {counted}.")
    return game.base_attack + bonus


def defense_of(game: Realm, soul: Soul, challenge: Challenge) -> int:
    garbs = game.held(soul, game.garb)
    if garb := next((relic for relic in garbs if not relic.has_heritage(challenge)), None):
        game.say(f"+{game.garb_defense} Defense for {garb}.")
        return game.base_defense + game.garb_defense
    if garbs:
        game.say(f"No Defense for {garbs[0]}, since it has a Heritage Connection.")
    return game.base_defense


def use_tools(game: Realm, soul: Soul, challenge: Challenge) -> None:
    tools = game.held(soul, game.tool)
    if heirloom := next((relic for relic in tools if relic.has_heritage(challenge)), None):
        soul.prominence += game.heritage_prominence
        game.say(f"+{game.heritage_prominence} Prominence for {heirloom}, with its Heritage Connection.")
    elif tools:
        soul.prominence += game.tool_prominence
        game.say(f"+{game.tool_prominence} Prominence for {tools[0]}.")


def end(game: Realm, challenge: Challenge, winner: Soul) -> None:
    prize = game.find(Relic, challenge) or game.hold(f"The Prize, {challenge}, has no row among the Relics.")
    prize.holder = winner
    history = game.find(History, challenge)
    game.announce(history.post if history else "", f"The Challenge for {prize} is closed, and {winner} holds it.")
    game.remove(challenge)
    if history:
        game.remove(history)


def require_nature(game: Realm, soul: Soul, nature: str) -> None:
    game.require(soul.nature == nature, f"Only a {nature} Soul may do this, and {soul} is {soul.nature or 'neither'}.")


def own_challenge(game: Realm, soul: Soul, prize: Relic | None, verb: str) -> Challenge:
    challenge = meant(game, prize, lambda challenge: challenge.creator == soul, verb)
    game.require(challenge.creator == soul, f"The Challenge for {challenge} is {challenge.creator}'s, not {soul}'s.")
    return challenge


def meant(game: Realm, prize: Relic | None, suits: Callable[[Challenge], bool], verb: str) -> Challenge:
    """The Challenge that a move names; or else the one whose post this is; or else the only one that could be meant."""
    if not prize and (story := game.find(StoryPost, game.post)):
        history, challenge = game.find(History, story.prize), game.find(Challenge, story.prize)
        if challenge and history and history.post == game.post:
            return challenge
        game.reject(f"This post's Challenge, for {story.prize}, is closed.")
    challenges = game.all(Challenge)
    if prize:
        prizes = ", ".join(map(str, challenges)) or "nothing"
        return game.find(Challenge, prize) or game.reject(f"{prize} is not a Prize. There are Challenges for {prizes}.")
    choices = list(filter(suits, challenges)) or challenges
    if not choices:
        game.reject("There are no Challenges.")
    if len(choices) > 1:
        prizes = " or ".join(map(str, choices))
        game.reject(f"Say which Challenge: the one for {prizes}.", f"{verb} the Challenge for {choices[0]}")
    return choices[0]


@pack.always
def forget_ended_challenges(game: Realm) -> None:
    """A History lasts until its Prize is staked again, since a move may follow the hand edit that carries it out."""
    for history in game.all(History):
        prize = game.find(Relic, history)
        if game.find(Challenge, history):
            if history.ended_by_hand:
                game.remove(history)
        # A Creator who holds the Prize and has gained nothing has only yet to enter the Challenge, as advised.
        elif prize and prize.holder and (prize.holder != history.creator or history.gained):
            history.ended_by_hand = True


@pack.check
def misplaced_relics(game: Realm) -> Iterator[str]:
    for challenge in game.all(Challenge):
        if not game.find(Relic, challenge):
            yield f"{challenge} is the Prize of a Challenge, but is not a Relic."
    for relic in game.all(Relic, readable=Relic.holder):
        is_prize = game.find(Challenge, relic)
        if is_prize and relic.holder:
            yield f"{relic} is the Prize of a Challenge, so its Holder should be blank, not {relic.holder}."
        elif not is_prize and not relic.holder:
            yield f"{relic} has no Holder, but is neither {game.lost} nor a Prize."


@pack.check
def faulty_challenges(game: Realm) -> Iterator[str]:
    for challenge in game.all(Challenge):
        if not game.find(Soul, challenge.creator):
            yield f"The Creator of the Challenge for {challenge} is {challenge.creator}, which is no Soul's name."
        if not Dynasty.named(challenge.dynasty_name).number:
            yield f'The Challenge for {challenge} is in "{challenge.dynasty_name}", which is no Dynasty\'s name.'
