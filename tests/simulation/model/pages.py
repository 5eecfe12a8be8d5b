"""The games' wiki pages, and reading and writing the tracker as a person would."""

import re

TRACKER, RULESET, HOUSE_RULES = "Gamestate", "Ruleset", "House Rules"
EMPEROR, PLAYERS, NEWCOMER = "Fern", ("Alder", "Birch", "Cedar", "Dunn"), "Elm"
# All that is ever renamed. The model reads everything under the old names.
NEW_NAMES = {"Gold": "Silk", "Gems": "Pearls", "Alder": "Aspen", "Birch": "Beech"}
ROUTES = {"Cabin": {"Forest": 2, "Pond": 3}, "Forest": {"Cabin": 4, "Pond": 5}, "Pond": {"Cabin": 6, "Forest": 7}}
CHART = [(row, column) for row in "12" for column in "ABC"]
BERRIES = 3  # what foraging yields, until that is amended


def _table(*rows):
    header, *body = rows
    lines = [f"|-\n| {' || '.join(map(str, row))}" for row in body]
    return "\n".join(['{| class="wikitable"', f"! {' !! '.join(header)}", *lines, "|}\n\n"])


def _players(header, rows):
    house = (("Gold", "Gems", "Fame", "Relics"), (60, 0, 0, 0))
    return _table((*header, *house[0]), *((name, *row, *house[1]) for name, row in zip(PLAYERS, rows, strict=True)))


_PLACES = [(place, "no", "-", ", ".join(f"{to} ({n})" for to, n in ways.items())) for place, ways in ROUTES.items()]
_STOCK = "40 Wood, 40 Stone"
_GEAR = ("Speed", "Energy", "Doubloons", "Catches", "Madness", "Upgrades")
_TRACKERS = {
    "fights": _players(("Villager", "Location", "Time", "Heat", "Items"), [("Cabin", 400, 98.6, "-")] * 4)
    + _table(("Location", "Outside", "Capacity", "Routes"), *_PLACES),
    "raids": "Visitor: '''Amber King'''\n\nInjured: '''-'''\n\n"
    + "Most recent Production of Resources: '''01/03/24 12:00'''\n\n"
    + _players(
        ("Settler", "Stockpile", "Alliances", "Settlement", "Faction"),
        [(_STOCK, "-", "-", faction) for faction in ("Amber", "Silver") * 2],
    ),
    "mines": _players(("Contestant", *_GEAR), [(3, 20, 40, 5, 0, gear) for gear in ("Mine", "-") * 2])
    + "== Sea Chart ==\n"
    + _table(("", "A", "B", "C"), (1, "Alder", "Mine", "Birch"), (2, "Cedar", "Blackwater Beast", "Dunn")),
}
SETTINGS = {
    "mines": {"shore": "C"},
    "fights": {"hours": 5},
    "raids": {"factions": ["Amber", "Silver", "Unaffiliated"], "visitors": {5: "King", 6: "King", 7: "Corsair"}},
}
SECTIONS = {
    "fights": ("Work", "Location", "Fights"),
    "raids": ("Work", "Raiding", "Buildings", "Corsair", "King"),
    "mines": ("Work", "Mine", "Hazards"),
}
_BID = "set the Auction's Price to n; set the Auction's Leader to me"
_HOUSE_RULES = (
    _table(
        ("Phrase", "Channel", "On", "Limit", "Rule", "Requires", "Effects"),
        ("I work {n} hours", "", "", "", "Work", "", "gain n Gold"),
        ("I mine {n} Gems", "", "", "", "Work", "", "gain n Gems"),
        ("I give {n} Gold to {friend: other player}", "", "", "", "", "", "give n Gold to friend"),
        ("I forage", "", "", "daily", "", "", f"gain {BERRIES} Gold"),
        ("I dig", "", "", "", "", "", "gain DICE6 Gems"),
        ("I pray", "", "", "", "", "", 'gain 2 Fame; say "It is heard, for {Stash}."'),
        ("I auction a Relic", "", "", "", "", "", "open an Auction for 4 hours with Leader me"),
        ("I bid {n}", "", "Auction", "", "", "n > the Auction's Price", _BID),
        ("I bury {n}", "private", "", "", "", "", "gain 7 Relics; set Stash to n"),
        ("I spy on {target}", "private", "", "", "", "", "tell me \"{target} has {target's Stash}.\""),
    )
    + _table(
        ("When", "Effects"),
        ("a player gains Gems", "they gain 1 Fame"),
        ("every day at 6am and 6pm", "increase Round by 1; every player gains 2 Gold"),
        ("an Auction ends", "the Auction's Leader loses the Auction's Price Gold; the Auction's Leader gains 1 Relics"),
        ("a proposal is enacted", "its author gains 5 Fame"),
    )
    + _table(
        ("Column", "Type"),
        ("Stash", "secret number"),
        ("Auction's Leader", "hidden text"),
        ("Auction's Price", "hidden number"),
    )
)  # fmt: skip


def first_pages(pack):
    ruleset = "".join(f"== {title} ==\nThe rule is as it was.\n\n" for title in SECTIONS[pack])
    return {TRACKER: f"Round: '''0'''\n\n{_TRACKERS[pack]}", RULESET: ruleset, HOUSE_RULES: _HOUSE_RULES}


def in_old_names(text):
    for old, new in NEW_NAMES.items():
        text = text.replace(new, old)
    return text


def cells_in(text):
    """By row and column. A single value has no row, and any other line is a cell with no column."""
    cells, columns = {}, []
    for line in text.splitlines():
        if line.startswith("! "):
            columns = line[2:].split(" !! ")[1:]
        elif line.startswith("| "):
            row, *values = (part.strip() for part in line[2:].split("||"))
            cells |= {(row, column): value for column, value in zip(columns, values, strict=True)}
        elif single := re.fullmatch(r"(.+): '''(.*)'''", line):
            cells["", single[1]] = single[2]
        elif line:
            cells[line, ""] = line
    return cells


def with_cells(text, values):
    """The tracker with new values in some cells of its rows."""
    cells = cells_in(text) | values
    for row in {row for row, _ in values}:
        line = " || ".join([row, *(str(value) for (owner, _), value in cells.items() if owner == row)])
        text = re.sub(rf"(?m)^\| {row} \|\|.*$", f"| {line}", text)
    return text
