"""What no game of any pack may break."""

from collections import Counter
from contextlib import suppress

import pytest
from hypothesis import given
from hypothesis import strategies as st

from bot.replay.case import TRACKER
from bot.service.dice import verify_page
from bot.sites.protocols import SiteError
from parsers.tracker import Address, Tracker
from parsers.tracker.values import is_blank, read_counts, read_list
from tests.packs.games import CONTESTANTS, MOVES, PRODUCTION, RAIDS, Seeded, few, games

seeds = st.integers(0, 2)


def column(tracker, table, header):
    return {row: tracker.get(Address(table, row, header)) for row in tracker.rows(table)}


def every_revision(play):
    return [Tracker(revision.text, play.shapes) for revision in play.wiki.history(TRACKER, 0)]


@few
@given(games(RAIDS | PRODUCTION), seeds)
def test_raids_conserve_items(game, seed):
    totals = [
        sum(map(Counter, map(read_counts, column(tracker, "Settler", "Stockpile").values())), Counter())
        for tracker in every_revision(Seeded("raids", seed).play(game))
    ]
    assert all(total == {"Wood": 14, "Stone": 11, "Rye": 3, "Iron": 1} for total in totals)


@few
@given(games(MOVES["challenges"]), seeds)
def test_every_relic_is_in_exactly_one_place(game, seed):
    play = Seeded("challenges", seed).play(game)
    for tracker in every_revision(play):
        held = [relic for relic, holder in column(tracker, "Relic", "Holder").items() if not is_blank(holder)]
        assert sorted(held + tracker.rows("Prize")) == sorted(play.start.rows("Relic"))


@few
@given(games(MOVES["mines"]), seeds)
def test_every_contestant_is_in_exactly_one_cell(game, seed):
    for tracker in every_revision(Seeded("mines", seed).play(game)):
        names = Counter(name for text in column(tracker, "Cell", "Sea Chart").values() for name in read_list(text))
        assert [names[name] for name in [*CONTESTANTS, "Blackwater Beast", "(3)"]] == [1] * 5


@pytest.mark.parametrize("pack", MOVES)
@few
@given(data=st.data(), seed=seeds)
def test_downtime_changes_no_verdict_cell_or_roll(pack, data, seed):
    game = data.draw(games(MOVES[pack]))
    always, sometimes = Seeded(pack, seed).play(game, down=False), Seeded(pack, seed).play(game)
    assert "held" not in always.verdicts()
    assert always.verdicts() == sometimes.verdicts()
    assert always.tracker.text == sometimes.tracker.text
    assert always.services.ledger.rolls() == sometimes.services.ledger.rolls()
    assert not verify_page(sometimes.wiki, sometimes.services.dice_page).problems


@pytest.mark.parametrize("pack", MOVES)
@few
@given(data=st.data(), mishaps=st.lists(st.sampled_from(["conflict", "outage", "none"]), min_size=2, max_size=7))
def test_there_are_no_second_chances_with_dice(pack, data, mishaps):
    """These dice never give a face twice running, so only the stored roll can keep a redone move the same."""
    game = data.draw(games(MOVES[pack]))
    calm, troubled = Seeded(pack), Seeded(pack)
    for play in (calm, troubled):
        count = iter(range(10_000))
        play.services.fixed_dice = lambda die, count=count: next(count) % die.sides + 1
    save, poll = troubled.wiki.save, troubled.poll

    def save_with_mishaps(title, text, base, summary):
        mishap = mishaps.pop() if mishaps else "none"
        troubled.services.ledger.roll_back()  # as if killed here: only what was committed is left
        entry = troubled.services.ledger.entry(summary[:6])
        assert all(troubled.services.ledger.roll(entry.ref, roll.die).roll == roll for roll in entry.ruling.rolls)
        if mishap == "outage":
            raise SiteError("The wiki is down.")
        if mishap == "conflict":
            troubled.wiki.edit(TRACKER, f"<!-- -->{troubled.wiki.text(TRACKER)}", "Fern")
        return save(title, text, base, summary)

    def poll_until_it_works():
        while True:
            with suppress(SiteError):
                return poll()

    troubled.wiki.save, troubled.poll = save_with_mishaps, poll_until_it_works
    calm.play(game), troubled.play(game)
    rolls = troubled.services.ledger.rolls()
    assert rolls == calm.services.ledger.rolls()
    assert troubled.tracker.text.replace("<!-- -->", "") == calm.tracker.text
    assert all(troubled.services.ledger.entry(roll.ref).verdict == "accepted" for roll in rolls)
