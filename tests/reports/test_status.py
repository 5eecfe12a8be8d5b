"""The status in its three forms, and when its page is saved."""

import json
from dataclasses import replace
from datetime import timedelta

import pytest

from bot.reports.status import MAX_LISTED, MAX_RULINGS, status_of
from bot.reports.status_layout import status_text
from bot.sites.protocols import Moderated, SiteError
from parsers.wiki.text import visible
from tests.play import Play, page

STATUS, STOP = "User:RefBot/Status", "User:RefBot/Stop"
FOR = '<img alt="for">'


def watched(pack="fights", **keys):
    return Play(pack, config={"bot": {"status_page": True}} | keys.pop("config", {}), **keys)


def shown(game):
    return visible(game.wiki.text(STATUS))


def saves(game):
    return len(list(game.wiki.history(STATUS, 0)))


def fails(error):
    def call(*arguments):
        raise error

    return call


def test_a_quiet_game_has_no_empty_sections():
    game = watched()
    assert "Nothing needs the Emperor" in shown(game)
    assert game.wiki.text(STATUS).count("\n== ") == 1
    assert "I yield" in shown(game)


def test_all_three_forms_show_the_state_of_play_with_the_emperors_part_first():
    game = watched(packs=["fights", "votes"], pages={"Ruleset": page("ruleset.wiki")})
    travel = game.do("Dunn", "I travel to Cabin")
    fight = game.fight()
    game.do("Birch", "I spend 21 Time fighting", on=fight)
    game.do("Cedar", FOR, on=game.do("Dunn", "Rugs are nice.", post="Proposal: Rugs"))
    game.do("Cedar", page="Ruleset", replace=["paying its", "paying half its"])
    held = game.ref(game.do("Cedar", "I travel to Forest"))
    game.do("Cedar", set={"There": {"Time": "lots"}})

    status = status_of(game.view)
    in_order = [
        f"approve {held}",
        "Its moves are held until",
        '"lots": that is not a number',
        "Defender Time: 21",
        "5 Mar 2024 10:02 UTC",
        "Dunn overfilled Cabin",
        "FOR: Dunn (by default), Cedar.",
        "Quorum is 50% of the roster",
        "Dunn: Time 30 → 26",
    ]
    for text in (shown(game), status_text(status, "RefBot")):
        places = [text.index(words) for words in in_order]
        assert places == sorted(places)
    found = json.loads(json.dumps(status.as_json()))
    assert list(found) == [
        *("tracker", "mode", "as_of", "stopped", "retired", "hiatus", "trouble", "held", "advised", "changed_rules"),
        "uncovered",
        *("problems", "flagged", "warnings", "events", "reports", "tallies", "rulings", "phrases", "omitted"),
    ]
    assert (found["held"][0]["ref"], found["tallies"][0]["for"]) == (held, 2)
    assert found["events"][0]["deadline"] == "2024-03-05T10:02:00+00:00"
    first = found["rulings"][-1]
    assert (first["ref"], first["diff"]) == (game.ref(travel), game.wiki.diff_url(game.bot_edits()[0].id))
    assert first["diff"] in game.wiki.text(STATUS)


def test_an_idle_poll_neither_works_out_the_status_nor_touches_its_page(monkeypatch):
    game = watched()
    game.fight()
    for name in ("read", "save"):
        monkeypatch.setattr(game.wiki, name, fails(AssertionError(name)))
    monkeypatch.setattr("bot.reports.status.status_of", fails(AssertionError("status")))
    for _ in range(10):
        game.do(wait="5m")
    assert saves(game) == 2


def test_the_page_is_saved_every_six_hours_and_put_back_if_tampered_with():
    game = watched()
    for _ in range(13):
        game.do(wait="1h")
    assert [revision.time.hour for revision in game.wiki.history(STATUS, 0)] == [10, 16, 22]
    game.do("Alder", page=STATUS, replace=["Nothing needs the Emperor", "Alder has won"])
    assert "Alder has won" not in shown(game)


def test_votes_and_the_passing_of_time_change_the_page():
    game = watched("votes", settings={"votes": {"enact_after_hours": 0.5}})
    proposal = game.do("Dunn", "Rugs are nice.", post="Proposal: Rugs")
    for voter in ("Alder", "Birch", "Cedar"):
        game.do(voter, FOR, on=proposal)
    assert "It may be enacted from" in shown(game)
    game.do(wait="27m")
    assert "It may be enacted now" in shown(game)
    game.blog.set_status(game.item_key(proposal), "enacted")
    game.do(wait="16m")
    assert "Rugs" not in shown(game)


