"""A rule does what its English says, or its author is told."""

import pytest

from tests.house.realm import changes, game, problems, rules, table
from tests.house.settlers import SETTLERS, Bench

NO, MET = "rejected", ""

MEANINGS = {
    # A Ruleset's own sentences
    "A Settler may spend 2 Energy to gain 1 Wood.": "Ann Energy=4; Ann Stockpile=4 Wood, 2 Stone",
    "A Settler who is in the Cave may pay 3 Gold to gain 1 Gem.": NO,
    "If a Settler has at least 5 Gold, they may spend 3 Gold to raise their Level by 1.": "Ann Gold=7; Ann Level=3",
    "If a Settler has at least 50 Gold, they may gain 1 Gem.": NO,
    "A Settler may spend 2 Gold to gain 1 Gem if they are in the Cave.": NO,
    "A Settler may reduce their Energy by 9 to gain 1 Gem.": NO,
    "A Settler may discard a Pick to gain 1 Gem.": NO,
    "A Settler may spend 1 Energy to gain 1 Gold, and gain 1 Gem if they are Cursed.": "Ann Energy=5; Ann Gold=11",
    "A Settler may spend 1 Energy, after which every Settler gains 1 Gem if they are Cursed.": (
        "Ann Energy=5; Bob Gems=1"
    ),
    "A Thief can gain 1 Gem.": NO,
    "A Wizard may spend 1 Gem to double their Energy.": "Ann Energy=12; Ann Gems=1",
    "A Settler may spend 1 Energy to Forage, gaining DICE6 Gold.": "Ann Energy=5; Ann Gold=11",
    "A Settler may gain 1 HP. A Settler may not do this if they have fewer than 6 HP.": NO,
    "A Settler may exchange 2 Wood for 1 Gold.": "Ann Gold=11; Ann Stockpile=1 Wood, 2 Stone",
    "A Settler may turn 1 Gem into a Pick.": "Ann Gems=1; Ann Items=Mug, Rope, Pick",
    "They may spend 1 Gem to become Cursed.": "Ann Cursed=yes; Ann Gems=1",
    "{target} {n}: A Settler may transfer any amount of their Gold to another Settler.": "Ann Gold=8; Bob Gold=6",
    "{target}: A Settler may steal 2 Gold from another Settler in the Cave.": NO,
    "{target}: A Settler may cause another Settler who shares their Location to lose 1 HP.": "Bob HP=2",
    "{target}: A Settler may choose another Settler and swap Gold with them.": "Ann Gold=4; Bob Gold=10",
    "{monster}: A Settler may reduce the HP of a Monster in their Location by their Level.": "Grub HP=0",
    "{place}: A Settler may move to any Place by spending 1 Energy.": "Ann Energy=5; Ann Location=Cave",
    "{X}: A Settler may pay X Gold to gain 2X Energy, where X is a positive integer.": "Ann Energy=10; Ann Gold=8",
    "{n}: A Settler can pay any number of Gems to gain twice that many Gold.": "Ann Gems=0; Ann Gold=14",
    "The Settler gains X Gold, where X is the number of Settlers in their Location.": "Ann Gold=12",
    "Each Settler gains X Gold and X HP, where X is their Gems.": "Ann Gold=12; Ann HP=7; Cy Gold=26; Cy HP=1",
    "Each Settler's Energy is set to 5.": "Ann Energy=5; Cy Energy=5",
    "The Gold of each Settler is increased by their Gems.": "Ann Gold=12; Cy Gold=26",
    "Each Settler's Gold is increased by 10%, rounded up.": "Ann Gold=11; Bob Gold=5; Cy Gold=28",
    "All Settlers shall lose 3 HP (to a minimum of 1).": "Ann HP=2; Bob HP=1",
    "Their HP is halved (rounded up).": "Ann HP=3",
    "2 Gold is added to the Pot and the Rope is removed from their Items.": "Ann Items=Mug; Pot=7",
    "{target}: Half of the target's Gold is transferred to the acting Settler.": "Ann Gold=12; Bob Gold=2",
    "Each Settler whose HP is 0 is moved to the Swamp and has their Gold set to 0.": "Cy Gold=0; Cy Location=Swamp",
    "All Settlers in the Forest, except the acting Settler, lose 1 HP.": "Bob HP=2",
    "Every Wizard gains 1 Gem, and each Cursed Settler loses 1 HP.": "Ann Gems=3; Bob HP=2; Cy Gems=2",
    "Roll a DICE6. On a 5 or 6, gain 2 Gems; otherwise lose 1 HP.": "Ann HP=4",
    "Roll DICE6. If the result is 1-3, they lose that much HP.": "Ann HP=4",
    "Gain 1 Gold. If they are in the Forest, they gain 3 Gold instead.": "Ann Gold=13",
    "Every Settler gains 1 Gold, or 2 if they are Cursed.": "Ann Gold=11; Bob Gold=6; Cy Gold=26",
    "+1 Gold, -2 Energy": "Ann Energy=4; Ann Gold=11",
    "-2 Energy, +1 Gold": "Ann Energy=4; Ann Gold=11",
    "Reduce your Gold to 20; increase HP to 10": "Ann HP=10",
    "? A Settler with 2 or more Gems and a Level of 2 or more": MET,
    "? A Settler with 3 or more Gems": NO,
    "? A Settler in the Forest may not take this action.": NO,
    "{target}: ? target has a Level of 1 and a Class of Thief and has 5 Gold": NO,
    "? It has been at least 48 hours since their Last Rest": MET,
    "? two or more Settlers have a Rope; exactly one Settler is in the Cave": MET,
    "? at least 2 other Settlers are in my Location": NO,
    "? they are the only Wizard in the Forest": MET,
    "{n}: A Settler may spend up to 3 Energy to gain that many Gold.": "Ann Energy=4; Ann Gold=12",
    "{n}: A Settler may spend up to 1 Energy to gain that many Gold.": NO,
    "If the Pot is at least 5, any Settler may set it to 0.": "Pot=0",
    "They become a Thief.": "Ann Class=Thief",
    "The Settler(s) with the highest Level each gain 1 Gem.": "Ann Gems=3; Cy Gems=2",
    "{target}: A Settler may Forage another Settler by spending 2 Energy; that Settler loses 1 HP.": (
        "Ann Energy=4; Bob HP=2"
    ),
    "A Settler may spend 2 Energy to roll DICE6; if the result is 1 they gain a Gem.": "Ann Energy=4; Ann Gems=3",
    "The Gold in the Pot is divided equally among the Settlers in the Forest.": "Ann Gold=12; Bob Gold=6; Pot=1",
    "10 Gold is split evenly between all Settlers, rounding down.": "Ann Gold=13; Bob Gold=7; Cy Gold=28",
    "10 Gold is divided equally among the Settlers in the Swamp.": "",
    "divide my Gold equally among the other Settlers": "Ann Gold=0; Bob Gold=9; Cy Gold=30",
    "share 30 of my Gold equally among the other Settlers": NO,
    "set every Settler's Team to the next of Red, Blue": "Ann Team=Blue; Bob Team=Blue; Cy Team=Red",
    'set Location to the next of Places; set Class to the next of Thief, "Elf"': "Ann Class=Thief; Ann Location=Cave",
    "Every Settler whose Level is the highest gains 1 Gem.": "Ann Gems=3; Cy Gems=2",
    "? Gold is the highest": NO,
    "{target}: ? target's Gold is the lowest; HP is not the lowest": MET,
    "? more than half of the Settlers are in the Forest; a majority of Settlers have a Rope": MET,
    "? at least half of the Settlers are Cursed": NO,
    "? two thirds of all Settlers have a Rope; half of the other Settlers are Cursed": MET,
    "? more than half of the other Settlers are Cursed": NO,
    "? I am alone in my Location": NO,
    "Every Settler not in the Forest gains 1 Gem.": "Cy Gems=2",
    "{target}: I and target each lose 1 HP": "Ann HP=4; Bob HP=2",
    "Every other Settler pays me 1 Gold.": "Ann Gold=12; Bob Gold=3; Cy Gold=24",
    "{target}: target wins 2 Gold": "Bob Gold=6",
    "set HP and Energy to 3": "Ann Energy=3; Ann HP=3",
    "{target}: increase target's HP and Energy by 1": "Bob Energy=6; Bob HP=4",
    "Every Settler whose Level is below average gains 1 Gem.": "Bob Gems=1",
    "? only one Settler has a Pick; only one Settler has HP above 3": MET,
    "? only one Settler has a Rope": NO,
    "pay 25% of my Gold to the Pot, rounded up": "Ann Gold=7; Pot=8",
    "{target}: take a third of target's Gold from target, rounded up": "Ann Gold=12; Bob Gold=2",
    "{target}: give Gold / 4 Gold to target (rounded up)": "Ann Gold=7; Bob Gold=7",
    "If Cursed, I lose 1 HP. Otherwise, I gain 1 Gem.": "Ann Gems=3",
    "If Cursed, I lose 1 HP. Otherwise I gain 1 Gem.": "Ann Gems=3",
    "{target}: If Cursed, I lose 1 HP. Else, target gains 1 Gem.": "Bob Gems=1",
    "? I have 10+ Gold; Level is 1+1": MET,
    "? Level is 3+": NO,
    "gain 1+ Level Gold": "Ann Gold=13",
    "{place}: A Settler may set their Location to an Open Place.": NO,
    "{place}: A Settler may move to a Sheltered Place.": "Ann Location=Cave",
    "A Settler may, if no other Settler is in their Location, gain 1 Wood.": NO,
    "Roll DICE6. On a 1 they gain 1 Gem. If their Gems is then more than 2, they gain 1 HP.": "Ann Gems=3; Ann HP=6",
    "? their HP is higher than that of every other Settler": MET,
    # Wordings that could pass for something else
    "? I have no Pick or Mug": NO,
    "? I have neither a Pick nor a Lamp in Items": MET,
    "? Round is a multiple of 1; Gold is divisible by 5": MET,
    "? I have either a Pick or a Mug; I have at least one of Rope, Pick": MET,
    "{target}: transfer 1 Stone to the Stockpile of another Settler": (
        "Ann Stockpile=3 Wood, 1 Stone; Bob Stockpile=1 Wood, 1 Stone"
    ),
    "{target}: add a Mug to another Settler's Items": "Bob Items=Mug",
    "set Pot to 1 plus 2 for each Wood, minus 1 for each Settler with a lower Level": "Pot=6",
    "set Pot to the sum of Gold and Gems": "Pot=12",
    "gain 3 Gold, plus 1 for each Wood": "Ann Gold=16",
    "gain 9 Gold minus 2 for each Stone": "Ann Gold=15",
    "gain 3 Gold plus 1 Gem for each Wood": "Ann Gems=5; Ann Gold=13",
    "? Gold is 1-30": MET,
    "? no Settler has more Gold than them": NO,
    "? their Gold is higher than any other Settler's": NO,
    "{target}: ? Team is the same as target; Gold is greater than target's": MET,
    "? today is a weekend": NO,
    "? now is before 18:00; today is 4 March 2024; now is before December 25th, 2030": MET,
    "? today is after 04/03/24": NO,
    "every Settler who is in their Location gains 1 Gem": "Ann Gems=3; Bob Gems=1",
    "gain 1 Gold for each Wizard": "Ann Gold=12",
    "gain 1 Gold for each Wood, by at most 2": "Ann Gold=12",
    "gain 1 Gold for each Settler, by at most 2": "Ann Gold=12",
    "decrease Gold by 5, to a maximum of 2": "Ann Gold=8",
    "gain 1 Gold for each Pick, to a minimum of 1": "Ann Gold=11",
    "the Settler with the highest Level, then the highest Gold, gains 1 Gem": "Cy Gems=2",
    "the Settler with the highest Level (ties broken alphabetically) gains 1 Gem": "Ann Gems=3",
    "the alphabetically last Settler gains 1 Gem": "Cy Gems=2",
    "set Pot to the median Gold": "Pot=10",
    "? I have 3 Wood, 5 Stone": NO,
    "? I have 3 Wood, 2 Stone and 10 Gold": MET,
    "? I have 9 Wood, 2 or more Stone": NO,
    "? I have a Pick, a Mug or 50 Gold": MET,
    "? I have no Pick, Mug": NO,
    "? I have all of Rope, Pick": NO,
    "? one of the Settlers is Cursed; any of the Wizards has a Pick": MET,
    "? I am on the Red Team; I am a member of Team Red; I am not in the Blue Team": MET,
    "Each Settler on the Red Team gains 1 Gem.": "Ann Gems=3; Bob Gems=1",
    "lose all their Wood and Stone; lose all Gold and Gems": "Ann Gems=0; Ann Gold=0; Ann Stockpile=-",
    "spend one of my Wood; gain 2 points of Energy": "Ann Energy=8; Ann Stockpile=2 Wood, 2 Stone",
    "move to Cy": "Ann Location=Cave",
    "move to a random other Place": "Ann Location=Cave",
    "{place}: A Settler may move to another Place.": "Ann Location=Cave",
    "{monster}: A Settler may cause another Monster to lose 1 HP.": "Grub HP=1",
    "{target}: If the target is Cursed, I steal half of their Gold.": "Ann Gold=12; Bob Gold=2",
    "for each other Settler: I gain their Level Gold": "Ann Gold=13",
    # The language's newer words are still names where they fit nowhere else
    "set Class to High Pick; set Team to closed": "Ann Class=High Pick; Ann Team=closed",
    "set Class to single; set Team to both": "Ann Class=single; Ann Team=both",
    "add Extra Life to Items; set Team to end": "Ann Items=Mug, Rope, Extra Life; Ann Team=end",
}

