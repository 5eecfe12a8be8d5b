"""Slips in the page's markup, its optional columns, and tables that the tracker does not show."""

import pytest

from bot.game.house_book import HOUSE_RULES, HouseBook, _Stored
from bot.house.trust import revise
from bot.reports.rules import describe_rules
from parsers.house.page import read_house_page
from tests.house.realm import changes, game, problems, rules, table

HEAD = '{| class="wikitable"\n! Phrase !! Requires !! Effects\n'
REST = "|-\n| I rest || || gain 1 HP\n"
DIG = "| I dig || || gain 1 Gold\n"


@pytest.mark.parametrize(
    ("page", "expected"),
    [
        (f"{HEAD}{REST}|}}\n|-\n{DIG}", 'The row "I dig" is not read, as no table holds it'),
        (f"{HEAD}{REST}|-\n{DIG[2:]}|}}", 'The row "I dig" is not read: it must begin with |'),
        (f"{HEAD}{REST}{DIG[2:]}|}}", 'The row "I dig" is not read: it must begin with |'),
        (f"{HEAD}{REST}{DIG}|}}", '"I dig" has a mistake. The row cannot be read: a line with |- must come before it'),
        (f"{HEAD}{DIG}{REST}|}}", 'The row "I dig" is not read: a line with |- must come between'),
        (f"{HEAD}{REST}|}}\n{HEAD.replace('{|', '{')}|-\n{DIG}|}}", "its first line must be {|"),
        (f"{HEAD}{REST}|-\n| I dig || gain 1 Gold\n|}}", "A || may be missing before it"),
        (f"{HEAD.replace('Requires', 'Needs')}{REST}|}}", 'The column "Needs" is ignored'),
    ],
)
def test_a_slip_is_named_and_its_neighbour_works(page, expected):
    play = game(page)
    (problem,) = problems(play)
    assert expected in problem
    assert play.verdict(play.do("Ash", "I rest")) == "accepted"


@pytest.mark.parametrize("header", ["Kind", "On", "When", "Notes"])
def test_a_column_of_notes_changes_nothing_whatever_its_header(header):
    play = game(table(f"Phrase {header} Effects", ("I rest", '"Sundays", mostly', "gain 1 HP")))
    assert not problems(play)
    assert play.verdict(play.do("Ash", "I rest")) == "accepted"


def test_the_listing_warns_of_a_column_that_is_ignored():
    listing = describe_rules(game(table("Phrase Season Effects", ("I rest", "Winter", "gain 1 HP"))).view)
    assert any('The column "Season" is ignored' in line for line in listing)


def test_a_row_can_be_tied_to_posts_with_a_title():
    play = game(table("Phrase On Effects", ("I rest", 'posts titled "Inn"', "gain 1 HP")))
    play.do("Ash", "I rest", post="The Road")
    assert not changes(play)
    play.do("Ash", "I rest", post="At the Inn")
    assert changes(play) == "Ash HP=5"


def test_a_misspelt_event_is_a_mistake_and_not_a_note():
    rows = ("I sell", "", "open an Auction for 2 days"), ("I bid", "Auctoin", "end the Auction")
    (problem,) = problems(game(table("Phrase On Effects", *rows)))
    assert "Did you mean Auction?" in problem


def contracts(kind):
    page = rules(
        ("I mark {target}", "", "add a Contract called target with Holder me, Fee 3"),
        ("I collect", "", "for each Contract whose Holder is me: gain its Fee Gold and remove the Contract"),
        declare=[("Contract's Holder", "text"), ("Contract's Fee", "number"), ("Contract", f"{kind} table")],
    )
    return game(page)


@pytest.mark.parametrize("kind", ["hidden", "secret"])
def test_a_table_can_be_kept_off_the_tracker(kind):
    play = contracts(kind)
    assert not problems(play)
    play.do("Ash", "I mark Bry")
    assert not changes(play)
    for player in ("Bry", "Ash", "Ash"):
        play.do(player, "I collect")
    assert changes(play) == "Ash Gold=28"
    assert kind == "hidden" or "Fee" not in play.said()


def test_no_refusal_may_depend_on_a_secret_table_even_through_a_term():
    page = rules(("I peek", "Hunted", ""), declare=[("Contract", "secret table")])
    (problem,) = problems(game(page + table("Term Means", ("Hunted", "there is a Contract"))))
    assert "is secret" in problem


@pytest.mark.parametrize(("note", "awaits"), [("Sundays", False), ('posts titled "Inn"', True)])
def test_notes_that_the_first_edition_passed_over_are_no_change_to_a_row(note, awaits):
    first = _Stored(
        revise([], read_house_page(table("Phrase Effects", ("I rest", "gain 1 HP"))).rows, "", by_admin=True)
    )
    book = HouseBook(Remembered(first), "", None)
    book.revise(table("Phrase Kind On Effects", ("I rest", "Chore", note, "gain 1 HP")), "Ash", by_admin=False)
    assert [row.awaiting for row in book.rows] == [awaits]


class Remembered:
    def __init__(self, stored):
        self._facts = {HOUSE_RULES.name: stored}

    def get(self, fact):
        return self._facts.get(fact.name)

    def put(self, fact, value):
        self._facts[fact.name] = value
