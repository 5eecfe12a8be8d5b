"""Hand edits beside the announcements of the same moves, and of others."""

import pytest

from bot.reports.status import status_of
from tests.play import page
from tests.rulings.camp import RULES, camp, cells, edit, with_rules

explained_or_not = pytest.mark.parametrize("explain_edits", [False, True])


def refs(play, step):
    return [entry.ref for entry in play.entries(step)]


@explained_or_not
@pytest.mark.parametrize("order", ["I travel to Cave. I pray.", "I pray. I travel to Cave."])
def test_each_move_of_one_edit_can_be_announced_once(explain_edits, order):
    play = camp(explain_edits=explain_edits)
    made = edit(play, Location="Cave", Energy=20)
    announced = play.do("Ann", order)
    assert sorted(refs(play, announced)) == sorted(refs(play, made))
    assert (len(refs(play, made)), play.bot_edits()) == (2, [])
    assert play.verdict(play.do("Ann", "I pray")) == "rejected"


@explained_or_not
def test_a_move_made_in_two_edits_is_one_move(explain_edits):
    play = camp(explain_edits=explain_edits)
    edit(play, Gold=16)
    edit(play, Gems=1)
    assert "Already done by hand" in play.said(play.do("Ann", "I work"))
    assert status_of(play.view).flagged == []
    play.do("Ann", "I work")
    assert cells(play) == ["22", "2"]


@pytest.mark.parametrize(("wait", "gold"), [("15m", "16"), ("901s", "22")])
def test_an_edit_answers_for_fifteen_minutes(wait, gold):
    play = camp()
    edit(play, Gold=16, Gems=1, summary="I work")
    play.do("Ann", "I work", wait=wait)
    assert play.cell("Ann", "Gold") == gold


def test_an_edit_answers_for_nothing_once_moves_have_changed_its_cells_and_back():
    play = camp()
    edit(play, Gold=16, Gems=1)
    play.do("Cy", "I give 2 Gold to Ann")
    play.do("Ann", "I give 2 Gold to Cy")
    play.do("Ann", "I work")
    assert cells(play) == ["22", "2"]


@explained_or_not
def test_two_announcements_and_one_edit_while_the_bot_is_down(explain_edits):
    play = camp(explain_edits=explain_edits)
    steps = [play.do("Ann", "I work", down=True) for _ in range(2)]
    made = edit(play, Gold=22, Gems=2)
    assert [play.verdict(step) for step in steps] == ["accepted", "accepted"]
    assert (refs(play, made), play.bot_edits()) == ([play.ref(step) for step in steps], [])


def test_half_a_move_is_finished_from_the_cells_as_they_are_and_approve_says_what_it_writes_over():
    play = camp()
    edit(play, "Cy", Location="Forest")
    edit(play, "Cy", Energy=4)
    step = play.do("Cy", "I travel to Forest")
    assert "Cy's Energy should be 3, and the tracker has 4" in play.said(step)
    edit(play, "Fern", "Cy", Energy=7)
    play.do("Fern", f"RefBot: approve {play.ref(step)}")
    assert "It writes over Cy's Energy, 7, with 3." in play.said(step)


def test_an_approval_does_not_write_over_an_edit_made_after_it():
    play = camp()
    step = play.do("Ann", "I work", down=True)
    edit(play, "Fern", "Ann", Gold=50)
    play.do("Fern", f"RefBot: approve {play.ref(step)}", down=True)
    edit(play, "Fern", "Ann", Gold=60)
    assert (play.verdict(step), cells(play)) == ("held", ["60", "0"])
    assert "the tracker has 60" in play.said(step)


def test_a_complaint_about_an_edit_that_has_been_overtaken_does_not_speak_of_the_tracker():
    play = camp()
    edit(play, Gold=30, Gems=1, summary="I work", down=True)
    edit(play, Gold=16)
    assert "should be 16, and the edit gave 30" in play.said()


@explained_or_not
def test_a_held_move_made_by_hand_stays_made_though_play_goes_on(explain_edits):
    rules = with_rules(("I walk", "Gold is at most Goal", "gain 6 Gold; gain 1 Gems"))
    rules = rules.replace("gain DICE10 Gold", "gain 9 Gold") + "{|\n! Column !! Type\n|-\n| Goal || number\n|}"
    play = camp(rules, "Goal: '''100cm'''\n\n" + page("camp.wiki"), explain_edits=explain_edits)
    step = play.do("Ann", "I walk")
    made = edit(play, Gold=16, Gems=1)  # which is also what working gives
    play.do("Cy", "I give 4 Gold to Ann", wait="1h")
    play.do("Fern", replace=["100cm", "100"])
    assert (play.verdict(step), cells(play)) == ("accepted", ["20", "1"])
    assert refs(play, made) == refs(play, step)


def test_an_explained_roll_is_not_the_bots_when_it_is_announced():
    play = camp(explain_edits=True, dice=[])
    edit(play, Gold=16, Gems=1)
    said = play.said(play.do("Ann", "I dig"))
    assert "not the bot's roll" in said
    assert "DICE10 gives" not in said


