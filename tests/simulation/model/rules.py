"""What each kind of ruling does to the tracker."""

import re
from decimal import Decimal
from itertools import pairwise, takewhile

from tests.simulation.model.pages import CHART, ROUTES, TRACKER, cells_in
from tests.simulation.model.record import BOT
from tests.simulation.model.rulings import RESULT_STANDS

ANY = object()  # a cell may change, and the model does not say to what
SCHEDULE = 'the rule "every day at 6am and 6pm"'
PRIVATE = "a change to the tracker"
_RULES = {}


def values_in(edit):
    """A tracker's cells, with numbers as numbers, and a Stockpile as a cell for each item."""
    values = {}
    for (row, column), text in cells_in(edit.text).items():
        if column == "Stockpile":
            values |= {(row, item): _amount(text, item) for item in ("Wood", "Stone")}
        else:
            values[row, column] = Decimal(text) if re.fullmatch(r"-?[\d.]+", text) else text
    return values


def _amount(stockpile, item):
    return sum(int(amount) for amount in re.findall(rf"(\d+) {item}", stockpile))


def is_number(value):
    return isinstance(value, int | Decimal)


def changes_between(before, after):
    """By cell, its old value and its new. One that is not there is None."""
    old, new = values_in(before), values_in(after)
    return {cell: (old.get(cell), new.get(cell)) for cell in old | new if old.get(cell) != new.get(cell)}


class Outcome:
    """What one save should make of the tracker that it lands on. `allowed` has the values of each cell in play."""

    def __init__(self, record, rulings, ruling, before, after):
        self.record, self.rulings, self.ruling, self.save = record, rulings, ruling, after
        self.old, self.changes, self.allowed = values_in(before), changes_between(before, after), {}
        self.players = [row for row, column in self.old if column == "Gold"]
        history = record.pages[TRACKER]
        self.history = history[: history.index(after)]
        for pattern, rule in _RULES.items():
            if found := re.fullmatch(pattern, ruling.label):
                rule(self, *found.groups())

    def set(self, row, column, *values):
        self.allowed[row, column] = set(values)

    def add(self, row, column, *amounts):
        old = self.old.get((row, column))
        self.set(row, column, *(old + amount for amount in amounts if is_number(old)))

    def take(self, row, column, amount):
        """As much as there is. It gives what it took."""
        old = self.old.get((row, column))
        taken = min(amount, old) if is_number(old) else amount
        if taken:  # to take none leaves even a garbled cell as it is
            self.add(row, column, -taken)
        return taken

    @property
    def face(self):
        log = self.record.dice_log[-1].text
        return sum(map(int, re.findall(rf"{self.ruling.ref} roll 1: DICE6 = '''(\d)", log)[-1:]))

    @property
    def has_lost_its_dice(self):
        """A restore may come between a save and the logging of its roll."""
        rolls = re.search("I (dig|raid)", self.ruling.label)
        return bool(rolls) and not self.face and self.ruling.says("its working is lost")

    @property
    def has_lost_a_response(self):
        """A restore may come between an Event's saved ending and the notice of a Response that it counted."""
        there = (each for each in self.rulings.values() if each.post == self.ruling.post)
        return self.ruling.says("its working is lost") and any(each.says("may have counted this") for each in there)

    def _was_rejected_first(self, other):
        """A restored ledger may change a verdict. That counts if it came before this ruling's result."""
        if not other.notices:
            return False
        said = "\n".join(text for post, text in self.record.notices if post == self.ruling.post)
        is_in_time = other.notices[-1] in said.partition("→")[0] and self.ruling.notices != [RESULT_STANDS]
        is_in_time |= other.says(RESULT_STANDS) and self.save.time > self.record.restores[-1]
        if other.last_verdict == "Rejected":
            return is_in_time
        return other.says(RESULT_STANDS) and other is not self.ruling and not is_in_time

    def moves_on_its_post(self, pattern):
        """The groups of each accepted move that matches, in the order of the last."""
        is_over = self.ruling.is_undone  # after which undoing a Response changes nothing
        standing = [each for each in self.rulings.values() if each.is_accepted and (is_over or not each.is_undone)]
        there = [each for each in standing if each.post == self.ruling.post and not self._was_rejected_first(each)]
        found = (re.fullmatch(pattern, each.label) for each in there)
        return sorted((each.groups("0") for each in found if each), key=lambda groups: groups[-1].zfill(9))


