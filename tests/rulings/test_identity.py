"""Who a message is from, and messages that change after they are written."""

from dataclasses import replace
from datetime import timedelta

import pytest

from bot.polling.poll import MAX_NOTICES_AN_HOUR
from parsers.blog.messages import Author
from parsers.blog.speech import MAX_MESSAGE
from parsers.phrases.finding import MAX_MOVES
from tests.play import Play

TRAVEL = "I travel to Forest"


@pytest.mark.parametrize("author", [Author(None, "Alder"), Author("999", "Alder"), Author("998", "Аlder")])
@pytest.mark.parametrize("has_roster", [True, False])
def test_a_guest_a_second_account_or_a_look_alike_is_nobody(author, has_roster):
    play = Play(players=None if has_roster else ["Fern"])
    if not has_roster:
        play.do("Alder", "Hello.")
    play.do(wait="1m")
    play.blog.add_comment(play.standing_post, author, TRAVEL)
    play.poll()
    assert play.said().startswith("Rejected")
    assert play.bot_edits() == []


def test_an_impostor_cannot_give_commands():
    play = Play()
    ref = play.ref(play.do("Alder", TRAVEL))
    play.blog.add_comment(play.standing_post, Author("999", "Fern"), f"RefBot: undo {ref}")
    play.poll()
    assert play.cell("Alder", "Location") == "Forest"


@pytest.mark.parametrize(("account", "row"), [(True, False), (False, True), (True, True)])
def test_a_player_renamed_in_mid_fight_fights_on(account, row):
    play = Play()
    fight = play.fight()
    play.do("Birch", "I spend 5 Time fighting", on=fight)
    if account:
        play.blog.rename_member("Birch", "Silver")
    if row:
        play.do("Fern", replace=["| Birch    |", "| Silver   |"])
    bid = play.do("Silver" if account else "Birch", "I spend 25 Time fighting", on=fight)
    play.do(wait="24h")
    assert play.verdict(bid) == "accepted"
    assert play.cell("Silver" if row else "Birch", "Time") == "15"
    assert len(play.tracker.rows("Villager")) == 6


def test_the_config_maps_names_and_pins_accounts():
    play = Play(players=["Fern"], config={"names": {"alder_the_great": "Alder", "#999": "Cedar"}})
    assert play.verdict(play.do("Alder_the_Great", TRAVEL)) == "accepted"
    assert play.verdict(play.do("Cedar", TRAVEL)) == "rejected"
    play.blog.add_comment(play.standing_post, Author("999", "Anything"), TRAVEL)
    play.poll()
    assert play.cell("Cedar", "Location") == "Forest"


def test_an_edit_that_changes_a_move_gets_one_notice_and_does_not_count():
    play = Play()
    step = play.do("Alder", TRAVEL)
    for text in (f"<b>{TRAVEL}</b>, brr.", "I travel to Village Square", "I travel to Cellar"):
        play.blog.edit_comment(play.standing_post, 0, text)
        play.do(wait="15m")
        assert play.said(step).count("does not count") == (TRAVEL not in text)
    assert len(play.bot_edits()) == 1


def test_a_move_edited_into_old_chat_does_not_count():
    play = Play()
    step = play.do("Alder", "Hello.")
    play.blog.edit_comment(play.standing_post, 0, TRAVEL)
    play.do(wait="15m")
    assert "write a new message" in play.said(step)
    assert play.bot_edits() == []


def test_deleting_a_comment_undoes_nothing_and_repeats_nothing():
    play = Play()
    play.do("Cedar", "Hello.")
    play.do("Alder", TRAVEL)
    for _ in range(3):  # the last of them is the bot's notice
        play.blog.delete_comment(play.standing_post, 0)
        play.do(wait="15m")
    assert len(play.bot_edits()) == 1
    assert play.blog.thread(play.standing_post).comments == ()


def test_a_backdated_bid_counts_from_when_it_was_seen():
    play = Play()
    post = play.places[play.fight()][0]
    play.do(wait="25h")
    play.clock.advance(-timedelta(hours=5))
    play.blog.add_comment(post, "Birch", "I spend 30 Time fighting")
    play.clock.advance(timedelta(hours=5, minutes=1))
    play.poll()
    assert play.notices()[-1].text.startswith("Rejected")


def test_the_bots_suggested_phrase_quoted_back_is_no_move_but_copied_is_one():
    play = Play()
    step = play.do("Alder", "I travel to Forrest")
    assert f'This would work: "{TRAVEL}"' in play.said(step)
    assert play.verdict(play.do("Alder", f"<blockquote>{play.said(step)}</blockquote> Odd.")) == "ignored"
    assert play.verdict(play.do("Alder", play.said(step))) == "ignored"
    assert play.verdict(play.do("Alder", f"“{TRAVEL}”")) == "accepted"


def test_a_players_copy_of_a_reference_proves_nothing():
    play = Play()
    ref = play.services.ledger.ref_for(f"{play.standing_post}|{play.blog.member('Alder').id}|20240304100100|1#0")
    step = play.do("Alder", f"{TRAVEL} [ref {ref}]", down=True)
    play.do("Cedar", set={"Cedar": {"Items": "Rope"}}, summary=f"{ref}: done")
    assert play.ref(step) == ref
    assert (play.cell("Alder", "Time"), len(play.notices(step))) == ("46", 1)


def test_nothing_older_than_since_is_ruled_on():
    play = Play()
    play.clock.advance(-timedelta(minutes=5))
    play.blog.add_comment(play.standing_post, "Alder", TRAVEL)
    play.do(wait="10m")
    assert (play.notices(), play.bot_edits()) == ([], [])


def test_a_thread_cut_short_holds_only_its_own_deadline():
    play = Play()
    fight = play.fight()
    whole, cut = play.blog.thread, play.places[fight][0]
    play.blog.thread = lambda post: replace(whole(post), complete=post != cut)
    assert play.verdict(play.do("Cedar", TRAVEL, wait="25h")) == "accepted"
    held = play.notices(fight)[-1]
    assert "does not show all of this thread" in held.text
    assert play.cell("Birch", "Location") == "Cabin"
    play.do("Fern", f"RefBot: approve {held.ref}")
    assert play.cell("Birch", "Location") == "Forest"


def test_notices_to_one_author_are_limited_but_their_legal_moves_are_not():
    play = Play()
    for _ in range(MAX_NOTICES_AN_HOUR + 5):
        play.do("Alder", "I travel to Cellar", wait="10s", down=True)
    legal, other = play.do("Alder", TRAVEL), play.do("Birch", "I travel to Cellar")
    assert len(play.notices()) == MAX_NOTICES_AN_HOUR + 2
    assert play.notices(legal) and play.notices(other)


@pytest.mark.parametrize(
    "text", [f"{TRAVEL}. " * (MAX_MOVES + 1), f"{TRAVEL}. " + "la " * MAX_MESSAGE], ids=["moves", "length"]
)
def test_a_message_past_the_limits_is_rejected_whole(text):
    play = Play()
    step = play.do("Alder", text)
    assert (play.verdict(step), play.bot_edits()) == ("rejected", [])
    assert "at most" in play.said(step)
