"""Limits, absurd dice, and the dice log as a poll keeps it."""

import pytest

from bot.service.dice import verify_page
from tests.play import Play, page

PACK = """
from bot.api import Game, Number, Pack, Player, daily, weekly

class Soul(Player):
    power = Number()

pack = Pack("trials", Game, [Soul])

def limited(name, limit):
    def run(game: Game, soul: Soul) -> None:
        soul.power += 1
    run.__name__ = name
    pack.action(f"I {name} with all my might", limit=limit)(run)

limited("pray", daily)
limited("fast", weekly)
limited("chant", daily.communal)

@pack.action("I throw {count} dice of {sides} sides")
def throw(game: Game, soul: Soul, count: int, sides: int) -> None:
    soul.power += game.roll(sides, count)

@pack.action("I wait for a seven")
def wait(game: Game, soul: Soul) -> None:
    while game.roll(6) != 7:
        pass

@pack.action("I hope for a seven")
def hope(game: Game, soul: Soul) -> None:
    game.choose([1, 2], until=lambda face: face == 7)
"""
PRAY, FAST, CHANT = (f"I {verb} with all my might" for verb in ("pray", "fast", "chant"))


@pytest.fixture
def play(tmp_path):
    """It begins on a Monday at 10:00."""
    (tmp_path / "trials.py").write_text(PACK)
    return Play("trials.py", folder=tmp_path, pages={"Gamestate": page("souls.wiki")})


@pytest.mark.parametrize(
    ("move", "first", "again", "allowed"),
    [
        (PRAY, "1h", 13 * 60, "5 Mar 2024 00:00"),
        (PRAY, "13h", 10 * 60, "5 Mar 2024 09:00"),
        (FAST, "14h", 6 * 24 * 60, "11 Mar 2024 00:00"),
        (FAST, "6d", 24 * 60, "11 Mar 2024 10:00"),
    ],
)
def test_a_refusal_names_the_very_instant_from_which_the_move_is_allowed(play, move, first, again, allowed):
    play.do("Ash", move, wait=first)
    early = play.do("Ash", move, wait=f"{again * 60 - 1}s")
    on_time = play.do("Ash", move, wait="1s")
    assert (play.verdict(early), play.verdict(on_time)) == ("rejected", "accepted")
    assert f"next allowed at {allowed} UTC" in play.said(early)


def test_limits_count_for_each_player_and_action_unless_communal(play):
    moves = [("Ash", PRAY), ("Bree", PRAY), ("Ash", FAST), ("Ash", CHANT), ("Bree", CHANT)]
    assert [play.verdict(play.do(*move)) for move in moves] == ["accepted"] * 4 + ["rejected"]
    assert "for everybody together" in play.said(5)


def test_a_held_move_is_limited_by_the_time_of_its_message(play):
    play.do("Fern", set={"Ash": {"Power": "lots"}})
    held = [play.do("Ash", PRAY), play.do("Ash", PRAY), play.do("Ash", PRAY, wait="1d")]
    play.do("Fern", set={"Ash": {"Power": "0"}}, wait="1d")
    today = play.do("Ash", PRAY)
    assert [play.verdict(number) for number in [*held, today]] == ["accepted", "rejected", "accepted", "accepted"]


def test_a_held_raid_counts_for_the_season_in_which_it_was_made():
    play = Play("raids", start={"Cy": {"Stockpile": "2.5 Wood"}})
    held = play.do("Ana", "I raid Cy for Wood")
    play.do("Fern", "I produce Resources")
    play.do("Fern", set={"Cy": {"Stockpile": "20 Wood"}})
    later = [play.do("Ana", "I raid Cy for Wood") for _ in range(2)]
    assert [play.verdict(number) for number in [held, *later]] == ["accepted", "accepted", "rejected"]


@pytest.mark.parametrize(
    ("move", "verdict", "cause"),
    [
        ("I throw 1 dice of 0 sides", "rejected", "from 1 to 1,000,000 sides, not 0"),
        ("I throw 1 dice of 999999999999 sides", "rejected", "from 1 to 1,000,000 sides"),
        ("I throw 999999999999 dice of 6 sides", "rejected", "At most 100 dice"),
        ("I wait for a seven", "held", "more than 1,000 dice"),
        ("I hope for a seven", "held", "no option passes"),
    ],
)
def test_absurd_dice_are_refused_before_any_is_rolled(play, move, verdict, cause):
    assert play.verdict(play.do("Ash", move)) == verdict
    assert cause in play.said()
    assert play.services.ledger.rolls() == []


def test_the_log_is_committed_before_moves_and_each_key_revealed_after_its_day(play):
    def counts():
        report = verify_page(play.wiki, play.services.dice_page)
        assert report.problems == report.warnings == []
        return report.checked, report.waiting

    assert counts() == (0, 0)
    play.do("Ash", "I throw 2 dice of 6 sides")
    play.do(wait="13h")
    assert counts() == (0, 2)
    play.do(wait="1h")
    assert counts() == (2, 0)
    for _ in range(3):
        play.do("Bree", "I throw 1 dice of 20 sides", wait="2d", down=True)
    play.poll()
    assert counts() == (4, 1)
    play.do(wait="400d")
    assert counts() == (5, 0)

    log = play.wiki.text(play.services.dice_page)
    for number in (1, 4, 5, 6):
        for roll in play.entries(number)[0].ruling.rolls:
            assert f"{play.ref(number)} roll {roll.die.position}: {roll.die} = '''{roll.face}'''" in log
            assert str(roll) in play.said(number)


def test_a_game_with_reported_dice_has_no_log():
    play = Play("raids", reported=True)
    assert play.verdict(play.do("Ana", "I raid Cy for Wood, rolling 2")) == "accepted"
    play.do(wait="2d")
    assert play.services.dice_page not in play.wiki.titles