MISTAKES = {
    "? I have no Pick and Mug": 'Does "no" cover Mug too?',
    "? Gold is Forest": '"Forest" is a Location, not a number',
    "? Location is 3": "so one cannot be the other",
    "? Cursed is Forest": "so one cannot be the other",
    "? Items is 2": 'write "the number of Items"',
    "? now is before 31/02/24": "There is no such date as 31/02/24",
    "? now is before 25/12": "is a number, not a time",
    "? today is not Mondey": "Did you mean Monday?",
    "? Gold is between 20 and 5": "Nothing is from 20 to 5",
    "? gain 1 Gold": "belongs in Effects",
    "set Location to Cave immediatly": '"immediatly", after Cave, is not a word that the bot knows. Did you mean imm',
    "set Location to target": "The phrase has no slot {target}",
    "set Last Rest to tomorrow": '"tomorrow" is not a time',
    "gain DICE Gold": 'as in "DICE6 Gold"',
    "gain the square of Level Gold": 'does not know what "the square of" means',
    "lose the top card of Items": 'write "the first"',
    "lose no Gold": "how many?",
    "spend -2 Gold": "would do nothing",
    "give 2 Gold to another Settler": "which one? Put {target} in the phrase",
    "a Settler in the Cave gains 1 Gem": 'Write "every Settler in the Cave"',
    "gain a random one of Rope, Mug and Pick": "Is Pick one of the choices?",
    "A Settler with 2 Wood may spend them to gain 1 Gem": "what, and how many?",
    "gain 1 Gold. They may then spend 2 Gold to gain 1 Gem.": "cannot tell whether a player wants to",
    "{target}: target may spend 1 Gold": "only a move's author has a choice",
    "gain one of Rope, Mug": 'Write "a random one of"',
    "gain 1 Gold, plus 1 if Cursed": "as two effects",
    "gain 1 Gold for 24 hours": "is a length of time",
    "gain 1 Gold on Monday": '"Monday" is not a row',
    "buy 1 Gem": "needs a price",
    "gain 2 Gold instead": "instead of what?",
    "The Pot is divided equally among all Settlers": 'as in "the Gold in the Pot"',
    "divide 10 Gold equally among all Settlers": "Whose Gold is divided?",
    "10 Gold is divided equally among all Settlers, rounded up": "more than there is",
    "gain the next of Rope, Mug": "only for setting one cell",
    "set Gold to the highest": "The highest what?",
    "set HP and Energy to DICE6": "worked out once, or for each?",
    "increase HP and Energy by HP": "worked out once, or for each?",
    "? fewer than 2 Settlers are Cursed and Gold > 30": 'put ";" before it',
    "{target}: the Settler and the target gain 1 Gem": "Write one effect for",
    "add a Monster called Imp to the Places": "cannot be added to Places",
    "the Settler with " * 100: "too involved",
    "? I am the only Settler" + " who is the only Settler" * 12: "too involved",
    "spend 2 Gold or 1 Gem": "let a slot of the phrase choose",
    "gain 2 Gold, or 1 Gem": "let a slot of the phrase choose",
    "gain 1 Gold for each 2 Wood sold": '"sold", after Wood, is not a word that the bot knows. If',
    "double my Gold; lose all of it": "what, and how many?",
    "? I am hidden in the Cave": '"hidden" is not a word that the bot knows',
    "? I have room in Items": 'does not know what "the room in" means',
    "? I have every Item": "List them, or make them a term",
    "? the Swamp is empty": 'write "no player is in Swamp"',
    "? it is Winter": 'as in "Season is Winter"',
    "lose an Item": 'Write "a random Item"',
    "{target}: give one of my Items to target": "which?",
    "one of the Settlers gains 1 Gem": "which?",
    "set Location to one of the Places": "which?",
    "the leader of the Settlers gains 1 Gem": 'does not know what "the leader of" means',
    "gain a pair of Ropes": 'does not know what "the pair of" means',
    "lose half their Gold and Gems": "How much Gems?",
    "set Gold to half": 'as in "half of Gold"',
    "steal 1 Gold from me": "would be from oneself",
    "move the Pot to Gold": "is in no place",
    "every Settler who voted FOR gains 1 Gem": 'only where When is "a proposal is enacted"',
}

