"""The search for the moves that a hand edit made."""

import pytest

from bot.replay.cells import with_cells
from bot.rulings.explaining import Edit, check_named, explain_edit, named_moves, trials
from parsers.tracker import Address
from tests.play import Play, page


def camp(*rows, declarations="", when="", **keys):
    """The camp, with its usual rules or with these: "phrase || limit || requires || effects"."""
    table = "".join(f"|-\n| {row}\n" for row in rows)
    rules = f"{{|\n! Phrase !! Limit !! Requires !! Effects\n{table}|}}" if rows else page("camp-rules.wiki")
    rules += f"\n{{|\n! Column !! Type\n|-\n| {declarations}\n|}}" if declarations else ""
    rules += f"\n{{|\n! When !! Requires !! Effects\n|-\n| {when}\n|}}" if when else ""
    return Play("house", pages={"Gamestate": page("camp.wiki"), "House Rules": rules}, **keys)


def explain(play, player, cells, summary="", **keys):
    view = play.view
    after = with_cells(play.tracker, cells) if isinstance(cells, dict) else view.tracker.parse(cells)
    return explain_edit(view, view.state(), Edit(player, summary, after, **keys))


@pytest.mark.parametrize(
    ("player", "cells", "moves"),
    [
        ("Ann", {"Ann": {"Gold": "7", "Items": "Lamp, Mug"}}, ["I buy a Lamp"]),
        ("Ann", {"Ann": {"Gold": "4", "Items": "Mug, 2 Lamps"}}, ["I buy a Lamp", "I buy a Lamp"]),
        ("Cy", {"Cy": {"Gold": "21"}, "Bob": {"Gold": "4"}}, ["I give 4 Gold to Bob"]),
        ("Bob", {"Bob": {"Gold": "9", "Gems": "1"}}, ["I dig"]),
        ("Bob", {"Bob": {"Gold": "29", "Gems": "3"}}, ["I dig"] * 3),
        ("Ann", {"Ann": {"Location": "cave", "Energy": "20"}}, ["I travel to Cave", "I pray"]),
        ("Ann", {"Ann": {"Energy": "19"}}, ["I travel to Cave", "I pray", "I travel to Forest"]),
        ("Ann", {"Ann": {"Energy": "8", "Location": "Swamp"}}, ["I rest", "I travel to Swamp"]),
        ("Bob", {"Bob": {"Gems": "1", "Items": "Lamp"}}, ["I dig", "I buy a Lamp"]),
        ("Bob", {"Bob": {"Gems": "1"}, "Cy": {"Gold": "33"}}, ["I dig", "I give 8 Gold to Cy"]),
    ],
)
def test_legal_moves_are_found_from_the_cells(player, cells, moves):
    found = explain(camp(), player, cells)
    assert (found.verdict, found.phrases) == ("legal", moves)


@pytest.mark.parametrize(
    ("player", "cells", "verdict", "reason"),
    [
        ("Bob", {"Bob": {"Energy": "9"}}, "illegal", '"I rest" was not legal.'),
        ("Bob", {"Bob": {"Gold": "-3", "Items": "Lamp"}}, "illegal", "Bob has 0 Gold, and this needs 3."),
        ("Bob", {"Bob": {"Items": "Lamp"}}, "illegal", "Bob has 0 Gold, and this needs 3."),
        ("Bob", {"Bob": {"Gold": "40", "Gems": "1"}}, "unexplained", "DICE10 gives 10 at most."),
        ("Ann", {"Ann": {"Gold": "9", "Items": "Mug, Lamp"}}, "unexplained", "Ann's Gold should be 7"),
        ("Ann", {"Bob": {"Gems": "5"}}, "unexplained", "No move of Ann's changes Bob's Gems."),
        ("Cy", {"Bob": {"Gold": "-1"}}, "unexplained", "No move of Cy's changes Bob's Gold in that way."),
        ("Bob", {"Bob": {"Energy": "45"}}, "illegal", 'takes 2 moves: "I pray", "I pray". The second was not legal.'),
        ("Ann", {"Ann": {"Team": "Blue"}}, "unchecked", "No rule writes"),
        ("Ann", {"Ann": {"Gold": "10.0"}}, "unchecked", "layout"),
    ],
)
def test_other_edits_are_given_a_reason(player, cells, verdict, reason):
    found = explain(camp(), player, cells)
    assert found.verdict == verdict
    assert reason in found.reason
    assert not found.certain


