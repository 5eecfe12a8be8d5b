"""However a move is made, announced, corrected or undone, it is applied exactly once."""

from collections import Counter

from hypothesis import given, settings
from hypothesis import strategies as st

from bot.audit.request import Request
from bot.audit.run import audit
from tests.audit.games import GeneratedGame
from tests.play import Play

PLAYERS, COLUMNS = ["Ann", "Bob", "Cy"], ["Gold", "Gems", "Energy"]
TRACKER = (
    "{|\n! Player !! Gold !! Gems !! Energy\n" + "".join(f"|-\n| {n} || 100 || 100 || 100\n" for n in PLAYERS) + "|}"
)
# Each of the first three is part of the next, and a gift costs what a feast does.
RULES = """{|
! Phrase !! Effects
|-
| I polish || gain 1 Gems
|-
| I work || gain 6 Gold; gain 1 Gems
|-
| I mine || gain 6 Gold; gain 1 Gems; spend 2 Energy
|-
| I feast || spend 3 Gold; gain 5 Energy
|-
| I give {n} Gold to {friend: other player} || give n Gold to friend
|}"""
GAINS = {
    "I polish": {"Gems": 1},
    "I work": {"Gold": 6, "Gems": 1},
    "I mine": {"Gold": 6, "Gems": 1, "Energy": -2},
    "I feast": {"Gold": -3, "Energy": 5},
    "I give 3 Gold to {}": {"Gold": -3},
}


class Dynasty:
    """A game, beside a plain count of what its cells should be."""

    def __init__(self, explain_edits):
        self.play = Play("house", pages={"Gamestate": TRACKER, "House Rules": RULES}, explain_edits=explain_edits)
        self.expected = Counter({(player, column): 100 for player in PLAYERS for column in COLUMNS})
        self.standing = []  # the step and effect of each announced move that is not undone
        self.unannounced = set()  # the moves that a recent edit could be taken for

    def edit(self, by, effect, sign=1, **keys):
        cells = {}
        for (player, column), gain in effect.items():
            cells.setdefault(player, {})[column] = int(self.play.cell(player, column)) + sign * gain
        return self.play.do(by, set=cells, **keys)

    def move(self, player, phrase, way, is_summarised):
        friend = PLAYERS[PLAYERS.index(player) - 1]
        effect = {(player, column): gain for column, gain in GAINS[phrase].items()}
        effect |= {(friend, "Gold"): 3} if "give" in phrase else {}
        words = phrase.format(friend)
        summary = words if is_summarised else "my turn"
        self.expected.update(effect)
        if way == "by hand":
            self.edit(player, effect, summary=summary)
            self.unannounced.add((player, words))
            return
        if (player, words) in self.unannounced:
            self.play.do(wait="16m")
            self.unannounced.clear()
        edit = self.edit(player, effect, summary=summary) if way == "by hand first" else None
        step = self.play.do(player, words, down=way == "by hand after")
        edit = self.edit(player, effect, summary=summary) if way == "by hand after" else edit
        (entry,) = self.play.entries(step)
        assert entry.verdict == "accepted"
        assert edit is None or [each.ref for each in self.play.entries(edit)] == [entry.ref]
        self.standing.append((step, effect))
        if way == "then reverted":
            self.edit("Fern", effect, -1, summary="revert")
            self.expected.subtract(effect)
            self.standing[-1] = step, {}

    def correct(self, player, column):
        self.edit("Fern", {(player, column): 37})
        self.expected[player, column] += 37

    def undo(self, places):
        undone = [self.standing.pop(place % len(self.standing)) for place in places if self.standing]
        self.play.do("Fern", "<br>".join(f"RefBot: undo {self.play.ref(step)}" for step, _ in undone) or "Hello.")
        for _, effect in undone:
            self.expected.subtract(effect)


players = st.sampled_from(PLAYERS[:1] + PLAYERS)
ways = st.sampled_from(["announced", "by hand", "by hand first", "by hand after", "then reverted"])
moves = st.tuples(st.just(Dynasty.move), players, st.sampled_from(list(GAINS)), ways, st.booleans())
corrections = st.tuples(st.just(Dynasty.correct), players, st.sampled_from(COLUMNS))
undos = st.tuples(st.just(Dynasty.undo), st.lists(st.integers(0, 5), min_size=1, max_size=2))


@settings(max_examples=30)
@given(st.lists(moves | moves | corrections | undos, min_size=4, max_size=12), st.booleans())
def test_each_move_is_applied_exactly_once(turns, explain_edits):
    dynasty = Dynasty(explain_edits)
    for turn, *details in turns:
        turn(dynasty, *details)
        assert {cell: int(dynasty.play.cell(*cell)) for cell in dynasty.expected} == dynasty.expected
    assert "Held" not in dynasty.play.said()
    assert dynasty.play.services.ledger.flagged_edits(dynasty.play.case.begins) == []


def test_the_live_bot_and_an_audit_give_each_edit_the_same_verdict():
    game = GeneratedGame(seed=3, players=4, rules=10).make_edits(25, slips=0.2)
    game.play.configure(upkeep={"explain_edits": True})
    game.play.poll()
    live = map(game.play.services.ledger.edit_verdict, game.planted)
    audited = [(edit.verdict, edit.moves) for edit in audit(game.wiki, "Gamestate", Request()).edits]
    assert [(edit.verdict, list(edit.moves)) for edit in live] == audited
    assert {"legal", "unexplained"} <= {verdict for verdict, _ in audited}