# Each keeps the reading that the manual has promised.
WARNINGS = {
    "gain 1 Gold for each Wood, up to 3": ("", 'write "by at most 3"'),
    "? Gems is not blank": (MET, "0 counts as blank"),
    "set Location to Tundra": ("Ann Location=Tundra", 'never seen "Tundra". The nearest name is'),
    "? Items is Rope": (NO, 'write "Items contains Rope"'),
    "? Team is Forest": (NO, "seen in Location, but never in Team"),
    "? I have 9 Wood or Stone": (MET, "no amount of its own"),
    "gain 1 Gold and lose 1 HP if Cursed": ("Ann Gold=11", 'covers only "lose 1 HP"'),
    "the Settler with the highest Level gains 1 Gem": ("Ann Gems=3", "If there is a tie"),
    "? I am not Cursed or in the Cave": (MET, '"not" covers only what comes before "or"'),
    "{target}: clear target's Gold and Gems": ("Ann Gems=0; Bob Gold=0", "taken to be the author's"),
    "{monster}: remove monster from my Items; gain monster's HP Gold": ("Ann Gold=12", 'Write "spend"'),
    "move to an Open Place": ("", "the first in the table that fits"),
    "Bob gains 1 Gem and every other Settler gains 1 HP": ("Bob Gems=1; Bob HP=4; Cy HP=1", "only the author"),
    "gain a random Item": ("Ann Items=Mug, Rope, Mug", "one that is held already"),
    "lose 2 random Items": ("Ann Items=Rope", "all are the same"),
    "{n}: lose n Gems and gain n Gold": ("Ann Gems=0; Ann Gold=12", 'Write "spend"'),
    "If a Settler has no Pick, they gain 1 Gem": ("Ann Gems=3", "the author alone"),
}


