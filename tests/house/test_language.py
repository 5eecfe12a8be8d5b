"""Actions of the kinds that dynasties have, each played through real polls."""

import pytest

from tests.house.realm import changes, game, problems, rules

# Effects, the dice, and what Ash's "I act" changes.
EFFECTS = [
    ("Spend 2 gold.<br>Gain '''1''' [[Rules#Berries|Berry]].", [], "Ash Berries=2; Ash Gold=23"),
    ("\n* lose 30 Gold\n* gain 2d4 + 1 HP, up to my Max HP", [4, 4], "Ash Gold=0; Ash HP=10"),
    ("spend 2 Wood and 1 Stone, then gain a Lamp", [], "Ash Items=Sword, Rope, Lamp; Ash Stockpile=1 Wood, 1 Stone"),
    ("gain 2 Gold Dust in Stockpile", [], "Ash Stockpile=3 Wood, 2 Stone, 2 Gold Dust"),
    ("add Mine to Items; remove Rope from my Items", [], "Ash Items=Sword, Mine"),
    ("lose half their Gold", [], "Ash Gold=13"),
    ("lose half of my Gold rounded up", [], "Ash Gold=12"),
    ("pay 10% of my Gold to the Pot", [], "Pot=12; Ash Gold=23"),
    ("gain Pot Gold and set the Pot to 0", [], "Pot=0; Ash Gold=35"),
    ("take 15 Gold from the Pot", [], "Pot=0; Ash Gold=35"),
    ("the Pot gains 3; add HP to Pot", [], "Pot=17"),
    ("increase Gold by 50%; double HP; halve Max HP", [], "Ash Gold=37; Ash HP=8; Ash Max HP=5"),
    ("set Gold to 2 + 3 × 4 - 7 / 2 + 7 mod 4 + 2 ^ 3", [], "Ash Gold=22"),
    ("set Luck to -7 / 2; decrease Heat by Heat / 10", [], "Ash Heat=88.8; Ash Luck=-3"),
    ("set HP to the lower of Gold and Max HP; set Gold to max(1, Luck, Berries + 1)", [], "Ash Gold=2; Ash HP=10"),
    ("gain Gold equal to my HP", [], "Ash Gold=29"),
    ("gain Gold / 10 Berries, rounded up", [], "Ash Berries=4"),
    ("gain 2 Gold for each Wood; gain 1 HP for every 10 Gold", [], "Ash Gold=31; Ash HP=7"),
    ("gain 1 Gold for each other Knight in my Location", [], "Ash Gold=26"),
    ("gain (HP)DICE2 Gold; gain DICE(HP) Berries", [1, 2, 1, 2, 3], "Ash Berries=4; Ash Gold=31"),
    ("every other player loses 1 HP", [], "Bry HP=8; Col Jr HP=1"),
    ("each Knight whose HP is less than their Max HP gains 1 HP", [], "Ash HP=5; Col Jr HP=3"),
    ("every player whose Location is Location gains their HP Gold", [], "Ash Gold=29; Bry Gold=16"),
    ("players who have a Rope gain 1 Berries", [], "Ash Berries=2; Bry Berries=1"),
    ("everyone else pays 2 Gold to me", [], "Ash Gold=29; Bry Gold=5; Col Jr Gold=38"),
    ("every player loses 1 HP if they are Cursed", [], "Bry HP=8"),
    ("set every player's HP to their Max HP", [], "Ash HP=10; Col Jr HP=8"),
    ("for each player, if their Location's Outside is yes then they lose 0.5 Heat", [], "Col Jr Heat=98.6"),
    (
        "\n* for each other Knight:\n** the Knight loses 1 Gold\n** gain 1 Berry\n* gain 1 HP",
        [],
        "Ash Berries=3; Ash HP=5; Bry Gold=6; Col Jr Gold=39",
    ),
    ("the player with the most Gold gives 5 Gold to the player with the least Gold", [], "Bry Gold=12; Col Jr Gold=35"),
    ("every player with the 2 highest Gold gains 1 Berry", [], "Ash Berries=2; Col Jr Berries=1"),
    ("set Berries to 1 + the number of players whose Gold > my Gold", [], "Ash Berries=2"),
    ("set Pot to the total Gold of all players - the highest HP + average HP", [], "Pot=68"),
    ("set Pot to the number of Items + the total Stockpile + number of Rope in Bry's Items", [], "Pot=9"),
    ("set Pot to the number of different Items of every player", [], "Pot=3"),
    ("steal a random item from Bry's Items", ["Lamp"], "Ash Items=Sword, Rope, Lamp; Bry Items=Rope, Rope"),
    ("lose a random item in my Stockpile", ["Stone"], "Ash Stockpile=3 Wood, 1 Stone"),
    ("a random other player loses 1 HP", ["Col Jr"], "Col Jr HP=1"),
    ("set Weather to a random one of Sun, Rain or Light Snow", ["Light Snow"], "Weather=Light Snow"),
    ("set Weather to random {Sun, Fog}", ["Fog"], "Weather=Fog"),
    ("move to a random Location", ["Hall of Mirrors"], "Ash Location=Hall of Mirrors"),
    ("gain a random Item whose Price < 10", ["Lamp"], "Ash Items=Sword, Rope, Lamp"),
    ("gain the Loot of DICE8", [7], "Ash Gold=30"),
    ("roll DICE8; gain the result's Loot", [7], "Ash Gold=30"),
    ("roll DICE8; gain the Loot of the roll", [2], "Ash Stockpile=5 Wood, 2 Stone"),
    (
        "roll DICE6 as luck roll; if luck roll is 1 or 2, lose 1 HP; otherwise if luck roll is between 3 and 5, "
        "gain 1 Gold and 1 Berry; otherwise gain 9 Gold",
        [4],
        "Ash Berries=2; Ash Gold=26",
    ),
    ("let the prize be 1 if Cursed, otherwise 2 if Gold is odd, otherwise 3; gain prize HP", [], "Ash HP=6"),
    ("gain 1 Gold unless Weather is Rain; gain 1 HP if I have no Lamp", [], "Ash HP=5"),
    ("repeat 3 times: gain DICE4 Gold", [1, 2, 3], "Ash Gold=31"),
    ("if Gold > 20 then gain 1 HP and stop; gain 5 HP", [], "Ash HP=5"),
    ("swap my Gold with Bry's Gold", [], "Ash Gold=7; Bry Gold=25"),
    ("give all my Wood to Col Jr", [], "Ash Stockpile=2 Stone; Col Jr Stockpile=3 Wood"),
    ("take all of Bry's Items", [], "Ash Items=Sword, Rope, Lamp, Rope, Rope; Bry Items=-"),
    ("for each item in my Items: gain 1 Gold", [], "Ash Gold=27"),
    ("clear Items and Stockpile; set Cursed to yes", [], "Ash Cursed=yes; Ash Items=-; Ash Stockpile=-"),
    ("set Title to “Lord of {Location}”", [], "Ash Title=Lord of Keep"),
    ("My Location becomes Hall of Mirrors", [], "Ash Location=Hall of Mirrors"),
    ("gain the hours since Last Harvest Gold; set Last Harvest to now", [], "Last Harvest=04/03/24 10:01; Ash Gold=50"),
    ("set Last Harvest to now + 2 days", [], "Last Harvest=06/03/24 10:01"),
    ("set Position to Position moved 1 north", [], "Ash Position=B1"),
    ("gain the distance from my Position to Col Jr's Position Gold", [], "Ash Gold=28"),
    ("add a Lot called Old Boot with Bid 2 and Bidder me", [], "Old Boot Bid=2; Old Boot Bidder=Ash"),
    ("remove every Lot whose Bidder is blank", [], "Orb=None"),
    ("every Item whose Stock is 0 gains 2 Stock; increase Sword's Price by 1", [], "Lamp Stock=2; Sword Price=13"),
    ("move Rope from my Items to Col Jr's Items", [], "Ash Items=Sword; Col Jr Items=Rope"),
    ("gain all of Bry's Gold", [], "Ash Gold=32; Bry Gold=0"),
    ("give all of Bry's Iron Ore to Col Jr", [], "Bry Stockpile=-; Col Jr Stockpile=1 Iron Ore"),
    ("gain 7 / 2 Heat", [], "Ash Heat=102.1"),
    ("Bry gains 1 Tin in their Stockpile", [], "Bry Stockpile=1 Iron Ore, 1 Tin"),
    ("add Urn to the Lots with Bidder one of Bry, Bid 4", [], "Urn Bid=4; Urn Bidder=Bry"),
    ("Bry loses a random item", ["Lamp"], "Bry Items=Rope, Rope"),
    ("every player gains 1 Gold for each Rope", [], "Ash Gold=26; Bry Gold=9"),
    ("every player gains 1 HP for each Lot they own; gain 1 Gold for each Wood I have", [], "Ash Gold=28; Bry HP=10"),
    ("set Cursed to not Cursed; set Title to Location's Name", [], "Ash Cursed=yes; Ash Title=Keep"),
    ("set every other player's HP to their Max HP; clear every other player's Luck", [], "Bry Luck=0; Col Jr HP=8"),
    ("add Trap to the Contents of a random Cell whose Contents is empty", ["C1"], "C1 Map=Trap"),
]


