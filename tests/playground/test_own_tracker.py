"""Pasting a tracker that no sample has."""

import pytest

from tests.playground.user import HARBOURS, User

DRINK = '{| class="wikitable"\n! Phrase !! Effects\n|-\n| I buy a round || spend 2 Silver; gain 1 Rum\n|}'


def cast(user):
    return user.texts("[aria-labelledby=acting] button")


@pytest.mark.parametrize("sample", ["fights", "house", "mines", "votes"])
def test_it_begins_a_game_that_asks_which_table_has_the_players(sample):
    user = User(sample)
    user.edit("Gamestate", lambda _: HARBOURS)
    assert user.texts("[aria-labelledby=which-table] button") == [
        "Port Northquay, Saltmouth",
        "Sailor Isla, Joss",
        "Monster Kraken",
    ]
    user.press("Sailor")
    assert cast(user) == ["Isla", "Joss", "Emperor", "Stranger no player"]
    assert not user.texts(".problem")
    user.press("I roll a die")
    user.press("Comment")
    assert "It comes up" in user.texts(".notice.accepted")[0]

    user.edit("House Rules", lambda _: DRINK)
    user.say("Joss", "I buy a round")
    user.set_cell("B1", "Wreck")
    user.set_cell("Hunger", "5")
    assert not user.texts(".problem")
    assert user.texts(".grid thead th") == list("ABC")
    assert user.texts("table:not(.grid) thead th")[-2:] == ["Monster", "Hunger"]
    saved = user.save_and_replay()
    assert saved["players"] == ["Isla", "Joss", "Emperor"]
    assert saved["end"] == {"Joss": {"Silver": "6", "Rum": "1"}, "B1": "Wreck", "Kraken": {"Hunger": "5"}}


def test_the_players_table_can_be_chosen_again_and_rules_typed_beforehand_are_kept():
    user = User("house")
    user.edit("House Rules", lambda _: DRINK)
    user.edit("Gamestate", lambda _: HARBOURS)
    user.press("Port")
    assert "Silver" in user.texts(".problem")[0]
    user.press("Sailor")
    assert user.texts(".example") == ["I buy a round"] and not user.texts(".problem")


def test_nothing_is_asked_if_only_a_map_comes_before_the_players():
    user = User()
    user.edit("Gamestate", lambda _: HARBOURS.partition("== Ports")[0] + "{|\n! Sailor !! Rum\n|-\n| Isla || 1\n|}")
    assert cast(user)[0] == "Isla"


def test_a_pack_stays_if_the_tracker_has_its_tables():
    user = User()
    text = user.typed("typed:page:Gamestate")
    user.edit("Gamestate", lambda _: text.replace("Alder", "Isla").replace("Birch", "Joss").replace("Cedar", "Kit"))
    assert cast(user)[:4] == ["Isla", "Joss", "Kit", "Emperor"]
    assert "I pick a fight to move Joss to Forest" in user.texts(".example")


def test_a_case_with_no_steps_or_players_is_asked_too():
    user = User()
    case = b'packs = "house"\nemperor = "Fern"\npages.Gamestate = "h.wiki"\nsteps = []'
    user.upload({"h.wiki": HARBOURS.encode(), "case.toml": case})
    user.press("Sailor")
    assert cast(user)[:3] == ["Isla", "Joss", "Fern Emperor"]


def test_unsaved_rules_go_with_it_as_the_emperors():
    user = User("house")
    user.press("Save Gamestate", **{"typed:page:Gamestate": HARBOURS, "typed:page:House Rules": DRINK})
    user.press("Sailor")
    user.press("Save House Rules")
    assert user.texts(".example") == ["I buy a round"] and not user.texts(".problem")


def test_a_packs_other_pages_go_with_it():
    user = User("challenges")
    text = user.typed("typed:page:Gamestate")
    for old, new in {"Ash": "Isla", "Bree": "Joss", "Cole": "Kit", "Dusk": "Lark"}.items():
        text = text.replace(old, new)
    user.edit("Gamestate", lambda _: text)
    user.post("Lark", "Stair", "I create a Challenge in Myke II with Lantern as the Prize")
    assert user.save_and_replay()["steps"][0]["is"] == "accepted"


def test_renaming_one_player_is_only_an_edit():
    user = User()
    user.edit("Gamestate", lambda text: text.replace("Birch", "Joss"))
    assert len(user.steps) == 1 and cast(user)[:4] == ["Alder", "Joss", "Cedar", "Birch no row"]