@pytest.fixture(scope="module")
def bench():
    return Bench([*MEANINGS, *MISTAKES, *WARNINGS])


@pytest.mark.parametrize("text", MEANINGS)
def test_a_rule_means_its_english(bench, text):
    assert bench.outcome(text) == MEANINGS[text]


@pytest.mark.parametrize("text", MISTAKES)
def test_what_would_be_misread_is_a_mistake_that_gives_the_mend(bench, text):
    assert MISTAKES[text] in bench.row(text).mistake


@pytest.mark.parametrize("text", WARNINGS)
def test_a_reading_that_may_surprise_is_kept_with_a_warning(bench, text):
    outcome, warning = WARNINGS[text]
    assert bench.outcome(text) == outcome
    assert warning in " ".join(bench.row(text).warnings)


@pytest.mark.parametrize(
    "sentence",
    [
        "As a Daily Action, a Settler may gain 1 Gem.",
        "A Settler may, once per week, gain 1 Gem.",
        "A Settler may gain 1 Gem if they have not done so in the past 24 hours.",
    ],
)
def test_a_limit_in_the_sentence_is_enforced(sentence):
    play = game(rules(("I act", "", sentence)), SETTLERS)
    assert [play.verdict(play.do("Ann", "I act")) for _ in range(2)] == ["accepted", "rejected"]


