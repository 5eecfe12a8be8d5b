"""What people really type, end to end: through the blog's HTML, the scraper and a poll."""

from contextlib import ExitStack
from datetime import UTC, datetime, timedelta

import pytest

from bot.sites.blognomic.adapter import BlogNomic
from bot.sites.embedded.blog_server import BlogServer
from parsers.blog.messages import Author
from parsers.wiki.tables import MAX_CELLS, MAX_NESTING, MAX_PAGE_CHARACTERS, MAX_TABLES
from tests.live import LiveGame
from tests.play import PICK, TRACKER, Play, page

VILLAGE = page("village.wiki")
TRAVEL, BID = "I travel to Forest", "I spend 25 Time fighting"
BIRCH_JR = "| Birch Jr || Forest         || 45 || 96.0 || -"


@pytest.fixture
def scraped():
    """Makes a Play whose blog is read and written over HTTP."""
    with ExitStack() as stack:

        def make(tracker=VILLAGE, server=None, **keys):
            play = Play(pages={TRACKER: tracker}, **keys)
            play.server = stack.enter_context(BlogServer(play.blog, **(server or {})))
            play.services.blog = BlogNomic(play.server.url, "RefBot", play.server.password, margin=0)
            return play

        yield make


def loser(play):
    play.do(wait="25h")
    (moved,) = [name for name in ("Alder", "Birch") if play.cell(name, "Location") == "Forest"]
    return moved


@pytest.mark.parametrize("opening", ["<blockquote>", '<div class="quote"><blockquote><p>', "[quote]", "<del>"])
@pytest.mark.parametrize("down", [False, True])
def test_a_quotation_left_open_hides_its_authors_words_but_not_the_next_bid(scraped, opening, down):
    play = scraped()
    fight = play.fight()
    quoted = play.do("Alder", f"{opening}I spend 40 Time fighting", on=fight, down=down)
    bid = play.do("Birch", BID, on=fight)
    assert (play.verdict(quoted), play.verdict(bid), loser(play)) == ("ignored", "accepted", "Alder")


@pytest.mark.parametrize("style", ["text-decoration: line-through", "color:red;TEXT-DECORATION-LINE:Line-Through"])
def test_text_struck_out_by_a_style_does_not_count(scraped, style):
    play = scraped()
    fight = play.fight()
    play.do("Birch", f'<p><span style="{style}">I spend 40 Time fighting. I yield.</span> {BID}</p>', on=fight)
    assert (loser(play), play.cell("Birch", "Time")) == ("Alder", "15")


def test_the_bots_suggestion_quoted_back_as_the_blog_shows_it_is_no_move(scraped):
    play = scraped()
    play.do("Alder", "I travel to Forrest")
    shown = play.blog.thread(play.standing_post).comments[-1].html
    assert TRAVEL in shown
    for reply in (shown, f"<blockquote>{shown}</blockquote><p>Odd.</p>"):
        assert play.verdict(play.do("Alder", reply)) == "ignored"


def test_a_renamed_player_fights_on_and_a_look_alike_does_not(scraped):
    play = scraped()
    fight = play.fight()
    play.do(wait="1m")
    play.blog.rename_member("Birch", "Silver")
    play.do("Silver", BID, on=fight)
    for impostor in (Author("998", "Аlder"), Author("999", "Alder"), Author(None, "Alder")):
        play.blog.add_comment(play.places[fight][0], impostor, "I spend 40 Time fighting")
    assert loser(play) == "Alder"
    assert play.said().count("Rejected") == 3


@pytest.mark.parametrize("mess", ["''Thermos", "'''Thermos", "<small>Thermos", "<small>''Thermos</b>"])
def test_markup_left_open_in_one_row_spoils_neither_that_row_nor_the_next(scraped, mess):
    messy = VILLAGE.replace("Thermos", mess)
    play, clean = scraped(messy), scraped()
    for each in (play, clean):
        each.do("Birch", TRAVEL)
        each.do("Birch Jr", "I travel to Cabin")
    assert len(play.bot_edits()) == 2
    assert (play.tracker.text, play.said()) == (clean.tracker.text.replace("Thermos", mess), clean.said())


@pytest.mark.parametrize("hidden", [f"<!--\n|-\n{BIRCH_JR}\n-->", f"|-\n<!-- {BIRCH_JR} -->", f"<!--|-\n{BIRCH_JR}-->"])
def test_a_row_commented_out_is_no_player_and_is_left_alone(scraped, hidden):
    play = scraped(VILLAGE.replace(f"|-\n{BIRCH_JR}", hidden))
    assert play.verdict(play.do("Birch Jr", "I travel to Cabin")) == "rejected"
    assert play.verdict(play.do("Cedar", TRAVEL)) == "accepted"
    assert hidden in play.tracker.text
    assert play.cell("Cedar", "Time") == "55"


