"""Rules that run by themselves, declared through `bot.api`."""

import pytest

from bot.errors import UsageError
from bot.reports.status import status_of
from tests.play import Play, page

HEAD = """
from datetime import timedelta
from bot.api import *

class Camp(Game):
    pot = Number()
    lit = Moment()

class Camper(Player):
    gold = Number()
    gems = Number()
    location = Text()
    items = Names()
    hoard = Number(secret=True)

pack = Pack("camp", Camp, [Camper])

@pack.action("I work")
def work(game: Camp, camper: Camper) -> None:
    camper.gold += 6

@pack.action("I push {target} to {place}")
def push(game: Camp, camper: Camper, target: Camper, place: str) -> None:
    target.location = place

@pack.action("I light the fire")
def light(game: Camp, camper: Camper) -> None:
    game.lit = game.now
"""
RICH = """
@pack.when(lambda game, camper: camper.gold >= 20)
def rich(game: Camp, camper: Camper) -> None:
    camper.gems += 1
"""


@pytest.fixture
def game(tmp_path):
    def start(source, **keys):
        (tmp_path / "camp.py").write_text(HEAD + source)
        return Play("camp.py", folder=tmp_path, pages={"Gamestate": page("camp.wiki")}, **keys)

    return start


def warnings(play):
    return " ".join(note.text for note in status_of(play.view).warnings)


def test_a_move_and_what_it_sets_off_are_one_edit_and_one_undo(game):
    play = game(RICH)
    _, second, _ = (play.do("Ann", "I work") for _ in range(3))
    assert 'The rule "rich" applies to Ann.' in play.said(second)
    assert (play.cell("Ann", "Gems"), len(play.bot_edits())) == ("1", 3)
    play.do("Fern", f"RefBot: undo {play.ref(second)}")
    assert [play.cell("Ann", "Gold"), play.cell("Ann", "Gems")] == ["22", "0"]


def test_a_change_gives_the_old_value_and_may_be_forbidden(game):
    play = game("""
@pack.when(Camper.location)
def roped(game: Camp, camper: Camper, old: str) -> None:
    game.require("Rope" not in camper.items, f"{camper} is tied to {old}.")
""")
    refused = play.do("Bob", "I push Cy to Swamp")
    assert play.verdict(refused) == "rejected"
    assert "Cy is tied to Cave." in play.said(refused)
    assert play.verdict(play.do("Bob", "I push Ann to Swamp")) == "accepted"


def test_a_rule_follows_only_the_moves_that_it_names(game):
    play = game("""
@pack.after(work)
def tithe(game: Camp, camper: Camper) -> None:
    camper.gold -= 1
    game.pot += 1
""")
    play.do("Ann", "I work. I light the fire. I work.")
    assert [play.cell("Ann", "Gold"), play.cell("Pot")] == ["20", "2"]


def test_a_schedule_and_a_time_that_the_game_holds(game):
    play = game("""
@pack.at("every day at 18:00")
def supper(game: Camp) -> None:
    for camper in game.all(Camper):
        camper.gold -= 4

@pack.at(lambda game: game.lit and game.lit + timedelta(hours=30))
def embers(game: Camp) -> None:
    game.win(max(game.all(Camper), key=lambda camper: camper.gold))
""")
    play.do("Bob", "I light the fire")
    assert 'The rule "supper" is next due at 4 Mar 2024 18:00 UTC.' in status_of(play.view).reports
    play.do(wait="3d")
    assert [play.cell(name, "Gold") for name in ("Ann", "Bob", "Cy")] == ["0", "0", "13"]
    play.do("Bob", "I light the fire")
    play.do(wait="2d")
    assert play.said().count("Cy has achieved victory.") == 1
    assert "Cy has achieved victory." in status_of(play.view).reports


def test_proposals_and_arrivals(game):
    play = game("""
@pack.when("a proposal is enacted")
def enacted(game: Camp, proposal: Proposal) -> None:
    game.say(f"{proposal.author}, {proposal.tags}, {sorted(proposal.votes.items())}")

@pack.when("a player joins")
def welcome(game: Camp, camper: Camper) -> None:
    camper.gold = 7
""")
    post = play.do("Bob", "Hats.", post="Proposal: [Core] Hats")
    play.do("Cy", '<img alt="against">', on=post)
    play.do("Fern", on=post, status="enacted", wait="13h")
    assert "Bob, ('Core',), [('Bob', 'for'), ('Cy', 'against')]" in play.said()
    play.blog.players.append("Dee")
    play.do(wait="1m")
    assert play.cell("Dee", "Gold") == "7"


@pytest.mark.parametrize("body", ["camper.gems = 5; 1 / 0", "camper.gems = 5\n    while True: camper.gold"])
def test_a_faulty_rule_is_reported_and_stops_no_other(game, body):
    play = game(f"@pack.when(Camper.gold)\ndef faulty(game: Camp, camper: Camper) -> None:\n    {body}\n" + RICH)
    play.do("Fern", set={"Ann": {"Gold": "19"}}, summary="correction")
    assert play.verdict(play.do("Ann", "I work")) == "accepted"
    assert play.cell("Ann", "Gems") == "1"
    assert 'The rule "faulty" could not be carried out' in warnings(play)


def test_a_condition_on_a_secret_gives_away_only_its_changes(game):
    play = game("""
@pack.when(lambda game, camper: camper.gold > camper.hoard)
def passed(game: Camp, camper: Camper) -> None:
    game.say(f"The hoard was {camper.hoard}.")
    camper.gems += 1
""")
    play.do("Bob", private={"Hoard": "4"})
    said = play.said(play.do("Bob", "I work"))
    assert "Gems 0 → 1" in said
    assert "hoard" not in said


@pytest.mark.parametrize(
    ("decorator", "words"),
    [
        ('at("every 5 minutes")', "more often than every 10 minutes"),
        ('at("on 2024-02-30")', "no such date"),
        ('at("at dawn")', "is not a schedule"),
        ('when("a player join")', "a player joins"),
        ("after(print)", "declared above it"),
    ],
)
def test_a_bad_declaration_is_named_when_the_pack_is_loaded(game, decorator, words):
    with pytest.raises(UsageError, match=words):
        game(f"@pack.{decorator}\ndef rule(game: Camp) -> None: pass\n")
