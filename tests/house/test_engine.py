"""House rules get what any pack gets: limits, ranges, secrets, undo, locks and the check of edit summaries."""

import sys

import pytest

from bot.house import compiling
from bot.reports.status import status_of
from bot.service.renaming import apply_rename, plan_rename
from tests.house.realm import changes, game, problems, rules, table
from tests.play import Play, page


@pytest.mark.parametrize(
    ("limit", "moves", "verdicts"),
    [
        ("twice a day", ["Ash", "Ash", "Ash", "14h", "Ash"], "YYNY"),
        ("Daily Communal Action", ["Ash", "Bry", "1d", "Bry"], "YNY"),
        ("once every 6 hours", ["Ash", "5h", "Ash", "1h", "Ash"], "YNY"),
        ("once per dynasty", ["Ash", "6d", "Ash", "Bry"], "YNY"),
        ("daily; 2 times a week", ["Ash", "Ash", "1d", "Ash", "1d", "Ash"], "YNYN"),
        ("daily per target", ["Ash", "Ash", "Ash:I poke Ash"], "YNY"),
        ("daily, shared as Work", ["Ash", "Ash:I rest", "Bry:I rest"], "YNY"),
        ("once per Weather per target", ["Ash", "Ash", "Bry:I rest", "Ash"], "YNYY"),
    ],
)
def test_limits(limit, moves, verdicts):
    rest = ("I rest", "", "set Weather to Rain", "daily, shared as Work")
    play, found = game(rules(("I poke {target}", "", "gain 1 Gold", limit), rest)), ""
    for move in moves:
        by, _, text = move.partition(":")
        step = play.do(wait=move) if move[0].isdigit() else play.do(by, text or "I poke Bry")
        found += {"accepted": "Y", "rejected": "N", None: ""}[play.verdict(step)]
    assert found == verdicts, play.said()


def test_a_refusal_names_every_failure_and_rolls_nothing():
    play = game(rules(("I act", "Cursed; Weather is Sun", "spend 30 Gold; gain DICE6 HP")), dice=[])
    play.do("Ash", "I act")
    assert all(words in play.said() for words in ("Cursed is no", "Weather is Rain", "25 Gold, and this needs 30"))


def test_declared_ranges_and_defaults_reach_moves_new_players_and_hand_edits():
    declare = [("Gold", "number", "-5 to 30", "12"), ("Title", "one of Sir, Dame", "", "Sir")]
    rows = [("I earn", "", "gain 9 Gold"), ("I pay", "", "spend 10 Gold"), ("I am {word}", "", "set Title to word")]
    play = game(rules(*rows, declare=declare), config={"upkeep": {"add_rows": True}})
    for by, text in (("Ash", "I earn"), ("Bry", "I pay"), ("Bry", "I pay"), ("Ash", "I am King"), ("Bry", "I am dame")):
        play.do(by, text)
    assert changes(play) == "Ash Gold=30; Bry Gold=-3; Bry Title=Dame"
    play.blog.players.append("Dov")
    play.do(wait="1h")
    assert (play.cell("Dov", "Gold"), play.cell("Dov", "Title")) == ("12", "Sir")
    play.do("Ash", set={"Ash": {"Gold": "31"}})
    assert "it cannot be above 30" in str(status_of(play.view).as_json())


def test_hidden_values_are_kept_off_the_tracker_and_undone_with_their_move():
    effects = "increase Streak by 1; gain Streak + Jackpot Gold; double Jackpot; add Location to Visited"
    declare = [
        ("Streak", "hidden number"),
        ("Jackpot", "hidden single number", "", "5"),
        ("Visited", "hidden list", "", "Home"),
    ]
    play = game(rules(("I act", "number of Visited < 3", effects), declare=declare))
    play.do("Ash", "I act")
    second = play.do("Ash", "I act")
    assert play.verdict(play.do("Ash", "I act")) == "rejected"
    play.do("Fern", f"RefBot: undo {play.ref(second)}")
    play.do("Bry", "I act")
    assert changes(play) == "Ash Gold=31; Bry Gold=18"
    assert "Streak" not in play.said()


def test_a_cooldown_can_be_asked_after():
    play = game(rules(("I nap", "hours since I last did it >= HP", "gain 1 Gold")))
    steps = [play.do("Ash", "I nap", wait=wait) for wait in ("1m", "3h", "1h")]
    assert list(map(play.verdict, steps)) == ["accepted", "rejected", "accepted"]