def test_a_summary_is_checked_on_the_cells_of_its_moves_alone():
    play = camp()
    view = play.view
    for gold, verdict in (("10", "legal"), ("11", "unexplained")):
        edit = Edit("Bob", "I dig", with_cells(play.tracker, {"Bob": {"Gold": gold, "Gems": "1", "Energy": "70"}}))
        assert check_named(view, view.state(), edit, named_moves(view.state(), edit)).verdict == verdict


@pytest.mark.parametrize(
    ("rule", "cells", "moves"),
    [
        ("I bet || || || gain DICE1000 Gold; gain 3DICE20 Gems", {"Ann": {"Gold": "747", "Gems": "41"}}, ["I bet"]),
        ("I bet || || || if DICE100 is 37 then gain 9 Gems", {"Ann": {"Gems": "9"}}, ["I bet"]),
        ("I bet || || || gain (DICE4)DICE6 Gems", {"Ann": {"Gems": "23"}}, ["I bet"]),
        ("I bet || || || gain DICE6 - DICE4 + 4 Gems", {"Ann": {"Gems": "1"}}, ["I bet"]),
        (
            "I find || || || let loot be a random one of Lamp, Tonic, Rope; add loot to Items",
            {"Ann": {"Items": "Mug, Tonic"}},
            ["I find"],
        ),
        ("I leap to {n} || || || set Gold to n", {"Ann": {"Gold": "0"}}, ["I leap to 0"]),
        ("I melt {n} || || || spend n Gold; gain n / 3 Gems", {"Ann": {"Gold": "2", "Gems": "2"}}, ["I melt 8"]),
        ("I sow {n} || || || gain n * n Gems", {"Ann": {"Gems": "169"}}, ["I sow 13"]),
        ("I mint {n: 10 to 100} || || || gain n Gems", {"Ann": {"Gems": "200"}}, ["I mint 100"] * 2),
        (
            "I mix {n} and {m} || || || gain n Gold; gain n + m Gems",
            {"Ann": {"Gold": "14", "Gems": "11"}},
            ["I mix 4 and 7"],
        ),
        ("I pay {n} || || || pay n Gold to the Pot", {"Ann": {"Gold": "4"}, "Pot": "6"}, ["I pay 6"]),
        (
            "I tax || || || every other player loses 1 Energy",
            {"Bob": {"Energy": "3"}, "Cy": {"Energy": "7"}},
            ["I tax"] * 2,
        ),
        ("I double || || || double Gold", {"Ann": {"Gold": "80"}}, ["I double"] * 3),
        ('I found {name: text} || || || set Team to "House {name}"', {"Ann": {"Team": "House Ash"}}, ["I found Ash"]),
        (
            "I stock {name: text} || || || add a Ware called name with Price 4",
            {"Flute": {"Price": "4"}},
            ["I stock Flute"],
        ),
        ("I ban {ware} || || || remove ware", {"Tonic": False}, ["I ban Tonic"]),
        ("I dig[deep: deeply] || || || gain 5 Gems if deep", {"Ann": {"Gems": "5"}}, ["I dig deeply"]),
        (
            "I hail {crew: list of players} || || || for each player in crew: they gain 1 Gem",
            {"Bob": {"Gems": "1"}, "Cy": {"Gems": "1"}},
            ["I hail Bob, Cy"],
        ),
        (
            "I train {stat: Gold, Gems, Energy} || || || increase stat by 2",
            {"Ann": {"Energy": "3"}},
            ["I train Energy"],
        ),
        ("I sign || || || gain 1 Gem; set Team to now", {"Ann": {"Gems": "1", "Team": "4 March, 10ish"}}, ["I sign"]),
    ],
)
def test_slots_and_dice_are_taken_from_the_change(rule, cells, moves):
    found = explain(camp(rule), "Ann", cells)
    assert (found.verdict, found.phrases) == ("legal", moves)


