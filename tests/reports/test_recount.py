"""`nomicbot tally` on a game in progress, and the settings for votes."""

import pytest

from bot.errors import UsageError
from bot.reports.tallies import open_tallies
from bot.service.snapshots import recount
from bot.service.startup import load_config
from tests.play import Play

CONFIG = """[game]
emperor = "Fern"
tracker = "Game"
packs = ["votes"]
mode = "advise"
[blog]
kind = "blognomic"
url = "http://localhost"
[wiki]
api = "http://localhost"
[packs.votes]
timeout_hours = 1.5
quorum_share = 50
"""


def test_a_recount_sees_a_vote_that_was_just_edited_and_writes_nothing():
    game = Play()
    proposal = game.do("Alder", "Rugs.", post="Proposal: Rugs")
    game.do("Birch", '<img alt="for">', on=proposal)
    game.blog.edit_comment(game.item_key(proposal), 0, '<img alt="against">')
    game.do("Alder", "I travel to Forest", down=True)
    (tally,) = recount(game.services)
    assert (tally.votes["Birch"], game.bot_edits()) == ("against", [])


def test_a_proposal_that_is_no_longer_watched_keeps_none_waiting():
    game = Play("votes")
    game.do("Alder", "Rugs.", post="Proposal: Rugs")
    game.do("Alder", "Mats.", post="Proposal: Mats", wait="30d")
    assert [tally.waits_for for tally in open_tallies(game.view)] == [None]


def test_a_threshold_out_of_range_is_a_config_error_with_its_line(tmp_path):
    (tmp_path / "config.toml").write_text(CONFIG)
    with pytest.raises(UsageError, match=r"line 13: packs\.votes\.quorum_share is 50\.0, but must be from 0 to 1\."):
        load_config(tmp_path / "config.toml")


def test_the_bot_on_the_roster_does_not_raise_quorum():
    game = Play("votes", players=["Alder", "Birch", "Fern", "RefBot"])
    game.do("Alder", "Rugs.", post="Proposal: Rugs")
    assert [tally.quorum for tally in open_tallies(game.view)] == [2]
