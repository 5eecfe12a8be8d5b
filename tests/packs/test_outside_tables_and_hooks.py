"""A pack from outside may name its tables as it likes, have faulty hooks, and read other pages."""

import sqlite3
from contextlib import closing

import pytest

from bot.ledger.ledger import Ledger
from bot.reports.status import status_of
from tests.play import Play, page

HEAD = """
from bot.api import *

class Camper(Player):
    gold = Number()
"""
COUNTER = """
class NAME(Record):
    times = Number()

pack = Pack("odd", Game, [Camper, NAME])

@pack.action("I count", limit=daily)
def count(game: Game, camper: Camper) -> None:
    row = game.find(NAME, camper) or game.add(NAME, camper)
    row.times += 1
    camper.gold = 10 * len(game.all(NAME)) + row.times

@pack.action("I forget")
def forget(game: Game, camper: Camper) -> None:
    for row in game.all(NAME):
        game.remove(row)
"""
NAMES = ["Standing", "Open", "Idle", "Limit", "Period", "HouseDone"]


def game(folder, source, **pages):
    (folder / "odd.py").write_text(HEAD + source)
    return Play("odd.py", folder=folder, pages={"Gamestate": page("camp.wiki"), **pages})


@pytest.mark.parametrize("name", NAMES)
def test_a_record_may_have_the_name_of_one_of_the_bots_own_tables(tmp_path, name):
    play = game(tmp_path, COUNTER.replace("NAME", name))
    post = play.do("Fern", "Moves here.", post="More")
    play.do("Fern", "RefBot: standing", on=post)
    play.do("Ann", "I count")
    assert play.cell("Ann", "Gold") == "11"
    play.do("Ann", "I forget")
    assert play.verdict(play.do("Ann", "I count")) == "rejected"
    assert play.view.standing_posts == [play.standing_post, play.posts[post]]


@pytest.mark.parametrize("name", NAMES)
def test_a_ledger_in_format_1_has_such_a_record_parted_from_the_bots_own(tmp_path, name):
    play, path = game(tmp_path, COUNTER.replace("NAME", name)), tmp_path / "old.sqlite"
    post = play.do("Fern", "Moves here.", post="More")
    play.do("Fern", "RefBot: standing", on=post)
    ref = play.ref(play.do("Ann", "I count"))
    play.do("Bob", "I count")
    with closing(sqlite3.connect(path)) as old:
        play.services.ledger._database.backup(old)
        old.executescript(
            """UPDATE cells SET tab = replace(tab, '@@', '@');
            UPDATE entries SET data = replace(data, '"@@', '"@');
            ALTER TABLE markers DROP COLUMN verdict;
            PRAGMA user_version = 1;"""
        )
    play.services.ledger = Ledger(path)

    assert play.verdict(play.do("Bob", "I count")) == "rejected"
    play.do("Fern", f"RefBot: undo {ref}")
    play.do("Bob", "I count", wait="1d")
    assert play.cell("Bob", "Gold") == "12"
    assert play.view.standing_posts == [play.standing_post, play.posts[post]]
    with closing(sqlite3.connect(tmp_path / "old.sqlite.v1-backup")) as backup:
        assert backup.execute("PRAGMA user_version").fetchone() == (1,)


@pytest.mark.parametrize("fault", ["1 / 0", "game.hold('Not so.')", "game.reject('Not so.')"])
def test_a_hook_that_fails_midway_writes_nothing_and_is_reported_once(tmp_path, fault):
    source = f"""
class Rules(Game):
    runs = Number(hidden=True)

pack = Pack("odd", Rules, [Camper])

@pack.action("I look")
def look(game: Rules, camper: Camper) -> None:
    camper.gold = 100 + game.runs

@pack.always
def tidy(game: Rules) -> None:
    game.runs += 1
    game.find(Camper, "Bob").gold = 7
    game.say("Tidied.")
    {fault}
"""
    play = game(tmp_path, source)
    play.do("Ann", "I look")
    play.do("Cy", set={"Cy": {"Gems": "3"}})
    play.do("Cy", "I look")
    assert [play.cell(row, "Gold") for row in ("Ann", "Bob", "Cy")] == ["100", "0", "100"]
    assert "Tidied" not in play.said()
    (warning,) = status_of(play.view).warnings
    assert "odd pack" in warning.text and "none of what it wrote" in warning.text


def test_a_list_on_another_page_is_read_as_of_the_move_even_after_downtime(tmp_path):
    source = """
pack = Pack("odd", Game, [Camper])

@pack.action("I count")
def count(game: Game, camper: Camper) -> None:
    camper.gold = len(game.listed("Main Page", "Birds"))
"""
    play = game(tmp_path, source, **{"Main Page": "== Birds ==\n* Wren\n"})
    for player in ("Ann", "Bob", "Cy"):
        play.do(player, "I count", down=True)
        play.do("Fern", page="Main Page", replace=["", f"\n* {player}'s Owl"], down=True)
    play.do(wait="1h")
    assert [play.cell(row, "Gold") for row in ("Ann", "Bob", "Cy")] == ["1", "2", "3"]
