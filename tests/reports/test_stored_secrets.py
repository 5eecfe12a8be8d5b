"""A secret that a house rule overwrites is shown to nobody but the Emperor."""

import pytest

from bot.engine.audience import EMPEROR
from bot.reports.explain import explain
from tests.play import Play, page

RULES = """{|
! Phrase !! Effects
|-
| I confuse {target} || set target's Role to "Fool"; set Mood to "Sly"
|-
| I end the night || clear every player's Role
|}
{|
! Column !! Type
|-
| Role || secret text
|-
| Mood || hidden single text
|}"""


def overwritten(move):
    play = Play("house", pages={"Gamestate": page("village.wiki"), "House Rules": RULES})
    play.do("Birch", private={"Role": "Werewolf"})
    return play, play.entries(play.do("Alder", move))[0]


def publicly_explained(play, entry):
    return play.said(play.do("Stranger", f"RefBot: explain {entry.ref}"))


@pytest.mark.parametrize("move", ["I confuse Birch", "I end the night"])
def test_only_the_emperor_sees_the_old_value(move):
    play, entry = overwritten(move)
    assert "Werewolf" not in str(entry.ruling.seen)
    assert "Werewolf" not in publicly_explained(play, entry)
    assert "Werewolf" in str(explain(play.view, entry, EMPEROR))


def test_a_hidden_value_that_is_no_secret_is_still_explained():
    assert "Mood - → Sly" in publicly_explained(*overwritten("I confuse Birch"))


@pytest.mark.parametrize("later", ["secret text", "hidden text", "no longer a type"])
def test_a_ruling_stored_with_a_secret_among_its_cells_does_not_show_it(later):
    play, entry = overwritten("I end the night")
    entry.ruling.seen, entry.ruling.seen_secrets = entry.ruling.seen + entry.ruling.seen_secrets, []
    play.services.ledger.put_entry(entry)
    play.services.ledger.commit()
    play.do("Fern", page="House Rules", replace=["secret text", later])
    said = publicly_explained(play, entry)
    assert entry.ref in said
    assert "Werewolf" not in said
