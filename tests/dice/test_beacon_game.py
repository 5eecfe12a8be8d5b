"""A game against a beacon on loopback that is by turns honest, late, down and lying."""

import re
import subprocess
import sys
from dataclasses import replace
from datetime import timedelta
from pathlib import Path

import pytest

from bot.dice.verify import verify_text
from bot.errors import Declined
from bot.rulings.actors import OPERATOR, Command
from bot.rulings.commands import obey
from bot.service.dice import verify_page
from bot.service.poll import run_poll
from tests.dice.games import Camp
from tests.ledgers.keeping import HERE, resume
from tests.play import page
from tests.servers.beacon import GENESIS, PERIOD, BeaconServer, sign


def use(play, *beacons, **keys):
    for beacon in beacons:
        beacon.now = lambda: play.clock.now
    urls = [beacon.url for beacon in beacons]
    play.configure(game={"dice": "beacon"}, beacon={"urls": urls, "chain": beacons[0].chain, **keys})
    play.poll()
    return play


@pytest.fixture
def beacon():
    with BeaconServer(None) as server:
        yield server


@pytest.fixture
def play(beacon):
    return use(Camp(), beacon)


def seconds_after(roll, time):
    return GENESIS + (roll.round.number - 1) * PERIOD - time.timestamp()


def test_a_roll_takes_the_first_round_a_margin_after_its_move(play, beacon):
    play.do("Ann", "I work")
    play.do("Stranger", "I dig")
    assert beacon.asked == []
    step = play.do("Ann", "I dig. I dig.")
    posted = play.clock.now
    play.later(seconds=9)
    assert not play.entries(step) and "does not yet have round" in play.warnings()
    beacon.asked.clear()
    play.later(seconds=4)
    first, second = play.rolls()
    assert 10 <= seconds_after(first, posted) < 13 and first.round == second.round
    assert play.cell("Ann", "Gold") == str(16 + first.face + second.face)
    assert play.checked() == 2
    assert beacon.asked == ["info", f"public/{first.round.number}"]
    assert not play.warnings()


@pytest.mark.parametrize(
    ("mood", "reason"),
    [
        ("late", "does not yet have round"),
        ("down", "HTTP status 503"),
        ("garbled", "did not answer as drand does"),
        ("stale", "false signature"),
        ("impostor", "does not have the hash"),
    ],
)
def test_the_game_waits_for_a_true_round_and_then_rolls_as_it_would_have(play, beacon, mood, reason):
    beacon.mood = mood
    dig, work = play.do("Ann", "I dig"), play.do("Bob", "I work")
    backup, log = play.back_up(), play.log
    play.do(wait="2d")
    assert play.entries(dig) == play.entries(work) == [] and play.log == log
    assert reason in play.warnings() and "skip beacon" in play.warnings()
    beacon.mood = "honest"
    play.later(minutes=1)
    (roll,) = play.rolls()
    assert 10 <= seconds_after(roll, backup.next_item()[0]) < 13
    assert (play.verdict(dig), play.verdict(work), play.checked()) == ("accepted", "accepted", 1)


def test_addresses_are_tried_in_order(beacon):
    with BeaconServer(None) as liar, BeaconServer(None) as spare:
        liar.mood = "impostor"
        play = use(Camp(), liar, beacon, spare)
        for _ in range(2):
            play.do("Ann", "I dig", down=True)
            play.later(minutes=1)
        assert play.checked() == 2
        assert (len(liar.asked), len(beacon.asked), spare.asked) == (2, 3, [])


def test_the_emperor_can_go_on_without_the_beacon_by_comment(play, beacon):
    beacon.mood = "down"
    first, second = play.do("Ann", "I dig"), play.do("Bob", "I dig")
    refused = play.do("Bob", "RefBot: skip beacon")
    assert play.rolls() == []
    order = play.do("Fern", "RefBot: skip the beacon, please.")
    third = play.do("Cy", "I dig")
    play.later(minutes=1)
    assert [play.verdict(step) for step in (first, second, third)] == ["accepted", "accepted", "ignored"]
    assert "Only the Emperor" in play.said(refused) and "without the beacon" in play.said(order)
    assert play.log.count("(without the beacon, by order of Fern)") == 2

    beacon.mood = "honest"
    assert play.checked() == 3 and play.rolls()[2].round
    assert sum("without the beacon, by order of Fern" in warning for warning in play.report().warnings) == 2


