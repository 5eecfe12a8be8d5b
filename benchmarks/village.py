"""An invented game of any length, as the steps of a case file, each move with the verdict that it should get."""

from collections import deque
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import count
from random import Random
from typing import Any

Step = dict[str, Any]

EMPEROR = "Fern"
PACKS = ["fights", "votes", "house"]
PLENTY = 9_000_000  # Time and Berries, so that nobody runs out
_PLACES = ("Cabin", "Forest", "Pond")
_WORDS = "the a rule would seems fair but I think we should not give any more to whoever has least Time this week"
_CHAT = (
    '<p><img src="/images/smileys/for.gif" alt="for" /> {}.</p>',
    '<p><img src="/images/smileys/against.gif" alt="against" /> {}.</p>',
    "<p>{}?</p>",
    "<blockquote><p>I travel to Forest.</p></blockquote>\n<p>{}.</p>\n<p><em>That</em> is all.</p>",
)
_HOUSE_RULES = """{| class="wikitable"
! Phrase !! Limit !! Requires !! Effects
|-
| I give {n} Berries to {player} || || || spend n Berries; player gains n Berries
|-
| I forage || || || gain DICE6 Berries
|}"""


def tracker_text(names: list[str]) -> str:
    rows = "".join(f"|-\n| {name} || Cabin || {PLENTY} || 98.6 || {PLENTY} || -\n" for name in names)
    routes = ", ".join(f"{place} (2)" for place in _PLACES)
    places = "".join(f"|-\n| {place} || yes || - || {routes}\n" for place in (*_PLACES, "Cellar"))
    return (
        f'{{| class="wikitable"\n! Villager !! Location !! Time !! Heat !! Berries !! Items\n{rows}|}}\n\n'
        f'{{| class="wikitable"\n! Location !! Outside !! Capacity !! Routes\n{places}|}}'
    )


def player_names(players: int) -> list[str]:
    return [f"{('Alder', 'Birch', 'Cedar', 'Dunn')[number % 4]}{number}" for number in range(players)]


@dataclass
class _Fight:
    post: int
    instigator: str
    target: str
    destination: str
    has_bid: bool = False


class Village:
    """It keeps its own note of where everyone is, so that it can tell a legal move without asking the bot."""

    def __init__(self, players: int = 20, *, dice: bool = True) -> None:
        self.names = player_names(players)
        self.pages = {"Gamestate": tracker_text(self.names), "House Rules": _HOUSE_RULES}
        self.places = dict.fromkeys(self.names, "Cabin")
        self._dice = dice
        self._random = Random(7)
        self._recent: deque[int] = deque(maxlen=4)  # posts that can hold moves
        self._proposals: deque[int] = deque(maxlen=4)
        self._fight: _Fight | None = None

    def history(self, posts: int, comments: int, seconds: float) -> Iterator[Step]:
        """One comment in ten is a move, and a hand edit follows every hundredth."""
        numbers, written = count(1), 0
        wait = f"{int(seconds / (posts + comments * 1.01))}s"
        for posted in range(1, posts + 1):
            yield {"wait": wait} | self._post(next(numbers), posted, next_move_in=10 - written % 10)
            while written < comments * posted // posts:
                written, _ = written + 1, next(numbers)
                yield {"wait": wait} | (self._chat() if written % 10 else self._response() or self._placed(self.move()))
                if not written % 100:
                    items = {self._player(): {"Items": f"{next(numbers)} Branches"}}
                    yield {"wait": wait, "by": EMPEROR, "set": items}

    def move(self) -> Step:
        """A comment for the standing post. One in six is illegal."""
        by, other = self._random.sample(self.names, 2)
        luck = self._random.random()
        if luck < 1 / 6:
            return {"by": by, "text": "<p>I travel to Cellar.</p>", "is": "rejected"}
        if luck < 0.2 and self._dice:
            return {"by": by, "text": "<p>I forage.</p>", "is": "accepted"}
        if luck < 0.5:
            return {"by": by, "text": f"<p>I give 3 Berries to {other}. Enjoy!</p>", "is": "accepted"}
        self.places[by] = self._random.choice(_PLACES)
        return {"by": by, "text": f"<p>Too cold here. <b>I travel to {self.places[by]}</b>.</p>", "is": "accepted"}

    def _post(self, number: int, posted: int, next_move_in: int) -> Step:
        by, other = self._random.sample(self.names, 2)
        has_time = next_move_in < 8  # for a bid and a yield, before the Fight's day is up
        if not posted % 4 and has_time and not self._fight and self.places[by] == self.places[other]:
            fight = self._fight = _Fight(number, by, other, self._random.choice(_PLACES))
            text = f"<p>I pick a fight to move {other} to {fight.destination}.</p>"
            return {"by": by, "post": "Out!", "text": text, "is": "accepted"}
        is_proposal = bool(posted % 3)
        (self._proposals if is_proposal else self._recent).append(number)
        title = f"{'Proposal' if is_proposal else 'Story Post'}: Number {posted}"
        return {"by": by, "post": title, "text": "".join(f"<p>{self._words(40)}.</p>\n" for _ in range(4))}

    def _response(self) -> Step | None:
        if not (fight := self._fight):
            return None
        if fight.has_bid:
            self._fight, self.places[fight.target] = None, fight.destination
        by, text = (fight.target, "I yield") if fight.has_bid else (fight.instigator, "I spend 30 Time fighting")
        fight.has_bid = True
        return {"by": by, "on": fight.post, "text": f"<p>{text}.</p>", "is": "accepted"}

    def _placed(self, move: Step) -> Step:
        return move | {"on": self._recent[-1]} if self._recent else move

    def _chat(self) -> Step:
        text = self._random.choice(_CHAT).format(self._words(self._random.randint(3, 60)))
        return {"by": self._player(), "on": self._random.choice(self._proposals), "text": text}

    def _player(self) -> str:
        return self._random.choice(self.names)

    def _words(self, how_many: int) -> str:
        return " ".join(self._random.choices(_WORDS.split(), k=how_many))