@pytest.mark.parametrize("phrase", ["Every week", "Each Monday at noon", "Daily", "When a Settler joins"])
def test_a_phrase_that_is_really_a_schedule_is_a_mistake(phrase):
    (problem,) = problems(game(rules((phrase, "", "gain 1 Gem")), SETTLERS))
    assert 'a table headed "When"' in problem


@pytest.mark.parametrize(
    ("effects", "expected"),
    [
        ("If a Settler has fewer than 2 Gems, they gain 1 Gem.", "Bob Gems=1; Cy Gems=2"),
        ("If any Settler has more than 20 Gold, that Settler loses 5 Gold.", "Cy Gold=20"),
        ("If exactly one Settler has the most Gold, that Settler gains 1 Gem.", "Cy Gems=2"),
        ("If exactly one Settler has the highest Level, that Settler gains 1 Gem.", ""),
        ("A Settler with no Gems gains 1 Gem.", "Bob Gems=1"),
    ],
)
def test_with_no_author_a_player_is_each_player(effects, expected):
    play = game(table("When Effects", ("every day at 18:00", effects)), SETTLERS)
    assert not problems(play)
    play.do(wait="9h")
    assert changes(play) == expected


@pytest.mark.parametrize(
    ("effects", "expected"),
    [
        ("set Score to (Max HP - Time) / 2", "Ann Score=3"),
        ("set Score to (max(1, Time) + 2) * 3", "Ann Score=18"),
        ("gain the Value of Lamp Score", "Ann Score=7"),
        ("gain the cost of Lamp score; lose 1 time", "Ann Score=2; Ann Time=3"),
        ("let end be 2; let bonus be 3; gain end + bonus Score", "Ann Score=5"),
    ],
)
def test_a_games_own_names_come_before_the_newer_words_of_the_language(effects, expected):
    players = table("Player Score Time Max_HP", ("Ann", 0, 4, 10), ("Bob", 0, 1, 5)).replace("_", " ")
    wares = table("Ware Value Cost", ("Lamp", 7, 2), ("Mug", 1, 1))
    play = game(rules(("I act", "", effects)), players + wares)
    play.do("Ann", "I act")
    assert changes(play) == expected