def test_an_order_that_is_not_needed_does_nothing(play):
    play.do("Ann", "I dig", down=True)
    order = play.do("Fern", "RefBot: skip beacon")
    assert "nothing to skip" in play.said(order) and play.rolls()[0].round
    with pytest.raises(Declined, match="nothing to skip"):
        run_poll(play.services, lambda poll: obey(poll, Command(OPERATOR, "skip", "beacon")))


def backdate(play, by):
    comments = play.blog._comments[play.standing_post]
    comments[-1] = replace(comments[-1], time=comments[-1].time - by)


def test_a_backdated_move_cannot_pick_a_past_round_even_while_the_timeline_waits(play, beacon):
    beacon.mood = "down"
    play.do("Ann", "I dig")
    play.later(minutes=10)
    last_poll = play.clock.now
    play.do("Bob", "I dig", down=True)
    backdate(play, timedelta(minutes=8))
    beacon.mood = "honest"
    play.later(minutes=1)
    assert seconds_after(play.rolls()[1], last_poll) >= 10
    assert play.checked() == 2


def test_a_move_is_no_earlier_than_the_comment_before_it(play):
    play.do("Ann", "Good morning.", wait="30m", down=True)
    before = play.clock.now
    play.do("Bob", "I dig", down=True)
    backdate(play, timedelta(minutes=20))
    play.later(minutes=1)
    assert 10 <= seconds_after(play.rolls()[0], before) < 13


def test_a_waiting_comment_that_is_edited_into_a_move_takes_a_later_round(play, beacon):
    beacon.mood = "down"
    play.do("Ann", "I dig")
    play.do("Bob", "Hmm.")
    play.later(minutes=5)
    edited = play.clock.now
    play.blog.edit_comment(play.standing_post, 1, "I dig")
    play.later(minutes=15)
    beacon.mood = "honest"
    play.later(minutes=1)
    assert seconds_after(play.rolls()[1], edited) >= 10


def test_a_move_that_is_released_takes_a_round_after_its_release(play):
    play.do("Ann", page="House Rules", replace=["| I dig || || || ||", "| I dig || || || Energy > 5 ||"])
    play.do("Fern", "RefBot: accept I dig")
    step = play.do("Ann", "I dig")
    assert play.verdict(step) in ("held", "rejected")
    play.do("Fern", f"RefBot: approve {play.ref(step)}", wait="2d")
    released = play.clock.now
    play.later(minutes=1)
    assert play.verdict(step) == "accepted"
    assert 10 <= seconds_after(play.rolls()[0], released) < 13
    assert play.checked() == 1


WAGERS = """
from bot.api import Event, Game, Link, Number, Pack, Player

class Soul(Player):
    power = Number()

class Wager(Event):
    maker = Link(Soul)

pack = Pack("wagers", Game, [Soul])

@pack.action("I make a wager", starts=Wager)
def wager(game: Game, soul: Soul) -> None:
    game.open(Wager, hours=24, maker=soul)

@pack.ending(Wager)
def settle(game: Game, wager: Wager) -> None:
    wager.maker.power += game.roll(6)
"""


def test_a_deadline_takes_a_round_after_it_however_late_the_bot_is(beacon, tmp_path):
    (tmp_path / "wagers.py").write_text(WAGERS)
    play = use(Camp("wagers.py", {"Gamestate": page("souls.wiki")}, folder=tmp_path), beacon)
    play.do("Ash", "I make a wager", post="Luck")
    (deadline,) = play.view.deadlines.values()
    beacon.mood = "down"
    play.do(wait="2d")
    beacon.mood = "honest"
    assert play.checked() == 1
    (roll,) = play.rolls()
    assert roll.posted == deadline and 10 <= seconds_after(roll, deadline) < 13