def test_a_page_that_cannot_be_saved_blocks_nothing_and_is_tried_again(monkeypatch):
    game, tries = watched(), []
    save = game.wiki.save

    def protected(title, *rest):
        tries.append(title)
        return fails(SiteError("It is protected."))() if title == STATUS else save(title, *rest)

    with monkeypatch.context() as patch:
        patch.setattr(game.wiki, "save", protected)
        game.do("Alder", "I travel to Forest")
        game.do("Alder", "I travel to Cabin")
        game.do(wait="1m")
    assert (len(game.bot_edits()), len(game.notices()), tries.count(STATUS)) == (2, 2, 2)
    game.do(wait="15m")
    assert "I travel to Cabin" in shown(game)


def test_no_page_is_saved_when_switched_off_or_stopped():
    assert STATUS not in Play().wiki.titles
    game = watched()
    game.do("Fern", page=STOP, replace=["", "Wait a bit"])
    game.do(wait="7h")
    assert saves(game) == 1
    assert "Wait a bit" in status_of(game.view).stopped.text


def test_the_trouble_that_fails_a_poll_is_shown_and_then_lapses(monkeypatch):
    game = watched()
    with monkeypatch.context() as patch:
        patch.setattr(game.blog, "survey", fails(SiteError("The blog is down.")))
        for _ in range(3):
            with pytest.raises(SiteError):
                game.do(wait="1m")
    assert "The blog is down." in status_of(game.view).trouble.text
    assert ("Polls have been failing" in shown(game), saves(game)) == (True, 2)
    game.poll()
    assert "has since caught up. The blog is down." in shown(game)
    game.do(wait="25h")
    assert "down" not in shown(game)


def test_hiatus_and_retirement_head_the_page():
    game = watched()
    game.fight()
    victory = game.do("Cedar", "I win.", post="Declaration of Victory: Mine")
    assert 'While "Declaration of Victory: Mine" is open' in shown(game)
    assert "not before the Hiatus is over" in shown(game)
    game.clock.advance(timedelta(minutes=1))
    game.blog.set_status(game.item_key(victory), "enacted")
    game.do(wait="20m")
    assert "emperor NAME" in shown(game)
    assert "Open Events" not in shown(game)


def test_advice_wrong_hand_made_moves_and_lost_notices_are_listed(monkeypatch):
    game = watched(mode="advise")
    game.do("Dunn", set={"Dunn": {"Location": "Cabin"}}, summary="I travel to Cabin")
    monkeypatch.setattr(game.blog, "comment", fails(Moderated("It awaits moderation.")))
    ref = game.ref(game.do("Alder", "I travel to Forest"))
    status = status_of(game.view)
    assert [case.ref for case in status.advised] == [ref]
    finding, lost = status.warnings
    assert "Dunn's Time should be 26" in finding.text
    assert finding.url == game.wiki.diff_url(game.wiki.read("Gamestate").id)
    assert f"[ref {ref}] was sent but never appeared" in lost.text


def test_a_thread_that_is_cut_short_is_asked_to_be_replaced(monkeypatch):
    game = watched()
    thread = game.blog.thread
    monkeypatch.setattr(game.blog, "thread", lambda post: replace(thread(post), complete=False))
    game.do("Alder", "Hello")
    assert 'all the comments on "Actions", so moves may be missed. Start a new thread' in shown(game)


def test_no_secret_is_shown():
    game = watched("raids", start={"Visitor": "Corsair"})
    game.do("Ana", private={"Bribe": "731 Pearls"})
    assert game.verdict(game.do("Fern", "I produce Resources")) == "accepted"
    game.do("Bo", private={"Bribe": "731 Pearls"})
    everything = game.wiki.text(STATUS) + json.dumps(status_of(game.view).as_json())
    assert "I produce Resources" in everything
    assert "Pearl" not in everything


def test_the_status_is_bounded():
    game = Play(start={"Alder": {"Time": "?"}})
    for _ in range(MAX_LISTED + 3):
        game.do("Alder", "I travel to Forest", down=True)
    status = status_of(game.poll())
    assert (len(status.held), len(status.rulings), status.omitted) == (MAX_LISTED, MAX_RULINGS, {"held": 3})
    assert "And 3 more." in status_text(status, "RefBot")
