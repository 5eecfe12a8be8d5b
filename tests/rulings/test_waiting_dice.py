"""Dice that cannot be rolled yet stop the timeline at their move, and nothing is lost."""

from bot.engine.dice import NotYet
from bot.reports.status import status_of
from tests.play import Play, page


def not_yet(die):
    raise NotYet("The dice are in the wash.")


def camp():
    play = Play("house", pages={"Gamestate": page("camp.wiki"), "House Rules": page("camp-rules.wiki")})
    play.services.fixed_dice = not_yet
    return play


def test_later_moves_and_edits_wait_behind_the_roll_and_then_all_happen_once():
    play = camp()
    first = play.do("Ann", "I work. I dig. I feast.")
    waiting_since = play.clock.now
    second = play.do("Bob", "I work")
    play.do("Cy", set={"Cy": {"Gold": "1"}})
    assert [len(play.entries(step)) for step in (first, second)] == [1, 0]
    assert play.view.now == waiting_since
    assert "The dice are in the wash." in status_of(play.view).warnings[0].text

    play.services.fixed_dice = lambda die: 4
    play.do(wait="1m")
    assert [play.cell(row, "Gold") for row in ("Ann", "Bob", "Cy")] == ["17", "6", "1"]
    assert len(play.notices()) == 2
    assert not status_of(play.view).warnings


def test_a_move_that_fails_however_the_dice_fall_does_not_wait():
    play = camp()
    assert play.verdict(play.do("Stranger", "I dig")) == "rejected"