def test_a_secret_shows_only_in_what_it_changes():
    reveal = ("I reveal", "", 'the player with the highest Offer gains 1 Berry; say "{highest Offer}"', "", "Emperor")
    play = game(rules(reveal, ("I peek", "Offer > 1", ""), declare=[("Offer", "secret number")]))
    play.do("Bry", private={"Offer": "417"})
    play.do("Fern", "I reveal")
    assert changes(play) == "Bry Berries=1"
    assert "417" not in play.said()
    assert '"Offer" is secret' in problems(play)[0]


def test_reported_dice():
    play = game(rules(("I act", "", "gain 2DICE6 Gold")), reported=True)
    assert play.verdict(play.do("Ash", "I act, rolling 4")) == "rejected"
    play.do("Ash", "I act, rolling 4, 6")
    assert changes(play) == "Ash Gold=35"


def test_an_edit_summary_is_checked_through_an_alias():
    rows = [("I dig", "Digging, Dug", "gain DICE6 Gold"), ("I drop {n} Gold", "Dropping", "spend n Gold")]
    play = game(table("Phrase Aliases Effects", *rows))
    play.do("Ash", set={"Ash": {"Gold": "31"}}, summary="Digging")
    play.do("Ash", set={"Ash": {"Gold": "29"}}, summary="Dropping")
    assert not play.said()
    play.do("Bry", set={"Bry": {"Gold": "14"}}, summary="dug a bit")
    assert "No roll gives those values" in play.said()


def test_beside_a_python_pack_its_columns_and_locks_apply():
    house = rules(("I swim", "", "lose 200 Heat"), ("I flee", "", "move to Forest"))
    play = Play("fights", packs=["fights", "house"], pages={"House Rules": house})
    play.do("Dunn", "I swim")
    play.fight()
    assert play.verdict(play.do("Birch", "I flee")) == "rejected"
    assert play.cell("Dunn", "Heat") == "-108.6"


def test_a_table_on_another_page_is_read_and_followed():
    shop = table("Ware Cost", ("Hat", "2"), ("Cape", "3"))
    pages = {"Shop": shop, "House Rules": rules(("I buy a {ware}", "", "spend ware's Cost Berries"))}
    play = Play("house", pages=pages, config={"tables": {"Ware": "Shop"}})
    play.do("Fern", page="Shop", replace=["3", "5"])
    play.do("Nettle", "I buy a Cape")
    assert play.cell("Nettle", "Berries") == "4"


def test_two_tables_headed_name_are_told_apart():
    tracker = (
        table("Name Gold", ("Ash", "1"), ("Bry", "2"))
        + "== Ships ==\n"
        + table("Name Hull", ("Auk", "3"), ("Tern", "4"))
    )
    play = game(rules(("I hit {ship}", "", "ship loses 1 Hull; every player gains 1 Gold")), tracker)
    play.do("Ash", "I hit Tern")
    assert changes(play) == "Ash Gold=2; Bry Gold=3; Tern Hull=3"


def test_a_renaming_keeps_trust_limits_and_hidden_values():
    declare = table("Column Type", ("Berries Eaten", "hidden number"))
    house = page("house-rules.wiki") + rules(("I eat", "Berries Eaten < 1", "gain 1 Berries Eaten")) + declare
    play = Play("house", pages={"House Rules": house}, dice=[1])
    play.do("Moss", "I forage. I eat.")
    for old, new in (("Berry", "Nut"), ("forage", "gather")):
        list(apply_rename(play.services, plan_rename(play.services, old, new, None)))
        play.do(wait="1m")
    gathered, eaten = play.do("Moss", "I gather"), play.do("Moss", "I eat")
    assert "once a day" in play.said(gathered)
    assert "Nuts Eaten is 1" in play.said(eaten)
    assert not problems(play)


def test_a_poll_with_no_move_and_no_change_parses_nothing(monkeypatch):
    play = game(
        rules(("I act", "", "gain 1 Gold"), ("I err", "", "gain 1 Golf")), config={"bot": {"status_page": True}}
    )
    compiling._pack.cache_clear()
    monkeypatch.setattr("bot.house.resolve.scope.parse", lambda *cell: sys.exit("a cell was parsed"))
    play.do("Ash", "Nice day.")
    assert len(problems(play)) == 1