def rule(pattern):
    return lambda function: _RULES.setdefault(pattern, function)


def move(words):
    return rule(rf'(\w+), "{words}"')


# House rules


@move(r"I work (\d+) hours")
def work(outcome, player, hours):
    outcome.add(player, "Gold", int(hours))


@move(r"I mine (\d+) Gems")
def mine(outcome, player, gems):
    outcome.add(player, "Gems", int(gems))
    outcome.add(player, "Fame", 1)


@move("I dig")
def dig(outcome, player):
    mine(outcome, player, outcome.face)


@move(r"I give (\d+) Gold to (\w+)")
def give(outcome, player, amount, friend):
    outcome.add(player, "Gold", -outcome.take(player, "Gold", int(amount)))
    outcome.add(friend, "Gold", int(amount))


@move("I forage")
def forage(outcome, player):
    """It yields what it did at some time between the player's asking and the save."""
    asked = min(deed.time for deed in outcome.record.deeds if outcome.ruling.label in deed.labels)
    earlier = [amount for since, amount in outcome.record.berries if since <= asked]
    later = [amount for since, amount in outcome.record.berries if asked < since <= outcome.save.time]
    outcome.add(player, "Gold", earlier[-1], *later)


@move("I pray")
def pray(outcome, player):
    outcome.add(player, "Fame", 2)


@rule(PRIVATE)
def bury(outcome):
    player, _ = next(iter(outcome.changes))
    outcome.add(player, "Relics", 7)


@rule(r"what (\w+)'s edit sets off")
def reward_a_miner(outcome, player):
    outcome.add(player, "Fame", 1)


@rule(SCHEDULE)
def pay_everyone(outcome):
    outcome.add("", "Round", 1)
    for player in outcome.players:
        outcome.add(player, "Gold", 2, *[0] * _was_put_back_by_hand(outcome, player))


def _was_put_back_by_hand(outcome, player):
    """Then the player may have had no row when a rule was due, though they have one when it is saved."""
    rows = [(edit.user, (player, "Gold") in cells_in(edit.text)) for edit in outcome.history]
    return any(is_there and not was_there and user != BOT for (_, was_there), (user, is_there) in pairwise(rows))


@rule("what follows from the proposal .*")
def reward_an_author(outcome):
    (deed,) = [deed for deed in outcome.record.deeds if outcome.ruling.label in deed.labels]
    outcome.add(deed.author, "Fame", 5)


@rule("the end of the Auction")
def sell(outcome):
    for leader, price in outcome.moves_on_its_post(r'(\w+), "I (?:auction a Relic|bid (\d+))"')[-1:]:
        outcome.take(leader, "Gold", int(price))
        outcome.add(leader, "Relics", 1)


# The fights pack


@move(r"I travel to (\w+)")
def travel(outcome, player, place):
    outcome.set(player, "Location", place)
    outcome.add(player, "Time", -ROUTES[outcome.old[player, "Location"]].get(place, 0))


@rule(r'the end of the Fight|\w+, "I (?:yield|spend \d+ Time fighting)"')
def end_a_fight(outcome):
    for attacker, defender, place in outcome.moves_on_its_post(r'(\w+), "I pick a fight to move (\w+) to (\w+)"'):
        bids = {attacker: 20, defender: 0} | dict(outcome.moves_on_its_post(r'(\w+), "I spend (\d+) Time fighting"'))
        paid = {party: outcome.take(party, "Time", int(bids[party])) for party in (attacker, defender)}
        for party, time in paid.items():
            outcome.add(party, "Heat", -Decimal(time) / 10)
        loser = defender if paid[attacker] > paid[defender] else attacker
        outcome.take(loser, "Time", paid[loser] + 25)
        outcome.set(loser, "Location", place)