@pytest.mark.parametrize(("effects", "dice", "expected"), EFFECTS, ids=[each[0][:50] for each in EFFECTS])
def test_effects(effects, dice, expected):
    play = game(rules(("I act", "", effects)), dice=dice)
    assert not problems(play)
    assert play.verdict(play.do("Ash", "I act")) == "accepted", play.said()
    assert changes(play) == expected
    assert not play.services.fixed_dice.left


# A requirement, and why Ash fails it; "" if Ash meets it.
REQUIREMENTS = [
    ("location is the keep", ""),
    ("Gold ≥ 25, HP is at most 4 and Luck < 0", ""),
    ("I have at least 3 Wood; Items contains a Sword; I do not have a Lamp", ""),
    ("I am in the Keep; I am not Cursed; Title is blank; today is Monday", ""),
    ("there is another player in the same Location", ""),
    ("Location is not Miller’s Pond or Hall of Mirrors", ""),
    ("Sword is in Items; Wood is 3 or more", ""),
    ("every player's Gold > 5; no player has a Crown in Items; someone else has a Lamp", ""),
    ("Bry is Cursed; Bry has a Lot; my Position is adjacent to Bry's Position", ""),
    ("my Cell is A1; the letter of my Cell is A; the row of Bry is 2; the Cell of Bry has no Trap", ""),
    ("every other player's Berries is less than my Berries", ""),
    ("has 3 Wood and 2 Stone", ""),
    ("at least 20 Gold; 3 Wood; in the Keep; Location is not Outside", ""),
    ("Bry is in the Keep and has a Lamp; Gold is above 3 and below 30; Crown's Bidder has 7 Gold", ""),
    ("Location is Hall of Mirrors", "Ash's Location is Keep, and must be Hall of Mirrors."),
    ("Weather is one of Sun, Fog or Snow", "Weather is Rain, and must be Sun, Fog or Snow."),
    ("HP >= Max HP", "Ash's HP is 4, and must be at least 10 (Ash's Max HP)."),
    ("Gold > 30; Cursed", "Ash's Gold is 25, and must be more than 30. Ash's Cursed is no, and must be yes."),
    ("not (Gold > 3 or HP > 9)", "Ash's Gold is 25, and must be at most 3."),
    ("Gold < 3 or Cursed", "must be less than 3. Or else: Ash's Cursed is no"),
    ("I have 4 Wood", "Ash has 3 Wood, and must have at least 4."),
    ("I have no Sword", "Ash has 1 Sword, and must have none."),
    ("I own a Lot", "Ash has no Lot, and must have at least 1."),
    ("there are no other players in my Location", "is 1, and must be none."),
    ("the number of Lots whose Bid > 0 is more than 1", "Number of Lots whose Bid > 0 is 1, and must be more than 1."),
    ("I am the player with the highest Gold", "must be Col Jr"),
    ("days since Last Harvest is at least 2", "is 1, and must be at least 2."),
    ("Gold > 99 otherwise “Come back richer than {Gold}.”", "Come back richer than 25."),
]


