"""Downtime changes nothing, and undo takes back all that a ruling set off."""

from hypothesis import assume, given, settings
from hypothesis import strategies as st

from tests.house.automatic.camp import camp, mistakes, table

RULES = [
    ("a player's Gold is at least 20", "", "gain 1 Gem"),
    ("a player gains Gems", "", "increase Pot by 2"),
    ("Pot is at least 6", "", "set Pot to 0; every player with the lowest Gold gains 3 Gold"),
    ("a player makes a Labour", "Location is Swamp", "lose 1 Energy"),
    ("a player's Location changes", "Energy is 0", 'refuse "Too tired."'),
    ("a player's Gems is at least 2", "", "they win"),
    ("every day at 18:00", "", "every player gains 2 Gold"),
    ("30 hours after Round Started", "", "increase Round by 1; set Round Started to now"),
    ("a Race ends", "", "every player in Swamp gains 1 Gem"),
]
RACE = table("Phrase !! Effects", ("I start a race", "open a Race for 6 hours"))
players = st.sampled_from(["Ann", "Bob", "Cy"])
phrases = st.sampled_from(["I work", "I work", "I feast", "I call a round"]) | players.map("I push {} to Swamp".format)
moves = st.builds(lambda text: {"text": text}, phrases) | st.just({"post": "Go", "text": "I start a race"})
edits = st.builds(lambda row, gold: {"set": {row: {"Gold": str(gold)}}}, players, st.integers(0, 30))


def games(kinds):
    waits = st.sampled_from(["1s", "20m", "9h", "25h"])
    step = st.builds(
        lambda by, wait, down, keys: {"by": by, "wait": wait, "down": down} | keys, players, waits, st.booleans(), kinds
    )
    return st.lists(step, min_size=3, max_size=8)


def played(steps):
    play = camp(*RULES, more=RACE)
    for step in steps:
        if "set" in step:  # an edit of a page that the bot has yet to catch up with is another matter: a dispute
            play.do(wait=step["wait"])
        play.do(**step | ({"wait": "1s"} if "set" in step else {}))
    play.do(wait="1s")
    return play


def rulings(play):
    return [
        (entry.ref, entry.time, entry.verdict, entry.ruling.lines) for entry in play.services.ledger.recent_entries()
    ]


def test_the_rules_are_sound():
    assert not mistakes(played([]))


@settings(max_examples=6)
@given(games(moves | moves | edits))
def test_any_polling_schedule_gives_the_same_rulings_and_tracker(game):
    always, sometimes = played([step | {"down": False} for step in game]), played(game)
    assert rulings(always) == rulings(sometimes)
    assert always.tracker.text == sometimes.tracker.text


@settings(max_examples=6)
@given(games(moves))
def test_undoing_every_ruling_newest_first_restores_the_game(game):
    play = played(game)
    ledger = play.services.ledger
    accepted = [entry.ref for entry in ledger.recent_entries() if entry.ruling.changes]
    assume(accepted)
    for ref in accepted:
        play.do("Fern", f"RefBot: undo {ref}", wait="0s")
    assert {ledger.entry(ref).stage for ref in accepted} == {"undone"}
    assert play.tracker.text.strip() == play.start.text.strip()
    assert ledger.cells.rows("@#victors") == []