@pytest.mark.parametrize(
    ("pack", "player", "cells", "verdict", "moves"),
    [
        ("fights", "Alder", {"Alder": {"Time": "46", "Location": "Forest"}}, "legal", ["I travel to Forest"]),
        (
            "raids",
            "Ana",
            {"Ana": {"Stockpile": "6 Wood, 4 Stone"}, "Cy": {"Stockpile": "Wood, Iron"}},
            "legal",
            ["I raid Cy for Wood"],
        ),
        (
            "raids",
            "Ana",
            {"Ana": {"Stockpile": "5 Wood, 4 Stone"}, "Bo": {"Stockpile": "1 Wood, 3 Rye"}},
            "illegal",
            ["I raid Bo for Wood"],
        ),
        ("raids", "Ana", {"Ana": {"Stockpile": "-", "Settlement": "Fort"}}, "legal", ["I build a Fort"]),
        ("raids", "Ana", {"Ana": {"Stockpile": "40 Wood, 4 Stone"}}, "unexplained", []),
        ("mines", "Hake", {"Hake": {"Doubloons": "0", "Upgrades": "Mine"}}, "legal", ["I buy a Mine"]),
        ("mines", "Gull", {"A4": {"Sea Chart": "-"}, "B2": {"Sea Chart": "Gull"}}, "legal", ["I sail to B2"]),
        (
            "mines",
            "Ide",
            {"D8": {"Sea Chart": "Mine"}, "E7": {"Sea Chart": "Ide"}, "Ide": {"Upgrades": "-"}},
            "legal",
            ["I lay a Mine", "I sail to E7"],
        ),
        ("mines", "Gull", {"Gull": {"Doubloons": "90"}}, "unexplained", []),
    ],
)
def test_python_packs_are_explained_too(pack, player, cells, verdict, moves):
    found = explain(Play(pack), player, cells)
    assert (found.verdict, found.phrases) == (verdict, moves), found.reason


@pytest.mark.parametrize(
    ("square", "verdict", "moves"), [("B1", "legal", 1), ("B2", "legal", 2), ("B3", "legal", 3), ("D4", "illegal", 1)]
)
@pytest.mark.parametrize("cost", [0, 1])
def test_a_journey_may_pass_through_squares_that_the_edit_does_not_show(square, verdict, moves, cost):
    rows = "".join(f"|-\n! {number}\n| {'Ann' if number == 1 else '-'} || - || - || -\n" for number in range(1, 5))
    tracker = f"{{|\n! Player !! Energy\n|-\n| Ann || 9\n|}}\n== Map ==\n{{|\n! !! A !! B !! C !! D\n{rows}|}}"
    rule = f"I step to {{cell}} || cell is next to my Cell || spend {cost} Energy; move to cell"
    rules = f"{{|\n! Phrase !! Requires !! Effects\n|-\n| {rule}\n|}}"
    play = Play("house", pages={"Gamestate": tracker, "House Rules": rules}, players=["Ann", "Fern"])
    found = explain(play, "Ann", {"A1": {"Map": "-"}, square: {"Map": "Ann"}, "Ann": {"Energy": str(9 - cost * moves)}})
    assert (found.verdict, len(found.moves), found.phrases[-1:]) == (verdict, moves, [f"I step to {square}"])


def test_only_the_moves_of_every_shortest_explanation_are_certain():
    play = camp(
        "I nap || daily || || gain 2 Energy", "I doze || daily || || gain 2 Energy", "I dig || daily || || gain 1 Gem"
    )
    cells = {"Ann": {"Energy": "3", "Gems": "1"}}
    assert [each.phrase for each in explain(play, "Ann", cells).certain] == ["I dig"]
    assert [each.phrase for each in explain(play, "Ann", cells, "I doze. I dig.").certain] == ["I doze", "I dig"]


def test_a_summary_that_the_cells_belie_is_only_a_hint():
    assert explain(camp(), "Bob", {"Bob": {"Energy": "25"}}, "I dig").phrases == ["I pray"]


