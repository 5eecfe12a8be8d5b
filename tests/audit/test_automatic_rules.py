"""An audit flags no edit for what a rule that runs by itself would have done, and still flags the rest."""

from datetime import UTC, datetime

import pytest

from tests.audit.past import Past
from tests.rulings import bakery

TRACKER = """Round: '''1'''

{|
! Keeper !! Smoke !! Honey !! Wax !! Medals
|-
| Ida || 1 || 10 || 0 || 0
|-
| Jo || 0 || 5 || 0 || 0
|}"""
MOVES = """{|
! Phrase !! Limit !! Requires !! Effects
|-
| I harvest || || || spend 1 Smoke; gain 4 Honey
|-
| I render || once a Round || || gain 3 Wax
|-
| I enter a show || || || spend 9 Wax; gain 1 Medal; spend 1 Round
|-
| I swarm || || Zeal is at least 1 || spend 1 Zeal; gain 20 Wax
|-
| I sell up || || || open a Sale for 24 hours with Seller me
|}
{|
! Column !! Type
|-
| Zeal || hidden number
|-
| Sale's Seller || hidden text
|}"""
IDA, JO = "Ida || 1 || 10 || 0 || 0", "Jo || 0 || 5 || 0 || 0"


def hives(*rules):
    """It begins at 10:00. Each rule is "when || effects"."""
    when = "\n{|\n! When !! Effects\n" + "".join(f"|-\n| {rule}\n" for rule in rules) + "|}" if rules else ""
    return Past(TRACKER, MOVES + when)


@pytest.mark.parametrize(
    ("when", "jo"),
    [
        ("every day at 12:00", "Jo || 2 || 5 || 0 || 0"),  # only her own share
        ("on 2024-03-04 11:00", "Jo || 1 || 9 || 0 || 0"),  # and a move
        ("every 3 hours", "Jo || 0 || 13 || 0 || 0"),  # and moves that spend it all
    ],
)
def test_a_player_may_catch_up_with_a_schedule_but_not_run_ahead_of_it(when, jo):
    for hours, is_flagged in ((0.5, True), (3, False)):
        past = hives(f"{when} || every Keeper gains 2 Smoke")
        past.edit("Jo", JO, jo, hours=hours)
        assert bool(past.audit().flagged) == is_flagged


def test_a_result_that_has_been_written_excuses_nothing_more():
    past = hives("every day at 12:00 || every Keeper gains 2 Smoke")
    caught_up = past.edit("Jo", "Jo || 0", "Jo || 2", hours=3)
    past.edit("Jo", "Jo || 2", "Jo || 4")
    past.edit("RefBot", "Ida || 1", "Ida || 3")
    past.edit("Ida", "Ida || 3", "Ida || 5")
    assert past.verdicts() == ["unchecked", "unexplained", "unchecked", "unexplained"]
    assert past.audit().notes[0].startswith(f"No legal moves give revision {caught_up}, but")


def test_a_schedule_may_have_been_due_before_the_part_of_the_history_that_is_read():
    past = hives("the 5th of each month || every Keeper gains 2 Smoke")
    past.edit("Ida", IDA, "Ida || 0 || 14 || 0 || 0", hours=48)
    past.edit("Jo", "Jo || 0", "Jo || 2", hours=24 * 18)
    assert past.verdicts(since=datetime(2024, 3, 20, tzinfo=UTC)) == ["unchecked"]


def test_a_schedule_runs_from_when_it_was_written():
    past = hives("every Sunday || every Keeper gains 2 Smoke")
    past.edit("Fern", "every Sunday", "every day at 12:00", "House Rules")
    past.edit("Jo", "Jo || 0", "Jo || 2", hours=2)
    assert past.verdicts() == ["unchecked"]


@pytest.mark.parametrize(
    "when", ["a Keeper's Honey reaches 12", "a Keeper harvests", "a Keeper gains Honey", "a Keeper's Smoke falls to 0"]
)
def test_what_a_move_sets_off_may_be_written_in_a_later_edit(when):
    past = hives(f"{when} || they gain DICE4 Wax")
    past.edit("Ida", IDA, "Ida || 0 || 14 || 0 || 0")
    past.edit("Ida", "14 || 0", "14 || 2")
    past.edit("Ida", "14 || 2", "14 || 4")
    assert past.verdicts() == ["legal", "unchecked", "unexplained"]


def test_a_player_who_joins_may_take_what_the_rules_give_them():
    past = hives("a Keeper joins || they gain 7 Honey")
    past.edit("Fern", JO, f"{JO}\n|-\n| Kai || 0 || 0 || 0 || 0")
    past.edit("Kai", "Kai || 0 || 0", "Kai || 0 || 7")
    assert past.verdicts() == ["unchecked", "unchecked"]


@pytest.mark.parametrize("is_written", [True, False])
def test_a_schedule_starts_the_period_of_a_limit(is_written):
    past = hives("every day at 12:30 || increase Round by 1")
    past.edit("Ida", "10 || 0", "10 || 3")
    past.edit("Ida", "10 || 3", "10 || 6")
    past.edit("Jo", "'''1'''", "'''2'''" if is_written else "'''1''' ")
    past.edit("Ida", "10 || 6", "10 || 9")
    assert past.verdicts() == ["legal", "illegal", "unchecked", "legal"]


@pytest.mark.parametrize(
    ("rules", "verdict"),
    [
        ([], "illegal"),
        (["every day at 12:00 || every Keeper gains 1 Zeal"], "legal"),
        (["every day at 12:00 || every Keeper gains DICE2 - 1 Zeal"], "unchecked"),
        (["a proposal is enacted || its author gains 1 Zeal"], "unchecked"),
    ],
)
def test_a_hidden_value_that_such_a_rule_may_have_changed_is_held_against_nobody(rules, verdict):
    past = hives(*rules)
    past.edit("Jo", JO, "Jo || 0 || 5 || 20 || 0", hours=3)
    past.edit("Ida", IDA, "Ida || 0 || 99 || 0 || 0")
    assert past.verdicts() == [verdict, "unexplained"]


@pytest.mark.parametrize(
    "rule",
    [
        "a proposal is enacted || its author gains 6 Honey",
        "a proposal fails || every Keeper who voted AGAINST gains 6 Honey",
        "a Sale ends || the Sale's Seller gains 6 Honey",
    ],
)
def test_an_edit_may_carry_out_what_follows_from_the_blog(rule):
    past = hives(rule)
    past.edit("Ida", "Jo || 0 || 5", "Jo || 0 || 11")
    past.edit("Ida", IDA, "Ida || 0 || 99 || 0 || 0")
    assert past.verdicts() == ["unchecked", "unexplained"]


def test_the_schedule_of_a_python_pack_is_followed_too(tmp_path):
    delivery = '@pack.at("every day at 12:00")\ndef deliver(game: Town):\n    for baker in game.all(Baker):\n'
    (pack := tmp_path / "deliveries.py").write_text(f"{bakery.PACK.read_text()}\n{delivery}        baker.coins += 40\n")
    past = Past(bakery.TRACKER, rules=None)
    past.edit("Odile", "10 || 20 || 3", "8 || 60 || 4", hours=3)
    past.edit("Odile", "8 || 60", "8 || 100")
    assert past.verdicts(packs=[str(pack)]) == ["unchecked", "unexplained"]
