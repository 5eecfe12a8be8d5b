"""Generated games that are played only by editing the tracker, with slips planted among the legal edits."""

import random
from collections import Counter
from dataclasses import dataclass, replace
from datetime import timedelta

from bot.engine.moves import next_move
from bot.engine.ruling import folded, tracker_edits
from bot.engine.state import Message, State
from bot.rulings.decide import Posted, try_out
from bot.rulings.explaining import fingerprint
from parsers.tracker import Tracker
from parsers.tracker.values import same_value
from tests.play import Play

NAMES = "Ada Bram Cleo Dov Esme Finn Gus Hana Ivo Juno Kit Lev Mona Nils Opal Pia Quin Rhea Sol Tam".split()  # noqa: SIM905
NUMBERS = ["Gold", "Gems", "Energy", "Wood", "Stone", "Fame", "Grain", "Iron"]
PLACES = ["Forest", "Cave", "Swamp", "Harbour", "Ridge"]
WARES = {"Lamp": 3, "Tonic": 2, "Rope": 4, "Pick": 6, "Flute": 5, "Cloak": 7}
VERBS = (  # noqa: SIM905
    "bake brew carve chant climb dance delve dream drill fast fence fish forge glean graze hunt juggle knit march mend "
    "mill paint plough prune reap row sculpt sew sing smelt sow spar spin study sweep swim tan thresh weave wrestle"
).split()
# Each is "phrase || limit || requires || effects". Every game has the first two.
KINDS = [
    "I travel to {{place}} || || place is not Location || spend 1 Energy; set Location to place",
    "I buy a {{ware}} || || || spend the ware's Price Gold; add ware to Items",
    "I {verb} || || || spend {x} {a}; gain {y} {b}",
    "I {verb} || daily || || gain {y} {a}; gain {x} {b}",
    "I {verb} || || Location is {place} || spend {x} {a}; gain DICE{sides} {b}",
    "I {verb} {{n}} {a} for {{friend: other player}} || || || give n {a} to friend",
    "I {verb} at {{foe: other player}} || daily || || spend {x} {a}; foe loses DICE4 {b}",
    "I {verb} || weekly || || gain 2DICE6 {a}; gain 1 {b}",
    "I {verb} || || {a} < 8 || set {a} to 15",
    "I {verb} {{n: 1 to 5}} times || || || spend n {a}; gain n * 2 {b}",
    "I {verb} || || I have a {ware} || remove {ware} from Items; gain {y} {a}",
    "I {verb} || twice a day || || spend {x} {c}; if Location is {place} then gain {y} {a}; otherwise gain {x} {b}",
    "I {verb} || || {c} is at least 25 || spend {x} {a}; spend {y} {c}; gain {y} {b}",
    "I {verb} || daily || || spend {x} {a}; if DICE6 > 3 then gain {y} {b}; otherwise gain 1 {c}",
]


SLIPS = ["a number is a little out", "a number is far out", "a cost is not paid", "a condition or limit fails"]


class Cells(dict):
    """Hidden cells, of which a copy is kept with each edit."""

    def get(self, address):
        return super().get(folded(address))


@dataclass(frozen=True)
class Planted:
    player: str
    phrases: list[str]
    slip: str | None
    before: State
    after: Tracker


