"""What the bot remembers of a player follows their row to its new name."""

import pytest

from bot.engine.audience import EMPEROR
from bot.game.secrets import private_values
from bot.reports.status import status_of
from tests.play import Play, page

RULES = """{|
! Phrase !! Limit !! Requires !! Effects
|-
| I poke {target} || once a day for each target || || target loses 1 Energy
|-
| I back {target} || || || set Ally to target; add target to Backed
|-
| I check {target} || || target is in Backed || gain 1 Gems
|-
| I triumph || || || I win
|-
| I team up with {target} || || || set Team to target
|}
{|
! Column !! Type
|-
| Backed || hidden single counts
|-
| Ally || secret text
|}"""


@pytest.fixture
def play():
    play = Play("house", pages={"Gamestate": page("camp.wiki"), "House Rules": RULES})
    play.do("Bob", "Hello.")
    return play


def rename(play, old="Bob", new="Robin"):
    play.do("Fern", replace=[old, new])


def test_a_limit_for_each_target(play):
    play.do("Ann", "I poke Bob")
    rename(play)
    assert play.verdict(play.do("Ann", "I poke Robin")) == "rejected"


def test_a_victory(play):
    play.do("Bob", "I triumph")
    rename(play)
    assert status_of(play.view).reports == ["Robin has achieved victory."]


def test_hidden_counts_and_secrets(play):
    play.do("Ann", "I back Bob. I back Bob. I back Cy.")
    play.do("Bob", "I back Bob")
    rename(play)
    assert play.verdict(play.do("Cy", "I check Robin")) == "accepted"
    assert private_values(play.view, EMPEROR) == {"Ann": {"Ally": "Cy"}, "Robin": {"Ally": "Robin"}}


@pytest.mark.parametrize("renamed", ["Bob", "|-\n| Bob"], ids=["everywhere", "only the row"])
@pytest.mark.parametrize("player", ["Ann", "Bob"])
def test_a_ruling_that_wrote_the_name_can_be_undone(play, renamed, player):
    ref = play.ref(play.do(player, "I team up with Bob"))
    rename(play, renamed, renamed.replace("Bob", "Robin"))
    play.do("Fern", f"RefBot: undo {ref}")
    assert [play.cell(row, "Team") for row in ("Ann", "Robin")] == ["Red", "Red"]
