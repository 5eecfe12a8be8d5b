"""The built-in packs' examples, cited numbers, checks, edit summaries and pages."""

import html
import re
from pathlib import Path

import pytest

from bot.config.packs import PYTHON_PACKS, built_in
from bot.demo.samples import sample_game
from bot.engine.game import Game
from bot.engine.hooks import ask_packs
from bot.engine.moves import next_move
from bot.engine.settings import settings_of
from bot.engine.state import Message
from bot.errors import UsageError
from bot.game.history import FINDINGS
from bot.replay.sandbox import Sandbox
from tests.play import Play

DOCS = Path(__file__).parents[2] / "docs" / "packs"
# Each number is named by its setting. The texts have other numbers, which nothing may take for a cited one.
RULESETS = {
    "fights": """
== Location ==
Travellers from Outside lose {travel_chill} Heat for each Time. A Location has 3 Routes at most.
== Fights ==
It takes at least {least_time} Time to start. Attacker Time defaults to {opening_bid}; Defender Time defaults to
{opening_defence}. After {hours} hours one side pays {attacker_heat_percent}% of the Attacker Time in Heat and the other
{defender_heat_percent}% of the Defender Time. Cudgels multiply the Attacker Time by {attacker_weapon_factor}, or
multiply the Defender Time by {defender_weapon_factor}. The loser loses {penalty} Time, to a minimum of {penalty_floor}.
""",
    "challenges": """
== Challenges ==
To make one, spend {creation_cost} Prominence. Its maker can gain {daily_power} Power daily, and may shut it
{closing_hours} hours after they first gained {daily_power} Power. See the list of 2021.
=== Adventuring ===
Everyone has an Attack of {base_attack} and a Defense of {base_defense}. Add {armament_attack} to the Attack for each
weapon, but just {heritage_attack} to the Attack if one is an heirloom. Clothes add {garb_defense} to the Defense. Pay
out {tool_prominence} Prominence if the Soul holds a Tool, its holder instead gaining {heritage_prominence} Prominence
for an heirloom. By spending {boost_cost} Prominence, raise the Chance by {boost}. A winner gains {success_power} Power.
""",
    "raids": """
== Buildings ==
* Farm (2 Wood, 1 Stone)
* Fort ({fort_wood} Wood, {fort_stone} Stone)
== Raiding ==
The loot is DICE{loot_die_sides}.
== Corsair ==
Score {building_value} for each Building and {item_value} for each item. A Pirate's score is divided by
{pirate_divisor}. Take off {alliance_discount} for each mutual Alliance. A Bribe of 20% turns 5 into 4.
""",
    "mines": """
== Mine ==
Cost {mine_cost}. A blast takes Doubloons and Catches to {left_after_blast} and throws one {blast_cells} Cells away. A
throw of 0 Cells is rolled again.
== Hazards ==
{{| class="wikitable"
| Beast || It brings {beast_madness} Madness
|-
| Mine || Defusing takes {defusing_energy} Energy
|}}
""",
}


def cited(pack):
    return {name: setting._default for name, setting in settings_of(built_in(pack).game).items() if setting._wordings}


@pytest.mark.parametrize("pack", PYTHON_PACKS)
def test_each_cited_number_follows_the_emperors_edit_and_no_other_does(pack):
    numbers = cited(pack)
    play = Play(pack, pages={"Ruleset": RULESETS[pack].format(**numbers)})
    for name in list(numbers):
        numbers[name] += 7
        play.wiki.edit("Ruleset", RULESETS[pack].format(**numbers), "Fern")
        play.do(wait="1m")
        rules = play.view.rulebook.rules
        assert {name: rules.settings[pack][name] for name in numbers} == numbers
        assert not rules.untrusted


def test_a_followed_number_is_used_and_a_reworded_rule_holds_only_its_own_moves():
    play = Play("raids", pages={"Ruleset": RULESETS["raids"].format(**cited("raids"))})
    play.do("Fern", page="Ruleset", replace=["Fort (4 Wood", "Fort (1 Wood"])
    play.do("Fern", page="Ruleset", replace=["The loot is", "Half the loot is"])
    assert play.verdict(play.do("Ana", "I raid Cy for Wood")) == "held"
    play.do("Ana", "I build a Fort")
    assert play.cell("Ana", "Stockpile") == "3 Wood"


@pytest.mark.parametrize("pack", PYTHON_PACKS)
def test_every_example_is_a_move_of_its_action_in_the_sample_game(pack):
    sandbox = Sandbox(sample_game(pack))
    state = sandbox.poll().state()
    for action in state.rules.actions:
        assert action.examples and action.rules
        for example in action.examples:
            post = state.rules.actions[0].examples[0]  # a Response counts only on an Event's post
            text = html.escape(example)
            message = Message("Fern", "Fern", state.now, text, "1", post_html=post, is_private=action.private)
            move = next_move(state, message)
            assert (move.action, move.found.text, move.found.problem, move.obstacle) == (action, example, None, None)


