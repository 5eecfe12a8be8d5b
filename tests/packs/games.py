"""Random games of each pack that rolls dice."""

from datetime import date

from hypothesis import Phase, settings
from hypothesis import strategies as st

from bot.game.dice_keys import DICE_KEYS, DiceKeys
from bot.replay.sandbox import Sandbox
from tests.play import Play, loaded_case

few = settings(max_examples=15, phases=[Phase.generate])  # shrinking whole games takes minutes
SETTLERS, CONTESTANTS = ["Ana", "Bo", "Cy", "Dara", "Eli"], ["Gull", "Hake", "Ide"]
STARTS = {
    "challenges": {
        "Dusk": {"Power": "2"},
        "Cole": {"Dimension Access": "Myke I, Rowan I"},
        "Spear": {"Holder": "Bree"},
        "Spade": {"Holder": "Cole"},
    },
    "raids": {"Visitor": "King of Amber and Silver"},
    "mines": dict.fromkeys(["A1", "B3", "D2", "E4", "F4", "C7", "D7", "F2", "F5", "A7"], "Mine"),
}


def say(who, template, *values, **keys):
    """Steps in which one of `who` says `template`, filled with one of each list of values."""
    text = st.builds(template.format, *map(st.sampled_from, values))
    return st.builds(lambda by, words: {"by": by, "text": words, **keys}, st.sampled_from(who), text)


_ITEMS, _PRIZES = ["Wood", "Stone", "Iron", "Rye"], [" for Crown", "", " for Orb", ""]
_CELLS = [f"{letter}{number}" for number in (4, 2, 7, 3, 1) for letter in "CDABEFG"]
RAIDS = say(SETTLERS, "I raid {} for {}", SETTLERS[::-1], _ITEMS)
PRODUCTION = say(["Fern"], "I produce Resources")
BRIBES = st.builds(
    lambda by, amount, item: {"by": by, "private": {"Bribe": f"{amount} {item}"}},
    st.sampled_from(SETTLERS),
    st.integers(1, 9),
    st.sampled_from(_ITEMS),
)
OTHER_ISLAND_MOVES = say(SETTLERS, "I {}", ["build a Fort", "join the Pirates", "join the Amber"])
MOVES = {
    "challenges": st.one_of(
        say(["Bree", "Cole"], "I attempt the Challenge{}{}", _PRIZES, ["", ", spending Prominence if needed"]),
        say(
            ["Dusk", "Dusk", "Ash"],
            "I create a Challenge in {} with {} as the Prize",
            ["Myke I", "Rowan I"],
            ["Orb", "Lantern", "Crown"],
            post="Story",
        ),
        say(["Ash", "Dusk"], "I {} the Challenge{}", ["gain Power from", "close"], _PRIZES),
    ),
    "raids": RAIDS | PRODUCTION | BRIBES | OTHER_ISLAND_MOVES | say(["Fern"], "I roll for the Visitor"),
    "mines": st.one_of(
        say(CONTESTANTS, "I sail to {}{}", _CELLS, ["", ", defusing any Mine"]),
        say(["Fern"], "I push {} {} Cells {}", CONTESTANTS, [3, 1, 9], ["north", "east", "south", "west"]),
        say(["Fern"], "I place {} in {}", CONTESTANTS, _CELLS),
        say(CONTESTANTS, "I {} a Mine", ["buy", "lay"]),
    ),
}


def games(moves):
    waits = st.sampled_from(["1m", "11h", "25h"])
    step = st.builds(lambda keys, wait, down: keys | {"wait": wait, "down": down}, moves, waits, st.booleans())
    return st.lists(step, min_size=5, max_size=10)


class Seeded(Play):
    """A game with the bot's own dice and dice log, and keys that are the same every time."""

    def __init__(self, pack, seed=0, **start):
        Sandbox.__init__(self, loaded_case(pack, start=STARTS[pack] | start))
        self.poll()
        keys = DiceKeys(f"{seed:064x}", f"{seed + 1:064x}", date(2024, 3, 4))
        self.services.ledger.put(DICE_KEYS, keys)
        self.services.ledger.commit()
        self.poll()

    def play(self, game, **overrides):
        for step in game:
            self.do(**step | overrides)
        self.do(wait="25h")
        return self

    def verdicts(self):
        return [self.verdict(number) for number in range(1, len(self.steps) + 1)]

    def log(self):
        """The lines of the dice log under the seeded chain."""
        return self.wiki.text(self.services.dice_page).rpartition("'''Dice log")[2].splitlines()[1:]
