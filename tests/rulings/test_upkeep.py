"""Rows for players who join and leave the roster."""

from tests.play import Play, page


def test_a_new_player_gets_a_row_of_defaults_in_order():
    play = Play(config={"upkeep": {"defaults": {"location": "Village Square", "Heat": "98.6"}}})
    play.blog.players.append("Clover|{{x}}")
    play.do(wait="1m")
    assert play.tracker.rows("Villager")[3:6] == ["Cedar", "Clover|{{x}}", "Dunn"]
    cells = [play.cell("Clover|{{x}}", column) for column in ("Location", "Time", "Heat", "Items")]
    assert cells == ["Village Square", "0", "98.6", "-"]


def test_an_idle_players_row_comes_back_as_it_was_and_their_event_waits():
    tracker = page("village.wiki").replace("Thermos", "'''[[Thermos]]'''")
    play = Play(pages={"Gamestate": tracker})
    fight = play.fight()
    play.blog.players.remove("Birch")
    play.do(wait="1m")
    assert "Birch" not in play.tracker.rows("Villager")
    bid = play.do("Alder", "I spend 30 Time fighting", on=fight)
    assert play.verdict(play.do("Cedar", "I travel to Forest", wait="30h")) == "accepted"
    assert play.verdict(bid) == "held"
    assert "Birch" in play.said(bid)
    play.blog.players.append("Birch")
    play.do(wait="1m")
    assert play.verdict(bid) == "accepted"
    assert "'''[[Thermos]]'''" in play.tracker.text
    assert [play.cell("Birch", "Time"), play.cell("Alder", "Time")] == ["15", "20"]


def test_a_row_taken_out_by_hand_is_restored_too():
    play = Play()
    play.do("Fern", set={"Dunn": {"Time": False}})
    play.blog.players.remove("Dunn")
    play.do(wait="1m")
    play.blog.players.append("Dunn")
    play.do(wait="1m")
    assert play.cell("Dunn", "Items") == "Branches"


def test_a_mismatch_at_the_first_run_is_left_alone():
    play = Play(players=["Alder", "Hazel", "Fern"])
    play.do(wait="1h")
    assert play.bot_edits() == []


def test_each_part_can_be_switched_off():
    play = Play(config={"upkeep": {"add_rows": False, "idle_rows": False}})
    play.blog.players[0] = "Hazel"
    play.do(wait="1m")
    assert play.bot_edits() == []


def test_an_empty_roster_is_no_exodus():
    play = Play()
    play.blog.players = []
    play.do(wait="1m")
    assert play.bot_edits() == []