def test_cells_that_no_rule_writes_do_not_hide_a_move_or_a_slip():
    assert explain(camp(), "Bob", {"Bob": {"Energy": "25", "Team": "Blue"}}).phrases == ["I pray"]
    assert explain(camp(), "Bob", {"Bob": {"Energy": "99", "Team": "Blue"}}).verdict == "unexplained"


def test_who_made_an_edit_and_when_is_taken_into_account():
    play, prayed, cheated = camp(), {"Bob": {"Energy": "25"}}, {"Bob": {"Energy": "99"}}
    assert explain(play, "Bob", prayed, by_admin=True).verdict == "legal"
    assert explain(play, "Bob", cheated, by_admin=True).verdict == "unchecked"
    assert explain(play, "Bob", cheated, is_revert=True).verdict == "unchecked"
    assert explain(play, "Zed", prayed).verdict == "unexplained"
    assert "Hiatus" in explain(play, "Bob", prayed, in_hiatus=True).reason


def test_a_verdict_does_not_depend_on_a_secret():
    rules = ["I spy || || || spend 1 Energy; if Role is Spy then gain 5 Gems", "I dig || || || gain 1 Gem"]
    edits = [{"Energy": "4", "Gems": "5"}, {"Energy": "4"}, {"Gems": "1"}, {"Gems": "50"}]
    for role in ("Spy", "Cook"):
        play = camp(*rules, declarations="Role || secret text")
        play.do("Bob", private={"Role": role})
        assert play.view.ledger.cells.get(Address("@Player", "Bob", "Role")) == role
        verdicts = [explain(play, "Bob", {"Bob": cells}).verdict for cells in edits]
        assert verdicts == ["unchecked", "legal", "legal", "unexplained"]


@pytest.mark.parametrize(("gems", "verdict"), [("0", "legal"), ("1", "legal"), ("2", "unexplained")])
def test_a_move_is_explained_with_or_without_what_it_sets_off(gems, verdict):
    play = camp("I work || || || gain 10 Gold", when="a player's Gold is at least 20 || || they gain 1 Gem")
    assert explain(play, "Ann", {"Ann": {"Gold": "20", "Gems": gems}}).verdict == verdict


def test_a_standing_ban_makes_an_edit_illegal():
    play = camp(
        "I go to {place} || || || set Location to place",
        when='a player\'s Location changes || they have a Rope || refuse "Roped."',
    )
    found = explain(play, "Cy", {"Cy": {"Location": "Swamp"}})
    assert found.verdict == "illegal"
    assert '"I go to Swamp" was not legal. Roped.' in found.reason


def test_an_edit_that_carries_out_a_schedule_is_not_flagged():
    play = camp("I work || || || gain 10 Gold", when="every day at 18:00 || || every player gains 5 Gold")
    cells = {"Ann": {"Gold": "15"}, "Bob": {"Gold": "5"}, "Cy": {"Gold": "30"}}
    assert explain(play, "Ann", cells).verdict == "unchecked"


def test_a_search_past_its_limit_flags_nothing(monkeypatch):
    monkeypatch.setattr(trials, "MAX_TRIALS", 20)
    found = explain(camp(), "Bob", {"Bob": {"Gold": "40", "Gems": "1"}})
    assert (found.verdict, found.reason) == ("unchecked", "The search for its moves went past its limit.")


@pytest.mark.parametrize("cells", [{"Bob": {"Gems": "9"}}, {"Cy": {"Gems": "1"}}])
def test_an_editor_who_can_afford_no_move_is_still_checked(cells):
    play = camp("I mine || || || spend 4 Gold; gain 1 Gems")
    assert explain(play, "Bob", cells).verdict in ("unexplained", "illegal")


@pytest.mark.parametrize(("cost", "gold"), [("500 Gold", "0"), ("500 Gold", "10"), ("1 Zeal", "10")])
def test_a_move_that_is_far_past_its_editors_means_is_illegal(cost, gold):
    play = camp(f"I build || || || spend {cost}; gain 7 Gems", declarations="Zeal || hidden number")
    found = explain(play, "Ann", {"Ann": {"Gold": gold, "Gems": "7"}})
    assert found.verdict == ("unexplained" if (cost, gold) == ("500 Gold", "10") else "illegal")
    assert '"I build"' in found.reason