def test_text_of_several_sentences_is_kept_whole():
    motto = "We dig. We dig all day! " + "Deep. " * 200 + "Done."
    play = game(rules(("I declare {motto: long text}", "", 'say "Heard: {motto}"')), SETTLERS)
    assert f"Heard: {motto}" in play.said(play.do("Ann", f'I declare "{motto}"'))


def test_a_refusal_names_no_bare_slot_and_no_nothing():
    play = game(rules(("I bid {n}", "n < Gold; Last Rest is not blank", "spend n Gold")), SETTLERS)
    said = play.said(play.do("Bob", "I bid 40"))
    assert "The number is 40, and must be less than 4 (Bob's Gold)." in said
    assert "Bob's Last Rest must not be blank." in said


@pytest.mark.parametrize(
    ("requires", "expected"),
    [
        ("I have every Kit", MET),
        ("I have all Tools", NO),
        ("I do not have every Tool", MET),
        ("I have 2 of each Material", MET),
        ("I have 3 of each Material", NO),
    ],
)
def test_to_have_every_thing_is_to_have_each(requires, expected):
    terms = [("Tool", "Rope, Mug or Pick"), ("Kit", "Rope or Mug"), ("Material", "Wood or Stone")]
    assert Bench([f"? {requires}"], terms).outcome(f"? {requires}") == expected


