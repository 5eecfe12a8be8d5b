"""The Emperor's commands, given as comments."""

import pytest

from tests.play import PICK, Play, page

TRAVEL = "I travel to Forest"


def command(play, words, by="Fern", **keys):
    return play.do(by, f"RefBot: {words}", **keys)


def test_undo_gives_amounts_back_by_their_difference():
    play = Play()
    ref = play.ref(play.do("Cedar", TRAVEL))
    play.do("Cedar", set={"Cedar": {"Time": "70"}})
    command(play, f"undo {ref.lower()}.")
    assert [play.cell("Cedar", column) for column in ("Time", "Heat", "Location")] == ["75", "95.2", "Village Square"]
    assert "undone already" in play.said(command(play, f"undo {ref}"))
    assert len(play.bot_edits()) == 2


def test_undo_refuses_when_another_cell_has_changed_again():
    play = Play()
    ref = play.ref(play.do("Alder", TRAVEL))
    play.do("Alder", "I travel to Village Square")
    assert "Alder's Location has changed again" in play.said(command(play, f"undo {ref}"))
    assert play.cell("Alder", "Time") == "41"


def test_undo_refuses_to_take_an_amount_out_of_its_range():
    play = Play("raids", dice=[3])
    ref = play.ref(play.do("Ana", "I raid Cy for Wood"))
    play.do("Ana", set={"Ana": {"Stockpile": "2 Wood"}})
    assert "Ana's Stockpile would have -1 Wood" in play.said(command(play, f"undo {ref}"))


def test_undo_frees_the_limit():
    play = Play("raids", dice=[3, 1])
    command(play, f"undo {play.ref(play.do('Ana', 'I raid Cy for Wood'))}")
    assert play.verdict(play.do("Ana", "I raid Cy for Iron")) == "accepted"
    assert play.cell("Cy", "Stockpile") == "3 Wood"


def test_undoing_an_ending_cancels_the_event():
    play = Play()
    fight = play.fight()
    ref = play.ref(play.do("Birch", "I yield", on=fight))
    command(play, f"undo {ref}", on=fight)
    play.do(wait="30h")
    assert play.tracker.text == play.start.text.rstrip()
    assert "cancelled" in play.said()
    assert play.verdict(play.do("Birch", "I yield", on=fight)) == "rejected"
    assert play.verdict(play.do("Birch", TRAVEL)) == "accepted"


def test_undoing_a_fight_post_closes_it():
    play = Play()
    command(play, f"undo {play.ref(play.fight())}")
    play.do(wait="30h")
    assert play.bot_edits() == []


def test_approve_upholds_a_rejected_move_and_the_rest_of_its_message():
    play = Play(start={"Alder": {"Time": "19"}})
    fight = play.fight()
    assert play.verdict(fight) == "rejected"
    command(play, f"approve {play.ref(fight)}")
    assert play.verdict(fight) == "accepted"
    assert "Set aside by approval: Alder has 19 Time" in play.said(fight)
    moves = play.do("Cedar", "I travel to Miller's Pond. I travel to Cabin.")
    command(play, f"approve {play.ref(moves)}")
    assert [entry.verdict for entry in play.entries(moves)] == ["accepted", "accepted"]
    assert play.cell("Cedar", "Location") == "Cabin"


@pytest.mark.parametrize("move", ["I travel to Narnia", TRAVEL])
def test_approve_cannot_uphold_what_cannot_be_carried_out(move):
    play = Play(start={"There": {"Time": "4"}})
    step = play.do("There", move)
    assert "cannot be carried out even so" in play.said(command(play, f"approve {play.ref(step)}"))
    assert play.verdict(step) == "rejected"


@pytest.fixture
def disputed():
    play = Play()
    play.do("Cedar", TRAVEL, down=True)
    play.do("Cedar", set={"Cedar": {"Time": "54"}})
    play.do("Cedar", "I travel to Village Square", wait="20m")
    assert [play.verdict(1), play.verdict(3)] == ["held", "held"]
    return play


def test_approve_writes_a_held_ruling_and_releases_what_waited(disputed):
    command(disputed, f"approve {disputed.ref(1)}")
    assert [disputed.verdict(1), disputed.verdict(3)] == ["accepted", "accepted"]
    assert disputed.cell("Cedar", "Time") == "50"


