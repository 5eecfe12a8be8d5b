"""A ledger restored from a backup repeats nothing, and overturns nothing."""

import shutil
from contextlib import closing
from dataclasses import replace

import pytest

from bot.ledger.ledger import Ledger
from bot.service.startup import turn
from tests.faults.embedded import EmbeddedGame
from tests.faults.scripts import SCRIPTS, scene


def restored(game, backup):
    """The outcome once the bot has caught up, which may take it a second poll."""
    game.ledger = backup
    return game.play(scene(hours=1), scene(hours=1)).outcome()


@pytest.mark.parametrize(("pack", "age"), [(pack, age) for pack in SCRIPTS for age in range(1, len(SCRIPTS[pack]))])
def test_a_backup_of_any_age_catches_up_in_silence(pack, age):
    game = EmbeddedGame(pack).play(*SCRIPTS[pack][:-age])
    backup = game.back_up()
    before = game.play(*SCRIPTS[pack][-age:]).outcome()
    assert restored(game, backup) == before
    assert game.ledger.entries("held", "disputed", "saving") == []


@pytest.mark.parametrize("text", ["I travel to Village Square", "I travel to Cellar", "Never mind.", None])
def test_a_saved_ruling_stands_though_its_comment_has_changed(text):
    game = EmbeddedGame("fights").play(scene())
    backup = game.back_up()
    before = game.play(scene(("say", "Alder", "I travel to Forest"))).outcome()
    if text:
        game.blog.edit_comment(game.posts["Actions"], 0, text)
    else:
        game.blog.delete_comment(game.posts["Actions"], 0)
    assert restored(game, backup) == before
    game.play(scene(("say", "Alder", "I travel to Cabin")))
    assert "Time 46 → 42" in game.blog.notices[-1][1]


def test_a_rejected_move_edited_into_a_legal_one_is_held_until_approved():
    game = EmbeddedGame("fights").play(scene())
    backup = game.back_up()
    before = game.play(scene(("say", "Alder", "I travel to Cellar"))).outcome()
    game.blog.edit_comment(game.posts["Actions"], 0, "I travel to Forest")
    after = restored(game, backup)
    assert replace(after, notices=after.notices[:-1]) == before
    assert "has answered this before" in after.notices[-1][1]
    (held,) = game.ledger.entries("disputed")
    assert len(game.play(scene(("say", "Admin", f"RefBot: approve {held.ref}"))).bot_edits()) == 1


def test_a_held_write_and_its_approval_are_not_announced_again():
    game = EmbeddedGame("fights").play(scene())
    backup = game.back_up()
    game.play(scene(("say", "Alder", "I travel to Forest"), ("edit", "|| 50 ||", "|| 51 ||")))
    (held,) = game.ledger.entries("disputed")
    before = game.play(scene(("say", "Admin", f"RefBot: approve {held.ref}"))).outcome()
    assert len(before.edits) == 1
    assert restored(game, backup) == before


def test_between_polls_the_ledgers_file_is_whole_without_its_log(tmp_path):
    game = EmbeddedGame("fights")
    with closing(Ledger(tmp_path / "live.sqlite")) as game.ledger, game.services() as services:
        with turn(services):
            game.play(*SCRIPTS["fights"][:2])
        shutil.copy(tmp_path / "live.sqlite", tmp_path / "copy.sqlite")
        with closing(Ledger(tmp_path / "copy.sqlite")) as copy:
            assert copy.recent_entries() == game.ledger.recent_entries() != []
