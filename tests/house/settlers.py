"""A tracker for rules in a Ruleset's own words, and a quick way to judge many rules on it."""

from bot.engine.moves import next_move
from bot.engine.state import Message
from bot.service.trial import rehearse
from tests.house.realm import game, rules, table

SETTLERS = """
Round: '''1'''

Pot: '''5'''

{| class="wikitable"
! Settler !! Gold !! Gems !! Energy !! HP !! Level !! Location !! Team !! Class !! Items !! Stockpile !! Cursed
! Last Rest
|-
| Ann || 10 || 2 || 6 || 5 || 2 || Forest || Red || Wizard || Mug, Rope || 3 Wood, 2 Stone || no || 01/03/24 09:00
|-
| Bob || 4 || 0 || 5 || 3 || 1 || Forest || Red || Thief || - || 1 Wood || yes || -
|-
| Cy || 25 || 1 || 9 || 0 || 2 || Cave || Blue || Wizard || Rope, Pick || - || no || -
|}

{| class="wikitable"
! Place !! Terrain
|-
| Forest || Open
|-
| Cave || Sheltered
|-
| Swamp || Open
|}

{| class="wikitable"
! Monster !! HP !! Location !! Type
|-
| Grub || 2 || Forest || Beast
|-
| Wight || 7 || Cave || Undead
|}
"""
_SLOTS = {"target": "Bob", "n": "2", "X": "2", "place": "Cave", "monster": "Grub", "creature": "Wight"}


class Bench:
    """One page with a row for each text, each tried as Ann with the dice at their lowest.

    A text may begin with its slots, as in "{target} {n}: ...". With "?" it is a Requires, and otherwise Effects.
    """

    def __init__(self, texts, terms=()):
        self._moves, rows = {}, []
        for number, text in enumerate(texts):
            slots, _, cell = text.partition("}: ") if text.startswith("{") else ("", "", text)
            phrase = f"I forage on row{number} {slots}{'}' * bool(slots)}".strip()
            rows.append((phrase, cell[1:].strip(), "") if cell.startswith("?") else (phrase, "", cell))
            self._moves[text] = phrase
        self.view = game(rules(*rows) + table("Term Means", *terms), SETTLERS).view
        self._state = self.view.state()

    def row(self, text):
        title = self._moves.get(text, text)
        return next(row for row in self.view.rulebook.house.rows if row.title == title)

    def outcome(self, text):
        """Such as "Ann Gold=3; Pot=12", or "rejected"."""
        assert not self.row(text).mistake
        said = self._moves[text].format(**_SLOTS)
        ruling = rehearse(self.view, next_move(self._state, Message("Ann", "Ann", self.view.now, said, "1", True)))
        if ruling.verdict != "accepted":
            return ruling.verdict
        shown = [change for change in ruling.changes if not change.address.table.startswith("@")]
        return "; ".join(
            sorted(f"{each.address.row} {each.address.column}".strip() + f"={each.after}" for each in shown)
        )
