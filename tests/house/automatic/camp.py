"""Games on the camp's tracker, whose House Rules have a When table."""

from bot.reports.status import status_of
from tests.play import Play, page

TRACKER = "Round Started: '''2024-03-04 08:00'''\n\n" + page("camp.wiki")
MOVES = """{|
! Phrase !! Kind !! Name !! Effects
|-
| I work || Labour || || gain 6 Gold
|-
| I feast || || Feasting || spend 10 Gold
|-
| I dig || Labour || || gain DICE6 Gold
|-
| I push {target} to {place} || || || set target's Location to place
|-
| I buy a {ware} || || || add ware to Items
|-
| I call a round || || || set Round Started to now
|}
"""


def table(headers, *rows):
    lines = "".join(f"|-\n| {' || '.join(row)}\n" for row in rows)
    return f"{{|\n! {headers}\n{lines}|}}\n"


def camp(*rows, more="", headers="When !! Requires !! Effects", tracker=TRACKER, pages=None, **keys):
    rules = MOVES + table(headers, *rows) + more
    return Play("house", pages={"Gamestate": tracker, "House Rules": rules, **(pages or {})}, **keys)


def column(play, name):
    """As one text, such as "10 0 25"."""
    return " ".join(play.cell(row, name) for row in play.tracker.rows("Player"))


def mistakes(play):
    return " ".join(play.view.rulebook.house_problems())


def warnings(play):
    return " ".join(note.text for note in status_of(play.view).warnings)
