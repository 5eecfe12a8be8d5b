"""A small game's phrases and names, for the tests of phrase matching."""

from parsers.phrases.finding import Found, Phrase, find_moves
from parsers.phrases.slots import ListSlot, NameSlot, NumberSlot, Slot, TextSlot

PLAYERS = ["Alder", "Birch", "Birch Jr", "Cy", "There", "404", "Dr. Elm", "Ash, Esq.", "Who?", "O'Hara", "R&D", "^_^"]
PLAYERS += ["Up to Eleven", "Up", "What If", "Yew!"]
PLACES = ["Forest", "Cabin", "Miller's Pond", "Village Square", "The Hive", "Eleven", "Road to Ruin", "Ruin"]
CELL = NameSlot("Cell", [column + row for column in "ABCDEFG" for row in "12345678"])
SLOTS: dict[str, Slot] = {
    "player": NameSlot("Villager", PLAYERS),
    "place": NameSlot("Location", PLACES),
    "item": NameSlot("Item", ["Wood", "Stone", "Berry", "Axe"], plurals=True),
    "relic": NameSlot("Relic", ["Crown", "Orb"]),
    "cell": CELL,
    "path": ListSlot(CELL),
    "n": NumberSlot(),
    "heat": NumberSlot(places=1),
    "words": TextSlot(),
}
PHRASES = [
    Phrase(template)
    for template in [
        "I pick a fight to move {player} to {place}",
        "I spend {n} Time fighting",
        "I yield",
        "I travel to {place}",
        "I raid {player} for {item}",
        "I sail to {cell}[ via {path}][defusing:, defusing any Mine]",
        "I attempt the Challenge[ for {relic}][spending:, spending Prominence if needed]",
        "I give {n} Berries to {player}",
        "I give {item} to {player}",
        "I forge a {item}",
        "I join the {place}",
        "I greet {player}",
        "I warm up by {heat}",
        "I christen {place} as {words}[ with {player}]",
        "I carve {words} on {item}",
        "I pay {n} Gold Coins",
        "I trade {n} {item}[ with {player}] today",
        "Ahoy, {player}!",
    ]
]


def moves(text: str) -> list[Found]:
    return find_moves(text, PHRASES, lambda _, name: SLOTS[name])


def move(text: str) -> Found:
    (only,) = moves(text)
    return only