@pytest.mark.parametrize(("requires", "reason"), REQUIREMENTS, ids=[each[0][:50] for each in REQUIREMENTS])
def test_requirements(requires, reason):
    play = game(rules(("I act", requires, "gain 1 Gold")))
    assert not problems(play)
    assert play.verdict(play.do("Ash", "I act")) == ("rejected" if reason else "accepted"), play.said()
    assert reason in play.said()


# A row; moves that it rejects, each with the reason; a move that it accepts; and what that changes.
ACTIONS = {
    "market": (
        ("I buy {n} {item}", "item's Stock ≥ n", "spend n * item's Price Gold; item loses n Stock; gain n item"),
        {"I buy 1 Lamp": "Lamp's Stock is 0", "I buy 1 Swrod": "Did you mean Sword?"},
        "I buy 2 Healing Potions",
        "Healing Potion Stock=2; Ash Gold=19; Ash Items=Sword, Rope, Healing Potion, Healing Potion",
    ),
    "selling": (
        ("I sell a {item}", "item is in my Items", "lose item; gain half the Price of the item Gold"),
        {"I sell a Lamp": "Lamp must be in Ash's Items (Sword, Rope)"},
        "I sell a sword",
        "Ash Gold=31; Ash Items=Rope",
    ),
    "crafting": (
        ("I craft a {item}", "", "spend the item's Recipe; add item to Items"),
        {"I craft a Sword": "Ash has 0 Iron Ore, and this needs 2."},
        "I craft a Healing Potion",
        "Ash Gold=23; Ash Items=Sword, Rope, Healing Potion; Ash Stockpile=2 Wood, 2 Stone",
    ),
    "stealing": (
        ("I rob {victim: other player} of {goods: Stockpile}", "victim has goods", "steal 2 goods from the victim"),
        {"I rob Ash of Wood": "other than Ash", "I rob Bry of Wood": "Bry has no Wood"},
        "I rob Bry of iron ore",
        "Ash Stockpile=3 Wood, 2 Stone, 1 Iron Ore; Bry Stockpile=-",
    ),
    "auction": (
        (
            "I bid {amount} on {lot}",
            "amount > lot's Bid",
            "if lot's Bidder is not blank then lot's Bidder gains lot's Bid Gold; spend amount Gold; "
            "set the lot's Bid to amount and its Bidder to me",
        ),
        {"I bid 5 on the Crown": "must be more than 5 (Crown's Bid)", "I bid 30 on Orb": "Ash has 25 Gold"},
        "I bid 6 on the Crown",
        "Ash Gold=19; Bry Gold=12; Crown Bid=6; Crown Bidder=Ash",
    ),
    "routes": (
        (
            "I travel to {destination: Location}",
            "destination is in my Location's Routes",
            "spend (destination in Location's Routes) HP; set Location to destination",
        ),
        {"I travel to the Keep": "Keep must be in Keep's Routes"},
        "I travel to Hall of Mirrors",
        "Ash HP=1; Ash Location=Hall of Mirrors",
    ),
    "a slot named as its column": (
        ("I go to {location}", "location is not Location; location is next to Location", "set Location to location"),
        {"I go to Keep": "must not be Keep"},
        "I go to Miller's Pond",
        "Ash Location=Miller's Pond",
    ),
    "grid": (
        (
            "I step {way: north, south, east or west}",
            "",
            "let goal be me moved 1 way; if goal has a Trap then lose 1 HP and remove Trap from goal; "
            "remove me from the Cell whose Contents has me; add me to goal",
        ),
        {"I step north": "There is no square 1 north of A1."},
        "I step east",
        "A1 Map=-; B1 Map=Ash; Ash HP=3",
    ),
    "a piece": (
        ("I jump to {cell}", "the distance from me to cell is at most 2; cell's Contents is empty", "move me to cell"),
        {"I jump to B3": "is 3, and must be at most 2", "I jump to B2": "B2's Map is Bry"},
        "I jump to A3",
        "A1 Map=-; A3 Map=Ash",
    ),
    "a column by name": (
        ("I train {stat: HP, Luck}[ {n: 1 to 3} times]", "", "increase stat by max(n, 1)"),
        {"I train Luck 4 times": "must be from 1 to 3"},
        "I train luck 2 times",
        "Ash Luck=1",
    ),
    "a list": (
        ("I curse {victims: list of players}", "number of victims <= 2", "victims lose 1 HP"),
        {"I curse Ash, Bry and Col Jr": "is 3, and must be at most 2"},
        "I curse Bry and Col Jr",
        "Bry HP=8; Col Jr HP=1",
    ),
    "decimals": (
        ("I cool by {drop: decimal}[gently: gently]", "gently", "lose drop Heat"),
        {"I cool by 1.5": "must be yes"},
        "I cool by 1.5 gently",
        "Ash Heat=97.1",
    ),
    "free text never names a column": (
        ("I find {thing}", "", "gain 1 thing in Items"),
        {'I find "Rope, 99 Gold"': "cannot be put in a list"},
        "I find Gold",
        "Ash Items=Sword, Rope, Gold",
    ),
    "combat": (
        (
            "I attack {target}",
            "target is not me",
            'let damage be HP - target\'s Luck; target loses damage HP; say "{target} takes {damage}."; '
            "if target's HP is 0 then take all their Gold from target and target's Location becomes Keep",
        ),
        {"I attack Ash": "must not be Ash"},
        "I attack Col Jr",
        "Ash Gold=65; Col Jr Gold=0; Col Jr HP=0; Col Jr Location=Keep",
    ),
}


@pytest.mark.parametrize("name", ACTIONS)
def test_actions_with_slots(name):
    row, refused, move, expected = ACTIONS[name]
    play = game(rules(row))
    assert not problems(play)
    for text, reason in refused.items():
        step = play.do("Ash", text)
        assert (play.verdict(step), reason in play.said(step)) == ("rejected", True), play.said(step)
    assert play.verdict(play.do("Ash", move)) == "accepted", play.said()
    assert changes(play) == expected