@pytest.mark.parametrize("pack", PYTHON_PACKS)
def test_the_players_page_has_every_example_setting_and_cited_wording(pack):
    text = (DOCS / f"{pack}.md").read_text()
    for action in built_in(pack).actions:
        assert all(example in text for example in action.examples)
    settings = {name: each for name, each in settings_of(built_in(pack).game).items() if not hasattr(Game, name)}
    rows = dict(re.findall(r"^\| `(\w+)` \| (.*)", text, re.MULTILINE))
    assert rows.keys() == settings.keys()
    for name, setting in settings.items():
        assert not setting._wordings or rows[name].startswith(f"`{setting._default}`")
        assert all(wording.format(n="N", _="…") in rows[name] for wording in setting._wordings)


@pytest.mark.parametrize(
    ("pack", "start", "problem"),
    [
        ("raids", {"Eli": {"Settlement": "Fort x2"}}, "Eli is one of the Pirates, and so may not have a Fort."),
        ("raids", {"Eli": {"Faction": "Pirats"}}, "Eli's Faction is Pirats"),
        ("mines", {"A4": "-"}, "Gull is in no Cell"),
        ("mines", {"A1": "gull"}, "Gull is in more than one Cell of the Sea Chart: A1, A4."),
        ("mines", {"G1": "Mine"}, "G1 has a Mine, but is on the Shore."),
        ("challenges", {"Crown": {"Holder": "Lost"}}, "its Holder should be blank, not Lost"),
        ("challenges", {"Orb": {"Holder": "-"}}, "Orb has no Holder"),
        ("challenges", {"Crown": {"Type": False}}, "is not a Relic"),
        ("challenges", {"Crown": {"Creator": "Ash, Dusk"}}, "no Soul's name"),
        ("challenges", {"Crown": {"Dynasty Name": "Myke"}}, "no Dynasty's name"),
    ],
)
def test_checks_report_what_the_rules_forbid(pack, start, problem):
    def problems(**keys):
        return ask_packs(Play(pack, **keys).view.state(), lambda each: each.checks)

    (found,) = problems(start=start)
    assert problem in found
    assert problems() == []


def _raid(taken):
    return {"Ana": {"Stockpile": f"{4 + taken} Wood, 4 Stone"}, "Cy": {"Stockpile": f"{3 - taken} Wood, 1 Iron"}}


def _blast(doubloons):
    return {"A4": "-", "A1": "-", "D1": "Gull", "Gull": {"Doubloons": doubloons, "Catches": "0"}}


@pytest.mark.parametrize(
    ("pack", "by", "summary", "cells", "agrees"),
    [
        ("raids", "Ana", "Raiding Cy for Wood", _raid(2), True),
        ("raids", "Ana", "Raided Cy for Wood", _raid(-1), False),
        ("challenges", "Ash", "Gaining Power", {"Ash": {"Power": "5"}}, True),
        ("challenges", "Ash", "Gaining Power", {"Ash": {"Power": "6"}}, False),
        ("mines", "Gull", "Sailing to A1", _blast("0"), True),
        ("mines", "Gull", "Sailing to A1", _blast("5"), False),
    ],
)
def test_an_edit_summary_is_checked_against_every_fall_of_the_dice(pack, by, summary, cells, agrees):
    play = Play(pack, start={"A1": "Mine"} if pack == "mines" else {})
    play.do(by, set=cells, summary=summary)
    assert [entry.kind for entry in play.services.ledger.recent_entries(5)] == ["hand"]
    assert bool(play.services.ledger.get(FINDINGS)) != agrees


@pytest.mark.parametrize(
    ("pack", "given", "cause"),
    [
        ("mines", {"fishing_limit": "hourly"}, "must be one of daily, none, weekly"),
        ("raids", {"buildings": {"Inn": "3 Rye"}}, "must be a table"),
        ("raids", {"buildings": {"Inn": {"Rye": -3}}}, "must not be negative"),
    ],
)
def test_a_bad_setting_is_refused_on_loading(pack, given, cause):
    with pytest.raises(UsageError, match=cause):
        Play(pack, settings={pack: given})


def test_a_challenge_is_declared_closed_on_its_story_post():
    play = Play("challenges", dice=[1])
    story = play.do("Dusk", "I create a Challenge in Rowan I with Orb as the Prize", post="The Pit")
    won = play.do("Cole", "I attempt the Challenge for Orb")
    closings = [notice.post for notice in play.notices(won) if "is closed" in notice.text]
    assert closings == [play.places[story][0]]
    assert play.places[story][0] not in play.view.kept_posts()