def test_an_illegal_edit_is_reported_once_and_announcing_it_changes_nothing():
    play = camp(explain_edits=True)
    made = edit(play, Energy=21)
    (notice,) = play.notices()
    assert (notice.post, notice.ref) == (play.standing_post, play.ref(made))
    assert "must be Cave" in notice.text
    assert "must be Cave" in status_of(play.view).flagged[0].text
    step = play.do("Ann", "I pray")
    assert (play.verdict(step), play.ref(step)) == ("rejected", notice.ref)
    assert "nothing to approve" in play.said(play.do("Fern", f"RefBot: approve {notice.ref}"))
    assert play.bot_edits() == []


def test_an_unexplained_edit_is_only_listed_and_uses_no_limit():
    play = camp(explain_edits=True)
    edit(play, "Bob", Energy=26, summary="I pray")
    (flagged,) = status_of(play.view).flagged
    assert ("I pray" in flagged.text, bool(flagged.url), play.notices()) == (True, True, [])
    assert play.verdict(play.do("Bob", "I pray", wait="1h")) == "accepted"


def test_putting_back_a_revision_that_the_bot_saved_is_a_revert():
    play = camp(explain_edits=True)
    play.do("Ann", "I work")
    play.do("Ann", "I work")
    assert play.edit_verdict(edit(play, "Bob", "Ann", Gold=16, Gems=1)).verdict == "unchecked"


def test_a_move_found_in_an_edit_can_be_undone_with_its_limit():
    play = camp(explain_edits=True)
    play.do("Fern", f"RefBot: undo {play.ref(edit(play, 'Bob', Energy=25))}")
    assert play.cell("Bob", "Energy") == "5"
    assert play.verdict(play.do("Bob", "I pray")) == "accepted"


def test_advice_lapses_and_silences_no_check():
    play = camp(mode="advise")
    step = play.do("Ann", "I work")
    edit(play, Gold=30, Gems=1, summary="I work")
    assert "has lapsed" in play.said(step)
    assert "By the rules, Ann's Gold should be 16" in play.said()
    assert status_of(play.view).advised == []


def test_advice_may_be_followed_a_cell_at_a_time_but_another_move_is_no_part_of_it():
    play = camp(with_rules(("I polish", "", "gain 1 Gems")), mode="advise", explain_edits=True)
    step = play.do("Ann", "I feast")
    edit(play, Gold=7)
    assert refs(play, edit(play, Energy=6)) == refs(play, step)
    assert status_of(play.view).flagged == []
    step = play.do("Ann", "I work")
    assert play.edit_verdict(edit(play, Gems=1)).moves == ("I polish",)
    assert "has lapsed" in play.said(step)


def test_advice_for_a_limited_move_is_followed_without_a_flag():
    play = camp(RULES, mode="advise", explain_edits=True)
    play.do("Bob", "I pray")
    verdict = play.edit_verdict(edit(play, "Bob", Energy=25, Gold=6, Gems=1, summary="I pray. I work."))
    assert (verdict.verdict, verdict.moves) == ("legal", ("I pray", "I work"))


@pytest.mark.parametrize("mode", ["referee", "advise"])
@pytest.mark.parametrize(
    ("move", "editor", "edited"),
    [("I polish", "Ann", {"Ann": {"Gold": 16, "Gems": 1}}), ("I tip", "Bob", {"Pot": 1})],
    ids=["a larger move", "another player's"],
)
def test_an_edit_after_an_announcement_is_not_taken_for_it_if_it_is_another_move(mode, move, editor, edited):
    rules = with_rules(("I polish", "", "gain 1 Gems"), ("I tip", "", "add 1 to Pot"))
    play = camp(rules, mode=mode)
    step = play.do("Ann", move, down=True)
    play.do(editor, set=edited)
    assert ("Held" if mode == "referee" else "has lapsed") in play.said(step)
    assert "Already done" not in play.said(step)


@explained_or_not
@pytest.mark.parametrize("gold", [16, 26], ids=["without its result", "with its result"])
def test_an_edit_that_is_announced_later_sets_a_rule_off_once(explain_edits, gold):
    rules = RULES + "\n{|\n! When !! Effects\n|-\n| a player gains Gems || gain 10 Gold\n|}"
    play = camp(rules.replace("DICE10", "9"), explain_edits=explain_edits)
    edit(play, Gold=gold, Gems=1)
    assert "Already done by hand" in play.said(play.do("Ann", "I work"))
    assert cells(play) == ["26", "1"]


def test_a_revert_sets_no_rule_off():
    play = camp(RULES + "\n{|\n! When !! Effects\n|-\n| a player gains Gold || gain 1 Gems\n|}")
    play.do("Ann", "I feast")
    edit(play, "Bob", "Ann", Gold=10, Energy=1)
    assert cells(play) == ["10", "0"]
