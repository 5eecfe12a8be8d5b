"""Schedules, proposals, and players who come and go. Games begin on Monday 4 March 2024 at 10:00."""

import pytest

from tests.house.automatic.camp import camp, column, table, warnings

DAILY = ("every day at 18:00", "", "increase Pot by 1")
ROUND = ("2 days after Round Started", "", "increase Round by 1; set Round Started to now")


def edit_times(play):
    return [f"{entry.time:%d %H:%M}" for entry in play.services.ledger.entries("done") if entry.kind == "rule"]


@pytest.mark.parametrize("down", [False, True])
def test_a_hiatus_skips_what_repeats_and_delays_the_rest(down):
    once = ("on 2024-03-05 12:00", "", "every player gains 1 Gem")
    play = camp(DAILY, once, ROUND, config={"game": {"hiatus": ["03-05 to 03-06"]}})
    for _ in range(4):
        play.do(wait="1d", down=down)
    play.poll()
    assert edit_times(play) == ["04 18:00", "07 00:00", "07 00:00", "07 18:00"]
    assert (play.cell("Pot"), play.cell("Round"), column(play, "Gems")) == ("2", "2", "1 1 1")


def test_a_timer_follows_its_cell_and_an_undo_does_not_fire_it_again():
    play = camp(ROUND)
    play.do("Ann", "I call a round", wait="1d")
    play.do(wait="49h")
    assert edit_times(play) == ["07 10:00"]
    play.do("Fern", f"RefBot: undo {play.notices()[-1].ref}")
    play.do(wait="3d")
    assert play.cell("Round") == "1"


def test_each_row_may_have_a_time_of_its_own():
    more = table("Column !! Type", ("Fed", "hidden time")) + table("Phrase !! Effects", ("I eat", "set Fed to now"))
    play = camp(("12 hours after a player's Fed", "", "lose 1 Energy"), more=more)
    play.do("Bob", "I eat")
    play.do("Cy", "I eat")
    play.do("Cy", "I eat", wait="6h")
    play.do(wait="7h")
    assert column(play, "Energy") == "1 4 9"


def test_a_rule_that_sets_its_own_time_runs_at_most_every_ten_minutes():
    play = camp(("1 minute after Round Started", "", "increase Pot by 1; set Round Started to now"))
    play.do("Ann", "I call a round")
    play.do(wait="30m")
    assert play.cell("Pot") == "3"


def test_a_new_rule_is_not_run_for_the_past():
    play = camp(("on 2024-03-01", "", "increase Round by 1"))
    play.do(
        "Fern",
        page="House Rules",
        replace=["", "\n" + table("When !! Requires !! Effects", DAILY)],
        wait="3d",
        down=True,
    )
    play.do(wait="1d")
    assert (play.cell("Pot"), play.cell("Round")) == ("1", "1")
    assert "before it came into force" in warnings(play)


def test_requires_that_fails_says_nothing_and_a_shortage_takes_what_there_is():
    play = camp(("every day", "Round is 2", "increase Pot by 1"), ("every Tuesday", "", "every player spends 4 Gold"))
    play.do(wait="3d")
    assert (column(play, "Gold"), len(play.notices())) == ("6 0 21", 1)


def test_a_held_schedule_catches_up_and_stops_no_other():
    play = camp(
        DAILY, ("every day at 19:00", "", "increase Round by 1"), more=table("Column !! Type", ("Pot", "number"))
    )
    play.do("Bob", set={"Pot": "a lot"})
    play.do(wait="3d")
    assert (play.cell("Round"), play.said().count("Held")) == ("4", 1)
    play.do("Bob", set={"Pot": "10"})
    assert play.cell("Pot") == "13"


def test_a_dismissed_run_is_skipped():
    play = camp(DAILY, more=table("Column !! Type", ("Pot", "number")))
    play.do("Bob", set={"Pot": "a lot"})
    play.do(wait="1d")
    play.do("Fern", f"RefBot: dismiss {play.notices()[-1].ref}")
    play.do("Bob", set={"Pot": "10"})
    play.do(wait="1d")
    assert play.cell("Pot") == "11"


def test_proposals():
    play = camp(
        ("a proposal is enacted", "", "its author gains 10 Gold; every player who voted FOR gains 1 Gem"),
        ("a proposal is resolved", "its tags contain Core", 'say "Core: {its title}."'),
        ("a player's proposal fails", "", "they lose 1 Energy"),
    )
    own, emperors, vetoed = (
        play.do(by, "Hats.", post=f"Proposal: {title}")
        for by, title in [("Bob", "[Core] Hats"), ("Fern", "Caps"), ("Cy", "Wigs")]
    )
    play.do("Ann", '<img alt="deferential">', on=emperors)
    for post, status in [(own, "enacted"), (emperors, "enacted"), (vetoed, "vetoed"), (own, "failed")]:
        play.do("Fern", on=post, status=status, wait="5h")
    assert [column(play, name) for name in ("Gold", "Gems", "Energy")] == ["10 10 25", "1 1 0", "1 5 8"]
    assert play.said().count("Core: [Core] Hats.") == 1
    assert "They do not act again." in warnings(play)


COMINGS = [
    ("a player joins", "", "gain 5 Gems"),
    ("a player goes idle", "", "give all their Gold to the Pot"),
    ("a player returns", "", "gain 1 Energy"),
]


def test_joining_idling_and_returning_by_the_roster():
    play = camp(*COMINGS)
    for change, name in [(list.append, "Dee"), (list.remove, "Cy"), (list.append, "Cy")]:
        change(play.blog.players, name)
        play.do(wait="1m")
    assert [play.cell("Pot"), *(column(play, name) for name in ("Gold", "Gems", "Energy"))] == [
        "25",
        "10 0 0 0",
        "0 0 0 5",
        "1 5 10 0",
    ]


def test_rows_that_come_and_go_by_hand_count_once():
    play = camp(*COMINGS)
    play.do(
        "Fern",
        replace=["| Cy || 25 || 0 || 9 || Cave || Blue || Rope, Pick", "| Dee || 0 || 0 || 0 || Cave || Red || -"],
    )
    play.blog.players[play.blog.players.index("Cy")] = "Dee"
    play.do(wait="1m")
    assert (play.tracker.rows("Player"), play.cell("Pot"), column(play, "Gems")) == (
        ["Ann", "Bob", "Dee"],
        "25",
        "0 0 5",
    )
