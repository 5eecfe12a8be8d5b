"""Rules in the words that come first to an Emperor. Each does what it says, or is reported: never something else."""

from typing import NamedTuple

import pytest

from tests.house.dynasties import COURT, DUNGEON, FARM, HEIST, RACE, SPACE
from tests.house.realm import changes, game, problems, rules

AUTHORS = {SPACE: "Vex", DUNGEON: "Ash", FARM: "Ann Marie", COURT: "Lady Grey", HEIST: "Kit", RACE: "Zed"}
REJECTED = None


class Move(NamedTuple):
    tracker: str
    effects: str
    changed: str | None
    requires: str = ""
    dice: tuple | list = ()
    limit: str = ""
    phrase: str = "I act"
    said: str = "I act"


MOVES = [
    Move(SPACE, "spend 5 Credits; gain 2 Fuel", "Vex Credits=$7; Vex Fuel=6"),
    Move(SPACE, "gain 10 Shields", "Vex Shields=60%"),
    Move(SPACE, "lose 10% Shields", "Vex Shields=40%"),
    Move(SPACE, "set Reputation to Reputation mod 3", "Vex Reputation=2"),
    Move(
        SPACE,
        "take 2 Fuel from target",
        "Vex Fuel=6; Will Fuel=7",
        requires="target has more Fuel than me",
        phrase="I siphon {target}",
        said="I siphon Will",
    ),
    Move(
        SPACE,
        "take 2 Fuel from target",
        REJECTED,
        requires="target has more Fuel than me",
        phrase="I siphon {target}",
        said="I siphon Dr. No 2",
    ),
    Move(SPACE, "every player who has less Fuel than me gains 1 Fuel", "Max Fuel=1; Dr. No 2 Fuel=3"),
    Move(SPACE, "every player gains 9 Fuel, up to Max Fuel", "Vex Fuel=10; Will Fuel=10; Max Fuel=6; Dr. No 2 Fuel=8"),
    Move(SPACE, "gain 1 Fuel for each Planet I own", "Vex Fuel=5"),
    Move(
        SPACE,
        "gain 1 Fuel",
        "Vex Fuel=5",
        requires="target is in the same Location as me",
        phrase="I hail {target}",
        said="I hail Will",
    ),
    Move(SPACE, "spend $5 Credits", "Vex Credits=$7"),
    Move(SPACE, "increase Shields by 10%", "Vex Shields=60%"),
    Move(SPACE, "gain 80% Shields, up to 100%", "Vex Shields=100%"),
    Move(SPACE, "lose 10% of my Shields", "Vex Shields=45%"),
    Move(SPACE, "gain 1 Fuel", REJECTED, requires="Shields > 50%"),
    Move(SPACE, "gain 1 Fuel", "Vex Fuel=5", requires="I have at least 40% Shields"),
    Move(SPACE, "gain 1 Fuel", REJECTED, requires="I own planet", phrase="I tax {planet}", said="I tax Mars"),
    Move(SPACE, "gain 1 Fuel", "Vex Fuel=5", requires="I own planet", phrase="I tax {planet}", said="I tax Io"),
    Move(SPACE, "every player gains 1 Fuel for each Planet whose Owner is them", "Vex Fuel=5; Will Fuel=10"),
    Move(SPACE, "every player gains 1 Fuel for each other player in the same Location", "Vex Fuel=5; Will Fuel=10"),
    Move(
        SPACE,
        "give 1 Fuel and 1 Ore to a random other player",
        "Vex Fuel=3; Vex Cargo=2 Ore, 1 Ice; Will Fuel=10; Will Cargo=2 Spice, 1 Ore",
        dice=["Will"],
    ),
    Move(SPACE, "if the Fuel of a random player > 5 then gain 1 Fuel", "", dice=["Max"]),
    Move(SPACE, "if DICE6 > 2 and < 5 then gain 1 Fuel", "Vex Fuel=5", dice=[3]),
    Move(SPACE, "if a random player has 1 Spice then gain 1 Fuel", "", dice=["Max"]),
    Move(
        SPACE,
        "target gains planet's Distance Fuel; target gains its Ore Price Bounty",
        "Max Fuel=3; Max Bounty=6",
        phrase="I send {target} to {planet}",
        said="I send Max to Io",
    ),
    Move(SPACE, "gain 1 Fuel", "Vex Fuel=5", requires="I have more Ore than Ice"),
    Move(SPACE, "gain 1 Fuel", REJECTED, requires="I have more Ice than Ore"),
    Move(
        SPACE,
        "gain 1 Fuel",
        "Vex Fuel=5",
        requires="target has more Fuel than I do",
        phrase="I brag to {target}",
        said="I brag to Will",
    ),
    Move(SPACE, "set Fuel to 3 / 2 * Fuel", "Vex Fuel=6"),
    Move(SPACE, "set Fuel to Fuel + 50%", "Vex Fuel=6"),
    Move(SPACE, "gain 1/2 of Max Fuel Fuel", "Vex Fuel=9"),
    Move(SPACE, "lose 1/4 of my Fuel", "Vex Fuel=3"),
    Move(SPACE, "lose two thirds of my Credits", "Vex Credits=$4"),
    Move(SPACE, "gain 1 Fuel", REJECTED, requires="I have 0 Fuel"),
    Move(
        DUNGEON, "target becomes Poisoned", "the_rat Poisoned=yes", phrase="I poison {target}", said="I poison the_rat"
    ),
    Move(
        DUNGEON, "target is no longer Poisoned", "O'Brien Poisoned=no", phrase="I cure {target}", said="I cure O'Brien"
    ),
    Move(DUNGEON, "spend 2 Mana", "Ash Mana=1/10"),
    Move(DUNGEON, "gain 20 Mana", "Ash Mana=10/10"),
    Move(DUNGEON, "gain 1 XP", "Ash XP=10", requires="I am a Wizard"),
    Move(DUNGEON, "target gains 20 HP, up to Max HP", "the_rat HP=12", phrase="I heal {target}", said="I heal the_rat"),
    Move(DUNGEON, "set target's HP to their Max HP", "the_rat HP=12", phrase="I heal {target}", said="I heal the_rat"),
    Move(
        DUNGEON,
        "if target's HP is 0 then they gain 1 HP",
        "the_rat HP=1",
        phrase="I heal {target}",
        said="I heal the_rat",
    ),
    Move(
        DUNGEON,
        "target loses 1 HP; they lose 1 Level",
        "O'Brien HP=7; O'Brien Level=0",
        phrase="I hex {target}",
        said="I hex O'Brien",
    ),
    Move(
        DUNGEON,
        "target loses 1 HP and gains 1 XP",
        "O'Brien HP=7; O'Brien XP=1",
        phrase="I hex {target}",
        said="I hex O'Brien",
    ),
    Move(
        DUNGEON,
        "gain 1 XP",
        "Ash XP=10",
        requires="target is not me and they are Poisoned",
        phrase="I loot {target}",
        said="I loot O'Brien",
    ),
    Move(DUNGEON, "move to Crypt", "Ash Room=Crypt"),
    Move(
        DUNGEON, "target loses 1 HP if they are Poisoned", "O'Brien HP=7", phrase="I hex {target}", said="I hex O'Brien"
    ),
    Move(DUNGEON, "target loses half HP", "O'Brien HP=4", phrase="I hex {target}", said="I hex O'Brien"),
    Move(
        DUNGEON,
        "target loses 1 HP and I gain 1 XP and lose 1 Level",
        "O'Brien HP=7; Ash XP=10; Ash Level=1",
        phrase="I hex {target}",
        said="I hex O'Brien",
    ),
    Move(
        DUNGEON,
        "increase target's HP by 20, up to Max HP",
        "the_rat HP=12",
        phrase="I heal {target}",
        said="I heal the_rat",
    ),
    Move(DUNGEON, "give target 2 XP", "Ash XP=7; the_rat XP=22", phrase="I heal {target}", said="I heal the_rat"),
    Move(DUNGEON, "every Monster loses half HP", "Goblin HP=2; Goblin King HP=10"),
    Move(DUNGEON, "gain 1 XP", "Ash XP=10", requires="I have two Ropes"),
    Move(DUNGEON, "add Two Handed Sword to Inventory", "Ash Inventory=Potion of Healing, Rope, Rope, Two Handed Sword"),
    Move(DUNGEON, "set Room to Lower Deck", "Ash Room=Lower Deck"),
    Move(DUNGEON, "gain 1 XP", REJECTED, requires="I have fewer than 3 items"),
    Move(FARM, "every player gains 1 Coin for each Field", "Ann Marie Coins=13; Ann Coins=4"),
    Move(FARM, "every player gains the highest Wheat Wheat", "Ann Marie Wheat=12; Ann Wheat=14; 7even Wheat=14"),
    Move(
        FARM,
        "gain 1 Wheat; set Last Harvest to now",
        "Ann Marie Wheat=6; Ann Marie Last Harvest=04/03/24 10:01",
        requires="Last Harvest is more than 2 days ago",
    ),
    Move(FARM, "spend 2 Coins and 1 Wheat to gain 1 Field", "Ann Marie Coins=8; Ann Marie Wheat=4; Ann Marie Fields=4"),
    Move(FARM, "gain two Coins", "Ann Marie Coins=12", limit="once per day"),
    Move(FARM, "gain 1 Coin", "Ann Marie Coins=11", requires="it is Spring", limit="once per Season"),
    Move(FARM, "gain 1 Coin", "Ann Marie Coins=11", requires="none", limit="1/day"),
    Move(
        FARM, "every player gains 1 Coin for each player whose Coins > their Coins", "Ann Marie Coins=11; Ann Coins=5"
    ),
    Move(FARM, "every player gains 1 Wheat if their Wheat is the lowest Wheat", "Ann Marie Wheat=6"),
    Move(FARM, "every player loses 3 Wheat if they have the most Wheat", "Ann Wheat=4; 7even Wheat=4"),
    Move(
        FARM,
        "every player's Wheat becomes the total Wheat of other players",
        "Ann Marie Wheat=14; Ann Wheat=12; 7even Wheat=12",
    ),
    Move(FARM, "take half their Wheat from every other player", "Ann Marie Wheat=11; Ann Wheat=4; 7even Wheat=4"),
    Move(COURT, "gain 1 Favour", REJECTED, requires="I have the most Favour"),
    Move(COURT, "gain 1 Favour", REJECTED, requires="I have more Favour than every other player"),
    Move(COURT, "gain 1 Favour", REJECTED, requires="nobody has more Favour than me"),
    Move(
        COURT,
        "the player with the least Favour gains 10 Favour and loses 1 Influence",
        "Duke Favour=11; Duke Influence=5",
    ),
    Move(
        COURT,
        "a random other player gains 1 Favour and loses 1 Influence",
        "Duke Favour=2; Duke Influence=5",
        dice=["Duke"],
    ),
    Move(COURT, "set Ally to nobody", "Lady Grey Ally=-"),
    Move(
        COURT,
        "set every player's Influence to 1 + the number of players whose Favour > their Favour",
        "Me Too Influence=1; Duke Influence=3",
    ),
    Move(COURT, "set every player's Favour to their Ally's Favour", REJECTED),
    Move(COURT, "my Ally loses 1 Favour and gains 1 Influence", "Me Too Favour=8; Me Too Influence=3"),
    Move(
        COURT,
        "gain 1 Favour",
        "Lady Grey Favour=6",
        requires="I am in the same Order as target",
        phrase="I toast {target}",
        said="I toast Duke",
    ),
    Move(COURT, "target is no longer In Favour", "Duke In Favour=no", phrase="I snub {target}", said="I snub Duke"),
    Move(HEIST, "steal half of target's Loot", "Kit Loot=7; Lou Loot=8", phrase="I rob {target}", said="I rob Lou"),
    Move(
        HEIST, "take half their Loot from target", "Kit Loot=7; Lou Loot=8", phrase="I rob {target}", said="I rob Lou"
    ),
    Move(HEIST, "Alarm Level goes up by 1", "Alarm Level=3"),
    Move(RACE, "every player's Position increases by their Speed", "Zed Position=22; Yan Position=22; X Æ Position=9"),
    Move(RACE, "gain the highest of 2DICE6 Position", "Zed Position=23", dice=[2, 5]),
]


@pytest.mark.parametrize("move", MOVES, ids=lambda move: (move.requires or move.effects)[:50])
def test_a_rule_does_what_it_says(move):
    play = game(rules((move.phrase, move.requires, move.effects, move.limit)), move.tracker, dice=list(move.dice))
    assert not problems(play)
    verdict = play.verdict(play.do(AUTHORS[move.tracker], move.said))
    assert verdict == ("rejected" if move.changed is REJECTED else "accepted"), play.said()
    assert set(changes(play).split("; ")) == set((move.changed or "").split("; "))
    assert not play.services.fixed_dice.left


def test_a_column_called_roll_is_not_taken_for_the_dice():
    (problem,) = problems(game(rules(("I act", "", "roll DICE20; if Roll > 10 then gain 1 XP")), DUNGEON))
    assert 'Which Roll? Write "the roll" for the dice, or "my Roll"' in problem