def test_a_template_in_a_cell_holds_only_the_moves_that_need_it_until_it_is_typed_out(scraped):
    play = scraped(VILLAGE.replace("|| 50 ||", "|| {{Time|50|note=a}} ||").replace("Branches", "{{Item|Branches}}"))
    held, other = play.do("Alder", TRAVEL), play.do("Dunn", "I travel to Village Square")
    assert (play.verdict(held), play.verdict(other)) == ("held", "accepted")
    assert "template" in play.said(held)
    play.do("Fern", replace=["{{Time|50|note=a}}", "50"])
    assert (play.verdict(held), play.cell("Alder", "Time")) == ("accepted", "46")
    assert "{{Item|Branches}}" in play.tracker.text


def test_a_number_that_goes_below_zero_at_the_start_of_a_line_is_no_row_break(mediawiki, tmp_path):
    tracker = VILLAGE.replace("| Cedar    || Village Square || 60 || 95.2 || -", "|Cedar\n|Forest\n|60\n|0.2\n|Rope")
    with LiveGame(mediawiki, tmp_path, tracker) as game:
        game.run()
        game.say("Cedar", "I travel to Village Square")
        game.run()
        game.say("Cedar", TRAVEL)
        game.run()
        shown = mediawiki.ask("parse", page=game.tracker, prop="text")["parse"]["text"]
        assert "<td>Cedar</td><td>Forest</td><td>50</td><td>-0.8</td><td>Rope</td>" in shown.replace("\n", "")
        assert "Heat -0.3 → -0.8" in game.notices()[-1]


@pytest.mark.parametrize("month_first", [False, True])
@pytest.mark.parametrize("begins", ["2024-03-04", "2024-04-03", "2024-01-31", "2024-12-31", "2024-11-11", "2025-01-01"])
def test_a_whole_fight_is_found_after_downtime_whatever_the_dates(scraped, begins, month_first):
    """By the time that the bot is back, the post is only in its month's archive."""
    play = scraped(begins=f"{begins}T22:00", server={"month_first": month_first, "front_page": 3})
    fight = play.fight(down=True)
    in_time = play.do("Birch", BID, on=fight, wait="23h", down=True)
    too_late = play.do("Alder", "I spend 40 Time fighting", on=fight, wait="2h", down=True)
    for _ in range(3):
        play.do("Cedar", "Hello.", post="Chat", wait="12d", down=True)
    assert (loser(play), play.verdict(in_time), play.verdict(too_late)) == ("Alder", "accepted", "rejected")
    assert ("GET", f"/{begins[:4]}/{begins[5:7]}/") in play.server.requests
    (ending,) = [entry for entry in play.services.ledger.recent_entries() if entry.kind == "deadline"]
    assert ending.time == datetime.fromisoformat(f"{begins}T22:01:59").replace(tzinfo=UTC) + timedelta(days=1)


@pytest.mark.parametrize("begins", ["2024-03-01", "2024-03-04", "2024-04-01", "2024-11-30"])
@pytest.mark.parametrize("month_first", [False, True])
def test_the_first_comment_on_an_old_standing_post_gets_its_right_date(scraped, begins, month_first):
    play = scraped(begins=f"{begins}T10:00", server={"month_first": month_first})
    for _ in range(6):
        play.do(wait="5d")
    play.do(wait="1d")
    step = play.do("Alder", TRAVEL)
    assert play.verdict(step) == "accepted"
    assert play.entries(step)[0].item.time == play.clock.now


@pytest.mark.parametrize("mess", ["<textarea>", "<!--", "<script>", '<a href="', "<div>" * 600], ids=lambda it: it[:9])
def test_a_broken_post_or_comment_costs_only_itself(scraped, mess):
    play = scraped()
    fight = play.fight()
    broken = play.do("Dunn", f"Look. {mess} I travel to Village Square", post="Broken")
    play.do("Alder", f"{mess} I spend 40 Time fighting", on=fight)
    moves = [play.do("Birch", BID, on=fight), play.do("Cedar", TRAVEL, on=broken)]
    assert [play.verdict(move) for move in moves] == ["accepted", "accepted"]
    assert all(play.notices(move) for move in moves)
    assert (loser(play), play.cell("Dunn", "Location")) == ("Alder", "Forest")


@pytest.mark.parametrize(
    "excess",
    [
        "la " * (MAX_PAGE_CHARACTERS // 3),
        "{|\n|}\n" * MAX_TABLES,
        "{|\n" + "|-\n|a||b||c\n" * (MAX_CELLS // 4) + "|}",
        "{|\n" + "|-\n|colspan=1000|a\n" * (MAX_CELLS // 1000) + "|}",
        "{|\n|\n" * (MAX_NESTING + 1),
    ],
    ids=["characters", "tables", "cells", "spans", "nesting"],
)
def test_a_tracker_past_its_limits_holds_moves_with_one_clear_notice_until_it_is_cut_down(scraped, excess):
    play = scraped()
    play.do("Fern", replace=["", f"\n{excess}"])
    step = play.do("Alder", PICK, post="[Fight] Out!")
    for _ in range(2):
        play.do(wait="15m")
    (notice,) = play.notices()
    assert notice.text.startswith("Held")
    assert "more than" in notice.text
    play.wiki.edit(TRACKER, VILLAGE, "Fern")
    play.do(wait="1m")
    assert play.verdict(step) == "accepted"