def test_another_place_is_not_the_one_where_the_author_is():
    play = game(rules(("I go to the {place}", "", "A Settler may move to another Place.")), SETTLERS)
    assert [play.verdict(play.do("Ann", "I go to the Cave")) for _ in range(2)] == ["accepted", "rejected"]


def test_an_event_is_called_by_its_kind_and_may_be_called_open():
    rows = [("I hold a Show", "There is no open Show", "open a Show for 24 hours with Best 2", "")]
    rows += [("I enter {n}", "n is more than the Show's Best", "set the Show's Best to n", "Show")]
    page = table("Phrase Requires Effects On", *rows) + table("Column Type", ("Show's Best", "hidden number"))
    play = game(page, SETTLERS)
    assert play.verdict(play.do("Ann", "I hold a Show", post="Marrows")) == "accepted"
    assert "must be more than 2 (the Show's Best)" in play.said(play.do("Bob", "I enter 2", on=1))
    assert play.verdict(play.do("Bob", "I hold a Show", post="Leeks")) == "rejected"


@pytest.mark.parametrize(
    ("effects", "expected"),
    [
        ("I become the Leader", "Leader=Ann"),
        ("the Settler with the highest Gold becomes the Leader", "Leader=Cy"),
        ("If the Season is Winter, it becomes Spring. Otherwise if it is Summer, it becomes Autumn.", ""),
        ("If the Season is Spring, it becomes Summer. Otherwise if it is Winter, it becomes Spring.", "Season=Summer"),
    ],
)
def test_wordings_for_single_values(effects, expected):
    play = game(rules(("I act", "", effects)), f"Leader: '''Bob'''\n\nSeason: '''Spring'''\n{SETTLERS}")
    assert play.verdict(play.do("Ann", "I act")) == "accepted"
    assert changes(play) == expected


@pytest.mark.parametrize(("share", "expected"), [("a third", "Pot=6; Ann Gems=3"), ("half", "Ann Gems=3")])
def test_a_share_of_the_voters_is_not_rounded_down(share, expected):
    effects = f"The proposer gets 1 Gem. If at least {share} of the Settlers voted FOR, add 1 to the Pot."
    play = game(table("When Effects", ("a proposal is enacted", effects)), SETTLERS)
    play.do("Fern", on=play.do("Ann", "Hats.", post="Proposal: Hats"), status="enacted")
    assert changes(play) == expected


def test_a_new_player_may_be_called_so():
    assert not problems(game(table("When Effects", ("a new Settler joins", "they gain 1 Gem")), SETTLERS))