def test_a_period_begins_though_it_is_not_certain_which_move_began_it():
    rules = ["I ring || || || increase Round by 1", "I toll || || || increase Round by 1"]
    play = camp(*rules, "I sip || once a Round || || gain 1 Gem", explain_edits=True)
    edits = [{"Ann": {"Gems": 1}}, {"Round": 2}, {"Ann": {"Gems": 2}}, {"Ann": {"Gems": 3}}]
    verdicts = [play.edit_verdict(play.do("Ann", set=cells)).verdict for cells in edits]
    assert verdicts == ["legal", "legal", "legal", "illegal"]


def test_a_move_is_found_though_its_target_had_nothing_to_lose():
    play = camp("I rob {foe: other player} || || || spend 1 Energy; foe loses 4 Gold", "I nap || || || gain 5 Energy")
    play.do("Fern", set={"Bob": {"Gold": 7}, "Cy": {"Gold": 0}})
    assert sorted(explain(play, "Ann", {"Ann": {"Energy": "5"}}).phrases) == ["I nap", "I rob Cy"]


@pytest.mark.parametrize(
    ("off", "on", "closing", "opening"),
    [("no", "yes", "no", "yes"), ("yes", "no", "yes", "no"), ("✗", "✓", "no", "yes"), ("-", "Open", '""', '"Open"')],
)
def test_a_move_may_come_between_two_that_cancel_out(off, on, closing, opening):
    rules = [f"I open || || set Shop to {opening}", f"I shut || || set Shop to {closing}"]
    rules.append(f"I trade || Shop is {opening} || gain 5 Gold")
    tracker = f"{{|\n! Player !! Gold !! Shop\n|-\n| Ann || 1 || {off}\n|-\n| Bob || 1 || {on}\n|}}"
    table = "{|\n! Phrase !! Requires !! Effects\n" + "".join(f"|-\n| {rule}\n" for rule in rules) + "|}"
    play = Play("house", pages={"Gamestate": tracker, "House Rules": table})
    assert explain(play, "Ann", {"Ann": {"Gold": "6"}}).phrases == ["I open", "I trade", "I shut"]


def test_the_nearest_move_is_one_that_does_something():
    play = camp("I melt {n} || || || spend n Energy; gain n * 2 Gold")
    reason = explain(play, "Cy", {"Cy": {"Gold": "925"}}).reason
    assert "Cy's Gold should be" in reason
    assert "I melt 0" not in reason


@pytest.mark.parametrize(
    ("cells", "moves"),
    [
        ({"Ready": "✓"}, ["I ready"]),
        ({"Arms": "🛡️"}, ["I guard"]),
        ({"Lives": "★"}, ["I fall"] * 2),
        ({"Arms": "🏹"}, []),
    ],
)
def test_ticks_signs_and_runs_of_signs_are_changes_too(cells, moves):
    tracker = "{|\n! Player !! Ready !! Arms !! Lives\n|-\n| Ann || ✗ || 🗡️ || ★★★\n|-\n| Bob || ✓ || 🛡️ || ★★\n|}"
    rules = ["I ready || set Ready to yes", 'I guard || set Arms to "🛡️"', "I fall || lose 1 Lives"]
    table = "{|\n! Phrase !! Effects\n" + "".join(f"|-\n| {rule}\n" for rule in rules) + "|}"
    found = explain(Play("house", pages={"Gamestate": tracker, "House Rules": table}), "Ann", {"Ann": cells})
    assert (found.verdict, found.phrases) == ("legal" if moves else "unexplained", moves)


def test_a_journey_may_be_paid_for_by_an_earlier_move_of_the_edit():
    play = camp("I go to {place} || || || spend 1 Energy; set Location to place", "I nap || || || gain 6 Energy")
    play.do("Fern", set={"Ann": {"Energy": 0}})
    assert explain(play, "Ann", {"Ann": {"Energy": "5", "Location": "Cave"}}).phrases == ["I nap", "I go to Cave"]