# The raids pack


@move(r"I raid (\w+) for (\w+)")
def raid(outcome, player, target, item):
    outcome.add(player, item, outcome.take(target, item, outcome.face))


@move("I build a Fort")
def build(outcome, player):
    outcome.add(player, "Wood", -4)
    outcome.add(player, "Stone", -4)
    outcome.set(player, "Settlement", ANY)


@move("I roll for the Visitor")
def roll_for_the_visitor(outcome, emperor):
    outcome.set("", "Visitor", ANY)


@move("I produce Resources")
def produce(outcome, emperor):
    outcome.set("", "Most recent Production of Resources", ANY)
    outcome.set("", "Injured", ANY)
    for player in outcome.players:  # every Bribe is more than can be paid
        outcome.set(player, "Wood", outcome.old[player, "Wood"], 0)
        outcome.set(player, "Settlement", ANY)


# The mines pack


@move("I buy a Mine")
def buy_a_mine(outcome, player):
    outcome.add(player, "Doubloons", -5)
    outcome.set(player, "Upgrades", "Mine")


@move("I lay a Mine")
def lay_a_mine(outcome, player):
    outcome.set(player, "Upgrades", "-")
    outcome.allowed |= {cell: {ANY} for cell in CHART if player in outcome.old[cell]}


@move(r"I sail to \w+")
def sail(outcome, player):
    outcome.allowed = {cell: {ANY} for cell in CHART}
    outcome.add(player, "Madness", 0, 2, 4)
    for column in ("Doubloons", "Catches"):
        outcome.set(player, column, outcome.old.get((player, column)), 0)  # they may be idle by the time of the save


# The bot's own work


@rule(r"(\w+) is idle")
def take_out_a_row(outcome, player):
    outcome.allowed = {cell: {None} for cell in outcome.old if cell[0] == player}


@rule(r"(\w+) (?:has joined|is no longer idle)")
def put_in_a_row(outcome, player):
    """A player who returns has what they had."""
    had = [values for values in map(values_in, outcome.history) if (player, "Gold") in values]
    for column in (column for row, column in outcome.old if row == outcome.players[0]):
        outcome.set(player, column, had[-1][player, column] if had else ANY)


@rule(r"undoing (\w+)")
def undo(outcome, ref):
    undone = outcome.rulings.get(ref)
    if undone is None or ("undo", ref) not in outcome.record.commands:
        return
    if undone.saves and not undone.is_forced:
        _take_back_a_save(outcome, *undone.saves[0])
        return
    # No save shows just what it changed, so it is played once more to see.
    again = Outcome(outcome.record, outcome.rulings, undone, outcome.history[-1], outcome.save)
    for cell, values in again.allowed.items():
        if undone.is_forced:
            outcome.set(*cell, ANY)
        else:  # a hand edit may have had only some of its changes
            outcome.add(*cell, 0, *(outcome.old[cell] - value for value in values))


def _take_back_a_save(outcome, before, after):
    """Unless it has been reverted by hand, and that has not been reverted in its turn."""
    later = outcome.history[outcome.history.index(after) + 1 :]
    reverts = list(takewhile(lambda edit: edit.summary == "Reverted", later))
    if len(reverts) % 2:
        return
    for cell, (was, became) in changes_between(before, after).items():
        if is_number(was) and is_number(became):
            outcome.add(*cell, was - became)
        elif cell[1] != "Location" and outcome.old.get(cell) != became:  # a list, which has changed again
            outcome.set(*cell, ANY)
        else:
            outcome.set(*cell, was)
