"""What each wording of a When cell means. Ann has 10 Gold, Bob 0 and Cy 25."""

import pytest

from tests.house.automatic.camp import camp, column, mistakes, table, warnings

MOVES = [
    ("Ann", "I work"),
    ("Ann", "I work"),
    ("Bob", "I work"),
    ("Cy", "I feast"),
    ("Bob", "I push Cy to Swamp"),
    ("Bob", "I push Ann to Forest"),
    ("Bob", "I buy a Lamp"),
]


@pytest.mark.parametrize(
    ("when", "gems"),
    [
        ("a player's Gold is at least 20", "1 0 0"),
        ("Whenever any player has 20 or more Gold.", "1 0 0"),
        ("Gold reaches 20", "1 0 0"),
        ("someone reaches 20 Gold", "1 0 0"),
        ("a player's Gold falls below 20", "0 0 1"),
        ("a player has the most Gold", "1 0 0"),
        ("a player's Location changes", "0 0 1"),
        ("a player's Location becomes Swamp", "0 0 1"),
        ("a player's Location's Kind changes", "0 0 1"),
        ("a player enters the Swamp", "0 0 1"),
        ("a player leaves Cave", "0 0 1"),
        ("a player's Gold changes", "2 1 1"),
        ("a player gains Gold", "2 1 0"),
        ("each time a player's Gold goes down", "0 0 1"),
        ("a player loses Gold", "0 0 1"),
        ("a player gains an Item", "0 1 0"),
        ("a player gains a Lamp", "0 1 0"),
        ("a player makes a Labour", "2 1 0"),
        ("after a player takes a Labour action or a Feasting", "2 1 1"),
        ('a player says "I feast"', "0 0 1"),
        ("a player moves", "0 0 1"),
        ("a player changes their Location", "0 0 1"),
        ("a player gains or loses Gold", "2 1 1"),
        ("a player is no longer in the Cave", "0 0 1"),
        ("a player pushes", "0 2 0"),
        ("a player makes a move", "2 4 1"),
    ],
)
def test_who_sets_it_off(when, gems):
    play = camp((when, "", "gain 1 Gem"))
    assert not mistakes(play)
    for by, text in MOVES:
        play.do(by, text, down=True)
    play.poll()
    assert column(play, "Gems") == gems


@pytest.mark.parametrize(
    ("row", "words"),
    [
        (("every 5 minutes", "", "increase Pot by 1"), "more often than every 10 minutes"),
        (("on 2024-02-30 12:00", "", "increase Pot by 1"), "no such date"),
        (("every day at 18:00 EST", "", "increase Pot by 1"), "is not a schedule"),
        (("every day", "", "gain 1 Gold"), "No player sets this rule off"),
        (("", "", "gain 1 Gold"), "blank"),
        (("a player gains Gold", "", ""), "no Effects"),
        (("a player gains Glod", "", "gain 1 Gem"), "Did you mean Gold?"),
        (("a player gains 5 Gold", "", "gain 1 Gem"), "the amount is at least"),
        (("a player gains Location", "", "gain 1 Gem"), "cannot go up or down"),
        (("Wether changes", "", "increase Pot by 1"), "is not a column"),
        (("a player makes a Labor", "", "gain 1 Gem"), "Did you mean Labour?"),
        (("a proposal is posted", "", "increase Pot by 1"), '"is enacted"'),
        (("a Raffle ends", "", "increase Pot by 1"), "is not an Event"),
        (("a Ware joins", "", "increase Pot by 1"), "Only a player"),
        (("DICE6 is 6", "", "increase Pot by 1"), "left to chance"),
        (("now is after Round Started", "", "increase Pot by 1"), "would not be noticed"),
        (("every 1.5 hours", "", "increase Pot by 1"), "is not a schedule"),
        (("3 > 2", "", "increase Pot by 1"), "could never become true"),
        (("a player spends Gold", "", "gain 1 Gem"), "a player loses Gold"),
        (("a player gains Gold or Gems", "", "gain 1 Gem"), "a row for each"),
        (("2 days after Pot", "", "increase Pot by 1"), "is not a time"),
    ],
)
def test_a_mistake_is_named_and_stops_no_other_rule(row, words):
    play = camp(row, ("a player gains Gold", "", "gain 1 Energy"))
    assert words in mistakes(play)
    play.do("Bob", "I work")
    assert column(play, "Energy") == "1 6 9"


def test_a_column_may_be_named_like_a_verb():
    tracker = table("Player !! Gold !! Moves", ("Ann", "0", "1"), ("Bob", "0", "1"))
    rows = table("Phrase !! Effects", ("I step", "spend 1 Moves"))
    play = camp(("a player has no Moves", "", "gain 1 Gold"), more=rows, tracker=tracker)
    play.do("Bob", "I step")
    assert column(play, "Gold") == "0 1"


def test_the_amount_and_the_old_value():
    play = camp(
        ("a player loses Gold", "the amount is at least 5", "increase Pot by half the amount"),
        ("a player's Location changes", "the old Location is Cave", 'say "From {the old Location} to {Location}."'),
    )
    play.do("Cy", "I feast. I push Bob to Swamp. I push Ann to Cave.")
    assert play.cell("Pot") == "5"
    assert "From Cave to Swamp." in play.said()
    assert "From Forest" not in play.said()


def test_a_chain_runs_through_single_values_and_other_tables():
    play = camp(
        ("a Ware's Price is at least 4", "", "remove it"),
        ("Pot is at least 10", "", "set Pot to 0; every Ware gains 1 Price"),
        ("a player loses Gold", "", "increase Pot by the amount"),
    )
    play.do("Cy", "I feast")
    assert (play.tracker.rows("Ware"), play.cell("Tonic", "Price"), len(play.bot_edits())) == (["Tonic"], "3", 1)


