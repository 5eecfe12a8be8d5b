"""Which packs and mappings `init` proposes, and the config that it writes."""

import tomllib
from datetime import UTC, datetime

import pytest
from hypothesis import given
from hypothesis import strategies as st

from bot.setup.addresses import FoundBlog
from bot.setup.fitting import Fit, fitting_packs
from bot.setup.template import Answers, config_text
from tests.play import page

VILLAGE = page("village.wiki")


@pytest.mark.parametrize(
    ("tracker", "packs"),
    [("village", ["fights"]), ("souls", ["challenges"]), ("island", ["raids"]), ("bay", ["mines"]), ("grove", [])],
)
def test_a_tracker_gets_its_own_pack_and_no_other(tracker, packs):
    fits = fitting_packs(page(f"{tracker}.wiki"))
    assert [fit.pack for fit in fits] == packs
    assert not any(fit.terms or fit.columns or fit.unmet for fit in fits)


@pytest.mark.parametrize(
    ("tracker", "changes", "terms", "columns", "guessed"),
    [
        ("village", {"Villager": "Crewmates"}, {"Villager": "Crewmate"}, {}, set()),
        ("village", {"Villager": "Spies"}, {"Villager": "Spy"}, {}, set()),
        ("village", {"Villager": "Name", "Heat": "HEAT"}, {}, {}, set()),
        (
            "village",
            {"Items": "Items held", "Capacity": "Capcity"},
            {},
            {"Items": "Items held", "Capacity": "Capcity"},
            set(),
        ),
        ("village", {"!! Time": "!! Hours", "Heat": "Glow"}, {}, {"Time": "Hours", "Heat": "Glow"}, {"Time", "Heat"}),
        ("souls", {"! Soul": "! Ghost", "Holder": "Owner"}, {"Soul": "Ghost"}, {"Holder": "Owner"}, {"Holder"}),
        ("souls", {"Dimension Access": "Access"}, {}, {"Dimension Access": "Access"}, set()),
        ("island", {"Visitor": "Current Visitor"}, {}, {"Visitor": "Current Visitor"}, set()),
    ],
)
def test_other_headers_are_mapped(tracker, changes, terms, columns, guessed):
    text = page(f"{tracker}.wiki")
    for old, new in changes.items():
        text = text.replace(old, new)
    (fit,) = fitting_packs(text)
    assert (fit.terms, fit.columns, fit.guessed, fit.unmet) == (terms, columns, guessed, [])


def test_what_cannot_be_told_is_left_open():
    text = "{|\n! Villager !! Location !! Time !! Items !! Luck !! Wit\n|-\n| Alder || Cabin || 5 || - || 2 || 3\n|}\n"
    (fit,) = fitting_packs(text + VILLAGE[VILLAGE.rindex("{|") :])
    assert (fit.columns, [need.ours for need in fit.unmet]) == ({}, ["Heat"])
    (fit,) = fitting_packs(VILLAGE[: VILLAGE.rindex("{|")])
    assert [(need.kind, need.ours) for need in fit.unmet] == [("table", "Location")]


@pytest.mark.parametrize("text", ["", "{|\n! Player !! Location !! Items !! Score\n|-\n| Alder || Hut || - || 3\n|}"])
def test_a_few_common_headers_are_not_enough(text):
    assert fitting_packs(text) == []


@given(st.text(st.sampled_from("\"'\\#=[]{}\t\n\x7f\x00é😀 a"), min_size=1))
def test_any_name_reads_back_from_the_written_config(name):
    fit = Fit("fights", {"Villager": name}, {"Heat": name}, {"Heat"})
    answers = Answers(FoundBlog("wordpress", name), name, name, name, name, name, [fit])
    data = tomllib.loads(config_text(answers, datetime(2024, 3, 4, tzinfo=UTC), name))
    assert data == {
        "game": {"emperor": name, "tracker": name, "packs": ["fights", "house", "votes"], "mode": "advise"},
        "blog": {"kind": "wordpress", "url": name, "user": name},
        "wiki": {"api": name, "user": name},
        "bot": {"ledger": name},
        "upkeep": {"explain_edits": True},
        "names": {},
        "terms": {"Villager": name},
        "columns": {"Heat": name},
    }