def test_a_scheduled_rule_waits_for_the_round_after_each_firing(beacon):
    rules = "{|\n! When !! Effects\n|-\n| every day at 12:00 || increase Pot by DICE6\n|}"
    play = use(Camp(pages={"Gamestate": page("camp.wiki"), "House Rules": rules}), beacon)
    beacon.mood = "down"
    play.do(wait="1d")
    assert play.cell("Pot") == "0"
    beacon.mood = "honest"
    assert play.checked() == 2
    assert all(roll.posted.hour == 12 and 10 <= seconds_after(roll, roll.posted) < 13 for roll in play.rolls())
    assert play.cell("Pot") == str(sum(roll.face for roll in play.rolls()))


def test_a_game_can_switch_dice_and_margins(play, beacon):
    play.do("Ann", "I dig")
    play.later(minutes=1)
    use(play, beacon, margin="1m")
    play.do("Ann", "I dig")
    play.later(minutes=2)
    play.configure(game={"dice": "bot"})
    play.poll()
    play.do("Ann", "I dig")
    first, second, third = play.rolls()
    assert (seconds_after(first, first.posted) < 13, seconds_after(second, second.posted) >= 60) == (True, True)
    assert third.round is None and play.checked() == 3
    warnings = play.report().warnings
    assert sum("changes how rolls are made" in warning for warning in warnings) == 3
    assert not any("before the commitment" in warning for warning in warnings)


def test_a_released_game_goes_on_with_a_beacon_below_its_version_1_log(beacon, tmp_path):
    play = use(resume(HERE / "v1", "fights", tmp_path), beacon)
    play.clock.advance(timedelta(days=1))
    play.blog.add_comment(play.standing_post, "There", "I nap")
    play.do(wait="25h")
    text, report = play.wiki.text(play.services.dice_page), verify_page(play.wiki, play.services.dice_page)
    assert re.findall(r"Dice log, version (\d)", text) == ["1", "2"] and "(round " in text
    assert (report.problems, report.checked) == ([], 2)


def test_a_restored_backup_takes_its_rounds_from_the_log(play, beacon):
    backup = play.back_up()
    play.do("Ann", "I dig. I dig.")
    play.later(minutes=1)
    rolls, beacon.mood = play.services.ledger.rolls(), "down"
    play.services.ledger = backup
    assert play.checked() == 2 and backup.rolls() == rolls


def test_the_verifier_catches_another_round_time_margin_or_beacon(play, beacon):
    play.do("Ann", "I dig")
    assert play.checked() == 1
    (roll,) = play.rolls()
    number, signature = roll.round.number, roll.round.signature
    next_round = replace(roll.round, number=number + 1, signature=sign(beacon.secret, number + 1))
    for old, new, problem in [
        (roll.line, replace(roll, round=next_round).line, f"calls for round {number}"),
        (signature, next_round.signature, "not the beacon's"),
        (roll.line, replace(roll, round=None).line, "lacks the time and the round"),
        (roll.line, replace(roll, posted=roll.posted + timedelta(seconds=1)).line, "before the move was posted"),
        (roll.line, replace(roll, day=roll.day + timedelta(days=1)).line, "not the day of its move"),
        ("at least 10 s", "at least 20 s", "calls for round"),
        ("period 3", "period 4", "no description"),
    ]:
        assert problem in verify_text(play.log.replace(old, new)).summary()


def test_the_script_in_the_docs_works_rolls_out_again(play, beacon, tmp_path):
    for dice in ("beacon", "bot"):
        play.configure(game={"dice": dice})
        play.do("Ann", "I dig. I dig. I dig.")
        play.later(minutes=1)
    play.do(wait="25h")
    script = (Path(__file__).parents[2] / "docs/dice.md").read_text().split("```python\n")[1].split("```")[0]
    (tmp_path / "log.wiki").write_text(play.log)
    # With no site-packages, it can import nothing of the bot's.
    command = [sys.executable, "-I", "-S", "-c", script, "log.wiki"]
    printed = subprocess.run(command, cwd=tmp_path, capture_output=True, text=True, check=True).stdout
    faces = [f"{roll.ref} roll {roll.position}: logged {roll.face}, worked out {roll.face}" for roll in play.rolls()]
    assert printed.splitlines() == faces and len(faces) == 6
