"""Bribes and secret rolls show only in what they do to the tracker."""

import pytest
from hypothesis import given
from hypothesis import strategies as st

from bot.engine.audience import EMPEROR
from bot.errors import UsageError
from bot.game.secrets import private_values
from bot.polling.poll import Poll
from bot.reports.explain import explain
from bot.rulings.secrets import queue_private
from tests.packs.games import BRIBES, OTHER_ISLAND_MOVES, PRODUCTION, RAIDS, Seeded, few, games
from tests.play import Play


def published(play):
    """All that the bot has written on either site, and what anyone may ask it to explain."""
    titles = [title for title in play.wiki.titles if title != play.services.dice_page]
    edits = [(each.summary, each.text) for title in titles for each in play.wiki.history(title, 0)]
    explained = [explain(play.view, entry) for entry in play.services.ledger.recent_entries(100)]
    return edits, play.log(), play.said(), explained


def with_status_page(play):
    play.configure(bot={"status_page": True})
    return play


@few
@given(games(RAIDS | PRODUCTION | OTHER_ISLAND_MOVES), st.lists(BRIBES, max_size=3), st.lists(BRIBES, max_size=3))
def test_games_that_differ_only_in_unpaid_bribes_publish_the_same(game, some, others):
    def played(bribes):
        told = [bribe | {"wait": "0s", "down": True} for bribe in bribes]
        return published(with_status_page(Seeded("raids")).play([*game[:2], *told, *game[2:]]))

    assert played(some) == played(others)


def test_bluffs_and_secret_rolls_with_the_same_effect_publish_the_same():
    def played(bribe, **start):
        game = [{"by": "Ana", "private": {"Bribe": bribe}}, {"by": "Fern", "text": "I produce Resources"}]
        return published(with_status_page(Seeded("raids", Visitor="Corsair", **start)).play(game))

    assert played("77 Gold") == played("1 Silk, 2 Tea") == played("")


def test_only_explain_with_secrets_shows_a_bribe_or_a_secret_roll():
    play = with_status_page(Seeded("raids", Visitor="Corsair"))
    play.do("Eli", private={"Bribe": "77 Gold"})
    entry = play.entries(play.do("Fern", "I produce Resources"))[0]
    play.do("Cy", f"RefBot: explain {entry.ref}")
    play.do(wait="1d")

    assert [roll.die.options for roll in entry.ruling.rolls] == [("Farm", "Mill")]
    public = str(published(play))
    assert "only its tracker changes" in play.said(3)
    assert not [secret for secret in ("Gold", "{Farm", "gives", "Bribe") if secret in public]
    assert play.log() == []
    private = "\n".join(explain(play.view, entry, EMPEROR))
    assert "77 Gold" in private and "{Farm, Mill} gives" in private


@pytest.mark.parametrize(("newer", "left"), [("", "1 Wood"), ("2 Stone", "2 Stone")])
def test_undoing_a_corsair_raid_brings_a_bribe_back_unless_there_is_a_newer(newer, left):
    play = Play("raids", start={"Visitor": "Corsair"})
    play.do("Ana", private={"Bribe": "1 Wood"})
    ref = play.ref(play.do("Fern", "I produce Resources"))
    if newer:
        play.do("Ana", private={"Bribe": newer})
    play.do("Fern", f"RefBot: undo {ref}")
    assert play.tracker.text == play.start.text.rstrip()
    assert private_values(play.view, EMPEROR) == {"Ana": {"Bribe": left}}
    assert "Bribe" not in play.said()


@pytest.mark.parametrize("bribe", ["0 Wood", "-2 Wood", "1.5 Wood", "2 Wood, -1 Wood", "3"])
def test_a_bribe_is_positive_whole_amounts_of_items(bribe):
    with pytest.raises(UsageError, match="no value for Bribe"):
        Play("raids").do("Ana", private={"Bribe": bribe})


def test_values_given_in_one_second_are_all_kept():
    play = Play("raids")
    soon = play.clock.now.replace(hour=11)
    queue_private(Poll(play.services), "Ana", {"Bribe": "1 Wood"}, play.clock.now)
    queue_private(Poll(play.services), "Bo", {"Bribe": "1 Rye"}, soon)
    play.do(wait="1m")
    queue_private(Poll(play.services), "Cy", {"Bribe": "1 Iron"}, soon)
    assert list(private_values(play.view, EMPEROR)) == ["Ana", "Bo", "Cy"]
