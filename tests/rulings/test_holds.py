"""A hold stops nothing else, says how to end it, and is judged again only when that could end it."""

import pytest

from bot.config.packs import load_packs
from bot.sites.protocols import SaveRefused
from tests.play import Play, page
from tests.rulings.camp import camp, cells, edit

PACK = """
from bot.api import Game, Number, Pack, Player

class Camper(Player, key="Player"):
    gold = Number()
    gems = Number()

pack = Pack("sharing", Game, [Camper])
tries = []

@pack.action("I share", rule="Sharing")
def share(game: Game, camper: Camper) -> None:
    tries.append(camper.name)
    camper.gold = 12 // camper.gems

@pack.action("I polish", rule="Sharing")
def polish(game: Game, camper: Camper) -> None:
    camper.gems += 1
"""


@pytest.fixture
def held(tmp_path):
    """Ann has no Gems, so her move fails until she has."""
    (tmp_path / "sharing.py").write_text(PACK)
    play = Play("sharing.py", pages={"Gamestate": page("camp.wiki")}, folder=tmp_path)
    assert play.verdict(play.do("Ann", "I share")) == "held"
    tries = play.services.packs.python[0].actions[0].run.__globals__["tries"]
    tries.clear()
    return play, tries


def test_a_hold_is_left_alone_by_idle_polls_and_by_changes_to_other_cells(held):
    play, tries = held
    play.do(wait="1h")
    edit(play, "Bob", Gold=3)
    play.do("Bob", "I polish")
    assert "Ann" not in tries


@pytest.mark.parametrize("step", [{"set": {"Ann": {"Gems": 1}}}, {"text": "I polish"}], ids=["by hand", "by a move"])
def test_a_hold_is_judged_when_a_cell_that_it_read_changes(held, step):
    play, _ = held
    play.do("Ann", **step)
    assert (play.verdict(1), play.cell("Ann", "Gold")) == ("accepted", "12")


def test_a_hold_is_judged_when_the_config_changes_and_on_each_new_day(held):
    play, tries = held
    play.configure(game={"admins": ["Cy"]})
    play.poll()
    assert tries == ["Ann"]
    play.do(wait="1d")
    play.poll()
    assert tries == ["Ann", "Ann"]


def test_a_hold_is_judged_when_its_pack_is_mended(held, tmp_path):
    play, _ = held
    (tmp_path / "sharing.py").write_text(PACK.replace("// camper.gems", "// (camper.gems + 1)"))
    play.services.packs = load_packs(["sharing.py"], {}, tmp_path, lambda at, cause: cause)
    play.poll()
    assert play.verdict(1) == "accepted"


def test_a_hold_for_a_changed_rule_offers_accept():
    play = Play(pages={"Ruleset": page("ruleset.wiki")}, start={"Birch": {"Time": "lots"}})
    assert "accept" not in play.said(play.do("Birch", "I travel to Forest"))
    play.do("Fern", page="Ruleset", replace=["may follow", "may always follow"])
    assert '"RefBot: accept Location"' in play.said(play.do("Alder", "I travel to Forest"))


@pytest.fixture
def filtered():
    """A wiki that will not have a Lamp in anyone's Items."""
    play = camp()
    play.unfiltered = save = play.wiki.save

    def save_unless_spam(title, text, base, summary):
        if text.count("Lamp") > 1:
            raise SaveRefused("The spam filter stopped the edit.")
        return save(title, text, base, summary)

    play.wiki.save = save_unless_spam
    return play


def test_a_save_that_the_wiki_refuses_holds_that_move_alone(filtered):
    step = filtered.do("Ann", "I buy a Lamp", down=True)
    filtered.do("Ann", "I work")
    assert (filtered.verdict(step), cells(filtered)) == ("held", ["16", "1"])
    assert "The spam filter stopped the edit." in filtered.said(step)
    filtered.do("Fern", f"RefBot: dismiss {filtered.ref(step)}")
    assert "is dismissed" in filtered.said(step)


def test_a_refused_move_is_made_once_when_it_is_approved_and_the_wiki_relents(filtered):
    step = filtered.do("Ann", "I buy a Lamp. I work.")
    filtered.wiki.save = filtered.unfiltered
    filtered.do("Fern", f"RefBot: approve {filtered.ref(step)}")
    assert cells(filtered, "Gold", "Items") == ["13", "Mug, Lamp"]


def test_an_undo_that_the_wiki_refuses_is_held_too(filtered):
    step = filtered.do("Ann", "I work")
    edit(filtered, "Bob", Items="Lamp")
    filtered.do("Fern", f"RefBot: undo {filtered.ref(step)}")
    assert "the wiki refused the edit (The spam filter stopped the edit)" in filtered.said()
    assert cells(filtered) == ["16", "1"]
