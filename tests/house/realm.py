"""A tracker with something of every kind, and a way to play one house rule on it."""

from bot.game.cells import value_in
from bot.replay.case import TRACKER
from tests.play import Play

REALM = """
Pot: '''10'''

Weather: '''Rain'''

Last Harvest: '''03/03/24 08:30'''

{| class="wikitable"
! Knight !! Location !! Gold !! HP !! Max HP !! Luck !! Heat !! Cursed !! Stockpile !! Items
! Position !! Berries !! Title
|-
| Ash || Keep || 25 || 4 || 10 || -1 || 98.6 || no || 3 Wood, 2 Stone || Sword, Rope || B2 || 1 || -
|-
| [[User:Bry|Bry]] || Keep || 7 || 9 || 9 || 2 || 97.0 || yes || 1 Iron Ore || Lamp, Rope, Rope || B3 || 0 || -
|-
| Col Jr || Miller's Pond || 40 || 2 || 8 || 0 || 99.1 || no || - || - || D1 || 0 || -
|}

{| class="wikitable"
! Location !! Outside !! Routes
|-
| Keep || no || Miller's Pond (2), Hall of Mirrors (3)
|-
| Miller's Pond || yes || Keep (2)
|-
| Hall of Mirrors || no || -
|}

== Market ==
{| class="wikitable"
! Item !! Price !! Stock !! Recipe
|-
| Sword || 12 || 1 || 1 Wood, 2 Iron Ore
|-
| Lamp || 5 || 0 || 2 Wood, 1 Stone
|-
| Healing Potion || 3 || 4 || 1 Wood, 2 Gold
|}

== Lots ==
{| class="wikitable"
! Name !! Bid !! Bidder
|-
| Crown || 5 || Bry
|-
| Orb || 0 || -
|}

{| class="wikitable"
! Roll !! Loot
|-
| 1-3 || 2 Wood
|-
| 4–5 || Lamp
|-
| 6+ || 5 Gold
|}

== Map ==
{| class="wikitable"
! !! A !! B !! C
|-
! 1
| Ash || Trap || -
|-
! 2
| - || Bry || -
|-
! 3
| - || - || Col Jr
|}
"""


def table(headers, *rows):
    lines = "".join("|-\n" + "".join(f"| {cell}\n" for cell in row) for row in rows)
    return f"{{|\n! {' !! '.join(headers.split())}\n{lines}|}}\n"


def rules(*rows, declare=()):
    """Rows of Phrase, Requires, Effects, Limit and Who; declarations of Column, Type, Range and Default."""
    return table("Phrase Requires Effects Limit Who", *rows) + table("Column Type Range Default", *declare)


def game(page, tracker=REALM, **keys):
    return Play("house", pages={TRACKER: tracker, "House Rules": page}, **keys)


def problems(play):
    return play.view.rulebook.house_problems()


def changes(play):
    """Such as "Ash Gold=3; Pot=12"."""
    changed = sorted(play.start.changed(play.tracker))
    gone = {address[:2] for address in changed if value_in(play.tracker, address) is None}
    return "; ".join(
        f"{address.row} {address.column}".strip() + f"={value_in(play.tracker, address)}"
        for address in changed
        if bool(address.column) != (address[:2] in gone)
    )