def test_two_rules_that_set_each_other_off_fire_once_each():
    play = camp(("a player gains Gold", "", "gain 1 Gem"), ("a player gains Gems", "", "gain 1 Gold"))
    play.do("Bob", "I work")
    assert (column(play, "Gold"), column(play, "Gems")) == ("10 7 25", "0 1 0")


def test_a_chain_past_its_limit_holds_the_move_and_is_named():
    play = camp(
        ("a Ware is added", "", 'increase Pot by 1; add a Ware called "Copy {Pot}"'),
        more=table("Phrase !! Effects", ("I invent", 'add a Ware called "Wheel"')),
    )
    move = play.do("Ann", "I invent")
    assert (play.verdict(move), play.bot_edits()) == ("held", [])
    assert 'The chain ends with "a Ware is added"' in play.said(move)
    assert play.verdict(play.do("Ann", "I work")) == "accepted"


@pytest.mark.parametrize("effects", ["gain 1 / Pot Gems", "the player whose Gold > 99 gains 1 Gem"])
def test_a_rule_that_cannot_be_carried_out_is_passed_over(effects):
    play = camp(("a player gains Gold", "", f"gain 5 Energy; {effects}"), ("a player gains Gold", "", "gain 1 Energy"))
    assert play.verdict(play.do("Bob", "I work")) == "accepted"
    assert column(play, "Energy") == "1 6 9"
    assert "passed over" in warnings(play)


def test_an_unreadable_cell_holds_only_a_move_that_needs_it():
    play = camp(
        ("a player's Gold is at least 20", "", "gain 1 Gem"),
        start={"Ann": {"Gold": "19", "Gems": "??x"}, "Cy": {"Gold": "lots"}},
    )
    assert play.verdict(play.do("Bob", "I work")) == "accepted"
    held = play.do("Ann", "I work")
    assert play.verdict(held) == "held"
    play.do("Ann", set={"Ann": {"Gems": "3"}})
    assert (play.verdict(held), play.cell("Ann", "Gems")) == ("accepted", "4")


def test_a_limit_counts_for_each_player():
    play = camp(("a player gains Gold", "daily", "gain 1 Gem"), headers="When !! Limit !! Effects")
    verdicts = {
        play.verdict(play.do(by, "I work", wait=wait))
        for by, wait in [("Ann", "1m"), ("Ann", "1m"), ("Bob", "1m"), ("Ann", "1d")]
    }
    assert (verdicts, column(play, "Gems")) == ({"accepted"}, "2 1 0")


@pytest.mark.parametrize(("least", "dice", "verdict"), [(11, [], "rejected"), (14, [5], "held"), (14, [2], "accepted")])
def test_a_ban_gives_no_second_chance_with_the_dice(least, dice, verdict):
    play = camp((f"a player's Gold is at least {least}", "", 'refuse "Too rich."'), dice=dice)
    assert play.verdict(play.do("Ann", "I dig")) == verdict
    assert len(play.services.ledger.rolls()) == len(dice)


def test_a_changed_section_holds_what_sets_its_rule_off():
    ruleset = {"Ruleset": "== Luck ==\nGaining Gold brings 1 Gem."}
    play = camp(("a player gains Gold", "Luck", "gain 1 Gem"), headers="When !! Rule !! Effects", pages=ruleset)
    play.do("Fern", page="Ruleset", replace=["1 Gem", "2 Gems"])
    held, other = play.do("Ann", "I work"), play.do("Cy", "I feast")
    assert [play.verdict(held), play.verdict(other)] == ["held", "accepted"]
    assert 'still has "gain 1 Gem"' in play.said(play.do("Fern", "RefBot: accept Luck"))
    assert column(play, "Gems") == "1 0 0"


def test_a_players_row_waits_to_be_accepted():
    play = camp(("a player gains Gold", "", "gain 1 Gem"))
    play.do("Bob", page="House Rules", replace=["gain 1 Gem", "gain 9 Gems"])
    play.do("Bob", "I work")
    play.do("Fern", "RefBot: accept a player gains Gold")
    play.do("Ann", "I work")
    assert column(play, "Gems") == "9 1 0"


def test_an_event_ends_early_and_a_move_counts_only_on_its_posts():
    rows = table(
        "Phrase !! On !! Effects",
        ("I raffle", "", "open a Raffle for 2 days"),
        ("I draw", "Raffle", "end the Raffle"),
        ("I sell", 'posts titled "Market"', "gain 1 Gold"),
    )
    play = camp(("a Raffle opens", "", "increase Round by 1"), ("a Raffle ends", "", "increase Pot by 1"), more=rows)
    raffle = play.do("Ann", "I raffle", post="Market day")
    moves = [("I sell", None), ("I sell", raffle), ("I draw", None), ("I draw", raffle), ("I draw", raffle)]
    verdicts = [play.verdict(play.do("Bob", text, on=post)) for text, post in moves]
    play.do(wait="3d")
    assert verdicts == ["ignored", "accepted", "ignored", "accepted", "rejected"]
    assert [play.cell("Round"), play.cell("Pot")] == ["2", "1"]


def test_a_victory_is_announced_once_and_ends_nothing():
    play = camp(("a player's Gold is at least 16", "", "they win"))
    for text in ("I work", "I feast", "I work. I work"):
        assert play.verdict(play.do("Ann", text)) == "accepted"
    assert play.said().count("Ann has achieved victory.") == 1