class GeneratedGame:
    """The engine plays each move as if it were announced. `planted` has what each revision truly was."""

    def __init__(self, seed, players, rules):
        self.random, self.players = random.Random(seed), NAMES[:players]
        self.play = Play("house", pages={"Gamestate": self._tracker(), "House Rules": self._rules(rules)})
        self.wiki, self._view = self.play.wiki, self.play.view
        assert self._view.rulebook.house_problems() == []
        self._state = replace(self._view.state(), hidden=Cells())
        self._seen = {fingerprint(self._state.tracker)}
        self.planted = {}

    def _tracker(self):
        pick, rows = self.random, []
        for name in self.players:
            numbers = [str(pick.randint(3, 40)) for _ in NUMBERS]
            rows.append(" || ".join([name, *numbers, pick.choice(PLACES), ", ".join(pick.sample([*WARES], 2))]))
        tables = [
            _table(["Player", *NUMBERS, "Location", "Items"], rows),
            _table(["Place", "Kind"], (f"{place} || Open" for place in PLACES)),
            _table(["Ware", "Price"], (f"{ware} || {price}" for ware, price in WARES.items())),
        ]
        return "\n\n".join(tables)

    def _rules(self, count):
        pick, rows = self.random, []
        kinds = [*KINDS[:2], *pick.sample(KINDS[2:], len(KINDS) - 2) * 4]
        for kind, verb in zip(kinds[:count], VERBS, strict=False):
            words = dict(zip("abc", pick.sample(NUMBERS, 3), strict=True))
            words |= {"x": pick.randint(1, 4), "y": pick.randint(2, 9), "sides": pick.choice([4, 6, 10, 20])}
            rows.append(kind.format(verb=verb, place=pick.choice(PLACES), ware=pick.choice([*WARES]), **words))
        return _table(["Phrase", "Limit", "Requires", "Effects"], rows)

    def make_edits(self, count, slips=0.05):
        """Seven legal edits in ten are one move, two are two moves, and one is three."""
        pick = self.random
        while len(self.planted) < count:
            self.play.clock.advance(timedelta(minutes=pick.randint(1, 40)))
            before = replace(self._state, now=self.play.clock.now)
            player, slip = pick.choice(self.players), pick.choice(SLIPS) if pick.random() < slips else None
            state, phrases = before, []
            for _ in range(1 if slip else pick.choices([1, 2, 3], [7, 2, 1])[0]):
                state = self._after_a_move(state, player, slip, phrases)
            if (digest := fingerprint(state.tracker)) not in self._seen:  # or it would be a revert
                self._seen.add(digest)
                self._state = state
                revision = self.wiki.edit("Gamestate", state.tracker.text, player, pick.choice(["", "my turn"]))
                self.planted[revision.id] = Planted(
                    player, phrases, slip, _unparsed(before), Tracker(state.tracker.text)
                )
        return self

    def _after_a_move(self, state, player, slip, phrases):
        pick, must_fail = self.random, slip == "a condition or limit fails"
        for _ in range(100):
            values = {"place": pick.choice(PLACES), "ware": pick.choice([*WARES]), "n": pick.randint(1, 6)}
            values |= dict.fromkeys(["friend", "foe"], pick.choice(self.players))
            phrase = pick.choice(state.rules.phrases).fill(values)
            ruling = self._ruling(state, player, phrase, lambda die: pick.randint(1, die.sides), waived=must_fail)
            numbers = [change for change in ruling.visible if change.address.column in NUMBERS]
            costs = [change for change in numbers if int(change.after) < int(change.before)]
            if ruling.verdict != "accepted" or not numbers or must_fail == all(passed for passed, _ in ruling.checks):
                continue
            if slip == "a cost is not paid" and (not costs or len(ruling.visible) == 1):
                continue
            phrases.append(phrase)
            wrong = pick.choice(costs if slip == "a cost is not paid" else numbers)
            texts = {
                "a number is a little out": str(int(wrong.after) + pick.randint(1, 3)),
                "a number is far out": str(int(wrong.after) + pick.randint(20, 100)),
                "a cost is not paid": wrong.before,
            }
            after = _after(state, ruling)
            if slip is None:
                return after
            return replace(state, tracker=after.tracker.edit({wrong.address: texts.get(slip, wrong.after)}))
        return state

    def _ruling(self, state, player, phrase, dice, waived=False):
        move = next_move(state, Message(player, player, state.now, phrase))
        return try_out(Posted(move, waived=waived), self._view, dice, on=state)

    def tally(self, edits):
        """How an audit's verdicts compare with the truth. Some slips give just what legal moves would have given."""
        counts = Counter()
        for edit in edits:
            truth = self.planted[edit.revision]
            if not truth.slip:
                counts["legal", edit.verdict] += 1
            elif edit.verdict == "legal" and self._can_give(truth, truth.before, edit.moves):
                counts["no slip after all", edit.verdict] += 1
            else:
                counts["slip", "flagged" if edit.is_flagged else edit.verdict] += 1
        return counts

    def _can_give(self, truth, state, phrases):
        """Whether these moves, announced, give the edit on some fall of the dice. All are tried."""
        if not phrases:
            tracker = state.tracker
            return all(same_value(tracker.get(cell), truth.after.get(cell)) for cell in tracker.changed(truth.after))
        return any(
            ruling.verdict == "accepted" and self._can_give(truth, _after(state, ruling), phrases[1:])
            for ruling in self._outcomes(state, truth.player, phrases[0], ())
        )

    def _outcomes(self, state, player, phrase, faces):
        ruling = self._ruling(state, player, phrase, lambda die: (*faces, 1, 1)[die.position - 1])
        if len(ruling.rolls) <= len(faces):
            yield ruling
            return
        for face in range(1, ruling.rolls[len(faces)].die.sides + 1):
            yield from self._outcomes(state, player, phrase, (*faces, face))


def _after(state, ruling):
    hidden = Cells(
        state.hidden | {folded(each.address): each.after for each in ruling.changes if each not in ruling.visible}
    )
    return replace(state, tracker=state.tracker.edit(tracker_edits(ruling.changes)), hidden=hidden)


def _unparsed(state):
    """A parsed page takes a hundred times the memory."""
    return replace(state, tracker=Tracker(state.tracker.text))


def _table(headers, rows):
    return "\n".join(['{| class="wikitable"', "! " + " !! ".join(headers), *(f"|-\n| {row}" for row in rows), "|}"])
