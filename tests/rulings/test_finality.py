"""A ruling is final, whatever becomes of the rules or of its message."""

from hypothesis import given
from hypothesis import strategies as st

from tests.play import Play, page
from tests.rulings.test_guarantees import games, moves, play_through


@given(games(moves), st.sampled_from(["I yield", "I travel to Cabin", "Hello."]), st.integers(1, 60))
def test_later_rules_and_edited_text_change_no_ruling(game, text, penalty):
    play = Play(pages={"Ruleset": page("ruleset.wiki")})
    play_through(play, game, with_downtime=True)
    rulings, tracker = play.services.ledger.recent_entries(), play.tracker.text
    for post in play.blog.posts:
        play.blog.edit_post(post, text)
        for index, comment in enumerate(play.blog.thread(post).comments):
            if not comment.author.is_bot:
                play.blog.edit_comment(post, index, text)
    play.do("Fern", page="Ruleset", replace=["loses 25 Time", f"loses {penalty} Time"])
    play.do("Birch", page="Ruleset", replace=["may", "may not"], wait="20m")
    assert (play.services.ledger.recent_entries(), play.tracker.text) == (rulings, tracker)
