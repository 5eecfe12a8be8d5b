"""The manual's two games, taken from its page and played."""

import re
from dataclasses import replace
from pathlib import Path

import pytest

from bot.config.packs import load_packs
from bot.demo.samples import GAMES, sample_game
from bot.replay.case import read_cases
from bot.replay.runner import run_case
from tests.house.automatic.camp import mistakes
from tests.play import CASES, Play, page
from tests.playground.user import User

MANUAL = (Path(__file__).parents[3] / "docs" / "house-rules-automatic.md").read_text()
FIRST, FIGHT, DIVERS, DYNASTY = re.findall(r"```wikitext\n(.*?)```", MANUAL, re.DOTALL)
# The pack's own cases, but for those on travel, on other names in the post, and on talk between the parties.
FIGHTS = [
    loaded
    for loaded in read_cases(CASES / "fights.toml")
    if not any(words in (step.text or "") for step in loaded.case.steps for words in ("travel", "Yours", "do I win"))
]


@pytest.mark.parametrize(
    ("rules", "tracker"),
    [(FIRST, page("camp.wiki")), (FIGHT, page("village.wiki")), (DYNASTY, DIVERS)],
    ids=["first", "fight", "dynasty"],
)
def test_no_example_has_a_mistake_or_a_warning(rules, tracker):
    assert not mistakes(Play("house", pages={"Gamestate": tracker, "House Rules": rules}))


@pytest.mark.parametrize("loaded", FIGHTS, ids=lambda loaded: loaded.case.title)
def test_the_fight_plays_the_packs_own_cases(loaded):
    steps = [step.model_copy(update={"says": []}) for step in loaded.case.steps]
    case = loaded.case.model_copy(update={"packs": ["house"], "steps": steps})
    packs = load_packs(["house"], {}, CASES, lambda at, cause: cause)
    assert run_case(replace(loaded, case=case, packs=packs, pages=loaded.pages | {"House Rules": FIGHT})).failures == []


def test_the_dynasty_is_the_sample_game():
    assert sample_game("dynasty").pages == {"Gamestate": DIVERS, "House Rules": DYNASTY}


def test_the_playground_plays_the_dynasty():
    user = User(GAMES / "dynasty.toml")
    assert "Coral has achieved victory" in user.page.text
    user.say("Dab", "I scavenge")
    assert user.save_and_replay()["steps"][-1]["is"] == "accepted"


def test_the_dynastys_rules_that_the_sample_game_does_not_reach():
    play = Play("house", pages={"Gamestate": DIVERS, "House Rules": DYNASTY})
    auction = play.do("Coral", "I auction my Knife", post="Knife")
    play.do("Dab", "I bid 10", on=auction)
    play.do("Dab", set={"Dab": {"Coins": "9"}})
    assert "Those Coins are bid" in play.said()
    assert play.cell("Dab", "Wealth") == "9"
    play.do("Fern", on=play.do("Eel", "Nets.", post="Proposal: Nets"), status="enacted")
    play.blog.players.append("Fry")
    play.do(wait="1m")
    assert [play.cell("Eel", "Wealth"), play.cell("Fry", "Air"), play.cell("Fry", "Wealth")] == ["16", "3", "5"]