def test_dismiss_keeps_the_trackers_values(disputed):
    command(disputed, f"dismiss {disputed.ref(1)}")
    assert disputed.verdict(3) == "rejected"  # Cedar never left Village Square
    assert (disputed.cell("Cedar", "Time"), disputed.bot_edits()) == ("54", [])


def test_a_held_write_ends_when_the_cells_show_its_values(disputed):
    disputed.do("Fern", set={"Cedar": {"Time": "55", "Heat": "94.7", "Location": "Forest"}})
    assert [disputed.verdict(1), disputed.verdict(3)] == ["accepted", "accepted"]
    assert len(disputed.bot_edits()) == 1


def test_approving_a_move_whose_cell_is_still_unreadable_says_so():
    play = Play(start={"Alder": {"Time": "lots"}})
    step = play.do("Alder", TRAVEL)
    command(play, f"approve {play.ref(step)}")
    play.poll()
    assert play.verdict(step) == "held"
    assert len(play.notices(step)) == 2


def test_a_changed_rule_holds_an_events_queue_until_it_is_accepted():
    play = Play(pages={"Ruleset": page("ruleset.wiki")})
    play.do("Fern", page="Ruleset", replace=["may start", "may now start"])
    fight = play.fight()
    bid = play.do("Birch", "I spend 25 Time fighting", on=fight)
    play.do(wait="30h")
    assert [play.verdict(fight), play.verdict(bid)] == ["held", "held"]
    assert "Did you mean Fights?" in play.said(command(play, "accept Fihgts"))
    command(play, "accept Fights")
    assert [play.verdict(fight), play.verdict(bid)] == ["accepted", "accepted"]
    play.do(wait="1439m")
    assert play.bot_edits() == []  # the time limit runs from the release
    play.do(wait="1m")
    assert play.cell("Alder", "Location") == "Forest"


def test_only_the_emperor_and_admins_may_override():
    play = Play(admins=["Dunn"])
    ref = play.ref(play.do("Alder", TRAVEL))
    assert len(play.notices(command(play, f"undo {ref}", by="Birch"))) == 1
    assert play.cell("Alder", "Location") == "Forest"
    assert "No ruling has the reference" in play.said(command(play, "undo ZZZZZZ"))
    command(play, f"undo {ref}", by="Dunn")
    assert play.cell("Alder", "Location") == "Cabin"


def test_anyone_may_ask_for_help_or_an_explanation():
    play = Play()
    ref = play.ref(play.do("Alder", TRAVEL))
    proposal = play.do("Cedar", "Add a stove.", post="Proposal: Warmth")
    assert "I pick a fight to move" in play.said(command(play, "help", by="Stranger", on=proposal))
    explained = play.said(play.do("Birch", f"<p>Hm. <b>@refbot</b>: explain [ref {ref}]</p>"))
    assert all(part in explained for part in ("Alder Time = 50", "Time 50 → 46", TRAVEL))


def test_quoted_commands_and_chat_are_not_commands():
    play = Play()
    ref = play.ref(play.do("Alder", TRAVEL))
    for text in (
        f"<blockquote>RefBot: undo {ref}</blockquote>",
        f'You could write "RefBot: undo {ref}".',
        f"RefBot: undo {ref}?",
        "RefBot, you are a marvel.",
    ):
        assert play.notices(play.do("Fern", text)) == []
    assert play.cell("Alder", "Location") == "Forest"


def test_a_standing_post_is_watched_after_its_week():
    play = Play()
    kept, plain = (play.do("Fern", "Act here.", post=title) for title in ("Kept", "Plain"))
    command(play, "standing", on=kept)
    play.do(wait="8d")
    assert play.verdict(play.do("Alder", TRAVEL, on=plain)) == "ignored"
    assert play.verdict(play.do("Alder", TRAVEL, on=kept)) == "accepted"


def test_dismissing_a_held_post_frees_its_queue():
    play = Play(start={"Alder": {"Time": "lots"}})
    fight = play.do("Alder", PICK, post="Out")
    bid = play.do("Birch", "I spend 5 Time fighting", on=fight)
    command(play, f"dismiss {play.ref(fight)}")
    assert [play.verdict(fight), play.verdict(bid)] == ["rejected", "rejected"]
